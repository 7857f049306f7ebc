"""Class proportions, matched to the latents' profiles by their labels."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from exactident.algebra.expression import text
from exactident.errors import InputError, few, located, quote
from exactident.formats.dropping import Dropping
from exactident.formats.fit_labels import Latents, estimate, profile
from exactident.formats.fit_table import Table, read_table
from exactident.formats.grid import Grid, Row, is_number, mark
from exactident.formats.r_print import Printed
from exactident.model import fields
from exactident.model.configurations import label

_VALUE_HEADINGS = (
    *("probability", "classprobability", "classprob", "prob", "proportion", "classproportion"),
    *("prop", "estimate", "est", "p", "lambda", "weight", "percent", "count", "frequency", "n"),
)

#: A line, a profile and the text of its proportion.
Entry = tuple[int, tuple[int, ...], str]


class Classes(NamedTuple):
    #: The ``prior`` of a model file.
    prior: dict[str, Any]
    notes: tuple[str, ...] = ()


def from_printed(entries: list[Printed], latents: Latents) -> Classes:
    if entries and entries[0].element:
        raise InputError(
            f"this is a list, which begins with {quote(entries[0].element)}; give the class "
            "proportions of one group"
        )
    if all(re.fullmatch(r"P\(A[0-9]+\)", entry.label) for entry in entries):
        return _independent(entries, latents)
    return _labelled([(entry.line, entry.label, entry.value) for entry in entries], latents)


def _independent(entries: list[Printed], latents: Latents) -> Classes:
    """Each latent's probability of state 1."""
    given = {latents.find(entry.label[2:-1]): entry for entry in entries}
    if len(entries) != len(latents.names) or given.keys() != set(range(len(latents.names))):
        raise InputError(f"expected one probability for each of the {len(latents.names)} latents")
    marginals = {}
    for k, name in enumerate(latents.names):
        value = fields.number(estimate(given[k].value), given[k].label)
        marginals[name] = [text(1 - value), text(value)]
    return Classes({"marginals": marginals})


def from_grid(grid: Grid, latents: Latents, drop: Dropping) -> Classes:
    if len(grid.rows) == 2 and len(across := _across(*grid.rows)) > 1:
        return _labelled(across, latents)
    table = read_table(grid, drop, needs_header=False)
    found = {c: latents.find(heading) for c, heading in table.headings.items()}
    columns = {c: k for c, k in found.items() if k is not None}
    if columns:
        return _by_columns(table, columns, latents)
    value = table.column(_VALUE_HEADINGS)
    labels = [c for c in table.headings if c != value and _holds_profiles(table, c)]
    if len(labels) != 1 or (len(table.rows) == 1 and value is None):
        raise InputError(
            f"the classes need labels: a column for each of {quote(list(latents.names), 200)}, "
            "or one column of profiles such as 010. Programs list classes in different orders, "
            "so they are never matched by position"
        )
    value = _value_column(table, labels)
    return _labelled([(r.number, r.at(labels[0]), r.at(value)) for r in table.rows], latents)


def _across(top: Row, bottom: Row) -> list[tuple[int, str, str]]:
    """The entries of a table that has the profiles as its headings."""
    labels = top.cells[1:] if not top.cells[0] else top.cells
    if not all(map(profile, labels)) or len(bottom.cells) - len(labels) not in (0, 1):
        return []
    return [(bottom.number, *pair) for pair in zip(labels, bottom.cells[-len(labels) :])]


def _holds_profiles(table: Table, column: int) -> bool:
    cells = [row.at(column) for row in table.rows]
    return all(map(profile, cells)) and (len(cells) < 3 or len(set(cells)) > 2)


def _value_column(table: Table, labels: Iterable[int]) -> int:
    taken = set(labels)
    value = table.column(_VALUE_HEADINGS, taken)
    if value is not None:
        return value
    counter = [str(n + 1) for n in range(len(table.rows))]
    others = [
        c
        for c in table.headings.keys() - taken
        if [row.at(c) for row in table.rows] != counter
        and table.all_cells(c, lambda cell: is_number(cell.rstrip("% ").replace("/", "", 1)))
    ]
    if len(others) != 1:
        raise InputError("no one column clearly holds the proportions; head it 'probability'")
    return others[0]


def _by_columns(table: Table, columns: dict[int, int], latents: Latents) -> Classes:
    for k, name in enumerate(latents.names):
        if (count := list(columns.values()).count(k)) != 1:
            raise InputError(f"the latent {quote(name)} needs one column, but has {count}")
    value = _value_column(table, columns)
    entries = []
    for row in table.rows:
        states = [0] * len(columns)
        for c, k in columns.items():
            if (state := mark(row.at(c))) is None:
                place = f"line {row.number}, column {quote(table.headings[c])}"
                raise InputError(f"{place}: {quote(row.at(c))} is not 0 or 1")
            states[k] = state
        entries.append((row.number, tuple(states), row.at(value)))
    return _joint(entries, len(columns))


def _labelled(given: list[tuple[int, str, str]], latents: Latents) -> Classes:
    size = len(latents.names)
    names = few(latents.names, 8)
    notes = [f"A profile's digits are the states of {names}, in this order."] * (size > 1)
    labels = [name for _, name, _ in given]
    # A spreadsheet reads the label 001 as the number 1.
    is_cut = all(re.fullmatch("0|1[01]*", name) for name in labels)
    if is_cut and min(map(len, labels)) < size == max(map(len, labels)):
        labels = [name.zfill(size) for name in labels]
        notes.append("The profiles' leading zeros are restored.")
    entries = []
    for (line, _, value), name in zip(given, labels):
        states = profile(name)
        if states is None or len(states) != size:
            raise InputError(
                f"line {line}: {quote(name)} is no profile of the design's {size} latents; "
                "give a 0 or a 1 for each"
            )
        entries.append((line, states, value))
    classes = _joint(entries, size)
    return classes._replace(notes=(*notes, *classes.notes))


def _joint(entries: list[Entry], size: int) -> Classes:
    profiles: dict[str, str] = {}
    lines: dict[str, int] = {}
    for line, states, value in entries:
        if (name := label(states, [2])) in lines:
            raise InputError(f"lines {lines[name]} and {line}: the profile {name} appears twice")
        with located(f"line {line}"):
            profiles[name], lines[name] = estimate(value), line
    note = f"Only {len(profiles):,} of the 2^{size} profiles are listed; the others get zero."
    return Classes(
        {"profiles": dict(sorted(profiles.items()))}, (note,) * (len(profiles) < 2**size)
    )
