"""Which rules of a contract decide a call."""

from typing import Any

import numpy as np

from onehot_suite.judge import oracle
from onehot_suite.spec.contract import Contract, Rule
from onehot_suite.spec.numbers import is_float, widened
from onehot_targets.call import Call


def rules_for(call: Call, contract: Contract) -> dict[str, Rule[Any]]:
    """By their keys in a contract's file."""
    if call.output_shape and not oracle.declared_shape_fault(call):
        call = oracle.plain_form(call)
    indices, most = widened(call.indices), contract.signature.max_rank
    depth = oracle.inferred_depth(call.indices) if call.depth is None else call.depth
    wraps = contract.negative.rule == "wrap"
    outside = depth and np.any(~(indices < depth) | (wraps & (indices < -depth)))
    bearing = {
        "negative": np.any(indices < 0),
        "out_of_range": outside,
        "ignored_label": contract.ignored_label and np.any(indices == contract.ignored_label.rule),
        "float_indices": is_float(call.indices.dtype),
        "illegal_axis": not call.has_legal_axis,
        "zero_depth": depth == 0,
        "negative_depth": depth is not None and depth < 0,
        "nothing_to_infer": depth is None,
        "scalar": indices.ndim == 0,
        "empty": indices.size == 0,
        "past_max_rank": most is not None and indices.ndim > most,
        "column": indices.ndim > 1 and indices.shape[-1] == 1,
    }
    return {key: rule for key in bearing if bearing[key] and (rule := getattr(contract, key))}
