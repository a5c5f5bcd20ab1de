"""The package as users get it: outside the checkout, and with no framework."""

import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.packaging


def run(*command, **options):
    ran = subprocess.run(command, capture_output=True, text=True, **options)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    return ran.stdout


@pytest.fixture(scope="module")
def dist(root, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--outdir", folder, root)
    return folder


@pytest.fixture(scope="module")
def bare(tmp_path_factory):
    folder = tmp_path_factory.mktemp("venv")
    run(sys.executable, "-m", "venv", folder)
    return folder / "bin"


@pytest.mark.parametrize("source", ["*.whl", "*.tar.gz", "git"])
def test_an_installed_copy_runs_the_shipped_cases(root, dist, bare, tmp_path, source):
    if source == "git" and not (root / ".git").exists():
        pytest.skip("this is not a git checkout")
    package = f"git+{root.as_uri()}" if source == "git" else next(dist.glob(source))
    clean = {"cwd": tmp_path, "env": {k: v for k, v in os.environ.items() if k != "PYTHONPATH"}}
    run(bare / "pip", "uninstall", "-y", "onehot-suite", **clean)
    run(bare / "pip", "install", "-c", root / "constraints.txt", package, **clean)

    said = run(bare / "onehot-suite", "run", **clean)
    assert "\nnumpy " in said
    assert "\ncpp " in said
    assert 'pip install ".[torch]"' in said
    include = run(bare / "onehot-suite", "include-dir", **clean).strip()
    assert (tmp_path / include / "onehot_suite.h").exists()

    asked = [bare / "onehot-suite", "run", "--target", "torch", "-k", "mnn/"]
    missing = subprocess.run(asked, capture_output=True, text=True, **clean)
    assert missing.returncode == 3
    assert 'pip install ".[torch]"' in missing.stderr
