"""Counters and the mat as PNG pictures, for a virtual table or a forum. They are cut from the PDFs themselves."""

import io
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePath
from typing import Any

from tcs.fleet.fleet import Livery
from tcs.fleet.verdict import Verdict
from tcs.paper import documents, renderer
from tcs.paper.counter_sheets import CounterOptions
from tcs.paper.renderer import Document, File
from tcs.paper.style import Style
from tcs.support.files import PICTURE_CHECK, picture_check, safe_name
from tcs.support.problems import refuse

DOTS_PER_INCH = 300
_DOTS_PER_MM = DOTS_PER_INCH / 25.4


def _pages(document: Document) -> Iterator[Any]:
    """Each page as a picture."""
    import pypdfium2

    made = renderer.rendered(File(PurePath("pages.pdf"), document))
    if not made.pages:
        raise refuse("The pictures are cut from PDFs, and none can be made here.", renderer.pdf_cure())
    with renderer.RENDERING:
        pdf = pypdfium2.PdfDocument(made.data)
        try:
            yield from (page.render(scale=DOTS_PER_INCH / 72).to_pil() for page in pdf)
        finally:
            pdf.close()


def _png(name: str, picture: Any) -> File:
    from PIL.PngImagePlugin import PngInfo

    about, buffer = PngInfo(), io.BytesIO()
    about.add_text(PICTURE_CHECK, picture_check(picture))
    picture.save(buffer, "png", pnginfo=about, dpi=(DOTS_PER_INCH, DOTS_PER_INCH), compress_level=3)
    return File(PurePath("images", f"{name}.png"), buffer.getvalue())


def images(verdict: Verdict, livery: Livery, style: Style, options: CounterOptions) -> Iterator[File]:
    """Each counter's front and back, and each sheet of a mat that holds the fleet. All are at one scale."""
    counters = documents.counters(verdict, livery, style, replace(options, backs="duplex", offset=(0, 0)))
    width, height = (round(mm * _DOTS_PER_MM) for mm in options.shape)
    used, names = Counter[str](), list[str]()
    for picture, page in zip(_pages(counters), counters.context["pages"], strict=True):
        if page.side == "fronts":
            names = []
            for counter in page.counters:
                words, _, number = counter.face.title.rpartition(" ")
                used[(name := f"{safe_name(words)}-{safe_name(number)}").casefold()] += 1
                names.append(name if used[name.casefold()] == 1 else f"{name}_{used[name.casefold()]}")
        for name, counter in zip(names, page.counters, strict=True):
            left, top = round(counter.x * _DOTS_PER_MM), round(counter.y * _DOTS_PER_MM)
            yield _png(f"{name}-{page.side.removesuffix('s')}", picture.crop((left, top, left + width, top + height)))
    for number_, picture in enumerate(
        _pages(documents.board(verdict.scenario, style, verdict.fleet.hulls, options)), 1
    ):
        yield _png(f"mat-{number_}", picture)
