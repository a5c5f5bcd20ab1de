"""Makes calls of its own, and shrinks those that show a fault."""
