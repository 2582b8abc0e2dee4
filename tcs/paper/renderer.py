"""A document becomes a PDF, by WeasyPrint or else a browser, or as a last resort print-ready HTML."""

import contextlib
import gc
import io
import logging.handlers
import mimetypes
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache, partial
from pathlib import Path, PurePath
from typing import Any, NamedTuple

import jinja2
from markupsafe import escape

from tcs.damage.match_ups import chance_text, needed_text
from tcs.fleet.usp import tank_profile, usp
from tcs.paper import browser_pdf
from tcs.paper.drawing import is_in_the_kit_font
from tcs.paper.style import Style, data_url, short_forms
from tcs.support import figures
from tcs.support.files import MAKER, read_bytes, shipped, signed_page
from tcs.support.problems import refuse

PIXELS_PER_MM = 96 / 25.4
_SCHEME = "tcs:"
# Pango, the shared fonts and PDFium each serve one document at a time.
RENDERING = threading.Lock()
_IMPORTING = threading.Lock()

PANGO_CURES = {
    "win32": (
        'Install MSYS2 from msys2.org and run "pacman -S mingw-w64-ucrt-x86_64-pango" in its window. Then run '
        r'"setx WEASYPRINT_DLL_DIRECTORIES C:\msys64\ucrt64\bin" and open a new terminal.'
    ),
    "darwin": (
        'Run "brew install pango". If it is still not found, run '
        '"export DYLD_FALLBACK_LIBRARY_PATH=$(brew --prefix)/lib" before tcs.'
    ),
    "linux": (
        'On Debian or Ubuntu run "sudo apt install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0"; '
        'on Fedora, "sudo dnf install pango".'
    ),
}


@dataclass(frozen=True)
class Document:
    name: str  # of its file, without the suffix
    template: str
    context: Mapping[str, Any]
    style: Style
    duplex: bool = False
    names: Sequence[str] = ()  # users' names, which are shortened wherever they appear if they are very long
    # A page takes megabytes to lay out, so a long PDF is made in volumes. Each replaces part of the context.
    volumes: Sequence[Mapping[str, Any]] = ()
    pages: int = 0  # if that is known before it is laid out


class File(NamedTuple):
    """Something to write, by its path within a folder."""

    path: PurePath
    content: Document | bytes | Callable[[], bytes]
    pages: int | None = None  # of a PDF that has been made
    warning: str | None = None  # about how it came out

    @property
    def data(self) -> bytes:
        content = rendered(self).content
        assert isinstance(content, bytes)
        return content


def pdf_cure() -> str:
    """Why there is HTML in place of a PDF, and what to do about it."""
    return (
        "PDFs need the Pango library or a working Edge, Chrome or Chromium, and none was found, so you get print-ready "
        "HTML in their place. Open it in a browser and print at 100% scale. To get PDFs, install one of those "
        f"browsers. Or, for Pango: {PANGO_CURES.get(sys.platform, PANGO_CURES['linux'])}"
    )


def _weasyprint() -> Any:
    """The library, or None where there is no Pango."""
    # Two threads that each put the console aside and back would leave it put aside.
    with _IMPORTING:
        return _import_weasyprint()


@cache
def _import_weasyprint() -> Any:
    """The library, or None. Without Pango the import prints a banner and raises OSError."""
    try:
        with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
            import weasyprint
    except (OSError, ImportError):
        return None
    return weasyprint


def can_make_pdf() -> bool:
    return _weasyprint() is not None or bool(browser_pdf.installed())


def font_warning(names: Iterable[str]) -> str | None:
    """A warning if any of these names has a letter that no installed font can draw. Only Pango can tell."""
    names = list(dict.fromkeys(names))
    strange = {letter for name in names if not name.isascii() for letter in name if not is_in_the_kit_font(letter)}
    missing = _without_a_font("".join(sorted(strange))) if strange and _weasyprint() else set()
    if not (spoilt := [f'"{figures.clipped(name, 40)}"' for name in names if missing.intersection(name)]):
        return None
    return (
        f"No font on this computer can draw {figures.listed(spoilt[:5])}{' and others' if spoilt[5:] else ''}, so "
        "you will get empty boxes on paper. Install a font that has those letters, such as one of the free Noto "
        "fonts, and start tcs again; or respell the names in Latin, Greek or Cyrillic letters."
    )


