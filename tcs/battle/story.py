"""What a recorded battle has come to, with its exact result and hit logs, and each of its turns in words."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import groupby
from math import sqrt
from typing import NamedTuple

from tcs.battle import engine_record
from tcs.battle.engine_record import ABANDONED, GONE, WOKEN, Incident, Luck, Roll, TurnRecord, Volley
from tcs.battle.muster import Muster
from tcs.damage import calls, slots
from tcs.damage.calls import Call, Deed
from tcs.damage.combat_tables import RANGES, TABLE_NAMES, Harm
from tcs.damage.ending import AUTOMATIC, ON_LOSSES, Ending
from tcs.damage.fates import STRANDED
from tcs.damage.hull_damage import HullId
from tcs.damage.ledger import ALREADY_LOST, CAP, DAMAGED, REPAIRED, SAVED, Cause, Ledger, causes_between
from tcs.damage.loss_tables import TITLES
from tcs.damage.match_result import Result, Side, told_apart
from tcs.damage.match_ups import gun_text
from tcs.damage.positions import BATTLE_LINE, POSITIONS
from tcs.damage.victory import with_the_hulks_reading
from tcs.support.figures import counted, fixed, listed, number_ranges, plain

# In the order in which they are told.
_KINDS = {
    "vaporized": "vaporized",
    "abandoned": "abandoned",
    "hulk": "wrecked",
    STRANDED: "stranded",
    SAVED: "saved again",
    DAMAGED: "damaged",
    REPAIRED: "repaired",
}
_SYSTEMS = (*(title.lower() for title in TITLES.values()), CAP)

_DEEDS = {engine_record.ABANDONED: Deed.ABANDONED, engine_record.WOKEN: Deed.WOKEN, engine_record.REPAIRED: Deed.REPAIR}
INCIDENTS = {deed: what for what, deed in _DEEDS.items()}
HitRow = dict[str, str | int]  # a row of a Hits sheet, by label

# It gives what a reader may call a side's hull: a name, and a number to follow it.
Namer = Callable[[int, int], tuple[str, int]]


class Disclosure(NamedTuple):
    """What a reader may be told of one fleet."""

    has_names: bool = True  # of its hulls; or else they are only counted
    has_details: bool = True  # which systems were hit, and why a hull cannot get away
    unseen: Collection[int] = ()  # the hulls that the reader has not seen in full


class Share(NamedTuple):
    """One line of the story."""

    words: str
    points: Fraction
    parts: Sequence[tuple[str, Fraction]] = ()  # by system; they add up to the points


def _total(causes: Iterable[Cause]) -> Fraction:
    return sum((cause.points for cause in causes), Fraction(0))


def _by_system(causes: Sequence[Cause]) -> list[tuple[str, Fraction]]:
    systems = sorted({cause.detail for cause in causes}, key=_SYSTEMS.index)
    return [(system, _total(cause for cause in causes if cause.detail == system)) for system in systems]


def _seen_to_happen(incidents: Iterable[Incident]) -> Counter[str]:
    """How many hulls anyone could see being hit, vaporized, abandoned or repaired."""
    words = {
        Harm.VAPORIZED.value: "vaporized",
        engine_record.ABANDONED: "abandoned",
        engine_record.REPAIRED: "repaired",
    }
    happened = {(each.hull, words.get(each.what, "hit")) for each in incidents if each.what != engine_record.WOKEN}
    return Counter(word for hull, word in happened if word != "hit" or (hull, "vaporized") not in happened)


def _of_the_unseen(points: Fraction, incidents: Iterable[Incident]) -> list[Share]:
    """One figure for them all, in words that depend only on what anyone could see."""
    if happened := _seen_to_happen(incidents):
        counts = ", ".join(f"{count:,} {word}" for word, count in sorted(happened.items()))
        return [Share(f"hulls not yet identified ({counts}), with any stranding among them", points)]
    if points:
        return [Share(f"hulls not yet identified, {_KINDS[STRANDED if points > 0 else SAVED]}", points)]
    return []


def shares_of(
    causes: Sequence[Cause],
    incidents: Sequence[Incident],
    disclosure: Disclosure,
    named: Callable[[Iterable[int]], str],
) -> list[Share]:
    """Like causes together, with every point in one share. `incidents` are this fleet's in the turn."""
    alike: dict[tuple[str, str], list[Cause]] = {}
    for cause in causes:
        if cause.hull not in disclosure.unseen:
            has_a_reason = disclosure.has_details and cause.kind not in (DAMAGED, REPAIRED)
            reason = cause.detail if has_a_reason or cause.detail == ALREADY_LOST else ""
            alike.setdefault((cause.kind, reason), []).append(cause)
    shares = []
    for kind, reason in sorted(alike, key=lambda key: (list(_KINDS).index(key[0]), key[1])):
        its = alike[kind, reason]
        hulls = sorted({cause.hull for cause in its})
        who = named(hulls) if disclosure.has_names else counted(len(hulls), "hull")
        words = f"{who} {_KINDS[kind]}" + (f" ({reason})" if reason else "")
        has_parts = disclosure.has_details and kind in (DAMAGED, REPAIRED)
        shares.append(Share(words, _total(its), _by_system(its) if has_parts else ()))
    unseen_points = _total(cause for cause in causes if cause.hull in disclosure.unseen)
    return shares + _of_the_unseen(unseen_points, (each for each in incidents if each.hull in disclosure.unseen))


