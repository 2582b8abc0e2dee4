""".xlsx and .xlsm, transitional or strict, read straight from the XML, and what a number format makes of a value.

openpyxl's own reader shows either formulas or their stored values, does not know strict files, and rejects a whole
workbook for one odd filter, margin or style. This looks only at cells, number formats, merges and hidden lines.
"""

import datetime
import operator
import posixpath
import re
import zipfile
from collections.abc import Iterator
from functools import lru_cache, partial
from typing import IO, NamedTuple
from urllib.parse import unquote
from xml.etree.ElementTree import Element, iterparse, parse

from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format
from openpyxl.utils.cell import coordinate_to_tuple, range_boundaries
from openpyxl.utils.escape import unescape

from tcs.workbook.sheets import Book, Cell, Disguised, Percent, Sheet, Unusable, Value, as_shown, joined_runs

# A file does not spell out its built-in formats, and openpyxl leaves out the East Asian and Thai ones.
BUILT_IN = {
    **BUILTIN_FORMATS,
    **dict.fromkeys((*range(27, 37), *range(50, 59), *range(71, 82)), "yyyy-mm-dd"),
    67: "0%",
    68: "0.00%",
}
_TOKEN = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]|(?i:general)|[#0?][#0?,.]*|\.[#0?][#0?,]*|.', re.DOTALL)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=) *(-?\d+\.?\d*)\]")
_TESTS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq, "<>": operator.ne}

Section = list[str]  # the tokens between two semicolons

_LAST_ROW, _LAST_COLUMN = 1_048_576, 16_384
_row_and_column = lru_cache(maxsize=4_096)(coordinate_to_tuple)


@lru_cache(maxsize=4_096, typed=True)
def formatted_number(stored: float, code: str) -> Value | Disguised:
    """The value of a cell that stores this number under this format."""
    if code == "General":
        return stored
    if is_date_format(code):
        return _date(stored)
    section = _section_for(stored, _sections(code))
    value = Percent(stored) if "%" in section else stored
    if "/" in section or "E" in section or "e" in section:  # a fraction or a power of ten
        return value
    return as_shown(value, _shown(abs(stored), section))


def formatted_text(stored: str, code: str) -> Value | Disguised:
    """The value of a cell that stores this text. Only a format's fourth section can leave the text out."""
    sections = _sections(code)
    if len(sections) < 4 or "@" in sections[3] or "general" in map(str.lower, sections[3]):
        return stored
    return Disguised(stored, _shown(0, sections[3]))


def _date(serial: float) -> Unusable:
    try:
        return Unusable("date", str(datetime.date(1899, 12, 30) + datetime.timedelta(days=serial)))
    except (OverflowError, ValueError):
        return Unusable("date", str(serial))


@lru_cache(maxsize=256)
def _sections(code: str) -> list[Section]:
    sections: list[Section] = [[]]
    for token in _TOKEN.findall(code or "General"):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return sections


def _section_for(number: float, sections: list[Section]) -> Section:
    """The section that shows the number. Unless they say otherwise, they are for positive, negative and zero."""
    usual_conditions = [(">" if len(sections) > 2 else ">=", "0"), ("<", "0")]
    for section, usual in zip(sections[:-1], usual_conditions, strict=False):
        test, limit = next((found.groups() for token in section if (found := _CONDITION.fullmatch(token))), usual)
        if _TESTS[test](number, float(limit)):
            return section
    return sections[:3][-1]


def _shown(number: float, section: Section) -> str:
    """Roughly what a section shows for a number: its digits and words, without the padding."""
    number *= 100 ** min(section.count("%"), 3)
    pieces, has_digits = [], False
    for token in section:
        if token.lower() in ("general", "@"):
            pieces.append(f"{number:.15g}")
        elif re.match(r"\.?[#0?]", token):
            digits = token.rstrip(",")  # each comma at the end divides by a thousand
            decimals = min(len(digits.partition(".")[2]), 30)
            scaled = number / 1_000 ** min(len(token) - len(digits), 9)
            pieces.append("" if has_digits else f"{scaled:.{decimals}f}")
            has_digits = True
        elif token[0] not in "[_*":
            pieces.append(token.removeprefix("\\").strip('"'))
    return "".join(pieces).strip()


class _Link(NamedTuple):
    """A relationship: one part of the file naming another."""

    kind: str  # such as "worksheet" or "styles"
    part: str


class _Package:
    """The parts of a workbook, found by their relationships. Their names have no case."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._members = {name.replace("\\", "/").casefold(): name for name in archive.namelist()}

    def member(self, part: str) -> str:
        return self._members[unquote(part).casefold()]

    def open(self, part: str) -> IO[bytes]:
        return self._archive.open(self.member(part))

    def root(self, part: str) -> Element:
        return parse(self.open(part)).getroot()

    def links(self, part: str) -> dict[str, _Link]:
        """A part's relationships, by their ids. The part "" is the file itself."""
        folder, name = posixpath.split(part)
        links = {}
        for link in self.root(posixpath.join(folder, "_rels", f"{name}.rels")):
            target = posixpath.normpath(posixpath.join(folder, link.get("Target", "").replace("\\", "/")))
            links[link.get("Id", "")] = _Link(link.get("Type", "").rpartition("/")[2], target.lstrip("/"))
        return links


