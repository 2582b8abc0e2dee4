"""The real server is killed again and again under tapping phones."""

import http.client
import itertools
import json
import random
import re
import subprocess
import sys
import threading
import time
from collections import Counter
from contextlib import closing

import pytest

from tests.desk.room_support import link_of, own_classes, write_event

KILLS, PLAYERS = 50, [f"P{letter}" for letter in "abcdefghijklmnop"]


class Tapper(threading.Thread):
    """Sends each tap until it is acknowledged, as a phone's outbox does."""

    def __init__(self, hall, player, link):
        super().__init__(daemon=True)
        self.hall, self.player, self.link, self.acknowledged, self.faults = hall, player, link, [], []
        self.table = re.search(r'data-table="([^"]*)"', self.ask(""))[1]

    def ask(self, page, sent=None):
        with closing(http.client.HTTPConnection("127.0.0.1", self.hall["port"], timeout=120)) as connection:
            headers = {"Content-Type": "application/json"}
            connection.request("POST" if sent else "GET", self.link + page, sent and json.dumps(sent), headers)
            answer = connection.getresponse()
            text = answer.read().decode()
        if answer.status != 200:
            self.faults.append(text)
        return text

    def run(self):
        name = own_classes(self.player)[0]["Class"]
        for number in itertools.count():
            tap = {"id": f"t{number}", "kind": "result", "what": "Fuel-1", "ship": name, "hulls": [1 + number % 2]}
            while not self.hall["is_over"]:
                try:
                    state = json.loads(self.ask(f"/taps/{self.table}", {"taps": [tap]}))
                except (OSError, http.client.HTTPException, ValueError):
                    time.sleep(0.05)
                    continue
                # An acknowledged tap that was lost is never sent again, so the count shows it.
                if state.get("tap_count") != number + 1:
                    self.faults.append(state)
                self.acknowledged.append(tap["id"])
                break
            else:
                return
            time.sleep(0.1)


@pytest.mark.slow
def test_fifty_kills_under_sixteen_tapping_phones_lose_no_acknowledged_tap_and_double_none(tmp_path):
    path = write_event(tmp_path, PLAYERS, list(zip(PLAYERS[::2], PLAYERS[1::2], strict=True)))
    command = [sys.executable, "-m", "tcs", "serve", path, "--room", "--room-at", "127.0.0.1:0", "--port", "0"]
    hall, dice, phones = {"is_over": False}, random.Random(1), []

    def answered():
        return sum(len(phone.acknowledged) for phone in phones)

    for life in range(KILLS + 1):
        options = ["--no-browser", "--folder", tmp_path / "desk"]
        with subprocess.Popen([*command, *options], stdout=subprocess.PIPE, encoding="utf-8") as server:
            try:
                hall["port"] = int(
                    re.search(r":(\d+)/", next(line for line in server.stdout if "room is at" in line))[1]
                )
                for player in PLAYERS if life == 0 else ():
                    phones.append(Tapper(hall, player, link_of(path, player)))
                    phones[-1].start()
                enough, deadline = answered() + dice.randint(4, 24), time.monotonic() + 120
                while answered() < enough:
                    assert time.monotonic() < deadline
                    time.sleep(0.002)
                if life == KILLS:
                    hall["is_over"] = True
                    for phone in phones:
                        phone.join()
                    records = [json.loads(phone.ask(f"/taps/{phone.table}?every")) for phone in phones]
            finally:
                server.kill()
                hall["port"] = 0  # so that no phone tries a port that another test may now be given
    for phone, record in zip(phones, records, strict=True):
        stored = Counter(tap[0] for tap in record["taps"])
        assert phone.faults == [] and phone.acknowledged and set(stored.values()) == {1}
        assert set(phone.acknowledged) <= stored.keys() and len(stored) <= len(phone.acknowledged) + 1
