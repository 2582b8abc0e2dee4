"""The headings of players' own sheets, such as "Missile bays (50t)" or "Armour", and the fields that they come to."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from typing import Any, NamedTuple

from tcs.fleet import ship_tables
from tcs.fleet.design import Design, Mount, Spinal
from tcs.fleet.rebuilt_design import Wanted, fit_of, ways
from tcs.fleet.ship import build
from tcs.fleet.weapon_tables import KINDS, SPINAL_MOUNTS, WEAPON_ORDER, Weapon
from tcs.support.origin import Origin
from tcs.support.problems import HeadingQuestion, Problem, nearest
from tcs.workbook import cell_values
from tcs.workbook.cell_numbers import BadValue, Context, Whole, folded
from tcs.workbook.fleet_fields import SHIPS, weapon_named, weapon_spellings
from tcs.workbook.labelled_table import LabelRun, Record, Table
from tcs.workbook.labels import A_NOTE, Field, Fields, OtherLine, as_note, is_note
from tcs.workbook.sheets import Sheet, Value, cell_text

ARMOR, ARMOR_ADDED, TOTAL_ARMOR = "Armor", "Armor added", "Total armor"
# A heading such as "Triple sand turrets" gives the mount, and the cells under it the count.
MOUNTS = {
    f"{mount.text(name_kind=True).capitalize()}s": mount
    for weapon in WEAPON_ORDER
    for mount in cell_values.mounts_of(weapon)
}
_OTHER_WORDS = {
    "Tons": ("Hull", "Size", "Hull size"),
    "Claimed cost": ("Cost", "Price", "MCr", "Cost each", "Unit cost", "Price each", "Unit price", "List price"),
    "Claimed USP": ("USP",),
    "Claimed agility": ("Agility", "Agl"),
}
# The player's own sums, which choose nothing.
_OWN_SUM = re.compile(
    r"((grand|sub|class|fleet|line) ?)?totals?( (cost|price|mcr|tons|tonnage|ep|pilots))?|sum"
    r"|(class|fleet) (cost|price)|pilots|(eps?|energy points|hardpoints|tons)( (used|made|left|spare|available))"
    r"|eps?|energy points|hardpoints|architect'?s? fees?|(class |volume )?discount"
)
# What a line above the table may say of the whole sheet.
_TITLE = re.compile(r"(budget|date|year|version|revision|round|table|scenario|rules|fleet|player|phone|points):?")
# Headings that mean the Count when a sheet has no other, and those that may.
_COUNT = re.compile(r"(of |total |number |no\.? )*(ships?|hulls?|vessels|units|built|bought|in class|in fleet|):?")
_TOTAL = re.compile(r"((grand|sub|class|fleet|line) ?)?totals?:?|sum:?")
_YES_OR_NO = {"yes", "y", "no", "true", "false", "\u2713", "\u2714"}
_SURE_SLIP = 0.85
HULL_NAME = "Hull name"
# Headings with one meaning, in a sheet that has no other for it.
_PLAIN_WORDS = {
    "Maneuver": r"thrust|man|mnvr|m|accel|gs",
    "Count": r"(number|no|qty|ships|hulls) (built|bought|in class)|(number|no) of (ships|hulls|vessels)|how many",
    "Claimed cost": r"(mcr|cost|price)( mcr)? (each|ea|apiece|(per )?(ship|hull|unit))( mcr)?|(each|unit( cost)?) mcr",
}
_KIND_OF_SHIP = re.compile(
    r"(.* )?(\w*(ship|cruiser|boat|craft|rider)|dreadn[ao]ught|destroyer|frigate|corvette|escort|carrier|fighter|bomber"
    r"|tender|tanker|tug|monitor|scout|picket|raider|cutter|interceptor|transport|auxiliary|capital|sdb)s?"
)
_ARMAMENT = re.compile(
    r"(?:(?P<before>\d[\d,]*)(?: ?[x*\u00d7] ?| (?!d?t(?:ons?)?\b)))?(?P<mount>.+?)(?: ?[x*\u00d7] ?(?P<after>\d+))?"
    r"(?:,? ?(?:in |\()?(?P<batteries>\d+) batter(?:y|ies)\)?)?"
)


@cache
def _design_words() -> frozenset[str]:
    """The words that the labels of a design are made of, and those of the choices under them."""
    spellings = (each for field in SHIPS if not field.free_text for each in (field.label, *field.also, *field.choices))
    words = {cell_values.singular(word) for each in (*spellings, *MOUNTS) for word in cell_values.words(str(each))}
    words |= {*cell_values.KIND_WORDS, "auto", "fib", "bis", "x", "gun", "weapon", "armament", "thrust"}
    return frozenset(word for word in words if not word.isdecimal()) - {"of", "or", "no", "other", "claimed", "cost"}


def _design_words_in(text: Value) -> list[bool]:
    """Whether each word of a text is one of those."""
    return [cell_values.singular(word) in _design_words() for word in cell_values.words(text)]


def _is_a_figure(cell: Value) -> bool:
    return not isinstance(cell, bool) and bool(re.fullmatch(r"[-+]?[\d.,' ]*\d[\d.,' ]*%?", folded(cell)))


def _is_a_choice(cell: Value) -> bool:
    """Whether a cell reads like part of a design, as "meson J" and "20 x 50-ton bays" do, and a sentence does not."""
    words = cell_values.words(cell)
    fitting = sum(word.isdecimal() or len(word) == 1 or _design_words_in(word) == [True] for word in words)
    return folded(cell) in _YES_OR_NO or (any(_design_words_in(cell)) and 2 * fitting > len(words))


def _reads_all(field: Field, cells: list[Value]) -> bool:
    try:
        for cell in cells:
            field.value(cell, Context())
    except BadValue:
        return False
    return True


@lru_cache(maxsize=1_024)
def _mount_in(heading: str) -> Mount | None:
    typed = [
        cell_values.singular(word)
        for word in cell_values.words(heading)
        if word not in ("no", "of", "qty", "number", "count")
    ]
    weapons = {KINDS[cell_values.KIND_WORDS[word]] for word in typed if word in cell_values.KIND_WORDS}
    weapons |= {Weapon.LASER} if "laser" in typed else set()
    with suppress(BadValue):
        if len(weapons) == 1:
            return cell_values.MountChoice(weapons.pop())(" ".join(typed), Context())
    return None


def _mounts_called(text: Value, weapon: Weapon | None = None) -> list[str]:
    """The headings of the mounts that words such as "Missile bays" could mean, the largest turrets first."""
    typed = [
        cell_values.singular(word) for word in cell_values.words(text) if word not in ("no", "of", "qty", "number")
    ]
    completed = (
        " ".join((*typed, *([] if weapon is None else [weapon.lower()]), *lacking))
        for size in ("", "triple", "dual", "single", "50", "100")
        for lacking in ([size], *([size, kind] for kind in ("beam", "pulse", "plasma", "fusion")))
    )
    is_a_mount = bool({"turret", "bay"} & set(typed))
    found = dict.fromkeys(_mount_in(each) for each in completed) if is_a_mount else {}
    return [label for mount in found for label, its_mount in MOUNTS.items() if mount == its_mount]


def _usual_turret(meanings: Sequence[str]) -> str:
    """What "Laser turrets" means at any table: full ones, and beams. Bays and energy weapons have no usual kind."""
    mounts = [MOUNTS[label] for label in meanings]
    kinds = {mount.kind for mount in mounts}
    return meanings[0] if mounts and mounts[0].housing == "turret" and not {"plasma", "fusion"} <= kinds else ""


class _Mounted(NamedTuple):
    mount: Mount
    mounts: int
    batteries: int | None


@dataclass(frozen=True)
class _Armament:
    """Reads a cell such as "20 x 50-ton bays" or "100 triple beam turrets in 10 batteries"."""

    weapon: Weapon

    def __call__(self, value: Value, context: Context) -> _Mounted:
        found = _ARMAMENT.fullmatch(folded(value))
        if not found or bool(found["before"]) == bool(found["after"]):
            raise BadValue("does not say how many of what.", 'Write it as in "20 x 50-ton bays" or "8 triple turrets".')
        try:
            mount = cell_values.MountChoice(self.weapon)(found["mount"], context)
        except BadValue:
            if not (usual := _usual_turret(_mounts_called(found["mount"], self.weapon))):
                raise
            mount = MOUNTS[usual]
        mounts = Whole()(found["before"] or found["after"], context)
        return _Mounted(mount, mounts, int(found["batteries"]) if found["batteries"] else None)


@dataclass(frozen=True)
class _WeaponFactor:
    weapon: Weapon

    def __call__(self, value: Value, context: Context) -> int | Spinal:
        if (letter := cell_text(value).upper()) in SPINAL_MOUNTS.get(self.weapon, ()):
            return Spinal(self.weapon, letter)
        return Whole(9, ("factor",))(value, context)


class _AsPlayersWrite(Fields):
    def find(self, label: Value | None) -> Field | None:
        found = super().find(label)
        if found is None and isinstance(label, str) and len(label) <= 60 and not label.startswith("#"):
            return self._by_mount.get(_mount_in(label))
        return found

    @cached_property
    def _by_mount(self) -> dict[Mount | None, Field]:
        return {mount: self[label] for label, mount in MOUNTS.items()}

    def meaning_of(self, line: OtherLine) -> str:
        """Only a meaning that is all but certain: every cell suits it, and it is a slip or the sheet lacks it."""
        likely = [self.find(line.words)]
        likely += [self["Count"]] if _COUNT.fullmatch(folded(line.words)) else []
        likely += [self["Spinal mount"]] if any(map(_is_a_choice, line.cells)) else []
        lacking = [field for field in likely if field and field.label not in line.fields_read]
        fields = (field for field in (*lacking, self._misspelt(line.words)) if field and field.label != self.key)
        return next((field.label for field in fields if _reads_all(field, line.cells)), "")

    def meanings_of(self, line: OtherLine) -> tuple[str, ...]:
        if (weapon := weapon_named(folded(line.words))) and _reads_all(self["Count"], line.cells):
            is_a_factor = _reads_all(self[f"{weapon} factor"], line.cells)
            mounts = (label for label, mount in MOUNTS.items() if KINDS[mount.kind] is weapon)
            return (*([f"{weapon} factor"] if is_a_factor else []), *mounts)
        return tuple(_mounts_called(line.words)) if len(line.words) <= 60 else ()

    def _misspelt(self, label: str) -> Field | None:
        """The field whose label this is, but for a slip. "Missile bays" is no slip for "Missile bats"."""
        if all(_design_words_in(label)):
            return None
        spellings = (spelling for field in self for spelling in (field.label, *field.also))
        return self.find(nearest(folded(label), spellings, cutoff=_SURE_SLIP))

    def could_matter(self, line: OtherLine) -> bool:
        words = folded(line.words)
        lacks_a_count = "Count" not in line.fields_read and any(map(_is_a_figure, line.cells))
        if self.is_own_sum(line.words):
            return lacks_a_count and bool(_TOTAL.fullmatch(words))
        if field := self.find(line.words):
            return not field.label.startswith("Claimed") and field.label not in ("Type", "Squadron", HULL_NAME)
        if _TITLE.fullmatch(words) and not line.is_a_column:
            return False
        if any(map(_is_a_choice, line.cells)):
            return True
        # Bare figures are a note only where the # is plainly meant as one. tcs's own sheet has a row for everything.
        is_own = is_note(line.label) and (line.is_laid_out_by_tcs or words.startswith("my "))
        names_a_part = any(_design_words_in(words)) or bool(words and _COUNT.fullmatch(words))
        return any(map(_is_a_figure, line.cells)) and (names_a_part or not is_own)

    def is_own_sum(self, label: Value) -> bool:
        return bool(_OWN_SUM.fullmatch(re.sub(r" ?\((mcr|t|tons)\)|:", "", folded(label))))


HEADINGS = _AsPlayersWrite(
    (
        *(replace(field, also=(*field.also, *_OTHER_WORDS.get(field.label, ()))) for field in SHIPS),
        replace(SHIPS[ARMOR_ADDED], label=ARMOR, also=("Armor factor", "Armor rating", "Hull armor")),
        Field(TOTAL_ARMOR, cell_values.Factor(99), "With a planetoid's own", also=("Armor total", "USP armor")),
        *(Field(label, Whole(), "How many") for label in MOUNTS),
        *(Field(f"{weapon} armament", _Armament(weapon), "How many of what") for weapon in WEAPON_ORDER),
        *(
            Field(f"{w} factor", _WeaponFactor(w), "As in a USP", also=weapon_spellings(w, "factor", "USP", "rating"))
            for w in WEAPON_ORDER
        ),
        Field(HULL_NAME, cell_values.text, "Where each hull has a row of its own", free_text=True),
    ),
    last_resort_keys=SHIPS.last_resort_keys,
    computed=SHIPS.computed,
    headings=SHIPS.headings,
    unsaid=(ARMOR,),
)


class _Line(NamedTuple):
    at: tuple[int, int]  # its heading's row and column
    heading: str
    cells: dict[int, Value]  # by place, for each record that has one

    @property
    def words(self) -> str:
        return " ".join(cell_values.words(self.heading)) if re.fullmatch(r"[\w .:()/,]+", self.heading) else ""

    def reads_as(self, label: str) -> bool:
        return bool(self.cells) and _reads_all(HEADINGS[label], list(self.cells.values()))


def _lines_of(sheet: Sheet, run: LabelRun) -> dict[int, _Line]:
    cells: dict[int, dict[int, Value]] = {}
    for at, value in sheet.cells.items():
        line, place = run.line_and_place(*at)
        cells.setdefault(line, {})[place] = value
    names = {place: name for place, name in cells[run.key_line].items() if place > run.label_place}
    places = {place for place, name in names.items() if not (is_note(name) or _TOTAL.fullmatch(folded(name)))}
    return {
        line: _Line(run.line_and_place(line, run.label_place), heading, {p: its[p] for p in its if p in places})
        for line, its in cells.items()
        if isinstance(heading := its.get(run.label_place), str)
    }


def _about_names(lines: Mapping[int, _Line], key: _Line) -> Iterator[tuple[_Line, str]]:
    """A Name beside the Class is each hull's own, unless the Class only says what kind of ship each is."""
    names = next((line for line in lines.values() if line is not key and HEADINGS.may_be_key(line.heading)), None)
    if not (names and names.cells and HEADINGS.find(key.heading)):
        return
    designs: dict[str, set[tuple[str, ...]]] = {}
    others = [line for line in lines.values() if line is not names and HEADINGS.find(line.heading)]
    for place, name in key.cells.items():
        designs.setdefault(folded(name), set()).add(tuple(folded(line.cells.get(place, "")) for line in others))
    has_sisters = len(designs) < len(key.cells) and all(len(each) == 1 for each in designs.values())
    are_kinds = all(_KIND_OF_SHIP.fullmatch(name) or re.fullmatch("[a-z]{2}", name) for name in designs)
    if are_kinds and not has_sisters and names.cells.keys() >= key.cells.keys():
        yield from ((names, "Class"), (key, as_note(key.heading)))
    else:
        yield names, HULL_NAME


