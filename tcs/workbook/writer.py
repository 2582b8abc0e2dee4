"""A workbook that is being made, its house style, and the one place where it becomes an .xlsx, through XlsxWriter.

XlsxWriter cannot read back or change what it is given, so the cells are gathered here first. A user's text is never
written as a formula. Each of tcs's own formulas is stored with its value, for programs that do not work them out.
"""

import io
import re
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from itertools import count
from typing import Any, NamedTuple

from tcs.support.text import one_line, tidy
from tcs.workbook.formula_language import Area, Constant, Formula
from tcs.workbook.sheets import OWN_SHEET_MARK, Percent, Unusable, Value

Box = tuple[int, int, int, int]  # top, left, bottom, right

TEXT_FORMAT = "@"
ERROR, WARNING, FINE = "F8C9C4", "FCE9B2", "D5EBD0"
_NAVY, _GREY, _PALE_GREEN = "1F3552", "59636E", "EAF3E6"
_LONGEST_INLINE_LIST, _LONGEST_SHEET_NAME, _LONGEST_FORMAT = 255, 31, 240
_LISTS = "tcs lists"


class Style(NamedTuple):
    colour: str = "000000"
    back: str = ""
    size: int = 11
    is_bold: bool = False
    is_ruled: bool = True
    align: str = ""
    wraps: bool = False
    shrinks: bool = False
    number_format: str = "General"

    def showing(self, number_format: str) -> "Style":
        return self._replace(number_format=number_format)

    def showing_only(self, words: str) -> "Style":
        """The style for text that is stored for programs to find, and is shown to people in other words."""
        return self if len(words) > _LONGEST_FORMAT or '"' in words else self.showing(f';;;"{words}"')


PLAIN = Style(is_ruled=False)
TITLE = Style(_NAVY, size=12, is_bold=True, is_ruled=False)
HEADER = Style("FFFFFF", _NAVY, is_bold=True, align="center", wraps=True)
CORNER = Style("FFFFFF", _NAVY, is_bold=True)
GROUP = Style(_NAVY, "D6DFEB", is_bold=True, is_ruled=False)
LABEL = Style(back="F1F4F8", is_bold=True)
ASIDE = Style(_GREY, "F8F9FB", size=9)
ENTRY = Style(align="center")
CLOSED = Style(back="D9DCE0")
PROSE = Style(wraps=True)
FIGURE = Style(align="right")
TOTAL = Style(back="F1F4F8", is_bold=True, align="right")
LIVE = Style(_NAVY, _PALE_GREEN, size=10, align="center", shrinks=True)
LIVE_LABEL = Style(_NAVY, _PALE_GREEN, size=10, is_bold=True)
LIVE_WORDS = Style(_GREY, _PALE_GREEN, size=8, align="center", wraps=True)
# What a rule of colouring turns a cell into.
RED, AMBER, GREEN = Style("9C0006", ERROR), Style("6B4E00", WARNING), Style("1E5C1A", FINE)
GREYED = Style("8A9099", "D9DCE0")
# The rule for a cell in which nothing may be typed.
NOTHING = {"validate": "length", "criteria": "==", "value": 0}


@dataclass(slots=True)
class NewCell:
    value: Constant | None = None  # of a formula, None until it is worked out
    style: Style = PLAIN
    formula: Formula | None = None
    comment: str = ""


@dataclass
class Guide:
    """The help that some cells show when they are selected, and what may be typed in them."""

    title: str
    prompt: str
    refusal: str  # if there is one, whatever breaks the rule is refused in these words
    rule: dict[str, Any]  # as XlsxWriter's data_validation takes it
    boxes: list[Box] = field(default_factory=list)


