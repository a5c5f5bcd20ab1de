"""Embeddings in NumPy, each with another rule for a bad index."""


def checked(table, ids):
    if ((ids < 0) | (ids >= len(table))).any():
        raise IndexError("an id is out of range")
    return table[ids]


def wraps(table, ids):
    return table[ids]


def swapped(weight, ids):
    return checked(weight, ids)
