"""Formulas that are written once, and then both spelt for a spreadsheet and worked out here for their stored values.

A formula is a Python expression of spreadsheet functions, such as `IF(tons < 100, 0, tons * 2) & " t"`. Its `Scope`
says which cell each name stands for. A name may also stand for a line of cells. These few forms are not functions:

    line[n]            the line's nth cell            ALL(line)         the whole line
    RUN(first, last)   the cells from one to another  ABOVE(name)       the cell in the row above
    ONE_IF(test)       1 or 0                         OR_0(value)       the value if it is a number, or else 0

Only functions that Excel 2010, LibreOffice, Google Sheets and Numbers all have are here.
"""

import ast
import math
import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from fractions import Fraction
from functools import cache, cached_property, reduce
from typing import Any, Literal, NamedTuple, Protocol

from tcs.support.figures import Amount, plain
from tcs.support.origin import column_letters

Constant = str | int | float | bool
Worker = Callable[[int, int], Any]  # gives a value from the row and the column of the formula's own cell

# What stands in place of a figure that only tcs can give.
UNKNOWN = "tcs works this out"
OWN, ROW_ABOVE, LAST_COLUMN = 0, -1, 16_384


class Grid(Protocol):
    """A sheet, as formulas see it."""

    name: str
    first_places: dict["Area", dict[object, int]]  # where MATCH has found each value in some of its cells

    def value(self, row: int, column: int) -> Constant | None: ...
    def filled(self, top: int, left: int, bottom: int, right: int) -> list[Constant | None]: ...


class Area(NamedTuple):
    """Some cells. A row or a column may be OWN, which is that of the formula's own cell."""

    sheet: Grid
    top: int
    left: int
    bottom: int
    right: int

    def spelt(self, home: Grid, *, is_a_range: bool = True) -> str:
        """The address, where \\1, \\2 and \\3 stand for the formula's own column, its own row and the row above."""
        rows = [{OWN: "\2", ROW_ABOVE: "\3"}.get(row) or f"${row}" for row in (self.top, self.bottom)]
        columns = ["\1" if column == OWN else f"${column_letters(column)}" for column in (self.left, self.right)]
        if self.right == LAST_COLUMN:
            cells = ":".join(rows)
        else:
            first, last = map(operator.add, columns, rows)
            cells = f"{first}:{last}" if is_a_range else first
        # A sheet's name is always quoted, since one such as 1982 or TL12 could be read otherwise.
        return cells if self.sheet is home else "'" + self.sheet.name.replace("'", "''") + f"'!{cells}"

    def seen_from(self, row: int, column: int) -> "Area":
        return Area(self.sheet, self.top or row, self.left or column, self.bottom or row, self.right or column)


def cell_at(sheet: Grid, row: int, column: int) -> Area:
    return Area(sheet, row, column, row, column)


@dataclass(eq=False)
class Scope:
    """What the names stand for, in some formulas on one sheet."""

    sheet: Grid
    cells: Mapping[str, Area]
    lines: Mapping[str, Area] = field(default_factory=dict)
    _formulas: dict[str, "Formula"] = field(default_factory=dict)

    def formula(self, text: str) -> "Formula":
        if text not in self._formulas:
            self._formulas[text] = Formula(text, self)
        return self._formulas[text]


@dataclass(eq=False)
class Formula:
    text: str
    scope: Scope

    @cached_property
    def _spelling(self) -> str:
        return _spelt(_parsed(self.text), self.scope)

    @cached_property
    def value(self) -> Worker:
        return _worker(_parsed(self.text), self.scope)

    def spelt(self, row: int, column: int) -> str:
        """The formula as a spreadsheet stores it in this cell, without its = sign."""
        return self._spelling.replace("\1", column_letters(column)).replace("\2", str(row)).replace("\3", str(row - 1))


def as_text(value: Constant | None) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return str(value).upper()
    return "" if value is None else f"{value:.15g}"


def _ranked(value: Constant | None, beside: Constant | None = None) -> tuple[int, Any]:
    """A spreadsheet ignores case, and ranks any number below any text, and any text below TRUE and FALSE.

    A blank cell is the nothing of whatever kind it is `beside`.
    """
    if value is None:
        value = "" if beside is None else type(beside)()
    return (1, value.lower()) if isinstance(value, str) else (2 if isinstance(value, bool) else 0, value)


