"""Covering arrays. Those of PyPI take seconds for a sweep, or leave combinations out."""

import itertools
import random
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np


def covering_array(
    factors: Mapping[str, Sequence[Any]], strength: int, rng: random.Random
) -> Iterator[dict[str, Any]]:
    """Rows of a level for each factor, in which any `strength` levels meet at least once.

    Each row starts from a combination that is still missing, and greedily takes in the most others.
    """
    levels = [(name, level) for name, its in factors.items() for level in its]
    counts = np.array([len(its) for its in factors.values()])
    factor = np.repeat(np.arange(counts.size), counts)
    stream = np.random.RandomState(rng.getrandbits(32))  # It is the same in every NumPy.

    missing = np.ones([factor.size] * strength, bool)
    for one, other in itertools.combinations(np.ix_(*[factor] * strength), 2):
        missing &= one != other
    starts = np.argwhere(missing)
    starts = starts[(np.diff(starts) > 0).all(axis=1)]
    # Those of the factors with the most levels come first, as they set the number of rows.
    order = np.argsort(-counts[factor[starts]].prod(axis=1) - stream.random_sample(len(starts)))

    for row in starts[order].tolist():
        if not missing[tuple(row)]:
            continue
        chance = stream.random_sample(factor.size)
        chance[np.isin(factor, factor[row])] = -np.inf
        while len(row) < counts.size:
            gains = missing[np.ix_(*[row] * (strength - 1))].reshape(-1, factor.size).sum(axis=0)
            row.append(best := int((gains + chance).argmax()))
            chance[factor == factor[best]] = -np.inf
        missing[np.ix_(*[row] * strength)] = False
        yield dict(levels[each] for each in sorted(row))
