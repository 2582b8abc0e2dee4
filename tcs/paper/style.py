"""The choices that apply to every sheet, and cutting names that are too long for any."""

import base64
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from tcs.fleet.fleet import Fleet
from tcs.support.files import read_bytes
from tcs.support.problems import refuse

# Width and height in mm.
PAPERS = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
_PICTURES = {b"\x89PNG": "image/png", b"\xff\xd8\xff": "image/jpeg"}

LONGEST = 80
_START, _END = 44, 12


@dataclass(frozen=True)
class Style:
    paper: str = "a4"
    ink_saving: bool = False
    event: str = ""
    logo: str = ""  # a data: URL
    templates: Path | None = None

    @property
    def width(self) -> float:
        return PAPERS[self.paper][0]

    @property
    def height(self) -> float:
        return PAPERS[self.paper][1]


def data_url(data: bytes, media_type: str) -> str:
    return f"data:{media_type};base64,{base64.b64encode(data).decode('ascii')}"


def logo_url(data: bytes, file: object) -> str:
    media_type = next((name for start, name in _PICTURES.items() if data.startswith(start)), None)
    if media_type is None and b"<svg" in data[:4096]:
        media_type = "image/svg+xml"
    if media_type is None or not _is_whole(data, media_type):
        raise refuse("The logo is not a picture that can be printed.", "Save it as PNG, JPEG or SVG.", file=file)
    return data_url(data, media_type)


def _is_whole(data: bytes, media_type: str) -> bool:
    import io
    from xml.etree import ElementTree

    from PIL import Image

    try:
        if media_type == "image/svg+xml":
            ElementTree.fromstring(data)
        else:
            Image.open(io.BytesIO(data)).load()
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
        return False
    return True


def read_logo(path: Path) -> str:
    return logo_url(read_bytes(path), path)


def short_forms(names: Iterable[str]) -> dict[str, str]:
    """What to print for each name that is over the limit: its start and its end, numbered if two come out alike."""
    forms, used = {}, Counter[str]()
    for name in dict.fromkeys(name for name in names if len(name) > LONGEST):
        form = f"{name[:_START]}\u2026{name[-_END:]}"
        used[form] += 1
        forms[name] = form if used[form] == 1 else f"{form} ({used[form]})"
    return forms


def short_form(name: str) -> str:
    """What to print for one name."""
    return short_forms([name]).get(name, name)


def names_in(*fleets: Fleet) -> list[str]:
    """Every name that a player chose for these fleets."""
    names = []
    for fleet in fleets:
        names += [fleet.name, fleet.player]
        names += [name for ship in fleet.classes for name in (ship.name, ship.design.squadron)]
    return names
