"""Workarounds for what a negative label means. The tests run each on real targets."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Workaround:
    aim: str
    code: str


_WIDEN = "labels = labels.astype(np.int64)  # A narrow type may not hold the depth.\n"
ALL_OFF = Workaround(
    "To get an all-off row on any target, give negative labels a spare class and drop it:",
    f"{_WIDEN}hot = one_hot(np.where(labels < 0, depth, labels), depth + 1)[..., :depth]",
)
FROM_THE_END = Workaround(
    "To count from the end on any target, add the depth yourself:",
    f"{_WIDEN}hot = one_hot(np.where(labels < 0, labels + depth, labels), depth)",
)
REFUSE = Workaround(
    "To keep the error, check the labels outside the model, as an export drops checks inside it:",
    'if (labels < 0).any(): raise ValueError("negative label")\nhot = one_hot(labels, depth)',
)
_INSIDE = "To get an all-off row inside the model, through every exporter, compare with a range:"


def workarounds(before: set[str], in_model: str) -> list[Workaround]:
    """`before` holds what negative labels gave on the first target.

    `in_model` is the code that gives an all-off row inside a model, if the second is an exporter.
    """
    if any(fate.startswith("class") for fate in before):
        return [FROM_THE_END]
    all_off = Workaround(_INSIDE, in_model) if in_model else ALL_OFF
    return [REFUSE, all_off] if "error" in before else [all_off]
