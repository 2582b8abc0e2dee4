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
from tcs.support.problems import InputError, Problem, raise_any, refuse
from tcs.support.text import decode, plain_characters, tidy
from tcs.workbook.cell_numbers import BadValue, Context
from tcs.workbook.entry import Entry
from tcs.workbook.fleet_fields import SHIPS
from tcs.workbook.folders import TEXT, why_not_usp_text
from tcs.workbook.formats import SUFFIXES, open_book
from tcs.workbook.new_workbook import FIRST_CLASS_COLUMN, fleet_workbook
from tcs.workbook.ships_sheet import looks_like_ships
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
_KEPT = {"Name", "Player", "Mark", "Colour", "Pattern"}  # of a joined workbook's Fleet sheet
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
_MULTIPLES = {"half a dozen": 6, "dozen": 12, "score": 20, "pair": 2, "brace": 2, "hundred": 100, "thousand": 1_000}
_WORDS = "|".join((*_NUMBER_WORDS, *_MULTIPLES))
_HOW_MANY = rf"(?:\d{{1,3}}(?:,\d{{3}})+|\d{{1,6}}|(?:an? )?(?:{_WORDS}))(?:[ -](?:and )?(?:{_WORDS})){{0,5}}"
# Words that tell of a number of hulls without giving it.
_GROUPS = (
    r"^(?:an? )?(?:several|some|few|many|about|around|over|up to|dozens|hundreds)\b"
    r"|\b(?:squadron|flotilla|wing|flight|group|division|batch|pair|dozen|score|half)e?s? of\b"
)
_TONS_OR_LEVEL = r"\b\d[\d,.]* ?-?[km]?d?t(?:ons?|n)?\b|\b(?:tl|tech level)[ -]?\d+"
# "Four Pike class:", "4 x Pike class", "Pike class (4)" or "Pike class Monitor".
_CLASS_LINE = re.compile(
    rf"(?:(?!{_TONS_OR_LEVEL})(?P<before>{_HOW_MANY}(?: ?x| of)?) )?(?:(?:{_TONS_OR_LEVEL}) )*"
    r"(?P<name>[^:]{1,80}?)[ -]class\b(?: [^\W\d]+){0,3}?"
    r"(?: ?\((?P<after>[^)]{1,40})\)| ?(?P<times>x ?\d{1,6}))?(?=(?: [^\W\d]+){0,3} ?[:;.,-]?$)",
    re.IGNORECASE,
)
_YEARS = range(1_900, 2_100)
_LEVEL = re.compile(r"\b(?:tl|tech(?: level)?)[ :-]{0,2}(\d\d?|(?<![a-z])[a-f])\b", re.IGNORECASE)


def _is_like_a_usp(name: str) -> bool:
    return plain_characters(name).count("-") > 2 and bool(re.search(r"\d", name))


def _quoted(name: str) -> str:
    """A name as it will read back, with an escape for whatever a forum, an e-mail or a USP could be taken for."""
    risky = "[]<>&*=`" + ("-" if _is_like_a_usp(name) else "")
    kept = (
        c if c == " " or (c not in risky and c == tidy(plain_characters(c))) else _escaped(c)
        for c in json.dumps(name, ensure_ascii=False)
    )
    return "".join(kept).replace(" ", "\0")  # so that no line is broken within it


def _escaped(character: str) -> str:
    return f"\\u{ord(character):04x}" if character.isascii() else json.dumps(character)[1:-1]


def _items(design: Design) -> Iterator[str]:
    for label in SHIPS.by_label:
        value = design.value(label)
        if label == "Carries":
            yield from (f"Carries={craft.number} {_quoted(craft.name)}" for craft in value)
        elif (value != blank_value(label) or label == "Count") and not label.startswith("Claimed"):
            yield f"{label}={_quoted(value) if label in _NAMES else cell_value(value)}"


def post_lines(ship: Ship) -> list[str]:
    """A class as it would be posted on a forum: the classic block, and then every choice."""
    text = f"{START}{'; '.join(_items(ship.design))}.".replace(" ", "\0", 1)
    lines = textwrap.wrap(text, _WIDTH, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False)
    has_a_safe_title = not (_is_like_a_usp(ship.name) or "<br" in ship.name.lower())
    return usp_block(ship, titled=has_a_safe_title) + [line.replace("\0", " ") for line in lines]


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
    refused: list[Problem]  # of the ships that could not be read


