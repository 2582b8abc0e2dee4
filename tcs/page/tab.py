"""The desk in one tab of a browser. Its folder is in memory, and each change is copied to the browser's storage."""

import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import jinja2
from werkzeug.http import parse_options_header
from werkzeug.test import Client

from tcs.desk.app import create_one_file_app
from tcs.paper import renderer

# A file's name within the folder, its content or None if it has been deleted, and when it was written.
Change = tuple[str, bytes | None, float]


class Tab:
    def __init__(self, folder: Path, bytecode: Path) -> None:
        """`bytecode` is a folder of templates that have been compiled."""
        self._folder, self._app = folder, create_one_file_app(folder)
        self._client = Client(self._app)
        self._app.jinja_env.bytecode_cache = jinja2.FileSystemBytecodeCache(str(bytecode), "desk-%s")
        renderer.environment(None).bytecode_cache = jinja2.FileSystemBytecodeCache(str(bytecode), "paper-%s")
        self._known = dict(self._stamps(folder))

    def compile_template(self, name: str) -> None:
        self._app.jinja_env.get_template(name)
        if not name.startswith("desk/"):
            renderer.environment(None).get_template(name)

    def _stamps(self, folder: Path) -> Iterator[tuple[str, tuple[int, ...]]]:
        """Each file, with figures that change whenever it does."""
        for each in os.scandir(folder):
            if each.is_dir():
                yield from self._stamps(Path(each.path))
            elif not each.name.startswith("."):
                status = each.stat()
                yield each.path, (status.st_ino, status.st_mtime_ns, status.st_size)

    def take(self, changes: Iterable[Change], *, afresh: bool = False) -> None:
        """Take in what the storage has from other tabs. `afresh` first drops all that this tab has."""
        if afresh:
            shutil.rmtree(self._folder)
            self._folder.mkdir()
        for name, data, written in changes:
            (path := self._folder / name).unlink(missing_ok=True)
            if data is not None:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(data)
                os.utime(path, (written, written))
        self._known = dict(self._stamps(self._folder))

    def _changes(self) -> Iterator[Change]:
        before, self._known = self._known, dict(self._stamps(self._folder))
        for path in map(Path, {path for path, _ in before.items() ^ self._known.items()}):
            name = path.relative_to(self._folder).as_posix()
            yield (name, path.read_bytes(), path.stat().st_mtime) if path.exists() else (name, None, 0)

    def answer(self, method: str, url: str, headers: Mapping[str, str], body: bytes) -> dict[str, Any]:
        """The desk's answer to a request, after any redirection, with the changes that it made to the folder."""
        response = self._client.open(url, method=method, headers=dict(headers), data=bytes(body), follow_redirects=True)
        with response:
            query = response.request.query_string.decode("utf-8")
            disposition, about = parse_options_header(response.headers.get("Content-Disposition"))
            return {
                "status": response.status_code,
                "url": response.request.path + (f"?{query}" if query else ""),
                "type": response.mimetype,
                "disposition": disposition,
                "file": about.get("filename", ""),
                "body": response.get_data(),
                "changes": list(self._changes()),
            }
