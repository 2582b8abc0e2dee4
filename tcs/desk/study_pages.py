"""The Study pages. The engine is imported only when a study is run."""

import secrets
from dataclasses import asdict, replace
from pathlib import PurePath
from typing import Any

from flask import Blueprint, redirect, render_template, request, url_for

from tcs.desk import forms
from tcs.desk.earlier_pages import MOST_RECENT
from tcs.desk.forms import chosen_scenario, chosen_workbooks, desk
from tcs.fleet import scenario_file
from tcs.fleet.scenario import BANS, DEFAULT, DRAFT_RULES, Scenario
from tcs.paper.renderer import File
from tcs.support.figures import counted
from tcs.support.files import safe_name
from tcs.support.problems import refuse

pages = Blueprint("study", __name__)


@pages.get("/study")
def home() -> str:
    earlier = desk().studies.every()[:MOST_RECENT]
    return render_template("desk/study_home.html", rules=DRAFT_RULES, bans=BANS, earlier=earlier)


def _changes(scenario: Scenario) -> list[str]:
    ticked = (rule for rule in DRAFT_RULES if f"rule {rule.number}" in request.form)
    changes = [f"{rule.key}={not scenario.value(rule.key)}" for rule in ticked]
    if ban := request.form.get("ban"):
        changes.append(f"ban={ban}")
    return changes + [each for each in request.form.get("changes", "").split(";") if each.strip()]


@pages.post("/study")
def start() -> Any:
    from tcs.battle.fights import new_seed
    from tcs.desk.desk_searches import AskedStudy

    keys = chosen_workbooks("b")
    scenario = chosen_scenario(keys) if keys else desk().scenarios.get(request.form.get("scenario")) or DEFAULT
    seed = new_seed() if (typed := forms.whole("seed")) is None else typed
    rules, choice = scenario_file.to_json(scenario), desk().scenarios.choice_for(scenario)
    asked = AskedStudy(keys, rules, choice, _changes(scenario), seed, forms.minutes(), forms.whole("tries"), "")
    name = asked.inquiry(desk()).scenarios()[-1].name
    asked.title = f"{counted(len(keys), 'fleet') if keys else 'The best fleets'} under {name}"
    desk().studies.write(key := secrets.token_hex(8), asdict(asked))
    return redirect(url_for(".show", key=key), 303)


@pages.get("/study/<key>")
def show(key: str) -> str:
    from tcs.desk import desk_searches
    from tcs.search.study_report import study_reports

    job = None if desk_searches.load_study(desk(), key).found else desk_searches.study_job(desk(), key)
    is_running, asked = bool(job and job.is_running), desk_searches.load_study(desk(), key)
    reports = study_reports(asked.found) if asked.found else []
    return render_template("desk/study.html", key=key, job=job, is_running=is_running, asked=asked, reports=reports)


@pages.post("/study/<key>/go-on")
def go_on(key: str) -> Any:
    """As for a search."""
    from tcs.desk import desk_searches

    old = desk_searches.load_study(desk(), key)
    was_stopped = not old.found or (old.found["varied"] or old.found)["stopped"]
    further = replace(old, seed=old.seed + 2, so_far=old.threats)
    asked = replace(old if was_stopped else further, found=None, files={}, threats=[])
    desk().studies.write(key := secrets.token_hex(8), asdict(asked))
    return redirect(url_for(".show", key=key), 303)


@pages.get("/study/<key>/download")
def download(key: str) -> Any:
    from tcs.desk import desk_searches
    from tcs.search.study_report import study_paper, study_reports

    if not (asked := desk_searches.load_study(desk(), key)).found:
        raise refuse("The study is not finished.", "Open it from the Study page.")
    stem = f"study-{safe_name(asked.title)}"
    if request.args.get("what") == "fleets":
        files = (File(PurePath(path), desk().workbooks.upload(kept).data) for path, kept in asked.files.items())
        return forms.send(files, stem)
    paper = study_paper(asked.found, study_reports(asked.found), forms.chosen_style())
    return forms.send([File(PurePath(f"{stem}.pdf"), paper)])
