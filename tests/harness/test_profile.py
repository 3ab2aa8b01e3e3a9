import os
import shutil

import pytest
from toy_tree import on_x86

from curvebench import perf
from curvebench.errors import UserError

pytestmark = on_x86


def profile(toys, *more, method="rows", **options):
    places = ("--cache", toys.cache, "--config", toys.config)
    return getattr(toys, method)("profile", "ref", "--seconds", "0.1", *places, *more, **options)


def with_mock_perf(toys, script):
    directory = toys.directory / "bin"
    directory.mkdir()
    (directory / "perf").write_text(f"#!/bin/sh\n{script}\n")
    (directory / "perf").chmod(0o755)
    return os.environ | {"PATH": f"{directory}:{os.environ['PATH']}"}


@pytest.fixture
def real_perf():
    try:
        perf.sampling_event()
    except UserError as error:
        pytest.skip(str(error))
    return shutil.which("perf")


def test_the_cycles_are_found_in_the_chain(toys, real_perf):
    toys.add("ref", "SLOW")
    (home := toys.directory / "home").mkdir()
    rows = profile(toys, "--metric", "cycles", env=os.environ | {"HOME": str(home)})
    assert (rows[0]["function"], rows[0]["share"] > 0.9) == ("crypto_scalarmult", True)
    assert sum(row["share"] for row in rows if not row["instruction"]) == pytest.approx(1, abs=0.001)
    lines = [row for row in rows if row["instruction"] and row["function"] == "crypto_scalarmult"]
    assert sum(line["samples"] for line in lines) == rows[0]["samples"]
    hottest = max(range(len(lines)), key=lambda n: lines[n]["samples"])
    assert any(line["instruction"].startswith("imul") for line in lines[hottest - 3 : hottest + 4])
    assert not list(home.iterdir())


@pytest.mark.full
def test_counters_give_instructions_per_cycle(toys, real_perf):
    """A stand-in supplies the counts, and has the real perf sample by the clock."""
    toys.add("ref", "SLOW")
    counts = "4000;;cycles:u;1;100\\n10000;;instructions:u;1;100\\n<not supported>;;branch-misses:u;0;100\\n"
    script = f"""
        case "$1 $*" in
        "stat "*--output*) printf '{counts}' > "$7"; shift 8; exec "$@" ;;
        "stat "*) printf '{counts}' ;;
        *) for word; do shift; [ "$word" = cycles:u ] && word=cpu-clock:u; set -- "$@" "$word"; done
           exec {real_perf} "$@" ;;
        esac"""
    text = profile(
        toys, "--annotate", "crypto_scalarmult", method="call", env=with_mock_perf(toys, script)
    ).stdout
    assert "2.5 instructions per cycle" in text
    assert "branch misses" not in text
    assert "crypto_scalarmult: all " in text


def test_a_hybrid_cpu_s_counts_are_read():
    text = (
        "<not counted>;;cpu_atom/cycles/u;0;0\n70;;cpu_core/cycles/u;9;100\n5;;L1-icache-load-misses:u;9;80\n"
    )
    assert perf.read_counts(text) == {"cycles": 70, "L1-icache-load-misses": 5}


@pytest.mark.parametrize(
    ("said", "cure"),
    [
        ("Access is limited.\nperf_event_paranoid setting is 4:", "sysctl kernel.perf_event_paranoid=2"),
        ("Access is limited.\nperf_event_paranoid setting is 2:", "capability PERFMON"),
        ("WARNING: perf not found for kernel 6.8", "linux-tools"),
    ],
)
def test_each_refusal_of_perf_has_its_cure(toys, said, cure):
    toys.add("ref")
    assert cure in profile(toys, method="refusal", env=with_mock_perf(toys, f"echo '{said}' >&2; exit 255"))


def test_a_missing_perf_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(UserError, match=r"perf is not installed\. .*apt-get install linux-perf"):
        perf.sampling_event()
