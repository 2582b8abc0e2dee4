"""Input that cannot be used, told so that its author can mend it."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import NamedTuple, TypeVar

from tcs.support.figures import clipped

In = TypeVar("In")
Out = TypeVar("Out")
# A sheet with more faults than this is read no further.
MOST_PROBLEMS = 100
_LONGEST_GUESS = 100  # comparing two texts takes time that grows as the product of their lengths


class Remedy(Enum):
    """Something to do about a problem. A terminal does it with a command, and the desk with a control."""

    START_A_FLEET = auto()
    MAKE_A_DAMAGE_SHEET = auto()
    SEE_THE_RATINGS = auto()
    CHOOSE_THE_SCENARIO = auto()
    GIVE_THE_SCENARIO_FILE = auto()
    START_A_SCENARIO = auto()
    LIST_THE_SCENARIO_KEYS = auto()
    CHOOSE_A_PORT = auto()
    CHOOSE_THE_ROOMS_ADDRESS = auto()
    LIST_THE_ENTRANTS = auto()
    NAME_THE_ENTRANT = auto()
    DROP_THE_ENTRANT = auto()
    PAIR_DESPITE_MISSING = auto()
    ALLOW_REPEATS = auto()
    DECIDE_THE_DRAW = auto()
    DISCARD_THE_RESULTS = auto()
    NAME_THE_ROUND = auto()
    NAME_THE_TURN = auto()
    FILE_ONE_TABLE = auto()
    FILE_A_CORRECTION = auto()
    FILE_DESPITE_SHEETS = auto()
    MEND_IN_THE_GRID = auto()
    SAY_HOW_IT_ENDED = auto()
    SAY_HOW_THE_TABLE_ENDED = auto()
    OPEN_THE_TABLE = auto()
    TAKE_BACK_A_TURN = auto()
    ASK_FOR_FEWER_ODDS = auto()
    IMPORT_USP_TEXT = auto()
    START_A_SIDE_GAME = auto()


class HeadingQuestion(NamedTuple):
    """A heading that only its writer can explain."""

    heading: str
    guess: str = ""  # only a meaning that is all but certain
    meanings: tuple[str, ...] = ()  # none, if it could be any field


@dataclass(frozen=True)
class Problem:
    """What is wrong, the cure, and as much of where as is known."""

    message: str
    fix: str
    cell: str | None = None
    class_name: str | None = None
    file: str | None = None
    remedy: Remedy | None = None
    asked: HeadingQuestion | None = None

    def worded(self, ways: Mapping[Remedy, str]) -> "Problem":
        """The problem, with one front end's way to carry out its remedy added to its cure."""
        return replace(self, fix=f"{self.fix} {ways[self.remedy]}".strip(), remedy=None) if self.remedy else self

    def __str__(self) -> str:
        place = ", ".join(part for part in (self.file, clipped(self.class_name or ""), self.cell) if part)
        return f"{place + ': ' if place else ''}{self.message} {self.fix}".strip()


class InputError(Exception):
    """A file or a request that cannot be used. `problems` holds every fault that was found."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(str(problem) for problem in self.problems)

    @property
    def names_a_cell(self) -> bool:
        return any("!" in (problem.cell or "") for problem in self.problems)

    def worded(self, ways: Mapping[Remedy, str]) -> "InputError":
        """The same error, in one front end's words."""
        return InputError(*(problem.worded(ways) for problem in self.problems))

    def in_file(self, file: object) -> "InputError":
        """The same error, with `file` named on each problem that names none."""
        return InputError(*(replace(problem, file=problem.file or str(file)) for problem in self.problems))


# What a change has to say: what it did, what it left undone, or what it refused.
Told = str | Problem | InputError


def refuse(
    message: str, fix: str, *, cell: str | None = None, file: object = None, remedy: Remedy | None = None
) -> InputError:
    """An error with a single problem."""
    return InputError(Problem(message, fix, cell, file=None if file is None else str(file), remedy=remedy))


def raise_any(problems: Iterable[Problem]) -> None:
    if found := tuple(dict.fromkeys(problems)):
        raise InputError(*found)


def gather(work: Callable[[In], Out], items: Iterable[In]) -> list[Out]:
    """Do the work on every item, so that one error tells of all their problems."""
    done, problems = [], list[Problem]()
    for item in items:
        try:
            done.append(work(item))
        except InputError as error:
            problems += error.problems
    raise_any(problems)
    return done


def are_alike(name: str, other: str) -> bool:
    """Whether one name could be a slip for the other. Player 1 is not one for Player 2, nor Team A for Team B."""
    numbers, others = (re.findall(r"\d+|\b\w\b", each.casefold()) for each in (name, other))
    if numbers != others and ((numbers and others) or any(each.isdecimal() for each in (*numbers, *others))):
        return False
    is_shuffled = len(name) > 2 and sorted(name.casefold()) == sorted(other.casefold())
    return bool(did_you_mean(name, [other], cutoff=0.65 if is_shuffled else 0.8))


def nearest(text: str, choices: Iterable[str], *, cutoff: float = 0.6) -> str:
    """The choice that was most likely meant, or nothing when none is close."""
    from difflib import get_close_matches

    if len(text) > _LONGEST_GUESS:
        return ""
    by_case = {choice.casefold(): choice for choice in choices}
    close = get_close_matches(text.casefold(), by_case, n=1, cutoff=cutoff)
    return by_case[close[0]] if close else ""


def did_you_mean(text: str, choices: Iterable[str], *, cutoff: float = 0.6) -> str:
    """A guess at what was meant, as in `Did you mean "Armor"? `, or nothing when no choice is close."""
    return f'Did you mean "{guess}"? ' if (guess := nearest(text, choices, cutoff=cutoff)) else ""
