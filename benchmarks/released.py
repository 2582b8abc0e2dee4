"""Release 1.0's samples, from git, which hold the retired stock threats."""

import io
import subprocess
import tarfile
from pathlib import Path

COMMIT = "2dc8ddb"


def unpack(folder: Path) -> Path:
    archive = subprocess.check_output(["git", "archive", COMMIT], cwd=Path(__file__).parent.parent)
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
    return folder
