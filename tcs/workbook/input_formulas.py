"""The lines that read a class's cells, and High Guard's tables as lines for them to look things up in.

They take only the plainest spelling, and leave any other to tcs.

`typed_tons` is the cell as it was typed, and `tons` what was read from it: a figure, a place in a table, or UNREAD.
"""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any, NamedTuple

from tcs.fleet import ship_tables
from tcs.fleet.design import AUTO, SCREENS, Mount, System, attribute
from tcs.fleet.parts import SCREEN_TABLES, usual_percent
from tcs.fleet.scenario import PRESETS
from tcs.fleet.weapon_tables import BAYS, HARDPOINTS_PER_BAY, SPINAL_MOUNTS, TURRETS, Weapon
from tcs.workbook.cell_values import CONFIGURATION_CHOICES, amount_read_by, mounts_of
from tcs.workbook.fleet_fields import ROLES, SHIPS, YES_NO
from tcs.workbook.formula_language import FormulaRow, looked_up, of_fleet, table, words_if
from tcs.workbook.labels import HELP, UNIT, Field

# The scenario's keys that a formula reads.
RULES = (
    *("budget_mcr", "tech_level", "pilots", "turn_limit", "design.magazines", "design.min_missile_turns"),
    *("design.whole_turret_batteries", "design.tugs", "design.tug_g", "design.tow"),
)
# And those that no preset has, which may be blank.
RESTRICTIONS = ("design.banned", "design.min_tons", "design.max_tons", "design.max_armor", "max_hulls")
MIXED_KINDS = tuple(kind for kind, housing in TURRETS if housing == "turret" and kind != "particle")
LONGEST_LADDER = max(row.weapons_needed[-1] for row in TURRETS.values())

UNREAD = '"unread"'
SPARES, CRAFT = range(1, 9), range(1, 7)  # the items of each list that are read
_WIDE = 250  # a list is split by padding each item to this length
_LISTS = ("Mixed turret", "Spares", "Carries")
_TABLES = {"Tech level": "levels", "Configuration": "shapes", "Computer": "computers", "Spinal mount": "spinals"}


def short_name(key: str) -> str:
    return key.rpartition(".")[2]


def _spellings(mount: Mount) -> dict[str, None]:
    """As in the drop-down list, with the kind, and without one where that is the usual."""
    is_usual = mount.kind == "beam"
    return dict.fromkeys((str(mount), mount.text(name_kind=True), mount.text(name_kind=not is_usual)))


def _mount(mount: Mount, words: str) -> dict[str, Any]:
    """`by_weapons` has the factor for 1, 2, 3... weapons in a battery, and `by_level` what each tech level adds."""
    if mount.housing == "bay":
        bay = BAYS[mount.kind, mount.size]
        each = {"tons": mount.size, "mcr": bay.mcr, "ep": bay.ep, "level": bay.tech_level, "points": HARDPOINTS_PER_BAY}
        by_weapons, by_level = [0], [bay.factor(level) for level in ship_tables.TECH_LEVELS]
    else:
        row = TURRETS[mount.kind, mount.housing]
        each = {"tons": row.tons, "mcr": row.mcr * mount.size, "ep": row.ep * mount.size}
        each |= {"level": row.tech_level, "points": 1}
        by_weapons = [row.factor(weapons, 0) for weapons in range(1, LONGEST_LADDER + 1)]
        by_level = [row.factor(1, level) - row.factor(1, 0) for level in ship_tables.TECH_LEVELS]
    return {
        "words": words,
        "weapons": 0 if mount.housing == "bay" else mount.size,
        **each,
        "by_weapons": "".join(map(str, by_weapons)).ljust(LONGEST_LADDER, "0"),
        "by_level": "".join(map(str, by_level)),
    }


def _spare_rows() -> Iterator[dict[str, Any]]:
    """All but power plants, which may have any number."""
    none = {"words": "bridge", "tons": 0, "mcr": 0, "percent": 0, "mcr_a_ton": 0}
    yield none
    for name, computer in ship_tables.COMPUTERS.items():
        yield none | {"words": f"computer {name}", "tons": computer.tons, "mcr": computer.mcr}
    for system in SCREENS:
        for factor, screen in SCREEN_TABLES[system].items():
            yield none | {"words": f"{system.lower()} {factor}", "tons": screen.tons, "mcr": screen.mcr}
    for number, maneuver_price in ship_tables.MANEUVER_MCR_PER_TON.items():
        for system, price in ((System.JUMP, Fraction(ship_tables.JUMP_MCR_PER_TON)), (System.MANEUVER, maneuver_price)):
            yield none | {
                "words": f"{system.lower()} {number}",
                "percent": usual_percent(system, number),
                "mcr_a_ton": price,
            }


