"""The rules of docs/architecture.md that an import could break."""

import ast
import graphlib
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
SOURCES = {
    ".".join(path.relative_to(ROOT / top).with_suffix("").parts).removesuffix(".__init__"): path
    for top in ("suite", "impls")
    for path in (ROOT / top).rglob("*")
    if path.suffix in (".py", ".pyi")
}


def imports(module):
    for node in ast.walk(ast.parse(SOURCES[module].read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                inner = f"{node.module}.{alias.name}"
                yield inner if inner in SOURCES else node.module


def libraries_of(*prefixes):
    modules = (module for module in SOURCES if module.startswith(prefixes))
    tops = {name.partition(".")[0] for module in modules for name in imports(module)}
    return tops - sys.stdlib_module_names


def test_no_import_goes_in_a_circle():
    graph = {module: set(imports(module)) & SOURCES.keys() for module in SOURCES}
    assert set(graphlib.TopologicalSorter(graph).static_order()) == SOURCES.keys()


BASICS = {"errors", "limits", "machine", "text"}
BELOW_ENGINE = BASICS | {"spec", "stored", "judge"}
MAY_IMPORT = {
    **dict.fromkeys(BASICS, BASICS),
    "spec": BASICS,
    "stored": BASICS | {"spec"},
    "judge": BASICS | {"spec", "stored"},
    "report": BASICS | {"spec", "stored"},
    "engine": BELOW_ENGINE,
    "bench": BELOW_ENGINE | {"engine"},
    "models": BELOW_ENGINE | {"engine"},
    "repro": BELOW_ENGINE | {"engine", "report"},
    "explore": BELOW_ENGINE | {"engine", "repro"},
    "api": BELOW_ENGINE | {"engine", "models", "report", "repro", "explore"},
    "cli": BELOW_ENGINE | {"engine", "models", "report", "bench", "repro", "explore", "api"},
    "conformance": BELOW_ENGINE | {"engine", "report", "api"},
    "pytest_plugin": set(),
    "__main__": {"cli"},
}


def test_each_layer_imports_only_those_below_it():
    def layer(module):
        return module.split(".")[1]

    upward = [
        f"{module} imports {name}"
        for module in SOURCES
        if module.startswith("onehot_suite.")
        for name in imports(module)
        if name.startswith("onehot_suite.")
        and layer(name) not in {layer(module), *MAY_IMPORT[layer(module)]}
    ]
    assert upward == []


def test_the_worker_needs_little_but_numpy():
    worker = libraries_of("onehot_targets.worker", "onehot_targets.user")
    assert worker == {"onehot_targets", "numpy"}
    assert "onehot_suite" not in libraries_of("onehot_targets", "onehot_kernels")


def test_the_oracle_shares_no_code_with_the_kernels():
    assert "onehot_kernels" not in libraries_of("onehot_suite")
