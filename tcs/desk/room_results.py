"""A table's result in the room: the figures that both players see, their two confirmations, and a dispute."""

import time
from collections.abc import Iterator
from typing import NamedTuple

from tcs.damage.ending import LOSSES
from tcs.damage.match_result import Result
from tcs.desk import event_grids
from tcs.desk.desk_folder import Desk
from tcs.desk.match import Match, load, save
from tcs.desk.records import key_of
from tcs.event import results
from tcs.event.event_model import Event, Pairing, Round
from tcs.support.figures import counted, listed
from tcs.support.problems import InputError, refuse
from tcs.support.text import one_line

LONGEST_DISPUTE = 300
_NO_REASON = "No reason was given."


class TableResult:
    """What two players may know of their table's result. Nothing here names a class or a hull."""

    def __init__(self, match: Match, game: Pairing) -> None:
        assert match.table is not None
        self.match, self.game, self.table = match, game, match.table
        self._sides = [grid.side() for grid in match.grids]
        scored = [side for side in self._sides if side]
        self.figures = Result(scored) if len(scored) == len(self._sides) else None
        found = match.decided(scored) if self.figures else None
        self.result = found if isinstance(found, Result) else None
        self._refusal = found if isinstance(found, InputError) else None

    @property
    def obstacle(self) -> str:
        """Why there is no result to confirm; blank if there is one."""
        if self._refusal is None:
            return "" if self.result else "A cell that was typed at the desk is wrong. Ask the organiser to mend it."
        if all(side and side.admits not in (None, LOSSES) for side in self._sides):
            return 'Both of you have said that you lost. One must change that, under "How it ended".'
        if self._refusal.problems[0].remedy is None:
            return 'One fleet has no hull left that can fire, so the losses cannot decide. Change "How it ended".'
        return (
            'The records do not settle whether this was an automatic victory. Under "How it ended", either the loser '
            "says so, or both of you say that the losses decide."
        )

    @property
    def key(self) -> str:
        """That of these very figures. Any change to either record makes another."""
        return key_of(
            self.match.version, self.result and (self.result.steps(), self.result.headline), self.table.result
        )

    def has_confirmed(self, side: int) -> bool:
        return self.table.confirmed[side] == self.key

    @property
    def is_filed(self) -> bool:
        """Whether these figures are the result that the event has."""
        return self.result is not None and event_grids.is_as_filed(self.result, self.game)

    @property
    def is_the_players(self) -> bool:
        """Whether the players may file it. They can correct what they filed, but not what the organiser did."""
        return self.game.outcome is None or self.game.outcome.number == self.table.agreed

    @property
    def is_blank(self) -> bool:
        return not (self.match.ending or any(side and (side.damage or side.admits) for side in self._sides))

    @property
    def disputes(self) -> list[str]:
        sides = zip(self.game.entrants, self.table.disputes, strict=True)
        return [f'{entrant.name} disputes it: "{why}"' for entrant, why in sides if why]

    @property
    def displacements(self) -> list[str]:
        sides = zip(self.game.entrants, self.table.displaced, strict=True)
        said = "A damage workbook given at the desk stands for the taps of {}, which come back if the table is cleared."
        return [said.format(entrant.name) for entrant, displaced in sides if displaced]

    def confirm(self, desk: Desk, side: int, key: str) -> str:
        """Take one player's word on the figures with this key, and file them if the other has given it too.

        Gives the reason if it is not taken.
        """
        if not self.is_filed:
            if not self.is_the_players:
                return "The organiser has filed this table's result."
            if self.result is None or key != self.key:
                return "The figures have changed, so nothing was confirmed."
            self.table.confirmed[side] = key
        self.table.disputes[side] = ""
        if self.result and not self.is_filed and self.has_confirmed(1 - side):
            self._file(desk, self.result)
        save(desk, self.match)
        return ""

    def _file(self, desk: Desk, result: Result) -> None:
        try:
            with event_grids.being_filed(desk, self.match) as filing:
                outcome = filing.game.outcome
                filing.file(results.Consent(correct=outcome is not None and outcome.number == self.table.agreed))
                outcome = filing.game.outcome
                if not (outcome and event_grids.is_as_filed(result, filing.game)):
                    raise refuse("The event would file other figures than those confirmed.", "")
                if outcome.counted != result.lost_percent:
                    raise refuse("A penalty has changed since the figures were confirmed.", "")
                filing.event.note(f"Table {filing.game.table}: both players confirmed that on their phones.")
                self.table.agreed = outcome.number
        except InputError as error:
            # What is wrong may name the other player's hulls, so only the organiser is told.
            self.table.confirmed, self.table.fault = ["", ""], str(error)
        else:
            self.table.fault = ""

    def dispute(self, desk: Desk, side: int, why: str | None) -> None:
        """Call the organiser, or with None withdraw the call."""
        self.table.disputes[side] = "" if why is None else one_line(why)[:LONGEST_DISPUTE] or _NO_REASON
        self.table.confirmed[side] = ""
        save(desk, self.match)


