"""The lines that hold one class to the rules, as `tcs.fleet` does. A test holds the two to the same verdicts.

A fault reads "Label: words." and advice "Label? Words." The Ships sheet colours a cell by its label and that mark, and
the faults are counted by their colons.
"""

from collections.abc import Iterable, Iterator
from functools import partial

from tcs.fleet import crew, ship_tables, weapon_tables
from tcs.fleet.ban_rules import FITTINGS, WEAPONS
from tcs.fleet.design import DRIVES, SCREENS, System, attribute
from tcs.fleet.hull_rules import CREW_TOLERANCE
from tcs.fleet.parts import usual_percent
from tcs.fleet.weapon_tables import KINDS, TURRETS, WEAPON_ORDER
from tcs.workbook.formula_language import (
    FormulaRow,
    down,
    figure,
    first_of,
    in_figures,
    looked_up,
    of_fleet,
    straight_line,
    tidy,
    words_if,
)
from tcs.workbook.input_formulas import CRAFT, MIXED_KINDS, SPARE_SYSTEMS, SPARES, for_letter, is_banned

Check = tuple[str, str, str]  # the label of the cell at fault, the test that fails, and the words

_TOP = ship_tables.TOP_DRIVE_NUMBER
_MODEL = looked_up("computers_model", "computer")


def _judged(name: str, formula: str) -> FormulaRow:
    return FormulaRow(name, words_if("is_judged", formula))


def _said(checks: Iterable[Check], mark: str = ":") -> str:
    return " & ".join(words_if(test, f'"{label}{mark} " & {words} & ". "') for label, test, words in checks)


def _first_said(checks: Iterable[Check]) -> str:
    return first_of([(test, f'"{label}: " & {words} & ". "') for label, test, words in checks])


def _with_tanks_on() -> Iterator[FormulaRow]:
    """What the drives can do with the drop tanks on, as in `tcs.fleet.ship`."""
    yield _judged("tonnage", "tons + drop_tanks")
    by_size = {
        "jump": f"{down('100 * jump_tons / tonnage')} - 1",
        "maneuver": down("(100 * maneuver_tons / tonnage + 1) / 3"),
        "power_plant": down("power_plant * tons / tonnage"),
    }
    for drive, formula in by_size.items():
        rating = f"IF({drive}_letter > 0, {for_letter('lettered_ratings', drive, 'tonnage')}, {formula})"
        yield _judged(f"{drive}_loaded", f"IF(drop_tanks > 0, MAX(0, MIN(INT({drive}), {rating})), INT({drive}))")
    limit = "levels_jump[tech_level]"
    is_oversize = f"AND(drop_tanks > 0, jump_letter == 0, 0 < {limit}, {limit} < jump, jump_loaded <= {limit})"
    yield _judged("jump_is_oversize", is_oversize)
    yield _judged("usable_jump", f"IF(jump_is_oversize, {limit}, MIN(jump, {_TOP}))")


def _hull() -> Iterator[Check]:
    yield "Tons", "tons_left < 0", f'{in_figures("(0 - tons_left)")} & " t too few"'
    yield "Tons", "hardpoints_left < 0", '"short of hardpoints by " & (0 - hardpoints_left)'
    is_dispersed = f"shape == {ship_tables.DISPERSED}"
    yield "Armor added", f"AND(armor_added > 0, {is_dispersed})", '"a dispersed structure can have none"'
    yield "Scoops", "AND(scoops > 0, shapes_skims[configuration] == 0)", '"only configurations 1 to 6 can have them"'
    yield "Drop tanks", "AND(drop_tanks > 0, NOT(has_jump_drive))", '"it has no jump drive"'
    is_a_pebble = "AND(is_small, shapes_armor[configuration] > 0, NOT(rule_planetoid_small_craft))"
    yield "Configuration", is_a_pebble, f'"a planetoid needs {ship_tables.SMALL_CRAFT_UNDER} t"'


