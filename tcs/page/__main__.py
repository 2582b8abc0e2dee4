"""python -m tcs.page FILE builds the page. `make page` runs it."""

import sys
from pathlib import Path

from tcs.page.bundle import built_page
from tcs.support.files import write_atomically
from tcs.support.problems import InputError

if __name__ == "__main__":
    target = Path(sys.argv[1] if sys.argv[1:] else "output/tcs.html")
    try:
        write_atomically(target, page := built_page())
    except InputError as error:
        sys.exit(f"Error: {error}")
    print(f"Wrote {target}, {len(page) / 1e6:.1f} MB.")
