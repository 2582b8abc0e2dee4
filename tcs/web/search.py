"""The optimiser's pages. The engine is imported only when a search is run."""

import re
import secrets
from dataclasses import asdict
from typing import Any

from flask import Blueprint, redirect, render_template, request, url_for

from tcs.reports.searches import search_report
from tcs.rules import scenario_file
from tcs.rules.scenario import DEFAULT
from tcs.support.figures import listed
from tcs.support.problems import refuse
from tcs.web import forms
from tcs.web.choosing import chosen_scenario, chosen_workbooks
from tcs.web.earlier import MOST_RECENT
from tcs.web.forms import desk

pages = Blueprint("search", __name__)


@pages.get("/optimise")
def home() -> str:
    return render_template("desk/design/optimise.html", earlier=desk().searches.every()[:MOST_RECENT])


def _minutes() -> float:
    if not re.fullmatch(r"[0-9]{0,6}[.,]?[0-9]{1,6}", typed := request.form.get("minutes", "").strip()):
        raise refuse(f'Minutes "{typed}" is not a number.', "Type one, such as 2.")
    return float(typed.replace(",", "."))


@pages.post("/optimise")
def start() -> Any:
    from tcs.desk.searches import Asked
    from tcs.services.searches import brief_for
    from tcs.trials.fights import new_seed

    own, opponents = chosen_workbooks("a")[:1], chosen_workbooks("b")
    keys, choice = [*own, *opponents], request.form.get("scenario")
    scenario = chosen_scenario(keys) if keys else desk().scenarios.get(choice) or DEFAULT
    names = [desk().workbooks.entry(key).name for key in keys]
    title = f"{names[0] if own else 'A new fleet'} against {listed(names[len(own) :]) or 'all comers'}"
    locked = [name for name in request.form.get("lock", "").split(";") if name.strip()]
    seed = new_seed() if (typed := forms.whole("seed")) is None else typed
    rules, choice = scenario_file.to_json(scenario), desk().scenarios.choice_for(scenario)
    asked = Asked(keys, bool(own), locked, rules, choice, seed, _minutes(), forms.whole("tries"), title)
    brief_for(asked.request(desk()))
    desk().searches.write(key := secrets.token_hex(8), asdict(asked))
    return redirect(url_for(".show", key=key), 303)


@pages.get("/optimise/<key>")
def show(key: str) -> str:
    from tcs.desk import searches

    job = None if searches.load(desk(), key).report else searches.job_of(desk(), key)
    is_running, asked = bool(job and job.is_running), searches.load(desk(), key)
    report = search_report(asked.report) if asked.report else None
    return render_template(
        "desk/design/found.html", key=key, job=job, is_running=is_running, asked=asked, report=report
    )
