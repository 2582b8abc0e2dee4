"""tcs serve and tcs shortcut."""

import signal
import sys
import threading
import webbrowser
from pathlib import Path

import click
from platformdirs import user_desktop_path

from tcs.cli.options import OUTPUT, PATH, force_option, guard, write
from tcs.cli.terminal import say
from tcs.desk.server import launcher
from tcs.event import event_file
from tcs.event.links import ROOM_PORT, address_of
from tcs.support.files import is_folder
from tcs.support.report_model import STRONG

event_argument = click.argument("event", type=PATH, required=False, callback=lambda _, __, path: _opened(path))
desk_folder_option = click.option(
    "--folder", metavar="DIR", type=PATH, help="Where the desk keeps its work (tcs-desk, in your home folder)."
)


def _opened(path: Path | None) -> Path | None:
    if path is None:
        return None
    event_file.load(path := event_file.with_suffix(path))
    return path.resolve()


@click.command("serve")
@event_argument
@desk_folder_option
@click.option("--port", metavar="N", type=click.IntRange(0, 65_535), default=8282, help="The first port to try (8282).")
@click.option("--no-browser", is_flag=True, help="Do not open the browser.")
@click.option("--room", is_flag=True, help="Also serve the event's players on their phones, over the local network.")
@click.option("--room-at", metavar="HOST:PORT", help=f"The room's address (every network, port {ROOM_PORT}).")
def serve_command(
    event: Path | None, folder: Path | None, port: int, no_browser: bool, room: bool, room_at: str | None
) -> None:
    """Open the desk: check, score and run an event in a browser."""
    from tcs.desk.app import create_app
    from tcs.desk.room import Room
    from tcs.desk.room_app import open_room
    from tcs.desk.server import HOST, listen

    if (room or room_at) and not (event and room):
        raise click.UsageError('A room is for one event, as in "tcs serve EVENT --room".')
    folder = (folder or Path.home() / "tcs-desk").resolve()
    app = create_app(folder, event)
    if event and room:
        open_room(app, its_room := Room(app.extensions["desk"], event), address_of(room_at or ""))
    server, found = listen(app, port)
    url = f"http://{HOST}:{found}/" + (f"event/{app.extensions['desk'].event_key(event)}" if event else "")
    if port not in (0, found):
        say(f"Port {port} is in use, so the desk is on {found}.")
    say("The desk is at ", (url, STRONG))
    if room:
        say("The room is at ", (f"{its_room.address.url}/", STRONG))
        say("It is not encrypted, so use a hotspot with a password. If the firewall asks, allow it.")
    say(f"It keeps its work in {folder}. Leave this window open; Ctrl+C stops it.", flush=True)
    if not no_browser:
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
    app.extensions["desk"].compiler.start()
    try:
        server.run()
    finally:
        for each in app.extensions["rooms"].values():
            each.close()
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # a second Ctrl+C ends it at once. Long work is saved as it goes
        app.extensions["desk"].jobs.stop_all()


@click.command("shortcut")
@event_argument
@desk_folder_option
@click.option("-o", "--output", metavar="DIR", type=OUTPUT, help="Where to put it (your desktop, or else this folder).")
@force_option
def shortcut_command(event: Path | None, folder: Path | None, output: Path | None) -> None:
    """Make a launcher to double-click, which opens the desk."""
    arguments = [*([str(event)] if event else []), *(["--folder", str(folder.resolve())] if folder else [])]
    name, data = launcher([sys.executable, "-m", "tcs", "serve", *arguments], sys.platform)
    path = (output or next(filter(is_folder, [user_desktop_path()]), Path())) / name
    guard(path)
    write(path, data, executable=True)
    say(f"Wrote {path}. Double-click it to open the desk.")
    if path.suffix == ".desktop":
        say('If your desktop asks, choose "Allow Launching".')
