"""Which scenario a workbook is under, when nobody overrules it: its Scenario cell, and its Rules sheet."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from tcs.rules import scenario_file
from tcs.rules.scenario import DEFAULT, PRESETS, Scenario
from tcs.rules.scenario_file import bare_name, differences
from tcs.support.figures import clipped, listed
from tcs.support.files import is_file
from tcs.support.problems import InputError, Remedy, did_you_mean, refuse
from tcs.workbook.fleet.fleet_sheet import FleetSheet
from tcs.workbook.formats.sheets import Book
from tcs.workbook.rules_sheet import find_rules, read_rules

Finder = Callable[[str], Scenario | None]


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
