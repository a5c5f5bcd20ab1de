"""A contract in sentences."""

from collections.abc import Iterator

from onehot_suite.spec.contract import Contract, OperationRules, Signature
from onehot_suite.stored.results import Promise
from onehot_suite.text import in_words

_SUBJECTS = {
    "negative": "a negative index",
    "out_of_range": "an index from the depth up",
    "float_indices": "a float index",
    "illegal_axis": "an axis that the output does not have",
    "zero_depth": "a depth of 0",
    "negative_depth": "a negative depth",
    "nothing_to_infer": "a call with no depth and no index to infer one from",
    "scalar": "a scalar index",
    "empty": "an empty array of indices",
    "past_max_rank": "an array of indices with too many dimensions",
    "column": "a last dimension of size 1",
}
_FATES = {
    "off": "gives an all-off row",
    "wrap": "counts from the end, so -1 is the last class",
    "clamp": "is taken for the nearest class",
    "nan": "gives NaN",
    "error": "raises an error",
    "truncate": "is cut toward zero",
    "cast": "is cast to int64, which cuts it toward zero",
    "value": "is accepted",
    "dropped": "is dropped",
}
_ARGUMENTS = {
    "axis": "the axis",
    "dtype": "the output type",
    "values": "the on and off values",
}


def promises(contract: Contract) -> list[Promise]:
    made, left_open = [], []
    for field, subject in _SUBJECTS.items():
        rule = getattr(contract, field)
        if field == "nothing_to_infer" and "inferred_depth" not in contract.signature.arguments:
            continue
        if rule and rule.rule == "undefined":
            left_open.append(subject)
        elif rule:
            text = f"{subject.capitalize()} {_FATES[rule.rule]}."
            made.append(Promise(text=text, basis=rule.basis))
    made.append(Promise(text=_signature(contract.signature), basis=contract.signature.basis))
    if left_open:
        made.append(Promise(text=f"It promises nothing for {in_words(left_open, 'or')}."))
    if label := contract.ignored_label:
        made.append(Promise(text=f"The label {label.rule} is ignored.", basis=label.basis))
    for operation, rules in contract.operations.items():
        made += _for_operation(f"In {rules.about or operation}", rules)
    return made


def _for_operation(place: str, rules: OperationRules) -> Iterator[Promise]:
    for field in ("negative", "out_of_range"):
        rule, subject = getattr(rules, field), _SUBJECTS[field]
        fate = "is undefined" if rule.rule == "undefined" else _FATES[rule.rule]
        yield Promise(text=f"{place}, {subject} {fate}.", basis=rule.basis)
    if label := rules.ignored_label:
        yield Promise(text=f"{place}, the label {label.rule} is ignored.", basis=label.basis)


def _signature(signature: Signature) -> str:
    default = signature.default_dtype.replace("index", "the type of the indices")
    sentences = [
        f"It takes indices of type {in_words(signature.index_dtypes, 'or')}.",
        f"By default the output has {default}."
        if " " in default
        else f"By default the output is {default}.",
    ]
    if choices := [words for name, words in _ARGUMENTS.items() if name in signature.arguments]:
        sentences.append(f"The caller can choose {in_words(choices)}.")
    if "inferred_depth" in signature.arguments:
        sentences.append("It can infer the depth from the largest index.")
    return " ".join(sentences)
