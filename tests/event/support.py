"""Events played in memory, with entrants that need no workbook."""

import zipfile
from fractions import Fraction
from pathlib import Path

from tcs.damage.ending import Ending
from tcs.event import results, rounds
from tcs.event.event_model import Entrant
from tcs.event.settings import new_event
from tcs.event.standings import standings
from tcs.fleet.fleet import Livery
from tests.support import bare, write_fleet

VERSION_1 = Path(__file__).parent / "version-1.tcs"


def unpack_release_2():
    """Put here the events that release 2.0 wrote.

    In three, Ann won and then forfeited. In two more a turn has been posted, and Ann's workbook is here too.
    """
    with zipfile.ZipFile(Path(__file__).parent / "release-2.zip") as archive:
        archive.extractall()


def join(event, name, errors=0):
    event.entrants.append(Entrant(len(event.entrants) + 1, name, name, "", "", "", errors, Livery(name[:2])))
    return event.entrants[-1]


def event_of(names, **choices):
    event = new_event("Test", **{"seed": 1} | choices)
    for name in names if not isinstance(names, int) else (f"P{n}" for n in range(names)):
        join(event, name)
    return event


def seat(event, *pairs):
    """Publish a round with these games, such as "AB". Whoever is left over has the bye."""
    rounds.pair(event, allow_repeats=True, despite_missing=True)
    for game, names in zip(event.draft.tables, pairs, strict=True):
        for side, name in enumerate(names):
            if game.entrants[side].name != name:
                rounds.swap(event, game.entrants[side], event.entrant(name))
    rounds.publish(event)


def report(event, table, lost=None, ended=None, number=None, **options):
    round_ = event.round(number)
    figures = lost and tuple(map(Fraction, lost))
    return results.record(event, round_, round_.at_table(table), figures, ended and Ending(*ended), **options)


def ranking(event):
    return [(s.rank, s.entrant.name, s.points, s.margin, s.opponents) for s in standings(event)]


def write_entries(folder, players):
    """A small legal fleet for each player, each with a number of hulls of its own."""
    folder.mkdir(exist_ok=True)
    for count, player in enumerate(players, 2):
        ships = [bare(Class="Secretclass", Count=count)]
        write_fleet(folder / f"entry{count}.xlsx", ships, Name=f"Fleet {count}", Player=player)
    return folder
