"""Scenarios as TOML: finding one by name, reading it, and writing it out."""

import json
import re
import tomllib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any

from tcs.fleet.scenario import NO_LIMIT, PRESETS, SETTINGS, Scenario, Setting
from tcs.support.figures import clipped, listed, number
from tcs.support.files import exists, read_bytes, safe_name
from tcs.support.problems import InputError, Problem, Remedy, did_you_mean, raise_any, refuse
from tcs.support.text import decode, one_line, plain_characters, tidy

MOST_BYTES, MOST_LETTERS = 100_000, 5_000
_MOST_DIGITS = 30
_ALTERED = " (with other rules)"
# How releases before 3.0 read the book, which whatever they stored goes on following, and how its name is then marked.
BEFORE_THE_ERRATA = {
    "design.single_stateroom": True,
    "combat.energy_defence_plus_2": True,
    "combat.small_craft_initiative": True,
}
BEFORE_THE_ERRATA_MARK = " (before the errata)"


def preset(name: str) -> Scenario | None:
    return PRESETS.get(name.strip().casefold())


def preset_name(scenario: Scenario) -> str | None:
    """The name of the preset with the same rules, if there is one."""
    return next((name for name, known in PRESETS.items() if known == scenario), None)


def file_name(scenario: Scenario) -> str:
    return f"{safe_name(scenario.name).removesuffix('-rules')}-rules.toml"


def cell_name(scenario: Scenario) -> str:
    """What a workbook's Scenario cell says for it."""
    return preset_name(scenario) or named(scenario, scenario.name).name


def load(choice: str | Path, chosen_by: str) -> Scenario:
    """A preset by its name, or a scenario file by its path."""
    scenario = preset(choice) if isinstance(choice, str) else None
    if scenario is None:
        path = Path(choice)
        if not path.suffix and not exists(path):
            raise refuse(
                f'There is no scenario called "{choice}".',
                f"{did_you_mean(str(choice), PRESETS)}Use {listed(PRESETS, 'or')}, or the path of a scenario file.",
            )
        try:
            return from_bytes(read_bytes(path), path.name, chosen_by)
        except InputError as error:
            raise error.in_file(path) from None
    return replace(scenario, chosen_by=chosen_by)


def from_bytes(data: bytes, name: str, chosen_by: str) -> Scenario:
    """The scenario in a file. `name` stands if the file gives none."""
    if len(data) > MOST_BYTES:
        raise refuse(f"A scenario file is limited to {MOST_BYTES:,} bytes.", "Check that this is the right file.")
    text, encoding_note = decode(data)
    return replace(parse(text, name), chosen_by=f"{chosen_by}; read as Windows-1252" if encoding_note else chosen_by)


def parse(text: str, name: str) -> Scenario:
    try:
        values = dict(_flatten(tomllib.loads(text, parse_float=Decimal)))
    except (ValueError, RecursionError) as error:
        raise refuse(
            f"This is not a scenario file that can be read: {error}.",
            "Write each line as key = value, with text in straight quotes, true or false in lower case, and numbers "
            "without commas.",
            remedy=Remedy.START_A_SCENARIO,
        ) from None
    return from_values(values, name, lambda key: _line_of(key, text))


