import json

CASES = [
    {"id": "plain", "indices": [0], "depth": 3},
    {"id": "minus-one", "indices": [-1], "depth": 3},
    {"id": "refused", "indices": [0], "depth": -2},
]
WRAPS = {
    **{"id": "wraps", "title": "It wraps", "reason": "A test.", "shows": ["extra-hot"]},
    **{"seen_in": {"madeup": "1.1"}, "when": [{"has": ["wrapping-index"]}]},
}


def read(path):
    return json.loads(path.read_text())


def test_a_deviation_holds_only_within_its_range(suite, cache, write, tmp_path):
    ends = {"introduced_in": {"madeup": "1.1"}, "fixed_in": {"madeup": "1.3"}}
    names = ["madeup==1.0", "madeup==1.1", "madeup==1.3@madeup"]
    ran = suite("run", write(*CASES, deviations=[WRAPS | ends]), *(f"--target={n}" for n in names))
    saved = read(tmp_path / "onehot-results/results.json")
    results = [result for result in saved["results"] if result["case"] == "minus-one"]
    assert [(r["target"], r["verdict"], r["known"], r.get("stale")) for r in results] == [
        ("madeup==1.0", "fail", False, None),
        ("madeup==1.1", "fail", True, None),
        ("madeup==1.3@madeup", "pass", False, None),
    ]
    assert [target["version"] for target in saved["targets"].values()] == ["1.0", "1.1", "1.3"]
    assert "Installing madeup 1.1, with the dependencies of 2021-01-01" in ran.stderr


def test_a_deviation_with_no_range_holds_for_every_release(suite, cache, write, tmp_path):
    cases = write(*CASES, deviations=[WRAPS])
    ran = suite("run", cases, "--target=madeup==1.0", "--target=madeup==1.4")
    assert ran.returncode == 0
    assert "STALE  madeup==1.4" in ran.stdout
    change = "before, it gives an extra hot element; after, it gives the right output"
    assert f"minus-one: {change}" in ran.stdout


def test_history_names_the_fix_and_reuses_its_runs(suite, cache, write, tmp_path):
    first, second = (suite("history", "madeup", write(*CASES)) for _ in range(2))
    history = read(tmp_path / "onehot-results/history.json")
    assert [(c["before"], c["after"], c["kind"], c["cases"]) for c in history["changes"]] == [
        ("1.1", "1.3", "fixed", ["minus-one"])
    ]
    assert "Skipped 1.2: it cannot be installed" in first.stdout
    assert "Skipped <1.0: " in first.stdout
    assert (first.returncode, second.returncode, second.stdout) == (3, 3, first.stdout)
    assert "Running" in first.stderr
    assert "Running" not in second.stderr
