"""PDFs by an installed Edge, Chrome or Chromium, for a computer that has no Pango."""

import base64
import hashlib
import io
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

from tcs.support.files import MAKER, is_file, shipped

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
_START = """
addEventListener("load", () => cutWhenFontsAreReady(document.body));
addEventListener("beforeprint", () => cutIntoPages(document.body));
"""
# As under WeasyPrint, an organiser's template can neither run a script of its own nor fetch anything.
_POLICY = (
    '<!DOCTYPE html><meta charset="utf-8"><meta http-equiv="Content-Security-Policy" '
    "content=\"default-src 'none'; script-src {script}; style-src 'unsafe-inline'; img-src data:; font-src data:\">"
)
_PATIENCE_SECONDS = 300
_SECONDS_AFTER_EXIT = 30  # Edge on Windows may hand the work to another process, and exit at once
_FAILED: set[str] = set()


@cache
def script() -> str:
    """What a paper runs in a browser."""
    return shipped("templates").joinpath("pages.js").read_text(encoding="utf-8") + _START


def script_permit() -> str:
    """What a Content-Security-Policy must list for that script to run."""
    digest = hashlib.sha256(script().encode("utf-8")).digest()
    return f"'sha256-{base64.b64encode(digest).decode('ascii')}'"


@cache
def installed() -> tuple[str, ...]:
    """Each browser's program, the likeliest first. TCS_BROWSER names the only one to try, or none."""
    if (chosen := os.environ.get("TCS_BROWSER")) is not None:
        return tuple(filter(None, [shutil.which(chosen)]))
    folders = filter(None, map(os.environ.get, ("PROGRAMFILES(X86)", "PROGRAMFILES", "LOCALAPPDATA")))
    places = [str(Path(folder, program)) for folder in folders for program in _ON_WINDOWS]
    places += [f"/Applications/{name}.app/Contents/MacOS/{name}" for name in _ON_MACOS]
    return tuple(dict.fromkeys([*filter(is_file, places), *filter(None, map(shutil.which, _COMMANDS))]))


def print_to_pdf(html: str, *, duplex: bool) -> tuple[bytes, int] | None:
    """A standalone page as a PDF, and its number of pages; None if no browser can make it."""
    for program in sorted(installed(), key=_FAILED.__contains__):
        if data := _printed_by(program, html):
            return _asking_for_true_size(data, duplex=duplex)
        _FAILED.add(program)
    return None


def _printed_by(program: str, html: str) -> bytes | None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        page, pdf = Path(folder, "page.html"), Path(folder, "page.pdf")
        page.write_text(_POLICY.format(script=script_permit()) + html, encoding="utf-8")
        command = [program, *_FLAGS, f"--user-data-dir={Path(folder, 'profile')}", f"--print-to-pdf={pdf}"]
        if hasattr(os, "geteuid") and os.geteuid() == 0:  # it will not start as root with its sandbox on
            command.append("--no-sandbox")
        try:
            process = subprocess.Popen(
                [*command, page.as_uri()], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, start_new_session=True
            )
        except OSError:
            return None
        try:
            return _when_complete(pdf, process)
        finally:
            _end(process)


def _when_complete(pdf: Path, process: "subprocess.Popen[bytes]") -> bytes | None:
    """The file, once it has its last line. Its browser's exit says little: Chrome on macOS often never exits."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while True:
        status = process.poll()
        with suppress(OSError):
            if (data := pdf.read_bytes()).rstrip().endswith(b"%%EOF"):
                return data
        if status is not None:
            deadline = min(deadline, time.monotonic() + _SECONDS_AFTER_EXIT)
        if status or time.monotonic() > deadline:
            return None
        time.sleep(0.05)


def _end(process: "subprocess.Popen[bytes]") -> None:
    """End the browser that tcs started, with its helpers. On Windows they end with it."""
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.wait()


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
