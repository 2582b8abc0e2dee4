"""Pairing a large round."""

import json
import random
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

from benchmarks.harness import Row, python, race, tcs
from tcs.event import entries, event_file, results, rounds
from tcs.event.rounds import graph_of, swiss_costs
from tcs.event.settings import new_event
from tcs.support.files import Upload
from tcs.workbook import samples

PLAYERS, ROUNDS_PLAYED = 128, 4
MATCH = """
import json, sys, networkx
graph = networkx.Graph()
graph.add_weighted_edges_from(json.load(open(sys.argv[1])))
networkx.max_weight_matching(graph, maxcardinality=True)
"""


def pairing(folder: Path) -> Iterator[Row]:
    event, dice = new_event("Benchmark", seed=1), random.Random(1)
    for number in range(PLAYERS):
        entries.enter(event, [Upload("fleet.xlsx", samples.data("granite"))], f"Player {number}")
    for _ in range(ROUNDS_PLAYED):
        rounds.pair(event)
        rounds.publish(event)
        for game in event.round().tables:
            results.record(event, event.round(), game, (Fraction(dice.randrange(30)), Fraction(dice.randrange(30))))
    event_file.create(file := folder / "event.tcs", event)
    graph = graph_of(swiss_costs(*rounds.swiss_field(event, ROUNDS_PLAYED + 1)[1:]))
    (edges := folder / "edges.json").write_text(json.dumps(list(graph.edges(data="weight"))), encoding="utf-8")
    times = race(tcs("event", "pair", file), python("-c", MATCH, edges))
    yield Row(f"`tcs event pair`, round 5 of {PLAYERS} players / networkx alone on that graph", *times, 2, 300)
