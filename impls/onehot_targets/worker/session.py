"""Loads one target, and answers the parent's requests until the channel closes."""

from __future__ import annotations

import ctypes
import gc
import math
import os
import re
import resource
import signal
import socket
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from onehot_targets.interface import (
    Built,
    Misuse,
    Refusal,
    Runtime,
    Settings,
    Target,
    Unsupported,
    stage,
)
from onehot_targets.loader import load
from onehot_targets.user.function import UserFunction
from onehot_targets.user.library import UserLibrary
from onehot_targets.worker import memory
from onehot_targets.worker.calling import EarlierOutputs, KeptResults, MadeCall
from onehot_targets.worker.channel import VERSION, Channel, Message
from onehot_targets.worker.messages import unpack_call, unpack_pipeline
from onehot_targets.worker.model_outputs import model_outputs
from onehot_targets.worker.timing import TimedForms

_PR_SET_PDEATHSIG = 1
_MANY_MODULES = 50
_ALLOCATION = re.compile("memory|alloc|exhausted", re.IGNORECASE)


def die_with_parent() -> None:
    """Leave no process behind, even if the parent is killed outright."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


@contextmanager
def importing() -> Iterator[None]:
    """A framework makes a million objects that last. No collection need walk them, now or later."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def serve(descriptor: int) -> None:
    os.set_inheritable(descriptor, False)
    os.set_blocking(descriptor, True)  # The parent may have a default timeout for its sockets.
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    die_with_parent()
    channel, session = Channel(socket.socket(fileno=descriptor)), Session()
    channel.send({"id": 0, "kind": "hello", "protocol": VERSION})
    number = 0
    while True:
        number += 1
        try:
            channel.send({"id": number, **session.answer(channel.receive())})
        except EOFError:
            return
        except Exception as error:  # A full disk, say. Dying of it would blame the target.
            channel.send({"id": number, **_fault(error)})


