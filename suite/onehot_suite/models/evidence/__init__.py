"""Runs the whole model, to show a difference on it and to compare it with its source."""
