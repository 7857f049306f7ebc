"""Tell a design's header and items from the titles above them and the notes below."""

import re
from collections import Counter
from itertools import zip_longest
from typing import NamedTuple

from exactident import limits
from exactident.errors import InputError, quote
from exactident.formats.grid import Row, is_missing, is_number, is_value, mark, plain

_ITEM_HEADING = re.compile(
    r"(?:item|question|task|problem|symptom|finding|indicator|variable|aufgabe|frage)s?"
    r"(?:id|no|nr|num|number|name|label|code)?|id|name|label|no|nr|number|rownames?"
)
_COUNTER_HEADING = re.compile(r"|X|\.\.\.1|Unnamed: 0|index|#")
#: The most lines that are skipped as titles and notes.
_NOTE_LINES = 100


class Sections(NamedTuple):
    #: A name for each column, if the file has any.
    header: Row | None
    body: list[Row]
    #: Titles and notes.
    skipped: list[Row]


def is_item_heading(cell: str) -> bool:
    return _ITEM_HEADING.fullmatch(plain(cell)) is not None


def is_counter_heading(cell: str) -> bool:
    """Whether this is what R or pandas puts above row names."""
    return _COUNTER_HEADING.fullmatch(cell) is not None


def sections(rows: list[Row], has_header: bool | None) -> Sections:
    if not rows:
        raise InputError("it is empty; a design has a row per item and a 0/1 column per latent")
    rows = _with_digits_apart(rows)
    entries = _entry_columns(rows)
    has_zeros = any(mark(row.at(c)) == 0 for row in rows for c in entries)
    start = next((i for i, row in enumerate(rows) if _is_item(row, entries, has_zeros)), None)
    if start is None:
        raise InputError(
            "no row holds 0s and 1s, so this is not a design, nor is it a model file; "
            "a design has a header such as item,flu,cold and a row such as fever,1,0 per item"
        )
    top = None if has_header is False else _header_position(rows, start, entries, has_header)
    if top is None:  # rows above the first good one are items too, unless they are titles
        above = [row for row in rows[:start] if _is_note(row, rows[start], entries)]
        titled = {row.number for row in above}
        header, body = None, [row for row in rows if row.number not in titled]
    else:
        above, header, body = rows[:top], rows[top], rows[top + 1 :]
        if any(map(_is_text, header.cells)):  # it may be repeated on each page
            body = [row for row in body if row.cells != header.cells]
    end = _end_of_items(body, entries, has_zeros)
    if len(above) + len(body) - end > _NOTE_LINES:
        raise InputError(
            f"more than {_NOTE_LINES} of its lines are no part of a design; save the design alone"
        )
    if not body:
        raise InputError("it has a header but no items")
    return Sections(header and _aligned(header, body[:end]), body[:end], above + body[end:])


def _with_digits_apart(rows: list[Row]) -> list[Row]:
    """Give a cell to each digit, where the rows end in a word such as ``0110``."""
    packed = [row for row in rows if re.fullmatch("[01]{2,}", row.cells[-1])]
    if 2 * len(packed) < len(rows) or any(mark(row.cells[-1]) is not None for row in rows):
        return rows
    if any(len(row.cells) > 2 for row in packed):
        return rows
    width = max(len(row.cells[-1]) for row in packed)
    limits.require(width * len(rows), limits.TABLE_CELLS, "cells in a table")
    apart = {number: [*cells[:-1], *cells[-1]] for number, cells in packed}
    result = [Row(number, apart.get(number, cells)) for number, cells in rows]
    # One heading above all the digits names no latent.
    is_one_heading = rows[0].number not in apart and len(rows[0].cells) == len(packed[0].cells)
    names_columns = len(packed[0].cells) == 2 and not is_item_heading(rows[0].cells[0])
    return result[1:] if is_one_heading and not names_columns else result


def _entry_columns(rows: list[Row]) -> list[int]:
    """The columns that hold 0 or 1 in most of their cells, headings aside."""
    first = next((i for i, r in enumerate(rows) if any(mark(c) is not None for c in r.cells)), 0)
    found = []
    for c, column in enumerate(zip_longest(*(row.cells for row in rows[first:]), fillvalue="")):
        counts = Counter(filter(None, column))
        marks = sum(count for cell, count in counts.items() if mark(cell) is not None)
        numbers_rows = c == 0 and len(counts) == counts.total() > 3
        if marks and 2 * marks >= counts.total() and not numbers_rows:
            found.append(c)
    return found


def _is_item(row: Row, entries: list[int], has_zeros: bool) -> bool:
    cells = [row.at(c) for c in entries if has_zeros or row.at(c)]
    return 2 * sum(mark(cell) is not None for cell in cells) > len(cells)


def _is_text(cell: str) -> bool:
    return not is_missing(cell) and not is_value(cell)


