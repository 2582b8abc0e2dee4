"""A workbook after a battle becomes a side to be scored."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tcs.combat.damage import UNDAMAGED, Damage
from tcs.combat.log import Replayed, replay
from tcs.legality.findings import DOUBTFUL_SHEET
from tcs.legality.verdict import Verdict
from tcs.rules.scenario import Scenario
from tcs.scoring.ending import Ending
from tcs.scoring.result import Result, Side
from tcs.scoring.victory import decided
from tcs.support.figures import listed, number_ranges
from tcs.support.problems import InputError, Problem, gather, raise_any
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
