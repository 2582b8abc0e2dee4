"""Where a correction has left the elimination rounds at odds with the results."""

from collections.abc import Iterator
from itertools import pairwise

from tcs.event.model import ELIMINATION, SWISS, Event
from tcs.event.standings import standings
from tcs.support.figures import listed


def caveats(event: Event) -> list[str]:
    """What everyone who reads the standings must be told. Each stands until its rounds are taken back."""
    return [*_of_the_cut(event), *_of_the_bracket(event)]


def _of_the_cut(event: Event) -> Iterator[str]:
    knockouts, swiss = event.stage(ELIMINATION), event.stage(SWISS)
    if not (knockouts and swiss):
        return
    cut = knockouts[0]
    games = (game for round_ in swiss for game in round_.tables)
    if all(game.outcome and game.outcome.number <= cut.results_seen for game in games):
        return
    contenders = cut.contenders or [*cut.field, *event.players]
    table = [standing for standing in standings(event, before_the_cut=True) if standing.entrant in contenders]
    inside = [standing for standing in table if standing.entrant in cut.field]
    outside = [standing for standing in table if standing.entrant not in cut.field]
    # The best left out, against the worst let in. Those who tie were parted by lot, and that stands.
    swaps = [(out, in_) for out, in_ in zip(outside, reversed(inside), strict=False) if out.place < in_.place]
    if swaps:
        deserving, lucky = (listed(standing.entrant.name for standing in side) for side in zip(*swaps, strict=True))
        yield (
            f"By the Swiss results as they now stand, {deserving} should be in the top cut in place of {lucky}. "
            "The cut was made before they changed."
        )


def _of_the_bracket(event: Event) -> Iterator[str]:
    for earlier, later in pairwise(event.stage(ELIMINATION)):
        for entrant in later.field:
            if all(game.goes_on is not entrant for game in earlier.games):
                yield (
                    f"{entrant.name} is in round {later.number}, but by the corrected result did not go on from "
                    f"round {earlier.number}."
                )
