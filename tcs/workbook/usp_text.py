"""Ships as text: the classic USP block, with or without its spacing, and High Guard Shipyard's export."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import count

from tcs.figures import counted, listed
from tcs.problems import InputError, Problem, gather, refuse
from tcs.ships.batteries import bearing
from tcs.ships.digits import digit_value
from tcs.ships.fleet import MOST_CLASSES
from tcs.ships.hangars import Craft
from tcs.ships.profile import Profile
from tcs.ships.usp import HIGHEST_PLAIN_COUNT
from tcs.ships.weapon_tables import Weapon
from tcs.workbook.grid import tidy
from tcs.workbook.numbers import DASHES, MONEY, TONS

_NUMBER = r"-?\d[\d,]{0,15}(?:\.\d{1,9})?"
_USP = re.compile(r"(?<![\w-])(\w\w?) ?- ?(\w{7}) ?- ?(\w{6}) ?- ?(\w{5}) ?- ?(\w)(?![a-z\d])", re.ASCII)
_ALMOST_USP = re.compile(r"\b[A-Z\d]{1,7} ?-( ?[A-Z\d]{4,9} ?-){2} ?[A-Z\d]{3,7}\b")
_TONS = re.compile(rf"({_NUMBER}) ?([km]?tons?|kt|d?t|dtons?)\b", re.IGNORECASE)
_PRICE = re.compile(rf"\b([kmgbt]?cr)\.? ?({_NUMBER})", re.IGNORECASE)
_HEADING = re.compile(r"(ship|class|type|architect|tech level) ?:|usp$|.*\bclass:?$|$", re.IGNORECASE)
_COUNTS = re.compile(r"(?P<bearing>(?:bat(?:teries|ts?)?\.? )?bear(?:ing)?)\b|bat(?:teries|ts?)?\b", re.IGNORECASE)
# The word before each figure's = or :, by the label that it goes under.
_FIGURES = {
    "Crew": "crew",
    "Low berths": "low(?: berths)?",
    "Cargo": "cargo",
    "Fuel": "fuel",
    "EP": "ep",
    "Claimed agility": "agility",
    "Troops": "marines|troops",
    "Passengers": "passengers",
}
_ONES = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NUMBER_WORDS = dict(zip(_ONES.split(), count(1))) | dict(zip(_TENS.split(), count(20, 10)))
_HOW_MANY = re.compile(rf"(\d{{1,6}} |(?:(?:{'|'.join(_NUMBER_WORDS)})[ -]){{1,2}})?(.+?)[ -]class:?", re.IGNORECASE)


def read_profiles(text: str) -> list[Profile]:
    lines = [tidy(unicodedata.normalize("NFKC", line).translate(DASHES)).lstrip("> ") for line in text.splitlines()]
    starts = [at for at, line in enumerate(lines) if _USP.search(line) or _ALMOST_USP.search(line)]
    if not starts:
        raise refuse("The text holds no USP.", "Each ship needs a line with one, such as BA-K952563-J41100-34003-0.")
    if len(starts) > MOST_CLASSES:
        raise refuse(f"The text has {len(starts):,} ships, and the limit is {MOST_CLASSES:,}.", "Split it.")
    tops = []
    for top in starts:
        while top and top - 1 not in starts and _HEADING.match(lines[top - 1]):
            top -= 1
        tops.append(top)
    blocks = zip(tops, starts, [*tops[1:], len(lines)], strict=True)
    profiles = gather(lambda b: _profile(lines[b[0] : b[1]], lines[b[1] : b[2]], b[1] + 1), blocks)
    taken: set[str] = set()
    for place, profile in enumerate(profiles):
        names = (profile.name if n == 1 else f"{profile.name} ({n})" for n in count(1))
        name = next(name for name in names if name.casefold() not in taken)
        taken.add(name.casefold())
        profiles[place] = replace(profile, name=name)
    return profiles


def _amount(text: str) -> Fraction:
    return Fraction(text.replace(",", ""))


def _profile(heading: Sequence[str], body: Sequence[str], line: int) -> Profile:
    found = _USP.search(body[0])
    if not found or any(digit_value(character) is None for character in "".join(found.groups()[1:])):
        message = "This looks like a USP, but its parts are not 2, 7, 6, 5 and 1 digits or letters, without I and O."
        raise InputError(Problem(message, "Check it against its source.", f"line {line}"))
    usp = "-".join((found[1].ljust(2, "X"), *found.groups()[1:])).upper()
    name, hulls = _name(heading, body[0][: found.start()], usp)
    body = [body[0][found.end() :], *body[1:]]
    stated = _figures(heading, body) | ({"Count": Fraction(hulls)} if hulls else {})
    doubts = {} if name else {"Class": "The text gives no name."}
    profile = Profile(name or usp[:10], usp, line, stated=stated, craft=_craft(body), doubts=doubts)
    return _with_batteries(profile, body)


def _name(heading: Sequence[str], title: str, usp: str) -> tuple[str, int]:
    """The class's name, and its number of hulls where a line such as "Four Pike class" gives it."""
    names, hulls = {"title": re.sub(rf"^(usp\b:?|{usp[0]}{usp[1]}?-)", "", title, flags=re.IGNORECASE).strip()}, 0
    for line in heading:
        if found := re.fullmatch(r"(class|ship) ?: ?(.+)", line, re.IGNORECASE):
            names[found[1].lower()] = found[2]
        elif found := _HOW_MANY.fullmatch(line):
            names["count"] = found[2]
            words = re.findall(r"\w+", (found[1] or "").lower())
            hulls = sum(_NUMBER_WORDS.get(word) or int(word) for word in words)
    return next((names[key] for key in ("class", "title", "count", "ship") if names.get(key)), ""), hulls


