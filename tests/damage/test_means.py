import pytest
from hypothesis import given
from hypothesis import strategies as st

from tcs.damage import chances, slots
from tcs.damage.combat_tables import HARMS, Harm
from tcs.damage.hull_state import Readiness
from tcs.damage.shot import Gun
from tcs.fleet.scenario import PRESETS


@given(
    st.sampled_from([slots.MISSILE, slots.LASER, slots.PARTICLE, slots.MESON]),
    st.integers(1, 9),
    st.integers(0, 20),
    st.booleans(),
    st.sampled_from(["1981", "1982"]),
)
def test_the_mean_hit_agrees_with_the_exact_chances(weapon, factor, armor, is_fib, scenario):
    gun = Gun(weapon, factor, False, False, weapon == slots.MISSILE, 5, False)
    target, rules = Readiness(size=4, armor=armor, is_fib=is_fib), PRESETS[scenario].combat
    chances.work_out(gun, target, rules, mean := chances.MeanHit())
    inside, mean.points[Harm.INTERIOR_EXPLOSION] = mean.points[Harm.INTERIOR_EXPLOSION], 0
    exact = [0.0] * HARMS
    for result, times in chances.effect(gun, target, rules).expected.items():
        exact[result.harm] += float(times) * (1 if result.harm == Harm.WEAPON else max(1, result.size))
    found = [points + inside * each for points, each in zip(mean.points, chances.INTERIOR_POINTS, strict=True)]
    assert found[1:] == pytest.approx(exact[1:])
