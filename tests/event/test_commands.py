"""An event run as its organiser would."""

import csv
import shutil
from pathlib import Path

import pytest
from openpyxl import load_workbook

import tcs
from tcs.event import entries, event_file
from tcs.event.settings import new_event
from tcs.support.files import Upload
from tests.event.support import write_entries
from tests.pdfs import needs_pango, opened, texts
from tests.support import SAMPLES, bare, write_fleet

PLAYERS = ["=1+1", "<b>Bo</b>", "Заря", "../../CON"]


@pytest.fixture
def event(cli, tmp_path):
    def run(command, *arguments):
        return cli("event", command, "open", *arguments)

    run("new", "--name", "Winter <Open>", "--seed", 3, "--rounds", 2, "--cut", 2)
    assert run("enter", write_entries(tmp_path / "entries", PLAYERS)).status == 0
    return run


@pytest.fixture
def packs(event, monkeypatch):
    """Round 1's damage workbooks, by table and side."""
    monkeypatch.setattr("tcs.paper.renderer.can_make_pdf", lambda: False)
    event("pair")
    assert event("publish", "--start", "2027-03-06 09:30").out.startswith("Published round 1, Sat 09:30 to 13:30.")
    return sorted(Path("open", "round-1").rglob("*.xlsx"))


def edit(path, sheet, **cells):
    book = load_workbook(path)
    for cell, value in cells.items():
        book[sheet][cell] = value
    book.save(path)


def vaporize(paths):
    for path in paths:
        edit(path, "Damage", D2="vaporized")


def test_a_folder_of_returned_workbooks_is_filed_in_one_command(event, packs):
    assert "has no damage entered" in event("file", "open").out
    vaporize(packs[:3])
    ran = event("file", "open")
    assert ran.status == 0 and "Table 2 was not filed" in ran.out
    first, second = event_file.load(Path("open.tcs")).round().games
    assert first.outcome.lost == tcs.score(*packs[:2]).lost_percent and second.outcome is None
    assert "already has this result" in event("file", "open").out
    assert event("result", 2, "--workbooks", packs[3], packs[2]).status == 0
    assert event_file.load(Path("open.tcs")).round().games[1].outcome.winner == 1


def test_publishing_again_keeps_a_workbook_that_may_have_been_filled_in(event, packs):
    vaporize(packs[:1])
    before = packs[0].read_bytes()
    assert f"Kept {packs[0]}" in event("print", "packs").out
    assert packs[0].read_bytes() == before


def test_a_workbook_from_another_round_or_event_is_refused(cli, event, packs):
    vaporize(packs)
    event("pair", "--despite-missing")
    event("publish", "--no-paper")
    ran = event("file", "open")
    assert ran.status == 2 and ran.err.count("is from round 1, and this is round 2") == 4
    assert event("file", "open", "--round", 1).status == 0
    for command in (["new", "other"], ["enter", "other", "entries"], ["pair", "other"], ["publish", "other"]):
        cli("event", *command)
    assert "from another event" in cli("event", "file", "other", packs[0]).err


def test_changed_designs_are_refused_with_the_difference(event, packs):
    vaporize(packs)
    row = next(cell.row for cell in load_workbook(packs[0])["Ships"]["A"] if cell.value == "Maneuver")
    edit(packs[0], "Ships", **{f"B{row}": 3})
    ran = event("file", "open")
    assert ran.status == 2 and f"Ships!B{row}: Maneuver is 3, and was registered as 2." in ran.err
    assert [game.is_open for game in event_file.load(Path("open.tcs")).games()] == [True, False]


def test_a_fleet_can_be_corrected_until_its_first_game(event, tmp_path):
    illegal = write_fleet(tmp_path / "again.xlsx", [bare(Robots=1)], Player="заря ")
    assert "Replaced the fleet of Заря" in event("enter", illegal).out
    assert "Get a corrected fleet from Заря" in event("status").out
    event("waive", "заря", "--reason", "A mascot", "--penalty", "2,5")
    event("pair")
    event("publish", "--no-paper")
    ran = event("enter", "entries")
    assert "which Заря has since replaced" in ran.out and ran.out.count("already entered") == 3
    assert "Play has started for Заря" in event("enter", "entries/entry4.xlsx").err
    event("waive", "заря", "--reason", "A mascot")
    assert "2.5 points penalty: A mascot" in event("entries").out


