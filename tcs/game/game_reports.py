"""What happened in a turn, for one player or for anyone."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from tcs.battle.engine_record import ABANDONED, TurnRecord, Volley
from tcs.battle.engine_state import Hull
from tcs.battle.story import Disclosure, ledgers_by_turn, luck_of
from tcs.damage import ability
from tcs.damage.combat_tables import Harm, is_critical
from tcs.fleet.verdict import JSON_FORMAT
from tcs.game import game_file, game_model
from tcs.game.board import IN_FULL, Board, entry_of, labels_of
from tcs.game.game_model import Game, OrderWords, Play
from tcs.game.sight import Sight, in_lines, places
from tcs.paper.style import Style, names_in
from tcs.support.figures import counted, listed, plain
from tcs.support.report_model import Lines, Report, Section
from tcs.workbook.orders import WHICH_SHIPS
from tcs.workbook.orders_sheet import orders_from_words

if TYPE_CHECKING:
    from tcs.paper.renderer import Document

_MOST_CAUSES, _MOST_WASTED, _LEAST_WASTED = 2, 3, 5
_STOPPED_BY = {"hit": "missed", "through configuration": "stopped by the hull's shape"}
_DECISIVE = (Harm.CREW, Harm.SHATTERED)


def _fate(board: Board, side: int, index: int, before: Hull) -> str:
    """What has newly become of a hull, if it is out of the fight."""
    now, build = board.muster.forces[side].hulls[index], board.muster.model(side, index).build
    if before.is_present and not now.is_present:
        return "vaporized"
    if now.is_written_off and not before.is_written_off:
        return "wrecked"
    if now.ready.can_attack or not before.ready.can_attack:
        return ""
    if ability.is_silenced(build, now.state) or now.state.fire_control_out:
        return "silenced"
    return "out of missiles" if ability.missile_turns_left(build, now.state) == 0 else "disarmed"


def _firer(sight: Sight, volley: Volley) -> str:
    return f"{sight.name(volley.side, volley.firer)[0]}'s {sight.teller.gun(volley)}"


def _cause(sight: Sight, record: TurnRecord, volleys: Sequence[Volley]) -> str:
    """Of the volleys at one hull, the one that did most to it."""

    def weight(volley: Volley) -> int:
        kinds = (Harm(record.entries[place].what) for place in volley.entries)
        return sum(100 if kind in _DECISIVE or is_critical(kind) else 1 for kind in kinds)

    return _firer(sight, max(volleys, key=weight)) if any(volley.entries for volley in volleys) else ""


def _put_out(sight: Sight, before: Board, record: TurnRecord, side: int) -> Iterator[str]:
    at_hull: dict[int, list[Volley]] = {}
    for volley in (volley for volley in record.volleys if volley.side != side):
        at_hull.setdefault(volley.target, []).append(volley)
    abandoned = {entry.hull for entry in record.entries if (entry.side, entry.what) == (side, ABANDONED)}
    by_fate: dict[str, list[int]] = {}
    for index, was in enumerate(before.muster.forces[side].hulls):
        fate = "abandoned" if index in abandoned else _fate(sight.board, side, index, was)
        if fate and (sight.level(side, index) == IN_FULL or fate in ("vaporized", "abandoned")):
            by_fate.setdefault(fate, []).append(index)
    for fate, hulls in by_fate.items():
        causes = Counter(filter(None, (_cause(sight, record, at_hull.get(hull, ())) for hull in hulls)))
        by = listed(cause for cause, _ in causes.most_common(_MOST_CAUSES)) if fate != "out of missiles" else ""
        how = f", {'mostly ' if len(causes) > _MOST_CAUSES else ''}by {by}" if by else ""
        yield f"{sight.board.labels[side]}: {sight.teller.hulls(side, hulls)} {fate}{how}."


def _stopped(sight: Sight, volleys: Sequence[Volley]) -> Iterator[str]:
    failed = Counter(
        each.purpose.partition(" on ")[0] for its in volleys for each in its.throws if each.outcome == "no"
    )
    said = [
        f"{count:,} {_STOPPED_BY.get(throw) or throw.replace('through', 'stopped by')}"
        for throw, count in failed.most_common()
    ]
    if harmless := sum(each.outcome == "No effect" for its in volleys for each in its.throws):
        said.append(f"{counted(harmless, 'damage throw')} did nothing against the armor")
    if said:
        yield f"Of the rest of the fire of {sight.board.labels[volleys[0].side]}, {listed(said)}."


def _wasted(sight: Sight, before: Board, volleys: Sequence[Volley]) -> Iterator[str]:
    alike: dict[tuple[str, str], list[Volley]] = {}
    for volley in volleys:
        alike.setdefault((_firer(sight, volley), sight.name(1 - volley.side, volley.target)[0]), []).append(volley)
    idle = Counter(
        {key: sum(each.shots for each in its) for key, its in alike.items() if not any(e.entries for e in its)}
    )
    said = [
        f"{shots:,} shots by {firer} at {target} did nothing"
        for (firer, target), shots in idle.most_common(_MOST_WASTED)
        if shots >= _LEAST_WASTED
    ]
    at_wrecks = (
        each.shots
        for each in volleys
        if before.muster.forces[1 - each.side].hulls[each.target].is_written_off
        and sight.level(1 - each.side, each.target) == IN_FULL
    )
    if shots := sum(at_wrecks):
        said.append(f"{counted(shots, 'shot')} went at hulls that were already wrecked")
    if said:
        yield f"Wasted by {sight.board.labels[volleys[0].side]}: {'; '.join(said)}."


def aftermath(sight: Sight, record: TurnRecord) -> Iterator[str]:
    """The fire, for a reader who may know the classes. `sight` is of the board after the turn."""
    before = sight.board.before
    for side in (0, 1):
        yield from _put_out(sight, before, record, side)
    for side in (0, 1):
        volleys = [volley for volley in record.volleys if volley.side == side]
        yield from (*_stopped(sight, volleys), *_wasted(sight, before, volleys))


def disclosure_of(sight: Sight, side: int, *, is_public: bool) -> Disclosure:
    """The public is told no class, and in a hidden game nothing of any design."""
    hulls = range(len(sight.board.muster.forces[side].hulls))
    unseen = {hull for hull in hulls if sight.level(side, hull) != IN_FULL}
    return Disclosure(not is_public, not (is_public and sight.board.game.hides), unseen)


def losses(sight: Sight, record: TurnRecord, *, is_public: bool = False) -> list[list[str]]:
    """For each side, its loss and then the causes of the turn's change in it."""
    sides = enumerate(zip(sight.board.before.result.sides, sight.board.result.sides, strict=True))
    return [
        sight.teller.losses(record, side, before.ledger, after.ledger, disclosure_of(sight, side, is_public=is_public))
        for side, (before, after) in sides
    ]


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
        f"{row[WHICH_SHIPS]}: {', '.join(f'{label} {cell}' for label, cell in row.items() if label != WHICH_SHIPS)}."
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
        yield f"This turn's seal is {game_model.turn_seal(game, board.play)}."
    else:
        yield f"The opening seal is {game_model.opening_seal(game)}."
    yield from game_file.in_sentences(game)
    if board.is_over:
        yield f"The result's seal is {game_model.result_seal(game)}."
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
        sight.board.levels = game_model.unpacked(play.state)["levels"]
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


def game_paper(report: Report, game: Game, style: Style) -> "Document":
    from tcs.paper.documents import report_paper

    names = [*labels_of(game), *names_in(*(entry_of(player).fleet for player in game.players))]
    return report_paper("report", "Game", [report], style, names)
