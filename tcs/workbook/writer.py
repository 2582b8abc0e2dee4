"""Putting values and the house style into an .xlsx. A user's text is never written as a formula."""

import io
import re
import zipfile
from collections.abc import Container, Iterable, Sequence
from datetime import datetime
from itertools import count
from typing import Any
from weakref import WeakKeyDictionary

from openpyxl import Workbook
from openpyxl.comments import Comment
from openpyxl.drawing.spreadsheet_drawing import SpreadsheetDrawing
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.styles.cell_style import StyleArray
from openpyxl.utils.cell import quote_sheetname
from openpyxl.worksheet._writer import WorksheetWriter
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.views import Selection
from openpyxl.worksheet.worksheet import Worksheet
from openpyxl.writer.excel import ExcelWriter

from tcs.support.origin import column_letters
from tcs.support.text import one_line, tidy
from tcs.workbook import stored_formulas
from tcs.workbook.sheets import OWN_SHEET_MARK, Percent, Unusable, Value
from tcs.workbook.stored_formulas import Constant

Style = dict[str, Any]

TEXT_FORMAT = "@"
ERROR, WARNING = "F8C9C4", "FCE9B2"
_FACE = "Calibri"
_RULE = Side(style="thin", color="D0D4D9")
_LONGEST_INLINE_LIST, _LONGEST_SHEET_NAME = 255, 31
# openpyxl calls an empty cell a number, and ends its element in one way with lxml and in another without.
_EMPTY_NUMBER = re.compile(rb' t="n"(?: ?/>|></c>)')
_STYLE_NUMBERS: WeakKeyDictionary[Workbook, dict[int, dict[str, int]]] = WeakKeyDictionary()


def fill(colour: str) -> PatternFill:
    return PatternFill("solid", fgColor=colour)


def _style(
    colour: str = "000000", back: str = "", *, size: int = 11, bold: bool = False, ruled: bool = True, **alignment: Any
) -> dict[str, Any]:
    return {
        "font": Font(name=_FACE, size=size, bold=bold, color=colour),
        "fill": fill(back) if back else PatternFill(),
        "border": Border(left=_RULE, right=_RULE, top=_RULE, bottom=_RULE) if ruled else Border(),
        "alignment": Alignment(vertical="center", **alignment),
    }


HEADER = _style("FFFFFF", "1F3552", bold=True, horizontal="center", wrap_text=True)
CORNER = _style("FFFFFF", "1F3552", bold=True)
GROUP = _style("1F3552", "D6DFEB", bold=True, ruled=False)
LABEL = _style(back="F1F4F8", bold=True)
ASIDE = _style("59636E", "F8F9FB", size=9)
GIVEN = _style("59636E", "EEF0F3", horizontal="center", wrap_text=True)
ENTRY = _style(horizontal="center")
CLOSED = _style(back="D9DCE0")
PROSE = _style(wrap_text=True)
FIGURE = _style(horizontal="right")
TOTAL = _style(back="F1F4F8", bold=True, horizontal="right")
LIVE = _style("1F3552", "EAF3E6", size=10, horizontal="center", shrink_to_fit=True)
LIVE_LABEL = _style("1F3552", "EAF3E6", size=10, bold=True)
LIVE_WORDS = _style("59636E", "EAF3E6", size=8, horizontal="center", wrap_text=True)
LIVE_ASIDE = _style("59636E", "EAF3E6", size=9)


def new_workbook() -> Workbook:
    book = Workbook()
    book.remove(book.worksheets[0])
    book.properties.creator = "tcs"
    return book


def add_sheet(book: Workbook, name: str) -> Worksheet:
    """A new sheet, with the nearest name that Excel allows and that no other sheet has."""
    allowed = re.sub(r"[\\/*?:\[\]]|^'|'$", "_", one_line(name)) or "Sheet"
    taken = {"history", *(other.casefold() for other in book.sheetnames)}  # Excel keeps History for itself
    for number in count(1):
        ending = f" ({number})" if number > 1 else ""
        # Excel counts UTF-16 units.
        start = allowed.encode("utf-16-le")[: 2 * (_LONGEST_SHEET_NAME - len(ending))].decode("utf-16-le", "ignore")
        if (title := start.rstrip("' ") + ending).casefold() not in taken:
            break
    sheet: Worksheet = book.create_sheet(title)
    return sheet


