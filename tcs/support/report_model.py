"""What a report is made of.

`cli/terminal.py` shows one in the terminal, and `report_parts.html` on paper and at the desk.
"""

from collections.abc import Sequence
from typing import NamedTuple

GOOD, BAD, DOUBT, FAINT, STRONG = "good", "bad", "doubt", "faint", "strong"
CHART_WIDTH, CHART_HEIGHT = 300, 110
_SHADES = " .:-=+*#"


def shade(share: float) -> str:
    """A character that is darker for a larger share, and blank only for none."""
    return _SHADES[min(len(_SHADES) - 1, -int(-share * (len(_SHADES) - 1) // 1))]


class Cell(NamedTuple):
    text: str
    tone: str = ""
    heat: float | None = None  # in a heat map, from 0 to 1


Row = Sequence[str | Cell]


class Table(NamedTuple):
    headings: Sequence[str]  # or none
    align: str  # < or > for each column
    rows: Sequence[Row]
    indent: int = 2  # in characters, on a terminal


class Paragraph(NamedTuple):
    text: str
    tone: str = ""
    indent: int = 0


class TonedLine(NamedTuple):
    """One line whose parts differ in tone. A terminal does not wrap it."""

    parts: Row
    indent: int = 0


class Lines(NamedTuple):
    """Short lines that belong together."""

    lines: Sequence[str]


class Chart(NamedTuple):
    """Two lines, in a box of CHART_WIDTH by CHART_HEIGHT with y running down."""

    title: str
    across: str
    labels: Sequence[str]
    points: Sequence[str]  # for each line, those of an SVG polyline
    x_ticks: Sequence[tuple[float, str]]
    y_ticks: Sequence[tuple[float, str]]
    in_text: Table  # what stands for it where nothing can be drawn


class Charts(NamedTuple):
    """Charts that stand side by side."""

    charts: Sequence[Chart]


Block = Table | Paragraph | TonedLine | Lines | Charts


class Section(NamedTuple):
    title: str  # which may be blank
    blocks: Sequence[Block]

    @property
    def lines(self) -> list[str]:
        """Those of its blocks that are lines."""
        return [line for block in self.blocks if isinstance(block, Lines) for line in block.lines]


class Report(NamedTuple):
    title: str
    subtitle: str
    sections: Sequence[Section]

    @property
    def text(self) -> str:
        """A report that is all lines, as text to paste into a forum."""
        lines = [self.title, self.subtitle]
        for section in self.sections:
            lines += ["", section.title.upper(), *section.lines]
        return "\n".join([*lines, ""])


def table_section(
    title: str, headings: Sequence[str], align: str, rows: Sequence[Sequence[str]], note: str = ""
) -> Section:
    return Section(title, [Table(headings, align, rows), *([Paragraph(note, FAINT)] if note else [])])
