"""Random fleets, as the cells of a workbook."""

from hypothesis import strategies as st

from tests.support import lantern

MOUNTS = {
    "Missile": ["triple turret", "single turret", "50-ton bay", "100-ton bay"],
    "Laser": ["triple beam turret", "dual pulse turret"],
    "Energy": ["dual fusion turret", "single plasma turret", "50-ton plasma bay"],
    "Sand": ["triple turret", "dual turret"],
    "Particle": ["100-ton bay", "barbette"],
    "Repulsor": ["100-ton bay"],
}
NAMES = ["NA", "1E5", "007", "=Fury", "<b>", "Ægir", "Заря", "Mark 2", "Cairn", "O'Neil, Jr"]


def maybe(values):
    return st.none() | values


@st.composite
def classes(draw, name):
    """Any class that can be read. Most are illegal."""
    jump = draw(st.integers(0, 4))
    ship = {
        "Class": name,
        "Count": draw(st.integers(1, 40)),
        "Role": draw(st.sampled_from([None, None, "tug"])),
        "Tech level": draw(st.integers(9, 15)),
        "Tons": draw(st.sampled_from([50, 99, 100, 400, 1000, 1200, 5000, 11100, 19980, 30000, 75000])),
        "Configuration": draw(st.integers(1, 9)),
        "Armor added": draw(st.integers(0, 13)),
        "Jump": jump,
        "Maneuver": draw(st.integers(0, 6)),
        "Power plant": draw(st.sampled_from([1, 3, 4, 6, 7.5, 12.25])),
        "Computer": draw(maybe(st.sampled_from(["1", "2bis", "3", "5fib", "7", "7fib"]))),
        "Fuel": draw(maybe(st.sampled_from([5.94, 600, 4000]))),
        "Drop tanks": draw(maybe(st.sampled_from([300, 3600, 9990]))) if jump else None,
        "Scoops": draw(maybe(st.just("yes"))),
        "Purifier": draw(st.sampled_from([None, "yes", 500])),
        "Spinal mount": draw(maybe(st.sampled_from(["meson C", "meson P", "particle R"]))),
        "Magazine": draw(maybe(st.sampled_from([2, 60.5]))),
        "Meson screen": draw(maybe(st.integers(1, 3))),
        "Nuclear damper": draw(maybe(st.integers(1, 3))),
        "Spares": draw(maybe(st.sampled_from(["computer 6, bridge", "jump 1, power plant 1.5, nuclear damper 1"]))),
        "Staterooms": draw(maybe(st.integers(0, 60))),
        "Low berths": draw(maybe(st.integers(0, 60))),
        "Troops": draw(maybe(st.integers(1, 200))),
        "Frozen watch": draw(maybe(st.just("yes"))),
        "Cargo": draw(maybe(st.sampled_from([1, 500]))),
    }
    for weapon in draw(st.sets(st.sampled_from(sorted(MOUNTS)), max_size=3)):
        mount, count = draw(st.sampled_from(MOUNTS[weapon])), draw(st.integers(1, 120))
        batteries = count if "bay" in mount else draw(st.integers(1, count))
        ship |= {f"{weapon} mount": mount, f"{weapon} count": count, f"{weapon} batteries": batteries}
    return ship


@st.composite
def fleets(draw):
    names = draw(st.lists(st.sampled_from(NAMES), min_size=1, max_size=4, unique=True))
    ships = [draw(classes(name)) for name in names]
    if len(ships) > 1 and draw(st.booleans()):
        ships[0]["Carries"] = f"2 {names[1]}"
    return ships


@st.composite
def legal_fleets(draw):
    """The Lantern fleet in other numbers, with berths and tugs to match."""
    halberds, ferries = draw(st.integers(6, 12)), draw(st.integers(1, 3))
    counts = {
        "Halberd": halberds,
        "Gnat": draw(st.integers(1, 2 * halberds)),
        "Ferry": ferries,
        "Dirk": draw(st.integers(1, 2 * ferries)),
        "Cairn": draw(st.integers(1, 30)),
        "Pike": draw(st.integers(1, 4)),
    }
    return lantern(**{name: {"Count": count} for name, count in counts.items()})


@st.composite
def damage_rows(draw, ships):
    """Possible damage for classes whose drives are plain numbers."""
    rows = []
    for ship in ships:
        for number in sorted(draw(st.sets(st.integers(1, ship["Count"]), max_size=4))):
            row = {"Ship": f"{ship['Class']} {number}", "Fuel lost %": draw(st.sampled_from([None, 3, 50, 100]))}
            for label in ("Jump", "Maneuver", "Power plant"):
                row[label] = draw(maybe(st.integers(0, int(ship[label])))) if ship[label] else None
            row["Status"] = draw(st.sampled_from([None, None, None, "abandoned", "vaporized"]))
            rows.append(row)
    return rows
