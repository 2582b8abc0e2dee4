"""The booklet of the rules in force, in our own words, with an example that the scorer itself works out.

Each line says where it comes from. One that a scenario has switched off is left out, or gives way to the older rule.
"""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any, NamedTuple

from tcs.damage import loss_tables
from tcs.damage.combat_tables import ENGINEERS_FOR_A_TRY, REPAIR_NEEDS, TURNS_TO_WAKE
from tcs.damage.fates import hull_value
from tcs.damage.hull_damage import ARMOR, Damage
from tcs.damage.loss_tables import step_d
from tcs.damage.match_result import READINGS, Result, Side
from tcs.damage.positions import CONCENTRATED_FIRE, STRAFING_EDGE
from tcs.fleet.crew import PEOPLE_FOR_A_MEDIC
from tcs.fleet.design import System
from tcs.fleet.fleet import assemble
from tcs.fleet.scenario import Scenario
from tcs.fleet.ship_tables import CABIN_BY_THE_ERRATA
from tcs.fleet.verdict import Verdict
from tcs.fleet.weapon_tables import BEAM_LASERS_BY_THE_ERRATA, Weapon
from tcs.support.figures import counted, mcr, sentence
from tcs.workbook.new_workbook import worked_example

BOOK, ERRATA, RULING, ORGANISER = "High Guard", "The errata", "Our ruling", "This event"

_HULLS = 10


class Rule(NamedTuple):
    source: str
    name: str
    words: str


def _draft(number: object) -> str:
    return f"Draft, {number}" if isinstance(number, str) and " " in number else f"Draft, rule {number}"


def _limits(scenario: Scenario) -> Iterator[Rule]:
    fee = "That includes the architect's fee, and the discount on each hull after a class's first."
    yield Rule(ORGANISER, "Budget", f"{mcr(scenario.budget_mcr, 6)}. {fee}")
    yield Rule(
        ORGANISER,
        "Fleet",
        f"Tech level {scenario.tech_level} at most, and {scenario.pilots:,} pilots. Robots cannot be pilots.",
    )
    jump = (
        f"Every hull must make jump-{scenario.jump}, or have a berth on one that does"
        if scenario.jump
        else "No jump is needed"
    )
    yield Rule(ORGANISER, "Drives", f"{jump}. Every hull needs {scenario.maneuver} G.")
    if scenario.refuelling != "none":
        where = "an ocean" if scenario.refuelling == "ocean" else "a gas giant"
        yield Rule(
            ORGANISER, "Refuelling", f"A tenth of the fleet's tankage must be on hulls that can refuel at {where}."
        )
    if scenario.restrictions:
        yield Rule(ORGANISER, "Bans and caps", f"{sentence('; '.join(scenario.restrictions))}.")
    for place, line in enumerate(scenario.house_rules.splitlines()):
        yield Rule(ORGANISER, "" if place else "House rules", line)


