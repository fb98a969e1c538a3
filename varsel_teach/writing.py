"""The one way to write files: whole, or not at all."""

import errno
import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from secrets import token_hex
from shutil import copymode


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    """A failed write names no file, and a failed rename names the draft."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None


def _backup_path(path: Path) -> Path:
    backups = (path.with_stem(f"{path.stem}.ancien-{number}") for number in count(1))
    return next(backup for backup in backups if not backup.exists())


def _changes(
    contents: Mapping[Path, bytes], keeping: Collection[Path]
) -> Iterator[tuple[Path, bytes]]:
    for path, content in contents.items():
        if path.exists() and not path.is_file():
            raise OSError(errno.EISDIR if path.is_dir() else errno.EINVAL, None, str(path))
        previous = path.read_bytes() if path.exists() else None
        if previous != content:
            if previous is not None and path in keeping:
                yield _backup_path(path), previous
            yield path, content


def write_files(contents: Mapping[Path, bytes], keeping: Collection[Path] = ()) -> None:
    """No file is replaced until all are on the disk. Those in `keeping`, which someone may have
    edited, leave their previous content under another name.
    """
    drafts: dict[Path, Path] = {}
    try:
        for path, content in _changes(contents, keeping):
            path.parent.mkdir(parents=True, exist_ok=True)
            draft = drafts[path] = path.resolve().with_name(f".varsel-{token_hex(6)}.tmp")
            with _blaming(path), draft.open("xb") as stream:
                with suppress(OSError):  # a new file, or a disk without permissions
                    copymode(path, draft)
                stream.write(content)
                stream.flush()
                os.fsync(stream.fileno())
        for path, draft in drafts.items():
            with _blaming(path):
                draft.replace(path.resolve())
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()


def is_backup(path: Path) -> bool:
    return ".ancien-" in path.name


def retire(path: Path) -> Path:
    """Give an outdated file the name of a backup."""
    return path.rename(_backup_path(path))


def append_lines(path: Path, lines: Sequence[str]) -> None:
    """In one write, so that two processes do not mix their lines; and never on a cut-off one."""
    with _blaming(path), path.open("a+b", buffering=0) as stream:
        stream.seek(max(stream.seek(0, os.SEEK_END) - 1, 0))
        is_cut_off = stream.read(1) not in (b"", b"\n")
        content = ("\n" * is_cut_off + "".join(f"{line}\n" for line in lines)).encode()
        if stream.write(content) < len(content):
            raise OSError(errno.ENOSPC, None)
        os.fsync(stream.fileno())


def write_file(path: Path, content: bytes | str, keep: bool = False) -> Path:
    encoded = content.encode(errors="replace") if isinstance(content, str) else content
    write_files({path: encoded}, [path] if keep else [])
    return path
