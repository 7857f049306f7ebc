"""Designs: a row per item and a 0/1 column per latent, however they were saved."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from exactident import limits
from exactident.errors import InputError, few, located, quote, unknown
from exactident.formats.design_rows import is_counter_heading, is_item_heading, sections
from exactident.formats.dropping import Dropping
from exactident.formats.formulas import unguarded
from exactident.formats.grid import Grid, Row, is_missing, is_number, is_value, mark, plain
from exactident.model.graph import Graph

_LATENT_HEADING = re.compile(r"(?:attribute|skill|latent|disease|factor)s?(?:name|id)?")
_STEP_HEADINGS = ("cat", "category", "step", "strategy")
_REMARK_HEADINGS = ("note", "comment", "remark", "description")
_TOTALS = ("total", "totals", "sum", "summe", "count")
#: A column of whole numbers up to this may be a latent's levels, and not the items' numbers.
_HIGHEST_LEVEL = 3


@dataclass(frozen=True)
class Layout:
    """What the user says about a file, where it does not speak for itself."""

    sheet: str | int | None = None
    header: bool | None = None
    item_column: str | int | None = None
    transpose: bool = False
    drop: Dropping = field(default_factory=Dropping)

    def refuse_table_options(self) -> None:
        given = {
            "--header" if self.header else "--no-header": self.header is not None,
            "--item-column": self.item_column is not None,
            "--transpose": self.transpose,
        }
        for flag in filter(given.get, given):
            raise InputError(f"{flag} is for a design's table, which this is not; leave it out")


class Design(NamedTuple):
    graph: Graph
    remarks: tuple[str, ...] = ()

    def note(self) -> str:
        items, latents = len(self.graph), len(self.graph.latents)
        size = f"{items:,} item{'s' * (items != 1)} and {latents:,} latent{'s' * (latents != 1)}"
        return f"Read as a design of {size}" + "".join(f"; {r}" for r in self.remarks) + "."


class _Column(NamedTuple):
    number: int
    #: None in a file without a header.
    heading: str | None
    cells: list[str]

    @property
    def title(self) -> str:
        return f"column {quote(self.heading) if self.heading else self.number}"

    @property
    def mend(self) -> str:
        return "--drop " + (quote(self.heading) if self.heading else f"column:{self.number}")

    @property
    def is_distinct(self) -> bool:
        return len(set(self.cells)) == len(self.cells)

    @property
    def is_marks(self) -> bool:
        """Whether most of its cells are 0, 1 or empty."""
        counts = Counter(self.cells).items()
        return 2 * sum(n for cell, n in counts if not cell or mark(cell) is not None) > len(
            self.cells
        )

    @property
    def counts_rows(self) -> bool:
        return any(self.cells == [str(n + f) for n in range(len(self.cells))] for f in (0, 1))


def read_design(grid: Grid, layout: Layout) -> Design:
    """The graph that a table stands for, and remarks on how it was read."""
    header, body, skipped = sections(grid.rows, layout.header)
    remarks = list(grid.remarks)
    if skipped:
        numbers = few([str(row.number) for row in skipped], 5)
        remarks.append(f"skipped line{'s' * (len(skipped) > 1)} {numbers} as titles or notes")
    body = _without_totals(body, remarks)
    columns = _columns(header, body)
    if layout.transpose:
        kept = [c for c in columns if not layout.drop.takes_item(c.heading or "")]
    else:
        kept = [c for c in columns if not layout.drop.takes_column(c.heading or "", c.number)]
    drops_row = layout.drop.takes_column if layout.transpose else layout.drop.takes_item
    names = _name_column(kept, layout)
    rows = [i for i in range(len(body)) if not (names and drops_row(names.cells[i]))]
    body = [body[i] for i in rows]
    latents = [c._replace(cells=[c.cells[i] for i in rows]) for c in kept if c is not names]
    if names:
        names = names._replace(cells=[names.cells[i] for i in rows])
        _refuse_steps(names, latents, body, layout)
    latents = _without_asides(latents, remarks)
    if not body or not latents:
        raise InputError(f"no {'column of 0s and 1s' if body else 'item'} is left; check --drop")
    table = _entries(latents, body, remarks)
    down = _checked_names(names.cells, body) if names else None
    across = _headings(latents, header) if header else None
    if layout.transpose:
        down, across, table = across, down, [list(column) for column in zip(*table)]
        remarks.append("transposed")
    graph = _graph(table, down, across, remarks)
    if not layout.transpose and len(graph.latents) > len(graph):
        remarks.append("if the rows are the latents, pass --transpose")
    return Design(layout.drop.from_graph(graph), tuple(remarks))


def _columns(header: Row | None, body: list[Row]) -> list[_Column]:
    width = max(len(row.cells) for row in [*body, *filter(None, [header])])
    columns = (
        _Column(c + 1, header.at(c) if header else None, [row.at(c) for row in body])
        for c in range(width)
    )
    return [column for column in columns if column.heading or any(column.cells)]


def _without_totals(body: list[Row], remarks: list[str]) -> list[Row]:
    """The rows without a last one that counts the 1s in each column."""
    *rest, last = body
    if not rest or plain(last.cells[0]) not in _TOTALS:
        return body
    counted = [c for c in range(1, len(last.cells)) if last.cells[c]]
    for c in counted:
        amounts = (row.at(c) for row in rest)
        ones = sum(int(a) if re.fullmatch("[0-9]{1,9}", a) else mark(a) or 0 for a in amounts)
        if last.cells[c] != str(ones):
            return body
    remarks.append(f"skipped the totals in line {last.number}")
    return rest


def _name_column(columns: list[_Column], layout: Layout) -> _Column | None:
    if layout.item_column is not None:
        return _chosen_column(columns, str(layout.item_column))
    if not columns:
        return None
    first = columns[0]
    names_latents = _LATENT_HEADING.fullmatch(plain(first.heading or "")) and not first.is_marks
    if names_latents and first.is_distinct and not layout.transpose:
        raise InputError(
            f"{first.title} suggests a row per latent, but a design has a row per item; "
            "pass --transpose, or --item-column 1 if the rows are the items"
        )
    headed = [c for c in columns if c.heading and is_item_heading(c.heading)]
    named = [c for c in headed if c.is_distinct and (c is first or not c.is_marks)]
    named += [
        c for c in headed if not c.is_marks or (c is first and plain(c.heading or "") == "item")
    ]
    if named:  # "item" rather than "id" or "name"
        return min(named, key=lambda c: not plain(c.heading or "").startswith("item"))
    if first.heading == "":
        texts = [c for c in columns[1:2] if _is_description(c) and c.is_distinct]
        return texts[0] if texts and first.counts_rows else first
    if first.is_marks:
        return _short_count(first, columns)
    if all(map(is_number, first.cells)) and not _numbers_items(first):
        if first.is_distinct:
            raise _numbers_or_levels(first)
        return first if _restarts(first, columns[1:]) else None
    return first


def _numbers_or_levels(column: _Column) -> InputError:
    return InputError(
        f"{column.title} has entries above 1. If it numbers the items, pass --item-column "
        f"{column.number}; if it gives levels, as in a polytomous design, write 1 for each parent"
    )


def _short_count(first: _Column, columns: list[_Column]) -> _Column | None:
    """The column of names, if the first one looks like entries."""
    if len(first.cells) > 2 and first.counts_rows:
        if first.heading is None or is_counter_heading(first.heading):
            return first
        raise _numbers_or_levels(first)
    last = columns[-1]
    return last if _is_description(last) and last.is_distinct and all(last.cells) else None


def _numbers_items(column: _Column) -> bool:
    is_high = any(mark(cell) is None and cell not in ("2", "3") for cell in column.cells)
    return column.is_distinct and (is_high or (column.counts_rows and len(column.cells) > 2))


def _chosen_column(columns: list[_Column], wanted: str) -> _Column | None:
    known = {c.heading: c for c in columns if c.heading} | {str(c.number): c for c in columns}
    if wanted not in known and wanted.lower() != "none":
        with located("--item-column"):
            raise unknown("column", wanted, [*known, "none"])
    return known.get(wanted)


def _restarts(names: _Column, others: list[_Column]) -> bool:
    """Whether the next column counts 1, 2, ... through the rows of each item."""
    seen: Counter[str] = Counter()
    for name, step in zip(names.cells, others[0].cells if others else [""]):
        seen[name] += 1
        if step != str(seen[name]):
            return False
    return not names.is_distinct


def _refuse_steps(names: _Column, others: list[_Column], body: list[Row], layout: Layout) -> None:
    steps = [c for c in others[:1] if plain(c.heading or "") in _STEP_HEADINGS]
    if _restarts(names, others) or (steps and not names.is_distinct):
        name = next(name for name, count in Counter(names.cells).items() if count > 1)
        lines = [row.number for row, cell in zip(body, names.cells) if cell == name]
        raise InputError(
            f"lines {lines[0]} and {lines[1]} are both item {quote(name)}: this is a sequential "
            f"design, with a row per response step ({others[0].title}). Give one row per item, "
            "with a 1 for each latent of any of its steps, and pass --categories"
        )
    if steps and set(steps[0].cells) == {"1"} and layout.item_column is None:
        raise InputError(
            f"{steps[0].title} is 1 throughout, like the steps of a sequential design; pass "
            f"{steps[0].mend}, or --item-column {names.number} if it is a latent"
        )


def _is_description(column: _Column) -> bool:
    """Whether it is free text. Text that repeats could be a code for 0 and 1."""
    texts = [cell for cell in column.cells if not is_missing(cell)]
    is_varied = len(set(texts)) > 2 or (
        len(set(texts)) == len(texts) and all(len(t) > 1 for t in texts)
    )
    return bool(texts) and is_varied and not any(map(is_value, texts))


def _without_asides(columns: list[_Column], remarks: list[str]) -> list[_Column]:
    """The columns without those that no latent could have: text, row numbers and totals."""
    kept: list[_Column] = []
    for column in columns:
        heading = column.heading or ""
        is_counter = column.counts_rows and (
            column.heading == "" or (len(column.cells) > _HIGHEST_LEVEL and not kept)
        )
        is_label = is_item_heading(heading) and column.is_distinct and not column.is_marks
        is_remark = plain(heading).rstrip("s") in _REMARK_HEADINGS and not any(
            map(is_value, column.cells)
        )
        if (
            is_counter
            or is_label
            or is_remark
            or _is_description(column)
            or _is_total(column, kept)
        ):
            remarks.append(f"skipped {column.title}")
        else:
            kept.append(column)
    return kept


def _is_total(column: _Column, before: list[_Column]) -> bool:
    if plain(column.heading or "") not in _TOTALS or len(before) < 2:
        return False
    sums = (sum(mark(cell) or 0 for cell in row) for row in zip(*(c.cells for c in before)))
    return column.cells == list(map(str, sums))


def _entries(columns: list[_Column], body: list[Row], remarks: list[str]) -> list[list[int]]:
    meanings = {cell: mark(cell) for cell in {cell for c in columns for cell in c.cells}}
    if "" in meanings and 0 not in meanings.values():
        meanings[""] = 0
        remarks.append("an empty cell is 0")
    else:
        _refuse_long_rows(columns[-1], body)
    if words := sorted(cell for cell, value in meanings.items() if value and not is_number(cell)):
        remarks.append(f"{words[0]} is 1")
    table = []
    for row, cells in zip(body, zip(*(column.cells for column in columns))):
        found = [meanings[cell] for cell in cells]
        if None in found:
            column = found.index(None)
            raise _bad_entry(row, columns[column], cells[column])
        table.append([entry or 0 for entry in found])
    return table


def _refuse_long_rows(last: _Column, body: list[Row]) -> None:
    if not last.heading and 2 * last.cells.count("") > len(body):
        for row in (row for row, cell in zip(body, last.cells) if cell):
            raise InputError(
                f"line {row.number} has {len(row.cells)} cells, more than the other rows; remove "
                "the stray cell, or put quotes round a name that holds the separator"
            )


def _bad_entry(row: Row, column: _Column, cell: str) -> InputError:
    if cell == "...":
        cause = "the print was cut short; save the whole table as CSV"
    elif not any(column.cells):
        cause = f"the column is empty; pass {column.mend}, or --no-header if its name is a title's"
    elif is_missing(cell):
        cause = (
            f"the entry is missing ({quote(cell)})"
            if cell
            else "the entry is missing, while other cells say 0"
        ) + "; fill in 0 or 1, or leave the item or the column out with --drop"
    elif re.fullmatch(r"[2-9](?:[.,]0*)?", cell):
        cause = (
            f"the entry {cell} is above 1, as in a polytomous design, which gives levels. Write 1 "
            "for each parent and pass --states, or if this is no latent, pass " + column.mend
        )
    else:
        cause = f"{quote(cell)} is not 0 or 1; correct it, or if this is no latent, pass "
        cause += column.mend
    return InputError(f"line {row.number}, {column.title}: {cause}")


def _checked_names(names: list[str], body: list[Row]) -> list[str]:
    lines: dict[str, int] = {}
    for name, row in zip(names, body):
        if not name:
            raise InputError(f"line {row.number}: the row has no name; give it one")
        if lines.setdefault(name, row.number) != row.number:
            raise InputError(
                f"lines {lines[name]} and {row.number}: the name {quote(name)} appears twice; "
                "rename one, or choose other names with --item-column"
            )
    return [unguarded(re.sub(r"^\[([0-9]+),\]$", r"Y\1", name)) for name in names]


def _headings(columns: list[_Column], header: Row) -> list[str]:
    seen: dict[str, int] = {}
    for column in columns:
        if not column.heading:
            raise InputError(
                f"line {header.number}: {column.title} has no name; give it one, or pass "
                f"{column.mend}, or --no-header if this line is a title"
            )
        if seen.setdefault(column.heading, column.number) != column.number:
            raise InputError(
                f"line {header.number}: columns {seen[column.heading]} and {column.number} are "
                f"both named {quote(column.heading)}; rename one, or pass --drop "
                f"column:{column.number}, or --no-header if this line is a title"
            )
    return [unguarded(re.sub(r"^\[,([0-9]+)\]$", r"A\1", name)) for name in seen]


def _graph(
    table: list[list[int]], items: list[str] | None, latents: list[str] | None, remarks: list[str]
) -> Graph:
    limits.require(len(table), limits.ITEMS, "items")
    limits.require(len(table[0]), limits.LATENTS, "latents")
    if items is None:
        items = [f"Y{j + 1}" for j in range(len(table))]
        remarks.append(f"items named Y1 to {items[-1]}")
    if latents is None:
        latents = [f"A{k + 1}" for k in range(len(table[0]))]
        remarks.append(f"latents named A1 to {latents[-1]}")
    if len(set(items)) < len(items):
        raise InputError("two items have the same name; rename one")
    parents = ([name for name, entry in zip(latents, row) if entry] for row in table)
    return Graph(dict(zip(items, parents)), latents)
