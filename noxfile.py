"""The project's sessions. They share one environment, so each framework is installed once."""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

import nox

nox.options.sessions = ["lint", "tests", "conformance"]

ROOT = Path(__file__).parent
SHARED = ROOT / ".nox" / "shared"
CORE_TARGETS = ("numpy", "cpp", "opencl", "torch", "tensorflow", "jax")
CORE_EXTRAS = ("opencl", "torch", "tensorflow", "jax")
EVERYTHING = (*CORE_EXTRAS, "all", "dev")
PROCESSES = "--processes=3"  # The fewest that `compare` can judge a spread by.
IN_PARALLEL = "--numprocesses=2"  # Each may hold several frameworks in memory.
TELEMETRY_OFF = {"CI": "true", "ORT_DISABLE_TELEMETRY": "1"}


def install(session: nox.Session, *extras: str) -> None:
    """Put the shared environment on the path. pip runs only when its inputs have changed."""
    session.env.update(TELEMETRY_OFF)
    if not (SHARED / "bin" / "pip").exists():
        session.run(sys.executable, "-m", "venv", str(SHARED), external=True)
    session.env["PATH"] = f"{SHARED / 'bin'}:{os.environ['PATH']}"

    inputs = [ROOT / name for name in ("pyproject.toml", "constraints.txt", "CMakeLists.txt")]
    inputs += sorted(filter(Path.is_file, (ROOT / "impls/onehot_kernels/native").rglob("*")))
    state = hashlib.sha256(b"".join([bytes(ROOT), *map(Path.read_bytes, inputs)])).hexdigest()
    stamps = [SHARED / f"installed-{extra}" for extra in extras]
    if all(stamp.exists() and stamp.read_text() == state for stamp in stamps):
        return
    project = f".[{','.join(extras)}]"
    session.run(tool("pip"), "install", "-q", "-c", "constraints.txt", "-e", project, external=True)
    for stamp in stamps:
        stamp.write_text(state)


def tool(name: str) -> str:
    return str(SHARED / "bin" / name)


def run(session: nox.Session, name: str, *arguments: str) -> None:
    session.run(tool(name), *arguments, external=True)


def targets(*names: str) -> list[str]:
    return [f"--target={name}" for name in names]


@nox.session(python=False)
def conformance(session: nox.Session) -> None:
    """Hold the three in-house backends, torch, TensorFlow and JAX to their contracts."""
    install(session, *CORE_EXTRAS)
    out = "--out=onehot-results/conformance"
    run(session, "onehot-suite", "run", *targets(*CORE_TARGETS), out, *session.posargs)


@nox.session(python=False, name="all-targets")
def all_targets(session: nox.Session) -> None:
    """Hold every target to its contract. Add `-- --strict` to fail on a stale deviation."""
    install(session, *EVERYTHING)
    run(session, "onehot-suite", "run", "--out=onehot-results/all-targets", *session.posargs)


@nox.session(python=False)
def benchmark(session: nox.Session) -> None:
    """Time the in-house backends and every peer. Run nothing else meanwhile."""
    install(session, *EVERYTHING)
    out = "--out=onehot-results/benchmark"
    run(session, "onehot-suite", "bench", PROCESSES, out, *session.posargs)


@nox.session(python=False)
def report(session: nox.Session) -> None:
    """Make the published report in reports/: every case on every target, and the benchmark."""
    install(session, *EVERYTHING)
    out = "onehot-results/report"
    run(session, "onehot-suite", "run", "--strict", "--full", f"--out={out}")
    run(session, "onehot-suite", "bench", PROCESSES, f"--out={out}")
    files = (f"{out}/results.json", f"{out}/timings.json")
    run(session, "onehot-suite", "report", *files, "--out=reports")


@nox.session(python=False)
def mutants(session: nox.Session) -> None:
    """Fail if the shipped cases let a wrong kernel through, or reject a right one."""
    install(session, "opencl")
    run(session, "python", "tests/mutants/score.py")


@nox.session(python=False)
def catalogue(session: nox.Session) -> None:
    """Confirm every deviation with a script that needs nothing of the suite."""
    install(session, *EVERYTHING)
    run(session, "pytest", IN_PARALLEL, "-m", "catalogue", *session.posargs)


@nox.session(python=False)
def packaging(session: nox.Session) -> None:
    """Install from a wheel, the sdist and git, and run the shipped cases."""
    install(session, "dev")
    run(session, "pytest", "-m", "packaging", "tests/test_installing.py", *session.posargs)


@nox.session(reuse_venv=True)
def sanitize(session: nox.Session) -> None:
    """Run the C++ tests under AddressSanitizer and UBSan, on each instruction set in turn."""
    session.install("-c", "constraints.txt", "ml-dtypes", "numpy", "pytest")
    session.install("--no-deps", "--force-reinstall", "-Ccmake.define.ONEHOT_SANITIZE=ON", ".")
    compiler = os.environ.get("CXX", "c++")
    runtimes = [
        subprocess.check_output([compiler, f"-print-file-name={name}"], text=True).strip()
        for name in ("libasan.so", "libstdc++.so")
    ]
    # Python itself never frees much of what it holds.
    env = {"LD_PRELOAD": " ".join(runtimes), "ASAN_OPTIONS": "detect_leaks=0"}
    listing = "from onehot_kernels import _native; print(*_native.isas())"
    isas = session.run("python", "-c", listing, env=env, silent=True)
    files = ("tests/kernels/test_cpp_paths.py", "tests/kernels/test_cpp_runtime.py")
    for isa in str(isas).split():
        session.log(f"Instruction set: {isa}")
        session.run("pytest", "-q", "-s", *files, env=env | {"ONEHOT_KERNELS_ISA": isa})


@nox.session(python=False)
def tests(session: nox.Session) -> None:
    """Run the project's own tests."""
    install(session, *EVERYTHING)
    run(session, "pytest", IN_PARALLEL, *session.posargs)


@nox.session(python=False)
def lint(session: nox.Session) -> None:
    """Run ruff on all code, and mypy on the source."""
    install(session, "opencl", "dev")
    run(session, "ruff", "check")
    run(session, "ruff", "format", "--check")
    run(session, "mypy")
