"""The page that makes a scenario."""

import re
from decimal import Decimal
from pathlib import PurePath
from typing import Any

from flask import Blueprint, redirect, render_template, request, url_for

from tcs.legality import scenario_file
from tcs.legality.scenario import DEFAULT, SETTINGS, Setting
from tcs.printing.documents import table_aids
from tcs.printing.render import File, as_files
from tcs.problems import InputError, refuse
from tcs.web import forms
from tcs.web.desk import desk

pages = Blueprint("scenarios", __name__)
_HEADINGS = {"": "Limits", "design": "Design", "scoring": "Scoring", "combat": "Combat"}


@pages.get("/scenario")
def form() -> str:
    choice = request.args.get("scenario") or DEFAULT.name
    groups = {
        title: [s for s in SETTINGS.values() if s.key.rpartition(".")[0] == table] for table, title in _HEADINGS.items()
    }
    context = {"choice": choice, "scenario": desk().scenario(choice), "value_text": scenario_file.value_text}
    return render_template("desk/scenario.html", groups=groups, **context)


def _typed(setting: Setting) -> Any:
    if isinstance(setting.default, bool):
        return setting.key in request.form
    text = request.form.get(setting.key, "").strip()
    is_number = re.fullmatch(r"-?([0-9]+|[1-9][0-9]{0,2}(,[0-9]{3})+)(\.[0-9]+)?", text)
    return Decimal(text.replace(",", "")) if is_number else text


@pages.post("/scenario")
def save() -> Any:
    if request.form.get("form") == "file":
        file, data = forms.required_uploads("file")[0]
        try:
            scenario = scenario_file.from_bytes(data, PurePath(file).stem, "chosen at the desk")
        except InputError as error:
            raise error.in_file(file) from None
    elif name := request.form.get("name", "").strip():
        values = {key: _typed(setting) for key, setting in SETTINGS.items()}
        scenario = scenario_file.from_values(
            values | {"name": name, "extends": request.form.get("extends", "1982")}, name
        )
    else:
        raise refuse("The scenario has no name.", "Give it one.")
    choice = desk().keep_scenario(scenario, request.form.get("editing", ""))
    forms.tell([f"Saved the scenario {scenario.name}. It is now in every list of scenarios."])
    return redirect(url_for("check.home", scenario=choice), 303)


@pages.get("/scenario/download")
def download() -> Any:
    choice = request.args.get("scenario") or DEFAULT.name
    scenario = desk().scenario(choice) or DEFAULT
    if request.args.get("what") == "aids":
        return forms.send(as_files(table_aids(scenario, forms.chosen_style())), "table-aids")
    name = choice if choice.endswith(".toml") else scenario_file.file_name(scenario)
    return forms.send([File(PurePath(name), scenario_file.to_toml(scenario).encode("utf-8"))])
