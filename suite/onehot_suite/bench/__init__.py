"""Times targets on verified output, against what the memory allows."""
