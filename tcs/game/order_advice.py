"""Help with one side's orders: what the captain will do if it is left to it, and the odds against each enemy class."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from typing import Any, NamedTuple

from tcs.battle.engine_state import FIRE, INITIATIVE
from tcs.battle.engine_state import RANGE as RANGE_PHASE
from tcs.battle.engine_turn import resolve
from tcs.damage.combat_tables import LONG, RANGES
from tcs.damage.match_ups import Battery, LikeHulls, MatchUp, needed_text
from tcs.damage.odds import Exchange, Situation
from tcs.damage.positions import BATTLE_LINE, ENEMY_REAR, RESERVE, SAFE_AREA, is_engaged
from tcs.damage.shot import Gun
from tcs.game.board import IN_FULL, Board
from tcs.game.deciders import Captains, aims_in
from tcs.game.game_model import Game, OrderWords
from tcs.game.sight import Sight
from tcs.support.figures import counted, fixed, listed, number_ranges, sentence
from tcs.workbook.orders import POSITION, RANGE, TARGET, WHICH_SHIPS, NamedHulls, ships_in_words

# Each goal as an order, and in a sentence.
_GOALS = {
    BATTLE_LINE: ("line", "in the line"),
    RESERVE: ("reserve", "in the reserve"),
    SAFE_AREA: ("safe area", "in or making for the safe area"),
    ENEMY_REAR: ("strafe", "strafing"),
}
_NO_DICE: Any = None  # none is thrown before the fire, but for the initiative
_UNSEEN, _NEARLY_ALL = "contacts", 0.9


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


class _Rehearsed(NamedTuple):
    wanted_range: int
    goals: dict[str, dict[int, list[int]]]  # by class and goal, the hulls' numbers
    aimed: dict[str, Counter[str]]  # by class, its batteries at each enemy class


def _rehearsed(game: Game, side: int, range_: int) -> _Rehearsed:
    """The captain's own decisions up to the fire, at one range. It is not shown the enemy's orders.

    In an open game it expects the enemy to do as a captain would, and in a hidden one to stand where it does.
    """
    board = Board.latest(game)
    muster, battle, sight = board.muster, board.muster.battle, Sight(board, side)
    captains = Captains(board, {side: []} if game.hides else {0: [], 1: []})
    decided, wanted = (muster.blank_decisions(0), muster.blank_decisions(1)), LONG
    for hull, decision in zip(muster.forces[1 - side].hulls, decided[1 - side].hulls, strict=True):
        decision.goal = hull.position if hull.position in (SAFE_AREA, RESERVE, BATTLE_LINE) else RESERVE
    while True:
        captains.decide(decided)
        if battle.phase == FIRE:
            break
        if battle.phase == INITIATIVE:
            battle.phase, battle.acting = RANGE_PHASE, side
            continue
        if battle.phase == RANGE_PHASE:
            wanted, decided[side].fleet[0].range = decided[side].fleet[0].range, range_
        resolve(battle, muster.forces, decided, _NO_DICE, None)
    found, ids = _Rehearsed(wanted, {}, {}), muster.combatants[side].hull_ids
    for (name, number), hull, decision in zip(ids, muster.forces[side].hulls, decided[side].hulls, strict=True):
        if hull.is_present:
            found.goals.setdefault(name, {}).setdefault(decision.goal, []).append(number)
    for firer, _, target, batteries, _ in aims_in(decided[side]):
        enemy = sight.name(1 - side, target)[0] if sight.level(1 - side, target) == IN_FULL else _UNSEEN
        found.aimed.setdefault(ids[firer][0], Counter())[enemy] += batteries
    return found


class Advice:
    """What the captain will do in the coming turn, if it is given no orders."""

    def __init__(self, game: Game, side: int) -> None:
        self._game, self._fleet = game, Board.latest(game).muster.combatants[side].fleet
        self._by_range = [_rehearsed(game, side, range_) for range_ in range(len(RANGES) if game.turn else 1)]
        self._wanted = self._by_range[0].wanted_range if game.turn else LONG

    @property
    def basis(self) -> str:
        enemy = "stands where it does now" if self._game.hides else "is left to its captain too"
        picks = f"With the initiative it picks {RANGES[self._wanted]} range. " if self._game.turn else ""
        aims = f"It aims once both fleets have formed up, so its fire is as shown if the enemy {enemy}."
        return f"{picks}Its moves are certain. {aims}"

    def _fire(self, name: str) -> Iterator[str]:
        said = [
            listed(f"{counted(count, 'battery', 'batteries')} at {enemy}" for enemy, count in its.most_common())
            or "nothing"
            for its in (each.aimed.get(name, Counter()) for each in self._by_range)
        ]
        if len(set(said)) > 1:
            yield from (f"At {range_} range it fires {words}." for range_, words in zip(RANGES, said, strict=True))
        elif self._fleet.by_name[name].armed:
            yield f"It fires {said[0]}."

    def about(self, name: str) -> str:
        """What it will do with one class, in a few sentences."""
        if not (by_goal := self._by_range[0].goals.get(name)):
            return ""
        usual, *others = sorted(by_goal, key=lambda goal: -len(by_goal[goal]))
        apart = (f"{name} {number_ranges(by_goal[goal])} {_GOALS[goal][1]}" for goal in others)
        where = listed([*apart, f"{'the rest' if others else 'them all'} {_GOALS[usual][1]}"])
        return " ".join([sentence(f"the captain has {where}."), *self._fire(name)])

    @property
    def as_orders(self) -> OrderWords:
        """The nearest orders. A class that divides its fire has its target left to the captain."""
        rehearsed, fleet = self._by_range[self._wanted], self._fleet
        rows = [{WHICH_SHIPS: ships_in_words(None, fleet), RANGE: RANGES[self._wanted]}]
        for name, by_goal in rehearsed.goals.items():
            usual, *others = sorted(by_goal, key=lambda goal: -len(by_goal[goal]))
            aimed = sum((each.aimed.get(name, Counter()) for each in self._by_range), Counter[str]())
            main = [
                enemy for enemy, count in aimed.items() if count >= _NEARLY_ALL * aimed.total() and enemy != _UNSEEN
            ]
            rows.append({WHICH_SHIPS: name, POSITION: _GOALS[usual][0]} | ({TARGET: main[0]} if main else {}))
            for goal in others:
                hulls = NamedHulls(name, tuple(range(number, number + 1) for number in by_goal[goal]))
                rows.append({WHICH_SHIPS: ships_in_words(hulls, fleet), POSITION: _GOALS[goal][0]})
        return rows
