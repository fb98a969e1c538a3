"""The commands that open and build the course."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from varsel_teach.errors import VarselError

DEFAULT_FOLDER = "~/cours-varsel"


def add_folder(parser: Any) -> None:
    parser.add_argument(
        "folder",
        nargs="?",
        default=DEFAULT_FOLDER,
        type=lambda text: Path(text).expanduser(),
        metavar="DOSSIER",
        help=f"votre dossier de travail (par défaut {DEFAULT_FOLDER})",
    )


def add_lessons(parser: Any) -> None:
    parser.add_argument(
        "lessons",
        nargs="*",
        type=int,
        metavar="LEÇON",
        help="numéros des leçons (par défaut, toutes)",
    )


def lab(arguments: Namespace) -> None:
    from varsel_teach.classroom.lab import launch
    from varsel_teach.classroom.progress import show_on_welcome_page
    from varsel_teach.classroom.workspace import prepare

    messages = prepare(arguments.folder)
    show_on_welcome_page(arguments.folder)
    print(f"Vos notebooks sont dans {arguments.folder}.", *messages, sep="\n", flush=True)
    launch(arguments.folder, arguments.jupyter)


def progress(arguments: Namespace) -> None:
    from varsel_teach.classroom.progress import progress as read_progress

    print(read_progress(arguments.folder))


def build(arguments: Namespace) -> None:
    from varsel_teach.classroom import build as builder

    if not arguments.check:
        print(*builder.build(arguments.lessons), sep="\n")
    elif stale := builder.stale(arguments.lessons):
        raise VarselError(f"À régénérer avec « varsel build » : {', '.join(map(str, stale))}.")
    else:
        print("Les notebooks correspondent à leurs sources.")


def register(commands: Any) -> None:
    parser = commands.add_parser(
        "lab",
        help="ouvre le cours dans JupyterLab",
        description="Copie les leçons dans votre dossier de travail, sans rien y écraser, et "
        "ouvre JupyterLab. Les options qui suivent (--port=8890, --no-browser…) vont à Jupyter.",
    )
    add_folder(parser)
    parser.set_defaults(run=lab)

    parser = commands.add_parser("progress", help="montre ce que vous avez fait, et la suite")
    add_folder(parser)
    parser.set_defaults(run=progress)

    parser = commands.add_parser("build", help="régénère les notebooks à partir de leurs sources")
    add_lessons(parser)
    parser.add_argument("--check", action="store_true", help="vérifie seulement qu'ils sont à jour")
    parser.set_defaults(run=build)
