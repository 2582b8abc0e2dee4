"""The Event pages, which change nothing."""

import io
import secrets
from collections import deque
from collections.abc import Iterable
from functools import partial
from pathlib import PurePath
from typing import Any

from flask import Blueprint, abort, current_app, render_template, request, send_file

from tcs.desk import event_forms, event_grids, forms, room_results
from tcs.desk.event_forms import seen_key
from tcs.desk.forms import desk
from tcs.desk.room import Room
from tcs.event import event_file, links, rounds
from tcs.event.entries import registered
from tcs.event.event_folder import built_page
from tcs.event.event_games import games_of
from tcs.event.event_model import CRITERIA, ELIMINATION, FORMATS, SHEETS, Event, Round, now
from tcs.event.event_papers import Papers, bound_together, page_count, standings_context
from tcs.event.event_reports import next_steps
from tcs.event.exports import exported_files
from tcs.event.paper_plan import Plan, by_lot
from tcs.event.settings import plan
from tcs.event.standings import caveats
from tcs.game.game_reports import state_in_words
from tcs.paper.print_shop import made_for
from tcs.paper.renderer import File, bound, rendered
from tcs.support.files import safe_name
from tcs.support.problems import InputError, refuse
from tcs.support.text import alphabetical

pages = Blueprint("event", __name__)
pages.add_app_template_global(seen_key)
TABS = ("rounds", "room", "entries", "standings", "paper", "settings", "log")
# Where each step of the advice is done, if not on the Rounds tab.
_TAB_OF = {
    "enter": "entries",
    "waive": "entries",
    "entry-pack": "entries",
    "paper": "paper",
    "report": "paper",
    "reveal": "paper",
}
_COUNTER_FIELDS = ("size", "backs", "back_face", "offset", "decoys", "groups", "tanks")
_CHOICES = {"formats": FORMATS, "criteria": CRITERIA}


@pages.app_template_filter()
def by_name(names: Iterable[str]) -> list[str]:
    return sorted(names, key=alphabetical)


def _load(key: str) -> Event:
    return event_file.load(desk().event_path(key))


def _room(key: str) -> Room | None:
    """The event's room, if it is open."""
    found: Room | None = current_app.extensions["rooms"].get(key)
    return found


def _game_states(key: str, event: Event, round_: Round) -> dict[int, str]:
    played = games_of(event, round_, desk().event_path(key))
    return {pairing.table or 0: state_in_words(game) for pairing, game in played if pairing.is_open}


def _room_context(key: str, event: Event) -> dict[str, Any]:
    room, round_ = _room(key), event.round() if event.published else None
    states = room_results.table_states(desk(), key, event, round_, _game_states(key, event, round_)) if round_ else ()
    return {
        "states": list(states),
        "hosts": links.own_hosts(),
        "usual_port": links.ROOM_PORT,
        "heard_from": lambda entrant: room_results.heard_from(room.last_seen.get(entrant.number)) if room else "",
        "code_of": lambda entrant: links.secret_of(event, entrant) and links.code_of(event, entrant),
        "path_of": partial(links.path_of, event),
    }


def _page(template: str, key: str, event: Event, tab: str, **context: Any) -> str:
    steps = next_steps(event)
    about = {"key": key, "event": event, "plan": plan(event), "path": desk().event_path(key), "tabs": TABS, "tab": tab}
    advice = {"step": steps[0], "step_tab": _TAB_OF.get(steps[0].action, "rounds")}
    about |= {"room": _room(key), "room_left_open": desk().room_left_open(key)}
    about["kept_apart"] = list(rounds.kept_apart(event))
    about["disputed"] = room_results.disputed_tables(desk(), key, event)
    context = {"caveats": caveats(event), **about, **advice, **_CHOICES, **context}
    return render_template(f"desk/event/{template}.html", **context)


@pages.get("/events")
def home() -> str:
    found: list[tuple[str, Any, Event | InputError]] = []
    for key, path in desk().events().items():
        try:
            found.append((key, path, event_file.load(path)))
        except InputError as error:
            found.append((key, path, error))
    return render_template("desk/event/home.html", events=found, **_CHOICES)


