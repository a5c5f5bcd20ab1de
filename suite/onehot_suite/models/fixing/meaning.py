"""What a mended site gives for an index that is no class."""

from dataclasses import dataclass
from typing import Literal

from onehot_suite.judge import oracle
from onehot_suite.spec.contract import Contract

InsteadOfError = Literal["raise", "off", "wrap", "clamp"]
_KEPT = ("off", "wrap", "clamp")


@dataclass(frozen=True)
class Meaning:
    """The source's, with the user's choice where the source raises or promises nothing."""

    rules: Contract
    instead: InsteadOfError

    @property
    def negative(self) -> str:
        return self._chosen(self.rules.negative.rule)

    @property
    def beyond(self) -> str:
        """For an index from the depth up, or one that is still negative after it has wrapped."""
        return self._chosen(self.rules.out_of_range.rule).replace("wrap", "off")

    @property
    def below(self) -> str:
        """For a negative index that does not wrap to a class."""
        return self.beyond if self.negative == "wrap" else self.negative

    @property
    def drops(self) -> bool:
        """Whether some index uses no row, and is not refused."""
        return "off" in (self.below, self.beyond)

    @property
    def is_chosen(self) -> bool:
        """Whether the user's choice has any part in it."""
        return bool({self.rules.negative.rule, self.rules.out_of_range.rule} - set(_KEPT))

    def hot_class(self, index: int, depth: int) -> int:
        """A class, OFF or REFUSED. It is worked out apart from the nodes, which it checks."""
        promised = oracle.hot_class(index, depth, self.rules)
        if promised >= oracle.OFF:
            return promised
        if self.instead == "raise":
            return oracle.REFUSED
        if self.instead == "clamp":
            return min(max(index, 0), depth - 1)
        return index + depth if self.instead == "wrap" and -depth <= index < 0 else oracle.OFF

    def _chosen(self, rule: str) -> str:
        return rule if rule in _KEPT else self.instead
