"""The command line. It imports nothing heavy, so that `--help` answers at once."""

import argparse
import math
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

_TARGET = """a name from `onehot-suite targets`, file.py:function, package.module:function or
library.so:symbol; add ==VERSION for another release of a framework, and @CONTRACT to judge it by
another's rules. Repeat for more (default: all that are installed)"""
_EXIT = """exit status: 0 all is well; 1 an unexpected verdict, a regression, a difference or a
finding; 2 bad usage or input; 3 a target could not start; 4 the suite itself failed; 130
interrupted"""

CASE_FLAGS = {
    "indices": "a number, nested lists such as '[0, -1]', or a .npy file",
    "depth": "the number of classes (default: inferred)",
    "index_dtype": "(default: int64, or float32 if any index is a float)",
    "shape": "the shape of empty indices, such as '[0, 2]'",
    "depth_dtype": "the depth's type, where a target takes it as a tensor (default: int64)",
    "layout": "how the indices lie in memory, such as strided or reversed (default: dense)",
    "axis": "(default: -1)",
    "on_value": "(default: 1)",
    "off_value": "(default: 0)",
    "dtype": "the output type (default: each target's own)",
    "output_shape": "clDNN's declared output shape, in place of a depth",
}
"""The fields of a case that `probe` takes, each in YAML."""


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
        "help": "a runtime, perhaps with ==VERSION. Repeat for more (default: all that are "
        "installed and read the format)",
    },
    "--assume": {
        "action": "append",
        "default": [],
        "metavar": "INPUT=RANGES",
        "help": "what an input holds, such as labels=0..149,-100. Repeat for more",
    },
    "--python": {
        "type": Path,
        "metavar": "PATH",
        "help": "run every target with this Python, whose environment is left as it is",
    },
    "-k": {"metavar": "EXPR", "help": 'pick by id and tag, as in pytest: "mnn and not axis"'},
    "--no-deviations": {"action": "store_true", "help": "let known failures fail the run"},
    "--full": {
        "action": "store_true",
        "help": "run every case on slow targets too, not just those tagged core",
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
    "--out": {
        "type": Path,
        "default": Path("onehot-results"),
        "metavar": "DIR",
        "help": "where to write (default: onehot-results)",
    },
}


def parse(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = _parser()
    arguments, rest = parser.parse_known_args(argv)
    # argparse takes files only in one run, and people put them on both sides of a flag.
    if rest and (not hasattr(arguments, "files") or any(word.startswith("-") for word in rest)):
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    if rest:
        arguments.files = [*arguments.files, *map(Path, rest)]
    return arguments


def _parser() -> argparse.ArgumentParser:
    root = argparse.ArgumentParser(
        prog="onehot-suite",
        description="Conformance tests and benchmarks for one-hot, across frameworks.",
        epilog=_EXIT,
        allow_abbrev=False,
    )
    commands = root.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str, shared: str = "") -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        for key in shared.split():
            sub.add_argument(key, **_SHARED[key])
        return sub

    scan = command("scan", "find the one-hots in a model, and try them on real runtimes")
    fix = command("fix", "write an ONNX model whose one-hots keep the source's meaning everywhere")
    for sub in (scan, fix):
        sub.add_argument("model", type=Path, metavar="MODEL", help="an ONNX or TFLite file")
        sub.add_argument(
            "--from",
            dest="source",
            required=sub is fix,
            metavar="CONTRACT",
            help="the framework that the model was written in, such as torch or tensorflow"
            + " (default: the one that the file names)" * (sub is scan),
        )
        for key in ("--on", "--assume", "--python", "--timeout"):
            sub.add_argument(key, **_SHARED[key])
    scan.add_argument("--out", **_SHARED["--out"])
    fix.add_argument(
        "-o", "--output", required=True, type=Path, metavar="FIXED", help="the file to write"
    )
    fix.add_argument(
        "--instead-of-error",
        choices=("raise", "off", "wrap", "clamp"),
        default="raise",
        help="for an index on which the source raises: an error, an all-off row, a negative one "
        "counted from the end, or the nearest class (default: raise)",
    )

    run = command(
        "run",
        "run the cases, and check that each target keeps its framework's promises",
        "files --target --python -k --no-deviations --full --timeout --device --out",
    )
    run.add_argument(
        "--strict", action="store_true", help="also fail if a known failure no longer shows"
    )

    repro = command("repro", "write a standalone script and a draft issue for one failure")
    repro.add_argument("case", metavar="CASE_ID")
    repro.add_argument("--target", required=True, metavar="T", help="one target, as for `run`")
    for key in ("files", "--python", "--timeout", "--device", "--out"):
        repro.add_argument(key, **_SHARED[key])

    history = command("history", "find the releases in which a framework's outcomes changed")
    history.add_argument("target", metavar="TARGET", help="a name from `onehot-suite targets`")
    for key in ("files", "-k", "--full", "--timeout", "--out"):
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
        help="how many processes time each target, one after another (default: 5)",
    )
    bench.add_argument(
        "--threads", type=positive_integer, metavar="N", help="use this many cores (default: all)"
    )

    report = command("report", "merge result files into one report", "--out")
    report.add_argument(
        "files", nargs="+", type=Path, metavar="RESULT_FILE", help="results, timings or histories"
    )

    compare = command("compare", "show what changed between two results or two timings")
    compare.add_argument("old", type=Path, metavar="OLD")
    compare.add_argument("new", type=Path, metavar="NEW")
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
        "probe", "make one call on every target", "--target --python --timeout --device"
    )
    probe._negative_number_matcher = re.compile(r"-[\d.]|-inf")  # Or -1e9 would read as a flag.
    for key, text in CASE_FLAGS.items():
        flag = f"--{key.replace('_', '-')}"
        probe.add_argument(flag, required=key == "indices", metavar="VALUE", help=text)
    probe.add_argument(
        "--native",
        action="store_true",
        help="pass the call as it is, even to a target that does not take its types",
    )

    port = command("port", "show what changes on the way from one target to another")
    port.add_argument("source", metavar="FROM_TARGET")
    port.add_argument("destination", metavar="TO_TARGET")
    for key in ("files", "--python", "-k", "--full", "--timeout", "--device"):
        port.add_argument(key, **_SHARED[key])

    search = command(
        "search",
        "make random calls, and shrink those that break a promise",
        "--target --python --no-deviations --timeout --device --out",
    )
    search.add_argument("--seed", type=int, default=0, metavar="N", help="(default: 0)")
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
        help="calls for each target; with the seed, it fixes the findings",
    )
    search.add_argument(
        "--deviations",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="your own deviations, to pass over with the shipped ones",
    )

    command("targets", "list the targets, and how to install the missing ones", "--python")
    command("schema", "print the JSON Schema of case files, for editors")
    command("include-dir", "print the folder of the C header for your own kernel")
    return root
