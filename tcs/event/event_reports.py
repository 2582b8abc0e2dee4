"""The reports on an event: its entrants, one round, the standings, and what the organiser should do next."""

from typing import NamedTuple

from tcs.event import rounds
from tcs.event.event_model import ELIMINATION, Entrant, Event, Round
from tcs.event.settings import order_in_words
from tcs.event.standings import caveats, shown_margins, standings
from tcs.support.figures import counted, listed
from tcs.support.report_model import BAD, DOUBT, FAINT, STRONG, Block, Cell, Paragraph, Row, Section, Table, TonedLine


def _entrant_row(entrant: Entrant) -> Row:
    if entrant.waiver:
        remark = f"{counted(entrant.penalty, 'point')} penalty: {entrant.waiver}"
    else:
        remark = counted(entrant.errors, "error") if entrant.errors else ""
    mark = f"{entrant.livery.mark} {entrant.livery.colour}"
    state = Cell(entrant.state, BAD if entrant.state == "ILLEGAL" else "")
    return entrant.name, entrant.fleet, mark, entrant.fingerprint, state, remark


def entrants_section(event: Event) -> Section:
    headings = ("Entrant", "Fleet", "Mark", "Fingerprint", "State", "")
    return Section("", [Table(headings, "<<<<<<", [_entrant_row(each) for each in event.entrants], indent=0)])


def round_section(event: Event, round_: Round) -> Section:
    rows: list[Row] = []
    for game in round_.games:
        opponent, summary = ("(bye)", "") if game.is_bye else (game.entrants[1].name, game.summary)
        rows.append((str(game.table or ""), game.entrants[0].name, opponent, summary))
    rows += [("", entrant.name, "(sits out)", "") for entrant in round_.resting]
    hours = round_.hours if round_.published else "a draft"
    blocks: list[Block] = [
        TonedLine([Cell(round_.title, STRONG), f", {round_.stage}: {hours}"]),
        Table(("Table", "A", "B", "Result" if round_.published else ""), "><<<", rows),
    ]
    blocks += (Paragraph(doubt, DOUBT) for doubt in (caveats(event) if round_.published else rounds.doubts(event)))
    return Section("", blocks)


def standings_section(event: Event) -> Section:
    ranked, knockouts = standings(event), event.stage(ELIMINATION)
    rows: list[Row] = []
    for standing, margin in zip(ranked, shown_margins(ranked), strict=True):
        name = standing.entrant.name + (" (dropped)" if standing.entrant.dropped else "")
        figures = (str(standing.points), margin, str(standing.opponents), standing.record)
        rows.append((standing.rank, name, *figures, standing.reached or ""))
    headings = ("Place", "Entrant", "Points", "Margin", "Opponents", "W-D-L", "Reached" if knockouts else "")
    blocks: list[Block] = [Table(headings, "><>>><<", rows, indent=0), Paragraph(order_in_words(event), FAINT)]
    for round_ in knockouts:
        blocks += (
            Paragraph(f"{round_.title}: {game.title}. {game.summary or 'No result yet'}.") for game in round_.tables
        )
    blocks += (Paragraph(caveat, DOUBT) for caveat in caveats(event))
    if event.missing:
        blocks.append(Paragraph(f"Results are missing from {event.missing}.", DOUBT))
    return Section("", blocks)


class NextStep(NamedTuple):
    text: str
    action: str  # each front end knows where or how it is done
    round: int | None = None  # if it is about an earlier round than the latest


def next_steps(event: Event) -> list[NextStep]:
    """The thing to do, and then any other choices. There is always one."""
    if event.published and (drawn := event.published[-1].undecided):
        return [NextStep(f"Decide who goes on from the draw of {drawn[0].title}.", "decide")]
    if event.draft:
        return _with_a_draft(event, event.draft)
    if event.missing:
        first = next(round_.number for round_ in event.published if any(game.is_open for game in round_.games))
        earlier = first if first != len(event.published) else None
        if event.round(first).is_by_post:
            return [
                NextStep(
                    f"Play round {first} by post. Send each player their report and orders workbook.", "post", earlier
                ),
                NextStep("File the workbooks that come back.", "orders", earlier),
                NextStep("Play the turn at every table.", "turn", earlier),
                NextStep(f"Or file the results of {event.missing}.", "file", earlier),
            ]
        return [
            NextStep(f"File the results of {event.missing}.", "file", earlier),
            NextStep("For one worked out on paper:", "result", earlier),
        ]
    return _at_the_end(event) if rounds.is_over(event) else _between_rounds(event)


def _with_a_draft(event: Event, draft: Round) -> list[NextStep]:
    if not rounds.is_stale(event):
        publish = NextStep(f"Review round {draft.number}, and publish it.", "publish")
        return [publish] if event.stage(ELIMINATION) else [publish, NextStep("Or first swap two entrants.", "swap")]
    if rounds.next_stage(event) and len(event.players) > 1:
        return [NextStep(f"Who should play has changed: pair round {draft.number} again.", "pair")]
    return [NextStep(f"Round {draft.number} can no longer be played: take it back.", "unpair")]


def _at_the_end(event: Event) -> list[NextStep]:
    if doubts := caveats(event):
        return [
            NextStep(f"{doubts[0]} To let that stand, print the final report.", "report"),
            NextStep("Or take back the last round, to play it again.", "discard"),
        ]
    winners = [standing.entrant.name for standing in standings(event) if standing.place == 1]
    won = f"{listed(winners)} {'wins' if len(winners) == 1 else 'share first place'}"
    if event.stage(ELIMINATION) and not any(game.goes_on for game in event.round().games):
        won += " on the tie-breaks, since the last round had no winner"
    steps = [NextStep(f"The event is over: {won}. Print the final report.", "report")]
    if not event.settings.revealed:
        steps.append(NextStep("To put the fleet lists in it, reveal them first.", "reveal"))
    return steps


def _between_rounds(event: Event) -> list[NextStep]:
    waive = []
    barred = [entrant.name for entrant in event.entrants if not entrant.plays and not entrant.dropped]
    if barred and not event.stage(ELIMINATION):
        waive.append(NextStep(f"Get a corrected fleet from {listed(barred)}, or give a waiver.", "waive"))
    if len(event.players) < 2:
        steps = [*waive, NextStep("Enter the players' workbooks.", "enter")]
        if not event.entrants:
            steps.append(NextStep("Write the entry pack to send to the players.", "entry-pack"))
        return steps
    pair = NextStep(f"Pair round {len(event.published) + 1}.", "pair")
    if event.published:
        return [pair, *waive]
    return [*waive, pair, NextStep("See what to print, and print the kits, mats and cards.", "paper")]
