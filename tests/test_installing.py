"""The package as users get it: outside the checkout, and with no framework."""

import os
import re
import subprocess
import sys

import pytest

pytestmark = pytest.mark.packaging


def run(*command, **options):
    ran = subprocess.run(command, capture_output=True, text=True, **options)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    return ran.stdout


def data_files(folder):
    """With the folder that each lies in."""
    kinds = (".toml", ".jinja", ".yaml", ".css", ".js")
    return {path.parts[-2:] for path in folder.rglob("*") if path.suffix in kinds}


def test_an_installed_copy_runs_the_shipped_cases(root, tmp_path):
    """One build covers every source: the sdist is made from git, and the wheel from the sdist."""
    source, bare = root, tmp_path / "venv/bin"
    if (root / ".git").exists():
        run("git", "clone", "--quiet", root, source := tmp_path / "clone")
    # The other instruction sets compile the same file again, as every install for the tests does.
    options = ("--installer=uv", "-Ccmake.define.ONEHOT_PORTABLE_ONLY=ON")
    run(sys.executable, "-m", "build", *options, "--outdir", tmp_path / "dist", source)
    [wheel] = tmp_path.glob("dist/*.whl")
    clean = {"cwd": tmp_path, "env": {k: v for k, v in os.environ.items() if k != "PYTHONPATH"}}
    uv = (sys.executable, "-m", "uv")
    run(*uv, "venv", "--python", sys.executable, bare.parent, **clean)
    run(
        *uv, "pip", "install", "-p", bare / "python", "-c", root / "constraints.txt", wheel, **clean
    )

    said = run(bare / "onehot-suite", "run", "-k", "core or pipeline/", **clean)
    assert "\nnumpy " in said
    assert "\ncpp " in said
    assert 'pip install ".[torch]"' in said
    for folder in ("impls/onehot_targets", "suite/onehot_suite", "cases"):
        assert data_files(source / folder) <= data_files(bare.parent)
    include = run(bare / "onehot-suite", "include-dir", **clean).strip()
    assert (tmp_path / include / "onehot_suite.h").exists()

    manual = (source / "docs/python.md").read_text().partition("## Models")[0]
    test, cell = re.findall("^```python\n(.*?)^```", manual, re.MULTILINE | re.DOTALL)
    (tmp_path / "test_theirs.py").write_text(test)
    assert "1 passed" in run(bare / "pytest", "test_theirs.py", **clean)
    assert run(bare / "python", "-c", cell, **clean) == ""
    assert list(bare.parent.rglob("onehot_suite/py.typed"))

    asked = [bare / "onehot-suite", "run", "--target", "torch", "-k", "mnn/"]
    missing = subprocess.run(asked, capture_output=True, text=True, **clean)
    assert missing.returncode == 3
    assert 'pip install ".[torch]"' in missing.stderr