def _design(scenario: Scenario) -> Iterator[Rule]:
    rules = scenario.design
    if rules.magazines:
        floor = f" Every class with missiles needs {counted(rules.min_missile_turns, 'turn')} of them." * bool(
            rules.min_missile_turns
        )
        words = "A turret's launchers hold 10 turns of fire, and a bay 30. A ton of magazine holds 30 more missiles"
        yield Rule(_draft(1), "Missiles", f"{words}; a launcher fires 1 a turn, and a bay 100.{floor}")
    else:
        yield Rule(BOOK, "Missiles", "They never run out.")
    yield Rule(_draft("6A"), "Bays", "A bay takes the place of ten hardpoints.")
    if rules.whole_turret_batteries:
        yield Rule(_draft("6B"), "Batteries", "A class's turrets of one type must divide evenly into its batteries.")
    yield Rule(
        RULING,
        "Mixed turrets",
        f"A turret {'may' if rules.mixed_turrets else 'may not'} hold weapons of different types.",
    )
    if rules.fractional_power:
        yield Rule(
            _draft(13), "Power plants", "A plant's number need not be whole. Its digit in the USP is rounded down."
        )
    if rules.tugs:
        yield Rule(_draft(14), "Tugs", f"The fleet's tugs must be able to tow all its drop tanks at {rules.tug_g} G.")
        how = "what the drive tables allow"
        if rules.tow == "proportional":
            how = f"its tons times its G{f', divided by {rules.tug_g}' * (rules.tug_g != 1)}, less its own tons"
        yield Rule(RULING, "Towing", f"Only a class whose Role is tug tows. Each hull tows {how}.")
    if not rules.tanks_count_for_jump:
        yield Rule(ERRATA, "Drop tanks", "They do not count towards the jump, which a ship must make on its own fuel.")
    elif rules.jump_dropping_tanks:
        yield Rule(
            _draft("note 2"),
            "Drop tanks",
            "A ship may drop its tanks to make the jump, if it can make jump-1 with them on.",
        )
    else:
        yield Rule(RULING, "Drop tanks", "A ship must make the jump with its tanks on.")
    if rules.errata:
        yield Rule(
            ERRATA,
            "Corrections",
            f"Beam lasers need tech level {BEAM_LASERS_BY_THE_ERRATA}. A ship over 1,000 t has a medic for each "
            f"{PEOPLE_FOR_A_MEDIC} of its other crew and troops, rounded up. A small craft's cabin costs "
            f"{mcr(CABIN_BY_THE_ERRATA.mcr)}, and it may carry only one day's fuel, but at least 1 t.",
        )
    if rules.single_stateroom:
        yield Rule(RULING, "Staterooms", "On a ship of up to 1,000 t, one person must have a stateroom alone.")
    allowed = ["allowed" if each else "not allowed" for each in (rules.lettered_drives, rules.planetoid_small_craft)]
    yield Rule(RULING, "Oddities", "Lettered drives are {}. Planetoids under 100 t are {}.".format(*allowed))


def _setting_up(scenario: Scenario) -> Iterator[Rule]:
    tugs = " Tugs start in the safe area, four moves behind the reserve." if scenario.combat.strafing else ""
    yield Rule(
        RULING,
        "The start",
        f"Each hull starts in the line or the reserve. Craft are launched, and drop tanks are off.{tugs}",
    )
    yield Rule(RULING, "Not used", "Nobody breaks off or boards, and black globes are off.")
    if scenario.turn_minutes:
        yield Rule(_draft(3), "Time", f"A turn lasts {scenario.turn_minutes} minutes, half for each player.")


def _turn(scenario: Scenario) -> Iterator[Rule]:
    rules = scenario.combat
    yield Rule(
        BOOK,
        "1. Form up",
        "Both sides move at once, in secret. Any hull may swap between the line and the reserve. Only the line "
        "fires, and only the line is fired on.",
    )
    if rules.strafing:
        yield Rule(
            _draft(15),
            "",
            "A hull that can maneuver may instead take one step towards the safe area or back, by the card's moves. "
            "A hull may be abandoned now, and is lost whole.",
        )
        yield Rule(
            _draft("15C"),
            "",
            f"A hull whose agility is {STRAFING_EDGE} above the enemy fleet's may strafe: from the reserve to the "
            "strafe line, and then to the enemy's rear. There it may go between two hulls of the reserve. It then "
            f"fights only those, with {CONCENTRATED_FIRE}.",
        )
    slowest = (
        "A hull that cannot maneuver makes it 0"
        if rules.cripples_slow_the_fleet
        else "Hulls that cannot maneuver are left out"
    )
    counted_hulls = "hulls" if rules.small_craft_initiative else "hulls of 100 t or more"
    yield Rule(
        RULING,
        "2. Initiative",
        f"Each side throws {'two dice' if rules.initiative_dice == 2 else 'one die'}, with +1 for the higher fleet "
        f"agility and +1 for more {counted_hulls} in the line that can both fire and maneuver. Throw ties again. A "
        f"fleet's agility is that of its least agile hull in the battle. {slowest}.",
    )
    yield Rule(BOOK, "3. Range", "The winner picks long or short, for this turn. Turn 1 is always long.")
    screens = "" if rules.emergency_agility_screens else " Its screens do not work."
    yield Rule(
        BOOK if rules.emergency_agility_missiles and rules.emergency_agility_screens else ERRATA,
        "4. Emergency agility",
        "A hull that declares it takes the lower of its maneuver and its power plant as its agility, and may use "
        f"only {'missiles and ' * rules.emergency_agility_missiles}sand.{screens}",
    )
    if rules.emergency_agility_penalty:
        yield Rule(_draft(10), "", "It fires at -2 to hit.")
    yield Rule(
        BOOK,
        "5. Fire",
        "Aim every battery that bears, or hold it for defence, before any is thrown. Each is used once. Throw to "
        "hit. The target then sets sand, repulsors, lasers and energy weapons against the hits, one hit a battery. "
        "The firer throws to get through each, and through any damper, screen and configuration, and then for "
        "damage. The referee's card has every throw.",
    )
    if rules.rethrows:
        yield Rule(
            _draft(4),
            "",
            "A natural 12 that fails is thrown again at +6. A natural 2 for damage that does nothing is thrown "
            "again with 6 less armor. Both may be repeated.",
        )
    if rules.twelve_hits_fighters:
        yield Rule(_draft(4), "", "A natural 12 always hits a small craft.")
    yield Rule(BOOK, "6. Damage", "It takes effect only when both sides have fired.")
    yield Rule(
        BOOK,
        "7. Breakthrough",
        "If nothing in one line can now fire, the other line fires again, at that side's reserve, which may only "
        "defend.",
    )
    made_good = ", once. That makes good one crew hit"
    if rules.crew_sections:
        made_good = ". That makes good as many whole lost sections as it can fill, and the rest sleep on"
    yield Rule(
        RULING,
        "8. The end of the turn",
        f"A hull that has been in the reserve for {TURNS_TO_WAKE} turns may wake its frozen watch{made_good}.",
    )
    if rules.no_repairs:
        yield Rule(_draft(7), "", "Nothing is repaired.")
    else:
        yield Rule(
            RULING,
            "",
            f"A hull in the reserve that is not silenced mends one factor or battery on {REPAIR_NEEDS}+. It has one "
            f"try for each {ENGINEERS_FOR_A_TRY} engineers, at least one, and one at most for each system. Fuel, "
            "crew and criticals cannot be mended.",
        )
    if scenario.design.magazines:
        yield Rule(
            _draft(1), "", "Each hull in the line or strafing spends a turn of missiles, whether or not it fired."
        )


