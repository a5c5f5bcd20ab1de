"""`results.json`. Fields may be added to a format; none may be removed or change its meaning."""

import json
from collections import Counter, defaultdict
from typing import Any, Literal, get_args

from onehot_suite.spec.case import SWEEP
from onehot_suite.spec.cause import CauseKind
from onehot_suite.spec.verdict import FAILURES, Symptom, Verdict
from onehot_suite.stored.files import Stored, StoredFile
from onehot_suite.text import in_words

MOST_HOT = 8
"""A row lists no more of its hot classes than this."""
_WITHOUT_A_CLASS = {
    "one_hot": "all off",
    "scatter": "a dropped update",
    "index_add": "a dropped update",
    "cross_entropy": "an ignored label",
}
_ON_CLASSES = ("one_hot", "cross_entropy")


class Row(Stored):
    """What becomes of one index that is not plainly a class."""

    index: Any
    hot: list[int] | None = None
    """None where the contract does not say."""
    nan: bool = False
    """The result was NaN, or a value that belongs to no row."""

    @property
    def fate(self) -> str:
        if self.hot is None:
            return "undefined"
        if self.nan:
            return "NaN"
        if len(self.hot) > 1:
            return f"classes {', '.join(map(str, self.hot))}"
        return f"class {self.hot[0]}" if self.hot else "all off"

    def fate_in(self, operation: str) -> str:
        """In the words of the operation, and not of the one-hot that it implies."""
        if self.hot is None or self.nan:
            return self.fate
        if not self.hot:
            return _WITHOUT_A_CLASS.get(operation, "zeros")
        one, many = ("class", "classes") if operation in _ON_CLASSES else ("row", "rows")
        if len(self.hot) >= MOST_HOT:
            return f"at least {MOST_HOT} {many}"
        return f"{many if self.hot[1:] else one} {in_words(map(str, self.hot))}"


class _Behaviour(Stored):
    kind: str
    shape: list[int] | None = None
    dtype: str | None = None
    rows: list[Row] = []
    depth: int | None = None
    """Where there are rows."""
    values: Any = None

    def fates_in(self, operation: str) -> str:
        """What becomes of the indices in `rows`, as in "class 2 for index -1, at depth 3"."""
        fates: dict[str, list[str]] = defaultdict(list)
        for row in self.rows:
            fates[row.fate_in(operation)].append(str(row.index))
        listed = "; ".join(
            f"{fate} for {'indices' if indices[1:] else 'index'} {in_words(indices)}"
            for fate, indices in fates.items()
        )
        return listed if self.depth is None else f"{listed}, at depth {self.depth}"

    @property
    def behaviour(self) -> str:
        """A few words on it, in which like behaviour reads alike."""
        if self.shape is None or (self.kind == "undefined" and not self.rows):
            return self.kind
        if not self.rows or 0 in self.shape:
            return f"shape {tuple(self.shape)}"
        fates: dict[str, list[str]] = defaultdict(list)
        for row in self.rows:
            fates[row.fate].append(str(row.index))
        if len(fates) == 1:
            return self.rows[0].fate
        return "; ".join(f"{', '.join(indices)}: {fate}" for fate, indices in fates.items())


class Expected(_Behaviour):
    """It has no `dtype` where the contract allows any."""

    kind: Literal["value", "error", "undefined"]
    reason: str = ""
    elements: int | None = None
    """How many a pipeline should yield."""


class Outcome(_Behaviour):
    kind: Literal["value", "error", "crash", "timeout"]
    digest: str | None = None
    """Of the shape and the bits."""
    pattern: str | None = None
    """Of the shape and the places that are on: the same for one answer in two types."""
    graph: list[str] | None = None
    type: str | None = None
    message: str | None = None
    stage: str | None = None

    @property
    def short_values(self) -> str:
        """Empty unless they fit in a line."""
        listed = json.dumps(self.values).replace('"', "")
        return listed if self.values is not None and len(listed) <= 80 else ""

    @property
    def contents(self) -> str:
        """The values if they are few, and otherwise what stands for them."""
        if self.values is not None and not self.digest:
            return json.dumps(self.values).replace('"', "")[:200]
        return self.short_values or f"digest {self.digest or 'not recorded'}"

    @property
    def headline(self) -> str:
        if self.kind == "value":
            return self.behaviour
        message = " ".join((self.message or "").split())
        if len(message) > 240:  # Some frameworks put the cause first, and some last.
            message = f"{message[:140]} [...] {message[-90:]}"
        where = f" at {self.stage}" if self.stage not in (None, "run") else ""
        return f"{self.type}{where}: {message}" if self.type and not self.is_finding else message

    @property
    def is_finding(self) -> bool:
        """The target raised nothing, and the suite found what it did unusable."""
        return self.type in get_args(Symptom)


