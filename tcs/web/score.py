"""The Score pages."""

import secrets
from pathlib import PurePath
from typing import Any

from flask import Blueprint, abort, jsonify, redirect, render_template, request, url_for

from tcs.combat.odds import Odds, Situation
from tcs.combat.positions import BATTLE_LINE, POSITIONS
from tcs.files import Upload, safe_name
from tcs.printing import documents
from tcs.printing.render import File
from tcs.problems import InputError, gather, refuse
from tcs.scoring.result import shown
from tcs.web import forms
from tcs.web.desk import desk
from tcs.web.event_grid import following
from tcs.web.match import ENDINGS, start_match
from tcs.workbook import samples
from tcs.workbook.damage_columns import header
from tcs.workbook.damage_fields import DAMAGE
from tcs.workbook.entry import agreed_scenario

pages = Blueprint("score", __name__)


@pages.get("/score")
def home() -> str:
    return render_template("desk/score.html", matches=desk().recent("matches"), first=request.args.get("a", ""))


@pages.post("/score")
def start() -> Any:
    """A good workbook stays chosen when the other is refused."""
    typed = request.form.to_dict()

    def workbook(side: str) -> str:
        if "sample" in typed:
            name = samples.BATTLE["ab".index(side)]
            return desk().keep(Upload(f"{name}.xlsx", samples.data(name)))
        key = next(map(desk().keep, forms.uploads(f"file_{side}")), typed.get(side))
        if not key:
            raise refuse(f"Fleet {side.upper()} was not chosen.", "Choose its workbook.")
        desk().entry(key)
        typed[side] = key
        return key

    try:
        keys = gather(workbook, "ab")
        scenario = desk().scenario(typed.get("scenario")) or agreed_scenario(
            [desk().entry(key) for key in keys], desk().scenario_of
        )
        start_match(key := secrets.token_hex(8), keys, scenario)
    except InputError as error:
        forms.tell([error], typed)
        return redirect(url_for(".home"), 303)
    return redirect(url_for(".grid", key=key), 303)


@pages.get("/match/<key>")
def grid(key: str) -> str:
    return render_template("desk/match.html", match=following(key), header=header, fields=DAMAGE, shown=shown)


@pages.post("/match/<key>")
def edit(key: str) -> Any:
    """Takes a list of [side, hull, label, text], and perhaps how the game ended. Answers once they are on the disk."""
    match, sent = following(key), request.get_json()
    try:
        for side, hull, label, text in sent["cells"]:
            match.grids[side].type(hull, label, text)
        if sent.get("ending") in ENDINGS:
            match.record["ending"] = sent["ending"]
    except (AttributeError, LookupError, TypeError, ValueError):
        abort(400)
    edited_elsewhere = sent.get("version") != match.record["version"]
    match.save()
    everything = {"cells": [side.record["cells"] for side in match.grids], "ending": match.record["ending"]}
    return jsonify(match.state() | (everything if edited_elsewhere else {}))


@pages.get("/match/<key>/working")
def working(key: str) -> str:
    return render_template("desk/working.html", match=following(key), shown=shown)


@pages.get("/match/<key>/download")
def download(key: str) -> Any:
    match, what = following(key), request.args.get("what")
    if what in ("a", "b"):
        side = match.grids["ab".index(what)]
        return forms.send([File(PurePath(f"{safe_name(side.entry.name)}-damage-{what}.xlsx"), side.workbook())])
    occasion = match.record["event"]["occasion"] if match.record["event"] else ""
    return forms.send(
        [File(PurePath("result.pdf"), documents.result_sheet(match.finished(), forms.chosen_style(), occasion))]
    )


@pages.get("/match/<key>/odds")
def odds(key: str) -> Any:
    match, asked = following(key), request.args
    a, b = (BATTLE_LINE if (place := forms.whole(f"position_{side}")) is None else place for side in "ab")
    situation = Situation((a, b), "concentrated" in asked, "defended" in asked, asked.getlist("emergency"))
    context = {"match": match, "situation": situation, "positions": POSITIONS}
    try:
        found = Odds([side.entry.fleet for side in match.grids], match.scenario, situation)
    except InputError as error:
        return render_template("desk/odds.html", odds=None, error=error, **context), 400
    if "print" in asked:
        return forms.send([File(PurePath("odds.pdf"), documents.match_up_sheet(found, forms.chosen_style()))])
    return render_template("desk/odds.html", odds=found, error=None, **context)
