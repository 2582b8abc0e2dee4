"""The figures that are printed around a USP, read as a workbook's cells are."""

import re
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from tcs.ships import tables
from tcs.ships.digits import digit_value
from tcs.ships.profile import NamedCraft
from tcs.support.figures import number
from tcs.support.problems import InputError, Problem
from tcs.workbook.cells.numbers import MONEY, TONS, BadValue, Context, Number, decimal_marks, possible_readings
from tcs.workbook.usp.lines import Block, Line, matches, take

# Thousands may be set off by spaces, but no group follows a decimal mark: "59,2 150" is two numbers.
_DIGITS = r"(?:\d{1,3}(?: \d{3}(?!\d))+(?:[.,]\d+)?|\d+(?:[.,']\d+)*|\.\d+)"
_NUMBER = rf"(?<![\w.])(?P<digits>-?{_DIGITS})"
_TON = r"(?P<unit>[km]?ton(?:ne)?s?|kt|d?t|dtons?)\b"
_MONEY = r"(?P<unit>[kmgbt]?cr)"
_WHOLE = Number(whole=True)
_CARGO = Number(TONS.units, least=-1_000_000_000)
# By the label that each goes under: its word in the text, and its reader. The longer of two like words comes first.
_FIGURES = {
    "Crew": ("crew", _WHOLE),
    "Emergency low berths": ("emergency low(?: berths?)?", _WHOLE),
    "Low berths": ("low(?: berths?)?", _WHOLE),
    "Staterooms": ("staterooms?", Number()),
    "Cargo": ("cargo", _CARGO),
    "Fuel": ("fuel", TONS),
    "Magazine": ("magazines?", TONS),
    "EP": ("ep", Number()),
    "Claimed agility": ("agility", _WHOLE),
    "Troops": ("marines|(?:ship's )?troops", _WHOLE),
    "Passengers": ("passengers", _WHOLE),
    "Count": ("count|quantity|qty", _WHOLE),
}
# These are also written after their number, as in "9.0 Staterooms" or "20 Tons Cargo".
_AFTER_THEIR_NUMBER = ("Emergency low berths", "Low berths", "Staterooms", "Cargo", "Fuel")
_NO = r"\b(?:no|not|none|without|lacks|nor|neither)\b"


