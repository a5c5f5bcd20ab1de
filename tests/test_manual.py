"""The manual's examples, run as they are written."""

import csv
import importlib
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path
from typing import get_args

import pytest

from onehot_suite.engine.corpus import load, load_cases
from onehot_suite.report.glossary import VERDICTS, WORDS
from onehot_suite.spec.case import Case
from onehot_suite.spec.contract import Contract, Export, OperationRules
from onehot_suite.spec.deviation import Condition, Deviation
from onehot_suite.spec.loading.contracts import find_contract
from onehot_suite.spec.pipeline_case import Stage
from onehot_suite.spec.verdict import Symptom

ROOT = Path(__file__).parent.parent
RUN_HERE = ("onehot-suite ", "cc ", "pytest ", "python ")  # CI itself runs pip and nox.
NEEDS_A_SHELL = re.compile(r"[$`|&;<>*~]")
OUTPUT_OF_A_COMMAND = re.compile(r"\n```\n\n```text\n(.*?)```", re.DOTALL)
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(f"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def pages_with(language):
    pages = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@pytest.fixture
def in_a_clone(tmp_path, monkeypatch):
    """A folder with the examples, in which a command may write."""
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)


@pages_with("python")
def test_python_examples_run(page, in_a_clone):
    for code in blocks(page, "python"):
        exec(code, names := {})
        for name in filter(lambda name: name.startswith("test_"), list(names)):
            names[name]()


@pytest.mark.parametrize("label", [-1, -100, 1000])
@pytest.mark.parametrize("module", ["onehot_kernels", "onehot_kernels.torch"])
def test_an_example_that_refuses_labels_refuses_every_bad_one(monkeypatch, module, label):
    import torch

    one_hot, checked = importlib.import_module(module).one_hot, []

    def with_a_bad_label_first(indices, *arguments, **rules):
        if "error" in (rules.get("negative"), rules.get("out_of_range")):
            with pytest.raises(IndexError):
                one_hot(torch.tensor([label]), *arguments, **rules)
            checked.append(rules)
        return one_hot(indices, *arguments, **rules)

    monkeypatch.setattr(f"{module}.one_hot", with_a_bad_label_first)
    for code in (code for page in PAGES for code in blocks(page, "python")):
        if f"from {module} import" in code:
            exec(code, {})
    assert checked


@pages_with("yaml")
def test_yaml_examples_load(page, tmp_path):
    for number, text in enumerate(blocks(page, "yaml")):
        path = tmp_path / f"{number}.yaml"
        path.write_text(text)
        if "extends:" in text:
            assert find_contract(str(path)).name == "ours"
        else:
            corpus = load([path])
            assert corpus.cases or corpus.workloads or corpus.deviations


@pages_with("sh")
def test_commands_end_as_the_page_says(page, cli, tmp_path, in_a_clone):
    printed = ""
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    for line in "".join(blocks(page, "sh")).splitlines():
        status = int("exits with 1" in line)
        if line.startswith("onehot-suite ") and not NEEDS_A_SHELL.search(line):
            ran = cli(*shlex.split(line, comments=True)[1:])
            assert ran.status == status, line + ran.out + ran.err
            printed += ran.out
        elif line.startswith(RUN_HERE):
            ran = subprocess.run(
                line, shell=True, cwd=tmp_path, env=env, capture_output=True, text=True
            )
            assert ran.returncode == status, line + ran.stdout + ran.stderr
    for shown in re.findall(OUTPUT_OF_A_COMMAND, page.read_text()):
        assert " ".join(shown.split()) in " ".join(printed.split())


def test_the_readmes_first_example_prints_what_it_shows(cli):
    command, _, shown = blocks(PAGES[0], "console")[0].partition("\n")
    assert cli(*shlex.split(command)[2:]).out.strip() == shown.strip()


def test_the_glossary_is_that_of_the_page():
    words = WORDS | {label: meaning for label, (_, meaning) in VERDICTS.items()}
    text = (ROOT / "docs/glossary.md").read_text()
    assert [word for word, meaning in words.items() if f"| {word} | {meaning} |" not in text] == []


def leads_somewhere(page, link):
    name, _, anchor = link.partition("#")
    path = page.parent / name if name else page
    if not (anchor and path.exists()):
        return path.exists()
    headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
    return anchor in {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)]+)", page.read_text())
    assert [link for link in links if not leads_somewhere(page, link)] == []


@pytest.mark.parametrize(
    ("page", "records", "words"),
    [
        ("cases.md", [Case, Stage], ()),
        (
            "contracts.md",
            [Contract, OperationRules, Export, Deviation, Condition],
            get_args(Symptom),
        ),
    ],
)
def test_every_key_and_symptom_is_in_the_manual(page, records, words):
    text = (ROOT / "docs" / page).read_text()
    words = [*words, *(key for record in records for key in record.model_fields)]
    assert [word for word in words if not re.search(f"`{word}[`:]|\n{word}:", text)] == []


def test_the_readmes_table_is_that_of_the_published_report():
    with (ROOT / "reports/questions.csv").open() as file:
        published = {
            (
                re.sub(",? at depth 3", "", row["observed"]),
                f"**{name}**" if row["promised"].startswith("broken") else name,
            )
            for row in csv.DictReader(file)
            if row["question"] == "Index -1, depth 3"
            for name in row["targets"].split(", ")
        }
    table = PAGES[0].read_text().partition("| answer | targets |\n")[2].partition("\n\n")[0]
    rows = [line.strip("| ").split(" | ") for line in table.splitlines()[1:]]
    assert {(answer, name) for answer, names in rows for name in names.split(", ")} == published


def test_the_readmes_table_of_operations_is_part_of_the_published_report():
    readme, report = (
        re.search(r"^\| operation \|.*\n(?:\|.*\n)+", page.read_text(), re.MULTILINE)[0]
        for page in (PAGES[0], ROOT / "reports/report.md")
    )
    assert set(readme.splitlines()) <= set(report.splitlines())


def test_the_readmes_counts_are_those_of_the_published_report():
    report = (ROOT / "reports/report.md").read_text()
    headline = re.findall(r"(?:over (?=\d+ cases)|failures come from ).*?\.", report)[:2]
    counts = re.findall(r"\d+ [a-z]+", " ".join(headline))
    assert len(counts) >= 8
    readme = PAGES[0].read_text()
    assert [count for count in counts if not re.search(rf"\b{count}", readme)] == []
    assert "A language model sorted them" in readme

    # Sorting a cause anew outdates the report, and so the README.
    with (ROOT / "reports/causes.csv").open() as file:
        published = {(row["cause"], row["kind"]) for row in csv.DictReader(file)}
    assert published - {(cause.id, cause.kind) for cause in load_cases([]).causes} == set()
