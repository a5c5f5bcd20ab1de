"""`timings.json`. Fields may be added to a format; none may be removed or change its meaning."""

import statistics
from typing import Any, Literal

from pydantic import Field

from onehot_suite.stored.files import Stored, StoredFile
from onehot_suite.stored.results import TargetRecord
from onehot_targets.interface import OutputMemory

CEILING = "ceiling"
"""The name under which the bare fills are stored, as if they were a target."""


class Process(Stored):
    """What one process measured. Times are in seconds."""

    samples: list[float] = Field(min_length=1)
    """Taken before the rounds. Each is the time of a call, from batches of `iterations` calls."""
    iterations: int
    turns: list[float] = []
    """The time of a call in each round. A form that was far from its target's best has none."""
    series: int = 0
    """Processes with the same number took their turns in the same rounds."""
    setup: float
    """Placing the input, which on a GPU is the upload, and building the model."""
    first_call: float
    fetch: float
    """Getting the result as a NumPy array, which on a GPU is the download."""
    peak_bytes: int
    """How far the process grew during the setup and the first call."""
    untouched: float
    """The share of the output's pages that are lazily zeroed: its reader will pay for them."""

    @property
    def median(self) -> float:
        return statistics.median(self.turns or self.samples)


class Timing(Stored):
    workload: str
    target: str
    form: str
    regime: OutputMemory
    """Where the output is: allocated by the call, passed in by the caller, or on the device."""
    role: Literal["result", "baseline", "ceiling"]
    extra_steps: list[str] = []
    processes: list[Process] = Field(min_length=1)


class Untimed(Stored):
    workload: str
    target: str
    reason: str
    form: str | None = None
    wrong: bool = False
    """It gave a wrong output, raised or died, where no deviation says that it does."""
    unjudged: bool = False
    """The suite itself failed, so nothing is known of the target."""


class WorkloadRecord(Stored):
    call: str
    hash: str
    index_bytes: int
    output_bytes: int
    about: str = ""
    tags: list[str] = []


class Timings(StoredFile):
    format: Literal[1]
    environment: dict[str, Any]
    threads: int
    targets: dict[str, TargetRecord]
    workloads: dict[str, WorkloadRecord]
    timings: list[Timing]
    untimed: list[Untimed] = []
    complete: bool = True
    in_turns: bool = False
    """False if each target was timed alone, so that the machine's changes are in every ratio."""
    not_installed: dict[str, str] = {}
    left_out: list[str] = []
    """The installed targets that were not timed, as their adapters have no timed forms."""
