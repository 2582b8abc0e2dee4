"""The lines of text about one ship, made plain, and the battery counts and other figures that stand around its USP."""

import html
import quopri
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import chain, count, islice, product
from typing import Any

from tcs.fleet import ship_tables
from tcs.fleet.batteries import bearing
from tcs.fleet.design import DRIVES, SCREENS, System
from tcs.fleet.published_ship import NamedCraft, Profile, SaidMount
from tcs.fleet.ship_tables import digit_value
from tcs.fleet.usp import HIGHEST_PLAIN_COUNT, POSITIONS
from tcs.fleet.weapon_tables import KINDS, MOST_WEAPONS_IN_A_TURRET, SPINAL_MOUNTS, TONS_PER_HARDPOINT, Weapon
from tcs.support.figures import clipped, counted, listed, number
from tcs.support.problems import InputError, Problem
from tcs.support.text import plain_characters, tidy
from tcs.workbook.cell_numbers import MONEY, TONS, BadValue, Context, Number, decimal_marks, possible_readings

_USED = "\0"  # stands in for each character that has been used, so that nothing can match across it

_TAGS = "b|i|u|s|code|pre|tt|font|size|color|colour|url|center|left|indent|spoiler|p|div|span|strong|em|html|body"
_MARKUP = re.compile(rf"\[/?(?:{_TAGS})(?:[= ][^\]]*)?\]|</?(?:{_TAGS})(?: [^<>]*)?>|\*\*|^```\w*|```$", re.IGNORECASE)
_QUOTE = re.compile(r"[\[<](/?)(?:block)?quote(?:[= ][^\]>]*)?[\]>]", re.IGNORECASE)
_FIGURE = re.compile(r"\b(crew|tl|cargo|low|fuel|ep|agility|passengers|marines|troops) ?=\d", re.IGNORECASE)

_BATTERIES = r"bat(?:teries|ts?)?\b\.?"
_LABEL = re.compile(rf"(?P<bearing>(?:{_BATTERIES} )?bear(?:ing)?\b(?: {_BATTERIES})?)|{_BATTERIES}", re.IGNORECASE)
_BARE_COUNTS = re.compile(r"(?:(?:[A-Z]|[A-Z]*\d[A-Z\d]*)(?:[ -]+|$))+(?=\0|$)")
# Some players also count the units of these, spares included.
_ALSO_COUNTED = ((), SCREENS, (*SCREENS, System.COMPUTER), (System.COMPUTER,), (*SCREENS, System.COMPUTER, *DRIVES))
_MOST_SPLITS = 50
Row = Mapping[str, str]  # a count as it was typed, by position in the USP

# Thousands may be set off by spaces, but no group follows a decimal mark: "59,2 150" is two numbers.
_DIGITS = r"(?:\d{1,3}(?: \d{3}(?!\d))+(?:[.,]\d+)?|\d+(?:[.,']\d+)*|\.\d+)"
_NUMBER = rf"(?<![\w.])(?P<digits>-?{_DIGITS})"
_TON = r"(?P<unit>(?:(?:k|kilo|m|mega|thousand|million)[ -]?)?d?(?:ton(?:ne)?s?|tns?)|k?d?t|(?<=\d)k)\b"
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
_NO = r"(?<![=:])(?<![=:] )\b(?:no|not|none|without|lacks|nor|neither)\b"
_NOTHING = r"no|none|nil|0|n|false|n/a"
_MAYBE = r"\b(?:could|would|may|might|if|optional|can be|later|instead|enemy|against)\b"
_TURRET_SIZES = {"single": 1, "dual": 2, "double": 2, "twin": 2, "triple": 3}
_MOUNT_SIZE = r"single|dual|double|twin|triple|(?:50|100)[ -]?d?t(?:ons?)?"
# "pulse lasers", "20 x 50-ton missile bays" or "fusion guns in dual turrets".
_MOUNT = (
    rf"\b(?:(?P<mounts>\d{{1,5}}) ?x? (?!d?t(?:ons?)?\b))?(?:(?P<size>{_MOUNT_SIZE}) )?"
    r"(?P<kind>(?:pulse|beam)(?=[ -](?:laser|turret))|(?:plasma|fusion)(?= (?:gun|bay|turret|weapon))"
    r"|missile|particle|meson|repulsor|sand|laser)s?(?:[ -]?(?:laser|gun|weapon|caster|accelerator|beam|rack)s?)?"
    rf"(?:(?: are)?(?: in)?(?: (?P<later_size>{_MOUNT_SIZE}))? (?P<housing>bay|turret|barbette)s?)?\b"
)


