"""tcs demo, and its event: the four large sample fleets, through three rounds of Swiss and a final."""

from fractions import Fraction
from itertools import chain
from pathlib import Path, PurePath

import click

from tcs.cli.print_commands import folder_option, print_all
from tcs.cli.terminal import print_sections, say
from tcs.damage.damage_reports import result_sections
from tcs.event import entries, filing, rounds
from tcs.event.event_model import Event
from tcs.event.settings import new_event
from tcs.fleet.scenario import DEFAULT
from tcs.fleet.verdict_report import entries_section, verdict_sections
from tcs.paper.style import Style
from tcs.support.files import Upload
from tcs.support.report_model import STRONG
from tcs.workbook import samples
from tcs.workbook.entry import Entry
from tcs.workbook.fought_fleet import score_entries

# A made-up percentage that each fleet loses in round 1. It loses one more in each later round.
_LOSSES = {"granite": 8, "rapier": 12, "eurisko": 6, "mistakes": 31}


def play_sample_event() -> Event:
    event = new_event("Demo Open", seed=1982, rounds=3, cut=2)
    for name in _LOSSES:
        entries.enter(event, [Upload(f"{name}.xlsx", samples.data(name))], samples.read(name).name)
    sample = dict(zip(event.entrants, _LOSSES, strict=True))
    for entrant in event.entrants:
        if entrant.errors:
            entries.waive(event, entrant, "Designed for other rules.", Fraction(5))
    while rounds.next_stage(event):
        rounds.pair(event)
        rounds.publish(event)
        round_ = event.round()
        for game in round_.tables:
            a, b = (sample[entrant] for entrant in game.entrants)
            if {f"{a}-damage", f"{b}-damage"} == set(samples.BATTLE):
                filing.file_result(event, round_, game, uploads=[Upload(n, samples.data(n)) for n in samples.BATTLE])
            else:
                later = Fraction(round_.number - 1)
                filing.file_result(event, round_, game, lost=(_LOSSES[a] + later, _LOSSES[b] + later))
    return event


def heading(text: str) -> None:
    say(("\n== " + text + " ==\n", STRONG), flush=True)


def _fight_once(entries: list[Entry]) -> None:
    """One battle needs no compiling, so the demo stays quick."""
    import numpy as np

    from tcs.battle.captain import Command
    from tcs.battle.contenders import contenders_of
    from tcs.battle.story import Teller, exact_result

    command = Command(contenders_of(entries, DEFAULT), DEFAULT)
    muster, turns = command.muster, command.play_out(np.random.default_rng(1982))
    told = list(Teller(muster).in_brief(turns))
    for number in (1, len(turns)):
        say((f"Turn {number}", STRONG))
        for line in told[number - 1]:
            say(f"  {line}")
    say((f"{exact_result(muster).headline}.", STRONG), ' "tcs fight" fights hundreds, and says why.')


@click.command("demo")
@folder_option
def demo_command(output: Path) -> None:
    """Check, score and print the samples, fight a battle, and play a small event."""
    from tcs.event import event_file
    from tcs.event.event_papers import Papers
    from tcs.event.event_reports import standings_section
    from tcs.paper import documents
    from tcs.paper.counter_sheets import CounterOptions
    from tcs.paper.renderer import File, as_files

    entries = {name: samples.read(name) for name in samples.FLEETS}
    verdicts = {name: entry.verdict() for name, entry in entries.items()}
    heading("The sample fleets, each under its own scenario")
    print_sections([entries_section([(Path(f"{name}.xlsx"), verdict) for name, verdict in verdicts.items()])])

    heading("Would the winner of 1981 be legal in 1982?")
    print_sections(verdict_sections(entries["eurisko"].verdict(DEFAULT), errors_only=True))

    heading("A battle")
    result = score_entries([samples.read(name) for name in samples.BATTLE], None)
    print_sections(result_sections(result, with_ledgers=False))

    heading("The same two fleets, fought once by tcs")
    _fight_once([entries["granite"], entries["rapier"]])
    heading("A small event, with made-up results but for that battle")
    event = play_sample_event()
    print_sections([standings_section(event)])
    heading("The paper")
    style, papers = Style(), Papers(event)
    kits = (
        as_files(documents.fleet_kit(verdicts[n], e.livery, style, CounterOptions()), n) for n, e in entries.items()
    )
    others = as_files([documents.result_sheet(result, style), *documents.table_aids(DEFAULT, style)])
    first = event.round(1)
    sheets = (papers.pairings(first), papers.slips(first), papers.report())
    of_event = (file._replace(path="demo-event" / file.path) for file in chain(*sheets))
    print_all(chain(*kits, others, of_event, [File(PurePath("demo-event.tcs"), event_file.to_bytes(event))]), output)
    say('\nNext, "tcs new fleet.xlsx" starts a fleet of your own, or add "--from granite" to start from a sample.')
