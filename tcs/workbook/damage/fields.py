"""The Damage sheet's columns."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from tcs.combat.damage import ARMOR, DESTROYED, RATED, SPINAL, STATUSES
from tcs.ships import tables
from tcs.ships.design import DRIVES, Computer, Drive, System
from tcs.ships.digits import LETTERS, digit_value
from tcs.ships.systems import Component
from tcs.ships.weapon_tables import WEAPON_ORDER
from tcs.workbook.cells import values
from tcs.workbook.cells.labels import Field, Fields
from tcs.workbook.cells.numbers import PERCENT, BadValue, Context, Number, Whole, folded
from tcs.workbook.cells.values import Factor, OneOf
from tcs.workbook.fleet.fields import SHIPS, weapon_spellings, yes_no_field
from tcs.workbook.formats.sheets import Value

NOT_LOST = "ok"  # a Status that overrules the hit log's
FIRE_CONTROL_OUT, SILENCED, IN_SAFE_AREA = "Fire control out", "Silenced", "In safe area"
# What the boxes of the paper records say. Each can be typed as it is printed.
STATUS_LETTERS = "AVL"
BOX_FOR_YES = {"Tanks lost": "Y", "Hangars lost": "Y", FIRE_CONTROL_OUT: "FC", SILENCED: "Si"}
_STATUS = OneOf(
    STATUSES,
    {
        "vaporised": "vaporized",
        "destroyed": "vaporized",
        "abandon": "abandoned",
        **dict(zip(STATUS_LETTERS.lower(), STATUSES, strict=True)),
        "n": STATUSES[-1],
        **dict.fromkeys((NOT_LOST, "functional", "undamaged", "none"), NOT_LOST),
    },
)


@dataclass(frozen=True)
class RatingNow:
    """A rating as the USP gives it. What a letter or a computer means depends on the unit: see `resolve`."""

    rated: str

    def __call__(self, value: Value, context: Context) -> Drive | Computer | int:
        typed = folded(value)
        # A drive's rating is often written Jump-2, but nobody writes a computer's or a plant's that way.
        if re.fullmatch(r"[a-z ]+- ?\d" if context.results_are_called else r"(power|computer|maneuver) ?- ?\d", typed):
            raise BadValue("looks like a hit, and this cell is for what is left.", "Type the rating now, as a number.")
        if typed in ("destroyed", "out", "disabled"):
            return DESTROYED if typed == "destroyed" and self.rated in DRIVES else 0
        if self.rated == System.COMPUTER:
            return values.computer(value, context) or 0
        if self.rated == SPINAL and len(values.words(value)) > 1 and not typed[0].isdigit():
            return values.spinal(value, context).factor
        if self.rated not in DRIVES:
            return Factor(99)(value, context)
        if len(typed) == 1 and typed.upper() in LETTERS:
            return typed.upper()
        units = dict.fromkeys(values.DRIVE_WORDS[System(self.rated)], 1)
        return Number(units, whole=self.rated != System.POWER, least=DESTROYED, most=999)(value, context)


def resolve(entry: Drive | Computer | int, component: Component | None, hull_tons: Fraction) -> Fraction | int:
    """The number that an entry stands for on this unit."""
    if isinstance(entry, Computer):
        if component and isinstance(component.choice, Computer) and entry.kind not in ("", component.choice.kind):
            raise BadValue(f"is not the kind that was fitted, {component.choice}.", "Type the model's number alone.")
        return entry.model
    if isinstance(entry, str):
        return tables.lettered_rating(entry, hull_tons) if component and component.letter else digit_value(entry) or 0
    return entry


def _ratings() -> Iterator[Field]:
    for rated in RATED:
        names = (rated, *(() if rated == ARMOR else SHIPS[rated].also))
        help = "Its rating now" + {
            ARMOR: ", with a planetoid's free armor",
            SPINAL: ": a letter, or 9 or less",
            System.POWER: "; under 1 makes a hulk",
            System.JUMP: "; destroyed (or -1) if it was hit again at 0",
            System.MANEUVER: "; destroyed (or -1) if it was hit again at 0",
        }.get(rated, "")
        yield Field(str(rated), RatingNow(rated), help, also=(*names, *(f"{name} now" for name in names)))


@dataclass(frozen=True)
class _Percent(Number):
    """Refuses 00, which earlier records printed for 100, and which a spreadsheet would take for 0."""

    def __call__(self, value: Value, context: Context) -> Fraction:
        if folded(value).rstrip(" %") == "00":
            raise BadValue("could mean 0 or 100.", "Type the one that is meant.")
        return super().__call__(value, context)


def _yes_or_its_box(label: str, help: str) -> Field:
    def read(value: Value, context: Context) -> bool:
        return folded(value) == BOX_FOR_YES[label].casefold() or values.yes_no(value, context)

    return replace(yes_no_field(label, help), read=read)


def _lost(label: str, help: str, *also: str) -> Field:
    return Field(label, Whole(), help, also=also, never_shared=True)


def _fields(*fields: Field) -> Fields:
    """The fields, with a 0 or a "no" read as an entry like any other, since it overrules the hit log."""
    return Fields(replace(field, zero_matters=True) for field in fields)


DAMAGE = _fields(
    Field(
        "Ship",
        values.text,
        'A hull, as in "Cairn 7", or hulls with the same damage, as in "Cairn 1-12"',
        also=("Hull", "Ships"),
        required=True,
        free_text=True,
    ),
    Field(
        "Status",
        _STATUS,
        "Only for a hull that is lost whole; ok overrules the hit log",
        also=("Fate",),
        choices=STATUSES,
    ),
    *_ratings(),
    Field(
        "Spares",
        lambda value, _: value,
        "The spares' ratings now, in the design's order, as in \"4, 0\"; a dash for no change",
        also=("Spares now",),
        free_text=True,
    ),
    Field(
        "Fuel lost %",
        _Percent(PERCENT.units, most=100),
        "Of internal fuel; 100 makes a hulk",
        also=("Fuel % lost", "Fuel hits"),
    ),
    _lost("Crew lost", "Heads; troops are not crew", "Crew losses"),
    _lost("Bridges lost", "Spare bridges too", "Bridge lost"),
    *(
        _lost(
            f"{w} batteries lost",
            "Batteries destroyed; a spinal mount is not counted",
            *weapon_spellings(w, "batteries lost", "batts lost"),
        )
        for w in WEAPON_ORDER
    ),
    yes_no_field("Tanks lost", "Its drop tanks were destroyed", "Drop tanks lost"),
    yes_no_field("Hangars lost", "It can no longer carry craft out", "Hangar lost"),
    *(
        Field(
            f"{w} factor",
            Factor(33),
            "The last battery's factor now. It costs nothing",
            also=weapon_spellings(w, "factor", "factor now"),
        )
        for w in WEAPON_ORDER
    ),
    _yes_or_its_box(FIRE_CONTROL_OUT, "Only the spinal mount can fire. It costs nothing"),
    _yes_or_its_box(SILENCED, "A crew hit stands, so it cannot fire. Blank: as Crew lost shows"),
    Field("Crew hits", Whole(), "Crew factors lost and not made good; any silences the ship. They cost nothing"),
    Field("Weapon hits", Whole(), "Weapon results taken so far. They cost nothing"),
    Field("Missile turns used", Whole(), "Turns of fire spent. They cost nothing"),
    Field("Missile turns left", Whole(), "The same, as the paper records count it"),
    yes_no_field(IN_SAFE_AREA, "It ended there, or on the way there or back. Blank: only a tug may have", "Safe area"),
)
