"""The lines that read a class's cells, and High Guard's tables as lines for them to look things up in.

They take only the plainest spelling, and leave any other to tcs.

`typed_tons` is the cell as it was typed, and `tons` what was read from it: a figure, a place in a table, or UNREAD.
"""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any, NamedTuple

from tcs.fleet import ship_tables
from tcs.fleet.design import AUTO, DRIVES, SCREENS, Mount, System, attribute
from tcs.fleet.parts import SCREEN_TABLES, lettered_drive, usual_percent
from tcs.fleet.scenario import BANS, NO_LIMIT, PRESETS, SETTINGS
from tcs.fleet.weapon_tables import BAYS, HARDPOINTS_PER_BAY, SPINAL_MOUNTS, TURRETS, Weapon
from tcs.workbook.cell_values import CONFIGURATION_CHOICES, amount_read_by, mounts_of
from tcs.workbook.fleet_fields import ROLES, SHIPS, SIZED_IN_THE_SHEET, YES_NO
from tcs.workbook.formula_language import FormulaRow, first_of, looked_up, of_fleet, table, words_if
from tcs.workbook.labels import HELP, OLD_ASIDES, UNIT, Field

# The scenario's keys that a formula reads.
RULES = (
    *("budget_mcr", "tech_level", "pilots", "jump", "maneuver", "refuelling", "turn_limit"),
    *("design.magazines", "design.min_missile_turns", "design.whole_turret_batteries", "design.mixed_turrets"),
    *("design.fractional_power", "design.tugs", "design.tug_g", "design.tow", "design.jump_dropping_tanks"),
    *("design.lettered_drives", "design.planetoid_small_craft", "design.single_stateroom"),
    *("design.tanks_count_for_jump", "design.errata"),
)
# And those that no preset has, which may be blank.
RESTRICTIONS = ("design.banned", "design.min_tons", "design.max_tons", "design.max_armor", "max_hulls")
MIXED_KINDS = tuple(kind for kind, housing in TURRETS if housing == "turret" and kind != "particle")
LONGEST_LADDER = max(row.weapons_needed[-1] for row in TURRETS.values())

UNREAD = '"unread"'
SPARES, CRAFT = range(1, 9), range(1, 7)  # the items of each list that are read
_WIDE = 250  # a list is split by padding each item to this length
_LISTS = ("Mixed turret", "Spares", "Carries")
# What is read from these is not yet the figure, since it may be a drive's letter or `auto`.
_CHOSEN = (*DRIVES, "Drop tanks")
# The systems that a spare may be of, as they are numbered in the table of spares.
SPARE_SYSTEMS = (System.BRIDGE, System.COMPUTER, *SCREENS, System.JUMP, System.MANEUVER)
_NOT_CLASSES = (UNIT, HELP, *OLD_ASIDES, "Note", "Notes")  # what a column of help may be headed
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
        each["errata_level"] = bay.tech_level
        by_weapons, by_level = [0], [bay.factor(level) for level in ship_tables.TECH_LEVELS]
    else:
        row = TURRETS[mount.kind, mount.housing]
        each = {"tons": row.tons, "mcr": row.mcr * mount.size, "ep": row.ep * mount.size}
        each |= {"level": row.tech_level, "points": 1, "errata_level": row.least_level(errata=True)}
        by_weapons = [row.factor(weapons, 0) for weapons in range(1, LONGEST_LADDER + 1)]
        by_level = [row.factor(1, level) - row.factor(1, 0) for level in ship_tables.TECH_LEVELS]
    return {
        "words": words,
        "weapons": 0 if mount.housing == "bay" else mount.size,
        **each,
        "by_weapons": "".join(map(str, by_weapons)).ljust(LONGEST_LADDER, "0"),
        "by_level": "".join(map(str, by_level)),
    }


