"""What a job does on the measured host: one ordinary run, whose progress goes to the job's status file."""

import json
import os
import shutil
import sys
import time
from pathlib import Path

from curvebench.catalog import discover
from curvebench.config import Config
from curvebench.errors import UserError
from curvebench.measure.lock import host_lock
from curvebench.pipeline import Pipeline, new_run
from curvebench.progress import Progress
from curvebench.store import Store
from curvebench.sweep.agent import write_status


class _Status(Progress):
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._stage, self._total, self._written = "", 1.0, 0.0
        self.notes: list[str] = []

    def start(self, stage: str, total: float) -> None:
        self._stage, self._total, self._written = stage, total, 0.0
        self.update(0)

    def update(self, done: float) -> None:
        if time.monotonic() - self._written > 1:
            self._written = time.monotonic()
            write_status(self._folder, "running", f"{self._stage.lower()}: {done:.0f} of {self._total:.0f}")

    def note(self, message: str) -> None:
        print(message, file=sys.stderr)
        self.notes.append(message)


def measure(unpacked: Path, folder: Path, cache: Path) -> None:
    """`results.db` appears only when the run is whole. A job that was killed finds its builds and checks in the
    cache, and times afresh."""
    job = json.loads((unpacked / "job.json").read_text())
    tree = unpacked / "curvebench/tree"
    for name, content in job["files"].items():
        (tree / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(unpacked / content, tree / name)
    wanted = set(job["implementations"])
    progress, draft = _Status(folder), folder / "draft.db"
    for leftover in folder.glob("draft.db*"):
        leftover.unlink()

    def waiting() -> None:
        write_status(folder, "running", "waiting for another sweep on this machine")

    try:
        # Held while building too: under two names for one machine, one would compile while the other times.
        with host_lock(waiting, suffix=".sweep"), Store(draft) as store:
            pipeline = Pipeline(Config(**job["config"]), cache, job["jobs"], progress)
            builds = pipeline.check([item for item in discover(tree) if item.path in wanted])
            run = new_run(tree, builds)
            run.facts |= job["facts"] | {"hostname": run.host}
            run.host = os.environ.get("SLURMD_NODENAME", run.host)
            pipeline.measure(run, builds, store)
    except UserError as error:
        write_status(folder, "unusable", str(error))
        return
    first, *others = progress.notes or [""]
    draft.replace(folder / "results.db")
    write_status(folder, "done", f"{first} (and {len(others)} more notes in its log)" if others else first)