def _by_tech_level(level: int) -> dict[str, Any]:
    purifier_tons, purifier_mcr = ship_tables.PURIFIERS[max(level, min(ship_tables.PURIFIERS))]
    percents = {"plant": ship_tables.PLANT_PERCENT[level], "armor": ship_tables.ARMOR_PERCENT[level]}
    return {"words": str(level), **percents, "purifier_tons": purifier_tons, "purifier_mcr": purifier_mcr}


def lookups() -> Iterator[FormulaRow]:
    yield from table("levels", [_by_tech_level(level) for level in ship_tables.TECH_LEVELS])
    yield from table("sizes", [size._asdict() for size in ship_tables.SIZES])
    shapes = zip(ship_tables.CONFIGURATIONS.items(), CONFIGURATION_CHOICES, strict=True)
    yield from table(
        "shapes",
        [
            {"words": words, "code": code, "mcr": its.mcr_per_ton, "rock": its.waste_percent, "armor": its.free_armor}
            for (code, its), choice in shapes
            for words in (choice, str(code), its.name)
        ],
    )
    yield from table("maneuvers", [{"mcr": price} for price in ship_tables.MANEUVER_MCR_PER_TON.values()])
    yield from table(
        "computers",
        [{"words": name, "model": int(name[0]), **row._asdict()} for name, row in ship_tables.COMPUTERS.items()],
    )
    yield from table(
        "spinals",
        [
            {"words": f"{weapon.lower()} {letter}", "weapon": str(weapon), "letter": letter, **row._asdict()}
            for weapon, rows in SPINAL_MOUNTS.items()
            for letter, row in rows.items()
        ],
    )
    for weapon in Weapon:
        yield from table(f"{weapon.lower()}s", [_mount(m, words) for m in mounts_of(weapon) for words in _spellings(m)])
    for system in SCREENS:
        yield from table(f"{attribute(system)}s", [row._asdict() for row in SCREEN_TABLES[system].values()])
    yield from table("spares", list(_spare_rows()))
    yield from table(
        "presets",
        [{"words": name, **{short_name(key): its.value(key) for key in RULES}} for name, its in PRESETS.items()],
    )


_TABLES |= {f"{weapon} mount": f"{weapon.lower()}s" for weapon in Weapon}
# These change no class's figures, or are read by formulas of their own.
_NOT_HERE = ("Class", "Type", "Count", "Agility wanted", "Robots", "Squadron", *_LISTS)


class Check(NamedTuple):
    label: str
    line: FormulaRow


def typed(label: str) -> str:
    return f"typed_{attribute(label)}"


def _amount(field: Field) -> str:
    cell, reader = typed(field.label), amount_read_by(field.read)
    tests = [f"{cell} >= 0", f"{cell} <= {reader.most}" if reader else "True"]
    if reader and reader.whole:
        tests.append(f"{cell} == INT({cell})")
    if reader and "%" in reader.units:  # a cell that shows 8% holds 0.08
        tests.append(f"OR({cell} == 0, {cell} > 1)")
    if field.label == "Purifier":  # 1 could mean yes
        tests.append(f"{cell} != 1")
    return f"IF(ISNUMBER({cell}), IF(AND({', '.join(tests)}), {cell}, {UNREAD}), {UNREAD})"


def _choice(cell: str, words: str) -> str:
    """A match is tested again, since MATCH takes * and ? for wildcards."""
    place = f'MATCH({cell} & "", ALL({words}), 0)'
    return f'IFERROR(IF({words}[{place}] == {cell} & "", {place}, {UNREAD}), {UNREAD})'


