"""Users' text, made safe to compare and to show."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from tcs.support.problems import refuse

_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff\ufffe\uffff\ud800-\udfff]")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f]")
_DASHES = str.maketrans(
    dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2015\u2212", "-") | {"\u00d7": "x", "\u2019": "'"}
)
# Letters that Unicode does not take apart into a plain letter and an accent.
_PLAIN_LETTERS = str.maketrans(
    {"\u00f8": "o", "\u0142": "l", "\u0111": "d", "\u00f0": "d", "\u0127": "h", "\u0131": "i"}
    | {"\u00e6": "ae", "\u0153": "oe", "\u00fe": "th"}
)


class Decoded(NamedTuple):
    text: str
    note: str | None  # for the report, when the file was not Unicode


def decode(data: bytes) -> Decoded:
    """The text of a file as Excel, Notepad or a Mac saved it: UTF-8, UTF-16 or Windows-1252."""
    from charset_normalizer import from_bytes

    # Only UTF-16 has zero bytes. Codes and figures look like noise to the library, so it is told to reject no reading
    # for its looks, and a reading as UTF-8 is taken before any other.
    encodings = ["utf_16_le", "utf_16_be"] if b"\0" in data[:100] else ["utf_8", "cp1252"]
    readings = from_bytes(data, cp_isolation=["utf_16", *encodings], threshold=100, preemptive_behaviour=False)
    best = min(readings, key=lambda reading: reading.encoding != "utf_8", default=None)
    if best is None:
        raise refuse(
            "The file is damaged, or is text that is not in Unicode or Windows-1252.",
            'Save it again as UTF-8, which Excel calls "CSV UTF-8".',
        )
    note = "The text is not Unicode, so it was read as Windows-1252. If a name looks wrong, save the file as UTF-8."
    return Decoded(str(best), note if best.encoding == "cp1252" else None)


@lru_cache(maxsize=256)  # a workbook may use one long text in every cell
def tidy(text: str) -> str:
    """The text without stray spaces or invisible characters. Line breaks stay, since they separate a list's items."""
    if text.isascii() and text.isprintable():
        return " ".join(text.split())
    text = _CONTROL.sub(" ", _INVISIBLE.sub("", unicodedata.normalize("NFC", text)))
    return "\n".join(filter(None, (" ".join(line.split()) for line in text.splitlines())))


def one_line(text: str) -> str:
    """The text tidied, with its line breaks as spaces."""
    return tidy(text).replace("\n", " ")


def alphabetical(name: str) -> tuple[str, str, str]:
    """A sort key for a list that people read. An accent or a capital only breaks a tie."""
    letters = unicodedata.normalize("NFKD", name).casefold()
    plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return plain.translate(_PLAIN_LETTERS), letters, name


def plain_characters(text: str) -> str:
    """The text with ordinary letters, digits and dashes in place of wide or typographic ones.

    A superscript, a fraction or a circled number stays as it is. As a plain digit it would join the number before it.
    """
    if text.isascii():
        return text
    characters = (c if unicodedata.category(c) == "No" else unicodedata.normalize("NFKC", c) for c in text)
    return unicodedata.normalize("NFC", "".join(characters)).translate(_DASHES)
