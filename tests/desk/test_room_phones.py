"""The room on phones 360 px wide, in Chromium and in Safari's engine."""

import json
import select
import socket
import threading
from contextlib import contextmanager, suppress

import pytest

from tcs.desk.room import Room
from tcs.desk.room_app import open_room
from tcs.event import event_file, event_games, links, rounds
from tcs.event.event_games import TableGame
from tcs.event.standings import standings
from tcs.fleet.scenario import Scenario
from tests import chromium
from tests.desk.conftest import AUDIT
from tests.desk.room_support import PLAYERS, link_of, own_classes, write_event
from tests.desk.support import Client, words
from tests.page import browsers

pytestmark = pytest.mark.slow
PHONE = (360, 640)


class WiFi:
    """One phone's way to the room, on a port of its own, so that it has its own storage too and can be cut off."""

    def __init__(self, room_port):
        self.room_port, self.is_up, self.loses_answers = room_port, True, False
        self._listener, self._is_closed = socket.create_server(("127.0.0.1", 0)), False
        self.address = f"127.0.0.1:{self._listener.getsockname()[1]}"
        self._thread = threading.Thread(target=self._carry, daemon=True)
        self._thread.start()

    def _carry(self):
        other_end, phones = {}, set()
        while not self._is_closed:
            for ready in select.select([self._listener, *other_end], [], [], 0.05)[0]:
                if ready is self._listener:
                    phones.add(phone := ready.accept()[0])
                    try:
                        room = socket.create_connection(("127.0.0.1", self.room_port))
                        other_end |= {phone: room, room: phone}
                    except OSError:
                        phone.close()
                elif ready in other_end:
                    with suppress(OSError):
                        if (data := ready.recv(65_536)) and self.is_up and (ready in phones or not self.loses_answers):
                            other_end[ready].sendall(data)
                            continue
                    for end in (ready, other_end[ready]):
                        other_end.pop(end)
                        end.close()
        for end in (self._listener, *other_end):
            end.close()

    def close(self):
        self._is_closed = True
        self._thread.join()


class Phone:
    def __init__(self, tab, wifi, player):
        self.tab, self.wifi, self.player, self.taps = tab, wifi, player, 0

    def _run(self, script):
        """A page may be giving way to the next, and then has no answer."""
        try:
            return self.tab.run(script)
        except Exception:
            return None

    def until(self, expression):
        waiter = browsers.Tab()
        waiter.run = self._run
        waiter.text = lambda: self._run("return document.body.innerText;") or ""
        return waiter.until(f"document.readyState === 'complete' && ({expression})", 60)

    def shows(self, text):
        self.until(f"document.body.innerText.includes({json.dumps(text)})")

    def go(self, path):
        self.tab.visit(f"http://{self.wifi.address}{path}")

    def press(self, name):
        """A control that a thumb could hit: it is uncovered, and at least 36 px each way."""
        control = f"named('a, button, summary', {json.dumps(name)})"
        self.until(f"{control} && !{control}.disabled")
        is_in_reach = self.tab.run(f"""
            window.confirm = () => true;
            const control = {control};
            control.scrollIntoView({{ block: "nearest" }});
            const {{ x, y, width, height }} = control.getBoundingClientRect();
            const isInReach = control.contains(document.elementFromPoint(x + width / 2, y + height / 2));
            control.click();
            return isInReach && (control.matches("summary") || Math.min(width, height) >= 36);""")
        assert is_in_reach, name
        self.taps += 1

    def hit(self, hull, *names):
        for name in (f"{own_classes(self.player)[0]['Class']} {hull}", *names):
            self.press(name)

    def saved(self):
        self.until("document.getElementById('saved').textContent === 'Saved'")

    def audit(self):
        assert self.tab.run(f"return [innerWidth, ({AUDIT})()];") == [PHONE[0], []]


@contextmanager
def _chromium():
    trouble, size = [], dict(zip(("width", "height"), PHONE, strict=True))
    with chromium.browser().new_context(viewport=size, has_touch=True) as context:
        context.on("weberror", lambda error: trouble.append(error.error))
        yield lambda size: browsers.ChromiumTab(context)
    assert trouble == []


class Day:
    def __init__(self, path, new_tab):
        self.path, self._new_tab, self.networks = path, new_tab, []
        self.start()

    def start(self):
        self.desk = Client(self.path.parent / "desk", self.path)
        self.room = Room(self.desk.app.extensions["desk"], self.path)
        open_room(self.desk.app, self.room, links.address_of("127.0.0.1:0"))
        for network in self.networks:
            network.room_port = self.room.listening.port

    def network(self):
        self.networks.append(WiFi(self.room.listening.port))
        return self.networks[-1]

    def phone(self, player, page=""):
        phone = Phone(self._new_tab(PHONE), self.network(), player)
        phone.go(link_of(self.path, player) + page if page is not None else "/")
        return phone


@pytest.fixture(params=["chromium", "webkit"])
def day(request, tmp_path):
    if not {"chromium": browsers.CHROMIUM, "webkit": browsers.WEBKIT}[request.param]:
        pytest.skip(f"{request.param} is not installed, so the room was not tried in it")
    tables = list(zip(PLAYERS[::2], PLAYERS[1::2], strict=True))
    path = write_event(tmp_path, PLAYERS, tables, scenario=Scenario(turn_limit=3))
    with _chromium() if request.param == "chromium" else browsers.webkit(tmp_path) as new_tab:
        yield (started := Day(path, new_tab))
    for each in (started.room, *started.networks):
        each.close()


def confirm(*phones):
    for phone in phones:
        phone.press("Result")
        phone.press("Confirm these figures")
        phone.until("/You have confirmed|Filed/.test(document.body.innerText)")
    for phone in phones:
        phone.shows("Filed:")


