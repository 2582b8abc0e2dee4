"""The compiled engine against a separate implementation, the exact odds, the hit log and the scorer."""

from math import sqrt

import numba
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tcs
from tcs.battle import fights
from tcs.battle.captain import Contender
from tcs.battle.contenders import battle_files
from tcs.battle.fights import first_battle
from tcs.damage.combat_tables import Harm
from tcs.damage.fleet_status import Status
from tcs.damage.odds import Odds, Situation
from tcs.fleet.scenario import PRESETS
from tcs.fleet.verdict import Verdict
from tcs.support import work_store
from tcs.workbook.orders import STOCK
from tests.battles import UNARMED, fleet_of, muster, ship
from tests.support import SAMPLES, bare, case, lantern, write_fleet

CASES = case("battles")
FLEETS = CASES["fleets"] | {"eurisko-1981": case("eurisko-1981")["ships"]}


@pytest.mark.parametrize("expected", CASES["cases"], ids=lambda each: f"{each['a']}-{each['b']}")
@pytest.mark.slow
def test_plain_orders_agree_with_a_separate_implementation(expected):
    scenario, battles = PRESETS[expected["scenario"]], expected["battles"]
    contenders = [
        Contender(Verdict(fleet_of(FLEETS[name]), scenario), STOCK["plain" if range_ == "long" else "plain-short"])
        for name, range_ in zip((expected["a"], expected["b"]), expected["ranges"], strict=True)
    ]
    found = fights.fight(contenders, scenario, 1, battles)
    for count, wanted in zip((*found.wins, found.automatic), (*expected["wins"], expected["automatic"]), strict=True):
        share = (count + wanted) / (2 * battles)
        assert abs(count - wanted) <= 4 * sqrt(2 * battles * share * (1 - share))
    means = (found.turns.mean, found.lost(0).mean, found.lost(1).mean)
    for mean, wanted in zip(means, (expected["turns"], *expected["lost_percent"]), strict=True):
        assert abs(mean - wanted["mean"]) <= 4 * wanted["sd"] * sqrt(2 / battles)


WEAPONS = {
    "nuclear missile": {"Missile mount": "50-ton bay", "Missile count": 4},
    "ordinary missile": {"Missile mount": "triple turret", "Missile count": 4},
    "beam": {"Laser mount": "triple beam turret", "Laser count": 4},
    "pulse": {"Laser mount": "triple pulse turret", "Laser count": 4},
    "plasma": {"Energy mount": "50-ton plasma bay", "Energy count": 4},
    "fusion": {"Energy mount": "dual fusion turret", "Energy count": 4},
    "particle bay": {"Particle mount": "100-ton bay", "Particle count": 4},
    "meson bay": {"Meson mount": "100-ton bay", "Meson count": 4},
    "particle spinal": {"Spinal mount": "particle R"},
    "meson spinal": {"Spinal mount": "meson L"},
}


@pytest.mark.parametrize("range_", ["long", "short"])
@pytest.mark.parametrize("weapon", WEAPONS)
@pytest.mark.slow
def test_a_first_volley_agrees_with_the_exact_odds(weapon, range_):
    """Turn 1 is always long, so the battle is begun at turn 2. A second target keeps the line from breaking."""
    from tcs.battle.arena import Arena

    firer = ship(Tons=19_000, Power_plant=12, Computer="7") | UNARMED | WEAPONS[weapon]
    target = ship(Tons=4_000, Configuration=4, Armor_added=3, Computer="6fib", Nuclear_damper=1, Meson_screen=1)
    orders = {"Range": range_, "Missiles": "ordinary" if "ordinary" in weapon else "nuclear", "Target": "Skiff 1"}
    battle = muster([firer], [target | {"Count": 2}], ([orders], [{"Range": range_, "Fire": "hold"}]), turn_limit=2)
    arena, battles = Arena(battle.contenders, battle.scenario), 6_000
    arena._battle["turn"] = 1
    results = arena.fight(battles, fights.dice_for(1, 0)).tallies[0]["results"][0]
    odds = Odds([each.fleet for each in battle.contenders], battle.scenario, Situation())
    battery = odds.sides[0][0].batteries[1 if "ordinary" in weapon else 0]
    exact = battery.expected(battery.shots[range_]) if battery.shots[range_] else {}
    assert bool(exact) == (range_ == "short" or weapon not in ("plasma", "fusion"))
    for harm in range(len(results)):
        mean = battles * float(sum(figure for result, figure in exact.items() if result.harm == harm))
        # The results of one hit come together, so their variance is that many times greater.
        together = 1 + float(sum(figure for result, figure in battery.effect.expected.items() if result.harm == harm))
        assert abs(results[harm] - mean) <= 4 * sqrt(mean * together), Harm(harm)


