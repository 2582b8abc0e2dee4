"""What a cell's number format makes of its value: a date, a percentage, or something else altogether."""

import datetime
import operator
import re
from functools import lru_cache

from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format

from tcs.workbook.formats.sheets import Disguised, Percent, Unusable, Value, as_shown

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
