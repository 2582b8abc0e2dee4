"""The desk's small JSON files, one folder for each kind."""

import hashlib
import json
import re
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from tcs.support.files import patiently, read_bytes, write_atomically
from tcs.support.problems import InputError, refuse

# A record is written in the first format, unless it holds what an earlier release would drop when it next saved it.
FORMAT, LATEST_FORMAT = 1, 2


def nothing_there() -> InputError:
    return refuse("The desk has nothing at that address.", "Start again from one of its pages.")


def key_of(*parts: object) -> str:
    """Sixteen hexadecimal digits that change whenever any of the parts does."""
    return hashlib.sha256(repr(parts).encode("utf-8")).hexdigest()[:16]


def refuse_if_changed(seen: str | None, now: str) -> None:
    """Refuse an action whose page showed another state. `seen` is that state's key, which every such form has."""
    if seen != now:
        raise OutOfDate(
            *refuse("The page was out of date, so nothing was changed.", "Look again, as it is now.").problems
        )


class OutOfDate(InputError):
    """What was typed on such a page was meant for something else, so it is not offered again."""


class Stored(NamedTuple):
    key: str
    changed: datetime
    fields: dict[str, Any]


class Records:
    """The records of one kind, by their keys."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def path(self, key: str, suffix: str = ".json") -> Path:
        if not re.fullmatch(r"[0-9a-f]{16}", key):
            raise nothing_there()
        return self._folder / f"{key}{suffix}"

    def __contains__(self, key: str) -> bool:
        return self.path(key).exists()

    def read(self, key: str) -> dict[str, Any]:
        if key not in self:
            raise refuse("The desk does not have that. It may have been deleted.", "Earlier lists what it has.")
        path = self.path(key)
        try:
            fields: dict[str, Any] = json.loads(read_bytes(path))
            is_later = fields["format"] > LATEST_FORMAT
        except (ValueError, LookupError, TypeError, AttributeError):
            raise refuse("This file of the desk's is damaged.", "Upload the workbooks again.", file=path) from None
        if is_later:
            raise refuse("This is from a later tcs than this one.", "Upgrade tcs.", file=path)
        return {name: value for name, value in fields.items() if (name, value) != ("format", FORMAT)}

    def write(self, key: str, fields: dict[str, Any]) -> None:
        write_atomically(self.path(key), json.dumps({"format": FORMAT, **fields}).encode("utf-8"))

    def delete(self, key: str) -> None:
        patiently(lambda: self.path(key).unlink(missing_ok=True))

    def every(self) -> list[Stored]:
        """Those that can be read, the latest first."""
        found = []
        for path in self._folder.glob("*.json"):
            with suppress(InputError, FileNotFoundError):
                found.append(Stored(path.stem, datetime.fromtimestamp(path.stat().st_mtime), self.read(path.stem)))
        return sorted(found, key=lambda stored: stored.changed, reverse=True)
