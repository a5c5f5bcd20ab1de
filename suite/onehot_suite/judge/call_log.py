"""Keeps what each call gave, for a case that has several."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from onehot_suite.judge import oracle
from onehot_suite.judge.adapting import Adapted
from onehot_suite.judge.caller import ExtraCall, NoValue
from onehot_suite.judge.outcomes import describe, outcome_of, value_outcome
from onehot_suite.spec.contract import Contract
from onehot_suite.stored.results import CallRecord, Outcome
from onehot_targets.call import Array


class CallLog:
    """Outputs are kept as those of the written calls, so that targets can be compared.

    One that is given no calls keeps nothing.
    """

    def __init__(self, calls: Sequence[Adapted], contract: Contract) -> None:
        self._calls = calls
        self._expected = [oracle.expect(call.written, contract) for call in calls]
        self._outcomes: dict[int, Outcome] = {}
        self._current = -1

    @contextmanager
    def next_call(self) -> Iterator[None]:
        self._current += 1
        try:
            yield
        except NoValue as failure:
            self._outcomes[self._current] = outcome_of(failure)
            raise

    def returned(self, output: Array) -> None:
        if self._calls:
            restored = self._calls[self._current].restore(output)
            written = self._expected[self._current].call
            self._outcomes[self._current] = value_outcome(restored, written)

    def records(self, *, failed: bool, during: ExtraCall | None) -> list[CallRecord]:
        """A failure is the first call's, unless it came during another."""
        at_fault = None
        if failed and (during is None or during.is_of_the_case):
            at_fault = self._current if during else 0
        return [
            CallRecord(
                expected=describe(expected, with_values=number == at_fault),
                outcome=self._outcomes.get(number),
                failed=number == at_fault,
            )
            for number, expected in enumerate(self._expected)
        ]
