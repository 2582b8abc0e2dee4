"""Chromium, Firefox and WebKit behind one small interface. Each is driven by scripts in the page."""

import base64
import json
import os
import select
import shutil
import signal
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from tcs.paper.style import PAPERS
from tests import chromium as shared_chromium

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
CHROMIUM = shared_chromium.PATH
WEBKIT = shutil.which("xvfb-run") and any(Path("/usr/lib").glob("*/girepository-1.0/WebKit2-4.1.typelib"))

# marionette_driver uses old modules, and leaves its sockets and logs for the garbage collector.
OLD_DRIVER = pytest.mark.filterwarnings(
    "ignore::DeprecationWarning", "ignore::ResourceWarning", "ignore::pytest.PytestUnraisableExceptionWarning"
)

_HELPERS = """
const shown = (selector) => [...document.querySelectorAll(selector)].filter((each) => each.checkVisibility());
const named = (selector, name) => shown(selector).find((each) => (each.ariaLabel ?? each.textContent).trim() === name);
"""
# A download is kept in the page, where the test can read it.
_CATCH_DOWNLOADS = """
window.downloads ??= [];
const [address, click] = [URL.createObjectURL, HTMLElement.prototype.click];
URL.createObjectURL = (blob) => { window.lastBlob = blob; return address(blob); };
HTMLAnchorElement.prototype.click = function () {
  if (!this.download) return click.call(this);
  const reader = new FileReader();
  reader.onload = () => downloads.push([this.download, reader.result.split(",")[1]]);
  reader.readAsDataURL(lastBlob);
};
"""


class Tab:
    on_start = _CATCH_DOWNLOADS

    def run(self, body):
        """The result of a function's body, which may use `shown` and `named`."""
        raise NotImplementedError

    def until(self, expression, seconds=90):
        deadline = time.monotonic() + seconds
        while not (found := self.run(f"return {expression};")):
            assert time.monotonic() < deadline, f"Never true: {expression}\n{self.text()[:1500]}"
            time.sleep(0.02)
        return found

    def settled(self):
        self.until("shown('.about-the-file, #print').length && document.getElementById('waiting').hidden")

    def start(self, url):
        self.visit(url)
        self.settled()
        self.run("window.confirm = () => true;" + self.on_start)

    def reload(self):
        self.start(None)

    def text(self, selector="body"):
        return self.run(f"return shown({json.dumps(selector)}).map((each) => each.innerText).join(' ');")

    def shows(self, selector, words):
        self.until(f"shown({json.dumps(selector)}).some((each) => each.textContent.includes({json.dumps(words)}))")

    def press(self, name):
        control = f"named('a, button', {json.dumps(name)})"
        self.until(f"Boolean({control})")
        self.run(f"{control}.click();")
        self.settled()

    def fill(self, selector, text):
        self.run(f"""
            const control = document.querySelector({json.dumps(selector)});
            control.focus();
            control.value = {json.dumps(text)};
            for (const name of ["input", "change"]) control.dispatchEvent(new Event(name, {{ bubbles: true }}));
            control.blur();""")

    def drop(self, path, selector="input[type=file]"):
        self.run(f"""
            const [files, box] = [new DataTransfer(), document.querySelector({json.dumps(selector)})];
            const text = atob("{base64.b64encode(path.read_bytes()).decode()}");
            const bytes = Uint8Array.from(text, (letter) => letter.charCodeAt(0));
            files.items.add(new File([bytes], {json.dumps(path.name)}));
            box.files = files.files;
            box.dispatchEvent(new Event("change", {{ bubbles: true }}));""")
        self.settled()

    def download(self, name, folder):
        self.press(name)
        file, text = self.until("downloads.pop()")
        (path := folder / file).write_bytes(base64.b64decode(text))
        return path


class ChromiumTab(Tab):
    def __init__(self, context):
        self.page = context.new_page()

    def visit(self, url):
        self.page.goto(url) if url else self.page.reload()

    def run(self, body):
        return self.page.evaluate(f"() => {{ {_HELPERS} {body} }}")

    def pdf(self, paper="a4"):
        return self.page.pdf(prefer_css_page_size=True)


