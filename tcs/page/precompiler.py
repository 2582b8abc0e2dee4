"""A script for Pyodide's Python, whose bytecode no other Python can write.

It uses the desk once, and then replaces each module that this loaded by its bytecode, and adds each template's. The
page would otherwise spend most of its start on compiling them.
"""

import importlib.util
import io
import marshal
import sys
import zipfile
from collections.abc import Container, Mapping
from pathlib import Path

_FORM = "application/x-www-form-urlencoded"
# The parts of the standard library that are for programmers, servers and terminals.
_NEVER_USED = (
    *("_pydatetime", "_pydecimal", "_pyio", "_pyrepl", "bdb", "dbm", "doctest", "ftplib", "imaplib"),
    *("mailbox", "multiprocessing", "optparse", "pdb", "pickletools", "poplib", "profile", "pstats", "pydoc"),
    *("smtplib", "sqlite3", "tarfile", "trace", "unittest", "wsgiref", "xmlrpc"),
)
_UNCHECKED = (1).to_bytes(4, "little") + bytes(8)  # the header of bytecode that has no source to be compared with


def _use_the_desk(bytecode: Path) -> None:
    from tcs.page.tab import Tab

    tab = Tab(Path("/desk"), bytecode)
    for url, form in (("/check", "sample=mistakes"), ("/score", "sample=battle"), ("/design", "blank=")):
        if (answer := tab.answer("POST", url, {"Content-Type": _FORM}, form.encode()))["status"] != 200:
            raise RuntimeError(f"{url} does not work in Pyodide")
        for more in ("download?what=marked", "download?what=records", "odds", "details"):
            tab.answer("GET", f"{answer['url'].partition('?')[0]}/{more}", {}, b"")
    for name in zipfile.ZipFile("tcs.zip").namelist():
        if name.startswith("tcs/templates/") and name.endswith((".html", ".css")):
            tab.compile_template(name.removeprefix("tcs/templates/"))


def _compiled(source: str, loaded: Container[str], more: Mapping[str, bytes]) -> bytes:
    """A copy of a zip. It is not compressed, since it compresses better whole."""
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(buffer := io.BytesIO(), "w") as new:
        for name in old.namelist():
            if name not in loaded and name.split("/")[0].removesuffix(".py") in _NEVER_USED:
                continue
            data = old.read(name)
            if name in loaded and name.endswith(".py"):
                code = compile(data, name, "exec", dont_inherit=True, optimize=0 if name.startswith("tcs/") else 2)
                name, data = f"{name}c", importlib.util.MAGIC_NUMBER + _UNCHECKED + marshal.dumps(code)
            new.writestr(zipfile.ZipInfo(name), data)
        for name, data in more.items():
            new.writestr(zipfile.ZipInfo(name), data)
    return buffer.getvalue()


if __name__ == "__main__":
    sys.path.insert(0, "tcs.zip")
    (folder := Path("/bytecode")).mkdir()
    _use_the_desk(folder)
    files = {str(getattr(module, "__file__", "")).partition(".zip/")[2] for module in list(sys.modules.values())}
    templates = {f"bytecode/{path.name}": path.read_bytes() for path in sorted(folder.iterdir())}
    Path("compiled-stdlib.zip").write_bytes(_compiled("python_stdlib.zip", files, {}))
    # Zstandard packs far tighter than a browser's gzip, and Python is running by the time that this is needed.
    zstd = importlib.import_module("compression.zstd")
    Path("tcs.zip.zst").write_bytes(zstd.compress(_compiled("tcs.zip", files, templates), level=17))
