"""The Worlds, Transports and Installations sheets become a turn of Tradewar. A sector file can stand for Worlds."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import combinations
from typing import Any, NamedTuple, TypeVar

from tcs.fleet.fleet import Fleet
from tcs.fleet.ship_tables import digit_value
from tcs.side_games.ratings import Squadron, squadrons
from tcs.side_games.side_game_tables import complete_rows, find_table, lack, naming, reading_notes
from tcs.side_games.tradewar import BUILDINGS, INFORMANT, Installation, Transport, Turn, World
from tcs.support.figures import clipped, listed
from tcs.support.files import Upload
from tcs.support.problems import InputError, Remedy, are_alike, did_you_mean, raise_any, refuse
from tcs.support.text import decode
from tcs.workbook import cell_values
from tcs.workbook.cell_numbers import BadValue, Context, Whole, folded
from tcs.workbook.cell_values import Factor, OneOf
from tcs.workbook.formats import open_book
from tcs.workbook.labelled_table import CELLS_TO_RECOGNISE, Record, Table
from tcs.workbook.labels import Field, Fields
from tcs.workbook.sheets import Book, Cell, Sheet, Value, cell_text, sheet_of, title

_RULE = re.compile(r"-{2,}(?: +-+){3,} *")
_KEPT = {"name": "World", "uwp": "UWP", "bases": "Bases", "b": "Bases", "remarks": "Market"}
_MOST_CELLS = 60_000  # a sector has 1,280 hexes and some twenty columns

Thing = TypeVar("Thing")
_STARPORTS = ("A", "B", "C", "D", "E", "X")
_NAVAL_CODES, _OTHER_BASE_CODES = "nkdab", "swmcertvo"
_PARTS = ("Starport", "Population", "Law level", "Tech level")


def _in_columns(data: bytes) -> Book | None:
    """A file whose columns are marked out by a line of dashes under their headings."""
    if not re.search(rb"(?m)^-{2,}(?: +-+){3,}", data[:100_000]):
        return None
    lines = decode(data).text.splitlines()
    if (rule := next(filter(_RULE.fullmatch, lines), None)) is None:
        return None
    spans = [dashes.span() for dashes in re.finditer("-+", rule)]
    rows = ([] if line.startswith("#") or line == rule else [line[a:b] for a, b in spans] for line in lines)
    return Book([sheet_of("Worlds", rows)])


def _headings(sheet: Sheet) -> tuple[int, dict[str, int]] | None:
    """The row of a sector's headings, and the column of each."""
    cells = sheet.read(CELLS_TO_RECOGNISE).cells
    for (row, _), value in cells.items():
        if cell_text(value).casefold() == "hex":
            found = {cell_text(cell).casefold(): column for (at, column), cell in cells.items() if at == row}
            return (row, found) if {"name", "uwp"} <= found.keys() else None
    return None


def _as_worlds(sheet: Sheet, top: int, columns: dict[str, int], notes: list[str]) -> Sheet:
    cells = sheet.read(_MOST_CELLS).cells

    def text(row: int, heading: str) -> str:
        return cell_text(cells.get((row, columns.get(heading, 0)), ""))

    rows = [row for row in sorted({row for row, _ in cells}) if row > top and text(row, "uwp")]
    rows = [row for row in rows if not cell_text(cells.get((row, 1), "")).startswith("#")]
    twins = Counter(text(row, "name").casefold() for row in rows)
    names = {
        row: name if (name := text(row, "name")) and twins[name.casefold()] == 1 else f"{name} {text(row, 'hex'):0>4}"
        for row in rows
    }
    if unsurveyed := [row for row in rows if "?" in text(row, "uwp") or text(row, "uwp").startswith("XXXX")]:
        notes.append(f"Left out, as not surveyed: {listed(names.pop(row).strip() for row in unsurveyed)}.")

    def source(_: Sheet) -> Iterator[Cell]:
        for heading, column in columns.items():
            if label := _KEPT.get(heading):
                yield top, column, label
                for row, name in names.items():
                    market = next((word for word in text(row, heading).split() if word in ("Ag", "In")), None)
                    yield row, column, name if label == "World" else market if label == "Market" else text(row, heading)

    return Sheet(sheet.name, lambda itself: sorted(source(itself), key=lambda cell: cell[:2]), sheet.hidden)


