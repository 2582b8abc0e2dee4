"""The pages of Tradewar and of units."""

import json
from pathlib import PurePath
from typing import Any

from flask import Blueprint, abort, redirect, render_template, request, url_for

from tcs.desk import forms
from tcs.desk.earlier_pages import MOST_RECENT
from tcs.desk.forms import desk
from tcs.desk.records import key_of
from tcs.fleet.fleet import Fleet
from tcs.fleet.verdict import JSON_FORMAT
from tcs.paper.renderer import File, as_files
from tcs.side_games.side_game_reports import tradewar_papers, turn_json, turn_sections, unit_papers, unit_sections
from tcs.side_games.tradewar_sheets import Position, read_position
from tcs.side_games.units_sheet import Units, read_units
from tcs.support.files import Upload, safe_name
from tcs.support.problems import refuse
from tcs.workbook import samples

pages = Blueprint("side_games", __name__)


def _read(asked: dict[str, Any]) -> Units | Position:
    """The game's workbook, which is the first of those that were kept. The others are the fleets that it names."""
    workbooks, (first, *fleets) = desk().workbooks, asked["workbooks"]

    def fleet_called(name: str) -> Fleet:
        for key in fleets:
            if workbooks.card(key).file.casefold() == name.casefold():
                return workbooks.entry(key).fleet
        raise refuse(f"The workbook {name} is not here.", 'Drop it under "Any fleets that it names".')

    upload = workbooks.upload(first)
    sector = workbooks.upload(asked["sector"]) if asked.get("sector") else None
    return read_units(upload) if asked["game"] == "units" else read_position(upload, fleet_called, sector)


@pages.get("/other")
def home() -> str:
    return render_template("desk/side_games.html", earlier=desk().side_games.every()[:MOST_RECENT])


@pages.get("/other/sample/<any(units, tradewar):game>")
def sample(game: str) -> Any:
    return forms.send([File(PurePath(f"{game}.xlsx"), samples.data(game))])


@pages.post("/other/<any(units, tradewar):game>")
def take(game: str) -> Any:
    first = (
        Upload(f"{game}.xlsx", samples.data(game)) if "sample" in request.form else forms.required_uploads("file")[0]
    )
    keys = [desk().workbooks.keep(upload, listed=False) for upload in (first, *forms.uploads("fleets"))]
    asked = {"game": game, "workbooks": keys, "title": PurePath(first.file).stem}
    for sector in forms.uploads("sector")[:1]:
        keys.append(desk().workbooks.keep(sector, listed=False))
        asked["sector"] = keys[-1]
    _read(asked)
    desk().side_games.write(key := key_of(asked), asked)
    return redirect(url_for(".show", key=key), 303)


@pages.get("/other/<key>")
def show(key: str) -> str:
    found = _read(asked := desk().side_games.read(key))
    sections, breaches = (
        (unit_sections(found), []) if isinstance(found, Units) else (turn_sections(found.turn), found.turn.breaches)
    )
    return render_template(
        "desk/side_game.html", key=key, asked=asked, sections=sections, breaches=breaches, notes=found.notes
    )


@pages.get("/other/<key>/download")
def download(key: str) -> Any:
    found = _read(asked := desk().side_games.read(key))
    stem, what = safe_name(asked["title"]), request.args.get("what")
    if what == "json":
        figures = found.as_json() if isinstance(found, Units) else turn_json(found.turn)
        return forms.send(
            [File(PurePath(f"{stem}.json"), json.dumps({"format": JSON_FORMAT, **figures}).encode("utf-8"))]
        )
    if what != "papers":
        abort(404)
    style, options = forms.chosen_style(), forms.chosen_counters()
    if isinstance(found, Units):
        return forms.send(as_files(unit_papers(found, style, options)), stem)
    return forms.send(as_files(tradewar_papers(found, asked["title"], style, options)), stem)
