"""The Hits sheet's columns, and results as players call them out."""

import re

from tcs.combat import calls, tables
from tcs.combat.calls import Call
from tcs.combat.damage import SPINAL
from tcs.combat.spread import WEAPON_SLOTS
from tcs.figures import listed
from tcs.problems import did_you_mean
from tcs.ships.design import DRIVES, SCREENS, System
from tcs.ships.weapon_tables import KINDS, Weapon
from tcs.workbook.cells import values
from tcs.workbook.cells.hulls import ranges, without_overlaps
from tcs.workbook.cells.labels import Field, Fields
from tcs.workbook.cells.numbers import BadValue, Context, Whole, folded
from tcs.workbook.cells.values import OneOf
from tcs.workbook.fleet.fields import SHIPS, weapon_spellings
from tcs.workbook.formats.sheets import Value

MOST_TURNS = MOST_TIMES = 1_000
REPAIRABLE = (*WEAPON_SLOTS, *SCREENS, *DRIVES, System.COMPUTER)
_EVERY_CRITICAL = [name for names in tables.CRITICALS.values() for name in names]
CRITICAL_CURE = f'Type it as in "Critical: bridge", with {listed(_EVERY_CRITICAL, "or")}.'
_NUMBERED = {kind.lower(): kind for kind in calls.NUMBERED} | {
    "weapons": "Weapon",
    "wpn": "Weapon",
    **{kind[0].lower(): kind for kind in ("Weapon", "Fuel", "Jump", "Power")},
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
    r"noeffect|nothing|miss(ed)?": tables.NOTHING,
}
_CRITICALS = {
    r"(ship)?vapori[sz]ed": ("vaporized",),
    r"bridge": ("bridge",),
    r"computer": ("computer",),
    r"maneuver(drive)?|mdrive": ("maneuver",),
    r"(one|1)?screen": ("screen",),
    r"jump(drive)?|jdrive": ("jump",),
    r"hangars?(boatdeck)?|boatdeck": ("hangars",),
    r"power(plant)?|pp": ("power plant",),
    r"crew1?": ("crew",),
    r"spinal(mount)?": ("spinal mount",),
    r"firecontrol": ("fire control",),
    r"spinal(mount)?firecontrol": tables.CRITICALS[11],
    r"frozenwatch": ("frozen watch",),
    r"(ships)?troops": ("troops",),
    r"frozenwatch(ships)?troops": tables.CRITICALS[12],
}
_TABLE = r"\b(radiation|rad|surface|interior)\b( explosion)?"


def critical(what: str) -> Call | None:
    """The critical that broke this, as in "power plant" or "damper"."""
    bare = "".join(values.words(what))
    for pattern, names in _CRITICALS.items():
        if re.fullmatch(pattern, bare):
            return Call(tables.CRITICAL, critical=names)
    return Call(tables.CRITICAL, critical=("screen",), system=_SYSTEMS[bare]) if _SYSTEMS.get(bare) in SCREENS else None


def _numbered(bare: str) -> Call | None:
    """The call in `Weapon-2`, or with its system, `Weapon-2 missile` or `Missile-2`."""
    if found := re.fullmatch(r"([a-z]+)([1-9])(?:on)?([a-z]*)", bare):
        name, size, system = found.groups()
        if name in _NUMBERED and (not system or system in _SYSTEMS):
            return Call(_NUMBERED[name], int(size), system=_SYSTEMS.get(system))
        if not system and _SYSTEMS.get(name) in (*WEAPON_SLOTS, *SCREENS):
            return Call("Screen" if _SYSTEMS[name] in SCREENS else "Weapon", int(size), system=_SYSTEMS[name])
    return None


def _call(value: Value, context: Context) -> Call:
    text, *repeat = re.split(r" ?\bx ?([1-9]\d{0,2})$", folded(value))
    said = re.search(_TABLE, text)
    table = said[1].replace("radiation", "rad").replace("rad", tables.RADIATION) if said else ""
    bare = "".join(values.words(re.sub(_TABLE, "", text)))
    call = _numbered(bare) or next(
        (Call(kind) for pattern, kind in _OTHERS.items() if re.fullmatch(pattern, bare)), None
    )
    # "Bridge destroyed" can only be a critical, and so needs no more; a bare "Computer" might not be one.
    what = re.sub(r"^crit(ical)?(hit)?|(destroyed|disabled|out|dead)$", "", bare)
    if call is None and (what != bare or "vapori" in what):
        call = critical(what) if what else Call(tables.CRITICAL) if bare.startswith("crit") else None
    if call:
        return call._replace(table=table, times=int(repeat[0]) if repeat else 1)
    if "crit" in bare or (table and not bare):
        fix = CRITICAL_CURE if bare else 'Enter what that gave, as in "Power-1".'
        raise BadValue("does not say what was hit." if bare else "calls for another throw.", fix)
    # A looser guess than this could name another result altogether.
    guess = did_you_mean(text, calls.every_call(), cutoff=0.8)
    raise BadValue("is not known.", f'{guess}Type it as in "Weapon-2", "Critical: power plant" or "In line".')


def _turns(value: Value, context: Context) -> tuple[int, ...]:
    found = ranges(re.sub(r"^t(urns?)? ?|[.,]0+$", "", folded(value)))
    if not found or not all(1 <= run.start < run.stop <= MOST_TURNS + 1 for run in found):
        raise BadValue("is not a turn.", f'Type 1 to {MOST_TURNS:,}, or several as in "3 to 7".')
    return tuple(turn for run in without_overlaps(found) for turn in run)


def _spellings() -> dict[str, str]:
    names: dict[str, str] = dict(KINDS)
    names |= {name: weapon for weapon in Weapon for name in weapon_spellings(weapon, "", "turret", "bay", "battery")}
    names |= {name: system for system in REPAIRABLE if system in SHIPS.by_label for name in SHIPS[system].also}
    names |= {
        "beam laser": Weapon.LASER,
        "pulse laser": Weapon.LASER,
        "plasma gun": Weapon.ENERGY,
        "fusion gun": Weapon.ENERGY,
        **{name: name for name in REPAIRABLE},
        "screen": System.SCREEN,
        "spinal meson": SPINAL,
        "spinal particle": SPINAL,
    }
    return {"".join(values.words(name)): str(system) for name, system in names.items()}


_SYSTEMS = _spellings()
# A System cell may also say what a critical hit.
_CRITICAL_NAMES = tuple(name.capitalize() for name in _EVERY_CRITICAL if "".join(name.split()) not in _SYSTEMS)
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
            'A turn, or each of several, as in "3-7". Blank: the last turn of the row above',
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
            OneOf((*map(str, REPAIRABLE), *_CRITICAL_NAMES), _SYSTEMS),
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
