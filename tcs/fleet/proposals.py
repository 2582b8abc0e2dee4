"""Changes that might cure a finding about one class or the whole fleet, the least drastic first."""

import heapq
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from math import ceil
from typing import Any

from tcs.fleet import ship_tables
from tcs.fleet.audit import Audit
from tcs.fleet.batteries import factor_of, hardpoints_allowed, hardpoints_each, hardpoints_used
from tcs.fleet.design import DRIVES, SCREENS, WEAPON_LABELS, Carried, Computer, Mount, System, cell_value
from tcs.fleet.drive_rules import computer_fault, least_plant
from tcs.fleet.findings import Finding, Proposal, first_good, rebuilt, setting
from tcs.fleet.fleet_rules import TUG_COST_SHARE, can_refuel, tow_capacity
from tcs.fleet.parts import jump_fuel
from tcs.fleet.scenario import Scenario
from tcs.fleet.ship import Ship, class_cost
from tcs.fleet.ship_tables import DIGITS
from tcs.fleet.sizing import Fitter, plant_step, rounded_up
from tcs.fleet.weapon_tables import KINDS, MOST_TURRETS_IN_A_BATTERY, TURRETS, Weapon
from tcs.support.figures import Amount, counted, listed, number, sentence, tons

Proposer = Callable[[Finding, Ship, Audit], Iterator[Proposal]]


def _step(ship: Ship) -> Fraction:
    """The tons that a player would round to."""
    return Fraction(1, 10) if ship.design.small_craft else Fraction(1)


