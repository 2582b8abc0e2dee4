import threading

import pytest
from waitress import wasyncore

from tcs.desk.server import HOST, listen
from tests import chromium
from tests.desk.support import Client, desk_app

# Every control has a name, nothing is wider than a small laptop, and all text has a contrast of 4.5.
AUDIT = """() => {
  const faults = [];
  for (const c of document.querySelectorAll("input:not([type=hidden]), select, button, a")) {
    const name = c.ariaLabel || (c.labels?.length ? c.labels[0].textContent : c.matches("a, button") && c.textContent);
    if (!name?.trim()) faults.push(`no label: ${c.outerHTML}`);
  }
  if (document.documentElement.scrollWidth > innerWidth) faults.push("wider than the window");
  const light = (colour) => colour.match(/[\\d.]+/g).slice(0, 3).map((v) => v / 255)
    .map((v) => (v <= 0.03928 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4))
    .reduce((sum, v, i) => sum + v * [0.2126, 0.7152, 0.0722][i], 0.05);
  for (const e of document.querySelectorAll("body *:not(.counters *)")) {
    if (![...e.childNodes].some((n) => n.nodeType === 3 && n.data.trim()) || !e.checkVisibility()) continue;
    let back = e;
    while (getComputedStyle(back).backgroundColor === "rgba(0, 0, 0, 0)") back = back.parentElement;
    const pair = [getComputedStyle(e).color, getComputedStyle(back).backgroundColor].map(light);
    if (Math.max(...pair) / Math.min(...pair) < 4.5) faults.push(`faint: ${e.outerHTML.slice(0, 80)}`);
  }
  return faults;
}"""


class Server:
    """The desk as `tcs serve` runs it, in a thread. It keeps nothing in memory from one start to the next."""

    def __init__(self, folder):
        self.folder, self.port = folder, 0
        self.start()

    def start(self):
        self._app = desk_app(self.folder)
        self._server, self.port = listen(self._app, self.port)
        self.url = f"http://{HOST}:{self.port}/"
        self._thread = threading.Thread(target=self._server.run, daemon=True)
        self._thread.start()

    def stop(self):
        if self._thread.is_alive():
            self._app.extensions["desk"].jobs.stop_all()
            self._server.task_dispatcher.shutdown(cancel_pending=False, timeout=60)
            self._server.trigger.pull_trigger(lambda: wasyncore.close_all(self._server._map))
            self._thread.join()


@pytest.fixture
def server(tmp_path):
    yield (running := Server(tmp_path / "desk"))
    running.stop()


@pytest.fixture
def page(request):
    if not chromium.PATH:
        pytest.skip("chromium is not installed, so the desk was not tried in a browser")
    from playwright.sync_api import expect

    server = request.getfixturevalue("server")
    expect.set_options(timeout=30_000)
    with chromium.browser().new_context(viewport={"width": 1024, "height": 640}, base_url=server.url) as context:
        context.set_default_timeout(120_000)  # the first fight may wait for the engine to compile
        trouble = []
        context.on("weberror", lambda error: trouble.append(error.error))
        context.on("request", lambda sent: sent.url.startswith(server.url) or trouble.append(sent.url))
        opened = context.new_page()
        opened.on("dialog", lambda dialog: dialog.accept())
        yield opened
    assert trouble == []


@pytest.fixture
def audit():
    def check(page):
        page.wait_for_load_state()
        assert page.evaluate(AUDIT) == [], page.url

    return check


@pytest.fixture
def client(tmp_path):
    return Client(tmp_path / "desk")
