"""Every rule, run over a fleet."""

import heapq
from collections import ChainMap, Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from tcs.fleet import ban_rules, drive_rules, fleet_rules, hull_rules, weapon_rules
from tcs.fleet.design import Design
from tcs.fleet.findings import RULES, Finding
from tcs.fleet.fleet import Fleet, craft_of
from tcs.fleet.fleet_rules import Totals, add_up, class_totals
from tcs.fleet.parts import Craft
from tcs.fleet.scenario import Scenario
from tcs.fleet.ship import Ship, build
from tcs.fleet.sizing import Fitter
from tcs.support.problems import InputError

CLASS_RULES: tuple[Callable[[Ship, Scenario], Iterator[Finding]], ...] = (
    weapon_rules.missile_endurance,
    weapon_rules.idle_magazine,
    weapon_rules.whole_turret_batteries,
    weapon_rules.mixed_turrets_allowed,
    weapon_rules.hardpoints,
    weapon_rules.one_mount_for_each_type,
    weapon_rules.turret_limits,
    weapon_rules.mixed_turret_limits,
    drive_rules.drive_limits,
    drive_rules.power_plant,
    drive_rules.energy,
    drive_rules.fuel,
    drive_rules.computer,
    drive_rules.spares,
    hull_rules.tonnage,
    hull_rules.tech_level,
    hull_rules.scenario_tech_level,
    ban_rules.banned_things,
    ban_rules.caps,
    hull_rules.configuration,
    hull_rules.crew,
    hull_rules.quarters,
    hull_rules.robots,
    hull_rules.agility_wanted,
    hull_rules.claims,
    drive_rules.maneuver,
    fleet_rules.armed_tug,
)
FLEET_RULES: tuple[Callable[[Totals, Scenario], Iterator[Finding]], ...] = (
    fleet_rules.tugs,
    fleet_rules.budget,
    fleet_rules.pilots,
    fleet_rules.most_hulls,
    fleet_rules.refuelling,
    fleet_rules.other_cost,
    fleet_rules.unarmed,
)
# How many carried craft the trials of one report may go over again. Only a web of hundreds of carriers needs more.
_LEAST_WORK, _WORK_FOR_EACH_CLASS = 5_000, 20
_RANK = {code: rank for rank, code in enumerate(RULES)}


class Trial(NamedTuple):
    """A fleet after a change."""

    ships: dict[str, Ship]  # those that changed
    findings: list[Finding]


class Audit:
    """A fleet's findings, and what they would be after a change."""

    def __init__(self, fleet: Fleet, scenario: Scenario, unmet_wishes: Sequence[Finding] = ()) -> None:
        self.fleet, self.scenario = fleet, scenario
        self.berths: Counter[str] = Counter()
        self.carriers: dict[str, list[Ship]] = {}  # parked ones too
        for ship in fleet.classes:
            for craft in ship.craft:
                self.berths[craft.name] += ship.count * craft.number
                self.carriers.setdefault(craft.name, []).append(ship)
        self._place = {ship.name: place for place, ship in enumerate(fleet.craft_first)}
        self._counted = [ship for ship in fleet.classes if "Count" in ship.design.auto]
        self._work_left = _LEAST_WORK + _WORK_FOR_EACH_CLASS * len(fleet.classes)
        self.class_totals = {ship.name: class_totals(ship, scenario) for ship in fleet.classes}
        self.totals = add_up(self.class_totals.values())
        found = [finding for ship in fleet.ships for finding in self._of_class(ship, self.berths[ship.name])]
        found += [*self._of_fleet(self.totals), *unmet_wishes]
        self.findings = sorted(found, key=lambda finding: (finding.severity != "error", _RANK[finding.code]))
        self.identities = {finding.identity: finding for finding in found}

    def _of_class(self, ship: Ship, berths: int) -> list[Finding]:
        if not ship.count:
            return []
        found = [finding for rule in CLASS_RULES for finding in rule(ship, self.scenario)]
        return found + list(drive_rules.jump(ship, self.scenario, berths))

    def _of_fleet(self, totals: Totals) -> list[Finding]:
        return [finding for rule in FLEET_RULES for finding in rule(totals, self.scenario)]

    def after(self, changes: Mapping[str, Mapping[str, Any]]) -> Trial | None:
        """The findings of the fleet, and of every class that the changes affect, once they are made.

        Only those classes are gone over, and the work that spreads to carriers and riders has a limit, so that a
        report's time stays in proportion to the fleet. None when a change reaches further than the limit allows,
        or makes a design that cannot be built.
        """
        try:
            changed = self._rebuilt(changes)
        except InputError:
            return None
        if changed is None:
            return None
        totals, berths_gained = self.totals, Counter[str]()
        for name, new in changed.items():
            totals = totals.swapped(self.class_totals[name], class_totals(new, self.scenario))
            old = self.fleet.by_name[name]
            berths_gained.update({craft.name: new.count * craft.number for craft in new.craft})
            berths_gained.subtract({craft.name: old.count * craft.number for craft in old.craft})
        affected = {name: self.fleet.by_name[name] for name, gained in berths_gained.items() if gained} | changed
        found = [
            f for name, ship in affected.items() for f in self._of_class(ship, self.berths[name] + berths_gained[name])
        ]
        return Trial(changed, found + [f for f in self._of_fleet(totals) if not self._is_met_by_counts(f, changes)])

    def _fitted(self, design: Design, craft: Sequence[Craft]) -> Ship:
        """The ship, with any `auto` figure worked out again."""
        return (design.auto - {"Count"} and Fitter(design, craft, self.scenario).fitted()) or build(design, craft)

    def _is_met_by_counts(self, finding: Finding, changes: Mapping[str, Mapping[str, Any]]) -> bool:
        """Whether an `auto` Count would shift so that this new finding about the whole fleet never arose."""
        free = [ship for ship in self._counted if "Count" not in changes.get(ship.name, {})]
        if finding.identity in self.identities:
            return False
        if finding.code == "tugs":
            return any(ship.design.role == "tug" for ship in free)
        return finding.code in ("budget", "pilots", "banned") and any(ship.design.role != "tug" for ship in free)

    def _rebuilt(self, changes: Mapping[str, Mapping[str, Any]]) -> dict[str, Ship] | None:
        """The changed classes, and each carrier whose craft are no longer the same, built anew."""
        changed: dict[str, Ship] = {}
        classes = ChainMap(changed, self.fleet.by_name)
        waiting = sorted((self._place[name], name) for name in changes)  # a heap, so craft come before their carriers
        while waiting:
            _, name = heapq.heappop(waiting)
            if name in changed:
                continue
            old = self.fleet.by_name[name]
            if old.craft and self._work_left < len(old.craft):
                return None
            self._work_left -= len(old.craft)
            design = old.design.edited(changes.get(name, {}))
            craft = craft_of(design, classes)
            is_same_hull = set(changes.get(name, {})) == {"Count"} and craft == old.craft
            changed[name] = new = replace(old, design=design) if is_same_hull else self._fitted(design, craft)
            # A carrier houses the crews of its small craft.
            if old.tons != new.tons or (design.small_craft and old.crew.aboard != new.crew.aboard):
                for carrier in self.carriers.get(name, ()):
                    heapq.heappush(waiting, (self._place[carrier.name], carrier.name))
        return changed
