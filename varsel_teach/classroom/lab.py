"""Start JupyterLab on a working folder, in French."""

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from varsel_teach.resources import WELCOME

# French, no news, widgets' states sent with each save, and arrow keys left to their menus.
SETTINGS = Path(__file__).with_name("lab_settings")


def _serve(arguments: list[str]) -> None:
    if "JUPYTERHUB_SERVICE_URL" in os.environ:  # a hub started us, and does the authentication
        from jupyterhub.singleuser import main

        main(arguments)
    else:
        from jupyterlab.labapp import LabApp

        LabApp.launch_instance(argv=arguments)


def launch(folder: Path, jupyter_arguments: Sequence[str]) -> None:
    defaults = {
        "--ServerApp.root_dir": folder.resolve(),
        "--LabApp.default_url": f"/lab/tree/{WELCOME}.ipynb",
        "--ServerApp.default_url": f"/lab/tree/{WELCOME}.ipynb",  # the one that a hub reads
        "--LabApp.app_settings_dir": SETTINGS,
        "--ServerApp.contents_manager_class": "varsel_teach.classroom.contents.Contents",
    }
    # Jupyter refuses an option that is given twice.
    given = {argument.partition("=")[0] for argument in jupyter_arguments}
    options = [f"{name}={value}" for name, value in defaults.items() if name not in given]
    # On a new install, the kernels compile while the student reads the welcome page.
    command = [sys.executable, "-m", "varsel_teach.selection.warm_up"]
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as compiler:
        try:
            _serve([*options, *jupyter_arguments])
        finally:
            compiler.terminate()
