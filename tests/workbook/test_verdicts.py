"""A workbook has no fault exactly when tcs says that its fleet is legal, or else it says that it cannot know."""

import random
import re
from copy import deepcopy

import pytest
from openpyxl import load_workbook

import tcs
from tcs.fleet.fleet import assemble
from tcs.fleet.scenario import PRESETS
from tcs.fleet.sizing import sized
from tcs.fleet.verdict import Verdict
from tcs.workbook import samples
from tcs.workbook.fleet_fields import SHIPS
from tcs.workbook.new_workbook import cells_of, designs_from_cells, fleet_workbook
from tests.support import SAMPLES, bare
from tests.workbook.live_support import random_class
from tests.workbook.spreadsheets import Job, in_both, in_ironcalc, named_cell

pytestmark = pytest.mark.full_room
RULES = {
    "1982": ("granite", "rapier", "lancer", "hornet", "bastion", "volley", "scree", "prism"),
    "1981": ("eurisko", "rapier"),
    "billion": ("billion",),
}
# One step too far, for each rule that a random value would seldom break by itself.
SLIPS = (
    *({"Jump": 2}, {"Jump": None}, {"Maneuver": 0}, {"Scoops": None}, {"Robots": 1}, {"Staterooms": 1}, {"Crew": 2}),
    *(
        {"Fuel": 1},
        {"Drop tanks": 10},
        {"Drop tanks": "auto"},
        {"Power plant": "auto"},
        {"Role": "tug"},
        {"Role": None},
    ),
    *(
        {"Carries": None},
        {"Computer": "2"},
        {"Tech level": 12},
        {"Tech level": 14},
        {"Spares": "jump 6"},
        {"Couches": 0},
    ),
    *({"Tech level": 8}, {"Staterooms": 3}, {"Drop tanks": 600, "Fuel": 700}),
    *({"Frozen watch": "yes", "Low berths": 1}, {"Power plant": "auto", "Agility wanted": 6}, {"Maneuver": "C"}),
)


def with_a_slip(dice, classes):
    classes = deepcopy(classes)
    cells, kind = dice.choice(classes), dice.random()
    if kind < 0.35:
        cells |= dice.choice(SLIPS)
    elif kind < 0.7:
        label = dice.choice([label for label, cell in cells.items() if type(cell) in (int, float)])
        if not label.endswith((" batteries", " count")) or "bay" not in cells[f"{label.split()[0]} mount"]:
            cells[label] = (
                min(cells[label] + dice.choice([-1, 1]), 15 if label == "Tech level" else 10**9) or cells[label]
            )
    else:
        other = random_class(dice, "", [])
        first_word = dice.choice([label for label, cell in other.items() if cell and label != "Class"]).split()[0]
        cells |= {label: other.get(label) for label in SHIPS.by_label if label.startswith(first_word)}
    return classes


def verdict_of(classes, scenario):
    """None for a fleet that tcs refuses."""
    try:
        designs = designs_from_cells([{k: v for k, v in each.items() if v is not None} for each in classes])
        fleet, unmet = sized(assemble("", designs), scenario)
    except tcs.InputError:
        return None
    return Verdict(fleet, scenario, unmet_wishes=unmet) if fleet.hulls else None


def typing_of(classes, rows):
    cells = ((rows[label], column, cell) for column, each in enumerate(classes, 4) for label, cell in each.items())
    return {("Ships", row, column): cell for row, column, cell in cells if cell is not None}


@pytest.fixture
def blank(tmp_path):
    """A workbook with room for a few classes and nothing in them, and the row of each label."""

    def write(scenario):
        book = fleet_workbook(designs_from_cells([bare()]), {"Scenario": scenario.name}, scenario)
        rows = {book["Ships"].value(row, 1): row for row in range(1, 120) if (row, 1) in book["Ships"].cells}
        for label in SHIPS.by_label:
            book["Ships"].put(rows[label], 4, None)
        (path := tmp_path / f"{scenario.fingerprint}.xlsx").write_bytes(book.to_bytes())
        return path, rows

    return write


