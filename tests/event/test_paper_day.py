"""A tournament day on paper: the plan, the entry pack, the replies, and results from two sums."""

import zipfile
from fractions import Fraction
from pathlib import Path

import pytest
from pypdf import PdfReader

from tcs.event import event_file
from tcs.event.entries import registered
from tcs.event.event_papers import Papers
from tcs.event.paper_plan import Plan
from tcs.paper.counter_sheets import counter_options
from tcs.workbook import samples
from tests.desk.support import Client, upload, words
from tests.event.support import write_entries
from tests.pdfs import needs_pango, texts
from tests.support import SAMPLES, bare, write_fleet


@pytest.fixture
def event(cli):
    def command(word, *others):
        return cli("event", word, "e", *others)

    command.made = command("new", "--seed", 1, "--date", "9 May", "--place", "The <Drill> Hall", "--contact", "Pat")
    return command


@pytest.fixture
def playing(event):
    event("enter", write_entries(Path("in"), "AB")), event("pair"), event("publish", "--no-paper")
    return event


def loaded():
    return event_file.load(Path("e.tcs"))


@needs_pango
@pytest.mark.slow
def test_three_rounds_for_twelve_are_at_most_300_pages(event):
    names = ["granite", "rapier", *samples.THREATS]
    for number in range(12):
        event("enter", SAMPLES / f"{names[number % 8]}.xlsx", "--as", f"Player {number}")
    event("set", "--rounds", 3)
    plan = event("paper", "--json").json
    event("pair"), event("publish", "--no-paper")
    assert event("paper", "--print", "before").status == event("paper", "--print", 1).status == 0
    assert "not published" in event("paper", "--print", 2).err
    for when in ("before the day", "round 1"):
        printed = PdfReader(f"e/secret/to-print-{when.replace(' ', '-')}.pdf")
        assert len(printed.pages) == sum(item["pages"] for item in plan["items"] if item["when"] == when)
    by_round = [[item["pages"] for item in plan["items"] if item["when"] == f"round {n}"] for n in (1, 2, 3)]
    assert by_round[0] == by_round[1] == by_round[2]
    assert plan["pages"] == sum(item["pages"] for item in plan["items"]) <= 300
    liveries = [entrant.livery for entrant in loaded().entrants]
    assert len({each.colour for each in liveries}) == len({each.pattern for each in liveries}) == 12


@needs_pango
@pytest.mark.slow
def test_the_desk_has_the_plan_and_prints_a_lot(playing, tmp_path):
    client = Client(tmp_path / "desk", tmp_path / "e.tcs")
    assert "Battle mats for 1 table" in words(client.get(f"{client.event_url()}/plan"))
    pages = texts(client.get(f"{client.event_url()}/download/lot?lot=1").data)
    assert [sum(kind in page for page in pages) for kind in ("RESULT SLIP", "RECORDS", "SCORE SHEET")] == [1, 2, 2]


@needs_pango
@pytest.mark.slow
def test_the_entry_pack_is_one_zip_that_says_how_many_turns_fit(event):
    fit = "8 turns fit in a round, of the 30 that a game may last. A whole game would fit with rounds of 900 minutes"
    assert fit in " ".join(event.made.out.split())
    Path("tcs.html").write_text("the page", encoding="utf-8")
    assert event("print", "entry-pack").status == 0
    with zipfile.ZipFile("e/entry-pack.zip") as pack:
        assert pack.namelist() == ["announcement.pdf", "rules.pdf", "scenario.toml", "fleet.xlsx", "tcs.html"]
        (announcement,) = texts(pack.read("announcement.pdf"))
    assert all(each in announcement for each in ("9 May", "The <Drill> Hall", "Send the workbook to Pat", fit))
    event("set", "--date", "10 May")
    assert event("print", "entry-pack").status == 0


