"""A workbook after a battle: its Damage and Hits sheets are found and read, and it becomes a side to be scored."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from tcs.damage.ending import Ending
from tcs.damage.hit_log import Logged, Replayed, replay
from tcs.damage.hull_damage import STATUSES, UNDAMAGED, Damage, HullId
from tcs.damage.match_result import Result, Side
from tcs.damage.victory import decided
from tcs.fleet.findings import DOUBTFUL_SHEET, RULES, Finding
from tcs.fleet.scenario import Scenario
from tcs.fleet.verdict import Verdict
from tcs.support.figures import clipped, listed, number_ranges
from tcs.support.problems import MOST_PROBLEMS, InputError, Problem, Remedy, gather, raise_any, refuse
from tcs.workbook.cell_numbers import folded
from tcs.workbook.damage_columns import changes_to_built
from tcs.workbook.damage_sheet import DAMAGE, STATUS_LETTERS, DamageRow, looks_like_damage, read_rows, with_entries
from tcs.workbook.entry import Entry, agreed_scenario
from tcs.workbook.fleet_fields import ADMISSIONS
from tcs.workbook.hits_sheet import HITS, looks_like_hits, read_log
from tcs.workbook.hull_names import HullNames, hull_table
from tcs.workbook.labelled_table import CELLS_TO_RECOGNISE, Table
from tcs.workbook.labels import BUILT, Fields
from tcs.workbook.sheets import (
    FORMULA_SHEETS,
    Sheet,
    SheetChoice,
    SheetKind,
    cell_text,
    choose_sheet,
    is_nearly_called,
    title,
)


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


def _names_hulls(sheet: Sheet, hulls: HullNames) -> bool:
    return any(map(hulls.names_a_class, sheet.read(CELLS_TO_RECOGNISE).cells.values()))


def _has_entries(entry: Entry, sheet: Sheet, fields: Fields) -> bool:
    """Whether anything is filled in, even under a heading that is not known."""
    try:
        table = hull_table(entry.book, sheet, fields, entry.fleet)
    except InputError:
        return _names_hulls(sheet, HullNames(entry.fleet))
    return bool(table and table.problems) or bool(_entries(entry, sheet, fields))


def _kinds(entry: Entry) -> tuple[SheetKind, SheetKind]:
    hulls = HullNames(entry.fleet)

    def kind(name: str, fields: Fields, has_its_labels: Callable[[Sheet, HullNames], bool]) -> SheetKind:
        """A sheet of hulls with nearly the name is one too, so that a misspelt heading cannot hide it."""

        def looks_right(sheet: Sheet) -> bool:
            return has_its_labels(sheet, hulls) or (is_nearly_called(sheet, name) and _names_hulls(sheet, hulls))

        return SheetKind(name, looks_right, lambda sheet: _has_entries(entry, sheet, fields))

    return kind("Damage", DAMAGE, looks_like_damage), kind("Hits", HITS, looks_like_hits)


def battle_sheets(entry: Entry) -> tuple[list[Sheet], list[Sheet]]:
    """Every sheet that could be the Damage sheet, and every one that could be the Hits sheet."""
    damage, hits = _kinds(entry)
    # tcs's own working names every hull, and is far too large to search each time.
    sheets = [sheet for sheet in entry.other_sheets if not (sheet.is_own and sheet.name.startswith(FORMULA_SHEETS))]
    logs = hits.candidates([sheet for sheet in sheets if not damage.is_named(sheet)])
    return damage.candidates([sheet for sheet in sheets if sheet not in logs]), logs


def _doubt(message: str, fix: str, cell: str) -> Finding:
    """Damage that would not be counted. No score is given with one, unless the referee allows it."""
    return Finding(DOUBTFUL_SHEET, "warning", message, fix, RULES[DOUBTFUL_SHEET], cell=cell)


def _rival_warnings(entry: Entry, choice: SheetChoice, fields: Fields) -> Iterator[Finding]:
    """A doubt for each visible sheet that was passed over and says something else than the one that was chosen."""
    for rival in choice.rivals:
        assert choice.sheet is not None
        if not rival.hidden and _entries(entry, rival, fields) != _entries(entry, choice.sheet, fields):
            message = f"The sheets {title(choice.sheet)} and {title(rival)} differ, and only the first would count."
            yield _doubt(message, "Delete the wrong one, or put all the damage on the first.", rival.address(1, 1))


def _typed_over_built(damage: Table, entry: Entry) -> Iterator[Finding]:
    for at in islice(changes_to_built(damage, entry.fleet), MOST_PROBLEMS):
        typed = clipped(cell_text(damage.sheet.cells[at]))
        message = f'"{typed}" is not what the class was built with, and a "{BUILT}" column would not count as damage.'
        yield _doubt(message, "Move it to the next column, or clear it.", damage.sheet.address(*at))


def _typed_over_a_fate(damage: Table) -> Iterator[Finding]:
    """A fate that the row's own cells could not have given was typed in place of the formula."""
    for record in (record for record in damage.records if record.cells.keys() <= {DAMAGE.key}):
        for at in (damage.layout.position(line, record.origin.place) for line in damage.computed_lines):
            if (typed := folded(damage.sheet.cells.get(at, ""))) in (*STATUSES, *STATUS_LETTERS.lower()):
                message = f'"{typed}" is in a column that works itself out, where it would not count as damage.'
                yield _doubt(message, "Type it under Status, or clear it.", damage.sheet.address(*at))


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
            warnings += (*_typed_over_built(damage, entry), *islice(_typed_over_a_fate(damage), MOST_PROBLEMS))
        log = read_log(hits, entry.fleet) if hits else []
        notes = entry.notes([choice.sheet for choice in choices], [sheet for c in choices for sheet in c.rivals])
        notes += tuple(note for table in tables if table for note in table.notes)
        if admission := entry.about.values.get("Ending"):
            notes += (f"{entry.about.cell('Ending')} says that this fleet {admission}.",)
        return Aftermath(rows, log, tuple(warnings), notes, ADMISSIONS.get(admission or ""))
    except InputError as error:
        raise error.in_file(entry.file) from None


