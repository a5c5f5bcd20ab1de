"""Holds a case's written `expect` against the oracle, so that each checks the other."""

from pathlib import Path
from typing import Any

import numpy as np

from onehot_suite.errors import InputError
from onehot_suite.judge import oracle, pipeline_oracle
from onehot_suite.judge.adapting import as_written
from onehot_suite.judge.comparison import identical
from onehot_suite.judge.prepared_pipeline import PreparedPipeline, pipeline_as_written
from onehot_suite.loading.contracts import SUFFIXES, as_first_released, find_contract, rules_at
from onehot_suite.schema import numbers
from onehot_suite.schema.case import Case
from onehot_suite.schema.contract import Contract
from onehot_suite.schema.pipeline_case import PipelineCase
from onehot_suite.schema.record import FieldError
from onehot_targets.call import Array


def check_expect(case: Case | PipelineCase, folder: Path) -> None:
    is_file = case.contract.endswith(SUFFIXES)
    try:
        contract = find_contract(str(folder / case.contract) if is_file else case.contract)
    except InputError as error:
        raise FieldError(str(error), "contract") from None
    if case.expect is None:
        return
    try:
        _check(case, contract)
    except FieldError as error:
        if not (earlier := as_first_released(contract)):
            raise
        try:  # A file that was right when it was written must still load.
            _check(case, earlier)
        except FieldError:
            raise error from None


def _check(case: Case | PipelineCase, contract: Contract) -> None:
    under = f'under the contract "{contract.name}"'

    if isinstance(case, Case):
        call = as_written(case, contract.signature)
        expected = oracle.expect(call, rules_at(case.site, contract))
        if _wants_value(case.expect, expected.kind, expected.reason, under):
            written = numbers.array(case.expect, expected.call.dtype, "expect")
            _check_shape(written, expected.call.shape, under)
            _check_values(written, expected.output(), under)
        return

    outline = PreparedPipeline.of_pipeline(case, contract, mapped=False).expected()
    if _wants_value(case.expect, outline.kind, outline.reason, under):
        pipeline = pipeline_as_written(case, contract.signature)
        elements = pipeline_oracle.flow(
            pipeline, lambda call: oracle.expect(call, contract).output()
        )
        if not isinstance(case.expect, list) or len(case.expect) != len(elements):
            raise FieldError(f"{under} the pipeline gives {len(elements)} elements", "expect")
        for number, (nested, element) in enumerate(zip(case.expect, elements, strict=True)):
            try:
                written = numbers.array(nested, element.dtype, "expect")
                _check_shape(written, element.shape, under)
                _check_values(written, element, under)
            except FieldError as error:
                raise FieldError(f"element {number}: {error}", "expect", number) from None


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


def _check_shape(written: Array, shape: tuple[int, ...], under: str) -> None:
    # Nested lists cannot show what follows a dimension of size 0.
    visible = shape[: shape.index(0) + 1] if 0 in shape else shape
    if written.shape != visible:
        raise FieldError(f"expect has shape {written.shape}, but {under} it is {shape}", "expect")


def _check_values(written: Array, output: Array, under: str) -> None:
    if output.size and not (same := identical(written, output)).all():
        place = tuple(map(int, np.unravel_index(same.argmin(), same.shape)))
        raise FieldError(
            f"expect has {numbers.to_json(written[place])} at {list(place)}, "
            f"but {under} the answer is {numbers.to_json(output[place])}",
            "expect",
            *place,
        )
