"""``exactident tensor``."""

import sys
from contextlib import nullcontext
from typing import Any

import click

from exactident.cli import outputs
from exactident.cli.inputs import input_options
from exactident.errors import located
from exactident.formats.files import atomic_write
from exactident.formats.loading import load_subject
from exactident.formats.tensor_file import write_tensor


@click.command("tensor")
@click.argument("source", metavar="INPUT")
@click.option("--keep", metavar="Y1,Y2", help="Give the marginal of these items.")
@click.option("-o", "--output", metavar="FILE", help="Write to this file.")
@input_options
def command(source: str, keep: str | None, output: str | None, **how: Any) -> int:
    """What is the population tensor, or this marginal of it?"""
    outputs.protect(source, output)
    subject = load_subject(source, **how)
    with located(source):
        tensor = subject.marginal(list(subject.item_index) if keep is None else keep)
    with atomic_write(output) if output else nullcontext(sys.stdout) as file:
        write_tensor(tensor, file)
    for line in outputs.notes(subject):
        click.echo(line, err=True)
    return outputs.YES
