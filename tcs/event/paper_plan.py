"""What to print for a whole event and when, with the pages counted. Nothing in it is printed twice."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import PurePath
from typing import Any, NamedTuple

from tcs.event import rounds
from tcs.event.event_model import ELIMINATION, ROUND_ROBIN, SWISS, Entrant, Event, Pairing, Round
from tcs.event.event_papers import Papers
from tcs.fleet.verdict import JSON_FORMAT
from tcs.paper import renderer
from tcs.paper.counter_sheets import CounterOptions
from tcs.paper.print_shop import made_for
from tcs.paper.renderer import Document, File
from tcs.support.figures import counted, listed
from tcs.support.problems import refuse
from tcs.support.report_model import FAINT, Paragraph, Section, Table

# Counters with duplex backs are a lot of their own, or other papers would be printed back to back with them.
TWO_SIDED, BEFORE, AFTER = "counters", "before", "after"
_WHEN = {TWO_SIDED: "before the day on both sides", BEFORE: "before the day", AFTER: "at the end"}
_KIT_WORDS = {"counters": "Counters", "roster": "Rosters, to be signed", "designs": "Each class's sums"}


class Item(NamedTuple):
    what: str
    lot: str  # a round's number, or a key of _WHEN
    files: Sequence[File]

    @property
    def when(self) -> str:
        return _WHEN.get(self.lot, f"round {self.lot}")


def _fields_to_come(event: Event) -> Iterator[tuple[str, int]]:
    """The stage of each round that is yet to be published, and how many will have a game in it."""
    settings, players, played = event.settings, len(event.players), len(event.published)
    if rounds.next_stage(event) is None:
        return
    if settings.format == ROUND_ROBIN:
        yield from [(ROUND_ROBIN, players - players % 2)] * max(1, players - 1 + players % 2 - played)
        return
    if knockouts := event.stage(ELIMINATION):
        players = len(knockouts[-1].games)
    elif settings.format == SWISS:
        yield from [(SWISS, players - players % 2)] * (event.swiss_rounds - played)
        players = min(players, settings.cut)
    while players > 1:
        going_on = 1 << ((players - 1).bit_length() - 1)
        yield ELIMINATION, 2 * (players - going_on)
        players = going_on


def _every_round(event: Event) -> Iterator[Round]:
    """The published rounds, and then a stand-in for each of the others, which has as many tables as it will."""
    yield from event.published
    for number, (stage, playing) in enumerate(_fields_to_come(event), len(event.published) + 1):
        field: list[Entrant] = event.players[:playing] if stage == ELIMINATION else event.players
        games = [Pairing(slot, slot + 1, (*field[2 * slot : 2 * slot + 2],)) for slot in range(playing // 2)]
        yield Round(number, stage, field, games, event.settings.minutes, 0)


def items(papers: Papers, options: CounterOptions) -> Iterator[Item]:
    event = papers.event
    if len(event.players) < 2:
        raise refuse("The paper depends on the fleets, and fewer than two may play.", "Enter the fleets first.")
    at_tables = [round_ for round_ in _every_round(event) if not round_.is_by_post]
    if at_tables:
        kits, (mats, cards) = list(papers.kits((), options)), papers.table_aids(options)
        for stem, words in _KIT_WORDS.items():
            lot = TWO_SIDED if stem == "counters" and options.backs == "duplex" else BEFORE
            yield Item(f"{words} (secret)", lot, [file for file in kits if file.path.stem == stem])
        if event.room_at:
            yield Item("Badges, with each player's link (secret)", BEFORE, list(papers.badges()))
        tables = max(len(round_.tables) for round_ in at_tables)
        yield Item(f"Battle mats for {counted(tables, 'table')}", BEFORE, [mats] * tables)
        yield Item(f"Referee's cards for {counted(tables, 'table')}", BEFORE, [cards] * tables)
        yield Item("The booklet of the rules, for the referee", BEFORE, [papers.booklet()])
    for round_ in at_tables:
        lot = str(round_.number)
        yield Item("Pairings, for the wall", lot, list(papers.pairings(round_)))
        yield Item("Result slips", lot, list(papers.slips(round_)))
        seats = [(game, entrant) for game in round_.tables for entrant in game.entrants]
        yield Item("Records and score sheets (secret)", lot, [papers.pack_paper(round_, *seat) for seat in seats])
    yield Item("The final report", AFTER, list(papers.report()))


class Plan:
    def __init__(self, papers: Papers, options: CounterOptions) -> None:
        self.event, self.items = papers.event, list(items(papers, options))
        self._hulls = sum(papers.hulls(papers.event.players))
        self.mat_advice = "" if options.groups else papers.mat_advice(options)

    def counted(self) -> list[tuple[Item, int]]:
        """Each item and its pages. Only what has no count of its own is laid out, and that once."""
        files = {id(file): file for item in self.items for file in item.files}
        pages = {key: file.content.pages for key, file in files.items() if isinstance(file.content, Document)}
        unknown = [key for key in files if not pages[key]]
        for key, file in zip(unknown, made_for(self._hulls, [files[key] for key in unknown]), strict=True):
            if not file.pages:
                raise refuse("The pages cannot be counted, since no PDF can be made here.", renderer.pdf_cure())
            pages[key] = file.pages
        return [(item, sum(pages[id(file)] for file in item.files)) for item in self.items]

    def lot(self, name: str) -> File:
        """All that is to be printed at one time, as one file."""
        lots = list(dict.fromkeys(item.lot for item in self.items))
        if name not in lots:
            raise refuse(f'The plan has no lot "{name}".', f"Its lots are {listed(lots)}.")
        if name.isdecimal() and int(name) > len(self.event.published):
            raise refuse(f"Round {name} is not published, so its tables are not known.", "Pair and publish it first.")
        its_items = [item for item in self.items if item.lot == name]
        files = [file for item in its_items for file in item.files]
        distinct = list({id(file): file for file in files}.values())
        made = dict(zip(map(id, distinct), made_for(self._hulls, distinct), strict=True))
        when = its_items[0].when
        path = PurePath("secret", f"to-print-{when.replace(' ', '-')}.pdf")
        return renderer.bound(path, [made[id(file)] for file in files], f"To print: {when}")


def as_json(counts: Sequence[tuple[Item, int]]) -> dict[str, Any]:
    listed_items = [{"what": item.what, "when": item.when, "pages": pages} for item, pages in counts]
    return {"format": JSON_FORMAT, "pages": sum(pages for _, pages in counts), "items": listed_items}


def by_lot(counts: Sequence[tuple[Item, int]]) -> list[list[tuple[Item, int]]]:
    return [list(lot) for _, lot in groupby(counts, lambda each: each[0].lot)]


def plan_section(counts: Sequence[tuple[Item, int]]) -> Section:
    rows = [[item.when.capitalize(), item.what, f"{pages:,}"] for item, pages in counts]
    total = counted(sum(pages for _, pages in counts), "page")
    note = "A round that is not published yet is counted for the present field. The report grows with the results."
    return Section(f"{total} in all", [Table(["When", "What", "Pages"], "<<>", rows), Paragraph(note, FAINT)])
