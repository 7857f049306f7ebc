"""Find the header of a tensor file, and from it how the rows are laid out."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from exactident.formats.formulas import unguarded

#: The headings of a last column that must sum to 1, and of one that is divided by its sum.
PROBABILITIES = ("probability", "probabilities", "prob", "proportion")
COUNTS = ("count", "counts", "freq", "frequency", "n")
WEIGHTS = ("weight", "weights")
#: In the order in which they are tried, each with its name for the report.
SEPARATORS = {",": "", ";": "semicolons", "\t": "tabs", "|": "bars", " ": "spaces"}
#: How a line begins that is no part of the table.
REMARKS = ("#", "```")

_LINE = re.compile(r"[^\r\n]*+(?:\r*+\n|\r)|[^\r\n]++")
_NUMBER = re.compile(r"[^a-df-z]*\d\W*")
#: Lines that may stand above the header, and rows below it that show the layout.
_TITLE_LINES, _SAMPLE_ROWS = 100, 50


def trimmed(cells: list[str]) -> list[str]:
    """A row without the empty cells at its end."""
    while cells and not cells[-1].strip():
        cells.pop()
    return cells


@dataclass(frozen=True)
class Header:
    separator: str
    items: list[str]
    #: The heading of the numbers, in lower case.
    kind: str
    #: The column of each item, and last that of the numbers. Any other column has no heading.
    columns: list[int]
    #: Its first and last line, and where the text after it starts.
    first_line: int
    last_line: int
    end: int
    #: The first rows below it.
    sample: list[list[str]]

    @property
    def width(self) -> int:
        return max(self.columns) + 1

    @property
    def has_numbers_last(self) -> bool:
        return self.columns[-1] == self.width - 1

    def is_confirmed(self) -> bool:
        """Whether a row of its width, with a number in the right place, stands right below it."""
        first = self.sample[0] if self.sample else []
        return len(first) == self.width and bool(_NUMBER.fullmatch(first[self.columns[-1]]))


def find_header(head: str) -> Header | None:
    """The first row that holds the heading of a tensor's numbers, and has their rows below."""
    lines = _LINE.findall(head)
    found = [
        header
        for start in range(min(len(lines), _TITLE_LINES))
        for header in _readings(lines, start)
    ]
    confirmed = [header for header in found if header.is_confirmed()]
    likely = [h for h in found if h.separator != " " and h.kind != "n" and h.has_numbers_last]
    return next(iter(confirmed + likely), None)


def _readings(lines: list[str], start: int) -> Iterator[Header]:
    for separator in SEPARATORS:
        if separator not in lines[start] and '"' not in lines[start]:
            continue
        reader = csv.reader(lines[start:], delimiter=separator, skipinitialspace=True)
        try:
            names = [unguarded(cell) for cell in trimmed(next(reader))]
        except csv.Error:
            continue
        if lines[start].startswith("# "):  # as numpy.savetxt writes a header
            names = names[1:] if separator == " " else [names[0][1:].strip(), *names[1:]]
        if (number := _number_column(names)) is None:
            continue
        last = start + reader.line_num
        sample = list(islice(_rows(lines[last:], separator), _SAMPLE_ROWS))
        shift = _has_row_names(sample, len(names))  # R's write.table gives them no heading
        if items := {c: name for c, name in enumerate(names) if name and c != number}:
            yield Header(
                separator=separator,
                items=list(items.values()),
                kind=names[number].lower(),
                columns=[column + shift for column in (*items, number)],
                first_line=start + 1,
                last_line=last,
                end=sum(map(len, lines[:last])),
                sample=sample,
            )


def _number_column(names: list[str]) -> int | None:
    found = [c for c, name in enumerate(names) if name.lower() in PROBABILITIES + COUNTS + WEIGHTS]
    wanted = [c for c in found if names[c].lower() != "n" or c == len(names) - 1]
    return max(wanted, default=None)


def _rows(lines: list[str], separator: str) -> Iterator[list[str]]:
    for line in lines:
        try:
            cells = trimmed(next(csv.reader([line], delimiter=separator, skipinitialspace=True)))
        except csv.Error:
            return
        if cells and not cells[0].startswith(REMARKS):
            yield cells


def _has_row_names(sample: list[list[str]], width: int) -> bool:
    firsts = [row[0].strip() for row in sample]
    are_distinct = len(set(firsts)) == len(firsts) > 1 and "0" not in firsts
    return are_distinct and all(len(row) == width + 1 for row in sample[:2])
