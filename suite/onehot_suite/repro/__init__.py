"""Turns one failure into a standalone script and a draft issue."""
