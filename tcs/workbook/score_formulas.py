"""The lines that score one hull from its row of the Damage sheet, and those that share out the crews and the berths.

Every price is looked up in the table that the scorer made. A hull's `typed_` lines are its cells as text, and each is
read into a line of the same name without that prefix: a figure, a place among a unit's steps, or UNREAD.
"""

from collections.abc import Collection, Iterator, Sequence

from tcs.damage import fates, loss_tables
from tcs.damage.hull_damage import HULK, SPINAL, STATUSES
from tcs.damage.prices import Charge, Gun, Prices, Unit
from tcs.fleet.design import System, attribute
from tcs.fleet.scenario import Scenario
from tcs.workbook.damage_columns import columns, header
from tcs.workbook.damage_sheet import BOX_FOR_YES, FIRE_CONTROL_OUT, IN_SAFE_AREA, NOT_LOST, SILENCED, STATUS_LETTERS
from tcs.workbook.formula_language import FormulaRow, down, figure, first_of, tidy, words_if
from tcs.workbook.input_formulas import UNREAD, list_item, list_length, typed

CARRIED_OUT = "carried out"
_FATES = {**{status: status for status in STATUSES}, "no life support": HULK}
_YES_OR_NO = ("Tanks lost", "Hangars lost", FIRE_CONTROL_OUT, SILENCED, IN_SAFE_AREA)
_MOST = 1_000_000  # of a count that has no limit of its own


def unit_line(unit: Unit) -> str:
    return attribute(unit.rated) if unit.spare is None else f"spare_{unit.spare + 1}"


def _number(text: str, most: object, *, is_whole: bool = True, blank: str = "0") -> str:
    value = f"VALUE({text})"
    tests = f"{value} >= 0, {value} <= {most}" + (f", {value} == INT({value})" if is_whole else "")
    return f'IF({text} == "", {blank}, IFERROR(IF(AND({tests}), {value}, {UNREAD}), {UNREAD}))'


def _read_unit(unit: Unit, text: str) -> str:
    """A plant's rating now, or else the place of the rating among the unit's steps."""
    if not unit.steps:
        return _number(text, figure(unit.built), is_whole=False, blank=figure(unit.built))
    step = f'IF({text} == "-1", "destroyed", {text})' if "destroyed" in unit.steps else text
    return f'IF({text} == "", 1, IFERROR(MATCH({step}, ALL(steps_{unit_line(unit)}), 0), {UNREAD}))'


def _read_cell(label: str, prices: Prices) -> str:
    """The formula for a cell that is not a rating."""
    text, ship = typed(label), prices.ship
    if label == "Status":
        letters = dict(zip(STATUS_LETTERS, STATUSES, strict=True))
        cases = [
            (f'OR({text} == "{status}", {text} == "{key}")', f'"{_FATES[status]}"') for key, status in letters.items()
        ]
        return first_of([(f'OR({text} == "", {text} == "{NOT_LOST}")', '""'), *cases], UNREAD)
    if label in _YES_OR_NO:
        is_yes = ", ".join(f'{text} == "{word}"' for word in dict.fromkeys(("yes", "Y", BOX_FOR_YES.get(label, "Y"))))
        return first_of([(f'OR({text} == "", {text} == "no")', "0"), (f"OR({is_yes})", "1")], UNREAD)
    if label == "Fuel lost %":
        # A cell that shows 12% may hold 0.12, and 00 may mean 100.
        percent = f'SUBSTITUTE({text}, "%", "")'
        is_doubtful = f'OR({percent} == "00", IFERROR(AND(VALUE({percent}) > 0, VALUE({percent}) < 1), False))'
        return f"IF({is_doubtful}, {UNREAD}, {_number(percent, 100, is_whole=False)})"
    if label.endswith(" factor"):
        group = next(group for group in ship.batteries if label.startswith(group.weapon) and group.housing != "spinal")
        return _number(text, group.factor, blank=str(group.factor))
    limits = {"Bridges lost": ship.bridges} | {charge.label: charge.most for charge in prices.charges}
    return _number(text, limits.get(label, _MOST))


