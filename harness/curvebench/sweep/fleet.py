"""Runs a sweep on the hosts of an Ansible inventory, through ansible-runner."""

import codecs
import locale
import os
import re
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

from curvebench.errors import UserError
from curvebench.sweep.agent import MARKER
from curvebench.sweep.state import Sweep, short_hash

# Following a host occupies a fork, so hosts past this number wait for their turn.
FORKS = 200
_COMPLAINT = re.compile(r"\[(ERROR|WARNING)\]|ERROR|The command was not found")
SSH_ADVICE = {
    "REMOTE HOST IDENTIFICATION HAS CHANGED": "its host key has changed: check why, then update known_hosts",
    "Host key verification failed": "its host key is unknown: check it by logging in once with ssh",
    "Permission denied (": "it refused the login: load your key into ssh-agent, or set ansible_user",
}


class Events:
    """Turns the playbook's events into news of each host."""

    def __init__(self, sweep: Sweep, folder: Path) -> None:
        self.sweep, self.folder = sweep, folder
        self.complaints: list[str] = []

    def __call__(self, event: dict[str, Any]) -> bool:
        kind, data = event.get("event"), event.get("event_data", {})
        name, task, result = data.get("host"), data.get("task"), data.get("res") or {}
        if name is None:
            self.complaints += re.sub(r"\x1b\[[0-9;]*m", "", event.get("stdout", "")).splitlines()
        elif kind in {"runner_on_start", "runner_on_skipped"}:
            self.sweep.add(name)
        elif kind in {"runner_on_unreachable", "runner_on_failed"}:
            self.failed(name, result)
        elif kind == "runner_on_ok" and task == "collect":
            self.sweep.collect(name, self.folder / f"{short_hash(name)}.db", host=name)
        elif kind in {"runner_on_ok", "runner_retry"}:
            if replies := re.findall(f"(?m)^{MARKER}(.*)$", result.get("stdout", "")):
                self.sweep.hear(name, replies[-1])
            else:
                self.failed(name, result)
        return False  # nothing needs the event on disk

    def failed(self, name: str, result: dict[str, Any]) -> None:
        if self.sweep.hosts[name].ended:
            return
        text = "\n".join(str(result.get(key, "")) for key in ("msg", "stderr", "stdout"))
        for sign, advice in SSH_ADVICE.items():
            if sign in text:
                self.sweep.update(name, "unusable", advice)
                return
        state = "lost" if self.sweep.hosts[name].reached else "unreachable"
        self.sweep.update(name, state, text.strip() or "it gave no answer")


def run_fleet(sweep: Sweep, inventory: Path, limit: str | None) -> None:
    try:
        import ansible_runner
    except ImportError:
        raise UserError(
            "--inventory needs Ansible. In the checkout, run `make venv`; or, if pip installed curvebench, "
            "`pip install '.[sweep]'`."
        ) from None

    if inventory.is_file() and inventory.suffix not in {".yml", ".yaml"}:
        with inventory.open("rb") as file:
            if file.read(3).startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
                raise UserError(
                    f"{inventory} begins with a byte-order mark, which Ansible misreads. Save it as plain UTF-8."
                )

    with tempfile.TemporaryDirectory(prefix="curvebench-") as scratch:
        folder = Path(scratch)
        shutil.copy(sweep.job, folder / "curvebench.job")
        shutil.copy(Path(__file__).with_name("playbook.yml"), folder)
        events = Events(sweep, folder)
        runner = ansible_runner.interface.init_runner(
            private_data_dir=scratch,
            project_dir=str(Path.cwd()),  # where Ansible looks for the user's ansible.cfg
            playbook=str(folder / "playbook.yml"),
            inventory=str(inventory.absolute()),
            limit=limit,
            forks=FORKS,
            extravars={
                "sweep_token": sweep.token,
                "sweep_collected": [short_hash(n) for n in sweep.collected],
            },
            envvars=environment(),
            event_handler=events,
            cancel_callback=lambda: False,  # or ansible-runner takes over Ctrl-C
            settings={"pexpect_timeout": 1},
            fact_cache_type="memory",
            quiet=True,
        )
        # ansible-runner turns host-key checking off unless the environment speaks. Leave it to the user.
        if "ANSIBLE_HOST_KEY_CHECKING" not in os.environ:
            del runner.config.env["ANSIBLE_HOST_KEY_CHECKING"]
        runner.run()
    complaint = next((line for line in events.complaints if _COMPLAINT.match(line)), "")
    if not sweep.hosts:
        raise UserError(f"Ansible found no host to sweep in {inventory}. {complaint}".strip())
    for name, host in sweep.hosts.items():
        if not host.ended:
            sweep.update(name, "lost", f"Ansible stopped early, with status {runner.rc}. {complaint}")


def environment() -> dict[str, str]:
    """Ansible runs on a terminal that nobody sees, so a question from ssh must get a refusal, not silence."""
    asker = {"SSH_ASKPASS_REQUIRE": "force", "SSH_ASKPASS": "false"}
    if os.environ.get("SSH_ASKPASS_REQUIRE") == "force":
        asker = {}
    # Ansible does not start in a locale with another encoding.
    encoding = {} if locale.getencoding() == "UTF-8" else {"LC_ALL": "C.UTF-8"}
    return (
        asker
        | encoding
        | {
            "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", os.defpath)]),
            "ANSIBLE_CACHE_PLUGIN": "memory",  # a cache on disk would use host names as file names
            "ANSIBLE_INVENTORY_UNPARSED_FAILED": "true",
            "ANSIBLE_INTERNAL_POLL_INTERVAL": "0.05",
        }
    )
