"""A sheet's cells, whatever kind of file they came from."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Literal, NamedTuple

from tcs.problems import InputError, refuse
from tcs.ships.origin import address

# Room for 1,000 classes with every row filled in.
MOST_DESIGN_CELLS = 100_000
# How cell A1 begins on each sheet that tcs writes only for people to read.
OWN_SHEET_MARK = "# tcs:"


class Percent(NamedTuple):
    """A number in a cell that shows it as a percentage: 0.12 for 12%."""

    stored: float


class Unusable(NamedTuple):
    kind: Literal["formula", "error", "date"]
    text: str


Value = str | int | float | bool | Percent | Unusable
Cell = tuple[int, int, Value | None]

_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff\ufffe\uffff\ud800-\udfff]")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f]")
_ERROR = re.compile(r"#(REF!|VALUE!|DIV/0!|NAME\?|N/A|NUM!|NULL!|SPILL!|CALC!)|Err:\d{3}")


def tidy(text: str) -> str:
    """Without stray spaces or invisible characters. Line breaks stay, since they separate the items of a list."""
    if text.isascii() and text.isprintable():
        return " ".join(text.split())
    text = _CONTROL.sub(" ", _INVISIBLE.sub("", unicodedata.normalize("NFC", text)))
    return "\n".join(filter(None, (" ".join(line.split()) for line in text.splitlines())))


def one_line(text: str) -> str:
    return tidy(text).replace("\n", " ")


def shown(value: Value) -> str:
    """Roughly what the player sees in the cell."""
    if isinstance(value, Unusable):
        return value.text
    if isinstance(value, Percent):
        return f"{value.stored * 100:.12g}%"
    if isinstance(value, bool):
        return str(value).upper()
    return f"{value:.15g}" if isinstance(value, float) else str(value).replace("\n", " ")


def damaged_file() -> InputError:
    return refuse(
        "The file is damaged, or is not a spreadsheet.",
        "Open it in Excel or LibreOffice and save it again as .xlsx, or use another copy.",
    )


@dataclass(eq=False)
class Sheet:
    """Cells are read only as far as they are asked for. The rest is known once they all are."""

    name: str
    source: Callable[["Sheet"], Iterable[Cell]]
    hidden: bool = False
    cells: dict[tuple[int, int], Value] = field(default_factory=dict)
    merged: list[tuple[int, int, int, int]] = field(default_factory=list)  # top, left, bottom, right
    hidden_rows: list[range] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)
    _unread: Iterator[tuple[tuple[int, int], Value]] | None = None

    def read(self, most: int | None = None) -> "Sheet":
        """Read until `cells` holds this many, or all."""
        if self._unread is None:
            self._unread = self._filled()
        try:
            self.cells.update(islice(self._unread, None if most is None else max(0, most - len(self.cells))))
        except InputError:
            raise
        except Exception as error:  # each parser fails on a damaged file in ways of its own
            raise damaged_file() from error
        return self

    def _filled(self) -> Iterator[tuple[tuple[int, int], Value]]:
        for row, column, value in self.source(self):
            if isinstance(value, str):
                text = tidy(value)
                value = Unusable("error", text) if _ERROR.fullmatch(text) else text or None
            if value is not None:
                yield (row, column), value

    @property
    def is_own(self) -> bool:
        return shown(self.read(1).cells.get((1, 1), "")).startswith(OWN_SHEET_MARK)

    def address(self, row: int, column: int) -> str:
        return address(self.name, row, column)


def sheet_of(name: str, rows: Iterable[Iterable[Value | None]]) -> Sheet:
    """A sheet from its rows, starting at A1."""
    return Sheet(name, lambda _: ((r, c, value) for r, row in enumerate(rows, 1) for c, value in enumerate(row, 1)))


@dataclass(frozen=True)
class Book:
    sheets: list[Sheet]
    separator: str = ""  # of a text file
    blind: bool = False  # read without its number formats, error cells and formulas

    def named(self, name: str) -> Sheet | None:
        return next((sheet for sheet in self.sheets if sheet.name.strip().casefold() == name.casefold()), None)
