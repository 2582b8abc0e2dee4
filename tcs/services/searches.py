"""Workbooks become a search, and what it finds becomes a workbook and a report."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from tcs.captains.command import Contender
from tcs.captains.orders import STOCK, rows_in_words
from tcs.engine.muster import refuse_if_too_large
from tcs.legality.verdict import JSON_FORMAT
from tcs.rules.scenario import Scenario
from tcs.search import describing, finals
from tcs.search.blueprints import blueprint_of, imitation
from tcs.search.building import FOUND, sized_members
from tcs.search.gains import HEADINGS, Gains, single_changes
from tcs.search.judging import Candidate
from tcs.search.search import Brief, Search
from tcs.services.contenders import contenders_of, load_engine, own_orders
from tcs.ships.fleet import Fleet
from tcs.support.figures import counted, listed, mcr
from tcs.support.problems import did_you_mean, gather, refuse
from tcs.trials.explanations import why
from tcs.trials.fights import Watcher, fight
from tcs.trials.forecast import SIMULATED, Forecast, chance_in_words
from tcs.workbook import samples
from tcs.workbook.cells import writing
from tcs.workbook.entry import Entry, entry_from_bytes
from tcs.workbook.fleet.compose import fleet_workbook
from tcs.workbook.orders.reader import aimed_at

MOST_OPPONENTS, MOST_MINUTES = 20, 24 * 60
RESULT_HEADINGS = ("With fresh dice, against", "Whose orders are", "It wins", "Battles")
_FRESH_BATTLES, _BATTLES_WITH_A_THREAT = 300, 50
_NOBODY = Fleet("", ())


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
    is_random: bool = False


class _Deadline(Watcher):
    """Cuts a fight short when the search's time is up, or when it has been stopped."""

    def __init__(self, search: Search, watcher: Watcher) -> None:
        self._search, self._watcher = search, watcher

    def wants_to_stop(self) -> bool:
        return self._watcher.wants_to_stop() or self._search.allowance.is_past(1)


@dataclass
class Found:
    """The best fleet, as it reads back from its workbook, and how it fights with fresh dice."""

    request: Request
    workbook: bytes
    entry: Entry
    tried: int
    forecasts: list[Forecast] = field(default_factory=list)  # against those that it was to beat
    others: list[Forecast] = field(default_factory=list)  # against those that might beat it
    gains: Gains | None = None
    is_unchanged: bool = False

    @property
    def headline(self) -> str:
        fleet, scenario = self.entry.fleet, self.request.scenario
        what = "Nothing better than your own fleet" if self.is_unchanged else describing.fleet_in_brief(fleet)
        return f"Found: {what}. Legal under {scenario.name}, at {mcr(fleet.cost, 0)}"

    @property
    def basis(self) -> str:
        request, basis = self.request, f"{counted(self.tried, 'fleet')} tried, from seed {self.request.seed}."
        if request.against or samples.threats(request.scenario):
            return basis
        return f"{basis} No stock threat is legal under {request.scenario.name}, so it has met none of them."

    @property
    def description(self) -> list[str]:
        rows = rows_in_words(own_orders(self.entry).rows, self.entry.fleet)
        classes = map(describing.class_in_words, self.entry.fleet.ships)
        return [
            *classes,
            *(f"Orders for {row}" for row in rows),
            *([] if rows else ["Every order is left to the captain."]),
        ]

    @property
    def results(self) -> list[list[str]]:
        """A row under RESULT_HEADINGS for each fleet that it met."""
        return [
            [each.labels[1], each.contenders[1].orders.name, chance_in_words(each.win_chances[0]), f"{each.count:,}"]
            for each in (*self.forecasts, *self.others)
        ]

    @property
    def what_beats_it(self) -> list[str]:
        beaten_by = [each for each in (*self.forecasts, *self.others) if each.favourite == 1]
        if not beaten_by:
            return ["None of these clearly beats it. Something may: search against it to find out."]
        worst = min(beaten_by, key=lambda each: each.win_chances[0].mean)
        names = listed(dict.fromkeys(each.labels[1] for each in beaten_by))
        return [f"It loses to {names}. Against {worst.labels[1]}:", *why(worst)]

    def summary(self, *, was_stopped: bool) -> dict[str, Any]:
        """All that its report says, in a form that can be stored."""
        return {
            "headline": self.headline,
            "basis": self.basis + (" It was stopped early." if was_stopped else ""),
            "description": self.description,
            "results": [RESULT_HEADINGS, *self.results],
            "what_beats_it": self.what_beats_it,
            "gains_basis": self.gains.basis if self.gains else "",
            "gains": [HEADINGS, *map(self.gains.cells, self.gains.ranked)] if self.gains else [],
            "disclaimer": SIMULATED,
        }

    def as_json(self) -> dict[str, Any]:
        """What `tcs optimise --json` prints."""
        return {
            "format": JSON_FORMAT,
            "scenario": self.request.scenario.name,
            "seed": self.request.seed,
            "tried": self.tried,
            "fingerprint": self.entry.fleet.fingerprint,
            "description": self.description,
            "results": [each.result_json() for each in self.forecasts],
            "others": [each.result_json() for each in self.others],
            "changes": self.gains.as_json() if self.gains else [],
        }


