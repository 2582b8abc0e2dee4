"""Ships as text, and a fleet workbook made from them with each guessed cell marked.

The text may be the classic USP block, High Guard Shipyard's export, or the exact paragraph that `tcs show` prints.
"""

import json
import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import count, pairwise
from pathlib import PurePath
from typing import Any, NamedTuple

from tcs.fleet.design import Carried, Design, blank_value, cell_value
from tcs.fleet.fleet import MOST_CLASSES
from tcs.fleet.published_ship import Profile
from tcs.fleet.rebuilt_design import Rebuilt, rebuild
from tcs.fleet.scenario import Scenario
from tcs.fleet.ship import Ship
from tcs.fleet.ship_tables import digit, digit_value
from tcs.fleet.usp import usp_block
from tcs.support.files import Upload
from tcs.support.problems import InputError, Problem, gather, refuse
from tcs.support.text import decode
from tcs.workbook.cell_numbers import BadValue, Context
from tcs.workbook.fleet_fields import SHIPS
from tcs.workbook.folders import why_not_usp_text
from tcs.workbook.new_workbook import FIRST_CLASS_COLUMN, fleet_workbook
from tcs.workbook.shipyard_export import COMMENTS, DESCRIPTION, Export, is_from_shipyard
from tcs.workbook.usp_lines import (
    Block,
    Figures,
    TextLine,
    matches,
    plain_lines,
    stand_ins_of,
    take,
    unused_parts,
    with_batteries,
)

START = "Design: "
_WIDTH = 78
_QUOTED = r'"(?:[^"\\]|\\.)*"'
_ITEM = re.compile(rf'(?P<label>[^=;"]+)=(?P<value>(?:{_QUOTED}|[^;"])*)')
_NAMES = ("Class", "Squadron")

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


def _items(design: Design) -> Iterator[str]:
    for label in SHIPS.by_label:
        value = design.value(label)
        if label == "Carries":
            yield from (f"Carries={craft.number} {json.dumps(craft.name, ensure_ascii=False)}" for craft in value)
        elif (value != blank_value(label) or label == "Count") and not label.startswith("Claimed"):
            yield f"{label}={json.dumps(value, ensure_ascii=False) if label in _NAMES else cell_value(value)}"


def post_lines(ship: Ship) -> list[str]:
    """A class as it would be posted on a forum: the classic block, and then every choice."""
    text = f"{START}{'; '.join(_items(ship.design))}."
    return usp_block(ship) + textwrap.wrap(
        text, _WIDTH, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False
    )


def exact_cells(body: Sequence[TextLine]) -> dict[str, Any] | None:
    """The choices in a ship's Design paragraph, by label; None if it has none."""
    first = next((at for at, line in enumerate(body) if line.text.startswith(f"{START}Class=")), None)
    if first is None:
        return None
    text = ""
    for line in body[first:]:
        text += f" {line.text}"
        if text.endswith(".") and '"' not in re.sub(_QUOTED, "", text):
            break
    cells: dict[str, Any] = {}
    for item in _ITEM.finditer(text.strip().removeprefix(START).removesuffix(".")):
        field, typed = SHIPS.find(item["label"].strip()), item["value"].strip()
        try:
            if field is None:
                raise BadValue("has a label that tcs does not know.", "Check it against its source.")
            if field.label == "Carries":
                number, _, name = typed.partition(" ")
                cells["Carries"] = (*cells.get("Carries", ()), Carried(str(json.loads(name)), int(number)))
            elif field.label in (*_NAMES, "Type"):
                cells[field.label] = str(json.loads(typed)) if typed.startswith('"') else typed
            else:
                cells[field.label] = field.value(typed, Context(frozenset(".")))
        except (BadValue, ValueError) as error:
            message, fix = (
                error.args if isinstance(error, BadValue) else ("cannot be read.", "Check it against its source.")
            )
            raise InputError(Problem(f'"{item[0].strip()}" {message}', fix, f"line {body[first].number}")) from None
    return cells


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


def _starts(lines: Sequence[TextLine]) -> Iterator[int]:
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


def _is_name(line: TextLine) -> bool:
    """Whether a line names a ship. "tcs show" also begins a line of its sums with "Class:"."""
    is_labelled = re.match(r"(ship|class) ?:(?! (\d[\d,]* hulls? cost|parked))", line.text, re.IGNORECASE)
    return bool(is_labelled or _CLASS_LINE.match(line.text))


def _is_heading(line: TextLine) -> bool:
    return _is_name(line) or bool(re.match(r"(type|architect|tech level) ?:|usp:?$|$", line.text, re.IGNORECASE))


def _top(lines: Sequence[TextLine], start: int, first_free: int) -> int:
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


def _name(heading: Sequence[TextLine], title: str, usp: str) -> tuple[str, int]:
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


class Imported(NamedTuple):
    ships: list[Rebuilt]
    notes: list[str]  # about the text as a whole


def _read(upload: Upload, is_one_of_many: bool) -> tuple[list[Profile], list[str]]:
    try:
        if error := why_not_usp_text(upload.file, upload.data):
            raise error
        text, encoding_note = decode(upload.data)
        profiles, unused = read_text(text)
    except InputError as error:
        raise error.in_file(upload.file) from None
    notes = [*filter(None, [encoding_note]), *(f"Not used: {part}." for part in unused)]
    prefix = f"{PurePath(upload.file).name}: " if is_one_of_many else ""
    return [replace(profile, file=upload.file) for profile in profiles], [prefix + note for note in notes]


def import_text(uploads: Sequence[Upload]) -> Imported:
    """The designs that some files of USP text describe, as one fleet."""
    read = gather(lambda upload: _read(upload, len(uploads) > 1), uploads)
    profiles = [profile for its_profiles, _ in read for profile in its_profiles]
    if len(profiles) > MOST_CLASSES:
        raise refuse(f"The files have {len(profiles):,} ships, and the limit is {MOST_CLASSES:,}.", "Import fewer.")
    try:
        return Imported(rebuild(profiles), [note for _, notes in read for note in notes])
    except InputError as error:
        raise error.in_file(uploads[0].file) from None


def imported_workbook(imported: Imported, scenario: Scenario, named_as: str) -> bytes:
    """The workbook. `named_as` is what its Scenario cell says."""
    ships = imported.ships
    notes = [
        "Imported from USP text. Yellow cells on the Ships sheet are guesses: point at one to see why.",
        *imported.notes,
        *(f"{ship.design.name}: {remark}" for ship in ships for remark in ship.remarks),
    ]
    book = fleet_workbook([ship.design for ship in ships], {"Scenario": named_as}, scenario, notes)
    sheet = book["Ships"]
    rows = {sheet.value(row, 1): row for row in range(1, sheet.last_row + 1)}
    for column, ship in enumerate(ships, FIRST_CLASS_COLUMN):
        for label, why in ship.guesses.items():
            row = rows[label if label in SHIPS.by_label else "Class"]
            sheet.flag(row, column, f"A guess. {why}", is_error=False)
    book.opens_at = sheet
    return book.to_bytes()
