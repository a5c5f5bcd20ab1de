"""The worker process: loads one target, then performs jobs until its channel closes."""

import ctypes
import gc
import os
import resource
import signal
import sys
import traceback
from multiprocessing.connection import Connection

import psutil

import onehot_suite.judging.pipeline_trial  # noqa: F401  Now, and not on the first call's clock.
from onehot_targets.loader import load

_HEADROOM_BYTES = 4 * 2**30
_COPIES_OF_OUTPUT = 5
_PR_SET_PDEATHSIG = 1


def serve(channel: Connection) -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if sys.platform == "linux":  # Leave no worker behind, even if the parent is killed outright.
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    adapter, settings, cores = channel.recv()
    if cores:
        os.sched_setaffinity(0, cores)
    try:
        target = load(adapter, settings)
        channel.send((None, target.device()))
    except Exception as error:
        channel.send(
            ("".join(traceback.format_exception(error, limit=-1, chain=False)[1:]).strip(), None)
        )
        return
    gc.freeze()  # Collections need not walk a framework's million objects again.
    while True:
        try:
            job = channel.recv()
        except EOFError:
            return
        _limit_memory(_HEADROOM_BYTES + _COPIES_OF_OUTPUT * job.output_bytes())
        channel.send((job.perform(target), target.is_usable()))


def _limit_memory(allowance: int) -> None:
    """On top of what the process has now, since frameworks differ by gigabytes at rest."""
    if sys.platform == "linux":
        limit = psutil.Process().memory_info().data + allowance
        hard = resource.getrlimit(resource.RLIMIT_DATA)[1]
        soft = limit if hard == resource.RLIM_INFINITY else min(limit, hard)
        resource.setrlimit(resource.RLIMIT_DATA, (soft, hard))


if __name__ == "__main__":
    os.set_inheritable(int(sys.argv[1]), False)
    serve(Connection(int(sys.argv[1])))