@dataclass(eq=False)
class NewSheet:
    """Rows and columns are numbered from 1."""

    book: "NewBook"
    name: str
    cells: dict[tuple[int, int], NewCell] = field(default_factory=dict)
    widths: dict[int, float] = field(default_factory=dict)
    heights: dict[int, float] = field(default_factory=dict)
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    text_columns: set[int] = field(default_factory=set)  # in which nothing typed becomes a number or a date
    merged: list[Box] = field(default_factory=list)
    guides: list[Guide] = field(default_factory=list)
    colourings: list[tuple[Box, str, Style]] = field(default_factory=list)  # with a test on the box's first cell
    frozen: tuple[int, int] = (0, 0)  # how many rows and columns stay in sight
    is_own: bool = False  # it is for people to read, and has no grid
    is_hidden: bool = False
    is_protected: bool = False
    first_places: dict[Area, dict[object, int]] = field(default_factory=dict)
    _filled: dict[Box, list[Constant | None]] = field(default_factory=dict)

    @property
    def last_row(self) -> int:
        return max((row for row, _ in self.cells), default=0)

    @property
    def last_column(self) -> int:
        return max((column for _, column in self.cells), default=0)

    def cell(self, row: int, column: int) -> NewCell:
        if (row, column) not in self.cells:
            self.cells[row, column] = NewCell()
        return self.cells[row, column]

    def put(self, row: int, column: int, value: Value | Formula | None, style: Style | None = None) -> NewCell:
        """Fill or empty a cell. Without a `style` it keeps the one that it has."""
        cell = self.cell(row, column)
        cell.value, cell.formula, cell.style = None, None, style or cell.style
        if isinstance(value, Formula):
            cell.formula = value
        elif isinstance(value, Percent):
            cell.value, cell.style = value.stored, cell.style.showing("0.0#######%")
        elif isinstance(value, str | Unusable):
            cell.value = tidy(value.text if isinstance(value, Unusable) else value) or None
        else:
            cell.value = value
        return cell

    def restyle(self, row: int, column: int, style: Style) -> None:
        """Change how a cell looks. A percentage stays one."""
        cell = self.cell(row, column)
        cell.style = style.showing(cell.style.number_format) if cell.style.number_format.endswith("%") else style

    def merge_over(self, row: int, column: int) -> Box | None:
        return next((box for box in self.merged if box[0] <= row <= box[2] and box[1] <= column <= box[3]), None)

    def overwrite(self, row: int, column: int, value: Value | None, read: Container[tuple[int, int]] = ()) -> NewCell:
        """Change one cell alone. A merge over it is split, and its cells that are `read` keep what they showed."""
        if box := self.merge_over(row, column):
            self.merged.remove(box)
            top, left, bottom, right = box
            for at in ((r, c) for r in range(top, bottom + 1) for c in range(left, right + 1)):
                if at in read:
                    self.put(*at, self.value(top, left))
        cell = self.cell(row, column)
        return self.put(row, column, value, cell.style.showing("General") if "%" in cell.style.number_format else None)

    def flag(self, row: int, column: int, text: str, *, is_error: bool) -> None:
        """Colour a cell and add to its comment. An error's colour stays."""
        cell = self.cell(*(self.merge_over(row, column) or (row, column))[:2])
        if is_error or not cell.comment:
            cell.style = cell.style._replace(back=ERROR if is_error else WARNING, colour="000000", is_bold=True)
        cell.comment = f"{cell.comment}\n\n{text}" if cell.comment else text

    def set_widths(self, widths: Iterable[float], first: int = 1) -> None:
        self.widths.update(enumerate(widths, first))

    def put_table(self, top: int, title: str, header: Sequence[str], rows: Iterable[Sequence[Value | None]]) -> int:
        """Write a titled table, and give the row for whatever comes next."""
        for column, heading in enumerate(header, 1):
            self.put(top, column, title if column == 1 else None, GROUP)
            self.put(top + 1, column, heading, CORNER if column == 1 else HEADER)
        row = top + 1
        for row, cells in enumerate(rows, top + 2):
            for column, value in enumerate(cells, 1):
                self.put(row, column, value, LABEL if column == 1 else ENTRY)
        return row + 2

    def guide(self, title: str, prompt: str, refusal: str = "", rule: dict[str, Any] | None = None) -> list[Box]:
        """Add a Guide, and give the list to which its cells are to be added."""
        self.guides.append(Guide(title, prompt, refusal, rule or {"validate": "any"}))
        return self.guides[-1].boxes

    def value(self, row: int, column: int) -> Constant | None:
        """A cell's value. Ask for a formula's only once all the cells that it reads are in place."""
        cell = self.cells.get((row, column))
        if cell is None:
            return None
        if cell.value is None and cell.formula:
            found = cell.formula.value(row, column)
            cell.value = 0 if found is None else found
        return cell.value

    def filled(self, top: int, left: int, bottom: int, right: int) -> list[Constant | None]:
        """The values of the cells in a box that are not blank, for a formula."""
        box = (top, left, bottom, right)
        if box not in self._filled:
            is_large = (bottom - top + 1) * (right - left + 1) > len(self.cells)
            rows, columns = range(top, bottom + 1), range(left, right + 1)
            inside = (at for at in self.cells if at[0] in rows and at[1] in columns)
            places = inside if is_large else ((row, column) for row in rows for column in columns)
            self._filled[box] = [value for at in places if (value := self.value(*at)) is not None]
        return self._filled[box]


