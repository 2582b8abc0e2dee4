"""The counters of a fleet: which there are, what each side says, and how a face is drawn."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, cycle, islice, pairwise
from math import log10
from string import ascii_uppercase
from typing import NamedTuple

from tcs.fleet.fleet import COLOURS, Livery
from tcs.fleet.ship import Ship
from tcs.fleet.ship_tables import digit
from tcs.fleet.usp import battery_lines, tank_profile, usp
from tcs.fleet.verdict import Verdict
from tcs.fleet.weapon_tables import Weapon
from tcs.paper.drawing import (
    BLACK,
    CAP_HEIGHT,
    LINE_HEIGHT,
    SMALLEST_TEXT,
    WHITE,
    Box,
    Mark,
    Strokes,
    Text,
    centred_art,
    ems,
    filled,
    fit,
    outline,
    size_to_fit,
    type_size,
)
from tcs.paper.play_sheets import class_letters
from tcs.support.figures import number, tons

_DARK = ("blue", "vermilion", "green", "black", "wine", "indigo")
_LEAST_ART_HEIGHT, _LEAST_BAND = 1.5, 0.26  # mm; and a share of the counter's inside
WRITE_IN = "write-in"  # a blank box in place of the art
# Counters at least this wide, in mm, have room for a fourth figure, and for captions over the figures.
FOUR_FIGURES_FROM, CAPTIONS_FROM = 18.0, 24.0

BACK_FACES = ("crippled", "contact", "outline", "full")
WEAPON_LETTERS = {Weapon.MISSILE: "m", Weapon.LASER: "l", Weapon.ENERGY: "e", Weapon.PARTICLE: "p", Weapon.MESON: "g"}
LEGEND = (
    "The band has the class's letter and the hull's number. Figures: main weapon (m missile, l laser, e energy, "
    "p particle, g meson gun) and its factor, armor, agility, and on larger counters the computer. Top right: size "
    "code and configuration. T before a number marks that hull's drop tanks. A counter with a blank box is a group: "
    "write in its number of hulls."
)


class Band(NamedTuple):
    """The stripe across a class's counters. Light and dark take turns, and the edges differ, for black and white."""

    colour: str
    is_dark: bool
    edges: tuple[float, ...] | None  # the dashes of the lines along it, in sixteenths of its width; None for no line


BANDS = (
    Band(WHITE, False, None),
    Band(BLACK, True, ()),
    Band("#FFE14D", False, (1, 1)),
    Band("#B3161C", True, (4, 2)),
    Band("#A8E0FF", False, (0.5, 2.6)),
    Band("#0B5D2A", True, (7, 2)),
    Band("#FFC2DC", False, (2, 12)),
    Band("#4B2A85", True, (3, 1, 0.6, 1)),
)


class Figure(NamedTuple):
    caption: str
    value: str


@dataclass(frozen=True)
class Face:
    title: str
    art: str
    corner: str = ""
    figures: tuple[Figure, ...] = ()
    band: str = ""  # words in place of the figures
    note: str = ""
    faded: bool = False
    lines: tuple[str, ...] = ()  # on a card, the USP and its battery lines
    details: tuple[str, ...] = ()  # on a card
    art_scale: float = 1.0
    letter: str = ""  # of a ship's class, which then has a band
    class_band: Band = BANDS[0]
    number: str = ""  # on the band; without one, it has a box to write in


@dataclass(frozen=True)
class Paint:
    livery: Livery
    ink_saving: bool = False

    @property
    def colour(self) -> str:
        return COLOURS[self.livery.colour]

    @property
    def ground(self) -> str:
        return WHITE if self.ink_saving else self.colour

    @property
    def ink(self) -> str:
        return WHITE if self.livery.colour in _DARK and not self.ink_saving else BLACK

    @property
    def accent(self) -> str:
        """The colour of the border and the silhouette. Yellow on white would vanish in black and white."""
        return self.colour if self.ink_saving and self.livery.colour != "yellow" else self.ink


def _rim(size: float) -> float:
    """The border runs this far inside the cut, and the contents begin at twice that."""
    return min(0.25 + size * 0.03, 1.2)


