"""The fork server: it imports an adapter once, makes no call, and forks a worker on each request.

A request is three descriptors: the worker's channel, its log, and a socket on which the parent is
told first the worker's process id and then its exit status.
"""

from __future__ import annotations

import importlib
import os
import signal
import socket
from pathlib import Path

from onehot_targets.worker.session import die_with_parent, importing, serve


def serve_forks(descriptor: int, module: str) -> None:
    """If this ends early, the parent starts its workers afresh, and they report any error."""
    die_with_parent()
    with socket.socket(fileno=descriptor) as requests:
        requests.set_inheritable(False)
        requests.setblocking(True)
        with importing():
            importlib.import_module(module)
        if _has_threads():
            return
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        while (files := socket.recv_fds(requests, 1, 3)[1]) and os.fork():
            for file in files:
                os.close(file)
    if files:
        _keep_worker(*files)


def _has_threads() -> bool:
    """A fork would lose them, and keep their locks. Those of OpenBLAS end at the first fork."""
    if (child := os.fork()) == 0:
        os._exit(0)
    os.waitpid(child, 0)
    return len(list(Path("/proc/self/task").iterdir())) > 1


def _keep_worker(channel: int, log: int, report: int) -> None:
    """Only a process's own parent can learn how it ended. The worker alone returns from here."""
    die_with_parent()
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    if worker := os.fork():
        try:
            os.close(channel)
            os.setpgid(worker, worker)  # The parent kills the group.
            os.write(report, b"%d" % worker)
            os.write(report, b"%d" % os.waitstatus_to_exitcode(os.waitpid(worker, 0)[1]))
        finally:
            os._exit(0)
    os.dup2(log, 1)
    os.dup2(log, 2)
    os.close(log)
    os.close(report)
    serve(channel)
