"""What a scan says of a model's inputs, in plain sentences."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from onehot_suite.stored.scan import InputRecord, LengthRecord, Scan, SiteRecord, TriedIndex
from onehot_suite.text import in_words, one_line, quoted

_DOINGS = {
    "an error": ("raises", "raise"),
    "a crash": ("crashes", "crash"),
    "a timeout": ("hangs", "hang"),
    "no promise": ("promises nothing", "promise nothing"),
    "the same result": ("gives the same", "give the same"),
}
_NAMES_SHOWN, _ANY_LENGTH = 4, 2**31 - 1

Tried = tuple[SiteRecord, TriedIndex]


def input_paragraphs(scan: Scan) -> list[str]:
    """The worst first. Inputs for which the same reasons hold share a paragraph."""
    sites_of: dict[str, list[SiteRecord]] = {}
    for site in scan.sites:
        for name in site.inputs:
            sites_of.setdefault(name, []).append(site)
    limited = (each for each in scan.lengths if each.longest != _ANY_LENGTH)
    records: list[InputRecord] = [*scan.inputs, *limited]
    order = ("differs", "unknown", "agrees", "safe")
    by_reasons: dict[str, dict[str, list[str]]] = {}
    shared = [each for each in scan.lengths if 0 <= _highest(each) < (each.longest or 0)]
    total = sum(map(_highest, shared))
    is_sum = len(shared) > 1 and all(each.longest == total for each in shared)
    for record in sorted(records, key=lambda each: order.index(each.status)):
        sites = sites_of.get(record.name, [])
        names, rule = [record.name], _rule(record, sites)
        reasons = [*_reasons(record, sites, scan)]
        if is_sum and record in shared:
            rule = f"must add up to at most {total}"
        elif isinstance(record, LengthRecord):
            names = [record.input, *record.alike]
        reasons += [_division(shared)] if shared[1:] and record in shared else []
        rules = by_reasons.setdefault(" ".join(dict.fromkeys(reasons)), {})
        rules[rule] = list(dict.fromkeys([*rules.get(rule, ()), *map(_name, names)]))
    return [f"{_rules(rules)}. {reasons}".strip() for reasons, rules in by_reasons.items()]


def _name(name: str) -> str:
    """A plain word would read as part of the sentence."""
    return quoted(name) if name.isalpha() else one_line(name)


def _highest(length: LengthRecord) -> int:
    """Together with the other lengths."""
    return int(re.split(r"\.\.|,", length.valid or "")[-1] or -1)


def _division(shared: Sequence[LengthRecord]) -> str:
    parts = _listed([f"{each.valid} for {one_line(each.name)}" for each in shared])
    return f"One way to share the limit is {parts}. For another, assume one of them."


def _rules(rules: Mapping[str, list[str]]) -> str:
    clauses = [f"{_listed(names)} {rule}" for rule, names in rules.items()]
    return ", and ".join(filter(None, (", ".join(clauses[:-1]), clauses[-1])))


def _listed(names: Sequence[str]) -> str:
    more = len(names) - _NAMES_SHOWN
    return in_words([*names[:_NAMES_SHOWN], f"{more} more"] if more > 1 else names)


def _rule(record: InputRecord, sites: Sequence[SiteRecord]) -> str:
    """Each suits one name and several."""
    if isinstance(record, LengthRecord):
        if record.longest is None:
            return f"may be too long on axis {record.axis}"
        is_shared = _highest(record) < record.longest
        proviso = " if the other lengths are at their shortest" if is_shared else ""
        return f"may be at most {record.longest} long on axis {record.axis}{proviso}"
    if all(site.in_range for site in sites):
        if not any(site.inexact_on for site in sites):
            return "can give only valid indices"
        return f"must be in {record.valid}" if record.valid else "may give a wrong index"
    must = "should" if record.status == "agrees" else "must"
    if record.valid is not None:
        return f"{must} be in {record.valid}"
    if all(site.categories for site in sites):
        return f"{must} be among the known categories"
    if not all(site.checked for site in sites):
        return "may go to an operator that was not checked"
    if any(site.depth is None and site.is_direct for site in sites):
        return f"{must} be at least 0, and less than a depth that is known only at run time"
    return "may give an index out of range, and no range is proved safe"


def _reasons(record: InputRecord, sites: Sequence[SiteRecord], scan: Scan) -> Iterator[str]:
    tried = [(site, each) for site in sites if not site.in_range for each in site.tried]
    tried.sort(key=lambda pair: (_side(pair), _distance(pair)))
    for side, on_side in groupby(tried, _side):
        yield from _on_one_side(record, side, list(on_side), scan, sites)
    for site in sites:
        if site.in_range and site.witness_shows and not (site.fails_on or site.inexact_on):
            yield site.witness_shows
    causes = (note for site in sites for note in site.inexact_on.values() if note in site.notes)
    if not isinstance(record, LengthRecord) and (cause := next(causes, None)):
        yield cause


def _side(pair: Tried) -> int:
    """0 below the classes, 1 above them, and 2 elsewhere, as for a fraction."""
    site, tried = pair
    is_ordered = isinstance(tried.index, int) and site.pattern != "OneHotEncoder"
    return int(tried.index >= 0) if is_ordered else 2


def _distance(pair: Tried) -> int:
    return abs(pair[1].index) if isinstance(pair[1].index, int) else 0


def _on_one_side(
    record: InputRecord, side: int, tried: list[Tried], scan: Scan, sites: Sequence[SiteRecord]
) -> Iterator[str]:
    """For each runtime, the nearest index on which it differs. If none does, the nearest of all."""
    is_asked = not any(each.case for _, each in tried)  # Or else a contract's words are left.
    source = "the source" if is_asked else scan.source
    first: dict[str, Tried] = {}
    for site, each in tried:
        for runtime in each.differs_on:
            if not (runtime in site.narrowed_on and _distance((site, each)) >= 2**32):
                first.setdefault(runtime, (site, each))
    if side == 2 and not (first or tried[0][0].pattern == "OneHotEncoder"):
        return
    answers = first or dict.fromkeys(tried[0][1].gave, tried[0])
    is_alone = sum(not site.in_range for site in sites) == 1
    for key in dict.fromkeys((site.node, each.promised) for site, each in answers.values()):
        shown = {n: (s, each) for n, (s, each) in answers.items() if (s.node, each.promised) == key}
        promised = key[1]
        site, nearest = next(iter(shown.values()))
        doings: dict[tuple[str, str], list[str]] = {}
        if source:
            doings[_doing(promised, site, is_wrong=False)] = [source]
        for name, (its_site, each) in shown.items():
            doing = _doing(each.gave[name], its_site, is_wrong=name in each.differs_on)
            doings.setdefault(doing, []).append(name)
        clauses = [f"{_listed(names)} {doing[len(names) > 1]}" for doing, names in doings.items()]
        is_nearest = promised == tried[0][1].promised and _distance((site, nearest)) < 2**32
        lead = _lead(record, side, site, None if is_nearest else nearest.index, is_alone=is_alone)
        if first and clauses[1:] and source:
            yield f"{lead}, {clauses[0]}, but {in_words(clauses[1:])}."
        elif clauses:
            yield f"{lead}, {in_words(clauses)}."
    silent = [name for name, (_, each) in answers.items() if each.gave[name] != "an error"]
    said = [site for site, _ in answers.values()]
    others = (each for site, each in tried if site not in said and _distance((site, each)) < 2**32)
    near = (each for each in others if each.index in {t.index for _, t in answers.values()})
    if any(each.gave.get(name) == "an error" for each in near for name in silent):
        yield "Another site refuses that index, so the whole model may raise."


def _lead(
    record: InputRecord, side: int, site: SiteRecord, index: object, *, is_alone: bool
) -> str:
    """It names the site, unless the input goes there alone and as it is."""
    if is_alone and index is None:
        if side == 2:
            return "With any other value"
        if isinstance(record, LengthRecord) and side:
            return "Past that"
        if site.is_direct and record.valid and not isinstance(record, LengthRecord):
            return ("Below that", "Above it")[side]
    kind = ("a negative index", "too large an index", "another value")[side]
    where = "Outside that, where" if record.valid else "Where"
    return (
        f"{where} site {quoted(site.node)} gets {kind if index is None else f'the index {index}'}"
    )


def _doing(answer: str, site: SiteRecord, *, is_wrong: bool) -> tuple[str, str]:
    """What one does that gives this answer, and what several do."""
    if len(choices := answer.split(" or ")) > 1:
        either = " or ".join(_doing(each, site, is_wrong=False)[1] for each in choices)
        return f"may {either}", f"may {either}"
    if answer in _DOINGS:
        return _DOINGS[answer]
    verb, what = "give", answer
    if answer.startswith("class "):
        noun = "class" if site.one_hot or "Loss" in site.pattern else "row"
        verb, what = "take", f"another {noun}" if is_wrong else f"a valid {noun}"
    elif answer == "all off" and site.pattern.startswith("Scatter"):
        verb, what = "drop", "the update"
    elif answer == "all off":
        verb, what = ("ignore", "the label") if "Loss" in site.pattern else ("give", "zeros")
    elif answer == "a result":
        verb, what = "accept", "it"
    elif answer == "NaN" and is_wrong:
        what = "NaN or garbage values"
    how = "silently " if is_wrong else ""
    return f"{how}{verb}s {what}", f"{how}{verb} {what}"
