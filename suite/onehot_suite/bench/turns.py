"""Times targets in short turns, so that a change in the machine's speed meets them all alike."""

import math
import random
from collections.abc import Sequence

from onehot_suite.bench.contender import Contender, best_time

_FEWEST_ROUNDS, _MOST_ROUNDS = 2, 20
_SECONDS_FOR_A_FORM = 0.3


def take_turns(contenders: Sequence[Contender], series: int) -> None:
    """In each round, every form has one turn. A slow one sits out the later rounds."""
    forms = [(contender, form) for contender in contenders for form in contender.forms.values()]
    jitter = random.Random(series).uniform
    for number in range(_MOST_ROUNDS):
        # Close rivals go close together, but none always follows the same other.
        forms.sort(key=lambda each: math.log2(best_time(each[1])) + jitter(0, 2))
        for contender, form in forms:
            if number < _FEWEST_ROUNDS or sum(form.process.turns) < _SECONDS_FOR_A_FORM:
                contender.take_turn(form, series)
    for contender in contenders:
        contender.finish_series()
