import json

import pytest
from fontTools.ttLib import TTFont

from tcs import InputError
from tcs.page import bundle
from tcs.page.tab import Tab
from tcs.paper import renderer
from tcs.support.files import shipped

FORM = {"Content-Type": "application/x-www-form-urlencoded"}


def test_a_pyodide_with_another_digest_is_refused(tmp_path):
    (package := tmp_path / "pyodide.tgz").write_bytes(b"something else")
    with pytest.raises(InputError, match="pinned digest"):
        bundle.unpack(package, tmp_path)


def test_everything_that_is_embedded_has_its_licence():
    licences = bundle.licences()
    assert {"Pyodide", "Python", "IBM Plex"} < set(licences) and all(len(text) > 500 for text in licences.values())
    assert sum(name[-1].isdigit() and " " in name for name in licences) == len(bundle.LIBRARIES)


def test_the_stored_widths_are_those_of_the_font():
    with TTFont(str(shipped("templates") / "fonts" / "IBMPlexSansCondensed-Bold.woff")) as font:
        real = {chr(code): font["hmtx"][glyph][0] for code, glyph in font.getBestCmap().items()}
    stored = json.loads((shipped("templates") / "fonts" / "bold-widths.json").read_bytes())
    assert {letter: int(width) for width, letters in stored.items() for letter in letters} == real


def test_one_tabs_changes_give_another_the_same_desk(tmp_path, monkeypatch):
    monkeypatch.setattr(renderer.environment(None), "bytecode_cache", None)  # so that it is put back
    one, other = (Tab(tmp_path / name, tmp_path) for name in ("one", "other"))
    answer = one.answer("POST", "/check", FORM, b"sample=billion")
    other.take(answer["changes"])
    seen = other.answer("GET", answer["url"], {}, b"")
    assert (b">LEGAL<" in seen["body"], seen["changes"]) == (True, [])
    other.take([], afresh=True)
    assert other.answer("GET", answer["url"], {}, b"")["status"] == 400
