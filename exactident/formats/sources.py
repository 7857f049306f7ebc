"""Find out what a file or another library's object holds, and read it."""

import csv
import io
import os
import re
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from exactident import limits
from exactident.errors import InputError, quote, unknown
from exactident.formats import bif, boltzmann, frames, networks, tensor_file
from exactident.formats.decoding import decode
from exactident.formats.design import Design, Layout, read_design
from exactident.formats.design_rows import is_item_heading
from exactident.formats.dropping import Dropping
from exactident.formats.files import read_bytes
from exactident.formats.grid import Grid, Row, split_text
from exactident.formats.model_file import parse_model
from exactident.formats.workbook import from_workbook, is_workbook
from exactident.model.graph import Graph
from exactident.model.model import Model
from exactident.model.tensor import Tensor

Found = Model | Design | Tensor

_EXAMPLES = Path(__file__).parent.parent / "examples"
_HEAD_BYTES = 2**16
_TOML = re.compile(r"^[ \t]*+(?:(?:format|latents)[ \t]*+=|\[\[items\]\]|\[prior\])", re.MULTILINE)
_PROBABILITY = re.compile(r"\d++/\d++|0?[.,]0*+[1-9]\d*+")
_MODEL_KEYS = {"format", "latents", "items", "prior"}


class TensorGiven(InputError):
    """A tensor where a model is needed."""

    def __init__(self, message: str = "") -> None:
        super().__init__(
            message
            or "this is a tensor file, but a model or a design is needed; `exactident recover` "
            "finds the graphs and models that give a tensor"
        )


def is_path(source: object) -> bool:
    return isinstance(source, str | os.PathLike)


def is_example(source: object) -> bool:
    return isinstance(source, str) and source.startswith("example:")


def place_of(source: Any) -> str:
    """What messages call a source."""
    if not is_path(source):
        return f"the {type(source).__name__}"
    name = os.fsdecode(source)
    return "standard input" if name == "-" else name if 0 < len(name) < 500 else quote(name)


def path_of(source: Any) -> str:
    name = os.fsdecode(source)
    if "\0" in name or "\n" in name.strip("\n"):
        raise InputError("this is no path; save the text to a file, and give the file's name")
    if not is_example(source):
        return "/dev/stdin" if name == "-" else name
    examples = {file.stem: file for file in sorted(_EXAMPLES.glob("*.*"))}
    if (name := name.removeprefix("example:")) not in examples:
        raise unknown("example", name, examples)
    return str(examples[name])


def read_source(source: Any, layout: Layout, normalize: bool, tensors: bool) -> Found:
    """What the source holds. Without `tensors`, one is refused before it is read."""
    if is_path(source):
        with _regular_file(path_of(source), tensors) as path:
            return _Reader(layout, normalize, tensors).file(path)
    if layout.sheet is not None:
        raise InputError("only a workbook has sheets; leave --sheet out")
    return _Reader(layout, normalize, tensors).value(source)


@contextmanager
def _regular_file(path: str, tensors: bool) -> Iterator[str]:
    """A path that can be read twice, which that of a pipe cannot."""
    if os.path.isfile(path) and not path.startswith("/dev/"):
        yield path
        return
    data = read_bytes(path, limits.FILE_BYTES if not tensors else 8 * limits.FILE_BYTES)
    with _spooled(data, Path(path).suffix) as copy:
        yield copy


@contextmanager
def _spooled(data: bytes, suffix: str) -> Iterator[str]:
    try:
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, "input" + suffix[:10])).write_bytes(data)
            yield str(path)
    except OSError as error:
        raise InputError(f"no temporary copy can be made: {error.strerror}") from None


def _head(path: str) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read(_HEAD_BYTES)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}; check the path") from None


def _as_csv(rows: list[Row]) -> bytes:
    """The rows as CSV, each in the line that has its number."""
    text = io.StringIO()
    writer, last = csv.writer(text, lineterminator="\n"), 0
    for row in rows:
        text.write("\n" * (row.number - last - 1))
        writer.writerow(row.cells)
        last = row.number
    return text.getvalue().encode(errors="replace")


