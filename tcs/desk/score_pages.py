"""The Score pages."""

import secrets
from pathlib import PurePath
from typing import Any

from flask import Blueprint, abort, jsonify, redirect, render_template, request, url_for

from tcs.damage.ending import FOUGHT
from tcs.damage.match_result import percents_in_words
from tcs.damage.odds import Odds, Situation
from tcs.damage.positions import BATTLE_LINE, POSITIONS
from tcs.desk import checks, fleet_record, forms
from tcs.desk import match as matches
from tcs.desk.earlier_pages import MOST_RECENT
from tcs.desk.forms import desk
from tcs.desk.match import Match
from tcs.desk.records import refuse_if_changed
from tcs.paper import documents
from tcs.paper.renderer import File
from tcs.support.files import Upload
from tcs.support.problems import InputError, gather, refuse
from tcs.workbook import samples
from tcs.workbook.damage_columns import header
from tcs.workbook.damage_sheet import DAMAGE
from tcs.workbook.entry import agreed_scenario
from tcs.workbook.labels import BUILT

pages = Blueprint("score", __name__)


def _current(key: str, sides: int = 2) -> Match:
    """The match, which must have so many sides. The code for events is loaded only for a match that is in one."""
    if len((match := matches.load(desk(), key)).grids) < sides:
        abort(404)
    if not match.table:
        return match
    from tcs.desk import event_grids

    return event_grids.current(desk(), match)


@pages.get("/score")
def home() -> str:
    recent = matches.listed_matches(desk())[:MOST_RECENT]
    return render_template("desk/score.html", matches=recent, first=request.args.get("a", ""))


def _dropped() -> tuple[dict[str, Upload], list[str]]:
    """Each side's dropped workbook, and the scenarios dropped with them. Both workbooks may be in one box."""
    boxes = {side: forms.uploads(f"file_{side}") for side in "ab"}
    beside = checks.keep_scenario_files(desk(), [*boxes["a"], *boxes["b"]])
    a, b = ([each for each in boxes[side] if not checks.is_scenario_file(each)] for side in "ab")
    if len(a + b) > 2:
        raise refuse("A match has two workbooks, and there are more.", "Drop one in each box.")
    sides = "ab" if a or len(b) == 2 else "b"
    return dict(zip(sides, a + b, strict=False)), beside


@pages.post("/score")
def start() -> Any:
    """Open a match. A good workbook stays chosen when the other is refused."""
    typed = request.form.to_dict()
    dropped, beside = _dropped()
    if "sample" in typed:
        dropped = {side: Upload(f"{n}.xlsx", samples.data(n)) for side, n in zip("ab", samples.BATTLE, strict=True)}

    asked: list[str] = []  # the workbooks with a heading that only their player can explain

    def workbook(side: str) -> str:
        if not (key := checks.take_in(desk(), dropped[side], beside) if side in dropped else typed.get(side)):
            raise refuse(f"Fleet {side.upper()} was not chosen.", "Choose its workbook.")
        if not desk().workbooks.can_be_read(key) and any(not each.answer for each in desk().headings.questions(key)):
            asked.append(key)
        desk().workbooks.entry(key)
        typed[side] = key
        return key

    try:
        chosen = [side for side in "ab" if side in dropped or typed.get(side)]
        keys = gather(workbook, (chosen or "a") if "record" in typed else "ab")
        choice = typed.get("scenario") or (beside[0] if len(beside) == 1 else "")
        named = gather(lambda key: desk().scenario_for(key, choice), keys)
        scenario = agreed_scenario([desk().workbooks.entry(key) for key in keys], named)
        matches.save(desk(), match := matches.new_match(desk(), secrets.token_hex(8), keys, scenario))
    except InputError as error:
        if asked:
            forms.tell(["Say what these headings mean. The workbook can then be chosen under Score."])
            return redirect(url_for("check.fleet", key=asked[0]), 303)
        forms.tell([error], typed)
        return redirect(url_for(".home"), 303)
    page = url_for(".record", key=match.key, letter="a") if "record" in typed else url_for(".grid", key=match.key)
    return redirect(page, 303)


@pages.get("/match/<key>/record/<any(a, b):letter>")
def record(key: str, letter: str) -> str:
    side = "ab".index(letter)
    match = _current(key, side + 1)
    return render_template("desk/record/page.html", match=match, side=side, **fleet_record.page_context(match, side))


@pages.route("/match/<key>/taps/<any(a, b):letter>", methods=["GET", "POST"])
def taps(key: str, letter: str) -> Any:
    side = "ab".index(letter)
    with desk().lock_of(key):
        return fleet_record.answer(desk(), _current(key, side + 1), side)


