"""A player with a pen, who knows only what the score sheet prints and what is marked on the records."""

import re
from dataclasses import dataclass
from fractions import Fraction

FIGURE = r"[\d,]+(?:\.\d+)?"


def figure(text):
    return Fraction(str(text).replace(",", ""))


@dataclass(eq=False)
class Hull:
    """`words` are its class's part of the sheet, and `marks` its own row of the records."""

    letter: str
    words: str
    marks: dict

    def printed(self, pattern, otherwise=None):
        found = re.search(pattern, self.words)
        return found[1] if found else otherwise

    @property
    def value(self):
        return figure(self.printed(rf"each worth MCr({FIGURE})"))

    def units(self):
        """Each rated part's name, its prices, and its rating now if that is marked."""
        spares = iter(str(self.marks.get("Spares", "")).split(", "))
        names = "Maneuver|Jump|Power plant|Armor|Computer|Spinal mount|Nuclear damper|Meson screen|Spare [a-z ]+?"
        for name, prices in re.findall(rf"({names}) now ((?:\w+={FIGURE} )+|\S+ for each 1 under \S+)", self.words):
            now = (next(spares, "-") or "-") if name.startswith("Spare") else str(self.marks.get(name, "-"))
            yield name.removeprefix("Spare ").lower(), prices, None if now == "-" else now

    def has_a_working(self, part):
        ratings = [now for name, _, now in self.units() if name == part]
        return any(now is None or (now != "destroyed" and figure(now) >= 1) for now in ratings)

    @property
    def is_lost_whole(self):
        return "Status" in self.marks or self.marks.get("Fuel lost %") == 100 or not self.has_a_working("power plant")

    def damage(self, places):
        lost = turrets = 0
        for _, prices, now in (unit for unit in self.units() if unit[2]):
            if "under" in prices:
                lost += round(figure(prices.split()[0]) * (figure(prices.split()[-1]) - figure(now)), places)
            else:
                steps = dict(step.split("=") for step in prices.split())
                lost += figure(steps.get("destroyed" if now == "-1" else now, 0))
        for label, mark in self.marks.items():
            if each := self.printed(rf"{re.escape(label)} (\S+) turret each"):
                turrets += figure(each) * mark
            elif each := self.printed(rf"{re.escape(label)} ({FIGURE}) each"):
                lost += round(figure(each) * figure(mark), places)
        lost += int(turrets) * figure(self.printed(r"Turrets (\d+) each", 0))
        lost += figure(self.printed(rf"Tanks lost ({FIGURE})", 0)) * (self.marks.get("Tanks lost") == "yes")
        return min(lost, self.value)

    @property
    def berths(self):
        offered = re.findall(r"(\d+) ([A-Z])", self.printed(r"It has berths for ([^.]*)", ""))
        return [] if self.marks.get("Hangars lost") == "yes" else [to for n, to in offered for _ in range(int(n))]

    @property
    def fits(self):
        return re.findall("[A-Z]", self.printed(r"needs a berth for ([^.]*)", ""))


def stranded(hulls, places):
    aboard = (hull for hull in hulls if hull.marks.get("Status") not in ("abandoned", "vaporized"))
    crew = sum(figure(hull.printed(rf"crew of ({FIGURE})")) - hull.marks.get("Crew lost", 0) for hull in aboard)
    waiting, berths = [], []
    for hull in sorted((each for each in hulls if not each.is_lost_whole), key=lambda h: h.damage(places) - h.value):
        needs = figure(hull.printed(rf"It jumps with ({FIGURE})", 0))
        if hull.has_a_working("jump") and needs <= crew:
            crew, berths = crew - needs, berths + hull.berths
        else:
            waiting.append(hull)
    for is_own in (True, False):
        for hull in list(waiting):
            if berth := next((to for to in hull.fits if to in berths and is_own == (to == hull.letter)), None):
                berths.remove(berth)
                waiting.remove(hull)
    return waiting


def percentage(sheet, marks):
    """Step F, as it would be written on the sheet. `marks` are by each hull's class and number."""
    places = int(found[1]) if (found := re.search(r"to (\d+) decimal", sheet)) else 0
    _, *parts = re.split(r"\b([A-Z]) ([A-Z][a-z]+(?: [a-z]+)?(?: [A-Z])?) (\d+) hulls?, (?=each worth)", sheet)
    classes = {name: (letter, int(n), words) for letter, name, n, words in zip(*[iter(parts)] * 4, strict=True)}
    hulls = [
        Hull(letter, words, marks.get((name, number), {}))
        for name, (letter, count, words) in classes.items()
        for number in range(1, count + 1)
    ]
    left_behind = stranded(hulls, places) if "Getting away" in sheet else []
    lost = sum(hull.value if hull.is_lost_whole or hull in left_behind else hull.damage(places) for hull in hulls)
    return round(100 * lost / figure(re.search(rf"percentage lost ({FIGURE})", sheet)[1]), 2)