def _contender(entry: Entry, scenario: Scenario) -> Contender:
    """A fleet undamaged, with its orders. Any that names an enemy class is left out, since the enemy will vary."""
    entry = entry.under(scenario)
    refuse_if_too_large(entry.verdict(scenario))
    return Contender(entry.verdict(scenario), aimed_at(own_orders(entry), _NOBODY)[0])


def _opponents(request: Request) -> Iterator[Contender]:
    """Those to beat. One that is named is met under auto too, in case it changes its orders."""
    for contender in gather(lambda entry: _contender(entry, request.scenario), request.against):
        yield contender
        if contender.orders != STOCK["auto"]:
            yield replace(contender, orders=STOCK["auto"])
    if not request.against:
        yield from _threats(request.scenario)


def _threats(scenario: Scenario) -> list[Contender]:
    """The stock threats that are legal under a scenario."""
    return [_contender(entry, scenario) for entry in samples.threats(scenario)]


def _locked_names(own: Entry, typed: Sequence[str]) -> frozenset[str]:
    names = {ship.name.casefold(): ship.name for ship in own.fleet.fighting}
    for name in (name for name in typed if name.strip().casefold() not in names):
        fix = f"{did_you_mean(name, names.values())}Its classes are {listed(names.values())}."
        raise refuse(f'The fleet has no class "{name}" to lock.', fix, file=own.file)
    locked = {names[name.strip().casefold()] for name in typed}
    for ship in reversed(own.fleet.craft_first):  # a locked carrier's hangars fit only its craft as they are
        locked.update(craft.name for craft in ship.craft if ship.name in locked)
    return frozenset(locked)


def brief_for(request: Request) -> Brief:
    """The search that a request asks for. Raises InputError if there can be none."""
    scenario, own = request.scenario, None
    if not 0 < request.minutes <= MOST_MINUTES:
        raise refuse(f"tcs cannot search for {request.minutes:g} minutes.", f"Give up to {MOST_MINUTES:,}.")
    if len(request.against) > MOST_OPPONENTS:
        raise refuse(f"A search is limited to {MOST_OPPONENTS} opponents.", "Give fewer.")
    if request.locked and not request.own:
        raise refuse("Only a class of your own fleet can be locked.", "Give the fleet to start from.")
    if request.own:
        start = _contender(request.own, scenario)
        own = blueprint_of(start.fleet, start.orders, _locked_names(request.own, request.locked))
        if not sized_members(own, scenario):
            message = f"A class of this fleet is illegal under {scenario.name}, so the search cannot start from it."
            raise refuse(message, "Check the fleet, and cure that class first.", file=request.own.file)
    opponents = list(_opponents(request)) or ([_contender(request.own, scenario)] if request.own else [])
    starts = [imitation(each.fleet, each.orders, scenario) for each in opponents]
    limits = (request.seed, 60 * request.minutes, request.tries)
    return Brief(scenario, opponents, *limits, own, starts, not request.against, request.is_random)


