from dataclasses import replace

import pytest

import tcs
from tcs.fleet import scenario_file
from tcs.fleet.scenario import PRESETS
from tests.support import bare


@pytest.mark.parametrize("name", PRESETS)
def test_a_written_scenario_reads_back_the_same(name):
    read = scenario_file.parse(scenario_file.to_toml(PRESETS[name]), "file")
    assert (read, read.name, read.unsourced) == (PRESETS[name], name, PRESETS[name].unsourced)


def test_the_presets_limits():
    assert {name: scenario.limits for name, scenario in PRESETS.items()} == {
        "errata": "MCr1,000,000, TL 12, 200 pilots, jump-3, 1 G, gas giant refuelling, no turn limit",
        "1982": "MCr1,000,000, TL 13, 200 pilots, jump-3, 1 G, gas giant refuelling, 30 turns",
        "1981": "MCr1,000,000, TL 12, 200 pilots, jump-3, 1 G, gas giant refuelling, no turn limit",
        "dundracon": "MCr1,000,000, TL 13, 200 pilots, jump-3, 1 G, gas giant refuelling, 40 turns",
        "billion": "MCr1,000, TL 13, 20 pilots, jump-3, 1 G, gas giant refuelling, 30 turns",
    }


def test_a_value_with_no_source_is_pointed_out_until_it_is_set():
    assert "pilots, jump, maneuver and refuelling" in PRESETS["1982"].caveat
    assert "value of refuelling;" in scenario_file.parse("pilots=200\njump=3\nmaneuver=1", "x").caveat
    assert PRESETS["1981"].caveat is None


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("\npilot = 3", 'line 2: "pilot" is not a scenario key. Did you mean "pilots"?'),
        ("tugs = false", "Move it under [design]."),
        ("[design]\npilots = 3", "Move it above the first [table] heading."),
        ("jump = 7", "jump cannot be 7. Use a whole number from 0 to 6."),
        ("pilots = true", "pilots cannot be true."),
        ("budget_mcr = nan", "budget_mcr cannot be NaN."),
        ('refuelling = "moon"', 'Use "gas giant", "ocean" or "none".'),
        ('extends = "1983"', "which is not a preset"),
        ("budget_mcr = 1,000", "not a scenario file that can be read"),
    ],
)
def test_a_bad_scenario_names_its_file_and_the_cure(tmp_path, text, said):
    (path := tmp_path / "con.toml").write_text(text, encoding="utf-8")
    with pytest.raises(tcs.InputError) as raised:
        scenario_file.load(path, "")
    assert said in str(raised.value)
    assert "con.toml" in str(raised.value)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_notepad_may_save_it_as_it_likes(tmp_path, encoding):
    (path := tmp_path / "con.toml").write_bytes('name = "Café"\r\npilots = 5\r\n'.encode(encoding))
    assert replace(read := scenario_file.load(path, ""), pilots=200) == PRESETS["1982"]
    assert (read.name, read.pilots) == ("Café", 5)


def test_the_flag_beats_the_workbook_which_beats_the_default(fleet_file, rules):
    named = fleet_file([bare()], Scenario=rules(pilots=1).name)
    assert tcs.check(fleet_file([bare()])).scenario.chosen_by == "the default"
    assert (tcs.check(named).legal, tcs.check(named).scenario.chosen_by) == (False, "named in Fleet!B1")
    assert tcs.check(named, scenario="1982").legal


def test_a_workbook_cannot_name_a_file_elsewhere(fleet_file, rules):
    with pytest.raises(tcs.InputError, match="neither in the workbook nor with it"):
        tcs.check(fleet_file([bare()], Scenario=str(rules(pilots=999))))
