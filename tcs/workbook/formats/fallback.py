"""Whatever the other readers reject, such as .xlsb and strict .xlsx, through calamine. It sees values alone."""

import io

from python_calamine import CalamineError, CalamineWorkbook, PasswordError

from tcs.workbook.formats import password_protected
from tcs.workbook.grid import Book, Unusable, Value, damaged_file, sheet_of


def open_book(data: bytes) -> Book:
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [
            sheet_of(
                name,
                [[_value(v) for v in row] for row in book.get_sheet_by_name(name).to_python(skip_empty_area=False)],
            )
            for name in book.sheet_names
        ]
    except PasswordError:
        raise password_protected() from None
    except (CalamineError, OSError):
        raise damaged_file() from None
    return Book(sheets, blind=True)


def _value(value: object) -> Value:
    return value if isinstance(value, str | int | float) else Unusable("date", str(value))
