"""The lines that work a class out from what was read. They follow `tcs.fleet`, and take every figure from there."""

from collections.abc import Iterator
from typing import NamedTuple

from tcs.fleet import crew, parts, ship_tables, weapon_tables
from tcs.fleet.design import DRIVES, SCREENS, System, attribute
from tcs.fleet.parts import screen_ep
from tcs.fleet.ship_tables import DIGITS
from tcs.fleet.sizing import TON_STEP
from tcs.fleet.usp import POSITIONS
from tcs.fleet.weapon_tables import KINDS, TURRETS, WEAPON_ORDER, Weapon
from tcs.workbook.formula_language import FormulaRow, down, figure, heading, looked_up, straight_line, tidy, up
from tcs.workbook.input_formulas import CRAFT, LONGEST_LADDER, MIXED_KINDS, SPARES, for_letter

_WEAPONS = [weapon.lower() for weapon in WEAPON_ORDER]


class PartFormulas(NamedTuple):
    caption: str
    tons: str = ""
    mcr: str = ""
    ep: str = ""


def _added(terms: Iterator[str] | list[str]) -> str:
    return f"({' + '.join(terms)})"


def _has(weapon: Weapon) -> str:
    """1 if the class has this type of weapon in any mount, and otherwise 0."""
    mixed = "".join(f" + mixed_{kind}" for kind in MIXED_KINDS if KINDS[kind] is weapon)
    spinal = f"ONE_IF(spinal_weapon == '{weapon}')"
    return f"MIN(1, {weapon.lower()}_count + {spinal}{mixed})"


def _when(test: str, name: str, formula: str, caption: str = "") -> FormulaRow:
    return FormulaRow(name, f'IF({test}, {formula}, "")', caption)


def _known(name: str, formula: str, caption: str = "") -> FormulaRow:
    return _when("is_known", name, formula, caption)


def _as_carried() -> Iterator[FormulaRow]:
    """What a carrier needs to know of a class. It must not rest on what that class carries, or it would be a circle."""
    yield FormulaRow("is_read", 'AND(is_begun, own_unread == "", labels_are_known)')
    yield _when("is_read", "spinal_weapon", looked_up("spinals_weapon", "spinal_mount", '""'))
    yield _when("is_read", "weapon_types", _added(map(_has, Weapon)))
    yield _when("is_read", "small_crew", f"MAX(1, weapon_types - {_has(Weapon.SAND)})")
    small_craft_crew = 'IF(is_read, IF(typed_crew != "", crew, IF(craft_1 > 0, "", small_crew)), "")'
    yield FormulaRow(
        "carried_crew", f'IF(ISNUMBER(tons), IF(tons < {ship_tables.SMALL_CRAFT_UNDER}, {small_craft_crew}, 0), "")'
    )
    are_known = ", ".join(f"ISNUMBER({looked_up('carried_crew', f'craft_{n}')})" for n in CRAFT)
    yield FormulaRow("is_known", f"AND(is_read, {are_known})")


def _drive_tons(percent: str) -> str:
    return f"MAX({ship_tables.LEAST_DRIVE_TONS}, tons * {percent} / 100)"


def _ratings() -> Iterator[FormulaRow]:
    """The drives and tanks, with a letter's rating, and with `auto` worked out as in `tcs.fleet.sizing`."""
    for drive in ("jump", "maneuver"):
        yield _known(drive, f"IF({drive}_letter > 0, {for_letter('lettered_ratings', drive)}, {drive}_chosen)")
    yield _known("has_jump_drive", "jump + jump_letter > 0")
    kept = "IF(rule_jump_dropping_tanks, 1, 10 / (10 - rule_jump))"  # tanks that are kept need jump fuel of their own
    needed = f"tons * rule_jump * {figure(ship_tables.JUMP_FUEL_SHARE)} * {kept}"
    is_of_use = "AND(has_jump_drive, rule_tanks_count_for_jump)"
    least_tanks = f"IF({is_of_use}, {up(f'{needed} * {1 / TON_STEP}')} / {1 / TON_STEP}, 0)"
    yield _known("drop_tanks", f"IF(ISNUMBER(drop_tanks_chosen), drop_tanks_chosen, {least_tanks})")
    yield _known("least_plant", f"MIN(MAX(jump, maneuver), {ship_tables.TOP_DRIVE_NUMBER})")
    jump = "IF(rule_tanks_count_for_jump, IF(rule_jump_dropping_tanks, MIN(rule_jump, 1), rule_jump), 0)"
    loaded = f"MAX({jump}, IF(rule_tugs, 0, rule_maneuver))"
    for_tanks = f"IF(drop_tanks > 0, {loaded} * (1 + drop_tanks / tons), 0)"
    needed = f"MAX(least_plant, 100 * total_ep / tons + MIN(agility_wanted, maneuver), {for_tanks})"
    steps = "IF(rule_fractional_power, 100, 1)"
    plant = f"IF(ISNUMBER(power_plant_chosen), power_plant_chosen, {up(f'{needed} * {steps}')} / {steps})"
    rating = for_letter("lettered_ratings", "power_plant")
    yield _known("power_plant", f"IF(power_plant_letter > 0, {rating}, {plant})")


