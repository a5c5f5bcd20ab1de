"""Decides which sites of an ONNX model to mend and how, and writes it once it has been checked."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from onehot_suite.models.advice import IF_IT_FITS, assume_options
from onehot_suite.models.analysis.propagating import analyse
from onehot_suite.models.analysis.ranges import Ranges
from onehot_suite.models.findings import Finding, findings_of
from onehot_suite.models.fixing import checking, output
from onehot_suite.models.fixing.meaning import InsteadOfError, Meaning
from onehot_suite.models.fixing.model_check import ModelCheck
from onehot_suite.models.fixing.obstacles import why_not
from onehot_suite.models.fixing.outcome import Fix
from onehot_suite.models.fixing.rewriting import rewrite
from onehot_suite.models.formats import onnx_file
from onehot_suite.models.graph import Model, Tensor
from onehot_suite.models.narrowing import fitting
from onehot_suite.models.trying import Runtimes, try_on, unjudged
from onehot_suite.spec.contract import Contract
from onehot_suite.text import quoted

_CHOICES = {
    "raise": "raises an error that names the site",
    "off": "gives an all-off row",
    "wrap": "counts from the end, or else gives an all-off row",
    "clamp": "gives the nearest class",
}
_REPLACED = {"error": "gives an error", "nan": "gives NaN", "undefined": "promises nothing"}
"""The source's rules in whose place the choice stands."""


def fix_onnx(
    model: Model,
    fixed: Path,
    source: Contract,
    assumed: Mapping[Tensor, Ranges],
    runtimes: Runtimes,
    instead: InsteadOfError,
) -> Fix:
    facts = analyse(model, assumed)
    findings = findings_of(model, facts, source)
    results = try_on(runtimes, findings, model, facts, source, assumed)
    fix = Fix(results.targets, results.complete, unjudged(results))
    if not fix.ok:
        return fix

    needy = {each: _meaning(each, instead) for each in findings if _needs_mending(each)}
    left = {
        f: why for f, m in needy.items() if (why := why_not(f.site, model.opset, drops=m.drops))
    }
    meanings = {finding: meaning for finding, meaning in needy.items() if finding not in left}
    proto = onnx_file.load(model.path)
    rewrite(proto, {finding.site: meaning for finding, meaning in meanings.items()})
    content = proto.SerializeToString() if meanings else model.path.read_bytes()
    proper = [each for each in findings if not each.site.is_range_check]
    try:
        with output.pending(fixed, content, model.path, model.data_files) as pending:
            if meanings:
                sites = len(proper) - sum(each.site.matches_classes for each in meanings)
                whole = ModelCheck.of(model, [each.site for each in meanings], assumed)
                fix.checks += checking.check_form(pending, model, assumed, sites, len(left))
                for seen in checking.check_on(runtimes, pending, whole, meanings):
                    (fix.checks if seen.is_whole else fix.doubts).append(seen.line)
    except checking.CheckFailed as failure:
        return replace(fix, failure=str(failure), checks=[], doubts=[])

    fix.written = True
    fix.mended = [(f.record.node, _change(f, meanings[f], source.name)) for f in meanings]
    agreeing = [each for each in left if each.status == "agrees" and instead == "raise"]
    fix.checks += [f"Site {quoted(f.record.node)} is left as it is, and agrees." for f in agreeing]
    fix.left = [(f.record.node, why) for f, why in left.items() if f not in agreeing]
    fix.safe = sum(each not in needy for each in proper)
    fix.doubts += _doubts([each for each in proper if each not in left], [*needy], assumed)
    if meanings and not runtimes.targets:
        fix.doubts.append("It was not run, as no installed runtime reads ONNX.")
    return fix


def _needs_mending(finding: Finding) -> bool:
    if finding.site.is_range_check:
        return finding.is_broken
    return bool(finding.record.fails_on and finding.site.is_one_hot) or not finding.site.is_in_range


def _meaning(finding: Finding, instead: InsteadOfError) -> Meaning:
    has_no_order = finding.site.matches_classes and instead != "raise"
    return Meaning(finding.candidates.in_common, "off" if has_no_order else instead)


def _change(finding: Finding, meaning: Meaning, source: str) -> str:
    if finding.site.is_in_range:
        return f"Its indices were in range, but it failed on {', '.join(finding.record.fails_on)}."
    if not meaning.is_chosen:
        return f"Every index now gives what it gives in {source}."
    if finding.candidates.are_alike:
        rules = (meaning.rules.negative.rule, meaning.rules.out_of_range.rule)
        does = " or ".join(words for rule, words in _REPLACED.items() if rule in rules)
        where = f"An index for which {source} {does}"
    else:
        where = f"{finding.candidates.doubt} An index on which they differ, or give no result,"
    return f"{where} now {_CHOICES[meaning.instead]}. --instead-of-error has other choices."


def _doubts(
    findings: Sequence[Finding], mended: Sequence[Finding], assumed: Mapping[Tensor, Ranges]
) -> list[str]:
    """What no graph can mend, and what was left alone without having been tried in full."""
    doubts = [
        f"Site {quoted(finding.record.node)}: {note}"
        for finding in findings
        for note in finding.record.notes
        if finding not in mended or note in finding.narrowing.values()
    ]
    doubts += [
        f"Site {quoted(finding.record.node)}: {runtime} cannot run it, even on valid indices: {why}"
        for finding in findings
        for runtime, why in finding.record.fails_on.items()
        if not finding.site.is_one_hot
    ]
    if (held := fitting((each.fit for each in findings), assumed)) != assumed:
        options = shlex.join(assume_options(held))
        doubts.append(f"{IF_IT_FITS} {options}")
    return doubts