def _name(node: Element) -> str:
    """An element's name without its namespace, which differs between transitional and strict files."""
    return node.tag.rpartition("}")[2]


def _text(node: Element) -> str:
    """A string's text, without any phonetic guide."""
    runs = []
    for child in node:
        if _name(child) == "t":
            runs.append((child.text or "", False))
        elif _name(child) == "r":
            align = child.find("{*}rPr/{*}vertAlign")
            runs.append((child.findtext("{*}t") or "", align is not None and align.get("val") != "baseline"))
    text = joined_runs(runs)
    return unescape(text) if "_x" in text else text


class _Strings:
    """The shared strings, read only as far as they are needed."""

    def __init__(self, package: _Package, part: str) -> None:
        self._known: list[str] = []
        self._unread = self._read(package, part)

    @staticmethod
    def _read(package: _Package, part: str) -> Iterator[str]:
        for _, node in iterparse(package.open(part)):
            if _name(node) == "si":
                yield _text(node)
                node.clear()

    def __getitem__(self, index: int) -> str:
        while len(self._known) <= index:
            self._known.append(next(self._unread))
        return self._known[index]


def _number_formats(styles: Element) -> dict[str, str]:
    """The format code of each style, by the style's number as a cell gives it."""
    codes = {str(number): code for number, code in BUILT_IN.items()}
    codes |= {each.get("numFmtId", ""): each.get("formatCode", "") for each in styles.iterfind("{*}numFmts/{*}numFmt")}
    cell_styles = enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
    return {str(number): codes.get(style.get("numFmtId", "0"), "General") for number, style in cell_styles}


def _main_part(package: _Package) -> str:
    return next(link.part for link in package.links("").values() if link.kind == "officeDocument")


def _worksheets(package: _Package) -> Iterator[tuple[Element, str]]:
    """Each worksheet's entry in the workbook, and its part."""
    main = _main_part(package)
    links = package.links(main)
    for sheet in package.root(main).iterfind("{*}sheets/{*}sheet"):
        link = links.get(next((value for key, value in sheet.attrib.items() if key.endswith("}id")), ""))
        if link and link.kind == "worksheet":
            yield sheet, link.part


def sheet_parts(archive: zipfile.ZipFile) -> dict[str, str]:
    """The member of the archive that holds each worksheet, by the sheet's name."""
    package = _Package(archive)
    return {sheet.get("name", ""): package.member(part) for sheet, part in _worksheets(package)}


def open_book(archive: zipfile.ZipFile) -> Book:
    package = _Package(archive)
    parts = {link.kind: link.part for link in package.links(_main_part(package)).values()}
    strings = _Strings(package, parts.get("sharedStrings", "xl/sharedStrings.xml"))
    formats = _number_formats(package.root(parts["styles"])) if "styles" in parts else {}
    sheets = []
    for sheet, part in _worksheets(package):
        source = partial(_cells, package, part, strings, formats)
        sheets.append(Sheet(sheet.get("name", ""), source, sheet.get("state", "visible") != "visible"))
    return Book(sheets)


def _cells(package: _Package, part: str, strings: _Strings, formats: dict[str, str], sheet: Sheet) -> Iterator[Cell]:
    """A sheet's cells. Its merges and hidden lines are put on `sheet` as they are met."""
    row = 0
    for _, node in iterparse(package.open(part)):
        if not node.tag.endswith(("row", "col", "mergeCell")):
            continue
        name = _name(node)
        if name == "row":
            row, column = int(float(node.get("r", row + 1))), 0
            if _is_hidden(node, "ht"):
                sheet.hidden_rows.append(range(row, row + 1))
            for cell in (child for child in node if _name(child) == "c"):
                its_row, column = _row_and_column(cell.attrib["r"]) if cell.get("r") else (row, column + 1)
                if len(cell):
                    yield its_row, column, _value(cell, strings, formats.get(cell.get("s", "0"), "General"))
            node.clear()
        elif name == "col" and _is_hidden(node, "width"):
            sheet.hidden_columns.append(range(int(node.attrib["min"]), int(node.attrib["max"]) + 1))
        elif name == "mergeCell":
            left, top, right, bottom = range_boundaries(node.attrib["ref"])
            sheet.merged.append((top or 1, left or 1, bottom or _LAST_ROW, right or _LAST_COLUMN))


def _is_hidden(line: Element, size: str) -> bool:
    """Whether a row or a column is hidden, or has been squeezed to nothing."""
    return line.get("hidden") in ("1", "true") or line.get(size, "").partition(".")[0] == "0"


def _value(cell: Element, strings: _Strings, number_format: str) -> Value | Disguised | None:
    kind, children = cell.get("t", "n"), {_name(child): child for child in cell}
    if "is" in children:
        return formatted_text(_text(children["is"]), number_format)
    stored = children["v"].text if "v" in children else None
    if not stored:
        # A formula whose result is empty text has the type "str" and no value.
        is_uncalculated = "f" in children and kind != "str"
        return Unusable("formula", f"={children['f'].text or '...'}") if is_uncalculated else None
    if kind == "n":
        return formatted_number(int(stored) if stored.isdecimal() else float(stored), number_format)
    if kind == "b":
        return stored in ("1", "true")
    if kind in ("e", "d"):
        return Unusable("error" if kind == "e" else "date", stored)
    return formatted_text(strings[int(stored)] if kind == "s" else stored, number_format)
