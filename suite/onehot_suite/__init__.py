"""Conformance tests and benchmarks for one-hot. docs/python.md describes these functions.

Each is imported when it is first used, as pytest loads this package with every run.
"""

import importlib
from typing import TYPE_CHECKING

__all__ = ["InputError", "check", "fix", "port", "probe", "run", "scan"]

if TYPE_CHECKING:
    from onehot_suite.api.models import fix, scan
    from onehot_suite.api.porting import port
    from onehot_suite.api.probing import probe
    from onehot_suite.api.running import check, run
    from onehot_suite.errors import InputError
else:
    _MODULES = {
        "InputError": "errors",
        "check": "api.running",
        "fix": "api.models",
        "port": "api.porting",
        "probe": "api.probing",
        "run": "api.running",
        "scan": "api.models",
    }

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