def _people() -> Iterator[Check]:
    yield "Crew", f"{tidy(f'needed - aboard - needed * {figure(CREW_TOLERANCE)}')} > 0", '"it needs " & needed'
    rooms = "IF(OR(is_small, is_large, rule_single_stateroom), usual_rooms, people / 2)"
    yield "Staterooms", f"rooms < {rooms}", f'"it needs " & {rooms}'
    yield "Couches", "seats < seats_needed", '"it needs " & seats_needed'
    yield "Low berths", "berths < berths_needed", '"the frozen watch needs " & berths_needed'
    yield "Robots", "robots > 0", '"none is allowed"'


def _drives() -> Iterator[Check]:
    yield "Jump", "AND(is_small, has_jump_drive)", f'"a jump drive needs {ship_tables.SMALL_CRAFT_UNDER} t"'
    for system in DRIVES:
        drive = attribute(system)
        is_refused = f"OR(NOT(rule_lettered_drives), {for_letter('lettered_fits', drive)} == 0)"
        words = 'IF(rule_lettered_drives, "its hull cannot take that letter", "these rules allow no lettered drive")'
        yield system, f"IF({drive}_letter > 0, {is_refused}, False)", words
        if system is not System.POWER:
            yield system, f"{drive} > {_TOP}", f'"the limit is {_TOP}"'
            percent = f"{drive}_drive_percent"
            least = straight_line(partial(usual_percent, system), drive)
            is_wrong = f"AND({percent} > 0, OR({percent} < {least}, {percent} != INT({percent})))"
            yield f"{system} drive %", is_wrong, f'"it must be whole, and at least " & {least}'
    yield "Power plant", "power_plant < least_plant", '"its drives need " & least_plant'
    is_fractional = "AND(power_plant != INT(power_plant), NOT(rule_fractional_power))"
    yield "Power plant", is_fractional, '"it must be whole"'
    yield "Power plant", "ep_left < 0", f'{in_figures("(0 - ep_left)")} & " EP short"'
    is_out_of_reach = "AND(NOT(ISNUMBER(power_plant_chosen)), agility_wanted > maneuver)"
    yield "Agility wanted", is_out_of_reach, '"no plant gives more than its maneuver"'
    for_a_day = f"MAX({ship_tables.LEAST_SMALL_CRAFT_FUEL}, plant_fuel / {ship_tables.DAYS_OF_FUEL})"
    least = f"IF(AND(is_small, by_the_errata), {for_a_day}, plant_fuel)"
    yield "Fuel", f"{tidy(f'{least} - fuel_tons')} > 0", f'"its plant needs " & {in_figures(least)} & " t"'


def _computer() -> Iterator[Check]:
    is_special = f"{looked_up('computers_is_plain', 'computer', '1')} == 0"
    yield "Computer", f"AND(is_small, {is_special})", '"a small craft needs a plain model"'
    yield "Computer", "AND(is_small, computer == 0, OR(weapon_types > 0, bridge == 0))", '"it needs one"'
    least = "sizes_least_computer[size]"
    yield "Computer", f"{_MODEL} < {least}", f'"its hull needs model " & {least}'
    is_too_small = f"AND(NOT(is_small), {looked_up('computers_highest_jump', 'computer')} < usable_jump)"
    yield "Computer", is_too_small, '"its jump needs model " & usable_jump'


def _spare_fault(n: int) -> str:
    """Whether a spare is better than its main unit, or is one that the class may not have."""
    spare, plant = f"spare_{n}", f"spare_{n}_plant"
    mains = {System.BRIDGE: "IF(is_small, bridge, 1)", System.COMPUTER: _MODEL}
    cases = [
        (f"spares_system[{spare}] == {place}", mains.get(system) or attribute(system))
        for place, system in enumerate(SPARE_SYSTEMS, 1)
    ]
    is_excused = f"AND(jump_is_oversize, spares_system[{spare}] == {SPARE_SYSTEMS.index(System.JUMP) + 1})"
    faults = (
        f"spares_rating[{spare}] > {first_of(cases, '0')}",
        f"AND(spares_level[{spare}] > level, NOT({is_excused}))",
        f"AND(is_small, spares_is_plain[{spare}] == 0)",
    )
    as_a_plant = f"OR({plant} > power_plant, AND({plant} != INT({plant}), NOT(rule_fractional_power)))"
    return f"IF({spare} > 0, OR({', '.join(faults)}), {as_a_plant})"