def labels_read(prices: Prices, on_the_sheet: Collection[str]) -> list[str]:
    """The columns that the formulas read for a class. Anything typed in another is left to tcs."""
    ship, priced = prices.ship, [charge.label for charge in prices.charges]
    own = [each.label for each in columns(ship) if each.label in priced or not each.label.endswith(" batteries lost")]
    worn = (label.replace("batteries lost", "factor") for label in priced if label.endswith(" batteries lost"))
    of_play = (*worn, "Crew hits", "Weapon hits", "Missile turns used", FIRE_CONTROL_OUT, SILENCED, IN_SAFE_AREA)
    return list(dict.fromkeys([*own, *(label for label in of_play if label in on_the_sheet)]))


def _reading(prices: Prices, labels: Sequence[str]) -> Iterator[FormulaRow]:
    for label in labels:
        cell = f'IFERROR(INDEX(ALL(damage_cells), row, column_of_{attribute(label)}) & "", "?")'
        yield FormulaRow(typed(label), f'IF(row * column_of_{attribute(label)} == 0, "", {cell})')
    checks = []  # the heading of each cell, and the line that may be UNREAD
    for unit in prices.units:
        if unit.spare is None:
            yield FormulaRow(unit_line(unit), _read_unit(unit, typed(unit.rated)))
        else:
            item = list_item("typed_spares", unit.spare + 1)
            yield FormulaRow(f"{unit_line(unit)}_typed", f'IF({item} == "-", "", {item})')
            is_whole = f'OR(typed_spares == "", {list_length("typed_spares")} == {len(prices.ship.spares)})'
            yield FormulaRow(
                unit_line(unit), f"IF({is_whole}, {_read_unit(unit, f'{unit_line(unit)}_typed')}, {UNREAD})"
            )
        checks.append((header(unit.rated if unit.spare is None else "Spares"), unit_line(unit)))
    for label in labels:
        if label != "Spares" and all(label != unit.rated for unit in prices.units):
            yield FormulaRow(attribute(label), _read_cell(label, prices))
            checks.append((label, attribute(label)))
    yield FormulaRow("unread", first_of([(f"{line} == {UNREAD}", f'"{heading}"') for heading, line in checks]))
    yield FormulaRow("cells_read", " + ".join(f'ONE_IF({typed(label)} != "")' for label in labels))


def _known(name: str, formula: str, caption: str = "", otherwise: str = "0") -> FormulaRow:
    return FormulaRow(name, f'IF(unread == "", {formula}, {otherwise})', caption)


def _cost_of(unit: Unit) -> str:
    line = unit_line(unit)
    return f"costs_{line}[{line}]" if unit.steps else f"({figure(unit.built)} - {line}) * costs_{line}"


def _charged(charge: Charge) -> str:
    return f"{attribute(charge.label)} * costs_{attribute(charge.label)}"


def _step_d(prices: Prices, scenario: Scenario) -> Iterator[FormulaRow]:
    costs: dict[str, list[str]] = {}
    for unit in prices.units:
        costs.setdefault(unit.rated if unit.spare is None else "Spares", []).append(_cost_of(unit))
    turrets = [_charged(charge) for charge in prices.charges if charge.turrets]
    for charge in (charge for charge in prices.charges if not charge.turrets):
        caption = "Bays" if charge.label.endswith(" batteries lost") else charge.label.split()[0]
        costs.setdefault(caption, []).append(_charged(charge))
    if turrets:
        each = loss_tables.MCR_PER_TURRET
        whole_turrets = down(f"({' + '.join(turrets)}) / {each}")
        costs["Turrets"] = [f"{whole_turrets} * {each}"]
    lines = [_known(f"cost_of_{attribute(caption)}", " + ".join(terms), caption) for caption, terms in costs.items()]
    yield from lines
    total = " + ".join(line.name for line in lines) or "0"
    yield FormulaRow("step_d", f"MIN(value, {total})" if scenario.scoring.cap_at_ship_value else total)


