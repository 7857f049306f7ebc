"""Tensor files: CSV with a column per item, and a last column of probabilities."""

import csv
import os
import re
from fractions import Fraction
from itertools import islice, product
from math import gcd, prod
from typing import IO

import numpy as np
from flint import fmpz

from exactident import limits
from exactident.algebra.expression import brief
from exactident.algebra.witness import Array
from exactident.errors import InputError, LimitError, located, quote
from exactident.formats.decoding import decode
from exactident.formats.formulas import guarded
from exactident.formats.grid import mark
from exactident.formats.tensor_header import (
    COUNTS,
    PROBABILITIES,
    SEPARATORS,
    Header,
    find_header,
)
from exactident.formats.tensor_rows import Rows
from exactident.model import fields
from exactident.model.tensor import Tensor

#: Where the header is looked for.
_HEAD = 2**16
#: Lines that a file may have beside its cells and its empty lines.
_SPARE_LINES = 1000
#: Rows that are written at once.
_BATCH = 2**12


def is_tensor_file(head: bytes) -> bool:
    """Whether a file that begins with these bytes is laid out as a tensor.

    >>> is_tensor_file(b"fever,cough,probability\\n0,0,1/2\\n"), is_tensor_file(b"item,flu\\nY1,1")
    (True, False)
    """
    header = find_header(_decoded_head(head[:_HEAD]))
    if header is None:
        return False
    # In a design with a latent called weight, rows repeat, or begin with the items' names.
    rows = [
        [row[c].strip() for c in header.columns]
        for row in header.sample
        if len(row) == header.width
    ]
    if not all(mark(row[-1]) is not None for row in rows):
        return True
    has_repeats = len({tuple(row[:-1]) for row in rows}) < len(rows)
    has_names = len({row[0] for row in header.sample}) == len(header.sample) > 2
    has_zeros = any(mark(row[-1]) == 0 for row in rows)
    return header.has_numbers_last and not (has_repeats and has_zeros) and not has_names


def _decoded_head(head: bytes) -> str:
    """The text, if need be without a character that the cut has left incomplete."""
    readings = []
    for cut in range(4 if len(head) == _HEAD else 1):
        try:
            readings.append(decode(head[: len(head) - cut]))
        except InputError:
            continue
    return min(readings, key=lambda found: not found[1].startswith("UTF"), default=("", ""))[0]


def _read_bytes(path: str | os.PathLike[str]) -> bytes:
    """The file, unless its size or its number of lines shows that it has too many cells."""
    chunks, size, lines = [], 0, 0
    try:
        with open(path, "rb") as file:
            limits.require(os.fstat(file.fileno()).st_size, limits.TENSOR_FILE_BYTES, "bytes")
            while chunk := file.read(2**22):
                chunks.append(chunk)
                limits.require(size := size + len(chunk), limits.TENSOR_FILE_BYTES, "bytes")
                codes = np.frombuffer(chunk, dtype=np.uint8)
                ends = np.flatnonzero(codes == ord("\n"))
                lines += int(np.count_nonzero(np.diff(ends) > 2))
                if lines > limits.CELLS + _SPARE_LINES or len(ends) > len(chunk) // 2 > 2**20:
                    raise LimitError(
                        f"it has more rows than the limit of {limits.CELLS:,} cells; "
                        "give a marginal on fewer items"
                    )
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}; check the path") from None
    return b"".join(chunks)


def read_tensor(path: str | os.PathLike[str], normalize: bool = False) -> Tensor:
    """Read a tensor file, as docs/tensor-files.md describes it."""
    text, encoding = decode(_read_bytes(path))
    header = find_header(text[:_HEAD])
    if header is None:
        raise InputError(
            "no header was found; a tensor file begins with the items' names, and then "
            "probability, weight or count"
        )
    with located(f"line {header.first_line}"):
        limits.require(len(header.items), limits.TENSOR_ITEMS, "items in a tensor")
        items = fields.names(header.items, "the header")
        if min(header.columns) < header.columns[-1] < header.width - 1:
            raise InputError(
                f"{quote(items[-1])} stands after {quote(header.kind)}; if it is an item, move "
                f"{quote(header.kind)} to the end, and otherwise remove it"
            )
    start = header.end
    if "\r" in text or text.endswith("\x1a"):
        body = text[start:].rstrip("\x1a").replace("\r\r\n", "\n").replace("\r\n", "\n")
        text, start = body.replace("\r", "\n"), 0
        del body
    rows = Rows(header, text, start)
    del text
    shape, places = rows.places()
    _refuse_repeats(places, rows.lines, shape)
    numbers, denominator = rows.numbers.over_one_denominator()
    mass = sum(numbers)
    note = _sum_note(header, Fraction(mass, denominator), rows.lines, normalize)
    weights = np.zeros(prod(shape), dtype=object)
    weights[places] = np.fromiter(numbers, dtype=object, count=len(numbers))
    tensor = Tensor.from_weights(weights.reshape(shape), mass, items)
    tensor.notes = (*_reading_note(header, rows, encoding, tensor), *note)
    is_rounded = header.kind in PROBABILITIES and mass != denominator
    tensor.origin = "counts" if header.kind in COUNTS else "rounded" if is_rounded else "numbers"
    tensor.divided_by = brief(Fraction(mass, denominator)) if is_rounded else None
    return tensor


