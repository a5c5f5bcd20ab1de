"""Runs cases on releases of one target, and keeps each result in the cache for the next time."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from onehot_suite import machine
from onehot_suite.engine.corpus import AnyCase
from onehot_suite.engine.environments.uv import Notify, Unavailable, cache_folder
from onehot_suite.engine.history import ReleaseRun, Unusable
from onehot_suite.engine.resolving import at_release
from onehot_suite.engine.target_run import Options, TargetRun
from onehot_suite.engine.targets import ChosenTarget
from onehot_suite.errors import InputError
from onehot_suite.spec.loading.manifests import TARGETS_FOLDER
from onehot_suite.stored.files import read_json
from onehot_suite.stored.results import Result, Results
from onehot_suite.text import counted


class ReleaseRuns:
    def __init__(
        self, target: ChosenTarget, cases: Sequence[AnyCase], options: Options, notify: Notify
    ) -> None:
        self._target, self._options, self._notify = target, options, notify
        self._cases = {case.id: case for case in cases}
        self._keys = {case.id: _case_key(case) for case in cases}

    def __call__(self, version: str, ids: Sequence[str], attempt: int) -> ReleaseRun:
        target = self._install(version)
        path = cache_folder() / "results" / f"{self._run_key(target, attempt)}.json"
        kept = _read(path)
        if missing := [self._cases[name] for name in ids if self._keys[name] not in kept]:
            again = " again, to see that they are steady" if attempt > 1 else ""
            self._notify(f"Running {counted(len(missing), 'case')} on {target.name}{again}")
            for result in self._execute(target, missing):
                key = self._keys[result.case]
                kept[key] = result.model_copy(update={"case": key})
            Results(format=1, environment={}, targets={}, results=list(kept.values())).save(path)
        return ReleaseRun({name: kept[self._keys[name]] for name in ids}, target.packages)

    def _install(self, version: str) -> ChosenTarget:
        entry = self._target.entry
        named = replace(self._target, name=f"{entry.name}=={version}", release=version)
        try:
            return at_release(named, {entry.needs[0]: version}, self._notify)
        except Unavailable as error:
            cause = " ".join(str(error).partition(": ")[2].split())
            raise Unusable(f"it cannot be installed: {cause}") from None

    def _execute(self, target: ChosenTarget, cases: Sequence[AnyCase]) -> list[Result]:
        run = TargetRun(target, cases, self._options)
        run.execute()
        if error := run.record.start_error:
            raise Unusable(f"it cannot start: {error.splitlines()[-1]}")
        for incident in run.record.incidents:
            raise Unusable(incident.splitlines()[0])
        for case, shortage in run.record.no_memory.items():
            raise InputError(f"{case} cannot be run on this machine: {shortage}")
        for result in run.results:
            if result.symptom == "suite-error":  # That would pass for a change in the framework.
                raise Unusable(f"in {result.case}, {result.detail}")
        return run.results

    def _run_key(self, target: ChosenTarget, attempt: int) -> str:
        """All that bears on a result, besides the case."""
        parts = (
            (target.entry.name, target.environment.python, target.packages, attempt),
            target.contract.model_dump(),
            (self._options.timeout, machine.describe()["cpu"], _source_digest()),
        )
        return f"{target.name}-{hashlib.sha256(_steady(parts)).hexdigest()[:16]}"


def _steady(parts: object) -> bytes:
    """The same in every process, which the order of a set is not."""
    return json.dumps(
        parts, default=lambda x: sorted(x) if isinstance(x, frozenset) else str(x)
    ).encode()


def _read(path: Path) -> dict[str, Result]:
    try:
        return {result.case: result for result in Results.parse(read_json(path), path).results}
    except InputError:  # Not run yet, or damaged: either way it is run now.
        return {}


def _case_key(case: AnyCase) -> str:
    call = repr(case.model_dump(exclude={"about", "source", "tags", "question"}))
    own = case.own and (case.own.conflict, case.own.contract and case.own.contract.model_dump())
    return hashlib.sha256(_steady((call, own)) + case.array().tobytes()).hexdigest()[:24]


@cache
def _source_digest() -> str:
    """A result is reused only by the code that made it."""
    digest = hashlib.sha256()
    for folder in (TARGETS_FOLDER, Path(__file__).parent.parent):
        for path in sorted(folder.rglob("*.py")):
            digest.update(path.read_bytes())
    return digest.hexdigest()
