"""The Units sheet becomes a space battle, ground units, or both."""

from fractions import Fraction
from typing import Any, NamedTuple

from tcs.side_games import ground_units
from tcs.side_games.ground_units import GroundUnit
from tcs.side_games.side_game_tables import complete_rows, find_table, lack, naming, reading_notes
from tcs.side_games.space_units import STOCK, SpaceUnit, UnitBattle
from tcs.support.figures import listed
from tcs.support.files import Upload
from tcs.support.problems import Remedy, did_you_mean, raise_any, refuse
from tcs.workbook import cell_values
from tcs.workbook.cell_numbers import PERCENT, BadValue, Context, Number, Whole
from tcs.workbook.cell_values import OneOf
from tcs.workbook.formats import open_book
from tcs.workbook.labelled_table import Record, Table
from tcs.workbook.labels import Field, Fields
from tcs.workbook.sheets import Value, cell_text

MOST_IN_A_ROW = 1_000


def _hit_chance(value: Value, context: Context) -> Fraction:
    percent = PERCENT(value, context)
    if 0 < percent < 1 and "%" not in cell_text(value):
        raise BadValue("may be a share of one, and this column is in percent.", "Type it with a % sign, as in 70%.")
    return percent


def _figure(label: str, help: str, least: int = 0, unit: str = "") -> Field:
    reader = Number({"in": 1, "inches": 1, '"': 1, "+": 1}, whole=True, least=least, most=99)

    def read(value: Value, context: Context) -> int:
        return int(reader(value.strip('+" ') if isinstance(value, str) else value, context))

    return Field(label, read, help, unit=unit, zero_matters=True)


def _choice(label: str, help: str, choices: Any, spellings: dict[str, str], *also: str) -> Field:
    return Field(
        label, OneOf(tuple(choices), spellings), help, choices=tuple(choices), also=also, zero_matters=label == "Armor"
    )


_SPACE = (
    Field("Hit chance %", _hit_chance, "Of each attack", also=("Hit chance", "Hit %", "Chance"), zero_matters=True),
    Field("Attacks", Whole(999), "In each round. Blank is 1", also=("Number of attacks",), zero_matters=True),
    Field("Hit points", Whole(999), "The hits that destroy one. Blank is 1", also=("HP", "Defense"), zero_matters=True),
    Field("Cost", Number(money=True), "Of one. Blank is 0", zero_matters=True),
)
_GROUND = (
    _choice("Quality", "For ground units. It gives To hit", ground_units.TO_HIT, {}, "Troop quality"),
    _choice(
        "Armor",
        "It gives Move",
        ground_units.MOVES,
        {"armoured": "armored", "aliens": "alien", "monsters": "monster"},
        "Armour",
    ),
    _choice(
        "Motivation",
        "Warriors move 2 inches more",
        ground_units.MOTIVATIONS,
        {"warrior": "warriors", "unwilling": "reluctant", "fanatics": "fanatic"},
    ),
    _choice("Weapon", "It gives Range, Damage and Close", ground_units.WEAPONS, {"saw": "light machine-gun"}),
    _figure("To hit", "The throw needed on two dice, in place of its quality's"),
    _figure("Move", "In inches, in place of its armor's"),
    _figure("Range", "In inches, in place of its weapon's"),
    _figure("Damage", "What is added to the die, in place of its weapon's", -99),
    _figure("Close", "Its modifier within 4 inches, in place of its weapon's", -99),
    _figure("Activation", "Usually 0 to 6. Blank leaves it off the card"),
    _figure("Close combat", "What it adds to its die in an assault", -99),
    _figure("Signature", "Its modifier as a target", -99),
    _figure("Ballistic defence", "What it adds to its die against ballistic weapons", -99),
    _figure("Energy defence", "And against energy weapons", -99),
)
UNITS = Fields(
    (
        Field(
            "Side",
            cell_values.text,
            "Whose it is. A space battle has two sides",
            also=("Player", "Team"),
            required=True,
            free_text=True,
        ),
        Field(
            "Unit",
            cell_values.text,
            "Its name. A stock unit's name fills in any blank figures",
            also=("Name", "Unit name"),
            choices=tuple(STOCK),
            required=True,
            free_text=True,
        ),
        Field(
            "Count",
            Whole(MOST_IN_A_ROW),
            "Blank is 1, and 0 leaves it out",
            also=("Qty", "Number"),
            zero_matters=True,
            never_shared=True,
        ),
        *_SPACE,
        *_GROUND,
    )
)


