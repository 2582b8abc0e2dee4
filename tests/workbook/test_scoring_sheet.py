"""A Damage sheet shows the scorer's own figures, or says that tcs settles them."""

import random

import pytest
from openpyxl import load_workbook

import tcs
from tcs.battle.captain import Command, Contender
from tcs.damage.hull_damage import UNDAMAGED
from tcs.damage.match_result import Side
from tcs.damage.victory import fighting
from tcs.fleet.scenario import PRESETS
from tcs.workbook import samples
from tcs.workbook.cell_numbers import Context
from tcs.workbook.damage_columns import columns, entries_of, header
from tcs.workbook.damage_sheet import read_entries, with_entries
from tcs.workbook.damage_workbook import damage_workbook
from tcs.workbook.scoring_sheet import LEFT_TO_TCS
from tests.support import SAMPLES, bare, problems, resaved
from tests.workbook.spreadsheets import Job, in_both, in_ironcalc, named_cell

OTHER_READINGS = {
    "scoring.ship_value": "list",
    "scoring.cap_at_ship_value": False,
    "scoring.jump_needs_controls": True,
    "scoring.jump_needs_fuel": True,
}
MATCHES = (
    ("rapier", "granite", PRESETS["1982"]),
    ("eurisko", "rapier", PRESETS["1981"]),
    ("billion", "billion", PRESETS["billion"]),
    ("hornet", "bastion", PRESETS["1982"]),
    ("granite", "scree", PRESETS["1982"].changed(OTHER_READINGS)),
)


class Sheet:
    """A fleet's blank damage workbook, to type into."""

    def __init__(self, folder, entry, scenario):
        self.verdict, self.path = entry.verdict(scenario), folder / f"{len(list(folder.iterdir()))}.xlsx"
        self.path.write_bytes(damage_workbook(entry, scenario=scenario))
        book = load_workbook(self.path, read_only=True)
        headings, *rows = book["Damage"].iter_rows(values_only=True)
        book.close()
        self.columns = {heading: column for column, heading in enumerate(headings, 1)}
        self.rows = {cells[0]: row for row, cells in enumerate(rows, 2)}

    def job(self, ends, more=()):
        typings = [
            {
                ("Damage", self.rows[f"{name} {number}"], self.columns[header(label)]): cell
                for (name, number), cells in end.items()
                for label, cell in cells.items()
            }
            for end in ends
        ]
        return Job(self.path, typings, [named_cell(self.path, "PercentageLost"), ("Damage", 1, 3), *more])

    def side(self, end):
        """The same cells, as tcs reads them."""
        damage = {}
        for hull, cells in end.items():
            entries, faults = read_entries(self.verdict.fleet.by_name[hull[0]], cells, Context())
            assert not faults
            damage[hull] = with_entries(UNDAMAGED, entries)
        return Side(self.verdict, damage)


def assert_agrees(side, percentage, words):
    assert percentage == pytest.approx(float(side.ledger.percent), abs=1e-6)
    fights = fighting(side, 0)
    if "Nothing can fire" in words:
        assert not fights.is_certain
    else:
        assert fights.is_certain or fights.only_if


@pytest.mark.needs("soffice")
def test_300_ends_of_battles(tmp_path):
    """Each turn of a battle is the end of a shorter one."""
    jobs, sides = [], []
    for seed, (*names, scenario) in enumerate(MATCHES):
        sheets, ends = [Sheet(tmp_path, samples.read(name), scenario) for name in names], ([], [])
        while len(ends[0]) < 30:
            command = Command([Contender(sheet.verdict) for sheet in sheets], scenario)
            dice = random.Random(100 * seed + len(ends[0]))
            while not command.muster.battle.is_over and len(ends[0]) < 30:
                command.play_turn(dice)
                for place, sheet in enumerate(sheets):
                    ships, damage = sheet.verdict.fleet.by_name, command.muster.damage(place)
                    end = {hull: entries_of(ships[hull[0]], its) for hull, its in damage.items()}
                    ends[place].append(
                        {h: {k: v for k, v in c.items() if header(k) in sheet.columns} for h, c in end.items()}
                    )
        jobs += (sheet.job(its) for sheet, its in zip(sheets, ends, strict=True))
        sides += (sheet.side(end) for sheet, its in zip(sheets, ends, strict=True) for end in its)
    assert len(sides) == 300 and sum(side.ledger.hulls_by_fate["stranded"] > 0 for side in sides) > 30
    for engine, shown in in_both(jobs, tmp_path).items():
        assert sum(percentage == LEFT_TO_TCS for percentage, _ in shown) <= 15, engine
        for side, (percentage, words) in zip(sides, shown, strict=True):
            if percentage != LEFT_TO_TCS:
                assert_agrees(side, percentage, words)


