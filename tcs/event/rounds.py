"""Pairing a round, reviewing it, publishing it and taking it back."""

import re
from collections.abc import Collection, Iterator, Sequence
from datetime import datetime, timedelta
from functools import cache
from itertools import combinations, count, takewhile
from typing import TYPE_CHECKING

from tcs.event.event_model import ELIMINATION, MOST, ROUND_ROBIN, SWISS, Entrant, Event, Pairing, Round, now
from tcs.event.standings import standings
from tcs.support.figures import counted, listed
from tcs.support.problems import Remedy, refuse

if TYPE_CHECKING:
    import networkx

Edge = tuple[int, int]  # the lower number first
# With more seats than this, there are too many pairings to look ahead through, and Swiss is over before it jams.
MOST_SEATS_TO_LOOK_AHEAD = 10
# After drops it can take minutes to prove that no schedule exists. Counting tries, not time, keeps pairings repeatable.
MOST_TRIES = 1_000

_ON_A_TWELVE_HOUR_CLOCK = re.compile(r"(?<![\d:.])(0?[1-9]|1[0-2])(?:[:.](\d\d))? ?([ap])\.?m\.?$")

Seats = list[tuple[Entrant | None, Entrant | None]]


def graph_of(costs: dict[Edge, int]) -> "networkx.Graph":
    import networkx

    graph, top = networkx.Graph(), max(costs.values(), default=0) + 1
    graph.add_weighted_edges_from((a, b, top - cost) for (a, b), cost in costs.items())
    return graph


def cheapest(costs: dict[Edge, int]) -> list[Edge]:
    """As many pairs as can be made, at the least cost. The caller must check whether that seats everyone."""
    import networkx

    return sorted((min(pair), max(pair)) for pair in networkx.max_weight_matching(graph_of(costs), maxcardinality=True))


def swiss_costs(
    points: Sequence[int], bye_order: Sequence[int], repeats: Collection[Edge], apart: Collection[Edge] = ()
) -> dict[Edge, int]:
    """The cost of each possible pair.

    Players are numbered by points, then by lot. In an odd field the next number is the bye.
    Each aim outweighs all those after it: no repeated game or bye, no game between those who are kept `apart`, the bye
    to the first in `bye_order`, small differences in points, and neighbours in the lot.
    """
    size = len(points)
    per_point = size * size
    per_bye_place = per_point * size * ((max(points) - min(points)) ** 2 + 1)
    per_meeting = per_bye_place * (size + 1)
    per_repeat = per_meeting * (len(apart) + 1)
    costs = {(a, b): (points[a] - points[b]) ** 2 * per_point + b - a for a, b in combinations(range(size), 2)}
    if size % 2:
        costs |= {(player, size): place * per_bye_place for place, player in enumerate(bye_order)}
    return {edge: cost + per_repeat * (edge in repeats) + per_meeting * (edge in apart) for edge, cost in costs.items()}


def swiss(
    points: Sequence[int],
    bye_order: Sequence[int],
    repeats: Collection[Edge],
    rounds_after: int,
    apart: Collection[Edge] = (),
) -> list[Edge]:
    """The pairs of a Swiss round.

    A small field also gets a pairing that leaves the later rounds possible, where there is one.
    """
    costs = swiss_costs(points, bye_order, repeats, apart)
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


def round_robin(size: int, played: Collection[Edge], number: int, apart: Collection[Edge] = ()) -> list[Edge]:
    """The circle method's round. After a drop or a late entry, as many play as can, those furthest behind first."""
    seats = size + size % 2
    rings = (
        [(place + number + on) % (seats - 1) for place in range(seats - 1)] + [seats - 1] for on in range(seats - 1)
    )
    circles = ({(min(pair), max(pair)) for pair in zip(ring, reversed(ring), strict=True)} for ring in rings)
    # The rounds may come in any order, so one in which two who are kept apart would meet waits until later.
    circle = min(circles, key=lambda each: (not each.isdisjoint(played), len(each.intersection(apart))))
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


