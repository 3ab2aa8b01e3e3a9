"""Bring the checkout in line with the generated files."""

import os
from collections.abc import Iterator
from pathlib import Path

from curvebench_scripts.paths import ROOT
from curvebench_scripts.tree.sources import NOTICE, Content, Files

_WORTH_A_LINK = 512  # Bytes. A shorter text is repeated.


def with_repeats_linked(files: Files) -> dict[Path, Content]:
    """Each long text once, under the first path that has it; the others link there."""
    first_path: dict[str, Path] = {}
    linked: dict[Path, Content] = {}
    for name, content in files.items():
        path = ROOT / name
        is_long = isinstance(content, str) and len(content) >= _WORTH_A_LINK
        original = first_path.setdefault(str(content), path) if is_long else path
        linked[path] = content if original == path else original
    return linked


def _mark(settings: Path) -> str:
    return f"# Directory: {settings.parent.relative_to(ROOT)}\n"


def with_directories_marked(files: dict[Path, Content]) -> dict[Path, Content]:
    """Each implementation's settings name their own directory, so a user's copy is never taken for ours."""
    return files | {
        path: content + _mark(path)
        for path, content in files.items()
        if path.match("crypto_*/*/*/curvebench.toml") and isinstance(content, str) and NOTICE in content
    }


def generated_directories() -> set[Path]:
    """The implementation directories that the generator has written."""
    settings = ROOT.glob("crypto_*/*/*/curvebench.toml")
    return {path.parent for path in settings if _mark(path) in path.read_text(encoding="utf-8")}


def _link_text(path: Path, target: Path) -> str:
    return os.path.relpath(target, path.parent)


def _is_current(path: Path, content: Content) -> bool:
    if isinstance(content, Path):
        return path.is_symlink() and str(path.readlink()) == _link_text(path, content)
    return path.is_file() and not path.is_symlink() and path.read_text(encoding="utf-8") == content


def differences(files: dict[Path, Content], owned: set[Path]) -> Iterator[Path]:
    """Files that are missing or out of date, and files in the `owned` directories that nothing generates."""
    yield from (path for path, content in files.items() if not _is_current(path, content))
    for directory in sorted(owned):
        yield from (path for path in sorted(directory.glob("*")) if path not in files)


def update(path: Path, content: Content | None) -> None:
    """Write, link or, for None, remove one file."""
    path.unlink(missing_ok=True)
    if content is None:
        if not any(path.parent.iterdir()):
            path.parent.rmdir()
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, Path):
        path.symlink_to(_link_text(path, content))
    else:
        path.write_text(content, encoding="utf-8")
