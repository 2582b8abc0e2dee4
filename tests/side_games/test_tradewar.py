import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tcs.side_games.tradewar import Transport, shared_out
from tests.support import SAMPLES, record_rows, write_sheets

MACENE = {"World": "Macene", "Starport": "B", "Population": 4, "Tech level": "E", "Bases": "naval"}
FULACIN = {"World": "Fulacin", "UWP": "A674210-A"}
FARM = {"World": "Farm", "UWP": "C766657-8", "Market": "Ag"}
WORKS = {"World": "Works", "UWP": "a432989 c", "Bases": "N, S", "Xboat links": 2, "Market": "industrial"}


def trader(name="Trader", player="One", capacity=2, ends=("Macene", "Fulacin"), **cells):
    return {
        "Transport": name,
        "Player": player,
        "Capacity": capacity,
        **dict(zip(("From", "To"), ends, strict=False)),
    } | cells


def built(kind, world="Macene", player="One"):
    return {"Installation": kind, "Player": player, "World": world}


@pytest.fixture
def tradewar(cli, tmp_path):
    def run(transports=(), installations=(), *options, worlds=(MACENE, FULACIN, FARM, WORKS)):
        sheets = {"Worlds": record_rows(worlds, "World"), "Transports": record_rows(transports, "Transport")}
        sheets["Installations"] = record_rows(installations, "Installation")
        return cli("tradewar", write_sheets(tmp_path / "trade.xlsx", sheets), *(options or ["--json"]))

    return run


def column(rows, key):
    return [row[key] for row in rows]


def test_the_sources_examples(tradewar):
    turn = tradewar([trader()]).json
    assert column(turn["worlds"], "base_value") == [3, 2, 0, 6]
    assert column(turn["worlds"], "value") == [4, 3, 1, 7]
    assert turn["players"] == [{"name": "One", "income": 2, "upkeep": 0, "score": 0}]


def test_a_building_or_a_competitor_takes_the_point_for_an_empty_system(tradewar):
    turn = tradewar(
        [trader(), trader("Rival", "Two", 9, ("Fulacin", "Works"))], [built("office"), built("factory")]
    ).json
    assert column(turn["worlds"], "value") == [3, 2, 1, 7]
    assert turn["worlds"][0]["costs"] == {"warehouse": 4, "office": 5, "factory": 6}
    assert [(each["income"], each["upkeep"], each["score"]) for each in turn["players"]] == [(2, 2, 11), (8, 0, 0)]


def test_the_remainder_goes_to_the_largest(tradewar):
    turn = tradewar([trader("Small"), trader("Large", "Two", 5)]).json
    assert turn["worlds"][0]["shares"] == {"Large": 2, "Small": 1}


@given(st.integers(0, 30), st.lists(st.integers(0, 12), min_size=1, max_size=6))
def test_a_world_is_shared_out_whole_and_evenly(points, capacities):
    shares = shared_out(points, [Transport("T", "P", capacity, ()) for capacity in capacities])
    assert sum(shares.values()) == points
    assert all(
        0 <= shares[one] - shares[other] <= 1 for one in shares for other in shares if one.capacity > other.capacity
    )


def test_complementary_markets_and_deep_space(tradewar):
    assert tradewar([trader(ends=("Farm", "Works"))]).json["players"][0]["income"] == 3
    meeting = [trader("A", "One", 5, ["Farm"], Meets="b"), trader("B", "Two", 3, ["Works"], Meets="A")]
    assert column(tradewar(meeting).json["players"], "income") == [4, 4]


def test_a_pirate_carries_one_more_and_risks_the_law_level(tradewar):
    pirate = [trader(Pirate="yes")]
    turn = tradewar(pirate).json
    assert turn["players"][0]["income"] == 3
    assert column(turn["worlds"], "pirate_identified") == [None, "0", "7/12", "5/6"]
    text = tradewar(pirate, [built("informant", "Works")], "--paper", "a4").out
    assert ("21 in 36, 58.3%" in text, "none: informant" in text, "30 in 36" in text) == (True, True, False)


@pytest.mark.parametrize(
    ("transports", "installations", "cells"),
    [
        ([trader(), trader("B")], [], ["Transports!A3"]),
        ([trader(), trader("B"), trader("C")], [built("office"), built("warehouse")], []),
        ([trader(Pirate="yes"), trader("B", "one")], [built("office")], ["Transports!A3"]),
        ([trader(Pirate="yes")], [built("informant")] * 4, []),
        ([trader(Pirate="yes")], [built("informant")] * 5, ["Installations!A6"]),
        ([trader()], [built("informant")], ["Installations!A2"]),
    ],
)
def test_the_limits(tradewar, transports, installations, cells):
    ran = tradewar(transports, installations)
    assert (ran.status, column(ran.json["findings"], "cell")) == (int(bool(cells)), cells)


