"""The tables of one benchmark run. No figure here mixes two runs."""

import statistics

import numpy as np
import pandas as pd

from onehot_suite.stored.timings import CEILING, Timing, Timings

_COLUMNS = (
    *("workload", "regime", "target", "role", "form", "extra_steps", "median_s", "low_s", "high_s"),
    *("processes", "setup_s", "first_call_s", "fetch_s", "peak_bytes", "untouched"),
)
_KEY = ["workload", "regime"]
REGIMES = {"fresh": "A fresh output", "reused": "A reused output", "device": "On the device"}


def best_forms(timings: Timings) -> pd.DataFrame:
    """Each target's fastest form, for each workload and regime.

    The median is of the processes' own medians, and the interval is from their least to their most.
    """
    by_speed = _every_form(timings).sort_values("median_s")
    return _in_order(by_speed.drop_duplicates([*_KEY, "target", "role"]), timings)


def _every_form(timings: Timings) -> pd.DataFrame:
    return pd.DataFrame([_row(timing) for timing in timings.timings], columns=list(_COLUMNS))


def timing_table(timings: Timings) -> pd.DataFrame:
    return _measured(best_forms(timings), timings)


def ranking(timings: Timings) -> pd.DataFrame:
    """`timing_table` as every chart and list shows it, with each peer at its best."""
    table, peers = best_forms(timings), peers_of(timings)
    rows = pd.concat([table[~table["target"].isin(peers)], _peers_at_their_best(table, peers)])
    rows = rows.merge(table[_KEY].drop_duplicates(), on=_KEY)
    return _measured(_in_order(rows, timings), timings)


def _measured(table: pd.DataFrame, timings: Timings) -> pd.DataFrame:
    """Each row against its size, the ceiling and the fastest peer."""
    sizes = {name: workload.output_bytes for name, workload in timings.workloads.items()}
    table["output_bytes"] = table["workload"].map(sizes)
    table["gb_per_s"] = table["output_bytes"] / table["median_s"] / 1e9
    table["share_of_ceiling"] = _ceilings(table, timings) / table["median_s"]
    fastest = _peers_at_their_best(table, peers_of(timings)).drop_duplicates(_KEY)
    rival = table[_KEY].merge(fastest, on=_KEY, how="left")
    table["fastest_peer"] = rival["target"].fillna("")
    table["times_fastest_peer"] = rival["median_s"] / table["median_s"]
    return table


def _ceilings(table: pd.DataFrame, timings: Timings) -> "pd.Series[float]":
    """For each row. It is a bound, so it is the least time of any fill in any process.

    A driver's fill can be slow, so a CPU device is held to the host's fill too.
    """
    fills = _every_form(timings).query("role == 'ceiling'")
    if all(target.ran_on_cpu for target in timings.targets.values()):
        fills = pd.concat([fills, fills[fills["regime"] == "reused"].assign(regime="device")])
    fastest = fills.groupby(_KEY)["low_s"].min().to_dict()
    found = [fastest.get((row.workload, row.regime), np.nan) for row in table.itertuples()]
    return pd.Series(found, table.index, float)


def of_target(table: pd.DataFrame, target: str) -> pd.DataFrame:
    return table[(table["target"] == target) & (table["role"] == "result")]


def peers_of(timings: Timings) -> list[str]:
    return [name for name, t in timings.targets.items() if t.kind not in ("in-house", "user")]


def _peers_at_their_best(table: pd.DataFrame, peers: list[str]) -> pd.DataFrame:
    """Most peers cannot reuse an output, so their time for a fresh one counts there too."""
    rows = table[table["target"].isin(peers) & (table["role"] == "result")]
    fresh = rows[rows["regime"] == "fresh"]
    also_reused = fresh.assign(
        regime="reused", form=fresh["form"].astype(str) + ", to a fresh output"
    )
    both = pd.concat([rows, also_reused]).sort_values("median_s", kind="stable")
    return both.drop_duplicates([*_KEY, "target"])


