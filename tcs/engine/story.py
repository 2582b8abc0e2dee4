"""A recorded turn in words: a few lines, the causes of its losses, each volley, and every die."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from math import sqrt
from typing import NamedTuple

from tcs.combat import slots, typed
from tcs.combat.match_ups import gun_text
from tcs.combat.positions import POSITIONS
from tcs.combat.results import Harm
from tcs.combat.tables import RANGES
from tcs.engine.loss_story import Disclosure, share_lines, shares_of
from tcs.engine.muster import Muster
from tcs.engine.outcome import call_of, exact_result
from tcs.engine.record import ABANDONED, WOKEN, Luck, Roll, TurnRecord, Volley
from tcs.scoring.causes import causes_between
from tcs.scoring.ledger import Ledger
from tcs.scoring.result import told_apart
from tcs.support.figures import counted, fixed, listed, number_ranges

# It gives what a reader may call a side's hull: a name, and a number to follow it.
Namer = Callable[[int, int], tuple[str, int]]


class LuckReading(NamedTuple):
    """How one side's dice have run against the odds."""

    what: str
    got: int
    mean: float
    deviations: float

    @property
    def word(self) -> str:
        if abs(self.deviations) < 1:
            return "as expected"
        return f"{'very ' if abs(self.deviations) >= 2 else ''}{'lucky' if self.deviations > 0 else 'unlucky'}"

    def __str__(self) -> str:
        return f"{self.what} {self.got:,} against {self.mean:,.1f} expected ({self.word})"


def luck_of(turns: Sequence[TurnRecord], side: int) -> list[LuckReading]:
    """One side's successes over these turns, for each kind of throw that it has made."""
    readings = []
    for kind, what in enumerate(("hits and penetrations", "damage results")):
        every: list[Luck] = [played.luck[side][kind] for played in turns]
        got, mean = sum(luck.got for luck in every), sum(luck.mean for luck in every)
        if variance := sum(luck.variance for luck in every):
            readings.append(LuckReading(what, got, mean, (got - mean) / sqrt(variance)))
    return readings


def ledgers_by_turn(muster: Muster, turns: Sequence[TurnRecord]) -> list[list[Ledger]]:
    """Both sides' ledgers as a battle began, and then after the results of each of its turns."""
    again = Muster(muster.combatants, muster.scenario)
    ledgers = [[side.ledger for side in exact_result(again).sides]]
    for played in turns:
        for entry in played.entries:
            build, state = again.model(entry.side, entry.hull).build, again.forces[entry.side].hulls[entry.hull].state
            typed.carry_out(build, state, call_of(entry)._replace(table=entry.table), entry.slot, again.battle.rules)
        ledgers.append([side.ledger for side in exact_result(again).sides])
    return ledgers


