"""What the system refuses ends in words and a true exit status, and small files cost little."""

import errno
import os
import subprocess
import sys
import tempfile
import tracemalloc
from pathlib import Path

import pytest
from openpyxl import load_workbook

import tcs
from tcs.fleet import audit
from tcs.paper import documents
from tests.pdfs import needs_pango, texts
from tests.support import SAMPLES, bare, problems, repacked, ship_rows, write_fleet, write_sheets

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs sh")
GRANITE = SAMPLES / "granite.xlsx"
WRITERS = [
    ["new", "out.xlsx"],
    ["damage", GRANITE, "-o", "out.xlsx"],
    ["check", GRANITE, "--annotate", "out.xlsx"],
    ["event", "export", "e"],
]


@pytest.mark.parametrize("command", WRITERS, ids=lambda command: command[0])
def test_a_full_disk_is_named_and_leaves_nothing(cli, monkeypatch, command):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    cli("event", "new", "e")
    monkeypatch.setattr(tempfile, "_mkstemp_inner", full)
    monkeypatch.setattr(os, "fsync", full)
    ran = cli(*command)
    assert ran.status == 2 and ".xlsx: The file cannot be written (No space left on device). Free some" in ran.err
    assert [path.name for path in Path().rglob("*") if path.is_file()] == ["e.tcs"]


def shell(file, redirection, *options):
    script = f'"$0" -m tcs check "$@" {redirection}'
    return subprocess.run(["sh", "-c", script, sys.executable, file, *options], capture_output=True, text=True)


@posix
@pytest.mark.parametrize("options", [(), ("--json",)])
@pytest.mark.slow
def test_a_closed_output_leaves_the_status_true(options):
    reading, writing = os.pipe()
    os.close(reading)
    for file, status in ((GRANITE, 0), (SAMPLES / "mistakes.xlsx", 1)):
        command = [sys.executable, "-m", "tcs", "check", file, *options]
        for ran in (
            shell(file, ">&-", *options),
            subprocess.run(command, stdout=writing, stderr=subprocess.PIPE, text=True),
        ):
            assert (ran.returncode, ran.stderr) == (status, "")
    os.close(writing)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("options", [(), ("--json",)])
def test_a_full_output_is_reported(options):
    ran = shell(GRANITE, ">/dev/full", *options)
    assert (ran.returncode, ran.stderr.count("\n"), "report could not be written" in ran.stderr) == (2, 1, True)
    assert shell(GRANITE, ">/dev/full 2>&1", *options).returncode == 2


LONG = "x" * 300


@pytest.mark.parametrize(
    "command",
    [
        ["check", LONG],
        ["check", GRANITE, "--scenario", LONG],
        ["new", f"{LONG}.xlsx"],
        ["print", GRANITE, "--templates", LONG],
        ["odds", LONG, LONG, "--abstract"],
        ["event", "new", LONG],
        ["event", "status", LONG],
        ["serve", "--folder", LONG],
        ["shortcut", "-o", LONG],
    ],
    ids=lambda command: " ".join(str(word)[:9] for word in command),
)
def test_a_name_too_long_for_the_file_system(cli, command):
    ran = cli(*command)
    assert (ran.status, ran.err[:6]) == (2, "Error:")


def test_a_long_name_stops_no_batch(cli, fleet_file):
    ran = cli("check", fleet_file([bare()], Scenario="艦" * 100), LONG, GRANITE, "--json")
    assert [fleet["legal"] for fleet in ran.json["fleets"]] == [None, None, True]


@pytest.mark.parametrize("key", ["pilots", "budget_mcr", "name", "extends", "refuelling", "other"])
@pytest.mark.parametrize("value", ["0x" + "F" * 5000, "[{a = 0x" + "F" * 5000 + "}]"], ids=["number", "list"])
def test_an_enormous_number_in_a_scenario(cli, key, value):
    Path("s.toml").write_text(f"{key} = {value}", encoding="utf-8")
    assert "s.toml, line 1" in cli("scenario", "show", "s.toml").err


@pytest.mark.parametrize("line", ['name = "\\u001b[2J\\u009b"', '"\\u001b[2J" = 1', 'extends = "\\u001b[2J\\r"'])
def test_no_control_character_reaches_the_terminal(cli, line):
    Path("s.toml").write_text(line, encoding="utf-8")
    ran = cli("check", GRANITE, "--scenario", "s.toml")
    assert "[2J" in ran.out + ran.err and (ran.out + ran.err).replace("\n", "").isprintable()


@pytest.mark.parametrize("name", ["1982", " 1982.", "１９８２", "19\u200b82", "Billion"])
def test_other_rules_never_go_by_a_presets_bare_name(fleet_file, rules, name):
    file = fleet_file([bare()], Scenario=rules(name=name, pilots=9000).name)
    assert tcs.check(file).as_json()["scenario"].endswith(" (with other rules)")
    assert tcs.check(file, scenario=rules(name="1981", extends="1981")).scenario.name == "1981"


def test_a_libreoffice_lock_file_is_named_and_gives_way_to_force(cli):
    Path("f.xlsx").touch()
    Path(".~lock.f.xlsx#").touch()
    ran = cli("new", "f.xlsx", "--force")
    assert (ran.status, ".~lock.f.xlsx#" in ran.err, Path("f.xlsx").stat().st_size > 0) == (0, True, True)
    Path("~$f.xlsx").touch()
    assert "delete the lock file ~$f.xlsx" in cli("new", "f.xlsx", "--force").err


