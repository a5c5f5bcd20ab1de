"""`port`: what changes on the way from one target to another."""

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from onehot_suite.api.choosing import (
    Cases,
    PathLike,
    Target,
    check_arguments,
    choose_cases,
    choose_targets,
)
from onehot_suite.api.monitor import SILENT, Monitor
from onehot_suite.api.results import RunResults, html_table
from onehot_suite.api.running import execute
from onehot_suite.engine.target_run import DEFAULT_TIMEOUT, Options
from onehot_suite.engine.targets import ChosenTarget, Device
from onehot_suite.errors import InputError, Status
from onehot_suite.report.changes import changes, notes
from onehot_suite.report.explaining import without_memory
from onehot_suite.report.result_pairs import Change, advice
from onehot_suite.report.workarounds import Workaround
from onehot_suite.spec.case import Case
from onehot_suite.stored.results import Results
from onehot_suite.text import counted, in_words
from onehot_targets.interface import Arrays
from onehot_targets.operands import Operation

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class PortResults(RunResults):
    """It is `ok` only if the two targets were compared, nothing changes, and neither fails."""

    source: str
    destination: str
    compared: int = 0
    """The calls that the source made. It is 0 if a problem stopped the comparison."""
    changes: list[list[Change]] = field(default_factory=list)
    """In groups of one operation and one kind, the silent ones first."""
    notes: list[str] = field(default_factory=list)
    """Differences that are not counted as changes."""
    workarounds: list[Workaround] = field(default_factory=list)

    @property
    def shares_a_call(self) -> bool:
        made = Counter(result.case for result in self.data.results if result.outcome)
        return len(self.data.targets) in made.values()

    @property
    def status(self) -> Status:
        too_large = without_memory(self.data)
        is_same = self.compared and self.shares_a_call and not (self.changes or too_large)
        return super().status or (Status.OK if is_same else Status.UNEXPECTED)

    @property
    def headline(self) -> str:
        if self.compared and not (self.shares_a_call or self.changes):
            return f"Nothing was compared, as {self.destination} can make none of these calls."
        share = f"{sum(map(len, self.changes))} of {counted(self.compared, 'case')}"
        return f"{self.source} -> {self.destination}: {share} change."

    def explain(self) -> str:
        lines = [f"{each.case}: {each.sentence}" for group in self.changes for each in group]
        lines += without_memory(self.data)
        return "" if self.ok else "\n".join([self.headline, *lines, super().explain()]).strip()

    def to_pandas(self) -> "pd.DataFrame":
        """A row for each case and target. `change` says how the case changes, if it does."""
        table = super().to_pandas()
        sentences = {each.case: each.sentence for group in self.changes for each in group}
        return table.assign(change=[sentences.get(case, "") for case in table["case"]])

    def _summary(self) -> str:
        notes = (f"Not counted: {note}" for note in self.notes)
        return " ".join([self.headline, f"It is {'ok' if self.ok else 'not ok'}.", *notes])

    def _tables(self) -> str:
        rows = [
            ("silent" if each.silent else "loud", each.case, each.before, each.sentence)
            for group in self.changes
            for each in group
        ]
        headings = ("change", "case", self.source, self.destination)
        return html_table(headings, rows) + self._problem_table()


def port(
    source: Target,
    destination: Target,
    cases: Cases | None = None,
    *,
    select: str | None = None,
    operation: Operation | None = None,
    contract: PathLike | None = None,
    arrays: Arrays = "numpy",
    out: PathLike | None = None,
    full: bool = False,
    timeout: float = DEFAULT_TIMEOUT,
    device: Device = "cpu",
    python: PathLike | None = None,
    monitor: Monitor = SILENT,
) -> PortResults:
    """Find the cases whose answer changes from `source` to `destination`.

    Each of the two is a name or a callable. The other arguments are those of `run`.

    Raises:
        InputError: An argument or a file is wrong, or the source can make none of the calls.
    """
    check_arguments(locals())
    chosen = choose_cases(cases, select, monitor.notify, operation)
    pair = [source, destination]
    targets = choose_targets(
        pair, monitor.notify, contract=contract, arrays=arrays, device=device, python=python
    )
    old, new = targets[0], targets[-1]
    # An engine's pipelines are no part of a model.
    its = [
        c for c in chosen.for_targets(*targets, full=full) if chosen.named or isinstance(c, Case)
    ]
    options = Options(chosen.corpus.deviations, timeout=timeout, needs_a_pass=False)
    ran = execute(chosen.corpus, its, dict.fromkeys(targets, its), options, monitor, out)
    results = ran.data
    found = PortResults(results, ran.folder, source=old.name, destination=new.name)
    is_stopped = ran.status in (Status.INTERRUPTED, Status.COULD_NOT_START)
    if is_stopped or not results.results or any(r.symptom == "bad-expect" for r in results.results):
        return found
    made = {r.case for r in results.results if r.target == old.name and r.outcome}
    if not made:
        raise InputError(f"{old.name} can make none of these calls: {results.results[0].detail}")

    left_out, lacks = _not_ported(results, old, new)
    kept = [result for result in results.results if result.case not in left_out]
    ported = results.model_copy(update={"results": kept})
    groups = changes(ported, old.name, new.name)
    noted = [
        f"{target} {predicate} in {counted(len(its), 'case')}."
        for (target, predicate), its in notes(ported, old.name, new.name).items()
    ]
    return replace(
        found,
        compared=len(made - left_out) or len(made),
        changes=groups,
        notes=[lacks, *noted] if lacks else noted,
        workarounds=advice((each.lost_meaning for group in groups for each in group), new.name),
    )


def _not_ported(results: Results, old: ChosenTarget, new: ChosenTarget) -> tuple[set[str], str]:
    """The shipped cases of operations that are no part of the move, and a note on them.

    The source lacks these, or the destination is nothing but a one-hot and so replaces no other.
    """
    cases = results.cases
    made = {(r.target, cases[r.case].operation) for r in results.results if r.outcome}
    is_one_hot = new.entry.unadapted or new.operations == ("one_hot",)
    needed = dict.fromkeys([old.name, new.name] if is_one_hot else [old.name])
    left_out = {
        name: case.operation
        for name, case in cases.items()
        if not (case.own or case.is_one_hot or all((t, case.operation) in made for t in needed))
    }
    operations = dict.fromkeys(left_out.values())
    lacking = [name for name in needed if not any((name, each) in made for each in operations)]
    note = f"{counted(len(left_out), 'case')}, as {in_words(lacking)} ran no "
    return set(left_out), f"{note}{in_words(operations, 'or')}." if left_out else ""