def _about_weapons(unknown: Sequence[_Line], tons: _Line | None) -> Iterator[tuple[_Line, str]]:
    """Single figures under several bare weapons are factors, if a hull is large enough to have had many more mounts."""
    bare = [(line, weapon) for line in unknown if (weapon := weapon_named(line.words)) and line.cells]
    sizes = (re.sub(r"\D", "", cell_text(cell).partition(".")[0]) for cell in tons.cells.values()) if tons else ()
    are_factors = len(bare) > 1 and all(line.reads_as(f"{weapon} factor") for line, weapon in bare)
    are_factors = are_factors and any(int(size[:9] or 0) > 1_000 for size in sizes)
    for line, weapon in bare:
        if are_factors:
            yield line, f"{weapon} factor"
        elif any(
            {"turret", "bay", "barbette"} & set(map(cell_values.singular, cell_values.words(c)))
            for c in line.cells.values()
        ):
            yield line, f"{weapon} armament"
    for line in unknown:
        if line.reads_as("Count") and (usual := _usual_turret(_mounts_called(line.words))):
            yield line, usual


def inferred_labels(sheet: Sheet, run: LabelRun) -> dict[tuple[int, int], HeadingQuestion]:
    """The headings whose meaning the rest of the sheet makes plain. Each one's `guess` is the label that it means."""
    lines = _lines_of(sheet, run)
    known = {field.label: line for line in lines.values() if (field := HEADINGS.find(line.heading))}
    unknown = [line for line in lines.values() if line.cells and line.words and not HEADINGS.find(line.heading)]
    found = [*_about_names(lines, lines[run.key_line]), *_about_weapons(unknown, known.get("Tons"))]
    for label, words in _PLAIN_WORDS.items():
        fitting = [line for line in unknown if re.fullmatch(words, line.words) and line.reads_as(label)]
        found += [(fitting[0], label)] if len(fitting) == 1 and label not in known else []
    for line in lines.values() if "Configuration" not in known else ():
        if re.fullmatch(r"hull( type| shape| form)?", line.words) and line.reads_as("Configuration"):
            has_other_tons = any(
                each is not line and HEADINGS.find(each.heading) is HEADINGS["Tons"] for each in lines.values()
            )
            found += [(line, "Configuration")] if has_other_tons else []
    inferred = {}
    for line, label in found:
        meanings = HEADINGS.meanings_of(OtherLine(line.heading, list(line.cells.values()), run.across, (), False))
        inferred[line.at] = HeadingQuestion(line.heading, label, meanings and (*meanings, A_NOTE))
    return inferred


