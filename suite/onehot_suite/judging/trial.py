"""A trial: one case, adapted to one contract and ready to be performed in a worker."""

import math
from dataclasses import dataclass, replace

from onehot_suite.judging import oracle
from onehot_suite.judging.adapting import Adapted, adapt, as_written
from onehot_suite.judging.checking import Mismatch, find_mismatch
from onehot_suite.judging.layouts import call_guarded
from onehot_suite.judging.observing import describe, observe_value
from onehot_suite.judging.verdicts import Judgement, judge
from onehot_suite.model.case import Case
from onehot_suite.model.contract import Contract
from onehot_suite.model.numbers import to_json
from onehot_suite.results import Expected, Outcome
from onehot_targets.interface import Call, Target

_MAX_EXPECTED_VALUES = 256


@dataclass(frozen=True, eq=False)
class Trial:
    case: str
    adapted: Adapted
    contract: Contract

    @classmethod
    def of(cls, case: Case, contract: Contract) -> "Trial":
        written = as_written(case, contract.signature)
        adapted = adapt(written, contract.signature, layout=case.layout, native=case.native)
        return cls(case.id, adapted, contract)

    def calls(self) -> list[Call]:
        """What the target's one-hot is asked to do. Deviations are conditions on these."""
        return [self.adapted.sent]

    def output_bytes(self) -> int:
        calls = (self.adapted.written, self.adapted.sent)
        expected = oracle.expect(calls[1], self.contract)
        elements = 0 if expected.classes is None else math.prod(expected.call.shape)
        return elements * max(call.dtype.itemsize for call in calls)

    def expected(self) -> Expected:
        return describe(oracle.expect(self.adapted.written, self.contract))

    def perform(self, target: Target) -> Judgement:
        adapted = self.adapted
        written = oracle.expect(adapted.written, self.contract)
        expected = describe(written)

        def attempt() -> tuple[Outcome, Mismatch | None]:
            output = call_guarded(target, adapted.sent, adapted.layout)
            # The target's own output is judged, so undoing the adaptation can hide nothing.
            mismatch = find_mismatch(output, oracle.expect(adapted.sent, self.contract))
            return observe_value(adapted.restore(output), written.call), mismatch

        def control() -> None:
            call_guarded(target, oracle.without_faults(adapted.sent, self.contract), adapted.layout)

        judgement = judge(expected, adapted.outside, attempt, control)
        small = expected.shape is not None and 0 < math.prod(expected.shape) <= _MAX_EXPECTED_VALUES
        if judgement.verdict == "fail" and expected.kind == "value" and small:
            expected.values = to_json(written.output())
        return replace(judgement, expected=expected)
