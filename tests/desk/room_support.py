"""An event with a room, and its players as their pages would send."""

import itertools
import re
from pathlib import Path

from tcs.desk.desk_folder import Desk
from tcs.desk.room import Room
from tcs.desk.room_app import create_room_app
from tcs.desk.room_games import TurnClock
from tcs.event import entries, event_file, links, rounds
from tcs.event.settings import new_event
from tcs.support.files import Upload
from tests.desk.support import _COMPILED_TEMPLATES
from tests.event.support import seat
from tests.support import lantern, write_fleet

PLAYERS = ("Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal")
_IDS = itertools.count()


def own_classes(player):
    """The Lantern fleet, under class names that only this player has."""
    ships = lantern()
    names = {ship["Class"]: f"Xx{player.lower()}{ship['Class'].lower()}" for ship in ships}
    pattern = "|".join(names)

    def renamed(cell):
        return re.sub(pattern, lambda found: names[found[0]], cell) if isinstance(cell, str) else cell

    return [{label: renamed(cell) for label, cell in ship.items()} for ship in ships]


def write_event(folder, players=PLAYERS[:4], tables=(("Ann", "Bo"), ("Cy", "Di")), ships=own_classes, **choices):
    """With no `tables`, no round is published."""
    event = new_event("Winter", seed=1, **choices)
    for player in players:
        file = write_fleet(folder / f"{player}.xlsx", ships(player), Player=player)
        entries.enter(event, [Upload(file.name, file.read_bytes())], player)
    assert len(event.players) == len(players)
    links.issue(event)
    if tables:
        seat(event, *tables)
    event_file.create(path := folder / "winter.tcs", event)
    return path


def link_of(path, player):
    event = event_file.load(path)
    return links.path_of(event, event.entrant(player))


def next_round(path):
    with event_file.changing(path) as event:
        rounds.pair(event, despite_missing=True)
        rounds.publish(event)


class Hall:
    """A room with no socket, whose clock ticks when it is told to."""

    def __init__(self, path: Path, desk=None):
        self.path, self.room = path, Room(desk or Desk(path.parent / "desk", path), path)
        self.clock = TurnClock(self.room)
        self.app = create_room_app(self.room, self.clock)
        self.app.jinja_env.bytecode_cache = _COMPILED_TEMPLATES

    def phone(self, player):
        return Phone(self.app.test_client(), link_of(self.path, player), player)

    def table(self, number=1):
        return event_file.load(self.path).round().at_table(number)


class Phone:
    def __init__(self, http, link, player):
        self.http, self.link, self.player = http, link, player
        self.look()

    def look(self):
        """Learn the table, as opening any page does."""
        self.table = re.search(r'data-table="([^"]*)"', self.get("").text)[1]

    def get(self, page):
        return self.http.get(self.link + page)

    def field(self, page, name):
        return re.search(rf'name="{name}" value="([^"]*)"', self.get(page).text)[1]

    def post(self, page, **fields):
        data = {"table": self.table, **fields}
        answer = self.http.post(self.link + page, data=data, headers={"Accept": "application/json"})
        answer.request.input_stream.close()
        return answer

    def send(self, *taps):
        return self.http.post(f"{self.link}/taps/{self.table}?every", json={"taps": list(taps)})

    def made(self, what, hulls=(1,), ship=0, kind="result", **more):
        about = (
            {"ship": own_classes(self.player)[ship]["Class"], "hulls": hulls} if kind in ("result", "position") else {}
        )
        return {"id": f"t{next(_IDS)}", "kind": kind, "what": what, **about, **more}

    def tap(self, *arguments, **more):
        return self.send(self.made(*arguments, **more)).json

    def state(self):
        return self.get(f"/taps/{self.table}?every").json

    def confirm(self, figures=None):
        return self.post("/result/confirm", figures=figures or self.field("/result", "figures"))
