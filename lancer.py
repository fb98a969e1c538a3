"""Installe le cours dans ce dossier, puis le lance. Il suffit d'avoir Python et pip.

    python3 lancer.py             ouvre le cours
    python3 lancer.py test        lance les tests
    python3 lancer.py COMMANDE    lance varsel COMMANDE (liste : python3 lancer.py --help)

Sous Windows, écrivez py au lieu de python3.
"""

from __future__ import annotations  # an old Python can run this, and uv then fetches a newer one

import os
import platform
import shutil
import signal
import subprocess
import sys
from pathlib import Path

PROJECT = Path(__file__).resolve().parent
OWN_UV = PROJECT / ".uv"


def find_uv() -> str | None:
    return shutil.which("uv", path=str(OWN_UV / "bin")) or shutil.which("uv")


def install_uv() -> str:
    """With --target, pip accepts even a Python that the system manages."""
    print(
        "Première fois : installation de uv, puis du cours. Comptez quelques minutes.", flush=True
    )
    draft = OWN_UV / "draft"  # so that an interrupted download is never taken for uv
    shutil.rmtree(OWN_UV, ignore_errors=True)
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--target", str(draft), "uv"]
    if subprocess.call(pip, env={**os.environ, "PIP_USER": "0"}) == 0:
        (draft / "bin").rename(OWN_UV / "bin")
    if (uv := find_uv()) is None:
        sys.exit(
            "Erreur : pip n'a pas pu installer uv. Vérifiez votre connexion, que vous pouvez "
            "écrire dans ce dossier, et que pip est installé (Debian : paquet python3-pip)."
        )
    return uv


def python_options(version: tuple[int, ...], system: str, machine: str) -> list[str]:
    """Ask for another Python where this one would need a compiler."""
    if (system, machine) == ("darwin", "x86_64"):
        return ["--python", "3.12"]
    return ["--python", "3.14"] if version[:2] > (3, 14) else []


def main(words: list[str]) -> int:
    run = [find_uv() or install_uv(), "run", "--project", str(PROJECT)]
    if "UV_PYTHON" not in os.environ:
        run += python_options(sys.version_info[:2], sys.platform, platform.machine())
    if words[:1] == ["test"]:
        os.chdir(PROJECT)
        command = [*run, "pytest", *words[1:]]
    else:
        command = [*run, "varsel", *(words or ["lab"])]
    if os.name == "posix":
        os.execv(command[0], command)
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl + C is for Jupyter, which then stops
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
