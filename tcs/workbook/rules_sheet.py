"""The Rules sheet: a scenario's keys and values, so that a workbook needs no file beside it."""

from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple

from openpyxl import Workbook
from openpyxl.worksheet.worksheet import Worksheet

from tcs.rules import scenario_file
from tcs.rules.scenario import NO_LIMIT, SETTINGS, Scenario, Setting
from tcs.support.figures import clipped, plain
from tcs.support.problems import Problem, raise_any
from tcs.workbook.cells import writing
from tcs.workbook.cells.labels import is_note
from tcs.workbook.cells.numbers import MONEY, BadValue, Context, Number
from tcs.workbook.cells.values import yes_no
from tcs.workbook.cells.writing import put
from tcs.workbook.formats.sheets import Book, Sheet, Unusable, Value, cell_text

NAME = "Rules"
WRITTEN_FOR, _NAMED, _UNSOURCED, _CHECK = "# Written for", "# Named", "# Unsourced", "# Check"
_OWN_KEYS = ("name", "extends")
_MOST_CELLS = 1_000


class RulesSheet(NamedTuple):
    scenario: Scenario
    names: tuple[str, ...]  # what the Scenario cell may say to mean it; with none, anything
    is_as_written: bool  # by its own check code, which shows an honest change but can be forged

    def stands_for(self, named: str) -> bool:
        return not (named and self.names) or named.casefold() in map(str.casefold, self.names)


def _check_code(scenario: Scenario) -> str:
    """The fingerprint, in a form that no spreadsheet takes for a number or a date."""
    return "x" + scenario.fingerprint.replace("-", "").lower()


def _rows(sheet: Sheet) -> dict[int, tuple[str, Value | None]]:
    cells = sheet.read(_MOST_CELLS).cells
    return {row: (cell_text(key), cells.get((row, 2))) for (row, column), key in cells.items() if column == 1}


def _key(label: str) -> str:
    return label.casefold().replace(" ", "_")


def find_rules(book: Book) -> Sheet | None:
    """The Rules sheet. A player's own notes may have that name, so it must have keys that only a scenario has."""
    for sheet in (sheet for sheet in book.sheets if sheet.name.rstrip(" (0123456789)").casefold() == NAME.casefold()):
        labels = {label for label, _ in _rows(sheet).values() if not is_note(label)}
        keys = labels.intersection((*SETTINGS, *_OWN_KEYS))
        if any(not key.isalpha() for key in keys) or (
            keys and len(labels - keys) <= 1 and len(keys) >= len(labels - keys)
        ):
            return sheet
    return None


def setting_value(setting: Setting, cell: Value) -> Any:
    """A setting from a cell, a form or the command line. Raises BadValue."""
    if isinstance(cell, Unusable):
        raise BadValue("is not a plain value.", "Type the value.")
    if isinstance(setting.default, bool):
        return yes_no(cell, Context())
    if setting.is_a_number and cell_text(cell).casefold() not in (NO_LIMIT, ""):
        units = MONEY.units if setting.key == "budget_mcr" else {}
        try:
            return Number(units, most=10**15)(cell, Context())
        except BadValue as error:
            or_none = f' Or type "{NO_LIMIT}".' if setting.default is None else ""
            raise BadValue(error.message, error.fix + or_none) from None
    return cell if isinstance(cell, str) else cell_text(cell)


