"""Writes a report: one HTML page, Markdown for a CI summary, and CSV tables."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import jinja2
import pandas as pd

from onehot_suite.report import (
    bad_indices,
    causes,
    compare_data,
    explaining,
    gaps,
    glossary,
    outcome_groups,
    scan_text,
    tables,
    timeline,
    timing_tables,
)
from onehot_suite.report.matrix_data import matrix_json
from onehot_suite.report.overview import Overview
from onehot_suite.report.reading import Runs, listed, machine
from onehot_suite.report.timing_section import TimingSection
from onehot_suite.spec.case import Labelled
from onehot_suite.stored.files import write_text
from onehot_suite.stored.problems import headline, problems
from onehot_suite.stored.scan import Scan
from onehot_suite.text import counted, first_and_more, in_words, numbered, one_line, printable

_SCRIPTS_FOLDER = "bugs"
_LONGEST_STEM = 120
Cell = tuple[str, str]
"""A target and a case."""


def write_report(
    runs: Runs,
    folder: Path,
    scripts: Mapping[Cell, str] | None = None,
    left_out: Sequence[Labelled] = (),
) -> Path:
    """`scripts` reproduce examples of bugs. `left_out` has the shipped cases that did not run."""
    results = runs.results.without_quiet_sweep()
    sections = [TimingSection.of(timings) for timings in runs.timings]
    frames = {
        "verdicts": tables.verdicts(runs),
        "matrix": tables.matrix(results),
        "questions": tables.questions(results),
        "differences": tables.differences(results),
        "modes": tables.modes(results),
        "causes": causes.causes_table(causes.shown_causes(results)),
        "faults": causes.deviations_table(results),
        "failures": tables.failures(results),
    }
    for name, frame in frames.items() if results.targets else ():
        write_text(folder / f"{name}.csv", _csv(frame))
    for number, section in enumerate(sections, 1):
        suffix = f"-{number}" if number > 1 else ""
        write_text(folder / f"timings{suffix}.csv", _csv(section.table))
        for name, svg in section.charts.items():
            write_text(folder / f"{name}{suffix}.svg", _on_white(svg))

    environments = [
        *runs.environments.values(),
        *(timings.environment for timings in runs.timings),
        *(history.environment for history in runs.histories),
    ]
    context = frames | {
        "results": results,
        "case_count": len(runs.results.cases),
        "why_it_fails": headline(problems(runs.results)),
        "failure_groups": tables.failure_groups(results),
        "known": causes.counts_by_kind(results),
        "nouns": causes.NOUNS,
        "not_run": gaps.not_run(runs, left_out),
        "scripts": _write_scripts(scripts or {}, folder),
        "not_timed": gaps.not_timed,
        "environments": runs.environments,
        "our_targets": runs.ours,
        "named": runs.named,
        "overview": Overview.of(runs),
        "first_failures": tables.first_failures(results),
        "explaining": explaining,
        "tally": runs.results.tally(),
        "headline_cases": outcome_groups.headline_cases(results),
        "bad_indices": bad_indices.table(results),
        "answer": bad_indices.answer,
        "faults": causes,
        "compare_data": compare_data,
        "outcome_groups": outcome_groups,
        "glossary": glossary,
        "sections": sections,
        "machines": list(dict.fromkeys(map(machine, environments))),
        "dates": sorted({str(each["date"])[:10] for each in environments if "date" in each}),
        "matrix_json": matrix_json(results),
        "histories": runs.histories,
        "timeline": timeline,
        "listed": listed,
        "machine": machine,
        "timing": timing_tables,
    }
    for name, template in (("report.md", "report.md"), ("index.html", "page/index.html")):
        write_text(folder / name, _templates().get_template(f"{template}.jinja").render(context))
    return folder / "index.html"


def _write_scripts(scripts: Mapping[Cell, str], folder: Path) -> dict[Cell, str]:
    """Gives the path of each, from the page."""
    paths: dict[Cell, str] = {}
    for cell, text in scripts.items():
        # With a hyphen in its name, a script cannot hide a module that it imports.
        stem = "-".join(re.findall("[a-z0-9]+", " ".join(cell).lower()))[:_LONGEST_STEM]
        names = (f"{_SCRIPTS_FOLDER}/{name}.py" for name in numbered(stem, "-"))
        paths[cell] = next(name for name in names if name not in paths.values())
        write_text(folder / paths[cell], text)
    return paths


def write_scan(scan: Scan, folder: Path) -> None:
    sites, left_out = scan_text.site_texts(scan)
    context = {"headline": scan_text.headline(scan), "basis": scan_text.basis(scan)}
    context |= {"opening": scan_text.opening(scan)}
    template = _templates().get_template("scan.md.jinja")
    text = template.render(context, scan=scan, sites=sites, left_out=left_out, frame=pd.DataFrame)
    write_text(folder / "scan.md", text)


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("onehot_suite.report"),
        autoescape=jinja2.select_autoescape(["html.jinja"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters |= {"text": markdown_text, "table": _markdown_table, "one_line": one_line}
    templates.filters |= {"counted": counted, "in_words": in_words, "fenced": fenced}
    templates.filters |= {"first_and_more": first_and_more, "named": _named}
    templates.globals["address"] = lambda **state: f"#{urlencode(state, safe='/')}"
    templates.globals["zip"] = zip
    return templates


@jinja2.pass_context
def _named(context: jinja2.runtime.Context, target: str) -> Any:
    """So that `map` can mark ours in a list of targets."""
    return context["named"](target)


def markdown_text(value: Any) -> str:
    line = printable(" ".join(str(value).split()))
    # An underscore within a word, and a bracket that opens no link, are plain text already.
    marks = r"[\\`*|~$#!@]|(?<![^\W_])_|_(?![^\W_])|\](?=[(:\[])|:(?=//)|(?<=www)\."
    escaped = re.sub(marks, r"\\\g<0>", line)
    return escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def fenced(text: str, language: str = "") -> str:
    """A block of code in Markdown, which nothing in the text can end."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{printable(text).strip()}\n{fence}"


def _markdown_table(frame: pd.DataFrame) -> str:
    rows: list[Any] = [frame.columns, *frame.itertuples(index=False)]
    lines = ["| " + " | ".join(map(markdown_text, row)) + " |" for row in rows]
    return "\n".join([lines[0], "|" + " --- |" * len(frame.columns), *lines[1:]])


def _csv(frame: pd.DataFrame) -> str:
    def inert(cell: Any) -> Any:
        """A spreadsheet would run text that starts like a formula."""
        is_formula = isinstance(cell, str) and re.match(r"\s*[=+\-@]|[\t\r]", cell)
        return f"'{cell}" if is_formula else cell

    safe = frame.map(inert).rename(columns=inert)
    return safe.to_csv(index=False, float_format="%.4g", lineterminator="\n")


def _on_white(svg: str) -> str:
    return svg.replace("<svg", '<svg style="color: #1b1f24; background: #fff"', 1)
