"""The page that makes a scenario."""

from pathlib import PurePath
from typing import Any

from flask import Blueprint, redirect, render_template, request, url_for

from tcs.desk import forms
from tcs.desk.desk_scenarios import from_upload, rules_key
from tcs.desk.forms import desk
from tcs.desk.records import refuse_if_changed
from tcs.fleet import scenario_file
from tcs.fleet.scenario import BANS, DEFAULT, SETTINGS, Scenario, Setting
from tcs.fleet.scenario_file import value_words
from tcs.paper.documents import table_aids
from tcs.paper.renderer import File, as_files
from tcs.support.figures import listed
from tcs.support.problems import gather, refuse
from tcs.support.text import tidy
from tcs.workbook.cell_numbers import BadValue
from tcs.workbook.rules_sheet import setting_value

pages = Blueprint("scenarios", __name__)
_HEADINGS = {"": "Limits", "design": "Design", "scoring": "Scoring", "combat": "Combat"}


def _chosen(choice: str) -> Scenario:
    return desk().scenarios.get(choice) or DEFAULT


def _as_fields(scenario: Scenario) -> dict[str, str | bool]:
    """Each rule as the form shows it."""
    values = {key: scenario.value(key) for key in SETTINGS}
    return {key: value if isinstance(value, bool) else value_words(value) for key, value in values.items()}


def _field(key: str, was: str | bool) -> str | bool:
    """One rule as the form gives it. Each ban is a tick of its own."""
    if key == "design.banned":
        return value_words(tuple(ban for ban in BANS if f"ban {ban}" in request.values))
    return key in request.values if isinstance(was, bool) else tidy(request.values.get(key, was))


def _changes_in_hand() -> dict[str, str | bool]:
    """The rules that had been typed over on a page that asks to start from another scenario."""
    if "editing" not in request.args:
        return {}
    shown = _as_fields(_chosen(request.args["editing"]))
    typed = {key: _field(key, was) for key, was in shown.items()}
    return {key: value for key, value in typed.items() if value != shown[key]}


def _name_in_hand() -> str:
    """Any name that had been typed on such a page."""
    name = request.args.get("name", "")
    return "" if name == _chosen(request.args.get("editing", "")).name else name


@pages.get("/scenario")
def form() -> str:
    choice = request.args.get("scenario") or DEFAULT.name
    groups = {
        title: [s for s in SETTINGS.values() if s.key.rpartition(".")[0] == table] for table, title in _HEADINGS.items()
    }
    shown, is_own = _as_fields(_chosen(choice)), choice in desk().scenarios.own()
    if kept := _changes_in_hand():
        forms.notice().said.append(
            f"Your changes to {listed(kept)} are kept, over the rules of {_chosen(choice).name}."
        )
    return render_template(
        "desk/scenario.html",
        values=shown | kept,
        name=_name_in_hand() or (_chosen(choice).name if is_own else ""),
        groups=groups,
        choice=choice,
        is_own=is_own,
        scenario=_chosen(choice),
        seen=rules_key(_chosen(choice)),
    )


def _typed(setting: Setting) -> Any:
    """A setting as the form gives it. A number is read as in a workbook, so one that could mean two is refused."""
    text = _field(setting.key, setting.default if isinstance(setting.default, bool) else "")
    try:
        return setting_value(setting, text)
    except BadValue as error:
        raise refuse(f'{setting.meaning}: "{text}" {error.message}', error.fix) from None


def _saved(choice: str) -> Any:
    forms.tell([f"Saved the scenario {_chosen(choice).title}. It is now in every list of scenarios."])
    return redirect(url_for("check.home", scenario=choice), 303)


def _shown_choice() -> str:
    """The scenario that the form's page showed, which must not have changed since."""
    choice = request.form.get("editing", "")
    refuse_if_changed(request.form.get("seen"), rules_key(_chosen(choice)))
    return choice


@pages.post("/scenario")
def save() -> Any:
    if request.form.get("form") == "file":
        upload = forms.required_uploads("file")[0]
        may_replace = "replace" in request.form
        return _saved(desk().scenarios.keep(from_upload(upload), may_replace=may_replace, came_as=upload.file))
    editing = _shown_choice()
    if request.form.get("scenario", editing) != editing:
        message = '"Start from" names other rules than those in the form, so nothing was saved.'
        raise refuse(message, 'Press "Show it" to start from them.')
    if not (name := request.form.get("name", "").strip()):
        raise refuse("The scenario has no name.", "Give it one.")
    values = dict(zip(SETTINGS, gather(_typed, SETTINGS.values()), strict=True))
    scenario = scenario_file.from_values(values | {"name": name, "extends": _chosen(editing).extends}, name)
    return _saved(desk().scenarios.keep(scenario, editing=editing, may_replace="replace" in request.form))


@pages.post("/scenario/rename")
def rename() -> Any:
    forms.tell([desk().scenarios.rename(choice := _shown_choice(), request.form.get("name", ""))])
    return redirect(url_for(".form", scenario=choice), 303)


@pages.post("/scenario/delete")
def delete() -> Any:
    forms.tell([desk().scenarios.delete(_shown_choice())])
    return redirect(url_for(".form"), 303)


@pages.get("/scenario/download")
def download() -> Any:
    choice = request.args.get("scenario") or DEFAULT.name
    scenario = _chosen(choice)
    if request.args.get("what") == "aids":
        aids = table_aids(scenario, forms.chosen_style(), with_skill_checks="skill_checks" in request.args)
        wanted = [each for each in aids if request.args.get("sheet", each.name) == each.name]
        return forms.send(as_files(wanted), "table-aids")
    name = choice if choice in desk().scenarios.own() else scenario_file.file_name(scenario)
    return forms.send([File(PurePath(name), scenario_file.to_toml(scenario).encode("utf-8"))])
