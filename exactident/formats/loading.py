"""Turn whatever a user names as input into a model."""

import csv
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from exactident.errors import InputError, located, unknown
from exactident.formats.files import read_bytes
from exactident.formats.model_file import parse_model
from exactident.model.generic import generic_model
from exactident.model.graph import Graph
from exactident.model.model import Model
from exactident.model.tensor import Tensor

_EXAMPLES = Path(__file__).parent.parent / "examples"


def load(
    source: Any,
    *,
    family: str | None = None,
    link: str | None = None,
    prior: str | None = None,
    states: int | Sequence[int] | None = None,
    categories: int | None = None,
    set: Mapping[Any, Any] | None = None,
    symbolic: bool = False,
    normalize: bool = False,
) -> Model:
    """Read a model file, a design or a built-in example such as ``"example:toy"``."""
    options = family, link, prior, states, categories
    place = str(source) if isinstance(source, str | os.PathLike) else "input"
    with located(place):
        found = _read(source, normalize)
        if isinstance(found, Model) and any(option is not None for option in options):
            found = found.graph
        model = generic_model(found, *options) if isinstance(found, Graph) else found
        model = model.set(set) if set else model
        return model.symbolic() if symbolic else model


def load_tensor(source: Any, **options: Any) -> Tensor:
    """Read a tensor file or an array of exact numbers, or build a model's tensor."""
    found = load_subject(source, **options)
    return found if isinstance(found, Tensor) else found.tensor()


def load_subject(source: Any, **options: Any) -> Model | Tensor:
    """A tensor if the source is one, and otherwise a model."""
    if isinstance(source, Tensor):
        return source
    if isinstance(source, list | tuple) or hasattr(source, "tolist"):
        return Tensor(source, normalize=options.get("normalize", False))
    return load(source, **options)


def _read(source: Any, normalize: bool) -> Model | Graph:
    if isinstance(source, Model | Graph):
        return source
    if isinstance(source, Mapping):
        return Model(source, normalize=normalize)
    path = Path(source)
    if str(source).startswith("example:"):
        examples = {file.stem: file for file in sorted(_EXAMPLES.iterdir())}
        if (name := str(source).removeprefix("example:")) not in examples:
            raise unknown("example", name, examples)
        path = examples[name]
    text = read_bytes(path).decode("utf-8-sig")
    if path.suffix in (".toml", ".json"):
        return Model(parse_model(text, path.suffix == ".json"), normalize=normalize)
    (_, *latents), *rows = csv.reader(text.splitlines())
    if any(cell not in ("0", "1") for row in rows for cell in row[1:]):
        raise InputError("a design holds only 0 and 1")
    return Graph({r[0]: [k for k, e in zip(latents, r[1:]) if e == "1"] for r in rows}, latents)
