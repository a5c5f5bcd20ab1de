"""Writes a finding as a case file, and as a script that needs nothing of this suite."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from onehot_suite.engine.targets import ChosenTarget
from onehot_suite.explore.drawing import Fields
from onehot_suite.explore.search import Finding
from onehot_suite.spec.loading.writing_cases import cases_text
from onehot_suite.stored.files import write_text

_EARLIER = "The last case failed after this one, in the same process."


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
    *earlier, last = finding.calls
    name, about = f"search/{path.stem}", f"{target.name}: {finding.result.detail}"
    cases = [_case(call, f"{name}/earlier-{n}", _EARLIER) for n, call in enumerate(earlier, 1)]
    write_text(path, cases_text([*cases, _case(last, name, about)]))
    if finding.script:
        write_text(path.with_suffix(".py"), finding.script)
    elif finding.confirmed:
        path.with_suffix(".py").unlink(missing_ok=True)  # It would be another finding's.
    return path


def _case(call: Fields, case_id: str, about: str) -> Fields:
    fields = dict(call)
    if fields["indices"]:
        shape = fields.pop("shape")
        fields["indices"] = np.array(fields["indices"], object).reshape(shape).tolist()
    return {"id": case_id, "about": about, "source": "onehot-suite search", **fields}
