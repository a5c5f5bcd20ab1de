"""`OneHotEncoder`, on a table of one column. Its output is sparse, as it is by default."""

from typing import Any

import numpy as np
from sklearn.preprocessing import OneHotEncoder

from onehot_targets.call import Call
from onehot_targets.column import count_categories
from onehot_targets.interface import Sparse, Target, stage


class Encoder(Target):
    def one_hot(self, call: Call) -> Any:
        depth = count_categories(call)
        options = {} if call.defaults else {"dtype": call.dtype}
        with stage("run"):
            encoder = OneHotEncoder(categories=[np.arange(depth)], **options)
            hot = encoder.fit_transform(call.indices[:, None]).tocoo()
        return Sparse(np.stack([hot.row, hot.col], 1), hot.data, hot.shape)
