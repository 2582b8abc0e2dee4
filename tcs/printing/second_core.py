"""Making some files in a second process, since WeasyPrint can use only one core."""

import gc
import pickle
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from tcs.printing.render import File, rendered

# Run from here, the second process finds this same copy of tcs.
_PACKAGE_FOLDER = Path(__file__).parents[2]


def made_elsewhere(files: Sequence[File]) -> list[File]:
    """The files, made. If that fails they come back unmade, for the caller to make, and so to meet any error itself."""
    command = [sys.executable, "-m", __name__]
    ran = subprocess.run(
        command, input=pickle.dumps(list(files)), capture_output=True, cwd=_PACKAGE_FOLDER, check=False
    )
    return list(files) if ran.returncode else list(pickle.loads(ran.stdout))


if __name__ == "__main__":
    gc.disable()  # a long document collects its own garbage, between volumes
    pickle.dump([rendered(file) for file in pickle.load(sys.stdin.buffer)], sys.stdout.buffer)
    gc.freeze()
