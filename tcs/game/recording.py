"""A turn's record, and the state that it leaves, as they are stored. Each is JSON, and the long ones are compressed."""

import json
import zlib
from collections.abc import Sequence
from typing import Any

from tcs.combat.state import HullState
from tcs.engine import turn
from tcs.engine.muster import Muster
from tcs.engine.record import Incident, Luck, Roll, TurnRecord, Volley

_OF_THE_BATTLE = ("is_set_up", "turn", "range", "is_over", "is_automatic", "winner")
_OF_A_HULL = ("position", "turns_here", "is_returning", "is_hit", "switched_off")


def _text(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), default=vars)


def packed(value: object) -> bytes:
    return zlib.compress(_text(value).encode("ascii"), 1)


def unpacked(data: bytes) -> Any:
    """What was compressed."""
    return json.loads(zlib.decompress(data))


def stored_record(record: TurnRecord) -> tuple[str, bytes]:
    """A record without its volleys, and its volleys."""
    return _text(vars(record) | {"volleys": []}), packed(record.volleys)


def record_from(text: str, volleys: bytes | None = None) -> TurnRecord:
    """The record that was stored, with its volleys if they are given."""
    record = TurnRecord(**(stored := json.loads(text)))
    record.entries = [Incident(*entry) for entry in stored["entries"]]
    record.repairs = [(side, hull, slot, Roll(*throw)) for side, hull, slot, throw in stored["repairs"]]
    record.luck = [[Luck(**luck) for luck in side] for side in stored["luck"]]
    for volley in unpacked(volleys) if volleys else ():
        record.volleys.append(Volley(**volley | {"throws": [Roll(*throw) for throw in volley["throws"]]}))
    return record


def _attributes(holder: object, names: Sequence[str]) -> dict[str, Any]:
    return {name: getattr(holder, name) for name in names}


def stored_state(muster: Muster, levels: list[list[int]]) -> bytes:
    """All that is needed to go on from the end of a turn. `levels` are how much has been seen of each hull."""
    sides = [
        {
            "hulls": [
                {
                    "hull": _attributes(hull, _OF_A_HULL),
                    "state": _attributes(hull.state, HullState.__slots__),
                }
                for hull in force.hulls
            ],
        }
        for force in muster.forces
    ]
    return packed({"battle": _attributes(muster.battle, _OF_THE_BATTLE), "sides": sides, "levels": levels})


def hull_states(state: bytes) -> list[list[dict[str, Any]]]:
    """By side, each hull's damage in a stored state."""
    return [[hull["state"] for hull in side["hulls"]] for side in unpacked(state)["sides"]]


def _set_all(holder: object, values: dict[str, Any]) -> None:
    for name, value in values.items():
        setattr(holder, name, value)


def restore(muster: Muster, state: bytes) -> list[list[int]]:
    """Put a new Muster in a stored state, and give the levels that were stored with it."""
    stored = unpacked(state)
    _set_all(muster.battle, stored["battle"])
    for force, side in zip(muster.forces, stored["sides"], strict=True):
        for hull, its in zip(force.hulls, side["hulls"], strict=True):
            _set_all(hull, its["hull"])
            hull.state, hull.is_stale = HullState(**its["state"]), True
        turn.take_stock(muster.battle, force)
    levels: list[list[int]] = stored["levels"]
    return levels
