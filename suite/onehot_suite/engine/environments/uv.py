"""Runs uv, which does all the resolving and installing."""

import os
import re
import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path

import platformdirs
import uv
from packaging.utils import canonicalize_name

from onehot_suite.errors import InputError

Notify = Callable[[str], object]
"""Takes a line that tells the user how a long step is getting on."""

WHEELS_ONLY = "--only-binary=:all:"
"""Building a framework would take hours, and run its code outside any worker."""
_UNDATED = re.compile(r"warning: `?([\w.]+)-\S+\.whl`? is missing an upload date")


class Unavailable(InputError):
    """uv found nothing to install that meets what was asked. The message is its reason."""

    undated: frozenset[str] = frozenset()
    """The packages whose wheels it passed over, under a cutoff, for want of an upload date."""

    @property
    def in_one_line(self) -> str:
        return " ".join(str(self).split())


def cache_folder() -> Path:
    chosen = os.environ.get("ONEHOT_SUITE_CACHE")
    return (
        Path(chosen).expanduser().absolute()
        if chosen
        else platformdirs.user_cache_path("onehot-suite")
    )


def run_uv(
    arguments: Sequence[object],
    *,
    given: str = "",
    notify: Notify = lambda line: None,
    keep_open: Sequence[int] = (),
) -> None:
    """Gives uv `given` on its standard input. It finds the user's settings as it always does."""
    # Beside the environments, its cache can be linked into them, and is emptied with them.
    variables = {"UV_CACHE_DIR": str(cache_folder() / "uv")} | dict(os.environ)
    lines = []
    with subprocess.Popen(
        [uv.find_uv_bin(), "--color=never", *map(str, arguments)],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
        env=variables,
        pass_fds=keep_open,
    ) as process:
        assert process.stdin
        assert process.stderr
        try:
            with process.stdin:
                process.stdin.write(given)
            for line in process.stderr:
                lines.append(line)
                if line.startswith(("Downloading", "Installed")):
                    notify(f"  {line.strip()}")
        except BaseException:
            process.kill()
            raise
    if process.returncode == 0:
        return
    said = "".join(lines).strip()
    undated = list(_UNDATED.finditer(said))
    # That warning comes once for each file, and may be all that uv says of the cause.
    reason = said[undated[-1].start() if undated else max(said.find("error:"), 0) :]
    if "No solution found" not in said:
        raise InputError(f"uv says:\n{reason}")
    error = Unavailable(f"uv says:\n{reason}")
    error.undated = frozenset(canonicalize_name(found[1]) for found in undated)
    raise error