def _compared(test: Callable[[Any, Any], bool]) -> Callable[[Any, Any], bool]:
    return lambda a, b: test(_ranked(a, b), _ranked(b, a))


def _is_number(value: object) -> bool:
    return type(value) in (int, float)


def _values(area: Area) -> list[Constant | None]:
    rows, columns = range(area.top, area.bottom + 1), range(area.left, area.right + 1)
    return [area.sheet.value(row, column) for row in rows for column in columns]


def _filled(area: Area) -> list[Constant | None]:
    return area.sheet.filled(*area[1:])


def _numbers(*values: Any) -> list[float]:
    every = (each for value in values for each in (_filled(value) if isinstance(value, Area) else [value]))
    return [each for each in every if isinstance(each, int | float) and _is_number(each)]


def _meets(value: Constant | None, criterion: Constant) -> bool:
    """Whether a cell meets a criterion of COUNTIF, which here is a number, or text with wildcards."""
    if isinstance(criterion, str):
        return isinstance(value, str) and fnmatchcase(value.lower(), criterion.lower().replace("[", "[[]"))
    return _is_number(value) and value == criterion


def _sum_if(area: Area, criterion: Constant, amounts: Area) -> float:
    pairs = zip(_values(area), _values(amounts), strict=True)
    return sum(_numbers(*(amount for each, amount in pairs if _meets(each, criterion))))


def _match(wanted: Constant, area: Area, kind: int) -> int:
    if kind:
        places = enumerate(_values(area), 1)
        return max(place for place, each in places if isinstance(each, int | float) and each <= float(wanted))
    if isinstance(wanted, str) and wanted.endswith("*"):
        return min(place for place, each in enumerate(_values(area), 1) if _meets(each, wanted))
    if area not in area.sheet.first_places:
        last_first = reversed(list(enumerate(_values(area), 1)))
        area.sheet.first_places[area] = {_ranked(each): place for place, each in last_first if each is not None}
    if (found := area.sheet.first_places[area].get(_ranked(wanted))) is None:
        raise ValueError(wanted)
    return found


def _index(area: Area, row: int, column: int) -> Constant | None:
    if row < 1 or column < 1:  # a spreadsheet would give the whole line, so no formula may ask for this
        raise AssertionError("INDEX was asked for cell 0.")
    row, column = area.top + int(row) - 1, area.left + int(column) - 1
    if row > area.bottom or column > area.right:
        raise IndexError
    return area.sheet.value(row, column)


def _round(value: float, places: int) -> float:
    """A spreadsheet rounds a half away from zero, and looks at only fifteen digits."""
    scaled = float(f"{abs(value) * 10**places:.15g}")
    return math.copysign(math.floor(scaled + 0.5) / float(10**places), value) + 0