def border(paint: Paint, width: float, height: float) -> Iterator[Mark]:
    rim = _rim(min(width, height))
    pen, colour = rim * 0.55, paint.accent
    frame = outline(rim, rim, width - 2 * rim, height - 2 * rim)
    top, right, bottom, left = (frame[n : n + 2] for n in range(4))
    unit = (min(width, height) - 2 * rim) / 16
    match paint.livery.pattern:
        case "dashed":
            yield Strokes((top, right, bottom, left), pen, colour, (2.6 * unit, 1.87 * unit))
        case "dotted":
            yield Strokes((top, right, bottom, left), pen, colour, (pen, unit * 1.33 - pen))
        case "teeth":
            yield Strokes((frame,), pen * 0.4, colour)
            yield Strokes((top, right, bottom, left), pen * 1.7, colour, (unit * 0.9, unit * 1.25))
        case "double":
            frames = tuple(outline(gap, gap, width - 2 * gap, height - 2 * gap) for gap in (rim * 0.7, rim * 1.35))
            yield Strokes(frames, pen * 0.45, colour)
        case "corners":
            arm = 4 * unit
            corners = tuple(
                ((x, y + (arm if y == rim else -arm)), (x, y), (x + (arm if x == rim else -arm), y))
                for x, y in frame[:4]
            )
            yield Strokes(corners, pen * 1.3, colour)
        case "bars":
            yield Strokes((top, bottom), pen * 1.5, colour)
        case "sides":
            yield Strokes((left, right), pen * 1.5, colour)
        case "top":
            yield Strokes((top,), pen * 2.2, colour)
        case "left":
            yield Strokes((left,), pen * 2.2, colour)
        case "halves":
            yield Strokes((top, right, bottom, left), pen * 1.5, colour, (6.5 * unit, 3 * unit))
        case "middles":
            yield Strokes((top, right, bottom, left), pen * 1.8, colour, (0, 5.5 * unit, 5 * unit, 5.5 * unit))
        case _:
            yield Strokes((frame,), pen, colour)


def _art(face: Face, x: float, y: float, width: float, height: float, colour: str) -> Iterator[Mark]:
    """A face's art in the middle of this room."""
    if face.art == WRITE_IN:
        box = Box(x + width * 0.12, y, width * 0.76, height, WHITE)
        yield from (box, Strokes((outline(*box[:4]),), 0.15))
    else:
        size = face.art_scale * min(width, 2 * height)
        yield centred_art(face.art, x + (width - size) / 2, y, size, height, colour)


def _class_band(face: Face, paint: Paint, box: Box) -> Iterator[Mark]:
    """The class's band, with its letter and silhouette at the left, and the hull's number as large as will go."""
    band, is_plain = face.class_band, paint.ink_saving or face.faded
    ink, pen = WHITE if band.is_dark and not is_plain else BLACK, box.height * 0.085
    if not is_plain:
        yield filled(box._replace(colour=band.colour))
    yield Strokes((outline(*box[:4]),), 0.12, BLACK if is_plain else paint.ink)
    if band.edges is not None:
        lines = tuple(((box.x, y), (box.x + box.width, y)) for y in (box.y + pen / 2, box.y + box.height - pen / 2))
        yield Strokes(lines, pen, ink, tuple(dash * box.width / 16 for dash in band.edges))
    top, height, left = box.y + 1.6 * pen, box.height - 3.2 * pen, box.width * 0.38
    has_art = height > 4
    cap = height * 0.56 if has_art else height
    yield Text(box.x + left / 2, top + cap, size_to_fit(face.letter, left - 0.4, cap / CAP_HEIGHT), face.letter, ink)
    if has_art:
        yield from _art(face, box.x + 0.4, top + cap + 0.15, left - 0.8, height - cap, ink)
    room = box.width - left - 0.3
    if face.number:
        size = size_to_fit(face.number if face.number[2:] else "00", room, height / CAP_HEIGHT)
        yield Text(box.x + left + room / 2, top + (height + size * CAP_HEIGHT) / 2, size, face.number, ink)
    else:
        blank = Box(box.x + left, top, room - 0.3, height, WHITE)
        yield from (filled(blank), Strokes((outline(*blank[:4]),), 0.15))


