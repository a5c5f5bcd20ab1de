"""The `Target` interface, and one small adapter per framework.

Adapters import their framework, so they load inside workers only.
"""

from onehot_targets.interface import Call, Settings, Target, Unsupported, stage

__all__ = ["Call", "Settings", "Target", "Unsupported", "stage"]
