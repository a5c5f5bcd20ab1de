"""What came of fixing a model."""

from dataclasses import dataclass, field

from onehot_suite.errors import Status
from onehot_suite.stored.problems import status_of
from onehot_suite.stored.results import TargetRecord


@dataclass
class Fix:
    targets: dict[str, TargetRecord]
    """The runtimes that were asked."""
    complete: bool
    unjudged: list[str]
    """Faults of the suite or an adapter. With any, nothing is written."""
    written: bool = False
    failure: str = ""
    """The check that the fixed model failed, so that it was not written."""
    mended: list[tuple[str, str]] = field(default_factory=list)
    """Each site's node, with what changed."""
    left: list[tuple[str, str]] = field(default_factory=list)
    """Each node that could not be mended, with the reason."""
    safe: int = 0
    """How many sites needed no change."""
    checks: list[str] = field(default_factory=list)
    """What was seen to hold."""
    doubts: list[str] = field(default_factory=list)
    """What could not be checked, or still goes wrong on a runtime."""

    @property
    def status(self) -> Status:
        is_sound = not (self.failure or self.left or self.doubts)
        return status_of(self.targets, self.unjudged, complete=self.complete, is_sound=is_sound)

    @property
    def ok(self) -> bool:
        """True just when the command would exit with 0."""
        return self.status == Status.OK
