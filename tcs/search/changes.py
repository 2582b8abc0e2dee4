"""The changes that can be made to a fleet, the emitters that propose them, and learning which emitter pays."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from math import exp
from random import Random
from typing import Any, NamedTuple

from tcs.fleet import ship_tables
from tcs.fleet.batteries import factor_of, hardpoints_allowed, hardpoints_used
from tcs.fleet.design import Armament, Computer, Design, Spare, System
from tcs.fleet.scenario import Scenario
from tcs.fleet.ship import Ship
from tcs.fleet.weapon_tables import Weapon
from tcs.search import inventions
from tcs.search.blueprints import Blueprint, Cells, Member, lifted, loosened
from tcs.search.builder import sized_members
from tcs.search.inventions import hardpoints_of, times
from tcs.support.figures import counted, listed
from tcs.workbook.orders import CHOICES, IN_LINE_AT_ONCE, POSITION, RANGE, RANGES, TARGET, TARGET_KINDS

MOST_MEMBERS = 5
_ORDERS: dict[str, tuple[Any, ...]] = {
    POSITION: ("line", "reserve", "strafe"),
    IN_LINE_AT_ONCE: (1, 3, 10, 30),
    TARGET: tuple((kind,) for kind in TARGET_KINDS),
    "Fire": ("spread", "concentrate"),
    **{label: tuple(CHOICES[label][1]) for label in ("Withdraw", "Missiles", "Beams", "Emergency agility")},
}
# The most hardpoints at which a hull is still a point harder to hit than the next size.
_SIZE_EDGES = (9, 19, 199)
Variant = tuple[str, Member | None]  # a change's words, and the class that it gives

Propose = Callable[[Blueprint, Blueprint, Scenario, Random], Blueprint]  # from a parent, and another elite


class DesignEdit(NamedTuple):
    """A change to one design."""

    words: str
    choices: dict[str, Any]  # by the design's attributes


class Change(NamedTuple):
    words: str
    blueprint: Blueprint


def _defences(design: Design, scenario: Scenario) -> Iterator[DesignEdit]:
    level = design.tech_level
    for armor in dict.fromkeys((*(design.armor_added + step for step in (1, -1, 3, -3)), level, 0)):
        if 0 <= armor <= level and design.configuration != ship_tables.DISPERSED:
            yield DesignEdit(f"armor added {armor}", {"armor_added": armor})
    for system, name in ((System.DAMPER, "nuclear_damper"), (System.SCREEN, "meson_screen")):
        best = inventions.best_screen(system, level)
        yield from (
            DesignEdit(f"{system.lower()} {factor}", {name: factor}) for factor in sorted({0, min(1, best), best})
        )


def _shapes(design: Design, scenario: Scenario) -> Iterator[DesignEdit]:
    for code in (1, 2, 4, 6, 7, 8, 9):
        armor = {"armor_added": 0} if code == ship_tables.DISPERSED else {}
        yield DesignEdit(f"a {ship_tables.CONFIGURATIONS[code].name} hull", {"configuration": code, **armor})


def _drives(design: Design, scenario: Scenario) -> Iterator[DesignEdit]:
    now, top = design.agility_wanted or 0, inventions.best_maneuver(design.tech_level)
    for agility in dict.fromkeys((now + 1, now - 1, top, 0)):
        if 0 <= agility <= top:
            maneuver = Fraction(max(1, agility, scenario.maneuver))
            yield DesignEdit(f"agility {agility}", {"agility_wanted": agility, "maneuver": maneuver})
    for drive in (int(design.maneuver) + 1, top):
        if drive <= top:
            yield DesignEdit(f"maneuver {drive}", {"maneuver": Fraction(drive)})


def _fittings(design: Design, scenario: Scenario) -> Iterator[DesignEdit]:
    best = inventions.best_computer(design.tech_level)
    for computer in (Computer(best, "fib"), Computer(best), Computer(max(1, best - 1))):
        yield DesignEdit(f"computer {computer}", {"computer": computer})
    yield DesignEdit(
        "no frozen watch" if design.frozen_watch else "a frozen watch", {"frozen_watch": not design.frozen_watch}
    )
    spares = [Spare(System.COMPUTER, design.computer), Spare(System.BRIDGE, None), Spare(System.POWER, Fraction(1))]
    for spare in (*spares, *([Spare(System.JUMP, Fraction(1))] if design.jump else [])):
        yield DesignEdit(f"a spare {spare}", {"spares": (*design.spares, spare)})
    if design.spares:
        yield DesignEdit("no spares", {"spares": ()})


def _spinals(design: Design, scenario: Scenario) -> Iterator[DesignEdit]:
    yield DesignEdit("no spinal mount", {"spinal_mount": None})
    for spinal in inventions.spinal_mounts(design.tech_level):
        yield DesignEdit(f"spinal {spinal}", {"spinal_mount": spinal})


def _armed_with(design: Design, weapon: Weapon, armament: Armament | None) -> DesignEdit:
    others = {each: its for each, its in design.armament.items() if each is not weapon}
    if armament is None or not armament.batteries:
        return DesignEdit(f"no {weapon.lower()} batteries", {"armament": others})
    kind = armament.mount.text(name_kind=True)
    words = f"{counted(armament.batteries, 'battery', 'batteries')} of factor {factor_of(armament, design.tech_level)}"
    return DesignEdit(f"{words}, in {counted(armament.mounts, kind)}", {"armament": {**others, weapon: armament}})


def _one_battery(armament: Armament) -> Armament:
    return Armament(armament.mount, max(1, armament.mounts // armament.batteries), 1)


def _more_or_fewer(design: Design, spare_hardpoints: int) -> Iterator[DesignEdit]:
    for weapon, armament in design.armament.items():
        battery, now = _one_battery(armament), armament.batteries
        filled = now + spare_hardpoints // hardpoints_of(battery)
        for count in dict.fromkeys((now + 1, now - 1, 2 * now, now // 2, filled, 0)):
            yield _armed_with(design, weapon, times(battery, count))


def _other_batteries(design: Design, spare_hardpoints: int) -> Iterator[DesignEdit]:
    """The same hardpoints in another kind of battery."""
    for weapon, armament in design.armament.items():
        for battery in inventions.batteries_of(weapon, design.tech_level):
            yield _armed_with(design, weapon, times(battery, max(1, hardpoints_of(armament) // hardpoints_of(battery))))


def _new_weapons(design: Design, spare_hardpoints: int) -> Iterator[DesignEdit]:
    for weapon in (weapon for weapon in Weapon if weapon not in design.armament):
        kinds = inventions.batteries_of(weapon, design.tech_level)
        for battery in dict.fromkeys((*kinds[:1], *kinds[-1:], *(each for each in kinds if hardpoints_of(each) == 1))):
            room = max(spare_hardpoints, hardpoints_used(design) // 10)
            for count in dict.fromkeys((1, max(1, room // hardpoints_of(battery)))):
                yield _armed_with(design, weapon, times(battery, count))


def _rescaled(design: Design, spare_hardpoints: int) -> Iterator[DesignEdit]:
    """Every weapon in proportion, which makes a larger or a smaller ship."""
    used = sum(map(hardpoints_of, design.armament.values()))
    fixed = hardpoints_used(design) - used
    for scale in (0.5, 0.8, 1.25, 2, *((edge - fixed) / used for edge in _SIZE_EDGES if used)):
        if 0.2 < scale < 3:
            armament = {w: times(_one_battery(a), max(1, int(a.batteries * scale))) for w, a in design.armament.items()}
            size = "a smaller ship" if scale < 1 else "a larger ship"
            yield DesignEdit(f"{size}, with {scale:.0%} of its batteries", {"armament": armament})


def _design_changes(member: Member, ship: Ship, is_carried: bool, scenario: Scenario) -> list[Iterator[Variant]]:
    """The changes to one class's design, in groups of a kind."""
    loose = loosened(member, ship, scenario)
    design, spare = loose.design, max(0, hardpoints_allowed(ship.design) - hardpoints_used(ship.design))

    def variants(edits: Iterator[DesignEdit]) -> Iterator[Variant]:
        for edit in edits:
            if (changed := replace(design, **edit.choices)) != design:
                has_scoops = changed.hull.skims and bool(changed.jump)
                yield edit.words, replace(loose, design=replace(changed, scoops=has_scoops))

    groups = [variants(edits(design, scenario)) for edits in (_defences, _shapes, _drives, _fittings, _spinals)]
    groups += (variants(edits(design, spare)) for edits in (_more_or_fewer, _other_batteries, _new_weapons, _rescaled))
    if scenario.jump and not is_carried:
        lifts = (lift for lift in inventions.LIFTS if lift != loose.lift)
        groups.append((f"jumping on {lift}", lifted(loose, lift, scenario)) for lift in lifts)
    return groups