@dataclass(eq=False)
class TextLine:
    number: int
    text: str  # what is still unused
    is_quoted: bool = False  # in a reply

    def use(self, start: int = 0, end: int | None = None) -> None:
        end = len(self.text) if end is None else end
        self.text = self.text[:start] + _USED * (end - start) + self.text[end:]

    @property
    def unused(self) -> str:
        """The words and figures that are left, or nothing."""
        pieces = (piece.strip(" .,;:=()*|") for piece in self.text.split(_USED))
        return " ... ".join(piece for piece in pieces if re.search(r"[^\W_]", piece))


def matches(pattern: str, lines: Iterable[TextLine]) -> Iterator[tuple[TextLine, re.Match[str]]]:
    """Each match of the pattern in what is left of the lines, ignoring case."""
    return ((line, found) for line in lines for found in re.finditer(pattern, line.text, re.IGNORECASE))


def take(pattern: str, lines: Iterable[TextLine]) -> tuple[TextLine, re.Match[str]] | None:
    """The first match, which is then used up."""
    for line, found in matches(pattern, lines):
        line.use(*found.span())
        return line, found
    return None


def unused_parts(lines: Iterable[TextLine]) -> tuple[str, ...]:
    """What is left of each line, with its number."""
    return tuple(f'line {line.number}, "{clipped(line.unused, 200)}"' for line in lines if line.unused)


@dataclass
class Block:
    """One ship's lines."""

    heading: list[TextLine]  # above its USP
    body: list[TextLine]  # the USP's line, and those below it

    @property
    def lines(self) -> list[TextLine]:
        """The ship's lines, in the order in which they are searched."""
        return [*self.body, *self.heading]


def plain_lines(text: str) -> list[TextLine]:
    # E-mail writes "=" as "=3D" and a space at a line's end as "=20", which "Crew=20" must not be taken for.
    is_encoded = "=3D" in text or (re.search(r"=20\r?$", text, re.MULTILINE) and not _FIGURE.search(text))
    if is_encoded and not re.search(r'^Design: Class="', text, re.MULTILINE):
        text = quopri.decodestring(text.encode("utf-8")).decode("utf-8", "replace")
    lines, depth, has_markup = [], 0, re.search(r"\[/\w+\]|</\w+>|\*\*|```", text)
    for line_number, typed in enumerate(text.splitlines(), 1):
        for piece in re.split(r"(?i)<br ?/?>", typed):
            ends = _QUOTE.findall(piece)
            piece = html.unescape(piece) if re.search(r"&(nbsp|amp|gt|lt|quot|#\d+);", piece) else piece
            plain = tidy(plain_characters(_MARKUP.sub("", _QUOTE.sub("", piece)) if has_markup else piece))
            lines.append(TextLine(line_number, plain.lstrip("> "), bool(depth or "" in ends or plain.startswith(">"))))
            depth = max(0, depth + ends.count("") - ends.count("/"))
    return lines


def stand_ins_of(body: Sequence[TextLine]) -> dict[str, int]:
    """The letters and marks that a line such as "Substitutions: Z = 30" explains."""
    lines = [line for line in body if take(r"^substitutions?:?", [line])]
    stand_ins = {}
    while taken := take(r"(?<![a-z])([^\s\d\0=,;]) ?= ?([1-9]\d{0,5})", lines):
        stand_ins[taken[1][1]] = int(taken[1][2])
    return stand_ins