def _figures(heading: Sequence[str], body: Sequence[str]) -> dict[str, Fraction]:
    """The first of each after the USP. The size and the price are on the block's own three lines."""
    top, text = "\n".join([line for line in body if line][:3]), "\n".join(body)
    stated = {}
    for label, word in _FIGURES.items():
        if found := re.search(rf"\b(?:{word}) ?[=:] ?({_NUMBER})", text, re.IGNORECASE):
            stated[label] = _amount(found[1])
    if found := _TONS.search(re.sub(r"(?im)^(note|craft)\b.*", "", top)):
        stated["Tons"] = _amount(found[1]) * TONS.units[found[2].lower()]
    if found := _PRICE.search(top):
        stated["Claimed cost"] = _amount(found[2]) * MONEY.units[found[1].lower()]
    if found := re.search(r"\b(?:tl|tech level) ?[=: -] ?(\d\d?|[a-h])\b", "\n".join([*heading, text]), re.IGNORECASE):
        stated["Tech level"] = Fraction(digit_value(found[1]) or int(found[1]))
    if found := re.search(rf"(?:drop|l-hyd) tanks?(?: add| of|:|=) ?({_NUMBER})", text, re.IGNORECASE):
        stated["Drop tanks"] = _amount(found[1])
    if found := re.search(r"^Class: (?:(\d[\d,]{0,7}) hulls? cost|parked)", text, re.MULTILINE):
        stated["Count"] = _amount(found[1] or "0")
    if found := re.search(r"(?im)^fuel treatment ?:(.*)", text):
        for label, word in (("Scoops", "scoop"), ("Purifier", "purif")):
            stated[label] = Fraction(word in found[1].lower())
    for label, pattern in (("Frozen watch", "frozen watch"), ("Spares", "^backups ?:")):
        if re.search(pattern, text, re.IGNORECASE | re.MULTILINE):
            stated[label] = Fraction(1)
    return {label: value for label, value in stated.items() if value >= 0 or label == "Cargo"}


def _craft(body: Sequence[str]) -> tuple[Craft, ...]:
    line = next((line for line in body if line.lower().startswith("craft:")), "")
    found = re.findall(r"(\d{1,6}) ?x ?(\d[\d,]{0,9}(?:\.\d+)?) ?T (.+?)\.?(?=,? \d+ ?x ?\d|$)", line, re.IGNORECASE)
    return tuple(Craft(name, int(number), _amount(size), 1) for number, size, name in found)


def _with_batteries(profile: Profile, body: Sequence[str]) -> Profile:
    """Counts pair in order with the non-zero factors, so it does not matter whether the spacing has survived."""
    stand_ins = {
        letter: int(number)
        for line in body
        if line.lower().startswith("substitution")
        for letter, number in re.findall(r"\b([A-Za-z]) ?= ?([1-9]\d{0,5})", line)
    }
    rows: dict[bool, Mapping[Weapon, str]] = {}
    for offset, line in enumerate(body[1:5], 1):
        if found := _COUNTS.match(line):
            rows.setdefault(bool(found["bearing"]), _counts(profile, line[found.end() :], profile.line + offset))
    batteries, doubts = {}, dict(profile.doubts)
    for weapon in profile.weapons:
        typed, bears = (rows.get(is_bearing, {}).get(weapon) for is_bearing in (False, True))
        known, bearing_known = _count(typed, stand_ins), _count(bears, stand_ins)
        if known is None:
            least = HIGHEST_PLAIN_COUNT + 1 if typed else 1
            size = profile.stated.get("Tons", 0)
            fitting = (n for n in count(least) if bearing(n, size) >= (bearing_known or 0))
            known = next(fitting) if bearing_known else digit_value(typed or bears or "1") or 1
            why = f"The count {typed} stands in for a number that the text does not give." if typed else ""
            doubts[f"{weapon} batteries"] = why or "The text does not give the number of batteries."
        batteries[weapon] = known
    return replace(profile, batteries=batteries, doubts=doubts)


def _counts(profile: Profile, text: str, line: int) -> dict[Weapon, str]:
    text = re.split(r"(?i)\b(?:crew|tl|tech)\b", _PRICE.sub("", _TONS.sub("", text)))[0]
    tokens, weapons = re.findall(r"[A-Za-z\d]+", text), profile.weapons
    words = [token for token in tokens if token.strip("0")]
    # "1 10" is two counts, but "0100A0" is a USP's own columns.
    for counts in (words, list("".join(words).replace("0", ""))):
        if len(counts) == len(weapons) and all(
            digit_value(typed) or re.fullmatch(r"[1-9]\d{1,3}", typed) for typed in counts
        ):
            return dict(zip(weapons, counts, strict=True))
    raise InputError(
        Problem(
            f'"{" ".join(tokens)}" is not {counted(len(weapons), "battery count")}.',
            f"Give one for each weapon in the USP: {listed(weapon.lower() for weapon in weapons) or 'it has none'}.",
            f"line {line}",
            profile.name,
        )
    )


def _count(typed: str | None, stand_ins: Mapping[str, int]) -> int | None:
    """None where the text does not say."""
    if typed is None or typed.isdecimal():
        return None if typed is None else int(typed)
    value = digit_value(typed) or 0
    return stand_ins.get(typed) or (value if value <= HIGHEST_PLAIN_COUNT else None)
