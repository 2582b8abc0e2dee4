"""What the engine shows for the things that are told of real games."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any

from tcs.battle.captain import Contender
from tcs.battle.fights import fight
from tcs.battle.forecast import Forecast
from tcs.fleet.fleet import Fleet, assemble
from tcs.fleet.scenario import PRESETS
from tcs.fleet.verdict import Verdict
from tcs.support.simulation import chance_in_words
from tcs.workbook import samples
from tcs.workbook.new_workbook import designs_from_cells
from tcs.workbook.orders import STOCK, Orders
from tcs.workbook.orders_sheet import orders_from_words

SEED = 1981
_CRUISER = {
    **{"Count": 20, "Tech level": 12, "Tons": 54_000, "Configuration": 1, "Armor added": 2, "Scoops": "yes"},
    **{"Jump": 3, "Maneuver": 5, "Power plant": 7, "Computer": "6fib", "Nuclear damper": 1, "Meson screen": 1},
    **{"Missile mount": "50-ton bay", "Missile count": 10, "Sand mount": "triple turret", "Sand count": 100},
    **{"Sand batteries": 10},
}
_SMALL = {"Tech level": 13, "Configuration": 4, "Jump": 3, "Scoops": "yes", "Missile mount": "triple turret"}
_CIRCLE = {
    "armor": {"Tons": 1_000, "Armor added": 13, "Maneuver": 1, "Power plant": 3, "Computer": "7"}
    | {"Missile count": 8, "Missile batteries": 4, "Magazine": 16},
    "a defended missile ship": {"Tons": 1_300, "Armor added": 4, "Maneuver": 2, "Power plant": 5, "Computer": "7"}
    | {"Missile mount": "50-ton bay", "Missile count": 1, "Nuclear damper": 3}
    | {"Sand mount": "triple turret", "Sand count": 3},
    "an agile pair": {"Count": 2, "Tons": 550, "Armor added": 4, "Maneuver": 6, "Power plant": 7.3, "Computer": "7"}
    | {"Missile count": 4, "Missile batteries": 1, "Magazine": 8},
}


def _legal_fleet(name: str, cells: Mapping[str, Any], scenario: str) -> Fleet:
    fleet = assemble(name, designs_from_cells([{"Class": name, **cells}]))
    if errors := [each.message for each in Verdict(fleet, PRESETS[scenario]).findings if each.severity == "error"]:
        raise RuntimeError(f"{name} is illegal: {errors}")
    return fleet


def _fight(fleets: Sequence[Fleet], orders: Sequence[Orders], scenario: str, battles: int) -> Forecast:
    rules = PRESETS[scenario]
    sides = [Contender(Verdict(fleet, rules), its) for fleet, its in zip(fleets, orders, strict=True)]
    return fight(sides, rules, SEED, battles)


def _told(forecast: Forecast) -> str:
    return (
        f"wins {chance_in_words(forecast.win_chances[0])} of {forecast.count} battles, in {forecast.turns.mean:.0f} "
        f"turns, losing {forecast.lost(0).mean:.0f}% against {forecast.lost(1).mean:.0f}%"
    )


def claims() -> Iterator[str]:
    eurisko, auto, plain = samples.read("eurisko").fleet, STOCK["auto"], STOCK["plain"]
    for spinal in ("particle Q", "meson D"):
        cruisers = _legal_fleet("Cruisers", _CRUISER | {"Spinal mount": spinal}, "1981")
        forecast = _fight([eurisko, cruisers], [auto, auto], "1981", 100)
        stripped = forecast.classes[1][0].disarmed[0]
        yield f"Eurisko against 20 cruisers with {spinal}: {_told(forecast)}; {stripped:.1f} are stripped of weapons."
    for name in ("plain", "auto"):
        forecast = _fight([eurisko] * 2, [STOCK[name]] * 2, "1981", 20)
        yield f"Eurisko against itself, {name}: {(forecast.outcomes['turns'] > 400).sum()} of 20 pass 400 turns."
    for screen in ("Wasp", "Bee"):
        rows = [
            {"Ships": "Fleet", "Position": "reserve"},
            {"Ships": screen, "Position": "line", "In line at once": "1"},
        ]
        forecast = _fight([eurisko] * 2, [orders_from_words(rows, eurisko, screen), plain], "1981", 20)
        yield f"Eurisko behind one {screen}, against itself under plain: {_told(forecast)}."
    ring = [_legal_fleet(name, _SMALL | cells, "billion") for name, cells in _CIRCLE.items()]
    for earlier, later in pairwise([*ring, ring[0]]):
        yield f"{later.name} against {earlier.name}: {_told(_fight([later, earlier], [auto, auto], 'billion', 1_000))}."
