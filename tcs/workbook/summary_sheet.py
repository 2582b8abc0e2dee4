"""The lines that add up the whole fleet and judge it, and the Summary sheet, on which a workbook opens."""

from collections.abc import Iterator
from typing import NamedTuple

from tcs.fleet import ship_tables
from tcs.fleet.design import attribute
from tcs.fleet.fleet import MOST_HULLS
from tcs.fleet.fleet_rules import REFUELLING_SHARE
from tcs.fleet.ship import ARCHITECTS_FEE, LATER_HULLS_PAY
from tcs.workbook import writer
from tcs.workbook.fleet_fields import FAULTS, FLEET_FIGURES, PRICE
from tcs.workbook.formula_language import (
    UNKNOWN,
    FormulaRow,
    Scope,
    cell_at,
    figure,
    first_of,
    in_figures,
    of_fleet,
    straight_line,
    tidy,
    words_if,
)
from tcs.workbook.input_formulas import CRAFT, for_letter
from tcs.workbook.sheets import SUMMARY
from tcs.workbook.writer import NewBook, NewSheet, Style

FAULT_COUNT = '[=0]"No faults";[=1]0" fault";0" faults"'
FINE, BROKEN, ADVICE = "fine", "FAULT", "advice"


def shown(label: str) -> str:
    """The line behind one of the Ships sheet's rows of formulas."""
    return f"shown_{attribute(label.removeprefix('# '))}"


def _class_figures() -> Iterator[FormulaRow]:
    figures = {
        PRICE: "total_mcr",
        "# Tons left": "tons_left",
        "# Energy left": "ep_left",
        "# USP": "usp",
        "# Agility": "agility",
        "# Hardpoints left": "hardpoints_left",
        "# Crew": "aboard",
        "# Missile turns": f'IF(fired == 0, "", IF(rules_known, IF(rule_magazines, turns, "no limit"), "{UNKNOWN}"))',
    }
    for label, formula in figures.items():
        yield FormulaRow(shown(label), words_if("is_begun", f'IF(is_known, {formula}, "{UNKNOWN}")'))
    # A parked class is not judged, so its faults are only advice.
    if_bought = '"Parked, so not counted. " & SUBSTITUTE(faults, ":", "?")'
    cases = [
        ('own_unread != ""', "own_unread"),
        ("NOT(is_read)", '"A label in the first column is not one that the sheet knows."'),
        ("NOT(is_known)", '"Carries? The sheet cannot work out one of those classes."'),
        ('AND(count == 0, faults != "")', f"TRIM({if_bought} & advice)"),
    ]
    yield FormulaRow(shown(FAULTS), words_if("is_begun", first_of(cases, "TRIM(faults & advice)")))


def _towing() -> str:
    """What one tug tows, as in `tcs.fleet.fleet_rules`."""
    by_g = f"tons * MIN(maneuver, {ship_tables.TOP_DRIVE_NUMBER}) / rule_tug_g"
    by_size = {
        "maneuver": f"100 * maneuver_tons / {straight_line(ship_tables.maneuver_percent, 'rule_tug_g')}",
        "power_plant": "power_plant * tons / rule_tug_g",
    }
    largest = []
    for drive, formula in by_size.items():
        hulls = (
            f"{hull} * ONE_IF({for_letter('lettered_ratings', drive, str(hull))} >= rule_tug_g)"
            for hull in ship_tables.LETTERED_DRIVES
        )
        largest.append(f"IF({drive}_letter > 0, MAX({', '.join(hulls)}), {formula})")
    by_tables = f"IF(MIN(maneuver, power_plant) < rule_tug_g, 0, MIN({', '.join(largest)}))"
    return f'MAX(0, IF(rule_tow == "drive-table", {by_tables}, {by_g}) - tons)'


