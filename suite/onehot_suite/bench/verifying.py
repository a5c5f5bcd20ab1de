"""Has a worker time one workload, and keeps a timing only if its output is right."""

import math
from collections.abc import Callable
from functools import partial

from onehot_suite.engine.remote_target import RemoteTarget
from onehot_suite.judge import oracle
from onehot_suite.judge.caller import BrokenProtocol, Declined, Died, Misused, Raised, SuiteFault
from onehot_suite.judge.comparison import find_mismatch
from onehot_suite.judge.outcomes import error_outcome, shareable
from onehot_suite.judge.verdicts import Judgement, judge_misuse
from onehot_suite.stored.results import Outcome
from onehot_suite.stored.timings import CEILING, Timing, Untimed


def verified_timings(
    remote: RemoteTarget,
    target: str,
    workload: str,
    expected: oracle.Expectation,
    is_excused: Callable[[Judgement], bool],
) -> list[Timing | Untimed]:
    call, untimed = expected.call, partial(Untimed, workload=workload, target=target)
    room = 2 * math.prod(call.shape) * max(call.dtype.itemsize, 8)  # torch goes through int64.
    records: list[Timing | Untimed] = []

    def failed(failure: Judgement, form: str | None = None) -> Untimed:
        return untimed(reason=failure.detail, form=form, wrong=not is_excused(failure))

    def failures() -> list[Untimed]:
        """A known crash in one form does not excuse a wrong output of an earlier one."""
        return [record for record in records if isinstance(record, Untimed)]

    try:
        for measured in remote.measure(call, room):
            if measured.role != "ceiling":
                if measured.output is None:
                    raise BrokenProtocol("a timing has no output")
                if wrong := find_mismatch(measured.output, expected):
                    value = Outcome(kind="value")
                    failure = Judgement("fail", value, wrong.symptom, wrong.detail, also=wrong.also)
                    records.append(failed(failure, measured.form))
                    continue
                if not measured.dense:
                    reason = "its output is a view, and not dense"
                    records.append(untimed(reason=reason, form=measured.form))
                    continue
            facts = measured.model_dump(include={"form", "regime", "role", "extra_steps"})
            is_hosts_fill = measured.role == "ceiling" and measured.regime != "device"
            owner = CEILING if is_hosts_fill else target
            records.append(
                Timing(workload=workload, target=owner, processes=[measured.process], **facts)
            )
    except Died as death:
        outcome = Outcome(kind=death.kind, message=f"the worker {death.cause}")
        return [*failures(), failed(Judgement(death.kind, outcome, death.kind, outcome.headline))]
    except Misused as misuse:
        return [*failures(), failed(judge_misuse(misuse))]
    except SuiteFault as fault:
        reason = f"a fault of the suite or an adapter: {_in_brief(fault)}"
        records.append(untimed(reason=reason, unjudged=True))
    except Declined as reason:
        records.append(failed(Judgement("fail", Outcome(kind="error"), "declined", str(reason))))
    except Raised as error:
        records.append(failed(Judgement("fail", error_outcome(error), "error", _in_brief(error))))
    return records


def _in_brief(error: Raised | SuiteFault) -> str:
    return " ".join(shareable(str(error)).split())[:200] or error.type_name
