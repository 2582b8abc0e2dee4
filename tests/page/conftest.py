import shutil

import pytest

from tcs.support.files import write_atomically
from tests.page import browsers


@pytest.fixture(scope="session")
def address(tmp_path_factory, worker_id):
    """The page is built once, for all the processes that run tests."""
    if not (shutil.which("npm") and shutil.which("node")):
        pytest.skip("npm is not installed, so tcs.html was not built")
    from tcs.page.build import built_page

    folder = tmp_path_factory.getbasetemp()
    if not (path := (folder if worker_id == "master" else folder.parent) / "tcs.html").exists():
        write_atomically(path, built_page())
    return path.as_uri()


@pytest.fixture(params=["chromium", "firefox"])
def new_tab(request, address, tmp_path):
    """A function that opens the page in another tab of one browser."""
    is_chromium = request.param == "chromium"
    if not (browsers.CHROMIUM if is_chromium else browsers.FIREFOX):
        pytest.skip(f"{request.param} is not installed, so tcs.html was not tried in it")
    with browsers.chromium() if is_chromium else browsers.firefox(tmp_path) as blank_tab:

        def opened(part=""):
            (tab := blank_tab()).start(address + part)
            return tab

        yield opened
