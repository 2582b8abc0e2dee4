"""The captain's judgement, as figures that are passed at run time. None of them is a rule."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Weights:
    # What a result is worth, as a share of a hull's money or of its firepower.
    unpowered: float = 0.95  # the firepower that goes with its energy; missiles still fire
    computer_factor: float = 0.18
    opening: float = 0.038  # what one factor of agility, of a screen or of armor does to open it to later fire
    wrecking: float = 0.9  # the money in the whole of its power plant or jump drive
    sleepers: float = 0.7  # the firepower in a crew hit, where a frozen watch can be woken
    crippling: float = 0.7  # the firepower in a critical on its bridge, computer, spinal mount or fire control
    turns_to_drain: float = 5.8  # for which a leaking hull can be expected to stay under fire
    # What a fleet's firepower is worth.
    victory: float = 600.0  # in points, in a battle that will be fought to a finish
    for_fire: float = 0.45  # the share that goes with a hull's own fire
    for_toughness: float = 0.53  # and with the time it takes to silence. The rest is for being able to fire at all
    from_the_reserve: float = 0.45  # how likely a hull that stayed in the reserve is to come forward
    # Aiming.
    nearly_best: float = 0.95  # a target is fired on while it is worth this share of the best
    step: float = 0.15  # how far towards a prize the captain aims at one time
    enough: float = 1.2  # how far concentrated fire goes before it moves on
    defence: float = 0.56  # what a missile that is stopped is worth, against one's own shot
    # Forming up.
    overkill: float = 1.55  # a hull soaks up this much more fire than it strictly takes to finish it
    safe_line: float = 2.25  # a line that takes this many whole volleys to silence can spare hulls
    worth_a_raid: float = 3.6  # how many times better the targets in the rear must be, to pay for getting there
    caution_ahead: float = 1.0  # what a point lost counts for against a point gained
    caution_behind: float = 0.6
    caution_to_a_finish: float = 0.1  # where fire that is held back is simply wasted
    safe_lead: float = 1.55  # a lead of this many times the harm still to come is not put at risk
    dodging: float = 0.92  # what harm that emergency agility saves is worth, against the fire that it costs
    closing_in: float = 1.5  # how much concentrated fire adds to a strafer's worth