def _shares(member: Member, is_carried: bool) -> Iterator[Variant]:
    for by, words in ((0.5, "half the share"), (0.8, "a fifth fewer"), (1.3, "a third more"), (2, "twice the share")):
        yield words, replace(member, weight=member.weight * by)
    if not is_carried:
        yield "none at all", None


def _order_changes(cells: Cells, choices: dict[str, tuple[Any, ...]]) -> Iterator[tuple[str, Cells]]:
    now = dict(cells)
    for label, options in choices.items():
        for option in (each for each in options if each != now.get(label)):
            words = listed(option) if isinstance(option, tuple) else option
            yield f"the order {label}: {words}", tuple((now | {label: option}).items())
    for label in now:
        yield f"{label} left to the captain", tuple(item for item in cells if item[0] != label)


def _is_carried(blueprint: Blueprint, member: Member) -> bool:
    return any(craft.name == member.design.name for each in blueprint.members for craft in each.design.carries)


def member_changes(blueprint: Blueprint, place: int, ship: Ship, scenario: Scenario) -> list[Iterator[Change]]:
    """The changes to one warship class, in groups of a kind. The first are to its orders."""
    member, is_carried = blueprint.members[place], _is_carried(blueprint, blueprint.members[place])
    orders = _order_changes(member.orders, _ORDERS)
    groups: list[Iterator[Variant]] = [((words, replace(member, orders=cells)) for words, cells in orders)]
    groups += _design_changes(member, ship, is_carried, scenario)
    groups += [_shares(member, is_carried)] if len(blueprint.members) > 1 else []
    name = member.design.name
    return [
        (Change(f"{name}: {words}", blueprint.with_member(place, each)) for words, each in group) for group in groups
    ]


