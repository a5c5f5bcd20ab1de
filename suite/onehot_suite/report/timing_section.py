"""One benchmark run, as the templates show it."""

from dataclasses import dataclass

import pandas as pd

from onehot_suite.report import ranking, timing_tables
from onehot_suite.stored.timings import Timings


@dataclass(frozen=True)
class TimingSection:
    """Every view and file shows these standings, so none can disagree with another."""

    timings: Timings
    standings: list[ranking.Standing]
    means: list[ranking.Mean]
    table: pd.DataFrame
    charts: dict[str, str]

    @classmethod
    def of(cls, timings: Timings) -> "TimingSection":
        from onehot_suite.report import charts  # matplotlib takes a second to import.

        standings = ranking.standings(timings)
        table = timing_tables.timing_table(timings, standings)
        drawn = {
            f"{name}-{memory}": draw(timings, rows, timing_tables.OUTPUTS[str(memory)])
            for memory, rows in table.groupby("regime")
            for name, draw in (("ceiling", charts.ceiling_chart), ("sweep", charts.size_chart))
        }
        inked = {
            name: svg.replace(charts.INK, "currentColor") for name, svg in drawn.items() if svg
        }
        return cls(timings, standings, ranking.means(standings), table, inked)
