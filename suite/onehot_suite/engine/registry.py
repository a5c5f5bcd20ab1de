"""The targets that have a name: those of the manifests, and those of other packages."""

import importlib.metadata
import os
from functools import cache
from typing import Any, get_args

from onehot_suite.engine.environments.interpreter import OWN, Environment
from onehot_suite.errors import InputError
from onehot_suite.spec.contract import Argument
from onehot_suite.spec.loading.manifests import distributions_of, manifests
from onehot_suite.spec.manifest import Feature, Kind, Manifest, ManifestTarget, TargetFacts
from onehot_targets.loader import is_library

ENTRY_POINTS = "onehot_suite.targets"

_KERNEL = dict.fromkeys(("maps_pipelines", "light", "swept"), True)
_KERNEL |= {"has_releases": False, "has_signature": False}
_TRAITS: dict[Kind, dict[str, Any]] = {
    "in-house": _KERNEL,
    "user": _KERNEL | {"eager": True, "unadapted": True, "lacks": ("output_shape",)},
}
"""How a kernel differs from a framework, whose traits are the defaults of `Entry`."""


class Entry(TargetFacts):
    """A target that can be loaded. Its `adapter` is a whole `module:name` or `path:name`."""

    name: str
    folder: str = ""
    """Its framework's."""
    runtime: "Entry | None" = None
    offered_by: dict[str, str] = {}
    """The package that has its entry point, and that package's version."""
    pickled: bytes = b""
    """A caller's own function, which has no location."""
    has_releases: bool = True
    """It is installed from an index, in any release. The others come with their source."""
    has_signature: bool = True
    """It takes what its own contract says, whoever's rules it is held to."""
    lacks: tuple[Argument, ...] = ()
    """Forms of the call that its interface has no place for."""
    maps_pipelines: bool = False
    """It has no dataset engine, so the suite calls it on each element of a pipeline."""
    light: bool = False
    """Its worker starts quickly."""
    swept: bool = False
    """It takes the sweep by default."""
    unadapted: bool = False
    """No adapter of ours speaks for it, so what it declines or is never sent is news."""

    @classmethod
    def of(cls, kind: Kind, **fields: Any) -> "Entry":
        return cls(kind=kind, **(_TRAITS.get(kind, {}) | fields))

    @property
    def modules(self) -> tuple[str, ...]:
        """All that must be installed, its runtime's too."""
        return tuple(dict.fromkeys((*self.needs, *(self.runtime.needs if self.runtime else ()))))

    @property
    def features(self) -> frozenset[Feature]:
        if self.eager:
            return frozenset(get_args(Feature))
        return self.takes & self.runtime.takes if self.runtime else self.takes

    @property
    def parts(self) -> tuple[str, ...]:
        """The names of a composed route's exporter and runtime."""
        return tuple(self.name.split("+")) if self.runtime and "+" in self.name else ()


def known_entries() -> dict[str, Entry]:
    declared = [
        _entry(name, target, folder, manifest)
        for folder, manifest in manifests().items()
        for name, target in manifest.targets.items()
    ]
    entries = {e.name: e for e in sorted(declared, key=lambda e: get_args(Kind).index(e.kind))}
    for manifest in manifests().values():
        for name, target in manifest.targets.items():
            if target.runtime:
                entries[name] = entries[name].model_copy(
                    update={"runtime": entries[target.runtime]}
                )
    return entries | {e.name: e for e in _entry_points() if e.name not in entries}


def compose(exporter: Entry, runtime: Entry) -> Entry:
    if not exporter.runtime:
        exporters = ", ".join(e.name for e in known_entries().values() if e.exports)
        raise InputError(f"{exporter.name} exports no model. The exporters are: {exporters}.")
    if runtime.reads != exporter.exports:
        readers = ", ".join(e.name for e in known_entries().values() if e.reads == exporter.exports)
        raise InputError(f"{runtime.name} does not read {exporter.exports}. These do: {readers}.")
    if runtime.own_environment:
        raise InputError(f"{runtime.name} has an environment of its own, so it is in no route.")
    if runtime.name == exporter.runtime.name:
        return exporter
    extra = f"{exporter.extra},{runtime.extra}" if exporter.extra and runtime.extra else ""
    name, slow = f"{exporter.name}+{runtime.name}", exporter.slow or runtime.slow
    variables = {**exporter.variables, **runtime.variables}
    route = {"name": name, "runtime": runtime, "extra": extra, "slow": slow, "variables": variables}
    return exporter.model_copy(update=route)


def user_entry(name: str, location: str, contract: str = "onehot", **fields: Any) -> Entry:
    if is_library(location):  # The caller must size the buffer.
        fields["lacks"] = ("output_shape", "inferred_depth")
    return Entry.of("user", name=name, adapter=location, contract=contract, **fields)


def missing_modules(entry: Entry, environment: Environment) -> list[str]:
    # Asked all at once, as another environment takes a process to answer.
    declared = (target for each in manifests().values() for target in each.targets.values())
    every = {*entry.modules, *(module for target in declared for module in target.needs)}
    installed = environment.versions(sorted(every))
    return [module for module in entry.modules if module not in installed]


def install_command(entry: Entry, environment: Environment) -> str:
    if environment.origin == "own" and entry.own_environment:
        return f"onehot-suite run --target {entry.name}"
    if environment.origin == "own" and entry.extra:
        return f'pip install ".[{entry.extra}]"'
    if not entry.has_releases:
        return f'pip install ".[{entry.extra}]"' if entry.extra else "pip install ."
    packages = (distributions_of(module)[0] for module in missing_modules(entry, environment))
    return f"pip install {' '.join(packages)}"


def not_installed(environment: Environment) -> dict[str, str]:
    """Each with the command that installs it."""
    missing = (e for e in known_entries().values() if missing_modules(e, environment))
    return {entry.name: install_command(entry, environment) for entry in missing}


def install_readers(model_format: str) -> dict[str, str]:
    """The runtimes of a format that are missing here, each with the command that installs it."""
    entries = known_entries()
    return {n: how for n, how in not_installed(OWN).items() if entries[n].reads == model_format}


def _entry(name: str, target: ManifestTarget, folder: str, manifest: Manifest) -> Entry:
    needs, variables = target.needs, target.variables
    if backend := manifest.backend:
        chosen = target.backend or os.environ.get(backend.variable) or backend.default
        needs, variables = (*needs, chosen), {backend.variable: chosen}
    adapter = f"onehot_targets.frameworks.{folder}.{target.adapter}"
    facts = {key: getattr(target, key) for key in TargetFacts.model_fields}
    facts |= {"adapter": adapter, "needs": needs, "variables": variables}
    return Entry.of(name=name, folder=folder, **facts)


@cache
def _entry_points() -> list[Entry]:
    """Other packages offer targets as `name` or `name@contract`."""
    entries = []
    for point in importlib.metadata.entry_points(group=ENTRY_POINTS):
        name, _, contract = point.name.partition("@")
        package = {point.dist.name: point.dist.version} if point.dist else {}
        location = f"{point.module}:{point.attr}"
        entries.append(user_entry(name, location, contract or "onehot", offered_by=package))
    return entries
