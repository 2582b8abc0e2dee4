"""The folder beside an event, which holds its papers."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from tcs.support.files import patiently
from tcs.support.problems import Problem, raise_any

SUFFIX, GAMES_FOLDER = ".tcs", "secret-games"


def folder_of(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() == SUFFIX else path.with_name(f"{path.name}-papers")


def papers_of_a_result(path: Path, round_number: int, table: int) -> Iterator[Path]:
    """The papers that may state one table's result, or rest on it."""
    of_the_round = (f"round-{round_number}/result-{table}", f"round-{round_number}/secret/table-{table}[ab]-*/ledger")
    for stem in (*of_the_round, "standings", "bracket", "report", "site"):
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
