"""The user's settings for uv, and indexes that are unlike the public one."""

import os

import pytest

from onehot_suite.engine.environments.installing import release_environment
from onehot_suite.errors import InputError


def installed(version, *others):
    versions = release_environment({"madeup": version}, [], print).versions(["madeup", *others])
    return [versions[name] for name in ("madeup", *others)]


@pytest.mark.parametrize("status", [401, 403])
@pytest.mark.parametrize(
    "command", ["run --target jax==0.4.30", "history jax", "history jax --from 0.4.30"]
)
def test_an_index_that_refuses_is_named_as_the_cause(cli, server, status, command):
    server.status = status
    ran = cli(*command.split())
    words = "401 Unauthorized" if status == 401 else "403 Forbidden"
    assert (ran.status, words in ran.err) == (2, True), ran.err


def test_the_users_cutoff_is_named_as_the_cause(cache, monkeypatch):
    monkeypatch.setenv("UV_EXCLUDE_NEWER", "2022-06-01")
    with pytest.raises(InputError, match="exclude-newer"):
        installed("1.4")


@pytest.mark.parametrize(
    ("marks", "cause"),
    [('data-upload-time="2021-01-01T20:00:00Z"', "exclude-newer"), ("", "upload date")],
)
def test_the_users_cutoff_holds_for_dependencies(release, monkeypatch, marks, cause):
    release("1.0", "2021-01-01", needs=["dependency"])
    release("1", None, name="dependency", marks=marks)
    monkeypatch.setenv("UV_EXCLUDE_NEWER", "2021-01-01T18:00:00Z")
    with pytest.raises(InputError, match=cause):
        installed("1.0")


def test_an_undated_dependency_is_todays_and_the_others_are_of_their_day(release):
    release("1.0", "2021-01-01", needs=["un_dated", "dated"])
    for version, date in (("1", "2020-01-01"), ("2", "2022-01-01")):
        release(version, None, name="un_dated", needs=["deeper"])
        release(version, None, name="deeper")
        release(version, date, name="dated")
    assert installed("1.0", "un_dated", "deeper", "dated") == ["1.0", "2", "2", "1"]


@pytest.mark.parametrize(("file", "table"), [("uv.toml", ""), ("pyproject.toml", "tool.uv.")])
def test_the_index_of_the_current_folder_is_used(cache, tmp_path, monkeypatch, file, table):
    index = '[[{}index]]\nurl = "{}"\ndefault = true\n'
    (tmp_path / file).write_text(index.format(table, os.environ["UV_DEFAULT_INDEX"]))
    (home := tmp_path / "home/uv").mkdir(parents=True)
    (home / "uv.toml").write_text(index.format("", home.as_uri()))  # An index with nothing in it.
    monkeypatch.setenv("XDG_CONFIG_HOME", str(home.parent))
    monkeypatch.delenv("UV_DEFAULT_INDEX")
    monkeypatch.delenv("UV_NO_CONFIG")
    monkeypatch.chdir(tmp_path)
    assert installed("1.1") == ["1.1"]


def test_settings_for_the_users_project_change_no_release(cache, tmp_path, monkeypatch):
    (tmp_path / "pyproject.toml").write_text(
        '[project]\nname = "mine"\nversion = "1"\nrequires-python = ">=3.99"\n'
        '[tool.uv]\noverride-dependencies = ["madeup>=1"]\n'
        "[tool.uv.pip]\nno-deps = true\nuniversal = true\ngenerate-hashes = true\n"
    )
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    monkeypatch.setenv("UV_RESOLUTION", "lowest")
    monkeypatch.setenv("UV_SYSTEM_PYTHON", "1")
    monkeypatch.delenv("UV_NO_CONFIG")
    monkeypatch.chdir(tmp_path)
    assert installed("1.4", "dependency") == ["1.4", "2"]
