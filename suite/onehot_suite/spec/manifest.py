"""A framework's manifest: all that the parent knows of it, without importing it."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from onehot_suite.spec.record import FieldError, Record

Kind = Literal["in-house", "framework", "mode", "export", "user"]
Feature = Literal["run-time-depth", "run-time-values", "dynamic-shape"]


class OwnEnvironment(Record):
    """For a target that cannot be installed beside the others. It is made when first named."""

    python: str
    release: str


class TargetFacts(Record):
    """What is known of a target before it runs."""

    about: str = ""
    """What it calls, for a reader who has not heard of it."""
    kind: Kind
    adapter: str
    """`module:Class`, in the framework's folder."""
    contract: str
    needs: tuple[str, ...] = ()
    """The modules that bear on its results. The first gives the target its version."""
    extra: str = ""
    """The extra of onehot-suite that installs them, if there is one."""
    plain: str | None = None
    """The target that a mode or an exporter starts from."""
    reads: str | None = None
    """The format of the models that it runs, if its adapter is a `Runtime`."""
    popularity: int = 0
    """`scan` asks the runtimes with the highest first."""
    exports: str | None = None
    """The format of the models that it writes, if its adapter is an `Exporter`."""
    slow: bool = False
    """It compiles or converts every call, so by default it takes only the cases tagged `core`."""
    forks: bool = False
    """Calls are known to kill its worker, and a process that has imported its adapter can fork."""
    eager: bool = False
    """Calls share the framework's state, so each is repeated to see that it leaves none behind."""
    takes: frozenset[Feature] = frozenset()
    """What its adapter can leave open when it builds a graph. An eager target takes it all."""
    only_one_hot: bool = False
    """It lacks the other operations that its contract has."""
    infers_shapes: bool = False
    """Its adapter can say what shape and type the framework expects of a call."""
    variables: dict[str, str] = {}
    """For its worker's environment."""
    own_environment: OwnEnvironment | None = None
    chosen: dict[str, str] = {}
    """What its adapter decides, where a case does not. Results record it."""
    timed: bool = False
    """Its adapter has timed forms of its own, and it is in the benchmark by default."""
    timed_variables: dict[str, str] = {}
    """For its worker's environment in the benchmark: options that a framework reads only once."""
    forms_mask_labels: bool = False
    """Its timed forms give an all-off row for a label out of range, whatever its contract says."""


class ManifestTarget(TargetFacts):
    needs: Annotated[tuple[str, ...], Field(min_length=1)]
    runtime: str | None = None
    """The target that runs an exporter's models, unless another is named."""
    backend: str | None = None
    """The one that it always runs on, whatever the variable of the manifest's `backend` says."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if bool(self.exports) != bool(self.runtime):
            raise FieldError('an exporter needs both "exports" and "runtime"')
        return self


class Backend(Record):
    """A module that does the framework's work, and is chosen by an environment variable."""

    variable: str
    default: str


class Manifest(Record):
    targets: dict[str, ManifestTarget]
    distributions: dict[str, tuple[str, ...]] = {}
    """What provides a module, where that has another name. The first that applies is installed."""
    backend: Backend | None = None
    telemetry_off: dict[str, str] = {}
    """Environment variables. Every worker gets them, as any kernel may import this framework."""
    compilation_cache: dict[str, dict[str, str]] = {}
    """For a module, the environment variables that turn its own cache on, in `{folder}`."""
    producers: dict[str, str] = {}
    """The names that its exporters leave in a model file, each with the contract of the source."""
    all_off_in_model: str = ""
    """Code for a one-hot of `labels` and `depth` whose all-off rows survive every exporter."""
