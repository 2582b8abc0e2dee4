"""A field of a sheet, and finding one by whatever a player called it."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from tcs.support.figures import clipped
from tcs.support.problems import nearest
from tcs.workbook.cell_numbers import BadValue, Context, folded, turned_into_date
from tcs.workbook.cell_values import amount_read_by
from tcs.workbook.sheets import Unusable, Value, cell_text

# The labels of what tcs itself writes beside the data, which no report need mention.
UNIT, HELP = "Unit", "Help"
# Releases 1.0 and 2.0 wrote these.
OLD_ASIDES, BUILT = ("# Unit", "# Help"), "# built"
# What a player may answer when asked about a heading.
A_NOTE = "a note of my own"

_NOTE = re.compile(r"note|(comments?|remarks?|descriptions?)\b")
_DASH = re.compile(r"-+")
_NOTHING = {"none", "nil", "n/a", "no", "false", "0"}
TONS, MCR, PER_CENT = MEASURES = ("tons", "MCr", "a percentage")
# The units that may follow a label, and how each is written. A field takes only its own.
_UNITS = {
    TONS: r"t|d?tons?|dt",
    MCR: "mcr",
    PER_CENT: "%",
    "a factor": r"g|factor|rating|code|\d+ ?- ?\d+",
    "a number": r"n|no\.?|number",
    "yes or no": "y/n|yes/no",
}
_UNIT_IN_BRACKETS = re.compile(rf"\s*[(\[]({'|'.join(_UNITS.values())})[)\]]:?$")
_UNIT_AT_THE_END = re.compile(r"(%|(?<=[a-z] )tons?):?$")


@dataclass(frozen=True, eq=False)
class Field:
    label: str
    read: Callable[[Value, Context], Any]
    help: str
    _: KW_ONLY
    unit: str = ""
    also: tuple[str, ...] = ()  # other spellings of the label
    choices: tuple[object, ...] = ()  # for a drop-down list
    required: bool = False
    free_text: bool = False  # anything reads, so a value here does not show that a column is a class
    zero_matters: bool = False  # 0 is not the same as blank
    never_shared: bool = False  # a cell merged over several records is refused
    stamped: bool = False  # written by tcs for one game, and not offered in a blank workbook

    def value(self, cell: Value, context: Context) -> Any:
        """What the cell says, or None when it says nothing."""
        if isinstance(cell, Unusable):
            raise _unusable(cell)
        if (self.free_text and self.required) or (type(cell) is int and cell > 0):
            return self.read(cell, context)
        typed = folded(cell)
        if _DASH.fullmatch(typed) or (typed in _NOTHING and not self.zero_matters and not self.required):
            return None
        return self.read(cell, context)

    @cached_property
    def measure(self) -> str:
        """Which of MEASURES its figures are in. A count, a factor or a choice has none."""
        amount = amount_read_by(self.read)
        if amount and amount.money:
            return MCR
        units = (unit_in(self.label), *map(unit_named, amount.units if amount else ()))
        return next((unit for unit in units if unit in MEASURES), "")

    @property
    def counts_things(self) -> bool:
        return self.unit.endswith(("s", "people")) and not (self.measure or self.free_text)

    @property
    def unit_in_words(self) -> str:
        if self.counts_things:
            return f"a number of {self.unit}"
        return self.measure or ("a factor" if self.unit == "factor" else "a plain value")

    def takes(self, unit: str) -> bool:
        """Whether figures in this unit are what the field holds."""
        if unit == "yes or no" and "yes" in self.choices:
            return True
        if unit in MEASURES or self.measure:
            return unit == self.measure
        return unit == "a number" or not self.counts_things

    def fault(self, cell: Value, error: BadValue) -> str:
        return f'{self.label} "{clipped(cell_text(cell))}" {error.message}'


def _unusable(cell: Unusable) -> BadValue:
    if cell.kind == "date":
        return turned_into_date()
    if cell.kind == "error":
        return BadValue(
            "is a formula's error.", "Mend the formula, or type the value. For text that begins with =, type ' first."
        )
    return BadValue(
        "is a formula with no stored value.",
        "Open the workbook in Excel or LibreOffice and save it, or type the value. For text that "
        "begins with =, type ' first.",
    )


@lru_cache(maxsize=512)
def unit_named(text: str) -> str:
    """The unit that this text is, or nothing."""
    return next((unit for unit, spellings in _UNITS.items() if re.fullmatch(spellings, text)), "")


@lru_cache(maxsize=512)
def unit_in(label: Value) -> str:
    """The unit that a label ends in, or nothing."""
    found = _UNIT_IN_BRACKETS.search(folded(label)) or _UNIT_AT_THE_END.search(folded(label))
    return unit_named(found[1]) if found else ""


def says_note(label: Value) -> bool:
    """Whether a label calls its row or column a note, in so many words."""
    return isinstance(label, str) and bool(_NOTE.match(folded(label).lstrip("# ")))


def is_note(label: Value) -> bool:
    """Whether a label is marked as the player's own. Some players write # for "number of", so see `could_matter`."""
    return isinstance(label, str) and (folded(label).startswith("#") or says_note(label))


