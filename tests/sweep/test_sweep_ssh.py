"""Sweeps over real sshd servers."""

import json
import os
import shutil
import signal
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest
from sweep_servers import Sshd, make_key, until
from sweep_user import AWKWARD, User, machine_busy

pytestmark = pytest.mark.full
WAITING = "running: waiting for another sweep"


class Fleet(User):
    def __init__(self, folder, sockets):
        own = {name: value for name, value in os.environ.items() if not name.startswith(("ANSIBLE_", "SSH_"))}
        super().__init__(folder, own | {"ANSIBLE_HOME": str(folder / "ansible")})
        self.servers, self.hosts = [], {}
        self.inventory = self.files / "inventory.json"
        self.arguments = ["--inventory", self.inventory]
        make_key(folder / "key")
        (folder / "known_hosts").touch()
        (folder / "ssh_config").write_text(
            f"HostName 127.0.0.1\nIdentityFile {folder}/key\nIdentitiesOnly yes\n"
            f"UserKnownHostsFile {folder}/known_hosts\nGlobalKnownHostsFile /dev/null\n"
        )
        # The sweep can log in only if it honours the ansible.cfg of the current directory.
        (folder / "ansible.cfg").write_text(
            f"[ssh_connection]\nssh_common_args = -F {folder}/ssh_config\ncontrol_path_dir = {sockets}\n"
        )

    def server(self, programs=None, known=True):
        """`programs` are the scripts that make up its whole PATH, beside the basic tools."""
        folder = self.folder / f"server{len(self.servers)}"
        (folder / "bin").mkdir(parents=True)
        pythons = {"python3": f'exec {sys.executable} "$@"', "python3.13": "exit 127"}  # as pyenv leaves them
        for name, text in (pythons | (programs or {})).items():
            (folder / "bin" / name).write_text(f"#!/bin/sh\n{text}\n")
            (folder / "bin" / name).chmod(0o755)
        for tool in ("mkdir", "chmod", "rm", "sleep", "sh"):
            (folder / "bin" / tool).symlink_to(shutil.which(tool))
        server = Sshd(
            folder, self.folder / "key", f"{folder}/bin{':/usr/bin:/bin' if programs is None else ''}"
        )
        self.servers.append(server)
        if known:
            with (self.folder / "known_hosts").open("a") as known_hosts:
                known_hosts.write(server.known_hosts_line)
        return server

    def name(self, name, server, **variables):
        address = {"ansible_host": "127.0.0.1", "ansible_port": server.port}
        self.hosts[name] = address | {"ansible_remote_tmp": str(server.home / "tmp")} | variables
        self.inventory.write_text(json.dumps({"all": {"hosts": self.hosts}}))
        return server


def processes_in(folder):
    """Those whose current directory is in a folder of this test: the test started them."""
    found = []
    for link in Path("/proc").glob("[0-9]*/cwd"):
        with suppress(OSError):
            if link.readlink().is_relative_to(folder):
                found.append(int(link.parent.name))
    return found


def kill_jobs(server):
    for pid in processes_in(server.home):
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)


@pytest.fixture
def fleet(tmp_path):
    with tempfile.TemporaryDirectory() as sockets:  # a socket's path must be short
        user = Fleet(tmp_path, sockets)
        yield user
        for server in user.servers:
            server.stop()
            kill_jobs(server)
            server.reserved.close()


