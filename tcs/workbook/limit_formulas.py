"""The lines that the Ships sheet shows: each class's figures, the fleet's, and a few words on what is over a limit.

They never say that a fleet is legal. There are more rules than these, and only tcs judges.
"""

from collections.abc import Iterator

from tcs.fleet import ship_tables, weapon_tables
from tcs.fleet.design import SCREENS, attribute
from tcs.fleet.fleet_rules import FITTINGS, WEAPONS
from tcs.fleet.ship import ARCHITECTS_FEE, LATER_HULLS_PAY
from tcs.fleet.weapon_tables import KINDS, WEAPON_ORDER
from tcs.workbook.fleet_fields import CLASS_FIGURES, FAULTS, FLEET_FIGURES
from tcs.workbook.formula_language import (
    UNKNOWN,
    FormulaRow,
    figure,
    looked_up,
    of_fleet,
    straight_line,
    tidy,
    words_if,
)
from tcs.workbook.input_formulas import MIXED_KINDS

OVER, SHORT = " over", " short"  # by which the fleet's figures are made red


def _shown(figure: str) -> str:
    """A figure for a few words: to two decimals, but never 0."""
    return f"MAX(0.01, ROUND({figure}, 2))"


def _faults() -> Iterator[tuple[str, str, str]]:
    """The label of each cell that may be at fault, the test, and the words."""
    level = f"(tech_level + {ship_tables.TECH_LEVELS[0] - 1})"
    yield "Tons", "tons_left < 0", f'{_shown("0 - tons_left")} & " t too few"'
    yield "Power plant", "ep_left < 0", f'{_shown("0 - ep_left")} & " EP short"'
    yield "Power plant", f"power_plant < MIN(MAX(jump, maneuver), {ship_tables.TOP_DRIVE_NUMBER})", '"below a drive"'
    yield "Hardpoints", "hardpoints_left < 0", '(0 - hardpoints_left) & " too few"'
    yield "Tech level", f"IF(rules_known, {level} > rule_tech_level, False)", '"the limit is " & rule_tech_level'
    yield "Armor added", f"armor_added > {level}", f'"the limit is " & {level}'
    yield "Fuel", f"{tidy('plant_fuel - fuel_tons')} > 0", '"too little for the plant"'
    yield (
        "Computer",
        f"{looked_up('computers_model', 'computer')} < sizes_least_computer[size]",
        '"too small for the hull"',
    )
    too_small = f"{looked_up('computers_highest_jump', 'computer')} < MIN(jump, {ship_tables.TOP_DRIVE_NUMBER})"
    yield "Computer", f"AND(drop_tanks == 0, {too_small})", '"too small for the jump"'
    wanted = "MAX(rule_turn_limit, rule_min_missile_turns)"
    runs_out = f"IF(rules_known, AND(rule_magazines, fired > 0, N(turns) < {wanted}), False)"
    yield "Magazine", runs_out, f'"under " & {wanted} & " turns"'
    levels = {"Computer": "computers_tech_level", "Spinal mount": "spinals_tech_level"}
    levels |= {screen: f"{attribute(screen)}s_tech_level" for screen in SCREENS}
    levels |= {f"{weapon} mount": f"{weapon.lower()}s_level" for weapon in WEAPON_ORDER}
    for label, line in levels.items():
        needed = looked_up(line, attribute(label))
        yield label, f"{needed} > {level}", f'"needs tech level " & {needed}'
    for weapon in WEAPON_ORDER:
        each, turrets, batteries = (f"{weapon.lower()}_{word}" for word in ("each", "count", "in_use"))
        is_split = f"AND(rule_whole_turret_batteries == True, MOD({turrets}, {batteries}) > 0)"
        words = f'{turrets} & " turrets do not divide by " & {batteries}'
        yield f"{weapon} batteries", f"IF(AND(rules_known, {each} > 0), {is_split}, False)", words
        most = weapon_tables.MOST_TURRETS_IN_A_BATTERY
        yield f"{weapon} batteries", f"{turrets} > {most} * {batteries}", f'"over {most} turrets in each"'


