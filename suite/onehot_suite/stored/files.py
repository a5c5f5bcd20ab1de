"""Writes result files atomically, and reads them back with a clear message when it cannot."""

import fcntl
import itertools
import json
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ValidationError

from onehot_suite.errors import InputError, argument

NEWEST_FORMAT = 1
_SNIFFED_BYTES = 4096
_WRITTEN_BY_A_RUN = (
    *("results.json", "timings.json", "history.json", "scan.json"),
    "index.html",  # A merged report.
    *("*-[0-9]*-*.yaml", "*-[0-9]*-*.txt"),  # The findings of a search.
)


def write_text(path: Path, text: str) -> None:
    """A reader sees the old file or the new one, never a part."""
    partial = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        partial.write_text(text, encoding="utf-8", errors="backslashreplace", newline="")
        partial.replace(path)
    except OSError as error:
        raise InputError(f"{path}: cannot write it: {error.strerror}") from None
    finally:
        with suppress(OSError):
            partial.unlink()


def prepare_folder(folder: Path) -> None:
    """Fail before the work, rather than after it."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder}: cannot make this folder: {error.strerror}") from None


@contextmanager
def claim_folder(folder: Path) -> Iterator[None]:
    """Make a folder for results, and keep other runs out of it meanwhile."""
    prepare_folder(folder)
    with ExitStack() as cleanup:
        try:
            cleanup.callback(os.close, descriptor := os.open(folder, os.O_RDONLY))
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            cause = (
                f"another run is writing to this folder. Give this one another {argument('out')}."
            )
            raise InputError(f"{folder}: {cause}") from None
        except OSError:  # Some network file systems cannot lock a folder.
            pass
        yield


def folder_for(out: Path, *, complete: bool) -> Path:
    """Where a run writes all its files. One that was cut short never replaces another's."""
    folders = itertools.chain([out], (out / f"unfinished-{n}" for n in itertools.count(1)))
    return next(
        folder
        for folder in folders
        if complete or not any(any(folder.glob(name)) for name in _WRITTEN_BY_A_RUN)
    )


def read_json(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            head = file.read(_SNIFFED_BYTES)  # A wrong file may be huge.
            text = head.decode(json.detect_encoding(head), "replace").lstrip()
            if text and not text.startswith("{"):
                raise InputError(f"{path}: not a result file: it holds no JSON object")
            data = json.loads(head + file.read())
    except OSError as error:
        raise InputError(f"{path}: cannot read it: {error.strerror}") from None
    except MemoryError:
        raise InputError(f"{path}: too large for the memory that this process may use") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: truncated, or not JSON: {error}") from None
    if not isinstance(data, dict) or not isinstance(data.get("format"), int):
        raise InputError(f'{path}: not a result file: it has no "format" number')
    if data["format"] > NEWEST_FORMAT:
        raise InputError(
            f"{path}: format {data['format']} is newer than this onehot-suite, which reads "
            f"format {NEWEST_FORMAT}. Upgrade onehot-suite."
        )
    return data


class Stored(BaseModel):
    """A part of a result file. A field at its default is left out."""


class StoredFile(Stored):
    @classmethod
    def parse(cls, data: dict[str, Any], path: Path) -> Self:
        try:
            return cls.model_validate(data)
        except ValidationError as invalid:
            error = invalid.errors()[0]
            place = ".".join(map(str, error["loc"]))
            raise InputError(f"{path}: not a valid result file: {place}: {error['msg']}") from None

    def save(self, path: Path) -> None:
        """One record a line, so that the file reads and diffs well."""
        data = self.model_dump(exclude_defaults=True, by_alias=True)
        data["complete"] = data.get("complete", True)
        parts = [f"{_dump(key)}: {_lines(value)}" for key, value in data.items()]
        write_text(path, "{" + ",\n".join(parts) + "}\n")


def _dump(value: Any) -> str:
    return json.dumps(value, allow_nan=False, ensure_ascii=False)


def _lines(value: Any) -> str:
    if isinstance(value, list):
        return "[\n" + ",\n".join(map(_dump, value)) + "]"
    if isinstance(value, dict):
        return "{\n" + ",\n".join(f"{_dump(k)}: {_dump(v)}" for k, v in value.items()) + "}"
    return _dump(value)
