"""The words that the page uses, and the signs of its verdicts. docs/glossary.md has the same."""

WORDS = {
    "depth": "The number of classes. At depth 3 they are 0, 1 and 2, so class 2 is the last.",
    "hot": "An element of the output is hot if it has the on value, which by default is 1.",
    "all off": "A row that has the off value everywhere, which by default is a row of zeros.",
    "bad index": "An index that is not plainly a class, such as -1, the depth itself, 1.5 or NaN.",
    "operation": (
        "One-hot, or an embedding, a gather, a scatter or a loss. Each of those is judged by the "
        "one-hot that it implies, in which the class is the row that it used."
    ),
    "case": "One call of an operation, a short series of calls, or one data pipeline.",
    "sweep": (
        "Cases that the suite generates from a seed, to try sizes, types and layouts in "
        "combination. One that fails is shrunk to the smallest call that still fails."
    ),
    "target": "One way to run the operations, such as PyTorch run eagerly, or ONNX Runtime.",
    "ours": (
        "Marks a target that is this project's own one-hot: numpy, cpp, opencl or cpp-torch. "
        "NumPy itself has no one-hot."
    ),
    "contract": "What a framework promises, with the documentation or the test that says so.",
    "native": (
        "A call is native to a target that takes it as it is. The suite adapts any other, such as "
        "by converting its indices, unless the case forbids that."
    ),
    "outcome": "What happened when a target ran a case: a value, an error, a crash or a time-out.",
    "verdict": "The outcome, judged against the target's contract.",
    "failure": "A call in which a target broke its promise. An unexpected one fails the run.",
    "silent": "The answer is wrong, and no error is raised.",
    "deviation": (
        "The record of a known failure, with the calls and versions that show it. A known failure "
        "does not fail a run. On a case of your own, you must accept the deviation first."
    ),
    "cause": (
        "The one reason behind one or more deviations, which the report lists as a fault. It is a "
        "bug, a documented limit or a disputed reading."
    ),
    "bug": "A cause in a framework's own code for the operation, which breaks its promise.",
    "documented limit": "A cause that the framework itself states. It can still spoil a model.",
    "disputed reading": (
        "Any other cause: the promise can be read either way, the behaviour is meant, or the "
        "fault is not the operation's own."
    ),
    "site": "A place in a model that computes a one-hot, a lookup, a scatter or a loss.",
    "workload": "A call that the benchmark times.",
    "peer": "A framework or a runtime that this project's own one-hot is timed against.",
    "ceiling": (
        "The fastest plain fill of the output with one value, timed in turns with the targets. "
        "Any one-hot must write at least as much."
    ),
    "memory pool": "Freed memory that a library keeps for its next output.",
}

IMPLIED = (
    "An output is shown as the one-hot that it implies, which has a 1 at the row or class that "
    "each index used. The depth is the number of rows or classes."
)
NAN = "NaN also stands for any value that is not from the input, such as one read out of bounds."
"""The results do not tell the two apart."""

VERDICTS = {
    "pass": ("✓", "The target did what its contract promises."),
    "known": ("!", "The target broke a promise, in a way that is on record."),
    "fail": ("✗", "The target gave a wrong answer, or raised or declined where it should not."),
    "crash": ("C", "The target's process died."),
    "timeout": ("T", "The target gave no answer in time."),
    "unsupported": ("\N{EN DASH}", "The target does not offer this type or feature."),
    "undefined": ("?", "The contract promises nothing for this call."),
    "not run": ("·", "This case was not run on this target."),
}