def title_fits(title: str, size: float | None, *, note: bool = False, band: bool = False) -> bool:
    """Whether a counter, or a card, has room for the whole title, with its top line and any note or band."""
    if size is None:
        return fit(title, 39, 11, SMALLEST_TEXT) is not None
    inner = size - 4 * _rim(size)
    room = inner - (1 + note) * SMALLEST_TEXT * LINE_HEIGHT - band * inner * 0.4
    return fit(title, inner, room, SMALLEST_TEXT) is not None


def counter(face: Face, paint: Paint, size: float, widest_title: str = "") -> Iterator[Mark]:
    """The drawing of one counter.

    A long title takes the silhouette's room, and then the figures'. `widest_title` gives a class one type size.
    A ship always keeps room for its class's band.
    """
    pad = 2 * _rim(size)
    inner, middle = size - 2 * pad, size / 2
    ink, accent = (BLACK, BLACK) if face.faded else (paint.ink, paint.accent)
    small = type_size(inner * 0.14)
    yield from border(paint, size, size)
    if face.faded:
        yield Box(pad * 0.8, pad * 0.8, size - 1.6 * pad, size - 1.6 * pad, WHITE)

    captions = size >= CAPTIONS_FROM and bool(face.figures)
    band = inner * 0.27 + captions * SMALLEST_TEXT * 0.7 if face.figures or face.band else 0
    note = SMALLEST_TEXT * LINE_HEIGHT if face.note else 0
    title = widest_title or face.title
    kept = inner * _LEAST_BAND * bool(face.letter)
    largest, room = inner * (0.135 if face.letter else 0.22), inner - small * CAP_HEIGHT - note - kept
    fitted = None
    for height in (max(largest, SMALLEST_TEXT) * LINE_HEIGHT, inner * 0.33, room - band - 0.4):
        fitted = fitted or fit(title, inner, min(height, room - band - 0.2), largest)
    if fitted is None:
        band, small, room = 0, SMALLEST_TEXT, inner - SMALLEST_TEXT * CAP_HEIGHT - note - kept
        fitted = fit(title, inner, room, SMALLEST_TEXT) or (SMALLEST_TEXT, [face.title])
    letters, lines = fit(face.title, inner, room, fitted[0]) or (fitted[0], []) if face.title else (0, [])

    top = pad + small * CAP_HEIGHT
    top_line = f"{paint.livery.mark} {face.corner}"
    yield Text(pad, top, small, top_line.strip(), ink, "start", spacing=inner - small * ems(top_line))
    foot = size - pad - band - note - 0.15
    title_top = foot - len(lines) * letters * LINE_HEIGHT
    if face.letter:
        yield from _class_band(face, paint, Box(pad, top + 0.35, inner, title_top - top - 0.4, WHITE))
    elif (art := title_top - top - 0.3) >= _LEAST_ART_HEIGHT:
        yield from _art(face, pad, top + 0.25, inner, art, accent)
    elif face.art and (gap := inner - small * (ems(paint.livery.mark) + ems(face.corner)) - 0.8) > 2:
        yield from _art(
            face, pad + small * ems(paint.livery.mark) + 0.4, pad - 0.15, gap, small * CAP_HEIGHT + 0.3, accent
        )
    for n, line in enumerate(lines, 1):
        yield Text(middle, title_top + (n * LINE_HEIGHT - 0.22) * letters, letters, line, ink)
    if face.note:
        yield Text(middle, foot + note * 0.82, SMALLEST_TEXT, face.note, ink, face="regular")
    if band:
        yield from _band(face, paint, Box(pad, size - pad - band, inner, band, WHITE), size, captions=captions)


def _band(face: Face, paint: Paint, box: Box, size: float, *, captions: bool) -> Iterator[Mark]:
    if face.faded:
        yield box._replace(colour=BLACK) if not paint.ink_saving else Strokes((outline(*box[:4]),), 0.2)
    elif paint.ink_saving:
        yield Strokes((((box.x, box.y), (box.x + box.width, box.y)),), 0.15)
    else:
        yield filled(box)
    if face.band:
        letters = size_to_fit(face.band, box.width - 0.5, box.height * 0.9)
        baseline = box.y + (box.height + letters * CAP_HEIGHT) / 2
        yield Text(
            box.x + box.width / 2,
            baseline,
            letters,
            face.band,
            WHITE if face.faded and not paint.ink_saving else BLACK,
        )
    else:
        yield from _figures(face.figures[: 4 if size >= FOUR_FIGURES_FROM else 3], box, captions=captions)