def _step(start: Fraction, points: Fraction) -> str:
    """Points as the difference of two rounded running totals, so that the figures add up as they are printed."""
    first, last = (Fraction(str(plain(total, 2))) for total in (start, start + points))
    return ("-" if points < 0 else "+") + fixed(abs(last - first), 2)


def share_lines(percent_before: Fraction, shares: Sequence[Share]) -> list[str]:
    """As in "+2.50: Tor 2 stranded (jump drive out and no berth)."."""
    lines, so_far = [], percent_before
    for share in shares:
        parts, within = [], so_far
        for system, points in share.parts:
            if Fraction(step := _step(within, points)):
                parts.append(f"{system} {step}")
            within += points
        by_system = f" ({', '.join(parts)})" if parts else ""
        lines.append(f"{_step(so_far, share.points)}: {share.words}{by_system}.")
        so_far += share.points
    return lines


def ending_of(muster: Muster) -> Ending | None:
    """How the battle ended, or None while it goes on."""
    if not muster.battle.is_over:
        return None
    return Ending(AUTOMATIC, muster.battle.winner) if muster.battle.is_automatic else ON_LOSSES


def exact_result(muster: Muster, ending: Ending | None = None) -> Result:
    """The result by the exact scorer, as it would be if the battle ended now. `ending` is for a concession."""
    sides = [
        Side(each.verdict, muster.damage(side), penalty=each.penalty, waiver=each.waiver, label=each.label)
        for side, each in enumerate(muster.combatants)
    ]
    result = Result(sides, ending or ending_of(muster))
    return with_the_hulks_reading(result) if muster.battle.is_over else result


def call_of(entry: Incident) -> Call:
    """An entry as it would be called out."""
    return Call(_DEEDS.get(entry.what) or Harm(entry.what), entry.size)


def hit_rows(turns: Sequence[TurnRecord], side: int, hull_ids: Sequence[HullId]) -> Iterator[HitRow]:
    """One side's Hits sheet: each turn's positions, and then its results hull by hull."""
    for number, played in enumerate(turns, 1):
        places: dict[tuple[str, int], list[int]] = {}
        for (name, hull), position in zip(hull_ids, played.positions[side], strict=True):
            if position != GONE:
                places.setdefault((name, position), []).append(hull)
        for (name, position), hulls in places.items():
            where = (
                {"Result": Deed.IN_LINE.value} if position == BATTLE_LINE else {"Position": POSITIONS[position].lower()}
            )
            yield {"Turn": number, "Ship": f"{name} {number_ranges(hulls)}", **where}
        entries = sorted((entry for entry in played.entries if entry.side == side), key=lambda entry: entry.hull)
        for entry, alike in groupby(entries):
            name, hull = hull_ids[entry.hull]
            row: HitRow = {"Turn": number, "Ship": f"{name} {hull}", "Result": str(call_of(entry))}
            if entry.slot != slots.NO_SLOT:
                row["System"] = slots.NAMES[entry.slot].lower()
            if entry.what == Harm.COMPUTER:
                row["Table"] = TABLE_NAMES[entry.table]
            times = len(list(alike))
            yield from (
                row | ({"Times": min(times - done, 1_000)} if times > 1 else {}) for done in range(0, times, 1_000)
            )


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
            calls.carry_out(build, state, call_of(entry)._replace(table=entry.table), entry.slot, again.battle.rules)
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
