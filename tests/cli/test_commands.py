import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tcs.cli import COMMANDS, check_command
from tests.support import SAMPLES, bare, write_fleet

EURISKO = SAMPLES / "eurisko.xlsx"
BATTLE = SAMPLES / "granite-damage.xlsx", SAMPLES / "rapier-damage.xlsx"


def python(code, *arguments, **environment):
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, check=False, env=os.environ | environment)


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help(cli, name):
    ran = cli(name, "--help")
    assert (ran.status, ran.out.startswith(f"Usage: tcs {name}")) == (0, True)


def test_the_1981_winner_is_legal_in_its_own_year(cli):
    ran = cli("check", EURISKO)
    assert (ran.status, ran.out.split()[0]) == (0, "LEGAL")
    for expected in ("189 of 200", "MCr998,642.479 claimed, against MCr990,471.107 computed", "K1344F3", "K931363"):
        assert expected in ran.out


def test_the_1981_winner_is_illegal_in_1982(cli):
    ran = cli("check", EURISKO, "--scenario", "1982")
    assert (ran.status, ran.out.split()[0]) == (1, "ILLEGAL")
    assert "269,610 t short" in ran.out


def test_a_folder_gets_one_table_and_the_worst_status(cli):
    folder = Path("entries")
    folder.mkdir()
    for name in ("eurisko", "mistakes"):
        shutil.copy(SAMPLES / f"{name}.xlsx", folder)
    assert cli("check", folder).status == 1
    for name in ("broken.xlsx", "~$eurisko.xlsx", ".hidden.xlsx", "readme.txt"):
        (folder / name).write_bytes(b"PK\x03\x04 and no more")
    ran = cli("check", folder)
    assert [line[:8].strip() for line in ran.out.splitlines()[1:5]] == ["NOT READ", "LEGAL", "ILLEGAL", ""]
    assert (ran.status, "different scenarios (1981 and 1982)" in ran.out, "broken.xlsx" in ran.err) == (2, True, True)
    assert [fleet["legal"] for fleet in cli("check", folder, "--json").json["fleets"]] == [None, True, False]


@pytest.mark.parametrize(
    "arguments",
    [("check", "missing.xlsx"), ("check", EURISKO, "--scenario", "1983"), ("score", EURISKO), ("check", "--bogus")],
)
def test_with_json_an_error_is_json_too(cli, arguments):
    ran = cli(*arguments, "--json")
    (fleet,) = ran.json["fleets"]
    assert (ran.status, fleet["legal"], fleet["findings"][0]["code"], ran.err) == (2, None, "input", "")


def test_show_gives_one_class(cli):
    lines = cli("show", EURISKO, "wasp").out.splitlines()
    assert lines[0].split() == ["IL-Wasp", "IL-A90ZZF2-J00000-00009-0", "MCr797.25", "1,000", "tons"]
    assert 'Did you mean "Wasp"?' in cli("show", EURISKO, "Wisp").err


def test_the_sample_battle(cli):
    ran = cli("score", *BATTLE)
    assert ran.out.splitlines()[0] == "Granite Compact wins. Lost: Granite Compact 10.52% against Rapier League 10.77%."
    assert cli("score", *BATTLE, "--conceded", "a", "--json").json["winner"] == "Rapier League"
    assert cli("score", BATTLE[0], "--automatic", "a").status == 2


def test_a_scenario_file_can_be_started_edited_and_shown(cli):
    cli("scenario", "new", "club.toml")
    path = Path("club.toml")
    path.write_text(path.read_text(encoding="utf-8").replace("# pilots = 200", "pilots = 50"), encoding="utf-8")
    assert "TL 13, 50 pilots" in cli("scenario", "show", "club.toml").out


def test_no_file_is_overwritten_unasked_and_no_input_at_all(cli):
    file = write_fleet(Path("fleet.xlsx"), [bare()])
    before = file.read_bytes()
    assert "--force" in cli("new", file).err
    assert "never changes one" in cli("damage", file, "-o", file, "--force").err
    Path("~$fleet.xlsx").touch()
    assert "open in Excel" in cli("new", file, "--force").err
    assert (file.read_bytes(), len(list(Path().iterdir()))) == (before, 2)


def test_watch_checks_again_at_each_save(cli, monkeypatch):
    file = write_fleet(Path("fleet.xlsx"), [bare(Robots=1)])
    steps = [lambda: file.write_bytes(b"PK\x03\x04"), *[list] * 3, lambda: write_fleet(file, [bare()]), *[list] * 3]

    def sleep(_):
        if not steps:
            raise KeyboardInterrupt
        steps.pop(0)()

    monkeypatch.setattr(check_command.time, "sleep", sleep)
    ran = cli("check", file, "--watch")
    assert [line.split()[0] for line in ran.out.splitlines() if "LEGAL" in line] == ["ILLEGAL", "LEGAL"]
    assert (ran.status, ran.err.count("is damaged")) == (0, 1)


def test_a_console_that_lacks_a_letter_still_gets_its_report(fleet_file):
    ran = python(
        "from tcs.cli import main; main()", "check", fleet_file([bare(Class="Заря")]), PYTHONIOENCODING="cp437"
    )
    assert (ran.returncode, ran.stdout[:5], ran.stderr) == (0, b"LEGAL", b"")


def test_checking_and_scoring_load_no_heavy_library():
    code = (
        "import sys; from tcs.cli import run; run(['check', sys.argv[1]]); run(['score', sys.argv[1]]);"
        "sys.exit(str({'weasyprint', 'pandas', 'flask', 'networkx'} & set(sys.modules)))"
    )
    assert python(code, BATTLE[0]).stderr.strip() == b"set()"


def test_without_pango_printing_gives_html_and_the_cure(tmp_path):
    (tmp_path / "weasyprint.py").write_text("print('a banner'); raise OSError('no pango')", encoding="utf-8")
    code = "from tcs.cli import main; main()"
    ran = python(
        code, "print", SAMPLES / "billion.xlsx", "-o", tmp_path / "out", PYTHONPATH=str(tmp_path), TCS_BROWSER=""
    )
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == [
        f"{name}.html" for name in ("counters", "designs", "records", "roster", "score")
    ]
    assert (ran.returncode, b"To get PDFs" in ran.stdout, b"banner" in ran.stdout) == (0, True, False)
