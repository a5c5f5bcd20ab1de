"""Reads result files, and merges those of several CI jobs or machines."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from onehot_suite.machine import HARDWARE
from onehot_suite.stored.files import read_json
from onehot_suite.stored.history import History
from onehot_suite.stored.migration import migrate
from onehot_suite.stored.results import CaseRecord, FailureGroup, Results, TargetRecord
from onehot_suite.stored.timings import Timings
from onehot_suite.text import numbered


def read(path: Path) -> Results | Timings | History:
    data = read_json(path)
    if "changes" in data:
        return History.parse(data, path)
    file = Timings.parse(data, path) if "timings" in data else Results.parse(data, path)
    migrate(file)
    return file


def machine(environment: dict[str, Any]) -> str:
    if not environment.keys() & set(HARDWARE):
        return "an unrecorded machine"
    system, architecture, cpu, cores, memory = (environment.get(key, "?") for key in HARDWARE)
    return f"{cpu}, {cores} cores, {memory} GiB, {system} {architecture}"


def listed(versions: Mapping[str, str]) -> str:
    return ", ".join(f"{name} {version}" for name, version in versions.items())


@dataclass
class Runs:
    """Verdicts merge into one matrix. Timings never do: each run is ranked on its own."""

    results: Results = field(
        default_factory=lambda: Results(format=1, environment={}, targets={}, results=[])
    )
    environments: dict[str, dict[str, Any]] = field(default_factory=dict)
    """Where each target ran."""
    timings: list[Timings] = field(default_factory=list)
    histories: list[History] = field(default_factory=list)

    @classmethod
    def of(cls, files: Sequence[Results | Timings | History]) -> "Runs":
        runs = cls()
        for file in files:
            if isinstance(file, Timings):
                runs.timings.append(file)
            elif isinstance(file, History):
                runs.histories.append(file)
            else:
                runs._merge(file)
        for result in runs.results.results:  # A file need not describe its cases.
            runs.results.cases.setdefault(result.case, CaseRecord(call=""))
        return runs

    @cached_property
    def ours(self) -> set[str]:
        """The targets that are this project's own one-hot."""
        files: list[Results | Timings] = [self.results, *self.timings]
        return {n for file in files for n, each in file.targets.items() if each.kind == "in-house"}

    def named(self, target: str) -> str:
        """As a report names it, since `numpy` would pass for NumPy's own."""
        return f"{target} (ours)" if target in self.ours else target

    def _merge(self, file: Results) -> None:
        merged = self.results
        case_names = {name: self._case_name(name, file) for name in file.cases}
        for name, case in file.cases.items():
            if not merged.cases.setdefault(case_names[name], case).own:
                merged.cases[case_names[name]] = case
        merged.deviations |= file.deviations
        merged.causes |= file.causes
        merged.complete &= file.complete
        for name, record in file.targets.items():
            its = [
                result.model_copy(update={"case": case_names.get(result.case, result.case)})
                for result in file.results
                if result.target == name
            ]
            column = self._column(name, record, file.environment, {r.case for r in its})
            merged.results += [result.model_copy(update={"target": column}) for result in its]
            merged.groups += [
                FailureGroup(
                    target=column, cases=[case_names.get(c, c) for c in g.cases], shared=g.shared
                )
                for g in file.groups
                if g.target == name and g.cases
            ]
            shrunk = (each for each in file.shrunk if each.target == name)
            merged.shrunk += [each.model_copy(update={"target": column}) for each in shrunk]
            self.environments[column] = file.environment
            shard = record.model_copy(deep=True)
            shard.no_memory = {case_names.get(c, c): why for c, why in record.no_memory.items()}
            if earlier := merged.targets.get(column):
                shard.named |= earlier.named
                shard.strict |= earlier.strict
                shard.incidents += earlier.incidents
                shard.declined += earlier.declined
                shard.no_memory |= earlier.no_memory
                shard.start_error = shard.start_error or earlier.start_error
            merged.targets[column] = shard
        missing = merged.not_installed | file.not_installed
        merged.not_installed = {k: v for k, v in missing.items() if k not in merged.targets}

    def _case_name(self, name: str, file: Results) -> str:
        """Two calls under one id keep a row each."""
        case, taken = file.cases[name], self.results.cases
        return next(each for each in numbered(name) if taken.get(each, case).call == case.call)

    def _column(
        self, name: str, record: TargetRecord, environment: dict[str, Any], cases: set[str]
    ) -> str:
        """Shards of one run share a column. Another version, machine or rerun gets its own."""

        def is_free(column: str) -> bool:
            if not (earlier := self.results.targets.get(column)):
                return True
            same = _identity(earlier, self.environments[column]) == _identity(record, environment)
            ran = (result.case for result in self.results.results if result.target == column)
            return same and cases.isdisjoint(ran)

        return next(filter(is_free, numbered(name)))


def _identity(record: TargetRecord, environment: dict[str, Any]) -> tuple[object, ...]:
    return record.version, record.packages, record.contract, record.device, machine(environment)
