import os
from pathlib import Path

import pytest

from tests import pdfs
from tests.support import bare

pytestmark = pdfs.needs_pango
NAMES = ("counters.pdf", "records.pdf", "score.pdf", "roster.pdf", "designs.pdf")


@pytest.fixture
def large_fleet(fleet_file, monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    return fleet_file([bare(Count=30)])


@pytest.mark.slow
def test_two_cores_print_what_one_does(cli, large_fleet, monkeypatch):
    assert cli("print", large_fleet, "-o", "two").status == 0
    monkeypatch.setattr(os, "cpu_count", lambda: 1)
    assert cli("print", large_fleet, "-o", "one").status == 0
    assert [pdfs.texts(Path("two", name)) for name in NAMES] == [pdfs.texts(Path("one", name)) for name in NAMES]


@pytest.mark.slow
def test_a_fault_met_in_the_second_process_is_told(cli, large_fleet, tmp_path):
    (tmp_path / "own").mkdir()
    (tmp_path / "own" / "roster.html").write_text("{{ nonsense }}", encoding="utf-8")
    ran = cli("print", large_fleet, "--templates", "own")
    assert (ran.status, "roster.html, line 1: The template cannot be used" in ran.err) == (2, True)
