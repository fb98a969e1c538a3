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


def add_output(parser: Any, default: str | None, meaning: str) -> None:
    text = f"{meaning} (par défaut {default})" if default else meaning
    parser.add_argument("-o", "--output", type=Path, default=default, metavar="SORTIE", help=text)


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


def export(arguments: Namespace) -> None:
    from varsel_teach.classroom.transfer import export_work

    export_work(arguments.output, arguments.folder)


def import_(arguments: Namespace) -> None:
    from varsel_teach.classroom.transfer import import_archive

    print(import_archive(arguments.archive, arguments.folder))


def reset(arguments: Namespace) -> None:
    from varsel_teach.classroom.workspace import reset_lesson

    reset_lesson(arguments.lesson, arguments.folder)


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
        description="Copie les leçons dans votre dossier de travail, sans écraser vos réponses, "
        "et ouvre JupyterLab. Les options qui suivent (--port=8890, --no-browser…) vont à Jupyter.",
    )
    add_folder(parser)
    parser.set_defaults(run=lab)

    parser = commands.add_parser("progress", help="montre ce que vous avez fait, et la suite")
    add_folder(parser)
    parser.set_defaults(run=progress)

    parser = commands.add_parser("export", help="réunit tout votre travail dans un fichier")
    add_folder(parser)
    add_output(parser, "mon_travail.zip", "le fichier à écrire")
    parser.set_defaults(run=export)

    parser = commands.add_parser("import", help="reprend un travail exporté, sans rien écraser")
    parser.add_argument("archive", type=Path, metavar="FICHIER", help="écrit par varsel export")
    add_folder(parser)
    parser.set_defaults(run=import_)

    parser = commands.add_parser("reset", help="recommence une leçon, en gardant l'ancien notebook")
    parser.add_argument("lesson", type=int, metavar="LEÇON", help="son numéro")
    add_folder(parser)
    parser.set_defaults(run=reset)

    parser = commands.add_parser("build", help="régénère les notebooks à partir de leurs sources")
    add_lessons(parser)
    parser.add_argument("--check", action="store_true", help="vérifie seulement qu'ils sont à jour")
    parser.set_defaults(run=build)
