"""The house style, help and refusals of a Ships or Fleet sheet."""

from typing import Any

from openpyxl import Workbook
from openpyxl.worksheet.worksheet import Worksheet

from tcs.fleet.design import AUTO
from tcs.fleet.ship_tables import LETTERS
from tcs.support.figures import listed
from tcs.support.origin import column_letters
from tcs.workbook import cell_values, writer
from tcs.workbook.fleet_fields import FLEET
from tcs.workbook.labelled_table import Table
from tcs.workbook.labels import HELP, UNIT, Field
from tcs.workbook.sheets import cell_text
from tcs.workbook.writer import restyle

_LEAST_CLASSES, _LEAST_SPARE_CLASSES = 24, 8
# A spreadsheet would turn what is typed in these into a number or a date.
_CODES = (
    *("Class", "Type", "Computer", "Spinal mount", "Mixed turret", "Spares", "Carries", "Claimed USP"),
    *("Name", "Player", "Scenario", "Mark"),
)


def class_places(table: Table) -> list[int]:
    """The places of a Ships sheet's classes, and then of some more to fill in."""
    places, layout = [record.origin.place for record in table.records], table.layout
    filled = (layout.line_and_place(*at) for at in table.sheet.cells)
    last = max(place for line, place in filled if line not in table.computed_lines)
    spare = max(_LEAST_SPARE_CLASSES, _LEAST_CLASSES - len(places))
    return [*places, *range(last + 1, min(last + spare, 16_384) + 1)]


def dress(book: Workbook, target: Worksheet, table: Table, *, offer_letters: bool) -> None:
    """`offer_letters` puts Book 2's drives in the drop-down lists."""
    layout, cells = table.layout, table.sheet.cells
    about_fleet = table.fields is FLEET
    places = class_places(table)
    if about_fleet:
        places = [table.records[0].origin.place if table.records else layout.label_place + 1]
    last = max((at[0] if layout.across else at[1]) for at in cells)
    key_line = None if about_fleet else layout.lines[table.fields.key]
    labels = {line: label for label, line in layout.lines.items()}
    entries = set(places)
    asides = [p for p in range(layout.label_place + 1, min(last, layout.label_place + 3) + 1) if p not in entries]

    for line in range(min(labels), max(labels) + 1):
        text = cell_text(cells.get(layout.position(line, layout.label_place), ""))
        if line in table.computed_lines or (line not in labels and not text.startswith("#")):
            continue
        for place in (layout.label_place, *asides, *places):
            cell = target.cell(*layout.position(line, place))
            if line not in labels:
                restyle(cell, writer.GROUP)
            elif line == key_line:
                restyle(cell, writer.HEADER if place in entries else writer.CORNER)
            else:
                restyle(cell, writer.ENTRY if place in entries else writer.ASIDE if place in asides else writer.LABEL)
            if place in entries and labels.get(line) in _CODES:
                cell.number_format = writer.TEXT_FORMAT
        if line in labels:
            its_cells = [layout.position(line, place) for place in places]
            _guide(book, target, table.fields[labels[line]], its_cells, offer_letters)

    if not layout.across:
        writer.set_widths(target, [24 if about_fleet else 22], layout.label_place)
        for place in places:
            writer.set_widths(target, [32 if about_fleet else 26], place)
        for place in asides:
            heading = cells.get(layout.position(key_line or 0, place))
            if about_fleet or heading in (UNIT, HELP):
                writer.set_widths(target, [14 if heading == UNIT else 47], place)
    if key_line:
        row, column = layout.position(key_line + 1, layout.label_place + 1)
        target.freeze_panes = f"{column_letters(column)}{row if row < 8 else 1}"
    writer.fit_to_page(target)


def _rule(book: Workbook, field: Field, cell: str, offer_letters: bool) -> tuple[dict[str, Any], str]:
    """What a cell takes, and how it refuses anything else. tcs reads more spellings than a cell takes."""
    amount, choices = cell_values.amount_read_by(field.read), field.choices
    is_a_drive = isinstance(getattr(field.read, "read", field.read), cell_values.DriveChoice)
    if choices and field.read is not cell_values.purifier:
        choices += tuple(LETTERS) if is_a_drive and offer_letters else ()
        rule = {"type": "list", "formula1": writer.list_source(book, choices)}
        return rule, "" if field.label == "Scenario" else "Choose from the list."
    if amount is None:
        return {}, ""
    words = [AUTO] if isinstance(field.read, cell_values.OrAuto) else list(map(str, choices))
    least = "<" if field.read == cell_values.OrAuto(cell_values.hull_tons) else "<="
    refusal = f"Type {listed([amount.expected, *words], 'or')}."
    if not words:
        kind = "whole" if amount.whole else "decimal"
        return {"type": kind, "operator": "between", "formula1": "0", "formula2": str(amount.most)}, refusal
    tests = [f"0{least}{cell}", f"{cell}<={amount.most}", *([f"{cell}=INT({cell})"] if amount.whole else [])]
    others = [f'{cell}="{word}"' for word in words] + ([f"LEN({cell})=1"] if is_a_drive and offer_letters else [])
    return {
        "type": "custom",
        "formula1": f"IF(ISNUMBER({cell}),AND({','.join(tests)}),OR({','.join(others)}))",
    }, refusal


def _guide(book: Workbook, target: Worksheet, field: Field, cells: list[tuple[int, int]], offer_letters: bool) -> None:
    """The field's help when its cell is selected, its drop-down list, and its refusal."""
    rule, refusal = _rule(book, field, f"{column_letters(cells[0][1])}{cells[0][0]}", offer_letters)
    prompt = f"{field.help}." + (f" ({field.unit})" if field.unit else "")
    guide = writer.validation(target, field.label, prompt, refusal, **rule)
    (top, left), (bottom, right) = cells[0], cells[-1]
    if len(cells) == (bottom - top + 1) * (right - left + 1):
        guide.add(f"{column_letters(left)}{top}:{column_letters(right)}{bottom}")
    else:
        for row, column in cells:
            guide.add(f"{column_letters(column)}{row}")
