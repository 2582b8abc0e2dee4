"""The Ships and Fleet sheets' fields. This one table drives the reader, the blank workbook and the manual."""

from collections.abc import Iterator
from dataclasses import replace

from tcs.damage.ending import AUTOMATIC, CONCESSION, LOSSES
from tcs.fleet import ship_tables
from tcs.fleet.design import System
from tcs.fleet.fleet import COLOURS, PATTERNS
from tcs.fleet.scenario import PRESETS
from tcs.fleet.weapon_tables import WEAPON_ORDER, Weapon
from tcs.workbook import cell_values
from tcs.workbook.cell_numbers import MONEY, PERCENT, TONS, BadValue, Context, Number, Whole
from tcs.workbook.cell_values import DriveChoice, Factor, MountChoice, OneOf, OrAuto
from tcs.workbook.labels import Field, Fields
from tcs.workbook.sheets import Value, cell_text

FORMAT = 1
YES_NO = ("yes", "no")
# What a beaten fleet's workbook may say under Ending, and the kind of ending that each is.
ADMISSIONS = {"conceded": CONCESSION, "lost automatically": AUTOMATIC, "went to the loss tables": LOSSES}
ROLES = ("warship", "tug")

_WEAPON_NAMES = {
    Weapon.MISSILE: ("Missile", "Missiles"),
    Weapon.LASER: ("Laser", "Lasers"),
    Weapon.ENERGY: ("Energy", "Energy weapon", "Energy weapons"),
    Weapon.PARTICLE: ("Particle", "Particle accelerator", "PA"),
    Weapon.MESON: ("Meson", "Meson gun"),
    Weapon.SAND: ("Sand", "Sandcaster", "Sandcasters"),
    Weapon.REPULSOR: ("Repulsor", "Repulsors"),
}


def weapon_named(name: str) -> Weapon | None:
    return next((w for w, names in _WEAPON_NAMES.items() for n in names if name in (n.lower(), f"{n.lower()}s")), None)


def weapon_spellings(weapon: Weapon, *endings: str) -> tuple[str, ...]:
    return tuple(f"{name} {ending}" for name in _WEAPON_NAMES[weapon] for ending in endings)


def _weapon_fields() -> Iterator[Field]:
    for weapon in WEAPON_ORDER:
        mounts = cell_values.mounts_of(weapon)
        bays_only = all(mount.housing == "bay" for mount in mounts)
        housings = "bays" if bays_only else "turrets or bays" if mounts[-1].housing == "bay" else "turrets"
        yield Field(
            f"{weapon} mount",
            MountChoice(weapon),
            f"The one kind of mount for its {weapon.lower()} weapons",
            also=weapon_spellings(weapon, "mount", "mounts", "type"),
            choices=tuple(map(str, mounts)),
        )
        yield Field(
            f"{weapon} count",
            Whole(),
            "How many. A bay takes 10 hardpoints"
            if bays_only
            else "How many mounts, not weapons. A turret takes 1 hardpoint",
            unit=housings,
            also=weapon_spellings(weapon, "count", "qty", "quantity", "number"),
        )
        yield Field(
            f"{weapon} batteries",
            Whole(),
            "Leave blank: each bay is a battery"
            if bays_only
            else "Up to 10 whole turrets in each. Blank: one for each mount",
            unit="batteries",
            also=weapon_spellings(weapon, "batteries", "battery", "batts", "bats"),
            zero_matters=True,
        )


def admission(kind: str | None) -> str | None:
    """What a workbook says under Ending, to admit this kind of ending."""
    return next((words for words, its_kind in ADMISSIONS.items() if its_kind == kind), None)


def yes_no_field(label: str, help: str, *also: str) -> Field:
    return Field(label, cell_values.yes_no, help, unit="yes or no", also=also, choices=YES_NO)


def _screen(label: str, help: str, top: int, *also: str) -> Field:
    return Field(label, Whole(9, ("factor",)), help, unit="factor", also=also, choices=tuple(range(1, top + 1)))