def fleet_changes(blueprint: Blueprint) -> list[Change]:
    orders = _order_changes(blueprint.orders, {RANGE: tuple(RANGES), **_ORDERS, IN_LINE_AT_ONCE: (), POSITION: ()})
    return [Change(f"The fleet: {words}", replace(blueprint, orders=cells)) for words, cells in orders]


def _warships(blueprint: Blueprint, scenario: Scenario) -> list[tuple[int, Ship]]:
    """Those that may be changed, each with its place."""
    ships = (
        each for each in enumerate(sized_members(blueprint, scenario) or ()) if not blueprint.members[each[0]].is_locked
    )
    return [(place, ship) for place, ship in ships if ship.armed and ship.design.role != "tug" and ship.count]


def every_change(blueprint: Blueprint, scenario: Scenario, *, with_orders: bool = True) -> list[Change]:
    groups = (member_changes(blueprint, place, ship, scenario) for place, ship in _warships(blueprint, scenario))
    found = [change for its in groups for group in its[0 if with_orders else 1 :] for change in group]
    return [*found, *fleet_changes(blueprint)] if with_orders else found


def with_one_more(blueprint: Blueprint, member: Member, dice: Random) -> Blueprint:
    share = dice.choice((0.02, 0.1, 0.25, 0.6)) * sum(each.weight for each in blueprint.members)
    is_free_standing = not (member.design.carries or member.is_locked)
    if not (is_free_standing and member.auto) or len([each for each in blueprint.members if each.auto]) >= MOST_MEMBERS:
        return blueprint
    return blueprint.with_member(
        len(blueprint.members), replace(member, design=replace(member.design, name=""), weight=share)
    )


