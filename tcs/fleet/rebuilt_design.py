"""From a USP back to a design. A USP hides some choices, so each is the cheapest that fits, and is called a guess."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import count, product
from math import ceil, gcd
from typing import Any, NamedTuple

from tcs.fleet import ship_tables
from tcs.fleet.batteries import armament_part, factor_of, hardpoints_allowed, hardpoints_each, hardpoints_used
from tcs.fleet.design import SCREENS, Armament, Computer, Design, Drive, Mount, Spare, Spinal, System, flaws
from tcs.fleet.fleet import assemble
from tcs.fleet.published_ship import Profile, SaidMount, with_cargo
from tcs.fleet.ship import Ship, build, parts_above_tech_level
from tcs.fleet.ship_tables import digit
from tcs.fleet.usp import POSITIONS, characters, crew_digit, spell
from tcs.fleet.weapon_tables import BAYS, KINDS, MOST_WEAPONS_IN_A_TURRET, SPINAL_MOUNTS, TURRETS, Weapon
from tcs.support.figures import Amount, counted, listed, number, tons
from tcs.support.problems import InputError, Problem, gather

# For each weapon type, its factor and its number of batteries.
Wanted = Mapping[Weapon, tuple[int, int]]
Said = Mapping[Weapon, Sequence[SaidMount]]

_WHOLE = ("Count", "Crew", "Troops", "Low berths", "Emergency low berths", "Claimed agility")
_EXACT = ("Fuel", "Staterooms", "Magazine", "Drop tanks", "Claimed cost")


class Outlay(NamedTuple):
    too_early: int = 0  # mounts above the ship's tech level
    split: int = 0  # weapon types whose batteries share turrets
    mcr: Amount = 0
    hardpoints: int = 0
    tons: Amount = 0
    ep: Amount = 0


class Way(NamedTuple):
    outlay: Outlay
    cells: Mapping[str, Any]  # by workbook label


def _armaments(weapon: Weapon, batteries: int, said: Sequence[SaidMount]) -> Iterator[Armament]:
    stated = [each.mounts for each in said if each.mounts >= batteries]
    for kind, size in BAYS:
        if KINDS[kind] is weapon:
            yield Armament(Mount(kind, "bay", size), batteries, batteries)
    for (kind, housing), row in TURRETS.items():
        if KINDS[kind] is weapon:
            for size, weapons in product(range(row.most_per_turret, 0, -1), row.weapons_needed):
                for turrets in (batteries * -(-weapons // size), -(-batteries * weapons // size), *stated):
                    yield Armament(Mount(kind, housing, size), turrets, batteries)


def ways_for(weapon: Weapon, factor: int, batteries: int, tech_level: int, said: Sequence[SaidMount] = ()) -> list[Way]:
    found = []
    for armament in dict.fromkeys(_armaments(weapon, batteries, said)):
        mount, mounts, _ = armament
        is_as_said = not said or any(each.allows(mount, mounts) for each in said)
        if factor_of(armament, tech_level) == factor and mounts <= 10 * batteries and is_as_said:
            part = armament_part(weapon, armament, tech_level)
            faults = int(part.tech_level > tech_level), int(mounts % batteries > 0)
            outlay = Outlay(*faults, part.mcr, mounts * hardpoints_each(armament), part.tons, part.ep)
            cells = {f"{weapon} mount": mount, f"{weapon} count": mounts, f"{weapon} batteries": batteries}
            found.append(Way(outlay, cells))
    return _unbeaten(found)


def _unbeaten(ways: Iterable[Way]) -> list[Way]:
    """The ways, without any that is no better than another in every respect."""
    kept: list[Way] = []
    for way in sorted(ways, key=lambda way: way.outlay):
        if not any(all(a <= b for a, b in zip(other.outlay, way.outlay, strict=True)) for other in kept):
            kept.append(way)
    return kept


def ways(wanted: Wanted, tech_level: int, said: Said | None = None) -> list[Way]:
    """Every way to mount all the weapons that is worth trying and is as `said`, the cheapest sound one first."""
    found, said = [Way(Outlay(), {})], said or {}
    for weapon, (factor, batteries) in wanted.items():
        found = _unbeaten(
            Way(Outlay._make(x + y for x, y in zip(a.outlay, b.outlay, strict=True)), {**a.cells, **b.cells})
            for a, b in product(found, ways_for(weapon, factor, batteries, tech_level, said.get(weapon, ())))
        )
    return found + list(_in_mixed_turrets(wanted, tech_level, said))


def _in_mixed_turrets(wanted: Wanted, tech_level: int, said: Said) -> Iterator[Way]:
    """The way to put all the weapons in like mixed turrets, if every battery is a single weapon."""
    turrets = gcd(*(batteries for _, batteries in wanted.values()))
    kinds: list[str] = []
    for weapon, (factor, batteries) in wanted.items():
        fitting = [
            (row.mcr, kind)
            for (kind, _), row in TURRETS.items()
            if KINDS[kind] is weapon and kind != "particle" and row.factor(1, tech_level) == factor
            if any(
                each.kind in ("", kind) and each.housing in ("", "turret") for each in said.get(weapon) or [SaidMount()]
            )
        ]
        if not fitting or len(kinds) + batteries // turrets > MOST_WEAPONS_IN_A_TURRET:
            return
        kinds += [min(fitting)[1]] * (batteries // turrets)
    if len(wanted) > 1:
        early = sum(TURRETS[kind, "turret"].tech_level > tech_level for kind in kinds)
        yield Way(Outlay(early, len(wanted)), {"Mixed turret": tuple(kinds), "Mixed turret count": turrets})


class Rebuilt(NamedTuple):
    design: Design
    guesses: dict[str, str]  # why, by label
    remarks: list[str]


def rebuild(profiles: Sequence[Profile]) -> list[Rebuilt]:
    """A design for each profile. One that has another's name gets a number."""
    named: dict[str, Profile] = {}
    for profile in profiles:
        names = (profile.name if n == 1 else f"{profile.name} ({n})" for n in count(1))
        name = next(name for name in names if name.casefold() not in named)
        named[name.casefold()] = replace(profile, name=name)
    profiles = list(named.values())
    drafts = gather(lambda profile: _draft(profile, named), profiles)
    fleet = assemble("", [draft.design for draft in drafts])
    berths = dict.fromkeys(fleet.by_name, 0)
    for ship in fleet.classes:
        for craft in ship.craft:
            berths[craft.name] += craft.number * ship.count
    return [
        draft if profile.is_exact else _settled(profile, draft.guesses, ship, berths[ship.name])
        for profile, draft, ship in zip(profiles, drafts, fleet.classes, strict=True)
    ]


