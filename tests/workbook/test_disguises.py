"""A cell is never read as what it is not."""

from fractions import Fraction

import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont

import tcs
from tcs.damage.match_result import percents_in_words
from tcs.support.figures import number, percent
from tests.support import bare, problems, record_rows, repacked, resaved, ship_rows, workbook


def fuel_cell(path, value, number_format):
    book = workbook({"Ships": ship_rows([bare()]), "Damage": record_rows([{"Ship": "Skiff", "Fuel lost %": value}])})
    book["Damage"]["B2"].number_format = number_format
    book.save(path)
    return path


def fuel_lost(path):
    (side,) = tcs.score(path).sides
    return side.damage["Skiff", 1].fuel_lost_percent, side.notes


MASKS = [
    (1, '"100"', "100"),
    (1, '0"00"', "100"),
    (5, r"\10", "15"),
    (5, ";;;", None),
    (5, '"none"', "none"),
    (5, "[=5]\\0;0", "0"),
    (99.6, "0", "100"),
    (99.999, "0.00", "100.00"),
    (50, "0.00,", "0.05"),
    ("50", ";;;", None),
]
HONEST = [(50, "0.00"), (12.345, "0.0"), (50, '0" of it"'), (50, "#,##0;[Red]-#,##0"), (50, "0.0E+00"), (12.5, "# ?/?")]
HONEST += [(50, '_(* #,##0_);_(* (#,##0);_(* "-"_);_(@_)'), (50, "[$€-407]0"), (5, "000"), (50, "@"), (50, '0"%"')]


@pytest.mark.parametrize(("value", "number_format", "shows"), MASKS)
def test_a_format_that_shows_something_else_gets_a_note(tmp_path, value, number_format, shows):
    lost, (note,) = fuel_lost(fuel_cell(tmp_path / "f.xlsx", value, number_format))
    assert lost == Fraction(str(value))
    assert note.endswith(f"""B2 ("{value}") shown as {f'"{shows}"' if shows else "blank"}.""")


@pytest.mark.parametrize(("value", "number_format"), HONEST)
def test_an_ordinary_format_gets_none(tmp_path, value, number_format):
    assert fuel_lost(fuel_cell(tmp_path / "f.xlsx", value, number_format)) == (Fraction(str(value)), ())


@pytest.mark.needs("soffice")
@pytest.mark.parametrize("suffix", ["ods", "xls"])
def test_other_formats_show_the_same_disguises_and_hidden_sheets(tmp_path, suffix):
    cases = [(value, code) for value, code, _ in MASKS[:-1]] + HONEST
    paths = [fuel_cell(tmp_path / f"{place}.xlsx", *case) for place, case in enumerate(cases)]
    book = workbook({"Notes": [["x"]], "Ships": ship_rows([bare()])})
    book["Ships"].sheet_state = "hidden"
    book.save(tmp_path / "hidden.xlsx")
    *copies, hidden = resaved([*paths, tmp_path / "hidden.xlsx"], suffix, tmp_path)
    assert [len(fuel_lost(copy)[1]) for copy in copies] == [1] * (len(MASKS) - 1) + [0] * len(HONEST)
    assert "Ships: read although hidden, the whole sheet." in tcs.check(hidden).notes


@pytest.mark.parametrize("built_in", [14, 27, 31, 36, 50, 58, 71])
def test_a_date_in_any_built_in_format_is_refused(tmp_path, built_in):
    path = fuel_cell(tmp_path / "f.xlsx", 46, "0.00")
    repacked(path, lambda name, text: text.replace('<xf numFmtId="2"', f'<xf numFmtId="{built_in}"'))
    assert "is a date" in problems(tcs.score, path)[0][1]


def test_styles_are_found_by_their_relationship(tmp_path):
    path = fuel_cell(tmp_path / "f.xlsx", 1, "0%")
    repacked(
        path, lambda name, text: text.replace("styles.xml", "Looks/one.xml"), {"xl/styles.xml": "xl/looks/one.xml"}
    )
    assert fuel_lost(path) == (100, ())


RAISED = CellRichText("2000", TextBlock(InlineFont(vertAlign="superscript"), "2"))


@pytest.mark.parametrize("typed", ["2000²", "2000₂", "¹2000", "200①", "7½", RAISED], ids=str)
def test_a_raised_or_fancy_digit_never_joins_a_number(tmp_path, typed):
    book = workbook({"Ships": ship_rows([bare()])})
    book["Ships"]["B3"] = typed
    book.save(tmp_path / "f.xlsx")
    assert [cell for cell, _ in problems(tcs.read, tmp_path / "f.xlsx")] == ["Ships!B3"]


def test_wide_digits_are_still_digits(fleet_file):
    assert tcs.read(fleet_file([bare(Tons="２０００")])).fleet.ships[0].tons == 2000


def test_a_value_under_a_merged_cell_is_not_read_and_is_pointed_out(fleet_file):
    path = fleet_file([bare(Armor_added=None, Robots=3)])
    repacked(path, lambda _, text: text.replace("</sheetData>", '</sheetData><mergeCell ref="B12:B13"/>'))
    verdict = tcs.check(path)
    assert verdict.legal and verdict.notes == ('Ships: ignored what lies under a merged cell at B13 ("3").',)


def test_no_figure_is_rounded_onto_a_threshold(fleet_file):
    (hull,) = tcs.score(fleet_file([bare()], [{"Ship": "Skiff", "Fuel lost %": 99.9999}])).as_json()["fleets"][0][
        "ships"
    ]
    assert (hull["fate"], hull["lines"][0]["working"][:14]) == ("functional", "Fuel: 99.9999%")
    assert [number(Fraction(text)) for text in ("0.99996", "1.0004", "2.12345")] == ["0.99996", "1.0004", "2.123"]
    assert percent(Fraction("0.05001"), 1) == "5.001%"
    assert percents_in_words([Fraction("99.999")]) == ["99.999%"]
