"""What a recorded battle has come to: its ending, its exact result and its hit logs."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from tcs.combat import slots
from tcs.combat.calls import Call, Deed
from tcs.combat.damage import HullId
from tcs.combat.positions import BATTLE_LINE, POSITIONS
from tcs.combat.results import Harm
from tcs.combat.tables import TABLE_NAMES
from tcs.engine import record
from tcs.engine.muster import Muster
from tcs.engine.record import GONE, Incident, TurnRecord
from tcs.scoring.ending import AUTOMATIC, ON_LOSSES, Ending
from tcs.scoring.result import Result, Side
from tcs.support.figures import number_ranges

_DEEDS = {record.ABANDONED: Deed.ABANDONED, record.WOKEN: Deed.WOKEN, record.REPAIRED: Deed.REPAIR}
INCIDENTS = {deed: what for what, deed in _DEEDS.items()}
HitRow = dict[str, str | int]  # a row of a Hits sheet, by label


def ending_of(muster: Muster) -> Ending | None:
    """How the battle ended, or None while it goes on."""
    if not muster.battle.is_over:
        return None
    return Ending(AUTOMATIC, muster.battle.winner) if muster.battle.is_automatic else ON_LOSSES


def exact_result(muster: Muster, ending: Ending | None = None) -> Result:
    """The result by the exact scorer, as it would be if the battle ended now. `ending` is for a concession."""
    sides = [
        Side(each.verdict, muster.damage(side), penalty=each.penalty, waiver=each.waiver, label=each.label)
        for side, each in enumerate(muster.combatants)
    ]
    return Result(sides, ending or ending_of(muster))


def call_of(entry: Incident) -> Call:
    """An entry as it would be called out."""
    return Call(_DEEDS.get(entry.what) or Harm(entry.what), entry.size)


def hit_rows(turns: Sequence[TurnRecord], side: int, hull_ids: Sequence[HullId]) -> Iterator[HitRow]:
    """One side's Hits sheet: each turn's positions, and then its results hull by hull."""
    for number, played in enumerate(turns, 1):
        places: dict[tuple[str, int], list[int]] = {}
        for (name, hull), position in zip(hull_ids, played.positions[side], strict=True):
            if position != GONE:
                places.setdefault((name, position), []).append(hull)
        for (name, position), hulls in places.items():
            where = (
                {"Result": Deed.IN_LINE.value} if position == BATTLE_LINE else {"Position": POSITIONS[position].lower()}
            )
            yield {"Turn": number, "Ship": f"{name} {number_ranges(hulls)}", **where}
        entries = sorted((entry for entry in played.entries if entry.side == side), key=lambda entry: entry.hull)
        for entry, alike in groupby(entries):
            name, hull = hull_ids[entry.hull]
            row: HitRow = {"Turn": number, "Ship": f"{name} {hull}", "Result": str(call_of(entry))}
            if entry.slot != slots.NO_SLOT:
                row["System"] = slots.NAMES[entry.slot].lower()
            if entry.what == Harm.COMPUTER:
                row["Table"] = TABLE_NAMES[entry.table]
            times = len(list(alike))
            yield from (
                row | ({"Times": min(times - done, 1_000)} if times > 1 else {}) for done in range(0, times, 1_000)
            )
