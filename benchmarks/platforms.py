"""Whether tcs installs without a compiler on each platform. It needs uv, and the package registry."""

import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

PLATFORMS = {
    "Windows": "x86_64-pc-windows-msvc",
    "Windows on Arm": "aarch64-pc-windows-msvc",
    "macOS on Apple silicon": "aarch64-apple-darwin",
    "macOS on Intel": "x86_64-apple-darwin",
    "Linux": "x86_64-manylinux_2_28",
    "Linux on Arm": "aarch64-manylinux_2_28",
}
PYTHONS = ("3.11", "3.12", "3.13", "3.14", "3.15")


def _resolved(source: str, target: str, python: str, *options: str, pins: str = "") -> str:
    """The versions that would be installed, or nothing if there are none."""
    command = [sys.executable, "-m", "uv", "pip", "compile", source, "--quiet", "--no-header", "--no-annotate"]
    command += ["--python-platform", target, "--python-version", python, *options]
    macos = os.environ | {"MACOSX_DEPLOYMENT_TARGET": "13.0"}
    return subprocess.run(command, input=pins, capture_output=True, encoding="utf-8", env=macos, check=False).stdout


def _outcome(target: str, python: str) -> str:
    """pip takes the latest version of each package, wheel or no wheel. So those very versions must all have wheels."""
    latest = _resolved(str(Path(__file__).parents[1] / "pyproject.toml"), target, python)
    if not (latest and _resolved("-", target, python, "--only-binary", ":all:", "--no-deps", pins=latest)):
        return "MISSED"
    return "all" if "numba==" in latest else "no numba"


def platforms() -> Iterator[str]:
    yield f"| Python | {' | '.join(PYTHONS)} |"
    yield "|---" * (1 + len(PYTHONS)) + "|"
    for name, target in PLATFORMS.items():
        yield f"| {name} | {' | '.join(_outcome(target, python) for python in PYTHONS)} |"
