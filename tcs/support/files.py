"""Reading and writing files, with refusals in plain words, and telling tcs's own papers from somebody's work."""

import errno
import hashlib
import io
import logging
import os
import re
import stat
import sys
import time
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeVar

from tcs.support.problems import InputError, refuse

if TYPE_CHECKING:
    from importlib.resources.abc import Traversable

    from PIL.Image import Image

T = TypeVar("T")

MEGABYTE = 1024 * 1024
MOST_BYTES = 20 * MEGABYTE
_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8)  # in seconds
_RESERVED = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9\u00b9\u00b2\u00b3]) *(\..*)?", re.IGNORECASE)

MAKER = "tcs"  # as a PDF's Creator
_CHECK = b"\nWritten by tcs, check "
_END_OF_COMMENT = b"-->\n"
PICTURE_CHECK = "Written by tcs, check"
SQLITE = b"SQLite format 3\0"


class Upload(NamedTuple):
    """A file's name and content, from a disk or a browser."""

    file: str
    data: bytes


# pathlib's own tests raise an error for a name that is too long or may not be looked at. These answer no.
exists, is_file, is_folder = os.path.exists, os.path.isfile, os.path.isdir


def shipped(kind: Literal["samples", "templates"]) -> "Traversable":
    """A folder that comes with tcs. It is inside the package once that is installed, and beside it in the project."""
    from importlib.resources import files

    inside = files("tcs").joinpath(kind)
    return inside if inside.is_dir() else Path(__file__).parents[2] / ("sample_fleets" if kind == "samples" else kind)


def require_file(path: Path) -> None:
    """Refuse a path that is a folder or names nothing. The file is not opened."""
    try:
        mode = path.stat().st_mode
    except OSError as error:
        raise _unreadable(path, error) from None
    if stat.S_ISDIR(mode):
        raise refuse("This is a folder.", "Name a file.", file=path)


def _unreadable(path: Path, error: OSError) -> InputError:
    if isinstance(error, FileNotFoundError):
        return refuse("There is no such file.", "Check the name and the folder.", file=path)
    if isinstance(error, PermissionError):
        return refuse(
            "The file is locked, or you may not read it.",
            "If it is open in Excel or another program, close it there. Otherwise copy it to a folder of your own.",
            file=path,
        )
    return refuse(
        f"The file cannot be opened ({error.strerror}).", "Check its name, and that you may read it.", file=path
    )


def patiently(work: Callable[[], T]) -> T:
    """Windows refuses to open, replace or delete a file for the moment that another thread or a scanner has it."""
    for pause in _PAUSES if sys.platform == "win32" else ():
        try:
            return work()
        except PermissionError:
            time.sleep(pause)
    return work()


def read_bytes(path: Path) -> bytes:
    """The content of a file that is within the size limit."""
    require_file(path)
    try:
        with patiently(lambda: path.open("rb")) as file:
            data = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise _unreadable(path, error) from None
    check_size(data, path)
    return data


def check_size(data: bytes, file: object) -> None:
    if len(data) > MOST_BYTES:
        raise refuse(
            f"The file is over the limit of {MOST_BYTES // MEGABYTE} MB.",
            "Save a copy without its pictures and unrelated sheets.",
            file=file,
        )


def safe_name(text: str) -> str:
    """The text as part of a file's name on any system. As only a part, it cannot make a name that Windows reserves."""
    return "-".join(re.findall(r"[^\W_]+", text))[:40] or "x"


def refuse_reserved_name(path: Path) -> None:
    """Refuse on every system a new name that Windows keeps for a device, since files go from one to another."""
    for each in (path, *path.parents):
        if _RESERVED.fullmatch(each.name) and (sys.platform == "win32" or not exists(each)):
            raise refuse(f'Windows keeps the name "{each.name}" for a device.', "Choose another name.", file=path)


def set_aside(folder: Path) -> Path | None:
    """Rename a folder that is in the way, and return its new path."""
    if not is_folder(folder):
        return None
    names = (folder.with_name(f"{folder.name}-earlier-{number}") for number in count(1))
    try:
        return folder.rename(next(path for path in names if not path.exists()))
    except OSError:
        fix = "Close its files and move it away, and then print them again."
        raise refuse("This folder holds old papers, and cannot be moved.", fix, file=folder) from None


def _refuse_if_open_in_excel(path: Path) -> None:
    """Refuse to replace a workbook that has Excel's lock file beside it. Only Windows would refuse by itself."""
    if exists(path) and exists(lock := path.with_name(f"~${path.name}")):
        fix = f"Close it there, or choose another name. If it is not open, delete the lock file {lock}."
        raise refuse("The file is open in Excel.", fix, file=path)


