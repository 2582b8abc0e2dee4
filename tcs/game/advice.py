"""Help with one side's orders: what the captain would do, and the odds against each enemy class."""

from collections import Counter
from fractions import Fraction
from typing import Any, NamedTuple

from tcs.captains.orders import POSITION, RANGE, SHIPS, TARGET, NamedHulls, ships_in_words
from tcs.combat.match_ups import Battery, LikeHulls, MatchUp, needed_text
from tcs.combat.odds import Exchange, Situation
from tcs.combat.positions import BATTLE_LINE, ENEMY_REAR, RESERVE, SAFE_AREA, is_engaged
from tcs.combat.shot import Gun
from tcs.combat.tables import RANGES
from tcs.engine.state import FIRE, INITIATIVE
from tcs.engine.state import RANGE as RANGE_PHASE
from tcs.engine.turn import resolve
from tcs.game.board import IN_FULL, Board
from tcs.game.deciders import Captains, aims_in
from tcs.game.model import Game, OrderWords
from tcs.game.sight import Sight
from tcs.support.figures import fixed

_GOALS = {BATTLE_LINE: "line", RESERVE: "reserve", SAFE_AREA: "safe area", ENEMY_REAR: "strafe"}
_NO_DICE: Any = None  # none is thrown before the fire, but for the initiative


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
    """The captain's positions, targets and range for the coming turn, as orders.

    They are its real decisions, were the enemy to stand where it now does. It is not shown the enemy's orders.
    """
    board = Board.latest(game)
    muster, battle, sight = board.muster, board.muster.battle, Sight(board, side)
    captain, decided = Captains(board, {side: []}), (muster.blank_decisions(0), muster.blank_decisions(1))
    for hull, decision in zip(muster.forces[1 - side].hulls, decided[1 - side].hulls, strict=True):
        decision.goal = hull.position if hull.position in (SAFE_AREA, RESERVE, BATTLE_LINE) else RESERVE
    while True:
        captain.decide(decided)
        if battle.phase == FIRE:
            break
        if battle.phase == INITIATIVE:
            battle.phase, battle.acting = RANGE_PHASE, side
        else:
            resolve(battle, muster.forces, decided, _NO_DICE, None)
    goals, aimed = dict[str, dict[str, list[int]]](), dict[str, Counter[str]]()
    ids, fleet = muster.combatants[side].hull_ids, muster.combatants[side].fleet
    for (name, number), hull, decision in zip(ids, muster.forces[side].hulls, decided[side].hulls, strict=True):
        if hull.is_present:
            goals.setdefault(name, {}).setdefault(_GOALS[decision.goal], []).append(number)
    for firer, _, target, batteries, _ in aims_in(decided[side]):
        if sight.level(1 - side, target) == IN_FULL:
            aimed.setdefault(ids[firer][0], Counter())[sight.name(1 - side, target)[0]] += batteries
    rows = [{SHIPS: ships_in_words(None, fleet), RANGE: RANGES[decided[side].fleet[0].range]}]
    for name, by_goal in goals.items():
        usual, *others = sorted(by_goal, key=lambda goal: -len(by_goal[goal]))
        rows.append(
            {SHIPS: name, POSITION: usual} | ({TARGET: aimed[name].most_common()[0][0]} if name in aimed else {})
        )
        for goal in others:
            hulls = NamedHulls(name, tuple(range(number, number + 1) for number in by_goal[goal]))
            rows.append({SHIPS: ships_in_words(hulls, fleet), POSITION: goal})
    return rows
