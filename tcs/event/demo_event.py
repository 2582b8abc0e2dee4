"""The demo's event: the four large sample fleets, through three rounds of Swiss and a final."""

from fractions import Fraction

from tcs.event import entries, filing, rounds
from tcs.event.event_model import Event
from tcs.event.settings import new_event
from tcs.support.files import Upload
from tcs.workbook import samples

# A made-up percentage that each fleet loses in round 1. It loses one more in each later round.
_LOSSES = {"granite": 8, "rapier": 12, "eurisko": 6, "mistakes": 31}


def play_sample_event() -> Event:
    event = new_event("Demo Open", seed=1982, rounds=3, cut=2)
    for name in _LOSSES:
        entries.enter(event, [Upload(f"{name}.xlsx", samples.data(name))], samples.read(name).name)
    sample = dict(zip(event.entrants, _LOSSES, strict=True))
    for entrant in event.entrants:
        if entrant.errors:
            entries.waive(event, entrant, "Designed for other rules.", Fraction(5))
    while rounds.next_stage(event):
        rounds.pair(event)
        rounds.publish(event)
        round_ = event.round()
        for game in round_.tables:
            a, b = (sample[entrant] for entrant in game.entrants)
            if {f"{a}-damage", f"{b}-damage"} == set(samples.BATTLE):
                filing.file_result(event, round_, game, uploads=[Upload(n, samples.data(n)) for n in samples.BATTLE])
            else:
                later = Fraction(round_.number - 1)
                filing.file_result(event, round_, game, lost=(_LOSSES[a] + later, _LOSSES[b] + later))
    return event