def _unless_lettered(drive: str, what: str, formula: str) -> str:
    """`what` is tons or mcr."""
    return looked_up(f"lettered_{drive}_{what}", f"{drive}_letter", formula)


def _machinery() -> Iterator[FormulaRow]:
    yield _known("is_small", f"tons < {ship_tables.SMALL_CRAFT_UNDER}")
    yield _known("is_large", f"tons > {crew.SECTIONS_OVER_TONS}")
    yield _known("shape", "shapes_code[configuration]")
    yield _known("size", "MATCH(tons, ALL(sizes_from_tons), 1)")
    for drive, usual in (("jump", ship_tables.jump_percent), ("maneuver", ship_tables.maneuver_percent)):
        percent = f"IF({drive}_drive_percent > 0, {drive}_drive_percent, {straight_line(usual, drive)})"
        yield _known(f"{drive}_tons", _unless_lettered(drive, "tons", f"IF({drive} > 0, {_drive_tons(percent)}, 0)"))
    plant_tons = f"IF(power_plant > 0, {_drive_tons('power_plant * levels_plant[tech_level]')}, 0)"
    yield _known("plant_tons", _unless_lettered("power_plant", "tons", plant_tons))
    small = f"MAX({ship_tables.LEAST_SMALL_BRIDGE_TONS}, tons * {figure(ship_tables.SMALL_BRIDGE_SHARE)})"
    large = f"MAX({ship_tables.LEAST_BRIDGE_TONS}, tons * {figure(ship_tables.BRIDGE_SHARE)})"
    yield _known("bridge_tons", f"IF(is_small, {small}, {large})")
    small, large = (
        f"bridge_tons * {figure(ship_tables.SMALL_BRIDGE_MCR_PER_TON)}",
        f"tons * {figure(ship_tables.BRIDGE_MCR_PER_HULL_TON)}",
    )
    yield _known("bridge_mcr", f"IF(is_small, {small}, {large})")
    for n in SPARES:
        percent = f"({looked_up('spares_percent', f'spare_{n}')} + spare_{n}_plant * levels_plant[tech_level])"
        yield _known(f"spare_{n}_drive", f"IF({percent} > 0, {_drive_tons(percent)}, 0)")
    yield _known("spare_drives", f"SUM(RUN(spare_{SPARES[0]}_drive, spare_{SPARES[-1]}_drive))")
    yield _known("spare_bridges", _added(f"ONE_IF(spare_{n} == 1)" for n in SPARES))
    least_fuel = f"ONE_IF(is_small) * {ship_tables.LEAST_SMALL_CRAFT_FUEL}"
    each = f"IF(power_plant_letter > 0, {parts.LETTERED_PLANT_FUEL}, tons * {figure(ship_tables.PLANT_FUEL_SHARE)})"
    yield _known("plant_fuel", f"MAX({least_fuel}, power_plant * {each})")
    jump_fuel = f"IF(drop_tanks > 0, 0, tons * jump * {figure(ship_tables.JUMP_FUEL_SHARE)})"
    yield _known("fuel_tons", f'IF(typed_fuel == "", plant_fuel + {jump_fuel}, fuel)')
    served = f'MAX({ship_tables.LEAST_FUEL_PURIFIED}, IF(purifier == "yes", fuel_tons + drop_tanks, purifier))'
    yield _known("purifiers", f"IF(purifier == 0, 0, {served} / {ship_tables.PURIFIER_SERVES})")


