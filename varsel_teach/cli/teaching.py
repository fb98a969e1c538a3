"""The instructor's commands."""

import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

from varsel_teach.cli.course import add_lessons, add_output
from varsel_teach.errors import require_between, require_integer
from varsel_teach.writing import write_file


def slides(arguments: Namespace) -> None:
    from varsel_teach.classroom.build import chosen_lessons
    from varsel_teach.classroom.publishing.pdf import print_pdf
    from varsel_teach.classroom.publishing.slides import deck

    for source in chosen_lessons(arguments.lessons):
        path = write_file(arguments.output / f"{source.stem}.html", deck(source))
        print(path)
        if arguments.pdf:
            print(print_pdf(deck(source, printed=True), path.with_suffix(".pdf")))


def site(arguments: Namespace) -> None:
    from varsel_teach.classroom.publishing.site import write_site

    print(write_site(arguments.output))


def quiz(arguments: Namespace) -> None:
    from varsel_teach.classroom.build import chosen_lessons
    from varsel_teach.classroom.publishing.moodle_quiz import moodle_xml

    print(write_file(arguments.output, moodle_xml(chosen_lessons(arguments.lessons)), keep=True))


def assign(arguments: Namespace) -> None:
    from varsel_teach.classroom.handout import checked_handout
    from varsel_teach.classroom.homework import Homework, shipped
    from varsel_teach.classroom.notebooks import to_text

    if arguments.assignment is None:
        print("Devoirs fournis :", *shipped(), sep="\n  ")
        return
    homework = Homework.find(arguments.assignment)
    target = arguments.output or Path(f"{homework.path.stem}.ipynb")
    target = target if target.suffix == ".ipynb" else target / f"{homework.path.stem}.ipynb"
    print(write_file(target, to_text(checked_handout(homework)), keep=True))
    print(
        f"Sujet : {homework.description}. Gardez cette source pour la correction.", file=sys.stderr
    )


def grade(arguments: Namespace) -> None:
    from varsel_teach.classroom.grading.rerun import Limits
    from varsel_teach.classroom.grading.workflow import grade_class

    limits = Limits(
        require_between("--timeout", arguments.timeout, 1, 86_400),
        require_between("--memory", arguments.memory, 100, 10**6),
        require_integer("--jobs", arguments.jobs),
    )
    messages = grade_class(
        arguments.copies,
        arguments.output or Path(f"notes-{arguments.copies.resolve().stem}"),
        arguments.assignment,
        arguments.worksheet,
        arguments.accept,
        limits if arguments.rerun else None,
    )
    print(*messages, sep="\n")


def _register_grade(commands: Any) -> None:
    parser = commands.add_parser(
        "grade",
        help="corrige des copies",
        description=(
            "Compare les réponses enregistrées dans chaque copie à celles de votre solution. "
            "Sans --run, aucun code d'étudiant n'est exécuté."
        ),
    )
    add = parser.add_argument
    add("copies", type=Path, metavar="COPIES", help="un dossier, ou l'archive zip de Moodle")
    add("--assignment", metavar="SUJET", help="la source .py du devoir (inutile s'il est fourni)")
    add("--worksheet", type=Path, metavar="CSV", help="le formulaire d'évaluation de Moodle")
    add(
        "--accept",
        action="append",
        default=[],
        metavar="VERSION",
        help="corrige aussi les copies de cette version du sujet, si vous l'avez modifié depuis",
    )
    add_output(parser, None, "le dossier des résultats (par défaut notes-COPIES)")
    add(
        "--run",
        dest="rerun",
        action="store_true",
        help=(
            "réexécute les copies. ATTENTION : le code des étudiants tourne alors avec vos "
            "droits, et peut lire ou modifier vos fichiers"
        ),
    )
    add("--timeout", type=float, default=120, metavar="S", help="secondes par copie (120)")
    add("--memory", type=float, default=2000, metavar="MO", help="mémoire par copie, en Mo (2000)")
    add("--jobs", type=int, default=2, metavar="N", help="copies exécutées à la fois (2)")
    parser.set_defaults(run=grade)


def register(commands: Any) -> None:
    parser = commands.add_parser("slides", help="écrit les diaporamas, lisibles hors ligne")
    add_lessons(parser)
    add_output(parser, "diaporamas", "le dossier à remplir")
    parser.add_argument("--pdf", action="store_true", help="les imprime aussi, avec chaque étape")
    parser.set_defaults(run=slides)

    parser = commands.add_parser("site", help="écrit le cours sous forme de site statique")
    add_output(parser, "site", "le dossier à remplir")
    parser.set_defaults(run=site)

    parser = commands.add_parser("quiz", help="exporte les quiz au format XML de Moodle")
    add_lessons(parser)
    add_output(parser, "quiz.xml", "le fichier à écrire")
    parser.set_defaults(run=quiz)

    parser = commands.add_parser("assign", help="écrit le notebook d'un devoir, sans les solutions")
    parser.add_argument(
        "assignment",
        nargs="?",
        metavar="SUJET",
        help="un devoir fourni, ou votre source .py ; sans SUJET, liste les devoirs fournis",
    )
    add_output(parser, None, "le notebook à écrire (par défaut SUJET.ipynb)")
    parser.set_defaults(run=assign)
    _register_grade(commands)
