"""Shows how a long command is getting on: bars on a terminal, and now and then a line in a log."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from rich.progress import BarColumn, MofNCompleteColumn, TextColumn, TimeElapsedColumn
from rich.progress import Progress as Bars

from onehot_suite.api.monitor import Monitor
from onehot_suite.cli import interrupts
from onehot_suite.cli.terminal import console, notify
from onehot_suite.engine.run import Progress
from onehot_suite.text import printable

LOG_SECONDS = 10.0


class Terminal(Monitor):
    """Ctrl-C ends a run in good order, and what was finished is still printed."""

    def notify(self, line: str) -> None:
        notify(line)

    @contextmanager
    def watching(self, cancel: threading.Event) -> Iterator[Progress]:
        with interrupts.calling(cancel.set), showing_progress() as progress:
            yield progress


@contextmanager
def showing_progress() -> Iterator[Progress]:
    """A terminal that has gone away must not cost the results, so errors in writing are dropped."""
    stderr, finished = console(stderr=True), threading.Event()
    name = TextColumn("{task.description}", markup=False)
    columns = (name, BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    bars = Bars(*columns, console=stderr, transient=True, disable=not stderr.is_terminal)

    def start(label: str, total: int) -> Callable[[], None]:
        with suppress(OSError):
            task = bars.add_task(printable(label), total=total)
            return lambda: bars.advance(task)
        return lambda: None

    def log() -> None:
        while not finished.wait(LOG_SECONDS):
            running = (task for task in bars.tasks if not task.finished)
            counts = [f"{task.description} {task.completed:.0f}/{task.total}" for task in running]
            with suppress(OSError):
                notify(f"Running: {', '.join(counts) or 'the last checks'}")

    if not stderr.is_terminal:
        threading.Thread(target=log, daemon=True).start()
    bars.start()
    try:
        yield start
    finally:
        finished.set()
        with suppress(OSError):
            bars.stop()
