"""The Universal Ship Profile, and the classic block of text around it."""

from tcs.fleet import ship_tables
from tcs.fleet.design import DRIVES, System
from tcs.fleet.ship import Ship, with_tanks
from tcs.fleet.ship_tables import digit
from tcs.fleet.weapon_tables import Weapon
from tcs.support.figures import mcr, number

# What each character of a USP stands for, after its type code. A hyphen stands for itself.
# fmt: off
POSITIONS = (
    "-",
    "Size", "Configuration", System.JUMP, System.MANEUVER, System.POWER, System.COMPUTER, "Crew", "-",
    "Armor", Weapon.SAND, System.SCREEN, System.DAMPER, System.GLOBE, Weapon.REPULSOR, "-",
    Weapon.LASER, Weapon.ENERGY, Weapon.PARTICLE, Weapon.MESON, Weapon.MISSILE, "-",
    "Fighter squadrons",
)
# fmt: on
HIGHEST_PLAIN_COUNT = 25
_STAND_INS = "ZYXWVUTSzyxwvu"


def crew_digit(crew: int) -> int:
    return len(str(crew)) if crew else 0


def characters(ship: Ship) -> dict[str, str]:
    """The USP's characters by what they stand for, the type code aside."""
    design = ship.design
    found: dict[str, str] = {system: digit(int(ship.rating(system))) for system in System}
    found |= {system: letter for system in DRIVES if isinstance(letter := design.value(system), str)}
    found |= {weapon: digit(group.factor if (group := ship.battery(weapon)) else 0) for weapon in Weapon}
    return found | {
        "Size": ship.size.code,
        "Configuration": str(design.configuration),
        System.COMPUTER: design.computer.row.code if design.computer else "0",
        "Crew": digit(crew_digit(ship.crew.aboard)),
        "Armor": digit(ship.armor),
        "Fighter squadrons": digit(design.fighter_squadrons),
    }


def spell(type_code: str, found: dict[str, str]) -> str:
    return type_code + "".join(found.get(position, "-") for position in POSITIONS)


def usp(ship: Ship) -> str:
    return spell(ship.design.type, characters(ship))


def tank_profile(ship: Ship) -> str | None:
    """The USP's first block with the drop tanks on, such as K1344F3."""
    if not ship.design.drop_tanks:
        return None
    on, found = with_tanks(ship), characters(ship)
    drives = digit(on.jump) + digit(on.maneuver) + digit(on.power)
    return (
        ship_tables.size_of(on.tonnage).code + found["Configuration"] + drives + found[System.COMPUTER] + found["Crew"]
    )


def battery_lines(ship: Ship) -> tuple[str, str, dict[int, str]]:
    """Batteries bearing and batteries, each as wide as a USP, and the letters that stand in for counts over 25."""
    groups = [ship.battery(position) if isinstance(position, Weapon) else None for position in POSITIONS]
    large = {n for group in groups if group for n in (group.bearing, group.count) if n > HIGHEST_PLAIN_COUNT}
    stand_ins = dict(zip(sorted(large, reverse=True), _STAND_INS, strict=False))

    def line(counts: list[int]) -> str:
        marks = (stand_ins.get(count, digit(count)) if count else " " for count in counts)
        return " " * len(ship.design.type) + "".join(marks)

    return (
        line([group.bearing if group else 0 for group in groups]),
        line([group.count if group else 0 for group in groups]),
        stand_ins,
    )


def usp_block(ship: Ship, *, titled: bool = True) -> list[str]:
    design = ship.design
    bearing, batteries, stand_ins = battery_lines(ship)
    title = f"{design.type}-{ship.name}" if titled else ""
    width = max(len(title), len("Batteries Bearing"))
    price = f"{mcr(ship.price)}   "
    lines = [
        f"{title:<{width}} {usp(ship)}   {price}{number(ship.tons)} tons",
        f"{'Batteries Bearing':>{width}} {bearing}   {'':{len(price)}}Crew={ship.crew.aboard}",
        f"{'Batteries':>{width}} {batteries}   {'':{len(price)}}TL={design.tech_level}",
        f"Passengers=0. Low={ship.crew.low_berths}. Cargo={number(ship.cargo)}. Fuel={number(ship.fuel)}. "
        f"EP={number(ship.ep_made)}. Agility={ship.agility}. Marines={design.troops}.",
    ]
    if stand_ins:
        lines.append("Substitutions: " + " ".join(f"{letter} = {count}" for count, letter in stand_ins.items()))
    if design.drop_tanks:
        on = with_tanks(ship)
        lines.append(
            f"Note: drop tanks add {number(design.drop_tanks)} tons of fuel. "
            f"With them on: {tank_profile(ship)}, agility {ship.agility_at(on.tonnage, on.maneuver)}."
        )
    if ship.craft:
        lines.append("Craft: " + ", ".join(f"{c.number} x {number(c.tons)}T {c.name}" for c in ship.craft))
    fittings = [name for name, fitted in (("scoops", design.scoops), ("purifier", design.purifier)) if fitted]
    if fittings:
        lines.append(f"Fuel treatment: {' and '.join(fittings)}")
    return lines
