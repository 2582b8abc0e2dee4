"""A d20 skill check, after an analysis of Brilliant Lances.

Its code has high throws succeed, which would make more skill worse. tcs reads the die as running low, and keeps the
code's margins of ten.
"""

from collections import Counter
from fractions import Fraction

OUTSTANDING, SUCCESS, FAILURE, CATASTROPHE = OUTCOMES = ("Outstanding", "Success", "Failure", "Catastrophe")
_MARGIN = 10


def outcome(throw: int, asset: int) -> str:
    """The result of one throw. An asset is a skill's level and its attribute together."""
    if throw == 1:
        return OUTSTANDING if throw <= asset - _MARGIN else SUCCESS
    if throw == 20:
        return CATASTROPHE if throw >= asset + _MARGIN else FAILURE
    return SUCCESS if throw <= asset else FAILURE


def chances(asset: int) -> dict[str, Fraction]:
    ways = Counter(outcome(throw, asset) for throw in range(1, 21))
    return {name: Fraction(ways[name], 20) for name in OUTCOMES}
