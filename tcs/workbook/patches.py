"""Changing some cells of a player's own .xlsx, and leaving the rest of the file as it is.

Saving with openpyxl would drop every formula's stored value, and tcs could not then read the copy.
"""

import io
import re
import zipfile
from collections.abc import Collection, Container, Mapping
from html import escape
from typing import NamedTuple
from xml.dom.minidom import Document, Element, parseString
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError

from openpyxl.formula.tokenizer import Token, Tokenizer, TokenizerError
from openpyxl.formula.translate import Translator, TranslatorError
from openpyxl.utils.cell import coordinate_to_tuple, get_column_letter, range_boundaries

from tcs.workbook.formula_language import Constant
from tcs.workbook.xlsx import sheet_parts

_LAST = 1_048_576
_UNTRACEABLE = ("INDIRECT(", "OFFSET(")
# Larger workbooks get a copy of their values, which is far quicker.
_MOST_XML_BYTES, _MOST_FORMULAS = 3_000_000, 2_000

_FORMULA_CELL = re.compile(
    r'<c r="([A-Z]+\d+)"([^<>]*)>(<f\b[^<>]*(?:/>|>[^<>]*</f>))(?:<v\b[^<>]*(?:/>|>[^<>]*</v>))?</c>'
)


def stored_value(value: Constant) -> tuple[str, str]:
    """The type attribute of a formula's cell that has this value, and the value's element."""
    if isinstance(value, str):
        return ' t="str"', f"<v>{escape(value, quote=False)}</v>"
    return ' t="b"' if isinstance(value, bool) else "", f"<v>{value:.15g}</v>"


class CellAddress(NamedTuple):
    sheet: str
    row: int
    column: int


class _Area(NamedTuple):
    sheet: str  # case-folded
    rows: range
    columns: range

    def holds(self, place: CellAddress) -> bool:
        return place.row in self.rows and place.column in self.columns and place.sheet.casefold() == self.sheet


def _areas_used(sheet: str, formula: str) -> list[_Area] | None:
    """The cells that a formula on this sheet reads. None if that cannot be told, as with a defined name."""
    areas = []
    try:
        for token in Tokenizer(f"={formula}").items:
            if token.value.upper().endswith(_UNTRACEABLE):
                return None
            if token.subtype == Token.RANGE:
                prefix, _, cells = token.value.rpartition("!")
                if ":" in prefix or cells.isalpha():  # a run of sheets, or a name that looks like a column
                    return None
                left, top, right, bottom = range_boundaries(cells)
                name = prefix.removeprefix("'").removesuffix("'").replace("''", "'") or sheet
                rows, columns = range(top or 1, (bottom or _LAST) + 1), range(left or 1, (right or _LAST) + 1)
                areas.append(_Area(name.casefold(), rows, columns))
    except (TokenizerError, ValueError, IndexError):
        return None
    return areas


def dependents(
    formulas: Mapping[CellAddress, str], changed: Collection[CellAddress], changed_sheets: Collection[str] = ()
) -> set[CellAddress]:
    """The formulas that read, or may read, a changed cell or sheet, directly or through others."""
    whole = {sheet.casefold() for sheet in changed_sheets}
    waiting = {place: _areas_used(place.sheet, formula) for place, formula in formulas.items() if place not in changed}
    found, latest = set[CellAddress](), set(changed)
    while latest:
        latest = {
            place
            for place, areas in waiting.items()
            if areas is None or any(area.sheet in whole or any(map(area.holds, latest)) for area in areas)
        }
        found |= latest
        waiting = {place: areas for place, areas in waiting.items() if place not in latest}
    return found


class Refresh(NamedTuple):
    """A sheet's formulas that are tcs's own. One with no value here is left for the spreadsheet to work out."""

    rows: Container[int] | None  # None for all
    values: Mapping[tuple[int, int], Constant]


class Patch(NamedTuple):
    data: bytes
    fixed: list[CellAddress]  # the formulas that are now plain values
    suffix: str  # Excel refuses a file whose name and content disagree about macros


def patched(
    data: bytes,
    changes: Mapping[CellAddress, Constant | None],
    must_hold_values: Collection[CellAddress],
    own: Mapping[str, Refresh],
) -> Patch | None:
    """The workbook with these cells changed. None if it is not an .xlsx file that can safely be patched.

    A formula that reads a changed cell loses its stored value, so that a spreadsheet works it out again. But one in
    `must_hold_values` keeps its value and loses its formula. `own` is by sheet.
    """
    try:
        return _patched(zipfile.ZipFile(io.BytesIO(data)), changes, must_hold_values, own)
    except (zipfile.BadZipFile, LookupError, ValueError, ExpatError, ParseError, TokenizerError, TranslatorError):
        return None


