"""The one place where a call is adapted to a contract's signature, by lossless steps."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from onehot_suite import limits
from onehot_suite.judge import oracle
from onehot_suite.judge.comparison import identical
from onehot_suite.spec import numbers
from onehot_suite.spec.case import Case
from onehot_suite.spec.contract import Signature
from onehot_targets.call import STRING, Array, Call, dtype_named, name_of


@dataclass(frozen=True, eq=False)
class Adapted:
    written: Call
    """The case's call, in the target's own output type if the case names none."""
    sent: Call
    steps: tuple[str, ...]
    outside: str | None
    """What about the sent call still lies outside the contract."""
    impossible: str | None
    """Why the call cannot be made at all."""

    def restore(self, output: Array) -> Array:
        """The output of `sent` as that of `written`. One that is malformed stays as it is."""
        sent, written = self.sent, self.written
        is_any = sent.any_dtype and output.dtype.name in numbers.OUTPUT_TYPES
        if "values" in self.steps and (output.dtype == sent.dtype or is_any):
            hot = identical(output, 1)
            if (hot | identical(output, 0)).all():
                output = np.full(hot.shape, written.off_value, written.dtype)
                output[hot] = written.on_value
        if "axis" in self.steps and output.ndim == sent.indices.ndim + 1:
            output = np.moveaxis(output, sent.position, written.position)
        return output


def as_written(case: Case, signature: Signature) -> Call:
    indices = case.array()
    dtype = case.output_type
    if dtype is None:
        native = None if case.native else _native_indices(indices, signature)
        dtype = default_dtype(indices if native is None else native, signature)
    depth = None if case.depth == signature.inferring_depth else case.depth
    on, off = case.values(dtype)
    return Call(
        *(indices, depth, case.axis, on, off, dtype, case.output_shape, case.depth_dtype),
        site=case.site.form if case.site else None,
        depth_at="build" if depth is None else case.depth_at,
        depth_shape=case.depth_shape,
        dynamic_axes=case.open_axes,
        defaults=case.defaults,
        any_dtype=signature.any_dtype,
        layout=case.layout,
        memory_order=case.memory_order,
        operation=case.computed,
        values_at=case.values_at,
        table_at=case.table_at,
    )


def later_calls(case: Case, sent: Call) -> tuple[Call, ...] | None:
    """The calls that follow the case's first, adapted as that was. None if they cannot be."""
    calls = []
    for later in case.then:
        indices = numbers.converted(later.array(case.index_type), sent.indices.dtype)
        if indices is None:
            return None
        calls.append(
            replace(
                sent,
                is_later=True,
                layout="dense",
                memory_order=(),
                indices=indices,
                depth=sent.depth if later.depth is None else later.depth,
            )
        )
    return tuple(calls)


def adapt(
    written: Call, signature: Signature, *, native: bool = False, any_rank: bool = False
) -> Adapted:
    """`any_rank` says that the contract has a rule for ranks past the signature's highest."""
    steps = []
    declared = written.output_shape and "output_shape" not in signature.arguments
    if declared and not native and not oracle.declared_shape_fault(written):
        written = oracle.plain_form(written)
        steps.append("form")
    sent = written
    if not native and not sent.output_shape:
        if (indices := _native_indices(sent.indices, signature)) is not None:
            sent = replace(sent, indices=indices)
            steps.append("index_dtype")
        if depth_dtype := _native_depth_type(sent, signature):
            sent = replace(sent, depth_dtype=depth_dtype)
            steps.append("depth_dtype")
        if sent.depth_shape == (1,) and "depth_vector" not in signature.arguments:
            sent = replace(sent, depth_shape=())
            steps.append("depth_shape")
        if sent.has_legal_axis and not _takes_axis(sent, signature):
            sent = replace(sent, axis=sent.position if "axis" in signature.arguments else -1)
            steps.append("axis")
        if not (_takes_dtype(sent, signature) and _takes_values(sent, signature)):
            takes_dtype = _takes_dtype(sent, signature) and sent.dtype != STRING
            dtype = sent.dtype if takes_dtype else default_dtype(sent.indices, signature)
            sent = replace(sent, on_value=dtype.type(1), off_value=dtype.type(0), dtype=dtype)
            steps.append("values")
        if sent.values_at == "run" and "values" not in signature.arguments:
            sent = replace(sent, values_at="build")
        if signature.refused_layouts.intersection(sent.layouts):
            sent = replace(sent, layout="dense", memory_order=())
            steps.append("layout")
    outside = _outside(sent, signature, any_rank)
    return Adapted(written, sent, tuple(steps), outside, _impossible(sent, signature))


