"""Long work that is stopped or cut off goes on from where it was, and comes to what it would have come to."""

import signal
from itertools import count

import pytest

from tcs.battle.arena import Arena
from tcs.search.search_loop import Search
from tcs.support import work_store
from tests.support import bare

pytestmark = pytest.mark.usefixtures("hasty_plans")


class PowerCut(BaseException):
    pass


@pytest.fixture
def game(rules, monkeypatch):
    monkeypatch.setattr("tcs.support.long_work.WORTH_PROCESSES", 10**9)
    monkeypatch.setattr("tcs.support.long_work.Timer.if_due", lambda _, action: action())
    work_store.forget()
    return rules(extends="billion", budget_mcr=3_000, pilots=12, turn_limit=6)


def counted(monkeypatch, kind, method, *, cut_at=None, stop_at=None):
    """A list that grows with each call of a method. At one of them the power may fail, or Ctrl+C be pressed."""
    real, numbers, calls = getattr(kind, method), count(1), []

    def call(*arguments):
        calls.append(number := next(numbers))
        if number == cut_at:
            raise PowerCut
        if number == stop_at:
            signal.raise_signal(signal.SIGINT)
        return real(*arguments)

    monkeypatch.setattr(kind, method, call)
    return calls


def test_a_study_that_is_cut_off_in_its_second_half_keeps_its_first(cli, game, monkeypatch):
    command = ("study", "--scenario", game, "--vary", "pilots=9", "--tries", 150, "--seed", 1, "--json")
    with monkeypatch.context() as patch:
        every_step, whole = counted(patch, Search, "step"), cli(*command).json
    with monkeypatch.context() as patch, pytest.raises(PowerCut):
        counted(patch, Search, "step", cut_at=(cut_at := int(0.7 * len(every_step))))
        cli(*command)
    steps_left, again = counted(monkeypatch, Search, "step"), cli(*command)
    assert again.json == whole and "goes on from where it was" in again.err
    assert len(steps_left) == len(every_step) - cut_at + 1


def test_a_search_that_is_stopped_goes_on_with_the_seed_that_it_drew(cli, game, fleet_file, monkeypatch):
    command = ("optimise", "-o", "a.xlsx", "--against", fleet_file([bare(Count=4)]), "--scenario", game, "--tries", 150)
    with monkeypatch.context() as patch:
        counted(patch, Search, "step", stop_at=3)
        stopped = cli(*command, "--json").json
    with monkeypatch.context() as patch:
        steps_left, again = counted(patch, Search, "step"), cli(*command, "--json", "--force").json
    every_step, whole = (
        counted(monkeypatch, Search, "step"),
        cli(*command, "--json", "--force", "--seed", again["seed"]),
    )
    assert (stopped["stopped"], stopped["seed"], again) == (True, again["seed"], whole.json)
    assert len(steps_left) == len(every_step) - 2
    assert cli(*command, "--json", "--force").json["seed"] != again["seed"]


def test_a_fight_goes_on_after_a_stop_and_is_not_fought_twice(cli, game, fleet_file, monkeypatch):
    files = [fleet_file([bare(Count=count)]) for count in (3, 4)]
    command = (
        "fight",
        *files,
        "--scenario",
        game,
        "--orders",
        "plain",
        "plain",
        "--battles",
        900,
        "--seed",
        1,
        "--json",
    )
    whole = cli(*command).json
    work_store.forget()
    with monkeypatch.context() as patch:
        counted(patch, Arena, "fight", stop_at=60)
        stopped = cli(*command).json
    assert stopped["stopped"] and 400 < stopped["results"][0]["battles"] < 900
    batches = counted(monkeypatch, Arena, "fight")
    assert cli(*command).json == whole and 0 < len(batches) < 50
    batches.clear()
    assert (cli(*command).json, batches) == (whole, [])
