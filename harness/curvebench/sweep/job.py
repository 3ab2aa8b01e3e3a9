"""Packs a job: one file that holds the harness, the chosen implementations and the config.

The same inputs give the same bytes, which is how a repeated command finds its unfinished sweep.
"""

import hashlib
import io
import json
import os
import zipfile
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from curvebench.build.dependencies import dependencies
from curvebench.build.sources import files_under
from curvebench.catalog import MANIFEST, Implementation, Primitive, implementations_of
from curvebench.config import Config
from curvebench.errors import UserError
from curvebench.paths import PACKAGE
from curvebench.pipeline import new_run, require_readable

_HERE = Path(__file__).parent
_STAYS_HERE = ("tree/", "commands/")


def _vectors_name(primitive: Primitive, vectors: Path) -> str:
    """As its manifest has it. A host finds only what is inside the tree."""
    tree = primitive.directory.parents[1]
    if vectors.is_relative_to(primitive.directory) and Path(os.path.normpath(vectors)).is_relative_to(tree):
        return str(vectors.relative_to(primitive.directory))
    raise UserError(
        f"{primitive.directory / MANIFEST}: a sweep cannot carry {vectors}, which is outside the tree. "
        "Link to it from the primitive's directory, and name the link."
    )


def _tree_files(implementations: Sequence[Implementation]) -> dict[str, Path]:
    subroutines, headers = dependencies(implementations)
    implementations = [
        *implementations,
        *(item for called in subroutines for item in implementations_of(called)),
    ]
    require_readable(implementations)  # once here, not on every host
    files = {f"include/{path.name}": path for path in headers}
    for primitive in dict.fromkeys(item.primitive for item in implementations):
        own = {path.name: path for path in primitive.directory.iterdir() if path.is_file()}
        if primitive.vectors_file:
            own[_vectors_name(primitive, primitive.vectors_file)] = primitive.vectors_file
        files |= {f"{primitive.path}/{name}": path for name, path in own.items()}
    for item in implementations:
        files |= {f"{item.path}/{name}": path for name, path in files_under(item.directory).items()}
    return files


def _decoder_files() -> dict[str, bytes]:
    """iced-x86, for single-stepping. Its one binary suits any Python 3 on a host of our own architecture."""
    import iced_x86

    files = files_under(Path(iced_x86.__file__).parent)
    return {
        f"iced_x86/{name}": path.read_bytes() for name, path in files.items() if name.endswith((".py", ".so"))
    }


def pack(tree: Path, implementations: Sequence[Implementation], config: Config, jobs: int | None) -> bytes:
    members = {"__main__.py": (_HERE / "agent.py").read_bytes()}
    for name, path in files_under(PACKAGE).items():
        if not name.startswith(_STAYS_HERE) and "__pycache__" not in name:
            members[f"curvebench/{name}"] = path.read_bytes()
    if config.constant_time:
        members |= _decoder_files()
    # Most files of a tree are links to a few, so each content travels once.
    contents = {}
    for name, path in _tree_files(implementations).items():
        content = path.read_bytes()
        contents[name] = f"contents/{hashlib.sha256(content).hexdigest()}"
        members[contents[name]] = content
    facts = new_run(tree, []).facts
    description = {
        "files": contents,
        "implementations": [item.path for item in implementations],
        "config": asdict(config),
        "jobs": jobs,
        "facts": {key: facts[key] for key in ("tree", "commit", "dirty")},
    }
    members["job.json"] = json.dumps(description, sort_keys=True).encode()

    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as writer:
        for name in sorted(members):
            writer.writestr(zipfile.ZipInfo(name), members[name], zipfile.ZIP_DEFLATED)
    return (_HERE / "launch.sh").read_bytes() + archive.getvalue()