def _in_order(rows: pd.DataFrame, timings: Timings) -> pd.DataFrame:
    ranks = {
        "workload": {name: place for place, name in enumerate(timings.workloads)},
        "regime": {name: place for place, name in enumerate(REGIMES)},
    }
    return rows.sort_values(
        [*_KEY, "median_s"], key=lambda c: c.map(ranks[str(c.name)]) if c.name in ranks else c
    ).reset_index(drop=True)


def readable(table: pd.DataFrame) -> pd.DataFrame:
    """A timing table for people."""
    notes = [
        "; ".join(filter(None, (str(row.form), _extra(str(row.extra_steps)), _lazy(row.untouched))))
        for row in table.itertuples()
    ]
    ends = zip(table["low_s"], table["high_s"], strict=True)
    return pd.DataFrame(
        {
            "workload": table["workload"],
            "output": table["regime"],
            "target": _names(table),
            "median": table["median_s"].map(duration),
            "interval": [f"{duration(low)} to {duration(high)}" for low, high in ends],
            "GB/s": table["gb_per_s"].map("{:.1f}".format),
            "of ceiling": table["share_of_ceiling"].map(percent),
            "vs peer": table["times_fastest_peer"].map(ratio),
            "first call": table["first_call_s"].map(duration),
            "setup": table["setup_s"].map(duration),
            "fetch": table["fetch_s"].map(duration),
            "peak MiB": (table["peak_bytes"] / 2**20).map("{:.1f}".format),
            "form": notes,
        }
    )


def readable_means(table: pd.DataFrame) -> pd.DataFrame:
    """Geometric means for each regime and target, over the workloads that it has."""
    results = table.assign(target=_names(table))[table["role"] != "ceiling"]
    rows = []
    for regime, part in results.groupby("regime", sort=False):
        targets = part.groupby("target", sort=False)
        shares = targets["share_of_ceiling"].agg(_geometric_mean).sort_values(ascending=False)
        for target, share in shares.items():
            times = targets.get_group(target)["times_fastest_peer"]
            figures = ratio(_geometric_mean(times)), ratio(times.min()), percent(share)
            rows.append((regime, target, len(times), *figures))
    columns = ["output", "target", "workloads", "vs fastest peer", "at worst", "of ceiling"]
    return pd.DataFrame(rows, columns=columns)


def medians(table: pd.DataFrame, regime: str) -> pd.DataFrame:
    """A row for each workload, and a column for each target."""
    rows = readable(table[table["regime"] == regime])
    wide = rows.pivot(index="workload", columns="target", values="median")
    wide = wide.reindex(index=rows["workload"].unique(), columns=rows["target"].unique())
    return wide.fillna("").rename_axis(columns=None).reset_index()


def untimed(timings: Timings) -> pd.DataFrame:
    rows = [
        (
            u.target,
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


def percent(share: float) -> str:
    return "" if pd.isna(share) else f"{share:.0%}"


def ratio(times: float) -> str:
    return "" if pd.isna(times) else f"{times:.2f}x" if times >= 0.005 else "<0.01x"


def _names(table: pd.DataFrame) -> list[str]:
    """A baseline is another way to do a target's work, so its form tells it apart."""
    return [
        str(row.target)
        if row.role == "result" or row.target == CEILING
        else f"{row.target} ({row.form})"
        for row in table.itertuples()
    ]


def _row(timing: Timing) -> tuple[object, ...]:
    runs = timing.processes
    own = [process.median for process in runs]
    return (
        *(timing.workload, timing.regime, timing.target, timing.role, timing.form),
        ", ".join(timing.extra_steps),
        *(statistics.median(own), min(own), max(own), len(runs)),
        statistics.median(process.setup for process in runs),
        runs[0].first_call,  # Later processes may find a compiler's cache on disk.
        statistics.median(process.fetch for process in runs),
        max(process.peak_bytes for process in runs),
        statistics.median(process.untouched for process in runs),
    )


def _geometric_mean(values: "pd.Series[float]") -> float:
    return float(np.exp(values.map(np.log).mean()))


def _extra(steps: str) -> str:
    return steps and f"extra steps: {steps}"


def _lazy(share: object) -> str:
    lazy = isinstance(share, float) and share >= 0.1
    return f"{share:.0%} of the pages left for the reader to fault in" if lazy else ""
