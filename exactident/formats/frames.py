"""Lists, NumPy arrays and pandas frames, as grids of text."""

from collections.abc import Iterable
from math import prod
from typing import Any

from exactident import limits
from exactident.errors import InputError, quote
from exactident.formats.design import Design, Layout, read_design
from exactident.formats.grid import Grid, collect, is_missing, is_value, mark
from exactident.formats.workbook import cell_text
from exactident.model.graph import Graph


def comes_from(value: object, library: str) -> bool:
    """Whether the value's class is one of this library's, without importing the library."""
    return any(kind.__module__.partition(".")[0] == library for kind in type(value).__mro__)


def is_frame(value: Any) -> bool:
    return comes_from(value, "pandas") and hasattr(value, "index")


def is_array(value: object) -> bool:
    return isinstance(value, list | tuple) or hasattr(value, "tolist") or hasattr(value, "toarray")


def frame_grid(frame: Any) -> Grid:
    """A frame or a series under its header. An index that only counts the rows is left out."""
    if frame.ndim == 1:
        frame = frame.to_frame("probability" if frame.name in (None, "proportion") else frame.name)
    limits.require(frame.size, limits.TABLE_CELLS, "cells in a table")
    index = frame.index
    is_numbered = index.name is None and index.nlevels == 1 and index.dtype.kind == "i"
    holds_cells = any(name in ("probability", "weight", "count") for name in frame.columns[-1:])
    if not is_numbered or not (holds_cells or list(index) == list(range(len(index)))):
        names = ["" if name is None else name for name in index.names]
        frame = frame.reset_index(names=names, allow_duplicates=True)
    columns = [_texts(frame.iloc[:, c]) for c in range(frame.shape[1])]
    return collect(enumerate([list(map(str, frame.columns)), *zip(*columns)], 1))


def _texts(column: Any) -> list[str]:
    return ["" if gap else cell_text(value) for value, gap in zip(column.array, column.isna())]


def _array_rows(array: Any) -> list[list[str]]:
    """The cells of a matrix, which may also be a list of strings such as ``"110"``."""
    limits.require(prod(getattr(array, "shape", ())), limits.TABLE_CELLS, "cells in a table")
    dense = array.toarray() if hasattr(array, "toarray") else array
    rows = dense.tolist() if hasattr(dense, "tolist") else dense
    if not isinstance(rows, list | tuple) or not all(isinstance(r, Iterable) for r in rows):
        raise InputError(f"a design is a matrix with a row per item, not {quote(array)}")
    return [list(map(cell_text, row)) for row in rows]


def is_design_matrix(array: Any) -> bool:
    """Whether this is a matrix of 0s and 1s with more than one 1, as no distribution is."""
    if getattr(array, "ndim", 2) != 2:
        return False
    try:
        entries = [mark(cell) for row in _array_rows(array) for cell in row]
    except ValueError:
        return False
    return None not in entries and entries.count(1) > 1


def array_design(array: Any, layout: Layout) -> Design:
    """A matrix of numbers has no header and no names, unless the layout says so."""
    rows = _array_rows(array)
    if not any(rows):
        raise InputError("it is empty; a design has a row per item and a 0/1 column per latent")
    if layout.header or layout.item_column is not None or any(map(_has_text, rows)):
        return read_design(collect(enumerate(rows, 1)), layout)
    table = [[mark(cell) for cell in row] for row in rows]
    for i, row in enumerate(table):
        if None in row:
            place, cell = [i, row.index(None)], rows[i][row.index(None)]
            raise InputError(f"the entry at {place} is {quote(cell)}, but a design holds 0 and 1")
    entries = [[entry or 0 for entry in row] for row in table]
    graph = Graph.from_rows(
        zip(*entries) if layout.transpose and len(set(map(len, table))) == 1 else entries
    )
    return Design(layout.drop.from_graph(graph))


def _has_text(row: list[str]) -> bool:
    return any(cell[:1].isalpha() and not is_value(cell) and not is_missing(cell) for cell in row)