def _weapons() -> Iterator[Check]:
    is_short = "AND(rule_magazines, fired > 0, OR_0(turns) < rule_min_missile_turns)"
    yield "Magazine", is_short, '"it must last " & rule_min_missile_turns & " turns"'
    for weapon in WEAPON_ORDER:
        name, most = weapon.lower(), weapon_tables.MOST_TURRETS_IN_A_BATTERY
        turrets, batteries = f"{name}_count", f"{name}_in_use"
        is_split = f"IF({name}_each > 0, AND(rule_whole_turret_batteries, MOD({turrets}, {batteries}) > 0), False)"
        yield f"{weapon} batteries", is_split, f'{turrets} & " turrets do not divide by " & {batteries}'
        yield f"{weapon} batteries", f"{turrets} > {most} * {batteries}", f'"over {most} turrets in each"'
        mounts = [f"{name}_mount > 0", *(f"mixed_{kind} > 0" for kind in MIXED_KINDS if KINDS[kind] is weapon)]
        mounts += [f'spinal_weapon == "{weapon}"'] if weapon in weapon_tables.SPINAL_MOUNTS else []
        if len(mounts) > 1:
            kinds = " + ".join(f"ONE_IF({test})" for test in mounts)
            yield f"{weapon} mount", f"{kinds} > 1", '"a weapon type may have only one kind of mount"'
    yield "Mixed turret", "AND(mixed_weapons > 0, NOT(rule_mixed_turrets))", '"these rules allow none"'
    crowded = ", ".join(f"mixed_{kind} > {TURRETS[kind, 'turret'].most_per_turret}" for kind in MIXED_KINDS)
    is_crowded = f"OR(mixed_weapons > {weapon_tables.MOST_WEAPONS_IN_A_TURRET}, {crowded})"
    yield "Mixed turret", is_crowded, '"a turret cannot hold these"'
    largest = weapon_tables.MIXED_TURRETS_UP_TO_TONS
    yield "Mixed turret", f"AND(mixed_weapons > 0, tons > {largest})", f'"only for ships up to {largest:,} t"'


def _tech_levels() -> Iterator[Check]:
    yield "Tech level", "level > rule_tech_level", '"the limit is " & rule_tech_level'
    yield "Armor added", "armor_added > level", '"the limit is " & level'
    needs = {
        "Computer": looked_up("computers_tech_level", "computer"),
        "Spinal mount": looked_up("spinals_tech_level", "spinal_mount"),
        "Jump": f"IF(OR(jump_is_oversize, jump > {_TOP}), 0, {looked_up('jumps_level', 'jump_chosen')})",
        "Maneuver": f"IF(maneuver > {_TOP}, 0, {looked_up('maneuvers_level', 'maneuver_chosen')})",
        "Purifier": f"ONE_IF(purifiers > 0) * {min(ship_tables.PURIFIERS)}",
        "Low berths": f"ONE_IF(berths > 0) * {crew.LOW_BERTH_TECH_LEVEL}",
        "Emergency low berths": f"ONE_IF(emergency_low_berths > 0) * {crew.LOW_BERTH_TECH_LEVEL}",
    }
    needs |= {screen: looked_up(f"{attribute(screen)}s_tech_level", attribute(screen)) for screen in SCREENS}
    needs |= {f"{each} mount": looked_up(f"{each.lower()}s_level", f"{each.lower()}_mount") for each in WEAPON_ORDER}
    needs["Laser mount"] = (
        f"IF(by_the_errata, {looked_up('lasers_errata_level', 'laser_mount')}, {needs['Laser mount']})"
    )
    levels = {
        kind: [TURRETS[kind, "turret"].least_level(errata=each) for each in (True, False)] for kind in MIXED_KINDS
    }
    in_mixed = (f"ONE_IF(mixed_{kind} > 0) * IF(by_the_errata, {new}, {old})" for kind, (new, old) in levels.items())
    needs["Mixed turret"] = f"MAX({', '.join(in_mixed)})"
    for label, needed in needs.items():
        yield label, f"{needed} > level", f'"it needs tech level " & {needed}'


