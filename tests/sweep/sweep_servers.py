"""Real sshd and Slurm servers for the tests: in the foreground, on loopback, from a private folder."""

import getpass
import os
import shutil
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path


def until(condition, what, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.1)
    return result


def reserve_port():
    """A bound socket that does not listen: connecting to it is refused."""
    reserved = socket.socket()
    reserved.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    reserved.bind(("127.0.0.1", 0))
    return reserved


def server(name):
    path = shutil.which(name, path=os.environ["PATH"] + ":/usr/sbin")
    assert path, f"{name} is missing: `make test-full` installs it"
    return path


def children(pid):
    listing = subprocess.run(["ps", "-o", "pid=", "--ppid", str(pid)], capture_output=True, check=False)
    return [int(word) for word in listing.stdout.split()]


def make_key(path):
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", path], check=True)


class Sshd:
    """A host with its own port, key and home. Its port stays reserved while it is stopped."""

    def __init__(self, folder, client_key, path):
        self.folder, self.home, self.process = folder, folder / "home", None
        self.lock = folder / "lock"
        self.home.mkdir(parents=True)
        self.reserved = reserve_port()
        self.port = self.reserved.getsockname()[1]
        make_key(folder / "key")
        self.known_hosts_line = f"[127.0.0.1]:{self.port} {(folder / 'key.pub').read_text()}"
        (folder / "config").write_text(
            f"ListenAddress 127.0.0.1:{self.port}\nHostKey {folder}/key\nAuthorizedKeysFile {client_key}.pub\n"
            "PidFile none\nStrictModes no\nUsePAM no\nPasswordAuthentication no\nPermitUserRC no\n"
            "KbdInteractiveAuthentication no\nSubsystem sftp internal-sftp\n"
            f"SetEnv HOME={self.home} PATH={path} CURVEBENCH_LOCK={self.lock}\n"
        )

    def start(self):
        if os.geteuid() == 0:
            Path("/run/sshd").mkdir(exist_ok=True)
        log = self.folder / "log"
        log.write_text("")
        self.process = subprocess.Popen([server("sshd"), "-D", "-f", self.folder / "config", "-E", log])
        until(lambda: "Server listening" in log.read_text(), "sshd", 20)
        return self

    def stop(self):
        """Kills the server and its connections, and no command that they started."""
        if self.process:
            connections = children(self.process.pid)
            self.process.kill()
            self.process.wait()
            for pid in connections:
                for sshd in [*(p for p in children(pid) if is_sshd(p)), pid]:
                    with suppress(ProcessLookupError):
                        os.kill(sshd, 9)
            self.process = None


def is_sshd(pid):
    with suppress(OSError):
        return Path(f"/proc/{pid}/comm").read_text().startswith("sshd")
    return False


SLURM_CONF = """\
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort={ports[0]}
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser={user}
SlurmdUser={user}
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
ReturnToService=2
SchedulerParameters=batch_sched_delay=0,sched_interval=1
NodeName=node1 NodeHostname=localhost NodeAddr=127.0.0.1 Port={ports[1]} CPUs=1 Features=fast
PartitionName=main Nodes=node1 Default=YES State=UP
PartitionName=closed Nodes=node1 State=DOWN
"""


@contextmanager
def daemon(command, log, environment):
    with log.open("w") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output, env=environment)
    try:
        yield
    finally:
        process.terminate()
        try:
            process.wait(20)
        except subprocess.TimeoutExpired:
            process.kill()


@contextmanager
def slurm_cluster(folder):
    """One node. Yields the environment in which Slurm's commands reach it."""
    with ExitStack() as stack:
        ports = [stack.enter_context(reserve_port()).getsockname()[1] for _ in range(2)]
        (folder / "slurm.conf").write_text(
            SLURM_CONF.format(folder=folder, ports=ports, user=getpass.getuser())
        )
        for name in ("state", "spool"):
            (folder / name).mkdir()
        (folder / "munge.key").touch(0o600)
        (folder / "munge.key").write_bytes(os.urandom(128))
        environment = os.environ | {"SLURM_CONF": str(folder / "slurm.conf")}

        def run(name, *arguments):
            stack.enter_context(daemon([server(name), *arguments], folder / f"{name}.log", environment))

        def ask(*command):
            return subprocess.run(
                command, env=environment, capture_output=True, text=True, check=False
            ).stdout

        # --force: munged wants every folder above its socket to be open to all, and pytest's are private.
        files = [f"--{kind}-file={folder}/munge.{kind}" for kind in ("key", "pid", "seed")]
        run("munged", "--foreground", "--force", f"--socket={folder}/munge.socket", *files)
        until((folder / "munge.socket").exists, "munged", 20)
        run("slurmctld", "-D")
        run("slurmd", "-D", "-N", "node1")
        until(lambda: "idle\n" in ask("sinfo", "-h", "-o", "%T"), "an idle node", 60)
        try:
            yield environment
        finally:
            ask("scancel", "--user", getpass.getuser())
            until(lambda: not ask("squeue", "-h"), "jobs to end", 60)
