"""A deviation: a failure on record, with the calls, releases and symptoms that show it."""

import re
from typing import Annotated, Any, Literal, Self

from packaging.version import InvalidVersion, Version
from pydantic import AfterValidator, BeforeValidator, Field, WithJsonSchema, model_validator

from onehot_suite.errors import unknown
from onehot_suite.spec.call_properties import PROPERTIES, Measures
from onehot_suite.spec.numbers import DepthType, IndexType, OutputType
from onehot_suite.spec.record import FieldError, Name, Record
from onehot_suite.spec.verdict import SILENT, Symptom, effect_of
from onehot_targets.call import Layout, name_of
from onehot_targets.operands import Operation


def _known_property(name: str) -> str:
    if name not in PROPERTIES:
        raise ValueError(unknown("property", name, PROPERTIES))
    return name


Property = Annotated[
    str, AfterValidator(_known_property), WithJsonSchema({"enum": list(PROPERTIES)})
]


def _parse_version(text: str) -> Version | None:
    try:
        return Version(text)
    except InvalidVersion:
        return None


def _release(value: Any) -> Any:
    if isinstance(value, float):
        raise ValueError(
            f'put the version in quotes: as a number, {value} may have been "{value}0"'
        )
    if _parse_version(str(value)) is None:
        raise ValueError(f'expected a version such as 1.27.0, got "{value}"')
    return value


Release = Annotated[str, BeforeValidator(_release)]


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
    operation: tuple[Operation, ...] = ("one_hot",)
    index_dtype: tuple[IndexType, ...] | None = None
    depth_dtype: tuple[DepthType, ...] | None = None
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
    has: tuple[Property, ...] = ()
    lacks: tuple[Property, ...] = ()

    def holds(self, target: str, measures: Measures, expects: str) -> bool:
        call = measures.call
        among = (
            (self.target, target),
            (self.operation, call.operation),
            (self.index_dtype, call.indices.dtype.name),
            (self.depth_dtype, call.depth_dtype),
            (self.dtype, name_of(call.dtype)),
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
            and (self.layout is None or any(each in self.layout for each in call.layouts))
            and all(bounds is None or bounds.hold(value) for bounds, value in within)
            and (self.some_index is None or any(map(self.some_index.hold, measures.indices)))
            and all(PROPERTIES[name](measures) for name in self.has)
            and not any(PROPERTIES[name](measures) for name in self.lacks)
        )


class Deviation(Record):
    """A failure that is on record."""

    id: Name
    title: str
    reason: str
    cause: str = ""
    """The id of its cause, which several deviations may share."""
    seen_in: Annotated[dict[str, str], Field(min_length=1)]
    """The targets that it applies to, each with the version in which it was seen."""
    introduced_in: dict[str, Release] = {}
    """For a target, the first release that shows it. Give it once an earlier one is seen not to."""
    fixed_in: dict[str, Release] = {}
    """For a target, the first release that no longer shows it."""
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
    _accepted: bool = False

    @property
    def accepted(self) -> bool:
        """The user passed it, so it excuses their own cases too."""
        return self._accepted

    def as_accepted(self) -> Self:
        copy = self.model_copy()
        copy._accepted = True
        return copy

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not self.shows and not self.corrupts_memory:
            raise FieldError('say under "shows" which symptom it must show')
        if "error" in self.shows and self.message is None:
            raise FieldError('an error needs a "message", or any error would count', "shows")
        if "suite-error" in self.shows:
            raise FieldError("a fault of the suite is no deviation of the target", "shows")
        for key in ("introduced_in", "fixed_in"):
            for target in getattr(self, key):
                if target not in self.seen_in:
                    raise FieldError(f'"{target}" is not under "seen_in"', key, target)
                if not self.covers(target, seen := self.seen_in[target]):
                    cause = f"the range of {target} leaves out {seen}, in which it was seen"
                    raise FieldError(cause, key, target)
        return self

    def covers(self, target: str, version: str) -> bool:
        """Whether it holds for this release of a target under `seen_in`.

        A range cannot rule out a target whose version is not known.
        """
        if (release := _parse_version(version)) is None:
            return True
        first, fixed = self.introduced_in.get(target), self.fixed_in.get(target)
        # A nightly build may or may not have the change, so it is given the benefit of the doubt.
        started = first is None or Version(release.base_version) >= Version(first)
        return started and (fixed is None or release < Version(fixed))

    @property
    def kills_worker(self) -> bool:
        return self.corrupts_memory or "crash" in self.shows or "timeout" in self.shows

    @property
    def effect(self) -> str:
        """It is silent only if every symptom is a wrong answer that nothing tells of."""
        effects = set(map(effect_of, self.shows))
        if self.corrupts_memory or "memory corruption" in effects:
            return "memory corruption"
        if self.kills_worker:
            return "crash or hang"
        if self.missing_support:
            return "missing type support"
        if "needless error" in effects:
            return "needless error" if len(effects) == 1 else "error or wrong answer"
        return "malformed result" if "malformed result" in effects else SILENT

    def explains(self, symptom: Symptom | None, message: str | None) -> bool:
        """`message` is what the error or the crash said, if there was one."""
        if self.corrupts_memory:
            return symptom != "suite-error"
        if symptom not in self.shows:
            return False
        return self.message is None or message is None or bool(self.message.search(message))
