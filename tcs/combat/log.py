"""A fleet's hit log becomes each hull's damage."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from tcs.combat.calls import Impossible, LogRow
from tcs.combat.damage import Damage, HullId
from tcs.combat.replay import Doubt, Replay
from tcs.legality.findings import RULES, Finding
from tcs.rules.scenario import Scenario
from tcs.ships.ship import Ship
from tcs.support.figures import listed, number_ranges
from tcs.support.origin import Layout
from tcs.support.problems import Problem, raise_any


class Logged(NamedTuple):
    ship: Ship
    numbers: Sequence[int]
    row: LogRow


class Replayed(NamedTuple):
    damage: dict[HullId, Damage]
    warnings: tuple[Finding, ...]
    notes: tuple[str, ...]
    summary: tuple[str, ...]  # the notes, summed up for each class
    lapses: tuple[Finding, ...]  # hits on turns for which the log does not say where the hull was


def _alike(log: Sequence[Logged]) -> dict[tuple[Ship, tuple[int, ...]], list[int]]:
    """The numbers of the hulls that share each class and list of rows."""
    by_hull: dict[tuple[Ship, int], list[int]] = {}
    for place, (ship, numbers, _) in enumerate(log):
        for number in numbers:
            by_hull.setdefault((ship, number), []).append(place)
    alike: dict[tuple[Ship, tuple[int, ...]], list[int]] = {}
    for (ship, number), places in by_hull.items():
        alike.setdefault((ship, tuple(places)), []).append(number)
    return alike


def replay(log: Sequence[Logged], scenario: Scenario) -> Replayed:
    """Each hull's damage, and what there is to say of the log. Raises InputError for damage that is impossible."""
    damage: dict[HullId, Damage] = {}
    doubts: dict[tuple[int, str, Doubt], list[int]] = {}
    unplaced: dict[str, list[tuple[int, LogRow, list[int]]]] = {}
    problems, notes, by_class = [], [], dict[str, list[tuple[Replay, list[int]]]]()
    for (ship, places), numbers in _alike(log).items():
        title, played = f"{ship.name} {number_ranges(numbers)}", Replay(ship, scenario)
        try:
            its_damage = played.play([log[place].row for place in places])
        except Impossible as error:
            problems.append(Problem(f"{title} {error.message}.", error.fix, error.row.origin.cell(error.label)))
            continue
        damage |= {(ship.name, number): its_damage for number in numbers}
        for place, doubt in played.doubts.items():
            doubts.setdefault((place, ship.name, doubt), []).extend(numbers)
        for turn, row in played.unplaced.items():
            unplaced.setdefault(ship.name, []).append((turn, row, numbers))
        by_class.setdefault(ship.name, []).append((played, numbers))
        layout = log[0].row.origin.layout
        said = _with_rows(played.remarks, layout)
        if played.chosen:
            said.insert(0, f"the level spread chose {listed(_with_rows(played.chosen, layout))}")
        if said:
            notes.append(f"{layout.sheet}, {title}: {'; '.join(said)}.")
    raise_any(problems)
    warnings = (_warning(name, numbers, doubt) for (_, name, doubt), numbers in sorted(doubts.items()))
    summary = (line for name, replays in by_class.items() for line in _summed_up(name, replays))
    lapses = (_lapse(name, hits) for name, hits in unplaced.items())
    return Replayed(damage, tuple(warnings), tuple(notes), tuple(summary), tuple(lapses))


def _summed_up(name: str, replays: Sequence[tuple[Replay, list[int]]]) -> Iterator[str]:
    """One line for all that the level spread chose in a class, and one for each other remark."""
    chosen, hulls, remarks = Counter[str](), list[int](), dict[str, list[int]]()
    for played, numbers in replays:
        chosen.update({system: times * len(numbers) for system, times in played.times_chosen.items()})
        hulls += numbers if played.times_chosen else []
        for remark in played.remarks:
            remarks.setdefault(remark, []).extend(numbers)
    if chosen:
        where = listed(f"{times:,} on {system}" for system, times in chosen.most_common())
        yield f"{name} {number_ranges(hulls)}: the level spread put {where}."
    yield from (f"{name} {number_ranges(numbers)}: {remark}." for remark, numbers in remarks.items())


def _warning(name: str, numbers: Iterable[int], doubt: Doubt) -> Finding:
    message = f"{name} {number_ranges(numbers)} {doubt.message}."
    return Finding("hit-log", "warning", message, doubt.fix, RULES["hit-log"], name, doubt.cell)


def _lapse(name: str, hits: Sequence[tuple[int, LogRow, list[int]]]) -> Finding:
    turns = {turn for turn, _, _ in hits}
    message = (
        f'was hit on {"turns" if len(turns) > 1 else "turn"} {number_ranges(turns)} with no "In line" row, so it may '
        "have fewer missiles than are shown"
    )
    doubt = Doubt(hits[0][1].origin.cell("Turn"), message, "Add the row, or give its Position if it was elsewhere.")
    return _warning(name, {number for _, _, numbers in hits for number in numbers}, doubt)


def _with_rows(subjects: Mapping[str, set[int]], layout: Layout) -> list[str]:
    return [
        f"{text} ({layout.place_word}{'s' if len(at) > 1 else ''} {number_ranges(at)})" for text, at in subjects.items()
    ]
