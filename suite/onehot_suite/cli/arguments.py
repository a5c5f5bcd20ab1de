"""The command line. It imports nothing heavy, so that `--help` answers at once."""

import argparse
import math
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

_TARGET = """a name from `onehot-suite targets`, file.py:function, package.module:function or
library.so:symbol; add ==VERSION for another release of a framework, and @CONTRACT to judge it by
another's rules. Repeat for more (default: all that are installed)"""
_EXIT = """exit status: 0 all passed; 1 an unexpected verdict, a regression, a difference or a
finding; 2 bad usage or input; 3 a target could not start; 4 the suite itself failed; 130
interrupted"""

_KEYWORDS = {"target": "targets", "files": "cases", "k": "select", "output": "fixed"}
"""Where a public function has another name for a flag."""
_OPERATIONS = "one_hot, embedding, index, take_along_axis, scatter, index_add or cross_entropy"
_NEGATIVE = re.compile(r"-[\d.]|-inf")
_CASE_HELP = {
    "indices": "a number, nested lists such as '[0, -1]', or a .npy file",
    "depth": "the number of classes, or of a table's rows (default for one_hot: inferred)",
    "operation": f"{_OPERATIONS} (default: one_hot)",
    "axis": "where the classes go in the output (default: -1)",
    "on_value": "the value at the index's class (default: 1)",
    "off_value": "the value everywhere else (default: 0)",
    "dtype": "the output's type (default: the target's own, or float32 if on or off is given)",
    "index_dtype": "the type of the indices (default: int64, or float32 if any is a float)",
    "tags": "words for -k to match",
    "question": "a title, under which a report features the case",
    "site": "the operator that an ONNX or TFLite runtime uses, such as '{pattern: Gather}'",
    "contract": "limit --expect to the targets that are judged by this contract",
}
"""For the fields of a case whose own description does not suit a flag."""


