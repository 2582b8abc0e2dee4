"""The Fight pages. The engine is imported only when one of them is used."""

from dataclasses import replace
from pathlib import PurePath
from typing import Any

from flask import Blueprint, redirect, render_template, request, url_for

from tcs.captains.orders import STOCK_MEANINGS
from tcs.printing.render import File
from tcs.rules import scenario_file
from tcs.rules.scenario import Scenario
from tcs.support.files import safe_name
from tcs.support.problems import refuse
from tcs.web import forms
from tcs.web.choosing import chosen_scenario, chosen_workbooks
from tcs.web.earlier import MOST_RECENT
from tcs.web.forms import desk

pages = Blueprint("fight", __name__)


def _orders(side: str) -> str:
    if dropped := forms.uploads(f"orders_file_{side}"):
        return desk().workbooks.keep(dropped[0], listed=False)
    return request.form.get(f"orders_{side}", "")


@pages.get("/fight")
def home() -> str:
    return render_template("desk/fight.html", stock=STOCK_MEANINGS, earlier=desk().fights.every()[:MOST_RECENT])


def begin(workbooks: list[str], scenario: Scenario) -> Any:
    """Start the fight that the form asks for between these workbooks, and go to its page."""
    from tcs.desk import fights
    from tcs.trials.fights import new_seed

    names = [desk().workbooks.entry(key).name for key in workbooks]
    title = f"{names[0]} against {', '.join(names[1:]) or 'the stock threats'}"
    seed = new_seed() if (typed := forms.whole("seed")) is None else typed
    rules, orders = scenario_file.to_json(scenario), [_orders(side) for side in "ab"]
    asked = fights.Asked(workbooks, rules, orders, seed, forms.whole("battles"), "what_if" in request.form, title)
    return redirect(url_for("fight.show", key=fights.keep(desk(), asked)), 303)


@pages.post("/fight")
def start() -> Any:
    first, opponents = chosen_workbooks("a"), chosen_workbooks("b")
    if len(first) != 1:
        raise refuse("Your fleet was not chosen.", "Drop its one workbook, or pick it from the list.")
    return begin(first + opponents, chosen_scenario(first + opponents))


def _context(key: str) -> dict[str, Any]:
    from tcs.desk import fights

    job = fights.job_of(desk(), key)
    job.wait(0.3)
    is_running, found = job.is_running, job.answer
    reports = [] if not found else [found.report] if is_running else found.reports
    return {"key": key, "job": job, "is_running": is_running, "asked": fights.load(desk(), key), "reports": reports}


@pages.get("/fight/<key>")
def show(key: str) -> str:
    return render_template("desk/forecast.html", **_context(key))


@pages.post("/fight/<key>/what-if")
def what_if(key: str) -> Any:
    from tcs.desk import fights

    return redirect(
        url_for(".show", key=fights.keep(desk(), replace(fights.load(desk(), key), with_what_ifs=True))), 303
    )


@pages.post("/job/<key>/stop")
def stop(key: str) -> Any:
    if job := desk().jobs.get(key):
        job.is_stopping = True
        job.wait(2)
    return redirect(request.referrer or url_for(".home"), 303)


@pages.get("/fight/<key>/download")
def download(key: str) -> Any:
    from tcs.desk import fights
    from tcs.printing.reports import fight_report
    from tcs.reports.fights import Fight
    from tcs.services.contenders import battle_files, orders_followed
    from tcs.trials.explanations import what_ifs
    from tcs.trials.fights import Watcher, first_battle

    job, asked = fights.job_of(desk(), key), fights.load(desk(), key)
    job.wait()
    if job.error:
        raise job.error
    report, stem = job.answer, safe_name(asked.title)
    if (what := request.args.get("what", "")) in ("orders-a", "orders-b"):
        orders = orders_followed(report.forecasts[0].contenders[what == "orders-b"])
        return forms.send([File(PurePath(f"{stem}-{what}.xlsx"), orders)])
    if what == "battle":
        files = battle_files(asked.entries(desk())[:2], *first_battle(report.forecasts[0]))
        return forms.send((File(PurePath(name), data) for name, data in files.items()), f"{stem}-battle")
    if not report.what_ifs:
        report = Fight(report.forecasts, [list(what_ifs(forecast, Watcher())) for forecast in report.forecasts])
    return forms.send([File(PurePath(f"{stem}.pdf"), fight_report(report, forms.chosen_style()))])
