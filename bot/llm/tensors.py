"""Reading a safetensors file into NumPy. Needs the `local` extra."""

from collections.abc import Iterator
from pathlib import Path

import ml_dtypes  # noqa: F401  Importing it teaches NumPy bfloat16.
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open


def read_tensors(file: Path) -> Iterator[tuple[str, NDArray[np.float32]]]:
    """Gives them one at a time, so that a large model is never in memory whole."""
    with safe_open(file, "numpy") as stored:
        for name in stored.offset_keys():
            yield name, stored.get_tensor(name).astype(np.float32, copy=False)
