"""Start JupyterLab on a working folder, in French."""

import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

SETTINGS = Path(__file__).with_name("lab_settings")


def launch(folder: Path, jupyter_arguments: Sequence[str]) -> None:
    from jupyterlab.labapp import LabApp

    defaults = {
        "--ServerApp.root_dir": folder.resolve(),
        "--LabApp.default_url": "/lab/tree/bienvenue.ipynb",
        "--LabApp.app_settings_dir": SETTINGS,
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
            LabApp.launch_instance(argv=[*options, *jupyter_arguments])
        finally:
            compiler.terminate()