def _banned() -> Iterator[tuple[str, str, str]]:
    """The same for the scenario's caps and bans, as in `tcs.fleet.fleet_rules`."""
    for label, figure_, sign, cap in (
        ("Tons", "tons", "<", "rule_min_tons"),
        ("Tons", "tons", ">", "rule_max_tons"),
        ("Armor added", "armor_added + shapes_armor[configuration]", ">", "rule_max_armor"),
    ):
        words = f'"the {"least" if sign == "<" else "most"}{" in all" if "armor" in cap else ""} is " & {cap}'
        yield label, f"IF(ISNUMBER({cap}), {figure_} {sign} {cap}, False)", words
    spinal = looked_up("spinals_weapon", "spinal_mount", '""')
    tests = [
        ("drop tanks", "Drop tanks", "drop_tanks > 0"),
        ("planetoids", "Configuration", "shapes_armor[configuration] > 0"),
        ("buffered planetoids", "Configuration", f"shapes_code[configuration] == {ship_tables.BUFFERED}"),
        ("carried craft", "Carries", "craft_1 > 0"),
        ("riders", "Jump", f"AND(jump == 0, tons >= {ship_tables.SMALL_CRAFT_UNDER})"),
        ("small craft", "Tons", f"tons < {ship_tables.SMALL_CRAFT_UNDER}"),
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
            tests += [(each, "Spinal mount", f'{spinal} == "{weapon}"') for each in (ban, f"spinal {name}")]
    for ban, label, test in tests:
        yield label, f'IF(IFERROR(FIND(",{ban.replace(" ", "")},", bans), 0) > 0, {test}, False)', '"banned"'


def _said(faults: Iterator[tuple[str, str, str]]) -> str:
    return " & ".join(words_if(test, f'"{label}: " & {words} & ". "') for label, test, words in faults)


def marked_labels() -> list[str]:
    """The labels whose cells turn red when the words on a class name them."""
    return list(dict.fromkeys(label for label, _, _ in (*_faults(), *_banned())))


def _class_figures() -> Iterator[FormulaRow]:
    turns = f'IF(fired == 0, "", IF(rules_known, IF(rule_magazines, turns, "no limit"), "{UNKNOWN}"))'
    figures = ("usp", "total_mcr", "tons_left", "ep_left", "hardpoints_left", "aboard", "agility", turns)
    for label, formula in zip(CLASS_FIGURES, figures, strict=True):
        yield FormulaRow(shown(label), words_if("is_begun", f'IF(is_known, {formula}, "{UNKNOWN}")'))
    yield of_fleet("is_restricted", 'OR(bans != ",,", COUNT(rule_min_tons, rule_max_tons, rule_max_armor) > 0)')
    yield FormulaRow("banned", words_if("AND(is_known, is_restricted)", _said(_banned())))
    yield FormulaRow("faults", words_if("is_known", f"TRIM(banned & {_said(_faults())})"))
    cause = 'IF(own_unread != "", "See " & own_unread, IF(is_read, "See Carries", "See the labels"))'
    yield FormulaRow(shown(FAULTS), words_if("is_begun", f'IF(is_known, faults, {cause} & ", or ask tcs")'))


def _towing() -> str:
    """What one tug tows, as in `tcs.fleet.fleet_rules`."""
    by_g = f"tons * MIN(maneuver, {ship_tables.TOP_DRIVE_NUMBER}) / rule_tug_g"
    by_drives = f"100 * maneuver_tons / {straight_line(ship_tables.maneuver_percent, 'rule_tug_g')}"
    by_tables = f"IF(MIN(maneuver, power_plant) < rule_tug_g, 0, MIN({by_drives}, power_plant * tons / rule_tug_g))"
    return f'MAX(0, IF(rule_tow == "drive-table", {by_tables}, {by_g}) - tons)'


def _fleet_figures() -> Iterator[FormulaRow]:
    yield FormulaRow("named", 'IF(typed_name == "", "", 1)')
    yield FormulaRow("is_in_doubt", "N(AND(is_begun, count != 0, NOT(AND(is_known, ISNUMBER(count)))))")
    yield FormulaRow("hulls", "IF(is_known, N(count), 0)")
    paid = f"({figure(1 + ARCHITECTS_FEE)} + {figure(LATER_HULLS_PAY)} * (hulls - 1))"
    yield FormulaRow("class_cost", f"IF(hulls > 0, total_mcr * {paid}, 0)")
    yield FormulaRow("class_pilots", "IF(hulls > 0, hulls * pilots, 0)")
    yield FormulaRow("class_tow", f"IF(AND(hulls > 0, rules_known), hulls * (role * {_towing()} - drop_tanks), 0)")
    yield of_fleet("fleet_is_known", "AND(SUM(ALL(is_in_doubt)) == 0, COUNT(ALL(named)) == names, labels_are_known)")
    cost, pilots, tow = map(shown, FLEET_FIGURES)
    yield of_fleet(cost, f'IF(fleet_is_known, SUM(ALL(class_cost)), "{UNKNOWN}")')
    yield of_fleet(pilots, f'IF(fleet_is_known, SUM(ALL(class_pilots)), "{UNKNOWN}")')
    yield of_fleet(tow, f'IF(AND(fleet_is_known, rules_known), {tidy("SUM(ALL(class_tow))")}, "{UNKNOWN}")')
    for name, limit, unit in ((cost, "rule_budget_mcr", "MCr "), (pilots, "rule_pilots", "")):
        over = f"{name} - {limit}"
        margin = f'IF({tidy(over)} > 0, {_shown(over)} & "{OVER}", ROUND({limit} - {name}, 2) & " left")'
        words = words_if(f"ISNUMBER({name})", f'": " & {margin}')
        if name == pilots:
            more = "SUM(ALL(hulls)) - rule_max_hulls"
            words += " & " + words_if(
                "ISNUMBER(rule_max_hulls)", words_if(f"{more} > 0", f'"; hulls: " & ({more}) & "{OVER}"')
            )
        yield of_fleet(
            f"{name}_words", f'IF(rules_known, "{unit}of " & {limit} & {words}, "Only tcs knows these rules")'
        )
    short = (
        f'IF({tow} < 0, "t: the tugs are " & {_shown(f"0 - {tow}")} & " t{SHORT}", "t more drop tanks could be towed")'
    )
    yield of_fleet(
        f"{tow}_words", words_if(f"ISNUMBER({tow})", f'IF(rule_tugs, {short}, "t, but these rules need no tugs")')
    )


def shown(label: str) -> str:
    """The line behind one of the Ships sheet's rows of formulas."""
    return f"shown_{attribute(label.removeprefix('# '))}"


def limits() -> Iterator[FormulaRow]:
    yield from (*_class_figures(), *_fleet_figures())
    yield FormulaRow("place_if_named", 'IF(name == "", "", place)')
    yield FormulaRow("classes", 'IFERROR(name[SMALL(ALL(place_if_named), place)], "")')