def _splits(words: Sequence[str], wanted: int, marks: str) -> Iterator[list[str]]:
    """The ways to make so many counts. A count is in digits only if it stands alone, or is too large for a letter."""
    if not words or not wanted:
        yield from [] if words or wanted else [[]]
        return
    word = words[0]
    for length in range(1, min(len(word), 4) + 1):
        start, rest = word[:length], word[length:]
        is_large = start.isdecimal() and int(start) > HIGHEST_PLAIN_COUNT
        if start[0] != "0" and (digit_value(start) or is_large or start in list(marks)):
            later = [*filter(None, [rest.lstrip("0")]), *words[1:]]
            yield from ([start, *more] for more in _splits(later, wanted - 1, marks))


def _count_words(text: str, marks: str) -> list[str]:
    return [word for word in re.findall(rf"[A-Za-z\d{re.escape(marks)}]+", text) if word.strip("0")][:40]


def _is_plain(text: str, row: Row, marks: str) -> bool:
    """Whether each count stands by itself, or in its own place in a copy of the USP's block."""
    blocks = ["".join(row.get(p, "0") for p in block) for block in (POSITIONS[9:15], POSITIONS[16:21])]
    return _count_words(text, marks) in (list(row.values()), [block for block in blocks if block.strip("0")])


def _rows(text: str, positions: Sequence[str], marks: str) -> list[Row]:
    words = [word.lstrip("0") for word in _count_words(text, marks)]
    found = list(islice(_splits(words, len(positions), marks), _MOST_SPLITS))
    if len(words) == len(positions) and all(digit_value(w) or w.isdecimal() or w in list(marks) for w in words):
        found.insert(0, words)
    return [dict(zip(positions, counts, strict=True)) for counts in found]


def _count(typed: str | None, stand_ins: Mapping[str, int]) -> int | None:
    """None where the text does not say."""
    if typed is None or typed.isdecimal():
        return None if typed is None else int(typed)
    value = digit_value(typed) or 0
    return stand_ins.get(typed) or (value if value <= HIGHEST_PLAIN_COUNT else None)


