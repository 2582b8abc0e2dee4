"""What the organiser should do next."""

from typing import NamedTuple

from tcs.event import rounds
from tcs.event.model import ELIMINATION, Event
from tcs.event.standings import standings
from tcs.figures import listed


class Step(NamedTuple):
    text: str
    command: str  # of `tcs event`
    arguments: str = ""


def next_steps(event: Event) -> list[Step]:
    """The first is the thing to do; any others are choices. There is always one."""
    if event.published and (drawn := event.published[-1].undecided):
        return [Step(f"Decide who goes on from the draw of {drawn[0].title}.", "decide", "NAME")]
    if draft := event.draft:
        if not rounds.is_stale(event):
            swap = [Step("Or first swap two entrants.", "swap", "NAME NAME")] * (not event.stage(ELIMINATION))
            return [Step(f"Review round {draft.number}, and publish it.", "publish"), *swap]
        if rounds.next_stage(event) and len(event.players) > 1:
            return [Step(f"Who should play has changed: pair round {draft.number} again.", "pair")]
        return [Step(f"Round {draft.number} can no longer be played: take it back.", "unpair")]
    if event.missing:
        first = next(round_.number for round_ in event.published if any(game.is_open for game in round_.games))
        which = f" --round {first}" * (first != len(event.published))
        return [
            Step(f"File the results of {event.missing}.", "file", f"FOLDER{which}"),
            Step("For one worked out on paper:", "result", f"TABLE --lost A B{which}"),
        ]
    if event.caveats and rounds.is_over(event):
        stand = Step(f"{event.caveats[0]} To let that stand, print the final report.", "print", "report")
        return [stand, Step("Or take back the last round, to play it again.", "unpair", "--discard-results")]
    if rounds.is_over(event):
        winners = [standing.entrant.name for standing in standings(event) if standing.place == 1]
        won = f"{listed(winners)} {'wins' if len(winners) == 1 else 'share first place'}"
        if event.stage(ELIMINATION) and not any(game.goes_on for game in event.round().games):
            won += " on the tie-breaks, since the last round had no winner"
        steps = [Step(f"The event is over: {won}. Print the final report.", "print", "report")]
        return steps + [Step("To put the fleet lists in it, reveal them first.", "reveal")] * (
            not event.settings.revealed
        )
    barred = [entrant.name for entrant in event.entrants if not entrant.plays and not entrant.dropped]
    waive = [Step(f"Get a corrected fleet from {listed(barred)}, or give a waiver.", "waive", "NAME --reason TEXT")]
    waive *= bool(barred) and not event.stage(ELIMINATION)
    if len(event.players) < 2:
        pack = [Step("Write the entry pack to send to the players.", "print", "entry-pack")] * (not event.entrants)
        return [*waive, Step("Enter the players' workbooks.", "enter", "FOLDER"), *pack]
    kits = [Step("Print every entrant's counters, records and roster.", "kits")] * (not event.published)
    pair = [Step(f"Pair round {len(event.published) + 1}.", "pair")]
    return [*pair, *waive] if event.published else [*waive, *pair, *kits]
