"""How long a round lasts, in minutes and in words."""

import re

from tcs.support.figures import clipped, counted
from tcs.support.problems import refuse

_MINUTES_IN = {"week": 7 * 24 * 60, "day": 24 * 60, "hour": 60, "minute": 1}


def minutes_of(typed: str | None) -> int | None:
    """The minutes in a length such as "240" or "3 weeks", or None for a blank."""
    if not (text := (typed or "").strip().casefold()):
        return None
    found = re.fullmatch(r"(-?[0-9]{1,12}) ?([a-z]*?)s?", text)
    unit = found and next((name for name in reversed(_MINUTES_IN) if name.startswith(found[2])), None)
    if not (found and unit):
        raise refuse(f'The length "{clipped(text)}" cannot be read.', 'Give minutes, or as in "10 days" or "3 weeks".')
    return int(found[1]) * _MINUTES_IN[unit]


def length_in_words(minutes: int) -> str:
    """A length in whole weeks or days if it is that, and otherwise in minutes."""
    unit = next(name for name in ("week", "day", "minute") if minutes % _MINUTES_IN[name] == 0)
    return counted(minutes // _MINUTES_IN[unit], unit).replace(",", "")
