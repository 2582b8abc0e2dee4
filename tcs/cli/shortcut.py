"""tcs shortcut"""

import sys
from pathlib import Path

import click
from platformdirs import user_desktop_path

from tcs.cli.outputs import OUTPUT, force_option, guard, write
from tcs.cli.serve import desk_folder_option, event_argument
from tcs.cli.terminal import say
from tcs.support.files import is_folder
from tcs.web.launcher import launcher


@click.command("shortcut")
@event_argument
@desk_folder_option
@click.option("-o", "--output", metavar="DIR", type=OUTPUT, help="Where to put it (your desktop, or else this folder).")
@force_option
def command(event: Path | None, folder: Path | None, output: Path | None) -> None:
    """Make a launcher to double-click, which opens the desk."""
    arguments = [*([str(event)] if event else []), *(["--folder", str(folder.resolve())] if folder else [])]
    name, data = launcher([sys.executable, "-m", "tcs", "serve", *arguments], sys.platform)
    path = (output or next(filter(is_folder, [user_desktop_path()]), Path())) / name
    guard(path)
    write(path, data, executable=True)
    say(f"Wrote {path}. Double-click it to open the desk.")
    if path.suffix == ".desktop":
        say('If your desktop asks, choose "Allow Launching".')