class Difference(Stored):
    """The first wrong element of an output, in the call as it was sent."""

    place: list[int]
    expected: Any
    got: Any
    row: Row
    """The index that it belongs to, and what became of that."""
    depth: int
    element: int | None = None
    """Which of a pipeline's elements it is in."""


class CallRecord(Stored):
    """One call, where a result has several."""

    expected: Expected
    outcome: Outcome | None = None
    """None if the call was not made, or has no output to show."""
    failed: bool = False
    circumstance: str = ""
    """For a call that the suite made beside the case's own, in words."""


class Result(Stored):
    case: str
    target: str
    verdict: Verdict
    known: bool
    """A deviation excuses it."""
    adapted: list[str]
    outcome: Outcome | None
    expected: Expected | None = None
    symptom: Symptom | None = None
    detail: str = ""
    deviation: str | None = None
    """The one that explains it. A shipped one does not excuse a user's own case."""
    stale: list[str] = []
    """Deviations that apply to this call and did not show."""
    chatter: str = ""
    """What the target printed during an unexpected failure."""
    chosen: dict[str, str] = {}
    """The types that the call was sent with, where the case may have left them open."""
    failed_call: str = ""
    """The arguments, if what failed is a call that the suite made beside the case's own."""
    declined: bool = False
    """A user's kernel said that it does not support a type or shape that its contract covers."""
    flaky: bool = False
    """The worker died in this call, and the same calls do not kill it every time."""
    cut_short: bool = False
    """The first call of a series was refused, so the later ones were not made."""
    expect_under: str = ""
    """The contract of a user's `expect` that did not apply, as the target is judged by another."""
    calls: list[CallRecord] = []
    """Each call of a written case that has several, the first included."""
    extra: CallRecord | None = None
    """The call that failed, as it was sent, if that is neither the case's own nor in `calls`."""
    difference: Difference | None = None
    """In the call that failed."""

    @property
    def unexpected(self) -> bool:
        return self.verdict in FAILURES and not self.known

    def has_outcome_of(self, other: "Result") -> bool:
        """An error's wording is left out, as it changes often and may hold an address."""
        by_digest = all(result.outcome and result.outcome.digest for result in (self, other))

        def identity(result: Result) -> tuple[object, ...]:
            seen = result.outcome or Outcome(kind="error", type="not made")
            # As text, in which -0.0 is not 0.0. A digest tells NaNs apart, so values come first.
            contents = seen.digest if by_digest and seen.values is None else repr(seen.values)
            return result.verdict, seen.kind, seen.type, seen.dtype, seen.shape, contents

        return identity(self) == identity(other)

    @property
    def in_brief(self) -> str:
        """The verdict and the sort of outcome, in words that like results share."""
        outcome = self.outcome
        if outcome is None or outcome.kind == self.verdict:
            return self.verdict
        if outcome.kind == "error":
            return f"{self.verdict} ({outcome.type})"
        return f"{self.verdict} ({self.symptom or 'a value'})"

    @property
    def label(self) -> str:
        return "known" if self.known and self.verdict in FAILURES else self.verdict


class CaseRecord(Stored):
    call: str
    operation: str = "one_hot"
    about: str = ""
    source: str = ""
    question: str = ""
    tags: list[str] = []
    own: bool = False
    """The user wrote it."""
    file: str | None = None
    """None for a shipped case."""
    has_negative_index: bool = False
    calls: list[str] = []
    """Each call on its own, for a written case that has several."""

    @property
    def is_generated(self) -> bool:
        return SWEEP in self.tags and not self.own

    @property
    def is_pipeline(self) -> bool:
        return "indices=" not in self.call

    @property
    def has_several_calls(self) -> bool:
        """A generated case and an older file say so in `call` alone."""
        return ", then " in self.call

    @property
    def is_one_hot(self) -> bool:
        return self.operation == "one_hot"

    @property
    def heading(self) -> str:
        """Its question, told apart from the same one about another operation."""
        is_plain = self.is_one_hot or not self.question
        return self.question if is_plain else f"{self.question}, in {self.operation}"