def read_text(text: str) -> ShipsText:
    """The ships in the text. One that a reply only quotes again is left out. Raises InputError if none can be read."""
    lines = plain_lines(text)
    if long := next((line for line in lines if len(line.text) > LONGEST_LINE), None):
        raise refuse(f"A line is limited to {LONGEST_LINE:,} characters.", "Break it up.", cell=f"line {long.number}")
    starts = list(_starts(lines))
    if not starts:
        raise refuse("The text holds no USP.", "Each ship needs a line with one, such as BA-K952563-J41100-34003-0.")
    if len(starts) > MOST_CLASSES:
        raise refuse(f"The text has {len(starts):,} ships, and the limit is {MOST_CLASSES:,}.", "Split it.")
    levels = _levels_of_headings(lines, starts)
    tops = [_top(lines, start, earlier + 1) for earlier, start in pairwise([-1, *starts])]
    ends = [*tops[1:], len(lines)]
    blocks = (Block(lines[top:start], lines[start:end]) for top, start, end in zip(tops, starts, ends, strict=True))
    found, refused = [], list[Problem]()
    for block, level in zip(blocks, levels, strict=True):
        try:
            found.append((_profile(block, level), block.body[0].is_quoted))
        except InputError as error:
            refused += error.problems
    raise_any(() if found else refused)
    profiles, seen = [], {(each.name, each.usp) for each, is_quoted in found if not is_quoted}
    for profile, is_quoted in found:
        if not (is_quoted and (profile.name, profile.usp) in seen):
            profiles.append(profile)
            seen.add((profile.name, profile.usp))
    return ShipsText(profiles, unused_parts(lines[: tops[0]]), refused)


def _levels_of_headings(lines: Sequence[TextLine], starts: Sequence[int]) -> list[int | None]:
    """For each ship, the tech level of the last heading above it that gives one, as "TL 13 escorts" does."""
    levels, level, usp_lines = list[int | None](), None, set(starts)
    for at, line in enumerate(lines[: starts[-1] + 1]):
        if at in usp_lines:
            levels.append(level)
        elif (found := _LEVEL.search(line.text)) and not _is_name(line):
            rest = line.text[: found.start()] + line.text[found.end() :]
            is_apart = not re.search(r"\w", lines[at - 1].text) and ":" not in found[0] and not rest.endswith(".")
            is_a_heading = is_apart and not re.search(r"\d|\w ?=", rest) and len(re.findall(r"\w+", rest)) < 8
            if is_a_heading or not (levels or re.search(_TONS_OR_LEVEL, rest, re.IGNORECASE)):
                level = digit_value(found[1].upper()) or int(found[1])
                line.use(*found.span())
    return levels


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
    # The last line of the ship before is no title, whatever it looks like.
    ends_a_paragraph = first_free and not lines[top].text and re.search(r"\w", lines[top - 2].text)
    if is_untitled and first_free < top and not ends_a_paragraph and _title_in(lines[top - 1]):
        top -= 1
    blanks = [at for at in range(first_free, start) if not lines[at].text]
    return min(top, blanks[-1]) if blanks else top if first_free else 0


def _title_in(line: TextLine) -> re.Match[str] | None:
    """The name in a line that has the look of a title, such as "*** Whimbrel - TL13 - 600tn Picket"."""
    if re.search(r"\w ?[=:] ?\d|[.!?,]$|^(?i:usp|bat|bear|note|craft)\b", line.text) or _LEVEL.match(line.text):
        return None
    ending = rf" - |[,(:]| ?[*=#~]| ?\0| (?:{_TONS_OR_LEVEL})|$"
    return re.match(rf"[\W_]*(?<!\0)(?<!\0 )([^\W\d_][\w']*(?:[ -][\w']+){{0,3}}?)(?= ?(?:{ending}))", line.text, re.I)


