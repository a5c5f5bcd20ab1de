"""Named properties of a call. Deviations test them, and failures are grouped by them."""

from onehot_suite.spec.call_properties.general import DETAILS, EDGE_CASES
from onehot_suite.spec.call_properties.measures import Measures, Test
from onehot_suite.spec.call_properties.specific import SPECIFIC
from onehot_targets.call import Call

__all__ = ["DETAILS", "EDGE_CASES", "PROPERTIES", "Measures", "oddities_of"]

PROPERTIES: dict[str, Test] = {
    **{name: test for name, (_, test) in (EDGE_CASES | DETAILS).items()},
    **SPECIFIC,
}


def oddities_of(call: Call) -> set[str]:
    """The properties that set it apart from a plain call."""
    measures, plain = Measures(call), {*DETAILS, "vector"}
    return {name for name, test in PROPERTIES.items() if name not in plain and test(measures)}
