"""What High Guard Shipyard's export states beyond the classic block, and above all its Detailed Description."""

import re
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from tcs.fleet import ship_tables
from tcs.fleet.design import SCREENS, TURRET_SIZES, Armament, Computer, Mount, Spare, Spinal, System
from tcs.fleet.published_ship import Extra, NamedCraft
from tcs.fleet.ship_tables import digit_value
from tcs.fleet.weapon_tables import BAYS, KINDS, SPINAL_MOUNTS, TURRETS, Weapon
from tcs.support.figures import counted
from tcs.workbook.cell_values import KIND_WORDS
from tcs.workbook.usp_lines import Block, TextLine, matches

DESCRIPTION, COMMENTS = "detailed description", "COMMENTS"
_SECTIONS = (
    *("HULL", "CREW", "ENGINEERING", "AVIONICS", "HARDPOINTS", "ARMAMENT", "DEFENCES", "CRAFT", "FUEL"),
    *("MISCELLANEOUS", "USER DEFINED COMPONENTS", "COST", "CONSTRUCTION TIME", COMMENTS),
)
# Shipyard writes numbers as its computer does: 1,600.000 or 1.600,000 or 1 600,000.
_N = r"(?<![\d.,])-?\d+(?:[.,']\d+| \d{3}(?=[.,]\d{3}\b| \d{3}\b))*"
_FACTOR = r" ?\(factor-(\w+)[^()]*\)"
_MODEL = r"model/(\d) ?(fib|bis)?"
_KIND = r"(missile|beam|pulse|plasma|fusion|sandcaster|particle|meson|repulsor)(?: (?:laser|gun|accelerator|rack))?"
_SIZES = {word: size for size, word in TURRET_SIZES.items()}
_SIZE = f"({'|'.join(_SIZES)})"
_BACKUPS = {
    System.BRIDGE: (r"(\d+) x bridges?()", r"(\d+) backup bridges?()"),
    System.COMPUTER: (r"(\d+) x model/(\w+) computers?", r"(\d+) model/(\w+) backup computers?"),
    System.JUMP: (r"(\d+) x jump (\d+) drives?", r"(\d+) jump-(\d+) backups?"),
    System.MANEUVER: (r"(\d+) x (\d+)G man\w+ drives?", r"(\d+?) ?(\d) ?G man\w+ backups?"),
    System.POWER: (r"(\d+) x factor (\d+) power plants?", r"(\d+) power plant-(\d+) backups?"),
    **{each: (rf"(\d+) x factor (\d) {each}s?", rf"(\d+) {each} backups?{_FACTOR}") for each in SCREENS},
}
# Fittings that tcs has no field for, with Shipyard's tons and MCr for each.
_FITTINGS = {
    "drop capsule launcher": ("1", "0.01"),
    "ready capsule": ("0.5", "0.001"),
    "stored capsule": ("0.5", "0"),
    "engineering shop": ("6", "1"),
    "vehicle shop": ("10", "2"),
    "laborator(?:y|ie)": ("8", "5"),
    "sick bay": ("8", "5"),
    "autodoc": ("2", "10"),
    "additional airlock": ("3", "0.005"),
    "fresher": ("0.5", "0.002"),
}


def is_from_shipyard(block: Block) -> bool:
    return any(matches(rf"^bat bear\b|^{DESCRIPTION}$|^architects fee:", block.body))


