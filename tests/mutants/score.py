"""Runs every wrong kernel as a user's, and fails if the cases and the sweep let one through.

    score.py [--record] [--seed N]... [WORD ...]

With words, it runs only the kernels whose names hold one, and says how each was caught. With seeds,
it tries the wrong kernels on each, and the right ones take the sweep too. `--record` notes in
killers.json the case that caught each. That case is tried first the next time, which saves minutes
and changes no verdict.
"""

import argparse
import itertools
import json
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path

import fifth_set
import fourth_set
import second_set
import third_set
from kernels import MUTANTS
from onehot_suite.engine.corpus import load_cases
from onehot_suite.engine.resolving import resolve
from onehot_suite.engine.target_run import Options, TargetRun
from onehot_suite.explore.sweep import sweep
from onehot_suite.spec.loading.manifests import TARGETS_FOLDER
from onehot_suite.spec.loading.selection import select
from onehot_targets.cores import usable_cores

HERE = Path(__file__).parent
KILLERS = HERE / "killers.json"
MISSED = {
    "third_set.py:packed_text": "a kernel is never given text",
    "third_set.so:rebiased_halves": "few calls have a float16 infinity among 65,537 classes",
    "fourth_set.py:text_as_wide_as_on": "a kernel is never given text",
    "fifth_set.so:depth_compared_as_float": "no call has the float32 index 2^24 in its last class",
}
"""These get through, so they are not run unless a word names them."""


def build(source, folder):
    library = Path(folder, source).with_suffix(".so")
    flags = ["-O2", "-shared", "-fPIC", f"-I{TARGETS_FOLDER / 'include'}"]
    subprocess.run(["cc", *flags, HERE / source, "-o", library], check=True)
    return library


def first_set(folder):
    """The names of its correct targets, and of its wrong ones."""
    python, library = HERE / "kernels.py", build("kernels.c", folder)
    in_c = re.findall(r"^FAULTY_\w+\((\w+)", (HERE / "kernels.c").read_text(), re.MULTILINE)
    contract = HERE / "kernels-contract.yaml"
    wrong = [f"{python}:{n}" for n in MUTANTS] + [f"{library}:mutant_{n}@{contract}" for n in in_c]
    return [f"{python}:correct", f"{library}:correct@{contract}"], wrong


def later_set(module, folder):
    python, library = Path(module.__file__), build(f"{module.__name__}.c", folder)
    correct, wrong = (
        [f"{python}:{name}@{contract}" for name, contract in each.items()]
        for each in (module.CORRECT, module.WRONG)
    )
    return [*correct, f"{library}:correct"], wrong + [f"{library}:{n}" for n in module.WRONG_IN_C]


@cache
def shipped_cases():
    """The small ones first, as most mutants die of those."""
    cases = select(load_cases([]).cases, None)
    return sorted(
        cases, key=lambda case: case.array().size * abs(getattr(case, "depth", 1) or 1) > 2**16
    )


def short(name):
    return Path(name.partition("@")[0]).name


def first_failure(name, likeliest, seed):
    [target] = resolve([name])
    cases = shipped_cases()
    if seed is not None and likeliest not in {case.id for case in cases}:
        cases = [*sweep(target.contract, seed), *cases]
    if alone := [case for case in cases if case.id == likeliest]:
        return failure_among(alone, target, whole=False) or first_failure(name, None, seed)
    return failure_among(cases, target, whole=True)


def failure_among(cases, target, *, whole):
    """What would fail `run`. One is enough to catch a kernel, so the run stops soon after."""
    options, count = Options(needs_a_pass=whole), itertools.count()
    run = TargetRun(target, cases, options)

    def failures():
        failed = (result for result in run.results if result.unexpected)
        return [f"{result.case}: {result.detail}" for result in failed]

    run.execute(lambda: next(count) % 16 == 0 and failures() and options.cancel.set())
    if run.record.start_error or any(r.symptom == "suite-error" for r in run.results):
        raise RuntimeError(f"{target.name} was not judged: {run.record.start_error or failures()}")
    return next(iter(failures() + run.record.incidents), None)


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("words", nargs="*")
    parser.add_argument("--record", action="store_true")
    parser.add_argument("--seed", type=int, action="append", default=[])
    given, killers = parser.parse_args(), json.loads(KILLERS.read_text())
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(len(usable_cores())) as pool:
        later = (second_set, third_set, fourth_set, fifth_set)
        sets = [first_set(folder), *(later_set(each, folder) for each in later)]
        correct, wrong = (
            [
                name
                for name in itertools.chain(*its)
                if any(word in name for word in given.words or [""])
            ]
            for its in zip(*sets, strict=True)
        )
        missed = [short(name) for name in wrong if short(name) in MISSED and not given.words]
        wrong = [name for name in wrong if short(name) not in missed]
        correct = [(name, seed) for name in correct for seed in given.seed or [None]]
        wrong = [(name, seed) for name in wrong for seed in given.seed or [0]]
        found = {
            (name, seed): pool.submit(first_failure, name, killers.get(short(name)), seed)
            for name, seed in correct + wrong
        }
        failure = {trial: future.result() for trial, future in found.items()}

    caught = [trial for trial in wrong if failure[trial]]
    if given.record:
        killers |= {short(name): failure[name, seed].partition(": ")[0] for name, seed in caught}
        KILLERS.write_text(json.dumps(killers, indent=0) + "\n")
    faults = [f"SURVIVED  {name}, seed {seed}" for name, seed in wrong if not failure[name, seed]]
    faults += [f"REJECTED  {trial[0]}: {failure[trial]}" for trial in correct if failure[trial]]
    shown = [f"caught    {short(trial[0])}: {failure[trial]}" for trial in caught if given.words]
    shown += [f"not run   {name}: it gets through, as {MISSED[name]}" for name in missed]
    print(*shown, *faults, f"{len(caught)} of {len(wrong)} wrong kernels caught.", sep="\n")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
