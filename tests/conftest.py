import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

import pytest

os.environ.update(CI="true", ORT_DISABLE_TELEMETRY="1")  # Some tests import a framework.


def pytest_collection_modifyitems(items):
    """The longest tests go first, or they would leave a core idle at the end."""
    items.sort(key=lambda item: item.path.name != "test_manual.py")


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


@pytest.fixture(scope="session")
def fork_server(root):
    """Gives a launcher a fork server that lasts for all tests, so each import is paid for once."""
    servers = {}

    def lend(launcher):
        module = launcher.load["adapter"].rpartition(":")[0]
        if not module.startswith("onehot_targets.frameworks."):
            module = launcher.load["settings"]["arrays"]
        if (key := (module, *launcher.variables.items())) not in servers:
            command = [sys.executable, "-uP", str(root / "tests/fakes/fork_server.py")]
            starter = replace(launcher, command=command, load={"adapter": f"{module}:"})
            servers[key] = running.enter_context(starter.forking()).server
        return replace(launcher, server=servers[key])

    # A server dies with the thread that started it.
    with ThreadPoolExecutor(1) as lasting, ExitStack() as running:
        yield lambda launcher: lasting.submit(lend, launcher).result()


@pytest.fixture(autouse=True)
def forked_workers(request, fork_server):
    """Unless the test is marked `fresh_workers`, or has changed what a worker would start with."""
    if request.node.get_closest_marker("fresh_workers"):
        yield
        return
    from onehot_suite.engine.environments.interpreter import OWN
    from onehot_suite.engine.worker import Launcher

    def starts_with(command):
        return command, {**os.environ, "PYTEST_CURRENT_TEST": ""}

    def process(launcher, channel, log):
        is_usual = not launcher.server and starts_with(launcher.command) == usual
        if is_usual and "mindspore" not in launcher.load["adapter"]:  # Addresses sway its crashes.
            launcher = fork_server(launcher)
        return start(launcher, channel, log)

    start, usual = Launcher.process, starts_with(OWN.command("__main__.py"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Launcher, "process", process)
        yield


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys, few_rounds):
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


@pytest.fixture(scope="session")
def few_rounds():
    """No test is about speed, so none needs a narrow interval."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("onehot_suite.bench.turns._MOST_ROUNDS", 4)
        yield
