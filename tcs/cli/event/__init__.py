"""tcs event"""

import click

from tcs.cli.event import before, output, play, postal, views

_IN_ORDER = (*before.COMMANDS, *play.COMMANDS, *postal.COMMANDS, *views.COMMANDS, *output.COMMANDS)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


command = _Commands(
    "event",
    _IN_ORDER,
    help='Run a tournament. EVENT is its file, and "tcs event status EVENT" always says what to do next.',
)
