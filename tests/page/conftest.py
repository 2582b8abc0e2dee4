import logging
import shutil

import pytest

from tcs.support.files import write_atomically
from tests.page import browsers


@pytest.fixture(scope="session")
def page_file(tmp_path_factory, worker_id):
    """The page is built once, for all the processes that run tests."""
    if not (shutil.which("npm") and shutil.which("node")):
        pytest.skip("npm is not installed, so tcs.html was not built")
    from tcs.page.bundle import built_page

    folder = tmp_path_factory.getbasetemp()
    if not (path := (folder if worker_id == "master" else folder.parent) / "tcs.html").exists():
        write_atomically(path, built_page())
    return path


@pytest.fixture(scope="session")
def address(page_file):
    return page_file.as_uri()


@pytest.fixture(params=["chromium", "firefox", "webkit"])
def blank_tab(request, tmp_path, caplog):
    """A function that opens an empty tab of one browser."""
    caplog.set_level(logging.ERROR, "pdfminer.pdffont")  # WebKit's PDFs give no bounds for some fonts
    caplog.handler.setLevel(logging.NOTSET)
    is_installed = {"chromium": browsers.CHROMIUM, "firefox": browsers.FIREFOX, "webkit": browsers.WEBKIT}
    if not is_installed[request.param]:
        pytest.skip(f"{request.param} is not installed, so nothing was tried in it")
    started = browsers.chromium() if request.param == "chromium" else getattr(browsers, request.param)(tmp_path)
    with started as opener:
        yield opener


@pytest.fixture
def new_tab(address, blank_tab):
    """A function that opens the page in another tab of one browser."""

    def opened(part=""):
        (tab := blank_tab()).start(address + part)
        return tab

    return opened