def results(scenario: Scenario) -> Iterator[Rule]:
    """What each result does."""
    rules = scenario.combat
    yield Rule(
        BOOK,
        "Weapon-n",
        "One type of weapon loses one battery, whatever n is. A last battery, or a spinal mount, loses n from its "
        "factor instead. Batteries that do not bear go first.",
    )
    yield Rule(
        BOOK,
        "The level spread",
        "The firer picks the type, but only among those left that have taken the fewest weapon results in the whole "
        "battle. Sand and repulsors are types too.",
    )
    if rules.spinal_hit_schedule:
        last = (
            "Once it is the last weapon, it takes them all"
            if rules.spinal_takes_spare_hits
            else "Once it is the last weapon, the others are counted and do nothing"
        )
        yield Rule(
            _draft(2),
            "Spinal mounts",
            "A spinal mount is outside the spread. It takes its hull's 11th, 31st, 51st... weapon result, and no "
            f"other. {last}.",
        )
    if rules.turrets_destroyed:
        yield Rule(
            _draft(5),
            "Last batteries",
            "A last battery of turrets is destroyed outright, unless its hull is under 500 t. A last bay still "
            "steps down.",
        )
    percent = "1% of its own fuel, whatever n is" if rules.fuel_result_is_one_hit else "n% of its own fuel"
    least = "" if rules.fuel_by_percent else ", and at least 10 t"
    yield Rule(
        _draft(12) if rules.fuel_by_percent else BOOK,
        "Fuel-n",
        f"The hull loses {percent}{least}. With none left, or with its tanks shattered, it has no power.",
    )
    if not rules.hulks_fire:
        yield Rule(
            ERRATA, "Hulks", "With no fuel or no power, no weapon or screen works, and the computer counts as 0."
        )
    silence = "it can no longer fire, use sand or mend. It can still move, and its screens work"
    if rules.crew_sections:
        yield Rule(
            ERRATA,
            "Crew-n",
            "A crew is one equal section for each 1,000 t, rounded up, and loses n of them. With fewer than half left "
            f"the hull is silenced: {silence}.",
        )
        yield Rule(RULING, "", "The dead are the lost sections' share of the crew, rounded down.")
    else:
        yield Rule(BOOK, "Crew-n", f"One crew hit silences a hull: {silence}.")
        yield Rule(RULING, "", "A tenth of the crew is left for each n, rounded down.")
    yield Rule(
        BOOK,
        "Maneuver-n, Jump-n",
        "The drive loses n. Agility cannot be more than maneuver. A drive that is hit again at 0 is destroyed.",
    )
    yield Rule(
        RULING,
        "Power-n",
        "The plant loses n, and so does agility. No drive runs above the plant. The owner switches off whatever "
        "there is no longer energy for; missiles and sand need none.",
    )
    yield Rule(BOOK, "Computer-n", "The model drops by n. A fib computer ignores this from the radiation table.")
    yield Rule(BOOK, "Screen-n", "The damper or the meson screen loses n. The firer picks, by the level spread.")
    crew = "takes half of the sections that are left, rounded up" if rules.crew_sections else "is Crew-1"
    yield Rule(
        BOOK,
        "A critical",
        "Throw on the critical table. A vaporized hull is gone. A drive, plant, computer or screen goes to 0, and "
        f"crew {crew}. Every critical also takes 1 off the armor.",
    )
    yield Rule(
        RULING,
        "",
        "With no bridge a hull cannot maneuver, and its computer counts half. With no fire control only its spinal "
        "mount fires. With no hangars it has no berths. A result that finds nothing to hit is lost.",
    )
    if rules.armor_on_natural_2:
        yield Rule(
            _draft(9), "Armor", "A bay's or a spinal mount's natural 2 for damage takes 1 off the armor, once a hit."
        )


