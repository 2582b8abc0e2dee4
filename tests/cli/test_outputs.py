"""No command destroys anybody's work."""

import ast
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import tcs
from tcs.support import files
from tests.event.support import write_entries
from tests.pdfs import needs_pango
from tests.support import SAMPLES, bare, problems, write_fleet

BILLION, DAMAGED = SAMPLES / "billion.xlsx", SAMPLES / "granite-damage.xlsx"
# Each command that writes, and one of the files that it would.
WRITERS = [
    (["new", "x.xlsx"], "x.xlsx"),
    (["scenario", "new", "x.toml"], "x.toml"),
    (["damage", BILLION, "-o", "x.xlsx"], "x.xlsx"),
    (["check", BILLION, "--annotate", "x.xlsx"], "x.xlsx"),
    (["print", BILLION, "-o", "."], "roster.pdf"),
    (["aids", "-o", "."], "board.pdf"),
    (["score", DAMAGED, "-o", "x.pdf"], "x.pdf"),
    (["odds", BILLION, BILLION, "-o", "x.pdf"], "x.pdf"),
    (["fight", BILLION, BILLION, "-o", "x.pdf"], "x.pdf"),
    (["fight", BILLION, BILLION, "--save", "."], "story.txt"),
    (["fight", BILLION, BILLION, "--save", ".", "--scenario", "club.toml"], "club-toml-rules.toml"),
    (["optimise", "-o", "x.xlsx"], "x.xlsx"),
    (["game", "report", "g.game", "-o", "x.txt"], "x.txt"),
    (["game", "export", "g.game", "-o", "."], "story.txt"),
    (["game", "post", "g.game", "-o", "."], "turn-0/a-Penny-Squadron-A/report.txt"),
    (["event", "print", "e", "standings"], "e/standings.pdf"),
    (["event", "print", "e", "entry-pack"], "e/entry-pack/scenario.toml"),
    (["event", "export", "e"], "e/results.csv"),
]


@pytest.fixture
def everything(cli):
    """Gives every file in a folder that has an event and a game, with its content."""
    cli("event", "new", "e"), cli("game", "new", "g.game", BILLION, BILLION)
    Path("club.toml").write_text("pilots = 9", encoding="utf-8")
    return lambda: {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize(("command", "file"), WRITERS)
@pytest.mark.slow
def test_somebodys_file_needs_force_and_an_event_is_never_replaced(cli, everything, command, file):
    Path(file).parent.mkdir(parents=True, exist_ok=True)
    Path(file).write_text("My own work", encoding="utf-8")
    before, refused = everything(), cli(*command)
    assert (refused.status, "--force" in refused.err, everything()) == (2, True, before)
    shutil.copy("e.tcs", file)
    before, refused = everything(), cli(*command, "--force")
    assert (refused.status, "an event or a game" in refused.err, everything()) == (2, True, before)


def test_every_command_writes_through_the_guard():
    for file in (Path(tcs.__file__).parent / "cli").rglob("*.py"):
        nodes = ast.walk(ast.parse(file.read_text(encoding="utf-8")))
        names = {getattr(node, "id", None) or getattr(node, "attr", None) for node in nodes}
        assert file.name == "options.py" or not names & {"write_atomically", "write_bytes", "write_text"}, file


def test_a_report_is_replaced_only_while_it_is_as_tcs_wrote_it(cli, everything):
    report = ("game", "report", "g.game", "-o", "latest.txt")
    assert cli(*report).status == cli("game", "turn", "g.game").status == cli(*report).status == 0
    Path("latest.txt").write_bytes(Path("latest.txt").read_bytes().replace(b"THE TURN", b"THE TURN (what luck)"))
    assert (cli(*report).status, cli(*report, "--force").status) == (2, 0)


@needs_pango
def test_a_pdf_is_replaced_only_while_it_is_as_tcs_wrote_it(cli, fleet_file):
    score = ("score", fleet_file([bare()], []), "-o", "x.pdf")
    assert cli(*score).status == cli(*score).status == 0
    with Path("x.pdf").open("ab") as file:
        file.write(b"\n% a viewer's notes\nstartxref\n0\n%%EOF\n")
    assert cli(*score).status == 2


@pytest.mark.parametrize("output", ["plain/x.xlsx", "x" * 300 + ".xlsx"])
def test_a_search_that_could_not_be_saved_is_not_begun(cli, monkeypatch, output):
    Path("plain").touch()
    monkeypatch.setattr("tcs.search.optimiser.optimise", pytest.fail)
    assert "cannot be written" in cli("optimise", "-o", output).err


@pytest.mark.parametrize("has_links", [True, False])
def test_a_name_is_claimed_only_once(tmp_path, monkeypatch, has_links):
    if not has_links:
        monkeypatch.setattr(os, "link", lambda *_: os.close(-1))
    taken = tcs.support.problems.refuse("Taken.", "")
    files.write_atomically(tmp_path / "x", b"first", if_taken=taken)
    assert problems(files.write_atomically, tmp_path / "x", b"second", if_taken=taken) == [(None, "Taken. ")]
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"first"]


def test_of_several_new_games_at_once_one_succeeds(tmp_path):
    command = [sys.executable, "-m", "tcs", "game", "new", tmp_path / "g.game", BILLION, BILLION]
    makers = [subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) for _ in range(3)]
    assert sorted(maker.wait() for maker in makers) == [0, 2, 2]


def test_every_entry_in_a_folder_is_read_or_named_with_its_cure(cli):
    folder, cures = (
        write_entries(Path("in"), "A"),
        {"b.txt": "tcs import", "c.numbers": "Export To", "d.hgs": "Shipyard"},
    )
    for name in (*cures, "e.xlsb", "photo.jpg"):
        (folder / name).write_bytes(b"Not a workbook")
    cli("event", "new", "e")
    for ran in (checked := cli("check", folder), cli("event", "enter", "e", folder)):
        lines = ran.err.splitlines()
        assert all(any(name in line and cure in line for line in lines) for name, cure in cures.items())
        assert (ran.status, "e.xlsb" in ran.err, "photo.jpg" in ran.out) == (2, True, True)
    assert "1 legal, 0 illegal, 4 not read" in checked.out


def test_a_wildcard_skips_excels_owner_files(cli):
    Path("~$a.xlsx").write_bytes(b"\x05Owner")
    cli("event", "new", "e")
    wildcard = (write_fleet(Path("a.xlsx"), [bare()]), "~$a.xlsx")
    assert cli("check", *wildcard).status == cli("event", "enter", "e", *wildcard).status == 0
