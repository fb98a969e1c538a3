"""All of a student's work as one zip file, to carry to another machine."""

import json
import os
import re
import zlib
from collections.abc import Iterator
from io import BytesIO
from itertools import count, takewhile
from pathlib import Path, PureWindowsPath
from unicodedata import normalize
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from varsel_teach.classroom.copies import existing_folder
from varsel_teach.classroom.revisions import covers, is_untouched, read_lesson
from varsel_teach.classroom.workspace import claim
from varsel_teach.errors import VarselError, counted, quoted
from varsel_teach.exercises.journal import JOURNAL_FILE, lesson_of, parse_lines
from varsel_teach.resources import COURSE, DATASETS
from varsel_teach.writing import write_file

ARCHIVE = "mon_travail.zip"
MANIFEST, FORMAT_VERSION = "varsel.json", 1
MAX_FILES, MAX_BYTES = 5_000, 500 * 10**6
_TOO_LARGE = f"plus de {MAX_FILES} fichiers ou de {MAX_BYTES // 10**6} Mo"


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name in ("__pycache__", "__MACOSX")


def _is_the_courses(name: str, content: bytes) -> bool:
    """What `varsel lab` puts back by itself."""
    if (COURSE / name).is_file() and name.endswith(".ipynb"):
        return bool((lesson := read_lesson(content)) and is_untouched(lesson))
    original = DATASETS.parent / name
    return original.parent == DATASETS and original.is_file() and original.read_bytes() == content


def _is_export(path: Path) -> bool:
    try:
        with ZipFile(path) as archive:
            return MANIFEST in archive.namelist()
    except (BadZipFile, OSError):
        return False


def _files(folder: Path) -> Iterator[Path]:
    total, rank = 0, count(1)
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not _is_hidden(name))
        for path in sorted(Path(parent, name) for name in names if not _is_hidden(name)):
            if path.is_file() and not (path.suffix == ".zip" and _is_export(path)):
                total += path.stat().st_size
                if next(rank) > MAX_FILES or total > MAX_BYTES:
                    raise VarselError(f"« {folder} » contient {_TOO_LARGE} : allégez-le d'abord.")
                yield path


def export_folder(target: Path, folder: Path) -> str:
    if target.is_dir():
        target /= ARCHIVE
    elif target.suffix != ".zip":
        target = target.with_name(f"{target.name}.zip")
    claim(folder)
    content = BytesIO()
    with ZipFile(content, "w", ZIP_DEFLATED) as archive:
        times = {}
        for path in list(_files(folder)):
            name, data = path.relative_to(folder).as_posix(), path.read_bytes()
            if name != MANIFEST and not _is_the_courses(name, data):
                archive.writestr(name, data)
                times[normalize("NFC", name)] = path.stat().st_mtime
        archive.writestr(MANIFEST, json.dumps({"format": FORMAT_VERSION, "times": times}))
        files = counted(len(archive.namelist()) - 2, "fichier")
    write_file(target, content.getvalue(), keep=True)
    return f"Votre journal et {files} sont dans {target}, tels qu'ils sont enregistrés."


def _unpacked(path: Path) -> tuple[dict[str, bytes], dict[str, float]]:
    """The files, and when each was last saved."""
    try:
        with ZipFile(path) as archive:
            members = [member for member in archive.infolist() if not member.is_dir()]
            if len(members) > MAX_FILES + 1 or sum(m.file_size for m in members) > 1.01 * MAX_BYTES:
                raise VarselError(f"« {path} » contient {_TOO_LARGE}.")
            files = {normalize("NFC", m.filename): archive.read(m) for m in members}
        manifest = json.loads(files.pop(MANIFEST))
        is_newer = manifest["format"] > FORMAT_VERSION
        times = {name: float(time) for name, time in dict(manifest.get("times", {})).items()}
    except VarselError:
        raise
    except (BadZipFile, zlib.error, EOFError, RuntimeError, KeyError, TypeError, ValueError):
        raise VarselError(f"« {path} » est abîmé, ou ne vient pas de varsel export.") from None
    if is_newer:
        raise VarselError(f"« {path} » vient d'une version plus récente de varsel-teach.")
    for name in files:
        if (place := PureWindowsPath(name)).anchor or ".." in place.parts:
            raise VarselError(f"« {path} » contient « {name} », qui sort du dossier de travail.")
    return {n: data for n, data in files.items() if not any(map(_is_hidden, Path(n).parts))}, times


def _adds_nothing(content: bytes, present: bytes, name: str) -> bool:
    if name.endswith(".ipynb") and all(pair := [read_lesson(present), read_lesson(content)]):
        return covers(*pair)
    return content == present


def _destination(folder: Path, name: str, content: bytes) -> Path | None:
    """None if the folder already has this work. A file gives way only to one that extends it."""
    path = folder / name
    base = path.with_stem(re.sub(r"(\.import-\d+)+$", "", path.stem))
    imports = (base.with_stem(f"{base.stem}.import-{rank}") for rank in count(1))
    versions = [*[base] * base.exists(), *takewhile(Path.exists, imports)]
    present = {version: version.read_bytes() for version in versions if version.is_file()}
    if any(_adds_nothing(content, mine, name) for mine in present.values()):
        return None
    for version, mine in present.items():
        if _is_the_courses(name, mine) or _adds_nothing(mine, content, name):
            return version
    return base.with_stem(f"{base.stem}.import-{len(versions)}") if base.exists() else base


def import_archive(archive: Path, folder: Path) -> str:
    files, times = _unpacked(archive)
    journal = claim(folder)
    records = journal.unknown(parse_lines(files.pop(JOURNAL_FILE, b"")))
    written, beside = 0, []
    for name, content in files.items():
        if path := _destination(folder, name, content):
            beside += [path.name] * (path.name != Path(name).name and not path.exists())
            write_file(path, content)
            if name in times:  # so that the latest work stays the latest
                os.utime(path, (times[name], times[name]))
            written += 1
    journal.append(records)
    resets = sorted({lesson_of(record) for record in records if "reset" in record})
    answers = counted(sum("reset" not in record for record in records), "réponse")
    lines = [f"Importé dans {folder} : {counted(written, 'fichier')} et {answers}."]
    if beside:
        lines.append(
            f"Vos fichiers d'ici diffèrent et sont gardés : l'import est dans {quoted(beside, 30)}."
        )
    if resets:
        lines.append(f"Leçons recommencées sur l'autre ordinateur : {quoted(resets, 30)}.")
    return " ".join(lines)


def export_work(path: str | Path | None = None, folder: str | Path | None = None) -> None:
    """Réunit tout votre travail enregistré dans un fichier, par défaut `mon_travail.zip`."""
    source = existing_folder(folder)
    print(export_folder(source if path is None else Path(path).expanduser(), source))


def import_work(path: str | Path = ARCHIVE, folder: str | Path | None = None) -> None:
    """Ajoute à votre dossier le travail d'un fichier exporté, sans rien écraser."""
    if not (archive := Path(path).expanduser()).is_file():
        raise VarselError(f"Le fichier « {path} » n'existe pas.")
    print(import_archive(archive, existing_folder(folder)))
