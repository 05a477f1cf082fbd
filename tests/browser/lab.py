"""Drives real JupyterLab in Chromium, as a student meets it.

with chromium() as browser, serve(folder) as server, Tab(browser, server) as tab:
    tab.open("lectures/01_knn.ipynb").run_all()
    tab.cell("explore_regions").get_by_role("slider").press("ArrowRight")
    assert tab.problems() == []
"""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path, PurePosixPath
from urllib.parse import quote, urlsplit

import psutil
import pytest
from playwright.sync_api import Error, expect, sync_playwright

PATIENCE = 180  # seconds; only a failing test waits this long
NOTEBOOK = "window.jupyterapp.shell.currentWidget"
ERROR_NOTICES = ".jp-Dialog, .jp-Notification-Toast-error, .jupyter-widgets-error-widget"
FORGET = f"""async () => {{
    const {{ kernel }} = {NOTEBOOK}.sessionContext.session;
    const code = "import ipywidgets; ipywidgets.Widget.close_all()\\n%reset -f";
    await kernel.requestExecute({{ code }}).done;
    return kernel.id;
}}"""
expect.set_options(timeout=30_000)


@contextmanager
def chromium():
    """Start the system's Chromium or Chrome, or else Playwright's. Skip the test if none is."""
    # The shell is the same engine without the browser's own windows, and starts far sooner.
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, names)), None)
    with sync_playwright() as playwright:
        try:
            browser = playwright.chromium.launch(executable_path=program)
        except Error as error:
            reason = (
                "The browser tests need Chromium. Install it, or run `playwright install "
                f"chromium`. ({error.message.splitlines()[0]})"
            )
            required = os.environ.get("EVALCOURSE_REQUIRE_BROWSER") == "1"
            (pytest.fail if required else pytest.skip)(reason)
        try:
            yield browser
        finally:
            browser.close()


@dataclass
class Server:
    folder: Path
    port: int
    token: str

    def url(self, path="", query=""):
        return f"http://127.0.0.1:{self.port}/{quote(path)}?token={self.token}{query}"

    def request(self, method, path):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=10)
        try:
            connection.request(method, path, headers={"Authorization": f"token {self.token}"})
            return connection.getresponse().status
        finally:
            connection.close()


@contextmanager
def serve(folder, *, command=None, classic=False):
    """Run `evalcourse lab` on a work folder, with Jupyter settings of its own.

    `command` replaces it and runs in `folder`, as in `[sys.executable, "-m", "jupyterlab"]`.
    With `classic`, that command starts Notebook 6.
    """
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        server = Server(folder, probe.getsockname()[1], secrets.token_hex(16))
    app = "NotebookApp" if classic else "ServerApp"
    arguments = [
        *(command or [sys.executable, "-m", "evalcourse", "lab", str(folder)]),
        "--no-browser",
        f"--port={server.port}",
        f"--{app}.ip=127.0.0.1",
        f"--{app}.port_retries=0",
        f"--{app}.allow_root=True",
        "--LabApp.expose_app_in_browser=True",
    ]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        places = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
        env = os.environ | {name: str(Path(home, name)) for name in places}
        env["JUPYTER_TOKEN"] = server.token
        log = Path(home, "server.log")
        with log.open("wb") as output:
            process = subprocess.Popen(
                arguments, cwd=folder, env=env, stdout=output, stderr=subprocess.STDOUT
            )
        try:
            _wait_until_serving(server, process, log)
            yield server
        finally:
            _stop(process)


def _wait_until_serving(server, process, log):
    deadline = time.monotonic() + PATIENCE
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(OSError):
            if server.request("GET", "/api/status") == 200:
                return
        time.sleep(0.2)
    raise RuntimeError(f"JupyterLab did not start:\n{log.read_text('utf-8', 'replace')}")


def _stop(process):
    if process.poll() is not None:
        return
    kernels = psutil.Process(process.pid).children(recursive=True)
    process.terminate()
    with suppress(subprocess.TimeoutExpired):
        process.wait(20)
    for leftover in (process, *kernels):
        with suppress(psutil.NoSuchProcess):
            leftover.kill()
    process.wait()


