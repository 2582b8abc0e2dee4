"""A study: which fleets are best under a scenario, and whether one of them beats all the rest."""

import re
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from functools import partial
from string import ascii_uppercase
from typing import Any, NamedTuple

from tcs.battle.arena import threads
from tcs.battle.captain import Contender
from tcs.battle.contenders import load_engine
from tcs.battle.fights import fights_within
from tcs.battle.forecast import Forecast
from tcs.fleet import scenario_file
from tcs.fleet.fleet import Fleet
from tcs.fleet.scenario import DRAFT_RULES, SETTINGS, Scenario
from tcs.search.archive import FEATURES, Candidate, niche_of
from tcs.search.builder import FOUND
from tcs.search.league import BATTLES, AllAgainstAll, League, all_against_all
from tcs.search.optimiser import check_the_allowance, no_legal_fleet, start_like
from tcs.search.search_loop import Search
from tcs.search.search_report import for_any_enemy, request_key, workbook_of
from tcs.search.sparring import Sparring
from tcs.support.figures import clipped, listed
from tcs.support.files import safe_name
from tcs.support.long_work import Allowance, Made, Steps, Watcher, workers
from tcs.support.problems import did_you_mean, gather, refuse
from tcs.support.simulation import Estimate, against_a_mix
from tcs.workbook import samples
from tcs.workbook.cell_numbers import BadValue
from tcs.workbook.entry import Entry, entry_from_bytes
from tcs.workbook.orders import STOCK, illegal_orders
from tcs.workbook.rules_sheet import setting_value

_BANNED = "design.banned"
_EXAMPLES = 'Write it as in "turn_limit=40", "ban=drop tanks" or "rule 2=off".'

MOST_FLEETS, USUAL_MINUTES = 32, 5
REPLY = "The best reply"
_IN_THE_TABLE, _MOST_IN_THE_TABLE, _BATTLES_FOR_A_KIND = 5, 8, 30
# The share of the time by which each part ends: the search for the best fleets, the table, and the fresh search.
_LEAGUE_ENDS, _TABLE_ENDS, _FRESH_SEARCH_ENDS = 0.42, 0.74, 0.9
_TRIES_FOR_A_REPLY = 240  # when fleets are given, and no time


def _key(typed: str) -> str:
    """A key may be given without its table, and one of the draft's rules by its number."""
    name = typed.strip().casefold()
    if number := re.fullmatch(r"rule[ _-]?(\d+)", name):
        rules = {str(rule.number): rule.key for rule in DRAFT_RULES}
        if number[1] not in rules:
            raise refuse(f"Rule {clipped(number[1])} has no switch.", f"Use rule {listed(rules, 'or')}.")
        return rules[number[1]]
    if not (keys := [key for key in SETTINGS if name in (key, key.rpartition(".")[2])]):
        raise refuse(f'"{clipped(typed)}" is not a scenario key.', f"{did_you_mean(name, SETTINGS)}{_EXAMPLES}")
    return keys[0]


def _value(key: str, typed: str) -> Any:
    text = re.sub(r"""["'\[\]]""", "", typed).strip()
    if isinstance(SETTINGS[key].default, bool):
        text = {"on": "yes", "off": "no"}.get(text.casefold(), text)
    try:
        return setting_value(SETTINGS[key], text)
    except BadValue as error:
        raise refuse(f'{key} "{clipped(text)}" {error.message}', error.fix) from None


def _in_words(key: str, was: Any, now: Any) -> Iterator[str]:
    if key == _BANNED:
        if added := [ban for ban in now if ban not in was]:
            yield f"a ban on {listed(added)}"
        if lifted := [ban for ban in was if ban not in now]:
            yield f"the ban on {listed(lifted)} lifted"
    elif rule := next((rule for rule in DRAFT_RULES if rule.key == key), None):
        yield f"rule {rule.number} ({rule.name}) {'on' if now else 'off'}"
    else:
        yield f"{key} = {scenario_file.value_words(now)}"