def test_eight_players_run_a_round_to_its_standings(day):
    with event_file.changing(day.path) as event:
        key = event_games.open_table(event, event.round(), event.round().at_table(4))
    with TableGame(day.path, key).changing() as game:
        game.plans = [[], []]  # so that no engine need be compiled

    # Table 1 is plain sailing, and Ann comes in by her code.
    ann, bo = day.phone("Ann", None), day.phone("Bo")
    ann.tab.fill("[name=code]", links.code_of(event, event.entrant("Ann")).lower())
    ann.press("Go in")
    ann.shows("Table 1, against Bo")
    ann.audit()
    for phone in (ann, bo):
        phone.press("Open your record")
    ann.taps = 0
    ann.hit(1, "Weapon-1", "Sand")
    ann.shows("1 weapon hit")
    assert ann.taps == 3
    ann.audit()
    bo.press("Several")
    bo.hit(1)
    bo.hit(2, "Critical", "Critical: vaporized")
    bo.shows("1-2: vaporized")
    bo.press("Undo")
    bo.until("document.getElementById('percent').textContent === '0.00%'")
    bo.press("Several")
    bo.hit(2, "Critical", "Critical: power plant")
    bo.saved()
    confirm(ann, bo)
    ann.audit()

    # At table 2 a dispute goes to the organiser, who adds the hit and files the result.
    cy, di = day.phone("Cy", "/record"), day.phone("Di", "/record")
    di.hit(1, "Fuel-3")
    di.saved()
    cy.press("Result")
    cy.press("Confirm these figures")
    di.press("Result")
    di.shows("Cy has confirmed")
    di.tab.fill("[name=why]", "Her flagship blew up")
    di.press("Dispute it")
    cy.shows("The organiser has been called")
    url = day.desk.event_url()
    assert 'Di disputes it: "Her flagship blew up"' in words(day.desk.get(f"{url}/room"))
    grid = day.desk.post(f"{url}/grid", url, round=1, table=2, game="Cy against Di").request.path
    day.desk.type(grid, [0, f"{own_classes('Cy')[0]['Class']} 1", "Status", "vaporized"])
    day.desk.post(f"{grid}/file", grid)
    cy.shows("Filed by the organiser: Di wins")

    # At table 3 a phone loses an answer, and then the Wi-Fi, and is reloaded.
    ed, flo = day.phone("Ed", "/record"), day.phone("Flo", "/record")
    ed.wifi.loses_answers = True
    ed.hit(1, "Fuel-2")
    ed.shows("1 tap is waiting")
    ed.wifi.is_up = False
    ed.hit(1, "Fuel-3", "Fuel-1", "Undo")
    ed.shows("4 taps are waiting")
    ed.tab.visit("about:blank")
    ed.wifi.is_up, ed.wifi.loses_answers = True, False
    ed.go(link_of(day.path, "Ed") + "/record")
    ed.saved()
    ed.hit(1)
    ed.shows("; 5% of fuel lost")
    confirm(flo, ed)

    # tcs referees table 4 to its end.
    gus, hal = day.phone("Gus"), day.phone("Hal", "/game")
    gus.press("Open the game")
    gus.press("Give orders")
    gus.shows("With the initiative")
    gus.tab.fill("[name='0:Withdraw']", "never")
    gus.tab.visit(None)
    gus.shows("This is what you had entered")
    gus.audit()
    gus.press("Give these orders")
    hal.shows("Gus is ready")
    hal.press("Ready: the captain decides")
    gus.shows("Turn 2 of 3")
    gus.press("Your orders were")
    gus.shows("Withdraw never")
    gus.audit()
    for turn in (2, 3):
        for phone, name in ((gus, "Ready, by my standing orders"), (hal, "Ready: the captain decides")):
            phone.shows(f"Turn {turn} of 3")
            phone.press(name)
    hal.shows("Over at turn 3")

    event = event_file.load(day.path)
    assert [game.headline for game in event.round().tables[:3]] == ["Ann wins", "Di wins", "Flo wins"]
    assert event.round().at_table(4).outcome.is_from_a_game
    ann.press("Today")
    ann.shows("STANDINGS AFTER ROUND 1")
    names = ann.tab.run("return shown('.standings td.name').map((cell) => cell.querySelector('b').textContent);")
    assert names == [standing.entrant.name for standing in standings(event)]


def test_two_devices_a_restart_a_new_address_and_an_unpaired_round_all_end_well(day):
    phone, tablet = day.phone("Ann", "/record"), day.phone("Ann", "/record")
    phone.hit(1, "Fuel-1")
    tablet.hit(1, "Fuel-2")
    for device in (phone, tablet):
        device.shows("; 3% of fuel lost")

    day.room.close()
    phone.press("Fuel-1")
    phone.shows("1 tap is waiting")
    day.start()
    phone.shows("; 4% of fuel lost")

    phone.wifi.is_up = False
    phone.press("Fuel-3")
    phone.press("Has the room a new address?")
    phone.wifi = day.network()
    phone.tab.fill("[name=address]", f"http://{phone.wifi.address}/")
    phone.press("Go there, with my taps")
    tablet.shows("; 7% of fuel lost")
    phone.until(f"location.host === '{phone.wifi.address}' && !location.hash")

    tablet.wifi.is_up = False
    tablet.press("Maneuver-1")
    tablet.shows("1 tap is waiting")
    with event_file.changing(day.path) as event:
        rounds.take_back(event)
    tablet.wifi.is_up = True
    tablet.shows("1: Maneuver-1. It was for round 1, table 1, where you are no longer playing.")
    phone.shows("The first round has not been published")
