"""Keeping each firer's choice of weapon or screen while the lines around it are corrected."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from tcs.combat.results import Harm
from tcs.game.calls import Caller, Choice, Result
from tcs.game.model import CalledLine

# What makes a result of a corrected line the same as one of the old line, from the surest sign to the least.
_LIKENESSES: tuple[Callable[[Result], object], ...] = (
    lambda result: (result.side, result.hull, result.call.kind, result.call.size),
    lambda result: (result.side, result.hull),
    lambda result: (result.call.kind, result.call.size),
    lambda result: None,
)


def _is_on_a_weapon(result: Result) -> bool:
    return result.call.kind == Harm.WEAPON


def pinned(lines: Sequence[CalledLine], choices: Sequence[Sequence[Choice]]) -> list[CalledLine]:
    """The lines with each choice written down as it now falls, since the players have marked it so.

    A pick that a correction has displaced is kept, so that it comes back if that correction is undone.
    """
    found = []
    for line, its in zip(lines, choices, strict=True):
        as_fallen = {str(each.result.number): each.taken for each in its if each.taken and not each.is_typed}
        found.append(replace(line, choices=as_fallen | line.choices))
    return found


def carried_over(old: Sequence[Choice], new: Sequence[Result]) -> dict[str, str]:
    """A line's choices, by the numbers of its corrected results. A system that is newly typed needs none."""
    waiting, picks = list(old), {}
    unmatched = [result for result in new if result.needs_a_choice]
    for likeness in _LIKENESSES:
        alike: dict[object, list[Choice]] = {}
        for choice in waiting:
            alike.setdefault((_is_on_a_weapon(choice.result), likeness(choice.result)), []).append(choice)
        left_over = []
        for result in unmatched:
            if not (same := alike.get((_is_on_a_weapon(result), likeness(result)))):
                left_over.append(result)
                continue
            choice = same.pop(0)
            if choice.taken and result.call.system in (None, choice.result.call.system):
                picks[str(result.number)] = choice.taken
        waiting = sorted((each for same in alike.values() for each in same), key=lambda each: each.result.number)
        unmatched = left_over
    return picks


def _spread_of(result: Result) -> tuple[int, int, bool]:
    """Results that share this are kept level with each other."""
    return result.side, result.hull, _is_on_a_weapon(result)


def settled(caller: Caller, line: CalledLine, later: Sequence[Choice]) -> CalledLine:
    """The line with every choice made. One that is open spares the systems that the hull's next results fell on.

    `caller` has taken the lines before this one, and `later` are the choices of all those after it.
    """
    results, picks = caller.results_of(line), dict(line.choices)
    coming = [(result, picks[str(result.number)]) for result in results if str(result.number) in picks]
    wanted: dict[tuple[int, int, bool], list[str]] = {}
    for result, system in [*coming, *((each.result, each.taken) for each in later)]:
        wanted.setdefault(_spread_of(result), []).append(system)
    for result in results:
        number, allowed = str(result.number), caller.allowed(result)
        next_wanted = wanted.get(_spread_of(result), [])
        if number in picks:
            next_wanted.pop(0)
        if allowed and picks.get(number) not in allowed and not result.call.system:
            spoken_for = next_wanted[: len(allowed) - 1]
            picks[number] = next(system for system in allowed if system not in spoken_for)
        caller.take_one(result, picks.get(number))
    return replace(line, choices=picks)


def moved(were: dict[str, str], now: Sequence[Choice]) -> Iterator[str]:
    """In words, each of a line's results that no longer falls where it did. `were` is by the results' numbers."""
    for choice in now:
        was = were.get(str(choice.result.number), choice.taken)
        if was != choice.taken:
            yield f"{choice.result.call} on {choice.hull} from {was or 'nothing'} to {choice.taken or 'nothing'}"


def as_taken(choices: Sequence[Choice]) -> dict[str, str]:
    """Where each of a line's results fell, by its number."""
    return {str(choice.result.number): choice.taken for choice in choices}