def varied(scenario: Scenario, changes: Sequence[str]) -> Scenario:
    """The scenario with all these changes, each written KEY=VALUE. Its name says what they are.

    The key `ban` adds to its bans, where `design.banned` replaces them.
    """
    values: dict[str, Any] = {}
    new_bans: list[str] = []
    for change in changes:
        name, has_a_sign, typed = change.partition("=")
        if not has_a_sign:
            raise refuse(f'"{clipped(change)}" gives no value.', _EXAMPLES)
        if name.strip().casefold() == "ban":
            new_bans.append(_value(_BANNED, typed))
            continue
        if (key := _key(name)) in values:
            raise refuse(f"{key} is changed twice, and the changes are made together.", "Study one value at a time.")
        values[key] = _value(key, typed)
    if new_bans:
        values[_BANNED] = ", ".join(filter(None, [values.get(_BANNED, ", ".join(scenario.design.banned)), *new_bans]))
    read = scenario_file.from_values({key: scenario.value(key) for key in SETTINGS} | values, "varied")
    values = {key: read.value(key) for key in values}
    if (changed := scenario.changed(values)) == scenario:
        raise refuse(f"That changes nothing: scenario {scenario.name} has it already.", "Give another value.")
    words = listed(each for key, value in values.items() for each in _in_words(key, scenario.value(key), value))
    return replace(changed, name=f"{scenario.name} with {words}")


@dataclass(frozen=True)
class Inquiry:
    """What an organiser asks. With `fleets` and no `minutes`, or with `tries`, the clock does not count."""

    scenario: Scenario
    seed: int
    fleets: Sequence[Entry] = ()
    changes: Sequence[str] = ()  # each is KEY=VALUE
    minutes: float | None = None
    tries: int | None = None
    so_far: Sequence[Entry] = ()  # what an earlier study found, to go on from

    def allowance(self) -> Allowance:
        """For each of its scenarios."""
        tries = self.tries or (_TRIES_FOR_A_REPLY if self.fleets and not self.minutes else None)
        return Allowance(60 * (self.minutes or USUAL_MINUTES) / (2 if self.changes else 1), tries)

    def scenarios(self) -> list[Scenario]:
        """Its scenario, and then the one with its changes. Raises InputError if there can be no such study."""
        check_the_allowance(USUAL_MINUTES if self.minutes is None else self.minutes, self.tries)
        if len(self.fleets) == 1 or len(self.fleets) > MOST_FLEETS:
            fix = f"Give 2 to {MOST_FLEETS}, or none to have tcs search for the best."
            raise refuse(
                f"A study cannot be made of {len(self.fleets)} {'fleets' if self.fleets[1:] else 'fleet'}.", fix
            )
        gather(lambda entry: for_any_enemy(entry, self.scenario), self.fleets)
        return [self.scenario, *([varied(self.scenario, self.changes)] if self.changes else [])]


class BestOfAKind(NamedTuple):
    feature: str
    fleet: str  # its name if it is in the table, or else its warships
    chance: Estimate  # against the best mix
    was_hurried: bool  # as is any fleet that is not in the table, since it fights with no plans


@dataclass
class Study:
    """One scenario's table, and what a fresh search made of its best mix."""

    scenario: Scenario
    seed: int
    table: AllAgainstAll
    workbooks: dict[str, bytes] = field(default_factory=dict)  # of the fleets that were found, by their names
    kinds: list[BestOfAKind] = field(default_factory=list)
    reply: Contender | None = None
    reply_forecasts: list[Forecast] = field(default_factory=list)  # against each fleet of the mix
    tried: int = 0
    tried_afresh: int = 0
    notes: list[str] = field(default_factory=list)
    was_stopped: bool = False

    @property
    def reply_chance(self) -> Estimate:
        return against_a_mix([each.score for each in self.reply_forecasts], list(self.table.mix.values()))


def _kind_of(fleet: Fleet) -> str:
    """As in "Meson cruisers"."""
    main = max((ship for ship in fleet.ships if ship.armed), key=lambda ship: ship.cost)
    return f"{' '.join(word for word in main.name.split() if len(word) > 1)}s"


def _leaders_by_kind(search: Search) -> dict[str, Candidate]:
    """For each feature, the search's best fleet that is built on it, if it has one."""
    return {
        feature: best
        for feature, (_, is_built_on) in FEATURES.items()
        if (best := next((each for each in search.ranked if is_built_on(each.niche)), None))
    }


def _best_of_each_kind(search: Search, table: AllAgainstAll) -> Iterator[BestOfAKind]:
    """The table's best fleet that is built on each feature, or else the search's."""
    mix, shares, leaders, first = table.mix, list(table.mix.values()), _leaders_by_kind(search), len(search.opponents)
    search.add_opponents([table.contenders[place] for place in mix])
    for feature, (_, is_built_on) in FEATURES.items():
        chances = {
            place: against_a_mix([table.chance(place, other) for other in mix], shares)
            for place, each in enumerate(table.contenders)
            if is_built_on(niche_of(each.fleet))
        }
        if chances:
            best = max(chances, key=lambda place: (mix.get(place, 0), chances[place].mean))
            was_hurried = any(table.was_hurried(best, other) for other in mix)
            yield BestOfAKind(feature, table.contenders[best].fleet.name, chances[best], was_hurried)
        elif leader := leaders.get(feature):
            records = search.records_against(leader.blueprint, range(first, first + len(mix)), _BATTLES_FOR_A_KIND)
            wins = sum(share * each.wins / each.battles for share, each in zip(shares, records.values(), strict=True))
            yield BestOfAKind(feature, leader.in_brief, Estimate(min(1.0, wins), 0, 1), was_hurried=True)


