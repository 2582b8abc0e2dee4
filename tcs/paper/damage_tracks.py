"""What a player marks for each hull, under the headings of the Damage sheet, and what a class has, in words.

Every track can be kept in pen. A short one is boxes to cross off, and a long one is a space to write in.
"""

from collections.abc import Iterator, Sequence
from math import ceil
from typing import NamedTuple

from tcs.damage.ability import hits_to_silence, is_silenced
from tcs.damage.combat_tables import falls_on_spinal
from tcs.damage.harm import steps_down
from tcs.damage.hull_damage import RATED, STATUSES, Damage, model_of, rating_now, rating_text, state_of
from tcs.damage.hull_state import Build
from tcs.fleet.batteries import Batteries
from tcs.fleet.design import SCREENS, System, attribute
from tcs.fleet.ship import Ship
from tcs.fleet.ship_tables import digit
from tcs.fleet.verdict import Verdict
from tcs.fleet.weapon_tables import Weapon
from tcs.support.figures import Amount, counted, listed, number
from tcs.workbook.damage_columns import Column, header, loss_columns
from tcs.workbook.damage_sheet import BOX_FOR_YES, DAMAGE, FIRE_CONTROL_OUT, SILENCED, STATUS_LETTERS

MOST_BOXES = 16
_MOST_CHARACTERS = 4  # in a box
# The least room to write in, in characters on two lines: for a figure or two, for a few, and for many.
_LITTLE_ROOM, _SOME_ROOM, _MUCH_ROOM = 4, 7, 9


class Track(NamedTuple):
    heading: str  # of its column on the Damage sheet
    boxes: Sequence[str] = ()
    crossed: Sequence[int] = ()
    note: str = ""  # goes under the heading
    room: int = 0  # if it has no boxes, the least characters that it needs
    written: str = ""


def _rating(heading: str, rated: str, top: Amount, now: Amount, most_boxes: int, note: str = "") -> Track:
    """Crossed off from the top, so the first number left is the rating now. A drive can lose its 0 too."""
    values = [top - step for step in range(min(ceil(top), most_boxes + 1))]
    values += [0] if rated in (System.JUMP, System.MANEUVER) else []
    boxes = [rating_text(rated, value) for value in values]
    if len(boxes) > most_boxes or len(boxes[0]) > (_MOST_CHARACTERS if len(boxes) < 5 else 2):
        written = rating_text(rated, now) if now != top else ""
        return Track(heading, note=f"{note} from {boxes[0]}".strip(), room=_SOME_ROOM, written=written)
    return Track(heading, boxes, [place for place, value in enumerate(values) if value > now], note)


def _to_add_up(heading: str, most: Amount, count: Amount, room: int = _MUCH_ROOM) -> Track:
    return Track(heading, note=f"of {number(most)}" if most else "", room=room, written=number(count) if count else "")


def _count(heading: str, most: int, count: int) -> Track:
    """Crossed off from 1, so the last number crossed is the count."""
    if most > 9:
        return _to_add_up(heading, most, count, _SOME_ROOM if heading == "Crew lost" else _MUCH_ROOM)
    return Track(heading, [str(n) for n in range(1, most + 1)], range(count))


def _column_tracks(ship: Ship, column: Column, damage: Damage, most_boxes: int) -> Iterator[Track]:
    label = column.label
    if label == "Status":
        yield Track(label, STATUS_LETTERS, [STATUSES.index(damage.status)] if damage.status else ())
    elif label in RATED:
        yield _rating(header(label), label, column.most, rating_now(ship, damage, label), most_boxes)
    elif label == "Spares":
        for place, spare in enumerate(ship.spares):
            now = damage.spares.get(place, spare.rating)
            yield _rating(header(label), spare.system, spare.rating, now, most_boxes, spare.system.lower())
    elif label == "Fuel lost %":
        yield _to_add_up(label, 100, damage.fuel_lost_percent)
    elif label.endswith(" batteries lost"):
        yield _count(label, int(column.most), damage.batteries_lost.get(Weapon(label.split()[0]), 0))
    elif column.choices:
        yield Track(label, [BOX_FOR_YES[label]], range(getattr(damage, attribute(label))))
    else:
        yield _count(label, int(column.most), getattr(damage, attribute(label)))


