"""Makes calls of its own, for the sweep and for a search, and shrinks those that show a fault."""