def _figures(figures: Sequence[Figure], box: Box, *, captions: bool) -> Iterator[Mark]:
    """One run of text, spread over the band with a rule between each two figures."""
    head = SMALLEST_TEXT * 0.95 * captions
    widths = [ems(figure.value) for figure in figures]
    letters = type_size(min((box.height - head) * 1.02, box.width / (sum(widths) + 0.33 * len(widths))))
    gap = (box.width - letters * sum(widths)) / len(widths)
    baseline = box.y + head + (box.height - head + letters * CAP_HEIGHT) / 2
    run = " ".join(figure.value for figure in figures)
    yield Text(box.x + gap / 2, baseline, letters, run, anchor="start", spacing=gap - letters * ems(" "))
    edges = list(accumulate((letters * width + gap for width in widths), initial=box.x))
    for figure, (left, right) in zip(figures, pairwise(edges), strict=True) if captions else ():
        yield Text((left + right) / 2, box.y + head, SMALLEST_TEXT, figure.caption, face="regular")
    if rules := tuple(((x, box.y + 0.3), (x, box.y + box.height - 0.3)) for x in edges[1:-1]):
        yield Strokes(rules, 0.1, "#777777")


def card(face: Face, paint: Paint, width: float, height: float, widest_title: str = "") -> Iterator[Mark]:
    """The larger ship card, with the whole USP and the batteries."""
    pad, head = 2.6, 12.0
    inner = width - 2 * pad
    yield from border(paint, width, height)
    if not (face.lines or face.details or face.band or face.figures):
        yield Text(pad, pad + 3, 4, paint.livery.mark, paint.ink, "start")
        yield from _art(face, pad, pad + 4, inner, height - 2 * pad - 12, paint.accent)
        if face.title:
            yield Text(width / 2, height - pad - 1, size_to_fit(face.title, inner, 6), face.title, paint.ink)
        return
    if face.letter:
        yield from _class_band(face, paint, Box(width - pad - 17, pad + 3, 17, head - 3.6, WHITE))
    else:
        yield from _art(face, width - pad - 17, pad + 3, 17, head - 4, paint.accent)
    yield Text(width - pad, pad + 2.2, 2.8, f"{face.corner}  {paint.livery.mark}".strip(), paint.ink, "end")
    sized = fit(widest_title or face.title, inner - 18, head - 1, 6)
    letters, lines = (sized and fit(face.title, inner - 18, head - 1, sized[0])) or (SMALLEST_TEXT, [face.title])
    top = pad + (head - 1 - len(lines) * letters * LINE_HEIGHT) / 2
    for n, line in enumerate(lines, 1):
        yield Text(pad, top + (n * LINE_HEIGHT - 0.22) * letters, letters, line, paint.ink, "start")

    panel = Box(pad, pad + head, inner, height - 2 * pad - head, WHITE)
    yield Strokes((outline(*panel[:4]),), 0.15) if paint.ink_saving else panel
    y = panel.y + 0.6
    for line, caption in zip(face.lines, ("", "Bearing", "Batteries"), strict=False):
        y += 3.5
        yield Text(pad + 1.5, y, (inner - 3) / len(face.lines[0]) / 0.6, line, anchor="start", face="mono")
        if caption:
            yield Text(pad + 1.5, y, 2.4, caption, anchor="start", face="regular")
    y += 0.6
    for line in (*face.details, face.note)[:4]:
        if line:
            y += 2.7
            yield Text(pad + 1.5, y, size_to_fit(line, inner - 3, 2.4), line, anchor="start", face="regular")
    foot = Box(pad + 1, panel.y + panel.height - 7.2, inner - 2, 6.6, WHITE)
    yield from _band(face, paint, foot, width, captions=True)


_CONTACT = Face("", "contact")


class Piece(NamedTuple):
    front: Face
    back: Face
    widest_title: str = ""