def _value(text: Constant) -> float:
    """Python would also read such words as nan."""
    if isinstance(text, str) and text.strip(" -.0123456789"):
        raise ValueError(text)
    return float(text)


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "AND": lambda *tests: all(tests),
    "OR": lambda *tests: any(tests),
    "NOT": operator.not_,
    "ISNUMBER": _is_number,
    "INT": math.floor,
    "MOD": operator.mod,
    "ROUND": _round,
    "RAND": lambda: 0.5,
    "MAX": lambda *values: max(_numbers(*values), default=0),
    "MIN": lambda *values: min(_numbers(*values), default=0),
    "SUM": lambda *values: sum(_numbers(*values)),
    "SUMIF": _sum_if,
    "COUNT": lambda *values: len(_numbers(*values)),
    "COUNTA": lambda area: len(_filled(area)),
    "COUNTIF": lambda area, criterion: sum(_meets(each, criterion) for each in _filled(area)),
    "COLUMNS": lambda area: area.right - area.left + 1,
    "SMALL": lambda area, place: sorted(_numbers(area))[int(place) - 1],
    "LARGE": lambda area, place: sorted(_numbers(area))[-int(place)],
    "INDEX": _index,
    "MATCH": _match,
    "CHAR": chr,
    "FIXED": lambda value, places: f"{_round(value, places):,.{places}f}",
    "LEN": lambda text: len(as_text(text)),
    "LEFT": lambda text, length: as_text(text)[: int(length)],
    "MID": lambda text, start, length: as_text(text)[int(start) - 1 :][: int(length)],
    "FIND": lambda wanted, text: as_text(text).index(wanted) + 1,
    "TRIM": lambda text: " ".join(filter(None, as_text(text).split(" "))),
    "LOWER": lambda text: as_text(text).lower(),
    "UPPER": lambda text: as_text(text).upper(),
    "REPT": operator.mul,
    "SUBSTITUTE": lambda text, old, new: as_text(text).replace(old, new),
    "VALUE": _value,
}
# Each operator as it is spelt, how tightly it binds, and what it does. A unary + refuses text, as a spreadsheet does.
_OPERATORS: dict[type, tuple[str, int, Callable[[Any, Any], Any]]] = {
    ast.Pow: ("^", 5, operator.pow),
    ast.Mult: ("*", 4, lambda a, b: (+a) * (+b)),
    ast.Div: ("/", 4, operator.truediv),
    ast.Add: ("+", 3, lambda a, b: (+a) + (+b)),
    ast.Sub: ("-", 3, operator.sub),
    ast.BitAnd: ("&", 2, lambda a, b: as_text(a) + as_text(b)),
    ast.Eq: ("=", 1, _compared(operator.eq)),
    ast.NotEq: ("<>", 1, _compared(operator.ne)),
    ast.Lt: ("<", 1, _compared(operator.lt)),
    ast.LtE: ("<=", 1, _compared(operator.le)),
    ast.Gt: (">", 1, _compared(operator.gt)),
    ast.GtE: (">=", 1, _compared(operator.ge)),
}


class _Shorthand(ast.NodeTransformer):
    """Writes out ONE_IF and OR_0. The function N would do for both, but Numbers does not have it."""

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        match node:
            case ast.Call(ast.Name("ONE_IF"), [test]):
                return ast.Call(ast.Name("IF"), [test, ast.Constant(1), ast.Constant(0)], [])
            case ast.Call(ast.Name("OR_0"), [value]):
                is_a_number = ast.Call(ast.Name("ISNUMBER"), [value], [])
                return ast.Call(ast.Name("IF"), [is_a_number, value, ast.Constant(0)], [])
        return node


@cache
def _parsed(formula: str) -> ast.expr:
    tree: ast.expr = _Shorthand().visit(ast.parse(f"({formula})", mode="eval").body)
    return tree


def _area(node: ast.expr, scope: Scope) -> Area | None:
    """The cells that this part of a formula names, if it names several."""
    match node:
        case ast.Call(ast.Name("ALL"), [ast.Name(name)]):
            return scope.lines[name]
        case ast.Call(ast.Name("RUN"), [ast.Name(first), ast.Name(last)]):
            return scope.cells[first]._replace(bottom=scope.cells[last].bottom, right=scope.cells[last].right)
    return None


def _spelt(node: ast.expr, scope: Scope, binding: int = 0) -> str:
    match node:
        case ast.Name(name):
            return scope.cells[name].spelt(scope.sheet, is_a_range=False)
        case ast.Constant(str(text)):
            return '"' + text.replace('"', '""') + '"'
        case ast.Constant(int(figure) | float(figure)):
            return as_text(figure)
        case ast.UnaryOp(ast.USub(), ast.Constant(int(figure) | float(figure))):
            return f"({as_text(-figure)})"
        case ast.BinOp(left, sign, right) | ast.Compare(left, [sign], [right]):
            symbol, own, _ = _OPERATORS[type(sign)]
            text = _spelt(left, scope, own + isinstance(node, ast.Compare)) + symbol + _spelt(right, scope, own + 1)
            return f"({text})" if own < binding else text
        case ast.Subscript(ast.Name(name), place):
            line, at = scope.lines[name], _spelt(place, scope)
            return f"INDEX({line.spelt(scope.sheet)},{f'1,{at}' if line.top == line.bottom else f'{at},1'})"
        case ast.Call(ast.Name("ABOVE"), [ast.Name(name)]):
            return scope.cells[name]._replace(top=ROW_ABOVE, bottom=ROW_ABOVE).spelt(scope.sheet, is_a_range=False)
        case ast.Call(ast.Name(function), arguments) if function in (*FUNCTIONS, "IF", "IFERROR", "ROW", "COLUMN"):
            return f"{function}({','.join(_spelt(each, scope) for each in arguments)})"
    if area := _area(node, scope):
        return area.spelt(scope.sheet)
    raise NotImplementedError(ast.unparse(node))


