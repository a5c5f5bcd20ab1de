"""A case, adapted to one contract and ready to be run and judged."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from onehot_suite.judge import oracle
from onehot_suite.judge.adapting import Adapted, adapt, as_written, later_calls
from onehot_suite.judge.call_log import CallLog
from onehot_suite.judge.caller import (
    Caller,
    Declined,
    Died,
    ExtraCall,
    Keep,
    Misused,
    Series,
    SuiteFault,
    during,
)
from onehot_suite.judge.comparison import Mismatch, find_mismatch
from onehot_suite.judge.extra_calls import (
    MAX_GENERATED_BYTES,
    MAX_REPEATED_BYTES,
    NO_CHECKS,
    Checks,
    check_inferred_shape,
    check_later,
    check_placed,
    check_refusal_of_refilled,
    check_repeated,
    output_bytes,
    takes_plain_values,
)
from onehot_suite.judge.outcomes import describe, value_outcome
from onehot_suite.judge.verdicts import (
    Attempt,
    Judgement,
    judge,
    judge_by_expect,
    judge_declined,
    judge_mismatch,
    judge_misuse,
    unjudged,
)
from onehot_suite.judge.written_expect import check_output
from onehot_suite.spec.case import ONCE, Case, Own
from onehot_suite.spec.contract import Contract
from onehot_suite.spec.record import FieldError
from onehot_suite.spec.verdict import FAILURES
from onehot_suite.stored.results import Expected, Outcome
from onehot_targets.call import Call, name_of


@dataclass(frozen=True, eq=False)
class PreparedCase:
    id: str
    adapted: Adapted
    contract: Contract
    checks: Checks
    following: tuple[Adapted, ...] = field(default=(), kw_only=True)
    """The further calls of a series, or its neighbour and then its own again."""
    keeps_results: bool = field(default=False, kw_only=True)
    is_generated: bool = field(default=False, kw_only=True)
    """Then only a failure is described in full."""
    most_repeated_bytes: int = field(default=MAX_REPEATED_BYTES, kw_only=True)
    own: Own | None = field(default=None, kw_only=True)
    expect: Any = field(default=None, kw_only=True)
    """The case's `expect`, if it binds this target."""
    expect_under: str = field(default="", kw_only=True)
    """The contract of an `expect` that does not, as the target is judged by another."""

    @classmethod
    def of(cls, case: Case, contract: Contract, checks: Checks = NO_CHECKS) -> Self:
        adapted = _adapted(case, contract)
        if (later := later_calls(case, adapted.sent)) is None:
            adapted = replace(adapted, impossible="no index type of its own holds every call")
        pairs = zip(later_calls(case, adapted.written) or (), later or (), strict=False)
        following = tuple(replace(adapted, written=written, sent=sent) for written, sent in pairs)
        if case.neighbour:
            other = _adapted(case.of_neighbour(), contract)
            outside = other.outside and f"its neighbour lies outside the contract: {other.outside}"
            adapted = replace(adapted, impossible=adapted.impossible or other.impossible or outside)
            following = other, adapted
        most = 0 if ONCE in case.tags else MAX_GENERATED_BYTES
        return cls(
            *(case.id, adapted, contract, checks),
            following=following,
            keeps_results=bool(checks.repeating and case.neighbour and case.neighbour.keep_results),
            is_generated=case.is_generated,
            most_repeated_bytes=most if case.is_generated else MAX_REPEATED_BYTES,
        )

    @property
    def later(self) -> tuple[Call, ...]:
        return tuple(each.sent for each in self.following)

    @property
    def has_neighbour(self) -> bool:
        return any(not call.is_later for call in self.later)

    @cached_property
    def expectation(self) -> oracle.Expectation:
        """For the call as it is sent."""
        return oracle.expect(self.adapted.sent, self.contract)

    def calls(self) -> list[oracle.Asked]:
        """What the target's one-hot is asked to do. Deviations are conditions on these."""
        later = ((call, oracle.expect(call, self.contract).kind) for call in self.later)
        return [(self.adapted.sent, self.expectation.kind), *later]

    def chosen(self) -> dict[str, str]:
        """The types that are passed as arguments, whether the case named them or not."""
        call, signature = self.adapted.sent, self.contract.signature
        chosen = {"dtype": name_of(call.dtype)} if "dtype" in signature.arguments else {}
        return chosen | ({"depth_dtype": call.depth_dtype} if signature.depth_dtypes else {})

    def expected(self) -> Expected:
        return describe(self._as_written, with_rows=not self.is_generated)

    def run(self, caller: Caller) -> Judgement:
        expected = self.expected()
        is_logged = self.following and not self.is_generated
        log = CallLog((self.adapted, *self.following) if is_logged else (), self.contract)
        try:
            try:
                judgement = self._judge(caller, expected, log)
            except Declined as declined:
                judgement = self._judge_declined(caller, expected, declined)
        except Misused as misuse:
            judgement = judge_misuse(misuse)
        except SuiteFault as fault:
            judgement = unjudged(fault)
        except Died as death:
            death.calls = log.records(failed=True, during=death.during)
            raise
        if judgement.verdict == "fail":
            expected.values = self._expected_values(expected)
        calls = log.records(failed=judgement.verdict in FAILURES, during=judgement.during)
        return replace(judgement, expected=expected, calls=calls if judgement.outcome else ())

    def _expected_values(self, expected: Expected) -> Any:
        return describe(self._as_written, with_rows=False, with_values=True).values

    @cached_property
    def _as_written(self) -> oracle.Expectation:
        unadapted = self.adapted.sent is self.adapted.written
        return self.expectation if unadapted else oracle.expect(self.adapted.written, self.contract)

    def _judge(self, caller: Caller, expected: Expected, log: CallLog) -> Judgement:
        call, sent = self.adapted.sent, self.expectation
        size = output_bytes(sent)
        thorough = size <= self.most_repeated_bytes
        # No call may come between neighbours, as a cache may hold only the last.
        checked = sent.kind == "value" and size <= MAX_REPEATED_BYTES and not self.has_neighbour
        repeating = checked and thorough and self.checks.repeating

        def attempt() -> tuple[Outcome, Mismatch | None]:
            series: Series = "first" if self.later and not self.has_neighbour else None
            keep: Keep = "call" if repeating else "result" if self.keeps_results else None
            with log.next_call():
                output = caller.one_hot(call, size, keep=keep, series=series)
            log.returned(output)
            # The target's own output is judged, so undoing the adaptation can hide nothing.
            mismatch = find_mismatch(output, sent)
            if repeating and not mismatch:
                mismatch = check_repeated(caller, call, sent, self.contract, size)
            if checked and self.checks.infers_shapes and not mismatch:
                mismatch = check_inferred_shape(caller, call, output)
            if not mismatch:
                mismatch = check_later(
                    caller, self.later, self.contract, log, keep=self.keeps_results
                )
            if checked and self.checks.placing and not mismatch:
                mismatch = check_placed(caller, call, sent, size, thorough=thorough)
            if self.is_generated and sent.kind == "value" and not mismatch:
                return Outcome(
                    kind="value", dtype=name_of(output.dtype), shape=expected.shape
                ), None
            restored = self.adapted.restore(output)
            mismatch = mismatch or self._unmet_expect(expected, check_output, restored)
            return value_outcome(restored, self._as_written.call), mismatch

        def control() -> None:
            valid = oracle.without_faults(call, self.contract)
            with during(ExtraCall("control", valid)):
                caller.one_hot(valid, size)

        judgement = self._verdict(expected, attempt, control)
        if self.later and judgement.verdict in ("pass", "undefined") and judgement.outcome:
            judgement = replace(judgement, cut_short=judgement.outcome.kind == "error")
        is_refused = sent.kind == "error" and not self.adapted.outside
        is_spared = self.is_generated and size > MAX_GENERATED_BYTES
        if judgement.verdict == "pass" and is_refused and self.checks.repeating and not is_spared:
            valid = oracle.without_faults(call, self.contract)
            if wrong := check_refusal_of_refilled(caller, call, valid, size):
                return judge_mismatch(wrong, Outcome(kind="value"))
        return judgement

    def _verdict(
        self, expected: Expected, attempt: Attempt, control: Callable[[], object]
    ) -> Judgement:
        arguments = expected, self.adapted.outside, attempt, control, self.adapted.sent.operation
        if self.expect is None:
            return judge(*arguments)
        return judge_by_expect(*arguments, wants_error=self.expect == "error")

    def _unmet_expect(
        self, expected: Expected, check: Callable[[Any, Any, str], None], output: object
    ) -> Mismatch | None:
        if self.expect is None or expected.kind == "error":  # Then any value breaks the contract.
            return None
        if self.expect == "error":
            return Mismatch("unmet-expect", "expect gives an error, but this target gave a value")
        try:
            check(self.expect, output, "on this target")
        except FieldError as error:
            return Mismatch("unmet-expect", str(error))
        return None

    def _judge_declined(self, caller: Caller, expected: Expected, declined: Declined) -> Judgement:
        if self.checks.declining and declined.during and declined.during.purpose != "control":
            # It has just taken a call of the same types and shape.
            return judge_declined(declined, covered=True, for_its_values=True)
        if not (self.checks.declining and declined.call):
            return judge_declined(declined, covered=False, for_its_values=False)
        size = output_bytes(self.expectation)
        return judge_declined(
            declined,
            covered=not self.adapted.outside and expected.kind != "undefined",
            for_its_values=takes_plain_values(caller, declined.call, self.contract, size),
        )


def _adapted(case: Case, contract: Contract) -> Adapted:
    written, any_rank = as_written(case, contract.signature), contract.past_max_rank is not None
    return adapt(written, contract.signature, native=case.native, any_rank=any_rank)
