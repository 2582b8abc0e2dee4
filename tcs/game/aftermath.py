"""What a turn came to: the causes of each side's loss, what was put out and by what, and what was wasted."""

from collections import Counter
from collections.abc import Iterator, Sequence

from tcs.combat import ability
from tcs.combat.results import Harm, is_critical
from tcs.engine.loss_story import Disclosure
from tcs.engine.record import ABANDONED, TurnRecord, Volley
from tcs.engine.state import Hull
from tcs.game.board import IN_FULL, Board
from tcs.game.sight import Sight
from tcs.support.figures import counted, listed

_MOST_CAUSES, _MOST_WASTED, _LEAST_WASTED = 2, 3, 5
_STOPPED_BY = {"hit": "missed", "through configuration": "stopped by the hull's shape"}
_DECISIVE = (Harm.CREW, Harm.SHATTERED)


def _fate(board: Board, side: int, index: int, before: Hull) -> str:
    """What has newly become of a hull, if it is out of the fight."""
    now, build = board.muster.forces[side].hulls[index], board.muster.model(side, index).build
    if before.is_present and not now.is_present:
        return "vaporized"
    if now.is_written_off and not before.is_written_off:
        return "wrecked"
    if now.ready.can_attack or not before.ready.can_attack:
        return ""
    if ability.is_silenced(build, now.state) or now.state.fire_control_out:
        return "silenced"
    return "out of missiles" if ability.missile_turns_left(build, now.state) == 0 else "disarmed"


def _firer(sight: Sight, volley: Volley) -> str:
    return f"{sight.name(volley.side, volley.firer)[0]}'s {sight.teller.gun(volley)}"


def _cause(sight: Sight, record: TurnRecord, volleys: Sequence[Volley]) -> str:
    """Of the volleys at one hull, the one that did most to it."""

    def weight(volley: Volley) -> int:
        kinds = (Harm(record.entries[place].what) for place in volley.entries)
        return sum(100 if kind in _DECISIVE or is_critical(kind) else 1 for kind in kinds)

    return _firer(sight, max(volleys, key=weight)) if any(volley.entries for volley in volleys) else ""


def _put_out(sight: Sight, before: Board, record: TurnRecord, side: int) -> Iterator[str]:
    at_hull: dict[int, list[Volley]] = {}
    for volley in (volley for volley in record.volleys if volley.side != side):
        at_hull.setdefault(volley.target, []).append(volley)
    abandoned = {entry.hull for entry in record.entries if (entry.side, entry.what) == (side, ABANDONED)}
    by_fate: dict[str, list[int]] = {}
    for index, was in enumerate(before.muster.forces[side].hulls):
        fate = "abandoned" if index in abandoned else _fate(sight.board, side, index, was)
        if fate and (sight.level(side, index) == IN_FULL or fate in ("vaporized", "abandoned")):
            by_fate.setdefault(fate, []).append(index)
    for fate, hulls in by_fate.items():
        causes = Counter(filter(None, (_cause(sight, record, at_hull.get(hull, ())) for hull in hulls)))
        by = listed(cause for cause, _ in causes.most_common(_MOST_CAUSES)) if fate != "out of missiles" else ""
        how = f", {'mostly ' if len(causes) > _MOST_CAUSES else ''}by {by}" if by else ""
        yield f"{sight.board.labels[side]}: {sight.teller.hulls(side, hulls)} {fate}{how}."


def _stopped(sight: Sight, volleys: Sequence[Volley]) -> Iterator[str]:
    failed = Counter(
        each.purpose.partition(" on ")[0] for its in volleys for each in its.throws if each.outcome == "no"
    )
    said = [
        f"{count:,} {_STOPPED_BY.get(throw) or throw.replace('through', 'stopped by')}"
        for throw, count in failed.most_common()
    ]
    if harmless := sum(each.outcome == "No effect" for its in volleys for each in its.throws):
        said.append(f"{counted(harmless, 'damage throw')} did nothing against the armor")
    if said:
        yield f"Of the rest of the fire of {sight.board.labels[volleys[0].side]}, {listed(said)}."


def _wasted(sight: Sight, before: Board, volleys: Sequence[Volley]) -> Iterator[str]:
    alike: dict[tuple[str, str], list[Volley]] = {}
    for volley in volleys:
        alike.setdefault((_firer(sight, volley), sight.name(1 - volley.side, volley.target)[0]), []).append(volley)
    idle = Counter(
        {key: sum(each.shots for each in its) for key, its in alike.items() if not any(e.entries for e in its)}
    )
    said = [
        f"{shots:,} shots by {firer} at {target} did nothing"
        for (firer, target), shots in idle.most_common(_MOST_WASTED)
        if shots >= _LEAST_WASTED
    ]
    at_wrecks = (
        each.shots
        for each in volleys
        if before.muster.forces[1 - each.side].hulls[each.target].is_written_off
        and sight.level(1 - each.side, each.target) == IN_FULL
    )
    if shots := sum(at_wrecks):
        said.append(f"{counted(shots, 'shot')} went at hulls that were already wrecked")
    if said:
        yield f"Wasted by {sight.board.labels[volleys[0].side]}: {'; '.join(said)}."


def aftermath(sight: Sight, record: TurnRecord) -> Iterator[str]:
    """The fire, for a reader who may know the classes. `sight` is of the board after the turn."""
    before = sight.board.before
    for side in (0, 1):
        yield from _put_out(sight, before, record, side)
    for side in (0, 1):
        volleys = [volley for volley in record.volleys if volley.side == side]
        yield from (*_stopped(sight, volleys), *_wasted(sight, before, volleys))


def disclosure_of(sight: Sight, side: int, *, is_public: bool) -> Disclosure:
    """The public is told no class, and in a hidden game nothing of any design."""
    hulls = range(len(sight.board.muster.forces[side].hulls))
    unseen = {hull for hull in hulls if sight.level(side, hull) != IN_FULL}
    return Disclosure(not is_public, not (is_public and sight.board.game.hides), unseen)


def losses(sight: Sight, record: TurnRecord, *, is_public: bool = False) -> list[list[str]]:
    """For each side, its loss and then the causes of the turn's change in it."""
    sides = enumerate(zip(sight.board.before.result.sides, sight.board.result.sides, strict=True))
    return [
        sight.teller.losses(record, side, before.ledger, after.ledger, disclosure_of(sight, side, is_public=is_public))
        for side, (before, after) in sides
    ]
