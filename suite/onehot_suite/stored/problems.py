"""Decides whether a run is green. The command, the report and pytest all ask here."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sized
from dataclasses import dataclass
from typing import Literal

from onehot_suite.errors import Status
from onehot_suite.stored.results import Result, Results, TargetRecord
from onehot_suite.text import counted, in_words

Kind = Literal[
    "interrupted",
    "suite fault",
    "not started",
    "incident",
    "failure",
    "corrupting",
    "stale",
    "not tried",
]
_WORDS: dict[Kind, tuple[str, str]] = {
    "suite fault": ("call", "left unjudged by a fault of the suite or an adapter"),
    "not started": ("target", "that could not start"),
    "incident": ("fault", "outside any one case"),
    "failure": ("unexpected failure", ""),
    "corrupting": ("call", "of yours known to corrupt memory"),
    "stale": ("call", "with a stale deviation"),
    "not tried": ("call", "of yours not tried"),
}


@dataclass(frozen=True)
class Problem:
    """One reason why a run is not green."""

    kind: Kind
    text: str
    target: str = ""
    case: str = ""


def problems(results: Results) -> list[Problem]:
    """Empty only if what the user asked about was tried, and was right."""
    found = [] if results.complete else [Problem("interrupted", "the run was interrupted")]
    own = {name for name, case in results.cases.items() if case.own}
    tried = {result.case for result in results.results if not _why_not_tried(result)}
    for name, target in results.targets.items():
        if target.start_error:
            found.append(Problem("not started", f"it could not start: {target.start_error}", name))
        found += [Problem("incident", incident, name) for incident in target.incidents]
        short = (case for case in target.no_memory if case in own)
        found += [Problem("not tried", target.no_memory[case], name, case) for case in short]
    for result in results.results:
        target = results.targets[result.target]
        found += _of_result(result, strict=target.strict)
        # Of all the installed targets, one will do. One that was named must take the case itself.
        wanted = result.case in own and (target.named or result.case not in tried)
        if wanted and (reason := _why_not_tried(result)):
            found.append(Problem("not tried", reason, result.target, result.case))
    if not found and not any(result.outcome for result in results.results):
        found += [Problem("incident", "it made no call", name) for name in results.targets]
    return found


def status(results: Results) -> Status:
    found = problems(results)
    unjudged = [problem for problem in found if problem.kind == "suite fault"]
    return status_of(results.targets, unjudged, complete=results.complete, is_sound=not found)


def status_of(
    targets: Mapping[str, TargetRecord], unjudged: Sized, *, complete: bool, is_sound: bool
) -> Status:
    """That of any command that runs targets. What kept it from judging outranks what it found."""
    if not complete:
        return Status.INTERRUPTED
    if unjudged:
        return Status.SUITE_FAULT
    if any(target.start_error for target in targets.values()):
        return Status.COULD_NOT_START
    return Status.OK if is_sound else Status.UNEXPECTED


def headline(found: list[Problem]) -> str:
    """A sentence on why a run is not green. Empty if it is."""
    counts = Counter(problem.kind for problem in found)
    parts = ["an interruption"] if counts.pop("interrupted", 0) else []
    for kind, count in counts.items():
        noun, which = _WORDS[kind]
        parts.append(f"{counted(count, noun)} {which}".strip())
    return f"The run fails, with {in_words(parts)}." if parts else ""


def _of_result(result: Result, *, strict: bool) -> Iterator[Problem]:
    place = result.target, result.case
    if result.unexpected:
        kind: Kind = "suite fault" if result.symptom == "suite-error" else "failure"
        yield Problem(kind, result.detail, *place)
    elif result.deviation and not result.known:
        text = f"the call is known to corrupt memory, whatever it returned ({result.deviation})"
        yield Problem("corrupting", text, *place)
    if strict and result.stale:
        text = f"these deviations no longer show: {', '.join(result.stale)}"
        yield Problem("stale", text, *place)


def _why_not_tried(result: Result) -> str:
    if result.verdict == "unsupported":
        return result.detail or "it is not supported"
    is_about_an_index = result.verdict == "undefined" and result.expected and result.expected.rows
    if is_about_an_index and result.outcome and result.outcome.stage == "load":
        return "its model did not load, so no index reached it"
    if result.cut_short:
        return "its first call was refused, so the later ones were not made. Put that call last."
    return ""
