"""The score sheet, from which a player reaches steps B to F with a pen and a calculator.

Its figures are those of damage/prices.py, rounded no further than keeps the percentage within ROUNDING of the scorer's.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import count
from math import ceil

from tcs.damage import fates, loss_tables
from tcs.damage.prices import ROUNDING, TOO_CLOSE, Charge, Prices, prices_of
from tcs.fleet.fleet import Fleet
from tcs.fleet.scenario import Scenario
from tcs.fleet.ship import Ship
from tcs.fleet.verdict import Verdict
from tcs.paper.drawing import BLACK, SMALLEST_TEXT, Line, Mark, Strokes, Text, merged, outline
from tcs.paper.play_sheets import PageFiller, Part, Phrase, class_letters, in_lines, page_width, prose
from tcs.paper.style import Style, names_in, short_forms
from tcs.support.figures import Amount, counted, listed, mcr, number

_ROUNDING_OF_STEP_F = Fraction(1, 200)
_RATE_PLACES = 2  # more decimals, for a figure that is to be multiplied by as much as 100

_ACROSS, _ROW, _TICK = 9, 5.0, 2.9
_SUMS_HEIGHT, _STEPS_HEIGHT = 5.6, 27.0
_SMALL = SMALLEST_TEXT * 1.29


def _worst_error(prices: Prices, places: int) -> Amount:
    """The most by which rounding to so many decimals can change what one hull of a class has lost."""

    def error(figure: Amount, more_places: int = 0) -> Amount:
        return abs(round(Fraction(figure), places + more_places) - figure)

    def error_of_a_product(rate: Amount, most: Amount) -> Amount:
        is_exact = Fraction(rate).denominator == 1
        return 0 if is_exact else most * error(rate, _RATE_PLACES) + Fraction(1, 2 * 10**places)

    steps = (max(map(error, unit.steps.values())) for unit in prices.units if unit.steps)
    plants = (error_of_a_product(unit.for_each_1_lost, unit.built) for unit in prices.units)
    charges = (error_of_a_product(charge.each, charge.most) for charge in prices.charges)
    return max(error(prices.value), sum(steps) + sum(plants) + sum(charges))


def decimals_needed(fleet: Fleet, tables: Sequence[Prices]) -> int:
    allowed = fleet.cost * (ROUNDING - _ROUNDING_OF_STEP_F) / 100
    return next(n for n in count() if sum(each.ship.count * _worst_error(each, n) for each in tables) <= allowed)


def _figure(amount: Amount, places: int) -> str:
    return number(round(Fraction(amount), places), places)


def _charge_in_words(charge: Charge, places: int, *, has_part_turrets: bool) -> str:
    if charge.turrets and has_part_turrets:
        return f"{charge.turrets} turret each"
    return _figure(charge.each, places + _RATE_PLACES) + ("" if charge.label == "Tanks lost" else " each")


def _price_list(prices: Prices, places: int) -> Iterator[tuple[str, list[str]]]:
    """What each step costs, under the heading that the records have for it."""
    for unit in prices.units:
        if unit.steps:
            steps = [f"{now}={_figure(lost, places)}" for now, lost in list(unit.steps.items())[1:]]
            yield f"{unit.name} now", [f"{step} " for step in steps]
        else:
            each = _figure(unit.for_each_1_lost, places + _RATE_PLACES)
            yield f"{unit.name} now", [f"{each} for each 1 under {number(unit.built, 8)}"]
    has_part_turrets = any(Fraction(charge.turrets).denominator > 1 for charge in prices.charges)
    for charge in prices.charges:
        yield charge.label, [_charge_in_words(charge, places, has_part_turrets=has_part_turrets)]
    if has_part_turrets:
        yield "Turrets", [f"{loss_tables.MCR_PER_TURRET} each, once they are added up and rounded down"]


def _way_out(prices: Prices, verdict: Verdict, letters: dict[str, str]) -> str:
    """How a hull of the class gets away, with each class known by its letter."""
    ship, fleet, rules = prices.ship, verdict.fleet, verdict.scenario.scoring
    kinds, classes, _ = fates.berthing(fleet)
    said = []
    if ship.jump:
        said.append(f"It jumps with {classes[kinds[ship.name]].crew_to_jump:,} of its crew of {ship.crew.aboard:,}")
        if rules.jump_needs_fuel:
            most = [number(max(Fraction(0), prices.most_fuel_lost_to_jump(with_tanks=n == 1)), 2) for n in (0, 1)]
            with_tanks = f" ({most[1]} while it has its tanks and a tug is left)" if ship.design.drop_tanks else ""
            said[0] += f", up to {most[0]}% of fuel lost{with_tanks}"
    else:
        said.append(f"It has no jump drive, and a crew of {ship.crew.aboard:,}")
    carried = {craft.name: craft.tons for each in fleet.ships for craft in each.craft if craft.name in letters}
    in_order = sorted(carried, key=lambda name: (name != ship.name, kinds[name]))
    fits = [letters[name] for name in in_order if carried[name] >= ship.tons] if rules.berths_save else []
    if fits:
        said.append(f"{'Failing that it' if ship.jump else 'It'} needs a berth for {listed(fits, 'or')}")
    if berths := [f"{craft.number:,} {letters[craft.name]}" for craft in ship.craft if craft.name in letters]:
        said += [f"It has berths for {listed(berths)}"] * rules.berths_save
    return f"{'. '.join(said)}."


def _how_to_score(scenario: Scenario, places: int) -> Iterator[Phrase]:
    rules = scenario.scoring
    stranded = ", or unable to get away" if scenario.jump else ""
    yield "Tick B", "for a hull that was abandoned."
    yield "Tick C", f"for any other that is lost whole: vaporized, without life support, power or fuel{stranded}."
    cap = ", but never more than its value" if rules.cap_at_ship_value else ""
    rounded = f"to {counted(places, 'decimal')}" if places else "to the whole MCr"
    yield "For the rest,", f"add up what its damage costs{cap}, and write that beside it {rounded}."
    if not scenario.jump:
        return
    controls = ", a computer and a bridge" if rules.jump_needs_controls else ""
    words = (
        f"A hull jumps if a drive is at 1 or more and it has the crew{controls}. The crews left alive on all hulls but "
        "the abandoned and vaporized are shared out, first to the hull with the most value left."
    )
    if rules.berths_save:
        words += (
            " A hull that gets away offers its berths, unless its hangars are lost. They go first to the class that "
            "they are for, and then to whatever fits, in the same order."
        )
    yield "Getting away:", words


def _blank(x: float, y: float, words: str, length: float) -> tuple[Text, Line]:
    """Some words, and after them a line to write on."""
    return Text(x, y, _SMALL, words, anchor="end", face="regular"), ((x + 0.8, y + 0.3), (x + 0.8 + length, y + 0.3))


def _hull_marks(ship: Ship, value: str, rows: range, width: float) -> Iterator[Mark]:
    """Two ticks and a space for each hull in these rows, and under the last row the class's sums."""
    each, frames, ticks = width / _ACROSS, list[Line](), list[Line]()
    for hull in range(rows.start * _ACROSS, min(ship.count, rows.stop * _ACROSS)):
        x, y = hull % _ACROSS * each, 0.4 + (hull // _ACROSS - rows.start) * _ROW
        frames.append(outline(x, y, each, _ROW))
        yield Text(x + 0.4, y + 3.4, _SMALL if ship.count > 99 else _SMALL * 1.23, str(hull + 1), anchor="start")
        ticks += (outline(x + 4.5 + n * _TICK, y + (_ROW - _TICK) / 2, _TICK, _TICK) for n in (0, 1))
        yield Text(x + 5.4, y + 3.15, SMALLEST_TEXT, "B C", "#777777", "start", "regular", spacing=1.5)
    yield from (Strokes(tuple(frames), 0.25), Strokes(tuple(ticks), 0.12, "#555555"))
    if rows.stop * _ACROSS >= ship.count:
        y = len(rows) * _ROW + _SUMS_HEIGHT - 0.8
        blanks = [
            _blank(share * width, y, words, length)
            for share, words, length in (
                (0.04, "B: ticks", 8),
                (0.18, f"\u00d7 {value} =", 24),
                (0.39, "C: ticks", 8),
                (0.53, f"\u00d7 {value} =", 24),
                (0.84, "D: the figures added up", 28),
            )
        ]
        yield from (words for words, _ in blanks)
        yield Strokes(tuple(line for _, line in blanks), 0.2)


def _class_part(heading: Part, ship: Ship, value: str, width: float, rows: range) -> Part:
    marks = merged(_hull_marks(ship, value, rows, width), _ROW) if rows else ()
    return heading._replace(marks=marks, picture_height=len(rows) * _ROW + _SUMS_HEIGHT)


def _steps(fleet: Fleet, width: float) -> Iterator[Mark]:
    """The boxes of steps B to F, and the lines to sign on."""
    captions = ("B  abandoned", "+  C  lost whole", "+  D  damage", "=  E  all losses, MCr", "\u00f7  money spent, MCr")
    each, lines = width / 6, list[Line]()
    for place, caption in enumerate((*captions, "\u00d7 100 =  F  percentage lost")):
        lines.append(outline(place * each, 2, each, 11))
        yield Text(place * each + 1, 4.8, _SMALL, caption, anchor="start")
    yield Text(4 * each + 1, 11, _SMALL * 1.54, number(fleet.cost), anchor="start")
    yield Strokes(tuple(lines), 0.45, BLACK)
    signers = ("Round and table", "Player", "Checked by the opponent")
    for place, signer in enumerate(signers):
        yield Strokes((((place * 2 * each, 22), ((place + 1) * 2 * each - 4, 22)),), 0.2)
        yield Text(place * 2 * each, 24.8, _SMALL, signer, anchor="start", face="regular")


def score_pages(verdict: Verdict, style: Style) -> list[list[Part]]:
    fleet, scenario, width = verdict.fleet, verdict.scenario, page_width(style)
    tables, letters = [prices_of(ship, scenario) for ship in fleet.ships], class_letters(fleet)
    places, names, filler = decimals_needed(fleet, tables), short_forms(names_in(fleet)), PageFiller(style)
    filler.add(Part(lines=prose(_how_to_score(scenario, places), width)))
    for prices in tables:
        ship, value = prices.ship, _figure(prices.value, places)
        way_out = [("Getting away:", _way_out(prices, verdict, letters).split())] if scenario.jump else []
        aside = f"{counted(ship.count, 'hull')}, each worth MCr{value}"
        lines = in_lines([*_price_list(prices, places), *way_out], width)
        heading = Part(letters[ship.name], names.get(ship.name, ship.name), aside, lines)
        filler.add_rows(ceil(ship.count / _ACROSS), _ROW, partial(_class_part, heading, ship, value, width))
    closing = (
        ("Hand in step E.", "The lower percentage wins, unless a side has nothing left that can fire."),
        (
            "Too close?",
            f"The figures here are rounded. If the two percentages are within {number(TOO_CLOSE)} of each other, which "
            f"is {mcr(fleet.cost * TOO_CLOSE / 100, places)} to this fleet, type in the damage to settle it.",
        ),
    )
    filler.add(Part(lines=prose(closing, width), marks=list(_steps(fleet, width)), picture_height=_STEPS_HEIGHT))
    return filler.pages
