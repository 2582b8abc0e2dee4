"""The Hits sheet's columns, and results as players call them out."""

import re

from tcs.combat import calls, tables
from tcs.combat.calls import Call
from tcs.combat.replay import WEAPON_SLOTS
from tcs.scoring.damage import SPINAL
from tcs.ships.design import DRIVES, SCREENS, System
from tcs.ships.weapon_tables import KINDS, Weapon
from tcs.workbook import values
from tcs.workbook.fields import SHIPS, weapon_spellings
from tcs.workbook.grid import Value
from tcs.workbook.hulls import ranges
from tcs.workbook.labels import Field, Fields
from tcs.workbook.numbers import BadValue, Context, Whole, folded
from tcs.workbook.values import OneOf

MOST_TURNS = MOST_TIMES = 1_000
REPAIRABLE = (*WEAPON_SLOTS, *SCREENS, *DRIVES, System.COMPUTER)
_NUMBERED = {kind.lower(): kind for kind in calls.NUMBERED} | {
    "weapons": "Weapon",
    "wpn": "Weapon",
    "screens": "Screen",
    "mdrive": "Maneuver",
    "maneuverdrive": "Maneuver",
    "jdrive": "Jump",
    "jumpdrive": "Jump",
    "powerplant": "Power",
    "pp": "Power",
}
_OTHERS = {
    r"(in)?(the)?(battle)?line(ofbattle)?|strafing|strafe": calls.IN_LINE,
    r"nat(ural)?(2|two)": calls.NATURAL_2,
    r"(fuel)?(tanks?)?shattered": tables.SHATTERED,
    r"(drop)?tanks?(lost|destroyed)": calls.TANKS_LOST,
    r"(frozen)?watch(woken|awake|awakened|revived)|wake(the)?(frozen)?watch": calls.WOKEN,
    r"abandon(ed)?(ship)?": calls.ABANDONED,
    r"repair(ed)?": calls.REPAIR,
}
_CRITICALS = {
    r"(ship)?vapori[sz]ed": 2,
    r"bridge": 3,
    r"computer": 4,
    r"maneuver(drive)?|mdrive": 5,
    r"(one|1)?screen": 6,
    r"jump(drive)?|jdrive": 7,
    r"hangars?(boatdeck)?|boatdeck": 8,
    r"power(plant)?|pp": 9,
    r"crew1?": 10,
    r"spinal(mount)?firecontrol": 11,
    r"frozenwatch(ships)?troops": 12,
}
_HALVES = {
    r"spinal(mount)?": "spinal mount",
    "firecontrol": "fire control",
    "frozenwatch": "frozen watch",
    "(ships)?troops": "troops",
}
_BROKEN = "(destroyed|disabled|out|dead)"
_TABLE = r"\b(radiation|rad|surface|interior)\b( explosion)?"


def _call(value: Value, context: Context) -> Call:
    text = folded(value)
    said = re.search(_TABLE, text)
    table = said[1].replace("radiation", "rad").replace("rad", tables.RADIATION) if said else ""
    bare = "".join(values.words(re.sub(_TABLE, "", text)))
    if (found := re.fullmatch(r"([a-z]+)([1-9])", bare)) and found[1] in _NUMBERED:
        return Call(_NUMBERED[found[1]], int(found[2]), table=table)
    for pattern, kind in _OTHERS.items():
        if re.fullmatch(pattern, bare):
            return Call(kind)
    # "Bridge destroyed" can only be a critical, and so needs no more; a bare "Computer" might not be one.
    start, what, end = re.fullmatch(rf"(crit(?:ical)?(?:hit)?)?(.*?){_BROKEN}?", bare, re.DOTALL).groups()  # type: ignore[union-attr]
    if start or end or "vapori" in what:
        for pattern, dice in _CRITICALS.items():
            if re.fullmatch(f"{pattern}|{dice}", what):
                return Call(tables.CRITICAL, critical=tables.CRITICALS[dice])
        for pattern, half in _HALVES.items():
            if re.fullmatch(pattern, what):
                return Call(tables.CRITICAL, critical=(half,))
    if not what and (start or table):
        raise BadValue("calls for another throw.", 'Enter what that throw gave, as in "Critical: bridge" or "Power-1".')
    raise values.unknown(value, calls.every_call(), 'Type it as in "Weapon-2", "Critical: power plant" or "In line".')


def _turns(value: Value, context: Context) -> range:
    found = ranges(re.sub(r"^t(urns?)? ?|[.,]0+$", "", folded(value)))
    if not found or len(found) > 1 or not 1 <= found[0].start < found[0].stop <= MOST_TURNS + 1:
        raise BadValue("is not a turn.", f'Type 1 to {MOST_TURNS:,}, or a run of turns as in "3 to 7".')
    return found[0]


def _spellings() -> dict[str, str]:
    names: dict[str, str] = dict(KINDS)
    names |= {name: weapon for weapon in Weapon for name in weapon_spellings(weapon, "", "turret", "bay", "battery")}
    names |= {name: system for system in REPAIRABLE if system in SHIPS.by_label for name in SHIPS[system].also}
    names |= {"screen": System.SCREEN, "spinal meson": SPINAL, "spinal particle": SPINAL}
    return {"".join(values.words(name)): str(system) for name, system in names.items()}


_HALF_NAMES = tuple(half.capitalize() for half in _HALVES.values() if half != SPINAL.lower())
_TABLES = tuple(tables.DAMAGE_TABLES)
HITS = Fields(
    (
        Field(
            "Ship",
            values.text,
            'The hull, as in "Cairn 7", or hulls that each took this, as in "Cairn 1-12"',
            also=("Hull", "Ships", "Hulls", "Target"),
            required=True,
            free_text=True,
        ),
        Field(
            "Turn",
            _turns,
            'A turn, or each of several, as in "3-7". Blank: as in the row above',
            also=("Turns", "Round"),
            zero_matters=True,
        ),
        Field(
            "Result",
            _call,
            'As it is called out: "Weapon-2", "Critical: power plant". "In line" spends a turn of missiles',
            also=("Hit", "Results", "Damage"),
            choices=tuple(calls.every_call()),
            required=True,
        ),
        Field(
            "System",
            OneOf((*map(str, REPAIRABLE), *_HALF_NAMES), _spellings()),
            "The weapon or screen that the firer chose. Blank: the level spread chooses",
            also=("Choice", "Chosen", "System chosen", "Weapon"),
            choices=tuple(system.lower() for system in (*WEAPON_SLOTS, *SCREENS)),
        ),
        Field(
            "Times",
            Whole(MOST_TIMES),
            "How often, for each hull and each turn. Blank is 1",
            also=("Count", "Qty"),
            zero_matters=True,
            never_shared=True,
        ),
        Field(
            "Table",
            OneOf(_TABLES, {"rad": tables.RADIATION, **{f"{table}explosion": table for table in _TABLES}}),
            "Where a Computer result came from, since a fib computer ignores radiation",
            also=("Damage table",),
            choices=_TABLES,
        ),
        Field(
            "Crew killed",
            Whole(),
            "Heads lost to a Crew result. Blank: nine tenths for each point",
            also=("Heads", "Head count"),
            zero_matters=True,
            never_shared=True,
        ),
    )
)
