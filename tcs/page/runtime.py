"""Pyodide, from npm, and running its Python under Node.js while the page is built."""

import hashlib
import shutil
import subprocess
import tarfile
from pathlib import Path

from tcs.support.problems import refuse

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
