"""Cases in a line of text, and the command that reruns one."""

import json
import math
import shlex
from pathlib import Path

from onehot_suite.model import numbers
from onehot_suite.model.case import Case
from onehot_suite.model.generator import Generator
from onehot_suite.model.pipeline_case import PipelineCase
from onehot_suite.results import CaseRecord, Result, Results

_MAX_LISTED = 32
_CHATTER_LINES = 8


def describe_case(case: Case | PipelineCase, file: Path | None) -> CaseRecord:
    return CaseRecord(
        call=describe_call(case) if isinstance(case, Case) else _describe_pipeline(case),
        about=case.about,
        source=case.source,
        question=case.question if isinstance(case, Case) else "",
        tags=list(case.tags),
        file=str(file) if file else None,
        has_negative_index=bool((numbers.widened(case.array()) < 0).any()),
    )


def describe_call(case: Case) -> str:
    parts = [f"indices={_describe_indices(case)} ({case.index_type.name})"]
    if case.output_shape:
        parts.append(f"output_shape={list(case.output_shape)}")
    else:
        parts.append(f"depth={'inferred' if case.depth is None else case.depth}")
    for key in ("axis", "on_value", "off_value", "dtype", "layout"):
        if (value := getattr(case, key)) is not Case.model_fields[key].default:
            parts.append(f"{key}={value}")
    return ", ".join(parts + ["native"] * case.native)


def explain_result(result: Result, results: Results) -> str:
    """Enough to act on a failure without opening anything else."""
    lines = [results.cases[result.case].call]
    if result.adapted:
        lines.append(f"adapted: {', '.join(result.adapted)}")
    lines.append(result.detail)
    lines += [f"| {line}" for line in result.chatter.splitlines()[-_CHATTER_LINES:]]
    return "\n".join([*lines, f"rerun: {rerun_command(result, results)}"])


def rerun_command(result: Result, results: Results) -> str:
    selection = rerun_words(result.case, results.cases.get(result.case))
    options = [word for word in results.targets[result.target].rerun_with if word not in selection]
    return shlex.join(["onehot-suite", "run", "--target", result.target, *selection, *options])


def rerun_words(case_id: str, record: CaseRecord | None) -> list[str]:
    """The arguments of `run` that select one case."""
    files = [record.file] if record and record.file else []
    return [*files, *([f"-k={case_id}"] if case_id.startswith("-") else ["-k", case_id])]


def _describe_indices(case: Case) -> str:
    shape, indices = case.index_shape, case.indices
    if 0 < math.prod(shape) <= _MAX_LISTED:
        return _listed(case)
    if not isinstance(indices, Generator):
        return f"<shape {shape}>"
    how = indices.model_dump(mode="json", exclude_defaults=True)
    return f"<shape {shape}, {', '.join(f'{key} {value}' for key, value in how.items())}>"


def _listed(case: Case) -> str:
    array = case.array()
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
        stages.append(f"{name}({value})")
    optimize = "" if case.optimize is None else f", optimize={str(case.optimize).lower()}"
    return " | ".join(stages) + optimize
