"""Checks a mended site by itself: its case is built as a model, mended in the same way, and run."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
import onnx

from onehot_suite.engine.model_runs import DidNotRun, ModelRunner, Refused
from onehot_suite.judge import oracle
from onehot_suite.judge.adapting import as_written
from onehot_suite.judge.comparison import identical
from onehot_suite.models.analysis.propagating import analyse
from onehot_suite.models.finding.finding import find_sites
from onehot_suite.models.fixing.meaning import Meaning
from onehot_suite.models.fixing.rewriting import rewrite
from onehot_suite.models.formats.onnx_graph import read_onnx
from onehot_suite.models.site_cases import Trial
from onehot_targets.call import Array, Call
from onehot_targets.frameworks.onnx.model import one_hot_model
from onehot_targets.operations import implied_one_hot, result_shapes


@dataclass(frozen=True, eq=False)
class SiteCheck:
    path: Path
    call: Call
    """Its indices are those that have a row, of which the first is 0."""
    classes: Array
    refused: list[int]

    @classmethod
    def write(cls, trial: Trial, meaning: Meaning, path: Path) -> Self:
        if trial.depth == 1:  # A constant of one element does not read as a range or an identity.
            trial = replace(trial, depth=2, outside=(*trial.outside, 2))
        outside = (index for index in trial.outside if isinstance(index, int))
        fates = {i: meaning.hot_class(i, trial.depth) for i in (*trial.valid, *outside)}
        kept = {index: hot for index, hot in fates.items() if hot != oracle.REFUSED}
        case = replace(trial, rank=trial.rank or 1).case("check", [*kept])
        call = as_written(case, meaning.rules.signature)
        path.write_bytes(one_hot_model(call))
        model, proto = read_onnx(path), onnx.load(path)
        rewrite(proto, dict.fromkeys(find_sites(model, analyse(model, {})), meaning))
        onnx.save(proto, path)
        classes = np.reshape(list(kept.values()), call.indices.shape)
        return cls(path, call, classes, [index for index in fates if index not in kept])

    def wrong_on(self, runner: ModelRunner) -> list[int]:
        """The indices whose rows are not as they should be."""
        wanted = oracle.Expectation("value", "", self.call, self.classes).output()
        [output] = runner.run(self.path, self.call.inputs, wanted.nbytes)
        if self.call.operation != "one_hot" and output.shape in result_shapes(self.call):
            output = implied_one_hot(self.call, output)
        right: Any = np.zeros(self.classes.shape, bool)
        if (output.shape, output.dtype) == (wanted.shape, wanted.dtype):
            right = identical(output, wanted).all(self.call.position)
        return list(map(int, self.call.indices[~right]))

    def let_through_by(self, runner: ModelRunner) -> Iterator[int]:
        """The indices that it does not refuse with an error. A crash is no refusal."""
        for index in self.refused:
            try:
                runner.run(self.path, self._inputs_with(index))
            except Refused:
                continue
            except DidNotRun:
                pass
            yield index

    def wrong_after_a_refusal_on(self, runner: ModelRunner) -> list[int]:
        """The refused call has another size if it can, as a runtime may keep that size."""
        if not self.refused:
            return []
        axes = range(self.call.indices.ndim)
        repeats = [2 if axis in self.call.dynamic_axes else 1 for axis in axes]
        with suppress(DidNotRun):
            runner.run(self.path, self._inputs_with(self.refused[0], repeats))
        try:
            return self.wrong_on(runner)
        except DidNotRun:
            return list(map(int, self.call.indices.flat))

    def _inputs_with(self, index: int, repeats: Sequence[int] = ()) -> list[Array]:
        indices = np.tile(self.call.indices, repeats)
        indices.flat[-1] = index
        return replace(self.call, indices=indices).inputs
