"""A file's bytes become a Book. The content decides the format, since names are often wrong."""

import csv
import io
import re
import zipfile
from collections.abc import Callable, Iterator
from itertools import islice

from tcs.support.files import MEGABYTE, check_size
from tcs.support.problems import InputError, Remedy, refuse
from tcs.support.text import decode
from tcs.workbook.sheets import Book, damaged_file, sheet_of

SUFFIXES = (".xlsx", ".xlsm", ".xltx", ".ods", ".xls", ".csv", ".tsv")
MOST_UNPACKED_BYTES = 200 * MEGABYTE

_SEPARATORS = "\t;,|"


def password_protected() -> InputError:
    return refuse("The file is protected by a password.", "Open it, and save a copy without the password.")


def open_book(data: bytes, text_is: str = "Ships") -> Book:
    """The file's sheets. A text file has one, which takes the name `text_is`."""
    check_size(data, None)
    if not data.strip(b"\x00\t\n\r \xef\xbb\xbf\xfe\xff"):
        raise refuse("The file is empty.", "Save or copy it again, or start a new one.", remedy=Remedy.START_A_FLEET)
    if data.startswith(b"PK\x03\x04"):
        return _opened(_open_zip, data)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise password_protected()
        from tcs.workbook import xls

        return _opened(xls.open_book, data)

    return _open_text(data, text_is)


def _open_zip(data: bytes) -> Book:
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except zipfile.BadZipFile:
        raise damaged_file() from None
    if sum(member.file_size for member in archive.infolist()) > MOST_UNPACKED_BYTES:
        raise refuse(
            f"Unpacked, the file is over the limit of {MOST_UNPACKED_BYTES // MEGABYTE} MB.",
            "Copy the fleet's cells into a new workbook.",
        )
    if any(member.flag_bits & 1 for member in archive.infolist()):
        raise password_protected()
    names = archive.namelist()
    if "encrypted-package" in names or (
        "META-INF/manifest.xml" in names and b"encryption-data" in archive.read("META-INF/manifest.xml")
    ):
        raise password_protected()
    if "content.xml" in names:
        from tcs.workbook import ods

        return ods.open_book(archive)
    from tcs.workbook import xlsx

    return xlsx.open_book(archive)


def _opened(opener: Callable[[bytes], Book], data: bytes) -> Book:
    try:
        return opener(data)
    except InputError:
        raise
    except Exception:  # each parser fails on a file that it does not know in ways of its own
        raise damaged_file() from None


def _open_text(data: bytes, sheet_name: str) -> Book:
    if data.startswith(b"%PDF"):
        raise damaged_file()
    text, encoding_note = decode(data)
    start = text[:65_536]
    if len(re.findall("[\x00-\x08\x0e-\x19]", start)) * 50 > len(start) or start.lstrip().startswith("<"):
        raise damaged_file()
    # Excel does not show a "sep=;" line, so it does not count as a row.
    if declared := re.match(r'"?sep=(.)"?[ \t]*(\r\n?|\n)', text):
        text, separator = text[declared.end() :], declared[1]
    else:
        separator = max(_SEPARATORS, key=lambda candidate: _rows_split_by(start, candidate))
    sheet = sheet_of(sheet_name, _rows(text, separator))
    return Book([sheet], separator, notes=(encoding_note,) if encoding_note else ())


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)


def _rows_split_by(text: str, separator: str) -> int:
    return sum(len(row) > 1 for row in islice(_rows(text, separator), 200))