@pages.get("/match/<key>")
def grid(key: str) -> Any:
    if len((match := _current(key, 1)).grids) == 1:
        return redirect(url_for(".record", key=key, letter="a"))
    return render_template(
        "desk/match.html", match=match, header=header, fields=DAMAGE, percents_in_words=percents_in_words, built=BUILT
    )


def _state(match: Match, *, with_cells: bool) -> Any:
    if not with_cells:
        return jsonify(match.state())
    cells = {"cells": [grid.cells for grid in match.grids], "logged": [grid.logged() for grid in match.grids]}
    return jsonify(match.state() | cells)


@pages.post("/match/<key>")
def edit(key: str) -> Any:
    """Take a list of [side, hull, label, text], and perhaps how the game ended. Answer once they are on the disk."""
    with desk().lock_of(key):
        match, sent = _current(key), request.get_json()
        try:
            for side, hull, label, text in sent["cells"]:
                match.grids[side].type(hull, label, text)
            if "ending" in sent:
                match.ending = FOUGHT[sent["ending"]] if sent["ending"] else None
        except (AttributeError, LookupError, TypeError, ValueError):
            abort(400)
        was_edited_elsewhere = sent.get("version") != match.version
        match.version += 1
        matches.save(desk(), match)
    return _state(match, with_cells=was_edited_elsewhere)


@pages.get("/match/<key>/line")
def line(key: str) -> Any:
    """The cells that a typed line means. The page enters them, so that they can be undone like any others."""
    try:
        its_grid = _current(key).grids[request.args.get("side") == "1"]
        return jsonify(cells=its_grid.cells_said_by(request.args.get("text", "")))
    except InputError as error:
        return jsonify(error=str(error))


@pages.get("/match/<key>/news")
def news(key: str) -> Any:
    """The match's state, if it is no longer what an idle page shows."""
    match = _current(key)
    if (request.args.get("version"), request.args.get("frame")) == (str(match.version), match.frame):
        return "", 204
    return _state(match, with_cells=True)


@pages.post("/match/<key>/replace")
def replace_workbook(key: str) -> Any:
    workbook, side = desk().workbooks.keep(forms.required_uploads("file")[0]), int(request.form.get("side") == "b")
    with desk().match_lock, desk().lock_of(key):
        if (match := _current(key)).table:
            abort(404)
        refuse_if_changed(request.form.get("seen"), match.seen_key)
        matches.replace_workbook(desk(), match, side, workbook)
        match.version += 1
        matches.save(desk(), match)
    forms.tell([f"Fleet {'AB'[side]} is now {match.grids[side].entry.file}."])
    return redirect(url_for(".grid", key=key), 303)


@pages.get("/match/<key>/working")
def working(key: str) -> str:
    return render_template("desk/working.html", match=_current(key), percents_in_words=percents_in_words)


@pages.get("/match/<key>/download")
def download(key: str) -> Any:
    what = request.args.get("what")
    match = _current(key, 1 if what == "a" else 2)
    if what in ("a", "b"):
        return forms.send([File(PurePath(f"{match.file_stem}-damage-{what}.xlsx"), match.workbook("ab".index(what)))])
    if match.table:
        from tcs.desk import event_grids

        if filed := event_grids.filed_sheet(desk(), match):
            return forms.send([filed._replace(path=PurePath(f"{match.file_stem}-result.pdf"))])
    # In an event the sheet is public, and each player's ledger is on the Rounds page.
    occasion, ledgers = (match.table.occasion, []) if match.table else (match.title, [0, 1])
    sheet = documents.result_sheet(match.finished(), forms.chosen_style(), occasion, ledgers=ledgers)
    return forms.send([File(PurePath(f"{match.file_stem}-result.pdf"), sheet)])


@pages.get("/match/<key>/odds")
def odds(key: str) -> Any:
    match, asked = _current(key), request.args
    a, b = (BATTLE_LINE if (place := forms.whole(f"position_{side}")) is None else place for side in "ab")
    situation = Situation((a, b), "concentrated" in asked, "defended" in asked, asked.getlist("emergency"))
    picked = [asked.get(f"class_{side}", "") for side in "ab"]
    context = {"match": match, "situation": situation, "positions": POSITIONS, "picked": picked}
    try:
        damage = None if "as_built" in asked else [side.damage for side in match.checked_sides()]
        found = Odds([side.entry.fleet for side in match.grids], match.scenario, situation, picked, damage)
    except InputError as error:
        return render_template("desk/odds.html", odds=None, error=error, **context), 400
    if "print" in asked:
        sheet = documents.match_up_sheet(found, forms.chosen_style())
        return forms.send([File(PurePath(f"{match.file_stem}-odds.pdf"), sheet)])
    return render_template("desk/odds.html", odds=found, error=None, **context)
