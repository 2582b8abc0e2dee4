"""A workbook after a battle becomes a side to be scored."""

from collections.abc import Sequence

from tcs.legality.scenario import Scenario
from tcs.legality.verdict import Verdict
from tcs.problems import InputError, gather, refuse
from tcs.scoring.damage import UNDAMAGED, Damage
from tcs.scoring.result import Result, Side
from tcs.workbook.damage_fields import DAMAGE
from tcs.workbook.damage_reader import hull_table, looks_like_damage, read_rows, with_entries
from tcs.workbook.entry import Entry
from tcs.workbook.grid import Sheet
from tcs.workbook.table import choose_sheet


def damage_sheet(entry: Entry) -> Sheet | None:
    return choose_sheet(entry.book, entry.other_sheets, "Damage", looks_like_damage)


def has_damage(entry: Entry) -> bool:
    return damage_sheet(entry) is not None


def read_side(entry: Entry, scenario: Scenario, *, may_be_unfought: bool = False) -> Side:
    try:
        sheet = damage_sheet(entry)
        if sheet is None and not may_be_unfought:
            raise refuse(
                "The workbook has no Damage or Hits sheet, so it would score 0% whatever happened.",
                'Make one with "tcs damage" and fill it in. Leave it empty for a fleet that was not hurt.',
            )
        table = hull_table(entry.book, sheet, DAMAGE, entry.fleet) if sheet else None
        rows = read_rows(table, entry.fleet) if table else {}
        shared: dict[int, Damage] = {}
        for row in rows.values():
            if id(row) not in shared:
                shared[id(row)] = with_entries(UNDAMAGED, row.entries)
        damage = {hull: shared[id(row)] for hull, row in rows.items()}
        notes = (*entry.notes(also_read=(sheet,)), *(table.notes if table else ()))
        return Side(Verdict(entry.fleet, scenario, entry.file), damage, notes=notes)
    except InputError as error:
        raise error.in_file(entry.file) from None


def agreed_scenario(entries: Sequence[Entry]) -> Scenario:
    first, *others = (entry.scenario() for entry in entries)
    for entry, other in zip(entries[1:], others, strict=True):
        if other != first:
            raise refuse(
                f"Its scenario is {other.name} ({other.chosen_by}), and that of {entries[0].file} is {first.name} "
                f"({first.chosen_by}); their rules differ.",
                "Say which was played with --scenario.",
                cell=entry.about.cell("Scenario"),
                file=entry.file,
            )
    return first


def score_entries(
    entries: Sequence[Entry], scenario: Scenario | None, decision: tuple[str, int] | None = None
) -> Result:
    rules = scenario or agreed_scenario(entries)
    return Result(gather(lambda entry: read_side(entry, rules), entries), decision)