def _spare(system: System, choice: object, rating: int, level: int, **figures: object) -> dict[str, Any]:
    """`level` is the tech level that it needs."""
    row = {"words": f"{system.lower()} {choice}".strip(), "system": SPARE_SYSTEMS.index(system) + 1, "rating": rating}
    return row | {"level": level, "is_plain": 1, "tons": 0, "mcr": 0, "percent": 0, "mcr_a_ton": 0} | figures


def _spare_rows() -> Iterator[dict[str, Any]]:
    """All but power plants, which may have any number."""
    yield _spare(System.BRIDGE, "", 1, 0)
    for name, row in ship_tables.COMPUTERS.items():
        is_plain = int(name.isdecimal())
        yield _spare(System.COMPUTER, name, int(name[0]), row.tech_level, tons=row.tons, mcr=row.mcr, is_plain=is_plain)
    for system in SCREENS:
        for factor, screen in SCREEN_TABLES[system].items():
            yield _spare(system, factor, factor, screen.tech_level, tons=screen.tons, mcr=screen.mcr)
    for number, maneuver_price in ship_tables.MANEUVER_MCR_PER_TON.items():
        for system, levels, price in (
            (System.JUMP, ship_tables.JUMP_TECH_LEVEL, ship_tables.JUMP_MCR_PER_TON),
            (System.MANEUVER, ship_tables.MANEUVER_TECH_LEVEL, maneuver_price),
        ):
            yield _spare(system, number, number, levels[number], percent=usual_percent(system, number), mcr_a_ton=price)


def _lettered_tables() -> Iterator[FormulaRow]:
    """Book 2's drives. Each range of hulls has a digit for each letter's rating, and one for whether it fits."""
    letters = ship_tables.LETTERS
    for system in DRIVES:
        drives = (lettered_drive(system, letter) for letter in letters)
        yield from table(f"lettered_{attribute(system)}", [{"tons": each.tons, "mcr": each.mcr} for each in drives])
    just_over = Fraction(1, 1_000_000)
    rows: list[dict[str, Any]] = [
        {
            "from_tons": tons,
            "ratings": "".join(str(ship_tables.lettered_rating(letter, tons)) for letter in letters),
            "fits": "".join(str(int(ship_tables.hull_takes_letter(letter, tons))) for letter in letters),
        }
        for tons in (Fraction(0), *(hull + just_over for hull in ship_tables.LETTERED_DRIVES))
    ]
    yield from table("lettered", rows)


def for_letter(line: str, drive: str, tonnage: str = "tons") -> str:
    """The digit of `lettered_ratings` or `lettered_fits` for a drive's letter in this tonnage."""
    return f"VALUE(MID({line}[MATCH({tonnage}, ALL(lettered_from_tons), 1)], {drive}_letter, 1))"


def _shape(hull: ship_tables.Configuration) -> dict[str, Any]:
    figures = {"mcr": hull.mcr_per_ton, "rock": hull.waste_percent, "armor": hull.free_armor}
    return {**figures, "skims": int(hull.skims), "takes_water": int(hull.takes_water)}


def _by_tech_level(level: int) -> dict[str, Any]:
    purifier_tons, purifier_mcr = ship_tables.PURIFIERS[max(level, min(ship_tables.PURIFIERS))]
    percents = {"plant": ship_tables.PLANT_PERCENT[level], "armor": ship_tables.ARMOR_PERCENT[level]}
    purifier = {"purifier_tons": purifier_tons, "purifier_mcr": purifier_mcr}
    return {"words": str(level), "level": level, "jump": ship_tables.jump_limit(level), **percents, **purifier}