class Export:
    """Reads one ship's lines, and uses them up. It runs before the classic figures are read, and overrules them."""

    def __init__(self, block: Block) -> None:
        self.cells: dict[str, Any] = {}
        self.stated: dict[str, Fraction] = {}
        self.craft: list[NamedCraft] = []
        self.tubes: list[tuple[int, Fraction]] = []
        self.extras: list[Extra] = []
        self.remarks: list[str] = []
        self._block = block
        sample = next(matches(r"(?:fee: MCr|standard,) [\d.,' ]*?([.,])\d{3}(?! ?[\d.,])", block.body), None)
        self.decimal_mark = sample[1][1] if sample else "."
        self._sections = self._joined_sections()

    def _joined_sections(self) -> dict[str, list[TextLine]]:
        """Each section's text becomes one line, since an e-mail may have wrapped it anywhere."""
        body, sections, current = self._block.body, dict[str, list[TextLine]](), None
        start = next((at for at, line in enumerate(body) if line.text.lower() == DESCRIPTION), len(body))
        for line in body[start:]:
            text, line.text = line.text, ""
            if COMMENTS in sections:
                self.remarks += [] if self.remarks or not text else ["Its comments and component list were left out."]
            elif text.replace("DEFENSES", "DEFENCES") in _SECTIONS:
                sections[text.replace("DEFENSES", "DEFENCES")] = [current := line]
            elif current:
                current.text = re.sub(r"(?i) ?\(TL \d+ refit\)", "", f"{current.text} {text}".strip())
            elif re.search(r"T20|Refit", text):
                self.extras.append(Extra(f"Shipyard calls it: {text.strip('()')}. tcs prices it by High Guard, as new"))
        return sections

    def _number(self, text: str) -> Fraction:
        whole, _, decimals = text.partition(self.decimal_mark)
        return Fraction(f"{re.sub(r'[^0-9-]', '', whole)}.{re.sub(r'[^0-9]', '', decimals) or 0}")

    def _each(self, pattern: str, *sections: str) -> Iterator[tuple[str, ...]]:
        """The groups of every match, in these sections or else in the lines under the USP."""
        lines = [line for name in sections for line in self._sections.get(name, ())]
        if not sections:
            lines = [line for line in self._block.body if all(line not in each for each in self._sections.values())]
        for line, found in list(matches(pattern, lines)):
            line.use(*found.span())
            yield found.groups("")

    def _drop(self, pattern: str, *sections: str) -> bool:
        """Use up what says nothing new, and say whether there was any."""
        return bool(list(self._each(pattern, *sections)))

    def read(self) -> None:
        for step in (self._hull, self._spares, self._avionics, self._weapons, self._craft, self._fuel, self._quarters):
            step()
        self._costs()
        self._drop(r".+", "CREW", "HARDPOINTS", "CONSTRUCTION TIME")
        self._drop(r"^none$", *_SECTIONS)
        self._drop(r"crew sections: \d+ of \d+|drop capsules: \d+(?: \([^()]*\))?|\(x ?\d+\)")
        self.stated["Troops"] = Fraction(
            sum(int(n) for (n,) in self._each(r"(?:shipboard security detail|marines): (\d+)"))
        )
        if self._drop("pulse lasers"):
            self.stated["Pulse lasers"] = Fraction(1)

    def _hull(self) -> None:
        for (size,) in self._each(rf"({_N}) tons standard, [^a-z]+ cubic met\w+", "HULL"):
            self.stated["Tons"] = self._number(size)
        self._drop(r"(?:streamlined |airframe )*[a-z/ ]+ configuration", "HULL")
        drives = {"Jump": r"jump-(\d+)(?! backup)", "Maneuver": r"(\d+)G man\w+\b(?! backup)"}
        for label, pattern in (drives | {"Power plant": r"power plant-(\d+)\b(?! backup)"}).items():
            for (rating,) in self._each(pattern, "ENGINEERING"):
                self.cells[label] = Fraction(rating)
        self._drop(rf"{_N} EP|agility -?\d+", "ENGINEERING")
        for screen in SCREENS:
            for (factor,) in self._each(screen + _FACTOR, "DEFENCES"):
                self.cells[screen] = digit_value(factor) or 0
        self._drop(f"armou?red hull{_FACTOR}", "DEFENCES")

    def _spare(self, system: System, rating: str) -> Spare:
        if system is System.COMPUTER:
            return Spare(system, Computer(int(rating[0]), rating[1:].lower()))
        return Spare(system, Fraction(rating) if rating else None)

    def _spares(self) -> None:
        """Backups are listed twice: under the USP, and in the sections."""
        spares = []
        for system, (brief, detailed) in _BACKUPS.items():
            listed, described = (
                list(self._each(brief)),
                list(self._each(detailed, "ENGINEERING", "AVIONICS", "DEFENCES")),
            )
            spares += [self._spare(system, rating) for n, rating in listed or described for _ in range(min(int(n), 99))]
        self._drop("^backups:")
        flag = r"fitted as flagship: .*?staff(?: with (flag bridge))?(?: (?:and|with) model/(\w+) flag computer)?"
        for bridge, model in [*self._each(flag), *self._each(flag, "AVIONICS")][:1]:
            spares += [Spare(System.BRIDGE, None)] if bridge else []
            spares += [self._spare(System.COMPUTER, model)] if model else []
        self.cells |= {"Spares": tuple(spares)} if spares else {}

    def _avionics(self) -> None:
        for (no,) in self._each(r"^(no )?bridge(?: installed)?", "AVIONICS"):
            self.cells["Bridge"] = not no
        for model, kind in self._each(rf"{_MODEL} computer|no computer installed", "AVIONICS"):
            self.cells["Computer"] = Computer(int(model), kind.lower()) if model else None

    def _mounts(self) -> Iterator[Armament]:
        where = ("ARMAMENT", "DEFENCES")
        for bays, size, kind, _ in self._each(rf"(\d+) (50|100)-ton {_KIND} bays?{_FACTOR}", *where):
            yield Armament(Mount(KIND_WORDS[kind.lower()], "bay", int(size)), int(bays), int(bays))
        turrets = (
            rf"(\d+) (?:{_SIZE} )?{_KIND} (turret|barbette)s? organi[sz]ed into (\d+) batter(?:y|ies)(?:{_FACTOR})?"
        )
        for number, size, kind, housing, batteries, _ in self._each(turrets, *where):
            mount = Mount(KIND_WORDS[kind.lower()], housing.lower(), _SIZES.get(size.lower(), 1))
            yield Armament(mount, int(number), max(1, min(int(batteries), int(number) * mount.size)))

    def _weapons(self) -> None:
        for kind, letter in self._each(rf"{_KIND} spinal mount{_FACTOR}", "ARMAMENT"):
            if letter.upper() in SPINAL_MOUNTS.get(weapon := KINDS[KIND_WORDS[kind.lower()]], ()):
                self.cells["Spinal mount"] = Spinal(weapon, letter.upper())
        for mount, mounts, batteries in self._mounts():
            weapon = KINDS[mount.kind]
            if f"{weapon} mount" not in self.cells:
                self.cells |= {f"{weapon} mount": mount, f"{weapon} count": mounts, f"{weapon} batteries": batteries}
            else:
                self.extras.append(_second_mount(weapon, mount, mounts))
        for number, _ in self._each(rf"(\d+) {_SIZE} mixed turrets?(?: each)? with:", "ARMAMENT"):
            weapons = [*self._each(rf"(\d) {_KIND}s?{_FACTOR}", "ARMAMENT")]
            weapons += self._each(
                r"(\d) (sandcaster)s? in \w+ mixed turret, organi[sz]ed into \d+ batter\w+" + _FACTOR, "DEFENCES"
            )
            if kinds := tuple(KIND_WORDS[kind.lower()] for each, kind, _ in weapons for _ in range(int(each))):
                self.cells |= {"Mixed turret": kinds, "Mixed turret count": int(number)}
        for (number,) in self._each(r"(\d+) (?:\w+ )?empty (?:\w+ )?turrets?", "ARMAMENT"):
            self.extras.append(Extra(counted(int(number), "empty turret"), Fraction(number)))

    def _craft(self) -> None:
        brief_tubes = [(int(n), self._number(size)) for n, size in self._each(rf"(\d+) ({_N})T launch tubes?")]
        self.tubes = [(int(n), self._number(t)) for n, t in self._each(rf"(\d+) ({_N}) ton launch tubes?", "CRAFT")]
        self.tubes = self.tubes or brief_tubes
        pattern = rf"(\d+) ({_N}) ton (.*?) ?\(crew of (\d+), cost of MCr ({_N})\)"
        for number, size, name, _, price in self._each(pattern, "CRAFT"):
            self.craft.append(NamedCraft(name, int(number), self._number(size), self._number(price)))
        if self.craft:
            self._drop(r"^craft:.*")
        pattern = rf"(\d+) ([^()]*?(?:\([^()]*\) )?)\(({_N}) tons?, "
        pattern += rf"crew \d+(?:, {_N} energy points?)?, cost MCr ({_N})[^()]*\)"
        for number, name, size, price in self._each(pattern, "USER DEFINED COMPONENTS"):
            each = (int(number) * self._number(figure) for figure in (size, price))
            self.extras.append(Extra(f"{number} {name.strip()}", *each))

    def _fuel(self) -> None:
        for (size,) in self._each(rf"({_N}) tons? fuel(?: \([^()]*\))?", "FUEL"):
            self.stated["Fuel"] = max(self._number(size), Fraction(ship_tables.LEAST_SMALL_CRAFT_FUEL))
        for (size,) in self._each(rf"({_N}) ton drop tanks", "FUEL"):
            self.stated["Drop tanks"] = self._number(size)
        serves_tanks = self._drop(r"\(includes purification for drop tanks\)", "FUEL")
        for label, pattern in (("Scoops", "scoops"), ("Purifier", "purification plant")):
            for (no,) in self._each(rf"(?:on board|(no)) fuel {pattern}", "FUEL"):
                self.stated[label] = Fraction(not no)
        if self.stated.get("Purifier") and "Drop tanks" in self.stated and "Fuel" in self.stated and not serves_tanks:
            self.cells["Purifier"] = max(self.stated["Fuel"], Fraction(ship_tables.LEAST_FUEL_PURIFIED))

    def _quarters(self) -> None:
        if "MISCELLANEOUS" not in self._sections:
            return
        counts = {
            "Cabins": "small craft staterooms?",
            "Staterooms": "staterooms?",
            "Couches": "acceleration couch(?:es)?",
            "Emergency low berths": "emergency low berths?",
            "Low berths": "low berths?",
            "Magazine": r"tons? of missile magazines \([^()]*\)",
        }
        for label, words in counts.items():
            found = (self._number(n) for (n,) in self._each(rf"({_N}) {words}", "MISCELLANEOUS"))
            self.stated[label] = sum(found, Fraction(0))
        for words, (size, price) in _FITTINGS.items():
            for number, name in self._each(rf"(?:with |and )?(\d+) ({words}s?)", "MISCELLANEOUS"):
                self.extras.append(
                    Extra(f"{number} {name}", int(number) * Fraction(size), int(number) * Fraction(price))
                )
        left = [self._number(n) for (n,) in self._each(rf"({_N}) tons? (?:cargo|of waste space)", "MISCELLANEOUS")]
        self.stated |= {"Cargo": sum(left, Fraction(0))} if left else {}
        self._drop(r"\d+ (?:high|middle|low) passengers?|\(including [^()]*\)", "MISCELLANEOUS")

    def _costs(self) -> None:
        """The price beside the USP includes the carried craft. The architect's fee is on the ship alone."""
        for fee, _ in self._each(rf"architects fee: MCr ({_N})(?: cost in quantity: MCr ({_N}))?"):
            self.stated["Fee"] = self._number(fee)
        for singly, fee in self._each(rf"^MCr ({_N}) singly \(incl\. architects fees of MCr ({_N})\)", "COST"):
            self.stated["Own price"] = self._number(singly) - self._number(fee)
        if self._drop(r"\(hardpoints and turrets charged\)", "COST"):
            self.extras.append(Extra("Shipyard charged for hardpoints and turrets, which High Guard does not"))
        self._drop(rf"(?:refit cost|MCr {_N} in quantity|plus MCr)[^\0]*", "COST")


def _second_mount(weapon: Weapon, mount: Mount, mounts: int) -> Extra:
    """A class may have only one kind of mount for each type of weapon, so another is kept as tons and cost."""
    what = f"{mounts} x {mount.text(name_kind=True)}, a second kind of {weapon.lower()} mount, which cannot fire"
    if mount.housing == "bay":
        return Extra(what, Fraction(mounts * mount.size), mounts * BAYS[mount.kind, mount.size].mcr)
    row = TURRETS[mount.kind, mount.housing]
    return Extra(what, Fraction(mounts * row.tons), mounts * mount.size * row.mcr)
