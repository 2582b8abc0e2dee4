"""Every rule, run over a fleet."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from tcs.legality import drive_rules, fleet_rules, hull_rules, mobility, weapon_rules
from tcs.legality.findings import RULES, Finding
from tcs.legality.fleet_rules import Totals, add_up, class_totals
from tcs.legality.scenario import Scenario
from tcs.ships.fleet import Fleet
from tcs.ships.ship import Ship, build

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
    hull_rules.tonnage,
    hull_rules.tech_level,
    hull_rules.scenario_tech_level,
    hull_rules.configuration,
    hull_rules.crew,
    hull_rules.quarters,
    hull_rules.robots,
    hull_rules.claims,
    mobility.maneuver,
    fleet_rules.armed_tug,
)
FLEET_RULES: tuple[Callable[[Totals, Scenario], Iterator[Finding]], ...] = (
    fleet_rules.tugs,
    fleet_rules.budget,
    fleet_rules.pilots,
    fleet_rules.refuelling,
    fleet_rules.other_cost,
    fleet_rules.unarmed,
)
_RANK = {code: rank for rank, code in enumerate(RULES)}


class Audit:
    """A fleet's findings, and what they would be after a change."""

    def __init__(self, fleet: Fleet, scenario: Scenario) -> None:
        self.fleet, self.scenario = fleet, scenario
        self.berths: Counter[str] = Counter()
        self.carriers: dict[str, list[Ship]] = {}
        for ship in fleet.ships:
            for craft in ship.craft:
                self.berths[craft.name] += ship.count * craft.number
                self.carriers.setdefault(craft.name, []).append(ship)
        self.class_totals = {ship.name: class_totals(ship, scenario) for ship in fleet.classes}
        self.totals = add_up(self.class_totals.values())
        found = [finding for ship in fleet.ships for finding in self._of_class(ship)] + self._of_fleet(self.totals)
        self.findings = sorted(found, key=lambda finding: (finding.severity != "error", _RANK[finding.code]))
        self.identities = {finding.identity for finding in found}

    def _of_class(self, ship: Ship) -> list[Finding]:
        if not ship.count:
            return []
        found = [finding for rule in CLASS_RULES for finding in rule(ship, self.scenario)]
        return found + list(mobility.jump(ship, self.scenario, self.berths[ship.name]))

    def _of_fleet(self, totals: Totals) -> list[Finding]:
        return [finding for rule in FLEET_RULES for finding in rule(totals, self.scenario)]

    def after(self, changes: Mapping[str, Mapping[str, Any]]) -> list[Finding]:
        """The findings of the fleet, and of every class that the changes could affect, once they are made.

        A change that no carrier or rider can feel is checked without going over the other classes again, which keeps
        a report's time in proportion to its length.
        """
        designs = [self.fleet.by_name[name].design.edited(cells) for name, cells in changes.items()]
        totals, found = self.totals, []
        for design in designs:
            old = self.fleet.by_name[design.name]
            new = build(design, old.craft)
            felt_by_carriers = old.name in self.carriers and (old.tons, old.crew.aboard) != (new.tons, new.crew.aboard)
            if felt_by_carriers or (old.craft and old.count != new.count):
                return Audit(self.fleet.with_designs(designs), self.scenario).findings
            totals = totals.swapped(self.class_totals[old.name], class_totals(new, self.scenario))
            found += self._of_class(new)
        return found + self._of_fleet(totals)
