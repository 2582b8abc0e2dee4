"""What a result or a repair does to a hull. These are plain functions, which the engine also compiles."""

from tcs.damage import ability, slots
from tcs.damage.ability import LEAST_FUEL_LOST, NO_COMPONENT, fine_rating, left, running, runs_on_fib
from tcs.damage.combat_tables import Harm, TableResult, falls_on_spinal, is_critical
from tcs.damage.hull_damage import DESTROYED
from tcs.damage.hull_state import ABANDONED, VAPORIZED, Build, HullState
from tcs.damage.shot import fib_ignores
from tcs.damage.slots import COMPUTER, GLOBE, JUMP, MANEUVER, NO_SLOT, POWER, REPULSOR, SCREEN, SPINAL, bit
from tcs.fleet.scenario import CombatRules

WHOLLY = 9_999  # the size of a critical


def needs_a_choice(harm: Harm) -> bool:
    """Whether the firer picks the weapon or the screen that takes this result."""
    return harm in (Harm.WEAPON, Harm.SCREEN, Harm.SCREEN_OUT)


def surviving(build: Build, state: HullState, harm: Harm) -> int:
    """The set of the weapons, or of the screens, that a hull has left for this result to fall on."""
    found = 0
    if harm == Harm.WEAPON:
        for group in range(build.group_count):
            if state.batteries[group] and state.factors[group]:
                found |= bit(build.groups[group].slot)
    else:
        for slot in range(SCREEN, GLOBE + 1):
            if left(build, state, slot):
                found |= bit(slot)
    return found


def least_hit(build: Build, state: HullState, harm: Harm, rules: CombatRules) -> int:
    """The set of slots that the level spread allows: those with the fewest hits, under 1982 rule 2 if it applies.

    It is empty if the result finds nothing to fall on, as when only a spinal mount is left and this is not its hit.
    """
    among = surviving(build, state, harm)
    takes_spare_hit = rules.spinal_takes_spare_hits and among == bit(SPINAL)
    if rules.spinal_hit_schedule and among & bit(SPINAL) and not takes_spare_hit:
        among = bit(SPINAL) if falls_on_spinal(state.weapon_hits + 1) else among - bit(SPINAL)
    found, fewest = 0, 0
    for slot in range(GLOBE + 1):
        if among & bit(slot):
            if not found or state.spread[slot] < fewest:
                found, fewest = 0, state.spread[slot]
            if state.spread[slot] == fewest:
                found |= bit(slot)
    return found


def first_of(some_slots: int) -> int:
    """The first of a set of slots, or NO_SLOT if it is empty."""
    for slot in range(slots.COUNT):
        if some_slots & bit(slot):
            return slot
    return NO_SLOT


def strike(build: Build, state: HullState, slot: int, size: int, rules: CombatRules) -> None:
    """Take one hit of this size on a weapon type, a screen, a drive or the computer."""
    if size == WHOLLY:
        state.beyond_repair |= bit(slot)
    if slot <= REPULSOR:
        _strike_weapon(build, state, slot, size, rules)
        return
    component = running(build, state, slot)
    if component != NO_COMPONENT:
        is_hit_again = state.levels[component] <= 0 and slot in (JUMP, MANEUVER)
        state.levels[component] = DESTROYED if is_hit_again else max(0, state.levels[component] - size)


def steps_down(build: Build, group: int, rules: CombatRules) -> bool:
    """Whether the last battery of a group loses factors, and is not destroyed outright by 1982 rule 5."""
    return build.groups[group].is_major or build.turrets_step_down or not rules.turrets_destroyed


def _strike_weapon(build: Build, state: HullState, slot: int, size: int, rules: CombatRules) -> None:
    """Destroy one battery, or step a last one down unless 1982 rule 5 destroys it."""
    for group in range(build.group_count):
        built = build.groups[group]
        if built.slot != slot or not (state.batteries[group] and state.factors[group]):
            continue
        is_worn = steps_down(build, group, rules) and state.factors[group] > size and left(build, state, slot) == 1
        if slot == SPINAL or is_worn:
            state.factors[group] = max(0, state.factors[group] - size)
        else:
            state.batteries[group] -= 1
            state.factors[group] = built.factor
        return


def _lose_fuel(build: Build, state: HullState, size: int, rules: CombatRules) -> None:
    """Lose a percent for each point, and without 1982 rule 12 at least 10 t."""
    percent = 1 if rules.fuel_result_is_one_hit else size
    if not rules.fuel_by_percent and percent * build.fuel < 100 * LEAST_FUEL_LOST:
        state.least_fuel_hits += 1
    else:
        state.fuel_hits = min(100, state.fuel_hits + percent)


def _lose_crew(build: Build, state: HullState, size: int) -> None:
    """Take a section for each point. With no sections, silence the hull, and leave a tenth of its crew for each."""
    if build.crew_sections:
        sections = min(size, build.crew_sections - state.crew_hits)
        ever_lost = state.crew_hits + ability.sections_filled(build, state.woken)
        dead = ability.heads_in(build, ever_lost + sections) - ability.heads_in(build, ever_lost)
        state.crew_lost = min(build.crew, state.crew_lost + dead)
        state.crew_hits += sections
        return
    alive = build.crew - state.crew_lost
    for _ in range(size):
        alive //= 10
    state.crew_lost = build.crew - alive
    state.crew_hits += size


