"""Nothing is lost."""

import io
import shutil
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from fractions import Fraction
from pathlib import Path

import pytest
from openpyxl import load_workbook

from tcs.event import event_file, results, rounds, settings
from tcs.event.event_papers import Papers
from tcs.fleet.scenario import PRESETS
from tests.desk.support import Client, upload
from tests.event.support import VERSION_1, event_of, ranking, report, write_entries
from tests.support import SAMPLES, problems

# Files the tables given, each with a large workbook so that a write is long, and says when each is saved.
WRITER = """
import os, sys
from fractions import Fraction
from pathlib import Path
from tcs.event import event_file, results
for table in map(int, sys.argv[2:]):
    with event_file.changing(Path(sys.argv[1])) as event:
        books = [os.urandom(1_500_000), os.urandom(1_500_000)]
        game = event.round().at_table(table)
        results.record(event, event.round(), game, (Fraction(table), Fraction(99)), None, books, correct=True)
    print(table, flush=True)
"""
STALL = """
import time
from tcs.event import event_file
save = event_file._save
event_file._save = lambda *arguments: (save(*arguments), print("stalled", flush=True), time.sleep(60))
"""


@pytest.fixture
def file(tmp_path):
    rounds.pair(event := event_of(60))
    rounds.publish(event)
    event_file.create(tmp_path / "open.tcs", event)
    return tmp_path / "open.tcs"


def writer(file, tables, before=""):
    return subprocess.Popen(
        [sys.executable, "-c", before + WRITER, file, *map(str, tables)], stdout=subprocess.PIPE, text=True
    )


def filed(file):
    """The tables with a result, once the file is shown to be whole."""
    event = event_file.load(file)
    with closing(sqlite3.connect(file)) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert database.execute("SELECT count(*) FROM workbook").fetchone() == (2 * len(event.outcomes),)
    games = [game for game in event.round().tables if game.outcome]
    assert len(games) == len(event.outcomes) == sum(line.result is not None for line in event.log)
    assert all(game.outcome.lost[0] == game.table for game in games)
    return {game.table for game in games}


@pytest.mark.slow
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


@pytest.fixture
def table_files(cli, tmp_path):
    """A published round of four, and table 1's two workbooks with damage in them."""
    write_entries(tmp_path / "in", "ABCD")
    for command in (["new"], ["enter", "in"], ["pair"], ["publish", "--no-paper"]):
        cli("event", command[0], "e", *command[1:])
    event = event_file.load(tmp_path / "e.tcs")
    game, paths = event.round().at_table(1), []
    for entrant in game.entrants:
        book = load_workbook(io.BytesIO(Papers(event).damage_workbook(event.round(), game, entrant).data))
        book["Damage"]["D2"] = "abandoned"
        book.save(path := tmp_path / f"{entrant.name}.xlsx")
        paths.append(path)
    return paths


@pytest.mark.parametrize("slower", ["a command", "the desk"])
@pytest.mark.slow
def test_a_result_filed_while_stored_workbooks_are_being_read_is_kept(slower, table_files, cli, tmp_path, monkeypatch):
    file, record, others = tmp_path / "e.tcs", results.record, []
    client = Client(tmp_path / "desk", file)
    url = client.event_url()

    def status_of(page):
        with client.app.test_client().get(url + page) as response:
            return response.status_code

    def record_slowly(*arguments, **options):
        """By now the registered fleets have been fetched. Other threads read the event, and another command writes."""
        pages = ("/rounds", "/entrant?name=A", "/download/copy")
        with ThreadPoolExecutor(3) as threads:
            assert list(threads.map(status_of, pages)) == [200] * 3
        command = [sys.executable, "-m", "tcs", "event", "result", file, "2", "--lost", "1", "2"]
        others.append(subprocess.Popen(command, stdout=subprocess.DEVNULL))
        with pytest.raises(subprocess.TimeoutExpired):
            others[0].wait(3)
        return record(*arguments, **options)

    monkeypatch.setattr(results, "record", record_slowly)
    if slower == "a command":
        assert cli("event", "file", "e", *table_files).status == 0
    else:
        client.act(url, "file", round=1, files=[*map(upload, table_files)])
    assert others[0].wait() == 0
    assert [bool(game.outcome) for game in event_file.load(file).round().tables] == [True, True]


