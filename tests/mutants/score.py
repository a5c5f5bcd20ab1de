"""Runs every mutant as a user's kernel, and fails if the shipped cases let one through."""

import json
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

from kernels import MUTANTS

HERE = Path(__file__).parent
OUT = Path("onehot-results/mutants")
COMMAND = (sys.executable, "-m", "onehot_suite")


def build_library():
    include = subprocess.check_output([*COMMAND, "include-dir"], text=True).strip()
    library = OUT / "kernels.so"
    flags = ["-O2", "-shared", "-fPIC", f"-I{include}"]
    subprocess.run(["cc", *flags, HERE / "kernels.c", "-o", library], check=True)
    return library


def main():
    OUT.mkdir(parents=True, exist_ok=True)
    python, library = HERE / "kernels.py", build_library()
    in_c = re.findall(r"^FAULTY_\w+\((\w+)", (HERE / "kernels.c").read_text(), re.MULTILINE)
    mutants = [f"{python}:{name}" for name in MUTANTS] + [f"{library}:mutant_{n}" for n in in_c]
    correct = [f"{python}:correct", f"{library}:correct"]

    (OUT / "results.json").unlink(missing_ok=True)
    targets = [f"--target={name}" for name in correct + mutants]
    ran = subprocess.run([*COMMAND, "run", *targets, f"--out={OUT}"], stdout=subprocess.DEVNULL)
    if ran.returncode > 1:
        return ran.returncode
    results = json.loads((OUT / "results.json").read_text())
    killers = defaultdict(list)
    for result in results["results"]:
        if result["verdict"] in ("fail", "crash", "timeout"):
            killers[result["target"]].append(result["case"])

    faults = [f"SURVIVED  {name}" for name in mutants if not killers[name]]
    for name in correct:
        blamed = killers[name] + results["targets"][name].get("incidents", [])
        faults += [f"REJECTED  {name}: {cause}" for cause in blamed]
    killed = sum(bool(killers[name]) for name in mutants)
    print(*faults, f"{killed} of {len(mutants)} mutants killed.", sep="\n")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