def _workbook(request: Request, best: Contender, tried: int) -> bytes:
    own, against = request.own, listed(entry.name for entry in request.against) or "all comers"
    about = {"Name": f"{own.name}, improved" if own else f"{FOUND} {request.seed}", "Scenario": request.named_as}
    about |= {"Player": own.fleet.player} if own and own.fleet.player else {}
    notes = [f"{FOUND} against {against}: {counted(tried, 'fleet')} tried, from seed {request.seed}."]
    needed = {ship.name for ship in best.fleet.fighting}
    designs = [replace(ship.design, auto=frozenset()) for ship in best.fleet.classes if ship.name in needed]
    rows = [row.as_words(best.fleet) for row in best.orders.rows if row.cells]
    return writing.to_bytes(fleet_workbook(designs, about, request.scenario, notes, rows), "Ships")


def _progress(search: Search) -> str:
    if not search.best:
        return f"{search.allowance.tried:,} fleets tried, and none is legal yet"
    best = search.ranked[0]
    worst = min(best.battles, key=lambda opponent: best.wins[opponent] / best.battles[opponent])
    return (
        f"{search.allowance.tried:,} fleets tried. The best wins {best.wins[worst]} of {best.battles[worst]} at worst: "
        f"{describing.fleet_in_brief(best.contender.fleet)}"
    )


def _explore(search: Search, own: Contender | None, watcher: Watcher) -> Gains | None:
    """Search until the allowance is used or the watcher stops it. Gives the single changes to a player's fleet."""

    def go_on() -> bool:
        watcher.searching(min(1.0, search.allowance.used), _progress(search))
        return search.allowance.used < 1 and not watcher.wants_to_stop()

    search.begin()
    gains = single_changes(search, search.brief.own, own, go_on) if own and search.brief.own else None
    while go_on():
        search.step()
    return gains


def _judge(found: Found, search: Search, best: Candidate, watcher: Watcher) -> None:
    """Fight the workbook as `tcs fight` would, with dice that the search never used."""
    request, deadline = found.request, _Deadline(search, watcher)
    scenario, itself = request.scenario, contenders_of([found.entry] * 2, request.scenario)[0]
    for enemy in search.brief.opponents:
        found.forecasts.append(fight([itself, enemy], scenario, request.seed, _FRESH_BATTLES, deadline))
    if watcher.wants_to_stop():
        return
    met = {each.fleet.fingerprint for each in search.brief.opponents}
    others = [each for each in _threats(scenario) if each.fleet.fingerprint not in met]
    rivals = [*search.opponents[len(search.brief.opponents) :], *filter(None, [finals.strongest_rival(search, best)])]
    for rival in {each.fleet.fingerprint: each for each in rivals if each.fleet is not best.contender.fleet}.values():
        others.append(replace(rival, label=f"a rival of {describing.fleet_in_brief(rival.fleet)}"))
    found.others = [fight([itself, each], scenario, request.seed, _BATTLES_WITH_A_THREAT, deadline) for each in others]


def optimise(request: Request, watcher: Watcher) -> Found:
    """The best fleet that the search finds in its time, or before the watcher stops it."""
    brief, scenario = brief_for(request), request.scenario
    own = _contender(request.own, scenario) if request.own else None
    load_engine(watcher)
    search = Search(brief)
    try:
        gains = _explore(search, own, watcher)
        watcher.searching(1, "Choosing among the best, and fighting it with fresh dice")
        as_it_is = [Candidate(brief.own, own, 0)] if own and brief.own and own.verdict.legal else []
        if not (best := finals.winner(search, as_it_is, watcher.wants_to_stop)):
            message = f"The search found no fleet that is legal under {scenario.name}."
            raise refuse(message, "Give it longer, lock fewer classes, or see that the scenario leaves room for one.")
        data = _workbook(request, best.contender, search.allowance.tried)
        entry = entry_from_bytes(data, "found.xlsx")
        assert entry.verdict(scenario).legal
        found = Found(request, data, entry, search.allowance.tried, gains=gains, is_unchanged=best.contender is own)
        _judge(found, search, best, watcher)
    finally:
        search.close()
    return found
