"""The folder beside an event, which holds its papers."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from tcs.support.files import is_file, patiently, read_bytes
from tcs.support.problems import Problem, raise_any

SUFFIX, GAMES_FOLDER, PAGE_FILE = ".tcs", "secret-games", "tcs.html"


def folder_of(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() == SUFFIX else path.with_name(f"{path.name}-papers")


def built_page(path: Path) -> bytes | None:
    """tcs.html for the entry pack, from beside the event or from where `make page` leaves it."""
    folders = (path.parent, path.parent / "output", Path("output"), Path(__file__).parents[2] / "output")
    return next((read_bytes(folder / PAGE_FILE) for folder in folders if is_file(folder / PAGE_FILE)), None)


def papers_of_a_result(path: Path, round_number: int, table: int) -> Iterator[Path]:
    """The papers that may state one table's result, or rest on it."""
    of_the_round = (f"round-{round_number}/result-{table}", f"round-{round_number}/secret/table-{table}[ab]-*/ledger")
    for stem in (*of_the_round, "standings", "bracket", "report", "site", "secret/to-print-at-the-end"):
        for suffix in (".pdf", ".html"):
            yield from folder_of(path).glob(stem + suffix)


def delete(papers: Iterable[Path]) -> None:
    """Delete the papers that a change has outdated. Call this only once the change is saved."""
    problems = []
    for paper in papers:
        try:
            patiently(partial(paper.unlink, missing_ok=True))
        except OSError:
            message = "The change was saved, but this paper is now out of date, and it cannot be deleted."
            problems.append(Problem(message, "Close it, and delete it yourself.", file=str(paper)))
    raise_any(problems)
