"""A workbook after a battle becomes a side to be scored."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from tcs.combat.log import Replayed, replay
from tcs.figures import listed
from tcs.legality.scenario import Scenario
from tcs.legality.verdict import Verdict
from tcs.problems import InputError, gather, refuse
from tcs.scoring.damage import UNDAMAGED, Damage, HullId
from tcs.scoring.ledger import number_ranges
from tcs.scoring.result import Result, Side
from tcs.workbook.damage_fields import DAMAGE
from tcs.workbook.damage_reader import DamageRow, hull_table, looks_like_damage, read_rows, with_entries
from tcs.workbook.entry import Entry, agreed_scenario
from tcs.workbook.grid import Sheet
from tcs.workbook.hit_fields import HITS
from tcs.workbook.hit_reader import looks_like_hits, read_log
from tcs.workbook.table import choose_sheet


def battle_sheets(entry: Entry) -> tuple[Sheet | None, Sheet | None]:
    """The Damage sheet and the Hits sheet."""
    others = [sheet for sheet in entry.other_sheets if sheet is not entry.book.named("Damage")]
    hits = choose_sheet(entry.book, others, "Hits", looks_like_hits)
    return choose_sheet(entry.book, [s for s in entry.other_sheets if s is not hits], "Damage", looks_like_damage), hits


class Battle(NamedTuple):
    """What a workbook's two sheets say."""

    rows: Mapping[HullId, DamageRow]
    log: Replayed
    notes: tuple[str, ...]

    def side(self, verdict: Verdict) -> Side:
        """Where a hull has both a log and a row, the row's filled cells stand."""
        damage, shared = dict(self.log.damage), dict[tuple[int, Damage], Damage]()
        for hull, row in self.rows.items():
            if (key := (id(row), logged := damage.get(hull, UNDAMAGED))) not in shared:
                shared[key] = with_entries(logged, row.entries)
            damage[hull] = shared[key]
        return Side(verdict, damage, self.log.warnings, (*self.notes, *self.log.notes, *self._overruled()))

    def _overruled(self) -> Iterator[str]:
        both: dict[tuple[str, str], list[int]] = {}
        for (name, number), row in self.rows.items():
            if (name, number) in self.log.damage:
                both.setdefault((name, listed(row.entries)), []).append(number)
        for (name, labels), numbers in both.items():
            yield f"{name} {number_ranges(numbers)}: the Damage sheet stands in place of the hit log for {labels}."


def read_battle(entry: Entry, scenario: Scenario, *, may_be_unfought: bool = False) -> Battle:
    try:
        sheets = battle_sheets(entry)
        if not any(sheets) and not may_be_unfought:
            raise refuse(
                "The workbook has no Damage or Hits sheet, so it would score 0% whatever happened.",
                'Make one with "tcs damage" and fill it in. Leave it empty for a fleet that was not hurt.',
            )
        damage, hits = (
            s and hull_table(entry.book, s, f, entry.fleet) for s, f in zip(sheets, (DAMAGE, HITS), strict=True)
        )
        rows = read_rows(damage, entry.fleet) if damage else {}
        log = replay(read_log(hits, entry.fleet) if hits else [], scenario)
        notes = (*entry.notes(also_read=sheets), *(note for table in (damage, hits) if table for note in table.notes))
        return Battle(rows, log, notes)
    except InputError as error:
        raise error.in_file(entry.file) from None


def read_side(entry: Entry, scenario: Scenario, *, may_be_unfought: bool = False) -> Side:
    return read_battle(entry, scenario, may_be_unfought=may_be_unfought).side(
        Verdict(entry.fleet, scenario, entry.file)
    )


def score_entries(
    entries: Sequence[Entry], scenario: Scenario | None, decision: tuple[str, int] | None = None
) -> Result:
    rules = scenario or agreed_scenario(entries)
    return Result(gather(lambda entry: read_side(entry, rules), entries), decision)
