"""Holds a case's written `expect` against the oracle, so that each checks the other."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from onehot_suite.errors import InputError
from onehot_suite.judge import oracle, pipeline_oracle
from onehot_suite.judge.adapting import as_written
from onehot_suite.judge.comparison import find_mismatch
from onehot_suite.judge.prepared_pipeline import PreparedPipeline, pipeline_as_written
from onehot_suite.judge.rules import rules_for
from onehot_suite.judge.written_expect import as_array, check_elements, check_output
from onehot_suite.spec.case import Case, Own
from onehot_suite.spec.contract import Contract, Rule
from onehot_suite.spec.loading.contracts import SUFFIXES, find_contract, rules_of
from onehot_suite.spec.pipeline_case import PipelineCase
from onehot_suite.spec.record import FieldError

_DISPUTED = dict.fromkeys(
    ("negative", "out_of_range", "float_indices", "zero_depth", "scalar", "empty"),
    Rule[str](rule="undefined"),
)
"""The rules on which contracts differ, each left open."""


def check_expect(case: Case | PipelineCase, folder: Path, *, is_own: bool) -> Own:
    """A user's `expect` may differ from a contract wherever another contract could.

    A slip, such as a wrong row for a valid index, is refused.
    """
    name = case.contract or "onehot"
    try:
        contract = find_contract(str(folder / name) if name.endswith(SUFFIXES) else name)
    except InputError as error:
        raise FieldError(str(error), "contract") from None
    rules = rules_of(case, contract) if isinstance(case, Case) else contract
    try:
        if case.expect is not None:
            _check(case, rules)
    except FieldError as error:
        if not (is_own and _could_be_right(case, rules)):
            raise
        if case.contract:
            return Own(contract, _conflict(case, rules, error))
    return Own(contract if case.contract else None)


def _check(case: Case | PipelineCase, contract: Contract) -> None:
    under = f'under the contract "{contract.name}"'
    if isinstance(case, Case):
        call = as_written(case, contract.signature)
        expected = oracle.expect(call, contract)
        if call.operation != "one_hot" and case.expect != "error":
            where = f"for the one-hot that {call.operation} implies"
            as_array(case.expect, call.dtype, call.shape, where)
        if _wants_value(case.expect, expected.kind, expected.reason, under):
            as_array(case.expect, call.dtype, expected.call.shape, under)  # Before it allocates.
            check_output(case.expect, expected.output(), under)
        return

    outline = PreparedPipeline.of_pipeline(case, contract, mapped=False).expected()
    if _wants_value(case.expect, outline.kind, outline.reason, under):
        pipeline = pipeline_as_written(case, contract.signature)
        elements = pipeline_oracle.flow(
            pipeline, lambda call: oracle.expect(call, contract).output()
        )
        check_elements(case.expect, elements, under)


def _wants_value(expect: Any, kind: str, reason: str, under: str) -> bool:
    written = "error" if expect == "error" else "value"
    if written != kind:
        article = {"error": "an error", "value": "a value", "undefined": "undefined"}
        because = f", as {reason}" if reason else ""
        raise FieldError(
            f"expect gives {article[written]}, but {under} the outcome is {article[kind]}{because}",
            "expect",
        )
    return kind == "value"


def _could_be_right(case: Case | PipelineCase, contract: Contract) -> bool:
    """Whether it keeps to what all contracts agree on."""
    optional = dict.fromkeys(("past_max_rank", "column", "ignored_label"))
    common = contract.model_copy(update=_DISPUTED | optional)
    if isinstance(case, Case):
        calls, outputs = [as_written(case, contract.signature)], [case.expect]
    else:
        pipeline = pipeline_as_written(case, contract.signature)
        arriving = pipeline_oracle.arriving_labels(pipeline) if pipeline.encodes else []
        calls, outputs = [replace(pipeline.call, indices=each) for each in arriving], case.expect
    if case.expect == "error":
        is_native = isinstance(case, Case) and case.native
        return is_native or any(oracle.expect(call, common).kind != "value" for call in calls)
    if not (calls and isinstance(outputs, list) and len(outputs) == len(calls)):
        return False
    dropping = common.model_copy(update={"column": Rule[str](rule="dropped", basis="Keras.")})
    return all(
        any(_fits(output, oracle.expect(call, each)) for each in (common, dropping))
        for call, output in zip(calls, outputs, strict=True)
    )


def _fits(expect: Any, expected: oracle.Expectation) -> bool:
    if expected.classes is None:
        return False
    try:
        written = as_array(expect, expected.call.dtype, expected.call.shape, "")
    except FieldError:
        return False
    return find_mismatch(written, expected) is None


def _conflict(case: Case | PipelineCase, contract: Contract, error: FieldError) -> str:
    if isinstance(case, Case):
        rules = rules_for(as_written(case, contract.signature), contract)
    else:
        rules = rules_for(pipeline_as_written(case, contract.signature).call, contract)
    stated = (f'Its rule "{key}" is {r.rule}. {r.basis}'.strip() for key, r in rules.items())
    way_out = (
        "The contract may have been corrected since the case was written. Change expect, or "
        'leave out "contract" to ask every target for this answer.'
    )
    return "\n".join([f"{error}.", *stated, way_out])
