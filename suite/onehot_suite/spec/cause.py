"""A cause: the one reason behind one or more deviations."""

from typing import Annotated, Literal

from pydantic import Field

from onehot_suite.spec.record import Name, Record

CauseKind = Literal["bug", "documented", "disputed"]


class Cause(Record):
    """One defect or decision, such that one change upstream would end all of its deviations."""

    id: Name
    kind: CauseKind
    """A `bug`, a `documented` limit, or a `disputed` reading of the contract."""
    title: str
    basis: Annotated[str, Field(min_length=1)]
    """Why it is of this kind: the page, test or source that says so."""
    upstream: Annotated[str, Field(pattern=r"^(https?://\S+)?$")] = ""
    """The address of its thread, if it has one."""