def test_each_entry_gets_a_reply(event):
    event("enter", SAMPLES / "mistakes.xlsx", "--as", "Ann"), event("print", "replies")
    reply = Path("e/secret/replies/1-Ann.txt").read_text(encoding="utf-8")
    assert all(each in reply for each in ("is ILLEGAL", loaded().entrants[0].fingerprint, "Cure: Fit 96 turrets"))


@pytest.mark.parametrize("name", ["fleet", "Fleet (2)", "Copy of fleet", "Book1"])
def test_a_workbook_with_no_name_is_asked_about(event, name, tmp_path):
    file = write_fleet(Path(f"{name}.xlsx"), [bare()])
    assert "--as" in event("enter", file).err and not loaded().entrants
    client = Client(tmp_path / "desk", tmp_path / "e.tcs")
    assert "names no player" in words(client.act(client.event_url(), "enter", files=[upload(file)]))
    assert event("enter", file, "--as", "Ann").status == event("enter", file).status == 0
    assert [entrant.name for entrant in loaded().entrants] == ["Ann"]


def test_two_sums_are_filed_exactly_and_a_correction_keeps_its_reason(playing, no_pdfs):
    assert "cannot have lost" in playing("result", 1, "--lost-mcr", "9,999", 1).err
    assert "too close" not in playing("result", 1, "--lost-mcr", "MCr100.5", 200).out
    game = loaded().round().at_table(1)
    spent = [registered(loaded(), entrant).fleet.cost for entrant in game.entrants]
    assert game.outcome.lost == (Fraction(10_050) / spent[0], 20_000 / spent[1])
    told = playing("result", 1, "--lost-mcr", 138.6, 200, "--correct", "--reason", "Added up twice").out
    assert "too close to trust" in " ".join(told.split()) and "Added up twice" in playing("log").out
    assert loaded().round().at_table(1).outcome.reason == "Added up twice"
    playing("print", "results")
    assert "Added up twice" in Path("e/round-1/result-1.html").read_text(encoding="utf-8")


def test_the_desk_takes_two_sums_and_a_reason(playing, tmp_path):
    client, game = Client(tmp_path / "desk", tmp_path / "e.tcs"), loaded().round().at_table(1)
    table = {"round": 1, "table": 1, "game": game.title}
    client.act(client.event_url(), "result", **table, mcr_a="10", mcr_b="20")
    client.act(client.event_url(), "result", **table, mcr_a="30", mcr_b="20", correct="on", reason="A slip")
    outcome = loaded().round().at_table(1).outcome
    assert (outcome.winner, outcome.reason) == (1, "A slip")


def test_only_counters_are_ever_printed_on_both_sides(playing):
    plan = Plan(Papers(loaded()), counter_options(backs="duplex"))
    assert [item.what for item in plan.items if item.lot == "counters"] == ["Counters (secret)"]
    assert not any(file.content.duplex for item in plan.items if item.lot != "counters" for file in item.files)


@pytest.mark.parametrize(
    ("settings", "tables"),
    [(["--format", "elimination"], [1, 2, 1]), (["--format", "round-robin"], [2] * 5), (["--cut", 2], [2, 2, 2, 1])],
)
def test_the_plan_has_each_round_of_any_format(event, settings, tables):
    event("set", *settings), event("enter", write_entries(Path("in"), "ABCDE"))
    packs = [item for item in Plan(Papers(loaded()), counter_options()).items if item.what.startswith("Records")]
    assert [len(item.files) // 2 for item in packs] == tables


def test_percentages_that_are_typed_as_sums_are_refused(event):
    event("enter", SAMPLES / "granite.xlsx", SAMPLES / "rapier.xlsx"), event("pair"), event("publish", "--no-paper")
    assert "look like percentages" in event("result", 1, "--lost-mcr", "10.52", "10,77").err
    assert "Step E is MCr10.52 for" in event("result", 1, "--lost-mcr", "MCr10.52", "MCr10.77").out
