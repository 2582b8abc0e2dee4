"""What tcs units and tcs tradewar share."""

import functools
from typing import Any

import click

from tcs.cli.options import json_option
from tcs.cli.outputs import OUTPUT, PATH, force_option
from tcs.cli.paper import Command, backs_option, kit_options, offset_option, size_option, stacked


def side_game_options(command: Command) -> Command:
    """Adds a side game's options. Those of its counters are passed on as `options`."""

    @functools.wraps(command)
    def with_options(size: str, backs: str | None, offset: str, **others: Any) -> Any:
        from tcs.printing.counter_sheets import counter_options

        return command(options=counter_options(size, backs, offset=offset), **others)

    output = click.option("-o", "--output", metavar="DIR", type=OUTPUT, help="Print its papers into this folder.")
    counters = (size_option, backs_option, offset_option)
    return stacked(
        with_options, click.argument("file", type=PATH), output, force_option, json_option, *counters, kit_options
    )
