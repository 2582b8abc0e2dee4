"""The Orders sheet's columns. This one table drives the reader, the blank sheet, the desk's form and the manual."""

import re
from collections.abc import Callable, Iterator

from tcs.captains.orders import (
    CHOICES,
    IN_LINE,
    POSITION,
    RANGE,
    RANGES,
    SHIPS,
    SWITCH_OFF,
    SWITCHES,
    TARGET,
    TARGET_KINDS,
    WHEN,
    When,
)
from tcs.engine.muster import MOST_TURNS
from tcs.workbook.cells import values
from tcs.workbook.cells.labels import Field, Fields
from tcs.workbook.cells.numbers import BadValue, Context, Whole, folded
from tcs.workbook.cells.values import OneOf
from tcs.workbook.formats.sheets import Value, cell_text

_SPELLINGS = {
    POSITION: {"battleline": "line", "inline": "line", "safe": "safe area", "strafing": "strafe"},
    "Missiles": {"nuke": "nuclear", "nukes": "nuclear", "he": "ordinary", "conventional": "ordinary"},
    "Fire": {"concentrated": "concentrate", "holdfire": "hold"},
}
_WHEN = re.compile(
    r"(?:(?:(?P<from>from )|on |in )?(?:turns? ?)?(?P<first>\d{1,6})"
    r"(?: ?(?:-|to) ?(?:turn )?(?P<last>\d{1,6})|(?P<on> ?\+| on| onwards?))?)?"
    r"[, ]*(?:(?:(?:and|if|when|while) )*(?P<standing>ahead|behind))?"
)


def _one_of(label: str, help: str, *also: str) -> Field:
    words = tuple(CHOICES[label][1])
    if words == ("yes", "no"):
        return Field(label, _yes_or_no, help, also=also, choices=words, zero_matters=True)
    without_when = {"".join(values.words(word.removeprefix("when "))): word for word in words}
    return Field(
        label, OneOf(words, without_when | _SPELLINGS.get(label, {})), help, also=also, choices=words, zero_matters=True
    )


def _yes_or_no(value: Value, context: Context) -> str:
    return "yes" if values.yes_no(value, context) else "no"


def _in_line(value: Value, context: Context) -> int:
    if not (count := Whole()(value, context)):
        raise BadValue("leaves none in the line.", 'Choose Position "reserve" for that.')
    return count


def _when(value: Value, context: Context) -> When:
    if not (found := _WHEN.fullmatch(folded(value))) or not (found["first"] or found["standing"]):
        raise BadValue("does not say when.", 'Type "turn 1", "turns 1-3", "from turn 4", "ahead" or "behind".')
    first = int(found["first"] or 1)
    is_open = not found["first"] or ((found["from"] or found["on"]) and not found["last"])
    last = None if is_open else int(found["last"] or first)
    if not 1 <= first <= (first if last is None else last) <= MOST_TURNS:
        raise BadValue("has no such turns.", f"Give turns from 1 to {MOST_TURNS:,}, the earlier first.")
    return When(first, last, found["standing"] or "")


def _targets(value: Value, context: Context) -> list[str]:
    return [cell_text(value)]


def split_targets(cell: str, is_known: Callable[[str], bool]) -> Iterator[str]:
    """A Target cell's choices in order.

    A comma before a figure belongs to a list of hulls. A class's own name may hold what parts two choices, so the
    longest run of pieces that is known is taken.
    """
    pieces = re.split(r"(;|,? then |,(?! ?\d))", cell)
    while pieces:
        runs = (n for n in range(min(len(pieces), 9), 1, -2) if is_known("".join(pieces[:n]).strip()))
        taken = next(runs, 1)
        if target := "".join(pieces[:taken]).strip():
            yield target
        pieces = pieces[taken + 1 :]


def _switches(value: Value, context: Context) -> list[str]:
    spellings = {"damper": "nuclear damper", "screen": "meson screen", "spinal": "spinal mount", "lasers": "laser"}
    pieces = (piece for piece in re.split(r"[;,]| and ", cell_text(value)) if piece.strip())
    return [OneOf(tuple(SWITCHES), spellings)(piece, context) for piece in pieces]


ORDERS = Fields(
    (
        Field(
            SHIPS,
            values.text,
            'Fleet, a class, or some hulls as in "Cairn 1-12"',
            also=("Ship", "Hulls", "Class"),
            required=True,
            free_text=True,
        ),
        _one_of(POSITION, "Where they stand. Strafers fight in the line until they have the agility to go"),
        Field(IN_LINE, _in_line, "The most of them in the line. The safest go", also=("In line",), zero_matters=True),
        _one_of("Withdraw", "When one leaves the line for the reserve"),
        _one_of("Abandon", "When one is abandoned (rule 15A)"),
        Field(
            TARGET,
            _targets,
            "Whom they shoot first: an enemy class, some hulls, or a kind. Put ; between choices",
            also=("Targets",),
            choices=TARGET_KINDS,
            free_text=True,
        ),
        _one_of("Fire", "Spread deals the batteries round the targets; concentrate gives each enough to finish it"),
        _one_of("Missiles", "Their warheads", "Warheads"),
        _one_of("Beams", "What lasers and energy weapons do. Energy weapons that cannot attack always defend"),
        _one_of("Defences", "How many batteries oppose a hit, when there are more of them than hits", "Defenses"),
        _one_of("Emergency agility", "Dodge, and fire only missiles"),
        _one_of("Close in", "A strafer goes between two ships, to concentrate its fire (rule 15C)"),
        _one_of("Mend", "In the reserve, wake the frozen watch, and repair where that is allowed", "Repair"),
        Field(SWITCH_OFF, _switches, "What gets no energy, to leave more for the rest", choices=tuple(SWITCHES)),
        Field(
            RANGE,
            OneOf(tuple(RANGES)),
            "The range that the fleet picks when it has the initiative",
            choices=tuple(RANGES),
        ),
        Field(
            WHEN,
            _when,
            'When the row holds, as in "turn 1", "turns 1-3", "from turn 4", "ahead" or "from turn 4 if behind"',
            also=("Turn", "Turns"),
            choices=("turn 1", "turns 1-3", "from turn 4", "ahead", "behind"),
            zero_matters=True,
        ),
    )
)
