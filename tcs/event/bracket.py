"""The elimination bracket, drawn."""

from collections.abc import Iterator

from tcs.event.model import ELIMINATION, Event
from tcs.printing.drawing import LINE_HEIGHT, SMALLEST_TEXT, Line, Mark, Strokes, Text, fit
from tcs.printing.names import short_form

ROUNDS_ON_A_PAGE = 5


def columns(event: Event) -> list[list[str]]:
    """The names in each round's seats, and last the winner's."""
    rounds = event.stage(ELIMINATION)
    seats = 2 << rounds[0].games[-1].slot.bit_length()
    first = {2 * game.slot + side: e for game in rounds[0].games for side, e in enumerate(game.entrants)}
    found = [[first[place].name if place in first else "" for place in range(seats)]]
    origin = {entrant: place for place, entrant in first.items()}
    while len(found[-1]) > 1:
        found.append([""] * (len(found[-1]) // 2))
    for game in (game for round_ in rounds for game in round_.games):
        if not all(entrant in origin for entrant in game.entrants):
            continue
        # Two entrants meet in the column where their paths join, however many rounds of byes were skipped.
        places = [origin[entrant] for entrant in game.entrants]
        level = (places[0] ^ places[-1]).bit_length()
        for entrant, place in zip(game.entrants, places, strict=True):
            reached = level + 1 if game.goes_on is entrant else level
            for column in range(1, max(reached, 2) if game.is_bye else reached):
                found[column][place >> column] = entrant.name
    found[0] = [name or "(bye)" for name in found[0]]
    return found


def pages(event: Event, width: float, height: float) -> Iterator[list[Mark]]:
    """Each page's drawing of the bracket. A bracket of over 32 is drawn in parts, and then its last rounds."""
    every = columns(event)
    for start in range(0, len(every) - 1, ROUNDS_ON_A_PAGE):
        some = every[start : start + ROUNDS_ON_A_PAGE + 1]
        for part in range(parts := len(some[-1])):
            share = [column[part * len(column) // parts : (part + 1) * len(column) // parts] for column in some]
            yield list(_draw(share, width, height))


def _draw(names: list[list[str]], width: float, height: float) -> Iterator[Mark]:
    across, lines = width / len(names), list[Line]()
    for level, column in enumerate(names):
        x, step = level * across, height / len(column)
        for place, name in enumerate(column):
            y = (place + 0.5) * step + 3
            lines.append(((x, y), (x + across, y)))
            if place % 2:
                lines.append(((x + across, y - step), (x + across, y)))
            printed = short_form(name)
            size, words = fit(printed, across - 2, min(step - 1.5, 9), 4) or (SMALLEST_TEXT, [printed])
            for above, line in enumerate(reversed(words) if name else ()):
                yield Text(x + 1, y - 1 - above * size * LINE_HEIGHT, size, line, anchor="start")
    yield Strokes(tuple(lines), 0.25)