def _stated(label: str, help: str, unit: str, *also: str) -> Field:
    return Field(label, Whole(), help, unit=unit, also=also, zero_matters=True)


_NUMBERS = tuple(range(ship_tables.TOP_DRIVE_NUMBER + 1))

# fmt: off
GROUPS: dict[str, tuple[Field, ...]] = {
    "Class": (
        Field("Class", cell_values.text, "The class's name. Each column is one class",
              also=("Class name", "Ship class"), required=True, free_text=True),
        Field("Type", cell_values.text, "The USP's type code, such as BB. Only a label",
              unit="2 letters", also=("Type code", "Ship type"), free_text=True),
        Field("Count", OrAuto(Whole(words=("x", "ship", "ships", "hull", "hulls"))),
              "Blank is 1; 0 parks the design",
              unit="hulls", also=("Qty", "Quantity", "Number", "No", "Hulls", "Number of ships"),
              zero_matters=True, never_shared=True),
        Field("Role", OneOf(ROLES), "Only a tug tows drop tanks, and it starts in the safe area", choices=ROLES),
        Field("Tech level", cell_values.tech_level, "Required. No higher than the scenario's",
              unit="7 to 15", also=("TL", "Tech"), choices=tuple(ship_tables.TECH_LEVELS), required=True),
    ),
    "Hull": (
        Field("Tons", OrAuto(cell_values.hull_tons), "Required. Without tanks; under 100 is a small craft",
              unit="tons", also=("Tonnage", "Hull tons", "Displacement", "Dtons"), required=True),
        Field("Configuration", cell_values.configuration, "Required. 1 to 6 can skim fuel; 8 and 9 have free armor",
              unit="1 to 9", also=("Config", "Hull configuration", "Shape"), choices=cell_values.CONFIGURATION_CHOICES,
              required=True),
        Field("Armor added", Factor(99, highest_letter=15),
              "Armor bought, up to the tech level; leave out a planetoid's 3 or 6",
              unit="factor", also=("Added armor", "Armor bought"), choices=tuple(range(16))),
    ),
    "Drives": (
        Field("Jump", DriveChoice(System.JUMP), "The jump number, or a Book 2 letter. Blank for a carried craft",
              unit="0 to 6", also=("J", "Jn", "J-drive", "Jump drive"), choices=_NUMBERS),
        Field("Maneuver", DriveChoice(System.MANEUVER), "Acceleration in G, or a Book 2 letter",
              unit="0 to 6", also=("G", "M-drive", "Maneuver drive", "Acceleration"), choices=_NUMBERS),
        Field("Power plant", OrAuto(DriveChoice(System.POWER)),
              "At least the jump and maneuver, or auto; 1982 allows 7.5",
              unit="number", also=("PP", "Pn", "Power", "Plant", "P-plant")),
        Field("Agility wanted", Whole(6), "An auto plant is made large enough to give it",
              unit="0 to 6", also=("Wanted agility",), choices=_NUMBERS),
        Field("Jump drive %", PERCENT, "Only for a drive built oversize to carry tanks: its whole size",
              unit="% of hull", also=("Jump %", "J-drive %")),
        Field("Maneuver drive %", PERCENT, "Only for a drive built oversize to carry tanks: its whole size",
              unit="% of hull", also=("Maneuver %", "M-drive %")),
    ),
    "Fuel": (
        Field("Fuel", TONS, "Blank: four weeks, and one jump if there are no drop tanks",
              unit="tons", also=("Fuel tons", "Internal fuel", "Fuel tankage"), zero_matters=True),
        Field("Drop tanks", OrAuto(TONS), "Or auto, for the jump. Under 1982, tugs must tow them",
              unit="tons", also=("Drop tank", "Tanks", "L-Hyd tanks")),
        yes_no_field("Scoops", "A tenth of the fleet's tankage must be on ships with scoops", "Fuel scoops"),
        Field("Purifier", cell_values.purifier, "Yes serves all its fuel; or give the tons served",
              unit="yes or tons", also=("Purification", "Fuel purifier", "Purification plant"), choices=YES_NO),
    ),
    "Controls": (
        yes_no_field("Bridge", "Small craft only; every larger ship has one"),
        Field("Computer", cell_values.computer, "Big enough for the hull and the jump; fib resists radiation",
              unit="model", also=("Comp", "Computer model"), choices=tuple(ship_tables.COMPUTERS)),
    ),
    "Weapons": (
        Field("Spinal mount", cell_values.spinal, "One at most. It takes a hardpoint for each 100 t of it",
              also=("Spinal", "Spinal weapon"), choices=cell_values.SPINAL_CHOICES),
        *(_WEAPONS := tuple(_weapon_fields()))[:3],
        Field("Magazine", OrAuto(TONS), "30 missiles a ton; auto is enough for the turn limit",
              unit="tons", also=("Magazines", "Missile magazine", "Magazine tons")),
        *_WEAPONS[3:],
        Field("Mixed turret", cell_values.mixed_turret, 'Its weapons, as in "missile, missile, sand". Not under 1982',
              also=("Mixed turrets",)),
        _stated("Mixed turret count", "How many. Blank is 1", "turrets", "Mixed turret qty"),
    ),
    "Screens": (
        _screen("Meson screen", "Against meson guns", 9, "Meson screens"),
        _screen("Nuclear damper", "Against nuclear missiles", 9, "Damper", "Dampers", "Nuclear dampers"),
        _screen("Black globe", "Tech level 15 only", 4, "Globe", "Force field"),
        Field("Capacitors", TONS, "Extra storage for a black globe, at MCr4 a ton", unit="tons"),
    ),
    "Spares and craft": (
        Field("Spares", cell_values.spares, 'As in "computer 6, nuclear damper 1, jump 1, bridge"',
              also=("Spare", "Backups")),
        Field("Carries", cell_values.carries, 'On each hull, as in "1 Wasp, 10 Bee". Each is a class of its own',
              also=("Craft", "Carried craft", "Carried"), free_text=True),
        Field("Launch tubes", Whole(), "Each is 25 times the largest craft that it launches",
              unit="tubes", also=("Launch tube",)),
        Field("Launch tube size", TONS, "The largest craft that they launch. Blank: the largest carried", unit="tons"),
        Field("Fighter squadrons", Factor(33), "Only for the USP's last digit", unit="squadrons"),
    ),
    "People": (
        _stated("Crew", "Blank: what the rules need", "people", "Crew size"),
        Field("Staterooms", Number(), "Blank: what the rules need. On a small craft, cabins",
              unit="rooms", also=("Cabins",), zero_matters=True),
        _stated("Couches", "All that are aboard. Blank: what the rules need", "couches", "Acceleration couches"),
        _stated("Low berths", "Blank: what a frozen watch needs", "berths", "Low"),
        Field("Emergency low berths", Whole(), "Each holds four, and none a frozen watch", unit="berths"),
        Field("Troops", Whole(), "They need quarters, and are not crew",
              unit="people", also=("Marines", "Ship's troops")),
        yes_no_field("Frozen watch", "Low berths for half as many again as are aboard"),
        Field("Robots", Whole(), "Robot crew, which no tournament allows", unit="robots"),
    ),
    "Everything else": (
        Field("Cargo", TONS, "Tons that must stay free. Blank: whatever is left", unit="tons", also=("Cargo tons",)),
        Field("Other tons", TONS, "Vehicles, collapsible tanks and anything else aboard", unit="tons"),
        Field("Other cost", MONEY, "What those cost on one hull", unit="MCr"),
        Field("Squadron", cell_values.text, "Any name. It groups classes for the ratings at other scales",
              free_text=True),
    ),
    "Your own figures, to be audited": (
        Field("Claimed cost", MONEY, "One hull's list price, without fee or discount",
              unit="MCr", also=("Claimed price",), zero_matters=True),
        Field("Claimed USP", cell_values.text, "As in BA-K952563-J41100-34003-0", free_text=True),
        _stated("Claimed agility", "Without drop tanks", "0 to 6"),
        _stated("Claimed missile turns", "Turns of fire under 1982 rule 1", "turns"),
    ),
}
# fmt: on
# The sheet's heading over each group. None may be a field's label too.
GROUP_HEADINGS = {group: group for group in GROUPS if group != "Class"} | {"Hull": "The hull", "Fuel": "Fuel and tanks"}
# The cells whose `auto` the sheet's formulas work out. It offers no other.
SIZED_IN_THE_SHEET = ("Power plant", "Drop tanks", "Magazine")

