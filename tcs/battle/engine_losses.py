"""A fleet's losses in mid-battle, from the rows that the exact scorer has filled in."""

from tcs.battle.engine_state import (
    ENDS_A_HULK,
    ENDS_ABANDONED,
    ENDS_FUNCTIONAL,
    ENDS_STRANDED,
    ENDS_VAPORIZED,
    OUT_OF_ENERGY,
    OUT_OF_MISSILES,
    SILENCED,
    STRIPPED,
    Battle,
    Force,
    Hull,
    Kind,
    rank,
)
from tcs.damage import ability, fates, slots
from tcs.damage.hull_state import ABANDONED, VAPORIZED, Build, HullState

# Sums of floats that differ by less than this are taken to be equal.
TOLERANCE = 1e-9


def own_loss(battle: Battle, kind: Kind, prices: list[float], state: HullState) -> float:
    """What a hull has lost by its own damage (1982 steps B to D)."""
    build = kind.build
    if ability.is_written_off(build, state):
        return kind.value
    loss = prices[kind.armor_row + state.armor] + state.crew_lost * kind.head_price
    if build.fuel:
        loss += (100 - ability.fuel_left(build, state) / build.fuel) * kind.fuel_percent_price
    if state.tanks_lost:
        loss += kind.tanks_price
    for component in range(build.component_count):
        loss += prices[kind.component_rows[component] + state.levels[component] + 1]
    turrets = 0.0
    for group in range(build.group_count):
        built = build.groups[group]
        if built.slot == slots.SPINAL:
            loss += prices[kind.spinal_row + state.factors[group]]
        elif built.is_major:
            loss += (built.count - state.batteries[group]) * kind.bay_price
        else:
            turrets += (built.count - state.batteries[group]) * kind.turrets_each[group]
    loss += int(turrets + TOLERANCE) * kind.turret_price
    return min(loss, kind.value) if battle.scoring.cap_at_ship_value else loss


def leader(loss_a: float, loss_b: float) -> int:
    """The side that has lost less, or NOBODY."""
    if abs(loss_b - loss_a) < TOLERANCE:
        return fates.NOBODY
    return 0 if loss_a < loss_b else 1


def final_loss(kind: Kind, hull: Hull) -> float:
    """What a hull would be scored at if the game ended now."""
    return kind.value if hull.is_stranded else hull.loss


def score(battle: Battle, force: Force) -> None:
    """Work out which hulls would be stranded if the game ended now, and the fleet's loss."""
    if battle.must_jump_out:
        _strand(battle, force)
    total = 0.0
    for hull in force.hulls:
        total += final_loss(force.kinds[hull.kind], hull)
    force.flag[0].loss = total


def _strand(battle: Battle, force: Force) -> None:
    count, pool, tanks_at_hand = 0, 0, not battle.tugs_hold_tanks
    for index in force.by_name:
        hull = force.hulls[index]
        kind = force.kinds[hull.kind]
        hull.is_stranded = False
        pool += fates.crew_alive(kind.build, hull.state)
        if not hull.is_written_off:
            tanks_at_hand = tanks_at_hand or kind.is_tug
            force.ranking[count], force.keys[index] = index, hull.loss - kind.value
            count += 1
    rank(force.keys, force.ranking, count)
    for place in range(count):
        hull, survivor = force.hulls[force.ranking[place]], force.survivors[place]
        survivor.kind, survivor.has_hangars = force.kinds[hull.kind].berthing, not hull.state.hangars_lost
        survivor.obstacle = hull.obstacle if tanks_at_hand else hull.obstacle_without_tanks
        survivor.is_carried = False
    fates.share_crew(force.survivors, count, force.berthing, pool)
    if battle.scoring.berths_save:
        fates.find_berths(force.survivors, count, force.berthing, force.berths)
    for place in range(count):
        survivor = force.survivors[place]
        force.hulls[force.ranking[place]].is_stranded = survivor.obstacle != 0 and not survivor.is_carried


def _end_of(hull: Hull) -> int:
    if hull.state.lost == VAPORIZED:
        return ENDS_VAPORIZED
    if hull.state.lost == ABANDONED:
        return ENDS_ABANDONED
    if hull.is_written_off:
        return ENDS_A_HULK
    return ENDS_STRANDED if hull.is_stranded else ENDS_FUNCTIONAL


def _why_disarmed(build: Build, state: HullState) -> int:
    """Why a hull that was built with offensive weapons cannot attack."""
    if ability.is_silenced(build, state) or state.fire_control_out:
        return SILENCED
    reason = STRIPPED
    for slot in range(slots.MESON + 1):
        if ability.left(build, state, slot):
            has_run_out = slot == slots.MISSILE and not ability.is_dead_in_space(build, state)
            reason = OUT_OF_MISSILES if has_run_out else OUT_OF_ENERGY
    return reason


def share_armed(hulls: list[Hull]) -> float:
    """The share of a fleet's hulls that can attack."""
    armed = 0
    for hull in hulls:
        armed += int(hull.ready.can_attack)
    return armed / len(hulls)


def is_armed(build: Build) -> bool:
    """Whether a class was built with an offensive weapon."""
    return build.group_count > 0 and slots.is_offensive(build.groups[0].slot)


def add_to_tallies(force: Force, enemy: Force) -> None:
    """Add a finished battle to each class's tally. The enemy's whole loss is shared out by the harm that each did."""
    for hull in force.hulls:
        kind = force.kinds[hull.kind]
        tally = force.tallies[kind.ship_class]
        tally.lost += final_loss(kind, hull)
        tally.ends[_end_of(hull)] += 1
        if hull.is_present and is_armed(kind.build) and not hull.ready.can_attack:
            tally.disarmed[_why_disarmed(kind.build, hull.state)] += 1
    credit = 0.0
    for tally in force.tallies:
        credit += tally.credit
    for tally in force.tallies:
        if credit > 0:
            tally.destroyed += (enemy.flag[0].loss - enemy.flag[0].first_loss) * tally.credit / credit
        tally.credit = 0.0