def _tracks_for_play(ship: Ship, verdict: Verdict, damage: Damage) -> Iterator[Track]:
    """What costs nothing, but changes what a hull can do."""
    scenario = verdict.scenario
    model = model_of(ship, scenario, damage)
    state = state_of(model, damage)
    worn = {
        group.weapon: None
        for place, group in enumerate(model.groups)
        if group.housing != "spinal" and group.factor > 1 and steps_down(model.build, place, scenario.combat)
    }
    for weapon in worn:
        yield Track(f"{weapon} factor", room=_LITTLE_ROOM, written=str(damage.factors.get(weapon, "")))
    if ship.batteries:
        yield Track(FIRE_CONTROL_OUT, [BOX_FOR_YES[FIRE_CONTROL_OUT]], range(state.fire_control_out))
        yield Track(SILENCED, [BOX_FOR_YES[SILENCED]], range(is_silenced(model.build, state)))
    if model.build.crew_sections > 1:
        yield _count("Crew hits", model.build.crew_sections, state.crew_hits)
    if ship.design.spinal_mount and scenario.combat.spinal_hit_schedule:
        yield _to_add_up("Weapon hits", 0, damage.weapon_hits)
    turns = verdict.missile_turns(ship)
    if turns and not 0 < scenario.turn_limit <= turns:
        yield _to_add_up("Missile turns used", turns, damage.missile_turns_used)


def tracks(ship: Ship, verdict: Verdict, damage: Damage, most_boxes: int = MOST_BOXES) -> list[Track]:
    """One hull's tracks, in the order of the Damage sheet. A rating of over `most_boxes` steps is written in."""
    found = [track for column in loss_columns(ship) for track in _column_tracks(ship, column, damage, most_boxes)]
    order = [header(field.label) for field in DAMAGE]
    return sorted([*found, *_tracks_for_play(ship, verdict, damage)], key=lambda track: order.index(track.heading))


def _batteries_in_words(group: Batteries) -> str:
    if group.housing == "spinal":
        return f"spinal {group.kind} {digit(group.factor)}"
    name = f"{group.kind} laser" if group.weapon is Weapon.LASER else group.kind
    what = counted(group.count, f"{name} bay") if group.housing == "bay" else ""
    what = what or counted(group.count, f"{name} battery", f"{name} batteries")
    return f"{what} at factor {group.factor}" + (f" ({group.bearing:,} bear)" if group.bearing < group.count else "")


def _agility_in_words(ship: Ship, verdict: Verdict) -> str:
    """Its agility, and each rating of the plant at which that falls."""
    model, falls = model_of(ship, verdict.scenario), dict[int, Amount]()
    no_spare_plant = {place: 0 for place, spare in enumerate(ship.spares) if spare.system is System.POWER}
    plant, agility = ship.power - 1, ship.agility
    while agility and plant >= 1:
        agility = model.readiness(state_of(model, Damage(now={System.POWER: plant}, spares=no_spare_plant))).agility
        if agility < ship.agility:
            falls.setdefault(agility, plant)
        plant -= 1
    steps = ", ".join(f"{agility} at plant {number(plant)}" for agility, plant in falls.items())
    return f"{ship.agility}{f' ({steps})' if steps else ''}; emergency {ship.emergency_agility}."


def _sections_in_words(build: Build) -> str:
    if (sections := build.crew_sections) == 1:
        return "one section, so one hit silences it and kills all."
    return (
        f"{sections:,} sections, and it is silenced at {hits_to_silence(build):,} crew hits. Crew lost is the hits "
        f"x {build.crew:,} / {sections:,}, rounded down."
    )


def class_in_words(ship: Ship, verdict: Verdict) -> list[tuple[str, str]]:
    """What a player needs to fire with a class, and to be fired on. Each part has a name."""
    weapons = ", ".join(_batteries_in_words(group) for group in ship.batteries if group.weapon.offensive) or "none"
    if turns := verdict.missile_turns(ship):
        weapons += f"; missiles for {counted(turns, 'turn')}"
    defences = [f"armor {ship.armor}"]
    defences += (f"{screen.lower()} {factor}" for screen in SCREENS if (factor := ship.design.value(screen)))
    defences += (_batteries_in_words(group) for group in ship.batteries if not group.weapon.offensive)
    computer = str(ship.design.computer or "none")
    computer += f", which fights as {ship.fighting_computer}" if ship.design.computer and ship.computer_penalty else ""
    words = [
        ("Weapons", f"{weapons}."),
        ("Defences", f"{', '.join(defences)}."),
        ("Computer", f"{computer}."),
        ("Agility", _agility_in_words(ship, verdict)),
        ("Size", f"{ship.size.code}, configuration {ship.design.configuration}."),
    ]
    if ship.design.spinal_mount and verdict.scenario.combat.spinal_hit_schedule:
        hits = listed(hit for hit in range(1, 72) if falls_on_spinal(hit))
        words.append(("The spinal mount", f"takes weapon hits {hits}, and so on."))
    if (build := model_of(ship, verdict.scenario).build).crew_sections:
        words.append(("Crew", _sections_in_words(build)))
    if verdict.scenario.starts_safe(ship.design.role):
        words.append(("Tug", "it starts in the safe area."))
    return words
