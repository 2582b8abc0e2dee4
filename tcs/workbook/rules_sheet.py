"""The Rules sheet, which holds a scenario's keys and values, and which scenario a workbook is under."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

from tcs.fleet import scenario_file
from tcs.fleet.scenario import DEFAULT, NO_LIMIT, PRESETS, SETTINGS, Scenario, Setting
from tcs.fleet.scenario_file import bare_name, differences
from tcs.support.figures import clipped, listed, plain
from tcs.support.files import is_file
from tcs.support.problems import InputError, Problem, Remedy, did_you_mean, raise_any, refuse
from tcs.workbook import writer
from tcs.workbook.cell_numbers import MONEY, BadValue, Context, Number
from tcs.workbook.cell_values import yes_no
from tcs.workbook.fleet_sheet import FleetSheet
from tcs.workbook.labels import is_note
from tcs.workbook.sheets import Book, Sheet, Unusable, Value, cell_text
from tcs.workbook.writer import NewBook, NewSheet

NAME = "Rules"
WRITTEN_FOR, _NAMED, _UNSOURCED, _CHECK = "# Written for", "# Named", "# Unsourced", "# Check"
_OWN_KEYS = ("name", "extends")
_MOST_CELLS = 1_000

Finder = Callable[[str], Scenario | None]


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


def _rule(book: NewBook, setting: Setting) -> dict[str, Any]:
    if choices := ("yes", "no") if isinstance(setting.default, bool) else setting.choices:
        return book.drop_down(choices)
    least, most = setting.within
    return writer.between(least, most or 10**15, is_whole=not isinstance(setting.default, Fraction))


def add_rules_sheet(book: NewBook, scenario: Scenario, named_as: str) -> NewSheet:
    """`named_as` is what the workbook's Scenario cell says. The keys, and what only tcs needs, are hidden."""
    sheet = book.add_sheet(NAME)
    for column, heading in enumerate(("# Key", "The rules", "An organiser's own scenario overrules this sheet"), 1):
        sheet.put(1, column, heading, writer.CORNER)
    rows: list[tuple[str, Value | None, str]] = [("name", scenario.name, "What reports call these rules")]
    rows += [(key, _cell(scenario.value(key)), setting.meaning) for key, setting in SETTINGS.items()]
    rows += [
        (WRITTEN_FOR, named_as, "The Fleet sheet's Scenario. If you choose another there, this sheet is not used"),
        (_NAMED, scenario.name, "If you change a rule and not the name, reports add: with other rules"),
        (_UNSOURCED, ", ".join(scenario.unsourced) or None, "No source gives the 1982 values of these"),
        (_CHECK, _check_code(scenario), "By this tcs knows whether a rule has been changed"),
    ]
    for row, (key, value, meaning) in enumerate(rows, 2):
        if key == "design.banned":
            meaning = f"{meaning}, with commas between: {', '.join(SETTINGS[key].choices)}"
        elif key in SETTINGS and SETTINGS[key].default not in (None, ""):
            words = f"Use {scenario_file.allowed(SETTINGS[key]).replace('true or false', 'yes or no')}."
            sheet.guide("A rule", "", words, _rule(book, SETTINGS[key])).append((row, 2, row, 2))
        sheet.put(row, 1, key, writer.LABEL)
        sheet.put(row, 2, value, writer.ENTRY.showing("#,##0") if type(value) is int else writer.ENTRY)
        sheet.put(row, 3, meaning, writer.LABEL._replace(is_bold=False, wraps=True))
        sheet.heights[row] = 15 * (1 + len(meaning) // 115)
        if is_note(key):
            sheet.hidden_rows.add(row)
    sheet.set_widths([34, 30, 100])
    sheet.hidden_columns.add(1)
    sheet.frozen = (1, 0)
    return sheet


def file_beside(workbook: Path | None, name: str) -> Scenario | None:
    """The scenario in the workbook's folder that has this name, or whose file has."""
    if not workbook:
        return None
    for beside in () if re.search(r"[/\\:]", name) else (workbook.parent / name, workbook.parent / f"{name}.toml"):
        if is_file(beside):
            return scenario_file.load(beside, "")
    namesakes: dict[Scenario, str] = {}
    for path in sorted(workbook.parent.glob("*.[tT][oO][mM][lL]")):
        with suppress(InputError):  # it may be some other program's file
            if bare_name((scenario := scenario_file.load(path, "")).name) == bare_name(name):
                namesakes[scenario] = path.name
    if len(namesakes) > 1:
        message = f'The files {listed(namesakes.values())} are all called "{clipped(name)}", and their rules differ.'
        raise refuse(message, "Move the wrong one out of the folder.", remedy=Remedy.CHOOSE_THE_SCENARIO)
    return next(iter(namesakes), None)


def own_scenario(book: Book, about: FleetSheet, find: Finder) -> Scenario:
    """The scenario that the Scenario cell names, unless the Rules sheet has been changed or is all that there is."""
    named = re.sub(r"^(\d)[,. ]?(\d{3})(\.0+)?$", r"\1\2", about.values.get("Scenario", ""))
    sheet = find_rules(book)
    rules = read_rules(sheet, named or "Own rules") if sheet else None
    found = (scenario_file.preset(named) or find(named)) if named else None
    if found and not (rules and not rules.is_as_written and rules.stands_for(named)):
        return replace(found, chosen_by=f"named in {about.cell('Scenario')}")
    if rules and rules.stands_for(named):
        return _unless_the_original_is_at_hand(rules.scenario, found, find)
    if rules and not rules.is_as_written:
        return scenario_file.named(rules.scenario, named)
    if not named:
        return DEFAULT
    message = f'Scenario "{clipped(named)}" is no preset, and its rules are neither in the workbook nor with it.'
    fix = f"{did_you_mean(named, PRESETS)}Use {listed(PRESETS, 'or')}."
    raise refuse(message, fix, cell=about.cell("Scenario"), remedy=Remedy.GIVE_THE_SCENARIO_FILE)


def _unless_the_original_is_at_hand(own: Scenario, named: Scenario | None, find: Finder) -> Scenario:
    """An organiser's scenario overrules a Rules sheet that bears its name, since no workbook can vouch for itself.

    Changing a preset's values is how a player makes rules of their own, and reports mark that name instead.
    """
    if scenario_file.preset(bare_name(own.name)):
        return own
    is_the_named = named is not None and bare_name(named.name) == bare_name(own.name)
    original = named if is_the_named else find(scenario_file.unmarked(own.name))
    return replace(original, chosen_by="named on the Rules sheet") if original else own


def notes_on_the_rules(book: Book, scenario: Scenario) -> Iterator[str]:
    """How the Rules sheet differs from what the workbook was judged by, and that from the preset of its name."""
    with suppress(InputError):
        if (sheet := find_rules(book)) and (own := read_rules(sheet, "").scenario) != scenario:
            changes = differences(own, scenario)
            yield f"The {sheet.name} sheet was not used. It differs from {scenario.title} in {changes}."
    if (preset := scenario_file.preset(bare_name(scenario.name))) and preset != scenario:
        yield f"These rules differ from {preset.title} in {differences(scenario, preset)}."