def _totals() -> Iterator[FormulaRow]:
    yield FormulaRow("hulls", "IF(is_known, OR_0(count), 0)")
    yield FormulaRow("is_bought", "ONE_IF(hulls > 0)")
    paid = f"({figure(1 + ARCHITECTS_FEE)} + {figure(LATER_HULLS_PAY)} * (hulls - 1))"
    has_scoops = "AND(shapes_skims[configuration] > 0, OR(scoops > 0, is_small))"
    can_refuel = f'AND({has_scoops}, OR(rule_refuelling != "ocean", shapes_takes_water[configuration] > 0))'
    for name, formula in {
        "cost": f"total_mcr * {paid}",
        "pilots": "hulls * pilots",
        "tanks": "hulls * drop_tanks",
        "towing": f"IF(AND(rules_known, role > 0), hulls * {_towing()}, 0)",
        "tankage": "hulls * (fuel_tons + drop_tanks)",
        "refuelling": f"IF({can_refuel}, class_tankage, 0)",
        "faults": 'LEN(faults) - LEN(SUBSTITUTE(faults, ":", ""))',
    }.items():
        yield FormulaRow(f"class_{name}", f"IF(hulls > 0, {formula}, 0)")
        yield of_fleet(f"fleet_{name}", f"SUM(ALL(class_{name}))")
    yield of_fleet("fleet_hulls", "SUM(ALL(hulls))")
    yield FormulaRow("bought_level", words_if("AND(hulls > 0, is_judged)", "level"))
    yield FormulaRow("bought_turns", words_if("hulls > 0", "turns"))

    yield FormulaRow("is_named", 'ONE_IF(typed_name != "")')
    yield FormulaRow("is_in_doubt", "ONE_IF(AND(is_begun, count != 0, NOT(AND(is_known, ISNUMBER(count)))))")
    yield of_fleet("all_are_reached", "SUM(ALL(is_named)) == names")
    yield of_fleet("fleet_is_known", "AND(SUM(ALL(is_in_doubt)) == 0, all_are_reached, labels_are_known)")
    cost, pilots, tow = map(shown, FLEET_FIGURES)
    yield of_fleet(cost, f'IF(fleet_is_known, fleet_cost, "{UNKNOWN}")')
    yield of_fleet(pilots, f'IF(fleet_is_known, fleet_pilots, "{UNKNOWN}")')
    yield of_fleet("limits_are_known", "AND(fleet_is_known, rules_known)")
    yield of_fleet(tow, f'IF(limits_are_known, {tidy("fleet_towing - fleet_tanks")}, "{UNKNOWN}")')
    spare = "(rule_budget_mcr - fleet_cost)"
    words = f'IF({tidy(spare)} < 0, {in_figures(f"(0 - {spare})")} & " over", {in_figures(spare)} & " left")'
    yield of_fleet("money_left", f'IF(limits_are_known, "MCr" & {words}, "{UNKNOWN}")')


class Limit(NamedTuple):
    """One of the scenario's limits, as formulas."""

    name: str
    words: str
    is_broken: str
    is_of_the_fleet: bool = True  # or else its faults are counted class by class
    is_unwise: str = "False"

    @property
    def line(self) -> str:
        return f"limit_{attribute(self.name)}"


def _left_of(used: str, allowed: str, unit: str = "") -> str:
    """The words "14 left of 200", or "3 over the limit of 200"."""
    over, left = (f'"{unit}" & {in_figures(each)}' for each in (f"({used} - {allowed})", f"({allowed} - {used})"))
    margin = f'IF({tidy(f"{used} - {allowed}")} > 0, {over} & " over the limit of ", {left} & " left of ")'
    return f'{margin} & "{unit}" & {in_figures(allowed)}'


def _class_limit(name: str, words: str, faults: str) -> Limit:
    classes = f'SUMIF(ALL({faults}), "?*", ALL(is_bought))'
    said = words_if(
        f"{classes} > 0", f'" " & IF({classes} == 1, "One class does not.", {classes} & " classes do not.")'
    )
    return Limit(name, f"{words} & {said}", f"{classes} > 0", is_of_the_fleet=False)


