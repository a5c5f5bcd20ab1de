"""A draft of an upstream issue for one result."""

from pathlib import Path

import jinja2

from onehot_suite.judge.prepared_case import PreparedCase
from onehot_suite.judge.prepared_pipeline import PreparedPipeline
from onehot_suite.judge.rules import rules_for
from onehot_suite.report.reading import listed, machine
from onehot_suite.report.writing import fenced, markdown_text
from onehot_suite.spec.describing import describe_call
from onehot_suite.spec.verdict import FAILURES
from onehot_suite.stored.results import Result, Results

_MAX_SCRIPT_CHARACTERS = 20_000


def issue(results: Results, prepared: PreparedCase, script: str, printed: str) -> str:
    """`results` has the one result, and `printed` is what the script printed."""
    [result] = results.results
    target, deviation = (
        results.targets[result.target],
        results.deviations.get(str(result.deviation)),
    )
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters |= {"text": markdown_text, "fenced": fenced}
    return templates.get_template("issue.md.jinja").render(
        result=result,
        failed=result.verdict in FAILURES,
        call=_call(result, results, prepared),
        operation=results.cases[result.case].operation,
        target=target,
        deviation=deviation,
        cause=results.causes.get(deviation.cause) if deviation else None,
        bases=_bases(prepared),
        versions=listed(target.packages),
        machine=machine(results.environment),
        script=script if len(script) <= _MAX_SCRIPT_CHARACTERS else None,
        printed=printed,
    )


def _call(result: Result, results: Results, prepared: PreparedCase) -> str:
    """As the framework got it, since its maintainers know nothing of the case."""
    if isinstance(prepared, PreparedPipeline):
        return results.cases[result.case].call
    return result.failed_call or describe_call(prepared.adapted.sent)


def _bases(prepared: PreparedCase) -> list[str]:
    """Those of the contract's rules that bear on the call."""
    contract = prepared.contract
    rules = rules_for(prepared.adapted.sent, contract).values()
    return list(dict.fromkeys([*(r.basis for r in rules if r.basis), contract.signature.basis]))