def _patched(
    archive: zipfile.ZipFile,
    changes: Mapping[CellAddress, Constant | None],
    must_hold_values: Collection[CellAddress],
    own: Mapping[str, Refresh],
) -> Patch | None:
    members, parts = {name: archive.read(name) for name in archive.namelist()}, sheet_parts(archive)
    members |= {parts[sheet]: _refreshed(members[parts[sheet]], refresh) for sheet, refresh in own.items()}
    parts = {sheet: part for sheet, part in parts.items() if sheet not in own or own[sheet].rows is not None}
    changed_sheets = {place.sheet for place in changes}
    parts = {
        sheet: part
        for sheet, part in parts.items()
        if sheet in changed_sheets or re.search(rb"<(\w+:)?f[ >]", members[part])
    }
    if sum(len(members[part]) for part in parts.values()) > _MOST_XML_BYTES:
        return None
    documents = {sheet: parseString(members[part]) for sheet, part in parts.items()}
    formulas = {
        place: node for sheet, document in documents.items() for place, node in _formulas(sheet, document).items()
    }
    ours = {place for place in formulas if place.sheet in own and place.row in (own[place.sheet].rows or ())}
    formulas = {place: node for place, node in formulas.items() if place not in ours}
    if len(formulas) > _MOST_FORMULAS:
        return None
    whole_sheets = [sheet for sheet, refresh in own.items() if refresh.rows is None]
    stale = dependents({place: _text(node) for place, node in formulas.items()}, {*changes, *ours}, whole_sheets)
    fixed = sorted(place for place in formulas if place in changes or (place in stale and place in must_hold_values))
    if any(node.getAttribute("t") in ("array", "dataTable") for node in formulas.values()) and (fixed or stale):
        return None
    for place in {*stale, *fixed}:
        cell = _cell(documents[place.sheet], place)
        for node in _children(cell, "f" if place in fixed else "v"):
            cell.removeChild(node)
        if place not in fixed and cell.hasAttribute("t"):
            cell.removeAttribute("t")
    for place, value in changes.items():
        _set(documents[place.sheet], _cell(documents[place.sheet], place), value)
    for document in documents.values():
        _drop_repeated_selections(document)
    members |= {parts[sheet]: document.toxml(encoding="utf-8") for sheet, document in documents.items()}
    has_macros = b"macroEnabled.main" in members.get("[Content_Types].xml", b"")
    return Patch(_zipped(members), fixed, ".xlsm" if has_macros else ".xlsx")


def _refreshed(part: bytes, refresh: Refresh) -> bytes:
    def cell(found: re.Match[str]) -> str:
        at = coordinate_to_tuple(found[1])
        if refresh.rows is not None and at[0] not in refresh.rows:
            return found[0]
        kind, stored = stored_value(refresh.values[at]) if at in refresh.values else ("", "")
        attributes = re.sub(r' t="\w+"', "", found[2])
        return f'<c r="{found[1]}"{attributes}{kind}>{found[3]}{stored}</c>'

    return _FORMULA_CELL.sub(cell, part.decode("utf-8")).encode("utf-8")


def _drop_repeated_selections(document: Document) -> None:
    """Excel allows one selection for each pane. The Ships sheets that release 2.0 wrote have more."""
    for view in document.getElementsByTagNameNS("*", "sheetView"):
        selections = _children(view, "selection")
        last_of_each_pane = {selection.getAttribute("pane"): selection for selection in selections}
        for selection in selections:
            if selection not in last_of_each_pane.values():
                view.removeChild(selection)


def _children(node: Element, name: str) -> list[Element]:
    return [child for child in node.childNodes if isinstance(child, Element) and child.localName == name]


def _text(node: Element) -> str:
    return "".join(child.nodeValue or "" for child in node.childNodes)


def _formulas(sheet: str, document: Document) -> dict[CellAddress, Element]:
    """A sheet's formulas. Each shared one is written out in full, so that any of them can be taken away."""
    found, shared = {}, dict[str, Translator]()
    for cell in document.getElementsByTagNameNS("*", "c"):
        for node in _children(cell, "f"):
            found[CellAddress(sheet, *coordinate_to_tuple(at := cell.getAttribute("r")))] = node
            if node.getAttribute("t") != "shared":
                continue
            if _text(node):
                shared[node.getAttribute("si")] = Translator(f"={_text(node)}", at)
            else:
                node.appendChild(document.createTextNode(shared[node.getAttribute("si")].translate_formula(at)[1:]))
            for name in filter(node.hasAttribute, ("t", "si", "ref")):
                node.removeAttribute(name)
    return found


def _new(document: Document, parent: Element, name: str) -> Element:
    return document.createElementNS(parent.namespaceURI, f"{parent.prefix}:{name}" if parent.prefix else name)


def _cell(document: Document, place: CellAddress) -> Element:
    """The cell at a place, which is added if the sheet has none there."""
    node = document.getElementsByTagNameNS("*", "sheetData")[0]
    steps = (("row", str(place.row), (place.row,)), ("c", f"{get_column_letter(place.column)}{place.row}", place[1:]))
    for name, reference, wanted in steps:
        later = next((child for child in _children(node, name) if _position(child) >= wanted), None)
        if later is None or _position(later) != wanted:
            added = _new(document, node, name)
            added.setAttribute("r", reference)
            node.insertBefore(added, later)
            later = added
        node = later
    return node


def _position(node: Element) -> tuple[int, ...]:
    reference = node.getAttribute("r")
    return (int(reference),) if node.localName == "row" else coordinate_to_tuple(reference)


def _set(document: Document, cell: Element, value: Constant | None) -> None:
    for child in list(cell.childNodes):
        cell.removeChild(child)
    if cell.hasAttribute("t"):
        cell.removeAttribute("t")
    if value is None:
        return
    holder = cell
    if isinstance(value, str):
        cell.setAttribute("t", "inlineStr")
        holder = cell.appendChild(_new(document, cell, "is"))
    holder.appendChild(_new(document, cell, "t" if isinstance(value, str) else "v")).appendChild(
        document.createTextNode(str(value))
    )


def _zipped(members: Mapping[str, bytes]) -> bytes:
    """The file, without Excel's list of formulas, which it would find wrong and can make again.

    A template becomes a workbook, since Excel refuses an .xlsx that says it is one.
    """
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            if name.endswith((".rels", "[Content_Types].xml")):
                content = re.sub(rb"<[^<>]*calcChain[^<>]*/>", b"", content)
                content = content.replace(b"spreadsheetml.template.main", b"spreadsheetml.sheet.main")
                content = content.replace(b"template.macroEnabled.main", b"sheet.macroEnabled.main")
            if not name.endswith("calcChain.xml"):
                archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
