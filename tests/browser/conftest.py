import pytest

from tests.browser.lab import Tab, chromium, serve


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    """`evalcourse lab` on a new work folder. It asks for the browser so as to skip without one."""
    with serve(tmp_path_factory.mktemp("work")) as server:
        yield server


@pytest.fixture(scope="module")
def tab(browser, server):
    with Tab(browser, server) as tab:
        yield tab
