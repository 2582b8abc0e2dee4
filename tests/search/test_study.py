"""Studies, of small games."""

import signal

import numpy as np
import pytest

import tcs
from tcs.fleet.scenario import DEFAULT
from tcs.search.search_loop import Search
from tcs.search.study import varied
from tcs.search.study_report import verdict
from tcs.support.simulation import best_mix
from tests import pdfs
from tests.support import SAMPLES, bare

pytestmark = pytest.mark.usefixtures("hasty_plans")


def test_the_best_mix_of_a_lopsided_rock_paper_scissors():
    assert best_mix([[0, -1, 2], [1, 0, -3], [-2, 3, 0]]) == pytest.approx([1 / 2, 1 / 3, 1 / 6])


@pytest.mark.parametrize("seed", range(10))
def test_no_one_fleet_beats_the_best_mix(seed):
    edges = np.random.default_rng(seed).uniform(-0.25, 0.25, (seed + 2, seed + 2))
    table = 0.5 + edges - edges.T
    assert (table @ best_mix(table)).max() <= 0.5 + 1e-5


def test_a_circle_is_told_from_a_tyrant_and_from_a_tie():
    def said(table, tried=0, reply=0.9, stopped=False, hurried=False):
        fleets = [
            {"name": name, "share": share, "legal": True} for name, share in zip("ABC", best_mix(table), strict=True)
        ]
        intervals = [[[each - 0.05, each + 0.05] for each in row] for row in table]
        study = {"fleets": fleets, "intervals": intervals, "tried": tried, "reply": {"chance": {"low": reply}}}
        return verdict(study | {"stopped": stopped, "was_hurried": [[hurried] * 3] * 3})

    assert said([[0.5, 0.9, 0.1], [0.1, 0.5, 0.9], [0.9, 0.1, 0.5]]).endswith("3 fleets beat each other in circles")
    assert said([[0.5, 0.1, 0.9], [0.9, 0.5, 0.8], [0.1, 0.2, 0.5]]) == "One design dominates: B beats all the others"
    assert said([[0.5, 0.52, 0.9], [0.48, 0.5, 0.8], [0.1, 0.2, 0.5]]).endswith("lead over B may be luck")
    tyranny = [[0.5, 0.1, 0.9], [0.9, 0.5, 0.8], [0.1, 0.2, 0.5]]
    assert said(tyranny, tried=100, reply=0.45).startswith("One design dominates")
    assert said(tyranny, tried=100, reply=0.55).startswith("Not settled")
    assert said(tyranny, hurried=True).startswith("Not settled")
    assert said(tyranny, tried=100, stopped=True) == "No verdict: it was stopped early"


def test_it_finds_the_known_answer_of_a_made_up_game(cli, rules):
    """With only lasers and no rule 4, armor 16 cannot be hurt. So the best mix is never beaten, and has such a hull."""
    others = ["missiles", "energy weapons", "particle accelerators", "meson guns", "small craft"]
    limits = {"budget_mcr": 4_000, "pilots": 6, "jump": 0, "turn_limit": 8, "refuelling": "none", "tech_level": 12}
    game = rules(extends="1981", **limits, **{"design.banned": others})
    found = cli("study", "--scenario", game, "--tries", 300, "--seed", 1, "--save", "best", "--json").json
    assert found["reply"]["chance"]["mean"] <= 0.5
    rocks = next(kind for kind in found["best_of_each_kind"] if kind["feature"] == "rocks")
    assert rocks["fleet"] in [each["name"] for each in found["fleets"] if each["share"]]
    assert rocks["chance"]["mean"] == pytest.approx(0.5, abs=0.001)
    for fleet in (each for each in found["fleets"] if each["share"]):
        entry = tcs.read(f"best/{tcs.support.files.safe_name(fleet['name'])}.xlsx")
        assert tcs.check(entry).legal and entry.fleet.fingerprint == fleet["fingerprint"]
        assert max(ship.armor for ship in entry.fleet.ships if ship.armed) >= 14
        assert not fleet["uses"]["missiles"]
    against = cli("fight", "best/The-best-reply.xlsx", "best", "--battles", 10, "--json").json["results"]
    assert len(against) == len(found["fleets"]) + 1


