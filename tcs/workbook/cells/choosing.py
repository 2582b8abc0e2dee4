"""Which sheet of a workbook holds a table, when more than one could."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from tcs.support.figures import listed
from tcs.support.problems import did_you_mean, refuse
from tcs.support.text import tidy
from tcs.workbook.formats.sheets import Sheet


class SheetKind(NamedTuple):
    name: str
    looks_right: Callable[[Sheet], bool]  # whether a sheet has this kind's labels
    has_entries: Callable[[Sheet], bool]  # whether anything is filled in beside them

    def is_named(self, sheet: Sheet) -> bool:
        return tidy(sheet.name).casefold() == self.name.casefold()

    def candidates(self, among: Sequence[Sheet]) -> list[Sheet]:
        """The sheets with this kind's name, and then the others with its labels."""
        named = [sheet for sheet in among if self.is_named(sheet)]
        return named + [sheet for sheet in among if sheet not in named and self.looks_right(sheet)]


def is_nearly_called(sheet: Sheet, name: str) -> bool:
    """Whether a word of a sheet's name is this, or a slip for it."""
    return any(did_you_mean(word, [name], cutoff=0.75) for word in re.findall(r"[^\W\d_]+", sheet.name))


class Choice(NamedTuple):
    sheet: Sheet | None
    rivals: list[Sheet]  # the look-alikes that have entries, and were passed over


def title(sheet: Sheet) -> str:
    """A sheet's name in quotes, and whether it is hidden."""
    return f'"{sheet.name}" (hidden)' if sheet.hidden else f'"{sheet.name}"'


def choose_sheet(among: Sequence[Sheet], kind: SheetKind) -> Choice:
    """The first sheet with the kind's name, or else the only one with its labels.

    A hidden or empty sheet never wins over a look-alike that has entries.
    """
    candidates = kind.candidates(among)
    if not candidates:
        return Choice(None, [])
    chosen, *others = candidates
    if others and not kind.is_named(chosen):
        message = f"The sheets {listed(map(title, candidates))} could each be the {kind.name} sheet."
        raise refuse(message, f"Rename the right one {kind.name}.")
    rivals = [sheet for sheet in others if kind.has_entries(sheet)]
    if rivals and (chosen.hidden or not kind.has_entries(chosen)):
        fault = "is hidden" if chosen.hidden else "has no entries"
        raise refuse(
            f'The sheet "{chosen.name}" {fault}, and there are entries on the look-alike {listed(map(title, rivals))}.',
            f"Delete the wrong one, or copy the right sheets into a new workbook. Name the right one {kind.name}.",
            cell=rivals[0].address(1, 1),
        )
    return Choice(chosen, rivals)
