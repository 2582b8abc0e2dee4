"""A workbook after a battle becomes a side to be scored."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tcs.combat.damage import UNDAMAGED, Damage
from tcs.combat.log import Replayed, replay
from tcs.figures import listed, number_ranges
from tcs.legality.verdict import Verdict
from tcs.problems import InputError, gather
from tcs.rules.scenario import Scenario
from tcs.scoring.ending import Ending
from tcs.scoring.result import Result, Side, admitted_ending
from tcs.workbook.aftermath import Aftermath, read_aftermath
from tcs.workbook.damage.reader import with_entries
from tcs.workbook.entry import Entry, agreed_scenario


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
        log = self.log
        return Side(verdict, damage, warnings, notes, log.notes, self.sheets.admits, log.lapses, log.summary)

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


def read_side(entry: Entry, scenario: Scenario, *, may_be_unfought: bool = False) -> Side:
    """The fleet with its damage, ready to be scored."""
    return read_fought(entry, scenario, may_be_unfought=may_be_unfought).side(entry.verdict(scenario))


def score_entries(entries: Sequence[Entry], scenario: Scenario | None, ending: Ending | None = None) -> Result:
    """The result of these workbooks. An ending that is given beats one that a workbook admits to."""
    rules = scenario or agreed_scenario(entries)
    sides = gather(lambda entry: read_side(entry, rules), entries)
    return Result(sides, ending or admitted_ending(sides))
