"""How a caller follows a run. The command shows progress through this; the library is silent."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from onehot_suite.engine.run import Progress


class Monitor:
    def notify(self, line: str) -> None:
        """Is told of an install, or of input that was passed over."""

    @contextmanager
    def watching(self, cancel: threading.Event) -> Iterator[Progress]:
        """Holds while calls are made and their results saved. Ctrl-C has then set `cancel`."""
        yield lambda name, total: lambda: None
        if cancel.is_set():
            raise KeyboardInterrupt


SILENT = Monitor()