def _jump_shortfalls(jump: str, *, keep_tanks: bool) -> Iterator[Check]:
    """Why a class cannot make this jump, as in `tcs.fleet.drive_rules`."""
    drive, plant, tonnage = (
        ("jump_loaded", "power_plant_loaded", "tonnage") if keep_tanks else ("jump", "power_plant", "tons")
    )
    tanks_on = words_if("drop_tanks > 0", '" with its tanks on"') if keep_tanks else '""'
    yield "Jump", f"MIN({drive}, usable_jump) < {jump}", f'"it must make jump-" & {jump} & {tanks_on}'
    yield "Power plant", f"{plant} < {jump}", f'"too small for jump-" & {jump} & {tanks_on}'
    tanks = "IF(rule_tanks_count_for_jump, drop_tanks, 0)"
    short = f"({tonnage} * {jump} * {figure(ship_tables.JUMP_FUEL_SHARE)} + plant_fuel - fuel_tons - {tanks})"
    words = f'{in_figures(short)} & " t too little for jump-" & {jump} & {tanks_on}'
    yield "Drop tanks", f'AND({tidy(short)} > 0, {tanks} > 0, typed_fuel == "")', words
    yield "Fuel", f"{tidy(short)} > 0", words


def _keeping_up() -> Iterator[FormulaRow]:
    """The scenario's jump, or else a berth; and its acceleration."""
    for n in CRAFT:
        yield FormulaRow(f"craft_{n}_berths", f"hulls * craft_{n}_number")
    yield _judged("berths_offered", " + ".join(f"SUMIF(ALL(craft_{n}), place, ALL(craft_{n}_berths))" for n in CRAFT))
    yield _judged("cannot_keep", _first_said(_jump_shortfalls("rule_jump", keep_tanks=True)))
    yield _judged("cannot_without", _first_said(_jump_shortfalls("rule_jump", keep_tanks=False)))
    dropping = f'IF(cannot_without == "", {_first_said(_jump_shortfalls("1", keep_tanks=True))}, cannot_without)'
    may_drop = 'AND(cannot_keep != "", drop_tanks > 0, rule_jump_dropping_tanks)'
    cases = [("NOT(rule_tanks_count_for_jump)", "cannot_without"), (may_drop, dropping)]
    yield _judged("cannot_jump", first_of(cases, "cannot_keep"))
    no_berth = '"Count: it cannot make jump-" & rule_jump & ", and the fleet has berths for " & berths_offered & ". "'
    cases = [
        ('OR(cannot_jump == "", berths_offered >= MAX(1, hulls))', '""'),
        ("AND(has_jump_drive, berths_offered == 0)", "cannot_jump"),
    ]
    yield _judged("jump_fault", words_if("rule_jump > 0", first_of(cases, no_berth)))
    tanks_on = words_if("AND(drop_tanks > 0, NOT(rule_tugs))", '" with its tanks on"')
    words = f'"it must make " & rule_maneuver & " G" & {tanks_on}'
    too_slow = (
        (label, f"IF(rule_tugs, {drive}, {drive}_loaded) < rule_maneuver", words)
        for label, drive in (("Maneuver", "maneuver"), ("Power plant", "power_plant"))
    )
    yield _judged("maneuver_fault", _first_said(too_slow))