def changed_at_random(blueprint: Blueprint, scenario: Scenario, dice: Random) -> Blueprint:
    """The blueprint with one change: to a class, to the fleet's orders or its support, or a twin of a class."""
    kind = dice.choices(("class", "fleet", "support", "twin"), (86, 6, 2, 6))[0]
    if kind == "support":
        return replace(blueprint, support_hulls=dice.choice((1, 2, 3, 5)))
    if kind == "fleet" or not (warships := _warships(blueprint, scenario)):
        return dice.choice(fleet_changes(blueprint)).blueprint
    weights = [(blueprint.members[place].weight * float(ship.price)) ** 0.5 for place, ship in warships]
    place, ship = dice.choices(warships, weights)[0]
    if not (group := list(dice.choice(member_changes(blueprint, place, ship, scenario)))):
        return blueprint
    changed = dice.choice(group).blueprint
    is_twin = kind == "twin" and len(changed.members) == len(blueprint.members)
    return with_one_more(blueprint, changed.members[place], dice) if is_twin else changed


def all_lifted(blueprint: Blueprint, lift: str, scenario: Scenario) -> Blueprint:
    """The blueprint with every warship making the jump in one way."""
    for place, ship in _warships(blueprint, scenario):
        if not _is_carried(blueprint, member := blueprint.members[place]):
            blueprint = blueprint.with_member(place, lifted(loosened(member, ship, scenario), lift, scenario))
    return blueprint


def _locked(parent: Blueprint, new: Blueprint) -> Blueprint:
    """A new fleet, with whatever the player has locked."""
    locked = tuple(member for member in parent.members if member.is_locked)
    return replace(new, members=(*locked, *new.members), kept_rows=parent.kept_rows, kept_names=parent.kept_names)


def _invented(parent: Blueprint, other: Blueprint, scenario: Scenario, dice: Random) -> Blueprint:
    return _locked(parent, inventions.new_blueprint(scenario, dice))


def _nudged(parent: Blueprint, other: Blueprint, scenario: Scenario, dice: Random) -> Blueprint:
    return changed_at_random(parent, scenario, dice)


def _reworked(parent: Blueprint, other: Blueprint, scenario: Scenario, dice: Random) -> Blueprint:
    for _ in range(dice.choice((2, 2, 3, 4))):
        parent = changed_at_random(parent, scenario, dice)
    return parent


def _crossed(parent: Blueprint, other: Blueprint, scenario: Scenario, dice: Random) -> Blueprint:
    """With a class from another elite, or now and then a new one."""
    borrowed = dice.choices(other.members, [member.weight + 1e-9 for member in other.members])[0]
    member = inventions.new_member(scenario, dice, 1) if dice.random() < 0.25 else borrowed
    return with_one_more(parent, member, dice) if member else parent


def _carried(parent: Blueprint, other: Blueprint, scenario: Scenario, dice: Random) -> Blueprint:
    """The same warships with another way to make the jump, or else fighters. No single change gets that far."""
    if dice.random() < 0.25:
        return _locked(parent, inventions.new_blueprint(scenario, dice, inventions.FIGHTER))
    return all_lifted(parent, dice.choice(inventions.lifts(scenario)), scenario)


class Emitter(NamedTuple):
    propose: Propose
    takes_any_parent: bool = False  # and not mostly the best


INVENTOR = "inventor"
EMITTERS = {
    INVENTOR: Emitter(_invented),
    "tuner": Emitter(_nudged),
    "reworker": Emitter(_reworked),
    "explorer": Emitter(_reworked, takes_any_parent=True),
    "crosser": Emitter(_crossed),
    "carrier": Emitter(_carried),
}
_LEAST_SHARE, _MEMORY = 0.04, 0.97  # what is remembered from one generation to the next


class Scheduler:
    """Gives each emitter tries in proportion to what its fleets have lately gained."""

    def __init__(self, names: Sequence[str]) -> None:
        self._tries, self._gains = dict.fromkeys(names, 10.0), dict.fromkeys(names, 0.1)

    def choose(self, count: int, dice: Random) -> list[str]:
        rates = [self._gains[name] / tries for name, tries in self._tries.items()]
        chosen = dice.choices(list(self._tries), [_LEAST_SHARE + rate / (sum(rates) or 1) for rate in rates], k=count)
        for name, tries in Counter(dict.fromkeys(self._tries, 0) | Counter(chosen)).items():
            self._tries[name] = _MEMORY * self._tries[name] + tries
            self._gains[name] *= _MEMORY
        return chosen

    def reward(self, name: str, rank: int) -> None:
        """One of its fleets has entered the archive. That counts for more the nearer it is to the top."""
        if name in self._gains:
            self._gains[name] += exp(-rank / 4)
