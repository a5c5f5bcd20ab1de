"""Finds the frameworks: each is a folder that holds a manifest."""

import tomllib
from functools import cache
from pathlib import Path

from packaging.requirements import Requirement
from pydantic import ValidationError

import onehot_targets
from onehot_suite.errors import InputError
from onehot_suite.spec.loading.yaml_file import explain
from onehot_suite.spec.manifest import Manifest

TARGETS_FOLDER = Path(onehot_targets.__file__).parent


@cache
def manifests() -> dict[str, Manifest]:
    """By the name of the folder."""
    paths = sorted(TARGETS_FOLDER.glob("frameworks/*/manifest.toml"))
    return {path.parent.name: _load(path) for path in paths}


@cache
def distributions_of(module: str) -> tuple[str, ...]:
    """The packages that may provide a module on this platform, with the one to install first."""
    listed = (manifest.distributions.get(module, ()) for manifest in manifests().values())
    requirements = [Requirement(text) for texts in listed for text in texts]
    names = (each.name for each in requirements if not each.marker or each.marker.evaluate())
    return tuple(names) or (module,)


def telemetry_off() -> dict[str, str]:
    """To be set before any import, as some frameworks report to their makers while they load."""
    variables = {"CI": "true", "DO_NOT_TRACK": "1"}
    for manifest in manifests().values():
        variables |= manifest.telemetry_off
    return variables


def _load(path: Path) -> Manifest:
    try:
        return Manifest.model_validate(tomllib.loads(path.read_text(encoding="utf-8")))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: {error}") from None
    except ValidationError as invalid:
        location, cause = explain(invalid)
        raise InputError(f"{path}: {'.'.join(map(str, location))}: {cause}") from None
