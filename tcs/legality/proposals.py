"""Changes that might cure a finding, the least drastic first. `cures` checks each before anyone sees it."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from fractions import Fraction
from math import ceil
from typing import Any

from tcs.figures import Amount, counted, listed, number, tons
from tcs.legality.audit import Audit
from tcs.legality.drive_rules import computer_fault, least_plant
from tcs.legality.findings import Finding, Proposal
from tcs.legality.fleet_rules import can_refuel, tow_capacity
from tcs.ships import tables
from tcs.ships.batteries import factor_of, hardpoints_allowed, hardpoints_each, hardpoints_used
from tcs.ships.design import WEAPON_LABELS, Computer, Mount
from tcs.ships.ship import Ship, build, class_cost
from tcs.ships.weapon_tables import KINDS, MOST_TURRETS_IN_A_BATTERY, TONS_PER_HARDPOINT, TURRETS, Weapon

Proposer = Callable[[Finding, Ship, Audit], Iterator[Proposal]]


def _set(ship: Ship, text: str, cells: dict[str, Any]) -> Proposal:
    return Proposal(text, {ship.name: cells})


def _rebuilt(ship: Ship, cells: dict[str, Any]) -> Ship:
    return build(ship.design.edited(cells), ship.craft)


def _step(ship: Ship) -> Fraction:
    """The tons that a player would round to."""
    return Fraction(1, 10) if ship.design.small_craft else Fraction(1)


def _round_up(value: Amount, step: Fraction) -> Fraction:
    return ceil(value / step) * step


def _magazine(finding: Finding, ship: Ship, audit: Audit) -> Iterator[Proposal]:
    if ship.missiles:
        scenario = audit.scenario
        turns = scenario.design.min_missile_turns if finding.severity == "error" else scenario.turn_limit
        size = _round_up(ship.missiles.magazine_for(turns), _step(ship))
        yield _set(ship, f"Make the magazine {tons(size)} for {turns} turns", {"Magazine": size})


def _batteries(finding: Finding, ship: Ship, audit: Audit) -> Iterator[Proposal]:
    """The nearest even divisions of the turrets, then the nearest number of turrets that divides."""
    if finding.label == "Mixed turret":
        yield from _unmixed(ship)
    weapon, part = WEAPON_LABELS.get(finding.label or "", (None, ""))
    if weapon is None or part != "batteries":
        return
    armament = ship.design.armament[weapon]
    turrets, label = armament.mounts, f"{weapon} batteries"
    even = [turrets // each for each in range(1, MOST_TURRETS_IN_A_BATTERY + 1) if turrets % each == 0]
    for count in sorted(even, key=lambda count: (abs(count - armament.batteries), count))[:2]:
        factor = factor_of(armament._replace(batteries=count), ship.design.tech_level)
        yield _set(ship, f"Use {counted(count, 'battery', 'batteries')} (factor {factor})", {label: count})
    if each := min(turrets // armament.batteries, MOST_TURRETS_IN_A_BATTERY):
        fewer = each * armament.batteries
        yield _set(
            ship, f"Fit {counted(fewer, armament.mount.housing)}", {f"{weapon} count": fewer, label: armament.batteries}
        )


def _unmixed(ship: Ship) -> Iterator[Proposal]:
    """Fill the mixed turrets with one of their kinds."""
    design = ship.design
    for kind in sorted(set(design.mixed_turret), key=lambda kind: (-design.mixed_turret.count(kind), kind)):
        weapon, count = KINDS[kind], design.mixed_turret_count
        if weapon not in design.armament:
            mount = Mount(kind, "turret", min(len(design.mixed_turret), TURRETS[kind, "turret"].most_per_turret))
            cells = {
                f"{weapon} mount": mount,
                f"{weapon} count": count,
                "Mixed turret": None,
                "Mixed turret count": None,
            }
            yield _set(ship, f"Replace it with {counted(count, mount.text(name_kind=True))}", cells)


def _fewer_weapons(ship: Ship, over: Amount, freed: dict[Weapon, Fraction]) -> Iterator[Proposal]:
    """For each type, the fewest whole batteries that free `over`, given what each turret or bay frees."""
    for weapon in sorted(freed, key=lambda weapon: (freed[weapon], weapon)):
        mount, mounts, batteries = ship.design.armament[weapon]
        each = max(1, mounts // batteries)
        cut = ceil(over / (each * freed[weapon]))
        if over > mounts * freed[weapon]:
            continue
        left = max(0, batteries - cut) if mounts > cut * each else 0
        cells: dict[str, Any] = {f"{weapon} count": mounts - cut * each, f"{weapon} batteries": left}
        if not left:
            cells = dict.fromkeys((f"{weapon} mount", *cells))
        text = f"Take out {counted(cut * each if left else mounts, f'{weapon.lower()} {mount.housing}')}"
        yield _set(ship, text + (f", leaving {counted(left, 'battery', 'batteries')}" if left else ""), cells)


def _first(steps: range, good: Callable[[int], bool]) -> int | None:
    """The first step that is good, where all after it are too."""
    index = bisect_left(steps, True, key=good)
    return steps[index] if index < len(steps) else None


def _hardpoints(finding: Finding, ship: Ship, audit: Audit) -> Iterator[Proposal]:
    design = ship.design
    over = hardpoints_used(design) - hardpoints_allowed(design)
    yield from _fewer_weapons(ship, over, {w: Fraction(hardpoints_each(a)) for w, a in design.armament.items()})
    size = Fraction(hardpoints_used(design) * TONS_PER_HARDPOINT)
    yield _set(ship, f"Enlarge the hull to {tons(size)}", {"Tons": size})


def _plant_of(ship: Ship, rating: Fraction) -> Proposal:
    cells: dict[str, Any] = {"Power plant": rating}
    text = f"Raise Power plant to {number(rating)}" if rating > ship.power else f"Make Power plant {number(rating)}"
    if ship.design.fuel is not None and (more := _rebuilt(ship, cells).plant_fuel - ship.plant_fuel) > 0:
        cells["Fuel"] = ship.fuel + more
        text += f" and Fuel to {tons(ship.fuel + more)}"
    return _set(ship, text, cells)


def _energy(finding: Finding, ship: Ship, audit: Audit) -> Iterator[Proposal]:
    step = Fraction(1, 100) if audit.scenario.design.fractional_power else Fraction(1)
    rating = _round_up(max(ship.ep_used * 100 / ship.tons, Fraction(least_plant(ship))), step)
    if rating * tables.PLANT_PERCENT[ship.design.tech_level] < 100:  # or the plant alone would fill the hull
        yield _plant_of(ship, rating)
    elif spinal := ship.design.spinal_mount:
        yield _set(ship, f"Take out the spinal {spinal}, which no plant in this hull can feed", {"Spinal mount": None})
    ep = {part.label: part.ep for part in ship.parts}
    freed = {w: Fraction(ep[f"{w} mount"], a.mounts) for w, a in ship.design.armament.items() if ep[f"{w} mount"]}
    yield from _fewer_weapons(ship, ship.ep_used - ship.ep_made, freed)


def _power_plant(finding: Finding, ship: Ship, audit: Audit) -> Iterator[Proposal]:
    if finding.label == "Power plant":
        for rating in dict.fromkeys(max(whole, least_plant(ship)) for whole in (ceil(ship.power), int(ship.power))):
            yield _plant_of(ship, Fraction(rating))


def _tonnage(finding: Finding, ship: Ship, audit: Audit) -> Iterator[Proposal]:
    design = ship.design
    over = _round_up(design.cargo - ship.cargo, _step(ship))

    def fits(cells: dict[str, Any]) -> bool:
        return _rebuilt(ship, cells).cargo >= design.cargo

    for label in ("Cargo", "Magazine", "Fuel", "Other tons"):
        if (stated := design.value(label)) and stated >= over:
            yield _set(ship, f"Cut {label} to {tons(stated - over)}", {label: stated - over})
    armor = _first(range(design.armor_added - 1, -1, -1), lambda factor: fits({"Armor added": factor}))
    if armor is not None:
        yield _set(ship, f"Cut Armor added to {armor}", {"Armor added": armor})
    step = 1 if ship.tons < 1_000 else 10 if ship.tons < 10_000 else 100
    largest = tables.SMALL_CRAFT_UNDER - 1 if design.small_craft else 4 * int(ship.tons)
    sizes = range((int(ship.tons) // step + 1) * step, largest + 1, step)
    if size := _first(sizes, lambda size: fits({"Tons": Fraction(size)})):
        yield _set(ship, f"Enlarge the hull to {tons(size)}", {"Tons": Fraction(size)})


def _computer(finding: Finding, ship: Ship, audit: Audit) -> Iterator[Proposal]:
    """The cheapest that will do, keeping a fib a fib and a small craft's model as it is."""
    if finding.label != "Computer":
        return
    fitted = ship.design.computer or Computer(0)
    models = [Computer(int(name[0]), name[1:]) for name in tables.COMPUTERS if int(name[0]) >= fitted.model]
    models.sort(key=lambda model: ((model.kind == "fib") != (fitted.kind == "fib"), model.row.mcr))
    if model := next((model for model in models if not computer_fault(_rebuilt(ship, {"Computer": model}))), None):
        yield _set(ship, f"Fit computer {model}", {"Computer": model})


