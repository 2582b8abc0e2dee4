"""Nothing is lost."""

import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from fractions import Fraction
from pathlib import Path

import pytest

from tcs.event import returns, rounds, settings, store
from tcs.legality.scenario import PRESETS
from tests.event.support import VERSION_1, event_of, ranking, report
from tests.support import SAMPLES, problems

# Files the tables given, each with a large workbook so that a write is long, and says when each is saved.
WRITER = """
import os, sys
from fractions import Fraction
from pathlib import Path
from tcs.event import results, store
for table in map(int, sys.argv[2:]):
    with store.changing(Path(sys.argv[1])) as event:
        books = [os.urandom(1_500_000), os.urandom(1_500_000)]
        game = event.round().at_table(table)
        results.record(event, event.round(), game, (Fraction(table), Fraction(99)), None, books, correct=True)
    print(table, flush=True)
"""
STALL = """
import time
from tcs.event import store
save = store._save
store._save = lambda *arguments: (save(*arguments), print("stalled", flush=True), time.sleep(60))
"""


@pytest.fixture
def file(tmp_path):
    rounds.pair(event := event_of(60))
    rounds.publish(event)
    store.create(tmp_path / "open.tcs", event)
    return tmp_path / "open.tcs"


def writer(file, tables, before=""):
    return subprocess.Popen(
        [sys.executable, "-c", before + WRITER, file, *map(str, tables)], stdout=subprocess.PIPE, text=True
    )


def filed(file):
    """The tables with a result, once the file is shown to be whole."""
    event = store.load(file)
    with closing(sqlite3.connect(file)) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert database.execute("SELECT count(*) FROM workbook").fetchone() == (2 * len(event.outcomes),)
    games = [game for game in event.round().tables if game.outcome]
    assert len(games) == len(event.outcomes) == sum(line.result is not None for line in event.log)
    assert all(game.outcome.lost[0] == game.table for game in games)
    return {game.table for game in games}


def test_a_writer_killed_at_any_moment_loses_nothing_acknowledged(file):
    journal, done = file.with_name(f"{file.name}-journal"), set()
    for delay in (0, 0.001, 0.002, 0.004, 0.008, 0, 0.001, 0):
        with writer(file, sorted(set(range(1, 31)) - done)[:3]) as process:
            acknowledged = {int(process.stdout.readline())}
            while not journal.exists() and process.poll() is None:
                pass
            time.sleep(delay)
            process.kill()
            acknowledged |= set(map(int, process.stdout.read().split()))
        now = filed(file)
        assert done | acknowledged <= now
        done = now


def test_a_write_that_has_half_reached_the_file_is_undone(file):
    before = file.read_bytes()
    with writer(file, [1], STALL) as process:
        assert process.stdout.readline() == "stalled\n"
        process.kill()
    assert file.read_bytes() != before
    assert filed(file) == set() and file.read_bytes() == before


def test_writers_at_once_take_turns(file):
    for process in [writer(file, range(first, 13, 3)) for first in (1, 2, 3)]:
        with process:
            assert len(process.stdout.read().split()) == 4
    assert filed(file) == set(range(1, 13))


def test_a_full_disk_changes_nothing(file, monkeypatch):
    before, connect = file.read_bytes(), sqlite3.connect

    def cramped(*arguments, **options):
        (database := connect(*arguments, **options)).execute("PRAGMA max_page_count = 1")
        return database

    def change():
        with store.changing(file) as event:
            report(event, 1, (1, 2), workbooks=[b"a" * 99_999, b"b"])

    monkeypatch.setattr(sqlite3, "connect", cramped)
    assert problems(change)[0][1].startswith("The disk is full. Nothing was changed.")
    assert file.read_bytes() == before


def test_a_refused_change_saves_no_part_of_itself(file):
    def change():
        with store.changing(file) as event:
            report(event, 1, (1, 2))
            report(event, 99, (1, 2))

    assert "no table 99" in problems(change)[0][1]
    assert filed(file) == set()


def test_a_file_held_by_another_program_is_reported(file, monkeypatch):
    monkeypatch.setattr(store, "PATIENCE_SECONDS", 0.01)
    with store.changing(file):
        assert "Another program" in problems(store.changing(file).__enter__)[0][1]


def executed(file, sql):
    with closing(sqlite3.connect(file)) as database:
        database.executescript(sql)


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda file: executed(file, "PRAGMA user_version = 2"), "from a later tcs"),
        (lambda file: executed(file, "PRAGMA application_id = 0"), "not a tcs event"),
        (lambda file: file.write_bytes(b""), "not a tcs event"),
        (lambda file: shutil.copy(SAMPLES / "granite.xlsx", file), "not a tcs event"),
        (lambda file: file.write_bytes(file.read_bytes()[:9000]), "is damaged"),
        (lambda file: executed(file, "DELETE FROM entrant WHERE number = 1"), "is damaged"),
        (lambda file: executed(file, "DROP TABLE game"), "is damaged"),
    ],
)
def test_what_is_not_an_event_of_this_version_is_refused_untouched(cli, file, spoil, words):
    spoil(file)
    before = file.read_bytes()
    for command in (["status", file], ["drop", file, "P1"]):
        ran = cli("event", *command)
        assert ran.status == 2 and words in ran.err
    assert "already exists" in cli("event", "new", file).err
    assert [path.read_bytes() for path in file.parent.iterdir()] == [before]


def test_an_event_keeps_its_scenario_whatever_becomes_of_the_preset(tmp_path, monkeypatch):
    scenario = PRESETS["billion"].changed({"budget_mcr": Fraction("999.5"), "design.tugs": False})
    store.create(tmp_path / "e.tcs", settings.new_event("E", scenario=scenario))
    monkeypatch.setitem(PRESETS, "billion", PRESETS["1981"])
    kept = store.load(tmp_path / "e.tcs").settings.scenario
    assert (kept, kept.caveat) == (scenario, scenario.caveat)


def test_a_version_1_event_opens_whole(cli, tmp_path):
    event = store.load(Path(shutil.copy(VERSION_1, tmp_path)))
    assert [(rank, name, points, round(float(margin), 2)) for rank, name, points, margin, _ in ranking(event)] == [
        ("1", "Granite Compact", 6, 10.41),
        ("2", "Eurisko", 4, 7.67),
        ("3", "Rapier League", 2, 7.59),
        ("4", "Last Minute Armada", 0, -25.67),
    ]
    (game,) = (game for game in event.games() if game.outcome.workbooks)
    assert returns.rescored(event, game).lost_percent == game.outcome.lost
    assert cli("event", "unpair", "version-1.tcs", "--discard-results").status == 0
    assert "Pair round 4" in cli("event", "status", "version-1.tcs").out