def _art_scale(ship: Ship) -> float:
    """How much of its room a silhouette fills: a fifth more for each tenfold in size, up to 50,000 t."""
    return min(1.0, 0.46 + 0.2 * log10(max(ship.size.from_tons, 40) / 100))


def _ship_face(ship: Ship, verdict: Verdict) -> Face:
    design = ship.design
    best = max(
        (g for g in ship.batteries if g.weapon.offensive),
        key=lambda g: (g.housing == "spinal", g.factor * g.count),
        default=None,
    )
    bearing, batteries, stand_ins = battery_lines(ship)
    turns = verdict.missile_turns(ship)
    extras = [f"{letter} = {count}" for count, letter in stand_ins.items()]
    if turns:
        extras.append(f"missiles for {turns:,} turns")
    if design.drop_tanks:
        extras.append(f"with tanks {tank_profile(ship)}")
    basics = (
        f"{tons(ship.tons)}, TL {design.tech_level}, crew {ship.crew.aboard:,}, emergency agility "
        f"{ship.emergency_agility}"
    )
    return Face(
        "",
        str(design.configuration),
        ship.size.code + str(design.configuration),
        (
            Figure("wpn", WEAPON_LETTERS[best.weapon] + digit(best.factor)) if best else Figure("wpn", "-"),
            Figure("arm", number(ship.armor)),
            Figure("agl", number(ship.agility)),
            Figure("cpu", number(ship.fighting_computer)),
        ),
        note="SAFE AREA" if verdict.scenario.starts_safe(design.role) else "",
        lines=(usp(ship), bearing, batteries),
        details=(basics, ", ".join(extras)),
        art_scale=_art_scale(ship),
    )


def _outline(ship: Ship) -> Face:
    """Size and configuration, and nothing that tells one such ship from another."""
    shape = str(ship.design.configuration)
    return Face(f"Size {ship.size.code}", shape, ship.size.code + shape, art_scale=_art_scale(ship))


def back_of(front: Face, hidden_as: Face, kind: str, lost_word: str) -> Face:
    if kind == "crippled":
        return replace(front, figures=(), band=lost_word, note="", faded=True)
    return {"contact": _CONTACT, "outline": hidden_as, "full": front}[kind]


def pieces(
    verdict: Verdict, names: dict[str, str], back: str, decoys: int, groups: int, *, with_tanks: bool
) -> Iterator[Piece]:
    """One for each hull, group, set of drop tanks and decoy. `names` gives what to call each class."""
    ships, letters = verdict.fleet.ships, class_letters(verdict.fleet)
    faces = {
        ship: replace(_ship_face(ship, verdict), letter=letters[ship.name], class_band=band)
        for ship, band in zip(ships, cycle(BANDS))
    }
    for ship in ships:
        face, name = faces[ship], names[ship.name]
        for hull in range(1, ship.count + 1):
            front = replace(face, title=f"{name} {hull}", number=str(hull))
            yield Piece(front, back_of(front, _outline(ship), back, "CRIPPLED"), f"{name} {ship.count}")
    for ship in ships:
        face, name = faces[ship], names[ship.name]
        for letter in ascii_uppercase[: min(groups, ship.count // 2)]:
            front = replace(face, title=f"{name} {letter}")
            yield Piece(front, back_of(front, _outline(ship), back, "CRIPPLED"), f"{name} W")
    for ship in ships if with_tanks else ():
        name = names[ship.name]
        for hull in range(1, ship.count + 1) if ship.design.drop_tanks else ():
            front = Face(f"{name} T{hull}", "tanks", "TANKS", band=f"{number(ship.design.drop_tanks, 0)} t")
            yield Piece(front, back_of(front, Face("Tanks", "tanks"), back, "LOST"), f"{name} T{ship.count}")
    for place, ship in enumerate(islice(cycle(ships), decoys), 1):
        yield decoy(place, decoys, _outline(ship), back)


def decoy(place: int, of: int, hidden_as: Face, back: str) -> Piece:
    front = Face(f"Decoy {place}", "contact", faded=True)
    return Piece(front, hidden_as if back == "outline" else _CONTACT, f"Decoy {of}")
