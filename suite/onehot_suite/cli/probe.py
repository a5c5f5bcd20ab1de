"""`onehot-suite probe`."""

import json
from argparse import Namespace
from pathlib import Path
from typing import Any

from onehot_suite.api.probing import probe
from onehot_suite.cli import summary, terminal
from onehot_suite.cli.arguments import keywords
from onehot_suite.cli.progress import Terminal
from onehot_suite.cli.terminal import say
from onehot_suite.errors import Status, argument
from onehot_suite.report.bad_indices import fate_in
from onehot_suite.report.outcome_groups import OutcomeGroup
from onehot_suite.spec.case import Case
from onehot_suite.spec.loading.yaml_file import parse_documents
from onehot_suite.spec.verdict import FAILURES
from onehot_suite.stored.results import Result, Results
from onehot_suite.text import indented

_MAX_CHARACTERS = 600


def main(arguments: Namespace) -> Status:
    given = keywords(arguments)
    fields = {key: _value(key, text) for key, text in given.items() if key in Case.model_fields}
    found = probe(**given | fields, monitor=Terminal())
    results = found.data
    say(found.call + "\n")
    for group in found.answers:
        _say_group(group, results)
    not_made = [result for result in results.results if result.outcome is None]
    for reason in dict.fromkeys(result.detail for result in not_made):
        names = ", ".join(result.target for result in not_made if result.detail == reason)
        say(f"not run on {names}, as {reason}")
    summary.say_target_faults(results.targets)
    summary.say_no_memory(results)
    summary.say_why_it_fails(results)
    if not arguments.target:
        terminal.say_not_installed(results.not_installed)
    return found.status


def _value(key: str, text: str) -> Any:
    """A flag's value is YAML, unless it is a switch, plain text or the name of a file."""
    if Case.model_fields[key].annotation in (str, bool) or text.lower().endswith(".npy"):
        return text
    documents = parse_documents(text, Path(argument(key)))
    return documents[0].data if documents else None


def _contents(result: Result, operation: str) -> list[str]:
    """A one-hot's values if they are few, and the rows that another operation used."""
    outcome = result.outcome
    if not outcome or outcome.kind != "value":
        return []
    if operation == "one_hot":
        values = json.dumps(outcome.values).replace('"', "")
        return [values] if outcome.values is not None and len(values) <= _MAX_CHARACTERS else []
    lines = [f"index {row.index}: {fate_in(operation, row)}" for row in outcome.rows]
    return lines or [result.detail if result.symptom else "each index used its own row"]


def _say_group(group: OutcomeGroup, results: Results) -> None:
    say(f"{group.behaviour}: {', '.join(group.targets)}", "bold")
    first = group.results[0]
    lines = _contents(first, results.cases[first.case].operation)
    for result in group.results:
        if result.outcome and result.outcome.kind != "value":
            lines.append(f"{result.target}: {result.outcome.headline}")
        if result.deviation:
            title = results.deviations[result.deviation].title
            fault = "breaks its contract here, in a known way"
            if result.verdict not in FAILURES:
                fault = "may corrupt memory on such a call, whatever it returns"
            lines.append(f"{result.target} {fault}: {title}")
        elif result.unexpected:
            lines.append(f"{result.target} breaks its contract here: {result.detail}")
    adapted = {result.target: ", ".join(result.adapted) for result in group.results}
    for steps in filter(None, dict.fromkeys(adapted.values())):
        names = ", ".join(target for target in adapted if adapted[target] == steps)
        lines.append(f"adapted ({steps}) for {names}")
    say(indented("\n".join(lines)) + "\n" if lines else "")
