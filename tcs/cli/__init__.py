"""The commands. Each parses, calls and presents; each module is imported only when its command is run."""

import gc
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Any, NoReturn

import click

from tcs.cli.terminal import Stream
from tcs.support.files import cure_for, system_refusal
from tcs.support.problems import InputError, Problem, refuse

UNUSABLE = 2
# The commands, by who needs them, in the order of the help.
GROUPS = {
    "To begin": ("demo", "serve", "shortcut"),
    "For a player: designing a fleet": ("new", "live", "import", "check", "show", "print", "odds", "fight", "optimise"),
    "For a referee: one game": ("aids", "game", "damage", "status", "score"),
    "For an organiser": ("scenario", "study", "event"),
    "Other games": ("ratings", "units", "tradewar"),
}
# Each command's module, in which it is the function NAME_command.
_MODULES = {
    "demo_command": ("demo",),
    "desk_commands": ("serve", "shortcut"),
    "workbook_commands": ("new", "live", "import", "show", "damage", "scenario"),
    "check_command": ("check",),
    "print_commands": ("print", "aids"),
    "score_commands": ("score", "status", "odds"),
    "fight_commands": ("fight", "optimise", "study"),
    "game_commands": ("game",),
    "event_commands": ("event",),
    "side_game_commands": ("ratings", "units", "tradewar"),
}
COMMANDS = {name: module for module, names in _MODULES.items() for name in names}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for names in GROUPS.values() for name in names]

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, names in GROUPS.items():
            commands = ((name, self.get_command(ctx, name)) for name in names)
            with formatter.section(title):
                formatter.write_dl([(f"{name:<8}", its.get_short_help_str(86)) for name, its in commands if its])

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        name = "optimise" if cmd_name == "optimize" else cmd_name
        if name not in COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"tcs.cli.{COMMANDS[name]}"), f"{name}_command")
        return command


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="tcs")
def tcs() -> None:
    """Check, score and print fleets for Trillion Credit Squadron, and fight with them.

    Start with "tcs demo" or "tcs new fleet.xlsx", or use a browser with "tcs serve".
    """


def run(arguments: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    from tcs.cli import terminal

    wants_json = "--json" in (sys.argv[1:] if arguments is None else arguments)
    try:
        status: Any = tcs.main(arguments, "tcs", standalone_mode=False)
    except InputError as error:
        terminal.report_error(error, as_json=wants_json)
        return UNUSABLE
    except OSError as error:
        terminal.report_error(system_refusal(error), as_json=wants_json)
        return UNUSABLE
    except click.ClickException as error:
        if wants_json:
            terminal.report_error(InputError(Problem(error.format_message(), 'See "tcs --help".')), as_json=True)
        else:
            error.show()
        return UNUSABLE
    except click.Abort:
        return 130
    return status or 0


def main() -> NoReturn:
    """Run the command line's command. A report that a full disk cut short makes the status UNUSABLE."""
    gc.set_threshold(100_000)  # nearly all that a command makes is kept, so looking for garbage often is a waste
    from tcs.cli import terminal

    sys.stdout, sys.stderr = output, _ = Stream(sys.stdout), Stream(sys.stderr)
    status = run()
    output.flush()
    if error := output.failure:
        message = f"The command ran, but its report could not be written ({error.strerror})."
        terminal.report_error(refuse(message, cure_for(error)))
        status = UNUSABLE
    gc.freeze()  # or Python would search all that is left for garbage before it stopped
    sys.exit(status)
