import csv
import json

import pytest

from onehot_suite.report.reading import read
from onehot_suite.report.timing_tables import ranking, timing_table

HOSTILE = "=1+1</script><img src=x onerror=alert(1)>|[a](b)"


def rows(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def test_results_hold_the_fixed_fields_in_strict_json(cli, write):
    case = {"id": "a", "indices": [1], "depth": 2, "on_value": "nan", "off_value": "-inf"}
    ran = cli("run", write(case), "--target", "cpp@torch")
    saved = json.loads((ran.folder / "results.json").read_text(), parse_constant=pytest.fail)
    assert saved["format"] == 1
    assert saved["targets"]["cpp@torch"]["contract"] == "torch"
    result = saved["results"][0]
    assert (result["verdict"], result["known"], result["adapted"]) == ("pass", False, ["values"])
    outcome = {"kind": "value", "dtype": "float32", "shape": [1, 2], "values": [["-inf", "nan"]]}
    assert outcome.items() <= result["outcome"].items()


def test_differences_are_observed_and_lead_with_the_negative_index(cli, fake):
    ran = cli("run", "--target", "numpy", "--target", fake("wraps"), "-k", "range/ or shape/")
    first, second = rows(ran.folder / "questions.csv")[:2]
    assert first["question"] == "Index -1, depth 3"
    assert (first["observed"], first["targets"]) == ("all off", "numpy")
    assert (second["observed"], second["promised"]) == ("class 2", "BROKEN: all off")


def test_a_target_cannot_break_a_promise_that_it_never_made(cli):
    ran = cli("run", "--target", "numpy@jax", "-k", "depth/zero")
    [row] = rows(ran.folder / "questions.csv")
    assert ran.verdicts["depth/zero"] == "undefined"
    assert (row["question"], row["promised"]) == ("Depth 0", "nothing")


def test_shards_merge_and_what_did_not_run_is_not_a_pass(cli):
    for out, target, selection in [
        ("a", "cpp", "mnn/vector"),
        ("b", "cpp", "mnn/matrix"),
        ("c", "numpy", "mnn/vector"),
    ]:
        cli("run", "--target", target, "-k", selection, "--out", out)
    ran = cli("report", "a/results.json", "b/results.json", "c/results.json")
    assert rows(ran.folder / "matrix.csv") == [
        {"case": "mnn/vector", "cpp": "pass", "numpy": "pass"},
        {"case": "mnn/matrix", "cpp": "pass", "numpy": "not run"},
    ]


def test_timings_of_two_machines_are_never_ranked_together(cli, timings):
    one, other = timings({("cpp", "fresh"): [1]}), timings({("jax", "fresh"): [2]}, cpu="B")
    ran = cli("report", one, other)
    [row] = rows(ran.folder / "timings.csv")
    assert (row["target"], row["fastest_peer"]) == ("cpp", "")
    assert rows(ran.folder / "timings-2.csv")[0]["target"] == "jax"


def test_files_of_format_1_open_whole(cli, root):
    stored = root / "tests/stored"
    ran = cli("report", stored / "results-1.json", stored / "timings-1.json")
    assert rows(ran.folder / "matrix.csv") == [
        {"case": "narrow-index/uint8-depth-300", "torch": "pass", "jax": "known"},
        {"case": "mnn/negative-index", "torch": "pass", "jax": "pass"},
    ]
    assert {row["target"] for row in rows(ran.folder / "timings.csv")} == {"ceiling", "cpp"}


@pytest.fixture
def hostile(cli, write, fake):
    case = {"id": HOSTILE, "about": HOSTILE, "question": HOSTILE, "indices": [0], "depth": 2}
    return cli("run", write(case), "--target", fake("quotes_markup"))


def test_a_users_text_stays_text(hostile):
    assert "\x1b" not in hostile.out
    assert "\x07" not in hostile.out
    assert rows(hostile.folder / "matrix.csv")[0]["case"] == f"'{HOSTILE}"
    markdown = (hostile.folder / "report.md").read_text()
    assert "<img" not in markdown
    assert r"\|[a\](b)" in markdown
    assert "<img" not in (hostile.folder / "index.html").read_text()


def test_a_reused_chart_and_its_table_have_one_fastest_peer(timings):
    medians = {("ceiling", "reused"): [1], ("cpp", "reused"): [2], ("torch", "reused"): [40]}
    run = read(timings(medians | {("jax", "fresh"): [8], ("torch", "fresh"): [50]}))
    reused = ranking(run).query("regime == 'reused'").set_index("target")
    assert reused["times_fastest_peer"].to_dict() == {
        "ceiling": 8,
        "cpp": 4,
        "jax": 1,
        "torch": 0.2,
    }
    assert timing_table(run).set_index("target").loc["cpp", "times_fastest_peer"] == 4
