"""Cases in, results out: targets, their environments and workers, and the blame for each fault."""
