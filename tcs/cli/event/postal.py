"""tcs event: a round by post."""

from pathlib import Path

import click

from tcs.cli.event.common import advise, event_argument, folder_of, output_option, read_uploads, round_option, tell
from tcs.cli.outputs import PATH
from tcs.cli.paper import print_all
from tcs.cli.terminal import working
from tcs.event import inbox, postal, store
from tcs.game.stamps import stamp_in
from tcs.support.files import Upload, is_file, is_folder, read_bytes, set_aside


@click.command("post")
@event_argument
@round_option
@output_option
def post(file: Path, number: int | None, output: Path | None) -> None:
    """Write every table's reports and orders workbooks."""
    from tcs.printing.render import File

    mail, folder = postal.mail(file, number), folder_of(file, output)
    for name, data in mail.files.items():
        is_there = name.suffix == ".xlsx" and is_file(path := folder / name)
        if is_there and stamp_in(Upload(str(path), read_bytes(path))) != stamp_in(Upload(str(path), data)):
            tell([f"Moved {path.parent}, whose workbook is out of date, to {set_aside(path.parent)}."])
    print_all((File(name, data) for name, data in mail.files.items()), folder)
    postal.note_as_posted(file, mail)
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
    return tell([*errors, *inbox.file_orders(file, uploads, number, is_alone=is_alone)])


@click.command("turn")
@event_argument
@round_option
@click.option("--turn", "turn_number", metavar="N", type=int, help="The turn to play (the last that was posted).")
def turn(file: Path, number: int | None, turn_number: int | None) -> int:
    """Play one turn at every table that has yet to.

    A player who has not answered fights by standing orders. A game that ends files its result.
    """
    with working("Fighting..."):
        told = postal.play_turn(file, number, turn_number)
    status = tell(told)
    advise(store.load(file), file)
    return status


COMMANDS = (post, orders, turn)
