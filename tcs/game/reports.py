"""What happened in a turn, for one player or for anyone."""

from collections.abc import Iterator
from typing import Any

from tcs.captains.orders import SHIPS
from tcs.engine.story import ledgers_by_turn, luck_of
from tcs.game import history, recording, seals
from tcs.game.aftermath import aftermath, disclosure_of, losses
from tcs.game.board import Board, entry_of, labels_of
from tcs.game.model import Game, OrderWords, Play
from tcs.game.places import in_lines, places
from tcs.game.sight import Sight
from tcs.legality.verdict import JSON_FORMAT
from tcs.reports.model import Lines, Report, Section
from tcs.support.figures import counted, listed, plain
from tcs.workbook.orders.reader import orders_from_words


def _section(title: str, lines: list[str]) -> Section:
    return Section(title, [Lines(lines)])


def turn_title(game: Game, turn: int) -> str:
    """As in "Turn 3 of 30"."""
    return f"Turn {turn}" + (f" of {game.scenario.turn_limit}" if game.scenario.turn_limit else "")


def standing_lines(board: Board) -> list[str]:
    """Both losses, and who has won or would."""
    sides, terms = zip(board.labels, board.result.shown_percents, board.result.sides, strict=True), board.game.terms
    lost = listed(f"{label} {text}{' with its penalty' if side.penalty else ''}" for label, text, side in sides)
    if terms and terms.overruled_by:
        return [f"Lost in the game: {lost}.", f"The event has another result, which stands: {terms.overruled_by}."]
    return [f"Lost: {lost}.", f"{board.headline}.", *filter(None, [board.why_it_is_over])]


def state_in_words(game: Game) -> str:
    """A game's turn and what it waits for, in a line."""
    if game.is_over:
        return f"Over at turn {game.turn}: {Board.latest(game).headline}"
    title = turn_title(game, game.turn + 1)
    if game.open_turn:
        return f"{title} has begun"
    return f"{title}: " + (
        f"no orders yet from {listed(silent)}" if (silent := yet_to_answer(game)) else "ready to play"
    )


def yet_to_answer(game: Game) -> list[str]:
    sides = zip(labels_of(game), game.filed, game.players, strict=True)
    return [label for label, filed, player in sides if filed is None and not player.is_computer]


def luck_lines(board: Board) -> Iterator[str]:
    turns = [play.outline for play in board.turns_so_far()]
    for side, label in enumerate(board.labels):
        if readings := luck_of(turns, side):
            yield f"{label}: {'; '.join(map(str, readings))}."


def _luck_in_a_line(board: Board) -> list[str]:
    turns = [play.outline for play in board.turns_so_far()]
    luck = [(label, luck_of(turns, side)) for side, label in enumerate(board.labels)]
    said = [f"{label} {max(its, key=lambda each: abs(each.deviations)).word}" for label, its in luck if its]
    return [f"Luck so far: {', '.join(said)}."] if said else []


def orders_lines(words: OrderWords) -> list[str]:
    said = [
        f"{row[SHIPS]}: {', '.join(f'{label} {cell}' for label, cell in row.items() if label != SHIPS)}."
        for row in words
    ]
    return said or ["The captain decides everything."]


def opening_lines(board: Board) -> Iterator[str]:
    scenario = board.game.scenario
    yield f"Scenario {scenario.title}: {scenario.limits}."
    yield f"Enemy hulls are {'hidden until they come to the line and fire' if board.game.hides else 'in plain sight'}."
    for label, contender in zip(board.labels, board.muster.combatants, strict=True):
        about = f"{counted(contender.fleet.hulls, 'hull')}, fingerprint {contender.fleet.fingerprint}"
        yield f"{label}: {about}, {contender.verdict.word.lower()}{', already damaged' if contender.damage else ''}."


def _proof(board: Board) -> Iterator[str]:
    """The seed's hash is in the first report, and again only if the seed has changed."""
    game = board.game
    if not board.play or game.seeds[1:]:
        yield f"The seed's SHA-256 is {game.commitment}."
    if len(game.seeds) > 1:
        yield "It is a new one, since an ending that showed the last was taken back."
    if board.play:
        yield f"This turn's seal is {seals.turn_seal(game, board.play)}."
    else:
        yield f"The opening seal is {seals.opening_seal(game)}."
    yield from history.in_sentences(game)
    if board.is_over:
        yield f"The result's seal is {seals.result_seal(game)}."
        seeds = f"seeds were {listed(game.seeds)}" if game.seeds[1:] else f"seed was {game.seeds[0]}"
        yield f"The {seeds}. Anyone with the game's file can verify it."