def test_one_bad_entry_does_not_stop_the_rest_or_replace_another(event, tmp_path):
    for folder, name in (("a", "Skiff"), ("b", "Sloop")):
        (tmp_path / folder).mkdir()
        write_fleet(tmp_path / folder / "armada.xlsx", [bare(Class=name)])
    (tmp_path / "a" / "empty.xlsx").touch()
    ran = event("enter", "a")
    assert ran.status == 2 and "Entered armada" in ran.out and "empty.xlsx: The file is empty" in ran.err
    assert "wholly different fleet" in event("enter", "b").err
    assert "Entered Second" in event("enter", "b", "--as", "Second").out


def test_every_entrant_has_a_mark_and_a_look_of_its_own():
    event, data = new_event("E"), (SAMPLES / "billion.xlsx").read_bytes()
    for number in range(33):
        entries.enter(event, [Upload("f.xlsx", data)], f"P{number}")
    liveries = [entrant.livery for entrant in event.entrants]
    assert liveries[0] == tcs.read(SAMPLES / "billion.xlsx").livery.completed("Penny Squadron")
    assert (
        len({livery.mark for livery in liveries}) == len({(livery.colour, livery.pattern) for livery in liveries}) == 33
    )


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["result", 1], "The result is not given"),
        (["result", 9, "--lost", 1, 2], "Its tables are 1 to 2"),
        (["result", 1, "--lost", 101, 2], "out of range"),
        (["result", 1, "--lost", "x", 2], "not a number"),
        (["result", 1, "--conceded", "Заре"], 'Did you mean "Заря"'),
        (["result", 1, "--round", 2, "--lost", 1, 2], "Round 2 has not been published"),
        (["set", "--format", "round-robin"], "too late to change the format"),
        (["set", "--order", "points,margn"], 'Did you mean "margin"'),
        (["set", "--seed", 10**30], "The seed cannot be"),
        (["clock", "--start", "25:61"], "cannot be read"),
        (["waive", "Заря", "--reason", "x"], "is legal"),
        (["swap", "Заря", "=1+1"], "No round is waiting"),
        (["decide", "Заря"], "nothing to decide"),
        (["print", "bracket"], "There is no bracket"),
    ],
)
def test_a_wrong_call_changes_nothing(event, arguments, words):
    event("pair")
    event("publish", "--no-paper")
    before = Path("open.tcs").read_bytes()
    ran = event(*arguments)
    assert ran.status == 2 and words in ran.err
    assert Path("open.tcs").read_bytes() == before


def finish(event):
    while "The event is over" not in (status := event("status").out):
        if "Next: Pair" in status:
            event("pair")
            event("publish", "--no-paper")
        for game in event_file.load(Path("open.tcs")).round().tables:
            if game.is_open:
                assert event("result", game.table, "--lost", game.table, "12.5%").status == 0


def test_exports_hold_the_standings_and_keep_names_as_text(event):
    finish(event)
    assert event("export").status == 0
    ranked = event("standings", "--json").json["standings"]
    book = load_workbook("open/standings.xlsx")
    assert book.sheetnames == ["Standings", "Results"]
    assert list(book["Standings"].values)[1:] == [tuple(standing.values()) for standing in ranked]
    assert {cell.data_type for sheet in book for row in sheet for cell in row} <= {"s", "n", "b"}
    with Path("open/results.csv").open(encoding="utf-8-sig", newline="") as file:
        games = list(csv.DictReader(file))
    assert {game[side] for game in games for side in "AB"} == {"'=1+1", *PLAYERS[1:]}
    assert [(game["Round"], game["A lost %"], game["B lost %"]) for game in games[:2]] == [
        ("1", "1", "12.5"),
        ("1", "2", "12.5"),
    ]
    assert "--force" in event("export").err
    event("reveal")
    event("export", "--force")
    assert "Secretclass" in Path("open/fleets.csv").read_text(encoding="utf-8-sig")


