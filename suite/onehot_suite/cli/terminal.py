"""Output for a person: plain lines and tables. Nothing here reads text as markup."""

from collections.abc import Iterable, Mapping, Sequence

from rich import box
from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from onehot_suite.text import printable

_UNWRAPPED = 1000


def console(*, stderr: bool = False) -> Console:
    plain = Console(stderr=stderr, highlight=False, markup=False, emoji=False)
    return plain if plain.is_terminal else Console(stderr=stderr, width=_UNWRAPPED)


def say(text: str = "", style: str = "", *, stderr: bool = False) -> None:
    out = console(stderr=stderr)
    encodable = printable(text).encode(out.encoding, "backslashreplace")
    out.print(Text(encodable.decode(out.encoding), style), soft_wrap=True)


def notify(line: str) -> None:
    """Progress that a log should show too."""
    say(line, "dim", stderr=True)


def table(
    headings: Sequence[str], rows: Iterable[Sequence[object]], numeric: int = 0, indent: int = 0
) -> None:
    """The last `numeric` columns are set to the right."""
    grid = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for number, heading in enumerate(headings):
        right = number >= len(headings) - numeric
        grid.add_column(Text(heading), justify="right" if right else "left", overflow="fold")
    for row in rows:
        grid.add_row(*(Text(printable(str(cell))) for cell in row))
    console().print(Padding.indent(grid, indent))


def say_not_installed(commands: Mapping[str, str]) -> None:
    if commands:
        say("\nNot installed. To add them, run in a checkout of onehot-suite:")
        for command in dict.fromkeys(commands.values()):
            names = ", ".join(name for name in commands if commands[name] == command)
            say(f"  {command:<34} # {names}")
