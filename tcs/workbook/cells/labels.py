"""A field of a sheet, and finding one by whatever a player called it."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import KW_ONLY, dataclass
from functools import cached_property, lru_cache
from typing import Any

from tcs.support.figures import clipped
from tcs.support.problems import nearest
from tcs.workbook.cells.numbers import BadValue, Context, folded, turned_into_date
from tcs.workbook.formats.sheets import Unusable, Value, cell_text

# The labels of what tcs itself writes beside the data, which no report need mention.
UNIT, HELP, BUILT = "# Unit", "# Help", "# built"

_NOTE = re.compile(r"#|note|(comments?|remarks?|descriptions?)\b")
_DASH = re.compile(r"-+")
_NOTHING = {"none", "nil", "n/a", "no", "false", "0"}
# A unit in brackets may follow a label, unless it would change the scale of the figures.
_HARMLESS_UNIT = re.compile(
    r"\s*[(\[](t|d?tons?|dt|mcr|%|g|n|no\.?|number|factor|rating|code|y/n|yes/no|\d+ ?- ?\d+)[)\]]:?$"
)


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
        if self.free_text and self.required:
            return self.read(cell, context)
        typed = folded(cell)
        if _DASH.fullmatch(typed) or (typed in _NOTHING and not self.zero_matters and not self.required):
            return None
        return self.read(cell, context)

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


def is_note(label: Value) -> bool:
    """Whether a label marks the player's own row or column."""
    return isinstance(label, str) and bool(_NOTE.match(folded(label)))


def is_help(cells: Collection[Value]) -> bool:
    """Whether these are the cells of a column of units or help that tcs wrote."""
    return UNIT in cells or HELP in cells or all(isinstance(cell, str) and cell.startswith("# ") for cell in cells)


@lru_cache(maxsize=4096)
def _keys(label: str) -> tuple[str, str]:
    text = folded(label)
    whole, bare = (re.sub(r"[\W_]", "", t.replace("%", "percent")) for t in (text, _HARMLESS_UNIT.sub("", text)))
    return whole, bare


class Fields:
    """The fields of one kind of sheet. The first names each record."""

    def __init__(
        self,
        fields: Iterable[Field],
        *,
        last_resort_keys: tuple[str, ...] = (),
        computed: tuple[str, ...] = (),
        unsaid: tuple[str, ...] = (),
    ) -> None:
        """`computed` are the labels of the formulas that tcs writes among the fields, and never reads.

        `unsaid` are labels that are read, but are never suggested.
        """
        self.computed, self._unsaid = computed, unsaid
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

    def is_own_sum(self, label: Value) -> bool:
        """Whether a label that is no field is plainly that of a figure which the player has worked out."""
        return False

    def may_be_key(self, label: Value) -> bool:
        """Whether a label can name the records of a sheet that lacks the proper one."""
        return isinstance(label, str) and len(label) < 20 and _keys(label)[0] in self.last_resort_keys
