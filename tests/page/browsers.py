"""Chromium and Firefox behind one small interface. Each is offline, and is driven by scripts in the page."""

import base64
import json
import shutil
import time
from contextlib import contextmanager

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
CHROMIUM = shutil.which("chromium")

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
window.confirm = () => true;
"""


class Tab:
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
        self.run(_CATCH_DOWNLOADS)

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

    def pdf(self):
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

    def pdf(self):
        options = {
            "page": {"width": 21.0, "height": 29.7},
            "margin": dict.fromkeys(("top", "bottom", "left", "right"), 0),
        }
        return base64.b64decode(self.driver._send_message("WebDriver:Print", options, key="value"))


@contextmanager
def chromium(**options):
    """Gives a function that opens a tab. No tab may make a request, or meet an error in a script."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        context, trouble = browser.new_context(offline=True, **options), []
        context.on("weberror", lambda error: trouble.append(error.error))
        context.on("console", lambda said: said.type == "error" and trouble.append(said.text[:500]))
        is_inside = lambda url: url.startswith("data:") or url.partition("#")[0].endswith("/tcs.html")  # noqa: E731
        context.on("request", lambda sent: is_inside(sent.url) or trouble.append(sent.url))
        yield lambda: ChromiumTab(context)
        browser.close()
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
