"""A room full of tapping phones, over HTTP to a real server."""

import http.client
import json
import os
import random
import re
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.desk import peak_megabytes
from benchmarks.harness import SAMPLES, Row, Run, tcs
from tcs.damage.combat_tables import DAMAGE_ROWS, NUMBERED
from tcs.event import entries, event_file, links, rounds
from tcs.event.settings import new_event
from tcs.support.files import Upload
from tcs.workbook.copies import copy_entry
from tcs.workbook.entry import entry_from_bytes

PHONES, SECONDS, EARLIER_TAPS, MOST_KILOBYTES = 32, 60, 200, 300
_FLEETS = ("eurisko", "granite", "rapier", "lancer", "hornet", "bastion", "volley", "scree")
# Each as often as the surface and radiation tables have it.
_RESULTS = [str(result) for row in DAMAGE_ROWS.values() for result in row[:2] if result.harm in NUMBERED]


def _event(path: Path) -> list[str]:
    """Write an event whose first round is published, and give its links. No two workbooks are the same file."""
    event = new_event("A full room", seed=1)
    for number in range(PHONES):
        file = f"{_FLEETS[number % len(_FLEETS)]}.xlsx"
        own = copy_entry(entry_from_bytes((SAMPLES / file).read_bytes(), file), {"Player": f"Player {number}"})
        entries.enter(event, [Upload(file, own.book.to_bytes())], f"Player {number}")
        if event.entrants[-1].errors:
            entries.waive(event, event.entrants[-1], "It was built for 1981", None)
    links.issue(event)
    rounds.pair(event)
    rounds.publish(event)
    event_file.create(path, event)
    return [links.path_of(event, entrant) for entrant in event.entrants]


class _Phone:
    def __init__(self, port: int, link: str, seed: int) -> None:
        self._port, self._link, self._dice, self.waits = port, link, random.Random(seed), list[float]()
        page = self.ask(f"{link}/record")
        self.first_load = len(page) + sum(len(self.ask(url)) for url in self._needed_by(page))
        self._url = re.search(rb'id="outbox".* data-url="([^"]+)"', page)[1].decode()
        self._hulls = [
            (look["ship"], hull) for look in json.loads(self.ask(self._url))["looks"] for hull in look["hulls"]
        ]

    def _needed_by(self, page: bytes) -> list[str]:
        fonts = [font for font in re.findall(rb'url\("([^"]+)"\)', self.ask("/desk.css")) if b"Mono" not in font]
        return [url.decode() for url in (*re.findall(rb'<(?:link|script)[^>]* (?:href|src)="([^"]+)"', page), *fonts)]

    def ask(self, url: str, sent: object = None) -> bytes:
        connection = http.client.HTTPConnection("127.0.0.1", self._port)
        connection.request(
            "POST" if sent else "GET", url, sent and json.dumps(sent), {"Content-Type": "application/json"}
        )
        answer = connection.getresponse()
        body = answer.read()
        connection.close()
        if answer.status not in (200, 204):
            raise RuntimeError(f"The room answered {answer.status}: {body[:200]!r}")
        return body

    def tap(self, count: int = 1) -> Any:
        def made() -> dict[str, object]:
            ship, hull = self._dice.choice(self._hulls)
            about = {"kind": "result", "what": self._dice.choice(_RESULTS), "ship": ship, "hulls": [hull]}
            return {"id": f"{self._dice.getrandbits(64):x}", **about}

        return json.loads(self.ask(self._url, {"taps": [made() for _ in range(count)]}))

    def play(self) -> None:
        """Tap once a second, and ask for news every third, as the page does. A wait counts from when it was due."""
        start = time.perf_counter() + self._dice.random()
        for second in range(SECONDS):
            time.sleep(max(0, start + second - time.perf_counter()))
            version = self.tap()["version"]
            self.waits.append(time.perf_counter() - start - second)
            if second % 3 == 0:
                self.ask(f"{self._url}?version={version}")


def room(folder: Path) -> Iterator[Row]:
    paths = _event(event := folder / "event.tcs")
    command = [sys.executable, "-m", "tcs", "serve", str(event), "--room", "--room-at", "127.0.0.1:0", "--port", "0"]
    options, alone = ["--no-browser", "--folder", str(folder / "desk")], os.environ | {"TCS_COMPILE_AHEAD": "no"}
    check = sorted(tcs("check", SAMPLES / "granite.xlsx")() for _ in range(7))[3]._replace(megabytes=0)
    with subprocess.Popen([*command, *options], stdout=subprocess.PIPE, text=True, env=alone) as server:
        try:
            port = int(re.search(r":(\d+)/", next(line for line in server.stdout if "room is at" in line))[1])
            phones = [_Phone(port, path, seed) for seed, path in enumerate(paths)]
            for phone in phones * (EARLIER_TAPS // 50):
                phone.tap(50)
            threads = [threading.Thread(target=phone.play) for phone in phones]
            for thread in threads:
                thread.start()
            for thread in threads:
                thread.join()
            peak = peak_megabytes(server.pid)
        finally:
            server.kill()
    waits, kilobytes = (
        sorted(wait for phone in phones for wait in phone.waits),
        max(p.first_load for p in phones) / 1000,
    )
    if len(waits) < PHONES * SECONDS:
        raise RuntimeError("Some taps were not answered")
    first_load = f"a first load is {kilobytes:.0f} kB of {MOST_KILOBYTES}{' MISSED' * (kilobytes >= MOST_KILOBYTES)}"
    what = f"The room's answer to 95 taps in 100, from {PHONES} phones once a second ({first_load}) / tcs check"
    yield Row(what, Run(waits[len(waits) * 95 // 100], peak), check, 0.25, 500)