def _profile(block: Block, level_above: int | None) -> Profile:
    first, cells = block.body[0], exact_cells(block.body[1:])
    found = _USP.search(first.text)
    if not found or any(digit_value(character) is None for character in "".join(found.groups()[1:])):
        message = (
            "This looks like a USP, but its parts are not a type and 7, 6, 5 and 1 digits or letters, without I and O."
        )
        raise InputError(Problem(message, "Check it against its source.", f"line {first.number}"))
    first_block = found[2] if len(found[2]) == 7 else f"{found[2][:6]}Z"
    squadrons = found[5] if len(found[5]) == 1 else digit(int(found[5]))
    usp = "-".join(((found[1] or "").ljust(2, "X"), first_block, found[3], found[4], squadrons)).upper()
    if cells is not None:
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
    said_mounts = {} if export else figures.said_mounts()
    figures.read()
    if level_above:
        figures.stated.setdefault("Tech level", Fraction(level_above))
    doubts = figures.doubts if name else figures.doubts | {"Class": "The text gives no name."}
    profile = replace(profile, stated=figures.stated, craft=figures.craft(), doubts=doubts, said_mounts=said_mounts)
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
            names["class line"], hulls = found["name"], _hulls_in(line, found)
            break
    name = next((names[key] for key in ("class", "title", "class line", "ship") if names.get(key)), "")
    above = [line for line in heading if re.search(r"\w", line.text) and not _is_heading(line)][-1:]
    for line in () if name else above:
        if found := _title_in(line):
            name = found[1]
            line.use(0, found.end())
    for line, found in labelled:
        if found[2] == name:
            line.use(*found.span())
    return name, hulls


def _hulls_in(line: TextLine, found: re.Match[str]) -> int:
    """The number of hulls in a class's line, or 0 if it gives none. One that is not plain is refused."""
    before, after = found["before"] or "", found["after"] or found["times"] or ""
    plain = re.fullmatch(rf"(?:x ?)?({_HOW_MANY})(?: ?x| ships?| hulls?| built| in class)?", after, re.IGNORECASE)
    is_a_year = after.isdecimal() and int(after) in _YEARS
    counts = {_how_many(text) for text in (before, plain[1] if plain and not is_a_year else "") if text}
    aside = "" if plain else re.sub(rf"(?i){_TONS_OR_LEVEL}|\b(?:19|20)\d\d\b|\b(?:mk|mark|type)\.? ?\d+", "", after)
    is_unplain = (
        len(counts) > 1
        or re.search(rf"(?i)\d|\b(?:{_WORDS})\b|{_GROUPS}", aside)
        or re.search(_GROUPS, found["name"], re.IGNORECASE)
        or (before and re.match(rf"(?i)(?:or|to|and|plus|times|x|-) |(?:{_WORDS}|\d+) ", found["name"]))
        or (before.isdecimal() and int(before) in _YEARS)
    )
    if is_unplain:
        message, fix = f'"{line.text}" does not plainly say how many hulls.', 'Write it as in "12 Pike class".'
        raise InputError(Problem(message, fix, f"line {line.number}"))
    line.use(*found.span("before") if before else (0, 0))
    line.use(found.start("name"), found.end("name") + len(" class"))
    if plain and not is_a_year:
        line.use(*found.span("after" if found["after"] else "times"))
    return counts.pop() if counts else 0


def _how_many(text: str) -> int:
    """The number in "4 x", "two dozen" or "one hundred and seventy-five"."""
    thousands, rest = 0, 0
    for word in re.findall(r"half a dozen|\d+|[a-z]+", text.lower().replace(",", "")):
        if word == "thousand":
            thousands, rest = max(rest, 1) * 1_000, 0
        elif word in _MULTIPLES:
            rest = max(rest, 1) * _MULTIPLES[word]
        else:
            rest += int(word) if word.isdecimal() else _NUMBER_WORDS.get(word, 0)
    return thousands + rest


def is_usp_text(upload: Upload) -> bool:
    """Whether a file is text, and not a table of designs, even one with a wrong cell."""
    if PurePath(upload.file).suffix.casefold() not in TEXT:
        return False
    try:
        return not any(looks_like_ships(sheet) for sheet in open_book(upload.data).sheets)
    except InputError:
        return True


