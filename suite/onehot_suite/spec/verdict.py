"""The verdicts on a call, and the symptoms of one that fails."""

from typing import Literal

Verdict = Literal["pass", "fail", "crash", "timeout", "unsupported", "undefined"]
FAILURES = ("fail", "crash", "timeout")
Symptom = Literal[
    "extra-hot",
    "missing-hot",
    "moved-hot",
    "wrong-value",
    "wrong-shape",
    "wrong-dtype",
    "wrong-count",
    "wrong-graph",
    "accepted",
    "accepted-as-class",
    "error",
    "crash",
    "timeout",
    "changed-input",
    "overrun",
    "unwritten",
    "accident",
    "declined",
    "bad-status",
    "not-an-array",
    "shared-rows",
    "overwritten-result",
    "spoiled-result",
    "stale-result",
    "malformed-sparse",
    "wrong-announcement",
    "unmet-expect",
    "bad-expect",
    "suite-error",
]

SILENT = "silent wrong answer"
_LOUD: dict[str, tuple[Symptom, ...]] = {
    "memory corruption": ("overrun",),
    "crash": ("crash",),
    "hang": ("timeout",),
    "needless error": ("error", "accident", "declined", "bad-status"),
    "malformed result": (
        "malformed-sparse",
        "not-an-array",
        "shared-rows",
        "wrong-announcement",
        "wrong-graph",
    ),
}


def effect_of(symptom: Symptom) -> str:
    """What the caller sees of it."""
    return next((effect for effect, symptoms in _LOUD.items() if symptom in symptoms), SILENT)
