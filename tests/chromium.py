"""The one Chromium that a process's tests share. Each test has a context of its own, which is a clean profile."""

import shutil
from contextlib import ExitStack
from functools import cache

PATH = shutil.which("chromium")
running = ExitStack()


@cache
def browser():
    from playwright.sync_api import sync_playwright

    playwright = running.enter_context(sync_playwright())
    return running.enter_context(playwright.chromium.launch(executable_path=PATH))
