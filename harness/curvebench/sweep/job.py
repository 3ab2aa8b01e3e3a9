"""Packs a job: one file that holds the harness, the chosen implementations and the config.

The same inputs give the same bytes, which is how a repeated command finds its unfinished sweep.
"""

import hashlib
import io
import json
import zipfile
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from curvebench.build.dependencies import dependencies
from curvebench.build.sources import files_under
from curvebench.catalog import Implementation, implementations_of
from curvebench.config import Config
from curvebench.paths import PACKAGE
from curvebench.pipeline import new_run
from curvebench.vectors import load_vectors

_HERE = Path(__file__).parent
_STAYS_HERE = ("tree/", "commands/")


def _tree_files(implementations: Sequence[Implementation]) -> dict[str, Path]:
    subroutines, headers = dependencies(implementations)
    implementations = [
        *implementations,
        *(item for called in subroutines for item in implementations_of(called)),
    ]
    files = {f"include/{path.name}": path for path in headers}
    for primitive in dict.fromkeys(item.primitive for item in implementations):
        _ = primitive.checksums, load_vectors(primitive)  # a bad file is reported once, here
        own = [path for path in primitive.directory.iterdir() if path.is_file()]
        for path in filter(None, [*own, primitive.vectors_file]):
            files[f"{primitive.operation.name}/{primitive.name}/{path.relative_to(primitive.directory)}"] = (
                path
            )
    for item in implementations:
        files |= {f"{item.path}/{name}": path for name, path in files_under(item.directory).items()}
    return files


def pack(tree: Path, implementations: Sequence[Implementation], config: Config, jobs: int | None) -> bytes:
    members = {"__main__.py": (_HERE / "agent.py").read_bytes()}
    for name, path in files_under(PACKAGE).items():
        if not name.startswith(_STAYS_HERE) and "__pycache__" not in name:
            members[f"curvebench/{name}"] = path.read_bytes()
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