def lookups() -> Iterator[FormulaRow]:
    yield from table("levels", [_by_tech_level(level) for level in ship_tables.TECH_LEVELS])
    yield from table("sizes", [size._asdict() for size in ship_tables.SIZES])
    shapes = zip(ship_tables.CONFIGURATIONS.items(), CONFIGURATION_CHOICES, strict=True)
    yield from table(
        "shapes",
        [
            {"words": words, "code": code, **_shape(its)}
            for (code, its), choice in shapes
            for words in (choice, str(code), its.name)
        ],
    )
    prices = ship_tables.MANEUVER_MCR_PER_TON
    yield from table("maneuvers", [{"mcr": prices[g], "level": ship_tables.MANEUVER_TECH_LEVEL[g]} for g in prices])
    yield from table("jumps", [{"level": level} for level in ship_tables.JUMP_TECH_LEVEL.values()])
    yield from _lettered_tables()
    yield from table(
        "computers",
        [
            {"words": name, "model": int(name[0]), "is_plain": int(name.isdecimal()), **row._asdict()}
            for name, row in ship_tables.COMPUTERS.items()
        ],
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
        [
            {"words": name, "title": its.title, **{short_name(key): its.value(key) for key in RULES}}
            for name, its in PRESETS.items()
        ],
    )


_TABLES |= {f"{weapon} mount": f"{weapon.lower()}s" for weapon in Weapon}
# These change no class's figures, or are read by formulas of their own.
_NOT_HERE = ("Class", "Type", "Count", "Squadron", "Claimed USP", *_LISTS)
_PLAIN_VALUE = "The sheet needs a plain value here"


class Check(NamedTuple):
    label: str
    line: FormulaRow  # which is UNREAD if the check fails
    words: str = _PLAIN_VALUE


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


def _choice(cell: str, words: str, otherwise: str = UNREAD) -> str:
    """A match is tested again, since MATCH takes * and ? for wildcards."""
    place = f'MATCH({cell} & "", ALL({words}), 0)'
    return f'IFERROR(IF({words}[{place}] == {cell} & "", {place}, {otherwise}), {otherwise})'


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
    else:
        cases = [(f"{attribute(field.label)}_letter > 0", "0")] if field.label in DRIVES else []
        if field.label in SIZED_IN_THE_SHEET:
            # A stated Fuel is shared between the plant and the jump, and only tcs can then size the tanks.
            is_simple = 'typed_fuel == ""' if field.label == "Drop tanks" else "True"
            cases.append((f'AND({cell} == "{AUTO}", rules_known, {is_simple})', f'"{AUTO}"'))
        read = first_of(cases, _amount(field))
    return f'IF({cell} == "", {UNREAD if field.required else 0}, {read})'


def list_item(cell: str, place: int) -> str:
    return f'TRIM(MID(SUBSTITUTE({cell}, ",", REPT(" ", {_WIDE})), {_WIDE * (place - 1) + 1}, {_WIDE}))'


def _commas(cell: str) -> str:
    return f'(LEN({cell}) - LEN(SUBSTITUTE({cell}, ",", "")))'


def list_length(cell: str) -> str:
    return f"({_commas(cell)} + 1)"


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
        yield FormulaRow(item, list_item("typed_spares", n))
        yield FormulaRow(f"spare_{n}", f'IF({item} == "", 0, {_choice(item, "spares_words", "0")})')
        digits = _digits(f'SUBSTITUTE(MID({item}, {len(start) + 1}, 9), ".", "")')
        decimals = f'IFERROR(LEN({item}) - FIND(".", {item}), 0)'
        is_plant = f'AND(LEFT({item}, {len(start)}) == "{start}", LEN({item}) < {len(start) + 7}, {decimals} < 3)'
        yield FormulaRow(f"spare_{n}_plant", f"IF({is_plant}, {digits} / 10 ** {decimals}, 0)")


