"""tcs game"""

from pathlib import Path, PurePath

import click

from tcs.api import orders_choice
from tcs.cli import terminal
from tcs.cli.event_basics import tell
from tcs.cli.options import OUTPUT, PATH, force_option, guard, json_option, scenario_option, write, write_together
from tcs.cli.print_commands import folder_option, kit_options, print_all
from tcs.cli.terminal import paragraph, say
from tcs.event.event_games import home_of
from tcs.fleet.scenario import Scenario
from tcs.game import game_file, game_post, game_reports, referee, verification
from tcs.game.board import Board
from tcs.game.deciders import ready_to_play
from tcs.game.game_model import Game, Player
from tcs.game.referee import play_to_the_end
from tcs.paper.style import Style
from tcs.support.figures import counted
from tcs.support.files import read_bytes, set_aside
from tcs.support.problems import gather, refuse
from tcs.support.report_model import BAD, DOUBT, GOOD, STRONG, Report
from tcs.workbook.entry import agreed_scenario, read_entry

_GUESSABLE_SEED = 10**15
_game_argument = click.argument("file", metavar="GAME", type=PATH)
_side_argument = click.argument(
    "side", metavar="a|b", type=click.Choice(["a", "b"], case_sensitive=False), callback=lambda _, __, s: "ab".index(s)
)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


game_command = _Commands("game", help="Referee one game, at a table or by post. GAME is its file.")


def _print_report(report: Report) -> None:
    for line in report.text.splitlines():
        say(line)


def _print_public_report(game: Game) -> None:
    _print_report(game_reports.report(game, game.turn, None))


@game_command.command("new")
@_game_argument
@click.argument("a", type=PATH)
@click.argument("b", type=PATH)
@scenario_option
@click.option("--seed", metavar="N", type=click.IntRange(0), help="By default it is random, and too long to guess.")
@click.option("--hidden", is_flag=True, help="Show enemy hulls only as they come to the line and fire.")
def new(file: Path, a: Path, b: Path, scenario: Scenario | None, seed: int | None, hidden: bool) -> None:
    """Start a game, and print its first public report."""
    entries = gather(read_entry, (a, b))
    players = [Player(path.name, read_bytes(path)) for path in (a, b)]
    game_file.create(file, game := referee.new_game(players, scenario or agreed_scenario(entries), seed, hides=hidden))
    _print_public_report(game)
    for note in (note for contender in Board(game, None).muster.combatants for note in contender.notes):
        paragraph(note, style=DOUBT, errors=True)
    if game.seeds[0] < _GUESSABLE_SEED:
        paragraph("A player could find so short a seed from its hash.", style=DOUBT, errors=True)


@game_command.command("orders")
@_game_argument
@_side_argument
@click.argument("choice", metavar="FILE")
@click.option("--standing", is_flag=True, help="Keep them for every later turn in which this side files nothing.")
def orders(file: Path, side: int, choice: str, standing: bool) -> None:
    """File a side's orders for the coming turn.

    FILE has an Orders sheet, or is the name of stock orders.
    """
    given = orders_choice(choice)
    with (home := home_of(file)).changing() as game:
        told = referee.file_orders(game, side, game_post.received_orders(game, side, given), as_standing=standing)
    tell([told, *home.told])


@game_command.command("turn")
@_game_argument
@click.option("--to-end", is_flag=True, help="Play every turn that is left.")
def turn(file: Path, to_end: bool) -> int:
    """Play the coming turn, and print its public report.

    A side that filed nothing uses its standing orders.
    """
    home = home_of(file)
    if to_end:
        referee.refuse_if_over(game := home.load())
        first = game.turn + 1
        play_to_the_end(home, lambda number: terminal.show_progress(f"Turn {number}"))
        terminal.show_progress("")
    else:
        with ready_to_play(home) as game:
            referee.play_turn(game)
        first = game.turn
    _print_public_report(game := home.load())
    return tell([*referee.kept_lines_passed_over(game, first), *home.told])


