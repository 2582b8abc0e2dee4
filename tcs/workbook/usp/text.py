"""Ships as text: the classic USP block, with or without its spacing, and High Guard Shipyard's export."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import count, pairwise
from typing import NamedTuple

from tcs.ships.digits import digit, digit_value
from tcs.ships.fleet import MOST_CLASSES
from tcs.ships.profile import Profile
from tcs.support.problems import InputError, Problem, gather, refuse
from tcs.workbook.usp.counts import stand_ins_of, with_batteries
from tcs.workbook.usp.exact import exact_cells
from tcs.workbook.usp.figures import Figures
from tcs.workbook.usp.lines import Block, Line, matches, take, unused_parts
from tcs.workbook.usp.pasted import plain_lines
from tcs.workbook.usp.shipyard import COMMENTS, DESCRIPTION, Export, is_from_shipyard

_USP = re.compile(
    # Shipyard allows any type code or none, and prints a large crew code or number of squadrons in digits.
    r"(?<![\w-])(?:(\w{1,3}) ?|(?<=^)(?:[\w/.]{4,12})?)"
    r"- ?(\w{6}(?:\d{2,4}|\w)) ?- ?(\w{6}) ?- ?(\w{5}) ?- ?(\d\d|\w)(?![a-z\d])",
    re.ASCII,
)
_ALMOST_USP = re.compile(r"\b[A-Z\d]{1,7} ?-( ?[A-Z\d]{4,9} ?-){2} ?[A-Z\d]{3,7}\b")
_LABEL = r"\b(?:ship|class|type|architect|tech level) ?:"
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
    """The ships in the text. One that a reply only quotes again is left out."""
    lines = plain_lines(text)
    if long := next((line for line in lines if len(line.text) > LONGEST_LINE), None):
        raise refuse(f"A line is limited to {LONGEST_LINE:,} characters.", "Break it up.", cell=f"line {long.number}")
    starts = list(_starts(lines))
    if not starts:
        raise refuse("The text holds no USP.", "Each ship needs a line with one, such as BA-K952563-J41100-34003-0.")
    if len(starts) > MOST_CLASSES:
        raise refuse(f"The text has {len(starts):,} ships, and the limit is {MOST_CLASSES:,}.", "Split it.")
    tops = [_top(lines, start, earlier + 1) for earlier, start in pairwise([-1, *starts])]
    ends = [*tops[1:], len(lines)]
    blocks = (Block(lines[top:start], lines[start:end]) for top, start, end in zip(tops, starts, ends, strict=True))
    found = list(zip(gather(_profile, blocks), (lines[start].is_quoted for start in starts), strict=True))
    profiles, seen = [], {(each.name, each.usp) for each, is_quoted in found if not is_quoted}
    for profile, is_quoted in found:
        if not (is_quoted and (profile.name, profile.usp) in seen):
            profiles.append(profile)
            seen.add((profile.name, profile.usp))
    return ShipsText(profiles, unused_parts(lines[: tops[0]]))


def _starts(lines: Sequence[Line]) -> Iterator[int]:
    """The lines that have a ship's USP. One in the comments of Shipyard's export is only being talked about."""
    is_described = is_a_comment = False
    for at, line in enumerate(lines):
        if line.text == "USP":
            is_described = is_a_comment = False
        is_described |= line.text.lower() == DESCRIPTION
        is_a_comment |= is_described and line.text == COMMENTS
        has_counts = any(re.match(r"(?i)bat|bear", each.text) for each in lines[at + 1 : at + 2])
        if (_USP.search(line.text) or _ALMOST_USP.search(line.text)) and (has_counts or not is_a_comment):
            yield at


def read_profiles(text: str) -> list[Profile]:
    """The ships in the text."""
    return read_text(text).profiles


def _is_name(line: Line) -> bool:
    """Whether a line names a ship. "tcs show" also begins a line of its sums with "Class:"."""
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
    first_block = found[2] if len(found[2]) == 7 else f"{found[2][:6]}Z"
    squadrons = found[5] if len(found[5]) == 1 else digit(int(found[5]))
    usp = "-".join(((found[1] or "").ljust(2, "X"), first_block, found[3], found[4], squadrons)).upper()
    if (cells := exact_cells(block.body)) is not None:
        return Profile(cells.pop("Class"), usp, first.number, cells=cells, is_exact=True)
    name, hulls = _name(block.heading, first.text[: found.start()], usp)
    first.use(0, found.end())
    take(r"^usp:?$", block.heading)
    profile = Profile(name or usp.rsplit("-", 3)[0], usp, first.number)
    export = Export(block) if is_from_shipyard(block) else None
    if export:
        export.read()
        while take(r"^(ship|class|type|architect) ?:[^\0]*", block.heading):
            pass
    figures = Figures(block, profile.character("Size"), profile.name, export.decimal_mark if export else "")
    if hulls:
        figures.stated["Count"] = Fraction(hulls)
    figures.read()
    doubts = figures.doubts if name else figures.doubts | {"Class": "The text gives no name."}
    profile = replace(profile, stated=figures.stated, craft=figures.craft(), doubts=doubts)
    profile = with_batteries(_as_exported(profile, export) if export else profile, block.body, stand_ins_of(block.body))
    return replace(profile, unused=unused_parts([*block.heading, *block.body]))


def _as_exported(profile: Profile, export: Export) -> Profile:
    """Shipyard's Crew counts everyone aboard, troops too, and it mentions scoops whenever there are any."""
    stated = {"Scoops": Fraction(0), **profile.stated, **export.stated}
    if "Crew" in stated:
        stated["Crew"] = max(Fraction(0), stated["Crew"] - stated["Troops"])
    return replace(
        profile,
        stated=stated,
        cells=export.cells,
        craft=tuple(export.craft) or profile.craft,
        tubes=tuple(export.tubes),
        extras=tuple(export.extras),
        remarks=tuple(export.remarks),
        is_from_shipyard=True,
    )


def _name(heading: Sequence[Line], title: str, usp: str) -> tuple[str, int]:
    """The class's name, and its number of hulls where a line such as "Four Pike class" gives it."""
    type_code = usp.partition("-")[0]
    pennant = rf"(?:{type_code}?|[A-Z]{{2,4}}(?=-\d))-?\d+[A-Z]? (?=\S)"
    title = re.sub(rf"^(usp\b:?|{pennant}|{type_code}?-)|\busp:? ?$", "", title, flags=re.IGNORECASE).strip(" :")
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
