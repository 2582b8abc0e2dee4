"""Tuning the captain's weights by simultaneous perturbation, in which every trial nudges them all."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, replace

import numpy as np

from tcs.battle.arena import Arena, threads
from tcs.battle.captain import Contender
from tcs.battle.captain_weights import Weights
from tcs.battle.plan_options import cells_to_plan, plan_from
from tcs.battle.trial_battles import margins
from tcs.fleet.scenario import DEFAULT
from tcs.workbook import samples
from tcs.workbook.orders import Orders

# The other samples and threats are kept out, so that they can show whether the weights carry over.
PAIRS = (
    *((name, name) for name in ("granite", "rapier", "billion", "hornet", "volley", "scree")),
    *(("granite", "volley"), ("hornet", "scree"), ("rapier", "hornet"), ("volley", "scree")),
)
# These are shares, which cannot pass their limits.
_MOST = {"unpowered": 1, "sleepers": 1, "crippling": 1, "for_fire": 0.45, "for_toughness": 0.53, "nearly_best": 0.95}
_NUDGE, _RATE, _TRIALS, _BATTLES = 0.35, 4.0, 600, 2


def _scaled(weights: Weights, logs: Sequence[float]) -> Weights:
    figures = zip(asdict(weights).items(), np.exp(logs), strict=True)
    return Weights(**{name: float(min(value * by, _MOST.get(name, np.inf))) for (name, value), by in figures})


def tuning(steps: int = 8) -> Iterator[str]:
    """Each trial is fought twice on the same dice: with the nudge for one side, and with its opposite."""
    weights, dice = Weights(), np.random.default_rng(1)
    pairs = [[Contender(samples.read(name).verdict(DEFAULT)) for name in names] for names in PAIRS]
    arenas = [Arena(pair, DEFAULT) for pair in pairs]
    cells = [cells_to_plan(pair[1].fleet, pair[0].fleet, DEFAULT) for pair in pairs]

    def trial(number: int, its_dice: np.random.Generator) -> np.ndarray:
        place = number % len(pairs)
        (own, enemy), signs = pairs[place], its_dice.choice([-1, 1], len(asdict(weights)))
        picks = [its_dice.integers(1, len(cell.options) + 1) * (its_dice.random() < 0.08) for cell in cells[place]]
        enemy = replace(enemy, orders=Orders(plan=plan_from(cells[place], picks)), weights=weights)
        seed = its_dice.integers(2**32)
        up, down = (
            margins(
                arenas[place]
                .under([replace(own, weights=_scaled(weights, way * _NUDGE * signs)), enemy])
                .fight(_BATTLES, np.random.default_rng(seed))
            )
            for way in (1, -1)
        )
        return signs * (np.tanh(5 * up) - np.tanh(5 * down)).mean() / 2

    with ThreadPoolExecutor(threads()) as pool:
        for _ in range(steps):
            slope = np.mean(list(pool.map(trial, range(_TRIALS), dice.spawn(_TRIALS))), axis=0)
            weights = _scaled(weights, _RATE * slope)
            yield ", ".join(f"{name} {value:.3g}" for name, value in asdict(weights).items())
