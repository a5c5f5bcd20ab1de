"""Ways round the differences in what a negative label means. The tests run each on real targets."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Remedy:
    aim: str
    code: str


_WIDEN = "labels = labels.astype(np.int64)  # A narrow type may not hold the depth.\n"
ALL_OFF = Remedy(
    "To get an all-off row on any target, give negative labels a spare class and drop it:",
    f"{_WIDEN}hot = one_hot(np.where(labels < 0, depth, labels), depth + 1)[..., :depth]",
)
FROM_THE_END = Remedy(
    "To count from the end on any target, add the depth yourself:",
    f"{_WIDEN}hot = one_hot(np.where(labels < 0, labels + depth, labels), depth)",
)
REFUSE = Remedy(
    "To keep the error, check before the call (an exported model drops such checks):",
    'if (labels < 0).any(): raise ValueError("negative label")\nhot = one_hot(labels, depth)',
)
_INSIDE = "To get an all-off row inside the model, through every exporter, compare with a range:"
IN_MODEL = {
    "torch": Remedy(_INSIDE, "hot = (labels.long()[..., None] == torch.arange(depth)).long()"),
    "tensorflow": Remedy(
        _INSIDE,
        "classes = tf.range(depth, dtype=tf.int64)\n"
        "hot = tf.cast(tf.cast(labels, tf.int64)[..., None] == classes, tf.float32)",
    ),
}


def remedies(before: set[str], exported_from: str | None) -> list[Remedy]:
    """`before` holds what negative labels gave on the first target."""
    found = []
    if any(fate.startswith("class") for fate in before):
        found.append(FROM_THE_END)
    else:
        found += [REFUSE] * ("error" in before)
        found.append(IN_MODEL.get(exported_from or "", ALL_OFF))
    return found
