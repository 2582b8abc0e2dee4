"""What a search has found."""

from collections.abc import Mapping
from typing import Any

from tcs.reports.model import FAINT, Block, Lines, Paragraph, Report, Section, Table


def search_report(summary: Mapping[str, Any]) -> Report:
    """`summary` is a search's own, or one that the desk has stored."""
    results, gains = summary["results"], summary["gains"]
    fights: list[Block] = [Table(results[0], "<<>>", results[1:]), Paragraph(" ".join(summary["what_beats_it"]))]
    sections = [Section("", [Lines(summary["description"])]), Section("How it fights", fights)]
    if gains:
        blocks: list[Block] = [Paragraph(summary["gains_basis"]), Table(gains[0], "><>>>>", gains[1:])]
        sections.append(Section("Single changes to your fleet", blocks))
    sections.append(Section("", [Paragraph(summary["disclaimer"], FAINT)]))
    return Report(f"{summary['headline']}.", summary["basis"], sections)
