"""The verdict on a fleet."""

from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from tcs.fleet.audit import Audit
from tcs.fleet.findings import Finding
from tcs.fleet.fleet import Fleet
from tcs.fleet.scenario import Scenario
from tcs.fleet.ship import Ship
from tcs.fleet.usp import tank_profile, usp
from tcs.support.figures import Amount, counted, mcr, percent, plain, tons
from tcs.support.problems import InputError

JSON_FORMAT = 1


class Gauge(NamedTuple):
    """One limit, as used against allowed. `share` is None where the limit is not in force."""

    name: str
    text: str
    share: Fraction | None = None

    @property
    def over(self) -> bool:
        return self.share is not None and self.share > 1


def _share(used: Amount, allowed: Amount) -> Fraction:
    """The share of an allowance that is used. Anything at all is well over an allowance of nothing."""
    return Fraction(used, allowed) if allowed else Fraction(2 if used else 0)


class Verdict:
    """Whether a fleet is legal under a scenario, and why not."""

    def __init__(
        self,
        fleet: Fleet,
        scenario: Scenario,
        file: str | None = None,
        notes: tuple[str, ...] = (),
        file_warnings: tuple[Finding, ...] = (),
        order_warnings: tuple[Finding, ...] = (),
        unmet_wishes: tuple[Finding, ...] = (),
    ) -> None:
        self.fleet, self.scenario, self.file, self.notes = fleet, scenario, file, notes
        self.file_warnings, self.order_warnings = file_warnings, order_warnings
        self.audit = Audit(fleet, scenario, unmet_wishes)
        self.errors = sum(finding.severity == "error" for finding in self.audit.findings)
        self.warnings = len(self.audit.findings) - self.errors + len(file_warnings) + len(order_warnings)

    @property
    def legal(self) -> bool:
        return not self.errors

    @property
    def word(self) -> str:
        return "LEGAL" if self.legal else "ILLEGAL"

    @property
    def tally(self) -> str:
        return f"{counted(self.errors, 'error')}, {counted(self.warnings, 'warning')}"

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
        """Errors first. Their cures are worked out when they are first asked for."""
        from tcs.fleet.cures import with_cures

        return (*with_cures(self.audit), *self.file_warnings, *self.order_warnings)

    @property
    def cost_mcr(self) -> Fraction:
        return self.fleet.cost

    @property
    def pilots(self) -> int:
        return self.audit.totals.pilots

    def missile_turns(self, ship: Ship) -> int | None:
        return ship.missiles.turns if ship.missiles and self.scenario.design.magazines else None

    @property
    def gauges(self) -> list[Gauge]:
        scenario, totals = self.scenario, self.audit.totals
        spent = _share(totals.cost, scenario.budget_mcr)
        return [
            Gauge("Budget", f"{mcr(totals.cost)} of {mcr(scenario.budget_mcr)} ({percent(spent, 1)})", spent),
            Gauge("Pilots", f"{totals.pilots:,} of {scenario.pilots:,}", _share(totals.pilots, scenario.pilots)),
            self._towing(),
            self._missiles(),
        ]

    def _towing(self) -> Gauge:
        totals = self.audit.totals
        if not totals.tanks:
            return Gauge("Towing", "no drop tanks")
        if not self.scenario.design.tugs:
            return Gauge("Towing", f"{tons(totals.tanks)} of tanks; this scenario needs no tugs")
        text = f"{tons(totals.tanks)} of tanks; the tugs can tow {tons(totals.towing)}"
        return Gauge("Towing", text, _share(totals.tanks, totals.towing))

    def _missiles(self) -> Gauge:
        scenario = self.scenario
        if not scenario.design.magazines:
            return Gauge("Missiles", "they never run out in this scenario")
        supplies = [(ship.missiles.turns, ship.name) for ship in self.fleet.ships if ship.missiles]
        if not supplies:
            return Gauge("Missiles", "no launchers")
        turns, name = min(supplies)
        text = f"the first to run out is {name}, after {turns:,} turns"
        if wanted := max(scenario.turn_limit, scenario.design.min_missile_turns):
            return Gauge("Missiles", f"{wanted:,} turns wanted; {text}", _share(wanted, turns))
        return Gauge("Missiles", text)

    def as_json(self) -> dict[str, Any]:
        """One item of `fleets` in what `tcs check --json` prints."""
        fleet, totals = self.fleet, self.audit.totals
        return {
            "file": self.file,
            "name": fleet.name,
            "player": fleet.player or None,
            **self.scenario.json_keys,
            "scenario_from": self.scenario.chosen_by,
            "fingerprint": fleet.fingerprint,
            "legal": self.legal,
            "cost_mcr": plain(fleet.cost),
            "claimed_cost_mcr": None if fleet.claimed_cost is None else plain(fleet.claimed_cost),
            "pilots": self.pilots,
            "tanks_tons": plain(totals.tanks),
            "tow_tons": plain(totals.towing),
            "classes": [self._class_json(ship) for ship in fleet.classes],
            "findings": [finding_json(finding) for finding in self.findings],
            "notes": list(self.notes),
        }

    def _class_json(self, ship: Ship) -> dict[str, Any]:
        return {
            "name": ship.name,
            "count": ship.count,
            "tons": plain(ship.tons),
            "power_plant": plain(ship.power),
            "drop_tanks": plain(ship.design.drop_tanks),
            "magazine": plain(ship.design.magazine),
            "spare_ep": plain(ship.ep_made - ship.ep_used),
            "usp": usp(ship),
            "with_tanks": tank_profile(ship),
            "price_mcr": plain(ship.price),
            "cargo_tons": plain(ship.cargo),
            "crew": ship.crew.aboard,
            "agility": ship.agility,
            "missile_turns": self.missile_turns(ship),
        }


def finding_json(finding: Finding) -> dict[str, Any]:
    return {
        "code": finding.code,
        "severity": finding.severity,
        "class": finding.class_name,
        "cell": finding.cell,
        "message": finding.message,
        "fix": finding.fix,
        "edits": [edit._asdict() for edit in finding.edits],
    }


def input_findings(error: InputError) -> list[Finding]:
    return [Finding("input", "error", p.message, p.fix, class_name=p.class_name, cell=p.cell) for p in error.problems]


def unreadable_json(file: str | None, name: str | None, error: InputError) -> dict[str, Any]:
    """What stands in for a verdict when the file cannot be read."""
    unknown = ("player", "scenario", "scenario_from", "fingerprint", "legal", "cost_mcr", "claimed_cost_mcr", "pilots")
    return {
        "file": file,
        "name": name,
        **dict.fromkeys((*unknown, "tanks_tons", "tow_tons")),
        "classes": [],
        "findings": [finding_json(finding) for finding in input_findings(error)],
        "notes": [],
    }
