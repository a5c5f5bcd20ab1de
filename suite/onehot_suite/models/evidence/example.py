"""Reads the user's example, which has one value for each input of a model."""

import os
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from onehot_suite.errors import InputError, argument, unknown
from onehot_suite.models.graph import Model, Tensor
from onehot_suite.models.made_up import Feed
from onehot_suite.text import in_words, one_line, quoted
from onehot_targets.call import Array

_SAVE_IT = "Save each input by its name, as in np.savez(file, input_ids=ids)."
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, MemoryError)


@dataclass(frozen=True, eq=False)
class Example:
    feed: Feed
    names: dict[Tensor, str]
    """Those that the user gave, as an input of TFLite has two."""


def read_example(given: object, model: Model) -> Example:
    """From a dict, or the path of an .npz file."""
    if not isinstance(given, Mapping | str | os.PathLike):
        wanted = "a dict with a value for each input, or the path of an .npz file"
        raise InputError(f"{argument('example')}: expected {wanted}, got {type(given).__name__}")
    path = None if isinstance(given, Mapping) else Path(given)
    place, inputs = argument("example", path), model.graphs[0].inputs
    values = given if isinstance(given, Mapping) else _read(Path(given), place)
    fed = set(inputs)
    known = {name: t for name, tensors in model.inputs.items() for t in tensors if t in fed}
    if extra := [name for name in values if name not in known]:
        raise InputError(f"{place}: {one_line(unknown('input', extra[0], known))}")
    names = {known[name]: name for name in values}
    if missing := [quoted(tensor.name) for tensor in inputs if tensor not in names]:
        raise InputError(f"{place}: it has no value for {in_words(missing)}. Give every input one.")
    places = {tensor: f"{place}: input {quoted(names[tensor])}" for tensor in inputs}
    return Example({t: _checked(values[names[t]], t, places[t]) for t in inputs}, names)


def _read(path: Path, place: str) -> dict[str, Array]:
    arrays = {}
    try:
        with zipfile.ZipFile(path) as archive:
            for member in archive.namelist():
                with archive.open(member) as file:
                    name = member.removesuffix(".npy")
                    arrays[name] = np.lib.format.read_array(file, allow_pickle=False)
    except OSError as error:
        raise InputError(f"{place}: cannot read it: {error.strerror or error}") from None
    except _DAMAGE as error:
        if "allow_pickle" in str(error):
            cause = f"{quoted(name)} holds Python objects, which are never unpickled"
            raise InputError(f"{place}: {cause}. Save text with .astype(str).") from None
        raise InputError(f"{place}: truncated, or not an .npz file. {_SAVE_IT}") from None
    return arrays


def _checked(value: Any, tensor: Tensor, place: str) -> Array:
    try:
        array = np.asarray(value)
    except Exception as error:  # A framework's tensor may raise anything.
        raise InputError(f"{place}: NumPy cannot read its value: {error}") from None
    if array.dtype.hasobject and all(isinstance(item, str | bytes) for item in array.flat):
        array = np.array(array.tolist())
    if tensor.is_text:
        if array.dtype.kind not in "US":
            raise InputError(f"{place} takes text, and was given {array.dtype}")
        array = np.char.decode(array, "utf-8", "replace") if array.dtype.kind == "S" else array
    elif tensor.dtype and array.dtype.name != tensor.dtype.name:
        if hasattr(value, "dtype") or not _fits(array, tensor.dtype):  # A list has no type.
            its_type = "text" if array.dtype.kind in "US" else array.dtype.name
            raise InputError(f"{place} takes {tensor.dtype}, and was given {its_type}")
        array = array.astype(tensor.dtype)
    if tensor.shape is not None:
        sizes = zip(tensor.shape, array.shape, strict=False)
        if array.ndim != tensor.rank or any(isinstance(a, int) and a != b for a, b in sizes):
            shape = ", ".join(str(n) if isinstance(n, int) else "any" for n in tensor.shape)
            raise InputError(f"{place} takes the shape [{shape}], and was given {[*array.shape]}")
    return np.array(array, array.dtype.newbyteorder("="), order="C")


def _fits(array: Array, dtype: np.dtype[Any]) -> bool:
    if array.dtype.kind not in ("biu" if dtype.kind in "biu" else "biuf"):
        return False
    return dtype.kind not in "biu" or np.array_equal(array.astype(dtype), array)