def _craft() -> Iterator[FormulaRow]:
    """A craft is a number, and the place of a class that is named exactly."""
    for n in CRAFT:
        item = f"craft_{n}_words"
        yield FormulaRow(item, list_item("typed_carries", n))
        number = _digits(f'LEFT({item}, FIND(" ", {item}) - 1)')
        yield FormulaRow(f"craft_{n}_number", f'IF({item} == "", 0, {number})')
        name = f'MID({item}, FIND(" ", {item}) + 1, {_WIDE})'
        yield FormulaRow(f"craft_{n}", f"IF(craft_{n}_number > 0, {_choice(name, 'name', '0')}, 0)")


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
            f'OR(typed_mixed_turret == "", AND({is_plain}, mixed_weapons == {list_length("typed_mixed_turret")}))'
        ],
        "Spares": [_fits("typed_spares", SPARES)]
        + [f'OR(spare_{n}_words == "", spare_{n} + spare_{n}_plant > 0)' for n in SPARES],
        "Carries": [_fits("typed_carries", CRAFT)] + [f'OR(craft_{n}_words == "", craft_{n} > 0)' for n in CRAFT],
    }
    examples = {"Mixed turret": "missile, sand", "Spares": "computer 6, bridge", "Carries": "1 Wasp, 10 Bee"}
    for label, each in tests.items():
        line = FormulaRow(f"{attribute(label)}_read", f"IF(AND({', '.join(each)}), 0, {UNREAD})")
        yield Check(label, line, f'Write it as in "{examples[label]}"' + ", with your classes" * (label == "Carries"))


def _pairing_checks() -> Iterator[Check]:
    """The cells that cannot be worked out without another, as in `tcs.fleet.design`."""
    twin = "IFERROR(MATCH(name, ALL(name), 0), place)"
    has_craft = "OR(OR_0(launch_tubes) == 0, craft_1 > 0, OR_0(launch_tube_size) > 0)"
    is_counted = 'OR(typed_mixed_turret_count == "", (OR_0(mixed_turret_count) > 0) == (mixed_weapons > 0))'
    tests = [
        ("Class", f'IF(name == "", False, OR({twin} == place, name[{twin}] != name))', "Give it a name of its own"),
        ("Tons", "OR_0(tons) > 0", _PLAIN_VALUE),
        ("Launch tubes", has_craft, "Fill in Carries or Launch tube size"),
        ("Mixed turret count", is_counted, "Fill in Mixed turret too, or clear both"),
    ]
    for drive in ("Jump", "Maneuver"):
        has_a_number = f"OR(OR_0({drive.lower()}_drive_percent) == 0, OR_0({drive.lower()}_chosen) > 0)"
        tests.append((f"{drive} drive %", has_a_number, f"Type a number under {drive} too"))
    for weapon in Weapon:
        mount, count, batteries = (f"OR_0({weapon.lower()}_{word})" for word in ("mount", "count", "batteries"))
        each = looked_up(f"{weapon.lower()}s_weapons", mount)
        possible = f"IF({each} == 0, {batteries} == {count}, AND({batteries} > 0, {batteries} <= {count} * {each}))"
        is_possible = f'OR({typed(f"{weapon} batteries")} == "", {possible})'
        tests.append((f"{weapon} mount", f"OR({mount} > 0, {count} == 0)", "Choose one, or clear the count"))
        tests.append((f"{weapon} count", f"OR({mount} == 0, {count} > 0)", "Type how many"))
        tests.append((f"{weapon} batteries", is_possible, "Its mounts cannot make so many"))
    for label, test, words in tests:
        yield Check(label, FormulaRow(f"{attribute(label)}_paired", f"IF({test}, 0, {UNREAD})"), words)


def _is_allowed(key: str) -> str:
    """Whether a rule has a value that tcs would take."""
    setting, rule = SETTINGS[key], f"rule_{short_name(key)}"
    if isinstance(setting.default, bool):
        return f"OR({rule} == True, {rule} == False)"
    if setting.choices:
        return f"OR({', '.join(f'{rule} == {choice!r}' for choice in setting.choices)})"
    least, most = setting.within
    is_within = f"IF(ISNUMBER({rule}), AND({rule} >= {least}, {rule} <= {most or rule}), False)"
    return is_within if setting.default is not None else f'OR({rule} == "", {rule} == "{NO_LIMIT}", {is_within})'


def is_banned(ban: str) -> str:
    return f'IFERROR(FIND(",{ban.replace(" ", "")},", bans), 0) > 0'


