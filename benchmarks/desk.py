"""The desk's answers, over HTTP to a real server."""

import io
import itertools
import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

from benchmarks.fleets import fleet, ten_classes
from benchmarks.harness import SAMPLES, Row, Run, call, race, tcs


def peak_megabytes(pid: int) -> float:
    """0 where the system does not say."""
    status = Path(f"/proc/{pid}/status")
    found = re.search(r"VmHWM:\s*(\d+)", status.read_text(encoding="ascii")) if status.exists() else None
    return int(found[1]) / 1024 if found else 0


class _Desk:
    """A desk in a process of its own, and a browser's requests to it."""

    def __init__(self, server: "subprocess.Popen[str]") -> None:
        self.url, self._pid = re.search(r"http\S+", server.stdout.readline())[0], server.pid
        self._browser = build_opener(ProxyHandler({}), HTTPCookieProcessor())
        self._token = {"X-CSRFToken": re.search(r'"csrf_token" value="([^"]+)"', self.get(self.url).decode())[1]}

    def get(self, url: str) -> bytes:
        return self._browser.open(url).read()

    def post(self, url: str, **fields: Path | str) -> tuple[str, str]:
        """The address and the text of the page that a form leads to."""
        parts = {
            name: FileStorage(io.BytesIO(value.read_bytes()), value.name) if isinstance(value, Path) else value
            for name, value in fields.items()
        }
        boundary, body = encode_multipart(parts)
        form = {"Content-Type": f"multipart/form-data; boundary={boundary}"}
        with self._browser.open(Request(url, body, self._token | form)) as page:
            return page.url, page.read().decode()

    def send_json(self, url: str, document: object) -> Any:
        headers = self._token | {"Content-Type": "application/json"}
        return json.load(self._browser.open(Request(url, json.dumps(document).encode(), headers)))

    def with_peak(self, times: tuple[Run, Run]) -> tuple[Run, Run]:
        return times[0]._replace(megabytes=peak_megabytes(self._pid)), times[1]


@contextmanager
def _desk(folder: Path) -> Iterator[_Desk]:
    command = [sys.executable, "-m", "tcs", "serve", "--no-browser", "--port", "0", "--folder", str(folder)]
    alone = os.environ | {"TCS_COMPILE_AHEAD": "no"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=alone) as server:
        try:
            yield _Desk(server)
        finally:
            server.kill()


def rescoring(folder: Path) -> Iterator[Row]:
    files = [fleet(folder / f"{classes}.xlsx", classes, 100 // classes, damaged=True) for classes in (4, 5)]
    with _desk(folder) as desk:
        match, page = desk.post(f"{desk.url}score", file_a=files[0], file_b=files[1])
        hull, values = re.search(r'data-hull="([^"]+)"', page)[1], itertools.count(1)
        desk.get(f"{match}/download")  # so that the peak includes making a PDF

        def edit() -> None:
            state = desk.send_json(match, {"cells": [[0, hull, "Crew lost", str(next(values))]]})
            if "?" in [side["percent"] for side in state["sides"]]:
                raise RuntimeError("The edit was not scored.")

        times = desk.with_peak(race(call(edit), tcs("score", *files)))
    yield Row("The desk's answer to one edit of a 200-hull match / `tcs score`", *times, 0.25, 400)


def refereeing(folder: Path) -> Iterator[Row]:
    """Turns 1 to 3, which have the most fire, of one game after another. Each is timed until its board has come."""
    files = [SAMPLES / "granite.xlsx", SAMPLES / "rapier.xlsx"]
    with _desk(folder) as desk:
        boards = dict(desk.post(f"{desk.url}play", file_a=files[0], file_b=files[1], seed=str(n)) for n in range(5))
        turns = itertools.product(boards, (1, 2, 3))

        def play() -> None:
            game, number = next(turns)
            seen = re.search(r'name="seen" value="([^"]+)"', boards[game].partition("/do/turn")[2])[1]
            _, boards[game] = desk.post(f"{game}/do/turn", form="turn", seen=seen)
            if f"Each volley of turn {number}" not in boards[game]:
                raise RuntimeError("The turn was not played.")

        times = desk.with_peak(race(call(play), tcs("check", *files), 15))
    yield Row("The desk's answer to a turn of Granite against Rapier / `tcs check` of both", *times, 1, 500)


def designing(folder: Path) -> Iterator[Row]:
    """One class's armor is changed again and again. The second fleet is over budget, so that it needs cures."""
    with _desk(folder) as desk:
        for words, hulls_each in (("a legal", 2), ("an illegal", 20)):
            file = ten_classes(folder / f"{hulls_each}.xlsx", hulls_each)
            draft, armors = desk.post(f"{desk.url}design", file_a=file)[0], itertools.cycle(range(12))
            stamp = f">{words.split()[1].upper()}<"

            def edit(draft: str = draft, armors: Iterator[int] = armors, stamp: str = stamp) -> None:
                if stamp not in desk.send_json(draft, {"cells": [["1", "Armor added", str(next(armors))]]})["html"]:
                    raise RuntimeError("The edit was not judged as expected.")

            times = desk.with_peak(race(call(edit), tcs("check", file, statuses=(0, 1))))
            yield Row(f"The designer's answer to an edit of {words} ten-class fleet / `tcs check`", *times, 0.1, 400)
