"""Where the course and the data sets are: inside a wheel, or beside the package in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_ROOT = _PACKAGE / "_bundled" if (_PACKAGE / "_bundled").is_dir() else _PACKAGE.parent

COURSE = _ROOT / "course"
SOURCES = COURSE / "sources"
DATASETS = _ROOT / "datasets"
WELCOME = "bienvenue"  # the page that `varsel lab` opens
