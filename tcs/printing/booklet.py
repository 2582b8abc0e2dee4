"""The booklet of the rules in force, with an example that the scorer itself works out."""

from fractions import Fraction
from typing import Any

from tcs.combat.damage import ARMOR, Damage
from tcs.legality.verdict import Verdict
from tcs.printing.rulings import booklet_rules
from tcs.rules.scenario import Scenario
from tcs.scoring import tables
from tcs.scoring.fates import hull_value
from tcs.scoring.losses import step_d
from tcs.scoring.result import Result, Side
from tcs.ships.design import System
from tcs.ships.fleet import assemble
from tcs.ships.weapon_tables import Weapon
from tcs.workbook.fleet.compose import worked_example

_HULLS = 10


def _example(scenario: Scenario) -> dict[str, Any]:
    """Ten of the blank workbook's ship, of which one is vaporized and one is damaged."""
    fleet = assemble("Example", [worked_example(scenario).edited({"Count": _HULLS})], "")
    (ship,) = fleet.ships
    now = {
        System.MANEUVER: ship.maneuver - 1,
        System.COMPUTER: int(ship.rating(System.COMPUTER)) - 1,
        ARMOR: max(0, ship.armor - 1),
    }
    hurt = Damage(
        now={str(name): each for name, each in now.items()},
        fuel_lost_percent=Fraction(12),
        batteries_lost={Weapon.MISSILE: 1},
    )
    damage = {(ship.name, 1): Damage(status="vaporized"), (ship.name, 2): hurt}
    result = Result([Side(Verdict(fleet, scenario), damage)])
    return {"ship": ship, "value": hull_value(ship, scenario), "lines": step_d(ship, hurt), "result": result}


def booklet_context(scenario: Scenario) -> dict[str, Any]:
    return {"scenario": scenario, "parts": booklet_rules(scenario), "tables": tables, "example": _example(scenario)}
