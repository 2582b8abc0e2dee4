"""Workbooks become a search, and what it finds is fought again with fresh dice."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from functools import partial
from statistics import fmean

from tcs.battle.arena import threads
from tcs.battle.captain import Contender
from tcs.battle.contenders import load_engine
from tcs.battle.fights import fights_within
from tcs.battle.forecast import Forecast
from tcs.fleet.scenario import Scenario
from tcs.search.archive import Candidate
from tcs.search.blueprints import Blueprint, blueprint_of, fleet_in_brief, imitation
from tcs.search.builder import FOUND, built, sized_members
from tcs.search.changes import EMITTERS, INVENTOR
from tcs.search.gains import Gains, gains_of, single_changes
from tcs.search.inventions import adapted
from tcs.search.league import League
from tcs.search.search_loop import Search
from tcs.search.search_report import for_any_enemy, request_key, workbook_of
from tcs.search.sparring import Sparring
from tcs.support.figures import counted, listed
from tcs.support.long_work import Allowance, Steps, Watcher, workers
from tcs.support.problems import InputError, did_you_mean, gather, refuse
from tcs.workbook import samples
from tcs.workbook.entry import Entry, entry_from_bytes
from tcs.workbook.orders import STOCK

MOST_OPPONENTS, MOST_MINUTES = 20, 24 * 60
_FRESH_BATTLES, _BATTLES_WITH_A_THREAT = 200, 50
# What is set aside for the fights with fresh dice: so much for each match, and at most this share of the time.
_SECONDS_FOR_A_MATCH, _MOST_FOR_MATCHES = 10, 0.3
_SHARE_FOR_SINGLE_CHANGES, _SHARE_FOR_A_LEAGUE = 0.3, 0.95
_OWN_WINNERS_AT = (0.35, 0.5, 0.65)  # with no opponent given, the best so far joins the opponents at these points


@dataclass(frozen=True)
class Request:
    """What a player asks of the search."""

    scenario: Scenario
    named_as: str  # what the Scenario cell of the result must say
    seed: int
    minutes: float
    tries: int | None = None
    against: Sequence[Entry] = ()
    own: Entry | None = None
    locked: Sequence[str] = ()
    is_random: bool = False  # it only invents, as a yardstick
    so_far: Entry | None = None  # the best of an earlier search for the same, to go on from


@dataclass
class Found:
    """The best fleet, as it reads back from its workbook, and how it fights with fresh dice."""

    request: Request
    workbook: bytes
    entry: Entry
    tried: int
    battles: int = 0  # that the search itself fought, and in how long
    seconds: float = 0
    forecasts: list[Forecast] = field(default_factory=list)  # against those that it was to beat
    before: list[Forecast] = field(default_factory=list)  # of the player's own fleet, against the same
    others: list[Forecast] = field(default_factory=list)  # against those that might beat it
    gains: Gains | None = None
    locked: Sequence[str] = ()
    is_unchanged: bool = False
    was_stopped: bool = False


def check_the_allowance(minutes: float, tries: int | None) -> None:
    if not 0 < minutes <= MOST_MINUTES:
        raise refuse(f"tcs cannot search for {minutes:g} minutes.", f"Give more than 0, and up to {MOST_MINUTES:,}.")
    if tries == 0:
        raise refuse("tcs cannot search by trying 0 fleets.", "Give 1 or more, or leave it to the minutes.")


def no_legal_fleet(scenario: Scenario, *, has_locks: bool = False) -> InputError:
    message = f"The search found no fleet that is legal under {scenario.title}."
    unlock = " lock fewer classes," if has_locks else ""
    return refuse(message, f"Give it longer,{unlock} or see that the scenario leaves room for one.")


def start_like(contender: Contender, scenario: Scenario) -> Blueprint:
    return adapted(imitation(contender.fleet, contender.orders, scenario), scenario)


def _locked_names(own: Entry, typed: Sequence[str]) -> frozenset[str]:
    names = {ship.name.casefold(): ship.name for ship in own.fleet.fighting}
    for name in (name for name in typed if name.strip().casefold() not in names):
        fix = f"{did_you_mean(name, names.values())}Its classes are {listed(names.values())}."
        raise refuse(f'The fleet has no class "{name}" to lock.', fix, file=own.file)
    locked = {names[name.strip().casefold()] for name in typed}
    for ship in reversed(own.fleet.craft_first):  # a locked carrier's hangars fit only its craft as they are
        locked.update(craft.name for craft in ship.craft if ship.name in locked)
    return frozenset(locked)


class Quest:
    """A request that can be searched for. Making one raises InputError if it cannot."""

    def __init__(self, request: Request) -> None:
        self.request, scenario = request, request.scenario
        check_the_allowance(request.minutes, request.tries)
        if len(request.against) > MOST_OPPONENTS:
            raise refuse(f"A search is limited to {MOST_OPPONENTS} opponents.", "Give fewer.")
        if request.locked and not request.own:
            raise refuse("Only a class of your own fleet can be locked.", "Give the fleet to start from.")
        self._own = for_any_enemy(request.own, scenario) if request.own else None
        self._locked = _locked_names(request.own, request.locked) if request.own else frozenset()
        self._root = blueprint_of(self._own.fleet, self._own.orders, self._locked) if self._own else None
        if request.own and self._root and not sized_members(self._root, scenario):
            message = f"A class of this fleet is illegal under {scenario.title}, so the search cannot start from it."
            raise refuse(message, "Check the fleet, and cure that class first.", file=request.own.file)
        self._threats = [for_any_enemy(entry, scenario) for entry in samples.threats(scenario)]
        named = gather(lambda entry: for_any_enemy(entry, scenario), request.against)
        self._opponents = named or self._threats or list(filter(None, [self._own]))

    def _starts(self) -> Iterator[Blueprint]:
        request = self.request
        if request.so_far:
            best = for_any_enemy(request.so_far, request.scenario)
            yield (
                blueprint_of(best.fleet, best.orders, self._locked)
                if self._root
                else start_like(best, request.scenario)
            )
        if self._root:
            yield self._root
        elif not request.is_random:
            yield from (start_like(each, request.scenario) for each in (*self._opponents, *self._threats))

    def _workbook(self, best: Contender, tried: int) -> bytes:
        request = self.request
        own, against = request.own, listed(entry.name for entry in request.against) or "all comers"
        name = f"{own.name.removesuffix(', improved')}, improved" if own else f"{FOUND} {request.seed}"
        notes = [f"{FOUND} against {against}: {counted(tried, 'fleet')} tried, from seed {request.seed}."]
        if own and best is self._own:
            return workbook_of(best, own.name, request.named_as, [], own, [None, *own.fleet.by_name])
        return workbook_of(best, name, request.named_as, notes, own, self._locked)

    def _go_on(self, search: Search, until: float) -> bool:
        """Tell the watcher how it is going, and say whether the search may go on."""
        words = ", and none is legal yet"
        if best := next(iter(search.ranked), None):
            worst = min((best.records[each] for each in search.weights), key=lambda its: its.wins / its.battles)
            words = f". The best wins {worst.wins:g} of {worst.battles} at worst: {best.in_brief}"
        search.watcher.tell(min(1.0, search.allowance.used), f"{search.allowance.tried:,} fleets tried{words}")
        return search.allowance.used < until and not search.watcher.wants_to_stop()

    def _begun(self, seconds: float, pool: Executor, watcher: Watcher) -> tuple[League | Sparring, Gains | None]:
        """A search with its first fleets and opponents, and the single changes to a player's fleet."""
        request = self.request
        emitters = [INVENTOR] if request.is_random else [e for e in EMITTERS if e != INVENTOR or not self._root]
        search = Search(request.scenario, request.seed, pool, Allowance(seconds, request.tries), emitters)
        search.root, search.watcher = self._root or search.root, watcher
        if not self._opponents:
            (league := League(search)).found(self._starts(), partial(self._go_on, search, _SHARE_FOR_A_LEAGUE))
            return league, None
        sparring = Sparring(search, self._opponents)
        search.weigh()
        search.start_from(dict.fromkeys(self._starts()))
        if not self._own:
            return sparring, None
        changes = single_changes(search, partial(self._go_on, search, _SHARE_FOR_SINGLE_CHANGES))
        return sparring, None if watcher.wants_to_stop() else gains_of(changes, self._own, search)

    def _winner(self, way: League | Sparring, steps: Steps) -> tuple[Candidate | None, float]:
        """The best when the allowance is used or the watcher stops it, and the seconds that the search took."""
        search = way.search

        def go_on(until: float) -> bool:
            steps.save_now_and_then()
            return self._go_on(search, until)

        if isinstance(way, League):
            if way.members:
                way.play(partial(go_on, _SHARE_FOR_A_LEAGUE))
            return search.winner(), search.allowance.seconds
        while go_on(way.finals_begin):
            way.step()
            search.lean_on_the_hardest()
            winners_due = 0 if self.request.against else bisect(_OWN_WINNERS_AT, search.allowance.used)
            if search.archive.elites and len(search.opponents) < len(self._opponents) + winners_due:
                counted_now = [*search.weights, len(search.opponents)]
                search.add_opponents([search.contender(search.ranked[0])])
                search.weigh(dict.fromkeys(counted_now, 1 / len(counted_now)))
        if search.watcher.wants_to_stop():
            return next(iter(search.ranked), None), search.allowance.seconds
        search.watcher.tell(min(1.0, search.allowance.used), "Testing the best few against each opponent's best plan")
        return way.winner(steps.save_now_and_then), search.allowance.seconds

    def _rivals(self, search: Search, best: Contender) -> list[Contender]:
        """The stock threats that it has not met, and the latest of the search's own winners."""
        met = {each.fleet.fingerprint for each in (*self._opponents, best)}
        own = [
            *{each.fleet.fingerprint: each for each in search.opponents if each.fleet.fingerprint not in met}.values()
        ]
        rivals = (replace(each, label=f"a rival of {fleet_in_brief(each.fleet)}") for each in own[-3:])
        return [each for each in (*self._threats, *rivals) if each.fleet.fingerprint not in met]

    def _found(self, best: Contender, tried: int) -> Found:
        entry = entry_from_bytes(data := self._workbook(best, tried), "found.xlsx")
        assert entry.verdict(self.request.scenario).legal
        return Found(self.request, data, entry, tried, locked=sorted(self._locked), is_unchanged=best is self._own)

    def _fights(self, fleet: Contender, seconds: float, watcher: Watcher) -> list[Forecast]:
        """An opponent that was named is met under auto too."""
        request, pairs = self.request, []
        for enemy in self._opponents:
            is_met_twice = request.against and enemy.orders != STOCK["auto"]
            pairs += [[fleet, enemy], [fleet, replace(enemy, orders=STOCK["auto"])]][: 2 if is_met_twice else 1]
        return fights_within(pairs, request.scenario, request.seed, _FRESH_BATTLES, seconds, watcher)

    def _fought(self, best: Contender, tried: int, seconds: float, watcher: Watcher) -> Found:
        found = self._found(best, tried)
        found.forecasts = self._fights(for_any_enemy(found.entry, self.request.scenario), seconds, watcher)
        return found

    def run(self, steps: Steps, watcher: Watcher) -> Found:
        """The best fleet that the search finds in its time, or before the watcher stops it."""
        request, scenario = self.request, self.request.scenario
        whole = steps.once("clock", lambda: Allowance(60 * request.minutes, request.tries))
        matches = max(1, len(self._opponents)) * (2 if self._own else 1)
        seconds = whole.whole - min(_SECONDS_FOR_A_MATCH * (matches + 1), _MOST_FOR_MATCHES * whole.whole)
        with workers(threads(), Allowance(seconds, request.tries)) as pool:
            way, gains = steps.once("beginning", lambda: self._begun(seconds, pool, watcher))
            (search := way.search).go_on_with(pool, watcher)
            winner, searched_for = steps.once("winner", lambda: self._winner(way, steps))
        allowance, was_stopped, watcher = search.allowance, watcher.wants_to_stop(), watcher.of_a_part(1, 1)
        legal_own = self._own if self._own and self._own.verdict.legal else None
        if not (best := search.contender(winner) if winner else legal_own):
            raise no_legal_fleet(scenario, has_locks=bool(self._locked))
        share = 0.5 if self._own else 1
        found = self._fought(best, allowance.tried, share * whole.seconds_left, watcher)
        runner_up = None if was_stopped else _runner_up(gains, found, scenario)
        if runner_up:
            other = self._fought(runner_up, allowance.tried, share * whole.seconds_left, watcher)
            found = max(found, other, key=lambda each: _mean_score(each.forecasts))
        if self._own:
            found.before = before = self._fights(self._own, whole.seconds_left, watcher)
            if legal_own and not watcher.wants_to_stop() and _mean_score(found.forecasts) <= _mean_score(before):
                found = replace(self._found(legal_own, allowance.tried), forecasts=before, before=before)
        itself = for_any_enemy(found.entry, scenario)
        others = [] if was_stopped else [[itself, each] for each in self._rivals(search, itself)]
        found.others = fights_within(
            others, scenario, request.seed, _BATTLES_WITH_A_THREAT, whole.seconds_left, watcher
        )
        was_stopped = watcher.wants_to_stop()
        return replace(found, gains=gains, battles=search.battles, seconds=searched_for, was_stopped=was_stopped)


def _runner_up(gains: Gains | None, found: Found, scenario: Scenario) -> Contender | None:
    """The best single change, if it seems to do better than what the search went on to find."""
    best = gains.ranked[0] if gains else None
    if not (best and best.blueprint and best.wins.low > _mean_score(found.forecasts)):
        return None
    changed = built(best.blueprint, scenario)
    return changed if changed and changed.fleet.fingerprint != found.entry.fleet.fingerprint else None


def _mean_score(forecasts: Sequence[Forecast]) -> float:
    return fmean(each.score.mean for each in forecasts)


def optimise(request: Request, watcher: Watcher) -> Found:
    """A request that was stopped or cut off goes on from where it was."""
    quest = Quest(request)
    load_engine(watcher)
    with Steps(request_key(request), watcher) as steps:
        return quest.run(steps, watcher)
