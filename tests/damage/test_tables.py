"""Every printed cell of the 1982 loss tables, read down each column, and the rulings where the tables stop."""

from fractions import Fraction as F

import pytest

import tcs
from tcs.damage import loss_tables
from tcs.fleet.design import System
from tcs.fleet.ship_tables import DIGITS
from tcs.fleet.weapon_tables import Weapon
from tests.support import bare

# For each installed rating, the percentage kept at that rating and at each one below it.
COLUMNS = {
    "Maneuver": {
        6: [100, 80, 60, 40, 20, 20, 0],
        5: [100, 80, 60, 40, 20, 0],
        4: [100, 70, 45, 20, 0],
        3: [100, 60, 25, 0],
        2: [100, 40, 0],
        1: [100, 20, 0],
        0: [100, 0],
    },
    "Jump": {4: [100, 80, 60, 40, 0], 3: [100, 75, 50, 0], 2: [100, 60, 10, 0], 1: [100, 20, 0], 0: [100, 0]},
    "Nuclear damper": {3: [100, 60, 20], 2: [100, 40], 1: [100]},
    "Meson screen": {3: [100, 50, 20], 2: [100, 50], 1: [100]},
}
SPINAL_COLUMNS = {
    "Particle": (
        ["ABC", "DEF", "JKL", "M", "QR"],
        {
            "ABC": [100],
            "DEF": [50, 100],
            "JK": [25, 50, 100],
            "L": [20, 50, 100],
            "M": [25, 50, 75, 100],
            "Q": [20, 40, 60, 75, 100],
            "R": [10, 40, 60, 80, 100],
        },
    ),
    "Meson": (["ABC", "DEF", "KL"], {"ABC": [100], "DEF": [50, 100], "KL": [40, 70, 100], "P": [25, 50, 75]}),
}
CELLS = [
    (label, top, top - step, kept)
    for label, columns in COLUMNS.items()
    for top, column in columns.items()
    for step, kept in enumerate(column)
]
SPINAL_CELLS = [
    (weapon, top, now, kept)
    for weapon, (rows, columns) in SPINAL_COLUMNS.items()
    for letters, column in columns.items()
    for top in letters
    for row, kept in zip(rows, column, strict=False)
    for now in row
    if now <= top
]


@pytest.mark.parametrize(("label", "installed", "now", "kept"), CELLS)
def test_a_printed_cell(label, installed, now, kept):
    assert loss_tables.system_kept(System(label), installed, now) == (F(kept, 100), f"{kept}%", False)


@pytest.mark.parametrize(("weapon", "installed", "now", "kept"), SPINAL_CELLS)
def test_a_printed_cell_of_table_6(weapon, installed, now, kept):
    found = loss_tables.spinal_kept(Weapon(weapon), DIGITS.index(installed), DIGITS.index(now))
    assert found == (F(kept, 100), f"{kept}%", False)


def test_the_tables_have_no_other_cells():
    grids = [loss_tables.MANEUVER, loss_tables.JUMP, loss_tables.DAMPER, loss_tables.SCREEN]
    assert sum(cell is not None for grid in grids for row in grid.rows.values() for cell in row) == len(CELLS)


@pytest.fixture
def lines(fleet_file, rules):
    """Step D for one 10,000 t hull, which needs no jump to get away."""

    def score(cells, damage):
        file = fleet_file([bare(**{"Tons": 10000} | cells)], [{"Ship": "Skiff 1", **damage}])
        (posting,) = tcs.score(file, scenario=rules(jump=0)).sides[0].ledger.entries
        return posting.lines

    return score


TURRETS = {"Laser_count": 12, "Laser_batteries": 3}
MIXED = {"Mixed_turret": "missile, missile, sand", "Mixed_turret_count": 2}


@pytest.mark.parametrize(
    ("cells", "damage", "table", "lost", "extension"),
    [
        ({"Maneuver": 4}, {"Maneuver": 2}, "1", "302.5", False),
        ({"Maneuver": 1}, {"Maneuver": 0}, "1", 240, False),
        ({"Maneuver": 1}, {"Maneuver": "destroyed"}, "1", 300, False),
        ({"Maneuver": 4}, {"Maneuver": -1}, "1", 550, True),
        ({}, {"Jump": 2}, "2", 400, False),
        ({"Jump": 5}, {"Jump": 3}, "2", 800, True),
        ({"Jump": 5}, {"Jump": 0}, "2", 2400, True),
        ({"Power_plant": 7.5}, {"Power plant": 6.5}, "3", 600, False),
        ({"Armor_added": 4}, {"Armor": 3}, "4", 525, False),
        ({"Armor_added": 4}, {"Armor": 1}, "4", 700, True),
        ({"Armor_added": 4, "Configuration": 9}, {"Armor": 9}, "4", 210, False),
        ({"Configuration": 9}, {"Armor": 5}, "4", 0, False),
        ({}, {"Fuel lost %": 10}, "5", "8.25", False),
        ({"Spinal_mount": "meson P"}, {"Spinal mount": "L"}, "6", 1250, False),
        ({"Spinal_mount": "meson P"}, {"Spinal mount": "N"}, "6", 1250, True),
        ({"Spinal_mount": "meson K"}, {"Spinal mount": "G"}, "6", 3000, True),
        ({"Spinal_mount": "meson T"}, {"Spinal mount": "R"}, "6", 0, True),
        ({"Spinal_mount": "meson C"}, {"Spinal mount": 9}, "6", 3000, True),
        ({"Nuclear_damper": 3}, {"Nuclear damper": 2}, "7", 18, False),
        ({"Meson_screen": 2}, {"Meson screen": 0}, "7", 50, True),
        ({"Meson_screen": 4}, {"Meson screen": 3}, "7", 10, True),
        ({"Black_globe": 2}, {"Black globe": 1}, "7", 300, True),
        (TURRETS, {"Laser batteries lost": 2}, "8", 24, False),
        (MIXED, {"Missile batteries lost": 2}, "8", 0, True),
        (MIXED, {"Missile batteries lost": 2, "Sand batteries lost": 1}, "8", 3, False),
        ({"Missile_mount": "50-ton bay", "Missile_count": 3}, {"Missile batteries lost": 2}, "9", 100, False),
        ({}, {"Crew lost": 7}, "10", 7, False),
        ({"Computer": "7fib"}, {"Computer": 2}, "11", 86, False),
        ({"Computer": "2bis"}, {"Computer": 1}, "11", 14, False),
        ({"Computer": "7"}, {"Computer": 0}, "11", 80, True),
        ({"Spares": "bridge, computer 6, jump 1"}, {"Spares": "4, -"}, "11", 25, False),
        ({"Spares": "computer 6, jump 1"}, {"Spares": "6, 0"}, "2", 640, False),
        ({"Drop_tanks": 3000}, {"Tanks lost": "yes"}, "tanks", "3.01", True),
    ],
)
def test_one_line_of_step_d(lines, cells, damage, table, lost, extension):
    assert [(line.table, line.lost, line.extension) for line in lines(cells, damage)] == [(table, F(lost), extension)]


def test_the_state_of_play_costs_nothing(lines):
    state = {"Laser factor": 1, "Fire control out": "yes", "Weapon hits": 9, "Missile turns used": 4}
    assert lines({}, state) == ()


def test_a_line_shows_its_sum(lines):
    (line,) = lines({"Tons": 30000, "Maneuver": 4}, {"Maneuver": 2})
    assert line.working == "Maneuver 4 to 2: keeps 45% of MCr1,650, loses 907.5"
