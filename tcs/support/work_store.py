"""What long work has made so far, kept on disk by a key of all that it depends on.

Nothing here is a user's own, and all of it can be made again. So a file that cannot be read or written is passed over.
"""

import hashlib
import os
import pickle
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import fields, is_dataclass
from enum import Enum
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from tcs.support.files import write_atomically
from tcs.support.problems import InputError

MOST_BYTES, MOST_FILES = 200 * 2**20, 2_000


def folder() -> Path:
    return Path(os.environ.get("TCS_CACHE_DIR") or user_cache_path("tcs", appauthor=False)) / "work"


@cache
def _this_program() -> str:
    """What another tcs has kept is of no use, since it may fight differently."""
    sources = sorted(Path(__file__).parents[1].glob("*/*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()


def _in_full(part: object) -> str:
    """A value as text that is the same in every process."""
    if part is None or isinstance(part, str | int | float | bytes | Fraction | range | Enum):
        return repr(part)
    if is_dataclass(part):
        return _in_full([getattr(part, field.name) for field in fields(part) if field.compare])
    if isinstance(part, Mapping | set | frozenset):
        return f"{{{','.join(sorted(map(_in_full, part.items() if isinstance(part, Mapping) else part)))}}}"
    if isinstance(part, list | tuple):
        return f"[{','.join(map(_in_full, part))}]"
    raise TypeError(f"A {type(part).__name__} cannot be part of a key.")


def digest_of(*parts: object) -> str:
    """A key that changes whenever any of the parts does."""
    return hashlib.sha256(_in_full(parts).encode("utf-8")).hexdigest()


def _path(key: str) -> Path:
    return folder() / f"{digest_of(key, _this_program())[:32]}.pickle"


def recall(key: str) -> Any:
    """What was kept under this key, or None."""
    try:
        found = pickle.loads(_path(key).read_bytes())
    except Exception:  # a damaged file fails in ways of its own
        return None
    with suppress(OSError):
        os.utime(_path(key))
    return found


def keep(key: str, value: object) -> None:
    """What was used longest ago makes room for it."""
    with suppress(InputError, OSError):
        if len(data := pickle.dumps(value)) <= MOST_BYTES / 2:
            write_atomically(_path(key), data)
        with os.scandir(folder()) as found:
            files = [(each.stat(), each.path) for each in found if each.name.endswith(".pickle")]
        size = 0
        for count, (about, path) in enumerate(sorted(files, key=lambda each: -each[0].st_mtime), 1):
            if (size := size + about.st_size) > MOST_BYTES or count > MOST_FILES:
                Path(path).unlink()


def drop(key: str) -> None:
    with suppress(OSError):
        _path(key).unlink()


def forget() -> None:
    """Drop everything."""
    for path in folder().glob("*.pickle"):
        path.unlink()
