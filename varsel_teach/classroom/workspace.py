"""The student's working folder: lessons are copied in, and work is never overwritten."""

import json
from pathlib import Path
from typing import Any

from varsel_teach.errors import VarselError
from varsel_teach.resources import COURSE, DATASETS
from varsel_teach.writing import write_file

UPDATES = "nouvelles_versions"


def _version(notebook: Any) -> str:
    return str(notebook["metadata"]["varsel"]["version"])


def _is_outdated(copy: Path, lesson: Path) -> bool:
    try:
        return _version(json.loads(copy.read_bytes())) != _version(json.loads(lesson.read_bytes()))
    except (ValueError, KeyError, TypeError):  # damaged, or not from us: offer a clean one
        return True


def _copy_if_missing(original: Path, copy: Path) -> None:
    if not copy.exists():
        write_file(copy, original.read_bytes())  # not the permissions of a read-only install


def prepare(folder: Path) -> list[str]:
    """Copy the lessons and data that are missing; return what the student should be told."""
    if folder.resolve().is_relative_to(COURSE.resolve()):
        raise VarselError(
            f"« {folder} » contient les originaux du cours, qu'une mise à jour remplace : "
            "choisissez un autre dossier de travail."
        )
    folder.mkdir(0o700, parents=True, exist_ok=True)  # classmates may share the machine
    messages = []
    for lesson in sorted(COURSE.glob("*.ipynb")):
        copy = folder / lesson.name
        if copy.exists() and _is_outdated(copy, lesson):
            version = _version(json.loads(lesson.read_bytes()))[:6]
            copy = folder / UPDATES / f"{lesson.stem}_{version}.ipynb"
            messages.append(
                f"Une version plus récente de {lesson.name} existe. Votre fichier est intact ; "
                f"la nouvelle version est dans {copy.relative_to(folder)}."
            )
        _copy_if_missing(lesson, copy)
    # For the lessons' R code; the cards give each table's origin and licence.
    for original in [*DATASETS.glob("*.csv"), *DATASETS.glob("*.md")]:
        _copy_if_missing(original, folder / DATASETS.name / original.name)
    return messages
