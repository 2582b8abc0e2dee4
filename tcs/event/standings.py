"""Who stands where, from the stored figures alone, and where a correction has left the elimination rounds at odds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import combinations, groupby, pairwise
from typing import Any, NamedTuple

from tcs.damage.ending import FORFEIT
from tcs.event.event_model import ELIMINATION, SWISS, Entrant, Event, Pairing, Round
from tcs.support.figures import fixed, listed, places_to_tell_apart, plain

WIN, DRAW, BYE = 2, 1, 2
NO_FIGURES_MARGIN = Fraction(-100)
CHAMPION = "champion"
# How an entrant did in an elimination round, from worst to best.
_FORFEITED, _LOST, _DROPPED, _STILL_IN = range(4)


class Played(NamedTuple):
    round: int
    opponent: Entrant | None
    letter: str  # W, D, L or B
    margin: Fraction | None


@dataclass(eq=False)
class Standing:
    entrant: Entrant
    games: list[Played] = field(default_factory=list)  # those that count for points
    opponents: int = 0
    knockouts: list[Played] = field(default_factory=list)  # those of a top cut, which do not
    reached: str | None = None  # the last elimination round that it was in, or "champion"
    depth: tuple[int, int] = (0, 0)  # the last elimination round that it was in, and how it did there
    place: int = 0
    shared: bool = False

    def count(self, letter: str) -> int:
        return sum(game.letter == letter for game in self.games)

    @property
    def points(self) -> int:
        return sum(map(_points, self.games))

    @property
    def margin(self) -> Fraction | None:
        margins = [game.margin for game in self.games if game.margin is not None]
        return sum(margins, Fraction(0)) / len(margins) if margins else None

    @property
    def rank(self) -> str:
        return f"{'=' if self.shared else ''}{self.place}"

    @property
    def record(self) -> str:
        return "-".join(str(self.count(letter)) for letter in "WDL") + (
            f" +{self.count('B')} bye" if self.count("B") else ""
        )

    def as_json(self) -> dict[str, Any]:
        entrant, margin = self.entrant, self.margin
        return {
            "place": self.place,
            "entrant": entrant.name,
            "fleet": entrant.fleet,
            "points": self.points,
            "margin": None if margin is None else plain(margin),
            "opponents_points": self.opponents,
            **{key: self.count(key[0].upper()) for key in ("won", "drawn", "lost", "byes")},
            "dropped": entrant.dropped,
            "reached": self.reached,
        }


def _points(game: Played) -> int:
    return {"W": WIN, "D": DRAW, "B": BYE, "L": 0}[game.letter]


def _forfeited(event: Event, game: Pairing, side: int) -> bool:
    """Whether this side has a forfeit that counts against it."""
    outcome = game.outcome
    if outcome is None or outcome.number in event.lenient_forfeits:
        return False
    return outcome.kind == FORFEIT and outcome.winner != side


def _how_it_did(event: Event, round_: Round, game: Pairing, side: int) -> int:
    entrant = game.entrants[side]
    if game.goes_on is entrant or game.is_open or game in round_.undecided:
        return _STILL_IN if entrant.plays else _DROPPED
    return _FORFEITED if _forfeited(event, game, side) else _LOST


def played(event: Event, number: int, game: Pairing, side: int) -> Played | None:
    """A game as one entrant had it; None while it has no result."""
    if game.is_bye:
        return Played(number, None, "B", None)
    if (outcome := game.outcome) is None:
        return None
    letter = "D" if outcome.drawn else "W" if outcome.winner == side else "L"
    margin = None
    if outcome.counted:
        # Whoever concedes while ahead on the figures gains nothing by it, and costs the winner nothing.
        margin = outcome.counted[1 - side] - outcome.counted[side]
        margin = max(margin, Fraction(0)) if letter == "W" else min(margin, Fraction(0))
    elif _forfeited(event, game, side):
        margin = NO_FIGURES_MARGIN - outcome.penalties[side]  # as if the whole fleet were lost for nothing
    elif letter == "L" and outcome.kind != FORFEIT:
        margin = NO_FIGURES_MARGIN
    return Played(number, game.entrants[1 - side], letter, margin)


def champion(event: Event) -> Entrant | None:
    """The one entrant left in once every elimination game has been decided."""
    if not (knockouts := event.stage(ELIMINATION)):
        return None
    last = knockouts[-1]
    left_in = [game.goes_on for game in last.games if game.goes_on and (game.goes_on.plays or len(last.games) == 1)]
    is_decided = not last.undecided and not any(game.is_open for game in last.games)
    return left_in[0] if is_decided and len(left_in) == 1 else None


def standings(event: Event, *, before_the_cut: bool = False) -> list[Standing]:
    """Entrants who share a place are in the order of the event's lot. A top cut's games add no points."""
    found = {entrant: Standing(entrant) for entrant in event.entrants}
    seated = set()
    for round_ in event.stage(SWISS) if before_the_cut else event.published:
        for game in round_.games:
            for side, entrant in enumerate(game.entrants):
                seated.add(entrant)
                result = played(event, round_.number, game, side)
                if round_.stage == ELIMINATION:
                    found[entrant].depth = (round_.number, _how_it_did(event, round_, game, side))
                    found[entrant].reached = round_.knockout_name
                if result and round_.stage == event.settings.format:
                    found[entrant].games.append(result)
                elif result:
                    found[entrant].knockouts.append(result)
    if not before_the_cut and (winner := champion(event)):
        found[winner].reached = CHAMPION
    points = {entrant: standing.points for entrant, standing in found.items()}
    for standing in found.values():
        standing.opponents = sum(points[game.opponent] for game in standing.games if game.opponent)
    listed = [standing for entrant, standing in found.items() if entrant.plays or entrant in seated]
    listed.sort(key=lambda standing: event.lot(standing.entrant.lot_name))
    ranked: list[Standing] = []
    for group in _ranked(listed, ("depth", *event.settings.order)):
        for standing in group:
            standing.place, standing.shared = len(ranked) + 1, len(group) > 1
        ranked += group
    return ranked


def _ranked(group: list[Standing], criteria: Sequence[str]) -> Iterator[list[Standing]]:
    if len(group) < 2 or not criteria:
        yield group
        return
    if criteria[0] == "head-to-head":
        values = _among_themselves(group)
    else:
        values = {standing: getattr(standing, criteria[0]) or 0 for standing in group}
    for _, tied in groupby(sorted(group, key=values.__getitem__, reverse=True), values.__getitem__):
        yield from _ranked(list(tied), criteria[1:])


def _among_themselves(group: list[Standing]) -> dict[Standing, int]:
    """Points from their games with each other, which decide only if they have all met."""
    met = {standing: {game.opponent for game in standing.games} for standing in group}
    if any(b.entrant not in met[a] for a, b in combinations(group, 2)):
        return dict.fromkeys(group, 0)
    tied = {standing.entrant for standing in group}
    return {standing: sum(_points(game) for game in standing.games if game.opponent in tied) for standing in group}


def shown_margins(table: Sequence[Standing]) -> list[str]:
    """The margins as text, with enough decimals to show why one entrant stands above another."""
    margins = [standing.margin for standing in table]
    by_points: dict[int, list[Fraction]] = {}
    for standing, margin in zip(table, margins, strict=True):
        by_points.setdefault(standing.points, []).append(margin or Fraction(0))
    places = max(map(places_to_tell_apart, by_points.values()), default=2)
    return ["-" if margin is None else ("+" if margin > 0 else "") + fixed(margin, places) for margin in margins]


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