def _any_works(prices: Prices, rated: str) -> str:
    """Whether the main unit or a spare is above 0."""
    units = (unit for unit in prices.units if unit.rated == rated)
    return f"OR({', '.join(f'{unit_line(unit)} <= {unit.built}' for unit in units) or 'False'})"


def _can_jump(prices: Prices, scenario: Scenario, labels: Collection[str]) -> str:
    """Whether it can jump, its crew aside, as in `tcs.damage.fates`."""
    tests, rules = ['own_fate == ""', _any_works(prices, System.JUMP), "best_plant >= 1"], scenario.scoring
    if rules.jump_needs_controls:
        tests.append(_any_works(prices, System.COMPUTER))
        tests.append(f"bridges_lost < {prices.ship.bridges}" if "Bridges lost" in labels else "False")
    if rules.jump_needs_fuel:
        most, bare = (figure(prices.most_fuel_lost_to_jump(with_tanks=each)) for each in (True, False))
        at_hand = "SUM(ALL(is_a_tug_left)) > 0" if scenario.design.tugs else "True"
        limit = f"IF(AND({at_hand}, tanks_lost == 0), {most}, {bare})" if "Tanks lost" in labels else bare
        tests.append(f"{'fuel_lost_percent' if 'Fuel lost %' in labels else 0} <= {limit}")
    return f"ONE_IF(AND({', '.join(tests)}))"


def _gun_may_fire(gun: Gun, prices: Prices, labels: Collection[str], scenario: Scenario) -> str:
    tests, lost = list[str](), f"{gun.weapon} batteries lost"
    if gun.is_spinal:
        tests.append(_any_works(prices, SPINAL))
    else:
        tests.append("fire_control_out == 0")
        tests += [f"{attribute(lost)} < {gun.batteries}"] if lost in labels else []
    if not gun.is_spinal and f"{gun.weapon} factor" in labels:
        tests.append(f"OR({attribute(gun.weapon)}_factor > 0, {attribute(lost)} < {gun.batteries - 1})")
    if gun.least_plant:
        tests += ['own_fate == ""', f"{tidy(f'best_plant - {figure(gun.least_plant)}')} >= 0"]
    elif not scenario.combat.hulks_fire:
        tests.append('own_fate == ""')
    if gun.weapon == "Missile" and scenario.design.magazines and prices.ship.missiles:
        tests.append(f"missile_turns_used < {prices.ship.missiles.turns}")
    return f"AND({', '.join(tests)})"


def _may_fire(prices: Prices, labels: Collection[str], scenario: Scenario) -> str:
    """Whether it is in the battle and could attack, if it switched off all else (1982 rule 15B)."""
    if not prices.guns:
        return "0"
    is_silenced = "False"
    if prices.ship.crew.aboard:
        cases = [(f'{typed(SILENCED)} != ""', "silenced > 0")]
        cases += (
            [('typed_crew_hits != ""', f"crew_hits >= {prices.crew_hits_to_silence}")] if "Crew hits" in labels else []
        )
        is_silenced = first_of(cases, f"crew_lost >= {prices.crew_lost_to_silence}")
    starts_safe = scenario.starts_safe(prices.ship.design.role)
    is_safe = f'IF({typed(IN_SAFE_AREA)} == "", {starts_safe}, in_safe_area > 0)'
    guns = ", ".join(_gun_may_fire(gun, prices, labels, scenario) for gun in prices.guns)
    return f'ONE_IF(AND(status == "", NOT({is_silenced}), NOT({is_safe}), OR({guns})))'


