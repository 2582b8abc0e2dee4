"""An organiser's mistakes can be mended, and what they leave wrong is said."""

from pathlib import Path

import pytest
from openpyxl import load_workbook

from tcs.event import event_file, rounds, settings
from tcs.event.standings import caveats
from tests.event.support import event_of, report, seat, write_entries
from tests.pdfs import needs_pango, texts
from tests.support import bare, problems, write_fleet


@pytest.fixture
def event(cli, tmp_path):
    def command(word, *others):
        return cli("event", word, "e", *others)

    command("new", "--seed", 1)
    command("enter", write_entries(tmp_path / "in", ["Anne Oakley", "Bob", "Carol"]))
    return command


def names():
    return [entrant.name for entrant in event_file.load(Path("e.tcs")).entrants]


def start_round(event):
    event("pair")
    event("publish", "--no-paper")
    return event_file.load(Path("e.tcs")).round()


def test_a_swiss_correction_that_changes_the_cut_is_a_caveat_until_it_is_undone():
    seat(event := event_of("ABCD", rounds=1, cut=2), "AB", "CD")
    report(event, 1, (1, 9))
    report(event, 2, (1, 5))
    rounds.pair(event)
    rounds.publish(event)
    assert "B should be in the top cut in place of A" in report(event, 1, (9, 1), number=1, correct=True)
    assert len(caveats(event)) == 1
    report(event, 1, (2, 9), number=1, correct=True)
    assert caveats(event) == []


@needs_pango
def test_the_caveat_and_the_round_reached_are_in_the_json_and_on_the_sheet(event, tmp_path):
    event("enter", write_fleet(tmp_path / "d.xlsx", [bare()], Player="Dan"))
    event("set", "--rounds", 1, "--cut", 2)
    for tables in ((1, 2), (1,)):
        start_round(event)
        for table in tables:
            event("result", table, "--lost", 1, 2)
    event("result", 1, "--lost", 9, 2, "--round", 1, "--correct")
    found = event("standings", "--json").json
    assert [row["reached"] for row in found["standings"]] == ["champion", "final", None, None]
    event("print", "standings")
    sheet = texts(Path("e/standings.pdf"))[0]
    assert found["caveats"][0] in sheet and "ROUND 2, THE FINAL" in sheet.upper()


def test_a_namesake_and_a_respelling_are_asked_about(event, tmp_path):
    namesake = write_fleet(tmp_path / "n.xlsx", [bare(Class="Other")], Name="Another", Player="Bob")
    respelt = write_fleet(tmp_path / "r.xlsx", [bare(Class="Secretclass", Count=2)], Player="Ann Oakley")
    for book in (namesake, respelt):
        ran = event("enter", book)
        assert ran.status == 2 and "--as NAME" in " ".join(ran.err.split())
    assert names() == ["Anne Oakley", "Bob", "Carol"]
    event("enter", namesake, "--as", "Bob junior")
    event("rename", "Anne Oakley", "Ann Oakley")
    event("remove", "Carol")
    assert names() == ["Ann Oakley", "Bob", "Bob junior"]


def test_a_result_is_cleared_and_a_bye_is_no_game(event, tmp_path):
    round_ = start_round(event)
    event("result", 1, "--lost", 1, 2)
    assert "cleared the result" in event("clear", 1).out
    assert event_file.load(Path("e.tcs")).missing == "round 1, table 1"
    resting, seated = round_.games[-1].entrants[0].name, round_.games[0].entrants[0].name
    better = write_fleet(tmp_path / "better.xlsx", [bare(Class="Secretclass", Count=9)])
    assert [event("enter", better, "--as", name).status for name in (resting, seated)] == [0, 2]
    assert event("remove", seated).status == 2


def test_a_tables_first_workbook_is_held_for_the_second(event, no_pdfs):
    start_round(event)
    event("print", "packs")
    said = []
    for number, path in enumerate(sorted(Path("e").rglob("*.xlsx")), 1):
        (book := load_workbook(path))["Hits"].append([1, "Secretclass 1", f"Fuel-{number}"])
        book.save(path)
        said.append(" ".join(event("file", path).out.split()))
    assert "held until it comes" in said[0] and "wins" in said[1]


def test_the_rounds_cannot_be_fewer_than_were_played_and_entries_close(event, tmp_path):
    for _ in range(2):
        start_round(event)
        event("result", 1, "--lost", 1, 2)
    assert "already had 2 rounds" in problems(settings.change, event_file.load(Path("e.tcs")), rounds=1)[0][1]
    late = write_fleet(tmp_path / "late.xlsx", [bare()], Player="Zed")
    assert event("enter", late).status == 2
    event("set", "--rounds", 3)
    assert event("enter", late).status == 0
