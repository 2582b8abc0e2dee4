"""tcs event: rounds and results, at the tables or by post."""

from pathlib import Path

import click

from tcs.cli.event_basics import (
    advise,
    event_argument,
    folder_of,
    minutes_option,
    output_option,
    read_uploads,
    round_option,
    tell,
)
from tcs.cli.options import PATH, on_losses_option
from tcs.cli.print_commands import print_all, templates_option
from tcs.cli.terminal import print_sections, working
from tcs.event import event_file, event_games, filing, paper_results, postal_round, results, rounds
from tcs.event.event_reports import round_section
from tcs.event.results import Consent
from tcs.game.game_post import stamp_in
from tcs.support.files import Upload, is_file, is_folder, read_bytes, set_aside
from tcs.support.problems import gather, refuse

_start_option = click.option("--start", metavar="TIME", default="", help='When the round starts, as "14:30" or "now".')
_correct_option = click.option("--correct", is_flag=True, help="Replace a result that is already filed.")
_sheets_option = click.option(
    "--despite-sheets", is_flag=True, help="File a workbook although some damage in it would not be counted."
)


@click.command("pair")
@event_argument
@click.option("--despite-missing", is_flag=True, help="Pair although results are missing.")
@click.option("--allow-repeats", is_flag=True, help="Allow a rematch or second bye that cannot be avoided.")
def pair(file: Path, despite_missing: bool, allow_repeats: bool) -> None:
    """Draft the next round, to review before it is published."""
    with event_file.changing(file) as event:
        rounds.pair(event, despite_missing=despite_missing, allow_repeats=allow_repeats)
    print_sections([round_section(event, event.rounds[-1])])
    advise(event, file, every=True)


@click.command("swap")
@event_argument
@click.argument("one", metavar="NAME")
@click.argument("other", metavar="NAME")
def swap(file: Path, one: str, other: str) -> None:
    """Exchange two entrants' seats in the draft."""
    with event_file.changing(file) as event:
        told = rounds.swap(event, event.entrant(one), event.entrant(other))
    tell([told])
    print_sections([round_section(event, event.rounds[-1])])
    advise(event, file)


@click.command("publish")
@event_argument
@_start_option
@click.option("--no-paper", is_flag=True, help='Write nothing now; "tcs event print" can later.')
@output_option
@templates_option
def publish(file: Path, start: str, no_paper: bool, output: Path | None, templates: Path | None) -> None:
    """Fix the draft, and write its pairings and table packs. A round of a day or more is by post, and has no packs."""
    with event_file.changing(file) as event:
        told = rounds.publish(event, start)
    tell([told])
    if aside := set_aside(folder_of(file, output) / f"round-{event.round().number}"):
        tell([f"Moved the papers of an earlier pairing to {aside}."])
    if not no_paper:
        from tcs.event.event_papers import Papers

        papers, round_ = Papers(event, templates), event.round()
        files = list(papers.pairings(round_))
        if not round_.is_by_post:
            with working("Laying out the packs..."):
                files = list(papers.packs(round_, [*files, *papers.slips(round_)]))
        print_all(files, folder_of(file, output))
    advise(event, file, every=True)


@click.command("unpair")
@event_argument
@click.option("--discard-results", is_flag=True, help="Even if it has results. They stay in the log.")
def unpair(file: Path, discard_results: bool) -> None:
    """Take back the last round, to pair it again."""
    with event_file.changing(file) as event:
        told = rounds.take_back(event, with_results=discard_results)
    tell([told])
    advise(event, file)


@click.command("clock")
@event_argument
@_start_option
@minutes_option
def clock(file: Path, start: str, minutes: int | None) -> None:
    """Change the start or the length of the round in play."""
    with event_file.changing(file) as event:
        told = rounds.set_clock(event, start, minutes)
    tell([told])


@click.command("file")
@event_argument
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=PATH)
@round_option
@_correct_option
@_sheets_option
def file_(file: Path, paths: tuple[Path, ...], number: int | None, correct: bool, despite_sheets: bool) -> int:
    """Score and file returned damage workbooks, or a folder of them."""
    uploads, errors = read_uploads(paths, deep=True)
    with event_file.changing(file) as event:
        told = filing.file_workbooks(event, event.round(number), uploads, Consent(correct, despite_sheets))
    status = tell([*told, *errors])
    advise(event, file)
    return status


