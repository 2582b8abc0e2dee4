"""The optimiser's pages. The engine is imported only when a search is run."""

import re
import secrets
from dataclasses import asdict, replace
from typing import Any

from flask import Blueprint, redirect, render_template, request, url_for

from tcs.desk import forms
from tcs.desk.earlier_pages import MOST_RECENT
from tcs.desk.forms import chosen_scenario, chosen_workbooks, desk
from tcs.fleet import scenario_file
from tcs.fleet.scenario import DEFAULT
from tcs.support.figures import listed

pages = Blueprint("search", __name__)


@pages.get("/optimise")
def home() -> str:
    own = request.args.get("a", "")
    classes = desk().workbooks.entry(own).fleet.ships if re.fullmatch("[0-9a-f]{16}", own) else ()
    return render_template("desk/design/optimise.html", classes=classes, earlier=desk().searches.every()[:MOST_RECENT])


@pages.post("/optimise")
def start() -> Any:
    from tcs.battle.fights import new_seed
    from tcs.desk.desk_searches import AskedSearch
    from tcs.search.optimiser import Quest

    own, opponents = chosen_workbooks("a")[:1], chosen_workbooks("b")
    forms.keep_too("lock", "\n".join(request.form.getlist("lock")))
    keys, choice, locked = [*own, *opponents], request.form.get("scenario"), request.form.getlist("lock")
    if "show_locks" in request.form:
        classes = desk().workbooks.entry(own[0]).fleet.by_name if own else {}
        forms.tell(f"This fleet has no class {name}, so its lock is gone." for name in locked if name not in classes)
        typed_in: dict[str, Any] = {
            name: request.form.get(name) or None for name in ("scenario", "minutes", "tries", "seed")
        }
        return redirect(url_for(".home", a=own or None, b=" ".join(opponents) or None, lock=locked, **typed_in), 303)
    scenario = chosen_scenario(keys) if keys else desk().scenarios.get(choice) or DEFAULT
    names = [desk().workbooks.entry(key).name for key in keys]
    title = f"{names[0] if own else 'A new fleet'} against {listed(names[len(own) :]) or 'all comers'}"
    seed = new_seed() if (typed := forms.whole("seed")) is None else typed
    rules, choice = scenario_file.to_json(scenario), desk().scenarios.choice_for(scenario)
    minutes = 2 if (typed_minutes := forms.minutes()) is None else typed_minutes
    asked = AskedSearch(keys, bool(own), locked, rules, choice, seed, minutes, forms.whole("tries"), title)
    Quest(asked.request(desk()))
    desk().searches.write(key := secrets.token_hex(8), asdict(asked))
    return redirect(url_for(".show", key=key), 303)


@pages.post("/optimise/<key>/go-on")
def go_on(key: str) -> Any:
    """One that was stopped is asked for again, and goes on from where it was. One that ended starts from its best."""
    from tcs.desk import desk_searches

    if (old := desk_searches.load_search(desk(), key)).report:
        further = replace(old, seed=old.seed + 1, so_far=[old.report["workbook"]])
        asked = replace(old if old.report.get("stopped") else further, report=None)
        desk().searches.write(key := secrets.token_hex(8), asdict(asked))
    return redirect(url_for(".show", key=key), 303)


@pages.get("/optimise/<key>")
def show(key: str) -> str:
    from tcs.desk import desk_searches
    from tcs.search.search_report import search_report

    job = None if desk_searches.load_search(desk(), key).report else desk_searches.search_job(desk(), key)
    is_running, asked = bool(job and job.is_running), desk_searches.load_search(desk(), key)
    report = search_report(asked.report) if asked.report else None
    return render_template(
        "desk/design/found.html", key=key, job=job, is_running=is_running, asked=asked, report=report
    )
