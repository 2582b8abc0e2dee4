"""Formulas that are written once, and then both spelt for a spreadsheet and worked out here for their stored values.

A formula is a Python expression of spreadsheet functions, such as `IF(tons < 100, 0, tons * 2) & " t"`. A name in it is
a line of the Working sheet. `line[n]` is that line's nth cell, `ALL(line)` the whole of it, and `DOWN(first, last)` one
class's cells on a run of lines. Only functions that Excel 2010, LibreOffice and Google Sheets share are here.
"""

import ast
import math
import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache
from typing import Any, Literal, NamedTuple, Protocol

from tcs.support.figures import Amount, plain
from tcs.workbook.stored_formulas import Constant

# What stands in place of a figure that only tcs can give.
UNKNOWN = "tcs works this out"


class Cells(Protocol):
    """What names stand for, in one column: addresses when a formula is spelt, and values when it is worked out."""

    def one(self, name: str) -> Any: ...
    def all(self, name: str) -> Any: ...
    def down(self, first: str, last: str) -> Any: ...


def as_text(value: Constant) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    return value if isinstance(value, str) else f"{value:.15g}"


def _ranked(value: Constant) -> tuple[int, Any]:
    """A spreadsheet ignores case, and ranks any number below any text, and any text below TRUE and FALSE."""
    return (1, value.lower()) if isinstance(value, str) else (2 if isinstance(value, bool) else 0, value)


def _is_number(value: object) -> bool:
    return type(value) in (int, float)


def _numbers(values: Sequence[Any]) -> list[float]:
    return [each for value in values for each in (value if isinstance(value, list) else [value]) if _is_number(each)]


def _match(wanted: Constant, among: list[Constant], kind: int) -> int:
    if kind:
        return max(place for place, each in enumerate(among, 1) if _is_number(each) and float(each) <= float(wanted))
    return [_ranked(each) for each in among].index(_ranked(wanted)) + 1


def _index(among: list[Constant], place: int) -> Constant:
    if place < 1:  # a spreadsheet would give the whole line, so no formula may ask for this
        raise AssertionError("INDEX was asked for cell 0.")
    return among[int(place) - 1]


def _round(value: float, places: int) -> float:
    """A spreadsheet rounds a half away from zero, and looks at only fifteen digits."""
    scaled = float(f"{abs(value) * 10**places:.15g}")
    return math.copysign(math.floor(scaled + 0.5) / float(10**places), value) + 0


_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "AND": lambda *tests: all(tests),
    "OR": lambda *tests: any(tests),
    "NOT": operator.not_,
    "ISNUMBER": _is_number,
    "N": lambda value: 0 if isinstance(value, str) else +value,
    "INT": math.floor,
    "MOD": operator.mod,
    "ROUND": _round,
    "MAX": lambda *values: max(_numbers(values), default=0),
    "MIN": lambda *values: min(_numbers(values), default=0),
    "SUM": lambda *values: sum(_numbers(values)),
    "COUNT": lambda *values: len(_numbers(values)),
    "SMALL": lambda values, place: sorted(_numbers([values]))[int(place) - 1],
    "MATCH": _match,
    "LEN": lambda text: len(as_text(text)),
    "LEFT": lambda text, length: as_text(text)[: int(length)],
    "MID": lambda text, start, length: as_text(text)[int(start) - 1 :][: int(length)],
    "FIND": lambda wanted, text: as_text(text).index(wanted) + 1,
    "TRIM": lambda text: " ".join(filter(None, as_text(text).split(" "))),
    "LOWER": lambda text: as_text(text).lower(),
    "UPPER": lambda text: as_text(text).upper(),
    "REPT": operator.mul,
    "SUBSTITUTE": lambda text, old, new: as_text(text).replace(old, new),
    "VALUE": float,
}
# Each operator as it is spelt, how tightly it binds, and what it does.
_OPERATORS: dict[type, tuple[str, int, Callable[[Any, Any], Any]]] = {
    ast.Pow: ("^", 5, operator.pow),
    ast.Mult: ("*", 4, lambda a, b: (+a) * (+b)),
    ast.Div: ("/", 4, operator.truediv),
    ast.Add: ("+", 3, lambda a, b: (+a) + (+b)),
    ast.Sub: ("-", 3, operator.sub),
    ast.BitAnd: ("&", 2, lambda a, b: as_text(a) + as_text(b)),
    ast.Eq: ("=", 1, lambda a, b: _ranked(a) == _ranked(b)),
    ast.NotEq: ("<>", 1, lambda a, b: _ranked(a) != _ranked(b)),
    ast.Lt: ("<", 1, lambda a, b: _ranked(a) < _ranked(b)),
    ast.LtE: ("<=", 1, lambda a, b: _ranked(a) <= _ranked(b)),
    ast.Gt: (">", 1, lambda a, b: _ranked(a) > _ranked(b)),
    ast.GtE: (">=", 1, lambda a, b: _ranked(a) >= _ranked(b)),
}


