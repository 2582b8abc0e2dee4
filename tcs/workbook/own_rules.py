"""Which scenario a workbook is under, when nobody overrules it: its Scenario cell, and its Rules sheet."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from tcs.rules import scenario_file
from tcs.rules.scenario import DEFAULT, PRESETS, SETTINGS, Scenario
from tcs.support.figures import clipped, listed
from tcs.support.files import is_file
from tcs.support.problems import InputError, Remedy, did_you_mean, refuse
from tcs.workbook.fleet.fleet_sheet import FleetSheet
from tcs.workbook.formats.sheets import Book
from tcs.workbook.rules_sheet import find_rules, read_rules

Finder = Callable[[str], Scenario | None]


def file_beside(workbook: Path | None, name: str) -> Scenario | None:
    if workbook and not re.search(r"[/\\:]", name):
        for beside in (workbook.parent / name, workbook.parent / f"{name}.toml"):
            if is_file(beside):
                return scenario_file.load(beside, "")
    return None


def own_scenario(book: Book, about: FleetSheet, find: Finder) -> Scenario:
    """A Rules sheet that has been changed is meant. One that has not is only a copy, so the original comes first."""
    named = re.sub(r"^(\d)[,. ]?(\d{3})(\.0+)?$", r"\1\2", about.values.get("Scenario", ""))
    sheet = find_rules(book)
    rules = read_rules(sheet, named or "Own rules") if sheet else None
    if rules and not rules.is_as_written and rules.stands_for(named):
        return rules.scenario
    if named and (found := scenario_file.preset(named) or find(named)):
        return replace(found, chosen_by=f"named in {about.cell('Scenario')}")
    if rules and rules.stands_for(named):
        return rules.scenario
    if rules and not rules.is_as_written:
        return scenario_file.named(rules.scenario, named)
    if not named:
        return DEFAULT
    message = f'Scenario "{clipped(named)}" is no preset, and its rules are neither in the workbook nor with it.'
    fix = f"{did_you_mean(named, PRESETS)}Use {listed(PRESETS, 'or')}."
    raise refuse(message, fix, cell=about.cell("Scenario"), remedy=Remedy.GIVE_THE_SCENARIO_FILE)


def overruled_sheet(book: Book, scenario: Scenario) -> Iterator[str]:
    """A note, if the workbook's Rules sheet is not what it was judged by."""
    with suppress(InputError):
        if (sheet := find_rules(book)) and (own := read_rules(sheet, "").scenario) != scenario:
            keys = [key for key in SETTINGS if own.value(key) != scenario.value(key)]
            differences = listed([*keys[:3], "more"] if keys[3:] else keys)
            yield f"The {sheet.name} sheet was not used. It differs from {scenario.name} in {differences}."
