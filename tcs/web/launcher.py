"""A file to double-click that starts the desk."""

import re
import shlex
from collections.abc import Sequence


def launcher(command: Sequence[str], platform: str) -> tuple[str, bytes]:
    """A launcher's name and content for a `sys.platform`. Its window stays open if the desk cannot start."""
    if platform == "win32":
        words = " ".join('"' + word.replace("%", "%%") + '"' for word in command)
        lines = ["@echo off", "chcp 65001 >nul", "title tcs desk", words, "if errorlevel 1 pause", ""]
        return "tcs desk.cmd", "\r\n".join(lines).encode("utf-8")
    script = f"{shlex.join(command)} || read -r _"
    if platform == "darwin":
        return "tcs desk.command", f"#!/bin/sh\n{script}\n".encode()
    # The desktop entry specification escapes an argument once for its quotes, and again as a value.
    quoted = re.sub(r'(["`$\\])', r"\\\1", script).replace("\\", "\\\\").replace("%", "%%").replace("\n", r"\n")
    entry = ["[Desktop Entry]", "Type=Application", "Name=tcs desk", f'Exec=sh -c "{quoted}"', "Terminal=true", ""]
    return "tcs-desk.desktop", "\n".join(entry).encode("utf-8")
