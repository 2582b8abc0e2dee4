"""Measuring a PDF, in mm from the top left of its page."""

import io
from typing import NamedTuple

import pdfplumber
import pytest

from tcs.paper import renderer

MM = 25.4 / 72
needs_pango = pytest.mark.skipif(not renderer.can_make_pdf(), reason="Pango is not installed")


def opened(source):
    """A document, a path or a PDF's bytes."""
    data = renderer.pdf(source)[0] if isinstance(source, renderer.Document) else source
    return pdfplumber.open(io.BytesIO(data if isinstance(data, bytes) else data.read_bytes()))


def texts(source):
    """Each page's words, with single spaces."""
    return [" ".join(page.extract_text(use_text_flow=True).split()) for page in opened(source).pages]


def smallest_type(pdf):
    upright = (char for page in pdf.pages for char in page.chars if abs(char["matrix"][1]) < 1e-6)
    return min(char["size"] for char in upright if char["text"].strip())


class Counter(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    text: str  # without spaces
    margin: float  # from its letters to its nearer side


def counters(page, width, height):
    """The rectangles of about this size, with what is printed on each."""
    found = []
    chars = [char for char in page.chars if char["text"].strip()]
    for box in page.rects:
        if abs(box["width"] * MM - width) < 0.8 and abs(box["height"] * MM - height) < 0.8:
            inside = [
                char
                for char in chars
                if box["x0"] < (char["x0"] + char["x1"]) / 2 < box["x1"]
                and box["top"] < (char["top"] + char["bottom"]) / 2 < box["bottom"]
            ]
            inside.sort(key=lambda char: (round(char["matrix"][5]) * -1, char["x0"]))
            margin = min((min(char["x0"] - box["x0"], box["x1"] - char["x1"]) for char in inside), default=99)
            place = (box[key] * MM for key in ("x0", "top", "width", "height"))
            found.append(Counter(*place, "".join(char["text"] for char in inside), margin * MM))
    return found