class TableState(NamedTuple):
    """One line of the organiser's view of the room."""

    game: Pairing
    words: str
    needs_the_organiser: bool = False


def _state_of(table: TableResult) -> TableState:
    game, grids = table.game, table.match.grids
    if table.disputes:
        return TableState(game, " ".join([*table.disputes, f"Filed: {game.summary}." * bool(game.outcome)]), True)
    if table.table.fault and not game.outcome:
        return TableState(game, f"Both confirmed, but it could not be filed. {table.table.fault}", True)
    if game.outcome:
        whose = "Filed by the players" if table.is_the_players else "Filed"
        has_changed = table.is_the_players and not table.is_filed
        return TableState(game, f"{whose}: {game.summary}.{' A record has changed since.' * has_changed}", has_changed)
    if table.is_blank:
        return TableState(game, "No damage yet.")
    lost = f"lost {' and '.join(table.figures.shown_percents)}" if table.figures else "a cell of the grid is wrong"
    confirmed = [entrant.name for side, entrant in enumerate(game.entrants) if table.has_confirmed(side)]
    waiting = f" Confirmed by {listed(confirmed)} only." if confirmed else ""
    said = [f"Turn {max(grid.turn for grid in grids)}, {lost}.{waiting}", *table.displacements]
    return TableState(game, " ".join(said), table.figures is None)


def table_states(
    desk: Desk, event_key: str, event: Event, round_: Round, games: dict[int, str]
) -> Iterator[TableState]:
    """How each table of a round stands. `games` has the state of each refereed game, by table."""
    for game in round_.tables:
        key = event_grids.key_of_grid(desk, event_key, event, round_, game)
        if game.table in games:
            yield TableState(game, f"Refereed by tcs. {games[game.table]}.")
        elif key in desk.matches:
            yield _state_of(TableResult(event_grids.follow(load(desk, key), event_key, round_, game), game))
        else:
            yield TableState(game, f"Filed: {game.summary}." if game.outcome else "No damage yet.")


def disputed_tables(desk: Desk, event_key: str, event: Event) -> list[int]:
    """The latest round's tables at which a player has called the organiser. No workbook is opened."""
    found = []
    for game in event.round().tables if event.published else ():
        key = event_grids.key_of_grid(desk, event_key, event, event.round(), game)
        table = desk.matches.read(key)["event"] if key in desk.matches else {}
        is_settled = game.outcome is not None and game.outcome.number != table.get("result")
        if any(table.get("disputes", ())) and not is_settled:
            found.append(game.table or 0)
    return found


def heard_from(seen: float | None) -> str:
    """When a player's phone last asked the room for anything, in words."""
    if seen is None:
        return "no phone yet"
    minutes = int(time.time() - seen) // 60
    return f"phone silent for {counted(minutes, 'minute')}" if minutes else "phone connected"
