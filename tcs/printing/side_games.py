"""The paper of the side games."""

from collections.abc import Iterable, Iterator, Sequence

from tcs.printing import counter_sheets
from tcs.printing.counter_sheets import CounterOptions
from tcs.printing.faces import Face, Paint, title_fits
from tcs.printing.render import Document
from tcs.printing.reports import report_paper
from tcs.printing.ship_faces import Piece, back_of
from tcs.printing.style import Style
from tcs.reports import side_games
from tcs.reports.model import BAD, Paragraph, Report, Section
from tcs.scales import ground
from tcs.scales.sheets.tradewar import Position
from tcs.scales.sheets.units import Units
from tcs.scales.tradewar import BUILDINGS, INFORMANT, MOST_INFORMANTS
from tcs.ships.livery import COLOURS, Livery, initials
from tcs.support.figures import number
from tcs.support.origin import column_letters

_SPARE_BUILDINGS = 2  # of each kind
_ART = {"warehouse": "empty", "office": "half", "factory": "full", INFORMANT: "contact"}


def _counters(
    owners: dict[str, list[Face]], legend: str, lost_word: str, style: Style, options: CounterOptions
) -> Iterator[Document]:
    """A file of counters for each owner, each in a colour of its own. A name with no room gets a code."""
    for place, (owner, faces) in enumerate(owners.items()):
        paint = Paint(Livery(colour=list(COLOURS)[place % len(COLOURS)]).completed(owner), style.ink_saving)
        too_long = dict.fromkeys(face.title for face in faces if not title_fits(face.title, options.size, band=True))
        codes = {title: f"{initials(title)}-{column_letters(n)}" for n, title in enumerate(too_long, 1)}
        fronts = [Face(codes.get(face.title, face.title), face.art, face.corner, band=face.band) for face in faces]
        pieces = [Piece(front, back_of(front, Face("", front.art), options.back_face, lost_word)) for front in fronts]
        pages = list(counter_sheets.pages(pieces, paint, options, style))
        context = {"fleet": {"name": owner}, "paint": paint, "pages": pages, "sheets": pages[-1].sheet}
        context |= {
            "options": options,
            "legend": legend + "".join(f" {code} is {name}." for name, code in codes.items()),
        }
        names = [owner, *(face.title for face in faces)]
        yield Document(f"counters-{place + 1}", "counters.html", context, style, options.backs == "duplex", names)


def _sheet(
    name: str, kind: str, title: str, sections: Iterable[Section], alerts: Sequence[str], style: Style
) -> Document:
    found = [Section("", [Paragraph(alert, BAD) for alert in alerts]), *sections]
    names = [title, *(section.title for section in found)]
    return report_paper(name, kind, [Report(title, "", found)], style, names, is_illegal=bool(alerts))


def unit_papers(units: Units, style: Style, options: CounterOptions) -> Iterator[Document]:
    """For a space battle its odds and each side's counters, and for ground units their cards."""
    if battle := units.battle:
        title = " against ".join(side.name for side in battle.sides)
        yield _sheet("battle", "Space battle", title, side_games.battle_sections(battle), (), style)
        owners = {
            side.name: [
                Face(
                    f"{unit.name} {hull}",
                    "1",
                    f"HP{unit.hit_points}",
                    band=f"{unit.attacks} x {number(100 * unit.hit_chance, 1)}%",
                )
                for unit in side.units
                for hull in range(1, unit.count + 1)
            ]
            for side in battle.sides
        }
        legend = "Figures: attacks, and the chance that each hits. Top right: hit points."
        yield from _counters(owners, legend, "DAMAGED", style, options)
    if units.ground:
        context = {"units": units.ground, "modifiers": ground.MODIFIERS_SHOWN}
        names = [name for unit in units.ground for name in (unit.side, unit.name)]
        yield Document("cards", "ground_cards.html", context, style, names=names)


def tradewar_papers(position: Position, title: str, style: Style, options: CounterOptions) -> Iterator[Document]:
    """The turn sheet, and each player's counters: for what stands on the map, and some more to build."""
    turn = position.turn
    yield _sheet("turn", "Tradewar turn", title, side_games.turn_sections(turn), list(map(str, turn.breaches)), style)
    owners: dict[str, list[Face]] = {player: [] for player in turn.players}
    for each in turn.installations:
        owners[each.player].append(Face(each.world.name, _ART[each.kind], band=each.kind.upper()))
    for player, faces in owners.items():
        informants = sum(face.art == _ART[INFORMANT] for face in faces)
        spares = [*BUILDINGS] * _SPARE_BUILDINGS + [INFORMANT] * (MOST_INFORMANTS - informants) * (
            player in turn.pirates
        )
        faces += (Face("Spare", _ART[kind], band=kind.upper()) for kind in sorted(spares))
    yield from _counters(owners, "The spares are for what is built later.", "SEIZED", style, options)