class Tab:
    """A browser tab on a 1280-pixel laptop screen. `page` is its Playwright page."""

    def __init__(self, browser, server):
        self.server = server
        self.page = browser.new_page(viewport={"width": 1280, "height": 800})
        self.page.set_default_timeout(PATIENCE * 1000)
        self._failed_requests = []
        self.page.on("response", self._note_failure)

    def __enter__(self):
        return self

    def __exit__(self, *_error):
        with suppress(Error):  # free the kernel, if a notebook is open
            self.page.evaluate(f"{NOTEBOOK}.sessionContext.shutdown()")
        self.page.close()

    def open(self, path=None):
        """Open a notebook, or with no path whatever JupyterLab opens first."""
        self.page.goto(self.server.url(f"lab/tree/{path}", "&reset") if path else self.server.url())
        return self.wait_for_notebook(path)

    def switch_to(self, path):
        """Close the open notebook and open another, in a fraction of the time that `open` takes.

        Within a folder the kernel stays: it forgets its variables and widgets, but not its imports.
        """
        if self.page.url == "about:blank":
            return self.open(path)
        kernel = {}
        if PurePosixPath(path).parent == PurePosixPath(self.path()).parent:
            kernel["kernel"] = {"id": self.page.evaluate(FORGET)}
        else:
            self.page.evaluate(f"{NOTEBOOK}.sessionContext.shutdown()")
        self.page.evaluate(f"{NOTEBOOK}.dispose()")  # closing would ask whether to save
        self._failed_requests.clear()
        self.command("docmanager:open", path=path, **kernel)
        return self.wait_for_notebook(path)

    def wait_for_notebook(self, path=None):
        self.page.wait_for_function(
            """path => {
                const panel = window.jupyterapp?.shell.currentWidget;
                const kernel = panel?.sessionContext?.session?.kernel;
                if (kernel?.connectionStatus !== "connected") return false;
                if (kernel.status === "unknown") kernel.requestKernelInfo();
                return kernel.status === "idle" && (!path || panel.context.path === path)
                    && !document.querySelector("#jupyterlab-splash");
            }""",
            arg=path,
            polling=200,
        )
        return self

    def path(self):
        return self.page.evaluate(f"{NOTEBOOK}.context.path")

    def command(self, name, **arguments):
        """Run one of JupyterLab's commands, such as "docmanager:save", and wait for it."""
        self.page.evaluate(
            """([name, args, seconds]) => Promise.race([
                window.jupyterapp.commands.execute(name, args).then(() => null),
                new Promise((_, fail) => setTimeout(fail, seconds * 1000, `${name} timed out`)),
            ])""",
            [name, arguments, PATIENCE],
        )

    def run_all(self):
        self.command("notebook:run-all-cells")
        return self

    def cells(self):
        """The open notebook's cells as they would be saved, by id."""
        return {cell["id"]: cell for cell in self.page.evaluate(f"{NOTEBOOK}.model.toJSON().cells")}

    def cell(self, cell_id):
        """Scroll to a cell and return its locator. JupyterLab may not draw cells out of view."""
        self.page.evaluate(
            f"""async id => {{
                const notebook = {NOTEBOOK}.content;
                const index = notebook.widgets.findIndex(cell => cell.model.id === id);
                if (index < 0) throw new Error(`No cell has the id ${{id}}`);
                notebook.activeCellIndex = index;
                notebook.deselectAll();
                await notebook.scrollToItem(index, "center");
                notebook.widgets[index].node.dataset.cellId = id;
            }}""",
            cell_id,
        )
        return self.page.locator(f'.jp-Cell[data-cell-id="{cell_id}"]')

    def type_into(self, cell_id, source):
        """Replace a cell's source, as pasting does: key by key, the editor would indent it."""
        self.cell(cell_id).locator(".cm-content").click()
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(source)

    def run(self, cell_id):
        """Run one cell and return the locator of its output."""
        cell = self.cell(cell_id)
        self.command("notebook:run-cell")
        return cell.locator(".jp-OutputArea")

    def use_dark_theme(self):
        self.command("apputils:change-theme", theme="JupyterLab Dark")
        self.page.wait_for_selector("body[data-jp-theme-light=false]", state="attached")
        self.page.wait_for_selector("#jupyterlab-splash", state="detached")

    def problems(self):
        """Dialogs, error notices, failed requests, and errors or warnings in the cells."""
        notices = self.page.locator(ERROR_NOTICES).all_inner_texts()
        cells = self.cells() if self.page.locator(".jp-NotebookPanel").count() else {}
        in_cells = [
            f"{cell_id}: {output.get('evalue') or output.get('text')}"
            for cell_id, cell in cells.items()
            for output in cell.get("outputs", [])
            if output["output_type"] == "error" or output.get("name") == "stderr"
        ]
        return notices + self._failed_requests + in_cells

    def _note_failure(self, response):
        if response.status >= 400:
            self._failed_requests.append(f"{response.status} {urlsplit(response.url).path}")
