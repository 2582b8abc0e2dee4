from fractions import Fraction
from functools import cache
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tcs.paper import referee_card
from tcs.side_games.space_units import SpaceUnit, UnitBattle
from tcs.support.figures import exact
from tests.support import SAMPLES, record_rows, write_sheets

FIGURES = ("Count", "Hit chance %", "Attacks", "Hit points")


@pytest.fixture
def units(cli, tmp_path):
    def run(rows, *options):
        return cli("units", write_sheets(tmp_path / "units.xlsx", {"Units": record_rows(rows, "Side")}), *options)

    return run


def row(side, *figures):
    return {"Side": side, "Unit": "Ship", **dict(zip(FIGURES, figures, strict=False))}


def chances(battle):
    texts = [*(side["wins"] for side in battle["sides"]), battle["both_destroyed"]]
    assert sum(map(Fraction, texts)) == 1
    return [round(float(Fraction(text)), 6) for text in texts]


def test_the_two_battles_of_the_source(units):
    battle = units([row("A", 2, 70, 1, 1), row("B", 3, 30, 1, 1)], "--json").json["battle"]
    assert (chances(battle), battle["ends_in_round_one"]) == ([0.479701, 0.423076, 0.097223], "27/125")
    assert battle["sides"][1]["survivors_by_round"][0] == ["0", "49/100", "21/50", "9/100"]
    battle = units([row("A", 2, 80, 8, 7), row("B", 3, 60, 6, 5)], "--json").json["battle"]
    assert chances(battle) == [0.214468, 0.082367, 0.703165]
    stock = [{"Side": "A", "Unit": "gd bb", "Count": 2}, {"Side": "B", "Unit": "GD CA", "Count": 3}]
    assert chances(units(stock, "--json").json["battle"]) == chances(battle)


def test_a_csv_is_the_sheet_alone(cli, tmp_path):
    text = "side;unit;count;hit chance %\nA;Ship;2;70 %\nb;Ship;1;30,0\nB;Ship;2;30\n"
    (tmp_path / "units.csv").write_text(text, encoding="utf-8-sig")
    assert chances(cli("units", "units.csv", "--json").json["battle"])[0] == 0.479701
    (tmp_path / "units.csv").write_text(text.replace(";1;", ";some;"), encoding="utf-8")
    assert "Units!C3" in cli("units", "units.csv").err


def by_brute_force(sides):
    """Each side's chance, and its mean cost lost, by following every unit's own hit points through every throw."""

    def hurt(points, hits):
        points = list(points)
        for _ in range(hits):
            able = [place for place, left in enumerate(points) if left > 1] or [
                p for p, left in enumerate(points) if left
            ]
            if able:
                points[able[0]] -= 1
        return tuple(points)

    def volley(side, points):
        shots = [
            unit.hit_chance for unit, left in zip(sides[side], points, strict=True) if left for _ in range(unit.attacks)
        ]
        for hits in product((0, 1), repeat=len(shots)):
            chance = Fraction(1)
            for hit, shot in zip(hits, shots, strict=True):
                chance *= shot if hit else 1 - shot
            yield sum(hits), chance

    @cache
    def figures(a, b):
        rounds = [(i, j, p * q) for i, p in volley(0, a) for j, q in volley(1, b) if (i or j) and p * q]
        if not (any(a) and any(b) and rounds):
            lost = sum(unit.cost for unit, left in zip(sides[0], a, strict=True) if not left)
            return any(a) and not any(b), any(b) and not any(a), lost
        whole = sum(chance for *_, chance in rounds)
        return [sum(c * figures(hurt(a, j), hurt(b, i))[n] for i, j, c in rounds) / whole for n in range(3)]

    return list(figures(*(tuple(unit.hit_points for unit in side) for side in sides)))


TENTHS = st.integers(0, 10).map(lambda tenths: Fraction(tenths, 10))
UNIT = st.builds(
    SpaceUnit, st.just("S"), st.just("U"), st.just(1), TENTHS, st.integers(0, 2), st.integers(1, 3), TENTHS
)


@given(st.lists(UNIT, min_size=1, max_size=2), st.lists(UNIT, min_size=1, max_size=2))
def test_any_small_battle_agrees_with_following_every_unit(first, second):
    battle = UnitBattle(first, second)
    assert [battle.wins(0), battle.wins(1), battle.cost_lost(0)] == by_brute_force([first, second])
    assert battle.wins(0) + battle.wins(1) + battle.both_destroyed + battle.stalemate == 1
    assert {sum(standing.left[side]) for standing in battle.rounds for side in (0, 1)} == {1}


