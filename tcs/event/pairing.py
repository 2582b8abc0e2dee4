"""Who meets whom. Players are numbers here, and a round is a list of seats taken in twos."""

from collections.abc import Collection, Iterator, Sequence
from functools import cache
from itertools import combinations, count, takewhile
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import networkx

Edge = tuple[int, int]  # the lower number first
# With more seats than this, there are too many pairings to look ahead through, and Swiss is over before it jams.
MOST_SEATS_TO_LOOK_AHEAD = 10
# After drops it can take minutes to prove that no schedule exists. Counting tries, not time, keeps pairings repeatable.
MOST_TRIES = 1_000


def graph_of(costs: dict[Edge, int]) -> "networkx.Graph":
    import networkx

    graph, top = networkx.Graph(), max(costs.values(), default=0) + 1
    graph.add_weighted_edges_from((a, b, top - cost) for (a, b), cost in costs.items())
    return graph


def cheapest(costs: dict[Edge, int]) -> list[Edge]:
    """As many pairs as can be made, at the least cost. The caller must check whether that seats everyone."""
    import networkx

    return sorted((min(pair), max(pair)) for pair in networkx.max_weight_matching(graph_of(costs), maxcardinality=True))


def swiss_costs(points: Sequence[int], bye_order: Sequence[int], repeats: Collection[Edge]) -> dict[Edge, int]:
    """The cost of each possible pair.

    Players are numbered by points, then by lot. In an odd field the next number is the bye.
    Each aim outweighs all those after it: no repeated game or bye, the bye to the first in `bye_order`, small
    differences in points, and neighbours in the lot.
    """
    size = len(points)
    per_point = size * size
    per_bye_place = per_point * size * ((max(points) - min(points)) ** 2 + 1)
    per_repeat = per_bye_place * (size + 1)
    costs = {(a, b): (points[a] - points[b]) ** 2 * per_point + b - a for a, b in combinations(range(size), 2)}
    if size % 2:
        costs |= {(player, size): place * per_bye_place for place, player in enumerate(bye_order)}
    return {edge: cost + (per_repeat if edge in repeats else 0) for edge, cost in costs.items()}


def swiss(points: Sequence[int], bye_order: Sequence[int], repeats: Collection[Edge], rounds_after: int) -> list[Edge]:
    """The pairs of a Swiss round.

    A small field also gets a pairing that leaves the later rounds possible, where there is one.
    """
    costs = swiss_costs(points, bye_order, repeats)
    unplayed = {edge: cost for edge, cost in costs.items() if edge not in repeats}
    return _looking_ahead(cheapest(costs), unplayed, len(points) + len(points) % 2, rounds_after)


def _looking_ahead(best: list[Edge], costs: dict[Edge, int], seats: int, rounds_after: int) -> list[Edge]:
    """The pairing `best`, unless another of these unplayed games leaves more full rounds possible."""
    if seats > MOST_SEATS_TO_LOOK_AHEAD:
        return best
    unplayed, tries = frozenset(costs), count()

    @cache
    def can_play(edges: frozenset[Edge], rounds: int) -> bool:
        fewest = min(sum(seat in edge for edge in edges) for seat in range(seats))
        if not rounds or fewest < rounds or fewest - rounds + 1 >= seats / 2:  # the last by Dirac's theorem
            return fewest >= rounds
        options = takewhile(lambda _: next(tries) < MOST_TRIES, _matchings(range(seats), edges))
        return any(can_play(edges.difference(found), rounds - 1) for found in options)

    if unplayed.issuperset(best) and can_play(unplayed.difference(best), rounds_after):
        return best
    options = sorted(_matchings(range(seats), unplayed), key=lambda found: sum(map(costs.__getitem__, found)))
    safe = (o for rounds in range(rounds_after, 0, -1) for o in options if can_play(unplayed.difference(o), rounds))
    return next(safe, best)


def _matchings(seats: Sequence[int], edges: Collection[Edge]) -> Iterator[list[Edge]]:
    if not seats:
        yield []
    for other in seats[1:]:
        if (seats[0], other) in edges:
            rest = [seat for seat in seats[1:] if seat != other]
            yield from ([(seats[0], other), *found] for found in _matchings(rest, edges))


def round_robin(size: int, played: Collection[Edge], number: int) -> list[Edge]:
    """The circle method's round. After a drop or a late entry, as many play as can, those furthest behind first."""
    seats = size + size % 2
    ring = [(place + number) % (seats - 1) for place in range(seats - 1)] + [seats - 1]
    circle = {(min(pair), max(pair)) for pair in zip(ring, reversed(ring), strict=True)}
    unplayed = [edge for edge in combinations(range(size), 2) if edge not in played]
    had = [size - sum(player in edge for edge in unplayed) for player in range(size)]
    costs = {(a, b): (had[a] + had[b]) * size + ((a, b) not in circle) for a, b in unplayed}
    best = cheapest(costs)
    costs |= {(player, size): 0 for player in range(size * (size % 2)) if (player, size) not in played}
    games_left = {sum(seat in edge for edge in costs) for seat in range(seats)}
    if len(games_left) == 1:  # everyone is level, so every round could be full
        bye = [(player, size) for player in set(range(size * (size % 2))).difference(*best)]
        best = _looking_ahead(best + bye, costs, seats, games_left.pop() - 1)
    return [edge for edge in best if edge[1] < size]


def bracket_seats(size: int) -> list[int]:
    """Seeds from 0, placed so that the best meet last. A seed of `size` or more is an empty seat."""
    seats = [0]
    while len(seats) < size:
        seats = [seed for first in seats for seed in (first, 2 * len(seats) - 1 - first)]
    return seats
