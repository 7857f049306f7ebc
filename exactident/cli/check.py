"""``exactident check``."""

import json
from typing import Any

import click

from exactident.api.check import check
from exactident.cli import outputs
from exactident.cli.inputs import input_options
from exactident.formats.loading import load_subject
from exactident.report.proofs import explain_check


@click.command("check")
@click.argument("certificate")
@click.option("--against", metavar="INPUT", help="The model or tensor that it should be about.")
@click.option("--explain", is_flag=True, help="Print the proof step by step.")
@input_options
@outputs.json_option
def command(certificate: str, against: str | None, explain: bool, as_json: bool, **how: Any) -> int:
    """Is this proof valid, and what exactly does it prove?

    The options that say how to read a file apply to --against.
    """
    if against is None and any(how.values()):
        raise click.UsageError("the options that say how to read a file need --against")
    subject = load_subject(against, **how) if against and any(how.values()) else against
    result = check(certificate, subject)
    if as_json:
        click.echo(json.dumps(result.to_json() | ({"steps": result.steps} if explain else {})))
    else:
        click.echo(explain_check(result) if explain else str(result))
    return outputs.YES if result.valid else outputs.NO
