"""The winner that an event files, and what a correction, a new name or a withdrawn waiver may change."""

from pathlib import Path

import pytest
from openpyxl import load_workbook

from tcs.event import entries, event_file, rounds
from tests.battles import MISSILES
from tests.desk.support import Client, forms_on, upload, words
from tests.event.support import event_of, report, write_entries
from tests.support import bare, write_fleet

SHIPS = [bare(Count=2) | MISSILES]


@pytest.fixture
def event(cli, no_pdfs):
    """Runs a command on an event of Ann against Bo, and gives what it printed."""
    cli("event", "new", "e", "--seed", 1)
    for name in ("Ann", "Bo"):
        cli("event", "enter", "e", write_fleet(Path(f"{name}.xlsx"), SHIPS, Name=name))
    cli("event", "pair", "e")
    if event_file.load(Path("e.tcs")).draft.tables[0].entrants[0].name != "Ann":
        cli("event", "swap", "e", "Ann", "Bo")
    cli("event", "publish", "e", "--no-paper")
    return lambda command, *arguments: cli("event", command, "e", *arguments)


def filed():
    outcome = event_file.load(Path("e.tcs")).round().at_table(1).outcome
    return outcome and (outcome.kind, outcome.winner, outcome.lost and tuple(map(round, outcome.lost)))


def returned(cells):
    """Ann's workbook with these cells for both hulls, and Bo's with one hull lost."""
    ann = write_fleet(Path("a.xlsx"), SHIPS, [{"Ship": "Skiff 1-2", **cells}])
    return "--workbooks", ann, write_fleet(Path("b.xlsx"), SHIPS, [{"Ship": "Skiff 1", "Status": "vaporized"}])


def test_a_silenced_fleet_is_filed_as_the_loser_until_its_damage_is_corrected(event):
    assert "Ann has no hull left" in event("result", 1, *returned({"Silenced": "yes"})).out
    assert filed() == ("automatic", 1, (0, 50))
    event("result", 1, *returned({"Fuel lost %": 1}), "--correct")
    assert filed() == ("losses", 0, (0, 50))


@pytest.fixture
def at_the_desk(event, tmp_path):
    """Sends table 1's form, with these fields changed, and gives the page's words."""
    client = Client(tmp_path / "desk", tmp_path / "e.tcs")
    page = f"{client.event_url()}/rounds"

    def send(*files, **typed):
        form = next(each for each in forms_on(client.get(page)) if each.action.endswith("do/result"))
        return words(client.post(form.action, page, **form.fields | typed, files=list(map(upload, files))))

    return send


def twins(first, second):
    """Two workbooks with these cells on their Fleet sheets. Only the first has lost a hull."""
    lost, hurt = {"Ship": "Skiff 1", "Status": "vaporized"}, {"Ship": "Skiff 1", "Fuel lost %": 1}
    return write_fleet(Path("x.xlsx"), SHIPS, [lost], **first), write_fleet(Path("y.xlsx"), SHIPS, [hurt], **second)


@pytest.mark.parametrize("way", ["a command", "the desk", "one at a time"])
@pytest.mark.parametrize(
    "names", [({"Player": "bo"}, {"Player": "Ann"}), ({"Name": "Bo"}, {"Name": "Ann"}), ({}, {"Player": "Ann"})]
)
def test_like_fleets_are_seated_by_the_names_in_their_workbooks(event, at_the_desk, way, names):
    bos, anns = twins(*names)
    if way == "a command":
        event("result", 1, "--workbooks", bos, anns)
    elif way == "the desk":
        at_the_desk(bos, anns)
    else:
        at_the_desk(bos), at_the_desk(anns)
    is_a_guess = way == "one at a time" and not names[0]
    assert filed() == (None if is_a_guess else ("losses", 0, (0, 50)))


def test_like_fleets_are_not_seated_by_a_guess(event, at_the_desk):
    assert "Nothing says whose" in at_the_desk(*twins({}, {}))
    assert "both from Ann" in event("result", 1, "--workbooks", *twins({"Player": "Ann"}, {"Player": "Ann"})).err
    event("set", "--rounds", 2), event("enter", write_fleet(Path("Cy.xlsx"), SHIPS, Name="Third", Player="Cy"))
    assert "is that of Cy" in event("result", 1, "--workbooks", *twins({"Player": "Cy"}, {"Player": "Ann"})).err
    assert filed() is None


@pytest.mark.parametrize("way", ["a command", "the desk"])
def test_new_figures_never_drop_an_automatic_victory_that_the_workbooks_showed(event, at_the_desk, way):
    def correct(a, b, on_losses=False):
        if way == "a command":
            event("result", 1, "--lost", a, b, "--correct", *["--on-losses"] * on_losses)
        else:
            at_the_desk(lost_a=str(a), lost_b=str(b), ending="losses" * on_losses)
        return filed()

    event("result", 1, *returned({"Silenced": "yes"}))
    assert correct(1, 50) == ("automatic", 1, (0, 50))
    assert correct(60, 50) == correct(1, 50) == ("automatic", 1, (60, 50))
    assert correct(1, 50, on_losses=True) == ("losses", 0, (1, 50))