@pdfs.needs_pango
def test_given_fleets_are_fought_as_tcs_fight_would_and_a_change_is_compared(cli, fleet_file, rules, tmp_path):
    game = rules(extends="billion", budget_mcr=9_000, pilots=20, turn_limit=6)
    files = [fleet_file([bare(Count=count)], Name=name) for name, count in (("Few", 1), ("=Many", 6), ("Few", 3))]
    options = ("--scenario", game, "--seed", 2, "--json")
    found = cli("study", *files, "--vary", "max_hulls=4", "--tries", 24, "-o", "study.pdf", *options).json
    assert [(each["name"], each["share"]) for each in found["fleets"]] == [("Few (1)", 0), ("=Many", 1), ("Few (2)", 0)]
    assert np.array(found["table"]) + np.array(found["table"]).T == pytest.approx(np.ones((3, 3)))
    (fought,) = cli("fight", files[0], files[2], "--battles", 200, *options).json["results"]
    assert found["table"][0][2] == (fought["fleets"][0]["wins"] + fought["draws"] / 2) / 200
    assert [(each["name"], each["share"]) for each in found["varied"]["fleets"]] == [("Few (1)", 0), ("Few (2)", 1)]
    text = " ".join(pdfs.texts(tmp_path / "study.pdf"))
    assert all(words in text for words in ("One design dominates: =Many", "=Many is left out", "What the change does"))


@pytest.mark.parametrize(
    ("changes", "banned", "words"),
    [
        (["ban=lasers", "Ban = drop tanks"], {"missiles", "lasers", "drop tanks"}, "a ban on drop tanks and lasers"),
        (["design.banned=lasers"], {"lasers"}, "a ban on lasers and the ban on missiles lifted"),
        (["rule 7=off", "pilots=9"], {"missiles"}, "rule 7 (no repairs) off and pilots = 9"),
    ],
)
def test_a_change_says_all_that_it_does(changes, banned, words):
    changed = varied(DEFAULT.changed({"design.banned": ("missiles",)}), changes)
    assert (set(changed.design.banned), changed.name.partition(" with ")[2]) == (banned, words)


def test_a_change_that_leaves_no_legal_fleet_keeps_the_first_study(cli, rules, tmp_path):
    game = rules(extends="billion", budget_mcr=3_000, pilots=12, turn_limit=6)
    ran = cli("study", "--scenario", game, "--tries", 24, "--vary", "budget_mcr=1", "--save", "best")
    assert (ran.status, "no fleet that is legal with the change" in ran.out) == (0, True)
    assert list(tmp_path.glob("best/*-A.xlsx"))


def test_an_illegal_fleet_is_marked_and_is_never_the_best(cli, fleet_file, rules):
    files = [fleet_file([bare(Count=count)], Name=name) for name, count in (("Few", 1), ("Many", 6), ("Some", 4))]
    game = rules(extends="billion", budget_mcr=9_000, pilots=20, turn_limit=6, max_hulls=4)
    out = cli("study", *files, "--scenario", game, "--tries", 1).out
    assert "dominates: Some beats all the other legal fleets" in out and out.count("2. Many (illegal)") == 2


def test_ctrl_c_keeps_what_there_is_and_from_goes_on(cli, rules, monkeypatch, tmp_path):
    step, game = Search.step, rules(extends="billion", budget_mcr=3_000, pilots=12, turn_limit=6)

    def interrupted(search):
        step(search)
        signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr("tcs.support.long_work.WORTH_PROCESSES", 10**9)
    with monkeypatch.context() as patch:
        patch.setattr(Search, "step", interrupted)
        ran = cli("study", "--scenario", game, "--minutes", 60, "--save", "first", "--vary", "pilots=9")
    assert "stopped before the change was studied" in " ".join(ran.out.split())
    assert (ran.status, "It was stopped early" in " ".join(ran.out.split())) == (0, True)
    assert list(tmp_path.glob("first/*-A.xlsx"))
    assert "pilots" in cli("study", "--from", "first", "--tries", 24, "--json").json["limits"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (("--vary", "rule 3=off"), "Rule 3 has no switch"),
        (("--vary", "rule 2=on"), "That changes nothing"),
        (("--vary", "pilot=100"), 'Did you mean "pilots"?'),
        (("--vary", "pilots"), "gives no value"),
        (("--vary", "pilots=many"), '"many"'),
        (("--vary", "pilots=5", "--vary", "pilots=6"), "changed twice"),
        ((SAMPLES / "granite.xlsx",), "cannot be made of 1 fleet"),
        (("--minutes", 0), "cannot search for 0 minutes"),
    ],
)
def test_a_study_that_cannot_be_made_is_refused(cli, tmp_path, options, words):
    ran = cli("study", *options)
    assert (ran.status, words in " ".join(ran.err.split()), list(tmp_path.iterdir())) == (2, True, [])
