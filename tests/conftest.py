import itertools
import json
import logging
import os
import random
import secrets
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

import tcs
from tcs.cli import run
from tcs.desk.jobs import Jobs
from tests.support import write_fleet, write_scenario

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
os.environ["TCS_COMPILE_AHEAD"] = "no"  # or each test's desk would start on that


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


@pytest.fixture
def hasty_plans(monkeypatch):
    """Captains who plan from one round of trials, for a test that needs a plan but not a good one."""
    haste = {"plans._MOST_RACES": 1, "plans._MOST_ROUNDS": 1, "trial_battles._MOST_TIMES": 1, "plans._MADE": {}}
    for name, value in haste.items():
        monkeypatch.setattr(f"tcs.battle.{name}", value)
