"""A report in the terminal."""

from collections.abc import Iterable

from tcs.cli.terminal import Piece, paragraph, say, table
from tcs.reports.model import STRONG, Block, Cell, Charts, Lines, Paragraph, Report, Section, shade


def _piece(cell: str | Cell) -> Piece:
    if isinstance(cell, str):
        return cell
    return cell.text if cell.heat is None else f"{shade(cell.heat) * 3} {cell.text:>4}", cell.tone


def _print_block(block: Block) -> None:
    if isinstance(block, Paragraph):
        paragraph(block.text, style=block.tone)
    elif isinstance(block, Lines):
        for line in block.lines:
            paragraph(line, 2)
    elif isinstance(block, Charts):
        for place, chart in enumerate(block.charts):
            if place:
                say()
            _print_block(chart.in_text)
    else:
        table(block.headings, (list(map(_piece, row)) for row in block.rows), block.align)


def print_sections(sections: Iterable[Section]) -> None:
    for place, section in enumerate(sections):
        if place:
            say()
        if section.title:
            say((section.title, STRONG))
        for block in section.blocks:
            _print_block(block)


def print_report(report: Report) -> None:
    paragraph(report.title, style=STRONG)
    paragraph(report.subtitle)
    say()
    print_sections(report.sections)
