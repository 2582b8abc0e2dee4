"""The Fight pages. The engine is imported only when one of them is used."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

from flask import Blueprint, redirect, render_template, request, url_for

from tcs.desk import designer, drafts, forms, order_forms
from tcs.desk.earlier_pages import MOST_RECENT
from tcs.desk.forms import chosen_scenario, chosen_workbooks, desk
from tcs.fleet import scenario_file
from tcs.fleet.scenario import Scenario
from tcs.paper.renderer import File
from tcs.support.files import Upload, safe_name
from tcs.support.problems import InputError, refuse
from tcs.workbook.orders import STOCK_MEANINGS, Orders, plan_in_force

if TYPE_CHECKING:
    from tcs.desk.desk_fights import AskedFight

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
    from tcs.battle.fights import new_seed
    from tcs.desk import desk_fights

    names = [desk().workbooks.entry(key).name for key in workbooks]
    title = f"{names[0]} against {', '.join(names[1:]) or 'the stock threats'}"
    seed = new_seed() if (typed := forms.whole("seed")) is None else typed
    rules, orders = scenario_file.to_json(scenario), [_orders(side) for side in "ab"]
    asked = desk_fights.AskedFight(
        workbooks, rules, orders, seed, forms.whole("battles"), "what_if" in request.form, title
    )
    if "orders_first" in request.form:
        return redirect(url_for("fight.orders", key=desk_fights.keep(desk(), asked), letter="a"), 303)
    return _to_the_fight(asked)


def _to_the_fight(asked: "AskedFight") -> Any:
    from tcs.desk import desk_fights

    return redirect(url_for("fight.show", key=desk_fights.keep(desk(), asked)), 303)


def _asked(key: str) -> "AskedFight":
    from tcs.desk import desk_fights

    return desk_fights.load(desk(), key)


@pages.post("/fight")
def start() -> Any:
    first, opponents = chosen_workbooks("a"), chosen_workbooks("b")
    if len(first) != 1:
        raise refuse("Your fleet was not chosen.", "Drop its one workbook, or pick it from the list.")
    return begin(first + opponents, chosen_scenario(first + opponents))


def _context(key: str) -> dict[str, Any]:
    from tcs.desk import desk_fights

    job = desk_fights.job_of(desk(), key)
    job.wait(0.3)
    is_running, found = job.is_running, job.answer
    reports = [] if not found else [found.report] if is_running else found.reports
    hardest = desk_fights.hardest(found) if found and not (is_running or job.is_stopping) else None
    trying = None if hardest is None else desk_fights.trials_of(desk(), key, found, hardest)
    trials = {"trials": trying, "trials_key": f"{key}-trials"}
    return {"key": key, "job": job, "is_running": is_running, "asked": _asked(key), "reports": reports, **trials}


@pages.get("/fight/<key>")
def show(key: str) -> str:
    return render_template("desk/forecast.html", **_context(key))


@pages.post("/fight/<key>/what-if")
def what_if(key: str) -> Any:
    return _to_the_fight(replace(_asked(key), with_what_ifs=True))


@pages.post("/fight/<key>/go-on")
def go_on(key: str) -> Any:
    """Its plans and its battles so far are on disk, so it goes on from where it was."""
    desk().jobs.forget(key)
    return redirect(url_for(".show", key=key), 303)


@pages.post("/fight/<key>/weaknesses")
def weaknesses(key: str) -> Any:
    first = (asked := _asked(key)).workbooks[0]
    title = f"{desk().workbooks.entry(first).name} against the stock threats"
    return _to_the_fight(
        replace(asked, workbooks=[first], orders=[asked.orders[0], ""], with_what_ifs=False, title=title)
    )


@pages.post("/fight/<key>/change")
def make_a_change(key: str) -> Any:
    from tcs.desk.desk_fights import OfferedChange, taken

    offer = OfferedChange(
        request.form.get("change", ""), request.form.get("workbook", ""), request.form.get("orders", "")
    )
    desk().workbooks.amend(offer.workbook, listed=True)
    return _to_the_fight(taken(_asked(key), offer))


def _own_orders(asked: "AskedFight", side: int) -> Orders:
    from tcs.battle.contenders import chosen_orders

    return chosen_orders(asked.choices(desk())[side], asked.entries(desk())[side].under(asked.scenario))


def _in_the_designer(asked: "AskedFight", side: int, given: Orders) -> Any:
    entry = asked.entries(desk())[side].under(asked.scenario)
    draft = designer.from_entry(entry, desk().scenarios.choice_for(asked.scenario), given)
    return redirect(url_for("design.show", key=drafts.save_as_new(desk(), draft)), 303)


@pages.post("/fight/<key>/design")
def to_the_designer(key: str) -> Any:
    return _in_the_designer(asked := _asked(key), 0, _own_orders(asked, 0))


def _orders_page(key: str, letter: str, words: order_forms.Words | None, errors: Sequence[str] = ()) -> str:
    """With no `words`, it shows the orders that the fight has, and if it is asked to, the captain's plan too."""
    asked, side, job = _asked(key), "ab".index(letter), desk().jobs.get(key)
    fleets = [entry.under(asked.scenario).fleet for entry in asked.entries(desk())]
    plan = plan_in_force(job.answer.forecasts[0].contenders[side].orders) if job and job.answer else []
    if words is None:
        rows = (*(plan if "plan" in request.args else ()), *_own_orders(asked, side).rows)
        words = [row.as_words(fleets[side]) for row in rows]
    enemies = [ship.name for ship in fleets[1 - side].ships] if len(fleets) == 2 else []
    context = {"key": key, "letter": letter, "asked": asked, "name": fleets[side].name, "has_a_plan": bool(plan)}
    rows_of_the_form = order_forms.form_rows(fleets[side], words, enemies)
    return render_template("desk/fight_orders.html", rows=rows_of_the_form, errors=errors, **context)


