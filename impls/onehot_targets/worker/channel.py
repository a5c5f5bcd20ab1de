"""Carries messages between the parent and a worker: a line of JSON, and a file for its arrays.

The file has no name and travels as a descriptor, so a process that is killed leaves none behind.
"""

from __future__ import annotations

import fcntl
import json
import math
import mmap
import os
import socket
import sys
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import IO, Any

import numpy as np

from onehot_targets.call import Array, dtype_named

VERSION = 3
Message = dict[str, Any]

_MAX_LINE_BYTES = 2**26
_ALIGNMENT = 64
_LARGE_BYTES = 2**16
_MAX_KEPT_FILES, _MAX_KEPT_BYTES = 3, 2**28


class ProtocolError(Exception):
    """The other end sent something that is not the message that was due."""


class Channel:
    def __init__(self, connection: socket.socket) -> None:
        self._connection = connection
        self._received = bytearray()
        self._files: list[int] = []
        self._kept: list[IO[bytes]] = []

    def send(self, message: Message) -> None:
        arrays: dict[int, Array] = {}
        end = 0

        def attach(array: Array) -> Message:
            nonlocal end
            if array.dtype.hasobject:  # Pointers mean nothing to another process.
                return {"$array": "object", "shape": array.shape, "offset": None}
            offset = end + -end % _ALIGNMENT
            if array.nbytes:
                arrays[offset], end = array, offset + array.nbytes
            return {"$array": _type_name(array.dtype), "shape": array.shape, "offset": offset}

        line, sent = json.dumps(message, default=attach, allow_nan=False).encode() + b"\n", 0
        if arrays:
            with self._file_for(end) as file:
                for offset, array in arrays.items():
                    file.seek(offset)
                    file.write(np.ascontiguousarray(array).reshape(-1).view(np.uint8).data)
                file.flush()
                sent = socket.send_fds(self._connection, [line], [file.fileno()])
        if sent < len(line):
            self._connection.sendall(line[sent:])

    @property
    def has_message(self) -> bool:
        """Whether a whole message has been read already."""
        return b"\n" in self._received

    def receive(self) -> Message:
        """The next message. Its arrays are read-only."""
        while (message := self.poll()) is None:
            pass
        return message

    def poll(self) -> Message | None:
        """Read once, and give the next message if it is now whole. Raises EOFError at the end."""
        if not self.has_message:
            data, files, _, _ = socket.recv_fds(self._connection, 2**20, 1)
            self._files += files
            if not data:
                raise EOFError
            self._received += data
        end = self._received.find(b"\n")
        if end < 0:
            if len(self._received) > _MAX_LINE_BYTES:
                raise ProtocolError("a line with no end")
            return None
        line = bytes(self._received[:end])
        del self._received[: end + 1]
        try:
            return _decode(line, self._files)
        finally:
            self._close_files()

    def close(self) -> None:
        self._close_files()
        self._connection.close()
        while self._kept:
            self._kept.pop().close()

    def _file_for(self, size: int) -> IO[bytes]:
        """A large one is used again, as new pages cost several times more than filling them."""
        if sys.platform == "linux" and _LARGE_BYTES <= size <= _MAX_KEPT_BYTES:
            for number in range(_MAX_KEPT_FILES):
                if number == len(self._kept):
                    self._kept.append(_nameless_file())
                with suppress(OSError):
                    return _locked(self._kept[number])
        return _nameless_file()

    def _close_files(self) -> None:
        while self._files:
            os.close(self._files.pop())


def _nameless_file() -> IO[bytes]:
    # Memory is quicker than a disk, and cannot fill one. Some of conda's Pythons lack the call.
    if hasattr(os, "memfd_create"):
        return os.fdopen(os.memfd_create("onehot-suite"), "w+b")
    return tempfile.TemporaryFile()


def _locked(file: IO[bytes]) -> IO[bytes]:
    """Opened anew. The lock travels with it, and holds until the other end drops its arrays."""
    with Path(f"/proc/self/fd/{file.fileno()}").open("r+b", buffering=0) as opened:
        fcntl.flock(opened, fcntl.LOCK_EX | fcntl.LOCK_NB)
        return os.fdopen(os.dup(opened.fileno()), "r+b")


@cache  # NumPy is slow to give a type's name.
def _type_name(dtype: np.dtype[Any]) -> str:
    is_number = dtype.name == "bfloat16" or (dtype.kind in "biufc" and dtype.isnative)
    return dtype.name if is_number else dtype.str


def _contents(file: int) -> bytes | mmap.mmap:
    size = os.fstat(file).st_size
    if size < _LARGE_BYTES:
        return os.pread(file, size, 0)
    return mmap.mmap(file, size, access=mmap.ACCESS_READ)


def _decode(line: bytes, files: list[int]) -> Message:
    try:
        memory = _contents(files[0]) if files else b""
        message = json.loads(line, object_hook=lambda part: _array_or_mapping(part, memory))
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        raise ProtocolError(f"{line[:80]!r}, which cannot be read: {error}") from None
    if not isinstance(message, dict):
        raise ProtocolError(f"{line[:80]!r}, which is no JSON object")
    return message


def _array_or_mapping(part: Message, memory: Any) -> Any:
    if "$array" not in part:
        return part
    dtype, shape = dtype_named(part["$array"]), tuple(part["shape"])
    if dtype.hasobject or not math.prod(shape) * dtype.itemsize:
        return np.broadcast_to(np.zeros((), dtype), shape)
    return np.ndarray(shape, dtype, memory, part["offset"])
