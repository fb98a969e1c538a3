"""A real `varsel lab` on loopback, and Chromium."""

import os
import secrets
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.error import URLError
from urllib.request import urlopen

from varsel_teach.classroom.publishing.pdf import QUIET_OPTIONS, find_browser

CHROMIUM = find_browser()


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET_OPTIONS)
        yield browser
        browser.close()


@contextmanager
def running_lab(folder: Path, *arguments):
    """Yields the server's address and token. Jupyter's own state stays beside `folder`."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    token, address = secrets.token_hex(8), f"http://127.0.0.1:{port}"
    state = folder.with_name(folder.name + "-jupyter")
    environment = os.environ | {"JUPYTER_TOKEN": token, "JUPYTER_CONFIG_DIR": str(state)}
    command = [sys.executable, "-m", "varsel_teach", "lab", str(folder), "--no-browser"]
    command += ["--port", str(port), "--ip=127.0.0.1", "--allow-root", "--expose-app-in-browser"]
    server = subprocess.Popen([*command, *arguments], env=environment, stderr=subprocess.DEVNULL)
    try:
        for _ in range(600):
            try:
                urlopen(f"{address}/api", timeout=5).close()
                break
            except (URLError, TimeoutError):
                assert server.poll() is None, "varsel lab stopped"
                time.sleep(0.1)
        yield address, token
    finally:
        server.terminate()
        server.wait(60)


def run_notebook(page):
    """Run every cell of the open notebook, and wait for the last."""
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status "
        "=== 'idle'",
        timeout=120_000,
    )
    page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")


def scroll_to(page, source):
    """JupyterLab only draws the cells in view."""
    page.evaluate(
        """async source => {
            const notebook = jupyterapp.shell.currentWidget.content;
            notebook.activeCellIndex = notebook.widgets.findIndex(
                ({model}) => model.type === 'code' && model.sharedModel.source.includes(source));
            await notebook.scrollToItem(notebook.activeCellIndex, 'start');
        }""",
        source,
    )
    return page.locator(".jp-CodeCell.jp-mod-active")
