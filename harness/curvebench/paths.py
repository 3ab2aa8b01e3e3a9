"""Where things are: in the package, and in the user's home."""

import os
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
NATIVE = PACKAGE / "native"
SUPPORT = PACKAGE / "support"


def builtin_tree() -> Path:
    """The implementations and configs that curvebench ships: in the wheel, or else in the checkout."""
    packaged = PACKAGE / "tree"
    return packaged if packaged.is_dir() else PACKAGE.parents[1]


def _user_directory(variable: str, default: str) -> Path:
    return Path(os.environ.get(variable) or Path.home() / default) / "curvebench"


def data_directory() -> Path:
    return _user_directory("XDG_DATA_HOME", ".local/share")


def default_cache() -> Path:
    return _user_directory("XDG_CACHE_HOME", ".cache")


def default_database() -> Path:
    return data_directory() / "results.sqlite"