def default_dtype(indices: Array, signature: Signature) -> np.dtype[Any]:
    name = signature.default_dtype
    return indices.dtype if name == "index" else dtype_named(name)


def _native_indices(indices: Array, signature: Signature) -> Array | None:
    """The indices in the widest native type that holds them all, unless they are native as is."""
    if indices.dtype.name in signature.index_dtypes:
        return None
    for name in numbers.INDEX_TYPES:
        if name in signature.index_dtypes:
            native = numbers.converted(indices, dtype_named(name))
            if native is not None:
                return native
    return None


def _depth_types(call: Call, signature: Signature) -> tuple[str, ...]:
    types = signature.depth_dtypes
    if call.depth_at == "run" and signature.run_time_depth_dtype:
        return (signature.run_time_depth_dtype,)
    return (call.indices.dtype.name,) if types == "index" else tuple(types or [call.depth_dtype])


def _native_depth_type(call: Call, signature: Signature) -> str | None:
    """A native type that holds the depth, unless its own is native."""
    types = _depth_types(call, signature)
    if (
        call.depth is None
        or call.depth_dtype in types
        or call.indices.dtype.name not in signature.index_dtypes
    ):
        return None
    holding = (
        t
        for t in types
        if numbers.converted(np.array(call.depth, call.depth_dtype), dtype_named(t)) is not None
    )
    return next(holding, None)


def _takes_axis(call: Call, signature: Signature) -> bool:
    if "axis" not in signature.arguments:
        return call.axis == -1
    return call.axis >= -1 or signature.axis_counts_from_end


def _takes_dtype(call: Call, signature: Signature) -> bool:
    return name_of(call.dtype) in signature.dtypes or call.dtype == default_dtype(
        call.indices, signature
    )


def _takes_values(call: Call, signature: Signature) -> bool:
    return "values" in signature.arguments or call.has_plain_values


def _outside(call: Call, signature: Signature, any_rank: bool) -> str | None:
    if call.indices.dtype.name not in signature.index_dtypes:
        return f"{call.indices.dtype.name} indices"
    if call.depth_dtype not in _depth_types(call, signature):
        return f"a depth of type {call.depth_dtype} with {call.indices.dtype.name} indices"
    if not _takes_dtype(call, signature):
        return f"{name_of(call.dtype)} output"
    if call.has_legal_axis and not _takes_axis(call, signature):
        return "an axis below -1"
    if not any_rank and signature.max_rank is not None and call.indices.ndim > signature.max_rank:
        return f"a rank above {signature.max_rank}"
    refused = (layout for layout in call.layouts if layout in signature.refused_layouts)
    return next((f"{layout} indices" for layout in refused), None)


def _impossible(call: Call, signature: Signature) -> str | None:
    if call.output_shape:
        return (
            None if "output_shape" in signature.arguments else "it takes no declared output shape"
        )
    lacking = {
        "inferred_depth": (call.depth is None, "it cannot infer a depth"),
        "depth_vector": (bool(call.depth_shape), "it takes no vector as the depth"),
        "axis": (call.axis != -1, "it takes no axis"),
        "values": (
            not call.has_plain_values or call.values_at == "run",
            "it takes no on and off values",
        ),
        "dtype": (not _takes_dtype(call, signature), "it takes no output type"),
    }
    for argument, (needed, reason) in lacking.items():
        if needed and argument not in signature.arguments:
            return reason
    elements = call.indices.size * (call.depth or 0)
    if limits.OUTPUT_BYTES // call.dtype.itemsize < elements < limits.IMPOSSIBLE_ELEMENTS:
        return f"in {name_of(call.dtype)} the output is past the suite's limit on size"
    return None
