"""The end of a search: its best few fight the full game, and the winner meets the others."""

from collections.abc import Callable, Sequence

from tcs.captains.command import Contender
from tcs.search.judging import Candidate
from tcs.search.search import Search

_FINALISTS, _RIVALS = 6, 8
_BATTLES_A_ROUND, _ROUNDS, _BATTLES_WITH_A_RIVAL = 10, 8, 10
_SLACK = 0.15
_LATEST = 0.92  # of the whole time


def winner(search: Search, others: Sequence[Candidate], wants_to_stop: Callable[[], bool]) -> Candidate | None:
    """The best of the leaders and `others`, judged afresh, since a leader's score so far owes something to luck."""
    entered = [*search.ranked[:_FINALISTS], *others]
    left = [Candidate(each.blueprint, each.contender, search.new_number()) for each in entered]
    scenario, seed = search.brief.scenario, search.brief.seed

    def play_round(candidate: Candidate) -> None:
        for number, enemy in enumerate(search.opponents):
            candidate.fight(number, enemy, _BATTLES_A_ROUND, scenario, seed)

    for _ in range(_ROUNDS):
        if len(left) < 2 or wants_to_stop() or search.allowance.is_past(_LATEST):
            break
        search.on_every_core(play_round, left)
        left.sort(key=lambda candidate: -candidate.merit)
        left = [each for each in left if each.merit > left[0].sure_merit - _SLACK]
    return left[0] if left else None


def strongest_rival(search: Search, found: Candidate) -> Contender | None:
    """Of the best fleets of the other kinds, the one that does best against the winner."""
    rivals = [each for each in search.ranked if each.niche != found.niche][:_RIVALS]
    rivals = [Candidate(each.blueprint, each.contender, search.new_number()) for each in rivals]
    game, seed = search.short_game, search.brief.seed
    search.on_every_core(lambda rival: rival.fight(0, found.contender, _BATTLES_WITH_A_RIVAL, game, seed), rivals)
    return max(rivals, key=lambda rival: rival.merit).contender if rivals else None