def random_end(dice, fleet):
    """Heavy damage of every kind, so that crews and berths run short."""
    end, chance = {}, dice.choice([0.1, 0.3, 0.9])
    for ship in fleet.ships:
        for number in range(1, ship.count + 1):
            cells = end[ship.name, number] = {}
            for column in (column for column in columns(ship) if column.label != "Spares"):
                if dice.random() < (chance if column.label in ("Crew lost", "Jump") else chance / 4):
                    cells[column.label] = dice.choice(
                        column.choices or [dice.randint(0, int(column.most)), int(column.most)]
                    )
            if chance > 0.5 and dice.random() < 0.8:
                cells["Crew lost"] = ship.crew.aboard
    return end


@pytest.mark.parametrize(
    ("name", "scenario"),
    [
        ("billion", PRESETS["billion"]),
        pytest.param("rapier", PRESETS["1982"], marks=pytest.mark.slow),
        pytest.param("eurisko", PRESETS["1981"].changed(OTHER_READINGS), marks=pytest.mark.slow),
        pytest.param("rapier", PRESETS["errata"], marks=pytest.mark.slow),
    ],
    ids=["billion", "rapier", "eurisko", "errata"],
)
def test_crews_and_berths_are_shared_out_as_the_scorer_does(tmp_path, name, scenario):
    sheet, dice = Sheet(tmp_path, samples.read(name), scenario), random.Random(1)
    ends = [random_end(dice, sheet.verdict.fleet) for _ in range(12)]
    reasons = set()
    for end, (percentage, words) in zip(ends, in_ironcalc(sheet.job(ends)), strict=True):
        assert_agrees(side := sheet.side(end), percentage, words)
        reasons |= {entry.reason for entry in side.ledger.entries}
    assert "carried out" in reasons and any(reason.startswith("too few crew") for reason in reasons)


@pytest.mark.slow
def test_the_sheet_knows_by_the_errata_when_nothing_can_fire(tmp_path, fleet_file):
    ships = [bare(Tons=9_500, Computer="5", Crew=105, Missile_mount="triple turret", Missile_count=1)]
    sheet = Sheet(tmp_path, tcs.read(fleet_file(ships)), PRESETS["errata"])
    cells = ({"Crew lost": 62}, {"Crew lost": 63}, {"Crew lost": 63, "Silenced": "no"}, {"Fuel lost %": 100})
    ends = [{("Skiff", 1): each} for each in cells]
    assert [fighting(sheet.side(end), 0).is_certain for end in ends] == [True, False, True, False]
    for end, (percentage, words) in zip(ends, in_ironcalc(sheet.job(ends)), strict=True):
        assert_agrees(sheet.side(end), percentage, words)


@pytest.mark.parametrize("name", samples.BATTLE)
def test_a_sample_stores_its_score(name):
    book = load_workbook(path := SAMPLES / f"{name}.xlsx", data_only=True, read_only=True)
    (side,), (sheet, row, column) = tcs.score(path).sides, named_cell(path, "PercentageLost")
    assert book[sheet].cell(row, column).value == pytest.approx(float(side.ledger.percent))
    heading, *rows = book.active.iter_rows(values_only=True)
    book.close()
    assert f"{float(side.ledger.percent):.3f}% lost" in heading[2] and side.notes == ()
    assert sum(row[2] for row in rows) == pytest.approx(float(side.ledger.lost))


@pytest.fixture
def pair(fleet_file, tmp_path):
    (folder := tmp_path / "sheets").mkdir()
    return Sheet(folder, tcs.read(fleet_file([bare(Count=2)], Scenario="1982")), PRESETS["1982"])


def test_a_hull_that_is_lost_whole_takes_one_cell(pair):
    ends = [{("Skiff", 1): {"Status": status}, ("Skiff", 2): {"Status": "v"}} for status in ("hulk", "H", None)]
    shown = in_ironcalc(pair.job(ends, [("Damage", 2, 2)]))
    assert [(round(lost), fate) for lost, _, fate in shown] == [(100, "hulk"), (100, "hulk"), (50, "functional")]
    assert ["Nothing can fire" in words for _, words, _ in shown] == [True, True, False]


