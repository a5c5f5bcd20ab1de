"""What the page and the summary lead with: one question's answers, and how many failed."""

from dataclasses import dataclass

from onehot_suite.report.outcome_groups import headline_cases
from onehot_suite.report.reading import Runs
from onehot_suite.stored.results import Result

_BEST_KNOWN = ("torch", "tensorflow", "jax", "onnxruntime", "torch-onnx", "tflite", "openvino-onnx")


@dataclass(frozen=True)
class Answer:
    behaviour: str
    results: list[Result]
    """The best known targets first, as a short list has room for only a few."""


@dataclass(frozen=True)
class Overview:
    case: str | None
    """The first question, which with the shipped cases is index -1."""
    answers: list[Answer]
    targets: list[str]
    """Those with an unexpected failure first, and then the best known."""
    outcomes: int
    """One for each case that a target ran, though a case may make several calls."""
    known_failures: int

    @classmethod
    def of(cls, runs: Runs) -> "Overview":
        results = runs.results
        case, groups = next(iter(headline_cases(results.without_quiet_sweep()).items()), (None, []))
        answers = [
            Answer(group.behaviour, sorted(group.results, key=lambda result: _rank(result.target)))
            for group in groups
        ]
        failing = {result.target for result in results.results if result.unexpected}
        return cls(
            case,
            answers,
            targets=sorted(results.targets, key=lambda name: (name not in failing, _rank(name))),
            outcomes=sum(result.outcome is not None for result in results.results),
            known_failures=sum(result.label == "known" for result in results.results),
        )


def _rank(target: str) -> int:
    return (*_BEST_KNOWN, target).index(target)
