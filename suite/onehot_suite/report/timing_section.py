"""One benchmark run, as the templates show it."""

from dataclasses import dataclass

import pandas as pd

from onehot_suite.report import timing_tables
from onehot_suite.stored.timings import Timings


@dataclass(frozen=True)
class TimingSection:
    timings: Timings
    table: pd.DataFrame
    ranking: pd.DataFrame
    charts: dict[str, str]

    @classmethod
    def of(cls, timings: Timings) -> "TimingSection":
        from onehot_suite.report import charts  # matplotlib takes a second to import.

        ranking = timing_tables.ranking(timings)
        drawn = {
            f"{name}-{regime}": draw(timings, ranking, regime)
            for name, draw in (("ceiling", charts.ceiling_chart), ("sweep", charts.sweep_chart))
            for regime in timing_tables.REGIMES
        }
        inked = {
            name: svg.replace(charts.INK, "currentColor") for name, svg in drawn.items() if svg
        }
        return cls(timings, timing_tables.timing_table(timings), ranking, inked)