@pytest.mark.needs("soffice")
def test_300_fleets_with_and_without_a_slip(blank, tmp_path):
    dice, jobs, verdicts = random.Random(1982), [], []
    for name, fleets in RULES.items():
        (path, rows), typings = blank(PRESETS[name]), []
        for sample in fleets:
            classes = [cells_of(ship.design) for ship in samples.read(sample).fleet.classes]
            for each in (classes, *(with_a_slip(dice, classes) for _ in range(27))):
                typings.append(typing_of(each, rows))
                verdicts.append(verdict_of(each, PRESETS[name]))
        jobs.append(Job(path, typings, [named_cell(path, "Faults")]))
    legal = sum(bool(verdict and verdict.legal) for verdict in verdicts)
    assert len(verdicts) >= 300 and 60 < legal < 240
    for engine, shown in in_both(jobs, tmp_path).items():
        for number, (verdict, (faults,)) in enumerate(zip(verdicts, shown, strict=True)):
            if not isinstance(faults, str):
                assert verdict and (faults == 0) == verdict.legal, (engine, number, verdict and verdict.findings[:1])
        left = [
            verdict for verdict, (faults,) in zip(verdicts, shown, strict=True) if verdict and isinstance(faults, str)
        ]
        assert len(left) <= 0.05 * len(verdicts), engine


@pytest.mark.slow
@pytest.mark.parametrize("preset", ["1982", "1981", "errata"])
def test_a_small_class_is_held_to_every_rule(blank, preset):
    """These have tons to spare and no other class, so that one fault does not hide the lack of another."""
    dice, scenario = random.Random(preset), PRESETS[preset].changed({"refuelling": "none"})
    roomy = [bare(Tons=2_000, Computer="4", Power_plant=5), bare(Class="Tug", Role="tug", Maneuver=3)]
    roomy += [bare(Class="Boat", Tons=90, Jump=None, Count=1, Computer="1", Scoops=None)]
    roomy[0]["Carries"] = "1 Boat"
    fleets = [with_a_slip(dice, with_a_slip(dice, [each | {"Tech level": 12} for each in roomy])) for _ in range(60)]
    path, rows = blank(scenario)
    shown = in_ironcalc(Job(path, [typing_of(each, rows) for each in fleets], [named_cell(path, "Faults")]))
    for classes, (faults,) in zip(fleets, shown, strict=True):
        if not isinstance(faults, str):
            assert (verdict := verdict_of(classes, scenario)) and (faults == 0) == verdict.legal, classes


@pytest.mark.parametrize("name", [*samples.FLEETS, *samples.EVERY_THREAT])
def test_a_sample_opens_on_its_verdict(name):
    book, verdict = (
        load_workbook(SAMPLES / f"{name}.xlsx", read_only=True, data_only=True),
        samples.read(name).verdict(),
    )
    said = [cell for row in book.active.iter_rows(max_row=15, values_only=True) for cell in row if cell is not None]
    book.close()
    assert said[1].startswith(verdict.fleet.name) and (said[2] == 0) == verdict.legal
    assert verdict.scenario.title in said[3] and any(
        re.search(r"MCr[\d,.]+ (left of|over the limit of) MCr", str(each)) for each in said
    )


def test_red_is_illegal_and_amber_is_advice(blank):
    path, rows = blank(PRESETS["1982"])
    missiles = bare(Missile_mount="triple turret", Missile_count=1)
    fleets = [[missiles], [missiles | {"Robots": 2}], [missiles | {"Robots": 2, "Count": 0}], [bare(Tons=None)]]
    cells = [named_cell(path, "Faults"), ("Ships", rows["# Look at"], 4)]
    assert in_ironcalc(Job(path, [typing_of(each, rows) for each in fleets], cells)) == [
        [0, "Magazine? It lasts 10 of 30 turns."],
        [1, "Robots: none is allowed. Magazine? It lasts 10 of 30 turns."],
        ["Not checked", "Parked, so not counted. Robots? none is allowed. Magazine? It lasts 10 of 30 turns."],
        ["Not checked", "Tons? Fill it in, with a plain value."],
    ]
