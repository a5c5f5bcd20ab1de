"""A result in a few lines of text, and the command that reruns it."""

import re
import shlex
from collections.abc import Iterable, Iterator

from onehot_suite.errors import argument
from onehot_suite.spec.loading.selection import BY_ID
from onehot_suite.stored.problems import headline, problems
from onehot_suite.stored.results import CaseRecord, FailureGroup, Result, Results, ShrunkFailure
from onehot_suite.text import counted, indented, printable
from onehot_targets.operands import OPERAND_NAMES

_PRINTED_LINES = 4
_GROUPS_SHOWN = 6
RERUN_FOLDER = "onehot-results/rerun"
"""So that a rerun does not write over the results of the whole run."""
_OPERANDS = {str(operation): name for operation, name in OPERAND_NAMES.items()}


def explain_problems(results: Results) -> str:
    """All the reasons why a run is not green."""
    found = problems(results)
    others = [each for each in found if each.kind not in ("failure", "suite fault")]
    lines = [headline(found), *("\n".join(filter(None, part)) for part in explain_groups(results))]
    lines += [
        f"{p.kind.upper()}  {p.target}  {p.case}\n{indented(p.text)}"
        for p in others[:_GROUPS_SHOWN]
    ]
    return printable("\n".join(lines).strip())


def explain_groups(results: Results) -> Iterator[tuple[str, str]]:
    """A heading and a text for each of the first groups of failures. A remark has no heading."""
    cells = {(result.target, result.case): result for result in results.results}
    for target in results.targets:
        every = [group for group in results.groups if group.target == target]
        shrunk = [failure for failure in results.shrunk if failure.target == target]
        told = {case for failure in shrunk for case in failure.cases}  # They read better shrunk.
        groups = [
            FailureGroup(target=target, cases=untold) if group.cases[0] in told else group
            for group in every
            if (untold := [case for case in group.cases if case not in told])
        ]
        for group in groups[:_GROUPS_SHOWN]:
            result = cells[target, group.cases[0]]
            label = "SUITE FAULT" if result.symptom == "suite-error" else result.verdict.upper()
            label = f"FLAKY {label}" if result.flaky else label
            others = f" and {len(group.cases) - 1} more like it" if group.cases[1:] else ""
            heading = f"{label}  {target}  {result.case}{others}"
            yield heading, indented(explain_result(result, results, group))
        if rest := groups[_GROUPS_SHOWN:]:
            count = sum(len(group.cases) for group in rest)
            yield "", f"... and {count} more in {counted(len(rest), 'group')}."
        for failure in shrunk:
            origin = counted(len(failure.cases), "failure") if failure.cases else "a failure"
            heading = f"SHRUNK  {target}  from {origin} in the sweep"
            yield heading, indented(explain_shrunk(failure, results))
        if every:
            yield "", ""
    if advice := how_to_accept(results.results):
        yield "", advice + "\n"


def explain_result(result: Result, results: Results, group: FailureGroup | None = None) -> str:
    """Enough to act on a failure without opening anything else."""
    adapted = f" (adapted: {', '.join(result.adapted)})" if result.adapted else ""
    lines = [
        result.failed_call or results.cases[result.case].call + adapted,
        what_is_wrong(result, results),
    ]
    lines += [f"| {line}" for line in result.chatter.splitlines()[-_PRINTED_LINES:]]
    if results.targets[result.target].kind == "user":
        lines += _ways_out(result, results.cases[result.case].operation)
    if result.declined:
        lines += [f"declined: {calls}" for calls in results.targets[result.target].declined]
        lines.append("If that is meant, judge it by a contract with a narrower signature.")
    if group and group.shared:
        lines.append(f"in common: {group.shared}")
    if group and group.passes_alone:
        alone = (
            "It passes alone, so it needs other calls in the same process: repeat the whole run."
        )
        return "\n".join([*lines, alone])
    return "\n".join([*lines, f"rerun: {rerun_command(result, results)}"])


def explain_shrunk(failure: ShrunkFailure, results: Results) -> str:
    *earlier, last = failure.calls
    lines = [f"It fails {failure.needs}."] if failure.needs else []
    lines += [*(f"after {call}" for call in earlier), last, failure.detail]
    target = results.targets[failure.target]
    if not failure.file:
        return "\n".join([*lines, "As a case file:", failure.text.rstrip()])
    lines.append(f"case:  {failure.file}")
    if not target.from_python:
        words = ["onehot-suite", "run", failure.file, "--target", failure.target]
        lines.append(f"rerun: {shlex.join([*words, '--out', RERUN_FOLDER, *target.rerun_with])}")
    return "\n".join(lines)


def _ways_out(result: Result, operation: str) -> Iterator[str]:
    """For the errors of a user's function that was not called as it was written to be."""
    if re.search(r"(TypeError|AttributeError).*numpy\.ndarray", result.detail):
        yield f"If it is written for tensors, name their framework with {argument('arrays')}."
    if operand := _OPERANDS.get(operation):
        depth = ", depth" if operand == "updates" else ""
        if result.symptom in ("error", "wrong-shape", "wrong-dtype"):
            yield (
                f"For {operation} it is called as f(indices, {operand}{depth}), or as "
                f"f({operand}, indices{depth}) if its first parameter is named {operand}."
            )
    elif re.search(r"TypeError.*(keyword argument|missing \d+ required)", result.detail):
        yield (
            "It must take just the indices and the depth, or else the keywords indices, depth, "
            "axis, on_value, off_value and dtype. A lambda round it can do that."
        )


def what_is_wrong(result: Result, results: Results) -> str:
    """With the known fault behind it, if that explains it and does not excuse it."""
    deviation = None if result.known else results.deviations.get(str(result.deviation))
    if deviation is None:
        return result.detail
    fault = f"a known fault hits your case: {deviation.title} ({result.deviation})"
    return f"{result.detail}\n{fault}".strip()


def without_memory(results: Results) -> list[str]:
    return [
        f"NOT RUN  {name}  {case}: {shortage}"
        for name, target in results.targets.items()
        for case, shortage in target.no_memory.items()
    ]


def how_to_accept(its: Iterable[Result]) -> str:
    """Empty unless a shipped deviation explains one of these, on a user's own case."""
    names = dict.fromkeys(r.deviation for r in its if r.deviation and not r.known)
    advice = "To accept a known fault on your own cases, name it in a file that you pass:"
    return "\n".join([advice, "deviations:", *(f"  - {name}" for name in names)]) if names else ""


def rerun_command(result: Result, results: Results) -> str:
    if results.targets[result.target].from_python:
        select = f", with select={BY_ID + result.case!r}" if len(results.cases) > 1 else ""
        return f"the same call in Python{select}"
    selection = rerun_words(result.case, results.cases[result.case])
    options = [word for word in results.targets[result.target].rerun_with if word not in selection]
    return shlex.join(["onehot-suite", "run", "--target", result.target, *selection, *options])


def rerun_words(case_id: str, record: CaseRecord) -> list[str]:
    """The arguments of `run` that select one case, and say where its result goes."""
    files = [record.file] if record.file else []
    return [*files, "-k", BY_ID + case_id, "--out", RERUN_FOLDER]
