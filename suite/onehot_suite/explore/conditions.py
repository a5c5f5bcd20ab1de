"""Says what a failure needs, by varying each part of its shrunk call."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence

from onehot_suite.explore.calls import Fields
from onehot_suite.explore.factors import KIB, MIB
from onehot_suite.explore.variations import (
    as_large_as,
    depth_of,
    labels_of,
    output_bytes,
    scaled,
    with_depth,
    with_index_type,
)
from onehot_suite.spec import numbers
from onehot_suite.spec.contract import Signature
from onehot_suite.text import in_words
from onehot_targets.call import dtype_named

Fails = Callable[[Fields], bool | None]
"""None if the call cannot be made."""

_OTHER_DEPTHS = (3, 10, 100, 1001)
_NARROW = ("uint8", "float16", "int16", "float32", "int32")
_UNITS = ((MIB, "MiB"), (KIB, "KiB"), (1, "bytes"))
_FORMS = {
    "native": "a call that is not adapted",
    "defaults": "the target's own defaults",
    "dynamic_axes": "a dynamic shape",
    "depth_at": "a depth that is given at run time",
    "depth_shape": "a depth in a vector",
    "table_at": "a table that is given at run time",
}


def conditions(fields: Fields, signature: Signature, fails: Fails) -> str:
    """Such as "only from 8 MiB, with an 8-byte type and an off value that is not 0"."""

    def fails_at_its_size(other: Fields) -> bool | None:
        grown = as_large_as(other, fields) if math.prod(fields["shape"]) > 1 else other
        return None if grown is None else fails(grown)

    needs = list(_of_the_indices(fields, signature, fails))
    if fields["depth"] is None:
        needs.append("an inferred depth")
    elif fields["depth"] < 1 or False in (
        fails_at_its_size(with_depth(fields, depth)) for depth in _OTHER_DEPTHS
    ):
        needs.append(f"a depth such as {fields['depth']:,}")
    if "axis" in fields:
        needs.append(f"an axis such as {fields['axis']}")
    if "operation" not in fields:
        types = (name for name in signature.dtypes if name != "string")
        needs += _of_a_type({x: fails_at_its_size(fields | {"dtype": x}) for x in types}, "type")
    for key, name, plain, others in (
        ("on_value", "on", 1, (3, 5)),
        ("off_value", "off", 0, (2, 5)),
    ):
        if key in fields:
            is_any = fields[key] in others and all(fails(fields | {key: x}) for x in others)
            which = f"that is not {plain}" if is_any else f"such as {fields[key]}"
            needs.append(f"an {name} value {which}")
    needs += [phrase for key, phrase in _FORMS.items() if key in fields]
    parts = [*_of_the_size(fields, fails), *([f"with {in_words(needs)}"] if needs else [])]
    return f"only {', '.join(parts)}" if parts else ""


def _of_the_size(fields: Fields, fails: Fails) -> Iterator[str]:
    count, size = math.prod(fields["shape"]), output_bytes(fields)
    if count <= 2 ** len(fields["shape"]) and (len(fields["shape"]) > 1 or count < 2):
        return
    if not all(fails(scaled(fields, factor)) for factor in (1.37, 2)) or (
        count > 20 and fails(scaled(fields, 0.9))
    ):
        yield f"at sizes such as {count:,} indices"
    elif count < 3 or not fails(scaled(with_depth(fields, 2 * depth_of(fields)), 0.6)):
        yield f"from {count:,} indices"
    elif any(fails(x) for x in (fields | {"dtype": t} for t in _NARROW) if output_bytes(x) < size):
        yield f"from about {count * depth_of(fields):,} elements of output"
    else:
        unit, name = next(each for each in _UNITS if size >= each[0])
        yield f"from {math.floor(10 * size / unit) / 10:g} {name}"


def _of_the_indices(fields: Fields, signature: Signature, fails: Fails) -> Iterator[str]:
    shape, labels = fields["shape"], labels_of(fields)
    if len(shape) != 1 or 0 in shape:
        yield f"a shape such as {tuple(shape)}"
    if layout := fields.get("layout"):
        order = f" in the order {fields['memory_order']}" if "memory_order" in fields else ""
        yield f"the layout {layout if isinstance(layout, str) else ', '.join(layout)}{order}"
    if odd := [label for label in labels if label not in (0, 1)]:
        yield f"an index such as {odd[0]}"
    types = signature.index_dtypes
    yield from _of_a_type({x: fails(with_index_type(fields, x)) for x in types}, "index type")


def _of_a_type(failing: Mapping[str, bool | None], noun: str) -> Sequence[str]:
    tried = [name for name, failed in failing.items() if failed is not None]
    names = [name for name in tried if failing[name]]
    if len(names) in (0, len(tried)):
        return []
    families = {
        f"a{'n' if width == 8 else ''} {width}-byte {noun}": [
            name for name in tried if dtype_named(name).itemsize == width
        ]
        for width in (1, 2, 4, 8)
    }
    families[f"a float {noun}"] = [name for name in tried if name in numbers.FLOATS]
    families[f"an integer {noun}"] = [name for name in tried if name in numbers.INTEGERS]
    families[f"an unsigned {noun}"] = [name for name in tried if name.startswith("u")]
    fitting = [phrase for phrase, members in families.items() if members == names and names[1:]]
    return fitting[:1] or [f"the {noun} {in_words(names, 'or')}"]