def hull_lines(prices: Prices, labels: Sequence[str], scenario: Scenario) -> Iterator[FormulaRow]:
    """The lines for a hull of this class. `labels` are those that it reads."""
    ship = prices.ship
    yield from _reading(prices, labels)
    yield from _step_d(prices, scenario)
    plants = ", ".join(unit_line(unit) for unit in prices.units if unit.rated == System.POWER)
    yield _known("best_plant", f"MAX({plants or 0})")
    is_a_hulk = f"OR(best_plant < {figure(min(1, ship.power))}, {'fuel_lost_percent' if ship.fuel else 0} == 100)"
    own_fate = first_of([('status != ""', "status"), (is_a_hulk, f'"{HULK}"')])
    yield _known("own_fate", own_fate, otherwise='""')
    yield _known("may_fire", _may_fire(prices, labels, scenario))
    yield _known("can_jump", _can_jump(prices, scenario, labels))
    if ship.design.role == "tug":
        yield FormulaRow("is_a_tug_left", 'ONE_IF(own_fate == "")')
    alive = f"{ship.crew.aboard} - crew_lost" if ship.crew.aboard else "0"
    yield _known("crew_alive", f'IF(OR(own_fate == "", own_fate == "{HULK}"), {alive}, 0)')
    yield _known("has_hangars", "1 - hangars_lost" if ship.craft else "0")


def escape_lines(berths: Sequence[tuple[int, int]], scenario: Scenario) -> Iterator[FormulaRow]:
    """The lines that settle who gets away, as in `tcs.damage.fates`.

    They have a row for each hull in the order of what saving it is worth. The row above the first holds what there is
    to share out. `berths` has the number and the size rank of each class that has berths, the smallest first.
    """
    yield FormulaRow("worth", "ROUND((value - step_d) * 10000, 0) * 1000 - rank_by_name")
    yield FormulaRow("who", "MATCH(LARGE(ALL(worth), number), ALL(worth), 0)")
    yield FormulaRow("gets_away", "IF(can_jump[who] > 0, ONE_IF(crew_to_jump[who] <= ABOVE(crew_left)), 0)")
    yield FormulaRow("crew_left", "ABOVE(crew_left) - gets_away * crew_to_jump[who]")
    yield FormulaRow("crew_left", "SUM(ALL(crew_alive))", kind="fleet")
    yield FormulaRow("is_waiting", 'ONE_IF(AND(gets_away == 0, own_fate[who] == ""))')
    own_berths, others = list[str](), list[tuple[str, str]]()
    for kind, size_rank in berths if scenario.scoring.berths_save else ():
        own, free = f"own_berths_{kind}", f"free_berths_{kind}"
        yield FormulaRow(f"offered_{kind}", f"gets_away * has_hangars[who] * berths_for_{kind}[who]")
        yield FormulaRow(own, f"MAX(0, ABOVE({own}) - ONE_IF(AND(is_waiting > 0, kind[who] == {kind})))")
        yield FormulaRow(own, f"SUM(ALL(offered_{kind}))", kind="fleet")
        yield FormulaRow(free, f"ABOVE({free}) - ONE_IF(other_berth == {kind})")
        yield FormulaRow(free, f"MIN(ALL({own}))", kind="fleet")
        own_berths.append(f"ABOVE({own}) - {own}")
        others.append((f"AND(ABOVE({free}) > 0, size_rank[who] <= {size_rank})", str(kind)))
    yield FormulaRow("has_own_berth", " + ".join(own_berths) or "0")
    yield FormulaRow("other_berth", f"IF(is_waiting > has_own_berth, {first_of(others, '0')}, 0)")
    cases = [("is_waiting == 0", f'"{fates.FUNCTIONAL}"'), ("has_own_berth + other_berth > 0", f'"{CARRIED_OUT}"')]
    yield FormulaRow("escape", first_of(cases, f'"{fates.STRANDED}"'))
    yield FormulaRow("carried_carrier", f'ONE_IF(escape == "{CARRIED_OUT}") * has_hangars[who]')


def fate_lines(scenario: Scenario) -> Iterator[FormulaRow]:
    escape = "escape[MATCH(number, ALL(who), 0)]" if scenario.jump else f'"{fates.FUNCTIONAL}"'
    yield FormulaRow("fate", f'IF(own_fate == "", {escape}, own_fate)')
    yield FormulaRow("lost", f'IF(OR(fate == "{fates.FUNCTIONAL}", fate == "{CARRIED_OUT}"), step_d, value)')
    check = words_if('unread != ""', '"check " & unread')
    yield FormulaRow("shown_fate", f'IF(doubt == "", fate, {check})', "Fate")
    yield FormulaRow("shown_lost", words_if('doubt == ""', "lost"), "MCr lost")