def test_a_transport_takes_its_ratings_from_a_fleet(tradewar, cli, tmp_path):
    shutil.copy(SAMPLES / "granite.xlsx", tmp_path)
    rated = cli("ratings", "granite.xlsx", "--json").json["squadrons"][0]
    text = tradewar([trader(capacity=None, Fleet=f"granite.xlsx: {rated['name']}")], [], "--paper", "a4").out
    assert f"up to its capacity of {rated['tradewar']['capacity']}" in text


@pytest.mark.parametrize(
    ("transports", "worlds", "words"),
    [
        ([trader(ends=("Macene", "Fulacn"))], [], 'Transports!E2: "Fulacn" is not on the Worlds sheet. Did you mean'),
        ([trader(ends=["Macene"])], [], "Its route does not have two ends"),
        ([trader(ends=["Macene"] * 2)], [], "ends where it begins"),
        ([trader(capacity=None)], [], "Transports!C2: It has no Capacity"),
        ([trader(capacity=None, Fleet="gone.xlsx")], [], "Transports!F2: "),
        ([trader(ends=["Macene"], Meets="B"), trader("B")], [], "B does not meet it in turn"),
        ([trader(), trader()], [], "has the same name"),
        ([], [{"World": "Odd", "UWP": "Q788899-C"}], "is not a world's profile"),
        ([], [{"World": "Odd", "UWP": "A788899-C", "Starport": "B"}], "Its UWP gives Starport A"),
        ([], [{"World": "Odd", "Starport": "B"}], "It has no Tech level"),
    ],
)
def test_what_cannot_be_used_names_its_cell_and_cure(tradewar, transports, worlds, words):
    ran = tradewar(transports, [], "--paper", "a4", worlds=[MACENE, FULACIN, *worlds])
    assert ran.status == 2
    assert words in ran.err
    assert "trade.xlsx" in ran.err


def test_the_sample_prints_a_turn_sheet_and_each_players_counters(cli, tmp_path):
    import pdfplumber

    cli("new", "trade.xlsx", "--from", "tradewar")
    assert cli("tradewar", "trade.xlsx", "-o", "out").status == 0
    with pdfplumber.open(tmp_path / "out" / "turn.pdf") as pdf:
        assert "Tramp 2 0 2 0" in pdf.pages[0].extract_text()
    with pdfplumber.open(tmp_path / "out" / "counters-3.pdf") as pdf:
        assert pdf.pages[0].extract_text().count("INFORMANT") == 4


def test_a_misspelt_player_is_refused_and_two_real_players_with_like_names_are_not(tradewar):
    ran = tradewar([trader(player="Marlowe")], [built("informant", player="Marlow")], "--paper", "a4")
    assert ran.status == 2 and 'Installations!B2: The player "Marlow" may be "Marlowe"' in ran.err
    ran = tradewar([trader(name, player) for name, player in zip("ABCD", ["Marlowe", "Marlow"] * 2, strict=True)])
    assert column(ran.json["players"], "name") == ["Marlowe", "Marlow"]


def test_a_misspelt_sheet_counts_or_is_refused(cli, tmp_path):
    def run(name, heading):
        sheets = {"Worlds": record_rows([MACENE], "World")}
        sheets[name] = [[heading, "Player", "World"], ["informant", "One", "Macene"]]
        return cli("tradewar", write_sheets(tmp_path / "trade.xlsx", sheets), "--json")

    assert run("Instalations", "Installation").json["players"] == run("Installations", "Installation").json["players"]
    assert run("Instalations", "Instalation").status == run("Things", "Which").status == 2


SECTOR = [
    ("Hex", "Name", "UWP", "Remarks", "B", "Z"),
    ("0101", "Alder", "A867949-C", "Hi In", "KM", "-"),
    ("0203", "Brook", "B564655-9", "Ag Ni", "NW", "-"),
    ("0405", "Brook", "C310300-A", "Lo", "M", "A"),
    ("0507", "Drift", "???????-?", "", "-", "-"),
    *((f"{n:04}", "", "X000000-0", "Ba", "-", "-") for n in range(1_000, 2_200)),
]


@pytest.mark.parametrize("in_columns", [False, True])
def test_worlds_come_from_a_whole_sector_file(cli, tmp_path, in_columns):
    lines = [" ".join(f"{cell:10}" for cell in row) if in_columns else "\t".join(row) for row in SECTOR]
    lines[1:1] = [" ".join(["-" * 10] * 6)] * in_columns
    (sector := tmp_path / "sector.txt").write_text("\n".join(["# Made up, for a test", *lines]), encoding="utf-8")
    found = cli("tradewar", sector, "--json").json
    assert [(w["name"], w["value"]) for w in found["worlds"][:3]] == [
        ("Alder", 5),
        ("Brook 0203", 3),
        ("Brook 0405", 2),
    ]
    assert (len(found["worlds"]), found["notes"]) == (1_203, ["Left out, as not surveyed: Drift."])
    routes = {"Transports": record_rows([trader(capacity=9, ends=("Alder", "Brook 0203"))], "Transport")}
    ran = cli("tradewar", write_sheets(tmp_path / "routes.xlsx", routes), "--worlds", sector, "--json")
    assert column(ran.json["players"], "income") == [5 + 3 + 1]
