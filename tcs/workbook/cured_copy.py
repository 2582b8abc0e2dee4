"""A copy of a workbook with a cure's cells changed, and as much of the player's own work as can be kept.

Saving with openpyxl would drop every formula's stored value, and tcs could not then read the copy.
"""

import io
import re
import zipfile
from collections.abc import Collection, Container, Mapping, Sequence
from typing import NamedTuple
from xml.dom.minidom import Document, Element, parseString
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError

from openpyxl.formula.tokenizer import TokenizerError
from openpyxl.formula.translate import Translator, TranslatorError
from openpyxl.utils.cell import coordinate_to_tuple, get_column_letter
from openpyxl.worksheet.worksheet import Worksheet

from tcs.fleet.findings import Edit
from tcs.fleet.scenario import Scenario
from tcs.support.figures import listed
from tcs.support.origin import address
from tcs.support.problems import InputError
from tcs.workbook import writer
from tcs.workbook.copies import copy_entry
from tcs.workbook.entry import Entry, entry_from_bytes
from tcs.workbook.fought_fleet import battle_sheets
from tcs.workbook.sheets import Sheet
from tcs.workbook.stored_formulas import CellAddress, Constant, dependents, stored_value, stored_values
from tcs.workbook.working_sheet import WORKING
from tcs.workbook.xlsx import sheet_parts

# Larger workbooks get a copy of their values, which is far quicker.
_MOST_XML_BYTES, _MOST_FORMULAS = 3_000_000, 2_000

_FORMULA_CELL = re.compile(
    r'<c r="([A-Z]+\d+)"([^<>]*)>(<f\b[^<>]*(?:/>|>[^<>]*</f>))(?:<v\b[^<>]*(?:/>|>[^<>]*</v>))?</c>'
)

_MOST_NAMED = 10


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
    working = (
        CellAddress(sheet, *at) for sheet, refresh in own.items() if refresh.rows is None for at in refresh.values
    )
    stale = dependents({place: _text(node) for place, node in formulas.items()}, {*changes, *ours, *working})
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


class Cured(NamedTuple):
    data: bytes
    suffix: str
    lacks: list[str]  # a sentence for each thing that the original had


def cured(entry: Entry, original: bytes, edits: Sequence[Edit], scenario: Scenario) -> Cured:
    """The original with only those cells changed, if that reads as it should. Otherwise a copy of its values."""
    entry = entry.under(scenario)
    edits = [*entry.solved_cells, *edits]
    book, sheets = copy_entry(entry, edits=edits)
    plain = writer.to_bytes(book, sheets[entry.ships.sheet].title)
    sheet = entry.ships.sheet
    changes = {CellAddress(sheet.name, *coordinate_to_tuple(cell.rpartition("!")[2])): value for cell, value in edits}
    merged = any(
        top <= at.row <= bottom and left <= at.column <= right
        for at in changes
        for top, left, bottom, right in sheet.merged
    )
    can_patch = not (merged or entry.book.blind or entry.ships.other_sheets)
    patch = patched(original, changes, _cells_read(entry), _own_formulas(entry, sheets)) if can_patch else None
    if patch and _read_alike(patch.data, plain, entry.file):
        cells = [address(*at) for at in patch.fixed]
        named = [*cells[:_MOST_NAMED], "others"] if cells[_MOST_NAMED:] else cells
        lacks = [f"The cure changed or fed the formula in {listed(named)}, which now holds a plain value."]
        return Cured(patch.data, patch.suffix, lacks if cells else [])
    if entry.book.separator:
        return Cured(plain, ".xlsx", [])
    return Cured(plain, ".xlsx", ["It holds values only, without any formulas, comments or formatting of yours."])


def _cells_read(entry: Entry) -> set[CellAddress]:
    """The cells that a verdict or a score depends on."""
    read = set()
    for table in filter(None, (entry.ships, entry.about.table)):
        layout = table.layout
        for place in (layout.label_place, *(record.origin.place for record in table.records)):
            read |= {CellAddress(table.sheet.name, *layout.position(line, place)) for line in layout.lines.values()}
    for sheets in battle_sheets(entry):
        read |= {CellAddress(sheet.name, *at) for sheet in sheets for at in sheet.read().cells}
    return read


def _own_formulas(entry: Entry, copies: Mapping[Sheet, Worksheet]) -> dict[str, Refresh]:
    """The new values of tcs's own formulas, from a copy that has had the cure, where it has the same rows."""
    ships, found = entry.ships, {}
    copy = copies[ships.sheet].parent
    assert copy is not None
    for sheet in (ships.sheet, *(each for each in entry.book.sheets if each.is_own and each.name == WORKING)):
        twin = copies.get(sheet) or (copy[WORKING] if WORKING in copy.sheetnames else None)
        column = ships.layout.label_place if sheet is ships.sheet else 1
        labels = {row: label for (row, at), label in sheet.read().cells.items() if at == column}
        values = stored_values(twin) if twin else {}
        alike = {
            at: value for at, value in values.items() if twin and twin.cell(at[0], column).value == labels.get(at[0])
        }
        found[sheet.name] = Refresh(ships.computed_lines if sheet is ships.sheet else None, alike)
    return found


def _read_alike(one: bytes, other: bytes, file: str) -> bool:
    try:
        fleets = [entry_from_bytes(data, file).fleet for data in (one, other)]
    except InputError:
        return False
    return [ship.design for ship in fleets[0].classes] == [ship.design for ship in fleets[1].classes]
