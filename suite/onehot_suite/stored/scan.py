"""`scan.json`. Fields may be added to a format; none may be removed or change its meaning."""

from typing import Any, Literal

from pydantic import ConfigDict, Field, SerializerFunctionWrapHandler, model_serializer

from onehot_suite.errors import Status
from onehot_suite.stored.files import Stored, StoredFile
from onehot_suite.stored.problems import status_of
from onehot_suite.stored.results import TargetRecord

SiteStatus = Literal["safe", "agrees", "differs", "unknown"]


class TriedIndex(Stored):
    """One index that may reach a site, and is no class of it."""

    index: Any
    case: str
    promised: str
    gave: dict[str, str]
    """By runtime."""
    differs_on: list[str] = []
    depth: int | None = None
    """That at which it was tried, where the depth is computed."""


class SiteRecord(Stored):
    node: str
    pattern: str
    depth: int | None
    """None where it is computed at run time."""
    status: SiteStatus
    inside: list[str] = []
    """The branches, loops and functions round it, from the outermost in."""
    index_dtype: str = ""
    origins: list[str] = []
    """Where its indices come from."""
    inputs: list[str] = []
    """Those of the model whose values reach it, and lengths such as `ids.shape[1]`."""
    operations: list[str] = []
    """Those of the source that it may have come from, such as `embedding`."""
    one_hot: bool = True
    """It makes a one-hot, and is no other lookup, scatter or loss."""
    checked: bool = True
    """False for an operator that is not known, and takes integers from an input's values."""
    categories: list[str] | list[int] = []
    """Those of an encoder."""
    indices: str = ""
    """Those that may reach it. It is empty if they may have any value of their type."""
    in_range: bool = False
    """It is proved that they are all classes."""
    is_direct: bool = False
    """They are the values of an input, unchanged."""
    tried_depth: int | None = None
    """The least that a depth which is computed was tried at."""
    tried: list[TriedIndex] = []
    fails_on: dict[str, str] = {}
    """The runtimes that cannot load it or go wrong on valid indices, each with what happened."""
    narrowed_on: list[str] = []
    """The runtimes that cut an int64 value to 32 bits on its way here."""
    inexact_on: dict[str, str] = {}
    """The runtimes that may cut or round an integer on its way here, each with the cause."""
    notes: list[str] = []
    advice: list[str] = []
    commands: list[str] = []
    """Each follows the advice in the same place."""
    witness: str | None = None
    """A file with a value for each input, on which the whole model shows that the site differs."""
    witness_shows: str = ""

    @model_serializer(mode="wrap")
    def _with_witness(self, serialize: SerializerFunctionWrapHandler) -> dict[str, Any]:
        """It is written even where it is null."""
        return {**serialize(self), "witness": self.witness}


class InputRecord(Stored):
    """An input whose values reach a site."""

    name: str
    valid: str | None
    """The widest range for which all its sites are proved safe, as `--assume` takes it. The
    runtimes take it to them exactly."""
    status: SiteStatus
    """The worst of its sites."""


class LengthRecord(InputRecord):
    """A dynamic dimension with which indices grow. Its name is such as `ids.shape[1]`."""

    input: str
    axis: int
    longest: int | None
    """If every other length is as short as it may be. `valid` holds together with theirs."""
    alike: list[str] = []
    """The other inputs whose same axis has the same name in the file."""


class Scan(StoredFile):
    model_config = ConfigDict(populate_by_name=True)

    format: Literal[1]
    source: str | None = Field(serialization_alias="from", validation_alias="from")
    """None if it is not known."""
    sites: list[SiteRecord]
    inputs: list[InputRecord] = []
    lengths: list[LengthRecord] = []
    to_assume: dict[str, str] = {}
    """What is assumed, narrowed to the valid ranges of the inputs and lengths that need it."""
    unsettled: list[str] = []
    """The sites that are neither safe nor agree even with `to_assume`."""
    model: str = ""
    source_reason: str = ""
    """What the file says of its source, unless the user named that."""
    against: str = ""
    """The function that was asked as the source, in place of a contract."""
    example_faults: list[str] = []
    """Where the user's own batch is outside the valid ranges."""
    notes: list[str] = []
    """On what could not be done with the whole model."""
    advice: list[str] = []
    commands: list[str] = []
    """As those of a site, for the whole model."""
    assumed: dict[str, str] = {}
    targets: dict[str, TargetRecord] = {}
    environment: dict[str, Any] = {}
    complete: bool = True
    unjudged: list[str] = []
    """Faults of the suite or an adapter, which are no finding."""
    not_installed: dict[str, str] = {}
    """If no runtime of its format is installed, each with the command that installs it."""

    @property
    def status(self) -> Status:
        is_sound = all(site.status in ("safe", "agrees") for site in self.sites)
        is_sound &= not self.example_faults
        return status_of(self.targets, self.unjudged, complete=self.complete, is_sound=is_sound)
