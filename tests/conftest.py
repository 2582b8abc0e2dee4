import compileall
import gc
import itertools
import json
import logging
import os
import random
import secrets
import shutil
import tempfile
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

import tcs
from tcs.battle import arena, trial_battles
from tcs.battle.trial_battles import Budget
from tcs.cli import run
from tcs.desk.jobs import Jobs
from tests import chromium
from tests.support import write_fleet, write_scenario

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
os.environ["TCS_COMPILE_AHEAD"] = "no"  # or each test's desk would start on that
KEPT_WORK = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
os.environ["TCS_CACHE_DIR"] = KEPT_WORK.name


# A test that uses one of these fixtures needs a browser, Node.js or the compiled engine.
SLOW_FIXTURES = {"page", "page_file", "blank_tab", "hasty_plans", "full_plans"}


def pytest_sessionstart(session):
    """Many tests start tcs as a process, which would compile its source each time if Python were told to keep none."""
    if not hasattr(session.config, "workerinput"):
        compileall.compile_dir(Path(tcs.__file__).parent, quiet=1)


def pytest_itemcollected(item):
    if SLOW_FIXTURES.intersection(item.fixturenames) or item.get_closest_marker("needs"):
        item.add_marker("slow")
    for mark in item.iter_markers("needs"):
        item.add_marker(pytest.mark.skipif(not shutil.which(mark.args[0]), reason=f"{mark.args[0]} is not installed"))


def pytest_collection_finish():
    """Looking for garbage among all the libraries and tests that are now loaded would slow every test."""
    gc.freeze()
    gc.set_threshold(50_000)


def pytest_sessionfinish():
    KEPT_WORK.cleanup()
    chromium.running.close()


def pytest_runtest_setup():
    """Draw the seeds of games, events and fights from a fixed stream, so that a test has the same dice at every run."""
    stream = random.Random(1982)
    secrets.randbits, secrets.randbelow = stream.getrandbits, stream.randrange


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Run a command in a scratch folder."""
    monkeypatch.chdir(tmp_path)

    def call(*arguments):
        status = run([str(argument) for argument in arguments])
        return Ran(status, *capsys.readouterr())

    return call


@pytest.fixture
def fleet_file(tmp_path):
    numbers = itertools.count(1)
    return lambda ships, *args, **kwargs: write_fleet(tmp_path / f"fleet{next(numbers)}.xlsx", ships, *args, **kwargs)


@pytest.fixture
def rules(tmp_path):
    numbers = itertools.count(1)
    return lambda **values: write_scenario(tmp_path / f"rules{next(numbers)}.toml", values)


@pytest.fixture
def built(fleet_file):
    """The first of these classes, as the engine builds it."""
    return lambda *ships: tcs.read(fleet_file(list(ships))).fleet.classes[0]


@pytest.fixture(autouse=True)
def little_spare_room(request, monkeypatch):
    """The formulas for two dozen classes are most of a workbook's time, and few tests type into the spare columns."""
    if not request.node.get_closest_marker("full_room"):
        monkeypatch.setattr("tcs.workbook.sheet_style._LEAST_CLASSES", 0)
        monkeypatch.setattr("tcs.workbook.sheet_style._LEAST_SPARE_CLASSES", 1)


@pytest.fixture(autouse=True)
def no_logged_warning(caplog):
    """WeasyPrint reports bad CSS, missing glyphs and failed fetches only through its log."""
    yield
    assert [record.getMessage() for record in caplog.get_records("call") if record.levelno >= logging.WARNING] == []


@pytest.fixture(autouse=True)
def no_job_left_running(monkeypatch):
    """Stop a desk's jobs with their test, as `tcs serve` does when it ends, or they would run on under the next."""
    jobs, start = set(), Jobs.started

    def started(*arguments):
        jobs.add(job := start(*arguments))
        return job

    monkeypatch.setattr(Jobs, "started", started)
    yield
    running = [job for job in list(jobs) if job.is_running]
    for job in running:
        job.put_off()
    for job in running:
        job.wait()


@pytest.fixture
def no_pdfs(monkeypatch):
    """A computer with neither Pango nor a browser, where every paper is quick to make, as HTML."""
    monkeypatch.setattr("tcs.paper.renderer._weasyprint", lambda: None)
    monkeypatch.setattr("tcs.paper.browser_pdf.installed", tuple)
    monkeypatch.setattr("tcs.paper.print_shop._MOST_HELPERS", 0)  # which would have both


@pytest.fixture(autouse=True)
def no_plans(monkeypatch):
    """Captains make no plan unless a test asks for one of the next two, since plans take many compiled battles."""
    monkeypatch.setattr(trial_battles, "USUAL_BUDGET", Budget(races=0, rounds=1, times=1))


@pytest.fixture
def hasty_plans(no_plans, monkeypatch):
    """Plans from one round of trials, for a test that needs a plan but not a good one."""
    monkeypatch.setattr(trial_battles, "USUAL_BUDGET", Budget(races=1, rounds=1, times=1, plannings=1))


@pytest.fixture
def full_plans(no_plans, monkeypatch):
    monkeypatch.setattr(trial_battles, "USUAL_BUDGET", Budget())


@pytest.fixture(autouse=True)
def only_slow_tests_compile(request, monkeypatch):
    if not request.node.get_closest_marker("slow"):
        monkeypatch.setattr(arena, "_engine", lambda: pytest.fail("This test needs the compiled engine. Mark it slow."))
