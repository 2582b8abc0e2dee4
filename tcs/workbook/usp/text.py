"""Ships as text: the classic USP block, with or without its spacing, and High Guard Shipyard's export."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import count, pairwise
from typing import NamedTuple

from tcs.figures import counted, listed
from tcs.problems import InputError, Problem, gather, refuse
from tcs.ships.batteries import bearing
from tcs.ships.digits import digit_value
from tcs.ships.fleet import MOST_CLASSES
from tcs.ships.profile import Profile
from tcs.ships.usp import HIGHEST_PLAIN_COUNT
from tcs.ships.weapon_tables import Weapon
from tcs.text import plain_characters, tidy
from tcs.workbook.usp.figures import Figures
from tcs.workbook.usp.lines import Block, Line, matches, take, unused_parts

_USP = re.compile(r"(?<![\w-])(\w{1,3}) ?- ?(\w{7}) ?- ?(\w{6}) ?- ?(\w{5}) ?- ?(\w)(?![a-z\d])", re.ASCII)
_ALMOST_USP = re.compile(r"\b[A-Z\d]{1,7} ?-( ?[A-Z\d]{4,9} ?-){2} ?[A-Z\d]{3,7}\b")
_LABEL = r"\b(?:ship|class|type|architect|tech level) ?:"
_COUNTS = re.compile(r"(?P<bearing>(?:bat(?:teries|ts?)?\.? )?bear(?:ing)?)\b|bat(?:teries|ts?)?\b", re.IGNORECASE)
LONGEST_LINE = 5_000
_ONES = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NUMBER_WORDS = dict(zip(_ONES.split(), count(1))) | dict(zip(_TENS.split(), count(20, 10)))
_WORDS = "|".join((*_NUMBER_WORDS, "hundred and", "hundred"))
# "Four Pike class:", "4 x Pike class", "Pike class (4)" or "Pike class Monitor".
_CLASS_LINE = re.compile(
    rf"(?P<before>\d{{1,6}}(?: ?x)? |(?:(?:{_WORDS})[ -]){{1,4}})?(?P<name>[^:]{{1,80}}?)[ -]class\b"
    r"(?: ?[(x] ?x?(?P<after>\d{1,6})(?: ships?| hulls?)?\)?)?(?=(?: [^\W\d]+){0,3} ?[:;.,-]?$)",
    re.IGNORECASE,
)


class ShipsText(NamedTuple):
    profiles: list[Profile]
    unused: tuple[str, ...]  # the lines before the first ship


def read_text(text: str) -> ShipsText:
    """The ships in the text, with distinct names."""
    lines = [Line(n, tidy(plain_characters(line)).lstrip("> ")) for n, line in enumerate(text.splitlines(), 1)]
    if long := next((line for line in lines if len(line.text) > LONGEST_LINE), None):
        raise refuse(f"A line is limited to {LONGEST_LINE:,} characters.", "Break it up.", cell=f"line {long.number}")
    starts = [at for at, line in enumerate(lines) if _USP.search(line.text) or _ALMOST_USP.search(line.text)]
    if not starts:
        raise refuse("The text holds no USP.", "Each ship needs a line with one, such as BA-K952563-J41100-34003-0.")
    if len(starts) > MOST_CLASSES:
        raise refuse(f"The text has {len(starts):,} ships, and the limit is {MOST_CLASSES:,}.", "Split it.")
    tops = [_top(lines, start, earlier + 1) for earlier, start in pairwise([-1, *starts])]
    ends = [*tops[1:], len(lines)]
    blocks = (Block(lines[top:start], lines[start:end]) for top, start, end in zip(tops, starts, ends, strict=True))
    profiles, taken = gather(_profile, blocks), set[str]()
    for place, profile in enumerate(profiles):
        names = (profile.name if n == 1 else f"{profile.name} ({n})" for n in count(1))
        name = next(name for name in names if name.casefold() not in taken)
        taken.add(name.casefold())
        profiles[place] = replace(profile, name=name)
    return ShipsText(profiles, unused_parts(lines[: tops[0]]))


def read_profiles(text: str) -> list[Profile]:
    """The ships in the text."""
    return read_text(text).profiles


def _is_name(line: Line) -> bool:
    """Whether a line names a ship. "tcs show" also begins a line of figures with "Class:"."""
    is_labelled = re.match(r"(ship|class) ?:(?! (\d[\d,]* hulls? cost|parked))", line.text, re.IGNORECASE)
    return bool(is_labelled or _CLASS_LINE.match(line.text))


def _is_heading(line: Line) -> bool:
    return _is_name(line) or bool(re.match(r"(type|architect|tech level) ?:|usp:?$|$", line.text, re.IGNORECASE))


def _top(lines: Sequence[Line], start: int, first_free: int) -> int:
    """Where the lines of the ship whose USP is at `start` begin. The ship before it has those before `first_free`."""

    def above_headings(top: int) -> int:
        while top > first_free and _is_heading(lines[top - 1]):
            top -= 1
        return top

    top = above_headings(start)
    if any(map(_is_name, lines[top:start])):
        return top
    # Figures may stand between a ship's name and its USP, or above the USP in a paragraph of its own.
    is_untitled = _USP.match(re.sub(r"(?i)^usp\b:? ?", "", lines[start].text))
    names = [at for at in range(first_free, top) if _is_name(lines[at])] if is_untitled else []
    if names:
        return above_headings(names[-1])
    blanks = [at for at in range(first_free, start) if not lines[at].text]
    return min(top, blanks[-1]) if blanks else top if first_free else 0


def _profile(block: Block) -> Profile:
    first = block.body[0]
    found = _USP.search(first.text)
    if not found or any(digit_value(character) is None for character in "".join(found.groups()[1:])):
        message = (
            "This looks like a USP, but its parts are not a type and 7, 6, 5 and 1 digits or letters, without I and O."
        )
        raise InputError(Problem(message, "Check it against its source.", f"line {first.number}"))
    usp = "-".join((found[1].ljust(2, "X"), *found.groups()[1:])).upper()
    name, hulls = _name(block.heading, first.text[: found.start()], usp)
    first.use(0, found.end())
    take(r"^usp:?$", block.heading)
    profile = Profile(name or usp.rsplit("-", 3)[0], usp, first.number)
    figures = Figures(block, profile.character("Size"), profile.name)
    if hulls:
        figures.stated["Count"] = Fraction(hulls)
    figures.read()
    craft = figures.craft()
    doubts = figures.doubts if name else figures.doubts | {"Class": "The text gives no name."}
    profile = _with_batteries(replace(profile, stated=figures.stated, craft=craft, doubts=doubts), block.body)
    return replace(profile, unused=unused_parts([*block.heading, *block.body]))


def _name(heading: Sequence[Line], title: str, usp: str) -> tuple[str, int]:
    """The class's name, and its number of hulls where a line such as "Four Pike class" gives it."""
    type_code = usp.partition("-")[0]
    title = re.sub(rf"^(usp\b:?|{type_code}?-)|\busp:? ?$", "", title, flags=re.IGNORECASE).strip(" :")
    names, hulls = {"title": title}, 0
    labelled = list(matches(rf"\b(class|ship) ?: ?(.+?)(?=[,;]? {_LABEL}|$)", heading))
    names |= {found[1].lower(): found[2] for _, found in labelled}
    for line in reversed(heading):
        if found := _CLASS_LINE.match(line.text):
            names["class line"], hulls = found["name"], _how_many(found["before"] or found["after"] or "")
            line.use(*found.span())
            break
    name = next((names[key] for key in ("class", "title", "class line", "ship") if names.get(key)), "")
    for line, found in labelled:
        if found[2] == name:
            line.use(*found.span())
    return name, hulls


