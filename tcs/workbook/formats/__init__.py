"""A file's bytes become a Book. The content decides the format, since names are often wrong."""

import io
import zipfile
from collections.abc import Callable
from dataclasses import replace
from importlib.util import find_spec

from tcs.support.files import MEGABYTE, check_size
from tcs.support.problems import InputError, Remedy, refuse
from tcs.workbook.formats.sheets import Book, damaged_file

SUFFIXES = (".xlsx", ".xlsm", ".xltx", ".ods", ".xls", ".csv", ".tsv")
MOST_UNPACKED_BYTES = 200 * MEGABYTE


def password_protected() -> InputError:
    return refuse("The file is protected by a password.", "Open it, and save a copy without the password.")


def open_book(data: bytes, text_is: str = "Ships", *, was_accepted: bool = False) -> Book:
    """The file's sheets. A text file has one, which takes the name `text_is`.

    `was_accepted` is for a file that is already stored, which must be read as the release that stored it did.
    """
    return replace(_open(data, text_is, was_accepted), was_accepted=was_accepted)


def _open(data: bytes, text_is: str, was_accepted: bool) -> Book:
    check_size(data, None)
    if not data.strip(b"\x00\t\n\r \xef\xbb\xbf\xfe\xff"):
        raise refuse("The file is empty.", "Save or copy it again, or start a new one.", remedy=Remedy.START_A_FLEET)
    if data.startswith(b"PK\x03\x04"):
        return _opened(_open_zip, data, was_accepted)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise password_protected()
        from tcs.workbook.formats import xls

        return _opened(xls.open_book, data, was_accepted)
    from tcs.workbook.formats import text

    return text.open_book(data, text_is)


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
        from tcs.workbook.formats import ods

        return ods.open_book(archive)
    from tcs.workbook.formats import xlsx

    return xlsx.open_book(archive)


def _opened(opener: Callable[[bytes], Book], data: bytes, was_accepted: bool) -> Book:
    try:
        return opener(data)
    except InputError:
        raise
    except Exception:  # each parser fails on a file that it does not know in ways of its own
        if not (was_accepted and find_spec("python_calamine")):
            raise damaged_file() from None
        from tcs.workbook.formats import fallback

        return fallback.open_book(data)