def _oddities(profile: Profile, batteries: Row, bears: Row, stand_ins: Mapping[str, int]) -> int:
    """How many of a reading's counts cannot be so."""
    tons, odd = profile.stated.get("Tons", Fraction(0)), 0
    most = MOST_WEAPONS_IN_A_TURRET * max(1, tons // TONS_PER_HARDPOINT) if tons else 10_000
    for weapon in profile.weapons:
        has, shown = (_count(row.get(weapon), stand_ins) for row in (batteries, bears))
        is_spinal = profile.character(weapon) in SPINAL_MOUNTS.get(weapon, ())
        odd += any(each is not None and each > (1 if is_spinal else most) for each in (has, shown))
        odd += bool(has and shown and abs(bearing(has, tons) - shown) > 1)
    return odd


def _typed_rows(body: Sequence[TextLine]) -> dict[bool, tuple[int, str]]:
    """Each line's number and counts, by whether it is that of the batteries bearing."""
    rows: dict[bool, tuple[int, str]] = {}
    for line in body[1:5]:
        if (found := _LABEL.match(line.text)) and bool(found["bearing"]) not in rows:
            # The counts end where a figure that has been used, or a labelled one, begins.
            counts = re.split(r"\0|\b[A-Za-z]{2,} ?[=:]", line.text[found.end() :])[0]
            rows[bool(found["bearing"])] = line.number, re.split(r"(?i)\b(?:crew|tl|tech)\b", counts)[0]
            line.use(0, found.end() + len(counts))
    # Counts with no label come in the book's order: those that bear, and then all.
    below = [line for line in body[1:5] if line.text][:2]
    bare = [(line, found) for line in below if (found := _BARE_COUNTS.match(line.text))]
    lacking = [is_bearing for is_bearing in (True, False) if is_bearing not in rows]
    for is_bearing, (line, found) in zip(reversed(lacking), reversed(bare), strict=False):
        rows[is_bearing] = line.number, found[0]
        line.use(*found.span())
    return rows


def _likeliest(profile: Profile, typed: Mapping[bool, tuple[int, str]], stand_ins: Mapping[str, int]) -> list[Any]:
    """The readings of both lines that have the fewest oddities."""
    ways: dict[bool, list[Row]] = {False: [{}], True: [{}]}
    marks = "".join(stand_ins)
    for is_bearing, (line, text) in typed.items():
        lists = (
            [p for p in POSITIONS if p in (*Weapon, *also) and profile.character(p) != "0"] for also in _ALSO_COUNTED
        )
        ways[is_bearing] = [
            row for positions in dict.fromkeys(map(tuple, lists)) for row in _rows(text, positions, marks)
        ]
        if not ways[is_bearing] and not set(profile.weapons) <= profile.described_weapons:
            weapons = profile.weapons
            message = f'"{" ".join(text.replace(":", " ").split())}" is not {counted(len(weapons), "battery count")}.'
            fix = f"Give one for each weapon in the USP: {listed(map(str.lower, weapons)) or 'it has none'}."
            raise InputError(Problem(message, fix, f"line {line}", profile.name))
    pairs = list(product(ways[False] or [{}], ways[True] or [{}]))
    unplain = (sum(not _is_plain(text, pair[which], marks) for which, (_, text) in typed.items()) for pair in pairs)
    ranks = [(_oddities(profile, *pair, stand_ins), len(pair[0]), n) for pair, n in zip(pairs, unplain, strict=True)]
    return [pair for pair, rank in zip(pairs, ranks, strict=True) if rank == min(ranks)]


def with_batteries(profile: Profile, body: Sequence[TextLine], stand_ins: Mapping[str, int]) -> Profile:
    """Counts pair in order with the factors that are not 0, so it does not matter whether the spacing has survived."""
    (row, bears), *others = _likeliest(profile, typed_rows := _typed_rows(body), stand_ins)
    batteries, doubts = {}, dict(profile.doubts)
    for weapon in (weapon for weapon in profile.weapons if weapon not in profile.described_weapons):
        typed, known = row.get(weapon), _count(row.get(weapon), stand_ins)
        if known is None:
            least, size = HIGHEST_PLAIN_COUNT + 1 if typed else 1, profile.stated.get("Tons", 0)
            bearing_known = _count(bears.get(weapon), stand_ins)
            fitting = (n for n in count(least) if bearing(n, size) >= (bearing_known or 0))
            known = next(fitting) if bearing_known else digit_value(typed or bears.get(weapon) or "1") or 1
            why = f"The count {typed} stands in for a number that the text does not give." if typed else ""
            doubts[f"{weapon} batteries"] = why or "The text does not give the number of batteries."
        elif rival := next((other.get(weapon) for other, _ in others if other.get(weapon) != typed), None):
            message = f"The counts run together, so it could have {typed} or {rival} {weapon.lower()} batteries."
            fix = "Put a space between the counts, and leave out the zeros that only fill a place."
            raise InputError(Problem(message, fix, f"line {typed_rows[False][0]}", profile.name))
        batteries[weapon] = known
    units = {system: min(_count(row[system], stand_ins) or 1, 10) for system in System if system in row}
    return replace(profile, batteries=batteries, units=units, doubts=doubts)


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
        unread = chain(
            matches(r"\b(?:size|tonnage|displacement) ?[=:] ?\S+", self._block.lines),
            matches(r"[^\0]*ton(?:ne)?s?\b", self._block.body[:1]),
        )
        for line, found in () if "Tons" in self.stated else unread:
            message, fix = f'"{found[0].strip()}" is not a size that fits the USP.', 'Write it as in "16,500 tons".'
            raise InputError(Problem(message, fix, f"line {line.number}", self._name))

    def said_mounts(self) -> dict[Weapon, list[SaidMount]]:
        """What sentences say of the turrets and bays."""
        said: dict[Weapon, list[SaidMount]] = {}
        for line, found in list(matches(_MOUNT, self._block.lines)):
            word, housing = found["kind"].lower(), (found["housing"] or "").lower()
            weapon, size = KINDS.get(word, Weapon.LASER), (found["size"] or found["later_size"] or "").lower()
            is_a_choice = housing or word in ("pulse", "beam", "plasma", "fusion")
            if is_a_choice and _says_it_has(re.escape(found[0].lower()), line.text):
                figure = _TURRET_SIZES.get(size) or int(re.sub(r"\D", "", size) or 0)
                mounts = int(found["mounts"] or 0) if housing else 0
                said.setdefault(weapon, []).append(SaidMount(word if word in KINDS else "", housing, figure, mounts))
                line.use(*found.span())
        return said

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

    def _amount(self, label: str, reader: Number, line: TextLine, found: re.Match[str]) -> Fraction:
        typed = f"{found['digits']} {_plain_unit(found.groupdict().get('unit'))}".strip()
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

    def _state(self, label: str, reader: Number, pattern: str, lines: list[TextLine]) -> None:
        if label not in self.stated and (taken := take(pattern, lines)):
            self.stated[label] = self._amount(label, reader, *taken)

    @property
    def _own_lines(self) -> list[TextLine]:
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
            if (found["unit"] or "").lower() == "k" and _LABEL.match(line.text):  # two counts of batteries
                continue
            follows_a_label = belongs_to_another.search(line.text, 0, found.start())
            for start, size in _endings(found):
                if not (follows_a_label and start == found.start()):
                    sizes.append((size, line, start, found))
        fitting = (option for option in sizes if ship_tables.size_of(option[0]).code == self._size_code)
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
        typed = {line: line.text for line in lines}
        if taken := take(r"^fuel treatment ?:(.*)", lines):
            self.stated["Scoops"] = Fraction(_says_it_has("scoop", taken[1][1]))
            self.stated["Purifier"] = Fraction(_says_it_has("purif", taken[1][1]))
        things = {"Frozen watch": "frozen watch"}
        if not self._decimal_mark:  # an export's comments may speak of anything
            things |= {"Scoops": "(?:fuel )?scoops?", "Purifier": "(?:fuel )?purif(?:iers?|ication)(?: plants?)?"}
        for label, thing in things.items():
            for line, found in list(matches(rf"\b{thing}\b(?: ?[=:] ?(?:{_NOTHING}|yes|y)\b)?", lines)):
                if label not in self.stated and not re.search(_MAYBE, _sentence_at(line.text, found.start()), re.I):
                    self.stated[label] = Fraction(_says_it_has(thing, typed[line]))
                    line.use(*found.span())
        # What "tcs show" of release 1.0 printed.
        if taken := take(r"^Class: (?:(\d[\d,]{0,7}) hulls? cost|parked)", self._block.body):
            self.stated["Count"] = Fraction((taken[1][1] or "0").replace(",", ""))


def _plain_unit(unit: str | None) -> str:
    """A unit of tons as a cell would have it. Any other stays as it is."""
    if not unit or unit.lower().endswith("cr"):
        return unit or ""
    return "kt" if re.match("(?i)k|thousand", unit) else "mtons" if re.match("(?i)m", unit) else "t"


def _endings(found: re.Match[str]) -> Iterator[tuple[int, Fraction]]:
    """The sizes that a match could give, the longest first, and where each begins: "2 400" may be 2, and then 400."""
    digits = found["digits"]
    for offset in (0, *(space.end() for space in re.finditer(" ", digits[:30]))):
        typed = f"{digits[offset:]} {_plain_unit(found['unit'])}".strip()
        readings = list(possible_readings(TONS, typed).values())
        with suppress(BadValue):
            readings.insert(0, TONS(typed, Context()))
        for size in readings:
            yield (found.start("digits") + offset if offset else found.start()), size


def _sentence_at(text: str, at: int) -> str:
    return re.split(r"[.;]", text[:at])[-1] + re.split(r"[.;]", text[at:])[0]


def _says_it_has(thing: str, text: str) -> bool:
    """Whether the text names the thing, which is a pattern, and neither denies nor only supposes it."""
    denials = (
        rf"(?:{_NO}|(?<![=:] )(?<![=:\w])0(?= {thing}))[^,]*{thing}",
        rf"{_NO}(?=.*,.*\bn?or\b).*{thing}",  # "no scoops, purifier or frozen watch"
        rf"{thing}\w*(?: plant)? ?(?:[:=] ?(?:{_NOTHING}|not)\b|-? ?(?:is |are )?(?:not\b|(?:no|none|nil|0)(?:,|$)))",
        _MAYBE,
    )
    sentences = re.split(r"[.;]| but |,? (?=(?:and )?(?:has|with|carries)\b(?! no\b))", text.lower())
    return any(re.search(thing, each) and not re.search("|".join(denials), each) for each in sentences)
