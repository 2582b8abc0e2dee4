"""Search for the stock threats again, and rewrite threats.toml: python sample_fleets/find_threats.py

Each search starts from the threats as they are, fights all six, and keeps only fleets of its own kind. It takes some
ten minutes. Then run build.py.
"""

import json
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from pathlib import Path

from tcs.battle.captain import Contender
from tcs.battle.contenders import load_engine
from tcs.battle.fights import Watcher
from tcs.fleet.scenario import DEFAULT
from tcs.search.archive import Archive, Candidate, Niche, Weights
from tcs.search.changes import EMITTERS, INVENTOR
from tcs.search.optimiser import start_like
from tcs.search.search_loop import Allowance, Search, workers
from tcs.search.search_report import for_any_enemy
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
}


class OneKind(Archive):
    def __init__(self, is_wanted: Callable[[Niche], bool]) -> None:
        super().__init__()
        self._is_wanted = is_wanted

    def admit(self, candidate: Candidate, weights: Weights) -> bool:
        return self._is_wanted(candidate.niche) and super().admit(candidate, weights)


def found(name: str, seed: int, pool: Executor) -> Contender:
    threats = [for_any_enemy(samples.read(each), DEFAULT) for each in samples.THREATS]
    search = Search(DEFAULT, seed, pool, Allowance(0, TRIES), [each for each in EMITTERS if each != INVENTOR])
    search.archive = OneKind(KINDS[name])
    search.add_opponents(threats)
    search.weigh()
    others = [for_any_enemy(samples.read(each), DEFAULT) for each in ("granite", "eurisko")]
    search.start_from(start_like(each, DEFAULT) for each in (*threats, *others))
    while search.allowance.used < 1:
        search.step()
    winner = search.winner(1)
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
    note = f"Found by search: {TRIES} fleets of its kind, from seed {seed}, against the six threats before these."
    yield from ("", f"[{name}]", f"fleet = {{ {fleet} }}", f"notes = [{json.dumps(note)}]")
    for ship in threat.fleet.ships:
        yield from _table(f"{name}.classes", dict(cells_of(ship.design)))
    for row in threat.orders.rows:
        yield from _table(f"{name}.orders", dict(row.as_words(threat.fleet)))


if __name__ == "__main__":
    lines = ["# The stock threats, by workbook label, as find_threats.py wrote them. After a change, run build.py."]
    load_engine(Watcher())
    with workers(600) as pool:
        for seed, name in enumerate(KINDS, 1):
            lines += as_toml(name, seed, found(name, seed, pool))
    Path(__file__).with_name("threats.toml").write_text("\n".join([*lines, ""]), encoding="utf-8")
