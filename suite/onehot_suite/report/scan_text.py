"""A scan in plain words, for the terminal and for Markdown alike."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import get_args

from onehot_suite.stored.scan import Scan, SiteRecord, SiteStatus, TriedIndex
from onehot_suite.text import counted, quoted

_FORMS = {
    "OneHot": "a OneHot",
    "Equal": "a comparison with a range",
    "Gather": "a Gather from an identity",
    "GatherND": "a GatherND from an identity",
    "ScatterElements": "a ScatterElements into a constant fill",
    "ScatterND": "a ScatterND into a constant fill",
    "OneHotEncoder": "a OneHotEncoder",
}
_MAX_OF_A_STATUS = 20


@dataclass(frozen=True)
class SiteText:
    status: SiteStatus
    name: str
    sentences: list[str]
    headings: list[str]
    rows: list[list[str]]
    advice: list[tuple[str, str]]


def headline(scan: Scan) -> str:
    if not scan.sites:
        return f"{quoted(scan.model)} computes no one-hot, so there is nothing to check."
    counts = Counter(site.status for site in scan.sites)
    tally = ", ".join(
        f"{status}: {counts[status]}" for status in get_args(SiteStatus) if counts[status]
    )
    return (
        f"{quoted(scan.model)} computes a one-hot at {counted(len(scan.sites), 'site')} ({tally})."
    )


def basis(scan: Scan) -> list[str]:
    if not scan.sites:
        return []
    if not scan.source:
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
    return lines + scan.unjudged


def site_texts(scan: Scan) -> tuple[list[SiteText], list[str]]:
    """The worst first, and a line on each kind of which some are left out."""
    texts, left_out = [], []
    for status in ("differs", "unknown", "agrees", "safe"):
        sites = [site for site in scan.sites if site.status == status]
        texts += [_site_text(site, scan) for site in sites[:_MAX_OF_A_STATUS]]
        if (more := len(sites) - _MAX_OF_A_STATUS) > 0:
            left_out.append(f"scan.json has {counted(more, 'more site')} whose status is {status}.")
    return texts, left_out


def _site_text(site: SiteRecord, scan: Scan) -> SiteText:
    return SiteText(
        site.status,
        quoted(site.node),
        list(_sentences(site)),
        ["index", f"{scan.source or 'its source'} gives", "a runtime gives", "on"],
        list(_rows(site, len(scan.targets))),
        list(zip(site.advice, site.commands, strict=True)),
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
            yield [*(("", "") if at else (", ".join(indices), promised)), *pair]


def _index(tried: TriedIndex, site: SiteRecord) -> str:
    is_deeper = tried.depth not in (None, site.tried_depth)
    return f"{tried.index} at depth {tried.depth}" if is_deeper else str(tried.index)


def _sentences(site: SiteRecord) -> Iterator[str]:
    depth = "computed at run time" if site.depth is None else site.depth
    where = "".join(f", in {place}" for place in reversed(site.inside))
    yield f"It is {_FORMS[site.pattern]}{where}. Its depth is {depth}."
    origins = " and ".join(site.origins) or "constants and shapes"
    if site.in_range or site.status == "safe":
        held = "are always among its classes"
    elif site.indices:
        held = f"may be {site.indices}"
    else:
        held = f"may be any {site.index_dtype or 'value'}"
    yield f"Its indices come from {origins}, and {held}."
    if site.tried_depth and site.tried:
        yield f"It was tried at depth {site.tried_depth}."
    for runtime, failure in site.fails_on.items():
        yield f"{runtime} cannot load or run it, even with valid indices: {failure}"
    yield from site.notes
