"""A target as the user chose it: held to a contract, in an environment."""

import signal
import threading
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Literal, get_args

import numpy as np

from onehot_suite.engine.environments.interpreter import OWN, Environment
from onehot_suite.engine.promises import promises
from onehot_suite.engine.registry import Entry, install_command, missing_modules
from onehot_suite.engine.worker import CouldNotStart, Launcher
from onehot_suite.errors import InputError
from onehot_suite.judge.extra_calls import Checks
from onehot_suite.judge.prepared_case import PreparedCase
from onehot_suite.judge.prepared_pipeline import PreparedPipeline
from onehot_suite.spec.case import Case
from onehot_suite.spec.contract import Contract
from onehot_suite.spec.loading.contracts import find_contract, rules_of
from onehot_suite.spec.loading.manifests import telemetry_off
from onehot_suite.spec.pipeline_case import PipelineCase
from onehot_suite.stored.results import TargetRecord
from onehot_targets.call import Call
from onehot_targets.interface import Arrays, Settings
from onehot_targets.loader import is_library
from onehot_targets.operands import Operation
from onehot_targets.worker.channel import Message
from onehot_targets.worker.versions import UNKNOWN

Device = Literal["cpu", "gpu"]


@dataclass(frozen=True, eq=False)
class ChosenTarget:
    name: str
    """As it was typed."""
    entry: Entry
    contract: Contract
    device: Device = "cpu"
    environment: Environment = OWN
    named_contract: str = ""
    """What follows the @ in its name."""
    release: str = ""
    """What follows the first == in its name."""
    named: bool = True
    """The user asked for it, and not just for all that are installed."""
    arrays: Arrays = "numpy"
    loaded: Message = field(default_factory=dict)
    """What its worker said of it. It is empty until one has started."""

    @property
    def is_short(self) -> bool:
        """It is a user's function of just the indices and the depth."""
        return self.loaded.get("short") is True

    @property
    def called_by(self) -> Contract:
        """Its contract, with the arguments that it has been seen to take."""
        return self.contract.of_two_arguments() if self.is_short else self.contract

    @property
    def settings(self) -> Settings:
        rules = self.contract.negative.rule, self.contract.out_of_range.rule
        return Settings(*rules, self.device, self.arrays)

    @cached_property
    def packages(self) -> dict[str, str]:
        """Every version that bears on its results, with its own first."""
        modules = dict.fromkeys([*self.entry.modules, self.arrays, "numpy", "ml_dtypes"])
        installed = self.environment.versions(modules)
        return {**self.entry.offered_by, **dict.fromkeys(self.entry.modules, UNKNOWN), **installed}

    def version_of(self, entry: Entry) -> str:
        """That of the target's own entry, or of its runtime."""
        own = [*entry.offered_by, *entry.needs]
        return self.packages[own[0]].partition("+")[0] if own else UNKNOWN

    @cached_property
    def operations(self) -> tuple[Operation, ...]:
        """A function that the user names may be any one of them."""
        if self.entry.only_one_hot:
            return ("one_hot",)
        if self.entry.unadapted:
            is_open = self.named and not is_library(self.entry.adapter)
            return get_args(Operation) if is_open else ("one_hot",)
        return tuple(filter(find_contract(self.entry.contract).has, get_args(Operation)))

    def check_has_rules(self, operation: Operation) -> None:
        """Or a user's function would pass, whatever it did with a bad index."""
        if self.entry.unadapted and not self.contract.has(operation):
            raise InputError(
                f'target "{self.name}": the contract "{self.contract.name}" has no rules for '
                f"{operation}. Name one that has, such as torch, tensorflow, jax or onnx."
            )

    def operation_among(self, cases: Iterable[Case | PipelineCase]) -> Operation:
        """That which a user's kernel is taken to compute: the cases' own, if they have but one."""
        operations = {case.operation for case in cases}
        is_told = len(operations) == 1 and operations <= set(self.operations)
        return operations.pop() if is_told else "one_hot"

    def prepare(self, case: Case | PipelineCase) -> PreparedCase:
        prepared = replace(self._adapt(case), own=case.own) if case.own else self._adapt(case)
        if not case.own or case.expect is None:
            return prepared
        under = case.own.contract
        if under and under.taking(self.contract.signature) != self.contract:
            return replace(prepared, expect_under=under.name)
        return replace(prepared, expect=case.expect)

    def _adapt(self, case: Case | PipelineCase) -> PreparedCase:
        entry = self.entry
        checks = Checks(
            entry.unadapted, entry.eager, is_library(entry.adapter), entry.infers_shapes
        )
        contract = self.called_by
        if isinstance(case, PipelineCase):
            return PreparedPipeline.of_pipeline(case, contract, checks, mapped=entry.maps_pipelines)
        if case.site:  # A runtime takes the site as it is, and any other target the plain call.
            case = case.model_copy(update={"native": True}) if entry.reads else case.without_site()
        contract = rules_of(case, contract)
        if case.computed != "one_hot":
            checks = Checks(declining=entry.unadapted, repeating=entry.unadapted)
            if entry.has_signature:
                own = find_contract(entry.contract).for_operation(case.computed)
                contract = contract.taking(own.signature)
        prepared = PreparedCase.of(case, contract, checks)
        for reason in filter(None, map(self._obstacle, (prepared.adapted.sent, *prepared.later))):
            return replace(prepared, adapted=replace(prepared.adapted, impossible=reason))
        return prepared

    def _obstacle(self, call: Call) -> str | None:
        if call.operation not in self.operations:
            return f"it has no {call.operation}"
        if (
            "bfloat16" in (call.indices.dtype.name, call.dtype.name)
            and "ml_dtypes" not in self.packages
        ):
            return "its environment lacks ml_dtypes, so NumPy has no bfloat16"
        if call.depth_at == "run" and "run-time-depth" not in self.entry.features:
            return "its graphs are built with a fixed depth"
        if call.values_at == "run" and "run-time-values" not in self.entry.features:
            return "its graphs are built with fixed on and off values"
        if call.dynamic_axes and "dynamic-shape" not in self.entry.features:
            return "its graphs are built with fixed shapes"
        return None

    def record(self) -> TargetRecord:
        plain, runtime = self.entry.plain, self.entry.runtime
        unpinned = "@".join(filter(None, (self.entry.name, self.named_contract)))
        return TargetRecord(
            version=self.version_of(self.entry),
            contract=self.contract.name,
            about=self.entry.about + (f" The model runs on {runtime.name}." if runtime else ""),
            promises=promises(self.contract),
            kind=self.entry.kind,
            named=self.named,
            release_of="" if unpinned == self.name else unpinned,
            plain=f"{plain}=={self.release}" if plain and self.release else plain,
            packages=self.packages,
            chosen={
                **(runtime.chosen if runtime else {}),
                **self.entry.chosen,
            },
        )

    def launcher(
        self, timeout: float, cancel: threading.Event, cores: Sequence[int] | None = None
    ) -> Launcher:
        entry = self.entry
        if signal.getsignal(signal.SIGCHLD) is signal.SIG_IGN:
            raise InputError(
                "this process ignores SIGCHLD, so a worker that crashes would seem to end well. "
                "First call signal.signal(signal.SIGCHLD, signal.SIG_DFL)."
            )
        if missing_modules(entry, self.environment):
            command = install_command(entry, self.environment)
            raise CouldNotStart(
                f"it is not installed. In a checkout of onehot-suite, run: {command}"
            )
        load = {
            "op": "load",
            "adapter": entry.adapter,
            "runtime": entry.runtime and entry.runtime.adapter,
            "pickled": np.frombuffer(entry.pickled, np.uint8) if entry.pickled else None,
            "settings": asdict(self.settings),
            "cores": cores,
        }
        variables = {**telemetry_off(), **entry.variables}
        worker = self.environment.command("__main__.py")
        return Launcher(worker, variables, load, timeout, cancel, self.loaded)
