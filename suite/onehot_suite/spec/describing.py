"""Calls and pipelines in a line of text."""

import json
import math

from onehot_suite.spec import numbers
from onehot_suite.spec.case import Case, LaterCall
from onehot_suite.spec.generator import Generator
from onehot_suite.spec.pipeline_case import PipelineCase
from onehot_targets.call import Array, Call, name_of

_MAX_LISTED = 32
_MAX_GENERATED = 12
_ARGUMENTS = (
    *("depth_dtype", "depth_at", "axis", "on_value", "off_value", "dtype", "layout"),
    *("depth_shape", "dynamic_axes", "values_at", "table_at", "memory_order"),
)


def describe_call(call: Case | Call) -> str:
    """A case as it is written, or a call that the suite made, in the words of a case.

    `compare` tells by this text whether a case was edited, so a case's must stay as it is.
    """
    arguments = {key: getattr(call, key) for key in _ARGUMENTS}
    if isinstance(call, Case):
        indices = f"{_describe_indices(call)} ({call.index_type.name})"
        later = [_describe_later(each, call) for each in call.then]
        later += [_describe_neighbour(call)] if call.neighbour else []
    else:
        indices, later = f"{_listed_or_shape(call.indices)} ({call.indices.dtype.name})", []
        arguments["dtype"] = name_of(call.dtype) if call.operation == "one_hot" else None
        if call.has_plain_values:
            del arguments["on_value"], arguments["off_value"]
    parts = [f"indices={indices}"]
    if call.operation != "one_hot":
        parts.insert(0, call.operation)
    if call.output_shape:
        parts.append(f"output_shape={list(call.output_shape)}")
    else:
        parts.append(f"depth={_depth(call.depth)}")
    for key, value in arguments.items():
        if value != Case.model_fields[key].default:
            parts.append(f"{key}={_plain(value)}")
    parts += later
    if call.defaults:
        parts.append("defaults")
    if site := call.site:
        parts.append(f"as {site.pattern}" + (f" in opset {site.opset}" if site.opset else ""))
    if isinstance(call, Case) and call.native:
        parts.append("native")
    return ", ".join(parts)


def describe_each_call(case: Case) -> list[str]:
    """Empty for a case of one call."""
    if not (case.then or case.neighbour):
        return []
    first = describe_call(case.model_copy(update={"then": (), "neighbour": None}))
    if case.neighbour:
        return [first, describe_call(case.of_neighbour()), first]
    depths = (case.depth if later.depth is None else later.depth for later in case.then)
    return [first] + [
        f"indices={_listed_or_shape(later.array(case.index_type))}, depth={_depth(depth)}"
        for later, depth in zip(case.then, depths, strict=True)
    ]


def _depth(depth: int | None) -> str:
    return "inferred" if depth is None else str(depth)


def _plain(value: object) -> str:
    return f"[{', '.join(map(str, value))}]" if isinstance(value, tuple) else str(value)


def _describe_neighbour(case: Case) -> str:
    assert case.neighbour
    changes = {key: _plain(value) for key, value in case.neighbour.changes.items()}
    if "indices" in changes:
        changes["indices"] = _describe_indices(case.of_neighbour())
    changed = " and ".join(f"{key}={value}" for key, value in changes.items())
    kept = ", with the results kept" if case.neighbour.keep_results else ""
    return f"then with {changed}, then as at first{kept}"


def _describe_later(later: LaterCall, case: Case) -> str:
    depth = "" if later.depth is None else f" at depth {later.depth}"
    return f"then {_listed_or_shape(later.array(case.index_type))}{depth}"


def _describe_indices(case: Case) -> str:
    shape, indices = case.index_shape, case.indices
    if 0 < math.prod(shape) <= _MAX_LISTED:
        return _listed(case.array())
    if not isinstance(indices, Generator):
        return f"<shape {shape}>"
    given = indices.model_dump(exclude_defaults=True)
    if case.is_generated and len(given.get("cycle", ())) > _MAX_GENERATED:  # Its id tells it apart.
        given["cycle"] = f"of {len(given['cycle'])} labels"
    how = json.loads(json.dumps(given, default=str))
    return f"<shape {shape}, {', '.join(f'{key} {value}' for key, value in how.items())}>"


def _listed_or_shape(indices: Array) -> str:
    return _listed(indices) if 0 < indices.size <= _MAX_LISTED else f"<shape {indices.shape}>"


def _listed(array: Array) -> str:
    if array.dtype.name == "float32":  # 1.76, not the 1.7599999904632568 that it widens to.
        array = array.astype(str).astype(float)
    return json.dumps(numbers.to_json(array)).replace('"', "")


def describe_pipeline(case: PipelineCase) -> str:
    source, labels = case.input.chosen
    shown = ", ".join(map(str, labels[:_MAX_LISTED])) + (", ..." if labels[_MAX_LISTED:] else "")
    stages = [f"{source}({shown})"]
    for name, value in (stage.chosen for stage in case.stages):
        if name == "one_hot":
            value = (
                f"{value.depth}, smoothing={value.smoothing}" if value.smoothing else value.depth
            )
        stages.append(f"{name}{value}" if name == "shard" else f"{name}({value})")
    optimize = "" if case.optimize is None else f", optimize={str(case.optimize).lower()}"
    return " | ".join(stages) + optimize
