"""A scenario with some rules changed, as an organiser types them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from tcs.rules import scenario_file
from tcs.rules.scenario import DRAFT_RULES, SETTINGS, Scenario
from tcs.support.figures import clipped, listed
from tcs.support.problems import did_you_mean, refuse
from tcs.workbook.cells.numbers import BadValue
from tcs.workbook.rules_sheet import setting_value

_BANNED = "design.banned"
_EXAMPLES = 'Write it as in "turn_limit=40", "ban=drop tanks" or "rule 2=off".'


def _key(typed: str) -> str:
    """A key may be given without its table, and one of the draft's rules by its number."""
    name = typed.strip().casefold()
    if number := re.fullmatch(r"rule[ _-]?(\d+)", name):
        rules = {str(rule.number): rule.key for rule in DRAFT_RULES}
        if number[1] not in rules:
            raise refuse(f"Rule {clipped(number[1])} has no switch.", f"Use rule {listed(rules, 'or')}.")
        return rules[number[1]]
    if not (keys := [key for key in SETTINGS if name in (key, key.rpartition(".")[2])]):
        raise refuse(f'"{clipped(typed)}" is not a scenario key.', f"{did_you_mean(name, SETTINGS)}{_EXAMPLES}")
    return keys[0]


def _value(key: str, typed: str) -> Any:
    text = re.sub(r"""["'\[\]]""", "", typed).strip()
    if isinstance(SETTINGS[key].default, bool):
        text = {"on": "yes", "off": "no"}.get(text.casefold(), text)
    try:
        return setting_value(SETTINGS[key], text)
    except BadValue as error:
        raise refuse(f'{key} "{clipped(text)}" {error.message}', error.fix) from None


def _in_words(key: str, was: Any, now: Any) -> Iterator[str]:
    if key == _BANNED:
        if added := [ban for ban in now if ban not in was]:
            yield f"a ban on {listed(added)}"
        if lifted := [ban for ban in was if ban not in now]:
            yield f"the ban on {listed(lifted)} lifted"
    elif rule := next((rule for rule in DRAFT_RULES if rule.key == key), None):
        yield f"rule {rule.number} ({rule.name}) {'on' if now else 'off'}"
    else:
        yield f"{key} = {scenario_file.value_words(now)}"


def varied(scenario: Scenario, changes: Sequence[str]) -> Scenario:
    """The scenario with all these changes, each written KEY=VALUE. Its name says what they are.

    The key `ban` adds to its bans, where `design.banned` replaces them.
    """
    values: dict[str, Any] = {}
    new_bans: list[str] = []
    for change in changes:
        name, has_a_sign, typed = change.partition("=")
        if not has_a_sign:
            raise refuse(f'"{clipped(change)}" gives no value.', _EXAMPLES)
        if name.strip().casefold() == "ban":
            new_bans.append(_value(_BANNED, typed))
            continue
        if (key := _key(name)) in values:
            raise refuse(f"{key} is changed twice, and the changes are made together.", "Study one value at a time.")
        values[key] = _value(key, typed)
    if new_bans:
        values[_BANNED] = ", ".join(filter(None, [values.get(_BANNED, ", ".join(scenario.design.banned)), *new_bans]))
    read = scenario_file.from_values({key: scenario.value(key) for key in SETTINGS} | values, "varied")
    values = {key: read.value(key) for key in values}
    if (changed := scenario.changed(values)) == scenario:
        raise refuse(f"That changes nothing: scenario {scenario.name} has it already.", "Give another value.")
    words = listed(each for key, value in values.items() for each in _in_words(key, scenario.value(key), value))
    return replace(changed, name=f"{scenario.name} with {words}")
