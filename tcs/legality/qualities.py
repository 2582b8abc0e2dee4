"""What a change to a class costs it in a fight."""

from collections.abc import Iterator

from tcs.rules.scenario import Scenario
from tcs.ships.design import SCREENS
from tcs.ships.ship import Ship
from tcs.support.figures import counted


def _ratings(ship: Ship, scenario: Scenario) -> dict[str, int]:
    found = {"armor": ship.armor, "agility": ship.agility, "emergency agility": ship.emergency_agility}
    found["computer"] = ship.fighting_computer
    found |= {screen.lower(): int(ship.rating(screen)) for screen in SCREENS}
    if ship.missiles and scenario.design.magazines:
        found["turns of missiles"] = min(ship.missiles.turns, scenario.turn_limit or ship.missiles.turns)
    return found


def qualities_lost(before: Ship, after: Ship, scenario: Scenario) -> Iterator[str]:
    """Each fighting quality that is less afterwards, as in "armor 13 to 11"."""
    now = _ratings(after, scenario)
    for name, was in _ratings(before, scenario).items():
        if now.get(name, was) < was and not (name == "emergency agility" and after.agility < before.agility):
            yield f"{name} {was} to {now[name]}"
    for group in before.batteries:
        weapon = group.weapon.lower()
        left = next(
            (each for each in after.batteries if (each.weapon, each.label) == (group.weapon, group.label)), None
        )
        if group.housing == "spinal" and not left:
            yield "its spinal mount"
        elif lost := max(0, group.count - (left.count if left else 0)):
            yield counted(lost, f"{weapon} battery", f"{weapon} batteries")
        if left and left.factor < group.factor:
            yield f"{weapon} factor {group.factor} to {left.factor}"
    if len(after.spares) < len(before.spares):
        yield counted(len(before.spares) - len(after.spares), "spare")
