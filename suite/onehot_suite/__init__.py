"""Conformance tests and benchmarks for one-hot. Its interface is the `onehot-suite` command."""
