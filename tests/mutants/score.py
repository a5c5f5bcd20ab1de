"""Runs every mutant as a user's kernel, and fails if the shipped cases let one through.

    score.py [--record] [WORD ...]

With words, it runs only the kernels whose names hold one, and says how each was killed.
`--record` notes the case that killed each in killers.json. That case is tried first the next time,
which saves minutes and changes no verdict.
"""

import json
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path

from kernels import MUTANTS
from onehot_suite.engine.corpus import load_cases
from onehot_suite.engine.resolving import resolve
from onehot_suite.engine.target_run import Options, TargetRun
from onehot_suite.spec.loading.manifests import TARGETS_FOLDER
from onehot_suite.spec.loading.selection import select
from onehot_targets.cores import usable_cores
from second_set import CORRECT, WRONG, WRONG_IN_C

HERE = Path(__file__).parent
KILLERS = HERE / "killers.json"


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


def second_set(folder):
    python, library = HERE / "second_set.py", build("second_set.c", folder)
    correct, wrong = ([f"{python}:{n}@{c}" for n, c in each.items()] for each in (CORRECT, WRONG))
    return [*correct, f"{library}:correct"], wrong + [f"{library}:{name}" for name in WRONG_IN_C]


@cache
def shipped_cases():
    """The small ones first, as most mutants die of those."""
    cases = select(load_cases([]).cases, None)
    return sorted(
        cases, key=lambda case: case.array().size * abs(getattr(case, "depth", 1) or 1) > 2**16
    )


def short(name):
    return Path(name.partition("@")[0]).name


def first_failure(name, likeliest):
    """What would fail `run`. One is enough to kill a mutant, so the run stops there."""
    options = Options()
    cases = sorted(shipped_cases(), key=lambda case: case.id != likeliest)
    run = TargetRun(*resolve([name]), cases, options)

    def failures():
        failed = (result for result in run.results if result.unexpected)
        return [f"{result.case}: {result.detail}" for result in failed]

    run.execute(lambda: failures() and options.cancel.set())
    if run.record.start_error or any(r.symptom == "suite-error" for r in run.results):
        raise RuntimeError(f"{name} was not judged: {run.record.start_error or failures()}")
    return next(iter(failures() + run.record.incidents), None)


def main():
    words = [word for word in sys.argv[1:] if word != "--record"]
    killers = json.loads(KILLERS.read_text())
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(len(usable_cores())) as pool:
        correct, mutants = (
            [name for name in first + second if not words or any(word in name for word in words)]
            for first, second in zip(first_set(folder), second_set(folder), strict=True)
        )
        names = correct + mutants
        found = pool.map(first_failure, names, [killers.get(short(name)) for name in names])
        failure = dict(zip(names, found, strict=True))

    killed = [name for name in mutants if failure[name]]
    if "--record" in sys.argv:
        killers |= {short(name): failure[name].partition(": ")[0] for name in killed}
        KILLERS.write_text(json.dumps(killers, indent=0) + "\n")
    faults = [f"SURVIVED  {name}" for name in mutants if not failure[name]]
    faults += [f"REJECTED  {name}: {failure[name]}" for name in correct if failure[name]]
    kills = [f"killed    {short(name)}: {failure[name]}" for name in killed if words]
    print(*kills, *faults, f"{len(killed)} of {len(mutants)} mutants killed.", sep="\n")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
