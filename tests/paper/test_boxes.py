"""Whatever a box of the records says can be typed, into the Damage sheet or the grid, and means that box."""

import io

import pytest
from openpyxl import load_workbook

import tcs
from tcs.damage.hull_damage import UNDAMAGED
from tcs.desk.match import DamageGrid
from tcs.paper import damage_tracks
from tcs.workbook.cell_numbers import Context
from tcs.workbook.damage_sheet import DAMAGE, read_entries, with_entries
from tcs.workbook.damage_workbook import damage_workbook
from tcs.workbook.new_workbook import cells_of
from tests.support import SAMPLES, bare, lantern, problems, write_fleet

SPARES = "power plant 6.25, computer 3, jump 1"
HARD_CASES = {
    "Halberd": {"Power plant": 7.2, "Spares": SPARES, "Sand count": 100, "Sand batteries": 100},
    "Dirk": {"Power plant": 16.25},
    "Ox": {"Power plant": 6.0004},
}


@pytest.fixture(params=["made up", "eurisko"])
def entry(request, fleet_file):
    return tcs.read(fleet_file(lantern(**HARD_CASES)) if request.param == "made up" else SAMPLES / "eurisko.xlsx")


def typed_boxes(ship, verdict):
    """Each box: its track's place, the label and text to type for it, and the boxes that are then crossed off."""
    spares = 0
    for place, track in enumerate(damage_tracks.tracks(ship, verdict, UNDAMAGED)):
        heading, is_spare = track.heading, track.heading == "Spares now"
        spares += is_spare
        for box, text in enumerate(track.boxes):
            if is_spare:
                cell = ", ".join(text if spare == spares - 1 else "-" for spare in range(len(ship.spares)))
                yield place, "Spares", cell, list(range(box))
            elif heading.endswith(" now"):
                yield place, DAMAGE.find(heading).label, text, list(range(box))
            else:
                first = box if heading == "Status" else 0
                yield place, DAMAGE.find(heading).label, text, list(range(first, box + 1))


def test_every_box_typed_into_the_grid_is_the_box_that_the_records_then_show(entry):
    verdict = entry.verdict()
    for ship in entry.fleet.ships:
        for place, label, text, crossed in typed_boxes(ship, verdict):
            grid = DamageGrid("", entry, verdict.scenario, "")
            grid.type(f"{ship.name} 1", label, text)
            assert grid.faults() == []
            side = grid.side()
            track = damage_tracks.tracks(ship, verdict, side.damage.get((ship.name, 1), UNDAMAGED))[place]
            assert list(track.crossed) == crossed, (ship.name, label, text)
            assert crossed or side.ledger.lost == 0, (ship.name, label, text)


def takes(sheet, cell, text):
    """Whether a spreadsheet lets this be typed in a cell."""
    (rule,) = (each for each in sheet.data_validations.dataValidation if cell.coordinate in each.sqref)
    if rule.type == "list":
        return text in rule.formula1.strip('"').split(",")
    return rule.type is None or float(rule.formula1) <= float(text) <= float(rule.formula2)


def as_stored(text):
    """What a spreadsheet holds once this has been typed."""
    return float(text) if text.replace(".", "").isdecimal() else text


@pytest.mark.slow
def test_every_box_passes_the_damage_sheets_own_checks_and_scores_as_in_the_grid(entry, tmp_path):
    verdict, sheet = entry.verdict(), load_workbook(io.BytesIO(damage_workbook(entry)), data_only=True)["Damage"]
    columns = {field.label: cell.column for cell in sheet[1] if (field := DAMAGE.find(cell.value))}
    rows = {cell.value: cell.row for cell in sheet["A"]}
    boxes = [(ship, *box[1:3]) for ship in entry.fleet.ships for box in typed_boxes(ship, verdict)]
    for ship, label, text in boxes:
        assert takes(sheet, sheet.cell(rows[f"{ship.name} 1"], columns[label]), text), (ship.name, label, text)

    # A class with a hull for each box would be too dear to be legal, but it can be scored.
    classes = [cells_of(ship.design) | {"Count": 400} for ship in entry.fleet.ships]
    hulls = [f"{ship.name} {sum(other is ship for other, *_ in boxes[: n + 1])}" for n, (ship, *_) in enumerate(boxes)]
    damage = [{"Ship": hull, label: as_stored(text)} for hull, (_, label, text) in zip(hulls, boxes, strict=True)]
    (side,) = tcs.score(write_fleet(tmp_path / "all.xlsx", classes, damage)).sides
    for hull, (ship, label, text) in zip(hulls, boxes, strict=True):
        entries, _ = read_entries(ship, {label: text}, Context(results_are_called=True))
        name, _, number = hull.rpartition(" ")
        assert vars(side.damage.get((name, int(number)), UNDAMAGED)) == vars(with_entries(UNDAMAGED, entries))


def test_the_00_of_an_earlier_record_is_never_taken_for_no_loss(fleet_file):
    ((cell, said),) = problems(tcs.score, fleet_file([bare()], [{"Ship": "Skiff 1", "Fuel lost %": "00"}]))
    assert cell == "Damage!B2" and "could mean 0 or 100" in said