@lru_cache(maxsize=32)
def _without_a_font(letters: str) -> set[str]:
    """Those of the letters that Pango finds no glyph for. WeasyPrint tells of them only in its log."""
    reported = logging.handlers.BufferingHandler(len(letters) + 100)
    logger = logging.getLogger("weasyprint")
    page = "".join(f"<p>{escape(letter)}</p>" for letter in letters)
    with RENDERING:
        logger.addHandler(reported)
        try:
            _weasyprint().HTML(string=page).render(font_config=_fonts(None)).write_pdf()
        finally:
            logger.removeHandler(reported)
    messages = "".join(record.getMessage() for record in reported.buffer if ".notdef" in record.getMessage())
    return set(letters).intersection(messages)


def asset_bytes(name: str, templates: Path | None = None) -> bytes:
    """A file from the organiser's template folder, or else from tcs's own. Nothing outside them can be named."""
    parts = jinja2.loaders.split_template_path(name)
    if templates and templates.joinpath(*parts).is_file():
        return read_bytes(templates.joinpath(*parts))
    own = shipped("templates").joinpath(*parts)
    if not own.is_file():
        raise jinja2.TemplateNotFound(name)
    return own.read_bytes()


def media_type(name: str) -> str:
    return "font/woff" if name.endswith(".woff") else mimetypes.guess_type(name)[0] or "application/octet-stream"


