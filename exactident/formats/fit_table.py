"""A table of estimates: its headings, and its rows."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

from exactident.errors import InputError, quote
from exactident.formats.dropping import Dropping
from exactident.formats.grid import Grid, Row, is_missing, is_value, plain


class Table(NamedTuple):
    #: The heading of each column that is not left out, by its position.
    headings: dict[int, str]
    rows: list[Row]

    def column(self, names: Iterable[str], besides: Iterable[int | None] = ()) -> int | None:
        """The column under the first of these headings that the table has."""
        for name in names:
            found = [c for c, h in self.headings.items() if plain(h) == name and c not in besides]
            if len(found) > 1:
                raise InputError(f"two columns are headed {quote(name)}; rename one")
            if found:
                return found[0]
        return None

    def all_cells(self, column: int, test: Callable[[str], object]) -> bool:
        return all(test(row.at(column)) for row in self.rows)


def read_table(grid: Grid, drop: Dropping, needs_header: bool = True) -> Table:
    """The table without its titles and notes, which are rows with no number in them."""
    rows = grid.rows
    filled = [
        i
        for i, row in enumerate(rows)
        if len(row.cells) > 1 and any(map(_is_amount, row.cells[1:]))
    ]
    if not filled:
        raise InputError("no row holds both a label and a number; nothing is matched by position")
    # A title may hold a number. The header then comes below it, and has more cells.
    for i in range(filled[0] + 1, min(filled[-1], 6)):
        is_wider = all(len(row.cells) < len(rows[i].cells) for row in rows[:i])
        if i not in filled[:6] and is_wider:
            filled = [later for later in filled if later > i]
    # Headings such as 0, 11 and 212 look like numbers, and so the first filled row may be them.
    first = rows[filled[0]]
    is_header = needs_header and _is_coded(first.cells)
    start = filled[0] + is_header
    body = rows[start:]
    while body and len(body[-1].cells) == 1 and not _is_amount(body[-1].cells[0]):
        body.pop()
    if not body or (needs_header and not start):
        raise InputError("a header and at least one row of estimates are needed")
    header = rows[start - 1].cells if start else [""] * len(first.cells)
    body = [row for row in body if row.cells != header]
    widths = Counter(len(row.cells) for row in body)
    if 2 * widths[len(header) + 1] > len(body):  # R writes no heading above row names
        header = ["", *header]
    for row in body:
        if len(row.cells) > len(header):
            raise InputError(
                f"line {row.number} has {len(row.cells)} cells, but the header has {len(header)}; "
                "give each column a heading"
            )
    headings = {
        c: heading
        for c, heading in enumerate(header)
        if not (heading and drop.takes_column(heading))
        and (heading or not all(is_missing(row.at(c)) for row in body))
    }
    return Table(headings, body)


def _is_amount(cell: str) -> bool:
    return any(map(str.isdigit, cell)) and is_value(
        cell.removesuffix("%").strip().replace("/", "", 1)
    )


def _is_coded(cells: list[str]) -> bool:
    """Whether these are headings, of which some are the codes of effects."""
    codes = [cell for cell in cells if _is_amount(cell)]
    return len(codes) > 1 and all(map(str.isdecimal, codes)) and any(len(c) > 1 for c in codes)