def _read(field: Field) -> str:
    cell = typed(field.label)
    if field.label in _TABLES:
        read = _choice(cell, f"{_TABLES[field.label]}_words")
    elif field.label == "Role":
        read = f'IF({cell} == "{ROLES[1]}", 1, IF({cell} == "{ROLES[0]}", 0, {UNREAD}))'
    elif field.label == "Purifier":
        read = f'IF({cell} == "yes", "yes", IF({cell} == "no", 0, {_amount(field)}))'
    elif field.choices == YES_NO:
        read = f'IF(OR({cell} == "yes", {cell} == True), 1, IF(OR({cell} == "no", {cell} == False), 0, {UNREAD}))'
    elif field.label == "Magazine":
        read = f'IF(AND({cell} == "{AUTO}", rules_known), "{AUTO}", {_amount(field)})'
    else:
        read = _amount(field)
    return f'IF({cell} == "", {UNREAD if field.required else 0}, {read})'


def _item(cell: str, place: int) -> str:
    return f'TRIM(MID(SUBSTITUTE({cell}, ",", REPT(" ", {_WIDE})), {_WIDE * (place - 1) + 1}, {_WIDE}))'


def _commas(cell: str) -> str:
    return f'(LEN({cell}) - LEN(SUBSTITUTE({cell}, ",", "")))'


def _fits(cell: str, items: range) -> str:
    return f"AND(LEN({cell}) < {_WIDE}, {_commas(cell)} < {len(items)})"


def _digits(text: str) -> str:
    """The whole number that the text is. Anything else is 0, even if this computer would read it as a number."""
    return f'IFERROR(IF(MAX(0, INT(VALUE({text}))) & "" == {text}, VALUE({text}), 0), 0)'


def _spares() -> Iterator[FormulaRow]:
    """A spare is a place in its table, or else the number of a power plant."""
    start = "power plant "
    for n in SPARES:
        item = f"spare_{n}_words"
        yield FormulaRow(item, _item("typed_spares", n))
        yield FormulaRow(f"spare_{n}", f'IF({item} == "", 0, N({_choice(item, "spares_words")}))')
        digits = _digits(f'SUBSTITUTE(MID({item}, {len(start) + 1}, 9), ".", "")')
        decimals = f'IFERROR(LEN({item}) - FIND(".", {item}), 0)'
        is_plant = f'AND(LEFT({item}, {len(start)}) == "{start}", LEN({item}) < {len(start) + 7}, {decimals} < 3)'
        yield FormulaRow(f"spare_{n}_plant", f"IF({is_plant}, {digits} / 10 ** {decimals}, 0)")


def _craft() -> Iterator[FormulaRow]:
    """A craft is a number, and the place of a class that is named exactly."""
    for n in CRAFT:
        item = f"craft_{n}_words"
        yield FormulaRow(item, _item("typed_carries", n))
        number = _digits(f'LEFT({item}, FIND(" ", {item}) - 1)')
        yield FormulaRow(f"craft_{n}_number", f'IF({item} == "", 0, {number})')
        name = f'MID({item}, FIND(" ", {item}) + 1, {_WIDE})'
        yield FormulaRow(f"craft_{n}", f"IF(craft_{n}_number > 0, N({_choice(name, 'name')}), 0)")


def _mixed() -> Iterator[FormulaRow]:
    for kind in MIXED_KINDS:
        cell = "LOWER(typed_mixed_turret)"
        yield FormulaRow(f"mixed_{kind}", f'(LEN({cell}) - LEN(SUBSTITUTE({cell}, "{kind}", ""))) / {len(kind)}')
    yield FormulaRow("mixed_weapons", " + ".join(f"mixed_{kind}" for kind in MIXED_KINDS))


def _list_checks() -> Iterator[Check]:
    letters = " + ".join(f"mixed_{kind} * {len(kind)}" for kind in MIXED_KINDS)
    is_plain = f'LEN(SUBSTITUTE(SUBSTITUTE(typed_mixed_turret, ",", ""), " ", "")) == {letters}'
    tests = {
        "Mixed turret": [
            f'OR(typed_mixed_turret == "", AND({is_plain}, mixed_weapons == {_commas("typed_mixed_turret")} + 1))'
        ],
        "Spares": [_fits("typed_spares", SPARES)]
        + [f'OR(spare_{n}_words == "", spare_{n} + spare_{n}_plant > 0)' for n in SPARES],
        "Carries": [_fits("typed_carries", CRAFT)] + [f'OR(craft_{n}_words == "", craft_{n} > 0)' for n in CRAFT],
    }
    for label, each in tests.items():
        yield Check(label, FormulaRow(f"{attribute(label)}_read", f"IF(AND({', '.join(each)}), 0, {UNREAD})"))


