"""Ranks the targets of one benchmark run. No figure here mixes two runs."""

import statistics
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeVar, get_args

from onehot_suite.report.ratios import Ratio, geometric_mean, times_as_fast
from onehot_suite.stored.timings import CEILING, Timing, Timings
from onehot_targets.interface import OutputMemory


@dataclass(eq=False)
class Row:
    timing: Timing
    memory: OutputMemory
    """That of the ranking. A peer's timing of a fresh output also counts among the reused ones."""
    of_ceiling: Ratio | None
    place: int | None = field(default=None, init=False)

    @property
    def name(self) -> str:
        """A baseline is another way to do a target's work, so its form tells it apart."""
        timing = self.timing
        is_plain = timing.role == "result" or timing.target == CEILING
        return timing.target if is_plain else f"{timing.target}, {timing.form}"


@dataclass(eq=False)
class Standing(Row):
    """A target's fastest form on one workload, for one kind of output."""

    fastest_peer: str
    against_peer: Ratio | None


@dataclass(eq=False)
class Mean(Row):
    """A target's geometric means over the workloads that it has. Its timing is of the first."""

    workloads: int
    against_peer: Ratio | None
    at_worst: Ratio | None


R = TypeVar("R", bound=Row)


def best_forms(timings: Timings) -> list[Timing]:
    """Each target's fastest, for each workload, kind of output and role."""
    best: dict[tuple[str, ...], Timing] = {}
    for each in _by_speed(t for t in timings.timings if t.processes[0].turns):
        best.setdefault((each.workload, each.regime, each.target, each.role), each)
    return list(best.values())


def peers_of(timings: Timings) -> list[str]:
    return [name for name, t in timings.targets.items() if t.kind not in ("in-house", "user")]


def standings(timings: Timings) -> list[Standing]:
    """By workload and kind of output, with the fastest first."""
    forms, peers = best_forms(timings), peers_of(timings)
    on_cpu = all(target.ran_on_cpu for target in timings.targets.values())
    found = []
    for workload in timings.workloads:
        its = [each for each in forms if each.workload == workload]
        for memory in get_args(OutputMemory):
            if not (ranked := [each for each in its if each.regime == memory]):
                continue
            if memory == "reused":  # Most peers cannot take an output, and none has to.
                ranked += [e for e in its if e.regime == "fresh" and e.target in peers]
            if memory == "device" and on_cpu:  # A driver's fill can be slower than the host's.
                ranked += [e for e in its if e.regime == "reused" and e.target == CEILING]
            found += _rank(ranked, memory, peers)
    return found


def means(ranked: Sequence[Standing]) -> list[Mean]:
    """By kind of output, with the highest share of the ceiling first."""
    found = []
    for memory in get_args(OutputMemory):
        groups = defaultdict(list)
        for each in (s for s in ranked if s.memory == memory and s.timing.role != "ceiling"):
            groups[each.name].append(each)
        found += _placed({_mean(its): its for its in groups.values()})
    return found


def timed_in_groups(timings: Timings) -> list[str]:
    """The workloads on which the memory did not hold all targets, so that some never met."""
    series = defaultdict(list)
    for each in (timing for timing in best_forms(timings) if timing.role == "result"):
        series[each.workload].append({process.series for process in each.processes})
    return [
        workload
        for workload in timings.workloads
        if (its := series[workload]) and set().union(*its) not in its
    ]


def median_time(timing: Timing) -> float:
    return statistics.median(process.median for process in timing.processes)


def _rank(forms: Sequence[Timing], memory: OutputMemory, peers: Sequence[str]) -> list[Standing]:
    best: dict[tuple[str, str], Timing] = {}
    for each in _by_speed(forms):
        best.setdefault((each.target, each.role), each)
    rows = list(best.values())
    ceiling = next((each for each in rows if each.role == "ceiling"), None)
    peer = next((each for each in rows if each.role == "result" and each.target in peers), None)
    name = peer.target if peer else ""
    ranked = (Standing(e, memory, _against(e, ceiling), name, _against(e, peer)) for e in rows)
    return _placed({each: [each] for each in ranked})


def _mean(its: Sequence[Standing]) -> Mean:
    shares = [each.of_ceiling for each in its if each.of_ceiling]
    speeds = [each.against_peer for each in its if each.against_peer]
    return Mean(
        timing=its[0].timing,
        memory=its[0].memory,
        of_ceiling=geometric_mean(shares) if shares else None,
        workloads=len(its),
        against_peer=geometric_mean(speeds) if speeds else None,
        # A loss that is certain must not hide behind a lower figure that is called level.
        at_worst=min(speeds, key=lambda ratio: (ratio.interval[1] >= 1, ratio.value), default=None),
    )


def _placed(rows: Mapping[R, Sequence[Standing]]) -> list[R]:
    """In order, each with the place that its standings earn it."""
    shares = {
        row: {each.timing.workload: each.of_ceiling for each in its if each.of_ceiling}
        for row, its in rows.items()
        if row.of_ceiling and row.timing.role == "result"
    }
    for row, own in shares.items():
        row.place = 1 + sum(_is_ahead(other, own) for other in shares.values())
    return sorted(rows, key=lambda row: -row.of_ceiling.value if row.of_ceiling else 0)


def _is_ahead(own: Mapping[str, Ratio], other: Mapping[str, Ratio]) -> bool:
    """Whether its whole interval is above the other's, on the workloads that both ran."""
    if not (both := [workload for workload in own if workload in other]):
        return False
    its, theirs = (geometric_mean([side[w] for w in both]).interval for side in (own, other))
    return its[0] > theirs[1]


def _against(timing: Timing, other: Timing | None) -> Ratio | None:
    return times_as_fast(timing.processes, other.processes) if other else None


def _by_speed(forms: Iterable[Timing]) -> list[Timing]:
    return sorted(forms, key=median_time)
