"""The Count of each class that leaves it to tcs."""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import ceil

from tcs.legality.findings import UNMET_WISH, Finding, finding
from tcs.legality.fleet_rules import tow_capacity
from tcs.rules.scenario import Scenario
from tcs.ships.fleet import MOST_HULLS
from tcs.ships.ship import Ship, class_cost
from tcs.support.figures import Amount, tons


class Counts:
    """As few tugs as will tow, and as many of the rest as the limits allow.

    Several such classes grow together: the next hull goes to the one that has cost least so far.
    """

    def __init__(self, ships: Sequence[Ship], scenario: Scenario) -> None:
        self.ships, self._scenario = ships, scenario
        auto = [ship for ship in ships if "Count" in ship.design.auto]
        self._tugs = [ship for ship in auto if ship.design.role == "tug" and scenario.design.tugs]
        self._growing = [ship for ship in auto if ship not in self._tugs]
        self._has_a_tug = any(ship.design.role == "tug" and ship.count for ship in ships)
        # What each hull adds to the tons that can be towed, less its own tanks.
        self._pull = {
            ship.name: (tow_capacity(ship, scenario) if ship.design.role == "tug" else 0) - ship.design.drop_tanks
            for ship in ships
        }
        self.of = self._with_tugs({ship.name: 0 if ship in auto else ship.count for ship in ships})
        self.faults: list[Finding] = []
        self._by_name, self._most = {ship.name: ship for ship in ships}, dict[str, int]()
        self._grow()
        while self._drop_an_empty_carrier():
            self._grow()
        self._find_faults()

    def _untowed(self, counts: Mapping[str, int]) -> Amount:
        return -sum(count * self._pull[name] for name, count in counts.items()) if self._scenario.design.tugs else 0

    def _with_tugs(self, counts: Mapping[str, int]) -> dict[str, int]:
        found = {**counts, **{tug.name: 0 for tug in self._tugs}}
        tug = next((tug for tug in self._tugs if self._pull[tug.name] > 0), None)
        if tug and (short := self._untowed(found)) > 0:
            found[tug.name] = min(MOST_HULLS, ceil(short / self._pull[tug.name]))
        return found

    def _berths(self, counts: Mapping[str, int]) -> Counter[str]:
        berths: Counter[str] = Counter()
        for ship in self.ships:
            berths.update({craft.name: craft.number * counts[ship.name] for craft in ship.craft})
        return berths

    def _limit_broken(self, ship: Ship, counts: Mapping[str, int]) -> str | None:
        """The limit, in words, that these counts break, where `ship` is the class that has grown."""
        rules = self._scenario
        if sum(counts[each.name] * each.crew.pilots for each in self.ships) > rules.pilots:
            return "the pilot allowance"
        if rules.jump and not ship.jump and counts[ship.name] > self._berths(counts)[ship.name]:
            return "the berths on the carriers"
        if sum(class_cost(each.price, counts[each.name]) for each in self.ships) > rules.budget_mcr:
            return "the budget"
        if ship.design.drop_tanks and self._has_a_tug and self._untowed(counts) > 0:
            return "what the tugs can tow"
        return "the limit on hulls" if sum(counts.values()) > (rules.max_hulls or MOST_HULLS) else None

    def _with_more(self, ship: Ship, more: int) -> dict[str, int]:
        return self._with_tugs({**self.of, ship.name: self.of[ship.name] + more})

    def _has_empty_berths(self, carrier: Ship) -> bool:
        riders = {craft.name for craft in carrier.craft} & {ship.name for ship in self._growing if not ship.jump}
        return any(self.of[name] < self._berths(self.of)[name] for name in riders)

    def _grow(self) -> None:
        """Add hulls until none can be. A carrier waits until its berths are full."""
        while True:
            waiting = sorted(self._growing, key=lambda s: (self._has_empty_berths(s), self.of[s.name] * s.price))
            if not any(self._add_some(ship) for ship in waiting):
                return

    def _drop_an_empty_carrier(self) -> bool:
        """Take back one unarmed carrier that has none of its main riders aboard, and buy no more of its class.

        Any lesser craft go with it. What that saves may buy something else.
        """
        berths = self._berths(self.of)
        for carrier in (ship for ship in self._growing if not ship.armed and self.of[ship.name] > 1):
            riders = [craft for craft in carrier.craft if not self._by_name[craft.name].jump]
            dearest = max(riders, key=lambda craft: craft.number * self._by_name[craft.name].price, default=None)
            if dearest and self.of[dearest.name] <= berths[dearest.name] - dearest.number:
                fewer = self._with_more(carrier, -1)
                fewer |= {each.name: min(fewer[each.name], berths[each.name] - each.number) for each in riders}
                shrunk = (self._by_name[name] for name in fewer if fewer[name] < self.of[name])
                if all("Count" in ship.design.auto and fewer[ship.name] for ship in shrunk):
                    self.of, self._most[carrier.name] = fewer, fewer[carrier.name]
                    return True
        return False

    def _add_some(self, ship: Ship) -> bool:
        """Add up to an eighth more of one class, and say whether any could be."""
        more = min(max(1, self.of[ship.name] // 8), self._most.get(ship.name, MOST_HULLS) - self.of[ship.name])
        while more:
            if not self._limit_broken(ship, counts := self._with_more(ship, more)):
                self.of = counts
                return True
            more //= 2
        return False

    def _find_faults(self) -> None:
        for ship in [ship for ship in self._growing if not self.of[ship.name]]:
            fault = f"Not one hull fits within {self._limit_broken(ship, self._with_more(ship, 1))}"
            self.faults.append(finding(UNMET_WISH, ship, "Count", fault, "Make room for it, or park it with 0"))
        for fault_found in list(self.faults):
            self.of[str(fault_found.class_name)] = 1
        self.of = self._with_tugs(self.of)
        if self._tugs and (short := self._untowed(self.of)) > 0:
            fault = f"No number of these tugs tows the other {tons(short)}, since each tows no more than its own tanks"
            self.faults.append(finding(UNMET_WISH, self._tugs[0], "Count", fault, "Raise its Maneuver"))
