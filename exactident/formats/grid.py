"""A table of text cells, and how to find one in text that R, a spreadsheet or a person wrote."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from exactident import limits
from exactident.errors import InputError, quote

_SAMPLE_CHARACTERS = 2**18

#: In the order in which they are tried. Spaces come after them all.
_SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "", "|": "bars", "&": "ampersands"}
_ONES = ("1", "x", "true", "t", "yes", "y", "wahr", "vrai", "*", "+", *"\xd7✓✔✗√•●")
_ZEROS = ("0", "false", "f", "no", "n", "falsch", "faux", "-", ".", "\u2013", "\u2014")
_MARKS = dict.fromkeys(_ONES, 1) | dict.fromkeys(_ZEROS, 0)
_DECIMAL_MARK = re.compile(r"([01])(?:[.,]0*)?(?:e[-+]?0+)?")
_NUMBER = re.compile(r"[-+\u2212]?(?:[0-9]+(?:[.,][0-9]*)?|[.,][0-9]+)(?:[eE][-+]?[0-9]+)?")
_MISSING = frozenset(["", "na", "nan", "n/a", "#n/a", "<na>", "null", "none"])
_WORD = re.compile(r'"((?:[^"\\]|\\.|"")*+)"(?!\S)|\'([^\']*+)\'(?!\S)|(\S+)')
_CONSOLE_PREFIX = re.compile(r"^(?:##|#>)", re.MULTILINE)
_DECORATION = re.compile(
    r"> .*|```.*|\s*\\[a-z]*(?:line|rule|begin|end)\b.*|(?:\s*<[a-z]{3,4}>)+\s*"
)
_CUT_SHORT = re.compile(r"\s*\[ reached .*|#.{1,9}[0-9] more (?:row|variable).*|\.\.+\s+\.\.\..*")


class Row(NamedTuple):
    #: Its line in the file, or its row in the sheet.
    number: int
    cells: list[str]

    def at(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


class Grid(NamedTuple):
    """The rows that are not empty, and a few words on each way in which the file was unusual."""

    rows: list[Row]
    remarks: tuple[str, ...] = ()


def mark(cell: str) -> int | None:
    """The 0 or 1 that a cell stands for, if it stands for either.

    >>> [mark(cell) for cell in ("1.0", "FALSE", "x", "2", "")]
    [1, 0, 1, None, None]
    """
    found = _MARKS.get(cell)
    if found is None:
        match = _DECIMAL_MARK.fullmatch(lowered := cell.lower())
        return int(match[1]) if match else _MARKS.get(lowered)
    return found


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def is_missing(cell: str) -> bool:
    return cell.lower() in _MISSING


def is_value(cell: str) -> bool:
    return mark(cell) is not None or is_number(cell)


def plain(name: str) -> str:
    """A name without its case, spaces and punctuation, which programs change freely."""
    return "".join(filter(str.isalnum, name.casefold()))


def collect(rows: Iterable[tuple[int, Sequence[str]]], *remarks: str) -> Grid:
    """The grid of these numbered rows, without the empty rows and the empty margins."""
    budget = limits.Budget(limits.TABLE_CELLS, "or more cells in a table")
    kept = []
    for number, given in rows:
        budget.spend(len(given) or 1)
        cells = [cell.strip() for cell in given]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            kept.append(Row(number, cells))
    width = max((len(row.cells) for row in kept), default=0)
    limits.require(width * len(kept), limits.TABLE_CELLS, "cells in a table")
    margin = min((next(i for i, cell in enumerate(row.cells) if cell) for row in kept), default=0)
    if margin:
        kept = [Row(row.number, row.cells[margin:]) for row in kept]
    return Grid(kept, tuple(filter(None, remarks)))


def text_lines(text: str) -> list[str]:
    """The lines of a text, with what a console or a typesetter adds to a table made empty."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
    text = text.rstrip("\n\t ,;")  # a spreadsheet may save a million empty rows
    limits.require(text.count("\n"), limits.TABLE_LINES, "lines in a table")
    lines = _CONSOLE_PREFIX.sub("", text).split("\n")
    limits.require(max(map(len, lines)), limits.LINE_CHARACTERS, "characters in a line of a table")
    for i, line in enumerate(lines):
        if _CUT_SHORT.fullmatch(line):
            raise InputError(
                f"line {i + 1}: {quote(line.strip())} shows that the print was cut short; "
                "save the whole table as CSV"
            )
        is_rule = "---" in line and not line.strip("-:|+ ")
        if is_rule or _DECORATION.fullmatch(line):
            lines[i] = ""
    return lines


def split_text(text: str, encoding: str = "UTF-8") -> Grid:
    """Split a text into cells, by whichever separator it uses.

    >>> split_text('"";"flu"\\r\\n"fever";1,0').rows
    [Row(number=1, cells=['', 'flu']), Row(number=2, cells=['fever', '1,0'])]
    """
    lines = text_lines(text)
    if declared := re.fullmatch(r'"?sep=(.)"?\s*', lines[0], re.IGNORECASE):
        lines[0] = ""
    _remove_comments(lines)
    separator = declared[1] if declared and declared[1] in _SEPARATORS else _separator(lines)
    remarks = _SEPARATORS.get(separator, "spaces"), encoding * (encoding != "UTF-8")
    try:
        grid = collect(_split(lines, separator, strict=True), *remarks)
    except csv.Error as error:
        raise InputError(f"{error}; check the quotation marks") from None
    return grid if separator != " " else grid._replace(rows=_joined_names(_unwrapped(grid.rows)))