@pages.get("/event/<key>", defaults={"tab": None})
@pages.get(f"/event/<key>/<any({', '.join(TABS)}):tab>")
def show(key: str, tab: str | None) -> str:
    event = _load(key)
    tab = tab or _TAB_OF.get(next_steps(event)[0].action, "rounds")
    number = forms.whole("round")
    context: dict[str, Any] = {
        "on_page": event.rounds[min(number or len(event.rounds), len(event.rounds)) - 1] if event.rounds else None,
        "doubts": list(rounds.doubts(event)) if event.draft else [],
        "may_pair": rounds.next_stage(event) is not None,
        "unfiled": event_grids.unfiled(desk(), key, event) if tab in ("rounds", "paper") else [],
        "questions": event_forms.waiting(desk(), key, event),
        "has_bracket": bool(event.stage(ELIMINATION)),
    }
    if tab == "rounds" and (round_ := context["on_page"]):
        context["game_states"] = _game_states(key, event, round_)
    if tab == "room":
        context |= _room_context(key, event)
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
    """The projector's page. It shows nothing that is not published, and no design."""
    event = _load(key)
    round_ = event.round() if event.published else None
    left = (round_.ends - now()).total_seconds() if round_ and round_.ends and event.missing else None
    template = "board" if "part" in request.args else "display"
    address = room.address if (room := _room(key)) else None
    context = {"left": left, "address": address, "qr_code": links.qr_code, **standings_context(event)}
    return render_template(f"desk/event/{template}.html", key=key, event=event, round=round_, **context)


@pages.get("/event/<key>/kits")
def kits(key: str) -> str:
    """Lays them out and states the page count. The latest few are held for the download that follows."""
    event = _load(key)
    entrants = [event.entrant(name) for name in request.args.getlist("name") if name]
    papers = Papers(event)
    files = made_for(sum(papers.hulls(entrants or event.players)), papers.kits(entrants, forms.chosen_counters()))
    held, token = current_app.extensions.setdefault("kits", deque(maxlen=4)), secrets.token_hex(8)
    held.append((token, [*files, *bound_together(files)]))
    return _page("kits", key, event, "paper", count=page_count(files), token=token)


@pages.get("/event/<key>/plan")
def paper_plan(key: str) -> str:
    found = Plan(Papers(event := _load(key)), forms.chosen_counters())
    options = {name: value for name, value in request.args.items() if name in _COUNTER_FIELDS}
    return _page(
        "plan", key, event, "paper", lots=by_lot(found.counted()), mat_advice=found.mat_advice, options=options
    )


@pages.get("/event/<key>/download/<sheet>")
def download(key: str, sheet: str) -> Any:
    path, event, number = desk().event_path(key), _load(key), forms.whole("round")
    name = f"{safe_name(event.settings.name)}-{sheet}"
    if sheet == "copy":
        return forms.send([File(PurePath(path.name), event_file.snapshot(path))])
    if sheet == "exports":
        return forms.send((File(PurePath(file), data) for file, data in exported_files(event)), name)
    if sheet == "lot":
        lot = Plan(Papers(event), forms.chosen_counters()).lot(request.args.get("lot", ""))
        return _send_as(f"{safe_name(event.settings.name)}-{lot.path.stem}", [lot])
    if sheet == "entry-pack":
        return _send_as(name, Papers(event).entry_pack(built_page(path))[-1:])
    if sheet == "replies" and "name" in request.args:
        return forms.send(Papers(event).replies([event.entrant(request.args["name"])]))
    if sheet == "kits":
        if files := dict(current_app.extensions.get("kits", ())).get(request.args.get("token")):
            return forms.send(files, name)
        raise refuse("Those kits are no longer held.", "Lay them out again.")
    if sheet in ("pack", "ledger"):
        round_, side = event.round(number), int(request.args.get("side") == "b")
        game = round_.at_table(forms.whole("table") or 0)
        name += f"-round-{round_.number}-{safe_name(game.entrants[side].name)}"
        papers = Papers(event)
        own = (
            papers.pack(round_, game, game.entrants[side]) if sheet == "pack" else papers.ledgers(round_, game, [side])
        )
        return _send_as(name, own)
    if sheet in ("packs", "all-packs"):
        *packs, to_print = Papers(event).packs(round_ := event.round(number))
        return _send_as(f"{name}-round-{round_.number}", packs if sheet == "packs" else [to_print])
    if sheet == "results":
        round_, table = event.round(number), forms.whole("table")
        name += f"-round-{round_.number}" + (f"-table-{table}" if table else "")
        sheets = [rendered(file) for file in Papers(event).results(round_, [round_.at_table(table)] if table else None)]
        return _send_as(name, [bound(PurePath("results.pdf"), sheets, f"Round {round_.number}: results")])
    if sheet == "site":
        return send_file(io.BytesIO(next(Papers(event).site()).data), download_name=f"{name}.html", as_attachment=True)
    if sheet not in SHEETS:
        abort(404)
    if sheet in ("pairings", "slips"):
        name += f"-round-{event.round(number).number}"
    return _send_as(name, Papers(event).named(sheet, number))


def _send_as(name: str, files: Iterable[File]) -> Any:
    """Send one file or a zip of several, under this name."""
    if not (done := [rendered(file) for file in files]):
        raise refuse("There is no ledger.", "Only a result from workbooks or the grid has one.")
    if len(done) == 1:
        done = [done[0]._replace(path=PurePath(name + done[0].path.suffix))]
    return forms.send(done, name)
