"""The record of one turn: where everyone stood, every throw, and every result. Compiled battles keep none."""

from dataclasses import dataclass, field
from typing import NamedTuple

from tcs.battle.engine_state import Aim, Force
from tcs.damage import chances, shot
from tcs.damage.combat_tables import LONG, NO_TABLE, Harm, TableResult, is_critical
from tcs.damage.shot import DamageThrow, Gun, Need
from tcs.damage.slots import NO_SLOT
from tcs.fleet.scenario import CombatRules

GONE = -1  # the position of a hull that has left the game
# What an Incident records, if not a result.
ABANDONED, WOKEN, REPAIRED = -1, -2, -3


class Incident(NamedTuple):
    """Something that changed one hull."""

    side: int
    hull: int
    what: int  # a Harm, or one of the three above
    size: int = 0
    table: int = NO_TABLE
    slot: int = NO_SLOT


class Roll(NamedTuple):
    """One throw of the dice, with any rethrows."""

    purpose: str  # as in "hit on 9+ (table 3, agility -6)"
    dice: list[int]
    outcome: str


@dataclass
class Volley:
    """One hull's like batteries against one hull, in one step."""

    side: int  # that fires
    firer: int
    group: int
    target: int
    factor: int
    is_nuclear: bool
    is_breakthrough: bool
    shots: int = 0
    hits: int = 0
    through: int = 0
    entries: list[int] = field(default_factory=list)  # its places in the turn's entries
    throws: list[Roll] = field(default_factory=list)


@dataclass
class Luck:
    """One side's successes against what the odds gave it, throw by throw."""

    got: int = 0
    mean: float = 0.0
    variance: float = 0.0

    def add(self, chance: float, is_success: bool) -> None:
        self.got += is_success
        self.mean += chance
        self.variance += chance * (1 - chance)


@dataclass
class TurnRecord:
    positions: list[list[int]] = field(default_factory=list)  # by side and hull
    dodging: list[list[int]] = field(default_factory=list)
    initiative: int | None = None  # who won it
    initiative_dice: list[int] = field(default_factory=list)  # A's and B's by turns, until they were not tied
    initiative_bonuses: list[int] = field(default_factory=list)
    range: int = LONG
    breakthrough: int | None = None  # who made it
    volleys: list[Volley] = field(default_factory=list)
    entries: list[Incident] = field(default_factory=list)
    repairs: list[tuple[int, int, int, Roll]] = field(default_factory=list)  # the side, hull and slot of each try
    # For each side, after the turn: its loss, its hulls that can attack, and those that are lost whole.
    lost: list[float] = field(default_factory=list)
    armed: list[int] = field(default_factory=list)
    written_off: list[int] = field(default_factory=list)
    # For each side: its throws to hit and to get through, and its throws on the damage tables.
    luck: list[list[Luck]] = field(default_factory=lambda: [[Luck(), Luck()], [Luck(), Luck()]])


class Recorder:
    """What the engine tells of a turn as it plays it."""

    def __init__(self, rules: CombatRules) -> None:
        self.turn, self._rules = TurnRecord(), rules
        self.dice: list[int] = []  # thrown since the last thing that was told
        self._volleys: dict[tuple[object, ...], Volley] = {}
        self._volley = Volley(0, 0, 0, 0, 0, False, False)

    def _throw(self, purpose: str, outcome: str) -> Roll:
        dice, self.dice = self.dice, []
        return Roll(purpose, dice, outcome)

    def abandoned(self, side: int, hull: int) -> None:
        self.turn.entries.append(Incident(side, hull, ABANDONED))

    def won_initiative(self, side: int, bonuses: tuple[int, int]) -> None:
        self.turn.initiative, self.turn.initiative_bonuses = side, list(bonuses)
        self.turn.initiative_dice, self.dice = self.dice, []

    def picked(self, range_: int) -> None:
        self.turn.range = range_

    def formed(self, a: Force, b: Force) -> None:
        self.turn.positions = [[hull.position if hull.is_present else GONE for hull in each.hulls] for each in (a, b)]
        self.turn.dodging = [[n for n, hull in enumerate(each.hulls) if hull.ready.is_dodging] for each in (a, b)]

    def ended(self, a: Force, b: Force) -> None:
        self.turn.lost = [each.flag[0].loss for each in (a, b)]
        self.turn.armed = [sum(hull.ready.can_attack for hull in each.hulls) for each in (a, b)]
        self.turn.written_off = [sum(hull.is_written_off for hull in each.hulls) for each in (a, b)]

    def broke_through(self, side: int) -> None:
        self.turn.breakthrough = side

    def aimed(self, side: int, aimed: Aim, gun: Gun) -> None:
        """What follows belongs to this shot's volley."""
        is_breakthrough = self.turn.breakthrough is not None
        key = (side, aimed.firer, aimed.group, aimed.target, gun.factor, gun.is_nuclear, is_breakthrough)
        if key not in self._volleys:
            self._volleys[key] = Volley(*key)
            self.turn.volleys.append(self._volleys[key])
        self._volley = self._volleys[key]

    def threw(self, against: str, need: Need, needed: int, is_success: bool) -> None:
        """A throw to hit, or to get through a defence."""
        volley, aim = self._volley, "hit" if against == "hit" else f"through {against}"
        if against == "hit":
            volley.shots += 1
            volley.hits += is_success
        volley.throws.append(
            self._throw(f"{aim} on {max(2, needed)}+ ({chances.working(need)})", "yes" if is_success else "no")
        )
        self.turn.luck[volley.side][0].add(float(chances.reaching(needed, rethrows=self._rules.rethrows)), is_success)

    def got_through(self) -> None:
        self._volley.through += 1

    def looked_up(self, throw: DamageThrow, result: TableResult) -> None:
        """A throw on a damage table, as it was first made."""
        self._volley.throws.append(self._throw(str(throw), str(result)))
        if throw != shot.INTERIOR_THROW:
            self.turn.luck[self._volley.side][1].add(chances.of_any_result(throw), result.harm != Harm.NOTHING)

    def took(self, result: TableResult, table: int, slot: int) -> None:
        volley = self._volley
        if is_critical(result.harm):
            volley.throws.append(self._throw("critical", str(result)))
        volley.entries.append(len(self.turn.entries))
        self.turn.entries.append(Incident(1 - volley.side, volley.target, result.harm.value, result.size, table, slot))

    def woke(self, side: int, hull: int) -> None:
        self.turn.entries.append(Incident(side, hull, WOKEN))

    def tried_repair(self, side: int, hull: int, slot: int, is_mended: bool) -> None:
        self.turn.repairs.append((side, hull, slot, self._throw("repair on 9+", "yes" if is_mended else "no")))
        if is_mended:
            self.turn.entries.append(Incident(side, hull, REPAIRED, slot=slot))
