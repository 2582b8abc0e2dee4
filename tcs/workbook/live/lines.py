"""A line of the Working sheet, and the pieces that many formulas share."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Literal, NamedTuple

from tcs.support.figures import Amount, plain
from tcs.workbook.formats.formulas import Constant

# What stands in place of a figure that only tcs can give.
UNKNOWN = "tcs works this out"


class Line(NamedTuple):
    name: str
    formula: str = ""
    caption: str = ""  # a line with none is hidden
    kind: Literal["class", "fleet", "table", "heading"] = "class"  # the first has a cell for each class
    constants: Sequence[Constant] = ()  # a table's


def heading(caption: str) -> Line:
    return Line(caption, caption=caption, kind="heading")


def of_fleet(name: str, formula: str) -> Line:
    return Line(name, formula, kind="fleet")


def table(name: str, rows: Sequence[Mapping[str, Constant | Fraction]]) -> Iterator[Line]:
    """A line for each key of the rows, named as in `computers_tons`."""
    for key in rows[0]:
        values = [plain(value, 12) if isinstance(value := row[key], Fraction) else value for row in rows]
        yield Line(f"{name}_{key}", kind="table", constants=values)


def figure(amount: Amount) -> str:
    return f"{plain(amount, 12):.12f}".rstrip("0").rstrip(".")


def straight_line(rule: Callable[[int], Amount], name: str) -> str:
    """The formula for a rule that is so much, and so much more for each step of `name`."""
    start, step = rule(0), rule(1) - rule(0)
    return f"({name} * {figure(step)} {'-' if start < 0 else '+'} {figure(max(start, -start))})"


def tidy(formula: str) -> str:
    """The figure without the dust of binary arithmetic, which would turn an exact fit into a miss."""
    return f"ROUND({formula}, 7)"


def down(formula: str) -> str:
    return f"INT({tidy(formula)})"


def up(formula: str) -> str:
    return f"(0 - INT(0 - {tidy(formula)}))"


def looked_up(line: str, place: str, otherwise: str = "0") -> str:
    """A table's cell, where place 0 means that there is none."""
    return f"IF({place} > 0, {line}[{place}], {otherwise})"


def words_if(test: str, words: str) -> str:
    return f'IF({test}, {words}, "")'
