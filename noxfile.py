"""The project's sessions. They share one environment, so each framework is installed once."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path
from typing import Any

import nox

nox.options.sessions = ["lint", "tests", "conformance"]

ROOT = Path(__file__).parent
SHARED = ROOT / ".nox" / "shared"
CORE_TARGETS = ("numpy", "cpp", "opencl", "torch", "tensorflow", "jax")
CORE_EXTRAS = ("opencl", "torch", "tensorflow", "jax")
EVERYTHING = (*CORE_EXTRAS, "all", "dev")
PROCESSES = "--processes=3"  # The fewest that `compare` can judge a spread by.
IN_PARALLEL = "--numprocesses=2"  # Each may hold several frameworks in memory.
HISTORIES = {"onnxruntime": "1.20.0", "openvino": "2024.6.0", "jax": "0.4.38", "keras": "3.7.0"}
TELEMETRY_OFF = {"CI": "true", "ORT_DISABLE_TELEMETRY": "1"}
# Many images turn bytecode off, and uv compiles none. Each worker would compile its framework anew.
KEEP_BYTECODE = {"PYTHONDONTWRITEBYTECODE": ""}

# What `other-targets` gives each sort of target, as `-k` takes it.
ALL_BUT_THE_LARGEST = "not (size/ or past-float32) or core"
CORE_AND_PIPELINES = "core or pipeline/"
EACH_KIND_OF_CALL = (
    "core and (operations/ or mnn/ or defaults/ or range/depth or depth/negative or shape/empty"
    " or [axis0] or inferred/largest or run-time-depth/ or dynamic-shape/ or narrow-index/uint8"
    " or float-index/ or label-smoothing[float16])"
)
# Not marked slow, yet they build a graph for each call, or start a worker for each crash.
COSTLY = {"jax-jit", "tensorflow-xla", "torch-onnx-legacy", "mindspore-dataset"}
COSTLY |= {"openvino", "openvino-normalize", "openvino-onnx"}


def install(session: nox.Session, *extras: str) -> None:
    """Put the shared environment on the path. It is installed only when its inputs have changed."""
    session.env.update(TELEMETRY_OFF | KEEP_BYTECODE)
    if not (SHARED / "bin" / "pip").exists():
        session.run(sys.executable, "-m", "venv", str(SHARED), external=True)
    session.env["PATH"] = f"{SHARED / 'bin'}:{os.environ['PATH']}"

    inputs = [ROOT / name for name in ("pyproject.toml", "constraints.txt", "CMakeLists.txt")]
    inputs += sorted(filter(Path.is_file, (ROOT / "impls/onehot_kernels/native").rglob("*")))
    state = hashlib.sha256(b"".join([bytes(ROOT), *map(Path.read_bytes, inputs)])).hexdigest()
    stamps = [SHARED / f"installed-{extra}" for extra in extras]
    if all(stamp.exists() and stamp.read_text() == state for stamp in stamps):
        return
    pinned = ("install", "-q", "-c", "constraints.txt")
    # Which build of torch to take is often in pip's settings, and uv does not read those.
    by_pip = ["torch"] if "torch" in extras and "UV_TORCH_BACKEND" not in os.environ else []
    run(session, "pip", *pinned, "--no-deps", "--no-compile", "uv", *by_pip)
    run(session, "uv", "pip", *pinned, "--python", tool("python"), "-e", f".[{','.join(extras)}]")
    if "opencl" in extras and not opencl_works():  # The PoCL that pip has is older than some CPUs.
        run(session, "uv", "pip", *pinned, "--python", tool("python"), *optional("opencl-intel"))
    for stamp in stamps:
        stamp.write_text(state)


def opencl_works() -> bool:
    probe = "from onehot_kernels._opencl import device_name; device_name()"
    return subprocess.run([tool("python"), "-c", probe], capture_output=True).returncode == 0


def optional(extra: str) -> list[str]:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    return list(project["optional-dependencies"][extra])


def tool(name: str) -> str:
    return str(SHARED / "bin" / name)


def run(session: nox.Session, name: str, *arguments: str) -> None:
    session.run(tool(name), *arguments, external=True)


def targets(*names: str) -> list[str]:
    return [f"--target={name}" for name in names]


def declared_targets() -> dict[str, dict[str, Any]]:
    paths = sorted(ROOT.glob("impls/onehot_targets/frameworks/*/manifest.toml"))
    manifests = (tomllib.loads(path.read_text(encoding="utf-8")) for path in paths)
    return {name: facts for each in manifests for name, facts in each["targets"].items()}


def every_target() -> list[str]:
    """By name, so that one with an environment of its own runs too, and a missing one fails."""
    return targets(*declared_targets())


@nox.session(python=False, name="install")
def install_everything(session: nox.Session) -> None:
    """Install at once all that the other sessions need, so that the C++ is built only once."""
    install(session, *EVERYTHING)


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
    out = "--out=onehot-results/all-targets"
    run(session, "onehot-suite", "run", *every_target(), out, *session.posargs)


@nox.session(python=False, name="other-targets")
def other_targets(session: nox.Session) -> None:
    """Hold each target that `conformance` leaves out to its contract, on fewer cases."""
    install(session, *EVERYTHING)
    others = {name: facts for name, facts in declared_targets().items() if name not in CORE_TARGETS}
    slow = {name for name, facts in others.items() if facts.get("slow")}
    for folder, names, cases in (
        ("quick", others.keys() - slow - COSTLY, ALL_BUT_THE_LARGEST),
        ("costly", COSTLY - slow, CORE_AND_PIPELINES),
        ("slow", slow, EACH_KIND_OF_CALL),
    ):
        out = f"--out=onehot-results/other-targets/{folder}"
        run(session, "onehot-suite", "run", "--strict", "-k", cases, *targets(*sorted(names)), out)


@nox.session(python=False, name="old-release")
def old_release(session: nox.Session) -> None:
    """Install the oldest ONNX Runtime that is tested, and hold it to its contract."""
    install(session, "opencl")
    arguments = ("--target=onnxruntime==1.17.0", "--strict", "--out=onehot-results/old-release")
    run(session, "onehot-suite", "run", *arguments)


@nox.session(name="lower-bounds")
def lower_bounds(session: nox.Session) -> None:
    """Check that the suite works with the oldest dependencies that pyproject.toml allows."""
    session.env.update(TELEMETRY_OFF | KEEP_BYTECODE)
    session.install("uv")
    if "UV_TORCH_BACKEND" not in os.environ:
        session.install(
            "--no-deps", "-c", "constraints.txt", "torch"
        )  # ExecuTorch allows no other.
    session.run("uv", "pip", "install", "-q", "--resolution=lowest-direct", ".[all]")
    session.install("jsonschema", "pytest-xdist")
    folders = ("tests/suite", "tests/kernels", "tests/releases")
    # Each pydantic words a JSON Schema in its own way.
    session.run("pytest", IN_PARALLEL, "-k", "not the_published_schema", *folders)
    # An old framework may have faults that are not on record. Only the suite's own count here.
    out = Path("onehot-results/lower-bounds")
    session.run("onehot-suite", "run", f"--out={out}", success_codes=[0, 1])
    results = json.loads((out / "results.json").read_text(encoding="utf-8"))["results"]
    if unjudged := [r["case"] for r in results if r.get("symptom") == "suite-error"]:
        session.error(f"These cases could not be judged: {', '.join(unjudged)}")
    if unusable := {r["target"] for r in results} - {
        r["target"] for r in results if r["verdict"] == "pass"
    }:
        session.error(f"These targets passed no case: {', '.join(sorted(unusable))}")


@nox.session(python=False)
def benchmark(session: nox.Session) -> None:
    """Time what `conformance` checks, or with `-- --all` every peer. Run nothing else meanwhile."""
    chosen = any(each == "--all" or each.startswith("--target") for each in session.posargs)
    install(session, *(EVERYTHING if chosen else CORE_EXTRAS))
    arguments = [each for each in session.posargs if each != "--all"]
    arguments += [] if chosen else targets(*CORE_TARGETS)
    run(session, "onehot-suite", "bench", PROCESSES, "--out=onehot-results/benchmark", *arguments)


@nox.session(python=False, name="scan-benchmark")
def scan_benchmark(session: nox.Session) -> None:
    """Measure `scan` on MiniLM, 3 GB of weights and 100,000 nodes, and what `fix` costs."""
    install(session, "dev", "onnxruntime")
    run(session, "python", "tests/models/scale.py")


@nox.session(python=False)
def report(session: nox.Session) -> None:
    """Make the published report in reports/: each written case on each target, and the timings."""
    install(session, *EVERYTHING)
    out = "onehot-results/report"
    written = ("--strict", "--full", "-k", "not sweep/")
    run(session, "onehot-suite", "run", *written, *every_target(), f"--out={out}")
    timed = [name for name, facts in declared_targets().items() if facts.get("timed")]
    timed.append("cpp@onehot")  # The same kernel again, which shows how exact the figures are.
    run(session, "onehot-suite", "bench", PROCESSES, *targets(*timed), f"--out={out}")
    files = (f"{out}/results.json", f"{out}/timings.json")
    histories = (f"reports/history/{target}/history.json" for target in HISTORIES)
    shutil.rmtree("reports/bugs", ignore_errors=True)  # Or a fixed bug's script would stay.
    run(session, "onehot-suite", "report", *files, *histories, "--out=reports")
    run(session, "python", "docs/screenshot.py")


@nox.session(python=False)
def history(session: nox.Session) -> None:
    """Find the releases that changed an outcome, for the published report."""
    install(session, "opencl")
    for target in session.posargs or HISTORIES:
        arguments = (target, f"--from={HISTORIES[target]}", f"--out=reports/history/{target}")
        # Status 1 is a regression, and finding those is what this session is for.
        session.run(
            tool("onehot-suite"), "history", *arguments, external=True, success_codes=[0, 1]
        )


@nox.session(python=False)
def mutants(session: nox.Session) -> None:
    """Fail if the cases and the sweep let a wrong kernel through, or reject a right one."""
    install(session, "opencl")
    run(session, "python", "tests/mutants/score.py", *session.posargs)


@nox.session(python=False)
def catalogue(session: nox.Session) -> None:
    """Confirm every deviation with a script that needs nothing of the suite."""
    install(session, *EVERYTHING)
    run(session, "pytest", IN_PARALLEL, "-m", "catalogue", *session.posargs)


@nox.session(python=False)
def packaging(session: nox.Session) -> None:
    """Build the package from git, install it, and run the shipped cases."""
    install(session, "dev")
    run(session, "pytest", "-m", "packaging", "tests/test_installing.py", *session.posargs)


@nox.session(reuse_venv=True, venv_backend="uv|venv")
def sanitize(session: nox.Session) -> None:
    """Run the C++ backend's tests under AddressSanitizer and UBSan, on each instruction set."""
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


