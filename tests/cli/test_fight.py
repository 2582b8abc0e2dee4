import subprocess
import sys

import pytest

import tcs
from tests.pdfs import needs_pango, texts
from tests.support import SAMPLES, bare, problems

pytestmark = pytest.mark.usefixtures("hasty_plans")
GRANITE, RAPIER, BILLION = (SAMPLES / f"{name}.xlsx" for name in ("granite", "rapier", "billion"))


def test_the_json_the_api_and_the_saved_battle_agree(cli):
    ran = cli(
        "fight", GRANITE, RAPIER, "--battles", 20, "--seed", 3, "--orders", "plain", "auto", "--save", "first", "--json"
    )
    (result,) = ran.json["results"]
    assert (ran.json["seed"], result["battles"]) == (3, 20)
    assert [(fleet["orders"], fleet["wins"]) for fleet in result["fleets"]] == [("plain", 20), ("auto", 0)]
    for own, other in (result["fleets"], result["fleets"][::-1]):
        destroyed, lost = (
            sum(each[key] for each in f["classes"]) for f, key in ((own, "destroyed_mcr"), (other, "lost_mcr"))
        )
        assert destroyed == pytest.approx(lost)
    battles = tcs.fight(GRANITE, RAPIER, battles=20, seed=3, orders=("plain", None)).battles
    assert battles["lost_percent_b"].mean() == pytest.approx(result["fleets"][1]["lost_percent"]["mean"], abs=1e-6)
    scored = tcs.score("first/a.xlsx", "first/b.xlsx")
    assert result["automatic"] == battles["automatic"].sum()
    assert (scored.outcome == "automatic") == battles["automatic"][0]
    assert float(scored.lost_percent[0]) == pytest.approx(battles["lost_percent_a"][0])
    assert cli("fight", GRANITE, RAPIER, "--save", "first").status == 2


def test_a_battle_can_start_from_damaged_workbooks(cli):
    files = SAMPLES / "granite-hits.xlsx", SAMPLES / "rapier-damage.xlsx"
    ran = cli("fight", *files, "--battles", 1, "--seed", 1, "--save", "on", "--json")
    lost = [fleet["lost_percent"]["mean"] for fleet in ran.json["results"][0]["fleets"]]
    assert lost == pytest.approx([float(each) for each in tcs.score("on/a.xlsx", "on/b.xlsx").lost_percent], abs=1e-4)
    assert "starts with the damage" in ran.json["results"][0]["notes"][0]


def test_with_no_opponent_it_fights_the_stock_threats(cli, rules):
    out = cli("fight", SAMPLES / "mistakes.xlsx", "--battles", 10).out
    assert "Last Minute Armada beats 0 of" in out and "It is weak against" in out and "is illegal under 1982" in out
    assert "Penny Squadron beats 0 of 3" in cli("fight", BILLION, "--battles", 10).out
    ran = cli("fight", BILLION, "--scenario", rules(extends="billion", budget_mcr=9_000))
    assert ran.status == 2 and "None of the stock threats is legal under" in ran.err


def test_battles_that_are_all_drawn_are_called_a_draw(cli, fleet_file):
    rock = fleet_file([bare(Configuration=9, Armor_added=12, Scoops=None, Tech_level=12)])
    out = cli("fight", rock, rock, "--battles", 10, "--seed", 1, "--orders", "plain", "plain").out
    assert out.startswith("A draw: 100%") and "too close" not in out


@pytest.mark.parametrize("battles", [1, 2, 3])
def test_no_interval_runs_past_what_is_possible(battles):
    (result,) = tcs.fight(GRANITE, RAPIER, battles=battles, seed=2).as_json()["results"]
    assert 1 <= result["turns"]["low"] <= result["turns"]["mean"] <= result["turns"]["high"] <= 30
    for lost in (fleet["lost_percent"] for fleet in result["fleets"]):
        assert 0 <= lost["low"] < lost["mean"] < lost["high"] <= 100


@needs_pango
def test_the_paper_says_whether_anything_would_reverse_the_verdict(cli, fleet_file, tmp_path):
    strong, weak = fleet_file([bare(Count=6)], Name="=Many"), fleet_file([bare(Class="<b>")], Name="One")
    cli("fight", strong, weak, "--seed", 1, "-o", "fight.pdf")
    page = " ".join(texts(tmp_path / "fight.pdf"))
    assert (
        "=Many wins" in page and "<b> class" in page and "initiative_dice = 1" in page and "unofficial tables" in page
    )


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--orders", "plane", "auto"], 'Did you mean "plain"'),
        (["--battles", 0], "cannot fight 0"),
        (["--orders", "auto", BILLION], "no Orders sheet"),
    ],
)
def test_what_cannot_be_fought_is_refused(cli, options, words):
    ran = cli("fight", BILLION, BILLION, *options)
    assert ran.status == 2 and words in ran.err


def test_a_fleet_past_the_limit_is_refused(fleet_file):
    assert "limited to 2,000 hulls" in problems(tcs.fight, fleet_file([bare(Count=2_001)]), GRANITE)[0][1]


def test_check_imports_neither_pandas_nor_numba():
    program = f"import sys, tcs.cli; tcs.cli.run(['check', {str(GRANITE)!r}])"
    program += "; print({'pandas', 'numba'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout.endswith("set()\n")
