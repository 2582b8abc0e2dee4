"""tcs score"""

from pathlib import Path

import click

from tcs.cli import reports, terminal
from tcs.cli.options import json_option, on_losses_option, require_suffix, scenario_option
from tcs.cli.outputs import OUTPUT, PATH, force_option, guard
from tcs.cli.paper import kit_options, print_all
from tcs.cli.terminal import BAD, DOUBT, FAINT, STRONG, paragraph, say, table
from tcs.printing.style import Style
from tcs.rules.scenario import Scenario
from tcs.scoring.result import Result, Side, percents_in_words
from tcs.services.api import ending
from tcs.services.sides import score_entries
from tcs.support.figures import mcr, number
from tcs.support.problems import gather
from tcs.workbook.entry import read_entry

PLAYER = click.Choice(["a", "b"], case_sensitive=False)


@click.command("score")
@click.argument("a", type=PATH)
@click.argument("b", type=PATH, required=False)
@scenario_option
@json_option
@click.option("-o", "--output", metavar="PDF", type=OUTPUT, help="Write the result sheet here.")
@click.option("--automatic", type=PLAYER, help="This fleet won automatically.")
@click.option("--conceded", type=PLAYER, help="This fleet's player gave up.")
@on_losses_option
@force_option
@kit_options
def command(
    a: Path,
    b: Path | None,
    scenario: Scenario | None,
    as_json: bool,
    output: Path | None,
    automatic: str | None,
    conceded: str | None,
    on_losses: bool,
    style: Style,
) -> None:
    """Score one damaged fleet, or a match between two.

    A and B are workbooks with a Damage sheet, as "tcs damage" writes them.
    """
    files = [file for file in (a, b) if file]
    ended = ending(b is not None, automatic, conceded, on_losses=on_losses)
    if output:
        require_suffix(output, ".pdf")
        guard(output)
    result = score_entries(gather(read_entry, files), scenario, ended)
    if not as_json:
        print_result(result)
    if output:
        from tcs.printing.documents import result_sheet
        from tcs.printing.render import File

        print_all([File(Path(output.name), result_sheet(result, style))], output.parent, errors=as_json)
    if as_json:
        terminal.print_json(result.as_json())


def print_result(result: Result, *, ledgers: bool = True) -> None:
    match = len(result.sides) == 2
    percents = " against ".join(
        f"{label} {text}" for label, text in zip(result.labels, result.shown_percents, strict=True)
    )
    say((result.headline, STRONG), f". Lost: {percents}." if match else ".")
    if result.why:
        paragraph(result.why)
    reports.print_scenario(result.scenario)
    say()
    table(
        ("Step", "", *result.labels),
        ((step, title, *figures) for step, title, figures in result.steps()),
        "<<" + ">" * len(result.sides),
    )
    say()
    if match:
        paragraph(result.readings_summary, style=DOUBT if any(r.changes_winner for r in result.readings) else "")
    table(
        ("Read the other way", *result.labels, ""),
        (
            (r.other, *percents_in_words(r.percents), (result.winner_under(r), DOUBT) if r.changes_winner else "")
            for r in result.readings
        ),
        "<" + ">" * len(result.sides) + "<",
    )
    for label, side in zip(result.labels, result.sides, strict=True):
        say()
        say(
            (label, STRONG),
            f", fingerprint {side.verdict.fleet.fingerprint}",
            ("" if side.verdict.legal else "  ILLEGAL", BAD),
        )
        for finding in side.cautions:
            paragraph(f"{finding.severity}: {finding.place + ': ' if finding.place else ''}{finding.message}", 2, DOUBT)
        if ledgers:
            _print_ledger(side)
            reports.print_notes(side.notes)
    if ledgers and any(side.ledger.extended for side in result.sides):
        say(("\n* The printed tables stop short here, and this line follows the reading in the manual.", FAINT))


def _print_ledger(side: Side) -> None:
    for entry in side.ledger.losses:
        total = (
            mcr(entry.lost)
            if len(entry.numbers) == 1
            else f"{len(entry.numbers):,} x {number(entry.each)} = {mcr(entry.lost)}"
        )
        say(f"  {entry.title}", (f" ({entry.state})", FAINT), f": {total}")
        for line in entry.lines:
            say((f"    {line.table:>5}  ", FAINT), line.working, " *" if line.extension else "")
        if entry.remark:
            say((f"    {entry.step:>5}  ", FAINT), entry.remark)
    if not side.ledger.losses:
        say("  No losses.")
