"""Whose a returned damage workbook is: by its stamp, or else by its designs and the names on its Fleet sheet."""

from collections.abc import Sequence
from itertools import permutations

from tcs.event.entries import registered
from tcs.event.model import Entrant, Event, Pairing, Round
from tcs.support.problems import InputError, Remedy, gather, refuse
from tcs.workbook.entry import Entry, entry_from_bytes

_STAMPED = ("Event", "Round", "Table", "Entrant", "Opponent")


def stamp(event: Event, round_: Round, game: Pairing, entrant: Entrant) -> dict[str, str | int]:
    """What a damage workbook's Fleet sheet says of its game."""
    assert game.table is not None
    title, opponent = f"{event.settings.name} [{event.settings.code}]", game.entrants[entrant is game.entrants[0]]
    return dict(zip(_STAMPED, (title, round_.number, game.table, entrant.name, opponent.name), strict=True))


def stamped_for(event: Event, round_: Round, entry: Entry) -> Entrant | None:
    """Whose workbook this is. Raises InputError if it is for another game."""
    about = entry.about.values

    def wrong(label: str, message: str, fix: str, remedy: Remedy | None = None) -> InputError:
        return refuse(message, fix, cell=entry.about.cell(label), file=entry.file, remedy=remedy)

    if len(blank := [label for label in _STAMPED if label not in about]) == len(_STAMPED):
        return None
    if blank:
        raise wrong(
            blank[0], f"The workbook's stamp has lost its {blank[0]}.", "Type it back, or clear the whole stamp."
        )
    if event.settings.code not in about["Event"]:
        raise wrong("Event", f'The workbook is from another event, "{about["Event"]}".', "Use the table's own.")
    if about["Round"] != round_.number:
        message = f"The workbook is from round {about['Round']}, and this is round {round_.number}."
        raise wrong("Round", message, "If it is a late result or a correction, name its round.", Remedy.NAME_THE_ROUND)
    for game in round_.tables:
        for entrant, opponent in permutations(game.entrants):
            if (
                game.table == about["Table"]
                and _went_by(entrant, about["Entrant"])
                and _went_by(opponent, about["Opponent"])
            ):
                if _names_player(event, opponent, entry) and not _names_player(event, entrant, entry):
                    message = f"The stamp says {entrant.name}, but the workbook's Player is {entry.fleet.player}."
                    raise wrong("Entrant", message, "Mend whichever is wrong.")
                return entrant
    message = (
        f"Round {round_.number} has no game of {about['Entrant']} against {about['Opponent']} at table "
        f"{about['Table']}."
    )
    raise wrong("Table", message, "If the round was paired again, use the workbook from the new pack.")


def _went_by(entrant: Entrant, name: str) -> bool:
    return name.casefold() in (known.casefold() for known in (entrant.name, *entrant.former_names))


def _names_player(event: Event, entrant: Entrant, entry: Entry) -> bool:
    """Whether a workbook's Player is this entrant, by any name that it has had or that its entry gave."""
    player = entry.fleet.player
    if not player or _went_by(entrant, player):
        return bool(player)
    entered = entry_from_bytes(event.workbooks[entrant.workbook], entrant.file, was_accepted=True)
    return entered.fleet.player.casefold() == player.casefold()


def _names_fleet(entrant: Entrant, entry: Entry) -> bool:
    return entry.name.casefold() == entrant.fleet.casefold() or _went_by(entrant, entry.name)


def owner_at(event: Event, round_: Round, game: Pairing, entry: Entry) -> Entrant | None:
    """Which of a table's two entrants a workbook is from; None if nothing in it says. Another table's is refused."""
    owner = stamped_for(event, round_, entry)
    by_player = [each for each in game.entrants if _names_player(event, each, entry)]
    if not (owner or by_player):
        owner = event.named(entry.fleet.player)
    if owner and owner not in game.entrants:
        message = f"The workbook is that of {owner.name}, and table {game.table} is {game.title}."
        raise refuse(message, "Give it at its own table.", file=entry.file)
    if owner:
        return owner
    fingerprint = entry.fleet.fingerprint
    by_design = [each for each in game.entrants if registered(event, each).fleet.fingerprint == fingerprint]
    by_fleet = [each for each in game.entrants if _names_fleet(each, entry)]
    return next((found[0] for found in (by_design, by_player, by_fleet) if len(found) == 1), None)


def seats_of(event: Event, round_: Round, game: Pairing, entries: Sequence[Entry]) -> tuple[int, int] | None:
    """The side of each of two workbooks; None if nothing in them tells them apart."""
    first, second = gather(lambda entry: owner_at(event, round_, game, entry), entries)
    if first and first is second:
        message = f"This and {entries[0].file} are both from {first.name}, and table {game.table} is {game.title}."
        raise refuse(message, "Give one workbook for each of those two.", file=entries[1].file)
    if not (first or second):
        return None
    return (0, 1) if first is game.entrants[0] or second is game.entrants[1] else (1, 0)


def cannot_tell(game: Pairing, entry: Entry) -> InputError:
    message = f"Table {game.table} is {game.title}, who have the same designs. Nothing says whose this workbook is."
    return refuse(message, "Type the entrant's name beside Player, on its Fleet sheet.", file=entry.file)