@pages.get("/fight/<key>/orders/<any(a, b):letter>")
def orders(key: str, letter: str) -> str:
    return _orders_page(key, letter, None)


@pages.post("/fight/<key>/orders/<any(a, b):letter>")
def fight_with_orders(key: str, letter: str) -> Any:
    """If the orders are refused, the page comes back as it was filled in."""
    from tcs.battle.contenders import orders_file

    asked, side, words = _asked(key), "ab".index(letter), order_forms.words_from(request.form.to_dict(flat=False))
    fleet = asked.entries(desk())[side].under(asked.scenario).fleet
    try:
        given, both = order_forms.legal_orders(words, fleet, asked.scenario), list(asked.orders)
        if "keep" in request.form:
            return _in_the_designer(asked, side, given)
        both[side] = (
            desk().workbooks.keep(Upload("as typed", orders_file(fleet, words)), listed=False) if words else "auto"
        )
        return _to_the_fight(replace(asked, orders=both, with_what_ifs=False))
    except InputError as error:
        return _orders_page(
            key, letter, words, list(map(forms.worded, order_forms.by_rows(error, words).problems))
        ), 400


@pages.post("/job/<key>/stop")
def stop(key: str) -> Any:
    if job := desk().jobs.get(key):
        job.is_stopping = True
        job.wait(0.3)
    return redirect(request.referrer or url_for(".home"), 303)


@pages.get("/fight/<key>/download")
def download(key: str) -> Any:
    from tcs.battle.contenders import battle_files, orders_followed
    from tcs.battle.explanations import what_ifs
    from tcs.battle.fight_report import fight_paper
    from tcs.battle.fights import first_battle
    from tcs.desk import desk_fights
    from tcs.support.long_work import Watcher

    job, asked = desk_fights.job_of(desk(), key), desk_fights.load(desk(), key)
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
    if not (report.what_ifs or report.was_stopped):
        report = replace(report, what_ifs=[list(what_ifs(forecast, Watcher())) for forecast in report.forecasts])
    return forms.send([File(PurePath(f"{stem}.pdf"), fight_paper(report, forms.chosen_style()))])