def from_values(
    values: Mapping[str, Any], name: str, place_of: Callable[[str], str | None] = lambda _: None
) -> Scenario:
    """The scenario with these values.

    `values` has dotted keys. `place_of` gives the line or the cell that a key came from.
    """
    problems = [
        Problem(f"{key} has a number of over {_MOST_DIGITS} digits.", "Type a smaller one.", place_of(key))
        for key, value in values.items()
        if _is_enormous(value)
    ]
    raise_any(problems)
    base = preset(str(values.get("extends", "1982")))
    if base is None:
        message = f'extends names "{values["extends"]}", which is not a preset.'
        problems.append(Problem(message, f"Use {listed(PRESETS, 'or')}.", place_of("extends")))
    checked: dict[str, Any] = {}
    for key, value in values.items():
        if key in ("extends", "name"):
            continue
        if key not in SETTINGS:
            problems.append(
                Problem(
                    f'"{key}" is not a scenario key.',
                    _key_cure(key),
                    place_of(key),
                    remedy=Remedy.LIST_THE_SCENARIO_KEYS,
                )
            )
        elif SETTINGS[key].default is None and (value is None or str(value).strip().casefold() in (NO_LIMIT, "")):
            checked[key] = None
        elif (accepted := _accept(SETTINGS[key], value)) is None:
            message = f"{key} cannot be {clipped(value_text(value))}."
            problems.append(Problem(message, f"Use {allowed(SETTINGS[key])}.", place_of(key)))
        else:
            checked[key] = accepted
    if (least := checked.get("design.min_tons")) and least > (checked.get("design.max_tons") or least):
        message = "design.min_tons is over design.max_tons, so no hull could be legal."
        problems.append(Problem(message, "Lower one or raise the other.", place_of("design.min_tons")))
    raise_any(problems)
    assert base is not None
    return named(base.changed(checked), one_line(str(values.get("name", ""))) or one_line(name))


def bare_name(name: str) -> str:
    """A name or a file's name in the form that two are compared in: its letters and digits, without tcs's own mark."""
    text = plain_characters(unmarked(name)).casefold().removesuffix(".toml")
    return "".join(filter(str.isalnum, text)) or text


def differences(scenario: Scenario, original: Scenario) -> str:
    """Each key that differs, with its value and the original's."""

    def shown(rules: Scenario, key: str) -> str:
        return clipped(one_line(value_words(rules.value(key))), 30) or "nothing"

    keys = (key for key in SETTINGS if scenario.value(key) != original.value(key))
    return listed(f"{key} ({shown(scenario, key)} in place of {shown(original, key)})" for key in keys)


def named(scenario: Scenario, name: str) -> Scenario:
    """The scenario under this name. A preset's name is marked if the rules are not that preset's."""
    namesake = preset(bare_name(name))
    return replace(scenario, name=name) if namesake in (None, scenario) else with_other_rules(scenario, name)


def with_other_rules(scenario: Scenario, name: str) -> Scenario:
    """The scenario under a name that belongs to other rules, and so is marked."""
    return replace(scenario, name=unmarked(name) + _ALTERED)


def unmarked(name: str) -> str:
    return name.removesuffix(_ALTERED)


def _is_enormous(value: Any) -> bool:
    if isinstance(value, list | dict):
        return any(map(_is_enormous, value.values() if isinstance(value, dict) else value))
    return isinstance(value, int) and abs(value) >= 10**_MOST_DIGITS


def _flatten(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _line_of(key: str, text: str) -> str | None:
    found = re.search(rf"^[ \t]*(\w+\.)?{re.escape(key.rpartition('.')[2])}[ \t]*=", text, re.MULTILINE)
    return f"line {text.count(chr(10), 0, found.start()) + 1}" if found else None


def _key_cure(key: str) -> str:
    name = key.rpartition(".")[2]
    for known in (*SETTINGS, "extends", "name"):
        table, _, last = known.rpartition(".")
        if last == name:
            return f"Move it under [{table}]." if table else "Move it above the first [table] heading."
    return did_you_mean(key, SETTINGS).strip()


def _singular(words: str) -> str:
    return re.sub(r"(?<=watch)es$|s$", "", one_line(words).casefold())


def _accept_several(setting: Setting, value: Any) -> tuple[str, ...] | None:
    """Some of the choices, in their own order, from a list or from text with commas."""
    items = re.split(r"[,;\n]", value) if isinstance(value, str) else value
    if not (isinstance(items, list | tuple) and all(isinstance(item, str) for item in items)):
        return None
    wanted = set(map(_singular, items)) - {"", "none", "nothing"}
    found = tuple(choice for choice in setting.choices if _singular(choice) in wanted)
    return found if len(found) == len(wanted) else None


def _accept(setting: Setting, value: Any) -> Any:
    """The value as the scenario holds it, or None."""
    if isinstance(setting.default, tuple):
        return _accept_several(setting, value)
    if isinstance(setting.default, str) and not setting.choices:
        return tidy(value) if isinstance(value, str) and len(value) <= MOST_LETTERS else None
    if setting.choices:
        return value.casefold() if isinstance(value, str) and value.casefold() in setting.choices else None
    if isinstance(setting.default, bool) or isinstance(value, bool):
        return value if type(value) is type(setting.default) else None
    if isinstance(value, Decimal) and not (value.is_finite() and abs(value.adjusted()) < _MOST_DIGITS):
        return None
    if not isinstance(value, int | Decimal | Fraction):
        return None
    exact, (least, most) = Fraction(value), setting.within
    if exact < least or (most is not None and exact > most):
        return None
    if not isinstance(setting.default, Fraction):
        return int(exact) if exact.denominator == 1 else None
    return exact


def allowed(setting: Setting) -> str:
    if isinstance(setting.default, tuple):
        return "a list of any of " + listed(f'"{choice}"' for choice in setting.choices)
    if setting.choices:
        return listed((f'"{choice}"' for choice in setting.choices), "or")
    if isinstance(setting.default, str):
        return f"text of up to {MOST_LETTERS:,} letters"
    if isinstance(setting.default, bool):
        return "true or false"
    least, most = setting.within
    kind = "a number" if isinstance(setting.default, Fraction) else "a whole number"
    or_none = f', or "{NO_LIMIT}"' if setting.default is None else ""
    return f"{kind}, {least} or more{or_none}" if most is None else f"{kind} from {least} to {most}"


def value_text(value: Any) -> str:
    """A value as TOML writes it."""
    if isinstance(value, Fraction):
        return number(value, 30).replace(",", "")
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(value_text, value))}]"
    value = NO_LIMIT if value is None else value
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str | bool) else str(value)


