import threading

import pytest

from tcs.desk.jobs import Compiler, Jobs


def test_only_two_jobs_run_at_once_and_the_rest_wait():
    jobs, started, go_on = Jobs(), threading.Semaphore(0), threading.Event()
    every = [jobs.started(key, lambda job: (started.release(), go_on.wait())) for key in "abc"]
    assert [started.acquire(timeout=seconds) for seconds in (30, 30, 0.1)] == [True, True, False]
    assert every[2].is_running and "Waiting" in every[2].doing
    go_on.set()
    assert started.acquire(timeout=30)


@pytest.mark.slow
def test_the_engine_is_compiled_ahead_in_another_process(monkeypatch):
    monkeypatch.delenv("TCS_COMPILE_AHEAD")
    (compiler := Compiler()).start()
    with compiler._process as process:
        compiler.wait(lambda: False)
    assert process.returncode == 0
