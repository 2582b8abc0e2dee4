"""PDFs by an installed Edge, Chrome or Chromium, for a computer that has no Pango."""

import io
import os
import shutil
import subprocess
import tempfile
from functools import cache
from pathlib import Path

from tcs.files import is_file
from tcs.own_files import MAKER

_COMMANDS = (
    "msedge",
    "microsoft-edge",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "chromium",
    "chromium-browser",
)
_ON_WINDOWS = (r"Microsoft\Edge\Application\msedge.exe", r"Google\Chrome\Application\chrome.exe")
_ON_MACOS = ("Google Chrome", "Microsoft Edge", "Chromium")
_FLAGS = (
    "--headless",
    "--no-pdf-header-footer",
    "--disable-gpu",
    "--no-first-run",
    "--use-mock-keychain",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
)
# As under WeasyPrint, an organiser's template can neither run a script nor fetch anything.
_POLICY = (
    '<!DOCTYPE html><meta charset="utf-8"><meta http-equiv="Content-Security-Policy" '
    "content=\"default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:\">"
)
_PATIENCE_SECONDS = 300


@cache
def installed() -> str | None:
    """The browser's program, or None. TCS_BROWSER names another than the first that is found, or none."""
    if (chosen := os.environ.get("TCS_BROWSER")) is not None:
        return shutil.which(chosen)
    folders = filter(None, map(os.environ.get, ("PROGRAMFILES(X86)", "PROGRAMFILES", "LOCALAPPDATA")))
    places = [str(Path(folder, program)) for folder in folders for program in _ON_WINDOWS]
    places += [f"/Applications/{name}.app/Contents/MacOS/{name}" for name in _ON_MACOS]
    return next(filter(is_file, places), None) or next(filter(None, map(shutil.which, _COMMANDS)), None)


def print_to_pdf(html: str, *, duplex: bool) -> tuple[bytes, int] | None:
    """A standalone page as a PDF, and its number of pages; None if the browser cannot make it."""
    if (program := installed()) is None:
        return None
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        page, pdf = Path(folder, "page.html"), Path(folder, "page.pdf")
        page.write_text(_POLICY + html, encoding="utf-8")
        command = [program, *_FLAGS, f"--user-data-dir={Path(folder, 'profile')}", f"--print-to-pdf={pdf}"]
        if hasattr(os, "geteuid") and os.geteuid() == 0:  # it will not start as root with its sandbox on
            command.append("--no-sandbox")
        try:
            subprocess.run([*command, page.as_uri()], capture_output=True, timeout=_PATIENCE_SECONDS, check=True)
            data = pdf.read_bytes()
        except (OSError, subprocess.SubprocessError):
            return None
    return _asking_for_true_size(data, duplex=duplex)


def _asking_for_true_size(data: bytes, *, duplex: bool) -> tuple[bytes, int]:
    from pypdf import PdfWriter
    from pypdf.generic import DictionaryObject, NameObject

    preferences = {"/PrintScaling": "/None"} | ({"/Duplex": "/DuplexFlipLongEdge"} if duplex else {})
    writer, buffer = PdfWriter(clone_from=io.BytesIO(data)), io.BytesIO()
    writer.root_object[NameObject("/ViewerPreferences")] = DictionaryObject(
        {NameObject(key): NameObject(value) for key, value in preferences.items()}
    )
    writer.add_metadata({"/Creator": MAKER})
    writer.write(buffer)
    return buffer.getvalue(), len(writer.pages)
