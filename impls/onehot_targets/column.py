"""A call as a column of a data frame, whose encoder takes a list of categories for a depth."""

from onehot_targets.call import Call
from onehot_targets.interface import Unsupported

_MAX_CATEGORIES = 2**24


def count_categories(call: Call) -> int:
    assert call.depth is not None
    if call.indices.ndim != 1:
        raise Unsupported("a column has one dimension")
    if not 0 <= call.depth <= _MAX_CATEGORIES:
        raise Unsupported("no list of categories can stand for this depth")
    return call.depth