def as_note(label: Value) -> str:
    """A label for the same row or column that every sheet passes over."""
    return cell_text(label) if says_note(label) else f"Note: {cell_text(label).lstrip('# ')}".rstrip(": ")


class OtherLine(NamedTuple):
    """A row or column that has cells for some of a table's records, under a label that is no field's."""

    label: str  # empty if it has none
    cells: list[Value]
    is_a_column: bool
    fields_read: Collection[str]  # the labels of the table's other lines
    is_laid_out_by_tcs: bool

    @property
    def words(self) -> str:
        """The label without any # before it."""
        return self.label.lstrip("# ")


def is_help(cells: Collection[Value]) -> bool:
    """Whether these are the cells of a column of units or help that tcs wrote."""
    is_headed = any(heading in cells for heading in (UNIT, HELP, *OLD_ASIDES))
    return is_headed or all(isinstance(cell, str) and cell.startswith("# ") for cell in cells)


@lru_cache(maxsize=4096)
def _keys(label: str) -> tuple[str, str]:
    text = folded(label)
    whole, bare = (re.sub(r"[\W_]", "", t.replace("%", "percent")) for t in (text, _UNIT_IN_BRACKETS.sub("", text)))
    return whole, bare


class Fields:
    """The fields of one kind of sheet. The first names each record."""

    def __init__(
        self,
        fields: Iterable[Field],
        *,
        last_resort_keys: tuple[str, ...] = (),
        computed: Mapping[str, str] | None = None,
        headings: Collection[str] = (),
        unsaid: tuple[str, ...] = (),
    ) -> None:
        """`computed` are the labels of the formulas that tcs writes among the fields, and never reads. Each has
        the words that it is shown as, which are what a CSV file holds. `headings` stand over groups of fields.
        `unsaid` are labels that are read, but are never suggested.
        """
        self.computed, self.headings, self._unsaid = computed or {}, headings, unsaid
        self.by_label = {field.label: field for field in fields}
        self.key = next(iter(self.by_label))
        self.last_resort_keys = last_resort_keys

    def __iter__(self) -> Iterator[Field]:
        return iter(self.by_label.values())

    def __getitem__(self, label: str) -> Field:
        return self.by_label[label]

    @cached_property
    def _spellings(self) -> dict[str, Field]:
        return {_keys(spelling)[0]: field for field in self for spelling in (*field.also, field.label)}

    def find(self, label: Value | None) -> Field | None:
        if not isinstance(label, str) or label.startswith("#") or len(label) > 60:
            return None
        whole, bare = _keys(label)
        return self._spellings.get(whole) or self._spellings.get(bare)

    def guess(self, label: Value) -> str:
        """The label that was most likely meant, or nothing."""
        text = folded(label).replace("price", "cost")
        labels = (each for each in self.by_label if each not in self._unsaid)
        return nearest(claimed if self.find(claimed := f"claimed {text}") else text, labels)

    def meaning_of(self, line: OtherLine) -> str:
        """The label to suggest for a line, or nothing."""
        return self.guess(line.words)

    def meanings_of(self, line: OtherLine) -> tuple[str, ...]:
        """The few labels that a line's could mean. None, if it could be any."""
        return ()

    def is_a_result(self, label: str) -> bool:
        """Whether a label heads figures that tcs's formulas work out, and is itself worked out."""
        return False

    def could_matter(self, line: OtherLine) -> bool:
        """Whether a line that looks like a note or a title could hold entries, which must then not be dropped."""
        if is_note(line.label):
            return self.find(line.words) is not None
        return line.is_a_column and any(re.fullmatch(r"[\d.,%]+", cell_text(cell)) for cell in line.cells)

    def is_own_sum(self, label: Value) -> bool:
        """Whether a label that is no field is plainly that of a figure which the player has worked out."""
        return False

    def may_be_key(self, label: Value) -> bool:
        """Whether a label can name the records of a sheet that lacks the proper one."""
        return isinstance(label, str) and len(label) < 20 and _keys(label)[0] in self.last_resort_keys
