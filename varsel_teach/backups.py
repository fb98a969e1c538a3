"""Writing over a file that someone may have edited."""

from itertools import count
from pathlib import Path


def write_keeping(path: Path, content: bytes) -> Path:
    """A different file of that name is renamed first, never lost."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.exists() and path.read_bytes() != content:
        backups = (path.with_stem(f"{path.stem}.ancien-{number}") for number in count(1))
        path.rename(next(backup for backup in backups if not backup.exists()))
    path.write_bytes(content)
    return path
