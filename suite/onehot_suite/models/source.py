"""What the user says of a model: the framework that it was written in, and what its inputs hold."""

from collections.abc import Sequence
from dataclasses import dataclass

from onehot_suite.errors import InputError, argument, unknown
from onehot_suite.models.analysis.facts import ANY_SIZE
from onehot_suite.models.analysis.ranges import Ranges, of_type, with_fractions
from onehot_suite.models.candidates import NO_RULES
from onehot_suite.models.graph import Length, Model, Tensor
from onehot_suite.spec.contract import USUAL_EXPORTS, Contract
from onehot_suite.spec.loading.contracts import find_contract
from onehot_suite.spec.loading.manifests import manifests
from onehot_suite.spec.numbers import is_float
from onehot_suite.text import printable, quoted


@dataclass(frozen=True)
class Source:
    """The framework that a model was written in."""

    name: str | None
    """As `--from` takes it. None if it is not known."""
    contract: Contract
    reason: str = ""
    """What the file says of it, unless the user named it."""


def source_of(model: Model, named: str | None) -> Source:
    if named:
        return Source(named, find_contract(named))
    producer = quoted(model.producer) if model.producer else "nothing"
    reason = f"the file names {producer} as its producer"
    for manifest in manifests().values():
        if name := manifest.producers.get(model.producer.lower()):
            return Source(name, find_contract(name), reason)
    # Quantisers and optimisers overwrite the producer, so the format's own rules prove nothing.
    nothing = {"name": "unknown", "operations": {}, "exports": USUAL_EXPORTS, **NO_RULES}
    return Source(None, find_contract("onnx").model_copy(update=nothing), reason)


def assumptions(model: Model, given: Sequence[str]) -> dict[Tensor, Ranges]:
    """Several for one input add up."""
    assumed: dict[Tensor, Ranges] = {}
    for text in given:
        name, equals, listed = (part.strip() for part in text.rpartition("="))
        place = argument("assume", printable(text))
        if not (name and equals):
            raise InputError(f"{place}: write it as INPUT=RANGES, such as labels=0..149,-100")
        if not model.named(name):
            kind = (
                ("dynamic dimension", model.lengths)
                if ".shape[" in name
                else ("input", model.inputs)
            )
            raise InputError(f"{place}: {unknown(kind[0], name, kind[1])}")
        try:
            ranges = Ranges.parse(listed)
        except ValueError as error:
            raise InputError(f"{place}: {error}") from None
        for tensor in model.named(name):
            if isinstance(tensor, Length) and not ranges <= ANY_SIZE:
                raise InputError(f"{place}: a length lies in {ANY_SIZE}")
            if not tensor.dtype:
                raise InputError(f"{place}: input {quoted(name)} holds no plain numbers")
            if not ranges <= of_type(tensor.dtype):
                raise InputError(
                    f"{place}: input {quoted(name)} is {tensor.dtype}, which cannot hold these"
                )
            held = held_by(tensor, ranges)
            assumed[tensor] = assumed.get(tensor, held) | held
    return assumed


def held_by(tensor: Tensor, ranges: Ranges) -> Ranges:
    """What an input holds if these are assumed. A float has the fractions between them too."""
    has_fractions = tensor.dtype and is_float(tensor.dtype)
    return with_fractions(ranges).stored_as(tensor.dtype) if has_fractions else ranges
