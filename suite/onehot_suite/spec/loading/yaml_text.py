"""The text of a YAML file, and plain words for the slips that people make in typing one."""

import codecs
import re
import unicodedata
from pathlib import Path

from onehot_suite import limits
from onehot_suite.errors import InputError

_FENCED = re.compile(
    r"\A(\s*)(?:`{3,}|~{3,})[ \t]*[\w-]*[ \t]*(\r?\n.*\n)[ \t]*(?:`{3,}|~{3,})\s*\Z", re.DOTALL
)
_VERSION = re.compile(r"^%YAML[ \t]+(?!1\.[12](?!\S))(\S+)", re.MULTILINE)
_ODD_SPACE = re.compile("[\xa0\u2000-\u200b\u202f\u205f\u2060\u3000\ufeff]")


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(limits.FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot read it: {error.strerror}") from None
    if len(content) > limits.FILE_BYTES:
        raise InputError(
            f"{path}: the file is past the limit of {limits.FILE_BYTES // 2**20} MiB. "
            "Split it, or keep long lists of indices in a .npy file."
        )
    # YAML allows UTF-16 after a byte-order mark, which is how PowerShell writes a file.
    is_utf16 = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return content.decode("utf-16" if is_utf16 else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{path}:{line}: this line is not in UTF-8. Save the file in that encoding."
        ) from None


def unfenced(text: str) -> str:
    """Without a Markdown fence round it, and with every line in its place."""
    fenced = _FENCED.match(text)
    return fenced[1] + fenced[2] if fenced else text


def check_version(text: str, path: Path) -> None:
    if found := _VERSION.search(text):
        line = text.count("\n", 0, found.start()) + 1
        raise InputError(
            f"{path}:{line}: there is no YAML {found[1]}. Write %YAML 1.2, or take this line out."
        )


def error_at(text: str, path: Path, line: int, message: str) -> InputError:
    """What cannot be seen in an editor is named too, as it is often the real cause."""
    lines = text.split("\n")
    for number, each in enumerate(lines[: line + 1], 1):
        if each.startswith(("```", "~~~")):
            cause = "this line is a Markdown fence. Keep only the text between the two fences."
            return InputError(f"{path}:{number}: {cause}")
    odd = {n: found[0] for n, each in enumerate(lines, 1) if (found := _ODD_SPACE.search(each))}
    if odd:
        nearest = min(odd, key=lambda number: abs(number - line))
        name = unicodedata.name(odd[nearest]).lower().replace("no-break", "non-breaking")
        slip = f"has a {name} (U+{ord(odd[nearest]):04X}), which YAML does not take for a space"
        is_separator = re.search(rf"(^\s*|[-:,\[{{] *){odd[nearest]}", lines[nearest - 1])
        if is_separator and abs(nearest - line) <= 1:
            return InputError(f"{path}:{nearest}: this line {slip}. Type a plain space there.")
        message = f"{message.rstrip('.')}. Line {nearest} {slip}."
    return InputError(f"{path}:{line}: {message}")