def test_a_copy_has_only_sheet_names_that_excel_allows(cli):
    names = ["'quoted'", "History", "a" * 40, "a" * 41, "🚀" * 20, "", "a/b", "Ships?"]
    path = write_sheets(
        Path("f.xlsx"), {"Ships": ship_rows([bare()]), **{f"S{n}_": [["x"]] for n in range(len(names))}}
    )
    for number, name in enumerate(names):
        repacked(path, lambda _, text, old=f'"S{number}_"', new=f'"{name}"': text.replace(old, new))
    cli("damage", path, "-o", "copy.xlsx")
    titles = load_workbook("copy.xlsx").sheetnames
    assert len({title.lower() for title in titles} - {"history"}) == len(titles) >= len(names) + 3
    assert all(0 < len(title.encode("utf-16-le")) <= 62 and title == title.strip("'") for title in titles)
    assert tcs.score("copy.xlsx").lost_percent == (0,)


@pytest.mark.parametrize(
    ("damage", "hits", "said"),
    [
        ([{"Ship": "Skiff " + ",".join(["1-99999"] * 600), "Status": "v"}], None, "listed twice"),
        (None, [{"Ship": "Skiff 1-100000", "Result": "Fuel-1"}] * 600, "500,000 results"),
        (None, [{"Ship": "Skiff 1-1000", "Result": "Fuel-1", "Turn": ",".join(["1-999"] * 5000)}], "500,000 results"),
        ([{"Ship": "é" * 30_000, "Status": "v"}] * 200, None, "read no further"),
    ],
    ids=["ranges", "hits", "turns", "long cells"],
)
@pytest.mark.slow
def test_a_small_file_takes_little_memory(fleet_file, damage, hits, said):
    path = fleet_file([bare(Count=100_000)], damage, hits)
    tracemalloc.start()
    found = problems(tcs.score, path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert said in found[-1][1] and peak < 60 * 2**20


@pytest.mark.parametrize("rider_tons", [50, 500])
@pytest.mark.parametrize("one_carrier", [False, True])
@pytest.mark.slow
def test_cures_for_riders_go_over_the_fleet_a_bounded_number_of_times(fleet_file, monkeypatch, rider_tons, one_carrier):
    riders = [bare(Class=f"R{n}x", Tons=rider_tons, Jump=None, Crew=0) for n in range(300)]
    carriers = [bare(Class=f"C{n}x", Tons=5000, Computer="4", Carries=f"1 R{n}x") for n in range(300)]
    if one_carrier:
        carriers = [bare(Tons=900_000, Computer="6", Carries=", ".join(rider["Class"] for rider in riders))]
    work, build = [], audit.build
    monkeypatch.setattr(audit, "build", lambda design, craft: work.append(1 + len(craft)) or build(design, craft))
    findings = tcs.check(fleet_file([*carriers, *riders])).findings
    assert next(finding for finding in findings if finding.code == "crew").edits
    assert sum(work) < 20_000


def test_a_fleet_at_the_hull_limit_gets_a_short_damage_sheet_and_no_paper(cli, fleet_file):
    path = fleet_file([bare(Count=100_000)])
    assert "one row a class" in cli("damage", path, "-o", "d.xlsx").out
    assert load_workbook("d.xlsx")["Damage"].max_row == 2
    assert "limited to 2,000 hulls" in cli("print", path).err
    many = fleet_file([bare(Class=f"C{n}x") for n in range(51)])
    assert "limited to 2,500 pairs" in cli("odds", many, many).err
    crowd = bare(Class="Crowd", Count=51, Tons=10_000, Laser_count=60)
    hurt = fleet_file([crowd], damage=[{"Ship": f"Crowd {n}", "Laser batteries lost": n} for n in range(1, 52)])
    assert "--as-built" in cli("odds", hurt, hurt).err and cli("odds", hurt, hurt, "--as-built").status == 0


@needs_pango
def test_very_long_names_are_shortened_on_paper_and_stay_distinct(cli):
    names = ["W" * 2000, "a b " * 500 + "1" + " c" * 50, "a b " * 500 + "2" + " c" * 50]
    write_fleet(Path("f.xlsx"), [bare(Class=name) for name in names], [], Name="<&>" * 900)
    cli("print", "f.xlsx", "-o", ".")
    cli("score", "f.xlsx", "-o", "result.pdf")
    assert [len(texts(Path(f"{name}.pdf"))) for name in ("counters", "records", "roster", "result")] == [1, 1, 1, 2]
    assert "c c (2)" in texts(Path("roster.pdf"))[0]


@needs_pango
def test_a_long_pdf_is_laid_out_in_volumes_whose_pages_run_on(cli, fleet_file, monkeypatch):
    monkeypatch.setattr(documents, "_PAGES_IN_A_VOLUME", 2)
    cli("print", fleet_file([bare(Class=name, Count=29) for name in ("Ant", "Bee", "Cat", "Dog")]), "-o", ".")
    pages = texts(Path("records.pdf"))
    assert [f"Page {number}" in page for number, page in enumerate(pages, 1)] == [True] * 4 and "Dog" in pages[3]