def value_words(value: Any) -> str:
    """A value as it is typed in a cell or a form."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    return (
        ", ".join(value)
        if isinstance(value, tuple)
        else value
        if isinstance(value, str)
        else value_text(value).strip('"')
    )


def to_toml(scenario: Scenario) -> str:
    """Every key, with its meaning. A value that lacks a source stays commented out, so reports still say so."""
    lines = [
        "# A scenario for tcs. It sets every rule, so change the values that you need. A key that you delete is as in "
        "1982.",
        "",
        "# What reports call this scenario.",
        f"name = {value_text(scenario.name)}",
    ]
    table = ""
    for key, setting in SETTINGS.items():
        heading, _, name = key.rpartition(".")
        if heading != table:
            lines += ["", f"[{(table := heading)}]"]
        lines += ["", f"# {setting.meaning}.", *([f"# Use {allowed(setting)}."] if setting.choices else [])]
        line = f"{name} = {value_text(scenario.value(key))}"
        if key in scenario.unsourced:
            lines += ["# No source gives the 1982 value. Remove the # below to confirm or change it.", f"# {line}"]
        else:
            lines.append(line)
    return "\n".join(lines) + "\n"


def to_json(scenario: Scenario) -> dict[str, Any]:
    """Every key, so that no change to a preset can reach what is stored."""
    values = {key: scenario.value(key) for key in SETTINGS}
    values |= {"budget_mcr": str(scenario.budget_mcr), "design.banned": list(scenario.design.banned)}
    return {"name": scenario.name, "extends": scenario.extends, "unsourced": scenario.unsourced, **values}


def upgraded(stored: Mapping[str, Any]) -> dict[str, Any]:
    """A stored scenario with every key. It keeps the readings of the release that stored it."""
    key, values = "combat.spinal_takes_spare_hits", dict(stored)
    if key not in values and values["combat.spinal_hit_schedule"]:
        values[key] = True
        if preset(values["name"]):
            values["name"] += " (earlier reading of rule 2)"
    if values.keys().isdisjoint(BEFORE_THE_ERRATA):
        values |= BEFORE_THE_ERRATA
        if preset(values["name"]):
            values["name"] += BEFORE_THE_ERRATA_MARK
    return values


def from_json(stored: Mapping[str, Any], chosen_by: str) -> Scenario:
    values = {**upgraded(stored), "budget_mcr": Fraction(stored["budget_mcr"])}
    unsourced = tuple(values.pop("unsourced"))
    return replace(from_values(values, ""), unsourced=unsourced, chosen_by=chosen_by)
