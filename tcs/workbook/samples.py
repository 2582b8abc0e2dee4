"""The sample workbooks that ship with tcs."""

from tcs.fleet.scenario import Scenario
from tcs.support.files import shipped
from tcs.workbook.entry import Entry, entry_from_bytes

FLEETS = {
    "eurisko": "Doug Lenat's 96-ship winner of 1981",
    "granite": "Armored missile rocks with drop tanks and tugs, legal under 1982",
    "rapier": "Fast meson riders on tenders, legal under 1982",
    "billion": "A small squadron for the billion-credit game",
    "intruder": "The errata's Fleet Intruder and its craft, under the errata at tech level 14",
    "mistakes": "An entry with the usual mistakes",
}
THREATS = ("lancer", "hornet", "bastion", "volley", "scree", "prism")
SMALL_THREATS = ("dart", "pebble", "ember")  # for the billion-credit game
EVERY_THREAT = (*THREATS, *SMALL_THREATS)
SIDE_GAMES = ("units", "tradewar")
BATTLE = ("granite-damage", "rapier-damage")


def data(name: str) -> bytes:
    return shipped("samples").joinpath(f"{name}.xlsx").read_bytes()


def read(name: str) -> Entry:
    return entry_from_bytes(data(name), f"{name}.xlsx")


def threats(scenario: Scenario) -> list[Entry]:
    """The stock threats that are legal under a scenario. If none is, the small ones that spend most of its budget."""
    if legal := [entry for entry in map(read, THREATS) if entry.verdict(scenario).legal]:
        return legal
    small = (entry for entry in map(read, SMALL_THREATS) if 2 * entry.fleet.cost > scenario.budget_mcr)
    return [entry for entry in small if entry.verdict(scenario).legal]