def open_worlds(data: bytes) -> Book:
    """A Tradewar workbook or a sector file. Worlds that share a name, or have none, are told apart by their hexes."""
    book, notes = _in_columns(data) or open_book(data, text_is="Worlds"), list[str]()
    sheets = [_as_worlds(sheet, *found, notes) if (found := _headings(sheet)) else sheet for sheet in book.sheets]
    return replace(book, sheets=sheets, notes=(*book.notes, *notes))


def _uwp(value: Value, context: Context) -> dict[str, Any]:
    """The parts of a Universal World Profile that Tradewar uses."""
    code = re.sub(r"[\s-]", "", folded(value)).upper()
    digits = [digit_value(letter) for letter in code[1:]]
    if len(code) != 8 or code[0] not in _STARPORTS or None in digits:
        raise BadValue("is not a world's profile.", "Type a starport, six digits and a tech level, as in A788899-C.")
    return dict(zip(_PARTS, (code[0], digits[3], digits[5], digits[6]), strict=True))


def _has_naval_base(value: Value, context: Context) -> bool:
    """Codes may run together, as in KM. N, K and D are naval, and so are the old A and B, which include an N."""
    naval, others = {"naval", "navy", "depot"}, {"scout", "scouts", "way", "station", "military", "base", "and"}
    words = set(cell_values.words(value))
    codes = set("".join(words - naval - others))
    if not codes <= set(_NAVAL_CODES + _OTHER_BASE_CODES) or any(len(word) > 3 for word in words - naval - others):
        raise BadValue("is not a base that tcs knows.", "Type naval, scout or both, or codes such as N and S.")
    return bool(words & naval or codes & set(_NAVAL_CODES))


def _name(label: str, help: str, *also: str, required: bool = True) -> Field:
    return Field(label, cell_values.text, help, also=also, required=required, free_text=True)


def _part(label: str, *also: str) -> Field:
    return Field(label, Factor(33), "A number or its letter, if there is no UWP", also=also, zero_matters=True)


_MARKETS = ("agricultural", "industrial")
WORLDS = Fields(
    (
        _name("World", "Its name", "System"),
        Field("UWP", _uwp, "As in A788899-C. Or give its parts", also=("Profile", "UPP"), free_text=True),
        Field("Starport", OneOf(_STARPORTS), "If there is no UWP", also=("Port",), choices=_STARPORTS),
        _part("Population", "Pop"),
        _part("Law level", "Law", "LL"),
        _part("Tech level", "TL", "Tech"),
        Field(
            "Bases",
            _has_naval_base,
            "Only a naval base counts",
            also=("Base",),
            choices=("naval", "scout", "naval and scout"),
        ),
        Field("Xboat links", Whole(99), "How many worlds its Xboat routes lead to", also=("Xboat", "Xboats", "Links")),
        Field(
            "Market",
            OneOf(_MARKETS, {"ag": _MARKETS[0], "in": _MARKETS[1]}),
            "If it is either",
            also=("Trade",),
            choices=_MARKETS,
        ),
    )
)
TRANSPORTS = Fields(
    (
        _name("Transport", "The counter's name", "Ship", "Unit"),
        _name("Player", "Whose it is", "Owner"),
        Field("Capacity", Whole(99), "As on its counter", also=("Carrying capacity",), zero_matters=True),
        _name(
            "Fleet", "Or a fleet's workbook beside this one, as in granite.xlsx or granite.xlsx:Anvil", required=False
        ),
        _name("From", "A world on its route", required=False),
        _name("To", "The other world", required=False),
        _name("Meets", "In place of To: a transport that it trades with in deep space", required=False),
        Field("Pirate", cell_values.yes_no, "Yes makes its player a pirate", choices=("yes", "no")),
    )
)
_KINDS = (*BUILDINGS, INFORMANT)
INSTALLATIONS = Fields(
    (
        Field(
            "Installation", OneOf(_KINDS), "A row for each", also=("Kind", "Building"), choices=_KINDS, required=True
        ),
        _name("Player", "Whose it is", "Owner"),
        _name("World", "Where it is", "System"),
    )
)
SHEETS = {"Worlds": WORLDS, "Transports": TRANSPORTS, "Installations": INSTALLATIONS}


