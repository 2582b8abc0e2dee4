"""Rescoring at the desk, over HTTP to a real server."""

import itertools
import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

from benchmarks.fleets import fleet
from benchmarks.harness import Row, call, race, tcs


def _peak_megabytes(pid: int) -> float:
    """0 where the system does not say."""
    status = Path(f"/proc/{pid}/status")
    found = re.search(r"VmHWM:\s*(\d+)", status.read_text(encoding="ascii")) if status.exists() else None
    return int(found[1]) / 1024 if found else 0


def rescoring(folder: Path) -> Iterator[Row]:
    files = [fleet(folder / f"{classes}.xlsx", classes, 100 // classes, damaged=True) for classes in (4, 5)]
    command = [sys.executable, "-m", "tcs", "serve", "--no-browser", "--port", "0", "--folder", str(folder)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url, browser = (
                re.search(r"http\S+", server.stdout.readline())[0],
                build_opener(ProxyHandler({}), HTTPCookieProcessor()),
            )
            token = {"X-CSRFToken": re.search(r'"csrf_token" value="([^"]+)"', browser.open(url).read().decode())[1]}
            with files[0].open("rb") as a, files[1].open("rb") as b:
                boundary, body = encode_multipart(
                    {"file_a": FileStorage(a, "a.xlsx"), "file_b": FileStorage(b, "b.xlsx")}
                )
            form = {"Content-Type": f"multipart/form-data; boundary={boundary}"}
            with browser.open(Request(f"{url}score", body, token | form)) as page:
                match, hull = page.url, re.search(r'data-hull="([^"]+)"', page.read().decode())[1]
            browser.open(f"{match}/download").read()  # so that the peak includes making a PDF
            values = itertools.count(1)

            def edit() -> None:
                cells = json.dumps({"cells": [[0, hull, "Crew lost", str(next(values))]]}).encode()
                state = json.load(browser.open(Request(match, cells, token | {"Content-Type": "application/json"})))
                if "?" in [side["percent"] for side in state["sides"]]:
                    raise RuntimeError("The edit was not scored.")

            subject, baseline = race(call(edit), tcs("score", *files))
            subject = subject._replace(megabytes=_peak_megabytes(server.pid))
        finally:
            server.kill()
    yield Row("The desk's answer to one edit of a 200-hull match / `tcs score`", subject, baseline, 0.25, 400)