def _refuse_repeats(places: Array, lines: Array, shape: list[int]) -> None:
    if np.bincount(places).max() > 1:
        is_repeat = np.ones(len(places), dtype=bool)
        is_repeat[np.unique(places, return_index=True)[1]] = False
        row = is_repeat.argmax()
        cell = ", ".join(map(str, np.unravel_index(places[row], shape)))
        raise InputError(
            f"line {lines[row]}: the cell ({cell}) is repeated, after line "
            f"{lines[np.argmax(places == places[row])]}; give each cell once"
        )


def _sum_note(header: Header, total: Fraction, lines: Array, normalize: bool) -> list[str]:
    span = f"line {lines[0]}" if len(lines) == 1 else f"lines {lines[0]} to {lines[-1]}"
    if total == 0:
        raise InputError(f"{span}: every {header.kind} is zero; at least one must be positive")
    if total == 1:
        return []
    if header.kind not in PROBABILITIES:
        return [f"The column {quote(header.kind)} was divided by its sum, {brief(total)}."]
    if not normalize:
        raise InputError(
            f"{span}: the probabilities sum to {brief(total)}, not 1; correct them, or let "
            "--normalize divide by the sum"
        )
    return [f"Normalized: the probabilities were divided by their sum, {brief(total)}."]


def _reading_note(header: Header, rows: Rows, encoding: str, tensor: Tensor) -> list[str]:
    missing = tensor.weights.size - len(rows.lines)
    remarks = [
        SEPARATORS[header.separator],
        encoding * (encoding != "UTF-8"),
        f"the header in line {header.first_line}" * (header.first_line > 1),
        "no item from a column without a heading" * (header.width > len(header.columns)),
        "decimal commas" * ("," in rows.numbers.decimal_marks),
        "marks between thousands" * bool(rows.numbers.group_marks),
        f"{missing:,} of {tensor.weights.size:,} cells missing, and so zero" * bool(missing),
        *rows.remarks[:4],
        f"{len(rows.remarks) - 4} more items with labels" * (len(rows.remarks) > 4),
    ]
    return [f"Read as a tensor, with {'; '.join(filter(None, remarks))}."] * any(remarks)


def write_tensor(tensor: Tensor, file: IO[str]) -> None:
    """Write the clean form: every cell, in order, as a fraction in lowest terms."""
    names = [guarded(name) for name in tensor.items]
    is_plain = not any(re.search(r"[;\t|\r]|^#", name) for name in names)
    writer = csv.writer(
        file, lineterminator="\n", quoting=csv.QUOTE_MINIMAL if is_plain else csv.QUOTE_ALL
    )
    writer.writerow([*names, "probability"])
    cells = product(*(map(str, range(size)) for size in tensor.shape))
    if not tensor.is_rational:
        rows = zip(cells, tensor.to_numpy().flat)
        csv.writer(file, lineterminator="\n").writerows([*cell, value] for cell, value in rows)
        return
    lines = map("{},{}\n".format, map(",".join, cells), map(_Ratios(tensor), tensor.weights.flat))
    while batch := "".join(islice(lines, _BATCH)):
        file.write(batch)


class _Ratios:
    """Writes weights over one denominator. FLINT has no limit on digits, as Python's `str` has."""

    def __init__(self, tensor: Tensor) -> None:
        self._denominator = tensor.denominator
        self._text = str if tensor.denominator.bit_length() < 2000 else lambda n: str(fmpz(n))

    def __call__(self, weight: int) -> str:
        common = gcd(weight, self._denominator)
        top, bottom = weight // common, self._denominator // common
        return self._text(top) if bottom == 1 else f"{self._text(top)}/{self._text(bottom)}"