def test_a_fraction_of_any_length_is_written():
    assert exact(Fraction(1, 10**5_000)) == "1/1" + "0" * 5_000


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ([row("A", 6, 80, 8, 7), row("B", 9, 60, 6, 5)], "too large to solve exactly"),
        ([row("A", 1_000, 80), row("B", 1, 60)], "limited to 60 units a side, and A has 1,000"),
        ([row("A", 1, 80)], "Units!A2: A space battle has two sides, and only A has units"),
        ([row("A", 1, 80), row("B", 1, 80), row("C", 1, 80)], "Units!A4: A space battle has two sides"),
        ([row("A", 1, 0.7), row("B", 1, 80)], 'Units!D2: Hit chance % "0.7" may be a share of one'),
        ([row("A", 1, 170), row("B", 1, 80)], 'Units!D2: Hit chance % "170" is out of range'),
        ([row("A", 1, 70, 1, 0), row("B", 1, 80)], "Units!F2: A unit with no hit points"),
        ([{"Side": "A", "Unit": "GD BBB"}, row("B", 1, 80)], 'such as "GD BB"'),
        ([row("A", 1, 70) | {"Quality": "green"}], "both a space unit and a ground unit"),
        ([{"Side": "A", "Unit": "Marines", "Armor": "light"}], "It has no Quality"),
        ([{"Unit": "Marines", "Quality": "green"}], "Units!A2: It has no Side"),
    ],
)
def test_what_cannot_be_used_names_its_cell_and_cure(units, rows, words):
    ran = units(rows)
    assert ran.status == 2
    assert words in ran.err
    assert "units.xlsx" in ran.err


def test_a_ground_units_choices_give_its_attributes_and_each_can_be_set(units):
    choices = {"Side": "A", "Unit": "Team", "Quality": "Veteran", "Armor": "Armoured", "Motivation": "warriors"}
    rows = [
        choices | {"Weapon": "Sub-machine-gun"},
        choices | {"To hit": "10+", "Move": '4"', "Damage": -2, "Activation": 0},
    ]
    usual, own = units(rows, "--json").json["ground"]
    figures = [{name: each["value"] for name, each in unit["attributes"].items()} for unit in (usual, own)]
    assert figures[0] == {"To hit": 6, "Move": 10, "Range": 12, "Damage": -1, "Close": 3}
    assert figures[1] == {"To hit": 10, "Move": 4, "Damage": -2, "Activation": 0}
    assert (usual["chance_to_hit"], own["chance_to_hit"]) == ("13/18", "1/6")


def test_the_sample_prints_its_odds_counters_and_cards(cli, tmp_path):
    import pdfplumber

    assert cli("units", SAMPLES / "units.xlsx", "-o", "out").status == 0
    texts = {}
    for path in (tmp_path / "out").iterdir():
        with pdfplumber.open(path) as pdf:
            texts[path.stem] = pdf.pages[0].extract_text()
    assert "0.703165" in texts["battle"]
    assert (texts["counters-1"].count("8 x 80%"), texts["counters-2"].count("6 x 60%")) == (2, 3)
    assert "Hits 26 in 36, 72.2%" in texts["cards"]


@pytest.mark.parametrize(
    ("asset", "twentieths"), [(0, [0, 1, 18, 1]), (10, [0, 10, 9, 1]), (11, [1, 10, 9, 0]), (25, [1, 18, 1, 0])]
)
def test_a_skill_check_runs_low(asset, twentieths):
    assert [20 * chance for chance in referee_card.chances(asset).values()] == twentieths


def test_skill_checks_and_bogeys_are_printed_when_asked_for(cli, tmp_path, no_pdfs):
    def printed(name, *command):
        cli(*command)
        return (tmp_path / "output" / f"{name}.html").read_text(encoding="utf-8")

    assert "d20" not in printed("referee", "aids").partition("<body>")[2]
    assert "A d20 skill check" in printed("referee", "aids", "--skill-checks")
    sheet = printed("counters-bogeys", "print", SAMPLES / "granite.xlsx", "--scale", "bogeys")
    counts = [sheet.count(words) for words in ("LEVEL 1", "LEVEL 2", "LEVEL 3", "Task force", "Fake", "Salvo")]
    assert counts == [18, 18, 18, 6, 12, 6]
