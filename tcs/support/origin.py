"""Where on a sheet a record was read from."""

from collections.abc import Mapping
from dataclasses import dataclass, field


def column_letters(column: int) -> str:
    letters = ""
    while column:
        column, rest = divmod(column - 1, 26)
        letters = chr(ord("A") + rest) + letters
    return letters


def address(sheet: str, row: int, column: int) -> str:
    """A cell's address, as in `Ships!C41`, with the sheet's name quoted where a spreadsheet would quote it."""
    if not sheet.replace("_", "").isalnum():
        sheet = "'" + sheet.replace("'", "''") + "'"
    return f"{sheet}!{column_letters(column)}{row}"


@dataclass(frozen=True)
class Layout:
    """A table of records. Each label has a *line*, and each record a *place* along the lines.

    Lines are rows and places are columns, or the reverse when the labels run across the top.
    """

    sheet: str
    across: bool
    label_place: int
    lines: Mapping[str, int] = field(hash=False)
    last_line: int
    # The lines of fields that are read from under another heading, and so cannot be typed there.
    stand_ins: Mapping[str, int] = field(default_factory=dict, hash=False)

    def position(self, line: int, place: int) -> tuple[int, int]:
        """The row and column."""
        return (place, line) if self.across else (line, place)

    def line_and_place(self, row: int, column: int) -> tuple[int, int]:
        return (column, row) if self.across else (row, column)

    def cell(self, line: int, place: int) -> str:
        return address(self.sheet, *self.position(line, place))

    @property
    def line_word(self) -> str:
        return "column" if self.across else "row"

    @property
    def place_word(self) -> str:
        return "row" if self.across else "column"


@dataclass(frozen=True)
class Origin:
    """One record of a table. `key` is the label of the cell that names it."""

    layout: Layout
    place: int
    key: str

    def cell(self, label: str) -> str:
        """The record's cell for `label`, or the cell that names it when the sheet lacks that label."""
        lines = self.layout.lines
        return self.layout.cell(self.layout.stand_ins.get(label) or lines.get(label, lines[self.key]), self.place)
