"""When `make peers` builds, with a cargo that only takes notes."""

import os
import subprocess
import sys
from pathlib import Path

SCRIPT = Path(__file__).parents[2] / "scripts/project/peers.py"
CARGO = """#!/bin/sh
for target; do :; done
mkdir "$target/release" && touch "$target/release/lib${PWD##*/}.a" && echo "${PWD##*/}$RUSTFLAGS"
"""


def test_only_a_native_peer_is_built_again_for_another_cpu(tmp_path):
    (tmp_path / "cargo").write_text(CARGO)
    (tmp_path / "cargo").chmod(0o755)
    own = {"PATH": f"{tmp_path}:{os.defpath}", "XDG_DATA_HOME": str(tmp_path), "RUSTFLAGS": "-g"}

    def built():
        return subprocess.check_output([sys.executable, SCRIPT], env=os.environ | own, text=True).split()

    assert built() == ["awslc", "crrl"]
    assert built() == []
    (record,) = tmp_path.glob("curvebench/peers/*/cpu")
    record.write_text("a 486")
    assert built() == ["crrl"]
