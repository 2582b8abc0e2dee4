"""waitress, on the loopback address."""

import logging
import socket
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