def _limits() -> Iterator[Limit]:
    budget = _left_of("fleet_cost", "rule_budget_mcr", "MCr")
    yield Limit("Budget", budget, f"{tidy('fleet_cost - rule_budget_mcr')} > 0")
    yield Limit("Pilots", _left_of("fleet_pilots", "rule_pilots"), "fleet_pilots > rule_pilots")
    hulls = f'IF(ISNUMBER(rule_max_hulls), {_left_of("fleet_hulls", "rule_max_hulls")}, fleet_hulls & ", with no cap")'
    yield Limit("Hulls", hulls, "IF(ISNUMBER(rule_max_hulls), fleet_hulls > rule_max_hulls, False)")

    tanks, towing = map(in_figures, ("fleet_tanks", "fleet_towing"))
    is_short, short = f"{tidy('fleet_tanks - fleet_towing')} > 0", in_figures("(fleet_tanks - fleet_towing)")
    margin = f'IF({is_short}, {short} & " t short", {in_figures("(fleet_towing - fleet_tanks)")} & " t left")'
    towed = f'{margin} & ": the tugs can tow " & {towing} & " t, and there are " & {tanks} & " t of drop tanks"'
    cases = [("NOT(rule_tugs)", '"These rules need no tugs"'), ("fleet_tanks == 0", '"It has no drop tanks"')]
    yield Limit("Towing", first_of(cases, towed), f"AND(rule_tugs, {is_short})")

    needed = f"fleet_tankage * {figure(REFUELLING_SHARE)}"
    where = 'IF(rule_refuelling == "ocean", "an ocean", "a gas giant")'
    words = f'{in_figures("fleet_refuelling")} & " t of tankage can refuel at " & {where} & ", and "'
    words = f'IF(rule_refuelling == "none", "These rules ask for none", {words} & {in_figures(needed)} & " t must")'
    yield Limit("Refuelling", words, f'AND(rule_refuelling != "none", {tidy(f"{needed} - fleet_refuelling")} > 0)')

    highest = "MAX(ALL(bought_level))"
    words = '"The limit is " & rule_tech_level & ' + words_if("fleet_hulls > 0", f'", and its highest is " & {highest}')
    yield Limit("Tech level", words, f"{highest} > rule_tech_level", is_of_the_fleet=False)
    words = 'IF(rule_jump > 0, "Every hull must make jump-" & rule_jump & ", or have a berth.", "None is needed.")'
    yield _class_limit("Jump", words, "jump_fault")
    yield _class_limit("Maneuver", '"Every hull must make " & rule_maneuver & " G."', "maneuver_fault")

    least, has_missiles = "MIN(ALL(bought_turns))", "AND(rule_magazines, COUNT(ALL(bought_turns)) > 0)"
    floor = words_if("rule_min_missile_turns > 0", '", and must last " & rule_min_missile_turns')
    game = words_if("rule_turn_limit > 0", '". A game may last " & rule_turn_limit')
    cases = [("NOT(rule_magazines)", '"They never run out"'), (f"NOT({has_missiles})", '"It has none"')]
    words = first_of(cases, f'"The shortest supply lasts " & {least} & " turns" & {floor} & {game}')
    is_broken, is_unwise = (f"AND({has_missiles}, {least} < rule_{key})" for key in ("min_missile_turns", "turn_limit"))
    yield Limit("Missiles", words, is_broken, is_of_the_fleet=False, is_unwise=is_unwise)

    caps = {"rule_min_tons": ("No hull under ", " t"), "rule_max_tons": ("No hull over ", " t")}
    caps["rule_max_armor"] = ("No armor over ", "")
    said = [words_if(f"ISNUMBER({cap})", f'"{a}" & FIXED({cap}, 0) & "{b}. "') for cap, (a, b) in caps.items()]
    said.append(words_if('rule_banned != ""', '"No " & rule_banned & ". "'))
    words = f'IF(is_restricted, {" & ".join(said)} & "Every class must keep to these.", "There are none.")'
    yield _class_limit("Bans and caps", words, "ban_faults")


def _verdict() -> Iterator[FormulaRow]:
    limits = list(_limits())
    for limit in limits:
        state = first_of([(limit.is_broken, f'"{BROKEN}"'), (limit.is_unwise, f'"{ADVICE}"')], f'"{FINE}"')
        yield of_fleet(f"{limit.line}_state", words_if("limits_are_known", state))
        yield of_fleet(f"{limit.line}_words", f'IF(limits_are_known, {limit.words}, "{UNKNOWN}")')
    # tcs refuses a workbook for a fault in reading any class, parked or not, and for classes that carry each other.
    largest_carried = f"MAX(RUN(craft_{CRAFT[0]}_tons, craft_{CRAFT[-1]}_tons))"
    may_be_refused = f"IF(is_known, OR(NOT(ISNUMBER(count)), AND(count == 0, {largest_carried} >= tons)), True)"
    yield FormulaRow("may_be_refused", f"IF(is_begun, ONE_IF({may_be_refused}), 0)")
    doubtful = "name[MATCH(1, ALL(may_be_refused), 0)]"
    doubts = [
        ("NOT(labels_are_known)", '"Ships has a label that the sheet does not know."'),
        ("NOT(all_are_reached)", '"Ships has more classes than the sheet has room for."'),
        ("NOT(rules_known)", '"The sheet does not know these rules."'),
        (
            "SUM(ALL(may_be_refused)) > 0",
            f'"Look at " & IF({doubtful} == "", "the class with no name", {doubtful}) & "."',
        ),
        ("fleet_hulls == 0", '"Give a class a Count."'),
        (f"fleet_hulls > {MOST_HULLS}", '"It has too many hulls."'),
    ]
    yield of_fleet("doubt", first_of(doubts))
    broken = " + ".join(f'ONE_IF({each.line}_state == "{BROKEN}")' for each in limits if each.is_of_the_fleet)
    yield of_fleet("fault_count", f'IF(doubt == "", fleet_faults + {broken}, "Not checked")')