def _worker(node: ast.expr, scope: Scope) -> Worker:
    """A function that works the formula out."""
    match node:
        case ast.Name(name):
            value, top, left = scope.cells[name].sheet.value, scope.cells[name].top, scope.cells[name].left
            return lambda row, column: value(top or row, left or column)
        case ast.Constant() | ast.UnaryOp():
            constant = ast.literal_eval(node)
            return lambda *_: constant
        case ast.BinOp(op=sign):
            return _chain_worker(node, type(sign), scope)
        case ast.Compare(first, [comparison], [second]):
            test, a, b = _OPERATORS[type(comparison)][2], _worker(first, scope), _worker(second, scope)
            return lambda row, column: test(a(row, column), b(row, column))
        case ast.Subscript(ast.Name(name), place):
            line, at = scope.lines[name], _worker(place, scope)
            if line.top == line.bottom:
                return lambda row, column: _index(line, 1, at(row, column))
            return lambda row, column: _index(line, at(row, column), 1)
        case ast.Call(ast.Name(function), arguments):
            if area := _area(node, scope):
                return area.seen_from
            return _call_worker(function, arguments, scope)
    raise NotImplementedError(ast.unparse(node))


def _chain_worker(node: ast.expr, sign: type, scope: Scope) -> Worker:
    """A long sum is worked out in a loop, which keeps Python's stack short."""
    terms, apply = list[Worker](), _OPERATORS[sign][2]
    while isinstance(node, ast.BinOp) and type(node.op) is sign:
        terms.insert(0, _worker(node.right, scope))
        node = node.left
    terms.insert(0, _worker(node, scope))
    return lambda row, column: reduce(apply, [term(row, column) for term in terms])


def _call_worker(function: str, arguments: Sequence[ast.expr], scope: Scope) -> Worker:
    workers = [_worker(each, scope) for each in arguments]
    if function == "IF":
        test, then, otherwise = workers
        return lambda row, column: then(row, column) if test(row, column) else otherwise(row, column)
    if function == "IFERROR":
        return _unless_it_fails(*workers)
    if function == "ABOVE":
        return _from_the_top(*workers)
    if function in ("ROW", "COLUMN"):
        return lambda row, column: row if function == "ROW" else column
    call = FUNCTIONS[function]
    return lambda row, column: call(*[worker(row, column) for worker in workers])


def _unless_it_fails(first: Worker, instead: Worker) -> Worker:
    def work(row: int, column: int) -> Any:
        try:
            return first(row, column)
        except (ArithmeticError, IndexError, TypeError, ValueError):  # a spreadsheet's #N/A, #VALUE! and the like
            return instead(row, column)

    return work


def _from_the_top(cell: Worker) -> Worker:
    """The cell above. The column is worked out from its top, since a running figure would otherwise recurse deeply."""
    rows_done = 0

    def work(row: int, column: int) -> Any:
        nonlocal rows_done
        while rows_done < row - 2:
            rows_done += 1
            cell(rows_done, column)
        return cell(row - 1, column)

    return work


class FormulaRow(NamedTuple):
    """One named line of a sheet of working."""

    name: str
    formula: str = ""
    caption: str = ""  # a line with none is hidden
    kind: Literal["each", "fleet", "table", "heading"] = "each"  # the first has a cell for each class or hull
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


def first_of(cases: Sequence[tuple[str, str]], otherwise: str = '""') -> str:
    """The value that goes with the first test that holds."""
    return "".join(f"IF({test}, {value}, " for test, value in cases) + otherwise + ")" * len(cases)


def in_figures(amount: str) -> str:
    """An amount as people write it: whole if it is whole or large, and otherwise to two decimals, but never as 0."""
    is_whole = f"OR({amount} >= 1000, {tidy(amount)} == ROUND({amount}, 0))"
    return f"FIXED(IF({tidy(amount)} > 0, MAX(0.01, {amount}), 0), IF({is_whole}, 0, 2))"
