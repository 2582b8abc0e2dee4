"""How a game ended, when its losses did not decide it."""

from typing import NamedTuple

AUTOMATIC, CONCESSION, FORFEIT = "automatic", "concession", "forfeit"


class Ending(NamedTuple):
    kind: str  # AUTOMATIC, CONCESSION or FORFEIT
    winner: int | None  # 0 or 1; None when both forfeit

    @property
    def code(self) -> str:
        """The ending as one word, for a form or a file: "concession-0" is won by the first side."""
        return f"{self.kind}-{'both' if self.winner is None else self.winner}"

    @property
    def how(self) -> str:
        """The words that follow "wins"."""
        return "by automatic victory" if self.kind == AUTOMATIC else f"by {self.kind}"


# By their codes. A forfeit is the only ending that no fleet fights for.
FOUGHT = {ending.code: ending for kind in (AUTOMATIC, CONCESSION) for ending in (Ending(kind, 0), Ending(kind, 1))}
ENDINGS = FOUGHT | {ending.code: ending for ending in (Ending(FORFEIT, 0), Ending(FORFEIT, 1), Ending(FORFEIT, None))}
