"""The reports on an event: its entrants, one round, and the standings."""

from tcs.event import rounds
from tcs.event.event_model import ELIMINATION, Entrant, Event, Round
from tcs.event.settings import order_in_words
from tcs.event.standings import caveats, shown_margins, standings
from tcs.support.figures import counted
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
