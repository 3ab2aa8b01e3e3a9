"""The part of a job that runs on the measured host: `__main__` of the job file. Standard library only.

    start NAME [CACHE]    copy the job to its folder and run it detached, unless it is running or done
    wait NAME [CACHE]     wait a little for news
    work NAME CACHE       run it in the foreground

Each ends by printing the job's status. The job's folder holds `status`, `results.db`, `log`, and `lock`, which
is held for as long as the job lives.
"""

import fcntl
import json
import os
import shutil
import subprocess
import sys
import time
import traceback
import zipfile
from pathlib import Path
from typing import IO

MARKER = "curvebench-status "
FINAL = ("done", "failed", "unusable")
KEEP_SECONDS = 30 * 86400


def job_folder(cache: Path, name: str) -> Path:
    return cache / "jobs" / name


def write_status(folder: Path, state: str, detail: str = "") -> None:
    (folder / "status.new").write_text(json.dumps({"state": state, "detail": detail}))
    (folder / "status.new").replace(folder / "status")


def read_status(folder: Path) -> dict[str, str]:
    try:
        return dict(json.loads((folder / "status").read_text()))
    except (FileNotFoundError, ValueError):  # a power cut can leave the file empty
        return {"state": "new", "detail": ""}


def claim(folder: Path) -> IO[str] | None:
    """The job's lock, or None while the job lives."""
    lock = (folder / "lock").open("a")
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        lock.close()
        return None
    return lock


def work(job: Path, folder: Path, cache: Path) -> None:
    unpacked = folder / "unpacked"
    try:
        shutil.rmtree(unpacked, ignore_errors=True)
        with zipfile.ZipFile(job) as archive:
            archive.extractall(unpacked)
        sys.path.insert(0, str(unpacked))
        from curvebench.sweep.worker import measure

        measure(unpacked, folder, cache)
    except Exception as error:  # noqa: BLE001 - whatever it is, the user is on another machine
        traceback.print_exc()
        write_status(folder, "failed", f"{error} (see {folder / 'log'} there)")
    shutil.rmtree(unpacked, ignore_errors=True)


def start(job: Path, folder: Path, cache: Path) -> None:
    lock = claim(folder)
    if lock is None or read_status(folder)["state"] == "done":
        return
    shutil.copyfile(job, folder / "job")
    write_status(folder, "running", "starting")
    command = [sys.executable, "-I", "-S", str(folder / "job"), "work", folder.name, str(cache)]
    with lock, (folder / "log").open("a") as log:
        # In a session of its own, the job outlives the connection. It inherits the lock.
        subprocess.Popen(
            command,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
            pass_fds=[lock.fileno()],
        )
    for other in folder.parent.glob("*/status"):
        if time.time() - other.stat().st_mtime > KEEP_SECONDS and claim(other.parent):
            shutil.rmtree(other.parent, ignore_errors=True)


def wait(folder: Path) -> None:
    """Returns as soon as the job ends. Each call disturbs the host, so an older job is asked less often."""
    age = time.time() - (folder / "job").stat().st_mtime
    deadline = time.monotonic() + min(max(age / 10, 3), 30)
    while time.monotonic() < deadline:
        if claim(folder):
            if read_status(folder)["state"] not in FINAL:
                write_status(folder, "failed", "its job was killed")
            return
        time.sleep(0.25)


def main(command: str, name: str, cache_name: str = "") -> None:
    home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    cache = Path(cache_name).expanduser().absolute() if cache_name else home / "curvebench"
    job, folder = Path(sys.argv[0]).absolute(), job_folder(cache, name)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if command == "start":
            start(job, folder, cache)
        elif command == "wait":
            wait(folder)
        else:
            work(job, folder, cache)
        status = read_status(folder)
    except OSError as error:
        status = {"state": "unusable", "detail": str(error)}
    print("\n" + MARKER + json.dumps(status | {"folder": str(folder), "python": sys.executable}))


if __name__ == "__main__":
    main(*sys.argv[1:])
