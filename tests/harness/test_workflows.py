import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from toy_repository import git
from toy_tree import on_x86

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "docs/regress-workflow.yml"


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
def test_actionlint_accepts_the_workflows():
    subprocess.run(["actionlint", EXAMPLE, *ROOT.glob(".github/workflows/*.yml")], check=True)


@on_x86
@pytest.mark.full
def test_the_example_fails_a_pull_request_that_breaks_a_build(repo):
    checkout, *_, compare = yaml.safe_load(EXAMPLE.read_text())["jobs"]["compare"]["steps"]
    repo.add("ref")
    repo.commit()
    repo.git("switch", "--create", "topic")
    repo.set_fault("ref", "NO_COMPILE")
    repo.commit()
    repo.commit()
    repo.git("switch", "main")
    repo.git("merge", "--no-ff", "--no-edit", "topic")
    git(repo.directory, "clone", f"--depth={checkout['with']['fetch-depth']}", repo.root.as_uri(), "runner")
    summary = repo.directory / "summary.md"
    environment = os.environ | {
        "GITHUB_STEP_SUMMARY": str(summary),
        "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
        "XDG_CACHE_HOME": str(repo.directory),
    }
    assert compare["shell"] == "bash"  # which GitHub runs with these options
    command = ["bash", "-eo", "pipefail", "-c", compare["run"]]
    assert (
        subprocess.run(command, cwd=repo.directory / "runner", env=environment, check=False).returncode == 1
    )
    assert summary.read_text().startswith("## Regression: 1 broken\n")
    assert "already broken" not in summary.read_text()
