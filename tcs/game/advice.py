"""Help with one side's orders: what the captain would do, and the odds against each enemy class."""

from collections import Counter
from fractions import Fraction
from typing import NamedTuple

from tcs.battle import captain, formation
from tcs.battle.orders import POSITION, RANGE, SHIPS, TARGET, NamedHulls, ships_in_words
from tcs.battle.survey import survey
from tcs.combat.match_ups import Battery, LikeHulls, MatchUp, needed_text
from tcs.combat.odds import Exchange, Situation
from tcs.combat.positions import BATTLE_LINE, ENEMY_REAR, RESERVE, SAFE_AREA, is_engaged
from tcs.combat.shot import Gun
from tcs.combat.slots import is_offensive
from tcs.combat.tables import RANGES
from tcs.game.board import IN_FULL, Board
from tcs.game.model import Game, OrderWords
from tcs.game.sight import Sight
from tcs.support.figures import fixed

_GOALS = {BATTLE_LINE: "line", RESERVE: "reserve", SAFE_AREA: "safe area", ENEMY_REAR: "strafe"}


class Prospect(NamedTuple):
    """What one class's whole volley could do to one enemy class, as a typical hull of each now is."""

    target: str
    battery: str  # that does the most
    needs: str  # to hit, at each range
    results: list[Fraction]  # the mean number, at each range

    @property
    def harm(self) -> str:
        return ", ".join(f"{fixed(mean, 1)} {name}" for mean, name in zip(self.results, RANGES, strict=True))

    def __str__(self) -> str:
        if not any(self.results):
            return f"{self.target}: cannot be hurt"
        return f"{self.target}: {self.battery} hits on {self.needs}; results {self.harm}"


def _typical(sight: Sight, side: int, *, must_attack: bool) -> dict[str, LikeHulls]:
    """For each class that can be seen, its hulls as if all were like its commonest, with those in the line first."""
    muster, by_class = sight.board.muster, dict[str, list[int]]()
    hulls = muster.forces[side].hulls
    for index, hull in enumerate(hulls):
        if hull.is_present and sight.level(side, index) == IN_FULL and (hull.ready.can_attack or not must_attack):
            by_class.setdefault(sight.name(side, index)[0], []).append(index)
    found = {}
    for name, indexes in by_class.items():
        likely = [index for index in indexes if is_engaged(hulls[index].position)] or indexes
        commonest = Counter(repr(hulls[index].ready) for index in likely).most_common(1)[0][0]
        index = next(index for index in likely if repr(hulls[index].ready) == commonest)
        found[name] = LikeHulls(muster.model(side, index), indexes, hulls[index].ready)
    return found


def _results(battery: Battery, range_: str) -> Fraction:
    shot = battery.shots[range_]
    return sum(battery.expected_through_batteries(shot).values(), Fraction(0)) if shot else Fraction(0)


def _prospect(match_up: MatchUp) -> Prospect:
    def in_all(battery: Battery) -> Fraction:
        return sum((_results(battery, range_) for range_ in RANGES), Fraction(0))

    best: dict[Gun, Battery] = {}  # with the better kind of missile
    for battery in sorted(match_up.batteries, key=in_all):
        best[battery.gun._replace(is_nuclear=False)] = battery
    main = max(best.values(), key=in_all)
    needs = ", ".join(f"{needed_text(shot.hit)} {range_}" for range_, shot in main.shots.items() if shot)
    results = [sum((_results(battery, range_) for battery in best.values()), Fraction(0)) for range_ in RANGES]
    return Prospect(match_up.target.ship.name, main.name, needs, results)


def prospects(sight: Sight) -> dict[str, list[Prospect]]:
    """For each of the reader's classes that can fire, its prospect against each enemy class that has been seen."""
    assert sight.reader is not None
    side, exchange = sight.reader, Exchange(sight.board.game.scenario, Situation())
    targets = _typical(sight, 1 - side, must_attack=False).values()
    return {
        name: [_prospect(exchange.match_up(side, firer, target)) for target in targets]
        for name, firer in _typical(sight, side, must_attack=True).items()
    }


def suggestion(game: Game, side: int) -> OrderWords:
    """The captain's positions, targets and range for the coming turn, as orders. It is not shown the enemy's."""
    board = Board.latest(game)
    muster, sight = board.muster, Sight(board, side)
    force, enemy = muster.forces[side], muster.forces[1 - side]
    muster.battle.turn += 1
    survey(muster.battle, *muster.forces)
    formation.choose_goals(muster.battle, force, enemy)
    goals: dict[str, dict[str, list[int]]] = {}
    for (name, number), hull in zip(muster.contenders[side].hull_ids, force.hulls, strict=True):
        if hull.is_present:
            goals.setdefault(name, {}).setdefault(_GOALS[hull.goal], []).append(number)
    fleet = muster.contenders[side].fleet
    rows = [{SHIPS: ships_in_words(None, fleet), RANGE: RANGES[captain.choose_range(force, enemy)]}]
    for name, by_goal in goals.items():
        usual, *others = sorted(by_goal, key=lambda goal: -len(by_goal[goal]))
        rows.append({SHIPS: name, POSITION: usual} | _best_target(sight, name))
        for goal in others:
            hulls = NamedHulls(name, tuple(range(number, number + 1) for number in by_goal[goal]))
            rows.append({SHIPS: ships_in_words(hulls, fleet), POSITION: goal})
    return rows


def _best_target(sight: Sight, name: str) -> dict[str, str]:
    """The enemy class in the line against which the captain thinks this class's fire is worth most, if it is seen."""
    assert sight.reader is not None
    side, muster = sight.reader, sight.board.muster
    force, targets = muster.forces[side], muster.forces[1 - side].hulls
    batteries: Counter[int] = Counter()
    for (its_name, _), hull in zip(muster.contenders[side].hull_ids, force.hulls, strict=True):
        for group, built in enumerate(force.kinds[hull.kind].build.groups if its_name == name else ()):
            if hull.ready.batteries[group] and is_offensive(built.slot):
                batteries[hull.outlook.gun_types[group]] += hull.ready.batteries[group]

    def worth(index: int) -> float:
        each = ((force.prospects[number * len(targets) + index], count) for number, count in batteries.items())
        return sum(count * (hit.money + hit.silence * targets[index].outlook.firepower) for hit, count in each)

    seen = [
        index
        for index, hull in enumerate(targets)
        if hull.is_present and is_engaged(hull.position) and sight.level(1 - side, index) == IN_FULL
    ]
    best = max(seen, key=worth, default=None)
    return {TARGET: sight.name(1 - side, best)[0]} if best is not None and worth(best) > 0 else {}
