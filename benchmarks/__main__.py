"""python -m benchmarks [NAME...] prints a Markdown table, and fails if a target is missed.

A study is not a timing, and is run only by its name.
"""

import compileall
import os
import sys
import tempfile
from pathlib import Path

import tcs
from benchmarks import (
    captain,
    claims,
    combat,
    desk,
    events,
    page,
    platforms,
    printing,
    reading,
    room,
    searches,
    strip,
    throws,
    tuning,
)

BENCHMARKS = {
    job.__name__: job
    for job in (
        reading.check,
        reading.scaling,
        reading.limits,
        printing.paper,
        printing.publishing,
        events.pairing,
        combat.odds,
        combat.compiling,
        combat.fighting,
        combat.scale,
        desk.rescoring,
        desk.refereeing,
        desk.designing,
        room.room,
        page.page,
    )
}
STUDIES = {
    study.__name__: study
    for study in (
        captain.captain,
        captain.rows,
        captain.intervals,
        captain.replanned,
        tuning.tuning,
        claims.claims,
        platforms.platforms,
        strip.strip,
        throws.throws,
        searches.throughput,
        searches.yardstick,
    )
}


def main(names: list[str]) -> int:
    if len(names) == 1 and names[0] in STUDIES:
        missed = 0
        for line in STUDIES[names[0]]():
            print(line, flush=True)
            missed += "MISSED" in line
        return 1 if missed else 0
    if unknown := set(names) - set(BENCHMARKS):
        sys.exit(f"There is no benchmark {unknown.pop()}. Choose from {', '.join([*BENCHMARKS, *STUDIES])}.")
    compileall.compile_dir(Path(tcs.__file__).parent, quiet=1)  # as pip does for tcs and for the baselines' libraries
    print("| Timed / baseline | Seconds | Baseline | Ratio | Peak MB | Target |\n|---|--:|--:|--:|--:|---|")
    missed = 0
    for name in names or BENCHMARKS:
        with tempfile.TemporaryDirectory() as folder:
            for row in BENCHMARKS[name](Path(folder)):
                limits = ((row.most_ratio, "times"), (row.most_seconds, "s"), (row.most_megabytes, "MB"))
                target = ", ".join(f"{limit} {unit}" for limit, unit in limits if limit) + (
                    " MISSED" if not row.met else ""
                )
                figures = f"{row.subject.seconds:.3f} | {row.baseline.seconds:.3f} | {row.ratio:.2f}"
                print(f"| {row.what} | {figures} | {round(row.subject.megabytes) or ''} | {target} |", flush=True)
                missed += not row.met or "MISSED" in row.what
    return 1 if missed else 0


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as kept_work:
        os.environ["TCS_CACHE_DIR"] = kept_work  # so that nothing is answered from an earlier run
        sys.exit(main(sys.argv[1:]))