def _impossible(profile: Profile, message: str) -> InputError:
    fix = "Check this line against its source, or take the ship out."
    return InputError(Problem(message, fix, f"line {profile.line}", profile.name, profile.file))


def _exactly(profile: Profile, named: Mapping[str, Profile]) -> Rebuilt:
    if profile.design:
        return Rebuilt(profile.design, {}, [])
    design = Design(profile.name, 0, Fraction(0), 0, claimed_usp=profile.usp).edited(profile.cells)
    if flaw := next(flaws(design.value), None):
        raise _impossible(profile, flaw.message)
    if missing := [craft.name for craft in design.carries if craft.name.casefold() not in named]:
        message = f"It carries {listed(missing)}, which the text does not describe."
        raise InputError(Problem(message, "Import them together.", f"line {profile.line}", profile.name, profile.file))
    return Rebuilt(design, {}, [])


def _draft(profile: Profile, named: Mapping[str, Profile]) -> Rebuilt:
    if profile.is_exact:
        return _exactly(profile, named)
    guesses = dict(profile.doubts)
    bare, carried = with_cargo(_unarmed(profile, guesses), profile, named, guesses)
    level = profile.stated.get("Tech level")
    if level is not None and level not in ship_tables.TECH_LEVELS:
        raise _impossible(profile, f"Its tech level is {number(level)}, and High Guard designs at 7 to 15.")
    wanted = {
        weapon: (profile.factor(weapon), profile.batteries[weapon])
        for weapon in profile.weapons
        if weapon not in profile.described_weapons and not (bare.spinal_mount and bare.spinal_mount.weapon is weapon)
    }
    if flaw := next(flaws(bare.value), None):
        raise _impossible(profile, flaw.message)
    said = dict(profile.said_mounts)
    if "Pulse lasers" in profile.stated:
        said[Weapon.LASER] = [SaidMount("pulse")]
    options = [
        (way, build(bare.edited({"Tech level": tech_level, **way.cells}), carried))
        for tech_level in (ship_tables.TECH_LEVELS if level is None else [int(level)])
        for way in ways(wanted, tech_level, said)
    ]
    if not options:
        at = int(level or ship_tables.TECH_LEVELS[-1])
        lacking = [w for w, (f, n) in wanted.items() if not ways_for(w, f, n, at, said.get(w, ()))]
        factors = " or ".join(f"{weapon.lower()} factor {digit(wanted[weapon][0])}" for weapon in lacking)
        which = "mount such as the text describes" if said.keys() & lacking else "mount"
        raise _impossible(profile, f"No {which} gives {factors} at tech level {at}.")
    way, ship = min(options, key=lambda option: fit_of(option[0], option[1], profile.stated.get("Claimed agility")))
    if level is None:
        guesses["Tech level"] = "The text gives none. This is the lowest that fits."
    for label in way.cells:
        if not label.endswith(" batteries"):
            guesses.setdefault(label, "A USP gives only the factor. This is the cheapest way to it that fits.")
    return Rebuilt(ship.design, guesses, [])