def test_what_the_formulas_cannot_be_sure_of_is_left_to_tcs(pair):
    at = pair.columns
    typings = [
        {("Damage", 2, at["Jump now"]): 4},
        {("Damage", 2, at["Crew lost"]): 99},
        {("Damage", 2, at["Fuel lost %"]): 0.12},
        {("Damage", 2, 1): "Skiff 1-2", ("Damage", 3, 1): None, ("Damage", 2, at["Status"]): "hulk"},
        {("Damage", 2, 1): "Skiff 1", ("Damage", 3, 1): "Skiff 2", ("Damage", 9, at["Status"]): "hulk"},
        {("Damage", 1, 40): "Armor now", ("Damage", 2, 40): 0},
        {("Hits", 2, 2): "Skiff 1", ("Hits", 2, 3): "Fuel-1"},
        {("Ships", 40, 1): "Armor added", ("Ships", 40, 2): 4},
        {("Ships", 3, 2): 1_200},
        {("Ships", 1, 40): "Another class"},
        {("Ships", 3, 2): 1_000, ("Fleet", 1, 2): "1981"},
    ]
    for keep in typings[4:]:
        keep |= {("Damage", 2, 1): "Skiff 1", ("Damage", 3, 1): "Skiff 2"}
    shown = in_ironcalc(pair.job([])._replace(typings=typings, cells=[*pair.job([]).cells[:1], ("Damage", 1, 2)]))
    assert {percentage for percentage, _ in shown} == {LEFT_TO_TCS}
    causes = ["Check Skiff 1"] * 3 + ["outside"] * 3 + ["Hits sheet"] + ["have changed"] * 4
    assert [cause for cause, (_, words) in zip(causes, shown, strict=True) if cause not in words] == []


def test_a_program_may_type_by_the_headings_and_a_fate_typed_over_is_refused(pair):
    book = load_workbook(pair.path)
    book["Damage"].cell(2, pair.columns["Status"]).value = "hulk"
    book.save(pair.path)
    result = tcs.score(pair.path)
    assert (result.lost_percent, result.sides[0].notes) == ((50,), ())
    book["Damage"]["B3"] = "hulk"
    book.save(pair.path)
    assert problems(tcs.score, pair.path)[0][0] == "Damage!B3"


def test_a_copy_does_not_keep_a_score_that_would_no_longer_follow(cli):
    cli("check", SAMPLES / "rapier-damage.xlsx", "--annotate", "marked.xlsx")
    assert {cell.value for column in "BC" for cell in load_workbook("marked.xlsx")["Damage"][column]} == {None}
    assert tcs.score("marked.xlsx").lost_percent == tcs.score(SAMPLES / "rapier-damage.xlsx").lost_percent


@pytest.mark.needs("soffice")
def test_the_samples_read_the_same_however_libreoffice_saves_them(tmp_path):
    damaged, plain = SAMPLES / "rapier-damage.xlsx", SAMPLES / "granite.xlsx"
    for suffix in ("xlsx", "ods", "xls"):
        (side,) = tcs.score(resaved([damaged], suffix, tmp_path)[0]).sides
        assert (side.ledger.percent, side.notes) == (tcs.score(damaged).lost_percent[0], ()), suffix
    book = load_workbook(plain, data_only=True)
    for sheet in set(book.sheetnames) - {"Ships"}:
        del book[sheet]
    book.save(tmp_path / "ships.xlsx")
    verdict = tcs.check(resaved([tmp_path / "ships.xlsx"], "csv", tmp_path)[0])
    assert verdict.fleet.fingerprint == tcs.check(plain).fleet.fingerprint and verdict.findings == ()


def test_a_hulk_that_might_still_fire_is_asked_about_only_if_the_winner_turns_on_it(fleet_file):
    missiles = bare(Missile_mount="triple turret", Missile_count=1, Count=9)
    wiped_out = fleet_file([missiles], [{"Ship": "Skiff 1-9", "Status": "hulk"}])
    silenced = fleet_file([missiles], [{"Ship": "Skiff 1", "Status": "hulk"}, {"Ship": "Skiff 2-9", "Silenced": "yes"}])
    battered = fleet_file([missiles], [{"Ship": "Skiff 1-5", "Status": "v"}])
    assert tcs.score(wiped_out, battered).winner == battered.stem
    assert "entered only as a hulk" in problems(tcs.score, silenced, battered)[0][1]
