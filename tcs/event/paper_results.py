"""A table's figures as they are typed from paper: two percentages, or the two sums of the score sheets."""

import re
from collections.abc import Sequence
from fractions import Fraction

from tcs.damage.prices import ROUNDING, TOO_CLOSE
from tcs.event.entries import percentage, registered
from tcs.event.event_model import Event, Pair, Pairing
from tcs.support.figures import listed, mcr
from tcs.support.problems import gather, refuse
from tcs.workbook.cell_numbers import BadValue, Context
from tcs.workbook.fleet_fields import SHIPS


def _most_percent(event: Event) -> int:
    rules = event.settings.scenario.scoring
    return 100 if rules.ship_value == "paid" and rules.cap_at_ship_value else 999


def paper_figures(event: Event, typed: Sequence[str]) -> Pair:
    if not all(text.strip() for text in typed):
        raise refuse("One percentage is missing.", "Give both, or neither.")
    a, b = gather(lambda text: percentage(text, "The percentage", _most_percent(event)), typed)
    return a, b


def figures_from_sums(event: Event, game: Pairing, typed: Sequence[str]) -> Pair:
    """Each side's percentage, from its step E in MCr."""
    if not all(text.strip() for text in typed):
        raise refuse("One sum is missing.", "Give both, or neither.")

    def percent(side: int) -> Fraction:
        entrant, most = game.entrants[side], _most_percent(event)
        try:
            lost = SHIPS["Other cost"].read(typed[side].strip(), Context(decimal_marks=frozenset(".")))
        except BadValue as error:
            raise refuse(f'The sum of {entrant.name}, "{typed[side]}", {error.message}', error.fix) from None
        spent = registered(event, entrant).fleet.cost
        # The score sheet's rounded values may add up to a little more than a whole fleet.
        if (share := Fraction(100 * lost, spent)) > most + ROUNDING:
            fix = f"Check the sum, and that the first is {game.entrants[0].name}'s."
            raise refuse(f"{entrant.name} cannot have lost {mcr(lost)} of a fleet that cost {mcr(spent)}.", fix)
        return min(share, Fraction(most))

    a, b = gather(percent, (0, 1))
    if max(a, b) < TOO_CLOSE and all(re.fullmatch(r"\s*\d{1,2}[.,]\d{1,2}\s*", text) for text in typed):
        fix = 'Give step E, and not step F. If the losses really were so small, type "MCr" before each.'
        raise refuse(f"The sums {typed[0]} and {typed[1]} look like percentages.", fix)
    return a, b


def remark_on_sums(event: Event, game: Pairing) -> str:
    """The two sums as they were read, and a doubt if the margin is within the score sheets' rounding."""
    assert game.outcome and game.outcome.lost and game.outcome.counted
    sides = zip(game.entrants, game.outcome.lost, strict=True)
    sums = (f"{mcr(lost * registered(event, entrant).fleet.cost / 100)} for {entrant.name}" for entrant, lost in sides)
    said, (a, b) = f"Step E is {listed(sums)}.", game.outcome.counted
    if game.outcome.ending or abs(a - b) > TOO_CLOSE:
        return said
    return f"{said} From paper score sheets, that is too close to trust: correct it from the damage itself."