class Units(NamedTuple):
    """What a Units sheet holds."""

    battle: UnitBattle | None
    ground: list[GroundUnit]
    notes: list[str]

    def as_json(self) -> dict[str, Any]:
        """What `tcs units --json` prints, after its format."""
        battle = self.battle.as_json() if self.battle else None
        return {"battle": battle, "ground": [unit.as_json() for unit in self.ground], "notes": self.notes}


def _space_unit(table: Table, record: Record, found: dict[str, Any]) -> SpaceUnit | None:
    stock = next(
        (each for name, each in STOCK.items() if cell_values.words(name) == cell_values.words(found["Unit"])), None
    )
    figures: dict[str, Any] = {"Attacks": 1, "Hit points": 1, "Cost": 0}
    figures |= dict(zip((each.label for each in _SPACE), stock, strict=True)) if stock else {}
    figures |= found
    if "Hit chance %" not in figures:
        guess = did_you_mean(found["Unit"], STOCK, cutoff=0.5).removeprefix("Did you mean").strip("? ")
        lack(table, record, "Hit chance %", f"name a stock unit, such as {guess or 'GD CA'}")
    elif not figures["Hit points"]:
        table.fault(record, "Hit points", "A unit with no hit points is already destroyed.", "Give it at least 1.")
    else:
        chance, cost = Fraction(figures["Hit chance %"], 100), Fraction(figures["Cost"])
        return SpaceUnit(
            found["Side"], found["Unit"], found["Count"], chance, figures["Attacks"], figures["Hit points"], cost
        )
    return None


def _ground_unit(table: Table, record: Record, found: dict[str, Any]) -> GroundUnit | None:
    if strays := [each.label for each in _SPACE if each.label in found and each.label != "Cost"]:
        fix = f"Clear {listed(strays)} for a ground unit, or the others for a space one."
        table.fault(record, strays[0], f"{found['Unit']} has the figures of both a space unit and a ground unit.", fix)
    elif "Quality" not in found and "To hit" not in found:
        lack(table, record, "Quality", "give it a To hit of its own")
    else:
        choices = (found.get(label) for label in ("Quality", "Armor", "Motivation", "Weapon"))
        quality, armor, motivation, weapon = choices
        own = {name: found[name] for name in ground_units.ATTRIBUTES if name in found}
        return GroundUnit(found["Side"], found["Unit"], found["Count"], quality, armor, motivation, weapon, own)
    return None


def _battle(table: Table, units: list[tuple[Record, SpaceUnit]]) -> UnitBattle | None:
    sides: dict[str, list[SpaceUnit]] = {}
    for record, unit in units:
        sides.setdefault(unit.side, []).append(unit)
        if len(sides) > 2:
            message = f"A space battle has two sides, and this makes three: {listed(sides)}."
            raise refuse(message, "Spell each side alike in every row.", cell=record.origin.cell("Side"))
    if len(sides) == 1:
        message = f"A space battle has two sides, and only {units[0][1].side} has units."
        raise refuse(message, "Add the other side's rows.", cell=units[0][0].origin.cell("Side"))
    return UnitBattle(*sides.values()) if sides else None


def read_units(upload: Upload) -> Units:
    with naming(upload.file):
        table = find_table(book := open_book(upload.data, text_is="Units"), "Units", UNITS)
        if not (table and table.records):
            fix = "Name its sheet Units, head two columns Side and Unit, and give each kind of unit a row."
            raise refuse("No sheet holds any units.", fix, remedy=Remedy.START_A_SIDE_GAME)
        in_space, on_ground, spellings = list[tuple[Record, SpaceUnit]](), list[GroundUnit](), dict[str, str]()
        for record, found in complete_rows(table):
            found = {"Count": 1, **found, "Side": spellings.setdefault(found["Side"].casefold(), found["Side"])}
            if not found["Count"]:
                continue
            if any(each.label in found for each in _GROUND):
                on_ground += filter(None, [_ground_unit(table, record, found)])
            elif unit := _space_unit(table, record, found):
                in_space.append((record, unit))
        raise_any(table.problems)
        if not (in_space or on_ground):
            raise refuse("Every Count is 0.", "Give some units a Count.", cell=table.records[0].origin.cell("Count"))
        return Units(_battle(table, in_space), on_ground, reading_notes(book, [table]))
