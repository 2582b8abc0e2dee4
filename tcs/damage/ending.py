"""How a game ended, as a referee or a workbook may say it."""

from typing import NamedTuple

LOSSES, AUTOMATIC, CONCESSION, FORFEIT = "losses", "automatic", "concession", "forfeit"


class Ending(NamedTuple):
    kind: str  # LOSSES, AUTOMATIC, CONCESSION or FORFEIT
    winner: int | None  # 0 or 1; None when the losses decide, or both forfeit

    @property
    def code(self) -> str:
        """The ending as one word, for a form or a file: "concession-0" is won by the first side."""
        return LOSSES if self.kind == LOSSES else f"{self.kind}-{'both' if self.winner is None else self.winner}"

    @property
    def how(self) -> str:
        """The words that follow "wins"."""
        return "by automatic victory" if self.kind == AUTOMATIC else f"by {self.kind}"

    def said_by(self, side: int) -> str | None:
        """The kind of ending that one side's workbook should state. A winner's word would not be taken."""
        return self.kind if self.winner != side else None


ON_LOSSES = Ending(LOSSES, None)
_WON = (Ending(kind, winner) for kind in (AUTOMATIC, CONCESSION) for winner in (0, 1))
# By their codes. A forfeit is the only ending that no fleet fights for.
FOUGHT = {ending.code: ending for ending in (ON_LOSSES, *_WON)}
ENDINGS = FOUGHT | {ending.code: ending for ending in (Ending(FORFEIT, 0), Ending(FORFEIT, 1), Ending(FORFEIT, None))}
