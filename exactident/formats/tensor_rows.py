"""The rows of a tensor file: which cell each names, and the text of its number."""

import csv
import re
from collections.abc import Iterator, Sequence
from math import prod

import numpy as np

from exactident import limits
from exactident.algebra.witness import Array
from exactident.errors import InputError, LimitError, few, quote
from exactident.formats.tensor_header import REMARKS, Header, trimmed
from exactident.formats.tensor_numbers import Numbers

#: Characters that are split into rows at once.
_BATCH = 2**19
_WHOLE = re.compile(r"([-+]?[0-9]{1,18})(?:[.,]0*)?")
_NUMERIC = re.compile(r"[-+]?[0-9]*[.,]?[0-9]+")


class _Labels(dict[str, int]):
    """A code for each text in one item's column. A digit is its own code."""

    def __init__(self, item: str) -> None:
        super().__init__({str(digit): digit for digit in range(10)})
        self.item = item

    def __missing__(self, text: str) -> int:
        if len(self) > 8 * limits.CATEGORIES:
            raise LimitError(
                f"the item {quote(self.item)} has more than the limit of {limits.CATEGORIES} "
                "categories; if this column only names the rows, remove it"
            )
        self[text] = code = len(self)
        return code


def _batches(text: str, start: int) -> Iterator[list[str]]:
    while start < len(text):
        end = text.find("\n", start + _BATCH)
        end = len(text) - text.endswith("\n") if end < 0 else end
        yield text[start:end].split("\n")
        start = end + 1


class Rows:
    """Reads every row of a text, whose lines end in a line feed, from `start` on."""

    def __init__(self, header: Header, text: str, start: int) -> None:
        self.header, self.numbers = header, Numbers(header)
        self._labels = list(map(_Labels, header.items))
        self._codes: list[Array] = []
        lines, number, count = [], header.last_line + 1, 0
        for batch in _batches(text, start):
            kept = self._add_clean(batch, number) or self._add_any(batch, number)
            lines.append(np.array(kept, dtype=np.int64))
            number += len(batch)
            limits.require(count := count + len(kept), limits.CELLS, "or more cells")
        if not count:
            raise InputError(f"line {header.first_line}: no cells follow this header; add them")
        #: The line of each row.
        self.lines = np.concatenate(lines)
        self.remarks: list[str] = []

    def _add_clean(self, batch: list[str], number: int) -> Sequence[int]:
        """The quick way, if each row is one digit for each item and then a bare number."""
        size, separator = 2 * len(self.header.items), self.header.separator
        starts = "".join([line[:size] for line in batch])
        is_in_order = self.header.columns == list(range(self.header.width))
        if not is_in_order or len(starts) != size * len(batch) or not starts.isascii():
            return []
        pairs = np.frombuffer(starts.encode(), dtype=np.uint8).reshape(len(batch), -1, 2)
        digits = pairs[:, :, 0] - np.uint8(ord("0"))
        if digits.max() > 9 or (pairs[:, :, 1] != ord(separator)).any():
            return []
        texts = [line[size:] for line in batch]
        if not all(texts) or separator in (joined := "".join(texts)) or '"' in joined:
            return []
        self._codes.append(digits)
        self.numbers.add(texts, lines := range(number, number + len(batch)))
        return lines

    def _add_any(self, batch: list[str], number: int) -> Sequence[int]:
        reader = csv.reader(batch, delimiter=self.header.separator, skipinitialspace=True)
        rows, lines = [], []
        try:
            for place, cells in enumerate(reader):
                if reader.line_num > place + 1:
                    raise InputError(f"line {number + place}: a quotation mark is not closed")
                if batch[place].startswith("# "):
                    continue
                if len(trimmed(cells)) == self.header.width:
                    rows.append(cells)
                    lines.append(number + place)
                elif cells and not cells[0].startswith(REMARKS):
                    raise InputError(f"line {number + place}: {self._ragged(cells)}")
        except csv.Error as error:
            raise InputError(f"line {number + reader.line_num - 1}: {error}") from None
        if rows:
            *columns, texts = map(list(zip(*rows)).__getitem__, self.header.columns)
            codes = [list(map(own.__getitem__, cells)) for own, cells in zip(self._labels, columns)]
            self._codes.append(np.array(codes, dtype=np.uint16).T)
            self.numbers.add(texts, lines)
        return lines

    def _ragged(self, cells: list[str]) -> str:
        width = self.header.width
        mend = f"give a category for each item, and the {self.header.kind}"
        if self.header.separator == "," and len(cells) == width + 1:
            mend += ". A number with a decimal comma needs quotes, or semicolons between the cells"
        return f"this row has {len(cells)} cells, but the header asks for {width}; {mend}"

    def places(self) -> tuple[list[int], Array]:
        """The tensor's shape, and where each row's cell stands in it."""
        codes = np.concatenate(self._codes)
        self._codes.clear()
        numberings = [self._numbering(j, codes[:, j]) for j in range(codes.shape[1])]
        shape = [max(own.values()) + 1 for own in numberings]
        if prod(shape) > limits.CELLS and all(min(own.values()) == 1 for own in numberings):
            numberings = [{code: v - 1 for code, v in own.items()} for own in numberings]
            shape = [size - 1 for size in shape]
            self.remarks.append("categories counted from 1")
        limits.require(prod(shape), limits.CELLS, "cells", "keep fewer items or categories")
        places = np.zeros(len(codes), dtype=np.int64)
        for j, own in enumerate(numberings):
            categories = np.array([own.get(code, 0) for code in range(max(own) + 1)])
            places = places * shape[j] + categories[codes[:, j]]
        return shape, places

    def _numbering(self, j: int, codes: Array) -> dict[int, int]:
        """The category of each code in one column."""
        uses, item = np.bincount(codes), quote(self.header.items[j])
        texts = {c: t.strip() for t, c in self._labels[j].items() if c < len(uses) and uses[c]}

        def error(code: int, cause: str, kind: type[InputError] = InputError) -> InputError:
            return kind(f"line {self.lines[np.argmax(codes == code)]}: the item {item} {cause}")

        for code in (code for code, text in texts.items() if not text):
            raise error(code, "has no category; fill it in")
        numeric = [code for code, text in texts.items() if _NUMERIC.fullmatch(text)]
        if not numeric:
            return self._by_label(item, texts)
        values = {}
        for code, text in texts.items():
            if not (match := _WHOLE.fullmatch(text)):
                cause = f"has the category {quote(text)}; use 0, 1, ... throughout, or only words"
                raise error(code, cause)
            values[code] = int(match[1])
        if set(values.values()) == {-1, 1}:
            self.remarks.append(f"{item}: -1, 1 as 0, 1")
            return {code: max(value, 0) for code, value in values.items()}
        for code, value in values.items():
            if value < 0:
                raise error(code, f"has the negative category {value}; count from 0")
            if value >= limits.CATEGORIES:
                cause = f"has the category {value}, past the limit of {limits.CATEGORIES - 1}"
                raise error(code, cause + "; count from 0", LimitError)
        return values

    def _by_label(self, item: str, texts: dict[int, str]) -> dict[int, int]:
        """Words are numbered in alphabetical order, so that the order of the rows is no matter."""
        labels = sorted(set(texts.values()), key=lambda text: (text.casefold(), text))
        limits.require(len(labels), limits.CATEGORIES, f"categories of the item {item}")
        listed = few([quote(label, 20) for label in labels])
        self.remarks.append(f"{item}: {listed} as 0, 1" + ", ..." * (len(labels) > 2))
        return {code: labels.index(text) for code, text in texts.items()}
