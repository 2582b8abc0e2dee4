"""The worked cases, each through a real .xlsx file and the command line."""

import pytest

from tests.support import case, changed, lantern


def errors(fleet):
    return sorted({finding["code"] for finding in fleet["findings"] if finding["severity"] == "error"})


@pytest.mark.parametrize("name", ["eurisko-1981", "lantern", "published-ships"])
def test_designs_come_to_their_figures(cli, fleet_file, name):
    worked = case(name)
    expected = worked["expect"]
    (fleet,) = cli("check", fleet_file(worked["ships"], Scenario=worked["scenario"]), "--json").json["fleets"]
    assert [{key: found[key] for key in expected["classes"][0]} for found in fleet["classes"]] == expected["classes"]
    assert (fleet["cost_mcr"], fleet["pilots"]) == (expected["cost_mcr"], expected["pilots"])
    assert errors(fleet) == expected.get("errors", ["jump"])


def test_eurisko_under_1982(cli, fleet_file):
    worked = case("eurisko-1981")
    ran = cli("check", fleet_file(worked["ships"], Scenario=1981), "--scenario", "1982", "--json")
    (fleet,) = ran.json["fleets"]
    assert ran.status == 1
    assert {"errors": errors(fleet), "tanks_tons": fleet["tanks_tons"], "tow_tons": fleet["tow_tons"]} == worked[
        "under_1982"
    ]


@pytest.mark.parametrize("worked", case("legality")["cases"], ids=lambda worked: worked["why"])
def test_legality(cli, fleet_file, rules, worked):
    file = fleet_file(changed(lantern(), worked.get("change", {})))
    ran = cli("check", file, "--json", "--scenario", rules(**worked.get("scenario", {})))
    assert errors(ran.json["fleets"][0]) == worked["errors"]
    assert ran.status == bool(worked["errors"])


@pytest.mark.parametrize("worked", case("scoring")["cases"], ids=lambda worked: worked["why"])
def test_scoring(cli, fleet_file, worked):
    expected = worked["expect"]
    (fleet,) = cli("score", fleet_file(worked.get("ships", lantern()), worked["damage"]), "--json").json["fleets"]
    assert (fleet["lost_mcr"], fleet["lost_percent"]) == (expected["lost_mcr"], expected["lost_percent"])
    if "functional" in expected:
        assert [hull["ship"] for hull in fleet["ships"] if hull["fate"] == "functional"] == expected["functional"]
        return
    found = []
    for hull in (hull for hull in fleet["ships"] if hull["lost_mcr"]):
        tables = {}
        for line in hull["lines"]:
            tables[line["table"]] = tables.get(line["table"], 0) + line["lost_mcr"]
        found.append({key: hull[key] for key in ("ship", "fate", "lost_mcr")} | ({"tables": tables} if tables else {}))
    assert found == expected["ships"]


def test_the_designs_of_the_errata_are_legal_and_come_to_their_prices(cli, fleet_file, rules):
    worked = case("errata-ships")["ships"]
    file = fleet_file([ship["design"] | {"Count": 1} for ship in worked])
    scenario = rules(extends="1981", tech_level=15, jump=0, refuelling="none")
    (fleet,) = cli("check", file, "--json", "--scenario", scenario).json["fleets"]
    assert errors(fleet) == []
    assert [each["price_mcr"] for each in fleet["classes"]] == pytest.approx([s["price_mcr"] for s in worked], rel=1e-3)
