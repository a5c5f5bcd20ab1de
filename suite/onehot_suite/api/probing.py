"""`probe`: one call on several targets."""

from pathlib import Path
from typing import Any

from pydantic import ValidationError

from onehot_suite.api.choosing import PathLike, Targets, check_arguments, choose_targets
from onehot_suite.api.monitor import SILENT, Monitor
from onehot_suite.api.results import RunResults, html_table
from onehot_suite.api.running import execute
from onehot_suite.engine.corpus import Corpus, with_shipped_deviations
from onehot_suite.engine.expectations import check_expect
from onehot_suite.engine.target_run import DEFAULT_TIMEOUT, Options
from onehot_suite.engine.targets import Device
from onehot_suite.errors import InputError, argument
from onehot_suite.report.outcome_groups import OutcomeGroup, group_by_outcome
from onehot_suite.spec.case import Case
from onehot_suite.spec.loading.python_values import as_written
from onehot_suite.spec.loading.yaml_file import explain
from onehot_suite.spec.record import FieldError
from onehot_targets.interface import Arrays


class ProbeResults(RunResults):
    """What each target made of one call."""

    @property
    def call(self) -> str:
        [case] = self.data.cases.values()
        return case.call

    @property
    def answers(self) -> list[OutcomeGroup]:
        """The targets that gave each answer, the commonest first."""
        return group_by_outcome(self.data.results)

    def _summary(self) -> str:
        answers = [f"{group.behaviour}: {', '.join(group.targets)}" for group in self.answers]
        return " | ".join([self.call, *answers, *([] if self.ok else ["not ok"])])

    def _tables(self) -> str:
        rows = [
            (r.target, r.label, r.outcome.headline, r.outcome.contents if r.outcome.shape else "")
            for group in self.answers
            for r in group.results
            if r.outcome
        ]
        return html_table(("target", "verdict", "answer", "values"), rows) + self._problem_table()


def probe(
    indices: Any,
    depth: int | None = None,
    *,
    targets: Targets | None = None,
    arrays: Arrays = "numpy",
    out: PathLike | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    device: Device = "cpu",
    python: PathLike | None = None,
    monitor: Monitor = SILENT,
    **fields: Any,
) -> ProbeResults:
    """Make one call on each target. The arguments that are not listed are those of `run`.

    Args:
        indices: A number, nested lists, an array, a tensor, or the path of a .npy file.
        depth: The number of classes. By default it is inferred.
        **fields: Any other field of a case, such as `axis=0` or `depth_at="run"`.
            `contract` also judges each callable among the targets.

    Raises:
        InputError: An argument is wrong.
    """
    check_arguments(locals())
    case = _case(as_written({"id": "probe", "indices": indices, "depth": depth, **fields}))
    found = choose_targets(
        targets,
        monitor.notify,
        contract_of_functions=case.contract,
        arrays=arrays,
        device=device,
        python=python,
    )
    corpus = with_shipped_deviations(Corpus(files={case.id: None}))
    options = Options(corpus.deviations, timeout=timeout, needs_a_pass=False)
    ran = execute(corpus, [case], {target: [case] for target in found}, options, monitor, out)
    return ProbeResults(ran.data, ran.folder)


def _case(fields: dict[str, Any]) -> Case:
    try:
        case = Case.model_validate(fields)
        return case.as_own(check_expect(case, Path(), is_own=True))
    except (ValidationError, FieldError) as invalid:
        location, cause = explain(invalid)
        if not location:
            raise InputError(cause) from None
        key = str(location[0])
        raise InputError(f"{argument(key)}: {cause.removeprefix(f'{key}: ')}") from None
