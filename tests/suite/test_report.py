import ast
import csv
import json
import re
import shlex
import subprocess
import sys

import pytest

from onehot_suite.engine.registry import known_entries
from onehot_suite.report.causes import counts_by_kind, shown_causes
from onehot_suite.report.gaps import not_timed
from onehot_suite.report.reading import read
from onehot_suite.report.timing_tables import untimed
from onehot_suite.report.writing import fenced
from onehot_suite.stored.results import Results
from onehot_suite.stored.timings import Untimed

HOSTILE = "=1+1</script><img src=x onerror=alert(1)>|[a](b)"


def rows(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def outside_code(markdown):
    return re.sub(r"^(`{3,})\n.*?^\1$", "", markdown, flags=re.MULTILINE | re.DOTALL)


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
    assert second["observed"] == "class 2 at depth 3"
    assert second["promised"] == "broken: it should give all off"


def test_a_target_cannot_break_a_promise_that_it_never_made(cli):
    ran = cli("run", "--target", "numpy@jax", "-k", "depth/zero")
    [row] = rows(ran.folder / "questions.csv")
    assert ran.verdicts["depth/zero"] == "undefined"
    assert (row["question"], row["promised"]) == ("Depth 0", "no particular answer")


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
    markdown = outside_code((hostile.folder / "report.md").read_text())
    assert "<img" not in markdown
    assert r"\|[a\](b)" in markdown
    assert "<img" not in (hostile.folder / "index.html").read_text()


def test_no_text_can_end_its_block_of_code():
    assert outside_code(fenced("a\n```\n<img>\n````\n\x1b")) == ""


def with_one_bug(symptoms):
    """Its deviation is on record as silent, and shows these symptoms on each target."""
    deviation = {"title": "", "reason": "", "effect": "silent wrong answer", "seen_in": {}}
    failure = {"case": "a", "verdict": "fail", "known": True, "adapted": [], "outcome": None}
    return Results(
        format=1,
        environment={},
        targets={name: {"version": "1", "contract": "torch"} for name in symptoms},
        results=[
            failure | {"target": name, "symptom": symptom, "deviation": "d"}
            for name, its in symptoms.items()
            for symptom in its
        ],
        cases={"a": {"call": ""}},
        deviations={"d": deviation | {"case": "a", "cause": "c"}},
        causes={"c": {"kind": "bug", "title": "", "basis": "As in a-b/c#12.", "upstream": "js:x"}},
    )


def test_a_fault_is_labelled_by_what_each_target_showed():
    results = with_one_bug({"a": ["error"], "b": ["crash", "extra-hot"], "c": ["error"]})
    [cause] = shown_causes(results)
    assert cause.targets_by_effect == {
        "needless error": ["a", "c"],
        "silent wrong answer or crash": ["b"],
    }
    assert counts_by_kind(results) == "1 distinct bug (1 silent)"
    assert counts_by_kind(results, "a") == "1 distinct bug (0 silent)"


def test_a_basis_links_to_the_threads_that_it_cites_and_to_nothing_but_the_web():
    [cause] = shown_causes(with_one_bug({"a": ["error"]}))
    assert cause.threads == {"https://github.com/a-b/c/issues/12": "a-b/c#12"}


def test_a_bugs_script_is_made_without_its_framework_and_shows_the_bug(cli, tmp_path):
    ran = cli("run", "-k", "float-index/half", "--target", "onnx-reference", "--out", "run")
    saved = json.loads((ran.folder / "results.json").read_text())
    saved["targets"]["onnx-reference"]["packages"]["onnx"] = "0.0.7"
    (tmp_path / "results.json").write_text(json.dumps(saved))
    without_onnx = "import sys; sys.modules['onnx'] = None; import onehot_suite.__main__"
    command = [sys.executable, "-c", without_onnx, "report", "results.json", "--out=again"]
    subprocess.run(command, check=True, cwd=tmp_path)
    name = "bugs/onnx-reference-float-index-half.py"
    assert (ran.folder / name).exists()
    assert "'onnx': '0.0.7'" in (tmp_path / "again" / name).read_text()
    assert subprocess.run([sys.executable, tmp_path / "again" / name]).returncode == 1

    saved["cases"]["float-index/half"]["call"] = "what an older case of that id called"
    (tmp_path / "results.json").write_text(json.dumps(saved))
    assert not (cli("report", "results.json").folder / "bugs").exists()


def test_no_text_of_a_results_file_changes_what_a_script_does_or_where_it_goes(cli, tmp_path):
    ran = cli("run", "-k", "float-index/half", "--target", "onnx-reference", "--out", "run")
    [plain] = (ran.folder / "bugs").iterdir()
    text = "/../../x\\..\n'''\"\"\"\rimport this # coding: utf-7\0" + "long" * 100
    name = f"onnx-reference #{text}"
    saved = json.loads((ran.folder / "results.json").read_text())
    saved["targets"] = {name: saved["targets"]["onnx-reference"] | {"packages": {text: text}}}
    [result] = saved["results"]
    result |= {"target": name, "detail": text}
    saved["results"].append(result | {"case": text})
    saved["cases"][text] = saved["cases"][result["case"]]
    (tmp_path / "results.json").write_text(json.dumps(saved))
    folder = cli("report", "results.json", "--out", "again").folder
    [script] = set(tmp_path.rglob("*.py")) - {plain}
    assert script.parent == folder / "bugs"
    assert ast.dump(ast.parse(script.read_bytes())) == ast.dump(ast.parse(plain.read_bytes()))


def test_the_shipped_cases_and_targets_that_did_not_run_are_told(cli, write):
    ran = cli("run", "--target", "numpy", "-k", "mnn/vector")
    shipped = ran.folder / "report.md"
    others = len(known_entries()) - len(read(ran.folder / "results.json").not_installed) - 1
    assert "No target ran 4 huge cases" in shipped.read_text()
    assert re.search(r"The selection left out \d{3} shipped cases", shipped.read_text())
    assert f"No case ran on {others} other targets" in shipped.read_text()
    own = write({"id": "a", "indices": [0], "depth": 2})
    summary = (cli("run", own, "--target", "numpy").folder / "report.md").read_text()
    assert not re.search("huge|other targets", summary)


def test_the_summary_is_short_marks_ours_and_has_a_command_that_reruns_a_failure(cli, fake):
    ran = cli("run", "--target", "numpy", "--target", fake("wraps"), "-k", "range/ or mnn/")
    summary = (ran.folder / "report.md").read_text()
    assert summary.splitlines()[2].startswith("**The run fails, with")
    assert len(summary.splitlines()) < 100
    assert set(re.findall(r"\bnumpy\b.{0,7}", outside_code(summary))) == {"numpy (ours)"}
    command = re.search("^rerun: onehot-suite (.*)", summary, re.MULTILINE)[1]
    assert cli(*shlex.split(command)).status == 1


def test_ours_is_marked_among_the_targets_that_were_not_timed(timings):
    results = with_one_bug({"numpy": []})
    results.targets["numpy"].kind = "in-house"
    lines = not_timed(read(timings({("jax", "fresh"): [1]})), results)
    assert lines[-1].endswith("no timing in this run: numpy (ours), cpp (ours) and torch.")


def test_ours_is_marked_among_the_workloads_that_were_not_timed(timings):
    file = read(timings({("jax", "fresh"): [1]}))
    file.untimed += [Untimed(target=name, workload="w", reason="") for name in ("numpy", "torch")]
    assert list(untimed(file)["target"]) == ["numpy (ours)", "torch"]


def test_the_summary_has_the_best_peers_and_all_of_ours_however_slow(cli, timings):
    names = ["ceiling", *"abcde", "numpy"]
    path = timings({(name, "fresh"): [seconds] for seconds, name in enumerate(names, 1)})
    saved = json.loads(path.read_text())
    saved["targets"] |= dict.fromkeys("abcde", saved["targets"]["jax"])
    path.write_text(json.dumps(saved))
    summary = (cli("report", path).folder / "report.md").read_text()
    shown = re.findall(r"^\| ([^|]+) \| \d", summary, re.MULTILINE)
    assert shown == ["a", "b", "c", "numpy (ours)"]
    assert "only the best 3 peers" in summary
