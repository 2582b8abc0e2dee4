"""The captain with its plan, against orders."""

from pathlib import Path

import pytest

import tcs
from tcs.workbook.orders import STOCK
from tests.support import SAMPLES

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