class Promise(Stored):
    """One rule of a contract, as a sentence."""

    text: str
    basis: str = ""
    """Empty where the framework promises nothing."""


class TargetRecord(Stored):
    version: str
    contract: str
    about: str = ""
    promises: list[Promise] = []
    kind: str = ""
    named: bool = False
    """The user asked for it, and not just for all that are installed."""
    strict: bool = False
    """A stale deviation fails the run."""
    plain: str | None = None
    packages: dict[str, str] = {}
    """Every version that bears on its results, Python's among them."""
    device: str = "cpu"
    start_error: str | None = None
    incidents: list[str] = []
    """Faults of the target that belong to no one case. Each fails the run."""
    not_run: int = 0
    no_memory: dict[str, str] = {}
    """The cases that were not run because the machine is too small, each with the figures."""
    chosen: dict[str, str] = {}
    """What the suite decided for every call, such as an opset."""
    declined: list[str] = []
    """In words, what the results that are marked as declined have in common."""
    never_sent: list[str] = []
    seconds: float | None = None
    rerun_with: list[str] = []
    """The arguments of `run` that bear on a verdict, besides the target and the case."""
    release_of: str = ""
    """Its name without the releases that it pins, if that is another."""
    from_python: bool = False
    """The target or a case was an object of the caller's, so no command can run it again."""

    @property
    def ran_on_cpu(self) -> bool:
        return self.device.startswith("cpu")

    @property
    def release(self) -> str:
        """The version with its package, as `numpy` has that of onehot_kernels and not of NumPy."""
        own = next(iter(self.packages), "")
        is_its = self.packages.get(own, "").partition("+")[0] == self.version
        return f"{own} {self.version}" if is_its else self.version


class DeviationRecord(Stored):
    title: str
    reason: str
    effect: str
    seen_in: dict[str, str]
    case: str
    introduced_in: dict[str, str] = {}
    fixed_in: dict[str, str] = {}
    cause: str = ""


class CauseRecord(Stored):
    kind: CauseKind
    title: str
    basis: str
    upstream: str = ""


class FailureGroup(Stored):
    """Unexpected failures of one target that probably have one cause."""

    target: str
    cases: list[str]
    """The first is the smallest that is typical."""
    shared: str = ""
    """What sets their calls apart from those that pass."""
    passes_alone: bool = False
    """Its first case fails only with other calls in the same process."""


class ShrunkFailure(Stored):
    """A failure of the sweep, as the smallest calls that show it in a fresh process."""

    target: str
    name: str
    cases: list[str] = []
    """The generated cases of its symptom, in the groups that shrank to it."""
    calls: list[str]
    detail: str
    needs: str = ""
    """The conditions under which it shows, in words."""
    text: str
    """That of a case file."""
    file: str = ""
    """Where that was written, if it was."""


class Results(StoredFile):
    format: Literal[1]
    environment: dict[str, Any]
    targets: dict[str, TargetRecord]
    results: list[Result]
    complete: bool = True
    cases: dict[str, CaseRecord] = {}
    deviations: dict[str, DeviationRecord] = {}
    causes: dict[str, CauseRecord] = {}
    groups: list[FailureGroup] = []
    shrunk: list[ShrunkFailure] = []
    not_installed: dict[str, str] = {}
    """Each with the command that installs it."""

    def without_quiet_sweep(self) -> "Results":
        """Less the generated cases, which are too many to list, unless they have news."""
        failed = {result.case for result in self.results if result.unexpected}
        examples = {(r.target, r.deviation): r.case for r in reversed(self.results) if r.known}
        failed |= set(examples.values())  # A known fault may show in the sweep alone.
        cases = {n: case for n, case in self.cases.items() if n in failed or not case.is_generated}
        results = [result for result in self.results if result.case in cases]
        return self.model_copy(update={"cases": cases, "results": results})

    def written_not_run(self) -> dict[str, int]:
        """For each target, how many of the written cases it has no result for."""
        written = {name for name, case in self.cases.items() if not case.is_generated}
        ran = Counter(result.target for result in self.results if result.case in written)
        return {name: len(written) - ran[name] for name in self.targets}

    def swept(self) -> set[str]:
        """The targets that took some of the sweep."""
        return {result.target for result in self.results if self.cases[result.case].is_generated}

    def tally(self) -> dict[str, Counter[str]]:
        counts: dict[str, Counter[str]] = {target: Counter() for target in self.targets}
        for result in self.results:
            counts.setdefault(result.target, Counter())[result.label] += 1
        return counts
