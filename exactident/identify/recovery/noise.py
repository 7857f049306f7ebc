"""Tell a population tensor from sample counts and rounded probabilities. This proves nothing."""

from math import prod

import numpy as np

from exactident.algebra.modular import ModularWitness
from exactident.model.tensor import Tensor

#: The largest sample, and the most decimal places, that bare numbers are suspected of.
_SAMPLE, _PLACES = 10**9, 20
#: Rows, and columns, of the unfolding whose rank is looked at.
_SIDE = 64


def resemblance(tensor: Tensor) -> str | None:
    """What the cells look like: "counts", "rounded", or None for neither."""
    if tensor.origin != "numbers":
        return None if tensor.origin == "model" else tensor.origin
    total = tensor.denominator // tensor.common_factor
    is_decimal = 10**_PLACES % total == 0
    if not (is_decimal or total <= _SAMPLE) or not _has_full_rank(tensor):
        return None
    return "rounded" if is_decimal else "counts"


def _has_full_rank(tensor: Tensor) -> bool:
    """Whether a large unfolding, without its empty and repeated lines, is near its full rank."""
    sides: list[list[int]] = [[], []]
    for axis, size in enumerate(tensor.shape):
        side = min(sides, key=lambda axes: prod(tensor.shape[j] for j in axes))
        if not side or prod(tensor.shape[j] for j in side) * size <= _SIDE:
            side.append(axis)
    height = prod(tensor.shape[j] for j in sides[0])
    matrix = tensor.summed(sides[0] + sides[1]).reshape(height, -1) // tensor.common_factor
    witness = ModularWitness("noise")
    residues = (matrix % witness.prime).astype(np.int64)
    lines = min(np.unique(m[m.any(axis=1)], axis=0).shape[0] for m in (residues, residues.T))
    return bool(4 * witness.rank(residues) > 3 * lines)
