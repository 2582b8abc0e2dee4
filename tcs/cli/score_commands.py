"""tcs score, tcs status and tcs odds."""

from pathlib import Path

import click
from click.core import ParameterSource

from tcs.api import ending
from tcs.cli import terminal, verdict_text
from tcs.cli.options import json_option, on_losses_option, require_suffix, scenario_option
from tcs.cli.outputs import OUTPUT, PATH, force_option, guard, note_input
from tcs.cli.print_commands import kit_options, print_all
from tcs.cli.terminal import paragraph, say, table
from tcs.damage.fleet_status import Status
from tcs.damage.match_result import Result, Side, percents_in_words
from tcs.damage.match_ups import MatchUp, chance_text, needed_text
from tcs.damage.odds import Odds, Situation
from tcs.fleet.scenario import Scenario
from tcs.fleet.verdict import JSON_FORMAT
from tcs.paper.style import Style
from tcs.side_games import ratings
from tcs.side_games.ratings import AbstractAttack, AbstractUnit, squadrons
from tcs.support.figures import counted, listed, mcr, number
from tcs.support.files import is_file
from tcs.support.problems import did_you_mean, gather, refuse
from tcs.support.report_model import BAD, DOUBT, FAINT, STRONG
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
        print_result(result)
    if output:
        from tcs.paper.documents import result_sheet
        from tcs.paper.renderer import File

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
    verdict_text.print_scenario(result.scenario)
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
            verdict_text.print_notes(side.notes)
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


@click.command("status")
@click.argument("file", type=PATH)
@scenario_option
@json_option
def status_command(file: Path, scenario: Scenario | None, as_json: bool) -> None:
    """Show each hull as it is now, from the Hits and Damage sheets."""
    entry = read_entry(file)
    status = Status(side := read_side(entry, scenario or entry.scenario(), may_be_unfought=True))
    if as_json:
        terminal.print_json(status.as_json())
        return
    say((entry.name, STRONG))
    for line in status.summary:
        paragraph(line, 2)
    verdict_text.print_scenario(side.verdict.scenario)
    say()
    rows = (
        (
            status.title(hull),
            hull.usp,
            str(hull.agility),
            "" if hull.missile_turns is None else str(hull.missile_turns),
            ", ".join(map(str, hull.fires)) or "nothing",
            ("; ".join(filter(None, (hull.state, *hull.remarks))), BAD if hull.state else FAINT),
        )
        for hull in status.hulls
    )
    table(("Hulls", "USP now", "Agility", "Missile turns", "Can fire", ""), rows, "<<>><<", indent=0)
    verdict_text.print_findings(status.warnings)
    verdict_text.print_notes(side.notes)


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
        _print_abstract(AbstractAttack(attacker, defender, encounter or "attacking"), as_json=as_json)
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
        _print_odds(odds)


def _print_odds(odds: Odds) -> None:
    verdict_text.print_scenario(odds.scenario)
    for line in ("Each throw is what the bare dice must show.", *odds.conditions):
        paragraph(line)
    for fleet, side in zip(odds.fleets, odds.sides, strict=True):
        say(("\n== " + fleet.name + " fires ==", STRONG))
        for match in side:
            _print_match_up(match)
    say(("\n== One damage throw ==\n", STRONG))
    table((), odds.damage_throws(), "<<")


def _print_match_up(match: MatchUp) -> None:
    say()
    if match.batteries:
        say(
            (f"{match.firer.name} against {match.target.name}", STRONG),
            f", {counted(match.firer.count, 'hull')} firing",
        )
    if match.warning:
        paragraph(match.warning, 2 if match.batteries else 0, DOUBT)
    for battery in match.batteries:
        say(f"  {battery.bearing} x {battery.name}", (f"; a hit throws {battery.effect_text}", FAINT))
        for throw in battery.defences:
            say(f"    {'':6}  through {throw.against} on {needed_text(throw)}", (f" ({throw.working})", FAINT))
        for throw in battery.uncounted:
            say((f"    {'':6}  (through {throw.against} on {needed_text(throw)}: {throw.working})", FAINT))
        for range_, shot in battery.by_range:
            if shot is None:
                say(f"    {range_:6}  may not fire")
                continue
            chance = f"; in all {shot.chance} = {chance_text(shot.chance)}"
            say(f"    {range_:6}  hits on {needed_text(shot.hit)}", (f" ({shot.hit.working})", FAINT), chance)
            paragraph(f"volley: {battery.volley_text(shot)}", 12)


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


def _print_abstract(attack: AbstractAttack, *, as_json: bool) -> None:
    if as_json:
        terminal.print_json({"format": JSON_FORMAT, "attack": attack.as_json(), "reaction": attack.reaction.as_json()})
        return
    for each, does, harm in ((attack, "attacks", "destroyed"), (attack.reaction, "reacts against", "crippled")):
        say((f"{each.attacker.name} {does} {each.defender.name}", STRONG))
        paragraph(f"One die {each.dm:+}: {', '.join(f'{why} {dm:+}' for why, dm in each.modifiers.items())}.", 2, FAINT)
        table(
            (),
            ((f"{damage}% {harm}", str(chance), chance_text(chance)) for damage, chance in each.chances.items()),
            ">>>",
        )
        say(f"  On average {number(each.mean, 2)}%.")