def native_tests(session: nox.Session, *definitions: str) -> str:
    """Build tests/native, and return the program."""
    folder = session.create_tmp()
    session.install("cmake", "ninja")
    options = (f"-D{each}" for each in ("ONEHOT_TESTS=ON", *definitions))
    session.run("cmake", "-GNinja", f"-B{folder}", *options, silent=True)
    session.run("cmake", "--build", folder)
    return f"{folder}/native_tests"


@nox.session(reuse_venv=True, venv_backend="uv|venv")
def races(session: nox.Session) -> None:
    """Run the C++ threads and the pool under ThreadSanitizer."""
    program = native_tests(session, "ONEHOT_SANITIZE=thread", "ONEHOT_PORTABLE_ONLY=ON")
    session.run(program, "threads", external=True)


@nox.session(reuse_venv=True, venv_backend="uv|venv")
def neon(session: nox.Session) -> None:
    """Cross-build the C++ tests for 64-bit Arm, and run them under qemu."""
    program = native_tests(
        session,
        *("CMAKE_SYSTEM_NAME=Linux", "CMAKE_SYSTEM_PROCESSOR=aarch64", "CMAKE_BUILD_TYPE=Release"),
        *("CMAKE_CXX_COMPILER=aarch64-linux-gnu-g++", "CMAKE_EXE_LINKER_FLAGS=-static"),
    )
    output = session.run("qemu-aarch64", program, "paths", external=True, silent=True)
    if "neon:" not in str(output):
        session.error(f"The NEON kernels did not run: {output}")


@nox.session(python=False)
def tests(session: nox.Session) -> None:
    """Run the project's own tests."""
    install(session, *EVERYTHING)
    run(session, "pytest", IN_PARALLEL, "--dist=worksteal", *session.posargs)


@nox.session(python=False)
def lint(session: nox.Session) -> None:
    """Run ruff on all code, and mypy on the source."""
    install(session, "opencl", "dev")
    run(session, "ruff", "check")
    run(session, "ruff", "format", "--check")
    run(session, "mypy")
