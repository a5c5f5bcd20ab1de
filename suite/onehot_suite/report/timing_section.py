"""One benchmark run, as the templates show it."""

from collections import Counter
from dataclasses import dataclass

import pandas as pd

from onehot_suite.report import ranking, timing_tables
from onehot_suite.stored.timings import Timings
from onehot_suite.text import in_words


@dataclass(frozen=True)
class TimingSection:
    """Every view and file shows these standings, so none can disagree with another."""

    timings: Timings
    standings: list[ranking.Standing]
    means: list[ranking.Mean]
    table: pd.DataFrame
    charts: dict[str, str]

    @property
    def caveat(self) -> str:
        """Which ratios are not of times from the same rounds, if any."""
        if not self.timings.in_turns:
            cause = "The targets were timed one after another"
        elif workloads := ranking.timed_in_groups(self.timings):
            cause = f"For want of memory, the targets were timed in groups on {in_words(workloads)}"
        else:
            return ""
        return f"{cause}, so a change in the machine's speed is in their ratios."

    def leading_means(self, most_peers: int) -> list[ranking.Mean]:
        """For each kind of output, the best peers, and every target that is no peer."""
        peers, seen = ranking.peers_of(self.timings), Counter[str]()
        leading = []
        for mean in self.means:
            seen[mean.memory] += (is_peer := mean.timing.target in peers)
            if not is_peer or seen[mean.memory] <= most_peers:
                leading.append(mean)
        return leading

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
