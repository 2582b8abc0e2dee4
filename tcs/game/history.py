"""What the players did to a game's turns: which they took back, and which they corrected.

A correction plays its turn and every later one again. Those replays are tcs's doing, and are not counted.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from tcs.game.model import Correction, Game, Play
from tcs.support.figures import counted, listed


def taken_back(game: Game) -> list[Play]:
    """The turns that were played and then taken back."""
    replaced = {place for correction in game.corrections for place in correction.replaced}
    return [play for place, play in enumerate(game.plays) if play.is_taken_back and place not in replaced]


def in_counts(game: Game) -> list[str]:
    """As in "1 taken back" and "2 corrections"."""
    said = [f"{len(taken_back(game)):,} taken back"] if taken_back(game) else []
    return said + ([counted(len(game.corrections), "correction")] if game.corrections else [])


def in_sentences(game: Game) -> Iterator[str]:
    if plays := taken_back(game):
        yield f"Played and taken back: {listed(f'turn {play.turn}' for play in plays)}."
    if times := Counter(correction.turn for correction in game.corrections):
        turns = (f"turn {turn}" + (f" ({count} times)" if count > 1 else "") for turn, count in sorted(times.items()))
        yield f"Typed results were corrected in {listed(turns)}."


def what_became_of(game: Game, place: int) -> str:
    """Why one of a game's plays no longer stands; blank if it does."""
    for correction in game.corrections:
        if place in correction.replaced:
            return f"as it was before turn {correction.turn} was corrected"
    return "taken back" if game.plays[place].is_taken_back else ""


def _lines(play: Play) -> list[tuple[int, str]] | None:
    calls = play.decisions.calls
    return None if calls is None else [(line.side, line.text) for line in calls]


def _is_reworked(old: Play, new: Play, *, is_corrected: bool) -> bool:
    """Whether a correction could have made one play of the other. Only the corrected turn may have other lines."""
    was, now = ((play.turn, play.decisions.orders, play.decisions.range, play.seed) for play in (old, new))
    lines_fit = None not in (_lines(old), _lines(new)) if is_corrected else _lines(old) == _lines(new)
    return old.is_taken_back and was == now and lines_fit


def _reworked(old: Sequence[Play], new: Sequence[Play]) -> int:
    """How many of the old turns the new ones begin by playing again, as a correction of the first would."""
    count = 0
    while count < min(len(old), len(new)) and _is_reworked(old[count], new[count], is_corrected=count == 0):
        count += 1
    return count


def is_borne_out(game: Game, correction: Correction) -> bool:
    """Whether the plays show a correction, so that no take-back can be passed off as one."""
    if not correction.made or not {*correction.replaced, *correction.made} <= set(range(len(game.plays))):
        return False
    old, new = ([game.plays[place] for place in places] for places in (correction.replaced, correction.made))
    is_whole = len(new) == len(old) or new[-1].ends_the_game
    return is_whole and new[0].turn == correction.turn and _reworked(old, new) == len(new)


def corrections_among(plays: Sequence[Play]) -> list[Correction]:
    """Those of a game that stored none: each typed turn that was played again with other lines, and all after it."""
    found: list[Correction] = []
    standing: list[int] = []  # the places of the turns that stood when each was played
    for place, play in enumerate(plays):
        old = standing[play.turn - 1 :]
        standing[play.turn - 1 :] = [place]
        count = _reworked([plays[each] for each in old], plays[place:])
        if count and play.engine > 1 and play.decisions.calls != plays[old[0]].decisions.calls:
            made = list(range(place, place + count))
            found.append(Correction(play.turn, old if plays[made[-1]].ends_the_game else old[:count], made))
    return found
