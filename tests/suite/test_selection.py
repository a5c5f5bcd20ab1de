from types import SimpleNamespace

import pytest

from onehot_suite.errors import InputError
from onehot_suite.spec.loading.selection import select

TAGS = {"range/low[axis-1:x]": ["core"], "range/high": [], "Café.1": ["core", "if"], "a b,c": []}
TAGS["x/range/higher"] = []
CASES = [SimpleNamespace(id=name, tags=tags) for name, tags in TAGS.items()]


@pytest.mark.parametrize(
    ("expression", "chosen"),
    [
        (" ", [0, 1, 2, 3, 4]),
        ("RANGE/", [0, 1, 4]),
        ("low[axis-1:x]", [0]),
        ("café.1 or high", [1, 2, 4]),
        ("high or core and if", [1, 2, 4]),
        ("(high or core)and not(if)", [0, 1, 4]),
        ("not not core and not low", [2]),
        ("a b,c", [3]),
        ("range/high", [1, 4]),
        ("id=range/high", [1]),
        ("id=a b,c", [3]),
    ],
)
def test_an_expression_picks_by_ids_and_tags(expression, chosen):
    assert select(CASES, expression) == [CASES[number] for number in chosen]


@pytest.mark.parametrize(
    "expression", ["core and", "core low", "(core", "core)", "()", "core (low)", "a, b", "a|b"]
)
def test_a_bad_expression_is_refused_with_its_column(expression):
    with pytest.raises(InputError, match=r"at column \d"):
        select(CASES, expression)
