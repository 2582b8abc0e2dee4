"""tcs score, tcs status and tcs odds."""

from pathlib import Path

import click
from click.core import ParameterSource

from tcs.api import ending
from tcs.cli import terminal
from tcs.cli.options import (
    OUTPUT,
    PATH,
    force_option,
    guard,
    json_option,
    note_input,
    on_losses_option,
    require_suffix,
    scenario_option,
)
from tcs.cli.print_commands import kit_options, print_all
from tcs.damage.damage_reports import odds_sections, result_sections, status_sections
from tcs.damage.fleet_status import Status
from tcs.damage.odds import Odds, Situation
from tcs.fleet.scenario import Scenario
from tcs.fleet.verdict import JSON_FORMAT
from tcs.paper.style import Style
from tcs.side_games import ratings
from tcs.side_games.ratings import AbstractAttack, AbstractUnit, squadrons
from tcs.side_games.side_game_reports import attack_section
from tcs.support.figures import listed
from tcs.support.files import is_file
from tcs.support.problems import did_you_mean, gather, refuse
from tcs.workbook.entry import agreed_scenario, read_entry
from tcs.workbook.fought_fleet import read_side, score_entries

PLAYER = click.Choice(["a", "b"], case_sensitive=False)

_NOT_ABSTRACT = ("scenario", "output", "as_built", "defended", "emergency", "positions", "concentrated")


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
def score_command(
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
        terminal.print_sections(result_sections(result))
    if output:
        from tcs.paper.documents import result_sheet
        from tcs.paper.renderer import File

        print_all([File(Path(output.name), result_sheet(result, style))], output.parent, errors=as_json)
    if as_json:
        terminal.print_json(result.as_json())


@click.command("status")
@click.argument("file", type=PATH)
@scenario_option
@json_option
def status_command(file: Path, scenario: Scenario | None, as_json: bool) -> None:
    """Show each hull as it is now, from the Hits and Damage sheets."""
    entry = read_entry(file)
    status = Status(read_side(entry, scenario or entry.scenario(), may_be_unfought=True))
    if as_json:
        terminal.print_json(status.as_json())
    else:
        terminal.print_sections(status_sections(entry.name, status))


@click.command("odds")
@click.argument("a")
@click.argument("b")
@scenario_option
@json_option
@click.option("-o", "--output", metavar="PDF", type=OUTPUT, help="Write the match-up sheet here.")
@click.option("--as-built", is_flag=True, help="Overlook any damage in the workbooks.")
@click.option("--defended", is_flag=True, help="One battery of each active defence opposes every hit.")
@click.option("--emergency", metavar="WHO", multiple=True, help="a, b or a class uses emergency agility. Repeatable.")
@click.option(
    "--positions", metavar="A B", nargs=2, type=int, default=Situation.positions, help="Rule 15's 0 to 7 (5 5)."
)
@click.option("--concentrated", is_flag=True, help="The strafer in position 7 concentrates its fire.")
@click.option("--abstract", "is_abstract", is_flag=True, help="Use the abstract combat table, for two units.")
@click.option(
    "--encounter", type=click.Choice(list(ratings.ENCOUNTERS)), help="With --abstract, what A is (attacking)."
)
@force_option
@kit_options
def odds_command(
    a: str,
    b: str,
    scenario: Scenario | None,
    as_json: bool,
    output: Path | None,
    as_built: bool,
    defended: bool,
    emergency: tuple[str, ...],
    positions: tuple[int, int],
    concentrated: bool,
    is_abstract: bool,
    encounter: str | None,
    style: Style,
) -> None:
    """Give the exact odds of each battery against each enemy class.

    A and B are workbooks. With --abstract each is a unit, as in "squadron 6-1-7", "task-force 4-0-8", "escorts 4-4",
    "ship 6-6" or "auxiliary 4-4"; or a workbook's squadron, as in "fleet.xlsx:First".
    """
    source = click.get_current_context().get_parameter_source
    for name in _NOT_ABSTRACT if is_abstract else ("encounter",):
        if source(name) is ParameterSource.COMMANDLINE:
            raise refuse(
                f"--{name.replace('_', '-')} {'does not go' if is_abstract else 'goes only'} with --abstract.",
                "Leave it out.",
            )
    if is_abstract:
        attacker, defender = gather(_unit, (a, b))
        attack = AbstractAttack(attacker, defender, encounter or "attacking")
        if as_json:
            both = {"attack": attack.as_json(), "reaction": attack.reaction.as_json()}
            terminal.print_json({"format": JSON_FORMAT, **both})
        else:
            terminal.print_sections([attack_section(attack)])
        return
    if output:
        require_suffix(output, ".pdf")
        guard(output)
    for path in (paths := (Path(a), Path(b))):
        note_input(path)
    entries = gather(read_entry, paths)
    situation = Situation(positions, concentrated, defended, emergency)
    rules = scenario or agreed_scenario(entries)
    sides = [] if as_built else gather(lambda entry: read_side(entry, rules, may_be_unfought=True), entries)
    odds = Odds(
        [entry.under(rules).fleet for entry in entries],
        rules,
        situation,
        damage=[side.damage for side in sides] or None,
    )
    if output:
        from tcs.paper.documents import match_up_sheet
        from tcs.paper.renderer import File

        print_all([File(Path(output.name), match_up_sheet(odds, style))], output.parent, errors=as_json)
    if as_json:
        terminal.print_json(odds.as_json(), compact=True)
    elif not output:
        terminal.print_sections(odds_sections(odds))


def _unit(text: str) -> AbstractUnit:
    if unit := ratings.typed_unit(text):
        return unit
    file, _, name = (text, "", "") if is_file(Path(text)) else text.rpartition(":")
    if not is_file(Path(file)):
        fix = f'Give {listed(ratings.KINDS, "or")} and its ratings, as in "squadron 6-1-7"; or "fleet.xlsx:Squadron".'
        raise refuse(f'"{text}" is neither a unit nor a workbook.', fix)
    every = squadrons(read_entry(Path(file)).fleet)
    found = [squadron for squadron in every if name.strip().casefold() in ("", squadron.name.casefold())]
    if len(found) != 1:
        names = [squadron.name for squadron in every]
        fix = f'{did_you_mean(name, names)}Name {listed(names, "or")}, as in "{file}:{names[0]}".'
        raise refuse("It is not clear which squadron is meant.", fix, file=file)
    if (rating := found[0].rating) is None:
        raise refuse(
            f"{found[0].name} is unrated. {found[0].unrated}", 'Give it ratings, as in "escorts 4-4".', file=file
        )
    return AbstractUnit(f"{found[0].name} {rating}", "squadron", rating.factors[0].value, rating.factors[2].value)