# The rows of formulas, in their order, each with the words that it is shown as.
# Their labels begin with #, so that every release passes over them.
PRICE, FAULTS = "# Price", "# Look at"
LIVE_LABELS = {
    PRICE: "Money",
    "# Tons left": "Tons left",
    "# Energy left": "Energy left",
    FAULTS: "Look at",
    "# USP": "USP as built",
    "# Agility": "Agility as built",
    "# Hardpoints left": "Hardpoints left",
    "# Crew": "Crew aboard",
    "# Missile turns": "Turns of missiles",
    "# Fleet cost": "The fleet's cost",
    "# Fleet pilots": "The fleet's pilots",
    "# Tow left": "Tow left",
}
FLEET_FIGURES = ("# Fleet cost", "# Fleet pilots", "# Tow left")
CLASS_FIGURES = tuple(label for label in LIVE_LABELS if label not in (FAULTS, *FLEET_FIGURES))

SHIPS = Fields(
    (field for group in GROUPS.values() for field in group),
    last_resort_keys=("name", "ship", "shipname", "design", "designname", "vessel", "vesselname", "designation"),
    computed=LIVE_LABELS,
    headings=tuple(GROUP_HEADINGS.values()),
)


def _mark(value: Value, context: Context) -> str:
    mark = cell_text(value).upper()
    if not (len(mark) <= 2 and mark.isalnum()):
        raise BadValue("does not fit on a counter.", "Type two letters.")
    return mark


