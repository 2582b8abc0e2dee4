"""The manual says what the product does."""

import re
import runpy
import shlex
import shutil
from pathlib import Path

import pytest

import tcs
from tcs.fleet import scenario_file
from tcs.fleet.findings import RULES
from tests.support import SAMPLES

ROOT = Path(__file__).parent.parent
PAGES = {
    page.relative_to(ROOT).as_posix(): page for page in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")))
}
TEXTS = {name: page.read_text(encoding="utf-8") for name, page in PAGES.items()}


def blocks(name, language):
    return re.findall(rf"^```{language}\n(.*?)^```", TEXTS[name], re.DOTALL | re.MULTILINE)


def pages_with(language):
    return pytest.mark.parametrize("name", [name for name in PAGES if blocks(name, language)])


@pytest.mark.parametrize("name", [name for name, text in TEXTS.items() if "<!-- table" in text])
def test_reference_tables_are_what_make_docs_writes(name):
    assert runpy.run_path(str(ROOT / "docs" / "build.py"))["rebuilt"](TEXTS[name]) == TEXTS[name]


@pages_with("console")
def test_commands_print_the_lines_shown(name, cli, tmp_path, full_plans):
    shutil.copytree(SAMPLES, tmp_path / "sample_fleets")
    for example in re.split(r"^\$ ", "".join(blocks(name, "console")), flags=re.MULTILINE)[1:]:
        command, *shown = example.splitlines()
        ran = cli(*shlex.split(command)[1:])
        assert ran.status in (0, 1), ran.err
        assert [line for line in shown if line not in ran.out.splitlines()] == [], ran.out


@pages_with("python")
@pytest.mark.slow
def test_python_examples_run(name, monkeypatch):
    monkeypatch.chdir(ROOT)
    for example in blocks(name, "python"):
        assert "assert" in example
        exec(example, {})


@pages_with("toml")
def test_scenario_examples_are_read(name):
    for example in blocks(name, "toml"):
        assert f'name = "{scenario_file.parse(example, "file").name}"' in example


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_somewhere(name):
    for path, anchor in re.findall(r"\]\(([^)#]*)(?:#([^)]*))?\)", TEXTS[name]):
        target = PAGES[name].parent / path if path else PAGES[name]
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_every_finding_page_and_public_name_is_listed():
    assert re.findall(r"^\| `([\w-]+)` \|", TEXTS["docs/findings.md"], re.MULTILINE) == list(RULES)
    assert {name for name in PAGES if f"({name})" not in TEXTS["README.md"]} == {"README.md"}
    listed = re.search(r"`tcs.__all__` is (.*)", TEXTS["docs/api.md"])[1]
    assert sorted(re.findall(r"`(\w+)`", listed)) == sorted(tcs.__all__)