def test_lost_hosts_are_named_and_a_second_run_completes(fleet):
    fleet.name("healthy", fleet.server().start())
    absent = fleet.name("absent", fleet.server())
    dropped = fleet.name("dropped", fleet.server().start())
    with fleet.begin(*fleet.arguments) as process, machine_busy(dropped.lock):
        fleet.sees(f"dropped: {WAITING}")
        dropped.stop()
        assert process.wait(240) == 3
    assert fleet.fate("healthy").startswith("done: The compiler line 'no-such-cc -O1'")
    assert fleet.fate("absent").startswith("unreachable")
    assert "Connection refused" in fleet.fate("absent")
    assert fleet.fate("dropped").startswith("lost")
    assert fleet.measured() == ["healthy"]

    # Its job outlives the connection, and the second run takes those very results.
    finished = until(lambda: list(dropped.home.glob(".cache/curvebench/jobs/*/results.db")), "the job")[0]
    stamp = finished.stat().st_mtime_ns
    fleet.servers[0].stop()
    absent.start()
    dropped.start()
    assert fleet.sweep(*fleet.arguments) == 0
    assert fleet.fate("healthy") == "done: collected earlier"
    assert finished.stat().st_mtime_ns == stamp
    assert fleet.measured() == ["absent", "dropped", "healthy"]
    skipped = [row for row in fleet.printed() if row["status"] == "skipped"]
    assert sorted(row["host"] for row in skipped) == fleet.measured()
    assert all("avx512_4fmaps" in row["reason"] for row in skipped)


def test_awkward_names_for_one_machine_stay_text_and_take_turns(fleet):
    server = fleet.server().start()
    names = sorted([AWKWARD, "../../up"])
    cache = server.home / AWKWARD
    for name in names:
        fleet.name(name, server, curvebench_cache={"__ansible_unsafe": str(cache)}, ansible_become=True)
    with fleet.begin(*fleet.arguments) as process:
        with machine_busy(server.lock):
            for name in names:
                fleet.sees(f"{name}: {WAITING}")
            assert not (cache / "entries").exists()
        assert process.wait(240) == 0
    assert fleet.measured() == names
    assert len(list(cache.glob("jobs/*/results.db"))) == 2


def test_ctrl_c_leaves_the_job_and_a_killed_job_is_started_again(fleet):
    server = fleet.name("one", fleet.server().start())
    fleet.add("broken", "this is not C")
    with machine_busy(server.lock):
        with fleet.begin(*fleet.arguments) as process:
            fleet.sees(f"one: {WAITING}")
            process.send_signal(signal.SIGINT)
            assert process.wait(30) == 130
        (job,) = server.home.glob(".cache/curvebench/jobs/*")
        assert processes_in(job)

        def ansible_runs():
            commands = [Path(f"/proc/{pid}/cmdline") for pid in processes_in(fleet.folder)]
            with suppress(OSError):
                return any(b"ansible-playbook" in command.read_bytes() for command in commands)
            return True

        until(lambda: not ansible_runs(), "Ansible to end", 20)
        with fleet.begin(*fleet.arguments) as process:
            fleet.sees(f"one: {WAITING}")
            (pid,) = processes_in(job)
            os.kill(pid, signal.SIGKILL)
            assert process.wait(240) == 3
    assert fleet.fate("one") == "lost: its job was killed"
    assert fleet.sweep(*fleet.arguments) == 1
    assert fleet.measured() == ["one"]
    assert [row["implementation"] for row in fleet.printed() if row["status"] == "failed"] == ["broken"]


def test_each_unusable_host_gets_one_clear_line(fleet):
    fleet.name("bare", fleet.server(programs={}).start())
    fleet.name("old", fleet.server(programs={"python3": "echo 3.6"}).start())
    stranger = fleet.name("stranger", fleet.server(known=False).start())
    assert fleet.sweep(*fleet.arguments) == 2
    assert fleet.fate("bare").startswith(
        "unusable: The compiler line 'cc -O1' does not work: cc is not installed"
    )
    assert fleet.fate("old") == "unusable: Python 3.6 is too old: install 3.11 or later"
    assert fleet.fate("stranger").startswith("unusable: its host key is unknown")
    assert list(stranger.home.iterdir()) == []
    assert fleet.measured() == []


def test_an_inventory_without_hosts_is_one_line(fleet):
    fleet.inventory.write_text("{ not: [an inventory")
    assert fleet.sweep(*fleet.arguments) == 2
    (line,) = fleet.log.read_text().splitlines()
    assert "found no host" in line
