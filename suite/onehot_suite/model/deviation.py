"""A deviation: a known breach of contract, as a condition on the call and the symptom it shows."""

import re
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, WithJsonSchema, model_validator

from onehot_suite.errors import unknown
from onehot_suite.model.case import Layout
from onehot_suite.model.numbers import IndexType, OutputType
from onehot_suite.model.record import FieldError, Name, Record
from onehot_suite.model.traits import TRAITS, whole_indices
from onehot_suite.results import Outcome, Symptom
from onehot_targets.interface import Call


def _known_trait(name: str) -> str:
    if name not in TRAITS:
        raise ValueError(unknown("trait", name, TRAITS))
    return name


Trait = Annotated[str, AfterValidator(_known_trait), WithJsonSchema({"enum": list(TRAITS)})]


class Bounds(Record):
    """Both ends are included."""

    min: int | None = None
    max: int | None = None

    def hold(self, value: int | None) -> bool:
        if value is None:
            return False
        return (self.min is None or value >= self.min) and (self.max is None or value <= self.max)


class Condition(Record):
    """Holds for a call, as it is sent to the target, if every part that is given holds."""

    target: tuple[str, ...] | None = None
    """Some of those under `seen_in`, where the fault reaches further on them than on the rest."""
    index_dtype: tuple[IndexType, ...] | None = None
    dtype: tuple[OutputType, ...] | None = None
    layout: tuple[Layout, ...] | None = None
    expects: tuple[Literal["value", "error", "undefined"], ...] | None = None
    """What the contract asks for."""
    depth: Bounds | None = None
    axis: Bounds | None = None
    rank: Bounds | None = None
    size: Bounds | None = None
    """The number of indices."""
    some_index: Bounds | None = None
    has: tuple[Trait, ...] = ()
    lacks: tuple[Trait, ...] = ()

    def holds(self, target: str, call: Call, layout: Layout, expects: str) -> bool:
        among = (
            (self.target, target),
            (self.index_dtype, call.indices.dtype.name),
            (self.dtype, call.dtype.name),
            (self.layout, layout),
            (self.expects, expects),
        )
        within = (
            (self.depth, call.depth),
            (self.axis, call.axis),
            (self.rank, call.indices.ndim),
            (self.size, call.indices.size),
        )
        return (
            all(choices is None or value in choices for choices, value in among)
            and all(bounds is None or bounds.hold(value) for bounds, value in within)
            and (self.some_index is None or any(map(self.some_index.hold, whole_indices(call))))
            and all(TRAITS[trait](call) for trait in self.has)
            and not any(TRAITS[trait](call) for trait in self.lacks)
        )


class Deviation(Record):
    """A known breach of contract."""

    id: Name
    title: str
    reason: str
    seen_in: Annotated[dict[str, str], Field(min_length=1)]
    """The targets that it applies to, each with the version in which it was seen."""
    when: Annotated[tuple[Condition, ...], Field(min_length=1)]
    """It applies to a call for which any of these holds."""
    shows: tuple[Symptom, ...] = ()
    message: re.Pattern[str] | None = None
    """What an error or a crash must say."""
    corrupts_memory: bool = False
    """The call gets a throwaway worker, and any outcome counts as known."""
    intermittent: bool = False
    """It shows only on some processors or by chance, so it is never stale."""
    missing_support: bool = False
    """The target cleanly refuses a type that its contract takes."""
    case: str = ""
    """A case that shows it."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not self.shows and not self.corrupts_memory:
            raise FieldError('say under "shows" which symptom it must show')
        if "error" in self.shows and self.message is None:
            raise FieldError('an error needs a "message", or any error would count', "shows")
        if "suite-error" in self.shows:
            raise FieldError("a fault of the suite is no deviation of the target", "shows")
        return self

    @property
    def kills_worker(self) -> bool:
        return self.corrupts_memory or "crash" in self.shows or "timeout" in self.shows

    @property
    def effect(self) -> str:
        if self.corrupts_memory:
            return "memory corruption"
        if self.kills_worker:
            return "crash or hang"
        if self.missing_support:
            return "missing type support"
        return "needless error" if self.shows == ("error",) else "silent wrong answer"

    def explains(self, symptom: Symptom | None, outcome: Outcome | None) -> bool:
        if self.corrupts_memory:
            return symptom != "suite-error"
        if symptom not in self.shows or outcome is None:
            return False
        if self.message is None or outcome.message is None:
            return True
        return self.message.search(outcome.message) is not None