@cache
def environment(templates: Path | None = None) -> jinja2.Environment:
    def source(name: str) -> tuple[str, str, Any]:
        own = templates is None or not (templates / name).is_file()
        return (
            asset_bytes(name, templates).decode("utf-8-sig"),
            name if own else str(templates and templates / name),
            lambda: templates is None,
        )

    jinja = jinja2.Environment(
        loader=jinja2.FunctionLoader(source),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    jinja.filters |= {
        f.__name__: f
        for f in (
            figures.number,
            figures.fixed,
            figures.mcr,
            figures.tons,
            figures.counted,
            usp,
            tank_profile,
            chance_text,
            needed_text,
        )
    }
    jinja.filters["px"] = lambda mm: f"{mm * PIXELS_PER_MM:.2f}"
    return jinja


def _inline_asset(name: str, templates: Path | None) -> str:
    return data_url(asset_bytes(name, templates), media_type(name))


def html(document: Document, *, standalone: bool = True) -> str:
    """A standalone page is for a browser. It carries its fonts, and the script that cuts it into pages."""
    style = document.style
    asset = partial(_inline_asset, templates=style.templates) if standalone else lambda name: _SCHEME + name
    try:
        template = environment(style.templates).get_template(document.template)
        page = template.render(document.context, style=style, asset=asset, standalone=standalone)
        if standalone:
            page += (
                environment(style.templates).get_template("pages.html").render(style=style, script=browser_pdf.script())
            )
    except (jinja2.TemplateError, TypeError, ValueError, ArithmeticError, RecursionError) as error:
        if style.templates is None:
            raise
        file, line = _where(error, style.templates)
        fault = f'there is no file "{error}"' if isinstance(error, jinja2.TemplateNotFound) else str(error)
        raise refuse(
            f"The template cannot be used: {fault}.", "Mend it, or take it out to use tcs's own.", cell=line, file=file
        ) from None
    scenario_name = getattr(document.context.get("scenario"), "name", "")
    forms = short_forms([*document.names, style.event, scenario_name])
    for name in sorted(forms, key=len, reverse=True):  # one name may be part of a longer one
        page = page.replace(escape(name), escape(forms[name]))
    return page


def _where(error: Exception, templates: Path) -> tuple[object, str | None]:
    import traceback

    frames = [f for f in traceback.extract_tb(error.__traceback__) if Path(f.filename).is_relative_to(templates)]
    return (frames[-1].filename, f"line {frames[-1].lineno}") if frames else (templates, None)


@cache
def _fonts(templates: Path | None) -> Any:
    from weasyprint.text.fonts import FontConfiguration

    return FontConfiguration()


def _fetcher(templates: Path | None) -> Any:
    """A fetcher of the kit's own files and data: URLs, and of nothing from the network or the rest of the disk."""
    from weasyprint.urls import URLFetcher, URLFetcherResponse

    class Fetcher(URLFetcher):  # type: ignore[misc]
        def fetch(self, url: str, headers: Any = None) -> Any:
            if not url.startswith(_SCHEME):
                return super().fetch(url, headers)
            name = url.removeprefix(_SCHEME)
            return URLFetcherResponse(url, asset_bytes(name, templates), {"Content-Type": media_type(name)})

    return Fetcher(allowed_protocols={"data"})


def pdf(document: Document) -> tuple[bytes, int]:
    """The file and its number of pages."""
    if len(document.volumes) < 2:
        return _one_volume(document)
    parts, pages = [], 0
    for volume in document.volumes:
        data, count = _one_volume(replace(document, context={**document.context, **volume, "first_page": pages + 1}))
        parts.append(data)
        pages += count
        gc.collect()  # a layout is full of cycles, and the next would be built before it was freed
    return joined(parts)


def _one_volume(document: Document) -> tuple[bytes, int]:
    weasyprint, templates = _weasyprint(), document.style.templates
    import pydyf

    def ask_for_true_size(_: Any, file: Any) -> None:
        preferences = file.catalog.setdefault("ViewerPreferences", pydyf.Dictionary())
        preferences["PrintScaling"] = "/None"
        if document.duplex:
            preferences["Duplex"] = "/DuplexFlipLongEdge"

    source = html(document, standalone=False)
    with RENDERING:
        laid_out = weasyprint.HTML(string=source, url_fetcher=_fetcher(templates)).render(font_config=_fonts(templates))
        laid_out.metadata.generator = MAKER
        return laid_out.write_pdf(finisher=ask_for_true_size), len(laid_out.pages)


def rendered(file: File) -> File:
    """The file with its document made into a PDF, or into HTML where no PDF can be made."""
    if isinstance(file.content, bytes):
        return file
    if not isinstance(file.content, Document):
        return file._replace(content=file.content())
    document, wants_pdf = file.content, can_make_pdf()
    if wants_pdf and _weasyprint():
        return File(file.path, *pdf(document), warning=font_warning([*document.names, document.style.event]))
    page = html(document)
    if wants_pdf and (printed := browser_pdf.print_to_pdf(page, duplex=document.duplex)):
        return File(file.path, *printed)
    return File(file.path.with_suffix(".html"), signed_page(page), warning=pdf_cure())


def bound(path: PurePath, files: Sequence[File], title: str) -> File:
    """Files that have been made, as one to print. Each starts a new page."""
    if all(file.pages for file in files):
        return File(path, *joined([file.data for file in files], title))
    pages = [file.data.decode("utf-8") for file in files if not file.pages]
    between = '<div class="next-paper" style="break-before: page"></div>'
    return File(path.with_suffix(".html"), signed_page(between.join(pages)))


def as_files(documents: Iterable[Document], folder: str = "") -> Iterator[File]:
    return (File(PurePath(folder, f"{document.name}.pdf"), document) for document in documents)


def joined(pdfs: Sequence[bytes], title: str = "") -> tuple[bytes, int]:
    """One PDF of them all, which asks to be printed as the first does, and its number of pages."""
    from pypdf import PdfWriter

    writer, buffer = PdfWriter(clone_from=io.BytesIO(pdfs[0])), io.BytesIO()
    for data in pdfs[1:]:
        writer.append(io.BytesIO(data), import_outline=False)
    if title:
        writer.metadata = {"/Title": title, "/Creator": MAKER}
    writer.write(buffer)
    return buffer.getvalue(), len(writer.pages)
