"""A design as a paragraph of text that leaves nothing to guess. `tcs show` prints it, and `tcs import` reads it."""

import json
import re
import textwrap
from collections.abc import Iterator, Sequence
from typing import Any

from tcs.ships.design import Carried, Design, blank_value, cell_value
from tcs.ships.ship import Ship
from tcs.ships.usp import usp_block
from tcs.support.problems import InputError, Problem
from tcs.workbook.cells.numbers import BadValue, Context
from tcs.workbook.fleet.fields import SHIPS
from tcs.workbook.usp.lines import Line

START = "Design: "
_WIDTH = 78
_QUOTED = r'"(?:[^"\\]|\\.)*"'
_ITEM = re.compile(rf'(?P<label>[^=;"]+)=(?P<value>(?:{_QUOTED}|[^;"])*)')
_NAMES = ("Class", "Squadron")


def _items(design: Design) -> Iterator[str]:
    for label in SHIPS.by_label:
        value = design.value(label)
        if label == "Carries":
            yield from (f"Carries={craft.number} {json.dumps(craft.name, ensure_ascii=False)}" for craft in value)
        elif (value != blank_value(label) or label == "Count") and not label.startswith("Claimed"):
            yield f"{label}={json.dumps(value, ensure_ascii=False) if label in _NAMES else cell_value(value)}"


def post_lines(ship: Ship) -> list[str]:
    """A class as it would be posted on a forum: the classic block, and then every choice."""
    text = f"{START}{'; '.join(_items(ship.design))}."
    return usp_block(ship) + textwrap.wrap(
        text, _WIDTH, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False
    )


def exact_cells(body: Sequence[Line]) -> dict[str, Any] | None:
    """The choices in a ship's Design paragraph, by label; None if it has none."""
    first = next((at for at, line in enumerate(body) if line.text.startswith(f"{START}Class=")), None)
    if first is None:
        return None
    text = ""
    for line in body[first:]:
        text += f" {line.text}"
        if text.endswith(".") and '"' not in re.sub(_QUOTED, "", text):
            break
    cells: dict[str, Any] = {}
    for item in _ITEM.finditer(text.strip().removeprefix(START).removesuffix(".")):
        field, typed = SHIPS.find(item["label"].strip()), item["value"].strip()
        try:
            if field is None:
                raise BadValue("has a label that tcs does not know.", "Check it against its source.")
            if field.label == "Carries":
                number, _, name = typed.partition(" ")
                cells["Carries"] = (*cells.get("Carries", ()), Carried(str(json.loads(name)), int(number)))
            elif field.label in (*_NAMES, "Type"):
                cells[field.label] = str(json.loads(typed)) if typed.startswith('"') else typed
            else:
                cells[field.label] = field.value(typed, Context(frozenset(".")))
        except (BadValue, ValueError) as error:
            message, fix = (
                error.args if isinstance(error, BadValue) else ("cannot be read.", "Check it against its source.")
            )
            raise InputError(Problem(f'"{item[0].strip()}" {message}', fix, f"line {body[first].number}")) from None
    return cells