def rules_in_force() -> Iterator[FormulaRow]:
    """The scenario's values: those of the Rules sheet, unless the Scenario cell has been changed to another preset."""
    is_the_sheet = 'OR(scenario_cell == "", scenario_cell == rules_name, scenario_cell == rules_written_for)'
    yield of_fleet("preset", f"IF({is_the_sheet}, 0, {_choice('scenario_cell', 'presets_words')})")
    for name in map(short_name, RULES):
        value = f"IF(OR_0(preset) > 0, presets_{name}[preset], sheet_{name})"
        yield of_fleet(f"rule_{name}", f'IF({value} == "yes", True, IF({value} == "no", False, {value}))')
    for name in map(short_name, RESTRICTIONS):
        yield of_fleet(f"rule_{name}", f'IF(OR_0(preset) > 0, "", sheet_{name})')
    yield of_fleet("bans", '"," & SUBSTITUTE(SUBSTITUTE(LOWER(rule_banned), " ", ""), ";", ",") & ","')
    known_bans = " + ".join(f"ONE_IF({is_banned(ban)})" for ban in BANS)
    tests = ["ISNUMBER(preset)", f'OR(bans == ",,", {known_bans} == {_commas("bans")} - 1)']
    tests += (_is_allowed(key) for key in (*RULES, *RESTRICTIONS) if key != "design.banned")
    yield of_fleet("rules_known", f"AND({', '.join(tests)})")
    yield of_fleet("by_the_errata", "IF(rules_known, rule_errata, False)")
    keys = enumerate(map(short_name, (*RULES, *RESTRICTIONS)), 1)
    is_as_written = f"AND({', '.join(f'sheet_{name} == rules_as_written[{place}]' for place, name in keys)})"
    titles = [("OR_0(preset) > 0", "presets_title[preset]"), (is_as_written, "title_as_written")]
    yield of_fleet("rules_title", first_of(titles, 'rules_name & ", with other rules"'))


def _columns_in_use() -> Iterator[FormulaRow]:
    is_headed_as_help = ", ".join(f'typed_name == "{heading}"' for heading in _NOT_CLASSES)
    yield FormulaRow("is_aside", f"AND(OR({is_headed_as_help}), NOT(ISNUMBER(typed_tons)))")
    yield FormulaRow("name", 'IF(is_aside, "", TRIM(typed_name))')
    labels = list(SHIPS.by_label)
    cells = f"RUN({typed(labels[1])}, {typed(labels[-1])})"
    yield FormulaRow("is_begun", f'IF(is_aside, False, COUNT({cells}) + COUNTIF({cells}, "?*") > 0)')


def reading() -> Iterator[FormulaRow]:
    yield from (*rules_in_force(), *_columns_in_use())
    yield FormulaRow("count", f'IF(typed_count == "", 1, {_amount(SHIPS["Count"])})')
    for drive in DRIVES:
        place = f'IFERROR(FIND(UPPER({typed(drive)}), "{ship_tables.LETTERS}"), 0)'
        yield FormulaRow(f"{attribute(drive)}_letter", f"IF(LEN({typed(drive)}) == 1, {place}, 0)")
    yield from (*_mixed(), *_spares(), *_craft())
    checks = []
    for field in (field for field in SHIPS if field.label not in _NOT_HERE):
        line = FormulaRow(attribute(field.label) + "_chosen" * (field.label in _CHOSEN), _read(field))
        checks.append(Check(field.label, line, "Fill it in, with a plain value" if field.required else _PLAIN_VALUE))
    checks += [*_list_checks(), *_pairing_checks()]
    yield from (check.line for check in checks)
    yield from table("checks", [{"words": f"{check.label}? {check.words}."} for check in checks])
    first_unread = f"MATCH({UNREAD}, RUN({checks[0].line.name}, {checks[-1].line.name}), 0)"
    yield FormulaRow("own_unread", words_if("is_begun", f'IFERROR(checks_words[{first_unread}], "")'))
