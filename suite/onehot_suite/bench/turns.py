"""Times targets in short turns, so that a change in the machine's speed meets them all alike."""

import math
import random
from collections.abc import Sequence

from onehot_suite.bench.contender import Contender
from onehot_targets.call import Call

_FEWEST_ROUNDS, _MOST_ROUNDS = 3, 12
_BYTES_FOR_ALL_ROUNDS = 2**29


def take_turns(contenders: Sequence[Contender], call: Call, series: int) -> None:
    """In each round, every form has one turn. A large output gets fewer rounds."""
    affordable = _BYTES_FOR_ALL_ROUNDS // max(math.prod(call.shape) * call.dtype.itemsize, 1)
    forms = [(contender, number) for contender in contenders for number in contender.forms]
    order = random.Random(series)
    for _ in range(min(max(affordable, _FEWEST_ROUNDS), _MOST_ROUNDS)):
        order.shuffle(forms)  # So that none always follows the same other.
        for contender, number in forms:
            contender.take_turn(number, series)
    for contender in contenders:
        contender.finish_series()
