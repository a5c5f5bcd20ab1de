"""What the public functions return."""

import html
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from onehot_suite.errors import Status
from onehot_suite.report.explaining import explain_problems
from onehot_suite.report.gaps import unused_expects
from onehot_suite.stored.problems import headline, problems, status
from onehot_suite.stored.results import Result, Results
from onehot_suite.text import counted, printable

if TYPE_CHECKING:
    import pandas as pd

_ROWS_SHOWN = 30
_COLUMNS = (
    *("case", "target", "verdict", "known", "call", "expected", "observed", "values"),
    *("symptom", "detail", "deviation", "adapted", "operation"),
)


@dataclass(frozen=True, repr=False, eq=False)
class RunResults:
    """A verdict for each case on each target. It is true just when it is `ok`."""

    data: Results
    """All that results.json holds."""
    folder: Path | None = None
    """Where results.json and the report were written, if they were."""

    @property
    def status(self) -> Status:
        """What the command would exit with."""
        return status(self.data)

    @property
    def ok(self) -> bool:
        """Whether all that was asked for was tried, and was right."""
        return self.status == Status.OK

    def __bool__(self) -> bool:
        return self.ok

    def explain(self) -> str:
        """The failures in groups, and whatever else is wrong. Empty if nothing is."""
        return explain_problems(self.data)

    def to_pandas(self) -> "pd.DataFrame":
        """A row for each case and target."""
        import pandas as pd  # It takes half a second.

        return pd.DataFrame([self._row(each) for each in self.data.results], columns=list(_COLUMNS))

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {printable(self._summary())}>"

    def _repr_html_(self) -> str:
        return f"<p>{_escaped(self._summary())}</p>{self._tables()}"

    def _summary(self) -> str:
        cases, targets = len(self.data.cases), len(self.data.targets)
        size = f"{counted(cases, 'case')} on {counted(targets, 'target')}"
        verdict = headline(problems(self.data)) or "All is well."
        return " ".join([f"{size}.", verdict, *unused_expects(self.data)])

    def _tables(self) -> str:
        tally = self.data.tally()
        labels = [label for label, _ in sum(tally.values(), Counter[str]()).most_common()]
        counts = [(name, *(its[label] for label in labels)) for name, its in tally.items()]
        return html_table(("target", *labels), counts) + self._problem_table()

    def _problem_table(self) -> str:
        """One failure stands for its group."""
        alike = {(g.target, g.cases[0]): len(g.cases) for g in self.data.groups}
        rows = [
            (each.target, each.case, each.kind, alike.get((each.target, each.case), ""), each.text)
            for each in problems(self.data)
            if each.kind != "failure" or (each.target, each.case) in alike
        ]
        return html_table(("target", "case", "problem", "cases like it", "detail"), rows)

    def _row(self, result: Result) -> tuple[Any, ...]:
        expected, outcome = result.expected, result.outcome
        return (
            *(result.case, result.target, result.verdict, result.known),
            self.data.cases[result.case].call,
            expected.behaviour if expected else None,
            outcome.headline if outcome else None,
            outcome.values if outcome else None,
            *(result.symptom, result.detail, result.deviation, ", ".join(result.adapted)),
            self.data.cases[result.case].operation,
        )


def html_table(headings: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    """For a notebook. Empty if there is no row."""

    def line(tag: str, cells: Iterable[object]) -> str:
        return f"<tr>{''.join(f'<{tag}>{_escaped(cell)}</{tag}>' for cell in cells)}</tr>"

    body = "".join(line("td", row) for row in rows[:_ROWS_SHOWN])
    rest = f"<p>And {len(rows) - _ROWS_SHOWN} more.</p>" if rows[_ROWS_SHOWN:] else ""
    return f"<table>{line('th', headings)}{body}</table>{rest}" if rows else ""


def _escaped(cell: object) -> str:
    return html.escape(printable(str(cell)))
