"""``exactident rank``."""

from typing import Any

import click

from exactident.api.rank import rank
from exactident.cli import outputs
from exactident.cli.inputs import input_options
from exactident.formats.loading import load_subject


@click.command("rank")
@click.argument("source", metavar="INPUT")
@click.option("--rows", required=True, metavar="Y1,Y2", help="The items of the rows.")
@click.option("--cols", metavar="Y3,Y4", help="The items of the columns (default: all others).")
@click.option(
    "--method",
    type=click.Choice(["factored", "dense"]),
    help="By rules, without the tensor (default for a model), or from the cells.",
)
@input_options
@outputs.result_options
def command(
    source: str,
    rows: str,
    cols: str | None,
    method: str | None,
    as_json: bool,
    certificate: str | None,
    **how: Any,
) -> int:
    """What is the rank of this unfolding?

    INPUT is a model file, a design, an example or a tensor file.
    """
    outputs.protect(source, certificate)
    subject = load_subject(source, **how)
    result = rank(subject, rows, cols, method=method)
    outputs.deliver(result, subject, as_json, certificate)
    return outputs.YES if result.is_exact else outputs.UNDECIDED
