"""Who may fire on whom in a step of fire, and the throw that it needs."""

from tcs.combat import positions, shot, slots, tables
from tcs.combat.positions import BATTLE_LINE, RESERVE
from tcs.combat.shot import Gun, Need
from tcs.engine.decisions import Decisions, IllegalDecision
from tcs.engine.state import BREAKTHROUGH, Battle, Hull, Kind


def fires_now(battle: Battle, side: int) -> bool:
    """Whether a side fires in this step. In a breakthrough the other only defends."""
    return battle.phase != BREAKTHROUGH or battle.acting == side


def may_fire_from(battle: Battle, position: int, target_position: int, weapon: int) -> bool:
    """Whether a weapon in one position may fire on another in this step."""
    if battle.phase == BREAKTHROUGH:
        return position == BATTLE_LINE and target_position == RESERVE
    return positions.may_fire(position, target_position, weapon)


def may_fire_on(battle: Battle, firer: Hull, firer_index: int, target: Hull, index: int, weapon: int) -> bool:
    """Whether one hull's weapon may fire on another. A strafer that concentrates fights only its two neighbours."""
    if not (target.is_present and may_fire_from(battle, firer.position, target.position, weapon)):
        return False
    if firer.is_close and index not in (firer.left, firer.right):
        return False
    return not target.is_close or firer_index in (target.left, target.right)


def need_to_hit(battle: Battle, gun: Gun, firer: Hull, target: Hull) -> Need:
    """The throw to hit, from where the two hulls stand."""
    position_dm = positions.position_dm(firer.position, target.position)
    return shot.to_hit(gun, target.ready, battle.range, position_dm, firer.is_close or target.is_close, battle.rules)


def take_aim(
    battle: Battle, side: int, kinds: list[Kind], hulls: list[Hull], decided: Decisions, enemies: list[Hull]
) -> None:
    """Check a side's aims, and leave unused only the batteries that they hold for defence."""
    for hull in hulls:
        hull.missile_hits, hull.beam_hits, hull.may_defend = 0, 0, True
        for group in range(kinds[hull.kind].build.group_count):
            hull.unused[group] = hull.ready.batteries[group]
    for place in range(decided.fleet[0].aims):
        aim = decided.aims[place]
        if not (fires_now(battle, side) and 0 <= aim.firer < len(hulls) and 0 <= aim.target < len(enemies)):
            raise IllegalDecision("A battery fires out of turn, or a hull is not in the battle.")
        firer = hulls[aim.firer]
        build = kinds[firer.kind].build
        if not (0 <= aim.group < build.group_count and 0 < aim.batteries <= firer.unused[aim.group]):
            raise IllegalDecision("A hull fires more batteries than it can.")
        weapon = build.groups[aim.group].weapon
        can_attack = slots.is_offensive(weapon) and (weapon == slots.MISSILE or not aim.is_nuclear)
        is_in_reach = may_fire_on(battle, firer, aim.firer, enemies[aim.target], aim.target, weapon)
        if not (can_attack and is_in_reach and tables.reaches(weapon, battle.range)):
            raise IllegalDecision("A battery fires on a hull that it may not.")
        firer.unused[aim.group] -= aim.batteries
