"""A class's sums in words, as the terminal, the paper and the browser all show them."""

from collections.abc import Iterator

from tcs.fleet.batteries import hardpoints_allowed, hardpoints_used
from tcs.fleet.design import MAY_BE_AUTO
from tcs.fleet.ship import Ship, with_tanks
from tcs.fleet.usp import tank_profile
from tcs.support.figures import Amount, counted, fixed, listed, mcr, number, places_to_tell_apart, tons

Row = tuple[str, str, str, str, str]


def _row(name: str, size: Amount, price: Amount, ep: Amount, working: str) -> Row:
    return name, fixed(size, 2) if size else "", fixed(price, 3) if price else "", number(ep) if ep else "", working


def part_rows(ship: Ship) -> list[Row]:
    """Each part's name, tons, MCr, EP and working."""
    return [_row(part.name, part.tons, part.mcr, part.ep, part.working) for part in ship.parts]


def total_rows(ship: Ship) -> list[Row]:
    left = (
        "Left",
        fixed(ship.cargo, places_to_tell_apart([ship.cargo, 0])),
        "",
        number(ship.ep_made - ship.ep_used),
        "for cargo, and for agility",
    )
    return [
        _row(
            "Total",
            ship.tons - ship.cargo,
            ship.price,
            ship.ep_used,
            f"of {tons(ship.tons)} and {number(ship.ep_made)} EP",
        ),
        left,
    ]


def facts(ship: Ship) -> Iterator[tuple[str, str]]:
    design, crew = ship.design, ship.crew
    later = f" + 0.8 x {ship.count - 1:,}" if ship.count > 1 else ""
    cost = f"{counted(ship.count, 'hull')} cost {mcr(ship.price)} x (1.01{later}) = {mcr(ship.cost)}"
    yield "Class", cost if ship.count else "parked, with a Count of 0"
    if design.auto:
        yield (
            "Solved",
            listed(f"{label} {number(design.value(label))}" for label in MAY_BE_AUTO if label in design.auto),
        )
    stated = f", {crew.aboard:,} stated" if design.crew is not None else ""
    troops = f", and {design.troops:,} troops" if design.troops else ""
    yield "Crew", f"{crew.needed:,} needed{stated}{troops}; {counted(crew.pilots, 'pilot')} against the allowance"
    spare_ep = f"{number(ship.ep_made - ship.ep_used)} EP left / {number(ship.tons / 100)}"
    yield (
        "Agility",
        f"{ship.agility}, from {spare_ep} and maneuver {ship.maneuver}; emergency agility {ship.emergency_agility}",
    )
    yield "Hardpoints", f"{hardpoints_used(design):,} used of {hardpoints_allowed(design):,}"
    if ship.missiles:
        yield "Missiles", f"{ship.missiles.turns:,} turns under 1982 rule 1, from {ship.missiles.working}"
    if design.drop_tanks:
        on = with_tanks(ship)
        ratings = f"jump {on.jump}, maneuver {on.maneuver}, plant {on.power}"
        yield "With tanks", f"{tank_profile(ship)}: {tons(on.tonnage)}, {ratings}"
    if design.computer and ship.computer_penalty:
        yield "Computer", f"with no bridge, it fights as model {ship.fighting_computer}"