def _bans() -> Iterator[Check]:
    """The scenario's caps and bans, as in `tcs.fleet.ban_rules`."""
    for label, figure_, sign, cap in (
        ("Tons", "tons", "<", "rule_min_tons"),
        ("Tons", "tons", ">", "rule_max_tons"),
        ("Armor added", "armor_added + shapes_armor[configuration]", ">", "rule_max_armor"),
    ):
        words = f'"the {"least" if sign == "<" else "most"}{" in all" if "armor" in cap else ""} is " & {cap}'
        yield label, f"IF(ISNUMBER({cap}), {figure_} {sign} {cap}, False)", words
    tests = [
        ("drop tanks", "Drop tanks", "drop_tanks > 0"),
        ("planetoids", "Configuration", "shapes_armor[configuration] > 0"),
        ("buffered planetoids", "Configuration", f"shape == {ship_tables.BUFFERED}"),
        ("carried craft", "Carries", "craft_1 > 0"),
        ("riders", "Jump", "NOT(OR(has_jump_drive, is_small))"),
        ("small craft", "Tons", "is_small"),
        ("spares", "Spares", 'spare_1_words != ""'),
        ("spinal mounts", "Spinal mount", "spinal_mount > 0"),
        *((ban, label, f"{attribute(label)} > 0") for ban, label in FITTINGS.items()),
    ]
    for ban, weapon in WEAPONS.items():
        name, mount = weapon.lower(), f"{weapon} mount"
        tests += [(ban, mount, f"{name}_mount > 0")]
        if any(KINDS[kind] is weapon for kind, _ in weapon_tables.BAYS):
            tests += [("bays", mount, f"AND({name}_mount > 0, {name}_each == 0)")]
        tests += [(ban, "Mixed turret", f"mixed_{kind} > 0") for kind in MIXED_KINDS if KINDS[kind] is weapon]
        if weapon in weapon_tables.SPINAL_MOUNTS:
            tests += [(each, "Spinal mount", f'spinal_weapon == "{weapon}"') for each in (ban, f"spinal {name}")]
    for ban, label, test in tests:
        yield label, f"IF({is_banned(ban)}, {test}, False)", '"banned"'


def _advice() -> Iterator[Check]:
    yield "Count", "NOT(ISNUMBER(count))", '"The sheet needs a plain number here"'
    runs_out = "AND(rule_magazines, fired > 0, OR_0(turns) < rule_turn_limit, OR_0(turns) >= rule_min_missile_turns)"
    yield "Magazine", runs_out, '"It lasts " & turns & " of " & rule_turn_limit & " turns"'
    yield "Magazine", "AND(magazine_tons > 0, fired == 0)", '"It has no launcher to feed"'
    is_a_little_short = f"AND(aboard < needed, {tidy(f'needed - aboard - needed * {figure(CREW_TOLERANCE)}')} <= 0)"
    yield "Crew", is_a_little_short, '"It should have " & needed'
    yield "Agility wanted", "AND(ISNUMBER(power_plant_chosen), agility < agility_wanted)", '"It has " & agility'
    yield "Spinal mount", "AND(rule_tugs, role > 0, spinal_mount > 0)", '"A tug starts four turns from the battle"'


def class_rules() -> Iterator[FormulaRow]:
    """The lines `faults` and `advice`, and what they rest on."""
    yield FormulaRow("is_judged", "AND(is_known, rules_known)")
    yield _judged("level", "levels_level[tech_level]")
    yield from (*_with_tanks_on(), *_keeping_up())
    for n in SPARES:
        yield FormulaRow(f"spare_{n}_fault", f'IF(AND(is_judged, spare_{n}_words != ""), ONE_IF({_spare_fault(n)}), 0)')
    has_a_bad_spare = f"SUM(RUN(spare_{SPARES[0]}_fault, spare_{SPARES[-1]}_fault)) > 0"
    spares = ("Spares", has_a_bad_spare, '"each needs a main unit as good, and must be allowed as one"')
    yield of_fleet("is_restricted", 'OR(bans != ",,", COUNT(rule_min_tons, rule_max_tons, rule_max_armor) > 0)')
    yield _judged("ban_faults", words_if("is_restricted", _said(_bans())))
    # One formula could not hold them all.
    groups = {
        "hull_faults": (*_hull(), *_people(), spares),
        "drive_faults": (*_drives(), *_computer()),
        "weapon_faults": _weapons(),
        "level_faults": _tech_levels(),
    }
    yield from (_judged(name, _said(checks)) for name, checks in groups.items())
    yield FormulaRow("faults", " & ".join(["ban_faults", *groups, "jump_fault", "maneuver_fault"]))
    yield _judged("advice", _said(_advice(), "?"))
