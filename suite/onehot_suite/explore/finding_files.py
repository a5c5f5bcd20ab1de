"""Writes a finding as a case file, and as a script that needs nothing of this suite."""

import math
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from onehot_suite.engine.targets import ChosenTarget
from onehot_suite.explore.calls import Fields, as_case
from onehot_suite.explore.search import Finding
from onehot_suite.explore.variations import without
from onehot_suite.spec.loading.writing_cases import cases_text
from onehot_suite.spec.numbers import to_json
from onehot_suite.stored.files import write_text

_EARLIER = "The last case failed after this one, in the same process."
_MAX_LISTED = 32


def file_stems(targets: Sequence[ChosenTarget]) -> dict[str, str]:
    """A name for each target's files, which no other target shares."""
    stems = ["-".join(re.findall(r"\w+", Path(target.entry.name).name)) for target in targets]
    return {
        target.name: stem if stems.count(stem) == 1 else f"{stem}-target{number}"
        for number, (target, stem) in enumerate(zip(targets, stems, strict=True), 1)
    }


def write_finding(finding: Finding, target: ChosenTarget, stem: Path) -> Path:
    """Returns the path of the calls. Those of a flaky one may pass, so they are no case file."""
    suffix = "yaml" if finding.confirmed else "txt"
    path = stem.with_name(f"{stem.name}-{finding.symptom[0]}.{suffix}")
    write_text(path, finding_text(finding, target, f"search/{path.stem}", "onehot-suite search"))
    if finding.script:
        write_text(path.with_suffix(".py"), finding.script)
    elif finding.confirmed:
        path.with_suffix(".py").unlink(missing_ok=True)  # It would be another finding's.
    return path


def finding_text(finding: Finding, target: ChosenTarget, name: str, source: str) -> str:
    *earlier, last = (_spelling_nan(_as_typed(call)) for call in finding.calls)
    cases = [
        {"id": f"{name}/earlier-{number}", "about": _EARLIER, "source": source, **call}
        for number, call in enumerate(earlier, 1)
    ]
    about = f"{target.name}: {finding.result.detail}"
    return cases_text([*cases, {"id": name, "about": about, "source": source, **last}])


def _spelling_nan(value: Any) -> Any:
    """YAML's own .nan is read back with its sign bit set."""
    if isinstance(value, dict):
        return {key: _spelling_nan(each) for key, each in value.items()}
    if isinstance(value, list):
        return list(map(_spelling_nan, value))
    return "nan" if isinstance(value, float) and math.isnan(value) else value


def _as_typed(call: Fields) -> Fields:
    """A few indices are written out."""
    if not 0 < math.prod(call["shape"]) <= _MAX_LISTED or "shape" in call.get("neighbour", {}):
        return call
    fields = call | {"indices": to_json(as_case(call).array())}
    return fields if "indices" in call.get("neighbour", {}) else without(fields, "shape")
