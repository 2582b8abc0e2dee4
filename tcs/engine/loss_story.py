"""The causes of a turn's change in one fleet's percentage lost, in words, as far as a reader may know them."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

from tcs.combat.results import Harm
from tcs.engine import record
from tcs.engine.record import Incident
from tcs.scoring.causes import ALREADY_LOST, CAP, DAMAGED, REPAIRED, SAVED, Cause
from tcs.scoring.fates import STRANDED
from tcs.scoring.tables import TITLES
from tcs.support.figures import counted, fixed, plain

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
    words = {Harm.VAPORIZED.value: "vaporized", record.ABANDONED: "abandoned", record.REPAIRED: "repaired"}
    happened = {(each.hull, words.get(each.what, "hit")) for each in incidents if each.what != record.WOKEN}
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
