"""The harm that a fleet stands to take, from a survey. The enemy is taken to fire on the softest hulls in reach."""

from tcs.captains.memory import NEXT_TO_NOTHING, Outlook, View
from tcs.captains.weights import Weights
from tcs.combat.positions import BATTLE_LINE, RESERVE
from tcs.combat.tables import LONG, SHORT
from tcs.engine.ranking import rank
from tcs.engine.state import Hull

EITHER = -1  # a range that is not yet known


def at_range(figures: list[float], range_: int) -> float:
    return (figures[LONG] + figures[SHORT]) / 2 if range_ == EITHER else figures[range_]


def danger(outlook: Outlook, range_: int) -> float:
    """A hull's danger, with emergency agility where that would cost it next to nothing."""
    is_free = at_range(outlook.gain_dodging, range_) >= 0.9 * at_range(outlook.gain, range_)
    return at_range(outlook.danger_dodging if is_free else outlook.danger, range_)


def soak(outlook: Outlook, range_: int, weights: Weights) -> float:
    """The share of the enemy's volley that a hull would use up."""
    prize = outlook.money + outlook.firepower
    return min(1.0, weights.overkill * prize / (danger(outlook, range_) + NEXT_TO_NOTHING))


def volleys_to_silence(outlook: Outlook) -> float:
    return 1 / (outlook.silencing + NEXT_TO_NOTHING)


def rank_by_danger(outlooks: list[Outlook], ranking: list[int], keys: list[float], range_: int) -> None:
    """Rank the hulls, the safest under fire first. Starting from the last ranking leaves little to sort."""
    for index in range(len(outlooks)):
        keys[index] = danger(outlooks[index], range_)
    rank(keys, ranking, len(outlooks))


def volley_harm(
    hulls: list[Hull], outlooks: list[Outlook], ranking: list[int], range_: int, least_position: int, weights: Weights
) -> float:
    """The points that one enemy volley would take from the ranked hulls in this position or beyond it."""
    points, volley = 0.0, 1.0
    for place in range(len(hulls) - 1, -1, -1):
        hull, outlook = hulls[ranking[place]], outlooks[ranking[place]]
        if hull.is_present and hull.position >= least_position and volley > 0:
            used = min(volley, soak(outlook, range_, weights))
            points += used * danger(outlook, range_) / weights.overkill
            volley -= used
    return points


def chance_broken(volleys: float) -> float:
    """The chance that one volley silences a line that would take so many on average."""
    squared = min(volleys, 1e6) * min(volleys, 1e6)
    return 1 / (1 + squared * squared)


def expected_harm(view: View, range_: int, weights: Weights) -> float:
    """The points that a fleet stands to lose this turn as it is formed, with any breakthrough."""
    hulls, outlooks, volleys = view.hulls, view.outlooks, 0.0
    rank_by_danger(outlooks, view.ranking, view.keys, range_)
    for index in range(len(hulls)):
        if hulls[index].position == BATTLE_LINE and hulls[index].ready.can_attack:
            volleys += volleys_to_silence(outlooks[index])
    in_breakthrough = chance_broken(volleys) * volley_harm(hulls, outlooks, view.ranking, range_, RESERVE, weights)
    return volley_harm(hulls, outlooks, view.ranking, range_, BATTLE_LINE, weights) + in_breakthrough
