"""A made-up framework, and a package index on disk that has its releases."""

import http.server
import os
import shutil
import subprocess
import sys
import threading
import zipfile
from pathlib import Path

import numpy as np
import pytest

from onehot_suite.spec.loading.contracts import shipped
from onehot_suite.spec.loading.manifests import TARGETS_FOLDER

MADE_UP = Path(__file__).parent.parent / "fakes/madeup"
SITE_PACKAGES = Path(np.__file__).parent.parent


def publish(index, name, version, date, files, needs=(), tag="py3-none-any", marks=""):
    folder, info = index / name.replace("_", "-"), f"{name}-{version}.dist-info"
    folder.mkdir(exist_ok=True)
    metadata = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"]
    files = files | {
        f"{info}/METADATA": "\n".join(metadata + [f"Requires-Dist: {each}" for each in needs]),
        f"{info}/WHEEL": f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {tag}",
        f"{info}/RECORD": "",
    }
    wheel = f"{name}-{version}-{tag}.whl"
    with zipfile.ZipFile(folder / wheel, "w") as archive:
        for path, text in files.items():
            archive.writestr(path, text)
    marks += f' data-upload-time="{date}T12:00:00Z"' if date else ""
    with (folder / "index.html").open("a") as page:
        print(f'<a href="{wheel}" {marks}>{wheel}</a>', file=page)


@pytest.fixture(scope="session")
def index_folder(tmp_path_factory):
    index, links = tmp_path_factory.mktemp("index"), tmp_path_factory.mktemp("numpy")
    (links / "numpy").symlink_to(SITE_PACKAGES / "numpy")
    (links / "numpy.libs").symlink_to(SITE_PACKAGES / "numpy.libs")
    publish(index, "numpy", np.__version__, "2019-01-01", {"numpy.pth": str(links)})
    for version, date in (("1", "2019-06-01"), ("2", "2023-06-01")):
        publish(index, "dependency", version, date, {"dependency.py": ""})
    source = {"madeup.py": (MADE_UP / "madeup.py").read_text()}
    for minor in range(6):
        needs = ["dependency", *["withdrawn"] * (minor == 2)]
        publish(index, "madeup", f"1.{minor}", f"202{minor}-01-01", source, needs)
    publish(index, "madeup", "0.9", "2019-07-01", source, tag="cp27-cp27m-win32")
    return index


@pytest.fixture
def cache(index_folder, tmp_path, monkeypatch):
    """An empty one, with uv pointed at the made-up index alone."""
    for name in [name for name in os.environ if name.startswith("UV_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("UV_NO_CONFIG", "1")
    monkeypatch.setenv("UV_PYTHON_DOWNLOADS", "never")
    monkeypatch.setenv("UV_DEFAULT_INDEX", index_folder.as_uri())
    monkeypatch.setenv("ONEHOT_SUITE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def release(cache, index_folder, tmp_path, monkeypatch):
    """Points uv at an index that has only NumPy, and adds a release of madeup at each call."""
    index = tmp_path / "index"
    shutil.copytree(index_folder / "numpy", index / "numpy")
    monkeypatch.setenv("UV_DEFAULT_INDEX", index.as_uri())
    source = (MADE_UP / "madeup.py").read_text()

    def add(version, date="2021-01-01", *, name="madeup", then="RELEASE = '1.3'", **wheel):
        publish(index, name, version, date, {f"{name}.py": f"{source}\n{then}"}, **wheel)

    return add


@pytest.fixture
def server(cache, monkeypatch):
    """Points uv at an index that answers every request with its `status`."""

    class Refusing(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            index.asked.append(self.path)
            self.send_error(index.status)

        def log_message(self, *_):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Refusing) as index:
        index.asked, index.status = [], 404
        threading.Thread(target=index.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("UV_DEFAULT_INDEX", f"http://127.0.0.1:{index.server_port}")
        yield index
        index.shutdown()


@pytest.fixture(scope="session")
def extended_copy(tmp_path_factory):
    """The project with one more folder and one more contract, and madeup 1.0 beside it."""
    copy = tmp_path_factory.mktemp("project")
    shutil.copytree(
        Path(sys.modules["onehot_suite"].__file__).parent,
        copy / "onehot_suite",
        ignore=shutil.ignore_patterns("cases"),
    )
    shutil.copytree(shipped("contracts").parent, copy / "onehot_suite/cases")
    shutil.copytree(TARGETS_FOLDER, copy / "onehot_targets")

    shutil.copytree(MADE_UP / "framework", copy / "onehot_targets/frameworks/madeup")
    shutil.copy(MADE_UP / "contract.yaml", copy / "onehot_suite/cases/contracts/madeup.yaml")

    shutil.copy(MADE_UP / "madeup.py", copy)
    (copy / "madeup-1.0.dist-info").mkdir()
    (copy / "madeup-1.0.dist-info/METADATA").write_text("Name: madeup\nVersion: 1.0")
    return copy


@pytest.fixture
def python(extended_copy, tmp_path):
    """Runs Python on that copy. Without -S, an editable install would take its place."""

    def run(*arguments):
        env = os.environ | {"PYTHONPATH": f"{extended_copy}:{SITE_PACKAGES}"}
        command = [sys.executable, "-S", *map(str, arguments)]
        return subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)

    return run


@pytest.fixture
def suite(python):
    return lambda *arguments: python("-m", "onehot_suite", *arguments)
