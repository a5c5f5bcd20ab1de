import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

os.environ.update(CI="true", ORT_DISABLE_TELEMETRY="1")  # Some tests import a framework.


@dataclass
class Ran:
    status: int
    out: str
    err: str
    folder: Path

    @property
    def file(self):
        return json.loads((self.folder / "results.json").read_text())

    def result(self, case, target=None):
        [found] = [
            r for r in self.file["results"] if r["case"] == case and target in (None, r["target"])
        ]
        return found

    @property
    def verdicts(self):
        return {result["case"]: result["verdict"] for result in self.file["results"]}


@pytest.fixture(scope="session")
def root():
    return Path(__file__).parent.parent


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """Runs the command in this process, in an empty folder."""
    from onehot_suite.cli import main

    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        words = list(map(str, arguments))
        try:
            status = main(words)
        except SystemExit as usage:
            status = usage.code
        folder = words[words.index("--out") + 1] if "--out" in words else "onehot-results"
        return Ran(status, *capsys.readouterr(), tmp_path / folder)

    return run


@pytest.fixture
def write(tmp_path):
    """Writes a file of cases. JSON is YAML too."""

    def file(*cases, name="cases.yaml", **sections):
        path = tmp_path / name
        path.write_text(json.dumps(({"cases": cases} if cases else {}) | sections, indent=1))
        return path

    return file


@pytest.fixture
def fake(root):
    return lambda name: f"{root / 'tests/fakes/faulty.py'}:{name}"


@pytest.fixture
def compile_c(cli, tmp_path):
    def library(source):
        include, path = cli("include-dir").out.strip(), tmp_path / f"{source.stem}.so"
        flags = ["-O2", "-Wall", "-Werror", "-shared", "-fPIC", f"-I{include}"]
        subprocess.run(["cc", *flags, source, "-o", path], check=True)
        return path

    return library
