"""Opens an ONNX file, and reads a weight only when it is asked for."""

from collections.abc import Iterable, Iterator
from functools import cache
from math import prod
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from google.protobuf.message import DecodeError
from onnx import helper, numpy_helper

from onehot_suite import limits
from onehot_suite.errors import InputError
from onehot_suite.spec.numbers import OUTPUT_TYPES
from onehot_targets.call import Array, dtype_named

DEFAULT_DOMAINS = ("", "ai.onnx")
_LARGEST_PROTOBUF = 2**31


def load(path: Path) -> onnx.ModelProto:
    if path.stat().st_size >= _LARGEST_PROTOBUF:
        raise InputError(f"{path}: not an ONNX model, which is always under 2 GiB")
    try:
        model = onnx.load(path, format="protobuf", load_external_data=False)
    except MemoryError:
        raise InputError(f"{path}: there is not enough memory to read it") from None
    except DecodeError:
        nested = f"nested far past the limit of {limits.MODEL_NESTING} levels"
        raise InputError(f"{path}: truncated, not an ONNX or TFLite model, or {nested}") from None
    # A file that is cut between two fields still parses. The opsets come after the graph.
    if not (model.HasField("graph") and model.opset_import):
        raise InputError(f"{path}: truncated, or not an ONNX model: it has no graph or no opset")
    return model


def default_opset(model: onnx.ModelProto) -> int | None:
    return next((o.version for o in model.opset_import if o.domain in DEFAULT_DOMAINS), None)


def subgraphs(node: onnx.NodeProto) -> Iterator[tuple[str, onnx.GraphProto]]:
    return ((each.name, each.g) for each in node.attribute if each.HasField("g"))


def all_nodes(nodes: Iterable[onnx.NodeProto]) -> Iterator[onnx.NodeProto]:
    for node in nodes:
        yield node
        for _, graph in subgraphs(node):
            yield from all_nodes(graph.node)


def every_node(model: onnx.ModelProto) -> Iterator[onnx.NodeProto]:
    for body in (model.graph, *model.functions):
        yield from all_nodes(body.node)


def data_files(model: onnx.ModelProto, path: Path) -> set[str]:
    """The files of external weights, relative to the model's folder. Each is there, and whole."""
    ends: dict[str, int] = {}
    for tensor in _tensors(model):
        if tensor.data_location == onnx.TensorProto.EXTERNAL:
            location, offset, length = _extent(tensor, path)
            ends[location] = max(ends.get(location, 0), offset + length)
    folder = path.parent.resolve()
    for location, end in ends.items():
        named = f'{path}: its external data file "{location}"'
        file = (folder / location).resolve()
        is_inside = folder in file.parents or _are_cached(path, folder / location)
        if Path(location).is_absolute() or ".." in Path(location).parts or not is_inside:
            raise InputError(f"{named} leads out of the model's folder, so it is not read")
        if not file.is_file():
            raise InputError(f"{named} is missing. It belongs beside the model.")
        if (size := file.stat().st_size) < end:
            raise InputError(f"{named} is truncated: it has {size:,} bytes of {end:,}")
    return set(ends)


def _are_cached(model: Path, data: Path) -> bool:
    """In a Hugging Face cache, both are links into one other folder. A file there may be a link
    in turn, but only into the store that the whole cache shares."""
    blobs, blob, file = _linked(model).parent, _linked(data), data.resolve()
    is_shared = file.parent.parent == blobs.parent.parent / "blobs"
    return model.is_symlink() and blob.parent == blobs and (file == blob or is_shared)


def _linked(path: Path) -> Path:
    """Where a link points, whether or not that is a link too."""
    target = path.parent / path.readlink() if path.is_symlink() else path
    return target.parent.resolve() / target.name


@cache
def numpy_type(element_type: int) -> np.dtype[Any] | None:
    if element_type == onnx.TensorProto.BFLOAT16:
        return dtype_named("bfloat16")
    if element_type not in helper.get_all_tensor_dtypes():
        return None
    dtype: np.dtype[Any] = helper.tensor_dtype_to_np_dtype(element_type)
    return dtype if dtype.name in OUTPUT_TYPES else None


def read_tensor(tensor: onnx.TensorProto, path: Path) -> Array:
    try:
        if tensor.data_location != onnx.TensorProto.EXTERNAL:
            return np.asarray(numpy_helper.to_array(tensor))
        location, offset, _ = _extent(tensor, path)
        dtype, shape = numpy_type(tensor.data_type), tuple(tensor.dims)
        assert dtype
        if not prod(shape):
            return np.empty(shape, dtype)
        return np.asarray(np.memmap(path.parent / location, dtype, "r", offset, shape))
    except (ValueError, TypeError, OSError) as error:
        raise InputError(f'{path}: tensor "{tensor.name}" cannot be read: {error}') from None


def _extent(tensor: onnx.TensorProto, path: Path) -> tuple[str, int, int]:
    entries = {entry.key: entry.value for entry in tensor.external_data}
    dtype = numpy_type(tensor.data_type)
    needed = prod(tensor.dims) * dtype.itemsize if dtype else 0
    location, *numbers = (entries.get(key, "") for key in ("location", "offset", "length"))
    if not location or "\0" in location or not all((n or "0").isdecimal() for n in numbers):
        raise InputError(f'{path}: tensor "{tensor.name}" has no valid place in external data')
    offset, length = (int(number or 0) for number in numbers)
    return location, offset, max(length, needed)


def _tensors(model: onnx.ModelProto) -> Iterator[onnx.TensorProto]:
    yield from _tensors_of(model.graph)
    for function in model.functions:
        yield from _tensors_in(function.attribute_proto)
        yield from _tensors_in(each for node in function.node for each in node.attribute)


def _tensors_of(graph: onnx.GraphProto) -> Iterator[onnx.TensorProto]:
    yield from graph.initializer
    for sparse in graph.sparse_initializer:
        yield from (sparse.values, sparse.indices)
    yield from _tensors_in(each for node in graph.node for each in node.attribute)


def _tensors_in(attributes: Iterable[onnx.AttributeProto]) -> Iterator[onnx.TensorProto]:
    for each in attributes:
        yield from (each.t, *each.tensors)
        if each.HasField("sparse_tensor"):
            yield from (each.sparse_tensor.values, each.sparse_tensor.indices)
        if each.HasField("g"):
            yield from _tensors_of(each.g)
