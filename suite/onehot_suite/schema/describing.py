"""Cases in a line of text."""

import json
import math
from pathlib import Path

from onehot_suite.schema import numbers
from onehot_suite.schema.case import Case
from onehot_suite.schema.generator import Generator
from onehot_suite.schema.pipeline_case import PipelineCase
from onehot_suite.stored.results import CaseRecord
from onehot_targets.call import Array, Call, Layout, name_of

_MAX_LISTED = 32


def describe_case(case: Case | PipelineCase, file: Path | None) -> CaseRecord:
    return CaseRecord(
        call=describe_call(case) if isinstance(case, Case) else _describe_pipeline(case),
        about=case.about,
        source=case.source,
        question=case.question if isinstance(case, Case) else "",
        tags=list(case.tags),
        own=case.own is not None,
        file=str(file) if file and case.own else None,
        has_negative_index=bool((numbers.widened(case.array()) < 0).any()),
    )


def describe_call(case: Case) -> str:
    parts = [f"indices={_describe_indices(case)} ({case.index_type.name})"]
    if case.output_shape:
        parts.append(f"output_shape={list(case.output_shape)}")
    else:
        parts.append(f"depth={'inferred' if case.depth is None else case.depth}")
    for key in ("depth_dtype", "depth_at", "axis", "on_value", "off_value", "dtype", "layout"):
        if (value := getattr(case, key)) != Case.model_fields[key].default:
            parts.append(f"{key}={value}")
    parts += [
        f"{key}={list(value)}"
        for key in ("depth_shape", "dynamic_axes")
        if (value := getattr(case, key))
    ]
    for later in case.then:
        depth = "" if later.depth is None else f" at depth {later.depth}"
        parts.append(f"then {_listed_or_shape(later.array(case.index_type))}{depth}")
    parts += ["defaults"] * case.defaults
    if site := case.site:
        parts.append(f"as {site.pattern}" + f" in opset {site.opset}" * bool(site.opset))
    return ", ".join(parts + ["native"] * case.native)


def describe_made_call(call: Call, layout: Layout) -> str:
    """One that the suite made of its own accord, in the words of a case."""
    parts = [f"indices={_listed_or_shape(call.indices)} ({call.indices.dtype.name})"]
    if call.output_shape:
        parts.append(f"output_shape={list(call.output_shape)}")
    else:
        parts.append(f"depth={'inferred' if call.depth is None else call.depth}")
    parts += [f"depth_dtype={call.depth_dtype}"] * (call.depth_dtype != "int64")
    parts += [f"axis={call.axis}"] * (call.axis != -1)
    if not call.has_plain_values:
        parts += [f"on_value={call.on_value}", f"off_value={call.off_value}"]
    parts += [f"dtype={name_of(call.dtype)}", *[f"layout={layout}"] * (layout != "dense")]
    return ", ".join(parts)


def _describe_indices(case: Case) -> str:
    shape, indices = case.index_shape, case.indices
    if 0 < math.prod(shape) <= _MAX_LISTED:
        return _listed(case.array())
    if not isinstance(indices, Generator):
        return f"<shape {shape}>"
    how = json.loads(json.dumps(indices.model_dump(exclude_defaults=True), default=str))
    return f"<shape {shape}, {', '.join(f'{key} {value}' for key, value in how.items())}>"


def _listed_or_shape(indices: Array) -> str:
    return _listed(indices) if 0 < indices.size <= _MAX_LISTED else f"<shape {indices.shape}>"


def _listed(array: Array) -> str:
    if array.dtype.name == "float32":  # 1.76, not the 1.7599999904632568 that it widens to.
        array = array.astype(str).astype(float)
    return json.dumps(numbers.to_json(array)).replace('"', "")


def _describe_pipeline(case: PipelineCase) -> str:
    source, labels = case.input.chosen
    shown = ", ".join(map(str, labels[:_MAX_LISTED])) + ", ..." * (len(labels) > _MAX_LISTED)
    stages = [f"{source}({shown})"]
    for name, value in (stage.chosen for stage in case.stages):
        if name == "one_hot":
            value = (
                f"{value.depth}, smoothing={value.smoothing}" if value.smoothing else value.depth
            )
        stages.append(f"{name}{value}" if name == "shard" else f"{name}({value})")
    optimize = "" if case.optimize is None else f", optimize={str(case.optimize).lower()}"
    return " | ".join(stages) + optimize