def take_result(build: Build, state: HullState, result: TableResult, table: int, slot: int, rules: CombatRules) -> None:
    """Apply a result from this table.

    `slot` is the firer's choice where one is needed, or NO_SLOT if nothing is left.
    """
    harm, size = result.harm, result.size
    if harm == Harm.ARMOR or is_critical(harm):
        state.armor = max(0, state.armor - 1)
    if harm == Harm.WEAPON:
        state.weapon_hits += 1
    if harm in (Harm.WEAPON, Harm.SCREEN) and slot != NO_SLOT:
        state.spread[slot] += 1
        strike(build, state, slot, size, rules)
    elif harm == Harm.FUEL and build.fuel:
        _lose_fuel(build, state, size, rules)
    elif harm == Harm.SHATTERED and build.fuel:
        state.fuel_hits = 100
    elif harm == Harm.MANEUVER:
        strike(build, state, MANEUVER, size, rules)
    elif harm == Harm.JUMP:
        strike(build, state, JUMP, size, rules)
    elif harm == Harm.POWER:
        strike(build, state, POWER, size, rules)
    elif harm == Harm.COMPUTER and not fib_ignores(runs_on_fib(build, state), table, harm):
        strike(build, state, COMPUTER, size, rules)
    elif harm == Harm.CREW:
        _lose_crew(build, state, size)
    elif is_critical(harm):
        _take_critical(build, state, harm, slot, rules)


def _take_critical(build: Build, state: HullState, harm: Harm, chosen: int, rules: CombatRules) -> None:
    slot = NO_SLOT
    if harm == Harm.VAPORIZED:
        state.lost = VAPORIZED
    elif harm == Harm.BRIDGE_OUT:
        state.bridges_lost = min(build.bridges, state.bridges_lost + 1)
    elif harm == Harm.HANGARS_OUT:
        state.hangars_lost = build.has_hangars
    elif harm == Harm.CREW_OUT:
        _lose_crew(build, state, max(1, (build.crew_sections - state.crew_hits + 1) // 2))
    elif harm == Harm.FIRE_CONTROL_OUT:
        state.fire_control_out = True
    elif harm == Harm.WATCH_OUT:
        state.asleep = 0
    elif harm == Harm.SCREEN_OUT:
        slot = chosen
    elif harm == Harm.COMPUTER_OUT:
        slot = COMPUTER
    elif harm == Harm.MANEUVER_OUT:
        slot = MANEUVER
    elif harm == Harm.JUMP_OUT:
        slot = JUMP
    elif harm == Harm.POWER_OUT:
        slot = POWER
    elif harm == Harm.SPINAL_OUT:
        slot = SPINAL
    if slot != NO_SLOT:
        strike(build, state, slot, WHOLLY, rules)


def is_damaged(build: Build, state: HullState, slot: int) -> bool:
    """Whether a slot has anything for a repair to mend."""
    for group in range(build.group_count):
        built = build.groups[group]
        if built.slot == slot and (state.batteries[group] < built.count or state.factors[group] < built.factor):
            return True
    return _best_worn(build, state, slot) != NO_COMPONENT


def _best_worn(build: Build, state: HullState, slot: int) -> int:
    """The best component of a kind that is below the rating that it was built with."""
    best = NO_COMPONENT
    for component in range(build.component_count):
        built = build.components[component]
        if (
            built.slot == slot
            and state.levels[component] < built.level
            and (best == NO_COMPONENT or fine_rating(build, state, component) > fine_rating(build, state, best))
        ):
            best = component
    return best


def repair(build: Build, state: HullState, slot: int) -> None:
    """Give a damaged slot back one factor, or else one battery."""
    if slot > REPULSOR:
        state.levels[_best_worn(build, state, slot)] += 1
        return
    for group in range(build.group_count - 1, -1, -1):
        built = build.groups[group]
        if built.slot == slot and state.factors[group] < built.factor:
            state.factors[group] += 1
            return
        if built.slot == slot and state.batteries[group] < built.count:
            state.batteries[group] += 1
            return


def wake(build: Build, state: HullState) -> None:
    """Wake the frozen watch. With crew sections, only those wake who have a lost section to fill."""
    made_good, heads = ability.watch_makes_good(build, state), state.asleep
    if build.crew_sections:
        filled = ability.sections_filled(build, state.woken) + made_good
        heads = max(0, -(-filled * build.crew // build.crew_sections) - state.woken)
    state.woken, state.asleep = state.woken + heads, state.asleep - heads
    state.crew_hits -= made_good


def abandon(state: HullState) -> None:
    """Abandon a hull (1982 rule 15A)."""
    if state.lost != VAPORIZED:
        state.lost = ABANDONED


def spend_missiles(build: Build, state: HullState) -> None:
    """Use one turn of missile fire (1982 rule 1)."""
    if state.missile_turns_used < build.missile_turns:
        state.missile_turns_used += 1
