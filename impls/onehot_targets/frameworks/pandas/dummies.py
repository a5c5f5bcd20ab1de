"""`get_dummies`, on a categorical column."""

import pandas as pd

from onehot_targets.call import Array, Call
from onehot_targets.column import count_categories
from onehot_targets.interface import Target, stage


class Dummies(Target):
    def one_hot(self, call: Call) -> Array:
        depth = count_categories(call)
        with stage("run"):
            column = pd.Series(pd.Categorical(call.indices, categories=pd.RangeIndex(depth)))
            return pd.get_dummies(column, dtype=None if call.defaults else call.dtype).to_numpy()
