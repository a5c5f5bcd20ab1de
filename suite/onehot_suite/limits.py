"""The limits on input. docs/cases.md states them."""

FILE_BYTES = 8 * 2**20
NESTING = 64
NODES_AFTER_ALIASES = 10_000_000
CASES = 100_000
RANK = 31
INDICES = 2**28
OUTPUT_BYTES = 8 * 2**30
PIPELINE_LABELS = 100_000

IMPOSSIBLE_ELEMENTS = 2**44
"""From here up no memory holds the output, so a case is valid again: it asks for a clean error."""
