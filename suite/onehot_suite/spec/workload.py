"""A workload: a call to be timed."""

import hashlib
from typing import Self

from pydantic import model_validator

from onehot_suite.spec.case import Case
from onehot_suite.spec.record import FieldError
from onehot_targets.call import Call


class Workload(Case):
    """A call to be timed. Its output type is float32 unless it names another."""

    @model_validator(mode="after")
    def _check_timeable(self) -> Self:
        if self.operation != "one_hot":
            cause = f'only one_hot is timed. List a call of {self.operation} under "cases:"'
            raise FieldError(cause, "operation")
        if self.depth is None or self.depth < 1 or 0 in self.index_shape:
            raise FieldError("a workload needs some indices and a depth of 1 or more")
        if not -len(self.index_shape) - 1 <= self.axis <= len(self.index_shape):
            raise FieldError(f"axis {self.axis} is illegal for these indices", "axis")
        for key in self.model_fields_set & {"layout", "neighbour", "native", "expect", "question"}:
            raise FieldError(f'"{key}" belongs to cases, not to workloads', key)
        return self


def fingerprint(call: Call) -> str:
    """Two timings are of the same work only if this is the same."""
    form = (call.shape, call.position, call.indices.dtype.name, call.dtype.name)
    digest = hashlib.sha256(repr(form).encode())
    for part in (call.on_value, call.off_value, call.indices):
        digest.update(part.tobytes())
    return digest.hexdigest()[:16]
