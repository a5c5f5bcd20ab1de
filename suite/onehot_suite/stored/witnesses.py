"""The witnesses of a scan, each an .npz file with a value for each input of the model."""

import re
import zipfile
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from onehot_suite.errors import InputError
from onehot_targets.call import Array

_NAME = re.compile(r"witness-\d+\.npz")


def save_witnesses(witnesses: Mapping[str, Mapping[str, Array]], folder: Path) -> None:
    """Those of an earlier scan go, as they would be taken for this one's."""
    try:
        for file in folder.glob("witness-*.npz"):
            if _NAME.fullmatch(file.name):
                file.unlink()
        for name, arrays in witnesses.items():
            # `np.savez` would take an input named "file" for its own argument.
            with zipfile.ZipFile(folder / name, "w") as archive:
                for key, array in arrays.items():
                    with archive.open(f"{key}.npy", "w", force_zip64=True) as member:
                        np.lib.format.write_array(member, array, allow_pickle=False)
    except OSError as error:
        raise InputError(f"{folder}: cannot write a witness there: {error.strerror}") from None