class Position(NamedTuple):
    """What a Tradewar workbook holds."""

    turn: Turn
    notes: list[str]


def _looked_up(table: Table, record: Record, label: str, typed: str, known: dict[str, Thing]) -> Thing | None:
    """The thing with this name, in any case. If there is none, that is a problem."""
    found = next((thing for name, thing in known.items() if name.casefold() == typed.casefold()), None)
    if found is None:
        sheet = "Transports" if label == "Meets" else "Worlds"
        fix = f"{did_you_mean(typed, known)}Give it a row there."
        table.fault(record, label, f'"{clipped(typed)}" is not on the {sheet} sheet.', fix)
    return found


def _refuse_twins(table: Table) -> None:
    seen: dict[str, Record] = {}
    for record in table.records:
        if record.name and (first := seen.setdefault(record.name.casefold(), record)) is not record:
            key = table.fields.key
            table.fault(record, key, f"The one in {first.origin.cell(key)} has the same name.", "Rename one.")


def _worlds(table: Table) -> Iterable[World]:
    for record, found in complete_rows(table):
        parts = found.get("UWP", {})
        for label in (label for label in parts if found.get(label, parts[label]) != parts[label]):
            table.fault(
                record, label, f"Its UWP gives {label} {parts[label]}, and this differs.", "Clear one of the two."
            )
        parts = {label: found.get(label, parts.get(label)) for label in _PARTS}
        for label in (label for label in _PARTS if parts[label] is None and label != "Law level"):
            lack(table, record, label, "give its UWP")
        starport, population, law_level, tech_level = parts.values()
        extras = found.get("Bases", False), found.get("Xboat links", 0), found.get("Market", "")
        yield World(found["World"], starport, population, law_level, tech_level, *extras)


def _squadron(typed: str, fleet_called: Callable[[str], Fleet]) -> Squadron:
    file, _, name = (part.strip() for part in typed.partition(":"))
    every = squadrons(fleet_called(file))
    found = [each for each in every if not name or each.name.casefold() == name.casefold()]
    if len(found) != 1:
        message = f"{file} has the squadrons {listed(each.name for each in every)}."
        raise refuse(message, f"Name one, as in {file}:{every[0].name}.")
    return found[0]


def _capacity(
    table: Table, record: Record, found: dict[str, Any], fleet_called: Callable[[str], Fleet]
) -> tuple[int, str]:
    """A transport's capacity, and if that came from a fleet, its ratings in words."""
    if "Fleet" in found and "Capacity" in found:
        table.fault(record, "Capacity", "It has both a Capacity and a Fleet to take one from.", "Clear one of the two.")
    elif "Fleet" in found:
        try:
            unit = _squadron(found["Fleet"], fleet_called).tradewar
        except InputError as error:
            table.fault(record, "Fleet", str(error.problems[0]), "")
        else:
            return unit.factors[1].value, f"{unit}, from {found['Fleet']}, with {unit.factors[1].working[0]}"
    elif "Capacity" not in found:
        lack(table, record, "Capacity", "name a workbook under Fleet")
    return found.get("Capacity", 0), ""


def _transports(
    table: Table, worlds: dict[str, World], player: Callable[[str], str], fleet_called: Callable[[str], Fleet]
) -> Iterable[Transport]:
    rows = {found["Transport"]: (record, found) for record, found in complete_rows(table)}
    for name, (record, found) in rows.items():
        ends = [_looked_up(table, record, label, found[label], worlds) for label in ("From", "To") if label in found]
        route, meets = tuple(filter(None, ends)), ""
        if "Meets" in found and (other := _looked_up(table, record, "Meets", found["Meets"], rows)):
            meets = other[1]["Transport"]
            if meets == name or other[1].get("Meets", "").casefold() != name.casefold():
                table.fault(
                    record, "Meets", f"{meets} does not meet it in turn.", "Have two transports name each other."
                )
        if len(ends) != (1 if "Meets" in found else 2) and (ends or "Meets" in found):
            fix = "Give From and To, or From and Meets. With none of them it is idle."
            table.fault(record, "To", "Its route does not have two ends.", fix)
        elif len(set(route)) < len(route):
            table.fault(record, "To", "Its route ends where it begins.", "Give two different worlds.")
        capacity, ratings = _capacity(table, record, found, fleet_called)
        is_pirate = found.get("Pirate", False)
        yield Transport(name, player(found["Player"]), capacity, route, meets, is_pirate, ratings, record.origin)