def _format(value: Value, context: Context) -> int:
    if (version := Whole()(value, context)) > FORMAT:
        raise BadValue("is from a later tcs than this one.", "Upgrade tcs to read this workbook.")
    return version


_COLOUR = OneOf(tuple(COLOURS), {"red": "vermilion", "vermillion": "vermilion", "skyblue": "sky", "pink": "purple"})
_NAME = Field(
    "Name",
    cell_values.text,
    "The fleet's name. Blank: the file's",
    also=("Fleet", "Fleet name"),
    free_text=True,
    zero_matters=True,
)
FLEET = Fields(
    (
        _NAME,
        replace(_NAME, label="Player", help="Your name", also=("Player name", "Admiral")),
        replace(
            _NAME,
            label="Scenario",
            help="A preset, a scenario file in the same folder, or blank for the Rules sheet or else 1982",
            also=("Rules",),
            choices=tuple(PRESETS),
        ),
        Field("Mark", _mark, "Two letters for the counters. Blank: from the name", zero_matters=True),
        Field("Colour", _COLOUR, "The counters' colour. Blank: from the name", choices=tuple(COLOURS)),
        Field(
            "Pattern",
            OneOf(PATTERNS),
            "The counters' border. Blank: the colour's own",
            also=("Border",),
            choices=PATTERNS,
        ),
        Field("Format", _format, "The version of this layout. Leave it as it is"),
        Field(
            "Ending",
            OneOf(tuple(ADMISSIONS)),
            "How this fleet's battle ended. The loss tables need both workbooks to say so",
            choices=tuple(ADMISSIONS),
            stamped=True,
        ),
        replace(_NAME, label="Event", help="Stamped by an event, with its code", also=(), stamped=True),
        Field("Round", Whole(), "Stamped by an event", stamped=True),
        Field("Table", Whole(), "Stamped by an event", stamped=True),
        replace(_NAME, label="Entrant", help="Stamped by an event", also=(), stamped=True),
        replace(_NAME, label="Opponent", help="Stamped by an event", also=(), stamped=True),
    )
)
