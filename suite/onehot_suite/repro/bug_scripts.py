"""The standalone scripts of a report's bugs. They are made from the results, and not run."""

from collections.abc import Sequence
from typing import Any

from onehot_suite.engine.case_record import describe_case
from onehot_suite.engine.corpus import AnyCase
from onehot_suite.engine.resolving import parse_target
from onehot_suite.engine.target_run import DEFAULT_TIMEOUT
from onehot_suite.errors import InputError
from onehot_suite.judge.caller import ExtraCall
from onehot_suite.judge.extra_calls import CIRCUMSTANCES
from onehot_suite.report.causes import shown_causes
from onehot_suite.report.writing import Cell
from onehot_suite.repro.script import PATIENCE_SECONDS, script
from onehot_suite.stored.results import Result, Results, TargetRecord


def bug_scripts(results: Results, shipped: Sequence[AnyCase]) -> dict[Cell, str]:
    """One for each example of a bug whose case and target are shipped."""
    cases = {case.id: case for case in shipped}
    examples = [
        example.result
        for cause in shown_causes(results)
        if cause.kind == "bug"
        for deviation in cause.deviations
        for example in cause.examples_of(deviation)
    ]
    return {
        (result.target, result.case): text
        for result in examples
        if (case := cases.get(result.case))
        and describe_case(case, None).call == results.cases[result.case].call
        and (text := _script(result, case, results.targets[result.target]))
    }


def _script(result: Result, case: AnyCase, record: TargetRecord) -> str | None:
    name = result.target.partition(" #")[0]
    if ":" in name or "@" in name:  # A user's kernel or contract may be on another machine.
        return None
    try:
        target, _ = parse_target(name, "cpu" if record.ran_on_cpu else "gpu")
    except InputError:  # The run was made by a version of the suite that had other targets.
        return None
    prepared = target.prepare(case)
    purpose: Any = next(
        (p for p, how in CIRCUMSTANCES.items() if result.detail.startswith(how)), ""
    )
    # The results keep only the words for such a call, and not its arguments.
    if purpose in ("control", "plain-values") or prepared.adapted.impossible:
        return None
    extra = ExtraCall(purpose, prepared.adapted.sent) if purpose else None
    seconds = DEFAULT_TIMEOUT if result.verdict == "timeout" else PATIENCE_SECONDS
    return script(prepared, target, extra, seconds, seen_with=record.packages)
