"""Starts a worker: `python __main__.py FD`, where FD is its end of a socket to the parent.

With an adapter's module after FD, it starts a fork server for that adapter's workers.

It is run by path, so that nothing of this project has to be installed beside the framework.
"""

from __future__ import annotations

import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path

HERE = Path(__file__).resolve().parent


class OwnPackageFinder:
    """Finds `onehot_targets` round this file, whatever copy of it the environment has.

    Its folder cannot go on `sys.path`, as that would bring in the suite's own NumPy too.
    """

    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, _: object = None) -> ModuleSpec | None:
        if name.partition(".")[0] != "onehot_targets":
            return None
        return PathFinder.find_spec(name, path or [str(HERE.parent.parent)])


if __name__ == "__main__":
    sys.path[:] = [folder for folder in sys.path if Path(folder) != HERE]
    sys.meta_path.insert(0, OwnPackageFinder())

    from onehot_targets.worker.forking import serve_forks
    from onehot_targets.worker.session import serve

    if sys.argv[2:]:
        serve_forks(int(sys.argv[1]), sys.argv[2])
    else:
        serve(int(sys.argv[1]))
