"""Runs model files on a runtime, or their source, in a worker that is restarted if it dies."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import TypeVar

from onehot_suite.engine.remote_target import RemoteTarget
from onehot_suite.engine.targets import ChosenTarget
from onehot_suite.engine.worker import Worker
from onehot_suite.judge.caller import Died, NoMemory, NoValue, Raised, SuiteFault
from onehot_suite.judge.outcomes import shareable
from onehot_targets.call import Array
from onehot_targets.cores import usable_cores

T = TypeVar("T")


class DidNotRun(Exception):
    """The runtime refused the model, or died of it."""


class Refused(DidNotRun):
    """It loaded the model, and raised an error on these inputs."""


class Crashed(DidNotRun):
    """It loaded the model, and died of these inputs."""


class NotLoaded(DidNotRun):
    """It refused the model itself, or died of it."""


class ModelRunner:
    def __init__(self, target: ChosenTarget, timeout: float, cancel: threading.Event) -> None:
        self.name = target.name
        self._launcher = target.launcher(timeout, cancel)
        self._worker: Worker | None = None
        self._unloadable: dict[Path, DidNotRun] = {}

    def run(self, path: Path, inputs: Sequence[Array] | None, model_bytes: int = 0) -> list[Array]:
        """With no inputs, the model is only loaded. It stays loaded until another is asked for."""
        if failure := self._unloadable.get(path):
            raise failure
        try:
            return self._target().model(path.absolute(), inputs, model_bytes)
        except (NoValue, NoMemory, SuiteFault) as cause:
            failure = _failure(cause, str(cause), is_loading=inputs is None)
        if inputs is None:
            self._unloadable[path] = failure
        raise failure

    def call(self, inputs: Sequence[Array], model_bytes: int) -> list[Array]:
        """For a target that is a caller's function."""
        try:
            return self._target().function(inputs, model_bytes)
        except (NoValue, NoMemory, SuiteFault) as cause:
            message = f"{cause.type_name}: {cause}" if isinstance(cause, Raised) else str(cause)
            raise _failure(cause, message, is_loading=False) from None

    def _target(self) -> RemoteTarget:
        if not (self._worker and self._worker.usable):
            self.close()
            self._worker = self._launcher.start()
        return RemoteTarget(self._worker.ask)

    def close(self) -> None:
        if self._worker:
            self._worker.kill()


def _failure(cause: Exception, message: str, *, is_loading: bool) -> DidNotRun:
    """A plain `DidNotRun`, as for a timeout, says nothing of the model."""
    kind = DidNotRun
    if isinstance(cause, Raised) and "MemoryError" not in cause.bases:
        kind = Refused if cause.stage == "run" else NotLoaded
    elif isinstance(cause, Died) and cause.kind == "crash":
        kind = NotLoaded if is_loading else Crashed
    said = f"it {message}" if isinstance(cause, Died) else message
    return kind(" ".join(shareable(said).split())[:300])


def on_each(
    runtimes: Sequence[ChosenTarget],
    timeout: float,
    cancel: threading.Event,
    work: Callable[[ModelRunner], T],
) -> dict[str, T]:
    """Does the work side by side, and gives what came of it by runtime."""

    def work_on(target: ChosenTarget) -> T:
        with closing(ModelRunner(target, timeout, cancel)) as runner:
            return work(runner)

    with ThreadPoolExecutor(len(usable_cores())) as pool:
        try:
            return dict(zip((r.name for r in runtimes), pool.map(work_on, runtimes), strict=True))
        except BaseException as stop:
            is_interrupted = cancel.is_set() or isinstance(stop, KeyboardInterrupt)
            if is_interrupted:
                cancel.set()
            pool.shutdown(cancel_futures=True)
            if is_interrupted:
                raise KeyboardInterrupt from None
            raise
