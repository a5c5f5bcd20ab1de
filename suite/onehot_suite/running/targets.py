"""From the names that a user gives to targets, without importing any framework."""

import importlib.metadata
import importlib.util
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

from onehot_suite.errors import InputError, unknown
from onehot_suite.judging.pipeline_trial import PipelineTrial
from onehot_suite.judging.trial import Trial
from onehot_suite.loading.contracts import find_contract
from onehot_suite.model.case import Case
from onehot_suite.model.contract import Contract
from onehot_suite.model.pipeline_case import PipelineCase
from onehot_suite.results import TargetRecord
from onehot_targets.interface import Settings
from onehot_targets.loader import is_library
from onehot_targets.registry import BUILT_IN, Entry

ENTRY_POINTS = "onehot_suite.targets"
Device = Literal["cpu", "gpu"]

_DISTRIBUTIONS = {
    "onehot_kernels": ("onehot-suite",),
    "onnxruntime": ("onnxruntime", "onnxruntime-gpu"),
    "tensorflow": ("tensorflow", "tensorflow-cpu"),
}


@dataclass(frozen=True, eq=False)
class HeldTarget:
    """A target, held to a contract."""

    name: str
    entry: Entry
    contract: Contract
    device: Device = "cpu"

    @property
    def settings(self) -> Settings:
        return Settings(self.contract.negative.rule, self.contract.out_of_range.rule, self.device)

    def trial(self, case: Case | PipelineCase) -> Trial:
        if isinstance(case, Case):
            return Trial.of(case, self.contract)
        mapped = self.entry.kind in ("in-house", "user")
        return PipelineTrial.of_pipeline(case, self.contract, mapped=mapped)

    def record(self) -> TargetRecord:
        packages = {module: version_of(module) for module in self.entry.modules}
        return TargetRecord(
            version=next(iter(packages.values()), "unknown").partition("+")[0],
            contract=self.contract.name,
            kind=self.entry.kind,
            plain=self.entry.plain,
            packages=packages,
        )


@cache
def known_entries() -> dict[str, Entry]:
    """The built-in targets, and those that other packages offer as `name` or `name@contract`."""
    entries = dict(BUILT_IN)
    for point in importlib.metadata.entry_points(group=ENTRY_POINTS):
        name, _, contract = point.name.partition("@")
        package = (point.dist.name,) if point.dist else ()
        entry = Entry(
            name, "user", f"{point.module}:{point.attr}", contract or "onehot", "", package
        )
        entries.setdefault(name, entry)
    return entries


def is_installed(entry: Entry) -> bool:
    return entry.kind == "user" or all(map(importlib.util.find_spec, entry.modules))


def install_command(entry: Entry) -> str:
    return f'pip install ".[{entry.extra}]"'


def not_installed() -> dict[str, str]:
    return {e.name: install_command(e) for e in known_entries().values() if not is_installed(e)}


def version_of(module: str) -> str:
    for distribution in _DISTRIBUTIONS.get(module, (module,)):
        for found in importlib.metadata.distributions(name=distribution):
            return found.version
    return "unknown"


def resolve(names: Sequence[str], device: Device = "cpu") -> list[HeldTarget]:
    """With no names, every installed target."""
    names = names or [entry.name for entry in known_entries().values() if is_installed(entry)]
    return [_resolve(name, device) for name in dict.fromkeys(names)]


def _resolve(name: str, device: Device) -> HeldTarget:
    base, at, contract_name = name.rpartition("@")
    if not at or ":" in contract_name:  # A path may hold an @ of its own.
        base, contract_name = name, ""
    entry = _user_entry(base) if ":" in base else known_entries().get(base)
    if entry is None:
        if base.endswith((".py", ".so", ".dylib")):
            raise InputError(f'target "{base}": name the function too, as in {base}:one_hot')
        raise InputError(unknown("target", base, known_entries()))

    contract = find_contract(contract_name or entry.contract)
    if entry.kind == "user":
        contract = contract.without("output_shape")
        if is_library(entry.adapter):
            contract = contract.without("inferred_depth")  # The caller must size the buffer.
    elif entry.kind != "in-house":
        # A framework takes what it takes, whoever's rules it is held to.
        contract = contract.taking(find_contract(entry.contract).signature)
    elif (contract.negative.rule, contract.out_of_range.rule) != ("off", "off"):
        contract = contract.without("output_shape")  # clDNN's form has no other range rules.
    return HeldTarget(name, entry, contract, device)


def _user_entry(location: str) -> Entry:
    place, _, function = location.rpartition(":")
    if not place or not function:
        raise InputError(f'target "{location}": write it as path/to/file.py:function')
    if place.endswith((".c", ".cc", ".cpp")) and Path(place).is_file():
        raise InputError(f'target "{location}": compile it first, and name the shared library')
    if (place.endswith(".py") or is_library(location)) and not Path(place).is_file():
        raise InputError(f'target "{location}": there is no file {place}')
    return Entry(location, "user", location, "onehot")
