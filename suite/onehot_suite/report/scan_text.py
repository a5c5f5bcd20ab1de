"""A scan in plain words, for the terminal and for Markdown alike."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import get_args

from onehot_suite.report.scan_inputs import input_paragraphs
from onehot_suite.stored.scan import Scan, SiteRecord, SiteStatus, TriedIndex
from onehot_suite.text import counted, in_words, one_line, quoted

_CLASS, _NAME = re.compile(r"(?<=class) \d+"), re.compile(r'"[^"]*"')
_MAX_OF_A_STATUS, _MAX_IN_BRIEF = 20, 3
_WITNESSES_SHOWN, _INDICES_SHOWN, _ROWS_IN_BRIEF = 2, 3, 6


@dataclass(frozen=True)
class SiteText:
    """Of sites that are alike."""

    status: SiteStatus
    name: str
    sentences: list[str]
    headings: list[str]
    rows: list[list[str]]


def opening(scan: Scan) -> list[str]:
    """What the user should know first: the faults of their own batch, and what inputs may hold."""
    return [*scan.example_faults, *input_paragraphs(scan)]


def headline(scan: Scan) -> str:
    name = quoted(PurePath(scan.model).name)
    if not scan.sites:
        return f"{name} has no one-hot, and no lookup, scatter or loss that an input can reach."
    counts = Counter(site.status for site in scan.sites)
    tally = ", ".join(
        f"{status}: {counts[status]}" for status in get_args(SiteStatus) if counts[status]
    )
    return f"{name} has {counted(len(scan.sites), 'site')} ({tally})."


def basis(scan: Scan) -> list[str]:
    if not scan.sites:
        return []
    if scan.against:
        lines = [f"It is judged by what its source, {one_line(scan.against)}, really does."]
    elif not scan.source:
        lines = [f"Its source is not known, as {scan.source_reason}. Name it with --from."]
    elif scan.source_reason:
        because = f"as {scan.source_reason}. Name another with --from"
        lines = [f"It is judged by what {scan.source} promises, {because}."]
    else:
        lines = [f"It is judged by what {scan.source} promises."]
    lines += [
        f"Input {quoted(name)} is assumed to hold {held}." for name, held in scan.assumed.items()
    ]
    finished = {n: t for n, t in scan.targets.items() if not (t.start_error or t.not_run)}
    if finished:
        listed = ", ".join(f"{name} {target.version}" for name, target in finished.items())
        lines.append(f"It was tried on {listed}.")
    if not scan.complete:
        lines.append("The scan was interrupted, so some answers are missing.")
    return lines + scan.notes + scan.unjudged


def site_texts(scan: Scan, *, brief: bool = False) -> tuple[list[SiteText], list[str]]:
    """The worst first, and a line on each status of which some are left out.

    In brief, as for a screen, a site has its first rows only if no other needs attention.
    """
    texts, left_out, most = [], [], _MAX_IN_BRIEF if brief else _MAX_OF_A_STATUS
    is_alone = sum(site.status in ("differs", "unknown") for site in scan.sites) == 1
    for status in ("differs", "unknown", "agrees", "safe"):
        groups: dict[object, list[SiteRecord]] = {}
        for site in (site for site in scan.sites if site.status == status):
            groups.setdefault(_kind(site), []).append(site)
        in_full = not brief or (is_alone and status in ("differs", "unknown"))
        texts += [_site_text(sites, scan, in_full=in_full) for sites in [*groups.values()][:most]]
        if more := sum(map(len, [*groups.values()][most:])):
            left_out.append(f"scan.json has {counted(more, 'more site')} whose status is {status}.")
    if brief:
        texts = [replace(text, rows=text.rows[:_ROWS_IN_BRIEF]) for text in texts]
    return texts, left_out


def _kind(site: SiteRecord) -> object:
    """Sites are alike if the same things happen at them, whatever their depths and inputs."""
    fates = {
        (_CLASS.sub("", tried.promised), runtime, _CLASS.sub("", tried.gave[runtime]))
        for tried in site.tried
        for runtime in tried.differs_on
    }
    said = (*site.operations, *(_NAME.sub("", note) for note in site.notes), *site.fails_on)
    return site.pattern, site.in_range, said, frozenset(fates)


def _site_text(sites: list[SiteRecord], scan: Scan, *, in_full: bool) -> SiteText:
    first, source = sites[0], "its source" if scan.against or not scan.source else scan.source
    more = f" and {len(sites) - 1:,} more like it" if sites[1:] else ""
    return SiteText(
        first.status,
        f"{quoted(first.node)}{more}",
        [*_description(sites, in_full=in_full), *_findings(sites)],
        ["index", f"{source} gives", "a runtime gives", "on"],
        list(_rows(first, len(scan.targets))) if in_full else [],
    )


def _rows(site: SiteRecord, asked: int) -> Iterator[list[str]]:
    """Indices that fare alike share their rows, and runtimes that answer alike share a row."""
    groups: dict[tuple[str, tuple[tuple[str, str], ...]], list[str]] = {}
    for tried in site.tried:
        answers: dict[str, list[str]] = {}
        for runtime, answer in tried.gave.items():
            marked = f"{answer} (differs)" if runtime in tried.differs_on else answer
            answers.setdefault(marked, []).append(runtime)
        is_unanimous = len(answers) == 1 and len(tried.gave) == asked > 2
        named = tuple(
            (a, "all of them" if is_unanimous else ", ".join(on)) for a, on in answers.items()
        )
        groups.setdefault((tried.promised, named), []).append(_index(tried, site))
    for (promised, named), indices in groups.items():
        for at, pair in enumerate(named):
            yield [*(("", "") if at else (_some(indices), promised)), *pair]


def _some(indices: list[str]) -> str:
    more = len(indices) - _INDICES_SHOWN
    return ", ".join(indices[:_INDICES_SHOWN]) + (f" and {more} more" if more > 0 else "")


def _index(tried: TriedIndex, site: SiteRecord) -> str:
    if site.index_dtype == "text":
        return quoted(tried.index)
    is_deeper = tried.depth not in (None, site.tried_depth)
    return f"{tried.index} at depth {tried.depth}" if is_deeper else str(tried.index)


def _description(sites: list[SiteRecord], *, in_full: bool) -> Iterator[str]:
    site = sites[0]
    form = "a comparison with a range" if site.pattern == "Equal" else f"operator {site.pattern}"
    operations = in_words(sorted(site.operations), "or")
    origin = f", from the source's {operations}" if operations else ""
    depth = "" if site.depth is None else f" Its depth is {site.depth}."
    yield f"{'The first' if sites[1:] else 'It'} is {form}{origin}.{depth}"
    if site.inside:
        yield f"It is inside {', in '.join(reversed(site.inside))}."
    if not in_full:
        return
    origins = " and ".join(site.origins) or "constants and shapes"
    if site.in_range or site.status == "safe":
        held = "are always in range"
    elif site.indices:
        held = f"may be {site.indices}"
    else:
        held = f"may be any {site.index_dtype or 'value'}"
    yield f"Its indices come from {origins}, and {held}."
    if site.tried_depth and site.tried:
        yield f"It was tried at depth {site.tried_depth}."


def _findings(sites: list[SiteRecord]) -> Iterator[str]:
    site = sites[0]
    for runtime, failure in site.fails_on.items():
        yield f"{runtime} cannot load or run it, even with valid indices: {failure}"
    yield from site.notes
    shown = {each.witness: each.witness_shows for each in sites if each.witness}
    for file, shows in [*shown.items()][:_WITNESSES_SHOWN]:
        yield f"{file}: {shows}"
    if (more := len(shown) - _WITNESSES_SHOWN) > 0:
        yield f"scan.json names the witnesses of {counted(more, 'more site')}."
    if site.status == "differs" and not shown:
        yield "No input was found on which the whole model shows it."
