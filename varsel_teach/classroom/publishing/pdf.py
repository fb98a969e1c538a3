"""Printing a page with the Chromium-based browser that the user already has."""

import os
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from varsel_teach.errors import VarselError
from varsel_teach.writing import write_file

BROWSERS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "microsoft-edge",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
)
QUIET_OPTIONS = (
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-sync",
    "--disable-component-update",
    "--no-first-run",
)


def find_browser() -> str | None:
    names = [os.environ["VARSEL_BROWSER"]] if "VARSEL_BROWSER" in os.environ else BROWSERS
    return next(filter(None, map(shutil.which, names)), None)


def print_pdf(html: str, target: Path) -> Path:
    if (browser := find_browser()) is None:
        raise VarselError(
            "Il faut Chrome, Chromium ou Edge pour produire un PDF. Installez-en un, ou donnez son "
            "chemin dans la variable d'environnement VARSEL_BROWSER."
        )
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        printed = Path(folder, "page.pdf")
        command = [browser, "--headless", *QUIET_OPTIONS, "--no-pdf-header-footer"]
        command += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
        command += [f"--user-data-dir={folder}", f"--print-to-pdf={printed}"]
        command.append(write_file(Path(folder, "page.html"), html).as_uri())
        try:
            subprocess.run(command, capture_output=True, timeout=180, check=True)
            content = printed.read_bytes()
        except (subprocess.SubprocessError, FileNotFoundError):
            raise VarselError(
                f"Le navigateur {browser} n'a pas pu imprimer {target.name}."
            ) from None
    return write_file(target, content)
