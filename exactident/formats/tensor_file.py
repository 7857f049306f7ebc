"""Tensor files: CSV with a column per item, and a last column of probabilities."""

import csv
from typing import IO

from exactident.model.configurations import every
from exactident.model.tensor import Tensor


def write_tensor(tensor: Tensor, file: IO[str]) -> None:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow([*tensor.items, "probability"])
    writer.writerows([*cell, tensor[cell]] for cell in every(tensor.shape))