def _weapons() -> Iterator[FormulaRow]:
    yield _known("spinal_tons", looked_up("spinals_tons", "spinal_mount"))
    yield _known("mixed_turrets", "IF(mixed_weapons > 0, MAX(1, mixed_turret_count), 0)")
    for weapon in _WEAPONS:
        yield _known(f"{weapon}_each", looked_up(f"{weapon}s_weapons", f"{weapon}_mount"))
        yield _known(f"{weapon}_in_use", f'IF(typed_{weapon}_batteries == "", {weapon}_count, {weapon}_batteries)')
    mounts = (f"{each}_count * {looked_up(f'{each}s_points', f'{each}_mount')}" for each in _WEAPONS)
    for_spinal = down(f"spinal_tons / {weapon_tables.TONS_PER_HARDPOINT}")
    yield _known("hardpoints", f"{for_spinal} + mixed_turrets + {_added(mounts)}")
    mounts = (f"IF({w}_each == 0, {crew.GUNNERS_PER_BAY} * {w}_count, MIN({w}_count, {w}_in_use))" for w in _WEAPONS)
    yield _known(
        "gunners", f"{down(f'spinal_tons / {crew.SPINAL_TONS_PER_GUNNER}')} + mixed_turrets + {_added(mounts)}"
    )
    yield _known("launchers", "missile_count * missile_each + mixed_missile * mixed_turrets")
    yield _known(
        "fired", f"launchers + ONE_IF(missile_each == 0) * missile_count * {weapon_tables.MISSILES_A_BAY_FIRES}"
    )
    yield _known("loaded", f"IF(launchers > 0, {weapon_tables.TURNS_IN_A_LAUNCHER}, {weapon_tables.TURNS_IN_A_BAY})")
    wanted, step = "MAX(0, MAX(rule_turn_limit, rule_min_missile_turns) - loaded)", figure(TON_STEP)
    enough = f"{up(f'{wanted} * fired / {weapon_tables.MISSILES_PER_MAGAZINE_TON} / {step}')} * {step}"
    yield _known("magazine_tons", f"IF(ISNUMBER(magazine), magazine, IF(rule_magazines, {enough}, 0))")


def _craft() -> Iterator[FormulaRow]:
    rooms = []
    for n in CRAFT:
        yield _known(f"craft_{n}_tons", looked_up("tons", f"craft_{n}"))
        for_small = f"IF(tons > {parts.ROOMY_OVER_TONS}, {parts.SMALL_CRAFT_PERCENT}, 100)"
        percent = f"IF(craft_{n}_tons < {ship_tables.SMALL_CRAFT_UNDER}, {for_small}, {parts.BIG_CRAFT_PERCENT})"
        rooms.append(f"craft_{n}_number * craft_{n}_tons * IF(shape == {ship_tables.DISPERSED}, 100, {percent}) / 100")
    yield _known("hangar_tons", _added(rooms))
    largest_carried = f"MAX(RUN(craft_{CRAFT[0]}_tons, craft_{CRAFT[-1]}_tons))"
    largest = f"IF(launch_tube_size > 0, launch_tube_size, {largest_carried})"
    yield _known("tube_tons", f"launch_tubes * {parts.TUBE_TONS_PER_CRAFT_TON} * {largest}")
    yield _known("carried", _added(f"craft_{n}_number" for n in CRAFT))
    yield _known("craft_crews", _added(f"craft_{n}_number * {looked_up('carried_crew', f'craft_{n}')}" for n in CRAFT))


