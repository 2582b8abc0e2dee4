"""A round by post: sending out every table's files, filing what comes back, and playing the turn at every table."""

from collections.abc import Iterator, Sequence
from pathlib import Path, PurePath

from tcs.event import store
from tcs.event.games import TableGame, games_of, open_table
from tcs.event.model import Event, Pairing, Round
from tcs.game import post, referee, reports
from tcs.game.board import entry_of, labels_of
from tcs.game.model import Game, OrderWords
from tcs.game.plans import ready_to_play
from tcs.support.figures import counted, listed
from tcs.support.files import Upload, safe_name
from tcs.support.problems import InputError, Told, refuse


def _with_games_opened(path: Path, number: int | None) -> tuple[Event, Round]:
    """The event, with a game at every table of the round that has no result."""
    with store.changing(path) as event:
        round_ = event.round(number)
        for pairing in (each for each in round_.tables if each.is_open):
            open_table(event, round_, pairing)
    return (event := store.load(path)), event.round(round_.number)


def _files_of(round_: Round, pairing: Pairing, game: Game) -> Iterator[tuple[PurePath, bytes]]:
    """A player's folder is for one turn, and holds the report of the turn before."""
    folder, table = PurePath(f"round-{round_.number}"), f"table-{pairing.table}"
    yield folder / "reports" / f"{table}-turn-{game.turn}.txt", post.as_text(reports.report(game, game.turn, None))
    for side, label in enumerate(labels_of(game)):
        name = f"{safe_name(label)}-{table}{'ab'[side] * (len(set(map(safe_name, labels_of(game)))) == 1)}"
        own = folder / "secret" / ("final" if game.is_over else f"turn-{game.turn + 1}") / name
        yield own / f"{name}-turn-{game.turn}-report.txt", post.as_text(reports.report(game, game.turn, side))
        if not game.is_over:
            yield own / f"{name}-turn-{game.turn + 1}-orders.xlsx", post.orders_workbook(game, side)


def mail(path: Path, number: int | None = None) -> dict[PurePath, bytes]:
    """Every table's public report, and each player's report and orders workbook, by their paths."""
    event, round_ = _with_games_opened(path, number)
    playing = ((pairing, game) for pairing, game in games_of(event, round_, path) if pairing.is_open or game.is_over)
    if not (files := {name: data for each in playing for name, data in _files_of(round_, *each)}):
        raise refuse(
            f"Every table of round {round_.number} has a result, and none had a game.", "There is nothing to post."
        )
    return files


def who_is_awaited(event: Event, round_: Round, path: Path) -> str:
    playing = [(pairing, game) for pairing, game in games_of(event, round_, path) if pairing.is_open]
    silent = [f"{name} (table {pairing.table})" for pairing, game in playing for name in reports.yet_to_answer(game)]
    return f"Not yet answered: {listed(silent)}." if silent else "Everyone has answered." if playing else ""


def _one_answer(game: Game, side: int, uploads: Sequence[Upload]) -> Upload:
    """Of the workbooks for one seat, the one that was filled in. A copy that is as it was posted gives way to it."""
    fleet, by_orders = entry_of(game.players[side]).fleet, dict[str, Upload]()

    def text(words: OrderWords) -> str:
        return repr([sorted(row.items()) for row in words])

    for upload in uploads:
        by_orders.setdefault(text(referee.words_of(post.received_orders(game, side, upload), fleet)), upload)
    unfiled = game.turns[-1].decisions.orders[side] if game.turns else game.standing[side]
    for as_it_was in (unfiled, game.coming_orders(side)):
        if len(by_orders) > 1:
            by_orders.pop(text(as_it_was), None)
    if len(by_orders) > 1:
        message = (
            f"{listed(each.file for each in by_orders.values())} give different orders for {labels_of(game)[side]}."
        )
        raise refuse(message, "Neither was filed. Give the right one alone.")
    return next(iter(by_orders.values()))


def file_orders(path: Path, uploads: Sequence[Upload], number: int | None = None) -> list[Told]:
    """File each returned workbook at its own table, and say who has not answered."""
    round_ = (event := store.load(path)).round(number)
    seats = {post.code_of(game): (pairing, game) for pairing, game in games_of(event, round_, path)}
    answers, told, old = dict[tuple[str, int], list[Upload]](), list[Told](), 0
    for upload in uploads:
        try:
            if not (stamp := post.stamp_in(upload)):
                fix = "Have the player fill in the workbook that was posted, or file it at that table's game."
                raise refuse("This is no orders workbook that tcs posted, so it names no table.", fix, file=upload.file)
            if stamp.code not in seats:
                message = f"These orders are for no game of round {round_.number}."
                raise refuse(message, "Check the round and the event.", file=upload.file)
            if (seat := seats[stamp.code])[0].is_open and stamp.turn > seat[1].turn:
                answers.setdefault((stamp.code, stamp.side), []).append(upload)
            elif len(uploads) == 1:
                message = f"These orders are for turn {stamp.turn}, which table {seat[0].table} has finished with."
                raise refuse(message, "Ask for the latest workbook.", file=upload.file)
            else:
                old += 1
        except InputError as error:
            told.append(error)
    for (code, side), its in sorted(answers.items(), key=lambda item: (seats[item[0][0]][0].slot, item[0][1])):
        try:
            with TableGame(path, seats[code][0].refereed).changing() as game:
                orders = post.received_orders(game, side, _one_answer(game, side, its))
                said = referee.file_orders(game, side, orders)
            told.append(f"Table {seats[code][0].table}: {said}")
        except InputError as error:
            told.append(error)
    told += [f"Passed over {counted(old, 'workbook')} for turns that have been played."] if old else []
    return [*told, who_is_awaited(event := store.load(path), event.round(round_.number), path)]


def play_turn(path: Path, number: int | None = None) -> list[Told]:
    """Play the coming turn at every table that has no result. Each is saved, and files its result, by itself."""
    _, round_ = _with_games_opened(path, number)
    told: list[Told] = []
    for pairing in (each for each in round_.tables if each.is_open):
        try:
            with ready_to_play(home := TableGame(path, pairing.refereed)) as game:
                silent = reports.yet_to_answer(game)
                referee.play_turn(game)
            standing = f" Standing orders applied for {listed(silent)}." if silent else ""
            told += [f"Table {pairing.table}: played turn {game.turn}.{standing}", *home.told]
        except InputError as error:
            told.append(error)
    return told or [f"Every table of round {round_.number} has a result."]
