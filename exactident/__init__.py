"""Exact, checkable identifiability proofs for discrete latent bipartite models.

>>> import exactident as ei
>>> ei.load("example:toy").graph["Y5"]
['A1', 'A2']
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from exactident.algebra.matrix import Matrix as Matrix
    from exactident.algebra.matrix import khatri_rao as khatri_rao
    from exactident.algebra.matrix import kronecker as kronecker
    from exactident.api import certify as certify
    from exactident.api import check as check
    from exactident.api import rank as rank
    from exactident.errors import InputError as InputError
    from exactident.errors import LimitError as LimitError
    from exactident.formats.loading import load as load
    from exactident.formats.loading import load_tensor as load_tensor
    from exactident.model.graph import Graph as Graph
    from exactident.model.model import Model as Model
    from exactident.model.tensor import Tensor as Tensor

#: The public names and their modules. Each is imported on first use, to keep start-up short.
_HOMES = {
    "Graph": "model.graph",
    "InputError": "errors",
    "LimitError": "errors",
    "Matrix": "algebra.matrix",
    "Model": "model.model",
    "Tensor": "model.tensor",
    "certify": "api",
    "check": "api",
    "khatri_rao": "algebra.matrix",
    "kronecker": "algebra.matrix",
    "load": "formats.loading",
    "load_tensor": "formats.loading",
    "rank": "api",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = value = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