def fleet_lines() -> Iterator[FormulaRow]:
    yield from (*_class_figures(), *_totals(), *_verdict())
    yield FormulaRow("place_if_begun", words_if("is_begun", "place"))
    yield FormulaRow("listed", "IFERROR(SMALL(ALL(place_if_begun), place), 0)")
    yield FormulaRow("classes", 'IF(listed > 0, name[listed], "")')


# The heading, the line, the width and the number format of each column of the table of classes.
_COLUMNS = (
    ("Class", "name", 20, "General"),
    ("Hulls", "count", 9, '#,##0;;"parked";""'),
    ("USP", shown("# USP"), 28, "General"),
    ("Agility", shown("# Agility"), 8, '0;0;0;""'),
    ("Each, MCr", shown(PRICE), 12, '#,##0.0;;0;""'),
    ("In all, MCr", "class_cost", 12, '#,##0.0;;"";""'),
    ("Look at", shown(FAULTS), 76, "General"),
)
_HOW_TO_USE = (
    "Give each class a column on the Ships sheet, and your fleet its name on the Fleet sheet. "
    "Red is illegal, and amber is advice. At a tournament, the organiser's tcs has the last word."
)
_FIRST_LIMIT_ROW = 6


def add_summary(book: NewBook, working: Scope, classes: int) -> NewSheet:
    """Add the sheet, with a line for so many classes. `working` has the names of the Working sheet's lines."""
    sheet = book.add_own_sheet(SUMMARY, "Trillion Credit Squadron", 0)
    formula = Scope(sheet, working.cells, working.lines).formula
    large = Style(writer.TITLE.colour, size=18, is_bold=True, is_ruled=False)
    name = 'IF(fleet_name == "", "Your fleet", fleet_name)'
    sheet.put(2, 1, formula(name + " & " + words_if('player != ""', '", by " & player')), large)
    verdict = large._replace(align="center", shrinks=True, number_format=FAULT_COUNT)
    sheet.put(3, 1, formula("fault_count"), verdict)
    judged = 'IF(fault_count == 0, "It is legal", "It is illegal") & " under the rules " & rules_title & "."'
    sheet.put(3, 2, formula(f'" " & IF(doubt == "", {judged}, doubt)'), writer.TITLE)
    sheet.put(4, 1, _HOW_TO_USE, writer.ASIDE._replace(is_ruled=False, back=""))
    sheet.heights |= {2: 27, 3: 27}
    book.names["Faults"] = cell_at(sheet, 3, 1)
    for test, colour in (("NOT(ISNUMBER(A3))", writer.AMBER), ("A3>0", writer.RED), ("A3=0", writer.GREEN)):
        sheet.colourings.append(((3, 1, 3, 1), test, colour))

    top = _put_limits(sheet, working)
    for column, (heading, line, width, number_format) in enumerate(_COLUMNS, 1):
        sheet.put(top, column, heading, writer.CORNER if column in (1, len(_COLUMNS)) else writer.HEADER)
        sheet.widths[column] = width
        align = "" if column in (1, len(_COLUMNS)) else "right" if "MCr" in heading else "center"
        style = Style(is_bold=column == 1, is_ruled=False, align=align, shrinks=True, number_format=number_format)
        for place in range(1, classes + 1):
            sheet.put(top + place, column, formula(words_if(f"listed[{place}] > 0", f"{line}[listed[{place}]]")), style)
    words = (top + 1, len(_COLUMNS), top + classes, len(_COLUMNS))
    for mark, colour in ((":", writer.RED), (".", writer.AMBER)):
        sheet.colourings.append((words, f'ISNUMBER(FIND("{mark}",G{top + 1}))', colour))
    sheet.is_protected = True
    return sheet


def _put_limits(sheet: NewSheet, working: Scope) -> int:
    """Write the table of limits, and give the row for whatever comes next."""
    formula, row = Scope(sheet, working.cells).formula, _FIRST_LIMIT_ROW
    for column in range(1, len(_COLUMNS) + 1):
        sheet.put(row - 1, column, {1: "The rules' limits", 3: "What is left"}.get(column), writer.CORNER)
    for row, limit in enumerate(_limits(), _FIRST_LIMIT_ROW):
        sheet.put(row, 1, limit.name, writer.LABEL)
        sheet.put(row, 2, formula(f"{limit.line}_state"), writer.ENTRY)
        sheet.put(row, 3, formula(f'" " & {limit.line}_words'))
    for state, colour in ((BROKEN, writer.RED), (ADVICE, writer.AMBER), (FINE, writer.GREEN)):
        sheet.colourings.append(((_FIRST_LIMIT_ROW, 2, row, 2), f'B{_FIRST_LIMIT_ROW}="{state}"', colour))
    return row + 2
