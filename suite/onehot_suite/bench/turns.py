"""Times targets in short turns, so that a change in the machine's speed meets them all alike."""

import math
import random
from collections.abc import Sequence

from onehot_suite.bench.contender import Contender, best_time
from onehot_targets.call import Call

_FEWEST_ROUNDS, _MOST_ROUNDS = 4, 20
_BYTES_FOR_ALL_ROUNDS = 2**29


def take_turns(contenders: Sequence[Contender], call: Call, series: int) -> None:
    """In each round, every form has one turn. A large output gets fewer rounds."""
    affordable = _BYTES_FOR_ALL_ROUNDS // max(math.prod(call.shape) * call.dtype.itemsize, 1)
    forms = [(contender, form) for contender in contenders for form in contender.forms.values()]
    jitter = random.Random(series).uniform
    for _ in range(min(max(affordable, _FEWEST_ROUNDS), _MOST_ROUNDS)):
        # Close rivals go close together, but none always follows the same other.
        forms.sort(key=lambda each: math.log2(best_time(each[1])) + jitter(0, 2))
        for contender, form in forms:
            contender.take_turn(form, series)
    for contender in contenders:
        contender.finish_series()
