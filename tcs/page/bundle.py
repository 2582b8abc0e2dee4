"""Building tcs.html: a small page that starts at once, and after it Pyodide and the desk's code, packed as text."""

import base64
import gzip
import hashlib
import json
import shutil
import subprocess
import tarfile
import tempfile
import zipfile
from collections.abc import Iterator
from importlib.metadata import distribution
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path

from tcs.paper import renderer
from tcs.paper.style import Style, data_url
from tcs.support.files import shipped
from tcs.support.problems import refuse
from tcs.workbook import samples
from tcs.workbook.copies import copy_book

VERSION = "314.0.8"
DIGEST = "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb"  # SHA-256 of npm's archive
STANDARD_LIBRARY = "python_stdlib.zip"
FILES = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json", STANDARD_LIBRARY)

_RUNNER = """
import { loadPyodide } from "./pyodide.mjs";
const pyodide = await loadPyodide();
pyodide.mountNodeFS("/build", ".");
try {
  pyodide.runPython("import os, runpy; os.chdir('/build'); runpy.run_path('script.py', run_name='__main__')");
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
"""

# All that the desk's Check, Score, Design, Scenario and Earlier import. Each is pure Python, or can be.
LIBRARIES = (
    "blinker",
    "charset_normalizer",
    "click",
    "et_xmlfile",
    "flask",
    "flask_wtf",
    "itsdangerous",
    "jinja2",
    "markupsafe",
    "openpyxl",
    "werkzeug",
    "wtforms",
    "xlrd",
    "xlsxwriter",
)
_NOT_NEEDED = (
    *(f"tcs/{name}/" for name in ("cli", "game")),
    *(f"tcs/templates/{name}/" for name in ("page", "event", "desk/event", "desk/game", "desk/room")),
    "tcs/desk/room",
)


def _run(program: str, *arguments: str, folder: Path) -> None:
    if not (found := shutil.which(program)):
        raise refuse(f"Building the page needs {program}.", "Install Node.js, version 20 or later, which has it.")
    ran = subprocess.run([found, *arguments], cwd=folder, capture_output=True, encoding="utf-8", check=False)
    if ran.returncode:
        raise refuse(f"{program} failed: {ran.stderr.strip()[-2_000:]}", "Mend that, and build the page again.")


def fetch(folder: Path) -> None:
    """Put Pyodide's files in a folder. npm keeps a copy, so only the first build needs the network."""
    _run("npm", "pack", f"pyodide@{VERSION}", "--prefer-offline", "--ignore-scripts", folder=folder)
    unpack(folder / f"pyodide-{VERSION}.tgz", folder)


def unpack(package: Path, folder: Path) -> None:
    if hashlib.sha256(package.read_bytes()).hexdigest() != DIGEST:
        raise refuse(f"npm's Pyodide {VERSION} does not have the pinned digest.", "Check which registry npm uses.")
    with tarfile.open(package) as archive:
        for name in FILES:
            member = archive.extractfile(f"package/{name}")
            assert member is not None
            (folder / name).write_bytes(member.read())


def run_script(script: bytes, folder: Path) -> None:
    """Run a script in Pyodide's Python, in the folder that has its files."""
    (folder / "script.py").write_bytes(script)
    (folder / "runner.mjs").write_text(_RUNNER, encoding="utf-8")
    _run("node", "runner.mjs", folder=folder)


def _tree(folder: Traversable, prefix: str, suffixes: tuple[str, ...]) -> Iterator[tuple[str, bytes]]:
    for each in folder.iterdir():
        if each.is_dir():
            yield from _tree(each, f"{prefix}/{each.name}", suffixes)
        elif each.name.endswith(suffixes):
            yield f"{prefix}/{each.name}", each.read_bytes()


def _plain(sample: str) -> bytes:
    """A sample without its formulas, which are nine tenths of its size. The page writes them into any download."""
    entry = samples.read(sample)
    return copy_book(entry.book, filter(None, (entry.about.table, entry.ships)))[0].to_bytes()


def _write_the_code(path: Path) -> None:
    found = {f"tcs/samples/{n}.xlsx": _plain(n) for n in (*samples.FLEETS, *samples.EVERY_THREAT, *samples.BATTLE)}
    found |= _tree(shipped("templates"), "tcs/templates", (".html", ".css", ".js", ".svg", ".woff", ".json"))
    for package in ("tcs", *LIBRARIES):
        found |= _tree(files(package), package, (".py",))
    with zipfile.ZipFile(path, "w") as archive:
        for name in sorted(name for name in found if not name.startswith(_NOT_NEEDED)):
            archive.writestr(zipfile.ZipInfo(name), found[name])


def licences() -> dict[str, str]:
    """The licence of everything that the page embeds, by its name."""
    kept = sorted(shipped("templates").joinpath("page", "licences").iterdir(), key=lambda each: each.name)
    found = {each.name.removesuffix(".txt"): each.read_text(encoding="utf-8") for each in kept}
    found["IBM Plex"] = renderer.asset_bytes("fonts/LICENSE.txt").decode("utf-8")
    for library in map(distribution, LIBRARIES):
        texts = [each.read_text(encoding="utf-8") for each in library.files or () if each.name.startswith("LICEN")]
        found[f"{library.name} {library.version}"] = "\n".join(texts)
    return found


def _payload() -> dict[str, bytes]:
    with tempfile.TemporaryDirectory() as name:
        fetch(folder := Path(name))
        _write_the_code(folder / "tcs.zip")
        run_script(files("tcs.page").joinpath("precompiler.py").read_bytes(), folder)
        found = {file: (folder / file).read_bytes() for file in FILES}
        found[STANDARD_LIBRARY] = (folder / "compiled-stdlib.zip").read_bytes()
        found["tcs.zip.zst"] = (folder / "tcs.zip.zst").read_bytes()
    # The lock file lists packages to download, and the page has none.
    found["pyodide-lock.json"] = json.dumps(json.loads(found["pyodide-lock.json"]) | {"packages": {}}).encode()
    return found


def _shell() -> bytes:
    page = (
        renderer.environment()
        .get_template("page/shell.html")
        .render(
            licences=licences(),
            style=Style(),
            standalone=False,
            asset=lambda name: data_url(renderer.asset_bytes(name), renderer.media_type(name)),
            script=lambda name: renderer.asset_bytes(f"{name}.js").decode("utf-8"),
        )
    )
    return page.encode("utf-8")


def _packed(name: str, data: bytes) -> bytes:
    text = base64.b64encode(gzip.compress(data, mtime=0)).decode()
    return f'<script type="text/plain" data-packed="{name}" data-length="{len(text)}">{text}</script>\n'.encode()


def built_page() -> bytes:
    """The last part is the shell again, from which templates/page/copy.js makes the same file."""
    shell = _shell()
    parts = _payload() | {"shell.html": shell}
    return shell + b"".join(_packed(name, data) for name, data in parts.items())
