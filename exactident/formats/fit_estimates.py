"""Item estimates, from a long table, a wide table or R's print, as one labelled list."""

import re
from typing import NamedTuple

from exactident.errors import InputError, located, quote
from exactident.formats.design_rows import is_counter_heading, is_item_heading
from exactident.formats.dropping import Dropping
from exactident.formats.fit_labels import Latents, Term, estimate, profile
from exactident.formats.fit_table import Table, read_table
from exactident.formats.grid import Grid, Row, is_missing, plain
from exactident.formats.r_print import Printed

_TERM_HEADINGS = (
    *("skillcomb", "partypeattr", "attributes", "term", "effect", "parameter", "param"),
    *("profile", "pattern", "coef", "coefficient"),
)
_VALUE_HEADINGS = ("estimate", "estimates", "est", "value", "prob", "probability", "mean", "coef")
_RULE_HEADINGS = ("rule", "type", "model", "family")
#: Columns of a wide table that hold no estimate: standard errors, and measures of fit.
_ASIDE = re.compile(r"(?i)(?:s\.?e|sd|std\.?err\w*)(?![a-z]).*|.*[^a-z](?:se|sd)|rmsea|idi|itemno")


class Estimate(NamedTuple):
    line: int
    item: str
    label: str
    term: Term
    value: str
    #: What the table says of the item's family and of its link, if anything.
    rule: str = ""
    link: str = ""


def from_printed(entries: list[Printed], latents: Latents) -> list[Estimate]:
    found = []
    for line, item, label, value in entries:
        with located(f"line {line}"):
            if not item:
                raise InputError("these numbers name no item; are they the class proportions?")
            delta = re.fullmatch("d([1-9]+)", label)
            term = Term("delta", tuple(int(d) - 1 for d in delta[1])) if delta else None
            found.append(
                Estimate(line, item, label, term or _term(label, latents), estimate(value))
            )
    return found


def from_grid(grid: Grid, latents: Latents, drop: Dropping) -> list[Estimate]:
    table = read_table(grid, drop)
    named = {c for c, heading in table.headings.items() if heading in latents.names}
    item = _item_column(table, named)
    rule, link = table.column(_RULE_HEADINGS, named), table.column(["link", "linkfct"], named)
    term = table.column(_TERM_HEADINGS, named)
    value = table.column(_VALUE_HEADINGS, {*named, term})
    is_long = term is not None and value is not None
    terms = {} if is_long else _wide_terms(table, latents, {item, rule, link})

    def cells(row: Row) -> list[tuple[str, Term, str]]:
        if term is None or value is None:
            given = (c for c in terms if not _is_absent(row.at(c)))
            return [(table.headings[c], terms[c], row.at(c)) for c in given]
        label = (
            "" if is_missing(row.at(term)) and row.at(term) not in latents.names else row.at(term)
        )
        if _is_absent(row.at(value)):
            return []
        lists_profiles = plain(table.headings[term]) in ("skillcomb", "profile", "pattern")
        states = profile(label) if lists_profiles else None
        return [
            (label, Term("profile", states) if states else _term(label, latents), row.at(value))
        ]

    found, name = [], ""
    for row in table.rows:
        with located(f"line {row.number}"):
            # A long table may name each item in its first row only.
            name = row.at(item) or name * is_long
            if not name:
                raise InputError("the item has no name; give it the one in the design")
            about = ["" if c is None else row.at(c) for c in (rule, link)]
            for label, meaning, cell in cells(row):
                found.append(Estimate(row.number, name, label, meaning, estimate(cell), *about))
    return found


def _is_absent(cell: str) -> bool:
    return is_missing(cell) or not cell.strip("-.\u2013\u2014")


def _item_column(table: Table, latents: set[int]) -> int:
    headed = [c for c, h in table.headings.items() if is_item_heading(h) and c not in latents]
    if headed:
        return min(headed, key=lambda c: plain(table.headings[c]) != "item")
    first = table.headings.get(0)
    if first is None or not (is_counter_heading(first) or _has_names(table)):
        raise InputError("no column names the items; head one 'item'")
    return 0


def _has_names(table: Table) -> bool:
    return table.all_cells(0, lambda cell: any(map(str.isalpha, cell)) and not is_missing(cell))


def _term(label: str, latents: Latents) -> Term:
    term = latents.term(label)
    if term is None:
        example = ":".join(latents.names[:2])
        raise InputError(
            f"{quote(label)} is no term on the design's latents; write 'intercept', "
            f"{quote(example)}, 'guess', 'slip' or 'P(01)'"
        )
    return term


def _wide_terms(table: Table, latents: Latents, known: set[int | None]) -> dict[int, Term]:
    terms = {}
    for c, heading in table.headings.items():
        is_aside = _ASIDE.fullmatch(heading) or is_counter_heading(heading)
        if c in known or (is_aside and heading not in latents.names):
            continue
        try:
            terms[c] = _term(heading, latents)
        except InputError as error:
            raise InputError(f"the heading {error}, or pass --drop {quote(heading)}") from None
    kinds = {term.kind for term in terms.values()}
    if not kinds or (kinds == {"effect"} and Term("effect") not in terms.values()):
        raise InputError(
            "the table has no column 'intercept', 'guess' or 'P(0)', nor the columns 'term' and "
            "'estimate'; it holds no item estimates"
        )
    return terms