def test_another_process_is_still_locked_out_after_a_workbook_is_fetched(table_files, tmp_path):
    intrude = "import sqlite3, sys; sqlite3.connect(sys.argv[1], timeout=0).execute('BEGIN IMMEDIATE')"
    with event_file.changing(tmp_path / "e.tcs") as event:
        assert event.workbooks[event.entrants[0].workbook].startswith(b"PK")
        tried = subprocess.run([sys.executable, "-c", intrude, tmp_path / "e.tcs"], capture_output=True, text=True)
    assert "database is locked" in tried.stderr


@pytest.mark.parametrize(
    "setup",
    ["PRAGMA user_version = 99", "PRAGMA application_id = 7", "PRAGMA journal_mode = WAL; PRAGMA application_id = 7"],
)
def test_a_foreign_or_later_file_is_not_even_recovered_from_a_crash(cli, file, setup):
    executed(file, setup)
    crash = (
        "import os, sqlite3, sys; database = sqlite3.connect(sys.argv[1]); database.execute('PRAGMA cache_size = 1');"
        "database.execute(\"INSERT INTO workbook VALUES ('x', zeroblob(999999))\"); os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", crash, file], check=True)
    before = {path: path.read_bytes() for path in file.parent.iterdir()}
    assert len(before) > 1 and cli("event", "drop", file, "P1").status == 2
    assert {path: path.read_bytes() for path in file.parent.iterdir()} == before


def test_a_full_disk_changes_nothing(file, monkeypatch):
    before, connect = file.read_bytes(), sqlite3.connect

    def cramped(*arguments, **options):
        (database := connect(*arguments, **options)).execute("PRAGMA max_page_count = 1")
        return database

    def change():
        with event_file.changing(file) as event:
            report(event, 1, (1, 2), workbooks=[b"a" * 99_999, b"b"])

    monkeypatch.setattr(sqlite3, "connect", cramped)
    assert problems(change)[0][1].startswith("The disk is full. Nothing was changed.")
    assert file.read_bytes() == before


def test_a_refused_change_saves_no_part_of_itself(file):
    def change():
        with event_file.changing(file) as event:
            report(event, 1, (1, 2))
            report(event, 99, (1, 2))

    assert "no table 99" in problems(change)[0][1]
    assert filed(file) == set()


def test_a_file_held_by_another_program_is_reported(file, monkeypatch):
    monkeypatch.setattr("tcs.support.database.PATIENCE_SECONDS", 0.01)
    with event_file.changing(file):
        assert "Another program" in problems(event_file.changing(file).__enter__)[0][1]


def executed(file, sql):
    with closing(sqlite3.connect(file)) as database:
        database.executescript(sql)


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda file: executed(file, "PRAGMA user_version = 99"), "from a later tcs"),
        (lambda file: executed(file, "PRAGMA application_id = 0"), "not an event"),
        (lambda file: file.write_bytes(b""), "not an event"),
        (lambda file: shutil.copy(SAMPLES / "granite.xlsx", file), "not an event"),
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
    event_file.create(tmp_path / "e.tcs", settings.new_event("E", scenario=scenario))
    monkeypatch.setitem(PRESETS, "billion", PRESETS["1981"])
    kept = event_file.load(tmp_path / "e.tcs").settings.scenario
    assert (kept, kept.caveat) == (scenario, scenario.caveat)


def test_a_version_1_event_opens_whole(cli, tmp_path):
    event = event_file.load(Path(shutil.copy(VERSION_1, tmp_path)))
    assert [(rank, name, points, round(float(margin), 2)) for rank, name, points, margin, _ in ranking(event)] == [
        ("1", "Granite Compact", 6, 10.41),
        ("2", "Eurisko", 4, 7.67),
        ("3", "Rapier League", 2, 7.59),
        ("4", "Last Minute Armada", 0, -25.67),
    ]
    (game,) = (game for game in event.games() if game.outcome.workbooks)
    assert results.rescored(event, game).lost_percent == game.outcome.lost
    assert cli("event", "unpair", "version-1.tcs", "--discard-results").status == 0
    assert "Pair round 4" in cli("event", "status", "version-1.tcs").out