def _how_many(text: str) -> int:
    """The number in "4", "4 x" or "one hundred and seventy-five"."""
    total = 0
    for word in re.findall(r"\d+|[a-z]+", text.lower()):
        if word == "hundred":
            total = max(total, 1) * 100
        else:
            total += int(word) if word.isdecimal() else _NUMBER_WORDS.get(word, 0)
    return total


def _stand_ins(body: Sequence[Line]) -> dict[str, int]:
    """The letters that a line such as "Substitutions: Z = 30" explains."""
    lines = [line for line in body if take(r"^substitutions?:?", [line])]
    stand_ins = {}
    while taken := take(r"\b([a-z]) ?= ?([1-9]\d{0,5})", lines):
        stand_ins[taken[1][1]] = int(taken[1][2])
    return stand_ins


def _with_batteries(profile: Profile, body: Sequence[Line]) -> Profile:
    """Counts pair in order with the non-zero factors, so it does not matter whether the spacing has survived."""
    stand_ins = _stand_ins(body)
    rows: dict[bool, Mapping[Weapon, str]] = {}
    for line in body[1:5]:
        if (found := _COUNTS.match(line.text)) and bool(found["bearing"]) not in rows:
            # The counts end where a figure that has been used, or a labelled one, begins.
            counts = re.split(r"\0|\b[A-Za-z]{2,} ?[=:]", line.text[found.end() :])[0]
            rows[bool(found["bearing"])] = _counts(profile, counts, line.number)
            line.use(0, found.end() + len(counts))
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
    text = re.split(r"(?i)\b(?:crew|tl|tech)\b", text)[0]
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
    """How many hulls there are; None where the text does not say."""
    if typed is None or typed.isdecimal():
        return None if typed is None else int(typed)
    value = digit_value(typed) or 0
    return stand_ins.get(typed) or (value if value <= HIGHEST_PLAIN_COUNT else None)
