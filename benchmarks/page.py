"""tcs.html in Chromium, opened from the disk."""

import itertools
import shutil
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from playwright.sync_api import sync_playwright

from benchmarks.fleets import ten_classes
from benchmarks.harness import SAMPLES, Row, Run, race, tcs
from tcs.page.bundle import built_page

MOST_MEGABYTES = 14
# From the keystroke until the new figures are shown and the change has been stored.
_KEYSTROKE = """(armor) => new Promise((resolve) => {
  const [control, saved] = ["1 Armor added", "saved"].map((id) => document.getElementById(id));
  const start = performance.now();
  new MutationObserver(() => saved.textContent === "Saved" && resolve(performance.now() - start))
    .observe(saved, { childList: true });
  control.value = armor;
  control.dispatchEvent(new Event("input", { bubbles: true }));
})"""


def peak_megabytes(browser: Any) -> float:
    """Of the tab's process, which holds its worker too. 0 where the system does not say."""
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    files = [Path(f"/proc/{each['id']}/status") for each in processes if each["type"] == "renderer"]
    lines = [line for file in files if file.exists() for line in file.read_text(encoding="ascii").splitlines()]
    return max((int(line.split()[1]) / 1024 for line in lines if line.startswith("VmHWM")), default=0)


def page(folder: Path) -> Iterator[Row]:
    (file := folder / "tcs.html").write_bytes(data := built_page())
    if len(data) > MOST_MEGABYTES * 10**6:
        raise RuntimeError(f"tcs.html is {len(data):,} bytes, which is over {MOST_MEGABYTES} MB.")
    eurisko, ten = SAMPLES / "eurisko.xlsx", ten_classes(folder / "ten.xlsx", 20)
    with sync_playwright() as playwright:

        def first_verdict() -> Run:
            with playwright.chromium.launch(executable_path=shutil.which("chromium")) as browser:
                tab, start = browser.new_page(), time.perf_counter()
                tab.goto(file.as_uri())
                tab.locator("input[type=file]").set_input_files(eurisko)
                tab.locator(".stamp").wait_for()
                return Run(time.perf_counter() - start, peak_megabytes(browser))

        what = f"tcs.html, of {len(data) / 1e6:.1f} MB, from opening to Eurisko's verdict / `tcs check`"
        yield Row(what, *race(first_verdict, tcs("check", eurisko), 5), 20, 600)

        with playwright.chromium.launch(executable_path=shutil.which("chromium")) as browser:
            (tab := browser.new_page()).goto(f"{file.as_uri()}#/design")
            tab.locator("input[type=file]").set_input_files(ten)
            tab.get_by_role("button", name="Open it").click()
            tab.locator("#threats").wait_for()
            armors = itertools.cycle(range(12))

            def keystroke() -> Run:
                return Run(tab.evaluate(_KEYSTROKE, str(next(armors))) / 1000, peak_megabytes(browser))

            times = race(keystroke, tcs("check", ten, statuses=(0, 1)))
        yield Row("A keystroke in its designer, in an illegal ten-class fleet / `tcs check`", *times, 0.5, 600)