class _Reader:
    def __init__(self, layout: Layout, normalize: bool, tensors: bool) -> None:
        self.layout, self.normalize, self.tensors = layout, normalize, tensors

    def file(self, path: str) -> Found:
        head, suffix = _head(path), Path(path).suffix.lower()
        if is_workbook(head):
            what = "a design or a tensor" if self.tensors else "a design"
            return from_workbook(read_bytes(path), self.grid, self.layout.sheet, what, "--sheet")
        if self.layout.sheet is not None:
            raise InputError("only an .xlsx workbook has sheets; leave --sheet out")
        if suffix not in (".toml", ".json") and self._is_tensor(head):
            return self._tensor(path)
        text, encoding = decode(read_bytes(path))
        if suffix == ".json" or re.match(r'\s*+\{\s*+["}]', text):
            return self._object(parse_model(text, is_json=True))
        if suffix == ".toml" or _TOML.search(text):
            return self._object(parse_model(text, is_json=False))
        if bif.is_network_file(text, suffix):
            return bif.read_network(text, self.normalize)
        return self._design(split_text(text, encoding))

    def _tensor(self, path: str) -> Tensor:
        if not self.tensors:
            raise TensorGiven
        return tensor_file.read_tensor(path, normalize=self.normalize)

    def _is_tensor(self, head: bytes) -> bool:
        return tensor_file.is_tensor_file(head) and not self._is_design(head)

    def _is_design(self, head: bytes) -> bool:
        """Whether what looks like a tensor is a design, with a last latent named ``weight``."""
        with suppress(InputError):
            grid = split_text(decode(head)[0])
            if any(is_item_heading(row.cells[0]) for row in grid.rows[:5]):
                design = read_design(grid, replace(self.layout, drop=Dropping()))
                return any(row.cells[-1] == design.graph.latents[-1] for row in grid.rows[:5])
        return False

    def grid(self, grid: Grid) -> Found:
        if self._is_tensor(_as_csv(grid.rows[:200])):
            if not self.tensors:
                raise TensorGiven
            with _spooled(_as_csv(grid.rows), ".csv") as path:
                tensor = self._tensor(path)
            tensor.notes += tuple(f"Read from {remark}." for remark in grid.remarks)
            return tensor
        return self._design(grid)

    def _design(self, grid: Grid) -> Design:
        try:
            return read_design(grid, self.layout)
        except InputError as error:
            ends = (row.cells[-1] for row in grid.rows if row.cells)
            if self.tensors and any(_PROBABILITY.fullmatch(cell) for cell in ends):
                mend = "If this is a tensor file, head its last column probability, weight or count"
                raise type(error)(f"{error}. {mend}") from None
            raise

    def _object(self, value: Any) -> Found:
        """A model object, or a graph: an object from each item to its parents."""
        if isinstance(value, Mapping) and {"claim", "evidence"} <= value.keys():
            raise InputError("this is a certificate; `exactident check` reads it")
        has_no_keys = isinstance(value, Mapping) and value and not _MODEL_KEYS & value.keys()
        if has_no_keys and all(isinstance(parents, list | tuple) for parents in value.values()):
            return self._graph(Graph(value))
        return Model(value, normalize=self.normalize)

    def _graph(self, graph: Graph) -> Design:
        self.layout.refuse_table_options()
        return Design(self.layout.drop.from_graph(graph))

    def value(self, source: Any) -> Found:
        if isinstance(source, Tensor) and not self.tensors:
            raise TensorGiven("a model or a design is needed; `recover` finds a tensor's models")
        if isinstance(source, Model | Tensor):
            return source
        if isinstance(source, Graph):
            return self._graph(source)
        if frames.comes_from(source, "pgmpy"):
            network = networks.from_pgmpy(source, self.normalize)
            return self._graph(network) if isinstance(network, Graph) else network
        if frames.comes_from(source, "networkx"):
            return self._graph(networks.from_networkx(source))
        if frames.comes_from(source, "sklearn"):
            return boltzmann.from_sklearn(source)
        if isinstance(source, Mapping):
            return self._object(source)
        if frames.is_frame(source):
            return self._frame(frames.frame_grid(source))
        if frames.is_array(source):
            return self._array(source)
        raise InputError(
            "it cannot be read; give a path, a Model, a Graph, a dictionary, a matrix, a pandas "
            "frame, a NetworkX graph, a BernoulliRBM or a pgmpy network"
        )

    def _frame(self, grid: Grid) -> Found:
        if self.layout.header is False:
            raise InputError("a frame's columns are its header; leave header out")
        return _Reader(replace(self.layout, header=True), self.normalize, self.tensors).grid(grid)

    def _array(self, source: Any) -> Found:
        """Where a tensor may stand, only a 0/1 matrix that is no distribution is a design."""
        if self.tensors and (self.normalize or not frames.is_design_matrix(source)):
            return Tensor(source, normalize=self.normalize)
        return frames.array_design(source, self.layout)