class FoughtFleet(NamedTuple):
    """A workbook's two sheets, with its hit log played through."""

    sheets: Aftermath
    log: Replayed

    def side(self, verdict: Verdict) -> Side:
        """The fleet with its damage. Where a hull has both a log and a row, the row's filled cells stand."""
        damage = dict(self.log.damage)
        shared: dict[tuple[int, Damage], Damage] = {}
        for hull, row in self.sheets.rows.items():
            logged = damage.get(hull, UNDAMAGED)
            if (id(row), logged) not in shared:
                shared[id(row), logged] = with_entries(logged, row.entries)
            damage[hull] = shared[id(row), logged]
        warnings, notes = (*self.sheets.warnings, *self.log.warnings), (*self.sheets.notes, *self._overruled())
        log, last_turn = self.log, max((turn for each in self.sheets.hits for turn in each.row.turns[-1:]), default=0)
        return Side(verdict, damage, warnings, notes, log.notes, self.sheets.admits, log.lapses, log.summary, last_turn)

    def _overruled(self) -> Iterator[str]:
        """A note for each group of hulls whose row stands in place of their log."""
        both: dict[tuple[str, str], list[int]] = {}
        for (name, number), row in self.sheets.rows.items():
            if (name, number) in self.log.damage:
                both.setdefault((name, listed(row.entries)), []).append(number)
        for (name, labels), numbers in both.items():
            yield f"{name} {number_ranges(numbers)}: the Damage sheet stands in place of the hit log for {labels}."


def read_fought(
    entry: Entry, scenario: Scenario, *, may_be_unfought: bool = False, keep_faults: bool = False
) -> FoughtFleet:
    """The workbook's sheets, with its hit log played through under the scenario."""
    sheets = read_aftermath(entry.under(scenario), may_be_unfought=may_be_unfought, keep_faults=keep_faults)
    try:
        return FoughtFleet(sheets, replay(sheets.hits, scenario))
    except InputError as error:
        raise error.in_file(entry.file) from None


def refuse_doubtful_sheets(side: Side) -> None:
    """Raise InputError if a workbook holds damage that would not be counted."""
    doubts = (each for each in side.warnings if each.code == DOUBTFUL_SHEET)
    raise_any(Problem(each.message, each.fix, each.cell, file=side.verdict.file) for each in doubts)


def read_side(entry: Entry, scenario: Scenario, *, may_be_unfought: bool = False, despite_sheets: bool = False) -> Side:
    """The fleet with its damage, ready to be scored. With `despite_sheets`, uncounted damage is only a warning."""
    side = read_fought(entry, scenario, may_be_unfought=may_be_unfought).side(entry.verdict(scenario))
    if not despite_sheets:
        refuse_doubtful_sheets(side)
    return side


def score_entries(entries: Sequence[Entry], scenario: Scenario | None, ending: Ending | None = None) -> Result:
    """The result of these workbooks. An ending that is given beats one that a workbook admits to."""
    rules = scenario or agreed_scenario(entries)
    return decided(gather(lambda entry: read_side(entry, rules), entries), ending)
