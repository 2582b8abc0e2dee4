"""Telling a paper that tcs made, and can make again, from somebody's work."""

import hashlib
import io
import logging
from pathlib import Path

MAKER = "tcs"  # as a PDF's Creator
_CHECK = b"\nWritten by tcs, check "
_END_OF_COMMENT = b"-->\n"
SQLITE = b"SQLite format 3\0"


def _check_line(text: bytes) -> bytes:
    return _CHECK + hashlib.sha256(text).hexdigest()[:8].encode("ascii") + b".\n"


def signed(text: str) -> bytes:
    """Text as a file, with a last line by which tcs can tell that nobody has changed it."""
    data = text.encode("utf-8")
    return data + _check_line(data)


def signed_page(page: str) -> bytes:
    """A web page as a file, with the same last line in a comment."""
    return signed(f"{page}\n<!--") + _END_OF_COMMENT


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
    """Whether a file is a PDF, a page or a report as tcs wrote it."""
    try:
        data = path.read_bytes()
    except OSError:
        return False
    if data.startswith(b"%PDF"):
        return _is_own_pdf(data)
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