def _remove_comments(lines: list[str]) -> None:
    """Empty each comment, but keep a header that `numpy.savetxt` wrote as one."""
    for i, line in enumerate(lines):
        if line.startswith("# "):
            sizes = {len(re.split(r"[,;\s]+", one.strip("# "))) for one in lines[i : i + 2]}
            lines[i] = line[2:] if i == 0 and len(sizes) == 1 else ""


def _split(lines: Sequence[str], separator: str, strict: bool) -> Iterator[tuple[int, list[str]]]:
    if separator == " ":
        yield from enumerate(map(_columns if _is_aligned(lines) else _words, lines), 1)
        return
    if separator == "&":
        lines = [line.partition("\\\\")[0] for line in lines]
    limits.require(
        sum(line.count(separator) for line in lines), limits.TABLE_CELLS, "cells in a table"
    )
    reader = csv.reader(io.StringIO("\n".join(lines)), delimiter=separator, skipinitialspace=True)
    number = 1
    for cells in reader:
        spans_rows = reader.line_num > number and any(_holds_row(c, separator) for c in cells)
        if strict and spans_rows:
            raise csv.Error(f"line {number}: a quoted cell runs on into the rows below")
        yield number, cells
        number = reader.line_num + 1


def _holds_row(cell: str, separator: str) -> bool:
    later = (line.split(separator) for line in cell.split("\n")[1:])
    return any(len(cells) > 1 and is_value(cells[-1].strip()) for cells in later)


def _columns(line: str) -> list[str]:
    return re.split(r"\s{2,}", line.strip())


def _is_aligned(lines: Sequence[str]) -> bool:
    """Whether two spaces or more part the cells, so that a single one belongs to a name."""
    rows = [_columns(line) for line in lines if line.strip()]
    if len(rows) < 2 or any('"' in line for line in lines):
        return False
    width = len(rows[-1])
    has_entries = all(len(row) == width > 1 and is_value(row[-1]) for row in rows[1:])
    is_parted = not any(" " in cell and is_value(cell.split()[0]) for r in rows for cell in r)
    return has_entries and is_parted and len(rows[0]) in (width - 1, width)


def _words(line: str) -> list[str]:
    if '"' not in line and "'" not in line:
        return line.split()
    found = (match.groups("") for match in _WORD.finditer(line))
    return [re.sub(r'["\\]"', '"', double) or single or bare for double, single, bare in found]


def _separator(lines: Sequence[str]) -> str:
    """The first separator that finds values in about as many rows as any other does."""
    sample = "\n".join(filter(None, lines))[:_SAMPLE_CHARACTERS].split("\n")[:200]
    scores = {separator: _rows_with_values(sample, separator) for separator in (*_SEPARATORS, " ")}
    with_comma = [[word for word in line.split() if "," in word] for line in sample]
    if max(map(len, with_comma)) > 1 and all(
        is_number(word) and word[-1] != "," for words in with_comma for word in words
    ):
        scores[","] = 0  # they are decimal commas
    best = max(scores.values())
    if best == 0:
        return next((s for s in "\t;," if any(s in line for line in sample)), " ")
    return next(separator for separator, score in scores.items() if 2 * score > best)


def _rows_with_values(sample: Sequence[str], separator: str) -> int:
    try:
        rows = [cells for _, cells in _split(sample, separator, strict=False) if len(cells) > 1]
    except csv.Error:
        return 0
    # An empty cell counts: a design of crosses may have few of them.
    return sum(any(is_value(c.strip()) or not c.strip() for c in cells) for cells in rows)


def _unwrapped(rows: list[Row]) -> list[Row]:
    """Put side by side the blocks into which R breaks a table that is wider than the console."""
    starts = [i for i, row in enumerate(rows) if not any(map(is_value, row.cells))]
    blocks = [rows[start:end] for start, end in zip(starts, [*starts[1:], len(rows)])]
    names = {tuple(row.cells[0] for row in block[1:]) for block in blocks}
    if len(blocks) < 2 or starts[0] != 0 or len(names) > 1 or len(blocks[0]) < 2:
        return rows
    if any(len(row.cells) != len(block[0].cells) + 1 for block in blocks for row in block[1:]):
        return rows
    header = Row(rows[0].number, [cell for block in blocks for cell in block[0].cells])
    return [header] + [
        Row(parts[0].number, [parts[0].cells[0], *(c for part in parts for c in part.cells[1:])])
        for parts in zip(*(block[1:] for block in blocks))
    ]


def _joined_names(rows: list[Row]) -> list[Row]:
    """Make one cell again of a name such as ``Item 1`` or ``sore throat``."""
    body = [row for row in rows if len(row.cells) > 1 and is_value(row.cells[-1])]
    words = {
        row.number: sum(1 for _ in takewhile(lambda cell: not is_value(cell), row.cells))
        for row in body
    }
    firsts = {row.cells[0] for row in body}
    if len(body) > 1 and len(firsts) == 1 and all(words.values()):
        if len({row.cells[1] for row in body}) < 2 or not all(len(row.cells) > 2 for row in body):
            return rows
        words = dict.fromkeys(words, 2)
    elif len({len(row.cells) - words[row.number] for row in body}) != 1 or (
        len(set(words.values())) == 1 and _is_header_as_wide(rows, body)
    ):
        return rows
    return [
        Row(number, [" ".join(cells[:size]), *cells[size:]])
        if (size := words.get(number, 0)) > 1
        else Row(number, cells)
        for number, cells in rows
    ]


def _is_header_as_wide(rows: list[Row], body: list[Row]) -> bool:
    """Whether a header gives each word of the first row a column, but for a row name."""
    above = rows[: rows.index(body[0])]
    return (
        bool(above)
        and len(above[-1].cells) >= len(body[0].cells) - 1
        and (len(above[-1].cells) > sum(map(is_value, body[0].cells)) + 1)
    )
