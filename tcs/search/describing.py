"""A fleet in plain words."""

from tcs.ships.fleet import Fleet
from tcs.ships.ship import Ship
from tcs.support.figures import counted, listed, mcr, number, tons


def _weapons(ship: Ship) -> str:
    spinal = [f"a spinal {ship.design.spinal_mount}"] if ship.design.spinal_mount else []
    groups = sorted(ship.batteries, key=lambda group: (not group.weapon.offensive, -group.factor * group.count))
    others = (
        f"{counted(group.count, f'{group.weapon.lower()} battery', f'{group.weapon.lower()} batteries')} "
        f"of factor {group.factor}"
        for group in groups
        if group.housing != "spinal"
    )
    return listed([*spinal, *others])


def class_in_words(ship: Ship) -> str:
    """One line, as in "40 Missile rock: 11,000 t, armor 18, agility 2, ..."."""
    design, start = ship.design, f"{ship.count:,} {ship.name}: {tons(ship.tons)} at {mcr(ship.price, 0)}"
    jobs = ["tows drop tanks"] if design.role == "tug" else []
    jobs += [f"carries {listed(design.carries)}"] if design.carries else []
    if not ship.armed:
        return f"{start}, unarmed; {listed(jobs) or 'holds fuel' if ship.jump else 'a target'}."
    lift = "jumps on drop tanks" if design.drop_tanks else "jumps on its own fuel" if ship.jump else "cannot jump"
    return (
        f"{start}, {design.hull.name}, armor {ship.armor}, agility {number(ship.agility)}, with {_weapons(ship)}; "
        f"{listed([lift, *jobs])}."
    )


def fleet_in_brief(fleet: Fleet) -> str:
    """Its warships, as in "40 Missile rock and 3 Meson rider"."""
    return listed(f"{ship.count:,} {ship.name}" for ship in fleet.ships if ship.armed)
