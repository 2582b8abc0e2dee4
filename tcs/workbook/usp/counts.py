"""The two lines of battery counts under a USP. Their spacing may be lost, and their figures may run together."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import count, islice, product
from typing import Any

from tcs.ships.batteries import bearing
from tcs.ships.design import DRIVES, SCREENS, System
from tcs.ships.digits import digit_value
from tcs.ships.profile import Profile
from tcs.ships.usp import HIGHEST_PLAIN_COUNT, POSITIONS
from tcs.ships.weapon_tables import MOST_WEAPONS_IN_A_TURRET, SPINAL_MOUNTS, TONS_PER_HARDPOINT, Weapon
from tcs.support.figures import counted, listed
from tcs.support.problems import InputError, Problem
from tcs.workbook.usp.lines import Line, take

_BATTERIES = r"bat(?:teries|ts?)?\b\.?"
_LABEL = re.compile(rf"(?P<bearing>(?:{_BATTERIES} )?bear(?:ing)?\b(?: {_BATTERIES})?)|{_BATTERIES}", re.IGNORECASE)
# Some players also count the units of these, spares included.
_ALSO_COUNTED = ((), SCREENS, (*SCREENS, System.COMPUTER), (System.COMPUTER,), (*SCREENS, System.COMPUTER, *DRIVES))
_MOST_SPLITS = 50
Row = Mapping[str, str]  # a count as it was typed, by position in the USP


def stand_ins_of(body: Sequence[Line]) -> dict[str, int]:
    """The letters that a line such as "Substitutions: Z = 30" explains."""
    lines = [line for line in body if take(r"^substitutions?:?", [line])]
    stand_ins = {}
    while taken := take(r"\b([a-z]) ?= ?([1-9]\d{0,5})", lines):
        stand_ins[taken[1][1]] = int(taken[1][2])
    return stand_ins


def _splits(words: Sequence[str], wanted: int) -> Iterator[list[str]]:
    """The ways to make so many counts. A count is in digits only if it stands alone, or is too large for a letter."""
    if not words or not wanted:
        yield from [] if words or wanted else [[]]
        return
    word = words[0]
    for length in range(1, min(len(word), 4) + 1):
        start, rest = word[:length], word[length:]
        is_large = start.isdecimal() and int(start) > HIGHEST_PLAIN_COUNT
        if start[0] != "0" and (digit_value(start) or is_large):
            yield from ([start, *more] for more in _splits([*filter(None, [rest.lstrip("0")]), *words[1:]], wanted - 1))


def _rows(text: str, positions: Sequence[str]) -> list[Row]:
    words = [word.lstrip("0") for word in re.findall(r"[A-Za-z\d]+", text) if word.strip("0")][:40]
    found = list(islice(_splits(words, len(positions)), _MOST_SPLITS))
    if len(words) == len(positions) and all(digit_value(word) or word.isdecimal() for word in words):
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


def _typed_rows(body: Sequence[Line]) -> dict[bool, tuple[int, str]]:
    """Each line's number and counts, by whether it is that of the batteries bearing."""
    rows: dict[bool, tuple[int, str]] = {}
    for line in body[1:5]:
        if (found := _LABEL.match(line.text)) and bool(found["bearing"]) not in rows:
            # The counts end where a figure that has been used, or a labelled one, begins.
            counts = re.split(r"\0|\b[A-Za-z]{2,} ?[=:]", line.text[found.end() :])[0]
            rows[bool(found["bearing"])] = line.number, re.split(r"(?i)\b(?:crew|tl|tech)\b", counts)[0]
            line.use(0, found.end() + len(counts))
    return rows


def _likeliest(profile: Profile, typed: Mapping[bool, tuple[int, str]], stand_ins: Mapping[str, int]) -> list[Any]:
    """The readings of both lines that have the fewest oddities."""
    ways: dict[bool, list[Row]] = {False: [{}], True: [{}]}
    for is_bearing, (line, text) in typed.items():
        lists = (
            [p for p in POSITIONS if p in (*Weapon, *also) and profile.character(p) != "0"] for also in _ALSO_COUNTED
        )
        ways[is_bearing] = [row for positions in dict.fromkeys(map(tuple, lists)) for row in _rows(text, positions)]
        if not ways[is_bearing] and not set(profile.weapons) <= profile.described_weapons:
            weapons = profile.weapons
            message = f'"{" ".join(text.replace(":", " ").split())}" is not {counted(len(weapons), "battery count")}.'
            fix = f"Give one for each weapon in the USP: {listed(map(str.lower, weapons)) or 'it has none'}."
            raise InputError(Problem(message, fix, f"line {line}", profile.name))
    pairs = list(product(ways[False] or [{}], ways[True] or [{}]))
    ranks = [(_oddities(profile, *pair, stand_ins), len(pair[0])) for pair in pairs]
    return [pair for pair, rank in zip(pairs, ranks, strict=True) if rank == min(ranks)]


def with_batteries(profile: Profile, body: Sequence[Line], stand_ins: Mapping[str, int]) -> Profile:
    """Counts pair in order with the factors that are not 0, so it does not matter whether the spacing has survived."""
    (row, bears), *others = _likeliest(profile, _typed_rows(body), stand_ins)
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
        elif any(other.get(weapon) != typed for other, _ in others):
            doubts[f"{weapon} batteries"] = "The counts run together, and could be split in another way."
        batteries[weapon] = known
    units = {system: min(_count(row[system], stand_ins) or 1, 10) for system in System if system in row}
    return replace(profile, batteries=batteries, units=units, doubts=doubts)
