"""A user's function that is written for TensorFlow's tensors."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import tensorflow as tf

from onehot_targets.call import Call
from onehot_targets.user.function import ARRAYS, UserFunction, natively_ordered


class TensorFunction(UserFunction):
    @contextmanager
    def arguments(self, call: Call) -> Iterator[dict[str, Any]]:
        with super().arguments(call) as arguments:
            for name in ARRAYS & arguments.keys():
                # A tensor may share an array's memory, and must never change.
                arguments[name] = tf.constant(
                    np.array(natively_ordered(np.asarray(arguments[name])))
                )
            yield arguments | {"dtype": arguments["on_value"].dtype}
