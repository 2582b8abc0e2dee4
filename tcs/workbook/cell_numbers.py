"""Numbers as people type them, and the ones that cannot be told apart."""

import math
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache

from tcs.support.figures import number
from tcs.support.text import plain_characters
from tcs.workbook.sheets import Percent, Value, cell_text

_WIDEST_STATED = 100  # a higher limit only keeps the arithmetic in bounds, and is no rule
DECIMALS_KEPT = 8  # anything finer is a spreadsheet's floating-point dust


class BadValue(Exception):
    """A cell that cannot be read. The message follows the label and the value: 'Tons "x" is not a number.'"""

    def __init__(self, message: str, fix: str) -> None:
        super().__init__(message, fix)
        self.message, self.fix = message, fix


@dataclass(frozen=True)
class Context:
    """What the rest of a sheet says about one of its cells."""

    decimal_marks: frozenset[str] = frozenset()  # those that the sheet plainly uses
    semicolons: bool = False  # a text file as spreadsheets write it where the decimal mark is a comma
    blind: bool = False
    results_are_called: bool = False  # it is typed at the table, where Jump-1 is a hit and not a rating
    class_names: Mapping[str, str] = field(default_factory=dict)  # by their case-folded form


_DIGITS = r"\d[\d,.' ]*(?<![ ',])(?:e[-+]?\d{1,3})?|[.,]\d+"
_NUMBER = re.compile(
    rf"(?P<before>[a-z /-]*?) ?(?P<minus>(?<![a-z])-)?\+?(?P<digits>{_DIGITS})[ -]?(?P<after>[a-z%. ]*)"
)
_PLAIN_DIGITS = re.compile("[0-9]{1,15}")
_EITHER_WAY = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")
_DATE = re.compile(r"\d{1,4}([-/.])\d{1,2}\1\d{1,4}.*|\d{1,2}[-/. ]*[a-z]{3}([-/. ]+\d+)?|[a-z]{3}[-/. ]+\d{1,4}")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


def folded(value: Value) -> str:
    """A cell's text for comparing: lower case, plain dashes and digits, American spelling."""
    return _folded(cell_text(value))


@lru_cache(maxsize=1_024)  # a workbook may use one long text in every cell
def _folded(text: str) -> str:
    text = re.sub(r"man(?:oe|\u0153|e)uv(?:re|er)", "maneuver", plain_characters(text).casefold())
    return text.replace("armour", "armor").replace("colour", "color")


def turned_into_date() -> BadValue:
    return BadValue(
        "is a date; the spreadsheet probably turned what you typed into one.",
        "Format the cell as Text and type it again.",
    )


def _read(digits: str, decimal: str) -> Fraction | None:
    """The number, read with this decimal mark. Groups of thousands must be regular, with one separator."""
    group = "[, ']" if decimal == "." else "[. ']"
    found = re.fullmatch(rf"(\d*|[1-9]\d{{0,2}}(?:{group}\d{{3}})+)(?:[{decimal}](\d*))?(e[-+]?\d+)?", digits)
    if not found or len(digits) > 60 or len(set(re.findall(group, found[1]))) > (not found[3]):
        return None
    return Fraction(f"0{re.sub(group, '', found[1])}.{found[2] or 0}{found[3] or ''}")


def decimal_marks(values: Iterable[Value]) -> frozenset[str]:
    """The decimal marks of those values that can be read only one way."""
    marks: set[str] = set()
    for value in values:
        if isinstance(value, str) and ("," in value or "." in value) and (found := _NUMBER.fullmatch(folded(value))):
            possible = [mark for mark in ".," if _read(found["digits"], mark) is not None]
            marks.update(possible if len(possible) == 1 else ())
    return frozenset(marks)