def factors_in(found: dict[str, Any], record: Record, table: Table) -> Wanted:
    """Take the weapons that are given as USP factors out of what was `found`. Each is one battery unless it says."""
    wanted = {}
    for weapon in WEAPON_ORDER:
        factor = found.pop(label := f"{weapon} factor", None)
        if isinstance(factor, Spinal):
            if found.setdefault("Spinal mount", factor) != factor:
                table.fault(record, label, "A class may have only one spinal mount.", "Clear one of the two.")
        elif factor and f"{weapon} mount" not in found:  # beside its mounts, it is only the player's own sum
            wanted[weapon] = factor, found.pop(f"{weapon} batteries", None) or 1
    return wanted


def armed(design: Design, wanted: Wanted, record: Record, table: Table) -> Design:
    """The design with the cheapest mounts that give these factors, as an import would choose them."""
    if not (options := ways(wanted, design.tech_level)):
        for weapon in (weapon for weapon in wanted if not ways({weapon: wanted[weapon]}, design.tech_level)):
            message = f"No mount gives {weapon.lower()} factor {wanted[weapon][0]} at tech level {design.tech_level}."
            table.fault(record, f"{weapon} factor", message, "Correct it, or give the mounts instead.")
        return design
    way = min(options, key=lambda way: fit_of(way, build(design.edited(way.cells), ()), design.claimed_agility))
    chosen = "; ".join(f"{label} {value}" for label, value in way.cells.items())
    table.notes.append(
        f"{design.name}: a factor does not show its mounts, so these are the cheapest that fit: {chosen}."
    )
    return design.edited(way.cells)


