"""Timing charts, as SVG. Shapes carry the meaning, so they read without colour."""

import io
from typing import Any

import matplotlib
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullFormatter, PercentFormatter
from numpy.typing import NDArray

from onehot_suite.report.ranking import peers_of
from onehot_suite.stored.timings import CEILING, Timings

INK = "#010101"
"""Stands for the text colour; a page swaps it for its own."""

_STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "onehot",
    "text.parse_math": False,
    "font.family": "sans-serif",
    "font.sans-serif": ["DejaVu Sans"],
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "grid.alpha": 0.15,
    "legend.frameon": False,
    **dict.fromkeys(
        ("text.color", "axes.labelcolor", "axes.edgecolor", "xtick.color", "ytick.color"), INK
    ),
    "grid.color": INK,
}
_MARKS = (("o", "#2b7bd6"), ("s", "#d9822b"), ("^", "#2f9e6e"), ("v", "#c2549d"), ("P", "#8a6fd1"))
_PEER, _GREY = "fastest peer", "#8a8f98"


def ceiling_chart(timings: Timings, table: pd.DataFrame, title: str) -> str | None:
    rows = table[(table["role"] == "result") & ~table["workload"].isin(_sweep(timings))]
    rows = rows.dropna(subset="share_of_ceiling")
    if rows.empty:
        return None
    places = {name: place for place, name in enumerate(rows["workload"].unique())}
    with matplotlib.rc_context(_STYLE):
        axes = _axes(1.9 + 0.4 * len(places), title)
        series = _series(timings, rows)
        for number, (label, part, marker, colour) in enumerate(series):
            heights = part["workload"].map(places) + 0.7 * ((number + 0.5) / len(series) - 0.5)
            shares, bars = part["share_of_ceiling"], _distances_to_the_ends(part)
            axes.errorbar(shares, heights, xerr=bars, fmt=marker, color=colour, label=label, ms=4)
        axes.axvline(1, color=INK, linewidth=0.8, linestyle="--")
        axes.set_yticks(list(places.values()), [name[:28] for name in places])
        axes.set(xlabel="Share of the ceiling, with its interval", ylim=(len(places) - 0.5, -0.5))
        # One very wide interval would squeeze all the others.
        axes.set_xlim(0, min(axes.get_xlim()[1], 1.3 * max(1, rows["share_of_ceiling"].max())))
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        return _svg(axes)


def size_chart(timings: Timings, table: pd.DataFrame, title: str) -> str | None:
    """A target's speed is its share of the ceiling's, so that the chart agrees with the tables."""
    rows = table[table["workload"].isin(_sweep(timings))].dropna(subset="share_of_ceiling")
    if rows.empty:
        return None
    ceiling = rows[rows["role"] == "ceiling"].drop_duplicates("workload")
    ceiling = ceiling.sort_values("output_bytes").set_index("workload")
    with matplotlib.rc_context(_STYLE):
        axes = _axes(3.9, f"{title}, by size")
        axes.plot(
            ceiling["output_bytes"], ceiling["gb_per_s"], "--", color=INK, label=CEILING, lw=1
        )
        for label, part, marker, colour in _series(timings, rows[rows["role"] == "result"]):
            line = part.sort_values("output_bytes")
            most = line["workload"].map(ceiling["gb_per_s"]).to_numpy()
            speeds, bars = most * line["share_of_ceiling"], most * _distances_to_the_ends(line)
            axes.errorbar(
                line["output_bytes"], speeds, bars, fmt=f"{marker}-", color=colour, label=label
            )
        axes.set(xscale="log", yscale="log", xlabel="Output", ylabel="GB/s, with its interval")
        sizes = rows["output_bytes"].unique()
        axes.set_xticks(sizes, [_size(size) for size in sizes])
        axes.set_xticks([], minor=True)
        axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
        axes.yaxis.set_minor_formatter(NullFormatter())
        return _svg(axes)


def _distances_to_the_ends(rows: pd.DataFrame) -> NDArray[np.float64]:
    ends = rows[["share_low", "share_high"]].sub(rows["share_of_ceiling"], axis=0)
    return ends.abs().to_numpy().T


def _sweep(timings: Timings) -> list[str]:
    return [name for name, workload in timings.workloads.items() if "sweep" in workload.tags]


def _series(timings: Timings, rows: pd.DataFrame) -> list[tuple[str, pd.DataFrame, str, str]]:
    own = [name for name in timings.targets if name not in peers_of(timings)]
    own.sort(key=lambda name: name != "cpp")
    peers = rows[~rows["target"].isin(own)].sort_values("median_s").drop_duplicates("workload")
    series = [(_PEER, peers, "X", _GREY)] + [
        (_label(timings, name), rows[rows["target"] == name], *_MARKS[number % len(_MARKS)])
        for number, name in enumerate(own)
    ]
    return [each for each in series if not each[1].empty]


def _label(timings: Timings, name: str) -> str:
    return name[-28:] + (" (ours)" if timings.targets[name].kind == "in-house" else "")


def _axes(height: float, title: str) -> Axes:
    axes = Figure(figsize=(5.2, height), layout="constrained").add_subplot()
    axes.set_title(title, loc="left", fontweight="bold", fontsize=11)
    axes.grid()
    return axes


def _svg(axes: Axes) -> str:
    figure, text = axes.get_figure(root=True), io.StringIO()
    assert figure is not None
    figure.legend(
        loc="outside lower center", ncols=3, handletextpad=0.3, columnspacing=0.8, handlelength=1.5
    )
    blank = dict.fromkeys(("Date", "Creator", "Format", "Type"))
    figure.savefig(text, format="svg", transparent=True, metadata=blank)
    return "<svg" + text.getvalue().partition("<svg")[2]


def _size(size: float) -> str:
    power = min(int(size).bit_length() - 1, 39) // 10
    return f"{size / 1024**power:.3g} {('B', 'KiB', 'MiB', 'GiB')[power]}"
