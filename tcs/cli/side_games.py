"""What tcs units and tcs tradewar share."""

from collections.abc import Iterable

import click

from tcs.cli.options import PATH, json_option
from tcs.cli.paper import Command, counter_flags, kit_options, stacked
from tcs.cli.terminal import FAINT, STRONG, paragraph, say, table
from tcs.scales.reports import Section


def side_game_options(command: Command) -> Command:
    output = click.option("-o", "--output", metavar="DIR", type=PATH, help="Print its papers into this folder.")
    return stacked(command, click.argument("file", type=PATH), output, json_option, counter_flags, kit_options)


def print_sections(sections: Iterable[Section]) -> None:
    for place, section in enumerate(sections):
        if place:
            say()
        say((section.title, STRONG))
        table(section.headings, section.rows, section.align)
        if section.note:
            paragraph(section.note, 2, FAINT)