@needs_pango
@pytest.mark.slow
def test_no_public_sheet_names_a_class_until_the_lists_are_revealed(event, tmp_path):
    event("enter", write_fleet(tmp_path / "x.xlsx", [bare(Class="Secretclass", Robots=1, Count=2)], Player="Заря"))
    event("waive", "Заря", "--reason", "A mascot", "--penalty", 2)
    event("pair")
    event("publish")
    vaporize(Path("open").rglob("*.xlsx"))
    event("file", "open")
    finish(event)
    for sheet in ("entry-pack", "results", "standings", "bracket", "report"):
        assert event("print", sheet).status == 0
    event("print", "results", "--round", 1)
    event("print", "slips", "--round", 1)
    words = {path: " ".join(texts(path)) for path in Path("open").rglob("*.pdf")}
    private = {path for path in words if "secret" in path.parts}
    assert {path for path, text in words.items() if "Secretclass" in text} == private and len(private) == 9
    assert all("Winter <Open>".upper() in text.upper() for text in words.values())
    for path, text in words.items():
        if path.stem.startswith(("result", "slip", "ledger")) and "Заря" in text:
            assert "2 percentage points" in text and "A mascot" in text
    assert "then mean margin in percentage lost" in words[Path("open/standings.pdf")]
    event("reveal")
    event("print", "report")
    assert "Secretclass" in " ".join(texts(Path("open/report.pdf")))


@needs_pango
def test_kits_state_their_page_count_first(event):
    assert event("kits", "--count").out == "12 pages for 4 kits: 4 of counters, 4 of rosters and 4 of designs.\n"
    assert not Path("open").exists()
    assert event("kits").out.startswith("12 pages")
    counters = opened(Path("open/kits/all-counters.pdf"))
    assert len(counters.pages) == 4 and "PrintScaling" in str(counters.doc.catalog["ViewerPreferences"])
    assert len(list(Path("open/kits").glob("*/*.pdf"))) == 12


@pytest.mark.slow
def test_the_entry_pack_makes_a_fleet_that_is_judged_by_the_events_rules(cli, rules):
    cli("event", "new", "e", "--scenario", rules(name="House", pilots=7))
    cli("event", "print", "e", "entry-pack")
    shutil.copytree("e/entry-pack", "player")
    edit("player/fleet.xlsx", "Ships", D15=4)
    verdict = tcs.check("player/fleet.xlsx")
    assert (verdict.scenario.name, [finding.code for finding in verdict.findings]) == ("House", ["pilots"])


def test_the_demo_checks_scores_prints_and_plays_an_event(cli, monkeypatch):
    monkeypatch.setattr("tcs.paper.renderer.can_make_pdf", lambda: False)
    ran = cli("demo")
    assert ran.status == 0 and "269,610 t short" in ran.out and "Granite Compact wins" in ran.out
    assert ran.out.count("To get PDFs") == 1
    assert {path.name for path in Path("output/eurisko").iterdir()} == {
        f"{name}.html" for name in ("counters", "records", "score", "roster", "designs")
    }
    assert "The event is over: Granite Compact wins" in cli("event", "status", "output/demo-event.tcs").out


def test_a_round_paired_again_starts_from_fresh_packs(event, packs):
    vaporize(packs)
    first, second = event_file.load(Path("open.tcs")).round().games
    event("unpair")
    event("pair")
    event("swap", first.entrants[1].name, second.entrants[1].name)
    assert "Moved the papers of an earlier pairing" in event("publish").out
    assert len(list(Path("open/round-1").rglob("*.xlsx"))) == 4
    assert event("file", "open/round-1-earlier-1").err.count("Round 1 has no game of") == 4
    assert event("file", "open/round-1").out.count("has no damage entered") == 2


def test_filing_a_folder_again_does_not_undo_the_referees_correction(event, packs):
    vaporize(packs)
    event("file", "open")
    event("result", 1, "--lost", 50, 10, "--correct")
    assert "Table 1 was left alone" in event("file", "open", "--correct").out
    assert event_file.load(Path("open.tcs")).round().games[0].outcome.lost == (50, 10)


def test_a_correction_that_adds_the_player_is_not_taken_for_a_second_entrant(event, tmp_path):
    event("enter", write_fleet(tmp_path / "a.xlsx", [bare()], Name="Hammer"))
    named = write_fleet(tmp_path / "b.xlsx", [bare()], Name="Hammer", Player="Grey")
    assert "Hammer if it is a correction" in event("enter", named).err


def test_events_with_a_dot_in_their_names_keep_apart(cli, tmp_path):
    for name in ("fair.sat", "fair.sun"):
        cli("event", "new", name)
        cli("event", "export", name)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["fair.sat", "fair.sat.tcs", "fair.sun", "fair.sun.tcs"]