def _armor(found: dict[str, Any], record: Record, table: Table) -> str | None:
    """Turn either heading into the armor that was bought, and give the heading."""
    given = [label for label in (ARMOR_ADDED, ARMOR, TOTAL_ARMOR) if label in found]
    if given in ([], [ARMOR_ADDED]) or "Configuration" not in found:
        return None
    hull, label = ship_tables.CONFIGURATIONS[found["Configuration"]], given[-1]
    factor = found.pop(label)
    found.pop(ARMOR, None)
    if label == ARMOR and factor >= hull.free_armor > 0 and len(given) == 1:
        layout = record.origin.layout
        heading = layout.position(layout.lines[label], layout.label_place)
        typed = cell_text(next(sheet for sheet in table.sheets if sheet.name == layout.sheet).cells[heading])
        message = (
            f'A {hull.name} has armor {hull.free_armor} of its own, so "{typed}" {factor} may or may not include it.'
        )
        fix = f'Change the heading to "{ARMOR_ADDED}" or "{TOTAL_ARMOR}".'
        asked = HeadingQuestion(typed, "", (ARMOR_ADDED, TOTAL_ARMOR))
        cell = layout.cell(layout.lines[label], layout.label_place)
        table.problems.append(Problem(message, fix, cell, record.name, asked=asked))
    bought = factor - hull.free_armor if label == TOTAL_ARMOR else factor
    if bought < 0:
        table.fault(record, label, f"A {hull.name} has armor {hull.free_armor} at least.", "Type that or more.")
    elif found.setdefault(ARMOR_ADDED, bought) != bought and (label, found[ARMOR_ADDED] + hull.free_armor) != (
        ARMOR,
        factor,
    ):
        table.fault(record, label, f"{label} {factor} does not fit {ARMOR_ADDED} {found[ARMOR_ADDED]}.", "Clear one.")
    return label if ARMOR_ADDED not in given else None


