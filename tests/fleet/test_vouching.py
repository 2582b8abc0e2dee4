"""Nothing inside a player's workbook can vouch for its rules."""

import io
from dataclasses import replace
from pathlib import Path

import pytest
from openpyxl import load_workbook

import tcs
from tcs.fleet.scenario import PRESETS, SETTINGS
from tests.desk.support import Client, upload, words
from tests.support import write_scenario
from tests.workbook.live_support import rows_of

CLUB = {"name": "Club", "pilots": 20}  # too few for Granite


@pytest.fixture
def tampered(cli):
    """Write the club's workbook with enough pilots on its Rules sheet, and with these other changes."""
    Path("organiser").mkdir()
    cli("new", "entry.xlsx", "--from", "granite", "--scenario", write_scenario(Path("organiser/winter.toml"), CLUB))

    def write(rules=(), scenario_cell="winter.toml"):
        book = load_workbook("entry.xlsx", data_only=True)
        for key, value in {"pilots": 200, **dict(rules)}.items():
            row = rows_of(book["Rules"])[key]
            book["Rules"].cell(row, 2).value = value
            if value is None:
                book["Rules"].delete_rows(row)
        book["Fleet"].cell(rows_of(book["Fleet"])["Scenario"], 2).value = scenario_cell
        book.save(path := Path("organiser/entry.xlsx"))
        return path

    return write


FORGED = "x" + PRESETS["1982"].fingerprint.replace("-", "").lower()
DISGUISES = [
    ({}, "winter.toml"),
    ({"# Named": None}, "winter.toml"),
    ({"# Named": None, "# Check": None, "# Written for": None}, "Club"),
    ({"# Named": "Another", "name": "CLUB."}, None),
    ({"# Check": FORGED}, None),
    ({"# Check": FORGED, "# Written for": "gone.toml"}, "gone.toml"),
    ({"name": None}, "winter.toml"),
]


@pytest.mark.parametrize(("rules", "scenario_cell"), DISGUISES)
@pytest.mark.slow
def test_the_organisers_scenario_overrules_a_sheet_that_bears_its_name(tampered, tmp_path, rules, scenario_cell):
    verdict = tcs.check(path := tampered(rules, scenario_cell))
    assert (verdict.legal, verdict.scenario.name, verdict.scenario.pilots) == (False, "Club", 20)
    said = f"It differs from {verdict.scenario.title} in pilots (200 in place of 20)."
    assert verdict.notes[-1].endswith(said)
    client = Client(tmp_path / "desk")
    client.post("/scenario", "/scenario", form="file", file=upload(Path("organiser/winter.toml")))
    page = words(client.post("/check", files=upload(path)))
    assert "ILLEGAL" in page and said in page


def test_with_no_original_at_hand_the_fingerprint_tells_the_rules_apart(tampered, cli):
    real = cli("check", tampered(), "--json").json["fleets"][0]["scenario_fingerprint"]
    assert f"Club [{real}]" in cli("scenario", "show", "organiser/winter.toml").out
    Path("organiser/winter.toml").unlink()
    assert tcs.check(tampered({"# Named": None})).scenario.name == "Club (with other rules)"
    shown = cli("check", tampered({"# Named": None, "# Check": None})).out
    assert f"Scenario Club [{PRESETS['1982'].fingerprint}] (from the Rules sheet)" in shown and real not in shown


def test_rules_under_a_name_of_their_own_stand(tampered):
    verdict = tcs.check(tampered({"name": "What if"}))
    assert (verdict.legal, verdict.scenario.name) == (True, "What if")


def test_two_files_of_one_name_are_not_guessed_between(tampered, cli):
    write_scenario(Path("organiser/old.toml"), CLUB | {"pilots": 500})
    assert cli("check", tampered()).status == 1
    ran = cli("check", tampered(scenario_cell=None))
    assert ran.status == 2 and "old.toml and winter.toml" in ran.err


def test_changes_to_a_preset_are_named(cli):
    cli("new", "mine.xlsx", "--from", "granite")
    book = load_workbook("mine.xlsx", data_only=True)
    book["Rules"].cell(rows_of(book["Rules"])["design.tugs"], 2).value = "no"
    book.save("mine.xlsx")
    verdict = tcs.check("mine.xlsx")
    assert verdict.scenario.name == "1982 (with other rules)"
    assert verdict.notes[-1] == f"These rules differ from {PRESETS['1982'].title} in design.tugs (no in place of yes)."


def test_a_fingerprint_follows_every_rule_and_not_the_name():
    def other(setting):
        if isinstance(setting.default, bool):
            return not setting.default
        if setting.is_a_number:
            return 1 if setting.default != 1 else 2
        return setting.choices[-1:] if isinstance(setting.default, tuple) else (setting.choices or "?")[-1]

    usual = PRESETS["1982"]
    codes = {usual.changed({key: other(setting)}).fingerprint for key, setting in SETTINGS.items()}
    assert len(codes - {usual.fingerprint}) == len(SETTINGS)
    assert replace(usual, name="Another").fingerprint == usual.fingerprint


def test_the_designer_only_borrows_a_workbooks_rules(tampered, tmp_path):
    client, entry = Client(tmp_path / "desk"), tampered({"# Named": None, "# Check": None, "budget_mcr": 2_000_000})
    design = client.post("/design", "/design", file_a=upload(entry))
    assert "2,000,000" in words(design) and "(from a workbook)" in design.text
    assert "Club" not in client.get("/scenario").text

    other = Client(tmp_path / "another desk")
    other.post("/work", "/earlier", file=(io.BytesIO(client.get("/work").data), "work.zip"))
    assert "2,000,000" in words(other.get(design.request.path))

    saved = client.post("/scenario", "/scenario", form="file", file=upload(Path("organiser/winter.toml")))
    assert "Saved the scenario Club" in words(saved)
    assert "ILLEGAL" in words(client.post("/check", files=upload(entry)))
    assert "of 20" in words(client.get(design.request.path)) and "2,000,000" not in words(
        client.get(design.request.path)
    )
