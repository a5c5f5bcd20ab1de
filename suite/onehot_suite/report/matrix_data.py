"""The case-by-target matrix as data for the page's script. Like cells and lines are shared."""

import json
import shlex
from typing import Any

from onehot_suite.report.causes import shown_causes
from onehot_suite.report.cell_text import MAX_CHARACTERS, calls_of
from onehot_suite.report.explaining import rerun_words, what_is_wrong
from onehot_suite.report.glossary import IMPLIED, NAN, VERDICTS
from onehot_suite.report.outcome_groups import by_case, group_by_outcome
from onehot_suite.stored.results import Result, Results, TargetRecord

_ADAPTATIONS = {
    "index_dtype": "The indices were converted to a type that the target takes.",
    "depth_dtype": "The depth was converted to a type that the target takes.",
    "depth_shape": "The depth was passed as a scalar.",
    "axis": "The axis was counted from the front, or moved into place afterwards.",
    "values": "The on and off values were selected afterwards, from an output of 0 and 1.",
    "layout": "The indices were made contiguous.",
    "form": "The declared output shape was turned into a depth.",
    "source": "The labels were passed as a list, and not in a TFRecord file.",
}


def matrix_json(results: Results) -> str:
    """Safe inside a <script> element, with one case a line."""
    cases, texts = by_case(results), dict[str, int]()
    rows = [_row(name, cases.get(name, []), results, texts) for name in {**cases, **results.cases}]
    lines = dict[str, int]()
    parts: dict[str, list[Any]] = {
        "verdicts": [[label, *words] for label, words in VERDICTS.items()],
        "implied": [IMPLIED, NAN],
        "targets": [
            [name, _arguments(name, target), target.kind == "in-house"]
            for name, target in results.targets.items()
        ],
        "deviations": [
            [name, deviation.title, deviation.reason, cause.id]
            for cause in shown_causes(results)
            for name, deviation in cause.deviations.items()
        ],
        "cases": rows,
        "texts": [[lines.setdefault(line, len(lines)) for line in t.split("\n")] for t in texts],
        "lines": list(lines),
    }
    body = ",\n".join(
        f'"{key}": [\n' + ",\n".join(map(_dump, items)) + "]" for key, items in parts.items()
    )
    return "{" + body.replace("<", "\\u003c") + "}"


def _dump(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"))


def _arguments(name: str, target: TargetRecord) -> str:
    return "" if target.from_python else shlex.join([name.partition(" #")[0], *target.rerun_with])


def _row(name: str, its: list[Result], results: Results, texts: dict[str, int]) -> list[Any]:
    case, cells = results.cases[name], {result.target: result for result in its}
    answers = {target: g.behaviour for g in group_by_outcome(its, case) for target in g.targets}
    kinds: dict[tuple[int, ...], int] = {}

    def cell(result: Result | None) -> int:
        if result is None:
            return -1
        parts = (
            result.label,
            result.verdict,
            answers.get(result.target, ""),
            _shortened(what_is_wrong(result, results)),
            " ".join(_ADAPTATIONS.get(step, step) for step in result.adapted),
            (result.deviation or "") if result.label == "known" else "",
            *(text for call in calls_of(result, case) for text in call),
        )
        return kinds.setdefault(tuple(texts.setdefault(p, len(texts)) for p in parts), len(kinds))

    columns = [cell(cells.get(target)) for target in results.targets]
    arguments = shlex.join(rerun_words(name.partition(" #")[0], case))
    about = [name, case.about, case.call, case.operation, " ".join(case.tags), arguments]
    return [*about, columns, list(kinds)]


def _shortened(text: str) -> str:
    return text if len(text) <= MAX_CHARACTERS else f"{text[:MAX_CHARACTERS]} [...]"
