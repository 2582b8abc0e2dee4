"""A short code that changes whenever a design does."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import fields

from tcs.ships.design import Carried, Design

# These say nothing about what fights.
_LEFT_OUT = (
    *("origin", "squadron", "agility_wanted", "auto"),
    *("claimed_cost", "claimed_usp", "claimed_agility", "claimed_missile_turns", "claimed_parts"),
)


def choices(design: Design) -> dict[str, str]:
    """The choices that differ from a blank cell, so that a field added later changes no fingerprint."""
    if len(design.type) > 2:  # fingerprints have always taken such a code for a blank, and it is only a label
        design = design.edited({"Type": None})
    return {
        field.name: _text(value)
        for field in fields(design)
        if field.name not in _LEFT_OUT and (value := getattr(design, field.name)) not in (field.default, {})
    }


def _text(value: object) -> str:
    if isinstance(value, Mapping):
        return "; ".join(sorted(f"{key}: {_text(tuple(item))}" for key, item in value.items())).casefold()
    if type(value) is tuple:
        words = [_text(item) for item in value]
        return ", ".join(sorted(words) if isinstance(value[0], str | Carried) else words)
    return str(value).casefold()


def fingerprint(designs: Iterable[Design]) -> str:
    text = "\n".join(sorted(json.dumps(choices(design), sort_keys=True) for design in designs))
    code = hashlib.sha256(text.encode("ascii")).hexdigest()[:12].upper()
    return f"{code[:4]}-{code[4:8]}-{code[8:]}"