def _magazine(finding: Finding, ship: Ship, audit: Audit) -> Iterator[Proposal]:
    if ship.missiles:
        scenario = audit.scenario
        turns = scenario.design.min_missile_turns if finding.severity == "error" else scenario.turn_limit
        size = rounded_up(ship.missiles.magazine_for(turns), _step(ship))
        yield setting(ship, f"Make the magazine {tons(size)} for {turns} turns", {"Magazine": size})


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
        yield setting(ship, f"Use {counted(count, 'battery', 'batteries')} (factor {factor})", {label: count})
    if each := min(turrets // armament.batteries, MOST_TURRETS_IN_A_BATTERY):
        fewer = each * armament.batteries
        yield setting(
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
            yield setting(ship, f"Replace it with {counted(count, mount.text(name_kind=True))}", cells)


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
        yield setting(ship, text + (f", leaving {counted(left, 'battery', 'batteries')}" if left else ""), cells)


def _ladders(ship: Ship) -> dict[str, list[Any]]:
    """What could be given up, the least missed first. Each has its lesser values, from the highest."""
    design, model = ship.design, ship.design.computer
    ladders: dict[str, list[Any]] = {
        "Armor added": list(range(design.armor_added))[::-1],
        "Launch tubes": list(range(min(design.launch_tubes, 10)))[::-1],
        "Spares": [None] if design.spares else [],
        "Power plant": [Fraction(n) for n in range(max(1, int(least_plant(ship))), ceil(ship.power))][::-1],
        **{screen: list(range(design.value(screen)))[::-1] for screen in SCREENS},
        "Computer": [Computer(n) for n in range(1, model.model)][::-1] if model else [],
        "Maneuver": [Fraction(n) for n in range(1, ship.maneuver)][::-1],
        "Spinal mount": [None] if design.spinal_mount else [],
    }
    return {label: steps for label, steps in ladders.items() if steps and not isinstance(design.value(label), str)}


def _cutting_down(ship: Ship, spare: Callable[[Ship], Amount]) -> Iterator[Proposal]:
    """One cut that leaves `spare` at 0 or more, and failing that several together."""

    def enough(cut_so_far: dict[str, Any], label: str, steps: list[Any]) -> Proposal | None:
        place = first_good(range(len(steps)), lambda n: spare(rebuilt(ship, cut_so_far | {label: steps[n]})) >= 0)
        if place is None:
            return None
        cells = cut_so_far | {label: steps[place]}
        cuts = (f"clear {name}" if to is None else f"cut {name} to {cell_value(to)}" for name, to in cells.items())
        return setting(ship, sentence(listed(cuts)), cells)

    ladders = _ladders(ship)
    yield from (cut for label, steps in ladders.items() if (cut := enough({}, label, steps)))
    cut_so_far: dict[str, Any] = {}
    for label, steps in ladders.items():
        if cut := enough(cut_so_far, label, steps):
            if cut_so_far:
                yield cut
            return
        if spare(rebuilt(ship, cut_so_far | {label: steps[-1]})) > spare(rebuilt(ship, cut_so_far)):
            cut_so_far[label] = steps[-1]


def _hardpoints(finding: Finding, ship: Ship, audit: Audit) -> Iterator[Proposal]:
    design = ship.design
    over = hardpoints_used(design) - hardpoints_allowed(design)
    yield from _larger_hull(ship, audit.scenario)
    yield from _fewer_weapons(ship, over, {w: Fraction(hardpoints_each(a)) for w, a in design.armament.items()})


def _plant_of(ship: Ship, rating: Fraction) -> Proposal:
    cells: dict[str, Any] = {"Power plant": rating}
    text = f"Raise Power plant to {number(rating)}" if rating > ship.power else f"Make Power plant {number(rating)}"
    if ship.design.fuel is not None and (more := rebuilt(ship, cells).plant_fuel - ship.plant_fuel) > 0:
        cells["Fuel"] = ship.fuel + more
        text += f" and Fuel to {tons(ship.fuel + more)}"
    return setting(ship, text, cells)


def _energy(finding: Finding, ship: Ship, audit: Audit) -> Iterator[Proposal]:
    step = plant_step(audit.scenario)
    rating = rounded_up(max(ship.ep_used * 100 / ship.tons, Fraction(least_plant(ship))), step)
    plant_fits = rating * ship_tables.PLANT_PERCENT[ship.design.tech_level] < 100
    if plant_fits:
        yield _plant_of(ship, rating)
    elif spinal := ship.design.spinal_mount:
        yield setting(
            ship, f"Take out the spinal {spinal}, which no plant in this hull can feed", {"Spinal mount": None}
        )
    ep = {part.label: part.ep for part in ship.parts}
    freed = {w: Fraction(ep[f"{w} mount"], a.mounts) for w, a in ship.design.armament.items() if ep[f"{w} mount"]}
    yield from _fewer_weapons(ship, ship.ep_used - ship.ep_made, freed)
    if not plant_fits:
        yield from _cutting_down(ship, lambda cut: cut.ep_made - cut.ep_used)


def _power_plant(finding: Finding, ship: Ship, audit: Audit) -> Iterator[Proposal]:
    if finding.label == "Power plant":
        for rating in dict.fromkeys(max(whole, least_plant(ship)) for whole in (ceil(ship.power), int(ship.power))):
            yield _plant_of(ship, Fraction(rating))


def _resized(ship: Ship, scenario: Scenario, *labels: str) -> Iterator[Proposal]:
    """The least figures for these labels that hold everything and keep its agility. Its tanks follow its hull."""
    design = ship.design
    auto = {*labels, "Drop tanks"} if design.drop_tanks and "Tons" in labels else set(labels)
    has_usual_fuel = design.fuel is not None and design.fuel == rebuilt(ship, {"Fuel": None}).fuel
    wish = replace(
        design, auto=frozenset(auto), agility_wanted=ship.agility, fuel=None if has_usual_fuel else design.fuel
    )
    if any(isinstance(design.value(drive), str) for drive in DRIVES):
        return
    found = Fitter(wish, ship.craft, scenario).fitted()
    if found and found.cargo >= design.cargo and found.tons >= ship.tons:
        changed = (label for label in ("Tons", "Power plant", "Drop tanks", "Fuel") if label in auto or has_usual_fuel)
        cells = {label: to for label in changed if (to := found.design.value(label)) != design.value(label)}
        others = listed(
            "Fuel cleared" if to is None else f"{label} {number(to)}" for label, to in cells.items() if label != "Tons"
        )
        if "Tons" in cells:
            yield setting(ship, f"Enlarge the hull to {tons(found.tons)}{' with ' + others if others else ''}", cells)
        elif cells:
            yield setting(ship, f"Make do with {others}", cells)


def _larger_hull(ship: Ship, scenario: Scenario) -> Iterator[Proposal]:
    """A larger hull. It keeps its plant's number, unless that would take a tenth more tons than a lower one."""
    found = [*_resized(ship, scenario, "Tons"), *_resized(ship, scenario, "Tons", "Power plant")]
    sizes = [proposal.changes[ship.name].get("Tons", ship.tons) for proposal in found]
    yield from found[-1:] if sizes and sizes[0] > sizes[-1] * Fraction(11, 10) else found[:1]


def _tonnage(finding: Finding, ship: Ship, audit: Audit) -> Iterator[Proposal]:
    design = ship.design
    over = rounded_up(design.cargo - ship.cargo, _step(ship))
    for label in ("Cargo", "Magazine", "Fuel", "Other tons"):
        if (stated := design.value(label)) and stated >= over:
            yield setting(ship, f"Cut {label} to {tons(stated - over)}", {label: stated - over})
    yield from _larger_hull(ship, audit.scenario)
    yield from _resized(ship, audit.scenario, "Power plant")
    yield from _cutting_down(ship, lambda cut: cut.cargo - design.cargo)


def _computer(finding: Finding, ship: Ship, audit: Audit) -> Iterator[Proposal]:
    """The cheapest that will do, keeping a fib a fib and a small craft's model as it is."""
    if finding.label != "Computer":
        return
    fitted = ship.design.computer or Computer(0)
    models = [Computer(int(name[0]), name[1:]) for name in ship_tables.COMPUTERS if int(name[0]) >= fitted.model]
    models.sort(key=lambda model: ((model.kind == "fib") != (fitted.kind == "fib"), model.row.mcr))
    if model := next((model for model in models if not computer_fault(rebuilt(ship, {"Computer": model}))), None):
        yield setting(ship, f"Fit computer {model}", {"Computer": model})


def _jump(finding: Finding, ship: Ship, audit: Audit) -> Iterator[Proposal]:
    """Propose a berth or fewer hulls for a rider, and a drive that makes the jump for any hull that can take one."""
    berths = audit.berths[ship.name]
    if berths:
        yield setting(ship, f"Lower Count to {berths:,}", {"Count": berths})
        carrier = min((other for other in audit.carriers[ship.name] if other.count), key=lambda other: other.name)
        each = sum(craft.number for craft in carrier.craft if craft.name == ship.name)
        more = ceil(Fraction(ship.count - berths, each))
        yield setting(carrier, f"Add {more:,} {carrier.name}", {"Count": carrier.count + more})
    if finding.label == "Count":
        yield from _berths(ship, ship.count - berths, audit)
    if not ship.design.small_craft:
        yield from _own_jump(ship, audit.scenario)
    if finding.label == "Count" and not berths and ship.count < audit.fleet.hulls:
        yield setting(ship, f"Park {ship.name}, with a Count of 0", {"Count": 0})


def _classes_aboard(ship: Ship, audit: Audit) -> set[str]:
    """The names of the classes that a ship carries, at any depth."""
    found, waiting = set[str](), [ship]
    while waiting:
        new = {craft.name for craft in waiting.pop().craft} - found
        found |= new
        waiting += (audit.fleet.by_name[name] for name in new)
    return found


def _berths(rider: Ship, wanted: int, audit: Audit) -> Iterator[Proposal]:
    """Room for the riders on a larger class that jumps, the roomiest first. No class may come to carry itself."""
    aboard = _classes_aboard(rider, audit)
    carriers = (ship for ship in audit.fleet.ships if ship.jump and ship.tons > rider.tons and ship.name not in aboard)
    for carrier in heapq.nlargest(3, carriers, key=lambda ship: (ship.cargo * ship.count, ship.name)):
        each = ceil(Fraction(wanted, carrier.count))
        numbers = Counter(dict(carrier.design.carries)) + Counter({rider.name: each})
        cells: dict[str, Any] = {"Carries": tuple(Carried(name, number) for name, number in numbers.items())}
        yield setting(
            carrier, f"Carry {each:,} {'more ' if audit.berths[rider.name] else ''}on each {carrier.name}", cells
        )


def _own_jump(ship: Ship, scenario: Scenario) -> Iterator[Proposal]:
    """The least drive, plant, computer and fuel that make the scenario's jump."""
    design, jump = ship.design, scenario.jump
    cells: dict[str, Any] = {}
    if ship.jump < jump:
        cells["Jump"] = Fraction(jump)
    if ship.power < jump:
        cells["Power plant"] = Fraction(jump)
    if not design.computer or design.computer.row.highest_jump < jump:
        cells["Computer"] = Computer(jump, "fib" if design.computer and design.computer.kind == "fib" else "")
    changed = rebuilt(ship, cells)
    tanks = design.drop_tanks if scenario.design.tanks_count_for_jump else 0
    tonnage = ship.tons if scenario.design.jump_dropping_tanks else ship.tons + tanks
    needed = changed.plant_fuel + jump_fuel(tonnage, jump) - tanks
    if changed.fuel < needed:
        cells["Fuel"] = needed
    if cells:
        changes = (f"{label} to {cell_value(value)}" for label, value in cells.items())
        yield setting(ship, f"Raise {listed(changes)}", cells)


def _drive_number(finding: Finding, ship: Ship, audit: Audit) -> Iterator[Proposal]:
    """What a refused letter may have meant: its Book 2 rating in this hull, or a plant's USP digit."""
    component = next((component for component in ship.main.values() if component.system == finding.label), None)
    if component and component.letter:
        if ship_tables.hull_takes_letter(component.letter, ship.tons):
            text = f"Type {component.rating}, which is what {component.letter} rates in this hull by Book 2"
            yield setting(ship, text, {component.system: Fraction(component.rating)})
        if component.system is System.POWER:
            meant = DIGITS.index(component.letter)
            yield setting(
                ship, f"For plant {meant} type {meant}, not {component.letter}", {component.system: Fraction(meant)}
            )
    elif component and component.system is System.JUMP and ship.design.small_craft:
        yield setting(ship, "Clear Jump", {"Jump": None, "Jump drive %": None})


def _maneuver(finding: Finding, ship: Ship, audit: Audit) -> Iterator[Proposal]:
    for g in range(max(audit.scenario.maneuver, ship.maneuver), ship_tables.TOP_DRIVE_NUMBER + 1):
        cells = {label: Fraction(g) for label in ("Maneuver", "Power plant") if ship.rating(System(label)) < g}
        if cells:
            yield setting(ship, f"Raise {listed(cells)} to {g}", cells)


def _configuration(finding: Finding, ship: Ship, audit: Audit) -> Iterator[Proposal]:
    """Propose the two cheapest hulls that can be armored, for a planetoid that is too small."""
    if finding.label == "Configuration":
        for code in (4, 5):
            yield setting(
                ship, f"Use configuration {code}, a {ship_tables.CONFIGURATIONS[code].name}", {"Configuration": code}
            )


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
    "drive-limit": _drive_number,
    "maneuver": _maneuver,
    "configuration": _configuration,
}


def _tugs(audit: Audit) -> Iterator[Proposal]:
    """More of a tug class. Tugs sit out the battle, so a class is made one only if it is no main warship."""
    totals, options = audit.totals, []
    if not totals.tugs and len(audit.fleet.ships) == 1:
        return
    able = [
        ship
        for ship in audit.fleet.ships
        if ship.design.role == "tug" or not ship.armed or ship.cost <= TUG_COST_SHARE * totals.cost
    ]
    for ship in able:
        is_tug, capacity = ship.design.role == "tug", tow_capacity(ship, audit.scenario)
        short = totals.tanks - totals.towing - (0 if is_tug else ship.count * capacity)
        gain = capacity - ship.design.drop_tanks
        if (totals.tugs and not is_tug) or (short > 0 and gain <= 0):
            continue
        more = ceil(short / gain) if short > 0 else 0
        cells: dict[str, Any] = {} if is_tug else {"Role": "tug"}
        cells |= {"Count": ship.count + more} if more else {}
        text = (
            f"Add {more:,} {ship.name}"
            if is_tug
            else f"Make {ship.name} a tug" + (f" and add {more:,}" if more else "")
        )
        price = class_cost(ship.price, ship.count + more) - (ship.cost if is_tug else 0)
        options.append((price, ship.name, setting(ship, text, cells)))
    yield from (proposal for _, _, proposal in sorted(options, key=lambda option: option[:2]))
    for ship in sorted(able, key=lambda ship: ship.name):
        is_tug = ship.design.role == "tug"
        if (is_tug or not totals.tugs) and ship.maneuver < (top := ship_tables.TOP_DRIVE_NUMBER):
            cells = {"Maneuver": Fraction(top), "Power plant": Fraction(max(top, ship.power))}
            text = f"Give {ship.name}" if is_tug else f"Make {ship.name} a tug with"
            yield setting(
                ship, f"{text} a {top} G drive and a plant to match", cells | ({} if is_tug else {"Role": "tug"})
            )


def _fewer_hulls(audit: Audit, over: Amount, saved: Callable[[Ship, int], Amount]) -> Iterator[Proposal]:
    """Drop hulls of one class, giving up the least money first; failing that, of several classes."""

    def needed(ship: Ship, amount: Amount) -> int | None:
        return first_good(range(1, ship.count + 1), lambda n: saved(ship, n) >= amount)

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


def _hulls(audit: Audit) -> Iterator[Proposal]:
    return _fewer_hulls(audit, audit.totals.hulls - (audit.scenario.max_hulls or 0), lambda _, n: n)


def _refuelling(audit: Audit) -> Iterator[Proposal]:
    for ship in sorted(audit.fleet.ships, key=lambda ship: (-audit.class_totals[ship.name].tankage, ship.name)):
        if (
            ship.design.hull.skims
            and not ship.has_scoops
            and can_refuel(rebuilt(ship, {"Scoops": True}), audit.scenario)
        ):
            yield setting(ship, f"Give {ship.name} scoops", {"Scoops": True})


FLEET_PROPOSERS = {"tugs": _tugs, "budget": _budget, "pilots": _pilots, "banned": _hulls, "refuelling": _refuelling}
