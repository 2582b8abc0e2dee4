"""CSV and TSV: the Ships sheet alone."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

from tcs.support.text import decode
from tcs.workbook.formats.sheets import Book, damaged_file, sheet_of

_SEPARATORS = "\t;,|"


def open_book(data: bytes, sheet_name: str) -> Book:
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
