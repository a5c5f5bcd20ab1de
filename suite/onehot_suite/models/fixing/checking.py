"""Everything that must hold of a fixed model before it is given to the user."""

import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import onnx

from onehot_suite.engine.model_runs import DidNotRun, ModelRunner
from onehot_suite.models.advice import is_past_32_bits
from onehot_suite.models.analysis.propagating import analyse
from onehot_suite.models.analysis.ranges import Ranges
from onehot_suite.models.finding.finding import find_sites
from onehot_suite.models.findings import Finding
from onehot_suite.models.fixing.meaning import Meaning
from onehot_suite.models.fixing.model_check import Differs, ModelCheck, NotCompared
from onehot_suite.models.fixing.site_check import SiteCheck
from onehot_suite.models.formats.onnx_graph import read_onnx
from onehot_suite.models.graph import Model, Tensor
from onehot_suite.models.site_cases import Trial
from onehot_suite.models.trying import Runtimes
from onehot_suite.text import quoted


class CheckFailed(Exception):
    pass


@dataclass(frozen=True)
class Seen:
    """On one runtime."""

    line: str
    is_whole: bool = True
    """Every check could be made."""
    refuses: bool = True


def check_form(
    fixed: Path, model: Model, assumed: Mapping[Tensor, Ranges], sites: int, left: int
) -> Iterator[str]:
    """It must have `sites`, of which `left` may be out of range. Gives a line for each check."""
    if not (fault := _checker_fault(fixed)):
        yield "It passes the ONNX checker."
    elif _checker_fault(model.path):
        yield f"The ONNX checker refuses the original too: {fault}"
    else:
        raise CheckFailed(f"the ONNX checker refuses it: {fault}")
    new = read_onnx(fixed)
    held = {new.named(tensor.name)[0]: ranges for tensor, ranges in assumed.items()}
    found = [site for site in find_sites(new, analyse(new, held)) if not site.is_range_check]
    unproved = [site for site in found if not site.is_in_range]
    if len(found) < sites:
        raise CheckFailed("a fixed site is no longer found")
    if len(unproved) > left:
        raise CheckFailed(f"site {quoted(unproved[0].node.name)} cannot be proved safe")
    yield "It is proved that an index out of range is now handled before it reaches a site."


def check_on(
    runtimes: Runtimes, fixed: Path, whole: ModelCheck, meanings: Mapping[Finding, Meaning]
) -> list[Seen]:
    trials: dict[tuple[Trial, str, str], tuple[Finding, Meaning]] = {}
    for finding, meaning in meanings.items():
        for trial in finding.cases:
            trials.setdefault((trial, meaning.negative, meaning.beyond), (finding, meaning))
    with tempfile.TemporaryDirectory() as folder:
        sites = [
            (finding, SiteCheck.write(trial, meaning, Path(folder, f"{number}.onnx")))
            for number, ((trial, *_), (finding, meaning)) in enumerate(trials.items())
        ]
        seen = runtimes.each(partial(_check, fixed, whole, sites))
    if lenient := [name for name, each in seen.items() if not each.refuses]:
        others = [f"--on {name}" for name in seen if name not in lenient]
        fewer = f", or name only the runtimes that can, with {' '.join(others)}" if others else ""
        raise CheckFailed(
            f"{', '.join(lenient)} cannot be made to refuse an index that is out of range. Choose "
            f"what such an index gives, with --instead-of-error off, wrap or clamp{fewer}."
        )
    if any(each.is_whole for each in seen.values()):  # Of all that are installed, one will do.
        seen |= {t.name: Seen(seen[t.name].line) for t in runtimes.targets if not t.named}
    untried = [quoted(finding.record.node) for finding in meanings if not finding.cases]
    return [
        *seen.values(),
        *(Seen(f"Site {n} could not be run by itself.", False) for n in untried),
    ]


def _check(
    fixed: Path, whole: ModelCheck, sites: Sequence[tuple[Finding, SiteCheck]], runner: ModelRunner
) -> Seen:
    for finding, site in sites:
        if runner.name in finding.record.fails_on and not finding.site.is_one_hot:
            continue  # The operator stays, so that is reported and cannot be mended.
        name, is_cut = quoted(finding.record.node), runner.name in finding.record.narrowed_on

        def counts(index: int, is_cut: bool = is_cut) -> bool:
            """That a runtime cuts its input is reported once, and no graph can mend it."""
            return not (is_cut and is_past_32_bits(index))

        try:
            if wrong := list(filter(counts, site.wrong_on(runner))):
                raise CheckFailed(f"on {runner.name}, site {name} is wrong for {wrong}")
        except DidNotRun as failure:
            if not site.refused:
                raise CheckFailed(f"{runner.name} cannot run site {name}: {failure}") from None
            return Seen("", refuses=False)
        if any(map(counts, site.let_through_by(runner))):
            return Seen("", refuses=False)
        if wrong := list(filter(counts, site.wrong_after_a_refusal_on(runner))):
            raise CheckFailed(f"on {runner.name}, site {name} is wrong for {wrong} after a refusal")
    line = f"On {runner.name}, each site that was run by itself gives what it should."
    try:
        return Seen(f"{line} {whole.compare(fixed, runner)}")
    except Differs as difference:
        raise CheckFailed(f"on {runner.name}, {difference}") from None
    except (NotCompared, DidNotRun) as reason:
        return Seen(f"{line} The whole model was not compared, as {reason}.", is_whole=False)


def _checker_fault(path: Path) -> str | None:
    try:
        onnx.checker.check_model(path)
    except onnx.checker.ValidationError as error:
        return str(error).partition("\n")[0]
    return None
