"""Finds the sites of a model, in each form that exporters write."""
