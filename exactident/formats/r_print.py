"""Named vectors, and lists of them, as R prints them. `coef()` of a GDINA fit gives these."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from exactident.errors import InputError, quote
from exactident.formats.grid import is_missing, is_number, text_lines

_ELEMENT = re.compile(r"\$(?:`([^`]*)`|(\S+))|\[\[([0-9]+)\]\]")
_LABELS = re.compile(r"(?:\s*+[pP]\([A-Za-z]?[0-9]+\))++\s*")


class Printed(NamedTuple):
    line: int
    #: The name of the list's element, which is empty in a lone vector.
    element: str
    label: str
    value: str


def read_printed(text: str) -> list[Printed] | None:
    """The entries of a printed list or vector, or None if the text is neither.

    >>> read_printed("$`Item 1`\\n P(0) P(1)\\n 0.2 0.9")[1]
    Printed(line=3, element='Item 1', label='P(1)', value='0.9')
    """
    lines = [(i, line.strip()) for i, line in enumerate(text_lines(text), 1) if line.strip()]
    for start, (_, line) in enumerate(lines[:20]):
        if _ELEMENT.fullmatch(line):
            return list(_entries(lines[start:]))
        if _LABELS.fullmatch(line):
            return list(_entries(lines[start:])) if _is_vector(lines[start:]) else None
    return None


def _is_vector(lines: list[tuple[int, str]]) -> bool:
    """Whether labels and numbers take turns, with no row names as a table would have."""
    has_names = len(lines) > 1 and len(lines[1][1].split()) > len(lines[0][1].split())
    return not has_names and all(_LABELS.fullmatch(line) for _, line in lines[::2])


def _entries(lines: list[tuple[int, str]]) -> Iterator[Printed]:
    element, seen = "", set()
    labels: list[str] = []
    for number, line in lines:
        words = line.split()
        if words[0] == "S.E.":
            continue
        if not labels and (match := _ELEMENT.fullmatch(line)):
            element = match[1] or match[2] or match[3] or ""
            if element in seen:
                raise InputError(f"line {number}: {quote(element)} appears twice; give it once")
            seen.add(element)
        elif not labels:
            labels = words
        else:
            values = words[1:] if words[0] == "Est." else words
            if len(values) != len(labels) or not all(is_number(v) or is_missing(v) for v in values):
                raise InputError(
                    f"line {number}: expected a number under each of the {len(labels)} labels in "
                    f"the line above, not {quote(line)}; save the output of coef() unchanged"
                )
            yield from (Printed(number, element, *pair) for pair in zip(labels, values))
            labels = []
    if labels:
        raise InputError(
            f"line {lines[-1][0]}: these labels have no numbers; the file is cut short"
        )
