"""Sweeps on a real one-node Slurm cluster."""

import signal
import subprocess
import tempfile
from pathlib import Path

import pytest
from sweep_servers import slurm_cluster
from sweep_user import User, machine_busy

pytestmark = pytest.mark.full


@pytest.fixture(scope="module")
def cluster():
    with tempfile.TemporaryDirectory() as folder, slurm_cluster(Path(folder)) as environment:
        yield environment


@pytest.fixture
def user(cluster, tmp_path):
    return User(tmp_path, cluster | {"CURVEBENCH_LOCK": str(tmp_path / "lock"), "SQUEUE_PARTITION": "none"})


def slurm(cluster, line):
    return subprocess.check_output(line.split(), env=cluster, text=True).split()


def test_one_exclusive_job_for_each_target(cluster, user):
    targets = ["--node=node[1]", "--partition=closed", "--constraint=fast", "--constraint=absent"]
    with user.begin("--slurm", *targets, "--sbatch=--time=9 --comment='two words'") as process:
        user.sees("is pending (PartitionDown)")
        slurm(cluster, "scancel --partition=closed")
        assert process.wait(240) == 3
    assert user.fate("node node1").startswith("done")
    assert user.fate("constraint fast").startswith("done")
    assert user.fate("partition closed").endswith("ended as CANCELLED")
    assert user.fate("constraint absent").endswith("Invalid feature specification")
    assert user.measured() == ["node1", "node1"]
    assert slurm(cluster, "squeue -h -t all -o %h,%l") == ["NO,9:00"] * 3


def test_a_running_job_is_followed_again_and_a_cancelled_one_is_submitted_again(cluster, user):
    with machine_busy(user.folder / "lock"):
        with user.begin("--slurm") as process:
            user.sees("waiting for another sweep")
            process.send_signal(signal.SIGINT)
            assert process.wait(30) == 130
        with user.begin("--slurm") as process:
            user.sees("waiting for another sweep")
            (job,) = slurm(cluster, "squeue -h -o %i")
            slurm(cluster, f"scancel {job}")
            assert process.wait(240) == 3
    assert user.fate("default partition") == f"lost: job {job} ended as CANCELLED"
    assert user.measured() == []
    assert user.sweep("--slurm") == 0
    assert user.measured() == ["node1"]
    # A sweep that completed is not resumed: the command measures anew.
    assert user.sweep("--slurm") == 0
    assert user.measured() == ["node1", "node1"]


def test_a_node_with_too_old_a_python_gets_one_clear_line(user):
    old = user.folder / "python3"
    old.write_text("#!/bin/sh\necho 3.9\n")
    old.chmod(0o755)
    # The login node's Python is tried first: on this node, that path holds the old one.
    (user.folder / "sitecustomize.py").write_text(f"import sys\nsys.executable = {str(old)!r}\n")
    user.environment |= {"PYTHONPATH": f"{user.folder}:{user.environment.get('PYTHONPATH', '')}"}
    assert user.sweep("--slurm", "--sbatch", f"--export=PATH={user.folder}") == 2
    assert user.fate("default partition") == "unusable: Python 3.9 is too old: install 3.11 or later"
