"""The parent's handle on a fork server, which saves each new worker the framework's import."""

import select
import signal
import socket
import subprocess
from collections.abc import Callable
from contextlib import suppress

_POLL_SECONDS = 0.05
_NUMBER_BYTES = 16


class Forked:
    """What `Popen` is to a child process, for a worker that the server forked."""

    def __init__(self, pid: int, reports: socket.socket) -> None:
        self.pid, self._reports = pid, reports
        self.returncode: int | None = None

    def poll(self, seconds: float | None = 0) -> int | None:
        if self.returncode is None and _is_readable(self._reports, seconds):
            with self._reports:  # With no report, the server died and took the worker along.
                self.returncode = int(self._reports.recv(_NUMBER_BYTES) or -signal.SIGKILL)
        return self.returncode

    def wait(self, timeout: float | None = None) -> int:
        if (code := self.poll(timeout)) is None:
            raise subprocess.TimeoutExpired("the worker", timeout or 0)
        return code


def fork(server: socket.socket, channel: int, log: int, check: Callable[[], None]) -> Forked | None:
    """None if the server has ended. `check` is called during the wait, and may end it."""
    reports, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    with theirs, suppress(ConnectionError):
        socket.send_fds(server, [b"\n"], [channel, log, theirs.fileno()])
    try:
        while not _is_readable(reports, _POLL_SECONDS):
            check()
        pid = reports.recv(_NUMBER_BYTES)
        return Forked(int(pid), reports.dup()) if pid else None
    finally:
        reports.close()


def _is_readable(connection: socket.socket, seconds: float | None) -> bool:
    readable = select.poll()
    readable.register(connection, select.POLLIN)
    return bool(readable.poll(None if seconds is None else 1000 * seconds))