@dataclass(frozen=True)
class Number:
    """Reads one kind of number. `units` are the words that may stand before or after it, with their scale."""

    units: Mapping[str, Fraction | int] = field(default_factory=dict)
    whole: bool = False
    least: int = 0
    most: int = 1_000_000_000
    money: bool = False

    def __call__(self, value: Value, context: Context) -> Fraction:
        amount = self._amount(value, context)
        if amount.denominator > 1:
            amount = round(amount, DECIMALS_KEPT)
        if amount < 0 <= self.least:
            raise BadValue("is negative.", f"Type {self.expected}.")
        if not self._allows(amount):
            if amount > self.most > _WIDEST_STATED:
                raise BadValue("is out of range.", "It is far too large; check it.")
            fault = "is out of range." if amount.denominator == 1 or not self.whole else "is not a whole number."
            raise BadValue(fault, f"Type {self.expected}.")
        return amount

    @property
    def expected(self) -> str:
        span = f" from {self.least} to {self.most}" if self.most <= _WIDEST_STATED else f", {self.least} or more"
        return f"a {'whole ' if self.whole else ''}number{span}"

    def _allows(self, amount: Fraction) -> bool:
        return self.least <= amount <= self.most and (amount.denominator == 1 or not self.whole)

    def _amount(self, value: Value, context: Context) -> Fraction:
        if isinstance(value, Percent) and math.isfinite(value.stored):
            return Fraction(value.stored) * (100 if "%" in self.units else 1)
        if isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e300:
            if context.blind and "%" in self.units and 0 < value <= 1:
                raise BadValue(
                    f"may be {cell_text(value)}% or {cell_text(Percent(value))}, and this kind of file hides which.",
                    "Save the workbook as an ordinary .xlsx.",
                )
            return Fraction(value)
        if isinstance(value, str) and _PLAIN_DIGITS.fullmatch(value):  # most of a CSV, and of the designer's fields
            return Fraction(int(value))
        text = re.sub(r"^\((.*)\)$|^(.*\d)-$", lambda found: f"-{found[1] or found[2]}", folded(value).lstrip("'"))
        if _DATE.fullmatch(text) and (any(month in text for month in _MONTHS) or re.search(r"\d[-/]\d", text)):
            raise turned_into_date()
        found = _NUMBER.fullmatch(text)
        words = [word for side in ("before", "after") if (word := re.sub(r"[ ./-]", "", found[side]))] if found else []
        readings = {mark: r for mark in ".," if (r := _read(found["digits"], mark)) is not None} if found else {}
        if not found or not readings or any(word not in self.units for word in words):
            raise BadValue("is not a number that tcs can read.", f"Type {self.expected}.")
        scale = math.prod((self.units[word] for word in words), start=-1 if found["minus"] else 1)
        readings = {mark: reading * scale for mark, reading in readings.items()}
        possible = {mark: reading for mark, reading in readings.items() if self._allows(reading)} or readings
        if len(set(possible.values())) == 1 or found["minus"]:
            return next(iter(possible.values()))
        if mark := self._decimal_mark(found["digits"], context, scaled=scale > 1):
            return readings[mark]
        small, large = (number(reading / scale).replace(",", "") for reading in sorted(readings.values()))
        raise BadValue(f"could mean {large} or {small}.", f"Type {large} with no separator, or {_plainly(small)}.")

    def _decimal_mark(self, digits: str, context: Context, *, scaled: bool) -> str | None:
        """The decimal mark in use in a figure such as 11,100 or 11.100; None when it is truly open.

        Three decimals are usual in a price and rare in anything else, and rarer still when the last is 0.
        """
        found = _EITHER_WAY.fullmatch(digits)
        assert found is not None
        points, commas = "." in context.decimal_marks, "," in context.decimal_marks
        continental = not points and (commas or context.semicolons)
        decimals_likely = self.money or scaled
        if found[1] == ",":
            if not (commas or continental):
                return "."
            if decimals_likely:
                return "," if commas and not points else None
            return "." if digits.endswith("0") and not context.semicolons else None
        if continental:
            return "," if commas and context.semicolons else None
        return "." if decimals_likely or (points and not digits.endswith("0")) else None


def possible_readings(reader: Number, typed: str) -> dict[str, Fraction]:
    """What the text could be as this kind of number, by the mark that is taken for the decimal one."""
    found = _NUMBER.fullmatch(folded(typed))
    readings = {}
    for mark in ".,":
        if found and (reading := _read(found["digits"], mark)) is not None:
            with suppress(BadValue):
                unmistakable = _plainly(number(reading, 30).replace(",", ""))
                readings[mark] = reader(typed.replace(found["digits"], unmistakable, 1), Context())
    return readings


def _plainly(decimal: str) -> str:
    """The same figure in a form that can be read only one way."""
    return decimal + "0" if _EITHER_WAY.fullmatch(decimal) else decimal


_TONS: dict[str, Fraction | int] = dict.fromkeys(
    ("t", "ton", "tons", "tonne", "tonnes", "dt", "dton", "dtons", "td"), 1
)
_TONS |= dict.fromkeys(("k", "kt", "kton", "ktons", "kiloton", "kilotons"), 1_000)
_TONS |= dict.fromkeys(("mton", "mtons"), 1_000_000)
TONS = Number(_TONS)
MONEY = Number(
    {"mcr": 1, "cr": Fraction(1, 10**6), "kcr": Fraction(1, 1_000), "gcr": 1_000, "bcr": 1_000, "tcr": 10**6},
    money=True,
)
PERCENT = Number({"%": 1, "percent": 1}, most=100)


@dataclass(frozen=True)
class Whole:
    """Reads a count or a factor."""

    most: int = 10_000_000
    words: tuple[str, ...] = ("x",)

    def __call__(self, value: Value, context: Context) -> int:
        if type(value) is int and 0 <= value <= self.most:  # as nearly every such cell is
            return value
        return int(Number(dict.fromkeys(self.words, 1), whole=True, most=self.most)(value, context))