class _Studying:
    """The study of one scenario, step by step."""

    def __init__(self, inquiry: Inquiry, scenario: Scenario, steps: Steps, pool: Executor, watcher: Watcher) -> None:
        self._inquiry, self._scenario, self._steps, self._pool, self._watcher = inquiry, scenario, steps, pool, watcher
        self._whole = self._once("clock", inquiry.allowance)

    def _once(self, name: str, make: Callable[[], Made]) -> Made:
        return self._steps.once(f"{self._scenario.name}: {name}", make)

    def _seconds_until(self, share: float) -> float:
        return self._whole.seconds_left - (1 - share) * self._whole.whole

    def _read_back(self, found: Contender, name: str, workbooks: dict[str, bytes]) -> Contender:
        note = f"{FOUND}, in a study of scenario {self._scenario.title} from seed {self._inquiry.seed}."
        workbooks[name] = workbook_of(found, name, scenario_file.cell_name(self._scenario), [note])
        return for_any_enemy(entry_from_bytes(workbooks[name], name), self._scenario)

    def _go_on(self, search: Search, doing: str, until: float = 1) -> bool:
        self._steps.save_now_and_then()
        search.watcher.tell(search.allowance.used, f"{doing}: {search.allowance.tried:,} fleets tried")
        return search.allowance.used < until and not search.watcher.wants_to_stop()

    def _league(self) -> League:
        inquiry, scenario, stage = self._inquiry, self._scenario, self._watcher.of_a_part(0, _LEAGUE_ENDS)
        doing = "Searching for the best fleets"

        def begun() -> League:
            allowance = Allowance(_LEAGUE_ENDS * self._whole.whole, inquiry.tries)
            (search := Search(scenario, inquiry.seed, self._pool, allowance)).watcher = stage
            threats = {each.file: each for each in (*samples.threats(scenario), *map(samples.read, samples.THREATS))}
            known = (*inquiry.so_far, *threats.values(), *map(samples.read, ("eurisko", "rapier")))
            starts = (start_like(for_any_enemy(entry, entry.scenario()), scenario) for entry in known)
            (league := League(search)).found(starts, partial(self._go_on, search, doing))
            return league

        (league := self._once("league begun", begun)).search.go_on_with(self._pool, stage)
        if league.members:
            self._once("league played", lambda: league.play(partial(self._go_on, league.search, doing)))
        return league

    def of_the_scenario(self, *, is_the_change: bool) -> Study:
        inquiry, scenario, search = self._inquiry, self._scenario, (league := self._league()).search
        if not league.members:
            if not is_the_change:
                raise no_legal_fleet(scenario)
            note = "The search found no fleet that is legal with the change."
            return Study(scenario, inquiry.seed, AllAgainstAll([], {}), tried=search.allowance.tried, notes=[note])
        # The table has the best mix, and then the best of other kinds, to show how those fare.
        others = (*_leaders_by_kind(search).values(), *search.ranked, *league.members[::-1])
        fleets = (search.contender(each) for each in (*league.best_first, *others))
        distinct, wanted = dict[str, Contender](), min(_MOST_IN_THE_TABLE, max(_IN_THE_TABLE, len(league.best_first)))
        while len(distinct) < wanted and (each := next(fleets, None)):
            distinct.setdefault(each.fleet.fingerprint, each)
        workbooks: dict[str, bytes] = {}
        named = zip(ascii_uppercase, distinct.values(), strict=False)
        contenders = [self._read_back(each, f"{_kind_of(each.fleet)} {letter}", workbooks) for letter, each in named]
        table = self._table(contenders, _LEAGUE_ENDS)
        kinds = [] if self._watcher.wants_to_stop() else list(_best_of_each_kind(search, table))
        return Study(scenario, inquiry.seed, table, workbooks, kinds, tried=search.allowance.tried)

    def of_the_fleets(self) -> Study:
        """A fleet that only the changes make illegal is left out. Any other fights, but is in no mix if illegal."""
        inquiry, scenario, notes, contenders = self._inquiry, self._scenario, list[str](), list[Contender]()
        for entry, label in zip(inquiry.fleets, _labels(inquiry.fleets), strict=True):
            contender = replace(for_any_enemy(entry, scenario), label=label)
            if not contender.verdict.legal and entry.verdict(inquiry.scenario).legal:
                notes.append(f"{label} is left out, since the change makes it illegal.")
                continue
            if scenario != inquiry.scenario and any(illegal_orders(contender.orders, contender.fleet, scenario)):
                notes.append(f"{label} fights under auto, since the change rules out its orders.")
                contender = replace(contender, orders=STOCK["auto"])
            contenders.append(contender)
        return Study(scenario, inquiry.seed, self._table(contenders, 0), notes=notes)

    def _table(self, contenders: Sequence[Contender], start: float) -> AllAgainstAll:
        stage = self._watcher.of_a_part(start, _TABLE_ENDS)
        return all_against_all(contenders, self._scenario, self._inquiry.seed, self._seconds_until(_TABLE_ENDS), stage)

    def _look_for_a_reply(self, study: Study) -> None:
        """Search afresh, as a player would who had seen the fleets of the best mix."""
        scenario, table, stage = self._scenario, study.table, self._watcher.of_a_part(_TABLE_ENDS, _FRESH_SEARCH_ENDS)
        mix = [table.contenders[each] for each in table.mix]

        def begun() -> Sparring:
            tries = self._whole.tries and max(1, self._whole.tries // (1 if self._inquiry.fleets else 3))
            allowance = Allowance(max(0.1, self._seconds_until(_FRESH_SEARCH_ENDS)), tries)
            sparring = Sparring(search := Search(scenario, study.seed + 1, self._pool, allowance), mix)
            search.weigh(dict(enumerate(table.mix.values())))
            search.start_from(dict.fromkeys(start_like(each, scenario) for each in table.contenders))
            return sparring

        def winner() -> Candidate | None:
            while self._go_on(search, "Searching afresh, to beat the best mix", sparring.finals_begin):
                sparring.step()
            return sparring.winner(self._steps.save_now_and_then)

        (search := (sparring := self._once("reply begun", begun)).search).go_on_with(self._pool, stage)
        if (best := self._once("reply found", winner)) and not stage.wants_to_stop():
            study.reply = self._read_back(search.contender(best), REPLY, study.workbooks)
            pairs, seconds = [[study.reply, each] for each in mix], self._whole.seconds_left
            stage = self._watcher.of_a_part(_FRESH_SEARCH_ENDS, 1)
            study.reply_forecasts = fights_within(pairs, scenario, study.seed, BATTLES, seconds, stage)
            study.tried_afresh = search.allowance.tried

    def run(self, *, is_the_change: bool) -> Study:
        of_the_scenario = partial(self.of_the_scenario, is_the_change=is_the_change)
        study = self._once("table", self.of_the_fleets if self._inquiry.fleets else of_the_scenario)
        if study.table.mix and not self._watcher.wants_to_stop():
            self._once("reply", lambda: self._look_for_a_reply(study))
        study.was_stopped = self._watcher.wants_to_stop()
        return study


def _labels(entries: Sequence[Entry]) -> list[str]:
    """Each fleet's name, with a number if another has it too."""
    names = [entry.name for entry in entries]
    return [
        f"{name} ({names[: place + 1].count(name)})" if names.count(name) > 1 else name
        for place, name in enumerate(names)
    ]


def study(inquiry: Inquiry, watcher: Watcher) -> list[Study]:
    """A study of the scenario, and then one with the changes. They share the time.

    A stop gives what there is. An inquiry that was stopped or cut off goes on from where it was.
    """
    scenarios, studies = inquiry.scenarios(), list[Study]()
    load_engine(watcher)
    with Steps(request_key(inquiry), watcher) as steps, workers(threads(), inquiry.allowance()) as pool:
        for place, scenario in enumerate(scenarios):
            if studies and watcher.wants_to_stop():
                studies[0].was_stopped = True
                studies[0].notes.append("It was stopped before the change was studied, so all this is without it.")
            else:
                words = "With the change. " if place else ""
                stage = watcher.of_a_part(place / len(scenarios), (place + 1) / len(scenarios), words)
                so_far = (entry_from_bytes(data, name) for each in studies for name, data in each.workbooks.items())
                studying = _Studying(replace(inquiry, so_far=[*inquiry.so_far, *so_far]), scenario, steps, pool, stage)
                studies.append(studying.run(is_the_change=bool(place)))
    return studies


def fleet_files(studies: Sequence[Study]) -> dict[str, bytes]:
    """The workbooks of the fleets that were found, by their paths. Those for the changed rules have a folder."""
    folders = zip(("", "with-the-change/"), studies, strict=False)
    return {
        f"{folder}{safe_name(name)}.xlsx": data for folder, each in folders for name, data in each.workbooks.items()
    }