def fit_of(way: Way, ship: Ship, claimed_agility: Amount | None) -> tuple[Any, ...]:
    """The least is the likeliest way for a ship to be armed."""
    design = ship.design
    misfits = (hardpoints_used(design) > hardpoints_allowed(design), ship.cargo < 0, ship.ep_used > ship.ep_made)
    too_early = len(list(parts_above_tech_level(ship)))
    wrong_agility = claimed_agility not in (None, ship.agility)
    return sum(misfits) + too_early, way.outlay.split, wrong_agility, design.tech_level, ship.price


def _unarmed(profile: Profile, guesses: dict[str, str]) -> Design:
    """Everything but the turrets, the bays and the tech level."""
    stated = profile.stated
    size = next((size for size in ship_tables.SIZES if size.code == profile.character("Size")), None)
    computers = {row.code: Computer(int(name[0]), name[1:]) for name, row in ship_tables.COMPUTERS.items()}
    for position, known in (
        ("Size", size or (profile.is_from_shipyard and stated.get("Tons"))),
        ("Configuration", profile.factor("Configuration") in ship_tables.CONFIGURATIONS),
        (System.COMPUTER, "Computer" in profile.cells or profile.character(System.COMPUTER) in (*computers, "0")),
        *((screen, profile.factor(screen) <= 9) for screen in SCREENS),
    ):
        if not known:
            raise _impossible(profile, f'"{profile.character(position)}" is not a {position.lower()} code.')
    if profile.is_from_shipyard and stated.get("Tons"):
        size = ship_tables.size_of(stated["Tons"])
    assert size is not None
    hull_tons = stated.get("Tons") or Fraction(size.from_tons or ship_tables.SMALL_CRAFT_UNDER // 2)
    if not stated.get("Tons"):
        guesses["Tons"] = f"The text gives only the size code, {size.code}."
    elif (actual := ship_tables.size_of(hull_tons)) != size:
        raise _impossible(profile, f"{tons(hull_tons)} is size {actual.code}, and its USP says {size.code}.")
    design = Design(
        profile.name, ship_tables.TECH_LEVELS[-1], hull_tons, profile.factor("Configuration"), profile.type_code
    )
    if profile.factor("Armor") < design.hull.free_armor:
        raise _impossible(profile, f"A {design.hull.name} has armor {design.hull.free_armor} at least.")

    cells: dict[str, Any] = {
        "Armor added": profile.factor("Armor") - design.hull.free_armor,
        "Jump": _drive(profile, System.JUMP),
        "Maneuver": _drive(profile, System.MANEUVER),
        "Power plant": None if "Power plant" in profile.cells else _plant(profile, hull_tons, guesses),
        "Computer": computers.get(profile.character(System.COMPUTER)),
        "Fighter squadrons": profile.factor("Fighter squadrons"),
        "Claimed USP": profile.usp,
        "Scoops": bool(stated.get("Scoops")),
        "Purifier": "yes" if stated.get("Purifier") else None,
        "Frozen watch": bool(stated.get("Frozen watch")),
        "Bridge": design.small_craft and profile.character(System.COMPUTER) == "0",
        **{screen: profile.factor(screen) for screen in SCREENS},
        **{label: int(stated[label]) for label in _WHOLE if label in stated},
        **{label: stated[label] for label in _EXACT if label in stated},
    }
    for weapon, mounts in SPINAL_MOUNTS.items():
        if profile.character(weapon) in mounts:
            cells.setdefault("Spinal mount", Spinal(weapon, profile.character(weapon)))
    cells |= profile.cells
    cells["Bridge"] = design.small_craft and cells["Bridge"]
    if spares := [Spare(system, cells[system]) for system, units in profile.units.items() for _ in range(units - 1)]:
        cells["Spares"] = tuple(Spare(s, Fraction(c) if isinstance(c, int) else c) for s, c in spares)
        guesses["Spares"] = "The battery lines count more than one unit, so each other is taken for a spare like it."
    if design.small_craft and "Bridge" not in profile.cells:
        guesses["Bridge"] = "A USP does not show whether a small craft has one."
    elif design.hull.skims and "Scoops" not in stated and not design.small_craft:
        guesses["Scoops"] = "A USP does not show scoops."
    if "Fuel" not in stated:
        guesses["Fuel"] = "The text gives none, so it has what the rules need."
    return design.edited(cells)


def _drive(profile: Profile, system: System) -> Drive:
    character = profile.character(system)
    return Fraction(character) if character.isdecimal() else character


def _plant(profile: Profile, hull_tons: Fraction, guesses: dict[str, str]) -> Drive:
    """Choose the power plant.

    A letter is a number over 9 or a Book 2 plant, and the digit hides any fraction. The EP tell which.
    """
    character, whole = profile.character(System.POWER), Fraction(profile.factor(System.POWER))
    may_be_lettered = character.isalpha() and ship_tables.hull_takes_letter(character, hull_tons)
    may_be_lettered &= not profile.is_from_shipyard
    if (ep := profile.stated.get("EP")) is not None:
        exact = ep * 100 / hull_tons
        rating = next((r for places in range(5) if abs((r := round(exact, places)) - exact) * hull_tons < 0.1), exact)
        if digit(int(rating)) == character:
            return rating
        if may_be_lettered and rating == ship_tables.lettered_rating(character, hull_tons):
            return character
        guesses["Power plant"] = f"Its {number(ep)} EP would make it {number(rating)}, and the USP says {character}."
    elif may_be_lettered:
        guesses["Power plant"] = f"{character} may be plant {whole} or a Book 2 drive."
    others_lettered = any(profile.character(system).isalpha() for system in (System.JUMP, System.MANEUVER))
    return character if may_be_lettered and others_lettered else whole


def _settled(profile: Profile, guesses: dict[str, str], ship: Ship, berths: int) -> Rebuilt:
    """The design with the crew's digit right, and without the cells that say only what the rules need anyway."""
    design, crew, cells = ship.design, ship.crew, dict[str, Any]()
    wanted, remarks = profile.factor("Crew"), []
    # Shipyard can print the number of crew sections, one for each 1,000 t, in the crew's place.
    is_sections = wanted in (design.tons // 1_000, ceil(design.tons / 1_000)) and design.tons > 1_000
    if profile.is_from_shipyard and "Crew" in profile.stated:
        cells["Claimed USP"] = _in_our_notation(profile, ship)
    elif crew_digit(crew.aboard) != wanted and ("Crew" in profile.stated or is_sections):
        why = "counts crew sections" if is_sections else "does not fit the stated crew"
        remarks.append(f"The USP's crew code, {profile.character('Crew')}, {why}, and was not used.")
    elif crew_digit(crew.aboard) != wanted:
        if wanted > 7:
            raise _impossible(profile, f'"{profile.character("Crew")}" is not a crew code.')
        cells["Crew"] = 10**wanted - 1 if crew_digit(crew.aboard) > wanted else 10**wanted // 10
        guesses["Crew"] = f"The nearest to {crew.aboard:,} that has the USP's crew code, {wanted}."
    if "Crew" not in cells and crew.aboard == crew.needed:
        cells["Crew"] = None
    if "Crew" not in guesses and crew.staterooms == crew.staterooms_usual:
        cells["Staterooms"] = None
    if not design.low_berths or design.low_berths == crew.low_berths_needed:
        cells["Low berths"] = None
    if "Count" not in profile.stated:
        cells["Count"] = berths or 1
        guesses.setdefault("Count", "The text does not say how many.")
    if ship.missiles and not profile.stated.get("Magazine"):
        guesses["Magazine"] = "A USP does not show a magazine."
    if design.fuel == build(replace(design, fuel=None), ship.craft).fuel:
        cells["Fuel"] = None
    design = design.edited(cells)
    return Rebuilt(design, guesses, [*remarks, *_remarks(profile, build(design, ship.craft))])


def _in_our_notation(profile: Profile, ship: Ship) -> str:
    """Shipyard's USP. It gives crew sections for the crew, and a computer with no bridge as one model lower."""
    theirs, ours = {position: profile.character(position) for position in POSITIONS}, characters(ship)
    kept = {"Crew": ours["Crew"]} | ({System.COMPUTER: ours[System.COMPUTER]} if ship.computer_penalty else {})
    return spell(profile.type_code, theirs | kept)


def _remarks(profile: Profile, ship: Ship) -> Iterator[str]:
    if (cargo := profile.stated.get("Cargo")) is not None and abs(gap := ship.cargo - cargo) >= 1:
        why = "Look for a magazine, a purifier, spares or quarters" if gap > 0 else "Look at the guessed cells"
        yield f"The text leaves {tons(cargo)} for cargo and this design {tons(ship.cargo)}. {why}."
    if (passengers := profile.stated.get("Passengers")) and "Staterooms" not in profile.stated:
        yield f"Its {counted(passengers, 'passenger')} have no staterooms yet."
    yield from (f"{extra.what}." for extra in profile.extras if not (extra.tons or extra.mcr))
    yield from profile.remarks
    for part in profile.unused:
        yield f"Not used: {part}."
