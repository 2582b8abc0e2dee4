"""The captain with its plan, against orders."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import tcs
from tcs.battle import fights, plans, trial_battles
from tcs.battle.captain import Contender
from tcs.battle.explanations import why
from tcs.battle.forecast import doubt_between
from tcs.damage.hull_damage import Damage
from tcs.fleet.fleet import assemble
from tcs.fleet.verdict import Verdict
from tcs.support import work_store
from tcs.support.long_work import Watcher
from tcs.support.simulation import race, share_of
from tcs.workbook import samples
from tcs.workbook.orders import STOCK, OrderRow, Orders
from tests.support import SAMPLES, bare

pytestmark = pytest.mark.usefixtures("full_plans")


def fought(name, orders, battles=200, **options):
    return tcs.fight(*[SAMPLES / f"{name}.xlsx"] * 2, orders=orders, battles=battles, seed=1, **options)


def test_no_stock_orders_beat_a_captain_with_a_plan():
    for name in sorted(set(STOCK) - {"auto"}):
        assert fought("billion", (name, "auto"), 300).wins[0] <= 0.6 * 300, name


def test_a_plan_does_not_depend_on_the_seed_the_side_or_the_enemys_orders(cli):
    cli("new", "small.xlsx", "--from", "billion")
    pairs = [(("auto", "plain"), 0, 1), (("wary", "auto"), 1, 2), (("auto", "auto"), 0, 3)]
    found = [
        tcs.fight("small.xlsx", "small.xlsx", orders=orders, battles=1, seed=seed).as_json()["results"][0]["fleets"][
            side
        ]
        for orders, side, seed in pairs
    ]
    assert found[0]["plan"] == found[1]["plan"] == found[2]["plan"] != []


def test_the_plan_is_told_and_saved_as_orders_that_fight_alike(cli):
    files = [SAMPLES / "billion.xlsx"] * 2
    said = cli("fight", *files, "--battles", 50, "--seed", 1, "--save", "kept").out
    again = fought("billion", (Path("kept/orders-a.xlsx"), Path("kept/orders-b.xlsx")), 50)
    assert "The captains' plans" in said and again.contenders[0].orders.rows
    assert again.outcomes.tolist() == fought("billion", ("auto", "auto"), 50).outcomes.tolist()


def sample(name):
    return Contender(samples.read(name).verdict())


def renamed(contender):
    """Its classes in the other order, under names that sort the other way."""
    designs = [ship.design for ship in contender.fleet.classes]
    names = {name: f"{'ZYXWV'[place]} ship" for place, name in enumerate(sorted(each.name for each in designs))}
    designs = [
        replace(each, name=names[each.name], carries=tuple(its._replace(name=names[its.name]) for its in each.carries))
        for each in designs[::-1]
    ]
    return Contender(Verdict(assemble("Other", designs), contender.verdict.scenario)), names


def test_other_names_another_order_and_the_other_side_are_the_same_question(monkeypatch):
    (one, names), (other, _) = map(renamed, pair := [sample("ember"), sample("dart")])
    first = plans.plans_for(pair, scenario := one.verdict.scenario)
    work_store.forget()
    second = plans.plans_for([other, one], scenario)
    assert first.mixes != [plans.NO_PLAN] * 2 and first.doubt == second.doubt
    assert [(share, trial_battles.renamed(rows, names, {})) for share, rows in first.mixes[0]] == second.mixes[1]
    monkeypatch.setattr(trial_battles.Rehearsal, "fought", lambda *_: pytest.fail("The plans should be on disk."))
    assert plans.plans_for(pair, scenario) == first


@pytest.mark.parametrize("spread", [0.0, 0.04, 0.07])
def test_an_interval_holds_the_mean_of_all_plannings_nine_times_in_ten(spread):
    dice, held = np.random.default_rng(1), 0
    for _ in range(300):
        trials = np.zeros((3, 150), [("winner", int), ("lost_a", float), ("lost_b", float)])
        trials["winner"] = dice.random((3, 150)) > (chances := dice.normal(0.6, spread, (3, 1)))
        chance = share_of(dice.binomial(1_000, chances.mean()), 1_000, doubt_between(trials).of_wins)
        held += chance.low <= 0.6 <= chance.high
    assert held >= 270


def test_a_fight_that_is_stopped_before_its_plans_gives_no_verdict():
    shown, pair = [], [sample("volley"), sample("scree")]
    work_store.forget()
    watcher = Watcher(show=shown.append, wants_to_stop=lambda: bool(shown))
    for forecast in (fights.fight(pair, pair[0].verdict.scenario, 1, watcher=watcher), *shown):
        assert (forecast.win_chances[0][1:], forecast.favourite) == ((0, 1), None)
        assert forecast.headline.startswith("No verdict yet") and "%? (0 to 100)" in forecast.headline


def test_a_foregone_match_is_not_planned(monkeypatch):
    monkeypatch.setattr(plans, "replies", lambda *_: pytest.fail("It should need no plan."))
    assert tcs.fight(SAMPLES / "granite.xlsx", SAMPLES / "eurisko.xlsx", scenario="1982").win_chances[0].low > 0.96


def test_a_race_keeps_to_its_budget_and_finds_the_best():
    dice, fought = np.random.default_rng(1), {rival: [] for rival in range(27)}

    def fight(left, battles):
        for rival in left:
            fought[rival] += dice.normal(rival == 13, 1, battles).tolist()
        return [np.mean(fought[rival]) for rival in left]

    assert race(list(fought), 810, fight) == [13]
    assert sum(map(len, fought.values())) == 810


@pytest.mark.parametrize("cause", ["orders", "damage"])
def test_the_design_is_not_blamed_for_orders_or_damage(fleet_file, cause):
    strong, weak = (Contender(tcs.check(fleet_file([bare(Count=n)]), scenario="billion")) for n in (6, 2))
    hindered = {
        "orders": Orders(rows=[OrderRow(None, {"Fire": "hold"})]),
        "damage": {("Skiff", number): Damage(fire_control_out=True) for number in range(1, 6)},
    }
    said = " ".join(
        why(fights.fight([replace(strong, **{cause: hindered[cause]}), weak], weak.verdict.scenario, 1, 50))
    )
    assert ("orders are a cause" in said, "starts with is a cause" in said) == (cause == "orders", cause == "damage")
    assert "design" not in said and "too few batteries" not in said


def test_the_order_of_the_classes_changes_no_battle_and_each_class_keeps_its_own_figures(hasty_plans):
    granite, rapier = sample("granite"), sample("rapier")
    other, names = renamed(granite)
    first, second = (fights.fight([each, rapier], rapier.verdict.scenario, 1, 20) for each in (granite, other))
    assert first.lost(1) == pytest.approx(second.lost(1))
    shots = {each.ship.name: each.shots for each in second.classes[0]}
    assert {names[each.ship.name]: each.shots for each in first.classes[0]} == shots and not shots[names["Sledge"]]
