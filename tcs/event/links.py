"""Each entrant's private link to the room, its short code, and the address that the phones use."""

import hashlib
import hmac
import ipaddress
import re
import secrets
import socket
from typing import NamedTuple

from tcs.event.event_model import Entrant, Event
from tcs.support.figures import clipped
from tcs.support.problems import refuse

ROOM_PORT, EVERY_NETWORK = 8484, "0.0.0.0"
# Crockford's base 32, which has no I, L, O or U. Eight of them are 40 bits.
_LETTERS, _CODE_LENGTH = "0123456789ABCDEFGHJKMNPQRSTVWXYZ", 8
_LOOK_ALIKES = str.maketrans("OIL", "011")
# What Windows, Internet Sharing on a Mac and NetworkManager call the computer that makes a hotspot.
_OWN_HOTSPOTS = ("192.168.137.1", "192.168.2.1", "10.42.0.1")


def issue(event: Event) -> None:
    """Give a link to each entrant who has none."""
    event.links = {str(each.number): secret_of(event, each) or secrets.token_urlsafe(16) for each in event.entrants}


def are_issued(event: Event) -> bool:
    return all(secret_of(event, entrant) for entrant in event.entrants)


def renew(event: Event, entrant: Entrant) -> str:
    event.links = {number: secret for number, secret in event.links.items() if number != str(entrant.number)}
    issue(event)
    return event.note(f"{entrant.name} has a new link and code. The old ones, and the old badge, no longer work.")


def secret_of(event: Event, entrant: Entrant) -> str:
    return event.links.get(str(entrant.number), "")


def path_of(event: Event, entrant: Entrant) -> str:
    return f"/p/{secret_of(event, entrant)}"


def code_of(event: Event, entrant: Entrant) -> str:
    """What to type in place of the link, as in "7K2M-QX9D"."""
    digest = hashlib.sha256(secret_of(event, entrant).encode("ascii")).digest()
    code = "".join(_LETTERS[byte % len(_LETTERS)] for byte in digest[:_CODE_LENGTH])
    return f"{code[:4]}-{code[4:]}"


def _matches(known: str, given: str) -> bool:
    return bool(known) and hmac.compare_digest(known.encode("utf-8"), given.encode("utf-8", "replace"))


def entrant_with_link(event: Event, secret: str) -> Entrant | None:
    return next((each for each in event.entrants if _matches(secret_of(event, each), secret)), None)


def entrant_with_code(event: Event, typed: str) -> Entrant | None:
    code = re.sub(r"\W", "", typed.upper()).translate(_LOOK_ALIKES)
    linked = (each for each in event.entrants if secret_of(event, each))
    return next((each for each in linked if _matches(code_of(event, each).replace("-", ""), code)), None)


class Address(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"{self.host}:{self.port}"

    @property
    def url(self) -> str:
        return f"http://{self}"


def address_of(typed: str) -> Address:
    """The address in "HOST:PORT". With no host it is every network's, and with no port it has the usual one."""
    found = re.fullmatch(r"(?:http://)?([a-z0-9.-]{0,100})(?::([0-9]{1,5}))?/?", typed.strip().lower())
    if not found or int(found[2] or 0) > 65_535:
        raise refuse(f'The address "{clipped(typed)}" cannot be read.', f'Give it as in "192.168.137.1:{ROOM_PORT}".')
    return Address(found[1] or EVERY_NETWORK, int(found[2] or ROOM_PORT))


def own_hosts() -> list[str]:
    """This computer's addresses that a phone might reach, with the likeliest first."""
    import ifaddr

    hosts = {each.ip for adapter in ifaddr.get_adapters() for each in adapter.ips if isinstance(each.ip, str)}
    reachable = (each for each in map(ipaddress.ip_address, hosts) if not (each.is_loopback or each.is_link_local))
    return sorted(map(str, reachable), key=lambda host: (host not in _OWN_HOTSPOTS, not host.startswith("192."), host))


def for_phones(event: Event, listening: Address) -> Address:
    """What the phones must type to reach a room. Of several networks, it is the one that the badges name."""
    if listening.host != EVERY_NETWORK:
        return listening
    hosts, on_badges = own_hosts(), address_of(event.room_at).host
    by_name = f"{socket.gethostname().partition('.')[0].lower()}.local"
    return Address(on_badges if on_badges in hosts else next(iter(hosts), by_name), listening.port)


def prepare_badges(event: Event, typed: str) -> str:
    """Settle the address that the badges are to name: the one typed, or else the event's, or else this computer's."""
    address = for_phones(event, address_of(typed or event.room_at))
    if not address.port:
        raise refuse("A badge must name the room's port, which cannot be 0.", f"The usual one is {ROOM_PORT}.")
    issue(event)
    event.room_at = str(address)
    return f"The badges lead to {address.url}. If the room has another address on the day, only their codes will work."


def qr_code(url: str) -> tuple[int, str]:
    """The width of a QR code with its margin, in its own squares, and the SVG path of its dark ones."""
    import segno

    rows = [bytes(row) for row in segno.make_qr(url, error="m").matrix_iter()]
    runs = ((y, run) for y, row in enumerate(rows) for run in re.finditer(rb"\x01+", row))
    return len(rows), "".join(f"M{run.start()} {y}h{len(run[0])}v1h-{len(run[0])}z" for y, run in runs)
