"""What was not counted in a workbook reaches whoever files it, the log and the ledger."""

from pathlib import Path

import pytest
from openpyxl import load_workbook

from tcs.event import event_file
from tests.desk.support import Client, upload, words
from tests.event.support import write_entries
from tests.pdfs import needs_pango, texts


@pytest.fixture
def books(cli, tmp_path, monkeypatch):
    """Table 1's two workbooks, each with a hull lost."""
    cli("event", "new", "e", "--seed", 1)
    cli("event", "enter", "e", write_entries(tmp_path / "in", "AB"))
    cli("event", "pair", "e")
    with monkeypatch.context() as patch:
        patch.setattr("tcs.paper.renderer.can_make_pdf", lambda: False)
        cli("event", "publish", "e")
    paths = sorted(Path("e").rglob("*.xlsx"))
    for path in paths:
        book = load_workbook(path)
        book["Damage"]["D2"] = "abandoned"
        book["Damage"].row_dimensions[2].hidden = True
        book.save(path)
    return paths


def with_a_copy_that_differs(path):
    book = load_workbook(path)
    book.copy_worksheet(book["Damage"])["D3"] = "vaporized"
    book.save(path)


@needs_pango
def test_notes_reach_the_terminal_the_log_and_the_ledger(books, cli):
    told = cli("event", "file", "e", *books).out
    cli("event", "print", "e", "results")
    ledgers = " ".join(page for ledger in Path("e").rglob("ledger.pdf") for page in texts(ledger))
    log = "\n".join(line for line in cli("event", "log", "e").out.splitlines() if "table 1" in line)
    for place in (told, log, ledgers):
        assert place.count("read although hidden, row 2") == 2


@pytest.mark.parametrize("command", [["file", "e"], ["result", "e", 1, "--workbooks"]])
def test_two_sheets_that_differ_are_not_filed_until_the_referee_says_so(books, cli, command):
    with_a_copy_that_differs(books[0])
    refused = cli("event", *command, *books)
    assert (refused.status, "--despite-sheets" in refused.err, event_file.load(Path("e.tcs")).outcomes) == (2, True, [])
    assert "Damage Copy" in cli("event", *command, *books, "--despite-sheets").out
    assert '"Damage" and "Damage Copy" differ' in cli("event", "log", "e").out
    assert "already has this result" in cli("event", *command, *books).out


def test_the_desk_asks_the_same_and_shows_the_same(books, tmp_path):
    with_a_copy_that_differs(books[0])
    client = Client(tmp_path / "desk", tmp_path / "e.tcs")
    url = client.event_url()
    assert "was not filed" in words(client.act(url, "file", round=1, files=[*map(upload, books)]))
    page = words(client.act(url, "file", round=1, files=[*map(upload, books)], despite_sheets="on"))
    assert "differ, and only the first would count" in page and "read although hidden" in page
    refused = client.post("/score", file_a=upload(books[0]), file_b=upload(books[1]))
    assert "differ, and only the first" in refused.text and 'id="match"' not in refused.text