def _pairing_checks() -> Iterator[Check]:
    """The cells that cannot be worked out without another, as in `tcs.fleet.design`."""
    tests = [("Tons", "N(tons) > 0")]
    tests.append(("Launch tubes", "OR(N(launch_tubes) == 0, craft_1 > 0, N(launch_tube_size) > 0)"))
    tests += [
        (f"{drive} drive %", f"OR(N({drive.lower()}_drive_percent) == 0, N({drive.lower()}) > 0)")
        for drive in ("Jump", "Maneuver")
    ]
    tests.append(
        ("Mixed turret count", 'OR(typed_mixed_turret_count == "", (N(mixed_turret_count) > 0) == (mixed_weapons > 0))')
    )
    for weapon in Weapon:
        mount, count, batteries = (f"N({weapon.lower()}_{word})" for word in ("mount", "count", "batteries"))
        each = looked_up(f"{weapon.lower()}s_weapons", mount)
        possible = f"IF({each} == 0, {batteries} == {count}, AND({batteries} > 0, {batteries} <= {count} * {each}))"
        tests.append((f"{weapon} mount", f"OR({mount} > 0, {count} == 0)"))
        tests.append((f"{weapon} count", f"OR({mount} == 0, {count} > 0)"))
        tests.append((f"{weapon} batteries", f'OR({typed(f"{weapon} batteries")} == "", {possible})'))
    for label, test in tests:
        yield Check(label, FormulaRow(f"{attribute(label)}_paired", f"IF({test}, 0, {UNREAD})"))


def rules_in_force() -> Iterator[FormulaRow]:
    """The scenario's values: those of the Rules sheet, unless the Scenario cell has been changed to another preset."""
    is_the_sheet = 'OR(scenario_cell == "", scenario_cell == rules_name, scenario_cell == rules_written_for)'
    yield of_fleet("preset", f"IF({is_the_sheet}, 0, {_choice('scenario_cell', 'presets_words')})")
    tests = ["ISNUMBER(preset)"]
    for name in map(short_name, RULES):
        value = f"IF(N(preset) > 0, presets_{name}[preset], sheet_{name})"
        yield of_fleet(f"rule_{name}", f'IF({value} == "yes", True, IF({value} == "no", False, {value}))')
        alike = (
            f"rule_{name} == {each}"
            for each in (('"proportional"', '"drive-table"') if name == "tow" else ("True", "False"))
        )
        is_a_number = name not in ("tow", "magazines", "whole_turret_batteries", "tugs")
        tests.append(f"ISNUMBER(rule_{name})" if is_a_number else f"OR({', '.join(alike)})")
    for name in map(short_name, RESTRICTIONS):
        yield of_fleet(f"rule_{name}", f'IF(N(preset) > 0, "", sheet_{name})')
    yield of_fleet("bans", '"," & SUBSTITUTE(SUBSTITUTE(LOWER(rule_banned), " ", ""), ";", ",") & ","')
    yield of_fleet("rules_known", f"AND({', '.join(tests)}, N(rule_tug_g) > 0)")


def reading() -> Iterator[FormulaRow]:
    yield from rules_in_force()
    yield FormulaRow("name", f'IF(OR(typed_name == "{UNIT}", typed_name == "{HELP}"), "", TRIM(typed_name))')
    needed = " & ".join(typed(field.label) for field in SHIPS if field.required and field.label != "Class")
    yield FormulaRow("is_begun", f'AND(typed_name != "{UNIT}", typed_name != "{HELP}", {needed} != "")')
    yield FormulaRow("count", f'IF(typed_count == "", 1, {_amount(SHIPS["Count"])})')
    yield from (*_mixed(), *_spares(), *_craft())
    fields = [field for field in SHIPS if field.label not in _NOT_HERE and not field.label.startswith("Claimed")]
    checks = [Check(field.label, FormulaRow(attribute(field.label), _read(field))) for field in fields]
    checks += [*_list_checks(), *_pairing_checks()]
    yield from (check.line for check in checks)
    yield from table("checks", [{"label": check.label} for check in checks])
    first_unread = f"MATCH({UNREAD}, DOWN({checks[0].line.name}, {checks[-1].line.name}), 0)"
    yield FormulaRow("own_unread", words_if("is_begun", f'IFERROR(checks_label[{first_unread}], "")'))
