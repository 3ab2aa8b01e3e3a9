"""What pip installs: the wheel's contents, and the command outside the checkout."""

import json
import os
import pwd
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PLACES = {
    "harness/": "",
    "reports/": "",
    "scripts/curvebench_scripts/": "curvebench_scripts/",
    "crypto_": "curvebench/tree/crypto_",
    "configs/": "curvebench/tree/configs/",
}


def checkout_files():
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    names = subprocess.check_output(command, cwd=ROOT, text=True).split("\0")[:-1]
    return [name for name in names if os.path.lexists(ROOT / name)]


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=ROOT, check=True
    )
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_the_checkout_with_links_resolved(wheel):
    expected = {
        place + name.removeprefix(prefix): (ROOT / name).read_bytes()
        for name in checkout_files()
        for prefix, place in PLACES.items()
        if name.startswith(prefix)
    }
    assert "curvebench/tree/crypto_scalarmult/curve25519/awslc/scalarmult.c" in expected
    with zipfile.ZipFile(wheel) as archive:
        packed = {name: archive.read(name) for name in archive.namelist() if ".dist-info/" not in name}
    assert packed.keys() == expected.keys()
    assert [name for name in expected if packed[name] != expected[name]] == []


def git_url(folder):
    """A repository of the checkout as it stands, committed or not."""
    for name in checkout_files():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(ROOT / name, folder / name, follow_symlinks=False)
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    for command in (["init", "-q"], ["add", "-A"], [*identity, "commit", "-qm", "Snapshot"]):
        subprocess.run(["git", *command], cwd=folder, check=True)
    return f"git+{folder.as_uri()}"


def ordinary_user():
    """Arguments of subprocess.run that drop root, and a Python that such a user may run."""
    if os.geteuid() != 0:
        return {}, sys.executable
    nobody = pwd.getpwnam("nobody")
    account = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
    for python in (Path(sys.executable).resolve(), Path("/usr/bin/python3")):
        probe = ["sh", "-c", '"$0" -c "import sys; sys.exit(sys.version_info < (3, 11))"', python]
        if subprocess.run(probe, cwd="/", check=False, **account).returncode == 0:
            return account, python
    pytest.skip("only root can run this machine's Python 3.11")


@pytest.mark.full
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_runs_outside_the_checkout_as_an_ordinary_user(source, wheel, tmp_path):
    account, python = ordinary_user()
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch).chmod(0o755)
        environment, home = Path(scratch, "environment"), Path(scratch, "home")
        home.mkdir()
        os.chown(home, account.get("user", -1), account.get("group", -1))
        subprocess.run([python, "-m", "venv", "--without-pip", environment], check=True, umask=0o022)
        pip = [sys.executable, "-m", "pip", "--python", environment / "bin/python", "install", "-q"]
        what = wheel if source == "wheel" else git_url(tmp_path)
        subprocess.run([*pip, "--no-compile", "-c", ROOT / "constraints.txt", what], check=True, umask=0o022)
        output = subprocess.check_output(
            [
                environment / "bin/curvebench",
                "run",
                "ted1271gls",
                "--compiler",
                "gcc -O2",
                "--format",
                "json",
            ],
            cwd=home,
            env={"HOME": str(home), "PATH": "/usr/bin:/bin"},
            **account,
        )
    timed = [row for row in json.loads(output) if row["status"] == "ok"]
    assert any(row["implementation"] == "ref" and row["operation"] == "crypto_scalarmult" for row in timed)
    assert all(row["primitive"] == "ted1271gls" and row["cycles"] > 1000 for row in timed)