@dataclass(eq=False)
class NewBook:
    sheets: list[NewSheet] = field(default_factory=list)
    names: dict[str, Area] = field(default_factory=dict)  # its defined names
    opens_at: NewSheet | None = None  # or else at the first sheet
    _lists: NewSheet | None = None

    def __getitem__(self, name: str) -> NewSheet:
        return next(sheet for sheet in self.sheets if sheet.name == name)

    def add_sheet(self, name: str, place: int | None = None) -> NewSheet:
        """A new sheet, with the nearest name that Excel allows and that no other sheet has."""
        allowed = re.sub(r"[\\/*?:\[\]]|^'|'$", "_", one_line(name)) or "Sheet"
        taken = {"history", *(sheet.name.casefold() for sheet in self.sheets)}  # Excel keeps History for itself
        for number in count(1):
            ending = f" ({number})" if number > 1 else ""
            # Excel counts UTF-16 units.
            units = allowed.encode("utf-16-le")[: 2 * (_LONGEST_SHEET_NAME - len(ending))]
            title = units.decode("utf-16-le", "ignore").rstrip("' ") + ending
            if title.casefold() not in taken:
                break
        sheet = NewSheet(self, title)
        self.sheets.insert(len(self.sheets) if place is None else place, sheet)
        return sheet

    def add_own_sheet(self, name: str, title: str, place: int | None = None) -> NewSheet:
        """A sheet for people to read, which tcs skips when it reads the workbook."""
        sheet = self.add_sheet(name, place)
        sheet.put(1, 1, f"{OWN_SHEET_MARK} {title}", TITLE.showing_only(title))
        sheet.is_own = True
        return sheet

    def drop_down(self, choices: Sequence[object]) -> dict[str, Any]:
        """The rule for a drop-down list. Excel takes only short lists inline, so a long one goes on a hidden sheet."""
        words = [str(choice) for choice in choices]
        inline = ",".join(words)
        if len(inline) <= _LONGEST_INLINE_LIST and inline.count(",") == len(words) - 1 and '"' not in inline:
            return {"validate": "list", "source": words}
        if self._lists is None:
            self._lists = self.add_own_sheet(_LISTS, "The choices of the longer drop-down lists")
            self._lists.is_hidden = True
        column = self._lists.last_column + 1
        for row, choice in enumerate(words, 2):
            self._lists.put(row, column, choice)
        return {"validate": "list", "source": Area(self._lists, 2, column, len(words) + 1, column)}

    def to_bytes(self) -> bytes:
        """The file. The same cells always give the same bytes."""
        import xlsxwriter

        buffer = io.BytesIO()
        workbook = xlsxwriter.Workbook(buffer, {"in_memory": True})
        workbook.set_properties({"author": "tcs", "created": datetime(1982, 1, 1)})
        formats = cache(lambda style, is_quoted=False: workbook.add_format(_format(style, is_quoted)))
        worksheets = {sheet: workbook.add_worksheet(sheet.name) for sheet in self.sheets}
        # The player's own sheets go first, so that a reader finds their text at the start of the shared strings.
        for sheet in sorted(self.sheets, key=lambda sheet: sheet.is_own):
            _lay_out(sheet, worksheets[sheet], formats)
            _write_cells(sheet, worksheets[sheet], formats)
            _write_rules(sheet, worksheets[sheet], workbook)
        for name, area in self.names.items():
            workbook.define_name(name, f"={area.spelt(NewSheet(self, ''), is_a_range=False)}")
        worksheets[self.opens_at or self.sheets[0]].activate()
        workbook.close()
        return buffer.getvalue()


