"""Sets a judgement beside the known deviations, to make a result."""

import os
from collections.abc import Sequence

from onehot_suite.judging import oracle
from onehot_suite.judging.trial import Trial
from onehot_suite.judging.verdicts import Judgement
from onehot_suite.model.deviation import Deviation
from onehot_suite.results import BREACHES, Result
from onehot_suite.running.targets import HeldTarget


class KnownBreaches:
    """The deviations of one target."""

    def __init__(
        self, target: HeldTarget, deviations: Sequence[Deviation], *, excuse: bool
    ) -> None:
        self._target, self._excuse = target, excuse
        own, bare = _normal(target.name), _normal(target.entry.name)
        self._deviations = [d for d in deviations if {own, bare} & set(map(_normal, d.seen_in))]
        # A framework's deviation was never claimed to show under another's contract.
        claiming = {own, bare} if target.entry.kind == "user" else {own}
        self._claimed = {d.id for d in self._deviations if claiming & set(map(_normal, d.seen_in))}

    def applying_to(self, trial: Trial) -> list[Deviation]:
        if not self._deviations:
            return []
        name, layout = self._target.entry.name, trial.adapted.layout
        calls = [(call, oracle.expect(call, trial.contract).kind) for call in trial.calls()]
        return [
            deviation
            for deviation in self._deviations
            if any(
                c.holds(name, call, layout, kind) for c in deviation.when for call, kind in calls
            )
        ]

    def kills_worker(self, trial: Trial) -> bool:
        return any(deviation.kills_worker for deviation in self.applying_to(trial))

    def result(self, trial: Trial, judgement: Judgement, chatter: str = "") -> Result:
        outcome, breach = judgement.outcome, judgement.verdict in BREACHES
        applying = self.applying_to(trial) if self._excuse and outcome else []
        match = next((d.id for d in applying if d.explains(judgement.symptom, outcome)), None)
        claimed = [d for d in applying if d.id in self._claimed and not d.intermittent]
        gone = match is None and not breach and self._target.device == "cpu"
        return Result(
            case=trial.case,
            target=self._target.name,
            verdict=judgement.verdict,
            known=match is not None,
            adapted=list(trial.adapted.steps) if outcome else [],
            outcome=outcome,
            expected=judgement.expected,
            symptom=judgement.symptom,
            detail=judgement.detail,
            deviation=match,
            stale=[deviation.id for deviation in claimed] if gone else [],
            chatter=chatter if breach and match is None else "",
        )


def _normal(name: str) -> str:
    """`./kernel.py:f` is `kernel.py:f`."""
    return os.path.realpath(name) if ":" in name else name
