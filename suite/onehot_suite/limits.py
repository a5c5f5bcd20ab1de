"""The limits on input. docs/cases.md states them."""

FILE_BYTES = 8 * 2**20
NESTING = 64
NODES_AFTER_ALIASES = 10_000_000
CASES = 100_000
RANK = 31
INDICES = 2**28
OUTPUT_BYTES = 8 * 2**30
PIPELINE_LABELS = 100_000
OPERAND = 2**24
"""The elements of a table, or of logits. Past it, float32 cannot number them."""
LOSS_CLASSES = 2**17
"""With more, the losses of two classes lie too close together in float32."""
IDENTITY_DEPTH = 8192
"""Of a case whose site gathers from an identity matrix."""

IMPOSSIBLE_ELEMENTS = 2**44
"""From here up no memory holds the output, so a case is valid again: it asks for a clean error."""

MODEL_NODES = 1_000_000
"""With each call of a local function written out."""
MODEL_NESTING = 24
"""Branches, loops and local functions inside one another."""
