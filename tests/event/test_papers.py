"""The files beside an event: none is lost, and none gives the designs away."""

import shutil
import sqlite3
from pathlib import Path

import pytest
from openpyxl import load_workbook
from pypdf import PdfWriter
from pypdf.annotations import Text

from tcs.event import event_file, event_games
from tcs.support.text import alphabetical
from tests.desk.support import Client, words
from tests.event.support import write_entries
from tests.pdfs import needs_pango

RELEASED = Path(__file__).parents[1] / "released"


@pytest.fixture
def event(cli):
    def command(word, *others):
        return cli("event", word, "e", *others)

    command("new", "--seed", 1)
    command("enter", write_entries(Path("in"), ["Zed", "\u00c9mile", "\u00d8ystein", "ann"]))
    command("pair"), command("publish", "--no-paper"), command("result", 1, "--lost", 1, 2)
    return command


def test_names_are_in_alphabetical_order_whatever_their_accents(event, no_pdfs):
    names = ["\u00c6sa", "ann", "Emile", "\u00c9mile", "Eve", "\u0141ukasz", "\u00d8ystein", "Zed"]
    assert sorted(set(names), key=alphabetical) == names
    event("print", "pairings")
    page = Path("e/round-1/pairings.html").read_text(encoding="utf-8").partition("Pairings by name")[2]
    places = [page.index(f"<b>{name}</b>") for name in ("ann", "\u00c9mile", "\u00d8ystein", "Zed")]
    assert places == sorted(places)


def test_papers_outlive_a_change_that_fails(event, no_pdfs, monkeypatch):
    event("reveal"), event("print", "report"), event("print", "results"), event("export")
    papers = sorted(Path("e").rglob("*.*"))

    def fail(*_):
        raise sqlite3.OperationalError

    monkeypatch.setattr(event_file, "_save", fail)
    assert event("clear", 1).status == event("reveal", "--undo").status == 2
    assert sorted(Path("e").rglob("*.*")) == papers


def test_a_paper_that_cannot_be_deleted_is_named_and_the_change_stands(event, monkeypatch):
    def locked(*_, **__):
        raise PermissionError

    event("print", "site")
    monkeypatch.setattr(Path, "unlink", locked)
    assert "site.html: The change was saved" in event("clear", 1).err
    assert event_file.load(Path("e.tcs")).round().at_table(1).outcome is None


@pytest.mark.parametrize("sheet", ["site", "standings"])
def test_an_edited_page_is_neither_replaced_nor_deleted(event, no_pdfs, sheet):
    event("print", sheet), event("result", 2, "--lost", 1, 2)
    assert event("print", sheet).status == 0
    page = Path(f"e/{sheet}.html")
    page.write_bytes(edited := page.read_bytes().replace(b"</body>", b"<p>The bar is open.</p></body>"))
    assert "--force" in event("print", sheet).err
    assert (event("clear", 1).status, page.read_bytes()) == (0, edited)
    assert event("print", sheet, "--force").status == 0 and page.read_bytes() != edited


@needs_pango
def test_a_pdf_that_was_saved_again_with_a_note_is_kept(event):
    event("print", "standings")
    pdf = PdfWriter(clone_from="e/standings.pdf")
    pdf.add_annotation(0, Text(text="Prizes at five", rect=(9, 9, 99, 99)))
    pdf.write("e/standings.pdf")
    assert "--force" in event("print", "standings").err


def with_lists():
    def text(path):
        if path.suffix == ".xlsx":
            return repr([list(sheet.values) for sheet in load_workbook(path)])
        return path.read_text(encoding="utf-8")

    files = (path for folder in ("e", "web") for path in Path(folder).rglob("*.*"))
    return sorted(path.as_posix() for path in files if "Secretclass" in text(path))


@pytest.mark.parametrize("where", ["a command", "the desk"])
def test_lists_that_are_secret_again_leave_every_public_file_and_no_edit_is_lost(event, no_pdfs, tmp_path, where):
    event("reveal")
    for elsewhere in ((), ("-o", "web")):
        event("print", "report", *elsewhere), event("export", *elsewhere)
    book = load_workbook("e/standings.xlsx")
    book["Standings"]["N1"] = "Prize"
    book.save("e/standings.xlsx")
    assert len(with_lists()) == 6
    if where == "a command":
        told = event("reveal", "--undo").out
    else:
        client = Client(tmp_path / "desk", tmp_path / "e.tcs")
        told = words(client.act(client.event_url(), "reveal", undo="on"))
    assert with_lists() == [kept := "e/secret/standings-with-lists-1.xlsx"] and Path(kept).name in told
    assert load_workbook(kept)["Standings"]["N1"].value == "Prize"


def turns(path):
    event = event_file.load(Path(path))
    return {pairing.table: game.turn for pairing, game in event_games.games_of(event, event.round(), Path(path))}


@pytest.mark.parametrize("change", [["clock", "--minutes", 10], ["game", 1]])
def test_release_1s_games_are_taken_in_whenever_they_come_back(cli, change):
    shutil.copy(RELEASED / "winter.tcs", ".")
    assert cli("event", change[0], "winter", *change[1:]).status == 0 and not any(turns("winter.tcs").values())
    shutil.copytree(RELEASED / "winter", "winter", dirs_exist_ok=True)
    Path("stick").mkdir()
    Path("stick/copy.tcs").write_bytes(event_file.snapshot(Path("winter.tcs")))
    assert turns("winter.tcs") == turns("stick/copy.tcs") == {1: 2}
    cli("event", "clock", "winter", "--minutes", 20)
    shutil.rmtree("winter")
    assert turns("winter.tcs") == {1: 2}
