"""The damage columns that a class has. The Damage sheet and the paper records both follow this one list."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import NamedTuple

from tcs.figures import Amount, number, plain
from tcs.scoring.damage import RATED, SPINAL, STATUSES, Damage, batteries_fitted, installed, rating_text
from tcs.ships.design import Computer, System
from tcs.ships.ship import Ship
from tcs.ships.weapon_tables import WEAPON_ORDER
from tcs.workbook.damage_fields import DAMAGE
from tcs.workbook.fields import YES_NO


class Column(NamedTuple):
    label: str
    built: str  # what the class has, as shown beside the entry; empty where there is nothing to show
    most: Amount = 0
    choices: tuple[str, ...] = ()  # every entry that is possible, where they are few


def header(label: str) -> str:
    return f"{label} now" if label in RATED or label == "Spares" else label


def columns(ship: Ship) -> Iterator[Column]:
    yield Column("Status", "", choices=STATUSES)
    for rated in RATED:
        if top := installed(ship, rated):
            built = str(ship.design.computer) if rated == System.COMPUTER else rating_text(rated, top)
            choices = [rating_text(rated, now) for now in range(int(top), -1, -1)]
            choices += ["destroyed"] * (rated in (System.JUMP, System.MANEUVER))
            yield Column(rated, built, top, () if rated == System.POWER else tuple(choices))
    if ship.spares:
        ratings = (u.choice if isinstance(u.choice, Computer) else number(u.rating) for u in ship.spares)
        yield Column("Spares", ", ".join(f"{u.system.lower()} {r}" for u, r in zip(ship.spares, ratings, strict=True)))
    if ship.fuel:
        yield Column("Fuel lost %", "", 100)
    counts = {"Crew lost": ship.crew.aboard, "Bridges lost": ship.bridges}
    counts |= {f"{weapon} batteries lost": batteries_fitted(ship, weapon) for weapon in WEAPON_ORDER}
    yield from (Column(label, str(count), count) for label, count in counts.items() if count)
    for label, fitted in (("Tanks lost", ship.design.drop_tanks), ("Hangars lost", ship.craft)):
        if fitted:
            yield Column(label, "", choices=YES_NO)


def labels_in_order(labels: Iterable[str]) -> list[str]:
    wanted = set(labels)
    return [field.label for field in DAMAGE if field.label in wanted]


def entries_of(ship: Ship, damage: Damage) -> dict[str, str | int | float]:
    """The cells that say this damage, by label."""
    cells: dict[str, str | int | float | None] = {"Status": damage.status}
    for rated, now in damage.now.items():
        if now != installed(ship, rated):
            cells[rated] = rating_text(rated, now) if now < 0 or (rated == SPINAL and now > 9) else plain(now)
    if damage.spares:
        ratings = (damage.spares.get(place, unit.rating) for place, unit in enumerate(ship.spares))
        cells["Spares"] = ", ".join(str(plain(Fraction(now))) for now in ratings)
    counts: dict[str, str | int | float] = {
        "Fuel lost %": plain(damage.fuel_lost_percent),
        "Crew lost": damage.crew_lost,
        "Bridges lost": damage.bridges_lost,
        **{f"{weapon} batteries lost": lost for weapon, lost in damage.batteries_lost.items()},
        "Tanks lost": "yes" * damage.tanks_lost,
        "Hangars lost": "yes" * damage.hangars_lost,
        "Fire control out": "yes" * damage.fire_control_out,
        "Weapon hits": damage.weapon_hits,
        "Missile turns used": damage.missile_turns_used,
    }
    cells |= {label: count or None for label, count in counts.items()}
    cells["Crew hits"] = damage.crew_hits
    cells |= {f"{weapon} factor": factor for weapon, factor in damage.factors.items()}
    return {label: cell for label, cell in cells.items() if cell is not None}
