"""The guides' installation commands, run as written in a clone. `uv run pytest -m install`.

They download packages and take minutes each, so the default run only checks that none is missing.
"""

import ast
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
import tomllib
from contextlib import contextmanager, suppress
from importlib.metadata import packages_distributions
from pathlib import Path
from urllib.request import urlopen

import pytest

import lancer
from tests.browser.support import chromium

ROOT = Path(__file__).parents[1]
PYTHONS = ("3.11", "3.15")
FROM_CLONE = {
    "launcher": ["python3 lancer.py"],
    "uv": ["uv run varsel lab"],
    "pip": ["pip install ."],
    "wheel": ["uv build --wheel", "pip install --find-links dist varsel-teach"],
    "git": ['pip install "git+file://$PWD"'],
}
OTHER_PYTHON = "uv run --python 3.14 varsel lab"
CONDA = ["conda env create -f environment.yml", "conda activate varsel"]
HUB = [
    "python3 -m venv /opt/varsel",
    "/opt/varsel/bin/pip install . jupyterhub",
    "npm install -g configurable-http-proxy",
    "/opt/varsel/bin/jupyterhub -f docs/jupyterhub_config.py",
]
CONTRIBUTING = [
    "uv run varsel build 6",
    'uv run pytest tests/course tests/exercises course/corriges -k "06_ or lesson_06"',
]
BENCHMARKS = "uv run --with nbgrader --with mlxtend --with distributed python -m benchmarks"
# Running these is running the tests.
SUITES = [
    "python3 lancer.py test",
    "uv run pytest -m with_office",
    "uv run pytest",
    "uv run pytest -m with_r",
    "uv run pytest -m install",
    "bash .ci/run",
]
SOLVE_LESSON = """
import sys, varsel_teach
from varsel_teach.classroom import build, notebooks
done = notebooks.execute(notebooks.solved_notebook(build.chosen_lessons([6])[0]))
text = str(done)
assert "est juste" in text and "pas encore" not in text and "stderr" not in text
print("%d.%d" % sys.version_info[:2], varsel_teach.__file__)
"""


def test_every_command_of_the_guides_is_run_somewhere():
    written = set()
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        text = page.read_text("utf-8")
        blocks = re.findall(r"```(?:sh|console)\n(.*?)```", text, re.DOTALL)
        written |= {line.partition(" #")[0].strip() for line in "".join(blocks).splitlines()}
        written |= set(re.findall(r"`((?:pip|conda|npm|uv) [^`…]+)`", text))
    here = {
        *sum(FROM_CLONE.values(), CONDA + HUB + CONTRIBUTING + SUITES),
        OTHER_PYTHON,
        BENCHMARKS,
    }
    assert {line for line in written if line and not line.startswith("varsel ")} == here