class FirefoxTab(Tab):
    def __init__(self, driver):
        self._driver, self._handle = driver, driver.open(type="window")["handle"]

    @property
    def driver(self):
        if self._driver.window != self._handle:
            self._driver.switch_to_window(self._handle)
        return self._driver

    def visit(self, url):
        self.driver.navigate(url) if url else self.driver.refresh()

    def run(self, body):
        return self.driver.execute_script(_HELPERS + body, sandbox=None)

    def pdf(self, paper="a4"):
        width, height = PAPERS[paper]
        options = {"page": {"width": width / 10, "height": height / 10}}
        return base64.b64decode(self.driver._send_message("WebDriver:Print", options, key="value"))


class WebKitTab(Tab):
    on_start = ""

    def __init__(self, call, folder, size, user_agent):
        self._call, self._folder, self._number = call, folder, call("open", *size, user_agent)

    def visit(self, url):
        self._call("visit", self._number, url)

    def run(self, body):
        return self._call("run", self._number, _HELPERS + body)

    def drop(self, path, selector="input[type=file]"):
        """By the real file chooser, since WebKit reads such a file in another way than one that a script has made."""
        self._call("choose", [str(path)])
        self.run(f"""
            const box = document.querySelector({json.dumps(selector)});
            await new Promise((resume) => {{ box.addEventListener("change", resume); box.click(); }});""")
        self.settled()

    def download(self, name, folder):
        """A real download."""
        downloads = self._folder / "downloads"
        self.press(name)
        deadline = time.monotonic() + 90
        while not (files := list(downloads.iterdir())):
            assert time.monotonic() < deadline, f"{name} downloaded nothing"
            time.sleep(0.02)
        return files[0].replace(folder / files[0].name)

    def pdf(self, paper="a4"):
        self._call("print", self._number, paper, str(self._folder / "printed.pdf"))
        return (self._folder / "printed.pdf").read_bytes()


def _is_inside(request):
    return request.url.startswith("data:") or (request.url.startswith("file:") and request.is_navigation_request())


@contextmanager
def chromium(**options):
    """Gives a function that opens a tab. No tab may make a request, or meet an error in a script."""
    trouble = []
    with shared_chromium.browser().new_context(offline=True, **options) as context:
        context.on("weberror", lambda error: trouble.append(error.error))
        context.on("console", lambda said: said.type == "error" and trouble.append(said.text[:500]))
        context.on("request", lambda sent: _is_inside(sent) or trouble.append(sent.url))
        yield lambda: ChromiumTab(context)
    assert trouble == []


@contextmanager
def firefox(folder):
    from marionette_driver.marionette import Marionette

    driver = Marionette(bin=FIREFOX, headless=True, port=0, gecko_log=str(folder / "gecko.log"), workspace=str(folder))
    try:
        driver.start_session()
        driver.set_prefs({"network.offline-mirrors-connectivity": False, "network.dns.disabled": True})
        yield lambda: FirefoxTab(driver)
    finally:
        driver.quit(in_app=False, clean=True)
        driver.cleanup()


@contextmanager
def webkit(folder):
    """Safari's engine, on a screen that nobody sees."""
    profile = folder / "webkit"
    (profile / "downloads").mkdir(parents=True, exist_ok=True)
    command = ["xvfb-run", "-a", "/usr/bin/python3", Path(__file__).with_name("webkit_windows.py"), profile]
    settings = {"GTK_PRINT_BACKENDS": "file", "LC_ALL": "C.UTF-8", "NO_AT_BRIDGE": "1", "GSETTINGS_BACKEND": "memory"}
    settings["WEBKIT_DISABLE_COMPOSITING_MODE"] = "1"  # there is no graphics card
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(command, env=os.environ | settings, start_new_session=True, **pipes) as process:

        def call(*words):
            print(json.dumps(words), file=process.stdin, flush=True)
            assert select.select([process.stdout], [], [], 180)[0], f"WebKit did not answer {words[0]}"
            answer = json.loads(process.stdout.readline())
            assert not answer["fault"], answer["fault"]
            return answer["value"]

        try:
            yield lambda size=(1280, 900), user_agent=None: WebKitTab(call, profile, size, user_agent)
        finally:
            process.stdin.close()
            try:
                process.wait(20)
            except subprocess.TimeoutExpired:
                os.killpg(process.pid, signal.SIGKILL)