def in_fields(found: dict[str, Any], record: Record, table: Table) -> Origin:
    """Change what was `found` under a player's own headings into fields. Gives where each field then came from."""
    layout, stand_ins = record.origin.layout, dict[str, int]()
    lines = dict(layout.lines)
    mounted = {label: _Mounted(MOUNTS[label], found.pop(label), None) for label in MOUNTS if label in found}
    for weapon in WEAPON_ORDER:
        for label in (f"{weapon} armament", f"{weapon} factor"):
            if label in found and f"{weapon} mount" not in found:
                stand_ins |= {f"{weapon} {part}": lines[label] for part in ("mount", "count", "batteries")}
        if (label := f"{weapon} armament") in found:
            mounted[label] = found.pop(label)
    found.pop(HULL_NAME, None)
    table.is_in_own_words |= HULL_NAME in lines
    for label, (mount, count, batteries) in mounted.items():
        weapon = KINDS[mount.kind]
        if not count:
            continue
        if batteries and found.setdefault(f"{weapon} batteries", batteries) != batteries:
            table.fault(record, label, f"This does not fit its {weapon} batteries.", "Clear one of the two.")
        if f"{weapon} count" in found or found.setdefault(f"{weapon} mount", mount) != mount:
            message = f"It has {label.lower()} and other {weapon.lower()} mounts, and a class may have only one kind."
            table.fault(record, label, message, "Clear one of the two.")
        found[f"{weapon} count"], lines[f"{weapon} count"] = count, lines[label]
        stand_ins[f"{weapon} mount"] = lines[label]
    if heading := _armor(found, record, table):
        stand_ins[ARMOR_ADDED] = lines[heading]
    table.is_in_own_words |= bool(stand_ins)
    return (
        replace(record.origin, layout=replace(layout, lines=lines, stand_ins=stand_ins)) if stand_ins else record.origin
    )
