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
