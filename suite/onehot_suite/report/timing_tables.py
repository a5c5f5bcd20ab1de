"""The tables of one benchmark run."""

import statistics
from collections.abc import Collection, Iterable, Sequence

import pandas as pd

from onehot_suite.report.ranking import Mean, Row, Standing, median_time
from onehot_suite.report.ratios import Ratio
from onehot_suite.stored.timings import Timing, Timings

OUTPUTS = {"fresh": "A fresh output", "reused": "A reused output", "device": "On the device"}
MEANINGS = {
    "fresh": (
        "The call returns a new array. Its memory may be that of an earlier output, which the "
        "library kept in a memory pool."
    ),
    "reused": (
        "The caller passes in the output. Most peers cannot take one, so each counts with its "
        "best time for either kind of output."
    ),
    "device": "The indices and the output stay in the device's memory.",
}
MEASURED = (
    *("workload", "regime", "target", "role", "form", "extra_steps", "median_s", "low_s", "high_s"),
    *("processes", "setup_s", "first_call_s", "fetch_s", "peak_bytes", "untouched"),
)
_COMPARED = (
    *("output_bytes", "gb_per_s", "share_of_ceiling", "share_low", "share_high"),
    *("fastest_peer", "times_fastest_peer", "times_low", "times_high", "place"),
)
_MANY_PAGES = 0.1


def timing_table(timings: Timings, ranked: Sequence[Standing]) -> pd.DataFrame:
    """All that is known of each standing, as timings.csv has it."""
    rows = []
    for each in ranked:
        size = timings.workloads[each.timing.workload].output_bytes
        shown = each.timing.model_copy(update={"regime": each.memory, "form": _form(each)})
        rows.append(
            (
                *measured(shown),
                *(size, size / median_time(shown) / 1e9, *_figures(each.of_ceiling)),
                *(each.fastest_peer, *_figures(each.against_peer), each.place),
            )
        )
    return pd.DataFrame(rows, columns=[*MEASURED, *_COMPARED])


def measured(timing: Timing) -> tuple[object, ...]:
    runs = timing.processes
    own = [process.median for process in runs]
    return (
        *(timing.workload, timing.regime, timing.target, timing.role, timing.form),
        ", ".join(timing.extra_steps),
        *(median_time(timing), min(own), max(own), len(runs)),
        statistics.median(process.setup for process in runs),
        runs[0].first_call,  # Later processes may find a compiler's cache on disk.
        statistics.median(process.fetch for process in runs),
        max(process.peak_bytes for process in runs),
        _untouched(timing),
    )


def readable(standing: Standing) -> dict[str, str]:
    timing = standing.timing
    notes = [_form(standing)]
    if timing.extra_steps:
        notes.append(f"extra steps: {', '.join(timing.extra_steps)}")
    if (lazy := _untouched(timing)) >= _MANY_PAGES:
        notes.append(f"its reader pays for the first use of {lazy:.0%} of the output's pages")
    is_the_peer = (timing.target, timing.role) == (standing.fastest_peer, "result")
    return {
        "place": str(standing.place or ""),
        "time": duration(median_time(timing)),
        "against the fastest peer": "itself" if is_the_peer else speed(standing.against_peer),
        "share of the ceiling": share(standing.of_ceiling),
        "how it was called": "; ".join(notes),
    }


def readable_mean(mean: Mean) -> dict[str, str]:
    return {
        "place": str(mean.place or ""),
        "against the fastest peer": speed(mean.against_peer),
        "at worst": speed(mean.at_worst),
        "share of the ceiling": share(mean.of_ceiling),
        "workloads": str(mean.workloads),
    }


def leaders_table(ranked: Sequence[Standing], ours: Collection[str]) -> pd.DataFrame:
    """The first three places. Without a ceiling there are none, and it has every target."""
    rows = [
        {"workload": s.timing.workload, "output": s.memory, "target": _name(s, ours), **readable(s)}
        for s in ranked
        if s.timing.role == "result" and (s.place or 0) <= 3
    ]
    return pd.DataFrame(rows).drop(columns="how it was called", errors="ignore")


def means_table(means: Iterable[Mean], ours: Collection[str]) -> pd.DataFrame:
    rows = [{"output": m.memory, "target": _name(m, ours), **readable_mean(m)} for m in means]
    return pd.DataFrame(rows)


def untimed(timings: Timings) -> pd.DataFrame:
    ours = {name for name, target in timings.targets.items() if target.kind == "in-house"}
    rows = [
        (
            f"{u.target} (ours)" if u.target in ours else u.target,
            ("WRONG: " if u.wrong else "") + (f"{u.form}: " if u.form else "") + u.reason,
            u.workload,
        )
        for u in timings.untimed
    ]
    table = pd.DataFrame(rows, columns=["target", "why", "workloads"])
    return table.groupby(["target", "why"], sort=False)["workloads"].agg(", ".join).reset_index()


def duration(seconds: float) -> str:
    scale, unit = (
        (1e6, "µs") if seconds < 9.995e-4 else (1e3, "ms") if seconds < 0.9995 else (1, "s")
    )
    return f"{seconds * scale:.3g} {unit}"


def share(ratio: Ratio | None) -> str:
    if ratio is None:
        return ""
    low, high = (f"{100 * end:.0f}" for end in ratio.interval)
    return f"{ratio.value:.0%}" + ("" if low == high else f" ({low} to {high})")


def speed(ratio: Ratio | None) -> str:
    """It gives no figure that would claim a lead, where the interval allows for none."""
    if ratio is None:
        return ""
    low, high = (f"{end:.2f}" for end in ratio.interval)
    if ratio.value < 0.005:
        return "<0.01x"
    figure = "level" if ratio.is_level else f"{ratio.value:.2f}x"
    return figure + ("" if low == high else f" ({low} to {high})")


def _name(row: Row, ours: Collection[str]) -> str:
    target = row.timing.target
    return row.name.replace(target, f"{target} (ours)", 1) if target in ours else row.name


def _figures(ratio: Ratio | None) -> tuple[float, ...]:
    return (ratio.value, *ratio.interval) if ratio else (float("nan"),) * 3


def _form(standing: Standing) -> str:
    timing = standing.timing
    if timing.regime == standing.memory:
        return timing.form
    return f"{timing.form}, to a {timing.regime} output"


def _untouched(timing: Timing) -> float:
    return statistics.median(process.untouched for process in timing.processes)
