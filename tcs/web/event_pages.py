"""The Event pages, which change nothing."""

import secrets
from collections import deque
from pathlib import PurePath
from typing import Any

from flask import Blueprint, abort, current_app, render_template, request

from tcs.event import rounds, store
from tcs.event.advice import next_steps
from tcs.event.entries import registered
from tcs.event.model import CRITERIA, ELIMINATION, FORMATS, SHEETS, Event, now
from tcs.event.papers import Papers, bound_together, page_count, standings_context
from tcs.event.settings import plan
from tcs.files import safe_name
from tcs.printing.render import File, made
from tcs.problems import InputError, refuse
from tcs.web import forms
from tcs.web.desk import desk

pages = Blueprint("event", __name__)
TABS = ("rounds", "entries", "standings", "paper", "settings", "log")
# Where each step of the advice is done, if not on the Rounds tab.
_TAB_OF = {"enter": "entries", "waive": "entries", "kits": "paper", "print": "paper", "reveal": "paper"}
_CHOICES = {"formats": FORMATS, "criteria": CRITERIA}


def _load(key: str) -> Event:
    return store.load(desk().event_path(key))


def _page(template: str, key: str, event: Event, tab: str, **context: Any) -> str:
    steps = next_steps(event)
    about = {"key": key, "event": event, "plan": plan(event), "path": desk().event_path(key), "tabs": TABS, "tab": tab}
    advice = {"step": steps[0], "step_tab": _TAB_OF.get(steps[0].command, "rounds")}
    return render_template(f"desk/event/{template}.html", **about, **advice, **_CHOICES, **context)


@pages.get("/events")
def home() -> str:
    found: list[tuple[str, Any, Event | InputError]] = []
    for key, path in desk().events().items():
        try:
            found.append((key, path, store.load(path)))
        except InputError as error:
            found.append((key, path, error))
    return render_template("desk/event/home.html", events=found, **_CHOICES)


@pages.get("/event/<key>", defaults={"tab": None})
@pages.get(f"/event/<key>/<any({', '.join(TABS)}):tab>")
def show(key: str, tab: str | None) -> str:
    event = _load(key)
    tab = tab or _TAB_OF.get(next_steps(event)[0].command, "rounds")
    number = forms.whole("round")
    context = {
        "shown": event.rounds[min(number or len(event.rounds), len(event.rounds)) - 1] if event.rounds else None,
        "doubts": list(rounds.doubts(event)) if event.draft else [],
        "may_pair": rounds.next_stage(event) is not None,
        "has_bracket": bool(event.stage(ELIMINATION)),
    }
    return _page(tab, key, event, tab, **context, **standings_context(event))


@pages.get("/event/<key>/entrant")
def entrant(key: str) -> str:
    event = _load(key)
    found = event.entrant(request.args.get("name", ""))
    return _page(
        "entrant",
        key,
        event,
        "entries",
        entrant=found,
        verdict=registered(event, found).verdict(event.settings.scenario),
    )


@pages.get("/event/<key>/display")
def display(key: str) -> str:
    """For the projector. It shows nothing that is not published, and no design."""
    event = _load(key)
    round_ = event.round() if event.published else None
    left = (round_.ends - now()).total_seconds() if round_ and round_.ends and event.missing else None
    template = "board" if "part" in request.args else "display"
    return render_template(
        f"desk/event/{template}.html", key=key, event=event, round=round_, left=left, **standings_context(event)
    )


@pages.get("/event/<key>/kits")
def kits(key: str) -> str:
    """Lays them out and states the page count. The latest few are held for the download that follows."""
    event = _load(key)
    entrants = [event.entrant(name) for name in request.args.getlist("name") if name]
    files = [made(file) for file in Papers(event).kits(entrants, forms.chosen_counters())]
    held, token = current_app.extensions.setdefault("kits", deque(maxlen=4)), secrets.token_hex(8)
    held.append((token, [*files, *bound_together(files)]))
    return _page("kits", key, event, "paper", count=page_count(files), token=token)


@pages.get("/event/<key>/download/<sheet>")
def download(key: str, sheet: str) -> Any:
    path, event, number = desk().event_path(key), _load(key), forms.whole("round")
    name = f"{safe_name(event.settings.name)}-{sheet}"
    if sheet == "copy":
        return forms.send([File(PurePath(path.name), store.snapshot(path))])
    if sheet == "exports":
        from tcs.event.exports import exports

        return forms.send((File(PurePath(file), data) for file, data in exports(event)), name)
    if sheet == "kits":
        if files := dict(current_app.extensions.get("kits", ())).get(request.args.get("token")):
            return forms.send(files, name)
        raise refuse("Those kits are no longer held.", "Lay them out again.")
    if sheet not in SHEETS:
        abort(404)
    if sheet in ("packs", "results") and (table := forms.whole("table")):
        papers, round_ = Papers(event), event.round(number)
        make = papers.packs if sheet == "packs" else papers.results
        return forms.send(make(round_, [round_.at_table(table)]), f"{name}-{round_.number}-{table}")
    return forms.send(Papers(event).named(sheet, number), name)