def between(least: object, most: object, *, is_whole: bool) -> dict[str, Any]:
    """The rule for a cell that takes a number."""
    return {"validate": "integer" if is_whole else "decimal", "criteria": "between", "minimum": least, "maximum": most}


def _format(style: Style, is_quoted: bool) -> dict[str, Any]:
    found = {
        "font_size": style.size,
        "font_color": f"#{style.colour}",
        "bold": style.is_bold,
        "valign": "vcenter",
        "text_wrap": style.wraps,
        "shrink": style.shrinks,
        "num_format": style.number_format,
        "quote_prefix": is_quoted,
    }
    found |= {"bg_color": f"#{style.back}"} if style.back else {}
    found |= {"border": 1, "border_color": "#D0D4D9"} if style.is_ruled else {}
    return found | ({"align": style.align} if style.align else {})


def _lay_out(sheet: NewSheet, worksheet: Any, formats: Any) -> None:
    for column in sheet.widths.keys() | sheet.hidden_columns | sheet.text_columns:
        as_text = formats(PLAIN.showing(TEXT_FORMAT)) if column in sheet.text_columns else None
        options = {"hidden": column in sheet.hidden_columns}
        worksheet.set_column(column - 1, column - 1, sheet.widths.get(column, 10), as_text, options)
    for row in sheet.heights.keys() | sheet.hidden_rows:
        worksheet.set_row(row - 1, sheet.heights.get(row), None, {"hidden": row in sheet.hidden_rows})
    for top, left, bottom, right in sheet.merged:
        worksheet.merge_range(top - 1, left - 1, bottom - 1, right - 1, None, formats(sheet.cell(top, left).style))
    if any(sheet.frozen):
        worksheet.freeze_panes(*sheet.frozen)
    if sheet.frozen[0]:
        worksheet.repeat_rows(0)
    if sheet.is_own:
        worksheet.hide_gridlines(2)
    if sheet.is_hidden:
        worksheet.hide()
    if sheet.is_protected:
        worksheet.protect("", {"format_columns": True, "format_rows": True})
    worksheet.set_landscape()
    worksheet.fit_to_pages(1, 0)
    worksheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})


def _write_cells(sheet: NewSheet, worksheet: Any, formats: Any) -> None:
    for (row, column), cell in sheet.cells.items():
        value, at = sheet.value(row, column), (row - 1, column - 1)
        if cell.formula:
            worksheet.write_formula(*at, cell.formula.spelt(row, column), formats(cell.style), value)
        elif isinstance(value, str):
            worksheet.write_string(*at, value, formats(cell.style, value.startswith(("=", "+", "-", "@"))))
        else:
            worksheet.write(*at, value, formats(cell.style))
        if cell.comment:
            height = 40 + 20 * (len(cell.comment) // 48 + cell.comment.count("\n"))
            worksheet.write_comment(*at, cell.comment, {"author": "tcs", "width": 380, "height": height})


def _write_rules(sheet: NewSheet, worksheet: Any, workbook: Any) -> None:
    from xlsxwriter.utility import xl_range

    for guide in (guide for guide in sheet.guides if guide.boxes):
        boxes = [[number - 1 for number in box] for box in guide.boxes]
        options = {
            **guide.rule,
            "multi_range": " ".join(xl_range(*box) for box in boxes),
            "input_title": guide.title[:32] if guide.prompt else "",
            "input_message": guide.prompt[:255],
            "error_title": guide.title[:32],
            "error_message": guide.refusal[:255],
            "show_error": bool(guide.refusal),
        }
        if isinstance(source := options.get("source"), Area):
            options["source"] = f"={source.spelt(sheet)}"
        worksheet.data_validation(*boxes[0], options)
    for box, test, style in sheet.colourings:
        look = workbook.add_format({"font_color": f"#{style.colour}", "bg_color": f"#{style.back}"})
        rule = {"type": "formula", "criteria": f"={test}", "format": look, "stop_if_true": True}
        worksheet.conditional_format(*(number - 1 for number in box), rule)
