"""What Windows and macOS do differently, each with a stand-in."""

import shutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest
from openpyxl import load_workbook
from packaging.requirements import Requirement
from pypdf import PdfWriter

import tcs
from tcs.cli import terminal
from tcs.paper import browser_pdf
from tcs.support import files
from tcs.support.report_model import GOOD
from tcs.workbook.cured_copy import cured
from tests.support import bare

PROJECT = Path(__file__).parents[1]
COPY = "pdf = next(a[15:] for a in sys.argv if a.startswith('--print-to-pdf=')); data = open({!r}, 'rb').read()"
SLOWLY = "file = open(pdf, 'wb', 0); file.write(data[:99]); time.sleep(0.3); file.write(data[99:])"
BROWSERS = {
    "never exits": f"{SLOWLY}; time.sleep(600)",
    "exits first": f"os.fork() and sys.exit(); time.sleep(0.3); {SLOWLY}",
    "fails": "sys.exit(1)",
    "writes half": "open(pdf, 'wb').write(data[:99])",
}


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-ins are scripts for POSIX")
@pytest.mark.parametrize("kinds", [["never exits"], ["exits first"], ["fails", "writes half", "never exits"]])
@pytest.mark.slow
def test_a_browser_is_judged_by_its_file_and_the_next_is_tried(tmp_path, monkeypatch, kinds):
    (writer := PdfWriter()).add_blank_page(100, 100)
    writer.write(pdf := tmp_path / "one.pdf")
    for kind in kinds:
        script = f"#!{sys.executable}\nimport os, sys, time\n{COPY.format(str(pdf))}\n{BROWSERS[kind]}\n"
        files.write_atomically(tmp_path / kind, script.encode(), executable=True)
    monkeypatch.setattr(browser_pdf, "installed", lambda: [str(tmp_path / kind) for kind in kinds])
    monkeypatch.setattr(browser_pdf, "_SECONDS_AFTER_EXIT", 2)
    assert browser_pdf.print_to_pdf("", duplex=False)[1] == 1


@pytest.mark.parametrize(
    ("system", "machine", "python", "wanted"),
    [
        ("darwin", "x86_64", "3.13", ["<0.63,>=0.61"]),
        ("darwin", "x86_64", "3.14", []),
        ("win32", "ARM64", "3.11", []),
        ("linux", "armv7l", "3.11", []),
        ("win32", "AMD64", "3.14", ["<0.69,>=0.61"]),
    ],
)
def test_numba_is_asked_for_only_where_it_has_a_wheel(system, machine, python, wanted):
    needs = tomllib.loads((PROJECT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["dependencies"]
    computer = {"sys_platform": system, "platform_machine": machine, "python_version": python}
    numbas = [each for each in map(Requirement, needs) if each.name == "numba" and each.marker.evaluate(computer)]
    assert [str(each.specifier) for each in numbas] == wanted


@pytest.mark.slow
def test_the_demo_runs_in_the_projects_folder_without_numba_and_a_fight_says_what_it_lacks(tmp_path):
    """There `tcs` is the folder itself, and nothing maps the samples and the templates into it."""
    for folder in ("tcs", "templates", "sample_fleets"):
        shutil.copytree(PROJECT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("*.nb?"))
    script = (
        "import sys; sys.modules.update(dict.fromkeys(['numba', 'weasyprint', 'tcs.samples', 'tcs.templates'])); "
        "import os; os.environ['TCS_BROWSER'] = ''; from tcs.cli import run; "
        "print(run(['demo']), run(['fight', 'sample_fleets/billion.xlsx', 'sample_fleets/billion.xlsx']))"
    )
    ran = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert ran.stdout.endswith("0 2\n") and "numba" in ran.stderr and "Traceback" not in ran.stderr


def test_on_windows_a_file_that_another_thread_has_open_is_waited_for(tmp_path, monkeypatch):
    refusals, replace = [PermissionError()] * 3, Path.replace

    def busy(draft, path):
        if refusals:
            raise refusals.pop()
        return replace(draft, path)

    monkeypatch.setattr(Path, "replace", busy)
    monkeypatch.setattr(sys, "platform", "win32")
    files.write_atomically(tmp_path / "match.json", b"kept")
    assert (tmp_path / "match.json").read_bytes() == b"kept"


def test_a_workbook_that_excel_has_locked_is_not_blamed_on_its_name(cli, fleet_file, monkeypatch):
    def locked(*_):
        raise PermissionError(13, "Permission denied")

    file = fleet_file([bare()])
    monkeypatch.setattr(Path, "open", locked)
    assert "open in Excel" in cli("check", file).err


@pytest.mark.parametrize("is_old", [True, False])
def test_an_old_console_gets_no_colour_codes(monkeypatch, capsys, is_old):
    monkeypatch.setattr("rich.console.detect_legacy_windows", lambda: is_old)
    monkeypatch.setattr(terminal, "_shows_colours", terminal._shows_colours.__wrapped__)
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    with monkeypatch.context() as windows:
        windows.setattr(sys, "platform", "win32")
        terminal.say(("LEGAL", GOOD))
    assert ("\x1b[" in capsys.readouterr().out) != is_old


@pytest.mark.parametrize("command", ["event new con", "event new NUL.tcs", "new aux.xlsx", "new com1/fleet.xlsx"])
def test_a_name_that_windows_reserves_is_refused(cli, tmp_path, command):
    ran = cli(*command.split())
    assert (ran.status, "for a device" in ran.err, list(tmp_path.iterdir())) == (2, True, [])


def test_the_launcher_goes_where_the_system_says_that_the_desktop_is(cli, tmp_path, monkeypatch):
    (desktop := tmp_path / "OneDrive - Club" / "Bureau").mkdir(parents=True)
    monkeypatch.setattr("tcs.cli.desk_commands.user_desktop_path", lambda: desktop)
    assert cli("shortcut").status == 0 and len(list(desktop.iterdir())) == 1


def test_a_cured_template_is_a_workbook(fleet_file, tmp_path):
    book = load_workbook(fleet_file([bare(Robots=2)]))
    book.template = True
    book.save(template := tmp_path / "fleet.xltx")
    verdict = tcs.check(template)
    copy = cured(tcs.read(template), template.read_bytes(), verdict.findings[0].offers[0].edits, verdict.scenario)
    (path := tmp_path / f"copy{copy.suffix}").write_bytes(copy.data)
    with zipfile.ZipFile(path) as archive:
        assert (copy.suffix, copy.lacks, b"template" in archive.read("[Content_Types].xml")) == (".xlsx", [], False)