class Session:
    """A public method for each request of the protocol."""

    target: Target
    _forms: TimedForms

    def __init__(self) -> None:
        self._made: MadeCall | None = None
        self._built: Built | None = None
        self._earlier, self._results = EarlierOutputs(), KeptResults()
        self._modules = 0
        self._models: dict[object, Any] = {}
        """The one that was loaded last, by its file."""

    def answer(self, request: Message) -> Message:
        try:
            reply: Message = getattr(self, request["op"])(request)
        except Refusal as refusal:
            reply = _error(refusal)
        except Unsupported as reason:
            reply = {"kind": "unsupported", "reason": str(reason)}
        except Misuse as misuse:
            reply = {"kind": "misuse", "symptom": misuse.symptom, "detail": str(misuse)}
        except Exception as error:
            reply = _fault(error)
        return {**reply, "usable": hasattr(self, "target") and self.target.is_usable()}

    def load(self, request: Message) -> Message:
        if request["cores"] and sys.platform == "linux":
            os.sched_setaffinity(0, request["cores"])
        settings = Settings(**request["settings"])
        try:
            with importing():
                target = load(
                    request["adapter"], settings, request["runtime"], request.get("pickled")
                )
            device = target.device()
        except Exception as error:
            lines = traceback.format_exception(None, error, error.__traceback__, -1, chain=False)
            return {"kind": "not-loaded", "message": "".join(lines[1:]).strip()}
        self.target, self._modules = target, len(sys.modules)
        is_function = isinstance(target, UserFunction)
        is_short = isinstance(target, UserFunction) and target.is_short
        return {"kind": "loaded", "device": device, "function": is_function, "short": is_short}

    def call(self, request: Message) -> Message:
        if self._made:
            self._earlier.hold(self._made.result)
        self._made, size = None, request["output_bytes"]
        self._freeze_late_imports()
        if shortage := memory.shortage(size):
            return {"kind": "no-memory", "reason": shortage}
        call = unpack_call(request["call"])
        if call.operation not in ("one_hot", *self.target.operations):
            raise Unsupported(f"it has no {call.operation}")
        one_hot: Built = self.target.one_hot
        if request["placement"]:
            assert isinstance(self.target, UserLibrary)
            one_hot = partial(self.target.one_hot, placement=request["placement"])
        memory.allow_for(size)
        try:
            if request["series"] == "first":
                self._built = self.target.build(call)
            if request["series"]:
                assert self._built
                one_hot = self._built
            made = MadeCall(one_hot, call)
        except Refusal as refusal:
            about_memory = _ALLOCATION.search(f"{type(refusal.cause).__name__} {refusal}")
            if about_memory and (shortage := memory.shortage(size, generous=True)):
                return {"kind": "no-memory", "reason": shortage}
            raise
        self._earlier.check_unchanged()
        self._results.follow(made.result, keep=request["keep"] == "result")
        self._made = made if request["keep"] == "call" else None
        return {"kind": "value", "output": made.output}

    def again(self, request: Message) -> Message:
        assert self._made is not None
        facts = self._made.again(request["indices"], scribble=request["scribble"])
        self._earlier.check_unchanged()
        return {"kind": "later-value", **facts}

    def pipeline(self, request: Message) -> Message:
        pipeline = unpack_pipeline(request["pipeline"])
        memory.allow_for(request["output_bytes"])
        output = self.target.pipeline(pipeline)
        elements = [np.asarray(element) for element in output.elements]
        return {
            "kind": "elements",
            "elements": elements,
            "graph": output.graph,
            "length": output.length,
        }

    def model(self, request: Message) -> Message:
        assert isinstance(self.target, Runtime)
        memory.allow_for(request["model_bytes"])
        path, inputs = Path(request["path"]), request["inputs"]
        stat = path.stat()
        file = (path, stat.st_ino, stat.st_size, stat.st_mtime_ns)
        if file not in self._models:
            self._models.clear()  # First, so that two are never in memory.
            self._models[file] = self.target.open(path)
        copies = [x.copy() for x in inputs or ()]
        outputs = [] if inputs is None else self.target.run(self._models[file], copies)
        return {"kind": "outputs", "outputs": model_outputs(outputs)}

    def function(self, request: Message) -> Message:
        assert isinstance(self.target, UserFunction)
        memory.allow_for(request["model_bytes"])
        with stage("run"):
            result = self.target.function(*(x.copy() for x in request["inputs"]))
        return {"kind": "outputs", "outputs": model_outputs(result)}

    def infer_shape(self, request: Message) -> Message:
        return {
            "kind": "inferred-shape",
            **vars(self.target.infer_shape(unpack_call(request["call"]))),
        }

    def time(self, request: Message) -> Message:
        call = unpack_call(request["call"])
        if shortage := memory.shortage(math.prod(call.shape) * call.dtype.itemsize):
            return {"kind": "no-memory", "reason": shortage}
        memory.allow_for(2 * request["output_bytes"])  # Its forms are all alive at once.
        self._forms = TimedForms(self.target, call, request["skip"])
        return self._forms.prepare_next()

    def time_next(self, request: Message) -> Message:
        return self._forms.prepare_next()

    def turn(self, request: Message) -> Message:
        return self._forms.turn(request["form"])

    def form_output(self, request: Message) -> Message:
        return self._forms.output(request["form"])

    def keep_forms(self, request: Message) -> Message:
        self._forms.keep(request["forms"])
        return {"kind": "done"}

    def _freeze_late_imports(self) -> None:
        """Exporters and compilers import much of themselves in their first call."""
        if len(sys.modules) > self._modules + _MANY_MODULES:
            self._modules = len(sys.modules)
            gc.collect()
            gc.freeze()


def _error(refusal: Refusal) -> Message:
    kind = type(refusal.cause)
    # Python makes a SystemError of what a C extension raises without returning NULL.
    meant = kind is SystemError and refusal.cause.__cause__
    ancestors = (type(meant) if meant else kind).__mro__
    bases = [base.__name__ for base in ancestors if base.__module__ == "builtins"]
    facts = {"type": kind.__name__, "bases": bases, "message": str(refusal)}
    return {"kind": "error", **facts, "stage": refusal.stage}


def _fault(error: Exception) -> Message:
    """Called while `error`, which is the suite's own or an adapter's, is being handled."""
    kind, trace = type(error).__name__, traceback.format_exc()
    return {"kind": "fault", "type": kind, "message": str(error), "traceback": trace}
