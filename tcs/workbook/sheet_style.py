"""The house style, help and refusals of a Ships or Fleet sheet."""

from typing import Any

from tcs.fleet.design import AUTO
from tcs.fleet.ship_tables import CONFIGURATIONS, LETTERS
from tcs.support.figures import listed
from tcs.support.origin import column_letters
from tcs.workbook import cell_values, writer
from tcs.workbook.fleet_fields import FLEET, SIZED_IN_THE_SHEET
from tcs.workbook.labelled_table import Table
from tcs.workbook.labels import HELP, OLD_ASIDES, UNIT, Field
from tcs.workbook.sheets import cell_text
from tcs.workbook.writer import NewBook, NewSheet, Style

_LEAST_CLASSES, _LEAST_SPARE_CLASSES = 24, 8
# A spreadsheet would turn what is typed in these into a number or a date.
_CODES = (
    *("Class", "Type", "Computer", "Spinal mount", "Mixed turret", "Spares", "Carries", "Claimed USP"),
    *("Name", "Player", "Scenario", "Mark"),
)
_WIDTHS = dict(zip((UNIT, HELP, *OLD_ASIDES), (16, 44) * 2, strict=True))


def class_places(table: Table, *, has_room: bool) -> list[int]:
    """The places of a Ships sheet's classes, and if it `has_room`, of some more to fill in."""
    places, layout = [record.origin.place for record in table.records], table.layout
    filled = (layout.line_and_place(*at) for at in table.sheet.cells)
    last = max(place for line, place in filled if line not in table.computed_lines)
    spare = max(_LEAST_SPARE_CLASSES, _LEAST_CLASSES - len(places)) if has_room else 0
    return [*places, *range(last + 1, min(last + spare, 16_384) + 1)]


def _aside_style(text: str, style: Style) -> Style:
    """Help that begins with # for the reader's sake is shown without it."""
    return style.showing_only(text.removeprefix("# ")) if text.startswith("# ") else style


def dress(target: NewSheet, table: Table, *, offer_letters: bool, has_room: bool) -> None:
    """`offer_letters` puts Book 2's drives in the drop-down lists."""
    layout, cells = table.layout, table.sheet.cells
    about_fleet = table.fields is FLEET
    places = class_places(table, has_room=has_room)
    if about_fleet:
        places = [table.records[0].origin.place if table.records else layout.label_place + 1]
    last = max((at[0] if layout.across else at[1]) for at in cells)
    key_line = None if about_fleet else layout.lines[table.fields.key]
    labels = {line: label for label, line in layout.lines.items()}
    entries = set(places)
    asides = [p for p in range(layout.label_place + 1, min(last, layout.label_place + 3) + 1) if p not in entries]

    for line in range(min(labels), max(labels) + 1):
        text = cell_text(cells.get(layout.position(line, layout.label_place), ""))
        is_a_heading = text.startswith("#") or text in table.fields.headings
        if line in table.computed_lines or not (line in labels or is_a_heading):
            continue
        for place in (layout.label_place, *asides, *places):
            at = layout.position(line, place)
            if line not in labels:
                style = writer.GROUP
            elif line == key_line:
                style = writer.HEADER if place in entries else writer.CORNER
            else:
                style = writer.ENTRY if place in entries else writer.ASIDE if place in asides else writer.LABEL
            if place in entries and labels.get(line) in _CODES:
                style = style.showing(writer.TEXT_FORMAT)
            elif about_fleet and place in asides:
                style = _aside_style(cell_text(cells.get(at, "")), style)
            target.restyle(*at, style)
        if line in labels and places:
            _guide(
                target, table.fields[labels[line]], [layout.position(line, place) for place in places], offer_letters
            )

    if not layout.across:
        target.widths[layout.label_place] = 24 if about_fleet else 20
        target.widths |= dict.fromkeys(places, 32 if about_fleet else 20)
        for place in asides:
            heading = cell_text(cells.get(layout.position(key_line or 0, place), ""))
            if about_fleet or heading in _WIDTHS:
                target.widths[place] = _WIDTHS.get(heading, 64)
    if key_line:
        row, column = layout.position(key_line, layout.label_place)
        target.frozen = (row if row < 7 else 0, column)


def _rule(book: NewBook, field: Field, cell: str, offer_letters: bool) -> tuple[dict[str, Any] | None, str]:
    """What a cell takes, and how it refuses anything else. tcs reads more spellings than a cell takes."""
    amount, choices = cell_values.amount_read_by(field.read), field.choices
    is_a_drive = isinstance(getattr(field.read, "read", field.read), cell_values.DriveChoice)
    if choices and field.read is not cell_values.purifier:
        choices += tuple(LETTERS) if is_a_drive and offer_letters else ()
        choices += tuple(CONFIGURATIONS) if field.label == "Configuration" else ()
        return book.drop_down(choices), "" if field.label == "Scenario" else "Choose from the list."
    if field.label == "Mark":
        return {"validate": "length", "criteria": "<=", "value": 2}, "Type two letters."
    if amount is None:
        return None, ""
    words = [AUTO] if field.label in SIZED_IN_THE_SHEET else list(map(str, choices))
    refusal = f"Type {listed([amount.expected, *words], 'or')}."
    if not words:
        return writer.between(0, amount.most, is_whole=amount.whole), refusal
    tests = [f"0<={cell}", f"{cell}<={amount.most}", *([f"{cell}=INT({cell})"] if amount.whole else [])]
    others = [f'{cell}="{word}"' for word in words] + ([f"LEN({cell})=1"] if is_a_drive and offer_letters else [])
    return {
        "validate": "custom",
        "value": f"=IF(ISNUMBER({cell}),AND({','.join(tests)}),OR({','.join(others)}))",
    }, refusal


def _guide(target: NewSheet, field: Field, cells: list[tuple[int, int]], offer_letters: bool) -> None:
    """The field's help when its cell is selected, its drop-down list, and its refusal."""
    rule, refusal = _rule(target.book, field, f"{column_letters(cells[0][1])}{cells[0][0]}", offer_letters)
    if field.label == "Armor added" or (
        field.label.endswith(" count") and rule
    ):  # each is under a choice with a number
        refusal += " If LibreOffice has added words to your number, press Delete before Enter."
    prompt = f"{field.help}." + (f" ({field.unit})" if field.unit else "")
    guided = target.guide(field.label, prompt, refusal, rule)
    (top, left), (bottom, right) = cells[0], cells[-1]
    is_one_box = len(cells) == (bottom - top + 1) * (right - left + 1)
    guided += [(top, left, bottom, right)] if is_one_box else [(*at, *at) for at in cells]