def next_stage(event: Event) -> str | None:
    """How the next round is paired; None when there is none to play."""
    settings = event.settings
    if knockouts := event.stage(ELIMINATION):
        last = knockouts[-1]
        alive = sum(
            game.is_open or game in last.undecided or bool(game.goes_on and game.goes_on.plays) for game in last.games
        )
        return ELIMINATION if alive > 1 else None
    players = event.players
    if event.published and len(players) < 2:
        return None
    if settings.format == SWISS and len(event.stage(SWISS)) >= event.swiss_rounds:
        return ELIMINATION if settings.cut else None
    if settings.format == ROUND_ROBIN and event.published:
        games = sum(b < len(players) for _, b in _history(event.published, players))
        return ROUND_ROBIN if games < len(players) * (len(players) - 1) // 2 else None
    return settings.format


def is_over(event: Event) -> bool:
    return next_stage(event) is None and not event.missing and not event.round().undecided


def end_leniency(event: Event) -> None:
    """Rank every forfeit by today's rule, once no final standings or top cut rest on the earlier one."""
    if event.lenient_forfeits and not event.stage(ELIMINATION) and next_stage(event):
        event.lenient_forfeits = []
        event.note("The event goes on, so the forfeits that an earlier tcs filed now have a margin, as any other has.")


def _history(rounds: Sequence[Round], players: Sequence[Entrant]) -> set[Edge]:
    """The games that these players have had with each other, by their places. The place after the last is the bye."""
    places = {entrant: place for place, entrant in enumerate(players)}
    found = set()
    for game in (game for round_ in rounds for game in round_.games):
        if all(entrant in places for entrant in game.entrants):
            a, b, *_ = *sorted(places[entrant] for entrant in game.entrants), len(players)
            found.add((a, b))
    return found


def keep_apart(event: Event, one: Entrant, other: Entrant, rounds: int | None = None, *, undo: bool = False) -> str:
    """Keep two entrants from meeting in so many of the first rounds, or else in the first half."""
    if one is other:
        raise refuse("It takes two entrants to be kept apart.", "Name two different ones.")
    if rounds is not None and rounds < 1:
        raise refuse(f"They cannot be kept apart for {rounds} rounds.", "Give 1 or more.")
    numbers = sorted((one.number, other.number))
    event.apart = [each for each in event.apart if each[:2] != numbers] + ([] if undo else [[*numbers, rounds or 0]])
    if undo:
        return event.note(f"{one.name} and {other.name} may meet in any round.")
    told = event.note(f"{one.name} and {other.name} are kept apart in {_early_rounds(rounds or 0)}.")
    return told + (f" Pair round {event.draft.number} again for it to count there." if event.draft else "")


def _early_rounds(rounds: int) -> str:
    return {0: "the first half of the rounds", 1: "round 1"}.get(rounds, f"the first {rounds} rounds")


def kept_apart(event: Event) -> Iterator[tuple[Entrant, Entrant, int, str]]:
    """Each two who are kept apart, the last round in which they are, and that in words."""
    by_number = {entrant.number: entrant for entrant in event.entrants}
    planned = {SWISS: event.swiss_rounds, ROUND_ROBIN: len(event.players) - 1}.get(event.settings.format, 1)
    for one, other, rounds in event.apart:
        if one in by_number and other in by_number:
            yield by_number[one], by_number[other], rounds or (planned + 1) // 2, _early_rounds(rounds)


def _apart(event: Event, number: int, players: Sequence[Entrant]) -> set[Edge]:
    """Those of these players who should not meet in this round, by their places."""
    places = {entrant: place for place, entrant in enumerate(players)}
    pairs = (
        (places[a], places[b]) for a, b, last, _ in kept_apart(event) if number <= last and {a, b} <= places.keys()
    )
    return {(min(pair), max(pair)) for pair in pairs}