def _installations(table: Table, worlds: dict[str, World], player: Callable[[str], str]) -> Iterable[Installation]:
    for record, found in complete_rows(table):
        if world := _looked_up(table, record, "World", found["World"], worlds):
            yield Installation(player(found["Player"]), world, found["Installation"], record.origin)


def _refuse_misspelt_players(tables: Sequence[Table]) -> None:
    """Of two names that are much alike, one is taken for a slip unless each is on two rows or more of one sheet."""
    rows: dict[str, list[tuple[Table, Record]]] = {}
    for table in tables:
        for record in (record for record in table.records if "Player" in record.cells):
            rows.setdefault(cell_text(record.cells["Player"]).casefold(), []).append((table, record))
    for usual, rarer in combinations(sorted(rows, key=lambda name: -len(rows[name])), 2):
        share_a_sheet = not {table for table, _ in rows[usual]}.isdisjoint(table for table, _ in rows[rarer])
        if are_alike(usual, rarer) and not (share_a_sheet and len(rows[rarer]) > 1):
            (table, record), spelt = rows[rarer][0], cell_text(rows[usual][0][1].cells["Player"])
            message = f'The player "{cell_text(record.cells["Player"])}" may be "{spelt}", misspelt.'
            table.fault(record, "Player", message, "Spell both the same, or give two players names that differ more.")


def _refuse_lost_sheets(book: Book, tables: Sequence[Table]) -> None:
    """Refuse a sheet that was not recognised, although it has rows of players at worlds."""
    for sheet in (sheet for sheet in book.sheets if all(sheet is not table.sheet for table in tables)):
        cells = () if sheet.hidden or sheet.is_own else sheet.read(CELLS_TO_RECOGNISE).cells.values()
        for name in ("Transports", "Installations"):
            labels = {field.label for field in map(SHEETS[name].find, cells) if field}
            if "Player" in labels and labels & {"World", "From"}:
                message = f"The sheet {title(sheet)} looks like the {name} sheet, but its name and headings are not."
                fix = f'Name it {name} and head its first column "{SHEETS[name].key}", or hide it if it is your own.'
                raise refuse(message, fix, cell=sheet.address(1, 1))


def read_position(upload: Upload, fleet_called: Callable[[str], Fleet], sector: Upload | None = None) -> Position:
    """`fleet_called` gives the fleet in the workbook with some name, or raises InputError.

    `sector` is a file of worlds, in place of the workbook's Worlds sheet.
    """
    spellings: dict[str, str] = {}

    def player(typed: str) -> str:
        return spellings.setdefault(typed.casefold(), typed)

    with naming(sector.file if sector else ""):
        of_sector = open_worlds(sector.data) if sector else Book([])
    with naming(upload.file):
        book = open_worlds(upload.data)
        if sector:
            own = [sheet for sheet in book.sheets if sheet is not book.named("Worlds")]
            book = replace(book, sheets=[*of_sector.sheets[:1], *own], notes=(*of_sector.notes, *book.notes))
        found = (
            find_table(book, name, fields, [each for each in SHEETS if each != name]) for name, fields in SHEETS.items()
        )
        of_worlds, of_transports, of_installations = found
        if not (of_worlds and of_worlds.records):
            fix = "Name its sheet Worlds, and head two columns World and UWP."
            raise refuse("No sheet holds any worlds.", fix, remedy=Remedy.START_A_SIDE_GAME)
        for table in filter(None, (of_worlds, of_transports)):
            _refuse_twins(table)
        worlds = {world.name: world for world in _worlds(of_worlds)}
        raise_any(of_worlds.problems)
        transports = list(_transports(of_transports, worlds, player, cache(fleet_called))) if of_transports else []
        installations = list(_installations(of_installations, worlds, player)) if of_installations else []
        tables = list(filter(None, (of_worlds, of_transports, of_installations)))
        _refuse_lost_sheets(book, tables)
        _refuse_misspelt_players(tables)
        raise_any(problem for table in tables for problem in table.problems)
        return Position(Turn(list(worlds.values()), transports, installations), reading_notes(book, tables))