def _jump(finding: Finding, ship: Ship, audit: Audit) -> Iterator[Proposal]:
    if finding.label == "Count" and (berths := audit.berths[ship.name]):
        yield _set(ship, f"Lower Count to {berths:,}", {"Count": berths})
        carrier = audit.carriers[ship.name][0]
        each = sum(craft.number for craft in carrier.craft if craft.name == ship.name)
        more = -(-(ship.count - berths) // each)
        yield _set(carrier, f"Add {more:,} {carrier.name}", {"Count": carrier.count + more})


CLASS_PROPOSERS: dict[str, Proposer] = {
    "magazine": _magazine,
    "battery-turrets": _batteries,
    "weapon-mount": _batteries,
    "hardpoints": _hardpoints,
    "energy": _energy,
    "power-plant": _power_plant,
    "tonnage": _tonnage,
    "computer": _computer,
    "jump": _jump,
}


def _tugs(audit: Audit) -> Iterator[Proposal]:
    """More of a tug class. A class is made a tug only when the fleet has none, since tugs sit out the battle."""
    totals, options = audit.totals, []
    for ship in audit.fleet.ships:
        is_tug, capacity = ship.design.role == "tug", tow_capacity(ship, audit.scenario)
        short = totals.tanks - totals.towing - (0 if is_tug else ship.count * capacity)
        gain = capacity - ship.design.drop_tanks
        if (totals.tugs and not is_tug) or (short > 0 and gain <= 0):
            continue
        more = ceil(short / gain) if short > 0 else 0
        cells: dict[str, Any] = {} if is_tug else {"Role": "tug"}
        cells |= {"Count": ship.count + more} if more else {}
        text = f"Add {more:,} {ship.name}" if is_tug else f"Make {ship.name} a tug" + f" and add {more:,}" * bool(more)
        price = class_cost(ship.price, ship.count + more) - (ship.cost if is_tug else 0)
        options.append((price, ship.name, _set(ship, text, cells)))
    yield from (proposal for _, _, proposal in sorted(options, key=lambda option: option[:2]))
    for ship in audit.fleet.ships:
        if ship.design.role == "tug" and ship.maneuver < (top := tables.TOP_DRIVE_NUMBER):
            cells = {"Maneuver": Fraction(top), "Power plant": Fraction(max(top, ship.power))}
            yield _set(ship, f"Give {ship.name} a {top} G drive and a plant to match", cells)


def _fewer_hulls(audit: Audit, over: Amount, saved: Callable[[Ship, int], Amount]) -> Iterator[Proposal]:
    """Drop hulls of one class, giving up the least money first; failing that, of several classes."""

    def needed(ship: Ship, amount: Amount) -> int | None:
        return _first(range(1, ship.count + 1), lambda n: saved(ship, n) >= amount)

    def drop(cuts: list[tuple[Ship, int]]) -> Proposal:
        text = "Drop " + listed(f"{n:,} {ship.name}" for ship, n in cuts)
        return Proposal(text, {ship.name: {"Count": ship.count - n} for ship, n in cuts})

    ships = sorted(audit.fleet.ships, key=lambda ship: ship.name)
    cuts = [(ship, n) for ship in ships if (n := needed(ship, over)) and n < audit.fleet.hulls]
    yield from (drop([cut]) for cut in sorted(cuts, key=lambda cut: _money_saved(*cut)))
    several = []
    for ship in sorted(ships, key=lambda ship: -saved(ship, ship.count)):
        if over > 0:
            several.append((ship, needed(ship, over) or ship.count))
            over -= saved(*several[-1])
    if len(several) > 1 and sum(n for _, n in several) < audit.fleet.hulls:
        yield drop(several)


def _money_saved(ship: Ship, hulls: int) -> Fraction:
    return ship.cost - class_cost(ship.price, ship.count - hulls)


def _budget(audit: Audit) -> Iterator[Proposal]:
    return _fewer_hulls(audit, audit.totals.cost - audit.scenario.budget_mcr, _money_saved)


def _pilots(audit: Audit) -> Iterator[Proposal]:
    return _fewer_hulls(audit, audit.totals.pilots - audit.scenario.pilots, lambda ship, n: n * ship.crew.pilots)


def _refuelling(audit: Audit) -> Iterator[Proposal]:
    for ship in sorted(audit.fleet.ships, key=lambda ship: (-audit.class_totals[ship.name].tankage, ship.name)):
        if (
            ship.design.hull.skims
            and not ship.has_scoops
            and can_refuel(_rebuilt(ship, {"Scoops": True}), audit.scenario)
        ):
            yield _set(ship, f"Give {ship.name} scoops", {"Scoops": True})


FLEET_PROPOSERS = {"tugs": _tugs, "budget": _budget, "pilots": _pilots, "refuelling": _refuelling}


def proposals(finding: Finding, audit: Audit) -> Iterator[Proposal]:
    if finding.proposal:
        yield finding.proposal
    elif finding.class_name is None:
        if finding.severity == "error":
            yield from FLEET_PROPOSERS[finding.code](audit)
    elif finding.code in CLASS_PROPOSERS:
        yield from CLASS_PROPOSERS[finding.code](finding, audit.fleet.by_name[finding.class_name], audit)
