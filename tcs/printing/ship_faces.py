"""The counters of a fleet: which there are, and what each side says."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle, islice
from math import log10
from string import ascii_uppercase
from typing import NamedTuple

from tcs.legality.verdict import Verdict
from tcs.printing.faces import WRITE_IN, Face, Figure
from tcs.ships.digits import digit
from tcs.ships.ship import Ship
from tcs.ships.usp import battery_lines, tank_profile, usp
from tcs.ships.weapon_tables import Weapon
from tcs.support.figures import number, tons

BACK_FACES = ("crippled", "contact", "outline", "full")
WEAPON_LETTERS = {Weapon.MISSILE: "m", Weapon.LASER: "l", Weapon.ENERGY: "e", Weapon.PARTICLE: "p", Weapon.MESON: "g"}
LEGEND = (
    "Figures: main weapon (m missile, l laser, e energy, p particle, g meson gun) and its factor, "
    "armor, agility, and on "
    "larger counters the computer. Top right: size code and configuration. T before a number marks "
    "that hull's drop tanks. A counter with a letter is a group: write its number of hulls in the box."
)
_CONTACT = Face("", "contact")


class Piece(NamedTuple):
    front: Face
    back: Face
    widest_title: str = ""


def _art_scale(ship: Ship) -> float:
    """How much of its room a silhouette fills: a fifth more for each tenfold in size, up to 50,000 t."""
    return min(1.0, 0.46 + 0.2 * log10(max(ship.size.from_tons, 40) / 100))


def _ship_face(ship: Ship, verdict: Verdict) -> Face:
    design = ship.design
    best = max(
        (g for g in ship.batteries if g.weapon.offensive),
        key=lambda g: (g.housing == "spinal", g.factor * g.count),
        default=None,
    )
    bearing, batteries, stand_ins = battery_lines(ship)
    turns = verdict.missile_turns(ship)
    extras = [f"{letter} = {count}" for count, letter in stand_ins.items()]
    if turns:
        extras.append(f"missiles for {turns:,} turns")
    if design.drop_tanks:
        extras.append(f"with tanks {tank_profile(ship)}")
    basics = (
        f"{tons(ship.tons)}, TL {design.tech_level}, crew {ship.crew.aboard:,}, emergency agility "
        f"{ship.emergency_agility}"
    )
    return Face(
        "",
        str(design.configuration),
        ship.size.code + str(design.configuration),
        (
            Figure("wpn", WEAPON_LETTERS[best.weapon] + digit(best.factor)) if best else Figure("wpn", "-"),
            Figure("arm", number(ship.armor)),
            Figure("agl", number(ship.agility)),
            Figure("cpu", number(ship.fighting_computer)),
        ),
        note="SAFE AREA" if verdict.scenario.starts_safe(design.role) else "",
        lines=(usp(ship), bearing, batteries),
        details=(basics, ", ".join(extras)),
        art_scale=_art_scale(ship),
    )


def _outline(ship: Ship) -> Face:
    """Size and configuration, and nothing that tells one such ship from another."""
    shape = str(ship.design.configuration)
    return Face(f"Size {ship.size.code}", shape, ship.size.code + shape, art_scale=_art_scale(ship))


def back_of(front: Face, hidden_as: Face, kind: str, lost_word: str) -> Face:
    if kind == "crippled":
        return replace(front, figures=(), band=lost_word, note="", faded=True)
    return {"contact": _CONTACT, "outline": hidden_as, "full": front}[kind]


def pieces(
    verdict: Verdict, names: dict[str, str], back: str, decoys: int, groups: int, *, with_tanks: bool
) -> Iterator[Piece]:
    """One for each hull, group, set of drop tanks and decoy. `names` gives what to call each class."""
    ships = verdict.fleet.ships
    for ship in ships:
        face, name = _ship_face(ship, verdict), names[ship.name]
        for hull in range(1, ship.count + 1):
            front = replace(face, title=f"{name} {hull}")
            yield Piece(front, back_of(front, _outline(ship), back, "CRIPPLED"), f"{name} {ship.count}")
    for ship in ships:
        face, name = replace(_ship_face(ship, verdict), art=WRITE_IN), names[ship.name]
        for letter in ascii_uppercase[: min(groups, ship.count // 2)]:
            front = replace(face, title=f"{name} {letter}")
            yield Piece(front, back_of(front, _outline(ship), back, "CRIPPLED"), f"{name} W")
    for ship in ships if with_tanks else ():
        name = names[ship.name]
        for hull in range(1, ship.count + 1) if ship.design.drop_tanks else ():
            front = Face(f"{name} T{hull}", "tanks", "TANKS", band=f"{number(ship.design.drop_tanks, 0)} t")
            yield Piece(front, back_of(front, Face("Tanks", "tanks"), back, "LOST"), f"{name} T{ship.count}")
    for place, ship in enumerate(islice(cycle(ships), decoys), 1):
        yield decoy(place, decoys, _outline(ship), back)


def decoy(place: int, of: int, hidden_as: Face, back: str) -> Piece:
    front = Face(f"Decoy {place}", "contact", faded=True)
    return Piece(front, hidden_as if back == "outline" else _CONTACT, f"Decoy {of}")
