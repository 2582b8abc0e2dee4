"""What a hull can do now. These are plain functions, which the battle engine also compiles."""

from tcs.damage.hull_state import ABANDONED, BILLION, NEVER_RUNS_OUT, VAPORIZED, Build, HullState, Readiness
from tcs.damage.slots import (
    COMPUTER,
    DAMPER,
    MANEUVER,
    MISSILE,
    POWER,
    REPULSOR,
    SAND,
    SCREEN,
    SPINAL,
    bit,
    is_offensive,
)
from tcs.fleet import ship_tables
from tcs.fleet.scenario import CombatRules

LEAST_FUEL_LOST = 10 * BILLION
NO_COMPONENT = -1
_COMPUTER_EP = (0, *(ship_tables.COMPUTERS[str(model)].ep * BILLION for model in range(1, 10)))
_EP_OF_A_DAMPER_FACTOR = ship_tables.DAMPER_EP_PER_FACTOR * BILLION


def fine_rating(build: Build, state: HullState, component: int) -> int:
    """A component's rating now, in billionths."""
    level = state.levels[component]
    return level * BILLION - build.components[component].lack if level > 0 else level


def running(build: Build, state: HullState, slot: int) -> int:
    """The component of a kind that runs and takes the damage, which is the best; or NO_COMPONENT."""
    best = NO_COMPONENT
    for component in range(build.component_count):
        if build.components[component].slot == slot and (
            best == NO_COMPONENT or fine_rating(build, state, component) > fine_rating(build, state, best)
        ):
            best = component
    return best


def best_fine_rating(build: Build, state: HullState, slot: int) -> int:
    """The rating of the running component of a kind, in billionths; 0 if none works."""
    component = running(build, state, slot)
    return 0 if component == NO_COMPONENT else max(0, fine_rating(build, state, component))


def rating(build: Build, state: HullState, slot: int) -> int:
    """The whole rating of the running component of a kind; 0 if none works."""
    return best_fine_rating(build, state, slot) // BILLION


def left(build: Build, state: HullState, slot: int) -> int:
    """How many batteries a slot has left, or 1 for anything else that still works."""
    if slot > REPULSOR:
        return 1 if best_fine_rating(build, state, slot) else 0
    batteries = 0
    for group in range(build.group_count):
        if build.groups[group].slot == slot and state.factors[group]:
            batteries += state.batteries[group]
    return batteries


def runs_on_fib(build: Build, state: HullState) -> bool:
    """Whether the running computer is a fib."""
    computer = running(build, state, COMPUTER)
    return computer != NO_COMPONENT and build.components[computer].is_fib


def fuel_left(build: Build, state: HullState) -> int:
    """The internal fuel that is left, in hundredths of a billionth of a ton."""
    spilt = build.fuel_spilt + state.least_fuel_hits * LEAST_FUEL_LOST
    return max(0, build.fuel * (100 - state.fuel_hits) - 100 * spilt)


def is_out_of_fuel(build: Build, state: HullState) -> bool:
    """Whether a hull has lost all the fuel that it had."""
    return build.fuel > 0 and fuel_left(build, state) == 0


def is_out_of_power(build: Build, state: HullState) -> bool:
    """Whether its plant is under 1. A hull that was built with no plant has lost nothing by having none."""
    return best_fine_rating(build, state, POWER) < min(BILLION, build.power)


def is_written_off(build: Build, state: HullState) -> bool:
    """Whether a hull is lost whole or a hulk, whatever the rest of its fleet does (1982 steps B and C)."""
    return state.lost != 0 or is_out_of_fuel(build, state) or is_out_of_power(build, state)


def is_gone(state: HullState) -> bool:
    """Whether a hull has left the game, so that nothing can fire on it."""
    return state.lost in (ABANDONED, VAPORIZED)


def hits_to_silence(build: Build) -> int:
    """The crew hits that silence a hull: one, or so many that fewer than half of its sections are left."""
    return build.crew_sections // 2 + 1


def heads_in(build: Build, sections: int) -> int:
    """So many sections' share of the crew, rounded down."""
    return min(sections, build.crew_sections) * build.crew // build.crew_sections


def sections_filled(build: Build, heads: int) -> int:
    """The whole sections that so many heads of the frozen watch can fill."""
    return heads * build.crew_sections // max(1, build.crew)


def watch_makes_good(build: Build, state: HullState) -> int:
    """The crew hits that waking the frozen watch would make good now."""
    if not build.crew_sections:
        return min(state.crew_hits, 1) if state.asleep else 0
    more = sections_filled(build, state.woken + state.asleep) - sections_filled(build, state.woken)
    return min(state.crew_hits, more)


