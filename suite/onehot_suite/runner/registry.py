"""The targets that have a name: those of the manifests, and those of other packages."""

import importlib.metadata
import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import get_args

from onehot_suite.environments.interpreter import OWN, Environment
from onehot_suite.errors import InputError
from onehot_suite.loading.manifests import distributions_of, manifests
from onehot_suite.schema.manifest import Feature, Kind, Manifest, ManifestTarget, OwnEnvironment

ENTRY_POINTS = "onehot_suite.targets"


@dataclass(frozen=True, eq=False)
class Entry:
    """What is known of a target before it runs. `ManifestTarget` describes most of the fields."""

    name: str
    kind: Kind
    adapter: str
    """`module:name` or `path:name` of a `Target` class, a function or a C symbol."""
    contract: str
    needs: tuple[str, ...] = ()
    about: str = ""
    folder: str = ""
    """Its framework's."""
    script: str = ""
    extra: str = ""
    plain: str | None = None
    reads: str | None = None
    exports: str | None = None
    runtime: "Entry | None" = None
    slow: bool = False
    eager: bool = False
    takes: frozenset[Feature] = frozenset()
    announces: bool = False
    own_environment: OwnEnvironment | None = None
    chosen: Mapping[str, str] = field(default_factory=dict)
    timed: bool = False
    forms_mask_labels: bool = False
    variables: Mapping[str, str] = field(default_factory=dict)
    """For its worker's environment."""
    offered_by: Mapping[str, str] = field(default_factory=dict)
    """The package that has its entry point, and that package's version."""

    @property
    def modules(self) -> tuple[str, ...]:
        """All that must be installed, its runtime's too."""
        return tuple(dict.fromkeys((*self.needs, *(self.runtime.needs if self.runtime else ()))))

    @property
    def features(self) -> frozenset[Feature]:
        if self.eager or self.kind == "user":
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
                entries[name] = replace(entries[name], runtime=entries[target.runtime])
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
    return replace(
        exporter, name=name, runtime=runtime, extra=extra, slow=slow, variables=variables
    )


def missing_modules(entry: Entry, environment: Environment) -> list[str]:
    # Asked all at once, as another environment takes a process to answer.
    every = {module for each in (entry, *known_entries().values()) for module in each.modules}
    installed = environment.versions(sorted(every))
    return [module for module in entry.modules if module not in installed]


def install_command(entry: Entry, environment: Environment) -> str:
    if environment.origin == "own" and entry.own_environment:
        return f"onehot-suite run --target {entry.name}"
    if environment.origin == "own" and entry.extra:
        return f'pip install ".[{entry.extra}]"'
    if entry.kind == "in-house":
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
    return Entry(
        name=name,
        adapter=f"onehot_targets.frameworks.{folder}.{target.adapter}",
        needs=needs,
        folder=folder,
        variables=variables,
        **{
            k: v
            for k, v in target
            if k not in ("adapter", "needs", "runtime", "backend", "variables")
        },
    )


@cache
def _entry_points() -> list[Entry]:
    """Other packages offer targets as `name` or `name@contract`."""
    entries = []
    for point in importlib.metadata.entry_points(group=ENTRY_POINTS):
        name, _, contract = point.name.partition("@")
        package = {point.dist.name: point.dist.version} if point.dist else {}
        location = f"{point.module}:{point.attr}"
        entries.append(Entry(name, "user", location, contract or "onehot", offered_by=package))
    return entries
