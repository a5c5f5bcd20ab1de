"""`scan.json`. Fields may be added to a format; none may be removed or change its meaning."""

from typing import Any, Literal

from pydantic import ConfigDict, Field

from onehot_suite.errors import Status
from onehot_suite.stored.files import Stored, StoredFile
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
    indices: str = ""
    """Those that may reach it. It is empty if they may have any value of their type."""
    in_range: bool = False
    """It is proved that they are all classes."""
    tried_depth: int | None = None
    """The least that a depth which is computed was tried at."""
    tried: list[TriedIndex] = []
    fails_on: dict[str, str] = {}
    """The runtimes that cannot load it or go wrong on valid indices, each with what happened."""
    narrowed_on: list[str] = []
    """The runtimes that cut an int64 value to 32 bits on its way here."""
    notes: list[str] = []
    advice: list[str] = []
    commands: list[str] = []
    """Each follows the advice in the same place."""


class Scan(StoredFile):
    model_config = ConfigDict(populate_by_name=True)

    format: Literal[1]
    source: str | None = Field(serialization_alias="from", validation_alias="from")
    """None if it is not known."""
    sites: list[SiteRecord]
    model: str = ""
    source_reason: str = ""
    """What the file says of its source, unless the user named that."""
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
        return model_status(self.targets, self.unjudged, complete=self.complete, is_sound=is_sound)


def model_status(
    targets: dict[str, TargetRecord], unjudged: list[str], *, complete: bool, is_sound: bool
) -> Status:
    """That of `scan` or `fix`."""
    if not complete:
        return Status.INTERRUPTED
    if unjudged:
        return Status.SUITE_FAULT
    if any(target.start_error for target in targets.values()):
        return Status.COULD_NOT_START
    return Status.OK if is_sound else Status.UNEXPECTED
