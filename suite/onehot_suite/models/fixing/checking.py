"""Everything that must hold of a fixed model before it is given to the user."""

import tempfile
import threading
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path

import onnx

from onehot_suite.models.advice import is_past_32_bits
from onehot_suite.models.analysis.propagating import analyse
from onehot_suite.models.analysis.ranges import Ranges
from onehot_suite.models.fixing.meaning import Meaning
from onehot_suite.models.fixing.model_check import ModelCheck, NotCompared
from onehot_suite.models.fixing.site_check import SiteCheck
from onehot_suite.models.formats.onnx_graph import read_onnx
from onehot_suite.models.graph import Model, Tensor
from onehot_suite.models.scanning import Finding
from onehot_suite.models.site_cases import Trial
from onehot_suite.models.sites import find_sites
from onehot_suite.runner.model_runs import DidNotRun, ModelRunner
from onehot_suite.runner.targets import ChosenTarget
from onehot_suite.text import quoted
from onehot_targets.cores import usable_cores


class CheckFailed(Exception):
    pass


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
    held = {new.inputs[tensor.name][0]: ranges for tensor, ranges in assumed.items()}
    found = find_sites(new, analyse(new, held))
    unproved = [site for site in found if not site.is_in_range]
    if len(found) < sites:
        raise CheckFailed("a mended site is no longer a one-hot")
    if len(unproved) > left:
        raise CheckFailed(f"site {quoted(unproved[0].node.name)} cannot be proved safe")
    yield "It is proved that a label out of range is now handled before it reaches a one-hot."


def check_on(
    runtimes: Sequence[ChosenTarget],
    fixed: Path,
    whole: ModelCheck,
    meanings: Mapping[Finding, Meaning],
    timeout: float,
) -> list[str]:
    if not runtimes:
        return ["It was not run, as no installed runtime reads ONNX."]
    trials: dict[Trial, tuple[str, Meaning]] = {}
    for finding, meaning in meanings.items():
        if finding.trial:
            trials.setdefault(finding.trial, (finding.record.node, meaning))
    cancel = threading.Event()
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(len(usable_cores())) as pool:
        sites = [
            (name, SiteCheck.write(trial, meaning, Path(folder, f"{number}.onnx")))
            for number, (trial, (name, meaning)) in enumerate(trials.items())
        ]
        runners = [ModelRunner(target, timeout, cancel) for target in runtimes]
        try:
            lines = list(pool.map(partial(_check_one, fixed, whole, sites), runners))
        finally:
            cancel.set()
    untried = [quoted(finding.record.node) for finding in meanings if not finding.trial]
    return lines + [f"Site {name} could not be run by itself." for name in untried]


def _check_one(
    fixed: Path, whole: ModelCheck, sites: Sequence[tuple[str, SiteCheck]], runner: ModelRunner
) -> str:
    with closing(runner):
        too_large: set[int] = set()
        for name, site in sites:
            try:
                wrong = site.wrong_on(runner)
            except DidNotRun as failure:
                cause = f"{runner.name} cannot run site {quoted(name)}: {failure}"
                raise CheckFailed(cause) from None
            if within := [index for index in wrong if not is_past_32_bits(index)]:
                raise CheckFailed(f"on {runner.name}, site {quoted(name)} is wrong for {within}")
            too_large.update(wrong)
        line = f"On {runner.name}, each site gives what it should"
        # A runtime that computes in 32 bits cuts such an index before any node sees it.
        line += f", except past 32 bits, as for {min(too_large, key=abs)}." if too_large else "."
        line = line if sites else f"On {runner.name}, no site could be run by itself."
        try:
            if difference := whole.difference(fixed, runner):
                raise CheckFailed(f"on {runner.name}, {difference}")
        except NotCompared as reason:
            return f"{line} The whole model was not compared, as {reason}."
        return f"{line} The whole model gives the original's outputs on valid indices."


def _checker_fault(path: Path) -> str | None:
    try:
        onnx.checker.check_model(path)
    except onnx.checker.ValidationError as error:
        return str(error).partition("\n")[0]
    return None
