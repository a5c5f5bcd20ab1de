"""The parent's handle on one worker process."""

import contextlib
import multiprocessing
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

from onehot_targets.interface import Settings, Target

# Set before any import, as some frameworks report to their makers while they load.
TELEMETRY_OFF = {"CI": "true", "ORT_DISABLE_TELEMETRY": "1", "DO_NOT_TRACK": "1"}

_START_SECONDS = 300
_EXIT_SECONDS = 30
_POLL_SECONDS = 0.05
_CHATTER_BYTES = 2000


class Job(Protocol):
    """Work that is pickled to a worker."""

    def perform(self, target: Target) -> Any: ...

    def output_bytes(self) -> int: ...


class Cancelled(Exception):
    """The user stopped the run."""


class CouldNotStart(Exception):
    """The target's own error while it loaded."""


class Died(Exception):
    def __init__(self, kind: Literal["crash", "timeout"], cause: str, chatter: str) -> None:
        super().__init__(cause)
        self.kind, self.cause, self.chatter = kind, cause, chatter


@dataclass(frozen=True)
class Launcher:
    """Starts workers for one target."""

    adapter: str
    settings: Settings
    timeout: float
    cancel: threading.Event = field(default_factory=threading.Event)
    cores: tuple[int, ...] | None = None

    def start(self) -> "Worker":
        return Worker(self)


class Worker:
    """A fresh child process. Jobs travel on a socket of their own, so printing cannot harm them."""

    def __init__(self, launcher: Launcher) -> None:
        self._launcher = launcher
        self._log = tempfile.TemporaryFile("a+b")  # noqa: SIM115
        self._log_mark = 0
        self._channel, theirs = multiprocessing.Pipe()
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-Pum", "onehot_suite.running.serving", str(theirs.fileno())],
                stdin=subprocess.DEVNULL,
                stdout=self._log,
                stderr=self._log,
                pass_fds=[theirs.fileno()],
                env=os.environ | TELEMETRY_OFF,
                start_new_session=True,  # Ctrl-C is the parent's to handle.
            )
        try:
            greeting = (launcher.adapter, launcher.settings, launcher.cores)
            error, self.device = self._exchange(greeting, _START_SECONDS)
        except Died as death:
            raise CouldNotStart(f"the worker {death.cause}\n{death.chatter}".strip()) from None
        if error:
            self.kill()
            raise CouldNotStart(error)
        self.usable = True

    def ask(self, job: Job) -> Any:
        self._log_mark = os.fstat(self._log.fileno()).st_size
        answer, self.usable = self._exchange(job, self._launcher.timeout)
        return answer

    def chatter(self) -> str:
        """The end of what the target has printed since the last job began."""
        size = os.fstat(self._log.fileno()).st_size
        start = max(self._log_mark, size - _CHATTER_BYTES)
        return os.pread(self._log.fileno(), size - start, start).decode(errors="replace").strip()

    def finish(self) -> None:
        """Let the worker exit in good order, which is when damage to its heap often shows."""
        try:
            self._channel.close()
            deadline = time.monotonic() + _EXIT_SECONDS
            while self._process.poll() is None:
                self._check(deadline, f"did not exit within {_EXIT_SECONDS} s")
                time.sleep(0.005)
            if self._process.returncode:
                raise self._crash()
        finally:
            self.kill()

    def kill(self) -> None:
        if self._log.closed:
            return
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)  # Its children too.
        self._process.wait()
        self._channel.close()
        self._log.close()

    def _exchange(self, message: object, seconds: float) -> Any:
        try:
            self._channel.send(message)
            deadline = time.monotonic() + seconds
            while not self._channel.poll(_POLL_SECONDS):
                self._check(deadline, f"gave no answer within {seconds:g} s")
                if self._process.poll() is not None and not self._channel.poll():
                    raise EOFError  # A child of the dead worker still holds the socket.
            return self._channel.recv()
        except (EOFError, OSError):
            crash = self._crash()
            self.kill()
            raise crash from None
        except BaseException:
            self.kill()
            raise

    def _check(self, deadline: float, cause: str) -> None:
        if self._launcher.cancel.is_set():
            raise Cancelled
        if time.monotonic() > deadline:
            raise Died("timeout", cause, self.chatter())

    def _crash(self) -> Died:
        try:
            code = self._process.wait(_EXIT_SECONDS)
        except subprocess.TimeoutExpired:
            return Died("crash", "closed its channel", self.chatter())
        cause = f"was killed by {_signal_name(-code)}" if code < 0 else f"exited with status {code}"
        return Died("crash", cause, self.chatter())


def _signal_name(number: int) -> str:
    return next((s.name for s in signal.Signals if s == number), f"signal {number}")
