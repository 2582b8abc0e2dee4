"""One turn of Tradewar: what each world is worth, who gets it, and each player's accounts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import product
from typing import NamedTuple

from tcs.support.figures import counted, listed
from tcs.support.origin import Origin
from tcs.support.problems import Problem

INFORMANT = "informant"
BUILDINGS = {"warehouse": 1, "office": 2, "factory": 3}  # the points that each costs and scores, with its world's value
UPKEEP, INFORMANT_COST, MOST_INFORMANTS = 1, 1, 4


@dataclass(frozen=True, eq=False)
class World:
    name: str
    starport: str
    population: int
    law_level: int | None
    tech_level: int
    has_naval_base: bool = False
    xboat_links: int = 0
    market: str = ""  # "agricultural", "industrial" or neither

    @property
    def points(self) -> list[tuple[int, str]]:
        """What makes up its value, before the point for an empty system."""
        found = (
            (self.population >= 9, "population 9+"),
            (self.tech_level >= 10, "tech level A+"),
            (self.starport in ("A", "B"), f"starport {self.starport}"),
            (self.has_naval_base, "naval base"),
            (self.xboat_links, counted(self.xboat_links, "Xboat link")),
        )
        return [(int(points), why) for points, why in found if points]

    @property
    def chance_identified(self) -> Fraction | None:
        """A pirate's chance of throwing the law level or less on two dice. None if that is not known."""
        if (law := self.law_level) is None:
            return None
        return Fraction(sum(one + other <= law for one, other in product(range(1, 7), repeat=2)), 36)


@dataclass(frozen=True, eq=False)
class Transport:
    """One counter. Its route is two worlds, or one world and another transport that it meets in deep space."""

    name: str
    player: str
    face_capacity: int
    route: tuple[World, ...]
    meets: str = ""
    is_pirate: bool = False
    ratings: str = ""  # its attack, capacity and defense, and where they came from
    origin: Origin | None = None

    @property
    def capacity(self) -> int:
        return self.face_capacity + self.is_pirate


class Installation(NamedTuple):
    player: str
    world: World
    kind: str  # a key of BUILDINGS, or INFORMANT
    origin: Origin | None = None


class Points(NamedTuple):
    """Some points, and where they came from."""

    points: int
    working: str


def total(lines: Sequence[Points]) -> int:
    return sum(line.points for line in lines)


def shared_out(points: int, transports: Sequence[Transport]) -> dict[Transport, int]:
    """Equal shares, with what remains going to the largest, and among equals to the first."""
    each, remainder = divmod(points, len(transports) or 1)
    largest_first = sorted(transports, key=lambda transport: -transport.capacity)
    return {transport: each + (place < remainder) for place, transport in enumerate(largest_first)}


@dataclass(frozen=True, eq=False)
class Market:
    """A world, and who is there."""

    world: World
    transports: list[Transport] = field(default_factory=list)
    installations: list[Installation] = field(default_factory=list)

    @property
    def has_buildings(self) -> bool:
        return any(each.kind in BUILDINGS for each in self.installations)

    @property
    def points(self) -> list[tuple[int, str]]:
        """A system is empty when it has no building, and the ships of one player at most."""
        is_empty = not self.has_buildings and len({transport.player for transport in self.transports}) < 2
        return [*self.world.points, *([(1, "empty system")] if is_empty else [])]

    @property
    def value(self) -> int:
        return sum(points for points, _ in self.points)

    @cached_property
    def shares(self) -> dict[Transport, int]:
        return shared_out(self.value, self.transports)

    def cost_of(self, kind: str) -> int:
        return BUILDINGS[kind] + self.value

    def chance_identified(self, pirate: str) -> Fraction | None:
        has_informant = any(each.kind == INFORMANT and each.player == pirate for each in self.installations)
        return Fraction(0) if has_informant else self.world.chance_identified


class Account(NamedTuple):
    player: str
    is_pirate: bool
    income: list[Points]
    upkeep: Points
    score: list[Points]

    @property
    def net(self) -> int:
        return total(self.income) - self.upkeep.points


