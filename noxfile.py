"""The project's sessions. They share one environment, so each framework is installed once."""

import hashlib
import os
import sys
from pathlib import Path

import nox

nox.options.sessions = ["lint", "tests", "conformance"]

ROOT = Path(__file__).parent
SHARED = ROOT / ".nox" / "shared"
CORE_TARGETS = ("numpy", "cpp", "opencl", "torch", "tensorflow", "jax")
CORE_EXTRAS = ("opencl", "torch", "tensorflow", "jax")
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


@nox.session(python=False)
def tests(session: nox.Session) -> None:
    """Run the project's own tests."""
    install(session, *CORE_EXTRAS, "all", "dev")
    run(session, "pytest", *session.posargs)


@nox.session(python=False)
def lint(session: nox.Session) -> None:
    """Run ruff on all code, and mypy on the source."""
    install(session, *CORE_EXTRAS, "all", "dev")
    run(session, "ruff", "check")
    run(session, "ruff", "format", "--check")
    run(session, "mypy")