def _ending(scenario: Scenario) -> Iterator[Rule]:
    yield Rule(
        _draft("15B"),
        "Automatic victory",
        "At the end of any turn, a side with no hull that can fire in its line or its reserve, or strafing, loses "
        "at once, whatever the losses are.",
    )
    yield Rule(
        RULING,
        "",
        "If both are in that state, the losses decide. Running out of missiles on the last turn is no defeat. A "
        "player may also concede.",
    )
    limit = f"After turn {scenario.turn_limit}, or when" if scenario.turn_limit else "There is no turn limit. When"
    yield Rule(
        ORGANISER, "On losses", f"{limit} the referee calls time, the lower percentage lost wins. Equal is a draw."
    )


def _scoring(scenario: Scenario) -> Iterator[Rule]:
    yield Rule(
        _draft("steps B, C"),
        "Lost whole",
        "A hull loses all its value if it is abandoned or vaporized, has no life support, power or fuel, or cannot "
        "make jump-1 to get away.",
    )
    yield Rule(_draft("step D"), "Damaged", "Any other hull loses what the tables below say of each part.")
    yield Rule(_draft("steps E to G"), "The score", "Add up the losses, and divide by the money spent on the fleet.")
    readings = " ".join(f"{words[scenario.value(f'scoring.{switch}')]}." for switch, words in READINGS.items())
    yield Rule(RULING, "Readings", f"{readings} Parts are at list price. Surviving crews are pooled to jump out.")


def booklet_rules(scenario: Scenario) -> dict[str, list[Rule]]:
    """By the booklet's headings."""
    parts = {
        "The limits": _limits,
        "Designing": _design,
        "Setting up": _setting_up,
        "The turn": _turn,
        "What each result does": results,
        "How a game ends": _ending,
        "Counting the losses": _scoring,
    }
    return {title: list(part(scenario)) for title, part in parts.items()}


def _example(scenario: Scenario) -> dict[str, Any]:
    """Ten of the blank workbook's ship, of which one is vaporized and one is damaged."""
    fleet = assemble("Example", [worked_example(scenario).edited({"Count": _HULLS})], "")
    (ship,) = fleet.ships
    now = {
        System.MANEUVER: ship.maneuver - 1,
        System.COMPUTER: int(ship.rating(System.COMPUTER)) - 1,
        ARMOR: max(0, ship.armor - 1),
    }
    hurt = Damage(
        now={str(name): each for name, each in now.items()},
        fuel_lost_percent=Fraction(12),
        batteries_lost={Weapon.MISSILE: 1},
    )
    damage = {(ship.name, 1): Damage(status="vaporized"), (ship.name, 2): hurt}
    result = Result([Side(Verdict(fleet, scenario), damage)])
    return {"ship": ship, "value": hull_value(ship, scenario), "lines": step_d(ship, hurt), "result": result}


def booklet_context(scenario: Scenario) -> dict[str, Any]:
    return {
        "scenario": scenario,
        "parts": booklet_rules(scenario),
        "tables": loss_tables,
        "example": _example(scenario),
    }
