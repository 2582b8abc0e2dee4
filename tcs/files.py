"""Reading and writing files, with the operating system's refusals put in plain words."""

import os
import re
import uuid
from collections.abc import Iterable
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from tcs.problems import refuse

MEGABYTE = 1024 * 1024
MOST_BYTES = 20 * MEGABYTE


class Upload(NamedTuple):
    """A file's name and content, from a disk or a browser."""

    file: str
    data: bytes


def read_bytes(path: Path, *, first: int = MOST_BYTES + 1) -> bytes:
    try:
        if path.is_dir():
            raise refuse("This is a folder.", "Name a file.", file=path)
        with path.open("rb") as file:
            data = file.read(first)
    except FileNotFoundError:
        raise refuse("There is no such file.", "Check the name and the folder.", file=path) from None
    except OSError as error:
        raise refuse(
            f"The file cannot be opened ({error.strerror}).", "Check that you may read it, and try again.", file=path
        ) from None
    check_size(data, path)
    return data


def check_size(data: bytes, file: object) -> None:
    if len(data) > MOST_BYTES:
        raise refuse(
            f"The file is over the limit of {MOST_BYTES // MEGABYTE} MB.",
            "Save a copy without its pictures and unrelated sheets.",
            file=file,
        )


def decode(data: bytes) -> str:
    """Text as Excel, Notepad or a Mac saved it: UTF-8, UTF-16 or Windows-1252."""
    if data[:2] in (b"\xff\xfe", b"\xfe\xff"):
        return data.decode("utf-16", errors="replace")
    even, odd = data[0:400:2].count(0), data[1:400:2].count(0)
    if max(even, odd) * 4 > len(data[:400]):
        return data.decode("utf-16-le" if odd > even else "utf-16-be", errors="replace")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")


def safe_name(text: str) -> str:
    """For part of a file's name on any system. As only a part, it cannot make a name that Windows reserves."""
    return "-".join(re.findall(r"[^\W_]+", text))[:40] or "x"


def guard_output(path: Path, *, force: bool, inputs: Iterable[Path] = ()) -> None:
    """Refuse to write over an input at all, and over any other file unless forced."""
    if not os.path.lexists(path):
        return
    if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
        raise refuse("This is an input file, and tcs never changes one.", "Choose another name.", file=path)
    if not force:
        raise refuse("This file already exists.", "Choose another name, or add --force to replace it.", file=path)


def set_aside(folder: Path) -> Path | None:
    """Rename a folder that is in the way, and return its new path."""
    if not folder.is_dir():
        return None
    names = (folder.with_name(f"{folder.name}-earlier-{number}") for number in count(1))
    try:
        return folder.rename(next(path for path in names if not path.exists()))
    except OSError:
        fix = "Close its files and move it away, and then print them again."
        raise refuse("This folder holds old papers, and cannot be moved.", fix, file=folder) from None


def _is_open_in_a_spreadsheet(path: Path) -> bool:
    """Excel and LibreOffice each keep an owner file beside an open workbook. Only Windows also locks it."""
    owners = (f"~${path.name}", f".~lock.{path.name}#")
    return path.exists() and any(path.with_name(owner).exists() for owner in owners)


def write_atomically(path: Path, data: bytes, *, executable: bool = False) -> None:
    """Afterwards `path` holds either all of `data` or whatever it held before."""
    draft = path.parent / f".{uuid.uuid4().hex}.part"
    try:
        if path.is_dir():
            raise refuse("This is a folder.", "Name a file to write.", file=path)
        if _is_open_in_a_spreadsheet(path):
            raise refuse(
                "The file is open in Excel or LibreOffice.",
                "Close it there and try again, or choose another name.",
                file=path,
            )
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if executable:
            with suppress(OSError):  # a stick's file system may have no such mark
                draft.chmod(0o755)
        draft.replace(path)
    except PermissionError:
        raise refuse(
            "The file cannot be written.",
            "If it is open in Excel or another program, close it. Otherwise choose a folder that you may write to.",
            file=path,
        ) from None
    except OSError as error:
        raise refuse(
            f"The file cannot be written ({error.strerror}).", "Free some space or choose another place.", file=path
        ) from None
    finally:
        with suppress(OSError):
            draft.unlink()
