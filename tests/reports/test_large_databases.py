"""A report loads only what it shows, and shows the same as if it had loaded everything."""

import json
import random

from made_up import build, failed, report, save, save_history, signer

from curvebench import queries
from curvebench.results import Run
from curvebench.rows import rows_of
from curvebench.store import Store
from curvebench_reports.text import as_text
from curvebench_reports.views import Report


def test_the_latest_are_those_that_a_replay_leaves(tmp_path):
    rng, expected, runs = random.Random(3), {}, []
    for n in range(60):
        host, names = rng.choice("abc"), rng.sample([(p, i) for p in "pqr" for i in ("x", "y", "y/z")], 3)
        compilers = rng.sample(["cc", "gcc", "clang"], 2)
        results = [build(p, 1 + n, i, compiler) for p, i in names for compiler in compilers]
        date = f"2027-01-01T00:{n:02}:00+00:00"
        facts, started = ({"committed": date}, "2028-01-01") if n % 3 else ({}, date)
        runs.append(Run(str(n), started, host, facts, results))
        expected |= {(host, *name): [(compiler, 1 + n) for compiler in compilers] for name in names}
    with Store(tmp_path / "db") as store:
        for run in rng.sample(runs, len(runs)):
            store.save(run, run.results)
    for arguments, hosts, primitives in (([], "abc", "pqr"), (["q", "r", "--host", "b"], "b", "qr")):
        found = {}
        for row in json.loads(report(tmp_path / "db", *arguments, "--format", "json").stdout):
            key = (row["host"], row["primitive"], row["implementation"])
            found.setdefault(key, []).append((row["compiler"], row["cycles"]))
        assert found == {key: v for key, v in expected.items() if key[0] in hosts and key[1] in primitives}


def test_a_pattern_loads_only_its_results(tmp_path, monkeypatch):
    for host in "aab":
        save(tmp_path / "db", host, [build(f"p{n}", 100 + n) for n in range(20)])
    loaded, results = [], Store.results
    monkeypatch.setattr(Store, "results", lambda *given: loaded.extend(found := results(*given)) or found)
    assert "1.040" in report(tmp_path / "db", "p4", "--host", "a", "--baseline", "p0").stdout
    assert sorted(result.primitive for result in loaded) == ["p0", "p4"]


def test_a_table_of_thinned_rows_is_the_table_of_all(tmp_path):
    imported = [signer(name, 1000, range(2000)) for name in ("s", "t")]
    for figure in (figure for result in imported for figure in result.measurements):
        figure.stopped, figure.low, figure.high = "imported", None, None
    builds = [build(name, cycles, compiler=line) for name in "pq" for line, cycles in (("cc", 1), ("gcc", 2))]
    builds[3].constant_time, builds[3].reason = "fail", "branches on a secret"
    save(tmp_path / "db", "a", [*builds, failed("r", "crashes"), *imported])
    with Store(tmp_path / "db") as store:
        rows = rows_of(store.runs()[0])
    assert report(tmp_path / "db").stdout == as_text(Report(rows).document("ranking"))
    assert json.loads(report(tmp_path / "db", "--format", "json").stdout) == rows


def test_the_history_of_one_primitive(tmp_path):
    save_history(tmp_path / "db", "a", "p", [100, 110])
    save_history(tmp_path / "db", "a", "q", [200, 220])
    rows = json.loads(report(tmp_path / "db", "q", "--view", "history", "--format", "json").stdout)
    assert [(row["cycles"], row["verdict"]) for row in rows] == [(200, "baseline"), (220, "slower")]


def test_history_reuses_only_sound_figures_of_the_same_code_and_machine(tmp_path):
    results = [build("p", cycles, code="other" if cycles == 3 else "same") for cycles in range(1, 8)]
    results[3].measurements[0].disturbed, results[4].measurements[0].stopped = True, "interrupted"
    for result, (host, model) in zip(results, ["am"] * 5 + ["bm", "an"], strict=True):
        save(tmp_path / "db", host, [result], cpu_model=model)
    with Store(tmp_path / "db") as store:
        assert queries.figures(store, results[0], "same", "a", "m") == results[1].measurements
        assert queries.figures(store, results[0], "new", "a", "m") == []