def positive_number(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise ValueError(text)
    return float(text)


def positive_integer(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


_SHARED: dict[str, dict[str, Any]] = {
    "files": {
        "nargs": "*",
        "type": Path,
        "metavar": "FILE_OR_FOLDER",
        "help": "YAML or JSON files (default: the shipped ones)",
    },
    "--target": {"action": "append", "default": [], "metavar": "T", "help": _TARGET},
    "--on": {
        "action": "append",
        "default": [],
        "metavar": "TARGET",
        "help": "a runtime to try the model on, such as onnxruntime or onnxruntime==1.26.0. Repeat "
        "for more (default: all that are installed and read the format)",
    },
    "--assume": {
        "action": "append",
        "default": [],
        "metavar": "INPUT=RANGES",
        "help": "the values that an input holds, such as labels=0..149,-100. Repeat for more",
    },
    "--python": {
        "type": Path,
        "metavar": "PATH",
        "help": "run every target with this Python, whose environment is left as it is",
    },
    "-k": {
        "metavar": "EXPR",
        "help": 'pick by id and tag, as in pytest: "mnn and not axis". id=ID picks one case alone',
    },
    "--operation": {
        "metavar": "NAME",
        "help": f"test only this operation, which a function of yours must then compute: "
        f"{_OPERATIONS}",
    },
    "--no-deviations": {
        "action": "store_false",
        "dest": "deviations",
        "help": "let known failures fail the run",
    },
    "--full": {
        "action": "store_true",
        "help": "give slow targets every case, and not just those tagged core. With `run`, also "
        "give frameworks the generated cases",
    },
    "--timeout": {
        "type": positive_number,
        "default": 60.0,
        "metavar": "S",
        "help": "seconds allowed for one call (default: 60)",
    },
    "--device": {
        "choices": ("cpu", "gpu"),
        "default": "cpu",
        "help": "where torch and JAX run (default: cpu)",
    },
    "--arrays": {
        "choices": ("numpy", "torch", "tensorflow", "jax"),
        "default": "numpy",
        "help": "the kind of array that your own Python function is given (default: numpy)",
    },
    "--seed": {
        "type": int,
        "default": 0,
        "metavar": "N",
        "help": "the seed of the generated cases (default: 0)",
    },
    "--out": {
        "type": Path,
        "default": Path("onehot-results"),
        "metavar": "DIR",
        "help": "the folder for the results (default: onehot-results)",
    },
}


def parse(argv: Sequence[str] | None) -> argparse.Namespace:
    words = list(sys.argv[1:] if argv is None else argv)
    is_probe = words[:1] == ["probe"]
    parser = _parser(with_case_flags=is_probe)
    arguments, rest = parser.parse_known_args(
        _with_negatives_attached(words) if is_probe else words
    )
    # argparse takes files only in one run, and people put them on both sides of a flag.
    if rest and (not hasattr(arguments, "files") or any(word.startswith("-") for word in rest)):
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    if rest:
        arguments.files = [*arguments.files, *map(Path, rest)]
    return arguments


def keywords(arguments: argparse.Namespace) -> dict[str, Any]:
    """For the public function that the command stands for. What was not given is left out."""
    given = {key: value for key, value in vars(arguments).items() if value not in (None, [])}
    return {_KEYWORDS.get(key, key): value for key, value in given.items() if key != "command"}


def _with_negatives_attached(words: list[str]) -> list[str]:
    """argparse would take -1e9 for a flag, but not in --on-value=-1e9."""
    attached = words[:1]
    for word in words[1:]:
        if _NEGATIVE.match(word) and re.fullmatch(r"--[\w-]+", attached[-1]):
            attached[-1] += f"={word}"
        else:
            attached.append(word)
    return attached


def _add_case_flags(probe: argparse.ArgumentParser) -> None:
    from onehot_suite.spec.case import Case  # It brings NumPy and pydantic.

    flags = probe.add_argument_group("the fields of a case, each written as in a case file")
    for key, field in Case.model_fields.items():
        form: dict[str, Any] = {"metavar": "VALUE", "required": key == "indices"}
        if field.annotation is bool:
            form = {"action": "store_const", "const": True}
        text = _CASE_HELP.get(key, field.description)
        flags.add_argument(f"--{key.replace('_', '-')}", help=text, **form)


def _parser(*, with_case_flags: bool) -> argparse.ArgumentParser:
    root = argparse.ArgumentParser(
        prog="onehot-suite",
        description="Finds where frameworks, exports and runtimes disagree on one-hot, and on the "
        "lookups, scatters and losses that imply one.",
        epilog=_EXIT,
        allow_abbrev=False,
    )
    commands = root.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str, shared: str = "") -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        for key in shared.split():
            sub.add_argument(key, **_SHARED[key])
        return sub

    scan = command("scan", "find the inputs on which an exported model differs from its source")
    fix = command("fix", "rewrite an ONNX model to treat a bad index as its source does")
    for sub in (scan, fix):
        formats = "an ONNX or TFLite file" if sub is scan else "an ONNX file"
        sub.add_argument("model", type=Path, metavar="MODEL", help=formats)
        sub.add_argument(
            "--from",
            dest="source",
            required=sub is fix,
            metavar="CONTRACT",
            help="the framework that the model was written in, such as torch or tensorflow"
            + (" (default: the one that the file names)" if sub is scan else ""),
        )
        for key in ("--on", "--assume", "--python", "--timeout"):
            sub.add_argument(key, **_SHARED[key])
    scan.add_argument(
        "--example",
        type=Path,
        metavar="FILE.npz",
        help="a valid batch, with an array for each input (default: made-up inputs)",
    )
    scan.add_argument(
        "--against",
        metavar="FILE.py:FUNCTION",
        help="the model as it was written, to compare each runtime with. It takes NumPy arrays in "
        "the order of the file's inputs, and returns an array or a sequence of them",
    )
    scan.add_argument("--out", **_SHARED["--out"])
    fix.add_argument(
        "-o", "--output", required=True, type=Path, metavar="FIXED", help="the file to write"
    )
    fix.add_argument(
        "--instead-of-error",
        choices=("raise", "off", "wrap", "clamp"),
        default="raise",
        help="what to do with an index that the source refuses: raise an error too, give an "
        "all-off row, count a negative index from the end, or take the nearest class "
        "(default: raise)",
    )

    run = command(
        "run",
        "run the cases, and check that each target keeps its framework's promises",
        "files --target --arrays --python -k --operation --no-deviations --full --timeout "
        "--seed --device --out",
    )
    run.add_argument(
        "--strict", action="store_true", help="also fail if a known failure no longer shows"
    )

    repro = command("repro", "write a standalone script and a draft issue for one failure")
    repro.add_argument("case", metavar="CASE_ID", help="the id of the case that fails")
    repro.add_argument("--target", required=True, metavar="T", help="one target, as for `run`")
    for key in ("files", "--arrays", "--python", "--timeout", "--device", "--out"):
        repro.add_argument(key, **_SHARED[key])

    history = command("history", "find the releases in which a framework's outcomes changed")
    history.add_argument("target", metavar="TARGET", help="a name from `onehot-suite targets`")
    for key in ("files", "-k", "--operation", "--full", "--timeout", "--out"):
        history.add_argument(key, **_SHARED[key])
    for flag, end in (("from", "oldest"), ("to", "newest")):
        history.add_argument(
            f"--{flag}",
            dest=end,
            metavar="VERSION",
            help=f"the {end} release to look at (default: the {end} for this Python)",
        )

    bench = command(
        "bench",
        "time the targets, and check their outputs",
        "files --target --python -k --device --out",
    )
    bench.add_argument(
        "--processes",
        type=positive_integer,
        default=5,
        metavar="N",
        help="how often to time everything, each time in new processes (default: 5)",
    )
    bench.add_argument(
        "--threads", type=positive_integer, metavar="N", help="use this many cores (default: all)"
    )

    report = command("report", "merge result files into one report", "--out")
    report.add_argument(
        "files", nargs="+", type=Path, metavar="RESULT_FILE", help="results, timings or histories"
    )

    compare = command("compare", "show what changed between two results or two timings")
    compare.add_argument("old", type=Path, metavar="OLD", help="a results.json or a timings.json")
    compare.add_argument("new", type=Path, metavar="NEW", help="a later file of the same kind")
    compare.add_argument(
        "--pair",
        nargs=2,
        action="append",
        default=[],
        metavar=("OLD_TARGET", "NEW_TARGET"),
        help="compare only these two targets, whatever their names; repeat for more pairs",
    )
    compare.add_argument(
        "--threshold",
        type=positive_number,
        default=10.0,
        metavar="PERCENT",
        help="the least slowdown that can be a regression (default: 10)",
    )

    probe = command(
        "probe", "make one call on every target", "--target --arrays --python --timeout --device"
    )
    if with_case_flags:
        _add_case_flags(probe)

    port = command("port", "show what changes on the way from one target to another")
    port.add_argument("source", metavar="FROM_TARGET", help="the target that you use now")
    port.add_argument("destination", metavar="TO_TARGET", help="the target that you move to")
    shared = ("files", "--arrays", "--python", "-k", "--operation", "--full", "--timeout")
    for key in (*shared, "--device"):
        port.add_argument(key, **_SHARED[key])

    search = command(
        "search",
        "make random calls, and shrink those that break a promise",
        "--target --arrays --python --operation --no-deviations --timeout --seed --device --out",
    )
    search.add_argument(
        "--seconds",
        type=positive_number,
        metavar="S",
        help="the time to share among the targets (default: 60, or no limit with --examples)",
    )
    search.add_argument(
        "--examples",
        type=positive_integer,
        metavar="N",
        help="the number of calls for each target. The same number and seed give the same findings",
    )
    search.add_argument(
        "--deviations",
        dest="deviation_files",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="a file of your own known failures, to skip as the shipped ones are skipped",
    )

    command("targets", "list the targets, and how to install the missing ones", "--python")
    command("schema", "print the JSON Schema of case files, for editors")
    command("include-dir", "print the folder of the C header for your own kernel")
    return root
