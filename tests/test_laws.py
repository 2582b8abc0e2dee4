"""What must hold for any fleet."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tcs
from tcs.fleet.scenario import DEFAULT
from tcs.workbook.damage_columns import entries_of
from tcs.workbook.damage_workbook import damage_workbook
from tcs.workbook.entry import entry_from_bytes
from tcs.workbook.new_workbook import fleet_workbook
from tests.strategies import damage_rows, fleets, legal_fleets


@given(ships=legal_fleets())
def test_an_undamaged_legal_fleet_loses_nothing(fleet_file, ships):
    result = tcs.score(fleet_file(ships, []))
    assert result.sides[0].verdict.legal
    assert result.lost_percent == (0,)


@given(ships=fleets(), status=st.sampled_from(["abandoned", "vaporized", "no life support"]))
def test_a_destroyed_fleet_loses_exactly_everything(fleet_file, ships, status):
    damage = [{"Ship": f"{ship['Class']} 1-{ship['Count']}", "Status": status} for ship in ships]
    assert tcs.score(fleet_file(ships, damage)).lost_percent == (100,)


def totals(file):
    result = tcs.score(file)
    verdict = result.sides[0].verdict
    hulls = {hull["ship"]: hull for hull in result.as_json()["fleets"][0]["ships"]}
    findings = sorted((finding.code, finding.message, finding.fix) for finding in verdict.findings)
    return verdict.cost_mcr, verdict.pilots, verdict.fleet.fingerprint, findings, result.lost_percent, hulls


@given(ships=fleets() | legal_fleets(), data=st.data())
@pytest.mark.slow
def test_the_order_of_classes_changes_no_total(fleet_file, ships, data):
    ships = [ship | {"Fuel": 600} for ship in ships]
    damage = data.draw(damage_rows(ships))
    shuffled = fleet_file(data.draw(st.permutations(ships)), data.draw(st.permutations(damage)))
    assert totals(shuffled) == totals(fleet_file(ships, damage))
    assert 0 <= tcs.score(shuffled).lost_percent[0] <= 100


@given(ships=fleets())
@pytest.mark.slow
def test_a_written_workbook_reads_back_the_same(fleet_file, ships):
    designs = [ship.design for ship in tcs.read(fleet_file(ships)).fleet.classes]
    written = fleet_workbook(designs, {"Name": "=1+1"}, DEFAULT).to_bytes()
    entry = entry_from_bytes(written, "copy.xlsx")
    assert ([ship.design for ship in entry.fleet.classes], entry.name) == (designs, "=1+1")


@given(ships=legal_fleets(), data=st.data())
@pytest.mark.slow
def test_written_damage_reads_back_the_same(fleet_file, ships, data):
    entry = tcs.read(fleet_file(ships, data.draw(damage_rows(ships))))
    before = tcs.score(entry)
    cells = {hull: entries_of(entry.fleet.by_name[hull[0]], damage) for hull, damage in before.sides[0].damage.items()}
    after = tcs.score(entry_from_bytes(damage_workbook(entry, cells), entry.file))
    assert after.as_json()["fleets"][0]["ships"] == before.as_json()["fleets"][0]["ships"]


@given(ships=fleets(), data=st.data())
def test_any_change_to_a_design_changes_the_fingerprint(fleet_file, ships, data):
    label = data.draw(st.sampled_from(["Count", "Tons", "Armor added", "Maneuver"]))
    changed = [ships[0] | {label: ships[0][label] + 1}, *ships[1:]]
    assert tcs.read(fleet_file(changed)).fleet.fingerprint != tcs.read(fleet_file(ships)).fleet.fingerprint
