"""Gives frameworks a folder for what they compile. Calls are made all the same."""

import hashlib
import os
from collections.abc import Mapping
from contextlib import suppress

from onehot_suite import machine
from onehot_suite.engine.environments.uv import cache_folder
from onehot_suite.spec.loading.manifests import manifests


def cache_variables(packages: Mapping[str, str]) -> dict[str, str]:
    """For a target with these versions. What the user has set stands."""
    variables = {}
    for manifest in manifests().values():
        for module in manifest.compilation_cache.keys() & packages.keys():
            # A home folder may be shared by machines, and code is compiled for one processor.
            key = hashlib.sha256(repr((packages, machine.describe()["cpu"])).encode()).hexdigest()
            folder = cache_folder() / "compiled" / f"{module}-{key[:8]}"
            with suppress(OSError):
                folder.mkdir(parents=True, exist_ok=True)
            if os.access(folder, os.W_OK):
                for name, value in manifest.compilation_cache[module].items():
                    variables[name] = os.environ.get(name, value.format(folder=folder))
    return variables
