"""A sweep as the controlling machine sees it: the fate of each host, and what a repeated command must know."""

import fcntl
import hashlib
import json
import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from curvebench.cache import digest
from curvebench.errors import UserError
from curvebench.merge import merge, printable
from curvebench.store import Store

_LONGEST_DETAIL = 400
# What a job says of itself, as a host's state. `done` is ours to say, once its results are stored.
_HEARD = {"running": "running", "done": "running", "failed": "lost", "unusable": "unusable"}


def short_hash(name: str) -> str:
    """Stands for a host in file names. playbook.yml computes the same."""
    return hashlib.sha256(name.encode(errors="surrogateescape")).hexdigest()[:16]


@dataclass
class Host:
    state: str = "connecting"  # then running; in the end done, lost, unreachable or unusable
    detail: str = ""
    reached: bool = False  # its job was started
    remark: str = ""  # what the finished job had to say

    @property
    def ended(self) -> bool:
        return self.state not in {"connecting", "running"}


class Sweep:
    def __init__(self, folder: Path, cache: Path, store: Store, show: Callable[[str, Host], None]) -> None:
        self.cache, self.job = cache, folder / "job"
        self._journal, self._store, self._show = folder / "journal.json", store, show
        saved = json.loads(self._journal.read_text()) if self._journal.exists() else {}
        self.resumed = bool(saved)
        self.token: str = saved.get("token") or secrets.token_hex(8)
        with store.transaction(write=False) as database:
            stored = {uid for (uid,) in database.execute("SELECT uid FROM runs")}
        # The runs of each host whose results are in the database, which may have been deleted since.
        self.collected: dict[str, list[str]] = {
            name: uids for name, uids in saved.get("collected", {}).items() if stored.issuperset(uids)
        }
        self.hosts: dict[str, Host] = {}
        self._save()

    def _save(self) -> None:
        draft = self._journal.with_suffix(".new")
        draft.write_text(json.dumps({"token": self.token, "collected": self.collected}))
        draft.replace(self._journal)

    def add(self, name: str) -> None:
        if name not in self.hosts:
            self.hosts[name] = Host()
            if name in self.collected:
                self.update(name, "done", "collected earlier")
            else:
                self._show(name, self.hosts[name])

    def update(self, name: str, state: str, detail: str) -> None:
        host = self.hosts[name]
        host.state, host.detail = state, printable(" ".join(detail.split()))[:_LONGEST_DETAIL]
        host.reached = state in {"running", "done", "lost"}
        self._show(name, host)

    def hear(self, name: str, reply: str) -> str:
        """Takes in a job's status, which may be anything. Returns the state that the job gives itself."""
        try:
            status = json.loads(reply)
            said, detail = status["state"], str(status["detail"])
            state = _HEARD[said]
        except (ValueError, LookupError, TypeError, RecursionError):
            self.update(name, "lost", f"its job's status makes no sense: {reply}")
            return "failed"
        if said == "done":
            self.hosts[name].remark, detail = detail, "collecting"
        self.update(name, state, detail)
        return str(said)

    def collect(self, name: str, results: Path, host: str | None) -> None:
        """Stores a host's results. Bad ones cost only that host."""
        try:
            uids = list(merge(self._store, results, host))
        except UserError as error:
            self.update(name, "lost", str(error).replace(str(results), "its results"))
            return
        if not uids:
            self.update(name, "lost", "its results hold no run")
            return
        self.collected[name] = uids
        self._save()
        self.update(name, "done", self.hosts[name].remark)

    @property
    def complete(self) -> bool:
        return bool(self.hosts) and all(host.state == "done" for host in self.hosts.values())


@contextmanager
def open_sweep(
    job: bytes, where: object, cache: Path, store: Store, fresh: bool, show: Callable[[str, Host], None]
) -> Iterator[Sweep]:
    """Resumes the unfinished sweep of the same job, hosts (`where`) and database, or begins one."""
    cache = cache.resolve()
    folder = cache / "sweeps" / digest(hashlib.sha256(job).hexdigest(), where, str(store.path.resolve()))
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "lock").open("a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise UserError(
                "Another curvebench is following this very sweep. Wait for it, or stop it."
            ) from None
        if fresh:
            (folder / "journal.json").unlink(missing_ok=True)
        if not (folder / "job").exists():
            (folder / "job.new").write_bytes(job)
            (folder / "job.new").replace(folder / "job")
        sweep = Sweep(folder, cache, store, show)
        yield sweep
        if sweep.complete:
            shutil.rmtree(folder, ignore_errors=True)
