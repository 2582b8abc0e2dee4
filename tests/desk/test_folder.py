"""A desk folder as the first release left it, and what the desk says and does under load."""

import ast
import re
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import tcs
from tcs.cli import COMMANDS
from tcs.cli.terminal import WAYS as TERMINAL_WAYS
from tcs.desk.desk_remedies import WAYS
from tcs.support.problems import Remedy
from tests.desk.support import Client, upload, words
from tests.pdfs import needs_pango
from tests.support import SAMPLES, bare, write_fleet

PACKAGE = Path(tcs.__file__).parent


def test_a_folder_of_format_1_opens_whole(tmp_path):
    client = Client(shutil.copytree(Path(__file__).parent / "desk-1", tmp_path / "moved"))
    earlier = client.get("/earlier")
    links = {name: url for url, name in re.findall(r'<a href="(/(?:fleet|match)/[^"]*)">([^<]*)', earlier.text)}
    assert len(links) == 6 and all(client.get(url).status_code == 200 for url in links.values())
    assert "6 of 5" in words(client.get(links["ant.xlsx"] + "Club-night-rules.toml"))
    state = client.type(links["Ant against Bee"]).json
    assert (state["headline"], [side["percent"] for side in state["sides"]]) == (
        "Ant wins by concession",
        ["33.33%", "0.21%"],
    )
    url, unfiled = client.event_url(), links["Old Open, round 1, table 2: C against D"]
    assert "not filed: round 1, table 2 ." in words(client.get(f"{url}/rounds"))
    assert client.post(f"{url}/grid", round=1, table=2, game="C against D").request.path == unfiled
    assert "Round 1, table 2: D wins" in words(client.post(f"{unfiled}/file"))
    assert "Filed: B wins" in words(client.get(links["Old Open, round 1, table 1: A against B"]))


def texts_outside_the_terminal():
    """Each string, but for docstrings, in the code and templates that the desk can show."""
    for file in PACKAGE.rglob("*.py"):
        if "cli" not in file.parts and file.name not in ("browser_pdf.py", "server.py", "bundle.py"):
            tree = ast.parse(file.read_text(encoding="utf-8"))
            docstrings = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
            for node in ast.walk(tree):
                if isinstance(node, ast.Constant) and isinstance(node.value, str) and node not in docstrings:
                    yield node.value
    for file in (PACKAGE.parent / "templates").rglob("*.[hj][ts]*"):
        yield from file.read_text(encoding="utf-8").splitlines()


def test_no_message_of_the_desk_names_a_flag_or_a_command():
    pattern = re.compile(rf"(?<![\w-])--[a-z]|\btcs ({'|'.join(COMMANDS)})\b")
    assert sum(map(bool, map(pattern.search, TERMINAL_WAYS.values()))) > 10
    texts = (re.sub("--prefix|--drawn-to", "", text) for text in texts_outside_the_terminal())
    assert [text for text in texts if pattern.search(text)] == []
    assert set(WAYS) == set(TERMINAL_WAYS) == set(Remedy)


def test_each_control_that_a_remedy_names_is_on_a_page():
    pages = " ".join(path.read_text(encoding="utf-8") for path in (PACKAGE.parent / "templates").rglob("*.html"))
    assert [name for way in WAYS.values() for name in re.findall(r'"(.*?)"', way) if name not in pages] == []


def test_a_fleet_too_large_for_the_grid_is_scored_from_its_sheet(client, tmp_path):
    swarm = write_fleet(tmp_path / "a.xlsx", [bare(Count=1_001)], [{"Ship": "Skiff 1-500", "Status": "a"}])
    page = client.post("/score", file_a=upload(swarm), file_b=upload(SAMPLES / "granite.xlsx"))
    assert "too many hulls for the grid" in page.text and "49.95%" in page.text


def test_pages_are_served_while_a_pdf_is_made(client, monkeypatch, tmp_path):
    url = client.post("/check", sample="billion").request.path
    begun, may_finish = threading.Event(), threading.Event()

    def slowly(file):
        begun.set()
        assert may_finish.wait(30)
        return file._replace(content=b"")

    monkeypatch.setattr("tcs.desk.forms.rendered", slowly)
    printing = threading.Thread(target=client.app.test_client().get, args=(f"{url}/download?what=roster",))
    printing.start()
    assert begun.wait(30)
    served = [client.get(url).status_code, client.post("/score", sample="battle").status_code]
    is_still_printing = printing.is_alive()
    may_finish.set()
    printing.join()
    assert served == [200, 200] and is_still_printing


def test_two_first_renders_at_once_keep_the_console(tmp_path):
    (tmp_path / "weasyprint.py").write_text("import time; time.sleep(0.3)", encoding="utf-8")
    code = (
        "import threading, time; from tcs.paper import renderer\n"
        "threads = [threading.Thread(target=renderer.can_make_pdf) for _ in range(2)]\n"
        "for thread in threads: thread.start(); time.sleep(0.1)\n"
        "for thread in threads: thread.join()\n"
        "print('heard')"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True).stdout.strip() == b"heard"


@needs_pango
def test_a_name_that_no_font_can_draw_is_warned_of(client, tmp_path, caplog):
    page = client.post("/check", files=upload(write_fleet(tmp_path / "f.xlsx", [bare(Class="\U00016fe0\U00018b00")])))
    assert "No font on this computer can draw" in words(page) and "Noto" in words(page)
    assert "No font" not in words(client.post("/check", sample="billion"))
    caplog.clear()
