"""The hull, its armor, and everything to do with fuel."""

from collections.abc import Iterator
from fractions import Fraction

from tcs.ships import tables
from tcs.ships.design import Design
from tcs.ships.parts import Part
from tcs.support.figures import Amount, mcr, tons


def hull_parts(design: Design) -> Iterator[Part]:
    hull = design.hull
    working = f"{tons(design.tons)} at {mcr(hull.mcr_per_ton, 5)} a ton"
    if hull.waste_percent:
        working += f"; {hull.waste_percent}% is rock"
    waste = design.tons * hull.waste_percent / 100
    yield Part(f"Hull, {hull.name}", "Tons", working, waste, design.tons * hull.mcr_per_ton)
    if bought := design.armor_added:
        percent = tables.ARMOR_PERCENT[design.tech_level] * (1 + bought)
        size, price = design.tons * percent / 100, tables.armor_mcr_per_ton(bought)
        working = f"{percent}% of the hull, at {mcr(price)} a ton"
        if hull.free_armor:
            working += f"; the rock adds {hull.free_armor}"
        yield Part(f"Armor {bought}", "Armor added", working, size, size * price, tech_level=bought)


def plant_fuel(design: Design, plant: Amount) -> Fraction:
    """Four weeks of fuel for the power plant."""
    is_lettered = isinstance(design.power_plant, str)
    needed = Fraction(10 * plant) if is_lettered else design.tons * plant * tables.PLANT_FUEL_SHARE
    return max(needed, Fraction(tables.LEAST_SMALL_CRAFT_FUEL)) if design.small_craft else needed


def jump_fuel(tonnage: Amount, jump: Amount) -> Fraction:
    return tonnage * jump * tables.JUMP_FUEL_SHARE


def fuel_part(design: Design, plant: Amount, jump: Amount) -> Part:
    if design.fuel is not None:
        return Part("Fuel", "Fuel", "as stated", design.fuel)
    size = plant_fuel(design, plant)
    working = f"{tons(size)} for the plant's four weeks"
    if jump and not design.drop_tanks:
        for_jump = jump_fuel(design.tons, jump)
        size, working = size + for_jump, f"{working} + {tons(for_jump)} for jump-{jump}"
    return Part("Fuel", "Fuel", working, size)


def fuel_fittings(design: Design, fuel: Amount) -> Iterator[Part]:
    if design.drop_tanks:
        working = f"{tons(design.drop_tanks)} outside the hull at MCr0.001 a ton, and MCr0.01 for fittings"
        price = design.drop_tanks * tables.DROP_TANK_MCR_PER_TON + tables.DROP_TANK_FITTINGS_MCR
        yield Part("Drop tanks", "Drop tanks", working, mcr=price)
    if design.scoops and not design.small_craft:
        yield Part("Scoops", "Scoops", "MCr0.001 a ton of hull", mcr=design.tons * tables.SCOOPS_MCR_PER_HULL_TON)
    if design.purifier:
        asked = fuel + design.drop_tanks if design.purifier == "yes" else design.purifier
        served = max(Fraction(asked), Fraction(tables.LEAST_FUEL_PURIFIED))
        earliest = min(tables.PURIFIERS)
        size, price = tables.PURIFIERS[max(design.tech_level, earliest)]
        working = f"for {tons(served)} of fuel, at {tons(size)} and {mcr(price)} for each 1,000 t"
        units = served / tables.PURIFIER_SERVES
        yield Part("Purifier", "Purifier", working, units * size, units * price, 0, earliest)


def sundries(design: Design) -> Iterator[Part]:
    if design.capacitors:
        each = tables.CAPACITOR_MCR_PER_TON
        yield Part("Capacitors", "Capacitors", f"{mcr(each)} a ton", design.capacitors, each * design.capacitors)
    if design.other_tons or design.other_cost:
        yield Part("Other", "Other tons", "as stated", design.other_tons, design.other_cost)
