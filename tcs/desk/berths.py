"""Keeping a draft's Carries cells in step with the classes that they name."""

import re
from collections.abc import Sequence


def _entry(name: str) -> re.Pattern[str]:
    """One item of a Carries cell: what stands before the name, such as its number, and what stands after."""
    before, after = r"(?:^|(?<=[,;\n]))(\s*(?:\d+\s*x?\s+)?)", r"s?((?:\s*x\s*\d+)?)\s*(?=[,;\n]|$)"
    return re.compile(before + re.escape(name) + after, re.IGNORECASE)


def renamed(carries: str, old: str, new: str) -> str:
    return _entry(old).sub(lambda found: f"{found[1]}{new}{found[2]}", carries)


def shared(carries: str, family: Sequence[str], in_play: Sequence[str]) -> str:
    """The cell with the berths that it has for any of a class and its copies given to each that is not parked."""
    entries = {name: found for name in family if (found := _entry(name).search(carries))}
    if not (entries and in_play) or set(entries) == set(in_play):
        return carries
    usual = next(iter(entries.values()))
    for name in entries:
        carries = _entry(name).sub("", carries)
    own = (name.join(entries.get(name, usual).groups()).strip() for name in in_play)
    return ", ".join([*filter(None, (item.strip() for item in carries.split(","))), *own])
