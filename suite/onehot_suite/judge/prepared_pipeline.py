"""A pipeline case, ready to be run. Every element, their order and their count are judged."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from onehot_suite.judge import oracle, pipeline_oracle
from onehot_suite.judge.adapting import adapt, default_dtype
from onehot_suite.judge.call_log import CallLog
from onehot_suite.judge.caller import Caller, ExtraCall, during
from onehot_suite.judge.comparison import Mismatch, find_mismatch
from onehot_suite.judge.extra_calls import NO_CHECKS, Checks, output_bytes
from onehot_suite.judge.outcomes import MAX_EXPECTED_VALUES, elements_outcome, expected_type
from onehot_suite.judge.prepared_case import PreparedCase
from onehot_suite.judge.verdicts import Judgement
from onehot_suite.judge.written_expect import check_elements
from onehot_suite.spec.contract import Contract, Signature
from onehot_suite.spec.numbers import to_json
from onehot_suite.spec.pipeline_case import PipelineCase
from onehot_suite.stored.results import Expected, Outcome
from onehot_targets.call import Array, Call, dtype_named
from onehot_targets.pipeline import Pipeline, PipelineOutput


def pipeline_as_written(case: PipelineCase, signature: Signature) -> Pipeline:
    labels, encoding = case.array(), case.encoding
    depth, smoothing = (encoding.depth, encoding.smoothing) if encoding else (1, 0.0)
    dtype = default_dtype(labels, signature) if encoding else labels.dtype
    if smoothing:
        dtype = dtype_named(signature.smoothing_dtype or "float32")
    off = smoothing / depth
    call = Call(labels, depth, -1, dtype.type(1 - smoothing + off), dtype.type(off), dtype)
    call = replace(call, any_dtype=signature.any_dtype)
    return Pipeline(case.input.chosen[0], call, case.steps, smoothing, case.optimize)


@dataclass(frozen=True, eq=False)
class PreparedPipeline(PreparedCase):
    pipeline: Pipeline
    mapped: bool
    """The target has no engine: it is the mapped function, and plain Python does the rest."""

    @classmethod
    def of_pipeline(
        cls, case: PipelineCase, contract: Contract, checks: Checks = NO_CHECKS, *, mapped: bool
    ) -> "PreparedPipeline":
        signature = contract.signature
        pipeline = pipeline_as_written(case, signature)
        takes_rate = pipeline.smoothing and signature.smoothing_dtype and not mapped
        as_is = bool(takes_rate) or not pipeline.encodes
        adapted = adapt(pipeline.call, signature, native=as_is)
        if as_is:
            adapted = replace(adapted, outside=None, impossible=None)
        if mapped and not pipeline.encodes:
            adapted = replace(adapted, impossible="the pipeline has no one-hot stage to map")
        if mapped and pipeline.source == "tfrecord":
            adapted = replace(adapted, steps=(*adapted.steps, "source"))
        counts = [step.count for step in pipeline.steps if step.name in ("take", "repeat")]
        skips_all = any(step.name == "skip" and step.count < 0 for step in pipeline.steps)
        if signature.positive_counts and (skips_all or min(counts, default=1) < 1):
            adapted = replace(adapted, outside="a count below 1")
        return cls(case.id, adapted, contract, checks, replace(pipeline, call=adapted.sent), mapped)

    def calls(self) -> list[oracle.Asked]:
        calls = pipeline_oracle.one_hot_calls(self.pipeline)
        return [(call, oracle.expect(call, self.contract).kind) for call in calls]

    def expected(self) -> Expected:
        # An engine may read ahead, so a label dropped after the one-hot may or may not raise.
        def kinds(calls: list[Call]) -> dict[str, str]:
            expectations = (oracle.expect(call, self.contract) for call in calls)
            return {each.kind: each.reason for each in expectations}

        encoded, arriving = map(
            kinds, (pipeline_oracle.one_hot_calls(self.pipeline), self._arriving_calls())
        )
        if "error" in arriving:
            return Expected(kind="error", reason=arriving["error"])
        if reason := encoded.get("error") or encoded.get("undefined"):
            return Expected(kind="undefined", reason=reason)
        count = len(pipeline_oracle.arriving_labels(self.pipeline))
        return Expected(kind="value", dtype=expected_type(self.adapted.written), elements=count)

    def _expected_values(self, expected: Expected) -> Any:
        call, elements = self.adapted.written, pipeline_oracle.arriving_labels(self.pipeline)
        size = sum(labels.size for labels in elements) * (call.depth or 1)
        if expected.kind != "value" or size > MAX_EXPECTED_VALUES:
            return None
        if self.pipeline.encodes:
            calls = (replace(call, indices=labels) for labels in elements)
            elements = [oracle.expect(each, self.contract).output() for each in calls]
        return [to_json(element) for element in elements]

    def _judge(self, caller: Caller, expected: Expected, log: CallLog) -> Judgement:
        size = output_bytes(self.expectation)

        def mapped_function(call: Call) -> Array:
            return caller.one_hot(call, size).copy()  # Each would keep a file open.

        def run(pipeline: Pipeline) -> PipelineOutput:
            if self.mapped:
                return PipelineOutput(pipeline_oracle.flow(pipeline, mapped_function))
            return caller.pipeline(pipeline, size)

        def attempt() -> tuple[Outcome, Mismatch | None]:
            flow = run(self.pipeline)
            elements = [self.adapted.restore(element) for element in flow.elements]
            outcome = elements_outcome(elements, self.adapted.written)
            outcome.graph = None if flow.graph is None else list(flow.graph)
            mismatch = self._mismatch(flow)
            if self.pipeline.smoothing and not mismatch:  # No one writes a float64's last bit.
                elements = [element.astype(np.float32) for element in elements]
            return outcome, mismatch or self._unmet_expect(expected, check_elements, elements)

        def control() -> None:
            call = oracle.without_faults(self.pipeline.call, self.contract)
            source = self.pipeline.source if self.pipeline.source == "tfrecord" else "list"
            with during(ExtraCall("control", call)):
                run(replace(self.pipeline, call=call, source=source))

        return self._verdict(expected, attempt, control)

    def _arriving_calls(self) -> list[Call]:
        arriving = pipeline_oracle.arriving_labels(self.pipeline) if self.pipeline.encodes else []
        return [replace(self.pipeline.call, indices=labels) for labels in arriving]

    def _mismatch(self, flow: PipelineOutput) -> Mismatch | None:
        arriving = pipeline_oracle.arriving_labels(self.pipeline)
        if len(flow.elements) != len(arriving):
            detail = f"expected {len(arriving)} elements, got {len(flow.elements)}"
            return Mismatch("wrong-count", detail)
        for number, (element, labels) in enumerate(zip(flow.elements, arriving, strict=True)):
            mismatch = None
            if self.pipeline.encodes:
                call = replace(self.pipeline.call, indices=labels)
                mismatch = find_mismatch(element, oracle.expect(call, self.contract))
            elif element.dtype != labels.dtype or not np.array_equal(element, labels):
                wanted, got = (f"{each.tolist()} ({each.dtype})" for each in (labels, element))
                mismatch = Mismatch("wrong-value", f"expected {wanted}, got {got}")
            if mismatch:
                if mismatch.difference:
                    mismatch.difference.element = number
                return replace(mismatch, detail=f"in element {number}, {mismatch.detail}")
        if flow.length not in (None, len(arriving)):
            detail = f"it gives its length as {flow.length} elements, and yields {len(arriving)}"
            return Mismatch("wrong-announcement", detail)
        graph = pipeline_oracle.graph(self.pipeline)
        if flow.graph not in (None, graph):
            return Mismatch("wrong-graph", f"expected the graph {graph}, got {flow.graph}")
        return None