def _field(event: Event, stage: str) -> list[Entrant]:
    """Who is due to play in the next round; for the first of a bracket, by seed."""
    if stage != ELIMINATION:
        return event.players
    if knockouts := event.stage(ELIMINATION):
        return [game.goes_on for game in knockouts[-1].games if game.goes_on and game.goes_on.plays]
    return [standing.entrant for standing in standings(event) if standing.entrant.plays][: event.settings.cut or None]


def pair(event: Event, *, despite_missing: bool = False, allow_repeats: bool = False) -> str:
    """Draft the next round, in place of any earlier draft."""
    stage, number = next_stage(event), len(event.published) + 1
    if stage is None:
        more = event.settings.format == SWISS and not event.settings.cut and len(event.players) > 1
        fix = (
            "To play another, raise the number of rounds."
            if more
            else "The standings are final once every result is in."
        )
        raise refuse("No round is left to play.", fix)
    if event.missing and (not despite_missing or event.stage(ELIMINATION)):
        message = f"Results are missing from {event.missing}."
        if event.stage(ELIMINATION):
            raise refuse(message, "File them first.")
        raise refuse(message, "File them first, or pair without them.", remedy=Remedy.PAIR_DESPITE_MISSING)
    if event.published and (drawn := event.published[-1].undecided):
        message = f"{drawn[0].title} was drawn, and only one can go on."
        raise refuse(message, "The referee decides.", remedy=Remedy.DECIDE_THE_DRAW)
    if len(field := _field(event, stage)) < 2:
        raise refuse(
            f"A round needs two entrants who may play, and there {'is 1' if field else 'are none'}.",
            "Enter more fleets. An illegal one needs a correction or a waiver.",
        )
    if stage == SWISS:
        seats = _swiss(event, number, allow_repeats=allow_repeats)
    else:
        seats = _round_robin(event, number) if stage == ROUND_ROBIN else _elimination(event, field)
    tables = iter(range(1, len(seats) + 1))
    games = [
        Pairing(slot, next(tables) if len(seated) == 2 else None, seated)
        for slot, pair_ in enumerate(seats)
        if (seated := tuple(entrant for entrant in pair_ if entrant))
    ]
    event.rounds = [*event.published, Round(number, stage, field, games, event.settings.minutes, len(event.outcomes))]
    if stage == ELIMINATION and event.stage(SWISS) and not event.stage(ELIMINATION):
        event.rounds[-1].contenders = event.players
    return event.note(f"Paired round {number}{f', without {event.missing}' if event.missing else ''}.")


def swiss_field(event: Event, number: int) -> tuple[list[Entrant], list[int], list[int], set[Edge]]:
    """The players in pairing order, and what `pairing.swiss` needs to know of them."""
    table = [standing for standing in standings(event) if standing.entrant.plays]
    ordered = sorted(table, key=lambda s: (-s.points, event.lot(number, s.entrant.lot_name)))
    players = [standing.entrant for standing in ordered]
    # The lowest has the bye, unless that is a latecomer who has yet to play.
    bye_order = [ordered.index(standing) for standing in sorted(table, key=lambda s: bool(s.games))][::-1]
    return players, [standing.points for standing in ordered], bye_order, _history(event.published, players)


def _swiss(event: Event, number: int, *, allow_repeats: bool) -> Seats:
    players, points, bye_order, history = swiss_field(event, number)
    edges = swiss(points, bye_order, history, event.swiss_rounds - number, _apart(event, number, players))
    seats: list[Entrant | None] = [*players, None]
    if (repeats := [edge for edge in edges if edge in history]) and not allow_repeats:
        needed = (
            f"a second bye for {players[a].name}"
            if b == len(players)
            else f"{players[a].name} to meet {players[b].name} again"
            for a, b in repeats
        )
        raise refuse(
            f"Round {number} cannot be paired without a rematch or a second bye: the games not yet played cannot "
            f"seat all {len(players)} entrants at once. The best pairing needs {listed(needed)}.",
            f"Allow that, or end the Swiss here by setting the rounds to {number - 1}.",
            remedy=Remedy.ALLOW_REPEATS,
        )
    return [(seats[a], seats[b]) for a, b in sorted(edges, key=lambda edge: edge[1] == len(players))]


