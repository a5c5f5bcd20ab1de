"""Runs model files on a runtime, in a worker that is started again whenever it dies."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import TypeVar

from onehot_suite.engine.remote_target import RemoteTarget
from onehot_suite.engine.targets import ChosenTarget
from onehot_suite.engine.worker import Worker
from onehot_suite.judge.caller import NoMemory, NoValue, Raised, SuiteFault
from onehot_suite.judge.outcomes import shareable
from onehot_targets.call import Array
from onehot_targets.cores import usable_cores

T = TypeVar("T")


class DidNotRun(Exception):
    """The runtime refused the model, or died of it."""


class Refused(DidNotRun):
    """It loaded the model, and raised an error on these inputs."""


class ModelRunner:
    def __init__(self, target: ChosenTarget, timeout: float, cancel: threading.Event) -> None:
        self.name = target.name
        self._launcher = target.launcher(timeout, cancel)
        self._worker: Worker | None = None

    def run(self, path: Path, inputs: Sequence[Array] | None, model_bytes: int = 0) -> list[Array]:
        """With no inputs, the model is only loaded."""
        if not (self._worker and self._worker.usable):
            self.close()
            self._worker = self._launcher.start()
        try:
            return RemoteTarget(self._worker.ask).model(path.absolute(), inputs, model_bytes)
        except (NoValue, NoMemory, SuiteFault) as failure:
            is_refusal = isinstance(failure, Raised) and failure.stage == "run"
            cause = " ".join(shareable(str(failure)).split())[:300]
            raise (Refused if is_refusal else DidNotRun)(cause) from None

    def close(self) -> None:
        if self._worker:
            self._worker.kill()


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
