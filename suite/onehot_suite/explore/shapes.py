"""The shape of a generated call's indices."""

import math
import random

from onehot_suite.explore.factors import KIB, MIB, Row

_MOST_INDICES = ((16 * MIB, 2**21), (MIB, 2**19))
"""From each size up. An index takes longer to judge than a byte, so short rows give less output."""
_MOST_INDICES_IF_SMALL = (2**17, 2**13, 2**13)
_MANY_INDICES = (1100, 1100, 4200)
"""Most fast paths wait for a thousand or a few."""
_FREE_BYTES = 256 * KIB
"""An output may be this large, whatever its level, so that its shape can be as its levels say."""


def near(power: int, offset: int | str, rng: random.Random) -> int:
    """Beside a power of two, or anywhere between it and the next."""
    return rng.randrange(power + 1, 2 * power) if isinstance(offset, str) else power + offset


def shape_for(row: Row, position: int, depth: int, width: int, rng: random.Random) -> list[int]:
    """The inner size is that of all the axes after the classes, or else that of the last axis."""
    rank, sizes, row_bytes = row["rank"], row["size"], depth * width
    size = sizes.start * (sizes.stop / sizes.start) ** rng.random()
    most = next((n for least, n in _MOST_INDICES if size >= least), None)
    wanted = min(math.ceil(size / row_bytes), most or rng.choice(_MOST_INDICES_IF_SMALL))
    if size >= 64 * KIB:
        wanted = max(wanted, min(many := rng.choice(_MANY_INDICES), many * KIB // row_bytes))
    room = max(wanted, _FREE_BYTES // row_bytes, 2)
    if row["inner"] == "depth":  # Axes of one size can be mixed up, and the shape is still right.
        side = depth if depth**rank <= room else math.ceil(wanted ** (1 / max(rank, 1)))
        fits = side == depth or side**rank < 2 * wanted
        return [side] * rank if fits else _spread(wanted, rank, rng)
    if row["inner"] == "most":
        power = max(wanted // rng.choice((1, 2, 3)), 2)
        power, step = (power + -power % 64, 32) if power > 64 else (power, 2)
        inner = power - step + near(step, row["inner_offset"], rng)
    else:
        power = min(2 ** row["inner"], 2 ** (room.bit_length() - 1))
        inner = near(power, row["inner_offset"], rng)
    if rank < 2:
        return [max(inner, wanted + -wanted % power + inner - power)][:rank]
    inner_axes = rank - position if 0 < position < rank else 1
    at_least = min(rng.randint(1, 2 ** (rank - inner_axes) + 1), room // inner)
    outer = max(math.ceil(wanted / inner), at_least)
    return _spread(outer, rank - inner_axes, rng) + _factorised(inner, inner_axes, rng)


def _spread(count: int, axes: int, rng: random.Random) -> list[int]:
    """Sizes whose product is `count`, or a little more."""
    shares = sorted(rng.random() for _ in range(axes))
    sizes = [round(count ** (share / sum(shares))) for share in shares[:-1]]
    sizes.append(math.ceil(count / math.prod(sizes)))
    return rng.sample(sizes, axes)


def _factorised(count: int, axes: int, rng: random.Random) -> list[int]:
    sizes = []
    for _ in range(axes - 1):
        divisors = [n for n in range(2, math.isqrt(count) + 1) if count % n == 0]
        sizes.append(rng.choice(divisors or [1]))
        count //= sizes[-1]
    return rng.sample([*sizes, count], axes)