def read_rules(sheet: Sheet, unnamed: str) -> RulesSheet:
    """`unnamed` is what to call rules that have no name. Rules that were changed never keep the name that they had."""
    values, about, cells, problems = dict[str, Any](), dict[str, str](), dict[str, str](), list[Problem]()
    for row, (label, cell) in _rows(sheet).items():
        key, here = _key(label), sheet.address(row, 2)
        if is_note(label) or cell is None or key in ("key", "rule"):
            about[label] = "" if cell is None else cell_text(cell)
        elif cells.setdefault(key, here) != here:
            problems.append(Problem(f"{key} is here and in {cells[key]}.", "Keep one row for it.", here))
        else:
            try:
                values[key] = setting_value(SETTINGS[key], cell) if key in SETTINGS else cell_text(cell)
            except BadValue as error:
                problems.append(Problem(f'{key} "{clipped(cell_text(cell))}" {error.message}', error.fix, here))
    raise_any(problems)
    scenario = scenario_file.from_values(values, unnamed, cells.get)
    is_as_written = about.get(_CHECK) == _check_code(scenario)
    if is_as_written:
        scenario = replace(scenario, unsourced=tuple(filter(None, about.get(_UNSOURCED, "").split(", "))))
    elif _CHECK in about and about.get(_NAMED, values.get("name")) == values.get("name"):
        scenario = scenario_file.with_other_rules(scenario, scenario.name)
    names = filter(None, (values.get("name"), about.get(WRITTEN_FOR)))
    return RulesSheet(replace(scenario, chosen_by=f"from the {sheet.name} sheet"), tuple(names), is_as_written)


def _cell(value: Any) -> Value | None:
    # A spreadsheet keeps only fifteen digits of a number.
    if isinstance(value, Fraction):
        return plain(value, 8) if Fraction(str(plain(value, 8))) == value < 10**15 else scenario_file.value_text(value)
    return value if type(value) is int else scenario_file.value_words(value) or None


def _refusal(book: Workbook, setting: Setting) -> dict[str, Any]:
    if choices := ("yes", "no") if isinstance(setting.default, bool) else setting.choices:
        return {"type": "list", "formula1": writing.list_source(book, choices)}
    least, most = setting.within
    kind = "decimal" if isinstance(setting.default, Fraction) else "whole"
    return {"type": kind, "operator": "between", "formula1": str(least), "formula2": str(most or 10**15)}


def add_rules_sheet(book: Workbook, scenario: Scenario, named_as: str) -> Worksheet:
    """`named_as` is what the workbook's Scenario cell says."""
    sheet = writing.add_sheet(book, NAME)
    for column, heading in enumerate(("# Key", "Value", "An organiser's own scenario overrules this sheet"), 1):
        put(sheet, 1, column, heading, writing.CORNER)
    rows: list[tuple[str, Value | None, str]] = [("name", scenario.name, "What reports call these rules")]
    rows += [(key, _cell(scenario.value(key)), setting.meaning) for key, setting in SETTINGS.items()]
    rows += [
        (WRITTEN_FOR, named_as, "The Fleet sheet's Scenario. If you choose another there, this sheet is not used"),
        (_NAMED, scenario.name, "If you change a rule and not the name, reports add: with other rules"),
        (_UNSOURCED, ", ".join(scenario.unsourced) or None, "No source gives the 1982 values of these"),
        (_CHECK, _check_code(scenario), "By this tcs knows whether a rule has been changed"),
    ]
    for row, (key, value, meaning) in enumerate(rows, 2):
        put(sheet, row, 1, key, writing.ASIDE if is_note(key) else writing.LABEL)
        put(sheet, row, 2, value, writing.ASIDE if is_note(key) else writing.ENTRY)
        put(sheet, row, 3, meaning, writing.ASIDE)
        if key == "design.banned":
            put(sheet, row, 3, f"{meaning}, with commas between: {', '.join(SETTINGS[key].choices)}", writing.ASIDE)
        elif key in SETTINGS and SETTINGS[key].default not in (None, ""):
            words = f"Use {scenario_file.allowed(SETTINGS[key]).replace('true or false', 'yes or no')}."
            writing.validation(sheet, key, "", words, **_refusal(book, SETTINGS[key])).add(f"B{row}")
    writing.set_widths(sheet, [34, 30, 80])
    sheet.freeze_panes = "A2"
    writing.fit_to_page(sheet)
    return sheet
