"""Serving the desk with waitress on the loopback address, and a file to double-click that starts it."""

import logging
import re
import shlex
import socket
from collections.abc import Sequence
from typing import Any

from flask import Flask
from waitress.server import create_server

from tcs.support.problems import Remedy, refuse

HOST, PORTS_TRIED = "127.0.0.1", 20


def listen(app: Flask, port: int) -> tuple[Any, int]:
    """A server that is ready to run, on the first free port from `port`, and that port. Port 0 is any."""
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    for candidate in range(port, min(port + PORTS_TRIED, 65_536)):
        try:
            # Our own socket, since waitress's would share a port that is in use on Windows.
            listener = socket.create_server((HOST, candidate))
        except OSError:
            continue
        return create_server(app, sockets=[listener], threads=16, ident="tcs"), listener.getsockname()[1]
    raise refuse(
        f"Port {port} and the next {PORTS_TRIED - 1} are in use or not allowed.",
        "Choose another port.",
        remedy=Remedy.CHOOSE_A_PORT,
    )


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
