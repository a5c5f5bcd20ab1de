"""`onehot-suite probe`."""

import json
from argparse import Namespace
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from onehot_suite.cli import summary, terminal
from onehot_suite.cli.arguments import CASE_FLAGS
from onehot_suite.cli.choosing import chosen_targets
from onehot_suite.cli.progress import showing_progress
from onehot_suite.cli.terminal import indented, say
from onehot_suite.errors import InputError, Status
from onehot_suite.loading.corpus import Corpus, with_shipped_deviations
from onehot_suite.loading.yaml_file import explain, parse_documents
from onehot_suite.report.outcome_groups import OutcomeGroup, group_by_outcome
from onehot_suite.runner.run import run, status
from onehot_suite.runner.target_run import Options
from onehot_suite.schema.case import Case
from onehot_suite.stored.results import Results

_MAX_CHARACTERS = 600


def main(arguments: Namespace) -> Status:
    case = _case_from_flags(arguments)
    targets = chosen_targets(arguments)
    corpus = with_shipped_deviations(Corpus())
    options = Options(corpus.deviations, timeout=arguments.timeout, needs_a_pass=False)
    with showing_progress() as progress:
        results = run(corpus, [case], targets, options, progress)

    say(results.cases[case.id].call + "\n")
    for group in group_by_outcome(results.results):
        _say_group(group, results)
    not_made = [result for result in results.results if result.outcome is None]
    for reason in dict.fromkeys(result.detail for result in not_made):
        say(
            f"not asked, as {reason}: {', '.join(r.target for r in not_made if r.detail == reason)}"
        )
    summary.say_target_faults(results.targets)
    summary.say_no_memory(results)
    summary.say_why_it_fails(results)
    if not arguments.target:
        terminal.say_not_installed(results.not_installed)
    return status(results)


def _case_from_flags(arguments: Namespace) -> Case:
    fields: dict[str, Any] = {"id": "probe", "native": arguments.native, "depth": None}
    for key in CASE_FLAGS:
        text = getattr(arguments, key)
        if key == "indices" and text.lower().endswith(".npy"):
            fields[key] = {"file": text}
        elif text is not None:
            documents = parse_documents(text, Path(f"--{key.replace('_', '-')}"))
            fields[key] = documents[0].data if documents else None
    try:
        return Case.model_validate(fields).as_own()
    except ValidationError as invalid:
        location, cause = explain(invalid)
        flag = f"--{location[0]}: ".replace("_", "-") if location else ""
        raise InputError(flag + cause) from None


def _say_group(group: OutcomeGroup, results: Results) -> None:
    say(f"{group.behaviour}: {', '.join(group.targets)}", "bold")
    first = group.results[0].outcome
    values = json.dumps(first.values).replace('"', "") if first and first.values is not None else ""
    lines = [values] if 0 < len(values) <= _MAX_CHARACTERS else []
    for result in group.results:
        if result.outcome and result.outcome.kind != "value":
            lines.append(f"{result.target}: {result.outcome.headline}")
        if result.deviation:
            title = results.deviations[result.deviation].title
            lines.append(f"{result.target} breaks its contract here, in a known way: {title}")
        elif result.unexpected:
            lines.append(f"{result.target} breaks its contract here: {result.detail}")
    adapted = {result.target: ", ".join(result.adapted) for result in group.results}
    for steps in filter(None, dict.fromkeys(adapted.values())):
        lines.append(
            f"adapted ({steps}) for {', '.join(t for t in adapted if adapted[t] == steps)}"
        )
    say(indented("\n".join(lines)) + "\n" * bool(lines))