def _people() -> Iterator[FormulaRow]:
    yield _known(
        "pilots", f"1 + ONE_IF(tons >= {crew.TWO_PILOTS_FROM_TONS}) + ONE_IF(tons > {crew.THREE_PILOTS_OVER_TONS})"
    )
    yield _known("drive_tons", "jump_tons + maneuver_tons + plant_tons + spare_drives")
    yield _known("screens", _added(f"ONE_IF({attribute(screen)} > 0)" for screen in SCREENS))
    medic, navigator = (f"ONE_IF(tons {sign} {crew.OFFICERS_FROM_TONS})" for sign in (">=", ">"))
    officers = f"ONE_IF(has_jump_drive) * ({medic} + {navigator})"
    engineers = (
        f"ONE_IF(tons >= {crew.OFFICERS_FROM_TONS}) * {up(f'drive_tons / {crew.SMALL_SHIP_DRIVE_TONS_PER_ENGINEER}')}"
    )
    service = f"IF(troops > 0, {crew.SERVICE_CREW_WITH_TROOPS}, {crew.SERVICE_CREW}) * tons / {crew.SERVICE_FOR_TONS}"
    command = f"MAX({crew.LEAST_COMMAND}, {up(f'tons / {crew.TONS_PER_COMMAND_POST}')})"
    gunnery = f"IF(weapon_types + screens > 0, 1 + weapon_types + gunners + {crew.CREW_PER_SCREEN} * screens, 0)"
    flight = f"IF(carried > 0, 1 + carried + craft_crews + {crew.CREW_PER_LAUNCH_TUBE} * launch_tubes, 0)"
    # Each post's heads on a small craft, on a small ship and on a large one.
    posts = {
        "Command": ("1", f"pilots + {officers}", command),
        "Engineers": ("0", engineers, f"MAX(1, {up(f'drive_tons / {crew.DRIVE_TONS_PER_ENGINEER}')})"),
        "Gunnery": ("small_crew - 1", "gunners", gunnery),
        "Flight": ("craft_crews", "craft_crews", flight),
        "Service": ("0", "0", up(service)),
    }
    yield heading("Crew")
    for post, (craft, small, large) in posts.items():
        yield _known(post.lower(), f"IF(is_small, {craft}, IF(is_large, {large}, {small}))", post)
    medics = up(f"(SUM(RUN(command, service)) + troops) / {crew.PEOPLE_FOR_A_MEDIC}")
    yield _known("medical", f"IF(AND(is_large, by_the_errata), {medics}, 0)", "Medical")
    yield _known("needed", "SUM(RUN(command, medical))", "Total needed")
    yield _known("aboard", 'IF(typed_crew == "", needed, crew)')
    yield _known("people", "aboard + troops")
    alone = f"IF(is_large, {crew.OFFICERS_ALONE} + ONE_IF(gunnery > 0) + ONE_IF(flight > 0) + ONE_IF(troops > 0), 1)"
    yield _known("usual_rooms", f"IF(is_small, 0, (people + MIN(people, {alone})) / 2)")
    yield _known("rooms", 'IF(typed_staterooms == "", usual_rooms, staterooms)')
    yield _known("seats_needed", f"IF(is_small, MAX(0, people - bridge * {crew.BRIDGE_SEATS}), 0)")
    yield _known("seats", 'IF(typed_couches == "", seats_needed, couches)')
    yield _known("berths_needed", "frozen_watch * INT((people + 1) / 2)")
    yield _known("berths", 'IF(typed_low_berths == "", berths_needed, low_berths)')


def _each(count: str, table: str, place: str) -> tuple[str, str, str]:
    tons, mcr, ep = (f"{count} * {looked_up(f'{table}_{what}', place)}" for what in ("tons", "mcr", "ep"))
    return tons, mcr, ep


def _fittings(count: str, each: ship_tables.Fitting) -> tuple[str, str]:
    return f"{count} * {figure(each.tons)}", f"{count} * {figure(each.mcr)}"


def _mixed_turrets() -> PartFormulas:
    rows = {f"mixed_{kind}": TURRETS[kind, "turret"] for kind in MIXED_KINDS}
    tons = f"MAX({', '.join(f'ONE_IF({name} > 0) * {row.tons}' for name, row in rows.items())})"
    mcr = _added(f"{name} * {figure(row.mcr)}" for name, row in rows.items())
    ep = _added(f"{name} * {row.ep}" for name, row in rows.items())
    return PartFormulas("Mixed turrets", *(f"mixed_turrets * {each}" for each in (tons, mcr, ep)))


