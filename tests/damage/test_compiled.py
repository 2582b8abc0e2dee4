"""numba compiles the very functions that the hit log uses, and they give the same states."""

import random

import numba
import pytest

import tcs
from tcs.battle.compiled_code import as_records, functions_of, let_numba_call
from tcs.damage import ability, combat_tables, harm, shot, slots
from tcs.damage.combat_tables import Harm, TableResult
from tcs.damage.hull_damage import model_of, state_of
from tcs.damage.hull_state import Build, HullState, Readiness
from tcs.fleet.scenario import PRESETS, CombatRules
from tests.support import SAMPLES

for function in functions_of(ability, harm, combat_tables, shot, slots, combat_tables):
    let_numba_call(function)
EVERY_RESULT = [(result, table) for row in combat_tables.DAMAGE_ROWS.values() for table, result in enumerate(row)]
EVERY_RESULT += [
    (TableResult(critical, 0), combat_tables.NO_TABLE) for critical in (*combat_tables.CRITICAL_NAMES, Harm.ARMOR)
]


def take(build, state, ready, result, table, rules):
    slot = slots.NO_SLOT
    if harm.needs_a_choice(result.harm):
        slot = harm.first_of(harm.least_hit(build, state, result.harm, rules))
    harm.take_result(build, state, result, table, slot, rules)
    ability.assess(build, state, ability.energy_made(build, state), 0, ready)


compiled_take = numba.njit(take)


@pytest.mark.parametrize("preset", ["1982", "1981", "errata"])
@pytest.mark.slow
def test_compiled_rules_give_the_same_states_and_the_sheet_gives_them_back(preset):
    scenario, source = PRESETS[preset], random.Random(preset)
    rules = as_records([scenario.combat], CombatRules)[0]
    for name in ("granite", "rapier", "eurisko", "billion"):
        for ship in tcs.read(SAMPLES / f"{name}.xlsx").under(scenario).fleet.ships:
            model = model_of(ship, scenario)
            state, ready = model.undamaged(), Readiness()
            records = as_records([model.build], Build), as_records([state], HullState), as_records([ready], Readiness)
            for result, table in source.choices(EVERY_RESULT, k=40):
                take(model.build, state, ready, result, table, scenario.combat)
                compiled_take(*(array[0] for array in records), result, table, rules)
                assert (records[1] == as_records([state], HullState)).all()
                assert (records[2] == as_records([ready], Readiness)).all()
                damage = model.damage(state)
                again = model_of(ship, scenario, damage)
                assert again.readiness(state_of(again, damage)) == ready
            assert state != model.undamaged()
