"""Words for messages, in which a user's or a framework's text stays text."""

import itertools
from collections.abc import Iterable, Iterator, Sequence


def printable(text: str) -> str:
    """Control characters are spelled out, so that none can move the cursor or set a colour."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)


def one_line(text: str) -> str:
    return printable(text).replace("\n", "\\n")


def indented(text: str) -> str:
    return "\n".join(f"      {line}".rstrip() for line in text.splitlines())


def quoted(name: str) -> str:
    return f'"{one_line(name)}"'


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def numbered(name: str, sign: str = " #") -> Iterator[str]:
    """The name, and then those that stand in for it if it is taken."""
    return itertools.chain([name], (f"{name}{sign}{number}" for number in itertools.count(2)))


def first_and_more(items: Sequence[str], shown: int = 1) -> str:
    first = ", ".join(items[:shown])
    return f"{first} and {len(items) - shown} more" if items[shown:] else first


def in_words(items: Iterable[str], last: str = "and") -> str:
    """Such as "a, b and c"."""
    *others, final = list(items) or [""]
    return f"{', '.join(others)} {last} {final}" if others else final