class Machine:
    """A clone, and a shell that knows nothing of the environment that runs the tests."""

    def __init__(self, folder):
        self.folder, self.clone = folder, folder / "clone"
        subprocess.run(["git", "clone", "-q", ROOT, self.clone], check=True)
        ours = str(ROOT / ".venv")
        self.env = {k: v for k, v in os.environ.items() if k not in ("VIRTUAL_ENV", "PYTHONPATH")}
        path = [part for part in self.env["PATH"].split(os.pathsep) if not part.startswith(ours)]
        self.env |= {
            "PATH": os.pathsep.join([str(folder / "env" / "bin"), *path]),
            "JUPYTER_CONFIG_DIR": str(folder / "jupyter"),
            "JUPYTER_TOKEN": "test",
            "CONDA_ENVS_PATH": str(folder / "envs"),
            "npm_config_prefix": str(folder / "env"),
        }

    def run(self, *lines, cwd=None):
        script = "\n".join(["set -e", *lines])
        done = subprocess.run(
            ["bash", "-c", script],
            cwd=cwd or self.clone,
            env=self.env,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, (done.stdout + done.stderr)[-3000:]
        return done.stdout

    def install_python(self, version):
        self.run(
            f"conda create -qy -p ../env -c conda-forge --override-channels python={version} pip"
        )
        # Or the guides' commands would install into the machine's own Python.
        assert self.run("command -v pip").strip() == str(self.folder / "env" / "bin" / "pip")

    def without_uv(self):
        folders = self.env["PATH"].split(os.pathsep)
        self.env["PATH"] = os.pathsep.join(f for f in folders if not shutil.which("uv", path=f))

    @contextmanager
    def serving(self, command):
        server = subprocess.Popen(
            ["bash", "-c", command], cwd=self.clone, env=self.env, start_new_session=True
        )
        try:
            yield server
        finally:
            with suppress(ProcessLookupError):
                os.killpg(server.pid, signal.SIGTERM)
            server.wait(60)

    def check_lab(self, command):
        port = free_port()
        options = f"{self.folder}/cours --no-browser --allow-root --ip=127.0.0.1 --port={port}"
        with self.serving(f"{command} {options}") as server:
            assert "Leçon 6" in page_of(server, port, "api/contents/06_pas_a_pas.ipynb?token=test")

    def check_lesson(self, python, version, home):
        (self.folder / "solve.py").write_text(SOLVE_LESSON, "utf-8")
        found, package = self.run(f"{python} solve.py", cwd=self.folder).split()
        assert found == version
        assert Path(package).is_relative_to(home)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def page_of(server, port, path):
    while server.poll() is None:
        with suppress(OSError), urlopen(f"http://127.0.0.1:{port}/{path}", timeout=30) as answer:
            return answer.read().decode("unicode_escape")
        time.sleep(1)
    pytest.fail("the server stopped")


@pytest.fixture
def machine(tmp_path):
    yield Machine(tmp_path)
    shutil.rmtree(tmp_path)  # a gigabyte each


@pytest.mark.install
@pytest.mark.parametrize("version", PYTHONS)
@pytest.mark.parametrize("route", FROM_CLONE)
def test_install_from_a_clone(machine, route, version):
    machine.install_python(version)
    if route in ("launcher", "uv"):
        machine.env["UV_PYTHON"] = str(machine.folder / "env" / "bin" / "python")
        machine.check_lab(FROM_CLONE[route][0].replace("lancer.py", "lancer.py lab"))
        machine.check_lesson("clone/.venv/bin/python", version, machine.clone)
    else:
        machine.run(*FROM_CLONE[route])
        machine.check_lab("varsel lab")
        machine.check_lesson("python", version, machine.folder / "env")


@pytest.mark.install
@pytest.mark.parametrize("version", ["3.11", "3.14"])  # conda-forge has no numba for 3.15
def test_install_with_conda(machine, version):
    recipe = machine.clone / "environment.yml"
    recipe.write_text(recipe.read_text().replace("python>=3.11", f"python={version}"))
    create, activate = CONDA
    machine.run(create)
    activated = f'eval "$(conda shell.bash hook)" && {activate} &&'
    machine.check_lab(f"{activated} varsel lab")
    machine.check_lesson(f"{activated} python", version, machine.folder / "envs")


@pytest.mark.install
def test_uv_can_be_given_another_python(machine):
    machine.install_python("3.14")  # on the PATH, so that uv need not download it
    machine.check_lab(OTHER_PYTHON)
    machine.check_lesson("clone/.venv/bin/python", "3.14", machine.clone)


@pytest.mark.install
def test_hub_serves_the_course(machine):
    *setup, start = (line.replace("/opt/varsel", f"{machine.folder}/env") for line in HUB)
    machine.run(*setup)
    port, hub, proxy = (f"http://127.0.0.1:{free_port()}" for _ in range(3))
    settings = machine.clone / "docs" / "jupyterhub_config.py"
    # No system account is created: anyone logs in, and gets a folder of the test's.
    settings.write_text(
        settings.read_text("utf-8").replace("/opt/varsel", f"{machine.folder}/env")
        + f"""
c.JupyterHub.authenticator_class, c.JupyterHub.spawner_class = "dummy", "simple"
c.SimpleLocalProcessSpawner.home_dir_template = "{machine.folder}/{{username}}"
c.Spawner.args = ["--allow-root"]
c.JupyterHub.bind_url, c.JupyterHub.hub_bind_url = "{port}", "{hub}"
c.ConfigurableHTTPProxy.api_url = "{proxy}"
""",
        "utf-8",
    )
    with machine.serving(start) as server, chromium() as browser:
        page_of(server, port.rpartition(":")[2], "hub/login")
        page = browser.new_page()
        page.set_default_timeout(180_000)
        page.goto(port)
        page.fill("#username_input", "etudiant")
        page.fill("#password_input", "x")
        page.click("#login_submit")
        page.get_by_role("heading", name="Bienvenue").wait_for()
    assert (machine.folder / "etudiant" / "cours-varsel" / "06_pas_a_pas.ipynb").exists()


@pytest.mark.install
def test_contributors_commands(machine):
    assert " passed" in machine.run(*CONTRIBUTING)
    assert machine.run("git status --porcelain -- course/*.ipynb") == ""


@pytest.mark.install
def test_benchmarks_agree_with_r(machine):
    table = machine.run(f"{BENCHMARKS} subsets scaling")
    assert "identique" in table
    assert "DIFFÉRENT" not in table


@pytest.mark.install
def test_launcher_needs_only_the_systems_managed_python(machine):
    assert list(Path("/usr/lib").glob("python3*/EXTERNALLY-MANAGED"))
    machine.without_uv()
    machine.check_lab("/usr/bin/python3 lancer.py lab")
    assert " passed" in machine.run("/usr/bin/python3 lancer.py test tests/test_writing.py")
    assert (machine.clone / ".uv" / "bin" / "uv").exists()
    assert machine.run("git status --porcelain") == ""


@pytest.mark.install
def test_the_lowest_versions_pass_the_tests(machine):
    machine.run(
        "uv venv -q --python 3.11",
        "uv pip install -q --resolution lowest-direct -e .",
        "uv pip install -q pytest pytest-xdist nbval openpyxl playwright",
        # Not the corrigés, whose outputs are those of the locked versions.
        ".venv/bin/pytest -q tests",
    )


@pytest.mark.install
@pytest.mark.parametrize(
    ("platform", "version"),
    [
        *((p, v) for p in ("windows", "aarch64-apple-darwin") for v in ("3.11", "3.14")),
        ("x86_64-apple-darwin", "3.12"),
    ],
)
def test_other_systems_need_no_compiler(machine, platform, version):
    target = f"--python-platform {platform} --python-version {version} --only-binary :all:"
    machine.run(
        "uv export -q --locked --no-emit-project -o locked.txt",
        f"uv pip install -q --dry-run --target nowhere {target} -r locked.txt",
        f"uv pip compile -q {target} pyproject.toml",
    )


def test_launcher_asks_for_a_python_that_has_wheels():
    assert lancer.python_options((3, 14), "darwin", "x86_64") == ["--python", "3.12"]
    assert lancer.python_options((3, 15), "win32", "AMD64") == ["--python", "3.14"]
    assert lancer.python_options((3, 14), "darwin", "arm64") == []


def test_dependencies_are_those_that_the_code_imports():
    imported = set()
    for path in [*ROOT.glob("varsel_teach/**/*.py"), *ROOT.glob("course/**/*.py")]:
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                imported.add((getattr(node, "module", None) or node.names[0].name).split(".")[0])
    homes = packages_distributions()
    imported -= {*sys.stdlib_module_names, "varsel_teach", "jupyterhub"}
    used = {homes[name][0].lower().replace("_", "-") for name in imported}
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    declared = {
        re.match(r"[\w-]+", line)[0].lower() for line in project["dependencies"] if ";" not in line
    }
    assets = {"jupyterlab-language-pack-fr-fr", "jupyterlab-slideshow", "sphinx-revealjs"}
    assert declared == used | assets


@pytest.mark.skipif(os.name != "posix", reason="pipes")
def test_a_closed_pipe_is_no_error(tmp_path):
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "varsel_teach", "progress", tmp_path]
    done = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, b"")


def test_kernels_compile_where_no_cache_can_be_written(monkeypatch):
    from numba.core.caching import CacheImpl

    from varsel_teach.models.kernels import kernel

    monkeypatch.setattr(CacheImpl, "_locator_classes", [])
    assert kernel(lambda value: value + 1)(1) == 2