@click.command("result")
@event_argument
@click.argument("table", type=int)
@click.option("--lost", metavar="A B", nargs=2, help="Each side's percentage lost, before any penalty, as on the slip.")
@click.option("--lost-mcr", "sums", metavar="A B", nargs=2, help="Each side's step E in MCr, as on its score sheet.")
@click.option("--workbooks", metavar="FILE FILE", nargs=2, type=PATH, help="The two damage workbooks.")
@click.option("--automatic", metavar="NAME", default="", help="This entrant won automatically.")
@click.option("--conceded", metavar="NAME", default="", help="This entrant gave up.")
@click.option(
    "--forfeited", metavar="NAME", multiple=True, help="This entrant did not play. Give it twice if neither did."
)
@on_losses_option
@round_option
@_correct_option
@click.option("--reason", metavar="TEXT", default="", help="Why it is corrected. It goes on the public sheets.")
@_sheets_option
def result(
    file: Path,
    table: int,
    lost: tuple[str, str] | None,
    sums: tuple[str, str] | None,
    workbooks: tuple[Path, Path] | None,
    reason: str,
    automatic: str,
    conceded: str,
    forfeited: tuple[str, ...],
    on_losses: bool,
    number: int | None,
    correct: bool,
    despite_sheets: bool,
) -> None:
    """File or correct one table's result.

    A correction changes only what it gives: the figures, or how the game ended, or both.
    """
    if sum(map(bool, (lost, sums, workbooks))) > 1:
        fix = "Give only one of --lost, --lost-mcr and --workbooks."
        raise refuse("The figures come from the workbooks or from paper.", fix)
    uploads = gather(lambda path: Upload(str(path), read_bytes(path)), workbooks or ())
    with event_file.changing(file) as event:
        game = (round_ := event.round(number)).at_table(table)
        ruling = results.named_ending(event, game, automatic, conceded, forfeited, on_losses=on_losses)
        figures = paper_results.paper_figures(event, lost) if lost else None
        figures = paper_results.figures_from_sums(event, game, sums) if sums else figures
        consent = Consent(correct, despite_sheets)
        with results.for_the_reason(event, game, reason):
            told = filing.file_result(
                event, round_, game, lost=figures, uploads=uploads, ruling=ruling, consent=consent
            )
    tell([told, paper_results.remark_on_sums(event, game) if sums else ""])
    advise(event, file)


@click.command("decide")
@event_argument
@click.argument("name")
@round_option
def decide(file: Path, name: str, number: int | None) -> None:
    """Say who goes on from a drawn elimination game."""
    with event_file.changing(file) as event:
        told = results.decide(event, event.round(number), event.entrant(name))
    tell([told])
    advise(event, file)


@click.command("clear")
@event_argument
@click.argument("table", type=int)
@round_option
def clear(file: Path, table: int, number: int | None) -> None:
    """Withdraw a table's result."""
    with event_file.changing(file) as event:
        round_ = event.round(number)
        told = event_games.clear_table(event, round_, round_.at_table(table), file)
    tell([told])
    advise(event, file)


@click.command("game")
@event_argument
@click.argument("table", type=int)
@round_option
@click.option("--undo", is_flag=True, help="Stop refereeing the table. Its game can then only be read.")
def game_(file: Path, table: int, number: int | None, undo: bool) -> None:
    """Open a table as a refereed game, which files its own result."""
    with event_file.changing(file) as event:
        pairing = (round_ := event.round(number)).at_table(table)
        told = (event_games.close_table if undo else event_games.open_table)(event, round_, pairing)
    if undo:
        tell([told])
        return
    path = event_games.pointer_to(file, round_, pairing)
    tell([f"The game of table {table} is {path}", 'Play it with "tcs game", or at the desk.'])


@click.command("fight")
@event_argument
@click.argument("tables", metavar="[TABLE]...", nargs=-1, type=int)
@round_option
def fight(file: Path, tables: tuple[int, ...], number: int | None) -> int:
    """Play out tables by standing orders, and file their results.

    With no TABLE, it is every table that has no result. A game that has begun goes on from where it stands.
    """

    with working("Fighting..."):
        told = event_games.fight_tables(file, number, list(tables))
    status = tell(told)
    advise(event_file.load(file), file)
    return status


AT_THE_TABLES = (pair, swap, publish, unpair, clock, game_, fight, file_, result, clear, decide)


@click.command("post")
@event_argument
@round_option
@output_option
def post(file: Path, number: int | None, output: Path | None) -> None:
    """Write every table's reports and orders workbooks."""
    from tcs.paper.renderer import File

    mail, folder = postal_round.mail(file, number), folder_of(file, output)
    for name, data in mail.files.items():
        is_there = name.suffix == ".xlsx" and is_file(path := folder / name)
        if is_there and stamp_in(Upload(str(path), read_bytes(path))) != stamp_in(Upload(str(path), data)):
            tell([f"Moved {path.parent}, whose workbook is out of date, to {set_aside(path.parent)}."])
    print_all((File(name, data) for name, data in mail.files.items()), folder)
    postal_round.note_as_posted(file, mail)
    tell(["Send each player their own folder. What is under reports is public."])


@click.command("orders")
@event_argument
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=PATH)
@round_option
def orders(file: Path, paths: tuple[Path, ...], number: int | None) -> int:
    """File returned orders workbooks, or a folder of them, each at its own table.

    A workbook that has been read before changes nothing, unless it is given alone.
    """
    uploads, errors = read_uploads(paths, deep=True)
    is_alone = len(paths) == 1 and not is_folder(paths[0])
    return tell([*errors, *postal_round.file_orders(file, uploads, number, is_alone=is_alone)])


@click.command("turn")
@event_argument
@round_option
@click.option("--turn", "turn_number", metavar="N", type=int, help="The turn to play (the last that was posted).")
def turn(file: Path, number: int | None, turn_number: int | None) -> int:
    """Play one turn at every table that has yet to.

    A player who has not answered fights by standing orders. A game that ends files its result.
    """
    with working("Fighting..."):
        told = postal_round.play_turn(file, number, turn_number)
    status = tell(told)
    advise(event_file.load(file), file)
    return status


BY_POST = (post, orders, turn)
