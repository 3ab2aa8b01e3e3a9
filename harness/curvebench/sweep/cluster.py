"""Runs a sweep as exclusive Slurm jobs. The nodes see the sweep's files through a shared file system."""

import os
import shlex
import shutil
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from curvebench.errors import UserError
from curvebench.sweep.agent import MARKER, job_folder, read_status
from curvebench.sweep.state import Sweep, short_hash

# From squeue(1), JOB STATE CODES. A job in any other state, a requeued or a held one too, may yet run.
ENDED = {
    "BOOT_FAIL", "CANCELLED", "COMPLETED", "DEADLINE", "FAILED", "NODE_FAIL", "OUT_OF_MEMORY", "PREEMPTED",
    "TIMEOUT",
}  # fmt: skip
# How long a client of a network file system may keep showing what a node has since replaced.
STALE_SECONDS = 65
# How long slurmctld may stay silent, as it does while it restarts.
SILENT_SECONDS = 120


class SlurmError(Exception):
    """A Slurm command failed."""


@dataclass(frozen=True)
class Target:
    name: str
    options: tuple[str, ...]


@dataclass(frozen=True)
class Job:
    number: str
    state: str
    reason: str


def slurm(*command: str, script: str = "") -> str:
    # SQUEUE_PARTITION and its like would hide jobs.
    environment = {k: v for k, v in os.environ.items() if not k.startswith(("SQUEUE_", "SINFO_"))}
    try:
        result = subprocess.run(
            command,
            input=script,
            capture_output=True,
            text=True,
            errors="replace",
            env=environment,
            check=False,
        )
    except FileNotFoundError:
        raise UserError(f"{command[0]} is not on the PATH: run --slurm on a cluster's login node") from None
    if result.returncode != 0:
        raise SlurmError(result.stderr.strip() or f"{command[0]} failed")
    return result.stdout


def targets(nodes: Sequence[str], partitions: Sequence[str], constraints: Sequence[str]) -> list[Target]:
    found = []
    for expression in nodes:
        names = slurm("scontrol", "show", "hostnames", "--", expression).split()
        if not names:
            raise UserError(f"--node {expression!r} names no node: write it like n1 or n[1-4]")
        for node in names:
            # sbatch looks for a node in the default partition only, which sinfo marks with a star.
            homes = slurm("sinfo", "--noheader", "--Node", f"--nodes={node}", "--format=%P").split()
            elsewhere = homes and not any(home.endswith("*") for home in homes)
            partition = [f"--partition={homes[0]}"] if elsewhere else []
            found.append(Target(f"node {node}", (f"--nodelist={node}", *partition)))
    found += [Target(f"partition {name}", (f"--partition={name}",)) for name in partitions]
    found += [Target(f"constraint {name}", (f"--constraint={name}",)) for name in constraints]
    return list(dict.fromkeys(found)) or [Target("default partition", ())]


def queue() -> dict[str, Job]:
    """The user's newest job of each name. Slurm forgets an ended job after MinJobAge, by default 300 s."""
    listing = slurm(
        "squeue", "--me", "--all", "--noheader", "--states=all", "--sort=i", "--format=%j|%i|%T|%r"
    )
    rows = [line.split("|", 3) for line in listing.splitlines() if line.startswith("curvebench-")]
    return {row[0].removeprefix("curvebench-"): Job(*row[1:]) for row in rows if len(row) == 4}


def submit(sweep: Sweep, target: Target, name: str, options: Sequence[str]) -> None:
    folder = job_folder(sweep.cache, name)
    folder.mkdir(parents=True, exist_ok=True)
    for stale in ("status", "reply"):
        (folder / stale).unlink(missing_ok=True)
    command = shlex.join(["/bin/sh", str(sweep.job), sys.executable, "work", name, str(sweep.cache)])
    slurm(
        "sbatch",
        *options,
        *target.options,
        "--exclusive",
        "--nodes=1",
        f"--job-name=curvebench-{name}",
        f"--chdir={folder}",
        "--output=/dev/null",  # sbatch would read % and \ in a path as patterns
        script=f"#!/bin/sh\ncd {shlex.quote(str(folder))} && exec {command} >reply 2>>log\n",
    )


class Follower:
    """One target's job, from its submission to its fate."""

    def __init__(self, sweep: Sweep, target: Target) -> None:
        self.sweep, self.target = sweep, target
        self.name = f"{sweep.token}-{short_hash(target.name)}"
        self.folder = job_folder(sweep.cache, self.name)
        self.ended_at: float | None = None

    def hear(self) -> str:
        """Returns the state that the job gives itself. A node with no Python to write a status leaves a reply."""
        for path in (self.folder / "status", self.folder / "reply"):
            with suppress(FileNotFoundError), path.open(errors="replace") as file:
                if text := file.read(10_000).strip():
                    return self.sweep.hear(self.target.name, text.removeprefix(MARKER))
        return "new"

    def begin(self, job: Job | None, options: Sequence[str]) -> None:
        if (job and job.state not in ENDED) or read_status(self.folder).get("state") == "done":
            return
        try:
            submit(self.sweep, self.target, self.name, options)
        except SlurmError as error:
            self.sweep.update(self.target.name, "unusable", str(error))

    def look(self, job: Job | None) -> None:
        sweep, name, said = self.sweep, self.target.name, self.hear()
        if said == "done":
            sweep.collect(name, self.folder / "results.db", host=None)
            if name in sweep.collected:
                shutil.rmtree(self.folder, ignore_errors=True)
        elif sweep.hosts[name].ended:
            return
        elif job and job.state not in ENDED:
            if job.state != "RUNNING" or said == "new":
                reason = "" if job.reason == "None" else f" ({job.reason})"
                sweep.update(name, "running", f"job {job.number} is {job.state.lower()}{reason}")
        elif job and job.state != "COMPLETED":
            shared = "" if said != "new" or job.state != "FAILED" else f"; can the node see {sweep.cache}?"
            sweep.update(name, "lost", f"job {job.number} ended as {job.state}{shared}")
        else:
            self.ended_at = self.ended_at or time.monotonic()
            if time.monotonic() - self.ended_at > STALE_SECONDS:
                sweep.update(name, "lost", f"its job ended without results: see {self.folder / 'log'}")


def run_cluster(
    sweep: Sweep,
    nodes: Sequence[str],
    partitions: Sequence[str],
    constraints: Sequence[str],
    options: Sequence[str],
) -> None:
    try:
        followers = [Follower(sweep, target) for target in targets(nodes, partitions, constraints)]
        jobs = queue()
    except SlurmError as error:
        raise UserError(f"Slurm cannot be used: {' '.join(str(error).split())}") from None
    for follower in followers:
        sweep.add(follower.target.name)
        if not sweep.hosts[follower.target.name].ended:
            follower.begin(jobs.get(follower.name), options)

    began = answered = time.monotonic()
    while followers := [f for f in followers if not sweep.hosts[f.target.name].ended]:
        # Each squeue costs the whole cluster's controller a call: ask less often as the sweep ages.
        time.sleep(min(max((time.monotonic() - began) / 10, 1), 30))
        try:
            jobs, answered = queue(), time.monotonic()
        except SlurmError as error:
            if time.monotonic() - answered > SILENT_SECONDS:
                for follower in followers:
                    sweep.update(follower.target.name, "lost", str(error))
            continue
        for follower in followers:
            follower.look(jobs.get(follower.name))
