"""Two fleets that differ in anything that fights, or costs, never share a fingerprint."""

from dataclasses import fields, replace
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tcs
from tcs.fleet.design import Carried, Computer, Design, Mount, Spare, Spinal, System, attribute
from tcs.fleet.fleet import assemble
from tcs.fleet.weapon_tables import Weapon
from tcs.workbook import samples
from tcs.workbook.fleet_fields import SHIPS
from tests.support import bare

ONLY_LABELS = {"Squadron", "Agility wanted", "Claimed cost", "Claimed USP", "Claimed agility", "Claimed missile turns"}
DEPTHS = 4
WHOLE = st.integers(1, 9)
EXACT = st.builds(lambda whole, dust: whole + Fraction(dust, 10**8), st.integers(1, 2), st.integers(0, 9))
MOUNTS = {
    "Missile": Mount("missile", "turret", 3),
    "Laser": Mount("beam", "turret", 3),
    "Energy": Mount("fusion", "turret", 2),
    "Particle": Mount("particle", "barbette", 1),
    "Meson": Mount("meson", "bay", 100),
    "Sand": Mount("sand", "turret", 3),
    "Repulsor": Mount("repulsor", "bay", 100),
}
VALUES = {
    "Class": st.sampled_from(["One", "Two"]),
    "Type": st.sampled_from(["XX", "BB", "BX"]),
    "Role": st.sampled_from(["warship", "tug"]),
    "Tech level": st.integers(7, 15),
    "Computer": st.builds(Computer, WHOLE, st.sampled_from(["", "fib"])),
    "Spinal mount": st.builds(Spinal, st.sampled_from([Weapon.MESON, Weapon.PARTICLE]), st.sampled_from("ABC")),
    "Mixed turret": st.sampled_from([("sand", "beam"), ("sand", "sand"), ("sand", "sand", "beam")]),
    "Purifier": EXACT | st.just("yes"),
    "Spares": st.builds(lambda rating: (Spare(System.POWER, rating),), EXACT),
    "Jump": WHOLE.map(Fraction),
    "Maneuver": WHOLE.map(Fraction),
    "Laser mount": st.builds(Mount, st.sampled_from(["beam", "pulse"]), st.just("turret"), st.integers(1, 3)),
}


def chain():
    """A bought carrier, and parked craft each inside the last."""
    designs = []
    for depth in range(DEPTHS):
        carries = (Carried(f"C{depth + 1}", 1),)
        design = Design(f"C{depth}", 13, Fraction(90), 1, count=0 if depth else 1, carries=carries)
        cells = {"Jump": Fraction(1), "Maneuver": Fraction(1), "Mixed turret": ("beam",), "Mixed turret count": 1}
        for weapon, mount in MOUNTS.items():
            cells |= {f"{weapon} mount": mount, f"{weapon} count": 9}
        designs.append(design.edited(cells))
    return [*designs, Design(f"C{DEPTHS}", 13, Fraction(10), 1, count=0)]


def changes(label, design):
    """Ways to fill in the label's cell."""
    weapon, _, part = label.rpartition(" ")
    if label == "Carries":
        return WHOLE.map(lambda number: {label: (design.carries[0]._replace(number=number),)})
    if weapon in MOUNTS and label not in VALUES:
        mount = MOUNTS[weapon]
        if part == "mount":
            others = [mount._replace(size=50), mount] if mount.housing == "bay" else [mount._replace(size=4), mount]
            return st.sampled_from(others).map(lambda other: {label: other})
        both = mount.housing == "bay" or part == "count"
        return WHOLE.map(lambda n: {f"{weapon} count": n, f"{weapon} batteries": n} if both else {label: n})
    kind = str(next((field.type for field in fields(Design) if field.name == attribute(label)), ""))
    usual = st.booleans() if "bool" in kind else EXACT if "Fraction" in kind else WHOLE
    return VALUES.get(label, usual).map(lambda value: {label: value})


@pytest.mark.parametrize("label", [field.label for field in SHIPS if field.label not in ONLY_LABELS])
@given(data=st.data())
@settings(max_examples=12)
@pytest.mark.slow
def test_every_field_counts_at_every_depth(label, data):
    for depth in range(1 if label == "Class" else DEPTHS):
        designs = chain()
        one, other = (designs[depth].edited(data.draw(changes(label, designs[depth]))) for _ in range(2))
        prints = {assemble("", [*designs[:depth], each, *designs[depth + 1 :]]).fingerprint for each in (one, other)}
        assert len(prints) == (1 if one == other else 2)


def test_a_parked_class_that_nothing_bought_carries_does_not_count():
    stray = replace(chain()[1], name="Stray")
    assert assemble("", [*chain(), stray]).fingerprint == assemble("", chain()).fingerprint


def test_released_fingerprints_stand(fleet_file):
    assert {name: samples.read(name).fleet.fingerprint for name in samples.FLEETS if name != "intruder"} == {
        "eurisko": "2D38-F1BF-08A8",
        "granite": "3E29-F9D8-C2F3",
        "rapier": "FBB5-B35F-7C72",
        "billion": "2F59-4960-D3A2",
        "mistakes": "A2C3-C67B-41A3",
    }
    odd = bare(Type="GRS", Spares="power plant 1.5, computer 2", Carries="2 Gig")
    assert tcs.read(fleet_file([odd, bare(Class="Gig", Tons=50, Count=0)])).fleet.fingerprint == "BA33-4D8F-596C"
