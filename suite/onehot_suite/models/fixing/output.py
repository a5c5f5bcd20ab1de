"""Writes the fixed model, and its external weights, either whole or not at all."""

import filecmp
import shutil
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from onehot_suite.errors import InputError
from onehot_suite.stored.files import prepare_folder


def checked_output(given: Path, original: Path, data_files: set[str]) -> Path:
    """The file to write, in a spelling that making a folder cannot give another meaning."""
    output = given.resolve() if given.name in ("", "..") else given.parent.resolve() / given.name
    if output.exists() and not output.is_file():
        raise InputError(f"{given}: this is a folder or a device. Name the file to write.")
    for kept in (original, *(original.parent / name for name in data_files)):
        if output.exists() and output.samefile(kept):
            raise InputError(f"{given}: fix never writes over its input. Name another file.")
    for name in data_files:
        weights, copy = original.parent / name, output.parent / name
        is_other = (
            copy.exists() and not copy.samefile(weights) and not filecmp.cmp(weights, copy, False)
        )
        if is_other or copy == output:
            raise InputError(
                f"{given}: the model's weights go to {copy}, which is another file. "
                "Name another folder."
            )
    return output


@contextmanager
def pending(output: Path, content: bytes, original: Path, data_files: set[str]) -> Iterator[Path]:
    """Gives a file that runtimes can load. It becomes `output` only if nothing is raised."""
    prepare_folder(output.parent)
    partial = output.with_name(f".{output.stem}.{uuid.uuid4().hex}.onnx")
    with ExitStack() as undo:
        undo.callback(_remove, partial)
        try:
            for name in data_files:
                if not (copy := output.parent / name).exists():
                    copy.parent.mkdir(parents=True, exist_ok=True)
                    undo.callback(_remove, copy)
                    shutil.copyfile(original.parent / name, partial)
                    partial.replace(copy)
            partial.write_bytes(content)
        except OSError as error:
            raise InputError(f"{output}: cannot write it: {error.strerror}") from None
        yield partial
        partial.replace(output)
        undo.pop_all()


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()
