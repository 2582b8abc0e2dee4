"""tcs event: a round by post."""

from pathlib import Path

import click

from tcs.cli.event.common import advise, event_argument, folder_of, output_option, read_uploads, round_option, tell
from tcs.cli.outputs import PATH
from tcs.cli.paper import print_all
from tcs.cli.terminal import working
from tcs.event import postal, store
from tcs.game.post import stamp_in
from tcs.support.files import Upload, is_file, read_bytes, set_aside


@click.command("post")
@event_argument
@round_option
@output_option
def post(file: Path, number: int | None, output: Path | None) -> None:
    """Write every table's reports and orders workbooks."""
    from tcs.printing.render import File

    files, folder = postal.mail(file, number), folder_of(file, output)
    for name, data in files.items():
        is_there = name.suffix == ".xlsx" and is_file(path := folder / name)
        if is_there and stamp_in(Upload(str(path), read_bytes(path))) != stamp_in(Upload(str(path), data)):
            tell([f"Moved {path.parent}, which is for a turn that was cancelled, to {set_aside(path.parent)}."])
    print_all((File(name, data) for name, data in files.items()), folder)
    tell(["Send each player their own folder. What is under reports is public."])


@click.command("orders")
@event_argument
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=PATH)
@round_option
def orders(file: Path, paths: tuple[Path, ...], number: int | None) -> int:
    """File returned orders workbooks, or a folder of them, each at its own table."""
    uploads, errors = read_uploads(paths, deep=True)
    return tell([*errors, *postal.file_orders(file, uploads, number)])


@click.command("turn")
@event_argument
@round_option
def turn(file: Path, number: int | None) -> int:
    """Play the coming turn at every table.

    A player who has not answered fights by standing orders. A game that ends files its result.
    """
    with working("Fighting..."):
        told = postal.play_turn(file, number)
    status = tell(told)
    advise(store.load(file), file)
    return status


COMMANDS = (post, orders, turn)