def is_a_sheet(upload: Upload) -> bool:
    suffix = PurePath(upload.file).suffix.casefold()
    return suffix in (*SUFFIXES, *TEXT) and not is_usp_text(upload)


class Imported(NamedTuple):
    ships: list[Rebuilt]
    notes: list[str]  # about the text as a whole
    refused: list[Problem]  # of the ships that were left out
    sheets: list[Entry]  # the workbooks that were joined with the text


def _read(upload: Upload) -> ShipsText:
    """A file's ships, with its notes in place of its unused lines."""
    try:
        if error := why_not_usp_text(upload.file, upload.data):
            raise error
        text, encoding_note = decode(upload.data)
        profiles, unused, refused = read_text(text)
    except InputError as error:
        profiles, unused, refused, encoding_note = [], (), list(error.problems), ""
    notes = (*filter(None, [encoding_note]), *(f"Not used: {part}." for part in unused))
    refused = list(InputError(*refused).in_file(upload.file).problems)
    return ShipsText([replace(profile, file=upload.file) for profile in profiles], notes, refused)


def _profiles_of(sheets: Sequence[Entry]) -> Iterator[Profile]:
    files: dict[str, Entry] = {}
    for entry in sheets:
        for ship in entry.fleet.classes:
            if (other := files.setdefault(ship.name.casefold(), entry)) is not entry:
                message = f"{other.file} also has a class called {ship.name}."
                raise refuse(message, "Rename one.", cell=ship.design.cell("Class"), file=entry.file)
            yield Profile(ship.name, "", 0, stated={"Tons": ship.design.tons}, is_exact=True, design=ship.design)


def import_text(uploads: Sequence[Upload], sheets: Sequence[Entry] = ()) -> Imported:
    """One fleet of the designs in some files of USP text and some workbooks. A ship that cannot be read is left out."""
    profiles, notes, refused = list(_profiles_of(sheets)), list[str](), list[Problem]()
    for entry in sheets:
        notes.append(f"The classes of {PurePath(entry.file).name} were joined, without any other sheet that it has.")
        notes += entry.ships.notes
    for upload in uploads:
        found, prefix = _read(upload), f"{PurePath(upload.file).name}: " if len(uploads) + len(sheets) > 1 else ""
        profiles += found.profiles
        notes += (prefix + note for note in found.unused)
        refused += found.refused
    if len(profiles) > MOST_CLASSES:
        raise refuse(f"The files have {len(profiles):,} ships, and the limit is {MOST_CLASSES:,}.", "Import fewer.")
    while profiles:
        try:
            return Imported(rebuild(profiles), notes, refused, list(sheets))
        except InputError as error:
            places = {(problem.file, problem.cell) for problem in error.problems}
            sound = [profile for profile in profiles if (profile.file, f"line {profile.line}") not in places]
            refused += error.in_file(uploads[0].file if uploads else sheets[0].file).problems
            profiles = sound if len(sound) < len(profiles) else []
    raise InputError(*refused)


def imported_workbook(imported: Imported, scenario: Scenario, named_as: str) -> bytes:
    """The workbook. `named_as` is what its Scenario cell says."""
    ships = imported.ships
    notes = [
        "Imported from USP text. Yellow cells on the Ships sheet are guesses: point at one to see why.",
        *(f"LEFT OUT. {problem}" for problem in imported.refused),
        *imported.notes,
        *(f"{ship.design.name}: {remark}" for ship in ships for remark in ship.remarks),
    ]
    about = {
        label: entry.about.values[label] for entry in imported.sheets[::-1] for label in _KEPT & set(entry.about.values)
    }
    book = fleet_workbook(
        [ship.design for ship in ships], about | {"Scenario": named_as}, scenario, notes, keep_auto=True
    )
    sheet = book["Ships"]
    rows = {sheet.value(row, 1): row for row in range(1, sheet.last_row + 1)}
    for column, ship in enumerate(ships, FIRST_CLASS_COLUMN):
        for label, why in ship.guesses.items():
            row = rows[label if label in SHIPS.by_label else "Class"]
            sheet.flag(row, column, f"A guess. {why}", is_error=False)
    book.opens_at = sheet
    return book.to_bytes()