class Teller:
    """Tells the turns of one battle."""

    def __init__(self, muster: Muster, namer: Namer | None = None) -> None:
        self._muster, ids = muster, [contender.hull_ids for contender in muster.combatants]
        self._namer: Namer = namer or (lambda side, hull: ids[side][hull])
        self.labels = told_apart([contender.label or contender.fleet.name for contender in muster.combatants])

    def hulls(self, side: int, hulls: Iterable[int]) -> str:
        """Some hulls in words, as in "Tor 1-3 and Menhir 7"."""
        by_name: dict[str, set[int]] = {}
        for hull in hulls:
            name, number = self._namer(side, hull)
            by_name.setdefault(name, set()).add(number)
        return listed(f"{name} {number_ranges(numbers)}" for name, numbers in by_name.items())

    def summary(self, played: TurnRecord) -> list[str]:
        """A turn's range and fire in a few lines, which name no class."""
        lines = [f"The range is {RANGES[played.range]}."]
        if played.initiative is not None:
            totals = [
                dice + bonus for dice, bonus in zip(played.initiative_dice[-2:], played.initiative_bonuses, strict=True)
            ]
            lines = [
                f"{self.labels[played.initiative]} wins the initiative, {max(totals)} to {min(totals)}. {lines[0]}"
            ]
        for side, label in enumerate(self.labels):
            volleys = [volley for volley in played.volleys if volley.side == side]
            results = sum(entry.side != side and entry.what > 0 for entry in played.entries)
            if volleys:
                shots, hits, through = (
                    sum(getattr(each, name) for each in volleys) for name in ("shots", "hits", "through")
                )
                fire = f"fires {counted(shots, 'battery', 'batteries')}: {hits:,} hit and {through:,} get through"
                lines.append(f"{label} {fire}, for {counted(results, 'result')}.")
            else:
                lines.append(f"{label} scores {counted(results, 'result')}." if results else f"{label} does no harm.")
        if played.breakthrough is not None:
            lines.append(f"{self.labels[played.breakthrough]} breaks through, and fires again on the reserve.")
        return lines

    def losses(self, played: TurnRecord, side: int, before: Ledger, after: Ledger, disclosure: Disclosure) -> list[str]:
        """What one side has lost, and then a line for each cause of the change. The turn need not have ended."""
        lost = f"{self.labels[side]} has lost {fixed(after.percent, 2)}%"
        if self._muster.combatants[side].penalty:
            lost += " before its penalty"
        if after.percent != before.percent:
            lost += f", {'up' if after.percent > before.percent else 'down'} from {fixed(before.percent, 2)}%"
        if played.written_off:
            lost += (
                f", with {counted(played.written_off[side], 'hull')} wrecked and {played.armed[side]:,} able to fire"
            )
        incidents = [entry for entry in played.entries if entry.side == side]
        shares = shares_of(causes_between(before, after), incidents, disclosure, partial(self.hulls, side))
        return [f"{lost}.", *share_lines(before.percent, shares)]

    def in_brief(self, turns: Sequence[TurnRecord]) -> Iterator[list[str]]:
        """For each turn from the first, its few lines and its losses, with nothing held back."""
        ledgers = ledgers_by_turn(self._muster, turns)
        for played, before, after in zip(turns, ledgers, ledgers[1:], strict=False):
            lines = self.summary(played)
            for side in (0, 1):
                lost, *causes = self.losses(played, side, before[side], after[side], Disclosure())
                lines += [lost, *(f"  {cause}" for cause in causes)]
            yield lines

    def formation(self, played: TurnRecord) -> Iterator[str]:
        """How many hulls each side had in each position."""
        for label, positions in zip(self.labels, played.positions, strict=True):
            counts = sorted(Counter(position for position in positions if position >= 0).items(), reverse=True)
            yield f"{label}: {', '.join(f'{POSITIONS[position].lower()} {count:,}' for position, count in counts)}."

    def gun(self, volley: Volley) -> str:
        group = self._muster.model(volley.side, volley.firer).groups[volley.group]
        return gun_text(group.kind, volley.factor, is_nuclear=volley.is_nuclear)

    def volleys(self, played: TurnRecord) -> Iterator[str]:
        """A line for each class's like batteries against each class, and then for whatever else happened."""
        alike: dict[tuple[object, ...], list[Volley]] = {}
        for volley in played.volleys:
            firer, target = self._namer(volley.side, volley.firer)[0], self._namer(1 - volley.side, volley.target)[0]
            alike.setdefault((volley.is_breakthrough, volley.side, firer, self.gun(volley), target), []).append(volley)
        for volleys in alike.values():
            first = volleys[0]
            shots, hits, through = (
                sum(getattr(each, name) for each in volleys) for name in ("shots", "hits", "through")
            )
            results = _tallied(str(call_of(played.entries[place])) for volley in volleys for place in volley.entries)
            firers = self.hulls(first.side, (volley.firer for volley in volleys))
            targets = self.hulls(1 - first.side, (volley.target for volley in volleys))
            line = f"{self.labels[first.side]}, {firers}: {shots:,} x {self.gun(first)} at {targets}."
            line += f" {hits:,} hit, {through:,} through{': ' + results if results else ''}."
            yield f"Breakthrough: {line}" if first.is_breakthrough else line
        for side, label in enumerate(self.labels):
            for what, words in ((Harm.VAPORIZED, "vaporized"), (ABANDONED, "abandoned"), (WOKEN, "frozen watch woken")):
                if hulls := [entry.hull for entry in played.entries if (entry.side, entry.what) == (side, what)]:
                    yield f"{label}, {self.hulls(side, hulls)}: {words}."
            if not played.volleys:  # the players threw their own dice
                for hull in dict.fromkeys(entry.hull for entry in played.entries if entry.side == side):
                    its = (entry for entry in played.entries if (entry.side, entry.hull) == (side, hull))
                    yield f"{label}, {self.hulls(side, [hull])}: {_tallied(map(str, map(call_of, its)))}."
            if played.dodging[side]:
                yield f"{label}, {self.hulls(side, played.dodging[side])}: emergency agility."

    def dice(self, played: TurnRecord) -> Iterator[str]:
        """Every throw of a turn, volley by volley, with its modifiers."""
        if played.initiative is not None:
            for side, label in enumerate(self.labels):
                dice = ", then ".join(map(str, played.initiative_dice[side::2]))
                yield f"Initiative, {label}: {dice}, {played.initiative_bonuses[side]:+}"
        for volley in played.volleys:
            firer, target = self.hulls(volley.side, [volley.firer]), self.hulls(1 - volley.side, [volley.target])
            yield f"{self.labels[volley.side]}, {firer}: {self.gun(volley)} at {target}"
            yield from (f"  {_throw_text(throw)}" for throw in volley.throws)
        for side, hull, slot, throw in played.repairs:
            yield f"{self.labels[side]}, {self.hulls(side, [hull])}, {slots.NAMES[slot].lower()}: {_throw_text(throw)}"

    def story(self, turns: Sequence[TurnRecord]) -> Iterator[str]:
        """Every turn's few lines, its losses and its volleys."""
        for number, (played, lines) in enumerate(zip(turns, self.in_brief(turns), strict=True), 1):
            yield f"Turn {number}"
            yield from (f"  {line}" for line in lines)
            if volleys := list(self.volleys(played)):
                yield "  In detail:"
                yield from (f"    {line}" for line in volleys)
            yield ""


def _throw_text(throw: Roll) -> str:
    return f"{throw.purpose}: {', then '.join(map(str, throw.dice))}: {throw.outcome}"


def _tallied(results: Iterable[str]) -> str:
    return ", ".join(f"{result} x{times}" if times > 1 else result for result, times in Counter(results).most_common())