def _header_position(
    rows: list[Row], start: int, entries: list[int], forced: bool | None
) -> int | None:
    first = rows[start]
    if _is_heading_row(first, rows[start + 1 :], entries):
        return start
    for i in reversed(range(start)):
        if any(_is_text(rows[i].at(c)) for c in entries):
            if not _is_mistyped_item(rows, i, entries):
                return i
        elif _is_heading_row(rows[i], rows[start:], entries):
            return i
    if start and _is_mistyped_item(rows, start - 1, entries):
        return start - 1 if forced else None
    above = rows[start - 1].cells if start else []
    if len(above) == len(entries) == 1 and " " not in above[0]:  # one latent, beside row names
        return start - 1
    if start and len(above) >= len(first.cells) - 1 and _are_names(above[1:] or [""]):
        return start - 1
    return start if forced else None


def _are_names(cells: list[str]) -> bool:
    """Whether these cells are distinct, and are not what an item's row could hold."""
    counts = all(cell.isdecimal() for cell in cells) and len(cells) > 2
    return len(set(cells)) == len(cells) and all(cells) and (counts or any(map(_is_text, cells)))


def _is_mistyped_item(rows: list[Row], i: int, entries: list[int]) -> bool:
    """Whether a row with text is named like the next one, or has 0s or 1s beside the text."""
    name, next_name = rows[i].cells[0], rows[i + 1].cells[0]
    if not name or is_item_heading(name):
        return False
    is_in_series = 0 not in entries and _shape(name) == _shape(next_name)
    return is_in_series or any(rows[i].at(c) in ("0", "1") for c in entries)


def _is_heading_row(row: Row, below: list[Row], entries: list[int]) -> bool:
    """Whether this is a header although its names, such as 1, 2 or x, y, look like entries."""
    names = [cell for c in entries if (cell := row.at(c))]
    if not below or not names or len(set(names)) < len(names):
        return False
    corner, next_name = row.cells[0], below[0].cells[0]
    if is_item_heading(corner) and mark(corner) is None and not is_item_heading(next_name):
        return True
    if not corner and 0 not in entries and all(other.cells[0] for other in below):
        return True
    if all(name.isalpha() for name in names):
        return all(is_number(other.at(c)) for other in below[:5] for c in entries)
    counted = row.cells if _is_count(row.cells) else names
    return _is_count(counted) and int(counted[-1]) > 1 and len(counted) >= len(entries)


def _is_count(cells: list[str]) -> bool:
    """Whether the cells count up from 0 or from 1."""
    return any(cells == [str(n + first) for n in range(len(cells))] for first in (0, 1))


def _is_note(row: Row, item: Row, entries: list[int]) -> bool:
    """Whether a row is prose, and not an item with its entries mistyped or missing."""
    cells = [row.at(c) for c in entries]
    if len(row.cells) > 1 and _is_text(row.cells[0]) and any(map(_is_text, cells)):
        is_prose = sum(map(_is_text, cells)) > sum(map(is_value, cells))
        return is_prose and _shape(row.cells[0]) != _shape(item.cells[0])
    if any(cells[1:] if 0 in entries else cells) or not _is_text(row.cells[0]):
        return False
    return _shape(row.cells[0]) != _shape(item.cells[0])


def _end_of_items(body: list[Row], entries: list[int], has_zeros: bool) -> int:
    """Where the notes begin. The first of them must be a sentence, or stand apart."""
    end = len(body)
    while end > 1 and _is_note(body[end - 1], body[0], entries):
        end -= 1
    while end < len(body) and body[end].number == body[end - 1].number + 1:
        cells = body[end].cells
        text = " ".join(cells)
        # Among crosses, a long name alone is an item without parents.
        is_long = has_zeros and len(text.split()) > min(len(cells), len(body[0].cells)) + 1
        if is_long or re.search(r"[:=]|\w\.$", text):
            break
        end += 1
    return end


def _shape(name: str) -> str:
    """What the names of a series of items have in common."""
    return re.sub(r"[0-9]+[a-zA-Z]?", "0", name)


def _aligned(header: Row, body: list[Row]) -> Row:
    """The header with a cell for each column. R writes none above the row names."""
    width = Counter(len(row.cells) for row in body).most_common(1)[0][0]
    has_names = len({row.cells[0] for row in body}) == len(body)
    corner = header.cells[0]
    if width == len(header.cells) + 1 and has_names and corner:
        is_numbered = all(row.cells[0].isdecimal() for row in body)
        is_second_named = not all(mark(row.at(1)) is not None for row in body)
        if not is_item_heading(corner) or (is_numbered and is_second_named):
            return Row(header.number, ["", *header.cells])
    if width > len(header.cells):
        raise InputError(
            f"line {header.number}: the header has {len(header.cells)} cells, but most rows have "
            f"{width}; name each column, or if {quote(' '.join(header.cells))} is a title, "
            "pass --no-header"
        )
    return header
