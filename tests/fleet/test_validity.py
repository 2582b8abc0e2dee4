"""A design guards itself, with no sheet to do it."""

from fractions import Fraction

import pytest

from tcs.fleet.design import Armament, Computer, Design, Mount, Spare, Spinal, System
from tcs.fleet.ship import build
from tcs.fleet.weapon_tables import Weapon
from tests.support import problems

SKIFF = Design("Skiff", 13, 1000, 1, maneuver=2, power_plant=2.5, computer=Computer(3))
TURRET = Mount("beam", "turret", 3)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"Tech level": 16}, "tech level"),
        ({"Configuration": 10}, "configuration"),
        ({"Tons": 0}, "no hull"),
        ({"Armor added": -1}, "negative"),
        ({"Maneuver": Fraction(1, 2)}, "no maneuver"),
        ({"Computer": Computer(3, "bis")}, "no computer 3bis"),
        ({"Nuclear damper": 10}, "no nuclear damper"),
        ({"Spinal mount": Spinal(Weapon.MESON, "Z")}, "no spinal"),
        ({"Spares": (Spare(System.COMPUTER, None),)}, "no computer"),
        ({"Laser mount": TURRET}, "no Laser count"),
        ({"Missile mount": TURRET, "Missile count": 1}, "no such mount"),
        ({"Laser mount": TURRET, "Laser count": 1, "Laser batteries": 0}, "cannot make 0 batteries"),
        ({"Launch tubes": 1}, "carries none"),
    ],
)
def test_what_cannot_be_worked_out_is_refused_in_words(changes, words):
    ((_, message),) = problems(build, SKIFF.edited(changes))
    assert words in message


def test_amounts_are_exact_however_they_are_given():
    ship = build(SKIFF)
    assert ship.power == Fraction(5, 2)
    assert not [part for part in ship.parts if float in (type(part.tons), type(part.mcr))]


def test_a_new_mount_can_be_given_in_any_order_and_equal_designs_hash_alike():
    armed = SKIFF.edited({"Laser count": 4, "Laser mount": TURRET})
    assert armed.armament == {Weapon.LASER: Armament(TURRET, 4, 4)}
    assert len({armed, SKIFF, SKIFF.edited({"Laser mount": TURRET, "Laser count": 4})}) == 2