def put(sheet: Worksheet, row: int, column: int, value: Value | None, style: dict[str, Any] | None = None) -> Any:
    cell: Any = sheet.cell(row, column)
    if style:
        restyle(cell, style)
    if isinstance(value, Percent):
        cell.value, cell.number_format = value.stored, "0.0#######%"
    elif isinstance(value, str | Unusable):
        cell.value = tidy(value.text if isinstance(value, Unusable) else value)
        cell.data_type = "s"
        if cell.value.startswith(("=", "+", "-", "@")):
            cell.quotePrefix = True
    elif value is not None:
        cell.value = value
    return cell


def put_run(
    sheet: Worksheet,
    row: int,
    column: int,
    formula: str | None,
    values: Sequence[Constant],
    style: Style | None = None,
) -> Any:
    """Write one of tcs's own formulas along a row, with a stored value for each cell."""
    stored_formulas.start_run(sheet, row, column, formula, values)
    return put(sheet, row, column, None, style)


def overwrite(
    sheet: Worksheet, row: int, column: int, value: Value | None, read: Container[tuple[int, int]] = ()
) -> Any:
    """Change one cell alone. A merge that covers it is split, and its cells that are `read` keep what they showed."""
    for merge in [merge for merge in sheet.merged_cells.ranges if (row, column) in merge.cells]:
        shared: Any = sheet.cell(merge.min_row, merge.min_col).value
        sheet.unmerge_cells(merge.coord)
        for at in merge.cells:
            if at in read:
                put(sheet, *at, shared)
    cell: Any = sheet.cell(row, column)
    cell.value = None
    return put(sheet, row, column, value)


def restyle(cell: Any, style: dict[str, Any]) -> None:
    """openpyxl hashes a style anew for each cell, which is most of the time that a large sheet takes to write."""
    known = _STYLE_NUMBERS.setdefault(cell.parent.parent, {})
    if id(style) in known:
        cell._style = cell._style or StyleArray()
        for name, number in known[id(style)].items():
            setattr(cell._style, name, number)
        return
    for name, value in style.items():
        setattr(cell, name, value)
    known[id(style)] = {f"{name}Id": getattr(cell._style, f"{name}Id") for name in style}