def is_dead_in_space(build: Build, state: HullState) -> bool:
    """Whether nothing aboard works, as the errata have it of a hulk."""
    return not build.fires_as_a_hulk and is_written_off(build, state)


def is_silenced(build: Build, state: HullState) -> bool:
    """Whether crew losses keep a hull from firing and repairing."""
    return state.crew_hits >= hits_to_silence(build) and build.crew > 0


def has_lost_bridge(build: Build, state: HullState) -> bool:
    """Whether a hull has lost every bridge that it had."""
    return 0 < build.bridges <= state.bridges_lost


def missile_turns_left(build: Build, state: HullState) -> int:
    """The turns of missile fire that are left, or NEVER_RUNS_OUT (1982 rule 1)."""
    if build.missile_turns == NEVER_RUNS_OUT:
        return NEVER_RUNS_OUT
    return max(0, build.missile_turns - state.missile_turns_used)


def energy_made(build: Build, state: HullState) -> int:
    """The plant's output. A hulk has none."""
    plant = running(build, state, POWER)
    if plant == NO_COMPONENT or state.levels[plant] <= 0 or is_written_off(build, state):
        return 0
    return state.levels[plant] * build.ep_of_a_power_factor - build.components[plant].ep_lack


def energy_for(build: Build, slot: int, level: int) -> int:
    """The energy that a computer, a damper or a meson screen of this rating uses."""
    if slot == COMPUTER:
        return _COMPUTER_EP[level]
    return level * (_EP_OF_A_DAMPER_FACTOR if slot == DAMPER else build.ep_of_a_screen_factor)


def batteries_manned(build: Build, state: HullState, group: int) -> int:
    """How many of a group could fire, given the energy. Losses come first from the batteries that do not bear."""
    slot = build.groups[group].slot
    if state.lost or is_silenced(build, state) or is_dead_in_space(build, state) or not state.factors[group]:
        return 0
    if (state.fire_control_out and slot != SPINAL) or (slot == MISSILE and missile_turns_left(build, state) == 0):
        return 0
    return min(state.batteries[group], build.groups[group].bearing)


def fighting_computer(build: Build, state: HullState, model: int) -> int:
    """The model that a computer counts as: half with the bridge lost, and one less on a craft that never had one."""
    counted = model // 2 if has_lost_bridge(build, state) else model
    return max(0, counted - build.computer_penalty)


def assess(build: Build, state: HullState, energy: int, switched_off: int, ready: Readiness) -> None:
    """Fill in `ready` with what a hull can do on this energy. `switched_off` is a set of slots that get none.

    Energy goes to the computer, the damper, the meson screen and then whole batteries, passing over what does not fit.
    """
    power = 0 if is_written_off(build, state) else best_fine_rating(build, state, POWER)
    power_factors_lost = max(0, -((power - build.power) // BILLION))
    ready.maneuver = 0 if has_lost_bridge(build, state) else min(rating(build, state, MANEUVER), power // BILLION)
    ready.agility = max(0, min(ready.maneuver, build.agility - power_factors_lost))
    ready.size, ready.configuration, ready.armor = build.size, build.configuration, state.armor
    ready.is_fib, ready.is_dodging, ready.can_attack = runs_on_fib(build, state), False, False

    for slot in (COMPUTER, DAMPER, SCREEN):
        level = rating(build, state, slot)
        if switched_off & bit(slot) or energy_for(build, slot, level) > energy or is_dead_in_space(build, state):
            level = 0
        energy -= energy_for(build, slot, level)
        if slot == COMPUTER:
            ready.computer = fighting_computer(build, state, level)
        elif slot == DAMPER:
            ready.damper = level
        else:
            ready.screen = level

    for group in range(build.group_count):
        built = build.groups[group]
        batteries = 0 if switched_off & bit(built.slot) else batteries_manned(build, state, group)
        if built.ep_each:
            batteries = min(batteries, energy // built.ep_each)
            energy -= batteries * built.ep_each
        ready.batteries[group], ready.factors[group] = batteries, state.factors[group]
        if batteries and is_offensive(built.slot):
            ready.can_attack = True


def dodge(build: Build, rules: CombatRules, ready: Readiness) -> None:
    """Change `ready` for emergency agility, under which only sand fires, and missiles if the scenario lets them."""
    ready.is_dodging, ready.agility = True, ready.maneuver
    if not rules.emergency_agility_screens:
        ready.screen, ready.damper = 0, 0
    for group in range(build.group_count):
        slot = build.groups[group].slot
        if slot != SAND and not (slot == MISSILE and rules.emergency_agility_missiles):
            ready.batteries[group] = 0
