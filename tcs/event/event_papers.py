"""Everything that an event prints, by its path within the event's folder.

Only what lies under a `kits` or `secret` folder names a class, until the lists are revealed. Each player has a folder
there, and the files that hold everyone's papers are for the organiser's printer.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path, PurePath
from typing import Any, NamedTuple

from tcs.event import links, rounds
from tcs.event.entries import as_entrant, registered, reply_to
from tcs.event.event_folder import PAGE_FILE
from tcs.event.event_games import games_of
from tcs.event.event_model import ELIMINATION, Entrant, Event, Pairing, Round
from tcs.event.results import rescored, stamp
from tcs.event.settings import order_in_words, plan, turns_that_fit
from tcs.event.standings import caveats, champion, shown_margins, standings
from tcs.fleet import scenario_file
from tcs.fleet.scenario import Scenario
from tcs.fleet.usp import usp_block
from tcs.game import game_reports
from tcs.game.game_model import Game, turn_seal
from tcs.paper import documents, renderer
from tcs.paper.booklet import booklet_context
from tcs.paper.counter_sheets import CounterOptions
from tcs.paper.drawing import LINE_HEIGHT, SMALLEST_TEXT, Line, Mark, Strokes, Text, fit
from tcs.paper.play_sheets import PAGE_MARGIN
from tcs.paper.print_shop import made_for
from tcs.paper.renderer import Document, File
from tcs.paper.style import Style, names_in, short_form
from tcs.support.figures import counted, listed
from tcs.support.files import safe_name, signed, signed_page, signed_zip
from tcs.support.problems import InputError, refuse
from tcs.support.report_model import Report
from tcs.support.text import alphabetical
from tcs.workbook.damage_workbook import damage_workbook
from tcs.workbook.new_workbook import blank_workbook
from tcs.workbook.sheets import Value
from tcs.workbook.stored_workbooks import stored_entry

ROUNDS_ON_A_PAGE = 5

SCENARIO_FILE = "scenario.toml"


def columns(event: Event) -> list[list[str]]:
    """The names in each round's seats, and last the winner's."""
    rounds = event.stage(ELIMINATION)
    seats = 2 << rounds[0].games[-1].slot.bit_length()
    first = {2 * game.slot + side: e for game in rounds[0].games for side, e in enumerate(game.entrants)}
    found = [[first[place].name if place in first else "" for place in range(seats)]]
    origin = {entrant: place for place, entrant in first.items()}
    while len(found[-1]) > 1:
        found.append([""] * (len(found[-1]) // 2))
    for game in (game for round_ in rounds for game in round_.games):
        if not all(entrant in origin for entrant in game.entrants):
            continue
        # Two entrants meet in the column where their paths join, however many rounds of byes were skipped.
        places = [origin[entrant] for entrant in game.entrants]
        level = (places[0] ^ places[-1]).bit_length()
        for entrant, place in zip(game.entrants, places, strict=True):
            reached = level + 1 if game.goes_on is entrant else level
            for column in range(1, max(reached, 2) if game.is_bye else reached):
                found[column][place >> column] = entrant.name
    found[0] = [name or "(bye)" for name in found[0]]
    return found


def bracket_pages(event: Event, width: float, height: float) -> Iterator[list[Mark]]:
    """Each page's drawing of the bracket. A bracket of over 32 is drawn in parts, and then its last rounds."""
    every = columns(event)
    for start in range(0, len(every) - 1, ROUNDS_ON_A_PAGE):
        some = every[start : start + ROUNDS_ON_A_PAGE + 1]
        for part in range(parts := len(some[-1])):
            share = [column[part * len(column) // parts : (part + 1) * len(column) // parts] for column in some]
            yield list(_draw(share, width, height))


def _draw(names: list[list[str]], width: float, height: float) -> Iterator[Mark]:
    across, lines = width / len(names), list[Line]()
    for level, column in enumerate(names):
        x, step = level * across, height / len(column)
        for place, name in enumerate(column):
            y = (place + 0.5) * step + 3
            lines.append(((x, y), (x + across, y)))
            if place % 2:
                lines.append(((x + across, y - step), (x + across, y)))
            printed = short_form(name)
            size, words = fit(printed, across - 2, min(step - 1.5, 9), 4) or (SMALLEST_TEXT, [printed])
            for above, line in enumerate(reversed(words) if name else ()):
                yield Text(x + 1, y - 1 - above * size * LINE_HEIGHT, size, line, anchor="start")
    yield Strokes(tuple(lines), 0.25)


class PublicGame(NamedTuple):
    pairing: Pairing
    state: str
    reports: list[Report]  # the latest, and the first
    earlier: list[tuple[int, list[str]]]  # each turn between them in a few lines, the latest first


def _earlier(game: Game) -> Iterator[tuple[int, list[str]]]:
    for play, lines in reversed(list(game_reports.turns_in_brief(game))[:-1]):
        yield play.turn, [*lines, f"This turn's seal is {turn_seal(game, play)}."]


def public_games(event: Event, round_: Round) -> Iterator[PublicGame]:
    for pairing, game in games_of(event, round_, Path(event.settings.name)):
        state = (
            "The referee filed the result"
            if game.terms and game.terms.overruled_by
            else game_reports.state_in_words(game)
        )
        in_full = [game_reports.report(game, turn, None) for turn in dict.fromkeys((game.turn, 0))]
        yield PublicGame(pairing, state, in_full, list(_earlier(game)))


class Papers:
    def __init__(self, event: Event, templates: Path | None = None) -> None:
        self.event, settings = event, event.settings
        self.scenario = settings.scenario
        self.style = Style(settings.paper, settings.ink_saving, settings.name, settings.logo, templates)
        self._entry = cache(partial(registered, event))
        self._verdict = cache(lambda entrant: self._entry(entrant).verdict(self.scenario))
        self._pack = cache(lambda entrant: documents.pack(self._verdict(entrant), entrant.livery, self.style))

    def _document(self, template: str, **context: Any) -> Document:
        about = {
            "event": self.event,
            "scenario": self.scenario,
            "plan": plan(self.event),
            "order": order_in_words(self.event),
            "caveats": caveats(self.event),
            "turns_that_fit": turns_that_fit(self.event.settings),
        }
        names = [name for entrant in self.event.entrants for name in (entrant.name, entrant.fleet)]
        names += names_in(*(fleet for _, fleet in context.get("fleets", ())))
        return Document(template, f"event/{template}.html", about | context, self.style, names=names)

    def entry_pack(self, page: bytes | None = None) -> list[File]:
        """What to send to the players, and last all of it as one zip. `page` is tcs.html, if one has been built."""
        context = booklet_context(self.scenario) | {"scenario_file": SCENARIO_FILE, "has_page": bool(page)}
        contents: dict[str, Document | bytes] = {
            "announcement.pdf": self._document("announcement", **context),
            "rules.pdf": self._document("rules", **context),
            SCENARIO_FILE: scenario_file.to_toml(self.scenario).encode("utf-8"),
            "fleet.xlsx": blank_workbook(self.scenario, SCENARIO_FILE),
        }
        files = [renderer.rendered(File(PurePath("entry-pack", name), each)) for name, each in contents.items()]
        packed = [(file.path.name, file.data) for file in files] + ([(PAGE_FILE, page)] if page else [])
        return [*files, File(PurePath("entry-pack.zip"), signed_zip(packed))]

    def booklet(self) -> File:
        return File(
            PurePath("rules.pdf"), Document("rules", "booklet.html", booklet_context(self.scenario), self.style)
        )

    def replies(self, entrants: Sequence[Entrant] = ()) -> Iterator[File]:
        """The reply to each of these entrants, or else to all."""
        if not self.event.entrants:
            raise refuse("Nobody has entered, so there is no reply to send.", "Enter the fleets first.")
        for entrant in entrants or self.event.entrants:
            yield File(
                PurePath("secret", "replies", f"{_own_name(entrant)}.txt"), signed(reply_to(self.event, entrant))
            )

    def badges(self, entrants: Sequence[Entrant] = ()) -> Iterator[File]:
        """A card to fold for each of these entrants, or else for all. The name is outside, and the link inside."""
        event = self.event
        if not (event.entrants and event.room_at and links.are_issued(event)):
            raise refuse("No entrant has a link to the room yet.", "Enter the fleets, and then print the badges.")
        address = links.address_of(event.room_at)
        cards = [
            (each, links.qr_code(address.url + links.path_of(event, each)), links.code_of(event, each))
            for each in entrants or sorted(event.entrants, key=lambda each: alphabetical(each.name))
        ]
        yield File(PurePath("secret", "badges.pdf"), self._document("badges", cards=cards, address=address))

    def kits(self, entrants: Sequence[Entrant], options: CounterOptions) -> Iterator[File]:
        """What these entrants, or else all who may play, need once. Their records come with each round."""
        if not (entrants or self.event.players):
            raise refuse("No entrant may play yet, so there is no kit to print.", "Enter the fleets first.")
        for entrant in entrants or self.event.players:
            fleet = (self._verdict(entrant), entrant.livery, self.style)
            kit = (
                documents.counters(*fleet, options),
                documents.roster(*fleet, entrant.waiver),
                documents.designs(*fleet),
            )
            yield from renderer.as_files(kit, f"kits/{_own_name(entrant)}")

    def hulls(self, entrants: Iterable[Entrant]) -> list[int]:
        return [self._entry(entrant).fleet.hulls for entrant in entrants]

    def _board(self, options: CounterOptions) -> Document:
        return documents.board(self.scenario, self.style, max(self.hulls(self.event.players), default=0), options)

    def mat_advice(self, options: CounterOptions) -> str:
        return str(self._board(options).context["mat"].advice)

    def table_aids(self, options: CounterOptions | None = None) -> Iterator[File]:
        """What each table needs: a mat that holds the largest fleet, and the referee's card."""
        aids = self._board(options or CounterOptions()), documents.referees_card(self.scenario, self.style)
        return renderer.as_files(aids, "tables")

    def pairings(self, round_: Round) -> Iterator[File]:
        seats = [(entrant, game) for game in round_.games for entrant in game.entrants]
        seats.sort(key=lambda seat: alphabetical(seat[0].name))
        yield File(
            PurePath(f"round-{round_.number}", "pairings.pdf"), self._document("pairings", round=round_, seats=seats)
        )

    def _slips(self, round_: Round, games: Sequence[Pairing], *, filled: bool = False) -> Document:
        spent = {entrant: self._entry(entrant).fleet.cost for game in games for entrant in game.entrants}
        return self._document("slips", round=round_, games=games, filled=filled, spent=spent)

    def slips(self, round_: Round) -> Iterator[File]:
        yield File(PurePath(f"round-{round_.number}", "slips.pdf"), self._slips(round_, round_.tables))

    def damage_workbook(self, round_: Round, game: Pairing, entrant: Entrant) -> File:
        """The entrant's fleet with a Damage sheet, stamped for this game."""
        about = {"Name": entrant.fleet, **stamp(self.event, round_, game, entrant)}
        make = partial(_damage_workbook, self.event.workbooks[entrant.workbook], entrant, about, self.scenario)
        return File(pack_path(round_, game, entrant, ".xlsx"), make)

    def pack_paper(self, round_: Round, game: Pairing, entrant: Entrant) -> File:
        """The entrant's records and score sheet, headed for this game."""
        occasion = f"{short_form(self.style.event)} \u00b7 round {round_.number}, table {game.table}"
        paper = replace(self._pack(entrant), style=replace(self.style, event=occasion))
        return File(pack_path(round_, game, entrant, ".pdf"), paper)

    def pack(self, round_: Round, game: Pairing, entrant: Entrant) -> list[File]:
        """What one player needs for one game."""
        return [self.damage_workbook(round_, game, entrant), self.pack_paper(round_, game, entrant)]

    def packs(self, round_: Round, first: Sequence[File] = ()) -> Iterator[File]:
        """Every player's pack, and then all their paper as one file. `first` are other papers, to be made meanwhile."""
        seats = [(game, entrant) for game in round_.tables for entrant in game.entrants]
        # With the workbooks last, a helper makes those first, and may never need to load WeasyPrint.
        files = [make(round_, *seat) for make in (self.pack_paper, self.damage_workbook) for seat in seats]
        every = made_for(sum(self.hulls(entrant for _, entrant in seats)), [*first, *files])
        made = every[len(first) :]
        yield from every[: len(first)]
        yield from sorted(made, key=lambda file: file.path.parent)
        yield renderer.bound(
            _secret_folder(round_) / "all-packs.pdf", made[: len(seats)], f"Round {round_.number}: packs"
        )

    def _finished(self, round_: Round, games: Sequence[Pairing] | None) -> list[Pairing]:
        if not (finished := [game for game in games or round_.tables if game.outcome]):
            raise refuse(f"Round {round_.number} has no result yet.", "File one first.")
        return finished

    def results(self, round_: Round, games: Sequence[Pairing] | None = None) -> Iterator[File]:
        """A sheet for the wall for each table that has a result."""
        for game in self._finished(round_, games):
            assert game.outcome is not None
            path, result = PurePath(f"round-{round_.number}", f"result-{game.table}.pdf"), None
            with suppress(InputError):  # an earlier tcs filed what this one refuses
                result = rescored(self.event, game)
            if result and result.lost_percent == game.outcome.counted and game.outcome.decided_for is None:
                yield File(path, documents.result_sheet(result, self.style, _occasion(round_, game), ledgers=()))
            else:
                yield File(path, self._slips(round_, [game], filled=True))

    def ledgers(self, round_: Round, game: Pairing, sides: Sequence[int] = (0, 1)) -> Iterator[File]:
        """For each player, the result with that fleet's own ledger. A result that came from paper has none."""
        try:
            result = rescored(self.event, game)
        except InputError as error:
            why = f"The result stands as filed, but its workbooks are now refused.\n{error}\n"
            yield File(_secret_folder(round_) / f"no-ledger-{game.table}.txt", signed(why))
            return
        for side in sides if result else ():
            assert result is not None and game.outcome is not None
            occasion = _occasion(round_, game)
            if result.lost_percent != game.outcome.counted:
                occasion += f". This is a later tcs's working; the result stands as filed: {game.summary}"
            path = _seat_folder(round_, game, game.entrants[side]) / "ledger.pdf"
            yield File(path, documents.result_sheet(result, self.style, occasion, ledgers=[side]))

    def _results_and_ledgers(self, round_: Round) -> Iterator[File]:
        yield from self.results(round_)
        for game in round_.tables:
            yield from self.ledgers(round_, game)

    def standings(self) -> Iterator[File]:
        yield File(PurePath("standings.pdf"), self._document("standings", **standings_context(self.event)))

    def _bracket_pages(self) -> dict[str, Any]:
        width, height = self.style.width - 2 * PAGE_MARGIN, self.style.height - 62
        pages = list(bracket_pages(self.event, width - 0.5, height - 4)) if self.event.stage(ELIMINATION) else []
        return {"bracket": pages, "width": width, "height": height}

    def bracket(self) -> Iterator[File]:
        if not self.event.stage(ELIMINATION):
            raise refuse("There is no bracket.", "It is drawn once an elimination round is published.")
        yield File(PurePath("bracket.pdf"), self._document("bracket", **self._bracket_pages()))

    def report(self) -> Iterator[File]:
        context = standings_context(self.event)
        entrants = [standing.entrant for standing, _ in context["table"]] if self.event.settings.revealed else []
        fleets = [(entrant, self._entry(entrant).fleet) for entrant in entrants]
        yield File(
            PurePath("report.pdf"),
            self._document("report", **context, **self._bracket_pages(), fleets=fleets, usp_block=usp_block),
        )

    def site(self) -> Iterator[File]:
        """One page for a club's website. It has no design, even when the lists have been revealed."""
        rounds_ = [(round_, list(public_games(self.event, round_))) for round_ in reversed(self.event.published)]
        context = self._document("site", **standings_context(self.event), rounds=rounds_).context
        page = renderer.environment(self.style.templates).get_template("event/site.html").render(context)
        yield File(PurePath("site.html"), signed_page(page.lstrip()))

    def named(self, sheet: str, number: int | None = None, page: bytes | None = None) -> Iterator[File]:
        """One of SHEETS, for the latest round unless another is named. `page` is for the entry pack."""
        by_round: dict[str, Callable[[Round], Iterator[File]]] = {
            "pairings": self.pairings,
            "slips": self.slips,
            "packs": self.packs,
            "results": self._results_and_ledgers,
        }
        if sheet in by_round:
            return by_round[sheet](self.event.round(number))
        if number is not None:
            raise refuse(f"The {sheet} is not printed by round.", "Leave the round out.")
        others: dict[str, Callable[[], Iterator[File]]] = {
            "entry-pack": lambda: iter(self.entry_pack(page)),
            "replies": self.replies,
            "badges": self.badges,
            "tables": self.table_aids,
            "standings": self.standings,
            "bracket": self.bracket,
            "report": self.report,
            "site": self.site,
        }
        return others[sheet]()


def _damage_workbook(data: bytes, entrant: Entrant, about: Mapping[str, Value], scenario: Scenario) -> bytes:
    """This takes only what can be sent to another process."""
    entry = as_entrant(stored_entry(data, entrant.file), entrant)
    return damage_workbook(entry, about=about, scenario=scenario, is_registered=True)


def _own_name(entrant: Entrant) -> str:
    return f"{entrant.number}-{safe_name(entrant.name)}"


def pack_path(round_: Round, game: Pairing, entrant: Entrant, suffix: str) -> PurePath:
    folder = _seat_folder(round_, game, entrant)
    return folder / f"round-{round_.number}-{folder.name}{suffix}"


def _secret_folder(round_: Round) -> PurePath:
    return PurePath(f"round-{round_.number}", "secret")


def _seat_folder(round_: Round, game: Pairing, entrant: Entrant) -> PurePath:
    return _secret_folder(round_) / f"table-{game.table}{'ab'[game.entrants.index(entrant)]}-{safe_name(entrant.name)}"


def _occasion(round_: Round, game: Pairing) -> str:
    how = f". {game.outcome.how}" if game.outcome and game.outcome.how else ""
    return f"Round {round_.number}, table {game.table}: {game.title}{how}"


def standings_context(event: Event) -> dict[str, Any]:
    table, played = standings(event), len(event.published)
    if played and rounds.is_over(event):
        title = "Final standings"
    else:
        title = f"Standings {'during' if event.missing else 'after'} round {played}" if played else "Entrants"
    return {
        "table": list(zip(table, shown_margins(table), strict=True)),
        "title": title,
        "order": order_in_words(event),
        "knockouts": event.stage(ELIMINATION),
        "champion": champion(event),
        "caveats": caveats(event),
    }


def page_count(kits: Sequence[File]) -> str:
    pages: Counter[str] = Counter()
    for file in kits:
        pages[file.path.stem.removesuffix("s")] += file.pages or 0
    whose = counted(len({file.path.parent for file in kits}), "kit")
    if not pages.total():
        return f"{whose}. These are not PDFs, so only the browser can count the pages."
    return f"{counted(pages.total(), 'page')} for {whose}: {listed(f'{n:,} of {kind}s' for kind, n in pages.items())}."


def bound_together(kits: Iterable[File]) -> Iterator[File]:
    """All the counters in one PDF, all the rosters in another and all the designs in a third."""
    kinds: dict[str, list[File]] = {}
    for file in kits:
        kinds.setdefault(file.path.stem, []).append(file)
    for kind, parts in kinds.items():
        if len(parts) > 1:
            yield renderer.bound(PurePath("kits", f"all-{kind.removesuffix('s')}s.pdf"), parts, "Every entrant")