class Turn:
    def __init__(
        self, worlds: Sequence[World], transports: Sequence[Transport], installations: Sequence[Installation]
    ) -> None:
        self.transports, self.installations = list(transports), list(installations)
        self.markets = {world: Market(world) for world in worlds}
        self._by_name = {transport.name: transport for transport in transports}
        for transport in transports:
            for world in transport.route:
                self.markets[world].transports.append(transport)
        for installation in installations:
            self.markets[installation.world].installations.append(installation)
        self.players = list(dict.fromkeys([*(t.player for t in transports), *(each.player for each in installations)]))
        self.pirates = [player for player in self.players if any(t.is_pirate for t in self._transports_of(player))]

    def _transports_of(self, player: str) -> list[Transport]:
        return [transport for transport in self.transports if transport.player == player]

    def _installations_of(self, player: str, *, are_buildings: bool) -> list[Installation]:
        return [
            each for each in self.installations if each.player == player and (each.kind in BUILDINGS) == are_buildings
        ]

    def income(self, transport: Transport) -> Points:
        """What a transport earns: its shares up to its capacity, and a point for linking complementary markets."""
        worlds = list(transport.route)
        if partner := self._by_name.get(transport.meets):
            points, worlds = min(transport.capacity, partner.capacity), [*worlds, *partner.route]
            working = f"meets {partner.name}, for the lower of capacities {transport.capacity} and {partner.capacity}"
        else:
            shares = {world.name: self.markets[world].shares[transport] for world in worlds}
            points = min(transport.capacity, sum(shares.values()))
            taken = " + ".join(f"{share} at {name}" for name, share in shares.items()) or "no route"
            working = f"{taken}, up to its capacity of {transport.capacity}"
        working += " (one more for a pirate)" if transport.is_pirate else ""
        if points and {"agricultural", "industrial"} <= {world.market for world in worlds}:
            points, working = points + 1, f"{working}; +1 between agricultural and industrial worlds"
        return Points(points, f"{transport.name}: {working}")

    def _score(self, building: Installation) -> Points:
        market = self.markets[building.world]
        working = f"{building.kind} on {building.world.name}: {BUILDINGS[building.kind]} + its value of {market.value}"
        return Points(market.cost_of(building.kind), working)

    @cached_property
    def accounts(self) -> list[Account]:
        found = []
        for player in self.players:
            buildings = self._installations_of(player, are_buildings=True)
            upkeep = Points(UPKEEP * len(buildings), f"{counted(len(buildings), 'installation')} at {UPKEEP}")
            income = [self.income(transport) for transport in self._transports_of(player)]
            found.append(Account(player, player in self.pirates, income, upkeep, list(map(self._score, buildings))))
        return found

    def _breaches(self, player: str) -> Iterator[tuple[str, str, Origin | None]]:
        transports, is_pirate = self._transports_of(player), player in self.pirates
        buildings, informants = (self._installations_of(player, are_buildings=each) for each in (True, False))
        if is_pirate and len(transports) > 1:
            names = listed(transport.name for transport in transports)
            yield (
                f"{player} is a pirate, who may have only one counter, and has {names}.",
                "Keep one.",
                transports[1].origin,
            )
        elif len(transports) > (most := len(buildings) + 1):
            has = f"{player} has {len(transports)} transports, and {counted(len(buildings), 'installation')}"
            yield f"{has} allow only {most}.", "Remove a transport, or build an installation.", transports[most].origin
        if informants and not is_pirate:
            fix = "Remove it, or type yes under Pirate for that player's transport."
            yield f"{player} has an informant, and only a pirate may.", fix, informants[0].origin
        elif len(informants) > MOST_INFORMANTS:
            message = f"{player} has {len(informants)} informants, and the limit is {MOST_INFORMANTS}."
            yield message, f"Remove {len(informants) - MOST_INFORMANTS}.", informants[MOST_INFORMANTS].origin

    @cached_property
    def breaches(self) -> list[Problem]:
        """Each limit that a player has broken."""
        found = (breach for player in self.players for breach in self._breaches(player))
        return [Problem(message, fix, origin.cell(origin.key) if origin else None) for message, fix, origin in found]
