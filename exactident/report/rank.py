"""The report on a rank."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from exactident.report.prose import listing, paragraph, scope_words

if TYPE_CHECKING:
    from exactident.ranks.rank import Rank


def _reason(step: dict[str, Any]) -> str:
    if step["rule"] == "separator":
        cut = step["latents"] + step["items"]
        return "rows and columns are independent" + (f" given {listing(cut)}" if cut else "")
    side = {"rows": "rows", "cols": "columns"}.get(step.get("side", ""))
    return {
        "one": "the cells sum to 1",
        "minor": "combinations of rows and of columns give an invertible matrix of that size",
        "cells": "a submatrix of that size is invertible",
        "cover": f"the {side} tell that many latent configurations apart, and pure children "
        "on the other side measure their parents",
        "shape": f"the matrix has that many {side}",
        "span": "the items' distributions given the latents span no more dimensions",
        "kernel": f"explicit combinations of the {side} vanish exactly",
    }[step["rule"]]


def describe(result: Rank) -> str:
    certificate, evidence = result.certificate, result.certificate["evidence"]
    where = "in this tensor" if "tensor" in certificate else scope_words(result.scope)
    head = (
        f"rank {result.lower}" if result.is_exact else f"rank from {result.lower} to {result.upper}"
    )
    lines = [
        f"{head}, proved {where}",
        paragraph(listing(certificate["rows"], 12), "  rows:     "),
        paragraph(listing(certificate["cols"], 12), "  columns:  "),
        paragraph(f"at least {result.lower}, since {_reason(evidence['lower'])}", "  proof:    "),
        paragraph(f"at most {result.upper}, since {_reason(evidence['upper'])}", " " * 12),
    ]
    if not result.is_exact:
        guess = (
            f"The rank is probably {result.probable}: the chance of an error is at most "
            f"{result.error_bound:g}. That is not proved."
            if result.error_bound is not None and result.error_bound < 1
            else f"The search stopped at {result.probable}, and no bound on the chance of a "
            "higher rank is known."
        )
        lines.append(paragraph(f"The bounds do not meet within the budget. {guess}"))
    return "\n".join(lines)
