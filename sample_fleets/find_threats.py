"""Search for the stock threats again, and rewrite their file: python sample_fleets/find_threats.py [billion]

Each search starts from the threats as they are, fights them all, and keeps only fleets of its own kind. It takes some
ten minutes. Then run build.py.
"""

import json
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from pathlib import Path

from tcs.battle.arena import threads
from tcs.battle.captain import Contender
from tcs.battle.contenders import load_engine
from tcs.fleet.scenario import PRESETS, Scenario
from tcs.search.archive import Archive, Candidate, Niche, Weights
from tcs.search.changes import EMITTERS, INVENTOR
from tcs.search.optimiser import start_like
from tcs.search.search_loop import Search
from tcs.search.search_report import for_any_enemy
from tcs.support.long_work import Allowance, Watcher, workers
from tcs.workbook import samples
from tcs.workbook.new_workbook import cells_of

TRIES = 600
KINDS: dict[str, Callable[[Niche], bool]] = {
    "lancer": lambda its: its.arm == "spinal meson" and not its.is_rock and its.is_armored and not its.second_arm,
    "hornet": lambda its: its.arm == "spinal meson" and not its.is_rock and not its.is_armored and not its.second_arm,
    "bastion": lambda its: its.arm == "spinal meson" and its.is_rock,
    "volley": lambda its: its.arm == "missiles" and not its.is_rock and not its.second_arm,
    "scree": lambda its: its.arm == "missiles" and its.is_rock,
    "prism": lambda its: its.arm == "spinal particle",
    "dart": lambda its: its.arm == "missiles" and not its.is_rock,
    "pebble": lambda its: its.arm == "missiles" and its.is_rock,
    "ember": lambda its: its.arm == "beams",
}
# For each scenario: its threats' file, their names, and the samples that each search starts from too.
SETS = {
    "1982": ("threats.toml", samples.THREATS, ("granite", "eurisko")),
    "billion": ("small_threats.toml", samples.SMALL_THREATS, ("billion",)),
}


class OneKind(Archive):
    def __init__(self, is_wanted: Callable[[Niche], bool]) -> None:
        super().__init__()
        self._is_wanted = is_wanted

    def admit(self, candidate: Candidate, weights: Weights) -> bool:
        return self._is_wanted(candidate.niche) and super().admit(candidate, weights)


def found(name: str, seed: int, scenario: Scenario, pool: Executor) -> Contender:
    threats, others = ([for_any_enemy(samples.read(n), scenario) for n in names] for names in SETS[scenario.name][1:])
    search = Search(scenario, seed, pool, Allowance(0, TRIES), [each for each in EMITTERS if each != INVENTOR])
    search.archive = OneKind(KINDS[name])
    search.add_opponents(threats)
    search.weigh()
    search.start_from(start_like(each, scenario) for each in (*threats, *others))
    while search.allowance.used < 1:
        search.step()
    winner = search.winner()
    assert winner is not None
    print(
        name,
        winner.in_brief,
        [f"{each.wins:g} of {each.battles}" for _, each in sorted(winner.records.items())],
        flush=True,
    )
    return search.contender(winner)


def _table(heading: str, cells: dict[str, object]) -> Iterator[str]:
    yield from ("", f"[[{heading}]]")
    for label, cell in cells.items():
        if cell is not None:
            yield f"{label if label.isalpha() else json.dumps(label)} = {json.dumps(cell)}"


def as_toml(name: str, seed: int, threat: Contender) -> Iterator[str]:
    about = samples.read(name).about.values
    fleet = ", ".join(f"{label} = {json.dumps(about[label])}" for label in ("Name", "Scenario", "Mark", "Colour"))
    note = f"Found by search: {TRIES} fleets of its kind, from seed {seed}, against the threats before these."
    yield from ("", f"[{name}]", f"fleet = {{ {fleet} }}", f"notes = [{json.dumps(note)}]")
    for ship in threat.fleet.ships:
        yield from _table(f"{name}.classes", dict(cells_of(ship.design)))
    for row in threat.orders.rows:
        yield from _table(f"{name}.orders", dict(row.as_words(threat.fleet)))


if __name__ == "__main__":
    lines = ["# The stock threats, by workbook label, as find_threats.py wrote them. After a change, run build.py."]
    scenario = PRESETS[sys.argv[1] if sys.argv[1:] else "1982"]
    file, names, _ = SETS[scenario.name]
    load_engine(Watcher())
    with workers(threads(), Allowance(0, TRIES)) as pool:
        for seed, name in enumerate(names, 1):
            lines += as_toml(name, seed, found(name, seed, scenario, pool))
    Path(__file__).with_name(file).write_text("\n".join([*lines, ""]), encoding="utf-8")