class Figures:
    """Takes one ship's figures out of its lines. `stated` has them by workbook label, and `doubts` the guesses."""

    def __init__(self, block: Block, size_code: str, name: str, decimal_mark: str = "") -> None:
        """`decimal_mark` is given where the text is known to use that one throughout."""
        self._block, self._size_code, self._name, self._decimal_mark = block, size_code, name, decimal_mark
        self._context = Context(decimal_marks(found[0] for _, found in matches(_DIGITS, block.lines)))
        self.stated: dict[str, Fraction] = {}
        self.doubts: dict[str, str] = {}

    def read(self) -> None:
        """Read a ship's figures. The size is found first, since it settles how some other figures are to be read."""
        self._tons()
        self._price()
        self._tech_level()
        for label, (word, reader) in _FIGURES.items():
            self._labelled(label, word, reader)
        self._drop_tanks()
        self._fittings()

    def craft(self) -> tuple[NamedCraft, ...]:
        """The craft on a line such as "Craft: 2 x 50T Gnat"."""
        lines = [line for line in self._block.body if line.text.lower().startswith("craft:")][:1]
        pattern = rf"(?P<count>\d{{1,6}}) ?x ?(?P<digits>{_DIGITS}) ?T (?P<name>.+?)\.?(?=,? \d+ ?x ?\d|$)"
        found = []
        while taken := take(pattern, lines):
            name = taken[1]["name"].strip("\0, ")
            found.append(NamedCraft(name, int(taken[1]["count"]), self._amount("Carries", TONS, *taken)))
        if found:
            take("^craft:", lines)
        return tuple(found)

    def _amount(self, label: str, reader: Number, line: Line, found: re.Match[str]) -> Fraction:
        typed = f"{found['digits']} {found.groupdict().get('unit') or ''}".strip()
        if self._decimal_mark in (readings := possible_readings(reader, typed)):
            return readings[self._decimal_mark]
        try:
            return reader(typed, self._context)
        except BadValue as error:
            if len(readings) < 2:
                raise InputError(
                    Problem(f'"{typed}" {error.message}', error.fix, f"line {line.number}", self._name)
                ) from None
        # Published text often has three decimals, and cannot be typed again, so it is not refused as a cell would be.
        small, large = sorted(readings.values())
        if large > self.stated.get("Tons", large) and label != "Claimed cost":
            return small
        chosen = readings["," if self._context.decimal_marks == {","} else "."]
        if len(self._context.decimal_marks) != 1:
            self.doubts[label] = f'"{typed}" could mean {number(large)} or {number(small)}.'
        return chosen

    def _state(self, label: str, reader: Number, pattern: str, lines: list[Line]) -> None:
        if label not in self.stated and (taken := take(pattern, lines)):
            self.stated[label] = self._amount(label, reader, *taken)

    @property
    def _own_lines(self) -> list[Line]:
        """Where a size or a price needs no label: the USP's own three lines, and those above it."""
        lines = [line for line in self._block.body if line.text][:3] + self._block.heading
        return [line for line in lines if not line.text.lower().startswith(("note", "craft"))]

    def _tons(self) -> None:
        """Read the hull's tons.

        Counts or a price may stand just before the tons, so the USP's size code says where the figure begins.
        """
        label = r"(?P<label>\b(?:size|tonnage|displacement|hull) ?[=:]? ?)"
        others = "|".join(word for word, _ in _FIGURES.values())
        places = [
            *matches(rf"{label}?{_NUMBER}[ -]?{_TON}(?! (?:of )?(?:{others})\b(?! ?[=:]))", self._own_lines),
            *matches(rf"{label}{_NUMBER}(?:[ -]?{_TON})?", self._block.lines),
        ]
        belongs_to_another = re.compile(rf"(?:\b(?:{others}) ?[=:]|tanks?(?: add| of|:|=)?) ?$", re.IGNORECASE)
        sizes = []
        for line, found in places:
            follows_a_label = belongs_to_another.search(line.text, 0, found.start())
            for start, size in _endings(found):
                if not (follows_a_label and start == found.start()):
                    sizes.append((size, line, start, found))
        fitting = (option for option in sizes if tables.size_of(option[0]).code == self._size_code)
        with_a_unit = (option for option in sizes if option[3]["unit"])
        if option := next(fitting, None) or next(with_a_unit, None):
            self.stated["Tons"], line, start, found = option
            line.use(start, found.end())

    def _price(self) -> None:
        label = r"\b(?:total )?(?:cost|price) ?[=:]? ?"
        for price in (rf"{_MONEY}\.? ?(?P<digits>{_DIGITS})", rf"{_NUMBER} ?{_MONEY}\b"):
            self._state("Claimed cost", MONEY, rf"(?<!fee: )(?<!quantity: )(?:{label})?\b{price}", self._own_lines)
            self._state("Claimed cost", MONEY, rf"^{label}{price}", self._block.lines)

    def _tech_level(self) -> None:
        pattern = r"\b(?:tech level ?[=:]? ?)?(?:tl|tech level) ?(?:[=: -] ?|(?=\d))(\d\d?|[a-h])\b"
        for line, found in list(matches(pattern, [*self._block.heading, *self._block.body])):
            level = Fraction(digit_value(found[1]) or int(found[1]))
            if self.stated.setdefault("Tech level", level) == level:
                line.use(*found.span())

    def _labelled(self, label: str, word: str, reader: Number) -> None:
        unit = rf"(?: ?{_TON})?" if reader.units else ""
        self._state(label, reader, rf"\b(?:{word}) ?[=:] ?{_NUMBER}{unit}", self._block.lines)
        self._state(label, reader, rf"^(?:{word}) {_NUMBER}{unit}\.?$", self._block.lines)
        if label in _AFTER_THEIR_NUMBER:
            tons_of = rf" ?{_TON}(?: of)?" if reader.units else ""
            self._state(label, reader, rf"(?:^|(?<=[,;.] )){_NUMBER}{tons_of} (?:{word})(?=[,;.]|$)", self._block.lines)

    def _drop_tanks(self) -> None:
        tanks = r"(?:l-hyd )?(?:drop|l-hyd) tanks?"
        pattern = rf"(?:^note: )?{tanks}(?: add| of|:|=) ?{_NUMBER}(?: ?{_TON})?(?: of fuel)?"
        self._state("Drop tanks", TONS, pattern, self._block.lines)

    def _fittings(self) -> None:
        """What a ship has or lacks."""
        lines = self._block.lines
        if taken := take(r"^fuel treatment ?:(.*)", lines):
            self.stated["Scoops"] = Fraction(_says_it_has("scoop", taken[1][1]))
            self.stated["Purifier"] = Fraction(_says_it_has("purif", taken[1][1]))
        for line, found in list(matches("frozen watch", lines)):
            if _says_it_has("frozen watch", line.text) and "Frozen watch" not in self.stated:
                self.stated["Frozen watch"] = Fraction(1)
                line.use(*found.span())
        # What "tcs show" of release 1.0 printed.
        if taken := take(r"^Class: (?:(\d[\d,]{0,7}) hulls? cost|parked)", self._block.body):
            self.stated["Count"] = Fraction((taken[1][1] or "0").replace(",", ""))


def _endings(found: re.Match[str]) -> Iterator[tuple[int, Fraction]]:
    """The sizes that a match could give, the longest first, and where each begins: "2 400" may be 2, and then 400."""
    digits = found["digits"]
    for offset in (0, *(space.end() for space in re.finditer(" ", digits[:30]))):
        typed = f"{digits[offset:]} {found['unit'] or ''}".strip()
        readings = list(possible_readings(TONS, typed).values())
        with suppress(BadValue):
            readings.insert(0, TONS(typed, Context()))
        for size in readings:
            yield (found.start("digits") + offset if offset else found.start()), size


def _says_it_has(thing: str, text: str) -> bool:
    """Whether the text names the thing, with no "no" before it in its clause or just after it."""
    clauses = re.split(r"[.;,]| but ", text.lower())
    denied = rf"{_NO}.*{thing}|{thing}\w*(?: plant)? ?[:=-]? ?(?:is |are )?(?:not\b|(?:no|none)$)"
    return any(thing in clause and not re.search(denied, clause) for clause in clauses)
