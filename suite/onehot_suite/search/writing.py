"""Writes a finding as a YAML case, and as a script that needs nothing of this suite."""

import io
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedSeq

from onehot_suite.judging import oracle
from onehot_suite.judging.trial import Trial
from onehot_suite.model.numbers import to_json
from onehot_suite.running.targets import HeldTarget
from onehot_suite.search.searching import Finding
from onehot_suite.storage import write_text
from onehot_targets.loader import is_library
from onehot_targets.onnx_depth import onnx_depth


def file_stems(targets: Sequence[HeldTarget]) -> dict[str, str]:
    """A name for each target's files, which no other target shares."""
    stems = ["-".join(re.findall(r"\w+", Path(target.entry.name).name)) for target in targets]
    return {
        target.name: stem if stems.count(stem) == 1 else f"{stem}-target{number}"
        for number, (target, stem) in enumerate(zip(targets, stems, strict=True), 1)
    }


def write_finding(finding: Finding, target: HeldTarget, stem: Path) -> Path:
    """Returns the path of the case; the script lies beside it."""
    path = stem.with_name(f"{stem.name}-{finding.result.symptom}.yaml")
    write_text(path, case_file(finding, f"search/{path.stem}", target))
    write_text(path.with_suffix(".py"), script(finding.trial, target))
    return path


def case_file(finding: Finding, case_id: str, target: HeldTarget) -> str:
    fields = dict(finding.fields)
    if fields["indices"]:
        shape = fields.pop("shape")
        fields["indices"] = np.array(fields["indices"], object).reshape(shape).tolist()
    for key in fields.keys() & {"indices", "shape"}:
        if isinstance(fields[key], list):
            fields[key] = CommentedSeq(fields[key])
            fields[key].fa.set_flow_style()
    about = f"{target.name}: {finding.result.detail}"
    yaml, text = YAML(), io.StringIO()
    yaml.indent(sequence=4, offset=2)
    yaml.width = 100
    case = {"id": case_id, "about": about, "source": "onehot-suite search", **fields}
    yaml.dump({"cases": [case]}, text)
    return text.getvalue()


def script(trial: Trial, target: HeldTarget) -> str:
    """It exits with 0 if the framework keeps its contract on this call, and with 1 if not.

    Its calls are written apart from the adapters', so it also shows that a fault is not theirs.
    """
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("onehot_suite.search"),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters["python"] = _literal
    call = trial.adapted.sent
    expected = oracle.expect(call, trial.contract)
    place, _, function = target.entry.adapter.rpartition(":")
    route = target.entry.name
    if target.entry.kind == "user":
        route = "library" if is_library(target.entry.adapter) else "function"
        if route == "library" or place.endswith(".py"):
            place = str(Path(place).resolve())
    return templates.get_template("script.py.jinja").render(
        route=route,
        target=target.name,
        versions=target.record().packages,
        contract=trial.contract,
        settings=target.settings,
        place=place,
        function=function,
        call=call,
        layout=trial.adapted.layout,
        depth_type=onnx_depth(call).dtype.name,
        outside=trial.adapted.outside,
        expected=expected,
        classes=None if expected.classes is None else expected.classes.ravel().tolist(),
    )


def _literal(value: Any) -> str:
    """A Python expression. Text goes through `repr`, so it can never become code."""
    if isinstance(value, np.dtype):
        return "ml_dtypes.bfloat16" if value.name == "bfloat16" else f"np.{value.name}"
    if isinstance(value, np.ndarray | np.generic):
        if value.dtype.kind == "c":
            return f"complex({_literal(value.real)}, {_literal(value.imag)})"
        return re.sub(r"'(-?)(nan|inf)'", r"\1np.\2", repr(to_json(value)))
    return repr(value)