def _round_robin(event: Event, number: int) -> Seats:
    """The next round of a round robin.

    Only an entrant's first round without a game is a bye, so that an uneven schedule gives nobody two.
    """
    players = sorted(event.players, key=lambda entrant: event.lot(entrant.lot_name))
    history = _history(event.published, players)
    edges = round_robin(len(players), history, number, _apart(event, number, players))
    idle = sorted(set(range(len(players))).difference(*edges))
    byes: Seats = [(players[place], None) for place in idle if (place, len(players)) not in history]
    return [*((players[a], players[b]) for a, b in edges), *byes]


def _parted(seeds: list[int], size: int, apart: Collection[Edge]) -> list[int]:
    """A bracket in which the lower of two who are kept apart has changed places with the nearest seed that helps."""

    def meetings(order: list[int]) -> list[Edge]:
        return [edge for pair in zip(order[::2], order[1::2], strict=True) if (edge := (min(pair), max(pair))) in apart]

    for _, lower in meetings(seeds):
        others = sorted(range(size), key=lambda seed: abs(seed - lower))
        options = ([{lower: other, other: lower}.get(seed, seed) for seed in seeds] for other in others)
        seeds = min(options, key=lambda order: len(meetings(order)))
    return seeds


def _elimination(event: Event, field: list[Entrant]) -> Seats:
    if knockouts := event.stage(ELIMINATION):
        through = {game.slot: game.goes_on for game in knockouts[-1].games if game.goes_on in field}
        seats = [through.get(slot) for slot in range(max(through) // 2 * 2 + 2)]
        while not any(a and b for a, b in zip(seats[::2], seats[1::2], strict=True)):  # drops left a round of byes
            seats = [a or b for a, b in zip(seats[::2], seats[1::2], strict=True)]
            seats += [None] * (len(seats) % 2)
    else:
        seeds = _parted(bracket_seats(len(field)), len(field), set() if event.published else _apart(event, 1, field))
        seats = [field[seed] if seed < len(field) else None for seed in seeds]
    return list(zip(seats[::2], seats[1::2], strict=True))


def _draft(event: Event) -> Round:
    if event.draft is None:
        raise refuse(
            "No round is waiting to be published.", "Pair one first. A published round must be taken back to change it."
        )
    return event.draft


def is_stale(event: Event) -> bool:
    """Whether an entry, a drop or a correction has changed who should play since the draft was made."""
    draft = _draft(event)
    return draft.stage != next_stage(event) or set(draft.field) != set(_field(event, draft.stage))


def doubts(event: Event) -> Iterator[str]:
    """What the organiser should know before publishing the draft."""
    draft = _draft(event)
    if is_stale(event):
        yield "Who should play has changed since this round was paired. Pair it again."
    elif draft.results_seen != len(event.outcomes) and draft.stage != ROUND_ROBIN and not event.stage(ELIMINATION):
        yield "A result has been filed or corrected since this round was paired. Pair it again to follow the standings."
    elif event.missing:
        yield f"Results are missing from {event.missing}."
    earlier = {frozenset(game.entrants) for game in event.games()}
    for game in draft.games if draft.stage != ELIMINATION else ():
        if frozenset(game.entrants) in earlier:
            yield f"{game.title} has a second bye." if game.is_bye else f"{game.title} is a rematch."
    for game in draft.tables:
        if _apart(event, draft.number, game.entrants):
            yield f"{game.title}: these two asked to be kept apart."
    if draft.stage == ELIMINATION and event.settings.cut and not event.stage(ELIMINATION):
        table = [standing for standing in standings(event) if standing.entrant.plays]
        places = {standing.place for standing in table if standing.entrant in draft.field}
        if unlucky := [s.entrant.name for s in table if s.place in places and s.entrant not in draft.field]:
            yield f"The last place in the cut was tied, and {listed(unlucky)} missed it by lot."
    if barred := [entrant.name for entrant in event.entrants if not entrant.plays and not entrant.dropped]:
        yield f"Left out, with an illegal fleet and no waiver: {listed(barred)}."


def swap(event: Event, one: Entrant, other: Entrant) -> str:
    draft = _draft(event)
    for entrant in (one, other):
        if entrant not in draft.field:
            raise refuse(f"{entrant.name} is not in round {draft.number}.", "Name two entrants who are.")
    if one is other:
        raise refuse("A swap needs two entrants.", "Name two different ones.")
    if draft.stage == ELIMINATION and event.stage(ELIMINATION):
        raise refuse("The bracket decides this round.", "Only its first round can be swapped.")
    for game in draft.games:
        game.entrants = tuple({one: other, other: one}.get(entrant, entrant) for entrant in game.entrants)
    told = event.note(f"Swapped {one.name} and {other.name} in round {draft.number}.")
    return told + (" That can make a round robin a round longer." if draft.stage == ROUND_ROBIN else "")


def publish(event: Event, start: str = "") -> str:
    draft = _draft(event)
    if is_stale(event):
        raise refuse(f"Who should play has changed since round {draft.number} was paired.", "Pair it again.")
    draft.started, draft.minutes = _time(start), event.settings.minutes
    games = "; ".join(game.title + (" (bye)" if game.is_bye else "") for game in draft.games)
    event.note(f"Published round {draft.number}, {draft.hours}: {games}.")
    return f"Published round {draft.number}, {draft.hours}."


def _in_24_hours(found: re.Match[str]) -> str:
    return f"{int(found[1]) % 12 + 12 * (found[3] == 'p'):02}:{found[2] or '00'}"


def _time(typed: str) -> datetime:
    """The moment that was typed. A time of day is the next such time, unless the last was under 12 hours ago."""
    if (text := typed.strip().casefold()) in ("", "now"):
        return now()
    try:
        text = _ON_A_TWELVE_HOUR_CLOCK.sub(_in_24_hours, text.replace("noon", "12:00").replace("midnight", "00:00"))
        if not (found := re.fullmatch(r"(\d\d?)[:.h]?(\d\d)", text)):
            if not re.match(r"20\d\d-", text):
                raise ValueError
            return datetime.fromisoformat(text.upper()).astimezone()
        time = now().replace(hour=int(found[1]), minute=int(found[2]), second=0)
    except ValueError:
        raise refuse(
            f'The time "{typed}" cannot be read.', 'Give it as "14:30", "2pm", "2027-03-06 14:30" or "now".'
        ) from None
    return min((time + timedelta(days=days) for days in (-1, 0, 1)), key=lambda option: abs(option - now()))


def set_clock(event: Event, start: str | None = None, minutes: int | None = None) -> str:
    round_ = event.round()
    if minutes is not None and not 1 <= minutes <= MOST["minutes"]:
        raise refuse(f"A round cannot last {minutes:,} minutes.", f"Give 1 to {MOST['minutes']:,}.")
    round_.started, round_.minutes = _time(start) if start else round_.started, minutes or round_.minutes
    return event.note(f"Round {round_.number} runs {round_.hours}.")


def take_back(event: Event, *, with_results: bool = False) -> str:
    """Remove the last round, published or not. Its results stay in the log."""
    if not event.rounds:
        raise refuse("No round has been paired.", "There is nothing to take back.")
    round_ = event.rounds[-1]
    if (filed := sum(game.outcome is not None for game in round_.games)) and not with_results:
        raise refuse(
            f"Round {round_.number} has {counted(filed, 'result')}.",
            "To take it back all the same, discard them. They stay in the log.",
            remedy=Remedy.DISCARD_THE_RESULTS,
        )
    event.rounds.pop()
    discarded = f", and discarded {counted(filed, 'result')}" if filed else ""
    games = sum(bool(game.refereed) for game in round_.games)
    ended = f" {counted(games, 'refereed game')} can still be read, but not played on." if games else ""
    return event.note(f"Took back round {round_.number}{discarded}.{ended}")