def test_the_desk_keeps_a_ruling_until_it_is_blanked_and_keeps_the_figures_with_it(event, at_the_desk):
    event("result", 1, "--lost", 1, 50, "--conceded", "Ann")
    at_the_desk(lost_a="", lost_b="", ending="automatic-1")
    assert filed() == ("automatic", 1, (1, 50))
    at_the_desk(*twins({"Player": "Bo"}, {"Player": "Ann"}))
    assert filed() == ("automatic", 1, (0, 50))
    at_the_desk(ending="")
    assert filed() == ("losses", 0, (0, 50))


def test_a_doubt_is_not_filed_until_the_referee_says_how_it_ended(event):
    books = returned({"Missile turns left": 0})
    assert ("--on-losses" in event("result", 1, *books).err, filed()) == (True, None)
    event("result", 1, *books, "--on-losses")
    assert filed() == ("losses", 0, (0, 50))


def test_workbooks_that_were_held_in_doubt_are_filed_by_the_ending_alone(event):

    event("print", "packs")
    for path in (paths := sorted(Path("e").rglob("*.xlsx"))):
        sheet = (book := load_workbook(path))["Damage"]
        column = next(cell.column for cell in sheet[1] if cell.value == "Missile turns used")
        sheet.cell(2, column, 10), sheet.cell(3, column, 10 if path is paths[0] else 9)
        book.save(path)
    assert (event("file", "e").status, filed()) == (2, None)
    event("result", 1, "--automatic", "Bo")
    assert filed() == ("automatic", 1, (0, 0))


@pytest.mark.parametrize("figures", ["from paper", "from workbooks"])
def test_a_correction_of_the_ending_keeps_the_figures(event, figures):
    event("result", 1, *(("--lost", 0, 50) if figures == "from paper" else returned({"Fuel lost %": 1})))
    event("result", 1, "--correct", "--automatic", "Bo")
    assert filed() == ("automatic", 1, (0, 50))
    assert [each["margin"] for each in event("standings", "--json").json["standings"]] == [0, 0]
    event("result", 1, "--correct", "--on-losses")
    assert filed() == ("losses", 0, (0, 50))
    event("result", 1, "--correct", "--forfeited", "Ann")
    assert filed() == ("forfeit", 1, None)


def test_a_correction_of_the_figures_never_drops_the_ending_unasked(event):
    event("result", 1, "--lost", 9, 5, "--conceded", "Ann")
    event("result", 1, "--lost", 8, 5, "--correct")
    assert filed() == ("concession", 1, (8, 5))
    assert (event("result", 1, "--lost", 1, 5, "--correct").status, filed()) == (2, ("concession", 1, (8, 5)))
    event("result", 1, *returned({"Fuel lost %": 1}), "--correct")
    assert filed() == ("concession", 1, (0, 50))


@pytest.mark.parametrize(
    "change", [["result", 1, "--correct", "--conceded", "Ann"], ["clear", 1], ["unpair", "--discard-results"]]
)
def test_the_papers_of_an_overturned_result_are_withdrawn(event, change):
    event("result", 1, *returned({"Fuel lost %": 1}))
    for sheet in ("results", "standings", "pairings"):
        event("print", sheet)
    Path("e/report.txt").write_text("The organiser's own", encoding="utf-8")
    assert len(list(Path("e").rglob("*.html"))) == 5
    event(*change)
    assert sorted(path.name for path in Path("e").rglob("*.*")) == ["pairings.html", "report.txt"]


def test_lists_that_are_secret_again_leave_the_folder(event):
    event("reveal"), event("print", "report"), event("export")
    event("reveal", "--undo"), event("export", "--force")
    assert sorted(path.name for path in Path("e").iterdir()) == ["results.csv", "standings.csv", "standings.xlsx"]


@pytest.mark.parametrize("seed", range(8))
def test_a_new_name_changes_no_lot(seed):
    def cut(new_name):
        event = event_of("ABCDEF", seed=seed, rounds=1, cut=2)
        rounds.pair(event), rounds.publish(event)
        for table in (1, 2, 3):
            report(event, table, (1, 2))
        for entrant in event.entrants:
            entries.rename(event, entrant, new_name(entrant.name))
        rounds.pair(event)
        return [entrant.number for entrant in event.draft.field]

    assert cut(lambda name: name) == cut(lambda name: f"Admiral {name}")


def test_a_waiver_can_be_withdrawn(cli):
    cli("event", "new", "e")
    cli("event", "enter", "e", write_entries(Path("in"), "AB"), write_fleet(Path("C.xlsx"), [bare(Scoops=None)]))
    cli("event", "waive", "e", "C", "--reason", "No scoops", "--penalty", 5)
    assert cli("event", "waive", "e", "C", "--undo").status == 0
    entrant = event_file.load(Path("e.tcs")).entrant("C")
    assert (entrant.state, entrant.penalty, "Left out" in cli("event", "pair", "e").out) == ("ILLEGAL", 0, True)
