"""Reads YAML into the model, and says where and why when it cannot."""
