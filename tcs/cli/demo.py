"""tcs demo"""

from pathlib import Path

import click

from tcs.cli import reports
from tcs.cli.paper import explain_html, folder_option, in_folder, print_all
from tcs.cli.score import print_result
from tcs.cli.terminal import STRONG, say
from tcs.legality.scenario import DEFAULT
from tcs.printing.style import Style
from tcs.workbook import samples
from tcs.workbook.battle import score_entries


def heading(text: str) -> None:
    say(("\n== " + text + " ==\n", STRONG), flush=True)


@click.command("demo")
@folder_option
def command(output: Path) -> None:
    """Check the sample fleets, score a battle, and print everything."""
    from tcs.printing import documents
    from tcs.printing.counter_sheets import CounterOptions

    entries = {name: samples.read(name) for name in samples.FLEETS}
    verdicts = {name: entry.verdict() for name, entry in entries.items()}
    heading("The sample fleets, each under its own scenario")
    reports.print_summary([(Path(f"{name}.xlsx"), verdict) for name, verdict in verdicts.items()], advice=False)

    heading("Would the winner of 1981 be legal in 1982?")
    reports.print_verdict(entries["eurisko"].verdict(DEFAULT), errors_only=True)

    heading("A battle")
    result = score_entries([samples.read(name) for name in samples.BATTLE], None)
    print_result(result, ledgers=False)

    heading("The paper")
    style, written = Style(), []
    for name, entry in entries.items():
        written += print_all(
            in_folder(documents.fleet_kit(verdicts[name], entry.livery, style, CounterOptions()), output / name)
        )
    written += print_all(
        in_folder([documents.result_sheet(result, style), *documents.table_aids(DEFAULT, style)], output)
    )
    explain_html(written)
    say('\nNext, "tcs new fleet.xlsx" starts a fleet of your own, or add "--from granite" to start from a sample.')