def flag(cell: Any, text: str, *, is_error: bool) -> None:
    """Colour a cell and add to its comment. An error's colour stays."""
    if is_error or not cell.comment:
        cell.fill, cell.font = fill(ERROR if is_error else WARNING), LABEL["font"]
    said = f"{cell.comment.text}\n\n{text}" if cell.comment else text
    cell.comment = Comment(said, "tcs", width=380, height=40 + 20 * (len(said) // 48 + said.count("\n")))


def set_widths(sheet: Worksheet, widths: Iterable[float], first: int = 1) -> None:
    for column, width in enumerate(widths, first):
        sheet.column_dimensions[column_letters(column)].width = width


def fit_to_page(sheet: Worksheet) -> None:
    """Make the sheet print one page wide."""
    properties: Any = sheet.sheet_properties.pageSetUpPr
    properties.fitToPage = True
    sheet.page_setup.orientation = "landscape"
    sheet.page_setup.fitToHeight = 0


def own_sheet(book: Workbook, name: str, title: str) -> Worksheet:
    """A sheet for people to read, which tcs skips when it reads the workbook."""
    sheet: Worksheet = book.create_sheet(name)
    put(sheet, 1, 1, f"{OWN_SHEET_MARK} {title}").font = Font(name=_FACE, size=12, bold=True, color="1F3552")
    sheet.sheet_view.showGridLines = False
    fit_to_page(sheet)
    return sheet


def put_table(
    sheet: Worksheet, top: int, title: str, header: Sequence[str], rows: Iterable[Sequence[Value | None]]
) -> int:
    """Write a titled table, and give the row for whatever comes next."""
    for column, heading in enumerate(header, 1):
        put(sheet, top, column, title if column == 1 else None, GROUP)
        put(sheet, top + 1, column, heading, CORNER if column == 1 else HEADER)
    row = top + 1
    for row, cells in enumerate(rows, top + 2):
        for column, value in enumerate(cells, 1):
            put(sheet, row, column, value, LABEL if column == 1 else ENTRY)
    return row + 2


def validation(sheet: Worksheet, title: str, prompt: str, refusal: str = "", **rule: Any) -> DataValidation:
    """With a `refusal`, whatever breaks the rule is refused in those words."""
    if refusal:
        rule |= {"showErrorMessage": True, "errorTitle": title[:32], "error": refusal[:255]}
    guide = DataValidation(
        allow_blank=True, showInputMessage=bool(prompt), promptTitle=title[:32], prompt=prompt[:255], **rule
    )
    sheet.add_data_validation(guide)
    return guide


def list_source(book: Workbook, choices: Sequence[object]) -> str:
    """What a drop-down list draws on. Excel takes only short lists inline, so a long one goes on a hidden sheet."""
    inline = ",".join(str(choice) for choice in choices)
    if len(inline) <= _LONGEST_INLINE_LIST and inline.count(",") == len(choices) - 1 and '"' not in inline:
        return f'"{inline}"'
    name = "tcs lists"
    if name not in book.sheetnames:
        own_sheet(book, name, "the choices of the longer drop-down lists").sheet_state = "hidden"
    sheet = book[name]
    column = sheet.max_column + 1
    for row, choice in enumerate(choices, 2):
        put(sheet, row, column, str(choice))
    letters = column_letters(column)
    return f"{formula_prefix(sheet)}${letters}$2:${letters}${len(choices) + 1}"


def formula_prefix(sheet: Worksheet) -> str:
    """How a formula names a sheet. It is always quoted, since a name such as 1982 or TL12 could be read otherwise."""
    return f"{quote_sheetname(sheet.title)}!"


def to_bytes(book: Workbook, showing: str) -> bytes:
    """The file, which opens at the sheet `showing`."""
    book[showing].sheet_state = "visible"
    book.active = book.sheetnames.index(showing)
    for sheet in book.worksheets:
        sheet.sheet_view.tabSelected = sheet.title == showing
        # Each setting of freeze_panes adds selections, and Excel allows only one for each pane.
        frozen_at = sheet.freeze_panes
        sheet.sheet_view.selection = [Selection()]
        sheet.freeze_panes = frozen_at
    buffer = io.BytesIO()
    _InMemoryWriter(book, _UndatedZip(buffer, "w")).save()
    return buffer.getvalue()


class _UndatedZip(zipfile.ZipFile):
    """An archive whose parts do not say when they were written."""

    def writestr(self, name: Any, data: Any, *_: Any, **__: Any) -> None:  # type: ignore[override]
        super().writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)


class _InMemoryWriter(ExcelWriter):
    """openpyxl's own writer puts each sheet in a temporary file, and so fails when some other disk is full."""

    def write_worksheet(self, ws: Any) -> None:
        ws._drawing = SpreadsheetDrawing()
        ws._drawing.charts, ws._drawing.images = ws._charts, ws._images
        writer: Any = WorksheetWriter(ws, io.BytesIO())
        writer.write()
        ws._rels = writer._rels
        # Some spreadsheets take an empty cell that is called a number for a 0.
        xml = _EMPTY_NUMBER.sub(b"/>", stored_formulas.with_runs(ws, writer.out.getvalue()))
        self._archive.writestr(ws.path[1:], xml)  # type: ignore[attr-defined]
        self.manifest.append(ws)


def to_undated_bytes(book: Workbook, first: str) -> bytes:
    """As `to_bytes`, but the same cells always give the same bytes."""
    book.properties.created = book.properties.modified = datetime(1982, 1, 1)
    return to_bytes(book, first)