def _parts() -> Iterator[PartFormulas]:
    yield PartFormulas(
        "Hull, and any rock", "tons * shapes_rock[configuration] / 100", "tons * shapes_mcr[configuration]"
    )
    armor = "ONE_IF(armor_added > 0) * tons * levels_armor[tech_level] * (1 + armor_added) / 100"
    yield PartFormulas("Armor", armor, f"{armor} * {straight_line(ship_tables.armor_mcr_per_ton, 'armor_added')}")
    yield PartFormulas("Bridge", *(f"IF(is_small, bridge, 1) * bridge_{what}" for what in ("tons", "mcr")))
    maneuver_price = looked_up("maneuvers_mcr", f"MIN(maneuver, {ship_tables.TOP_DRIVE_NUMBER})")
    for caption, drive, size, each in (
        ("Jump drive", "jump", "jump_tons", ship_tables.JUMP_MCR_PER_TON),
        ("Maneuver drive", "maneuver", "maneuver_tons", maneuver_price),
        ("Power plant", "power_plant", "plant_tons", ship_tables.PLANT_MCR_PER_TON),
    ):
        yield PartFormulas(caption, size, _unless_lettered(drive, "mcr", f"{size} * {each}"))
    yield PartFormulas("Computer", *_each("1", "computers", "computer"))
    yield PartFormulas("Fuel", "fuel_tons")
    tanks = f"drop_tanks * {figure(ship_tables.DROP_TANK_MCR_PER_TON)} + {figure(ship_tables.DROP_TANK_FITTINGS_MCR)}"
    yield PartFormulas("Drop tanks", mcr=f"IF(drop_tanks > 0, {tanks}, 0)")
    yield PartFormulas("Scoops", mcr=f"IF(is_small, 0, scoops * tons * {figure(ship_tables.SCOOPS_MCR_PER_HULL_TON)})")
    yield PartFormulas("Purifier", *(f"purifiers * levels_purifier_{what}[tech_level]" for what in ("tons", "mcr")))
    yield PartFormulas("Spinal mount", *_each("1", "spinals", "spinal_mount"))
    yield from (PartFormulas(f"{w.capitalize()} mounts", *_each(f"{w}_count", f"{w}s", f"{w}_mount")) for w in _WEAPONS)
    yield _mixed_turrets()
    yield PartFormulas("Magazine", "magazine_tons")
    for system in SCREENS:
        name, fixed, for_each_ton = (
            attribute(system),
            screen_ep(0, system, 1),
            screen_ep(1, system, 1) - screen_ep(0, system, 1),
        )
        ep = f"{name} * ({figure(fixed)} + tons * {figure(for_each_ton)})" if system is not System.GLOBE else ""
        yield PartFormulas(system, *_each("1", f"{name}s", name)[:2], ep)
    tons, mcr = (_added(looked_up(f"spares_{what}", f"spare_{n}") for n in SPARES) for what in ("tons", "mcr"))
    prices = (looked_up("spares_mcr_a_ton", f"spare_{n}", str(ship_tables.PLANT_MCR_PER_TON)) for n in SPARES)
    drives = _added(f"spare_{n}_drive * {price}" for n, price in zip(SPARES, prices, strict=True))
    yield PartFormulas(
        "Spares",
        f"{tons} + spare_drives + spare_bridges * bridge_tons",
        f"{mcr} + {drives} + spare_bridges * bridge_mcr",
    )
    price = figure(parts.MCR_PER_TON)
    yield PartFormulas(
        "Room for craft", "hangar_tons", f"IF(shape == {ship_tables.DISPERSED}, 0, hangar_tons * {price})"
    )
    yield PartFormulas("Launch tubes", "tube_tons", f"tube_tons * {price}")
    yield PartFormulas("Couches", *_fittings("seats", ship_tables.COUCH))
    cabin = f"IF(by_the_errata, {figure(ship_tables.CABIN_BY_THE_ERRATA.mcr)}, {figure(ship_tables.CABIN.mcr)})"
    yield PartFormulas(
        "Cabins", f"ONE_IF(is_small) * rooms * {figure(ship_tables.CABIN.tons)}", f"ONE_IF(is_small) * rooms * {cabin}"
    )
    yield PartFormulas("Staterooms", *_fittings("ONE_IF(NOT(is_small)) * rooms", ship_tables.STATEROOM))
    yield PartFormulas("Low berths", *_fittings("berths", ship_tables.LOW_BERTH))
    yield PartFormulas("Emergency low berths", *_fittings("emergency_low_berths", ship_tables.EMERGENCY_LOW_BERTH))
    yield PartFormulas("Capacitors", "capacitors", f"capacitors * {ship_tables.CAPACITOR_MCR_PER_TON}")
    yield PartFormulas("Other", "other_tons", "other_cost")


