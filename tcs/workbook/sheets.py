"""A sheet's cells, whatever kind of file they came from, and choosing among sheets that could hold one table."""

import math
import re
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Literal, NamedTuple

from tcs.support.figures import listed
from tcs.support.origin import address
from tcs.support.problems import InputError, did_you_mean, refuse
from tcs.support.text import tidy

# Room for 1,000 classes with every row filled in.
MOST_DESIGN_CELLS = 100_000
# How cell A1 begins on each sheet that tcs writes only for people to read.
OWN_SHEET_MARK = "# tcs:"
FORMULA_SHEETS = SUMMARY, WORKING, PRICES, SCORING = "Summary", "Working", "Prices", "Scoring"
OWN_SHEETS = (*FORMULA_SHEETS, "Tables", "Computed", "tcs lists")


class Percent(NamedTuple):
    """A number in a cell that shows it as a percentage: 0.12 for 12%."""

    stored: float


class Unusable(NamedTuple):
    kind: Literal["formula", "error", "date"]
    text: str


Value = str | int | float | bool | Percent | Unusable


class Disguised(NamedTuple):
    """A value in a cell whose format shows something else."""

    value: Value
    shown_as: str


Cell = tuple[int, int, Value | Disguised | None]

_SUPERSCRIPTS = str.maketrans("0123456789", "\u2070\u00b9\u00b2\u00b3\u2074\u2075\u2076\u2077\u2078\u2079")
_ERROR = re.compile(r"#(REF!|VALUE!|DIV/0!|NAME\?|N/A|NUM!|NULL!|SPILL!|CALC!)|Err:\d{3}")


def cell_text(value: Value) -> str:
    """Roughly what the player sees in the cell."""
    if isinstance(value, str):
        return value.replace("\n", " ")
    if isinstance(value, Unusable):
        return value.text
    if isinstance(value, Percent):
        return f"{value.stored * 100:.12g}%"
    if isinstance(value, bool):
        return str(value).upper()
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def as_shown(value: float | Percent, text: str) -> Value | Disguised:
    """The value of a cell that shows this text: Disguised, unless the text is that number.

    Rounding is no disguise, except to a whole number, since the rules' thresholds are whole numbers.
    """
    number = abs(value.stored * 100 if isinstance(value, Percent) else value)
    figures = re.findall(r"\d(?:[\d.,'\u2019\s]*\d)?", text)
    if not figures:
        return Disguised(value, text) if number or re.search(r"\w", text) else value
    if re.search(r"\d[Ee][-+]?\d|\d/\d", text) or not number < 1e15:  # a power of ten or a fraction
        return value
    digits = re.sub(r"\D", "", figures[0])
    last_group = re.search(r"[.,](\d+)$", figures[0])
    for decimals in (0, len(last_group[1]) if last_group else 0):
        if len(figures) == 1 and len(digits) < 50:
            reading = int(digits) / 10**decimals
            tolerance = 1e-8 if reading.is_integer() else 0.51 / 10**decimals
            if math.isclose(reading, number, rel_tol=1e-12, abs_tol=tolerance):
                return value
    return Disguised(value, text)


def joined_runs(runs: Iterable[tuple[str, bool]]) -> str:
    """The text of a cell from its runs and whether each is raised. A footnote's mark never joins a number."""
    pieces: list[str] = []
    for text, is_raised in runs:
        follows_digit = bool(pieces) and pieces[-1][-1].isdigit()
        if text:
            pieces.append(text.translate(_SUPERSCRIPTS) if is_raised and follows_digit else text)
    return "".join(pieces)


