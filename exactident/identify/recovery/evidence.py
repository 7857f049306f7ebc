"""Numbers as a certificate holds them."""

from typing import Any

import numpy as np

from exactident import limits
from exactident.errors import LimitError

_TOO_LONG = 10**limits.DIGITS


def written(values: Any) -> Any:
    """Rational numbers in nested lists, as strings."""
    if isinstance(values, list | np.ndarray):
        return list(map(written, values))
    if max(abs(values.numerator), values.denominator) >= _TOO_LONG:
        raise LimitError(f"a parameter has more than the limit of {limits.DIGITS:,} digits")
    return str(values)