def _totals() -> Iterator[FormulaRow]:
    parts = list(_parts())
    for what, title in (("tons", "Tons"), ("mcr", "Price, MCr"), ("ep", "Energy used, EP")):
        lines = [
            _known(f"part_{place}_{what}", formula, part.caption)
            for place, part in enumerate(parts)
            if (formula := getattr(part, what))
        ]
        yield from (heading(title), *lines)
        yield _known(f"total_{what}", f"SUM(RUN({lines[0].name}, {lines[-1].name}))", "Total")
    yield _known("ep_made", f"tons * power_plant * {figure(ship_tables.EP_PER_TON)}", "Total made")
    yield _known("tons_left", tidy("tons - total_tons - cargo"))
    yield _known("ep_left", tidy("ep_made - total_ep"))
    yield _known("hardpoints_left", f"MAX(1, {down(f'tons / {weapon_tables.TONS_PER_HARDPOINT}')}) - hardpoints")
    yield _known("agility", f"MAX(0, MIN(maneuver, {down(f'ep_left / tons / {figure(ship_tables.EP_PER_TON)}')}))")
    more = down(f"magazine_tons * {weapon_tables.MISSILES_PER_MAGAZINE_TON} / fired")
    yield _known("turns", f'IF(fired > 0, loaded + {more}, "")')


def _digit(value: str) -> str:
    return f'MID("{DIGITS}", MIN({value}, {len(DIGITS) - 1}) + 1, 1)'


def _weapon_digit(weapon: Weapon) -> str:
    """A USP shows the spinal mount, or else the bays or turrets, or else the first such weapon of a mixed turret."""
    name, in_mixed = weapon.lower(), "0"
    for kind in (kind for kind in MIXED_KINDS if KINDS[kind] is weapon):
        factors = "".join(str(TURRETS[kind, "turret"].factor(1, level)) for level in ship_tables.TECH_LEVELS)
        places = (f'IFERROR(FIND("{k}", LOWER(typed_mixed_turret)), 999)' for k in MIXED_KINDS if KINDS[k] is weapon)
        is_first = f'IFERROR(FIND("{kind}", LOWER(typed_mixed_turret)), 0) == MIN({", ".join(places)})'
        in_mixed = f'IF({is_first}, MID("{factors}", tech_level, 1), {in_mixed})'
    weapons = f"MAX(1, MIN({LONGEST_LADDER}, {down(f'{name}_count * {name}_each / {name}_in_use')}))"
    base = f"VALUE(MID({name}s_by_weapons[{name}_mount], {weapons}, 1))"
    factor = f"MIN(9, {base} + VALUE(MID({name}s_by_level[{name}_mount], tech_level, 1)))"
    return f'IF(spinal_weapon == "{weapon}", spinals_letter[spinal_mount], IF({name}_mount > 0, {factor}, {in_mixed}))'


def _usp() -> Iterator[FormulaRow]:
    yield _known("code", 'UPPER(SUBSTITUTE(typed_type, " ", ""))')
    letters = ", ".join(f'ISNUMBER(IFERROR(FIND(MID(code & "XXX", {n}, 1), "IO{DIGITS}"), ""))' for n in (1, 2, 3))
    is_a_code = f'AND(LEN(code) <= 3, {letters}, code != "NO", code != "NIL", code != "0")'
    yield _known("type_code", f'IF({is_a_code}, LEFT(code & "XX", MAX(2, LEN(code))), "XX")')
    characters = {
        "-": '"-"',
        "Size": "sizes_code[size]",
        "Configuration": "shape",
        System.COMPUTER: looked_up("computers_code", "computer"),
        "Crew": 'IF(aboard > 0, LEN(aboard & ""), 0)',
        "Armor": _digit("armor_added + shapes_armor[configuration]"),
    }
    for system in DRIVES:
        letter = f"{attribute(system)}_letter"
        characters[system] = _digit(f"IF({letter} > 0, {letter} + 9, INT({attribute(system)}))")
    for weapon in Weapon:
        yield _known(f"{weapon.lower()}_digit", _weapon_digit(weapon))
        characters[weapon] = f"{weapon.lower()}_digit"
    yield _known(
        "usp", " & ".join(["type_code", *(characters.get(each) or _digit(attribute(each)) for each in POSITIONS)])
    )


def sums() -> Iterator[FormulaRow]:
    for lines in (_as_carried, _ratings, _machinery, _weapons, _craft, _people, _totals, _usp):
        yield from lines()
