"""The parent's handle on one worker process."""

import contextlib
import os
import select
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from onehot_suite.engine.fork_server import Forked, fork
from onehot_suite.judge.caller import BrokenProtocol, Died, SuiteFault
from onehot_targets.worker.channel import VERSION, Channel, Message, ProtocolError

START_SECONDS = 300
EXIT_SECONDS = 30
_POLL_SECONDS = 0.05
_PRINTED_BYTES = 2000


class Cancelled(Exception):
    """The user stopped the run."""


class CouldNotStart(Exception):
    """The worker, or the target in it, could not be loaded."""


@dataclass(frozen=True)
class Launcher:
    """Starts workers for one target."""

    command: Sequence[str]
    variables: Mapping[str, str]
    load: Message
    """The request that loads the target."""
    timeout: float
    cancel: threading.Event = field(default_factory=threading.Event)
    loaded: Message = field(default_factory=dict)
    """It is filled with what a worker says of the target, once that is loaded."""
    server: socket.socket | None = None
    """Leads to the fork server, if there is one."""

    def start(self) -> "Worker":
        return Worker(self)

    @contextlib.contextmanager
    def forking(self) -> Iterator["Launcher"]:
        """One whose workers are forked from a process that has imported the adapter."""
        if sys.platform != "linux":
            yield self
            return
        server, theirs = socket.socketpair()
        with theirs:
            module = self.load["adapter"].rpartition(":")[0]
            process = self._spawn(theirs.fileno(), subprocess.DEVNULL, module)
        with process, server:
            try:
                yield replace(self, server=server)
            finally:
                process.kill()

    def process(self, channel: int, log: int) -> subprocess.Popen[bytes] | Forked:
        deadline = time.monotonic() + START_SECONDS

        def check() -> None:
            if self.cancel.is_set():
                raise Cancelled
            if time.monotonic() > deadline:
                raise CouldNotStart(f"its import did not end within {START_SECONDS} s")

        forked = self.server and fork(self.server, channel, log, check)
        return forked or self._spawn(channel, log)

    def _spawn(self, channel: int, log: int, *arguments: str) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            [*self.command, str(channel), *arguments],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            pass_fds=[channel],
            env={**os.environ, **self.variables},
            start_new_session=True,  # Ctrl-C is the parent's to handle.
        )


class Worker:
    """A fresh child process. Messages have a socket of their own, so printing cannot harm them."""

    def __init__(self, launcher: Launcher) -> None:
        self._launcher = launcher
        self._log = tempfile.TemporaryFile("a+b")  # noqa: SIM115
        self._log_mark = 0
        self._printed_last = ""
        self._requests = 0
        self._socket, theirs = socket.socketpair()
        self._channel = Channel(self._socket)
        with theirs:
            self._process = launcher.process(theirs.fileno(), self._log.fileno())
        self.usable = True
        try:
            self._greet()
            self.device = self._load()
        except BaseException:
            self.kill()
            raise

    def ask(self, request: Message) -> Message:
        return self._exchange(request, self._launcher.timeout)

    def pause(self) -> None:
        """Until `resume`, not even a thread that spins in wait for work takes a core."""
        self._signal(signal.SIGSTOP)

    def resume(self) -> None:
        self._signal(signal.SIGCONT)

    def forget_printed(self) -> None:
        self._log_mark = os.fstat(self._log.fileno()).st_size

    def printed(self) -> str:
        """The end of what the target has printed since `forget_printed`."""
        if self._log.closed:
            return self._printed_last
        size = os.fstat(self._log.fileno()).st_size
        start = max(self._log_mark, size - _PRINTED_BYTES)
        return os.pread(self._log.fileno(), size - start, start).decode(errors="replace").strip()

    def finish(self) -> None:
        """Let the worker exit in good order, which is when damage to its heap often shows."""
        if self._log.closed:
            return
        try:
            self._channel.close()
            deadline = time.monotonic() + EXIT_SECONDS
            while self._process.poll() is None:
                self._check(deadline, f"did not exit within {EXIT_SECONDS} s")
                time.sleep(0.005)
            if self._process.returncode:
                raise self._crash()
        finally:
            self.kill()

    def kill(self) -> None:
        if self._log.closed:
            return
        self.usable = False
        self._signal(signal.SIGKILL)
        self._process.wait()
        self._channel.close()
        self._printed_last = self.printed()
        self._log.close()

    def _signal(self, number: signal.Signals) -> None:
        if not self._log.closed:  # Or its number may be another process's by now.
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, number)  # Its children too.

    def _greet(self) -> None:
        """Nothing of the target has run yet, so whatever goes wrong here is not its fault."""
        try:
            hello = self._exchange(None, START_SECONDS)
            if (hello.get("kind"), hello.get("protocol")) == ("hello", VERSION):
                return
            cause = f"the worker does not speak version {VERSION} of the protocol"
        except Died as death:
            cause = f"the worker {death.cause}"
        except SuiteFault as fault:
            cause = str(fault)
        blame = "This is a fault of the suite or the environment, before the target was loaded"
        raise CouldNotStart(f"{blame}: {cause}\n{self.printed()}".strip())

    def _load(self) -> str:
        try:
            reply = self._exchange(self._launcher.load, START_SECONDS)
        except Died as death:
            raise CouldNotStart(f"the worker {death.cause}\n{death.printed}".strip()) from None
        except SuiteFault as fault:
            raise CouldNotStart(str(fault)) from None
        if reply.get("kind") != "loaded":
            raise CouldNotStart(str(reply.get("message", "the worker broke the protocol")))
        self._launcher.loaded.update(reply)
        return str(reply.get("device"))

    def _exchange(self, request: Message | None, seconds: float) -> Message:
        try:
            if request is not None:
                self._requests += 1
                self._socket.settimeout(seconds)  # A worker that reads nothing cannot block us.
                self._channel.send(request)
            reply = self._receive(seconds)
            if reply.get("id") != self._requests:
                raise ProtocolError("a message that was not asked for")
        except (EOFError, ConnectionError):
            crash = self._crash()
            self.kill()
            raise crash from None
        except ProtocolError as error:
            self.kill()
            raise BrokenProtocol(f"it sent {error}") from None
        except OSError as error:
            self.kill()
            raise SuiteFault(f"a message could not be passed to the worker: {error}") from None
        except BaseException:
            self.kill()
            raise
        self.usable = reply.get("usable", True) is True
        return reply

    def _receive(self, seconds: float) -> Message:
        deadline, readable = time.monotonic() + seconds, select.poll()
        readable.register(self._socket, select.POLLIN)
        while True:
            if self._channel.has_message or readable.poll(1000 * _POLL_SECONDS):
                if (message := self._channel.poll()) is not None:
                    return message
            elif self._process.poll() is not None and not readable.poll(0):
                raise EOFError  # A child of the dead worker still holds the socket.
            self._check(deadline, f"gave no answer within {seconds:g} s")

    def _check(self, deadline: float, cause: str) -> None:
        if self._launcher.cancel.is_set():
            raise Cancelled
        if time.monotonic() > deadline:
            raise Died("timeout", cause, self.printed())

    def _crash(self) -> Died:
        try:
            code = self._process.wait(EXIT_SECONDS)
        except subprocess.TimeoutExpired:
            return Died("crash", "closed its channel", self.printed())
        cause = f"was killed by {_signal_name(-code)}" if code < 0 else f"exited with status {code}"
        return Died("crash", cause, self.printed())


def _signal_name(number: int) -> str:
    return next((s.name for s in signal.Signals if s == number), f"signal {number}")