def damaged_file() -> InputError:
    return refuse(
        "The file is damaged, or is not a spreadsheet that tcs can read.",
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
    disguises: dict[tuple[int, int], str] = field(default_factory=dict)  # what a cell shows, if not its value
    _unread: Iterator[tuple[tuple[int, int], Value]] | None = None
    _failure: InputError | None = None
    _reading: threading.Lock = field(default_factory=threading.Lock)  # the desk's threads share a workbook

    def read(self, most: int | None = None) -> "Sheet":
        """Read until `cells` holds this many, or all. A sheet that has failed once fails every time."""
        with self._reading:
            if self._unread is None:
                self._unread = self._filled()
            try:
                fresh = dict(islice(self._unread, None if most is None else max(0, most - len(self.cells))))
            except InputError as error:
                self._failure = error
            except Exception:  # each parser fails on a damaged file in ways of its own
                self._failure = damaged_file()
            else:
                if fresh:
                    self.cells = (
                        self.cells | fresh
                    )  # a new dictionary, since another thread may be going through this one
        if self._failure:
            raise InputError(*self._failure.problems)
        return self

    def _filled(self) -> Iterator[tuple[tuple[int, int], Value]]:
        for row, column, value in self.source(self):
            if isinstance(value, Disguised):
                value, self.disguises[row, column] = value
            if isinstance(value, str):
                text = tidy(value)
                value = Unusable("error", text) if _ERROR.fullmatch(text) else text or None
            if value is not None:
                yield (row, column), value

    @property
    def is_own(self) -> bool:
        """Whether tcs wrote this sheet for people to read. The mark alone would let any sheet pass unmentioned."""
        is_named = self.name.rstrip(" (0123456789)") in OWN_SHEETS
        return is_named and cell_text(self.read(1).cells.get((1, 1), "")).startswith(OWN_SHEET_MARK)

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
    notes: tuple[str, ...] = ()  # about the file as a whole
    is_settled: bool = False  # an event, a game or a match holds it, so nothing more is asked about its headings

    def named(self, name: str) -> Sheet | None:
        return next((sheet for sheet in self.sheets if tidy(sheet.name).casefold() == name.casefold()), None)


class SheetKind(NamedTuple):
    name: str
    looks_right: Callable[[Sheet], bool]  # whether a sheet has this kind's labels
    has_entries: Callable[[Sheet], bool]  # whether anything is filled in beside them

    def is_named(self, sheet: Sheet) -> bool:
        return tidy(sheet.name).casefold() == self.name.casefold()

    def candidates(self, among: Sequence[Sheet]) -> list[Sheet]:
        """The sheets with this kind's name, and then the others with its labels."""
        named = [sheet for sheet in among if self.is_named(sheet)]
        return named + [sheet for sheet in among if sheet not in named and self.looks_right(sheet)]


def is_nearly_called(sheet: Sheet, name: str) -> bool:
    """Whether a word of a sheet's name is this, or a slip for it."""
    return any(did_you_mean(word, [name], cutoff=0.75) for word in re.findall(r"[^\W\d_]+", sheet.name))


class SheetChoice(NamedTuple):
    sheet: Sheet | None
    rivals: list[Sheet]  # the look-alikes that have entries, and were passed over


def title(sheet: Sheet) -> str:
    """A sheet's name in quotes, and whether it is hidden."""
    return f'"{sheet.name}" (hidden)' if sheet.hidden else f'"{sheet.name}"'


def choose_sheet(among: Sequence[Sheet], kind: SheetKind) -> SheetChoice:
    """The first sheet with the kind's name, or else the only one with its labels.

    A hidden or empty sheet never wins over a look-alike that has entries.
    """
    candidates = kind.candidates(among)
    if not candidates:
        return SheetChoice(None, [])
    chosen, *others = candidates
    if others and not kind.is_named(chosen):
        message = f"The sheets {listed(map(title, candidates))} could each be the {kind.name} sheet."
        raise refuse(message, f"Rename the right one {kind.name}.")
    rivals = [sheet for sheet in others if kind.has_entries(sheet)]
    if rivals and (chosen.hidden or not kind.has_entries(chosen)):
        fault = "is hidden" if chosen.hidden else "has no entries"
        raise refuse(
            f'The sheet "{chosen.name}" {fault}, and there are entries on the look-alike {listed(map(title, rivals))}.',
            f"Delete the wrong one, or copy the right sheets into a new workbook. Name the right one {kind.name}.",
            cell=rivals[0].address(1, 1),
        )
    return SheetChoice(chosen, rivals)
