"""Small battles, with dice that are told what to show."""

from tcs.battle import engine_fire, story
from tcs.battle.captain import Command, Contender
from tcs.damage.hull_damage import Damage
from tcs.fleet.fleet import Fleet, assemble
from tcs.fleet.scenario import PRESETS
from tcs.fleet.verdict import Verdict
from tcs.workbook.new_workbook import designs_from_cells
from tcs.workbook.orders import STOCK
from tcs.workbook.orders_sheet import aimed_at, orders_from_words
from tests.support import bare

PLAIN = STOCK["plain"].rows[0].as_words(Fleet("", ()))
MISSILES = {"Laser mount": None, "Laser count": None, "Missile mount": "triple turret", "Missile count": 1}
UNARMED = {"Laser mount": None, "Laser count": None}


class Dice:
    """Each throw of two dice shows the next total, and once those are used, `rest`. A is given the initiative."""

    def __init__(self, *totals, rest=2, initiative=(12, 2)):
        self.totals, self.rest = [*initiative, *totals], rest

    def random(self):
        return (engine_fire._TOTALS.index(self.totals.pop(0) if self.totals else self.rest) + 0.5) / 36


class Battle(Command):
    """Its captains have no plan."""

    def __init__(self, contenders, scenario):
        super().__init__(contenders, scenario)
        self.contenders, self.scenario = contenders, scenario
        self.battle, self.forces = self.muster.battle, self.muster.forces


def ship(**cells):
    """A 1,000 t ship of agility 2, whose one laser hits its like on 10+ at long range."""
    return bare(**cells)


def fleet_of(ships, name="F"):
    return assemble(name, designs_from_cells([{k: v for k, v in each.items() if v is not None} for each in ships]))


def muster(a, b, orders=((), ()), scenario="1982", damage=({}, {}), base=PLAIN, **switches):
    """Each side's `orders` are rows that follow `base`. Its `damage` has a Damage's arguments by hull."""
    rules = PRESETS[scenario].changed({key.replace("__", "."): value for key, value in switches.items()})
    fleets = [fleet_of(a, "A"), fleet_of(b, "B")]
    contenders = []
    for side, fleet in enumerate(fleets):
        rows = [base, *({"Ships": "Fleet"} | row for row in orders[side])]
        its_orders, strays = aimed_at(orders_from_words(rows, fleet, "test"), fleets[1 - side])
        assert not strays
        hurt = {hull: Damage(**cells) for hull, cells in damage[side].items()}
        contenders.append(Contender(Verdict(fleet, rules), its_orders, damage=hurt))
    return Battle(contenders, rules)


def turn(battle, *totals, **options):
    return battle.play_turn(Dice(*totals, **options))


def shots(played, side=0):
    """Each of a side's volleys as its firer, its target and its batteries."""
    return [(volley.firer, volley.target, volley.shots) for volley in played.volleys if volley.side == side]


def purposes(played, side=0):
    return [throw.purpose for volley in played.volleys if volley.side == side for throw in volley.throws]


def results(played, side=1):
    return [str(story.call_of(entry)) for entry in played.entries if entry.side == side]


def positions(battle, turns, side=0, hull=0, **options):
    return [turn(battle, **options).positions[side][hull] for _ in range(turns)]
