"""What long work keeps on disk."""

import os
import subprocess
import sys

import pytest

from tcs.support import work_store


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("TCS_CACHE_DIR", str(tmp_path))


def test_what_was_used_longest_ago_makes_room(monkeypatch):
    monkeypatch.setattr(work_store, "MOST_BYTES", 3_500)
    for age, key in enumerate("cba", 1):
        work_store.keep(key, key * 1_000)
        os.utime(work_store._path(key), (1e9 - age, 1e9 - age))
    work_store.recall("a")
    work_store.keep("d", "d" * 1_000)
    work_store.keep("e", "e" * 3_000)
    assert [key for key in "abcde" if work_store.recall(key)] == ["a", "c", "d"]


def test_a_damaged_file_or_a_folder_that_cannot_be_made_is_passed_over(tmp_path, monkeypatch):
    work_store.keep("a", [1])
    work_store._path("a").write_bytes(b"\x80\x04 half")
    assert work_store.recall("a") is None
    monkeypatch.setenv("TCS_CACHE_DIR", str(work_store._path("a")))
    work_store.keep("a", [1])
    assert work_store.recall("a") is None


def test_a_key_is_the_same_in_every_process_and_tells_values_apart():
    parts = "{'b': 1, 'a': frozenset('wxyz')}"
    code = f"from tcs.support.work_store import digest_of; print(digest_of({parts}))"
    theirs = subprocess.check_output([sys.executable, "-c", code], text=True).strip()
    assert theirs == work_store.digest_of({"a": set("zyxw"), "b": 1}) != work_store.digest_of({"a": set("zyx"), "b": 1})
    with pytest.raises(TypeError):
        work_store.digest_of(object())
