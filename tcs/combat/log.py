"""A fleet's hit log becomes each hull's damage."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tcs.combat.calls import Impossible, LogRow
from tcs.combat.damage import Damage, HullId
from tcs.combat.replay import Replay
from tcs.figures import listed, number_ranges
from tcs.legality.findings import RULES, Finding
from tcs.origin import Layout
from tcs.problems import Problem, raise_any
from tcs.rules.scenario import Scenario
from tcs.ships.ship import Ship


class Logged(NamedTuple):
    ship: Ship
    numbers: Sequence[int]
    row: LogRow


class Replayed(NamedTuple):
    damage: dict[HullId, Damage]
    warnings: tuple[Finding, ...]
    notes: tuple[str, ...]
    lapses: tuple[Finding, ...] = ()


def replay(log: Sequence[Logged], scenario: Scenario) -> Replayed:
    """Hulls with the same rows are replayed once. Raises InputError for damage that is impossible."""
    by_hull: dict[tuple[Ship, int], list[int]] = {}
    for place, (ship, numbers, _) in enumerate(log):
        for number in numbers:
            by_hull.setdefault((ship, number), []).append(place)
    alike: dict[tuple[Ship, tuple[int, ...]], list[int]] = {}
    for (ship, number), places in by_hull.items():
        alike.setdefault((ship, tuple(places)), []).append(number)

    damage: dict[HullId, Damage] = {}
    doubts: dict[tuple[int, str, str, str, str], list[int]] = {}
    problems, notes = [], []
    for (ship, rows), numbers in alike.items():
        title = f"{ship.name} {number_ranges(numbers)}"
        try:
            played = Replay(ship, scenario, [log[place].row for place in rows])
        except Impossible as error:
            problems.append(Problem(f"{title} {error.message}.", error.fix, error.row.origin.cell(error.label)))
            continue
        damage |= {(ship.name, number): played.damage for number in numbers}
        for place, doubt in played.doubts.items():
            doubts.setdefault((place, ship.name, *doubt), []).extend(numbers)
        layout = log[0].row.origin.layout
        said = [f"the level spread chose {listed(_with_rows(played.chosen, layout))}"] * bool(played.chosen)
        if said := [*said, *_with_rows(played.remarks, layout)]:
            notes.append(f"{layout.sheet}, {title}: {'; '.join(said)}.")
    raise_any(problems)
    warnings = (
        Finding("hit-log", "warning", f"{name} {number_ranges(numbers)} {message}.", fix, RULES["hit-log"], name, cell)
        for (_, name, cell, message, fix), numbers in sorted(doubts.items())
    )
    return Replayed(damage, tuple(warnings), tuple(notes))


def _with_rows(subjects: Mapping[str, set[int]], layout: Layout) -> list[str]:
    return [f"{text} ({layout.place_word}{'s' * (len(at) > 1)} {number_ranges(at)})" for text, at in subjects.items()]
