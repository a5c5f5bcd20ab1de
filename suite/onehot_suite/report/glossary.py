"""The words that the page uses, and the signs of its verdicts. docs/glossary.md has the same."""

WORDS = {
    "case": "One call of an operation, or one data pipeline that makes calls of one-hot.",
    "operation": (
        "One-hot, or an embedding, a gather, a scatter or a loss. Each of those is judged by the "
        "one-hot that it implies, in which the class is the row that it used."
    ),
    "target": "One way to run one-hot, such as PyTorch run eagerly, or ONNX Runtime.",
    "contract": "What a framework promises, with the documentation or the test that says so.",
    "outcome": "What happened when a target ran a case: a value, an error, a crash or a time-out.",
    "verdict": "The outcome, judged against the target's contract.",
    "failure": "A verdict that a target broke its promise. The report's faults are the failures.",
    "deviation": (
        "A failure that is on record, with the calls and versions that show it. It is marked as "
        "known, and does not fail a run. On a case of your own, you must accept it first."
    ),
    "cause": (
        "The one reason behind one or more deviations. It is a bug, a limit that the framework "
        "documents, or a disputed reading of a promise."
    ),
    "all off": "A row that has the off value everywhere, which by default is a row of zeros.",
    "native": (
        "A call that a target takes as it is. The suite adapts any other, unless the case says "
        "native."
    ),
    "silent": "The answer is wrong, and no error is raised.",
    "site": "A place in a model file that computes a one-hot.",
    "workload": "A call that the benchmark times.",
    "peer": "A framework or a runtime that this project's own one-hot is timed against.",
    "ceiling": (
        "The time to read the indices and fill the output with one value, which is the least that "
        "any one-hot must do."
    ),
}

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