@contextmanager
def _draft_for(path: Path, folder: Path) -> Iterator[Path]:
    """The name of a draft in this folder, which is gone afterwards. The system's refusals are put in plain words."""
    draft = folder / f".{uuid.uuid4().hex}.part"
    try:
        refuse_reserved_name(path)
        if path.is_dir():
            raise refuse("This is a folder.", "Name a file to write.", file=path)
        _refuse_if_open_in_excel(path)
        yield draft
    except PermissionError:
        raise refuse(
            "The file cannot be written.",
            "If it is open in Excel or another program, close it. Otherwise choose a folder that you may write to.",
            file=path,
        ) from None
    except OSError as error:
        raise refuse(f"The file cannot be written ({error.strerror}).", cure_for(error), file=path) from None
    finally:
        with suppress(OSError):
            draft.unlink()


def require_writable(path: Path) -> None:
    """Refuse now a path that could not be written later. Nothing is left behind."""
    with _draft_for(path, next(filter(os.path.lexists, path.absolute().parents))) as draft:
        draft.write_bytes(b"\n")


def _claim(path: Path, draft: Path) -> None:
    """Give the draft this name, or raise FileExistsError. Of two programs that try at once, only one succeeds."""
    try:
        os.link(draft, path)
    except OSError:  # the name is taken, or else this is a stick's file system, which has no links
        path.touch(exist_ok=False)
        patiently(lambda: draft.replace(path))


def write_atomically(path: Path, data: bytes, *, executable: bool = False, if_taken: InputError | None = None) -> None:
    """Write a file, so that afterwards it holds either all of `data` or whatever it held before.

    With `if_taken`, that error is raised in place of replacing a file.
    """
    with _draft_for(path, path.parent) as draft:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if executable:
            with suppress(OSError):  # a stick's file system may have no such mark
                draft.chmod(0o755)
        if if_taken is None:
            patiently(lambda: draft.replace(path))
            return
        try:
            _claim(path, draft)
        except FileExistsError:
            raise if_taken from None


def cure_for(error: OSError) -> str:
    """What to do about one of the operating system's refusals."""
    if error.errno == errno.ENAMETOOLONG:
        return "Use a shorter name."
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return "Free some space or choose another place."
    return "Check the name and the disk, or choose another place."


def system_refusal(error: OSError) -> InputError:
    """A refusal by the operating system that nothing else has put into words."""
    return refuse(f"The system refused ({error.strerror}).", cure_for(error), file=error.filename)


def _check_line(text: bytes) -> bytes:
    return _CHECK + hashlib.sha256(text).hexdigest()[:8].encode("ascii") + b".\n"


def signed(text: str) -> bytes:
    """Text as a file, with a last line by which tcs can tell that nobody has changed it."""
    data = text.encode("utf-8")
    return data + _check_line(data)


def signed_page(page: str) -> bytes:
    """A web page as a file, with the same last line in a comment."""
    return signed(f"{page}\n<!--") + _END_OF_COMMENT


def signed_zip(files: Iterable[tuple[str, bytes]]) -> bytes:
    """A zip of these files, with the same last line as its comment."""
    import zipfile

    room = len(_check_line(b""))
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = bytes(room)
        for name, data in files:
            archive.writestr(name, data)
    data = buffer.getvalue()[:-room]
    return data + _check_line(data)


def picture_check(picture: "Image") -> str:
    """What tcs stores in a PNG as PICTURE_CHECK, by which it can tell that nobody has drawn on it."""
    return hashlib.sha256(picture.tobytes()).hexdigest()[:8]


def _is_own_picture(data: bytes) -> bool:
    from PIL import Image

    try:
        picture = Image.open(io.BytesIO(data))
        return PICTURE_CHECK in picture.info and picture.info[PICTURE_CHECK] == picture_check(picture)
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
        return False


def _is_own_pdf(data: bytes) -> bool:
    """A viewer saves its user's work by adding to the end of a file, or else leaves notes on its pages."""
    from pypdf import PdfReader

    logging.getLogger("pypdf").setLevel(logging.ERROR)
    try:
        pdf = PdfReader(io.BytesIO(data))
        if pdf.metadata is None or pdf.metadata.creator != MAKER or data.count(b"\n%%EOF") != 1:
            return False
        return all(note.get_object()["/Subtype"] == "/Link" for page in pdf.pages for note in page.annotations or ())
    except Exception:  # pypdf fails on a damaged file in ways of its own
        return False


def is_own_paper(path: Path) -> bool:
    """Whether a file is a PDF, a picture, a page, a report or a zip as tcs wrote it."""
    try:
        data = path.read_bytes()
    except OSError:
        return False
    if data.startswith(b"%PDF"):
        return _is_own_pdf(data)
    if data.startswith(b"\x89PNG"):
        return _is_own_picture(data)
    data = data.removesuffix(_END_OF_COMMENT)
    text = data.rpartition(_CHECK)[0]
    return data == text + _check_line(text)


def is_event_or_game(path: Path) -> bool:
    """Whether a file is one of tcs's databases. This process must not be in the middle of a change to it."""
    try:
        with path.open("rb") as file:
            header = file.read(72)
    except OSError:
        return False
    return header.startswith(SQLITE) and header[68:71] == b"TCS"
