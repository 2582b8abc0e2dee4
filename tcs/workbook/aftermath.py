"""A workbook after a battle: finding its Damage and Hits sheets, and reading them."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from tcs.combat.damage import HullId
from tcs.combat.log import Logged
from tcs.legality.findings import RIVAL_SHEET, RULES, Finding
from tcs.problems import InputError, Remedy, refuse
from tcs.workbook.cells.choosing import Choice, SheetKind, choose_sheet, title
from tcs.workbook.cells.hull_table import hull_table
from tcs.workbook.cells.hulls import HullNames
from tcs.workbook.cells.labels import Fields
from tcs.workbook.cells.numbers import folded
from tcs.workbook.damage.columns import note_changes_to_built
from tcs.workbook.damage.fields import DAMAGE
from tcs.workbook.damage.reader import DamageRow, looks_like_damage, read_rows
from tcs.workbook.entry import Entry
from tcs.workbook.fleet.fields import ADMISSIONS
from tcs.workbook.formats.sheets import Sheet
from tcs.workbook.hits.fields import HITS
from tcs.workbook.hits.reader import looks_like_hits, read_log


def _entries(entry: Entry, sheet: Sheet, fields: Fields) -> Counter[frozenset[tuple[str, str]]]:
    """What a sheet's filled rows say, in a form that two sheets can be compared by."""
    try:
        table = hull_table(entry.book, sheet, fields, entry.fleet)
    except InputError:
        table = None
    rows = (record.cells for record in table.records) if table else ()
    return Counter(
        frozenset((label, folded(cell)) for label, cell in cells.items())
        for cells in rows
        if any(folded(cell).strip("-") for label, cell in cells.items() if label not in ("Ship", "Turn"))
    )


def _kinds(entry: Entry) -> tuple[SheetKind, SheetKind]:
    hulls = HullNames(entry.fleet)
    return (
        SheetKind("Damage", lambda s: looks_like_damage(s, hulls), lambda s: bool(_entries(entry, s, DAMAGE))),
        SheetKind("Hits", lambda s: looks_like_hits(s, hulls), lambda s: bool(_entries(entry, s, HITS))),
    )


def battle_sheets(entry: Entry) -> tuple[list[Sheet], list[Sheet]]:
    """Every sheet that could be the Damage sheet, and every one that could be the Hits sheet."""
    damage, hits = _kinds(entry)
    logs = hits.candidates([sheet for sheet in entry.other_sheets if not damage.is_named(sheet)])
    return damage.candidates([sheet for sheet in entry.other_sheets if sheet not in logs]), logs


def _rival_warnings(entry: Entry, choice: Choice, fields: Fields) -> Iterator[Finding]:
    """A warning for each visible sheet that was passed over and says something else than the one that was scored."""
    if choice.sheet is None:
        return
    for rival in choice.rivals:
        if not rival.hidden and _entries(entry, rival, fields) != _entries(entry, choice.sheet, fields):
            yield Finding(
                RIVAL_SHEET,
                "warning",
                f"The sheets {title(choice.sheet)} and {title(rival)} differ, and only the first was scored.",
                "Delete the wrong one, or put all the damage on the first.",
                RULES[RIVAL_SHEET],
                cell=rival.address(1, 1),
            )


class Aftermath(NamedTuple):
    """What a workbook's Damage and Hits sheets say."""

    rows: Mapping[HullId, DamageRow]
    hits: Sequence[Logged]
    warnings: tuple[Finding, ...]
    notes: tuple[str, ...]
    admits: str | None  # the kind of ending that it says it lost by


def read_aftermath(entry: Entry, *, may_be_unfought: bool = False, keep_faults: bool = False) -> Aftermath:
    """The workbook's Damage and Hits sheets, read, with a note of everything in it that was not counted.

    With `keep_faults`, a Damage cell that is wrong is kept on its row, to be mended, and is no error.
    """
    try:
        choices = list(map(choose_sheet, battle_sheets(entry), _kinds(entry)))
        if not any(choice.sheet for choice in choices) and not may_be_unfought:
            raise refuse(
                "The workbook has no Damage or Hits sheet, so it would score 0% whatever happened.",
                "Add one, and leave it empty for a fleet that was not hurt.",
                remedy=Remedy.MAKE_A_DAMAGE_SHEET,
            )
        tables, warnings = [], list[Finding]()
        for choice, fields in zip(choices, (DAMAGE, HITS), strict=True):
            tables.append(choice.sheet and hull_table(entry.book, choice.sheet, fields, entry.fleet))
            warnings += _rival_warnings(entry, choice, fields)
        damage, hits = tables
        rows = read_rows(damage, entry.fleet, keep_faults=keep_faults) if damage else {}
        if damage:
            note_changes_to_built(damage, entry.fleet)
        log = read_log(hits, entry.fleet) if hits else []
        notes = entry.notes([choice.sheet for choice in choices], [sheet for c in choices for sheet in c.rivals])
        notes += tuple(note for table in tables if table for note in table.notes)
        if admission := entry.about.values.get("Ending"):
            notes += (f"{entry.about.cell('Ending')} says that this fleet {admission}.",)
        return Aftermath(rows, log, tuple(warnings), notes, ADMISSIONS.get(admission or ""))
    except InputError as error:
        raise error.in_file(entry.file) from None
