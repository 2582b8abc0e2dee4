"""Read, check, score and fight, from Python."""

from __future__ import annotations

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from tcs.damage.ending import AUTOMATIC, CONCESSION, ON_LOSSES, Ending
from tcs.support.problems import refuse

if TYPE_CHECKING:
    from tcs.battle.forecast import Forecast
    from tcs.damage.match_result import Result
    from tcs.fleet.scenario import Scenario
    from tcs.fleet.verdict import Verdict
    from tcs.support.files import Upload
    from tcs.workbook.entry import Entry

File = str | PathLike[str]
Player = Literal["a", "b"]


def read(file: File) -> Entry:
    """Read a fleet's workbook. Raises InputError if it cannot be used."""
    from tcs.workbook.entry import read_entry

    return read_entry(Path(file))


def check(fleet: Entry | File, *, scenario: File | None = None) -> Verdict:
    """Judge a fleet, or the workbook at a path. `scenario` is a preset or a file, and beats the workbook's choice."""
    return _entry(fleet).verdict(_scenario(scenario))


def score(
    a: Entry | File,
    b: Entry | File | None = None,
    *,
    scenario: File | None = None,
    automatic: Player | None = None,
    conceded: Player | None = None,
    on_losses: bool = False,
) -> Result:
    """One fleet's losses, or a match.

    `automatic` names an automatic winner, and `conceded` who gave up. `on_losses` says that the loss tables decide,
    where the damage leaves an automatic victory in doubt.
    """
    from tcs.workbook.fought_fleet import score_entries

    ruling = ending(b is not None, automatic, conceded, on_losses=on_losses)
    return score_entries([_entry(f) for f in (a, b) if f is not None], _scenario(scenario), ruling)


def fight(
    a: Entry | File,
    b: Entry | File,
    *,
    scenario: File | None = None,
    battles: int | None = None,
    seed: int | None = None,
    orders: tuple[File | None, File | None] = (None, None),
) -> Forecast:
    """Fight two fleets many times. Each side's `orders` are a stock name or a file, or None for the workbook's own."""
    from tcs.battle import fights
    from tcs.battle.contenders import contenders_of
    from tcs.workbook.entry import agreed_scenario

    entries = [_entry(a), _entry(b)]
    rules = _scenario(scenario) or agreed_scenario(entries)
    contenders = contenders_of(entries, rules, [orders_choice(each) for each in orders])
    return fights.fight(contenders, rules, fights.new_seed() if seed is None else seed, battles)


def orders_choice(choice: File | None) -> str | Upload | None:
    """A name of stock orders as it is, and anything that looks like a file, read."""
    from tcs.support.files import Upload, read_bytes

    if choice is None or (isinstance(choice, str) and not Path(choice).suffix):
        return choice
    return Upload(str(choice), read_bytes(Path(choice)))


def ending(is_match: bool, automatic: str | None, conceded: str | None, *, on_losses: bool) -> Ending | None:
    """The ending that the referee gives, from the letter of the automatic winner or of who conceded."""
    if not (ways := (automatic is not None) + (conceded is not None) + on_losses):
        return None
    if ways > 1:
        raise refuse("A match ends in only one way: automatically, conceded, or on losses.", "Give one of them.")
    if not is_match:
        raise refuse("To say how a match ended needs two fleets.", "Name both workbooks.")
    if on_losses:
        return ON_LOSSES
    if (player := automatic or conceded) not in ("a", "b"):
        raise refuse(f'There is no player "{player}".', 'Use "a" for the first fleet or "b" for the second.')
    return Ending(AUTOMATIC, "ab".index(player)) if automatic else Ending(CONCESSION, "ba".index(player))


def _entry(fleet: Entry | File) -> Entry:
    return read(fleet) if isinstance(fleet, str | PathLike) else fleet


def _scenario(choice: File | None) -> Scenario | None:
    from tcs.fleet import scenario_file

    if choice is None:
        return None
    return scenario_file.load(Path(choice) if isinstance(choice, PathLike) else str(choice), "given by the caller")