@game_command.command("status")
@_game_argument
@json_option
def status(file: Path, as_json: bool) -> None:
    """Say where a game stands."""
    game = home_of(file).load()
    if as_json:
        terminal.print_json(game_reports.status_json(game))
        return
    board = Board.latest(game)
    played = f"{game_reports.turn_title(game, game.turn)} has been played" if game.turn else "No turn has been played"
    say((" against ".join(board.labels), STRONG), f". {played}.")
    for line in game_reports.standing_lines(board):
        paragraph(line)
    for label, filed in zip(board.labels, game.filed, strict=True) if not game.is_over else ():
        say(f"{label} has {'not ' if filed is None else ''}filed orders for turn {game.turn + 1}.")
    if kept := game.kept_lines(game.turn + 1):
        say(f"Kept for turn {game.turn + 1}, and not in its log: {counted(len(kept), 'typed line')}.")


@game_command.command("undo")
@_game_argument
def undo(file: Path) -> None:
    """Take back the last turn, or a concession."""
    with (home := home_of(file)).changing() as game:
        told = referee.undo(game)
    tell([told, *home.told])


@game_command.command("concede")
@_game_argument
@_side_argument
def concede(file: Path, side: int) -> int:
    """End the game, with this side giving up."""
    with (home := home_of(file)).changing() as game:
        told = referee.concede(game, side)
    return tell([told, *home.told])


@game_command.command("report")
@_game_argument
@click.option("--turn", "number", metavar="N", type=int, help="An earlier turn than the last. 0 is the start.")
@click.option(
    "--for",
    "readers",
    type=click.Choice(["a", "b", "public"], case_sensitive=False),
    default="public",
    help="Whom it is for (public, which names no class).",
)
@click.option("--dice", "with_dice", is_flag=True, help="Add every die, with its modifiers, to a private report.")
@click.option(
    "-o", "--output", metavar="FILE", type=OUTPUT, help="Text, a .pdf, or an .xlsx with the next turn's orders."
)
@force_option
@kit_options
def report(file: Path, number: int | None, readers: str, with_dice: bool, output: Path | None, style: Style) -> None:
    """Say what happened in a turn."""
    game, reader = home_of(file).load(), None if readers == "public" else "ab".index(readers)
    suffix = output.suffix.lower() if output else ""
    if reader is None and (with_dice or suffix == ".xlsx"):
        raise refuse("That would give away the designs, so it is not public.", "Add --for a or --for b.")
    if suffix == ".xlsx" and number not in (None, game.turn):
        raise refuse("An orders workbook is for the coming turn.", "Leave out --turn.")
    found = game_reports.report(game, game.turn if number is None else number, reader, with_dice=with_dice)
    if output is None:
        _print_report(found)
        return
    guard(output)
    if suffix == ".pdf":
        from tcs.game.game_reports import game_paper
        from tcs.paper.renderer import File

        print_all([File(PurePath(output.name), game_paper(found, game, style))], output.parent)
        return
    is_workbook = suffix == ".xlsx" and reader is not None
    write(output, game_post.orders_workbook(game, reader or 0) if is_workbook else game_post.as_text(found))
    say(f"Wrote {output}")


@game_command.command("post")
@_game_argument
@folder_option
def post_(file: Path, output: Path) -> None:
    """Write the public report, and each player's report and orders workbook."""
    from tcs.paper.renderer import File

    game = home_of(file).load()
    for folder in list(game_post.outdated_folders(game, output)):
        paragraph(f"Moved {folder}, which is not of this game as it stands, to {set_aside(folder)}.")
    print_all((File(path, data) for path, data in game_post.post(game).items()), output)


@game_command.command("export")
@_game_argument
@folder_option
def export(file: Path, output: Path) -> None:
    """Write both workbooks with their hit logs, for tcs score, and the story."""
    game = home_of(file).load()
    for name in ("a.xlsx", "b.xlsx"):
        guard(output / name)
    write_together(output, game_post.exported(game) | game_post.for_anyone_to_verify(game))


@game_command.command("verify")
@_game_argument
def verify(file: Path) -> int:
    """Replay a game from its seed and its decisions. The status is 1 if it does not agree."""
    game = home_of(file).load(to_verify=True)
    if disagreement := verification.first_disagreement(game):
        say(("DOES NOT AGREE", BAD), f"  {disagreement}")
        return 1
    say(("VERIFIED", GOOD), "  Every turn replays as it is stored.")
    for line in verification.proofs(game):
        say(line)
    return 0