def _passed_over(board: Board, play: Play, reader: int) -> list[str]:
    """A line for each target in a turn's orders that the reader could not see when it began."""
    sight = Sight(board.before, reader)
    orders = orders_from_words(play.decisions.orders[reader], entry_of(board.game.players[reader]).fleet, "")
    return [f"{stray.message} It was passed over." for stray in sight.aimed(orders)[1]]


def report(game: Game, turn: int, reader: int | None, *, with_dice: bool = False) -> Report:
    """One turn's report, or with turn 0 the first. With no `reader` it is public, and names no class."""
    board = Board(game, play := game.play_of(turn))
    sight, record = Sight(board, reader), play and play.whole()
    sections = [_section("The fleets", list(opening_lines(board)))]
    if play and record:
        silent = [label for label, filed in zip(board.labels, play.decisions.were_filed, strict=True) if not filed]
        told = aftermath(sight, record) if reader is not None else ()
        lines = [*sight.teller.summary(record), *told, *sight.teller.formation(record)]
        lines += [f"Standing orders applied for {listed(silent)}."] if silent else []
        by_side = zip(board.labels, losses(sight, record, is_public=reader is None), strict=True)
        sections = [_section("The turn", lines), *(_section(f"The losses of {label}", its) for label, its in by_side)]
    sections.append(_section("Where it stands", standing_lines(board)))
    if reader is not None:
        sections.append(_section("Luck so far", list(luck_lines(board))))
        if play and record:
            orders = orders_lines(play.decisions.orders[reader]) + _passed_over(board, play, reader)
            sections.append(_section("Your orders were", orders))
            sections.append(_section("The fire", list(sight.teller.volleys(record))))
            sections.append(_section("Every die", list(sight.teller.dice(record)) if with_dice else []))
        sections.append(_section("Your fleet", list(in_lines(places(sight, reader)))))
        sections.append(_section("Which contact is which of your hulls", sight.own_contacts()))
        sections.append(_section("The enemy", list(in_lines(places(sight, 1 - reader)))))
        sections.append(_section("Proof", list(_proof(board))))
    else:
        sections.append(_section("For the record", [*_luck_in_a_line(board), " ".join(_proof(board))]))
    title = f"{' against '.join(board.labels)}: {turn_title(game, turn).lower() if turn else 'the start'}"
    readers = "Public report" if reader is None else f"Private report for {board.labels[reader]}"
    return Report(title, readers, [section for section in sections if section.lines])


def turns_in_brief(game: Game) -> Iterator[tuple[Play, list[str]]]:
    """The fire and the losses of each turn, as its public report gives them. One board serves for all, to be quick."""
    sight, records = Sight(Board(game, None), None), [play.whole() for play in game.turns]
    ledgers = ledgers_by_turn(sight.board.muster, records)
    for play, record, before, after in zip(game.turns, records, ledgers, ledgers[1:], strict=False):
        sight.board.levels = recording.unpacked(play.state)["levels"]
        lines = sight.teller.summary(record)
        for side in (0, 1):
            disclosure = disclosure_of(sight, side, is_public=True)
            lines += sight.teller.losses(record, side, before[side], after[side], disclosure)
        yield play, lines


def status_json(game: Game) -> dict[str, Any]:
    """What `tcs game status --json` prints. Until the game is over it has no outcome and no winner."""
    result = Board.latest(game).result
    fleets = [
        {"name": entry_of(player).name, "lost_percent": plain(lost), "has_filed_orders": filed is not None}
        for player, lost, filed in zip(game.players, result.lost_percent, game.filed, strict=True)
    ]
    return {
        "format": JSON_FORMAT,
        "turn": game.turn,
        "over": game.is_over,
        "outcome": result.outcome if game.is_over else None,
        "winner_index": result.winner_index if game.is_over else None,
        "leader_index": result.winner_index,
        "fleets": fleets,
    }
