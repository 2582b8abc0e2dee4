"""Exact figures as text. This is the only place where anything is rounded for show."""

from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction

Amount = Fraction | int


def _scaled(value: Amount, places: int) -> int:
    """The size of `value` in units of its last decimal place, halves rounded up."""
    scale: int = 10**places
    return (2 * abs(value.numerator) * scale + value.denominator) // (2 * value.denominator)


def fixed(value: Amount, places: int) -> str:
    """A figure with exactly `places` decimals: `1,234.50`."""
    scaled = _scaled(value, places)
    whole, rest = divmod(scaled, 10**places)
    sign = "-" if value < 0 and scaled else ""
    return f"{sign}{whole:,}.{rest:0{places}d}" if places else f"{sign}{whole:,}"


def number(value: Amount, places: int = 3) -> str:
    """A figure with at most `places` decimals, or enough to keep it from reading as a whole number that it is not.

    The rules' thresholds are whole numbers, such as 0 tons left, plant 1 and 100% of fuel. With `places` 0, a whole
    number is what was asked for, and only a reading of 0 is avoided.
    """
    if value.denominator == 1:
        return f"{value.numerator:,}"
    while not _scaled(value, places) or (places and not _scaled(value, places) % 10**places):
        places += 1
    text = fixed(value, places)
    return text.rstrip("0").rstrip(".") if places else text


def mcr(value: Amount, places: int = 3) -> str:
    return f"MCr{number(value, places)}"


def tons(value: Amount) -> str:
    return f"{number(value)} t"


def percent(share: Amount, places: int = 2) -> str:
    """A share of one as a percentage."""
    return f"{number(share * 100, places)}%"


def places_to_tell_apart(values: Iterable[Amount], least: int = 2) -> int:
    """The fewest decimals at which unequal values print unequal."""
    distinct = set(values)
    places = least
    while len({fixed(value, places) for value in distinct}) < len(distinct):
        places += 1
    return places


def plain(value: Amount, places: int = 6) -> int | float:
    """A number for JSON or a spreadsheet cell."""
    rounded = Fraction(_scaled(value, places), 10**places) * (-1 if value < 0 else 1)
    return rounded.numerator if rounded.denominator == 1 else float(rounded)


def exact(value: Fraction) -> str:
    """A fraction as `3/8`, however long. Python's own `str` refuses a whole number of over 4,300 digits."""
    above, below = (f"{Decimal(part):f}" for part in value.as_integer_ratio())
    return above if below == "1" else f"{above}/{below}"


def counted(count: Amount, one: str, many: str = "") -> str:
    """A count and its noun: `1 battery`, `2 batteries`."""
    return f"{number(count)} {one if count == 1 else many or one + 's'}"


def listed(items: Iterable[object], conjunction: str = "and") -> str:
    """The items as a list in words: `a, b and c`."""
    words = [str(item) for item in items]
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}" if len(words) > 1 else "".join(words)


def sentence(text: str) -> str:
    """`text` with a capital first letter and the rest untouched."""
    return text[:1].upper() + text[1:]


def clipped(text: str, most: int = 60) -> str:
    """`text`, cut to `most` characters if it is longer, with dots to show the cut."""
    return text if len(text) <= most else f"{text[: most - 3]}..."


def number_ranges(numbers: Iterable[int]) -> str:
    """Whole numbers as runs: `1-3, 7`."""
    runs: list[list[int]] = []
    for each in sorted(numbers):
        if runs and each == runs[-1][-1] + 1:
            runs[-1].append(each)
        else:
            runs.append([each])
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
