"""The copies in a folder or in Moodle's zip. An archive is read in memory, never extracted."""

import re
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from hashlib import sha256
from itertools import islice
from pathlib import Path
from typing import IO, Any
from unicodedata import normalize
from zipfile import BadZipFile, ZipFile

from varsel_teach.errors import VarselError, quoted
from varsel_teach.exercises.verbal import fold

MAX_FILES = 5_000
MAX_COPY_BYTES = 25 * 10**6
MAX_ARCHIVE_BYTES = 2 * 10**9  # once decompressed
_UNREADABLE = (OSError, BadZipFile, zlib.error, EOFError, RuntimeError)
_MOODLE = re.compile(r"(.*?)(?:_(\d+))?_assignsubmission_[a-z]+")


@dataclass(frozen=True)
class File:
    parts: tuple[str, ...]
    open: Callable[[], IO[Any]]


@dataclass(frozen=True)
class Submission:
    name: str
    participant: str  # Moodle's number for the student or their group; not the student number
    files: list[File]
    digest: str = ""  # of the files' contents

    @property
    def label(self) -> str:
        return f"{self.name} ({self.participant})" if self.participant else self.name

    def notebook(self) -> bytes:
        notebooks = [file for file in self.files if file.parts[-1].lower().endswith(".ipynb")]
        if not notebooks:
            raise VarselError(
                f"Aucun notebook .ipynb parmi {quoted(f.parts[-1] for f in self.files)}."
            )
        content = _read(notebooks[0])
        if any(_read(other) != content for other in notebooks[1:]):
            raise VarselError(
                f"Plusieurs notebooks différents : {quoted(f.parts[-1] for f in notebooks)}."
            )
        return content


def _read(file: File) -> bytes:
    try:
        with file.open() as stream:
            content = stream.read(MAX_COPY_BYTES + 1)
    except _UNREADABLE:
        raise VarselError("Le fichier est illisible, abîmé ou chiffré.") from None
    if len(content) > MAX_COPY_BYTES:
        raise VarselError(f"Le notebook dépasse la limite de {MAX_COPY_BYTES // 10**6} Mo.")
    return content


def _digest(files: list[File]) -> str:
    digests = set()
    for file in files:
        with suppress(*_UNREADABLE), file.open() as stream:
            digests.add(sha256(stream.read(MAX_COPY_BYTES)).digest())
    return sha256(b"".join(sorted(digests))).hexdigest()


def _group(files: list[File]) -> list[Submission]:
    if len(files) > MAX_FILES:
        raise VarselError(f"Il y a plus de {MAX_FILES} fichiers : ce n'est pas un lot de copies.")
    hidden = re.compile(r"\.(?!\.$)|__MACOSX$|Thumbs\.db$|desktop\.ini$")
    files = [file for file in files if not any(map(hidden.match, file.parts))]
    # Zipping a folder of copies wraps them all in that folder.
    wrapped = len({file.parts[0] for file in files}) == 1 and all(len(f.parts) > 1 for f in files)
    groups = defaultdict(list)
    names: dict[str, str] = {}  # one for each of Moodle's numbers
    for file in files:
        moodle = next(filter(None, map(_MOODLE.match, file.parts)), None)
        name, participant = moodle.groups("") if moodle else (file.parts[wrapped], "")
        name = normalize("NFC", name)  # macOS writes accents apart from their letters
        groups[names.setdefault(participant or name, name), participant].append(file)
    if not groups:
        raise VarselError("Il n'y a aucune copie à cet endroit.")
    return [
        Submission(name, participant, group, _digest(group))
        for (name, participant), group in sorted(
            groups.items(), key=lambda item: (fold(item[0][0]), item[0])
        )
    ]


@contextmanager
def open_submissions(path: Path, output: Path) -> Iterator[list[Submission]]:
    """`output` is where marks go: if it lies among the copies, it is not one of them."""
    if path.is_dir() or path.suffix == ".ipynb":
        root, found = (
            (path, islice(path.rglob("*"), 3 * MAX_FILES))
            if path.is_dir()
            else (path.parent, [path])
        )
        paths = [
            p for p in found if p.is_file() and not p.resolve().is_relative_to(output.resolve())
        ]
        yield _group([File(p.relative_to(root).parts, partial(p.open, "rb")) for p in paths])
        return
    try:
        archive = ZipFile(path)
    except BadZipFile:
        raise VarselError(f"« {path} » n'est ni un dossier, ni une archive zip lisible.") from None
    with archive:
        members = [member for member in archive.infolist() if not member.is_dir()]
        if sum(member.file_size for member in members) > MAX_ARCHIVE_BYTES:
            raise VarselError(
                f"L'archive dépasse {MAX_ARCHIVE_BYTES // 10**9} Go une fois décompressée."
            )
        yield _group(
            [File(tuple(re.split(r"[/\\]", m.filename)), partial(archive.open, m)) for m in members]
        )
