import socket
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from onehot_suite.engine.environments.installing import release_environment
from onehot_suite.errors import InputError


def install(version, notify=lambda line: None):
    return release_environment({"madeup": version}, [], notify)


def environments(cache):
    return [path for path in (cache / "environments").iterdir() if path.is_dir()]


def test_a_release_gets_the_dependencies_of_its_day(cache):
    old, new = (install(version).versions(["madeup", "dependency"]) for version in ("1.1", "1.5"))
    assert (old["madeup"], old["dependency"], new["dependency"]) == ("1.1", "1", "2")


def test_a_cached_release_needs_no_index(cache, monkeypatch):
    first = install("1.1")
    monkeypatch.setenv("UV_DEFAULT_INDEX", (cache / "nowhere").as_uri())
    assert install("1.1") == first


@pytest.mark.parametrize(
    ("version", "cause"),
    [
        ("1.1.5", "(?s)no version of madeup==1.1.5.*The nearest releases: 1.1 and 1.2"),
        ("0.9", "no wheels with a matching Python"),
        ("1.2", "withdrawn"),
    ],
)
def test_a_release_that_cannot_be_installed_is_refused_with_the_cause(cache, version, cause):
    with pytest.raises(InputError, match=cause):
        install(version)
    assert not list(cache.glob("environments/*/bin"))


def test_an_index_that_cannot_be_reached_is_named_as_the_cause(cli, cache, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("UV_DEFAULT_INDEX", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        monkeypatch.setenv("UV_HTTP_RETRIES", "0")
        for command in (("run", "--target", "jax==0.4.30"), ("history", "jax")):
            ran = cli(*command)
            assert (ran.status, "Connection refused" in ran.err) == (2, True)


def test_an_interrupted_install_leaves_nothing(cache):
    def interrupt(line):
        if "Installed" in line:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        install("1.1", interrupt)
    assert environments(cache) == []


def test_what_a_killed_install_left_is_not_used(cache):
    folder = install("1.1").python.parent.parent
    next(folder.rglob("madeup.py")).unlink()
    folder.rename(folder.with_name(f".{folder.name}.partial"))
    assert install("1.1").versions(["madeup"])["madeup"] == "1.1"
    assert environments(cache) == [folder]


def test_installs_at_once_make_one_environment(cache):
    said = []
    with ThreadPoolExecutor(3) as pool:
        made = set(pool.map(lambda _: install("1.1", said.append), range(3)))
    assert (len(made), sum(line.startswith("Installing") for line in said)) == (1, 1)
    assert made.pop().versions(["madeup"])["madeup"] == "1.1"


def test_a_users_environment_runs_a_kernel_and_is_left_as_it_is(cli, cache, root):
    prefix = install("1.1").python.parent.parent
    before = sorted(prefix.rglob("*"))
    (cache / "kernel.py").write_text(
        "import madeup, importlib.util\n"
        "assert not importlib.util.find_spec('pydantic')\n"
        + (root / "examples/kernel.py").read_text()
    )
    target = f"{cache}/kernel.py:one_hot@tensorflow"
    assert cli("run", "-k", "mnn/", "--python", prefix, "--target", target).status == 0
    assert sorted(prefix.rglob("*")) == before

    lacking = cli("run", "--python", prefix, "--target", "jax")
    assert (lacking.status, "it lacks jax" in lacking.err) == (2, True)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--python", "/bin/true"], "this is not a Python"),
        (["--python", "absent/python"], "No such file"),
        (["--python", sys.executable, "--target", "jax==0.4.30"], "can have no =="),
        (["--python", "~nobody-here/python"], "No such file"),
        (["--python", "."], "this folder has no bin/python"),
        (["--target", "jax@onnx==1.0"], "as in jax==1.0@onnx"),
        (["--target", "torch-onnx+"], "a name is missing"),
        (["--target", "jax==latest"], '"latest" is no version'),
        (["--target", "jax>=0.4"], "name one release, as in jax==0.4"),
        (["--target", "cpp==1.0"], "has no releases to install"),
        (["--target", "jax+onnxruntime"], "jax exports no model"),
        (["--target", "torch-onnx+jax"], "jax does not read onnx"),
    ],
)
def test_a_bad_choice_is_refused_with_the_cause(cli, cache, arguments, cause):
    ran = cli("run", *arguments)
    assert (ran.status, cause in ran.err) == (2, True), ran.err