@pytest.fixture(scope="module")
def entries(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fleets")
    few = {name: [each | {"Count": max(1, each["Count"] // 8)} for each in ships] for name, ships in FLEETS.items()}
    spares = {"Spares": "computer 6, jump 1, power plant 3.5, nuclear damper 1, bridge", "Frozen watch": "yes"}
    few |= {
        "billion": FLEETS["billion"],
        "lantern": lantern(),
        "spares": [each | spares for each in few["granite"][:3]],
    }
    return [tcs.read(write_fleet(folder / f"{name}.xlsx", ships)) for name, ships in few.items()]


SWITCHES = [
    f"combat.{name}" for name in ("no_repairs", "fuel_by_percent", "cripples_slow_the_fleet", "spinal_hit_schedule")
]
SWITCHES += [
    f"scoring.{name}" for name in ("berths_save", "jump_needs_controls", "jump_needs_fuel", "cap_at_ship_value")
]


@pytest.mark.usefixtures("hasty_plans")
@settings(max_examples=30)
@given(st.data())
def test_any_battles_log_replays_with_no_warning_and_scores_as_it_did(entries, tmp_path_factory, data):
    from tcs.battle.contenders import contenders_of

    preset = PRESETS[data.draw(st.sampled_from(["1982", "1981"]))]
    flipped = {key: not preset.value(key) for key in data.draw(st.sets(st.sampled_from(SWITCHES)))}
    scenario = preset.changed(flipped | {"turn_limit": 12})
    pair = [data.draw(st.sampled_from(entries)) for _ in "ab"]
    orders = [data.draw(st.sampled_from(["auto", *STOCK])) for _ in "ab"]
    forecast = fights.fight(contenders_of(pair, scenario, orders), scenario, data.draw(st.integers(0, 99)), 1)
    folder = tmp_path_factory.mktemp("battle")
    for name, content in battle_files(pair, *first_battle(forecast)).items():
        (folder / name).write_bytes(content)
    result, outcome = tcs.score(folder / "a.xlsx", folder / "b.xlsx"), forecast.outcomes[0]
    assert [Status(side).warnings for side in result.sides] == [[], []]
    assert [float(percent) for percent in result.lost_percent] == pytest.approx(
        [outcome["lost_a"], outcome["lost_b"]], abs=1e-9
    )
    assert result.winner_index == (None if outcome["winner"] < 0 else outcome["winner"])


@pytest.mark.parametrize("orders", ["plain", "auto"])
@pytest.mark.slow
def test_a_fleet_against_itself_wins_half(orders):
    a, b = tcs.fight(*[SAMPLES / "billion.xlsx"] * 2, orders=(orders, orders), battles=4_000, seed=2).wins
    assert abs(a - b) <= 4 * sqrt(a + b) and a + b > 3_000


def test_the_same_seed_gives_the_same_result_on_any_number_of_threads(monkeypatch, hasty_plans):
    found = []
    for threads, seed in ((1, 5), (3, 5), (3, 6)):
        monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", threads)
        work_store.forget()
        found.append(tcs.fight(*[SAMPLES / "billion.xlsx"] * 2, seed=seed).as_json()["results"])
    assert found[0] == found[1] != found[2]
    chance = found[0][0]["fleets"][0]["win_chance"]
    assert 0.05 < chance["high"] - chance["low"] <= 0.06


@pytest.mark.slow
def test_battles_that_were_cut_short_are_counted_once_over_all_opponents(cli, fleet_file):
    """One laser cannot get through this armor, so no battle ends."""
    rock = bare(Tech_level=12, Configuration=9, Armor_added=12)
    files = [fleet_file([rock], Name=name) for name in ("One", "Two", "Three")]
    said = cli("fight", *files, "--scenario", "1981", "--battles", 4, "--orders", "plain", "plain", "--seed", 1).out
    assert [line for line in said.splitlines() if "were stopped" in line] == [
        "8 of the battles were stopped at 500 turns, and scored."
    ]