@cache
def _parsed(formula: str) -> ast.expr:
    return ast.parse(f"({formula})", mode="eval").body


def _spelt(node: ast.expr, cells: Cells, binding: int = 0) -> str:
    match node:
        case ast.Name(name):
            return str(cells.one(name))
        case ast.Constant(str(text)):
            return '"' + text.replace('"', '""') + '"'
        case ast.Constant(int(figure) | float(figure)):
            return as_text(figure)
        case ast.BinOp(left, sign, right) | ast.Compare(left, [sign], [right]):
            symbol, own, _ = _OPERATORS[type(sign)]
            text = _spelt(left, cells, own) + symbol + _spelt(right, cells, own + 1)
            return f"({text})" if own < binding else text
        case ast.Subscript(ast.Name(name), place):
            return f"INDEX({cells.all(name)},1,{_spelt(place, cells)})"
        case ast.Call(ast.Name("ALL"), [ast.Name(name)]):
            return str(cells.all(name))
        case ast.Call(ast.Name("DOWN"), [ast.Name(first), ast.Name(last)]):
            return str(cells.down(first, last))
        case ast.Call(ast.Name(function), arguments) if function in (*_FUNCTIONS, "IF", "IFERROR"):
            return f"{function}({','.join(_spelt(each, cells) for each in arguments)})"
    raise NotImplementedError(ast.unparse(node))


def _worker(node: ast.expr) -> Callable[[Cells], Any]:
    """A function that works the formula out."""
    match node:
        case ast.Name(name):
            return lambda cells: cells.one(name)
        case ast.Constant(constant):
            return lambda _: constant
        case ast.BinOp(left, sign, right) | ast.Compare(left, [sign], [right]):
            apply, a, b = _OPERATORS[type(sign)][2], _worker(left), _worker(right)
            return lambda cells: apply(a(cells), b(cells))
        case ast.Subscript(ast.Name(name), place):
            at = _worker(place)
            return lambda cells: _index(cells.all(name), at(cells))
        case ast.Call(ast.Name("ALL"), [ast.Name(name)]):
            return lambda cells: cells.all(name)
        case ast.Call(ast.Name("DOWN"), [ast.Name(first), ast.Name(last)]):
            return lambda cells: cells.down(first, last)
        case ast.Call(ast.Name("IF"), arguments):
            test, then, otherwise = map(_worker, arguments)
            return lambda cells: then(cells) if test(cells) else otherwise(cells)
        case ast.Call(ast.Name("IFERROR"), arguments):
            return _unless_it_fails(*map(_worker, arguments))
        case ast.Call(ast.Name(function), arguments):
            call, workers = _FUNCTIONS[function], [_worker(each) for each in arguments]
            return lambda cells: call(*[worker(cells) for worker in workers])
    raise NotImplementedError(ast.unparse(node))


def _unless_it_fails(first: Callable[[Cells], Any], instead: Callable[[Cells], Any]) -> Callable[[Cells], Any]:
    def work(cells: Cells) -> Any:
        try:
            return first(cells)
        except (ArithmeticError, IndexError, TypeError, ValueError):  # a spreadsheet's #N/A, #VALUE! and the like
            return instead(cells)

    return work


def spelt(formula: str, cells: Cells) -> str:
    """The formula as a spreadsheet stores it, without its = sign."""
    return _spelt(_parsed(formula), cells)


@cache
def worker(formula: str) -> Callable[[Cells], Any]:
    return _worker(_parsed(formula))


class FormulaRow(NamedTuple):
    name: str
    formula: str = ""
    caption: str = ""  # a line with none is hidden
    kind: Literal["class", "fleet", "table", "heading"] = "class"  # the first has a cell for each class
    constants: Sequence[Constant] = ()  # a table's


def heading(caption: str) -> FormulaRow:
    return FormulaRow(caption, caption=caption, kind="heading")


def of_fleet(name: str, formula: str) -> FormulaRow:
    return FormulaRow(name, formula, kind="fleet")


def table(name: str, rows: Sequence[Mapping[str, Constant | Fraction]]) -> Iterator[FormulaRow]:
    """A line for each key of the rows, named as in `computers_tons`."""
    for key in rows[0]:
        values = [plain(value, 12) if isinstance(value := row[key], Fraction) else value for row in rows]
        yield FormulaRow(f"{name}_{key}", kind="table", constants=values)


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
