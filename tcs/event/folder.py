"""The folder beside an event, which holds its papers."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from tcs.support.own_files import is_own_paper
from tcs.support.problems import refuse

SUFFIX, GAMES_FOLDER = ".tcs", "secret-games"


def folder_of(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() == SUFFIX else path.with_name(f"{path.name}-papers")


def papers_of_a_result(path: Path, round_number: int, table: int) -> Iterator[Path]:
    """The papers that may state one table's result, or rest on it."""
    patterns = (f"result-{table}.*", f"secret/table-{table}[ab]-*/ledger.*")
    for pattern in (
        *(f"round-{round_number}/{each}" for each in patterns),
        "standings.*",
        "bracket.*",
        "report.*",
        "site.html",
    ):
        yield from folder_of(path).glob(pattern)


def withdraw(papers: Iterable[Path]) -> list[Path]:
    """Delete those of these papers that are as tcs printed them, and give them."""
    own = list(filter(is_own_paper, sorted(set(papers))))
    for paper in own:
        try:
            paper.unlink()
        except OSError:
            message = "This paper would no longer be true, and it cannot be deleted. The event was not changed."
            raise refuse(message, "Close it or move it away, and try again.", file=paper) from None
    return own
