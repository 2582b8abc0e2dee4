"""What the organiser should do next."""

from typing import NamedTuple

from tcs.event import rounds
from tcs.event.event_model import ELIMINATION, Event, Round
from tcs.event.standings import caveats, standings
from tcs.support.figures import listed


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
    return [*waive, pair, NextStep("Print every entrant's counters, records and roster.", "kits")]
