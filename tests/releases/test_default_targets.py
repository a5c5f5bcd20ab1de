"""Only what the user names is installed."""

import pytest

from onehot_suite.api.models import _runtimes
from onehot_suite.engine.environments import interpreter
from onehot_suite.engine.resolving import resolve


@pytest.fixture
def onnx2tf_is_here(tmp_path, monkeypatch):
    """When it is named it gets an environment of its own. Nothing here imports it."""
    for module in ("onnx2tf", "ai_edge_litert", "onnx"):
        (tmp_path / f"{module}.py").touch()
    monkeypatch.syspath_prepend(tmp_path)
    interpreter._versions.cache_clear()
    yield
    interpreter._versions.cache_clear()


def test_the_listing_asks_no_index(cli, cache, server):
    ran = cli("targets")
    assert (ran.status, server.asked, cache.exists()) == (0, [], False)
    assert "onnx2tf" in ran.out


@pytest.mark.parametrize(
    "default",
    [
        pytest.param(lambda: resolve([]), id="run-probe-search-pytest"),
        pytest.param(lambda: _runtimes(None, "onnx", None, print), id="scan-fix"),
    ],
)
def test_a_default_target_runs_where_it_was_found(cache, server, onnx2tf_is_here, default):
    environments = {target.name: target.environment for target in default()}
    assert environments["onnx2tf"] == interpreter.OWN
    assert (server.asked, cache.exists()) == ([], False)
