"""The headings of players' own sheets, such as "Missile bays (50t)" or "Armour", and the fields that they come to."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property, lru_cache
from typing import Any

from tcs.fleet import ship_tables
from tcs.fleet.design import Mount
from tcs.fleet.weapon_tables import KINDS, WEAPON_ORDER, Weapon
from tcs.support.origin import Origin
from tcs.support.problems import HeadingQuestion, Problem, nearest
from tcs.workbook import cell_values
from tcs.workbook.cell_numbers import BadValue, Context, Whole, folded
from tcs.workbook.fleet_fields import SHIPS
from tcs.workbook.labelled_table import Record, Table
from tcs.workbook.labels import Field, Fields, OtherLine, is_note
from tcs.workbook.sheets import Value, cell_text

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
            return not field.label.startswith("Claimed") and field.label not in ("Type", "Squadron")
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
    ),
    last_resort_keys=SHIPS.last_resort_keys,
    computed=SHIPS.computed,
    headings=SHIPS.headings,
    unsaid=(ARMOR,),
)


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
    for label in (label for label in MOUNTS if label in found):
        mount, count = MOUNTS[label], found.pop(label)
        weapon = KINDS[mount.kind]
        if not count:
            continue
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
