"""Rewrite the manual's reference tables from the code: python docs/build.py

Each table stands between `<!-- table: NAME -->` and `<!-- end -->`, and NAME is a function here.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import click

from tcs.cli import tcs
from tcs.fleet.scenario import PRESETS, SETTINGS
from tcs.fleet.scenario_file import value_text
from tcs.side_games.space_units import STOCK
from tcs.side_games.tradewar_sheets import SHEETS
from tcs.side_games.units_sheet import UNITS
from tcs.support.files import write_atomically
from tcs.workbook.damage_columns import header
from tcs.workbook.damage_sheet import DAMAGE
from tcs.workbook.fleet_fields import FLEET, GROUPS
from tcs.workbook.hits_sheet import HITS
from tcs.workbook.labels import Field
from tcs.workbook.orders import STOCK_MEANINGS, TARGET
from tcs.workbook.orders_sheet import ORDERS

HERE = Path(__file__).parent
_PLACE = re.compile(r"(<!-- table: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = (" | ".join(cell.replace("|", r"\|") for cell in row) for row in (headings, *rows))
    return f"| {next(lines)} |\n|{'---|' * len(headings)}\n" + "".join(f"| {line} |\n" for line in lines)


def _also(field: Field) -> str:
    return ", ".join(name for name in field.also if name != field.label)


def _meaning(field: Field) -> str:
    named = [str(choice) for choice in field.choices if isinstance(choice, str) and choice not in ("yes", "no")]
    return f"{field.help}." + (f" One of: {', '.join(named)}." if 0 < len(named) < 21 else "")


def ships_fields() -> str:
    rows: list[Sequence[str]] = []
    for group, fields in GROUPS.items():
        if group != "Class":
            rows.append((f"**{group}**", "", "", ""))
        for field in fields:
            is_weapon = field.label.endswith((" mount", " count", " batteries")) and len(field.also) > 3
            rows.append((f"`{field.label}`", field.unit, _meaning(field), "" if is_weapon else _also(field)))
    return _table(("Label", "Unit", "Meaning", "Also read"), rows)


def fleet_fields() -> str:
    return _table(("Label", "Meaning"), ((f"`{field.label}`", _meaning(field)) for field in FLEET))


def damage_fields() -> str:
    return _table(("Column", "Meaning"), ((f"`{header(field.label)}`", _meaning(field)) for field in DAMAGE))


def hit_fields() -> str:
    return _table(("Column", "Meaning"), ((f"`{field.label}`", f"{field.help}.") for field in HITS))


def order_fields() -> str:
    rows = ((f"`{field.label}`", f"{field.help}." if field.label == TARGET else _meaning(field)) for field in ORDERS)
    return _table(("Column", "Meaning"), rows)


def stock_orders() -> str:
    return _table(("Stock orders", "Are"), ((f"`{name}`", f"{meaning}.") for name, meaning in STOCK_MEANINGS.items()))


def tradewar_fields() -> str:
    rows = (
        (sheet if field.label == fields.key else "", f"`{field.label}`", _meaning(field))
        for sheet, fields in SHEETS.items()
        for field in fields
    )
    return _table(("Sheet", "Column", "Meaning"), rows)


def unit_fields() -> str:
    return _table(("Column", "Meaning"), ((f"`{field.label}`", _meaning(field)) for field in UNITS))


def stock_units() -> str:
    units = (
        f"`{name}` {percent}% {attacks} {points} {float(cost):g}"
        for name, (percent, attacks, points, cost) in STOCK.items()
    )
    return f"The stock units are {'; '.join(units)}.\n"


def scenario_keys() -> str:
    rows = (
        (f"`{key}`", *(value_text(PRESETS[name].value(key)) for name in ("1982", "1981")), f"{setting.meaning}.")
        for key, setting in SETTINGS.items()
    )
    return _table(("Key", "1982", "1981", "Meaning"), rows)


def every_command(group: click.Group = tcs, path: str = "tcs") -> Iterator[tuple[str, click.Command]]:
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        assert command is not None
        if isinstance(command, click.Group):
            yield from every_command(command, f"{path} {name}")
        else:
            yield f"{path} {name}", command


def commands() -> str:
    rows = []
    for name, command in every_command():
        usage = [piece for piece in command.collect_usage_pieces(click.Context(command)) if piece != "[OPTIONS]"]
        flags = " ".join(f"`{max(p.opts, key=len)}`" for p in command.params if isinstance(p, click.Option))
        rows.append((f"`{' '.join([name, *usage])}`", command.get_short_help_str(200), flags))
    return _table(("Command", "Does", "Options"), rows)


def rebuilt(text: str) -> str:
    return _PLACE.sub(lambda found: found[1] + globals()[found[2]]() + found[3], text)


if __name__ == "__main__":
    for page in sorted(HERE.glob("*.md")):
        write_atomically(page, rebuilt(page.read_text(encoding="utf-8")).encode("utf-8"))
