"""``exactident.import_fit``."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from exactident.errors import InputError, located, unknown
from exactident.formats import fit_classes, fit_estimates, frames
from exactident.formats.decoding import decode
from exactident.formats.design import Design, Layout
from exactident.formats.dropping import Dropping
from exactident.formats.files import read_bytes
from exactident.formats.fit_items import IMPLIED_LINKS, build_item, by_item
from exactident.formats.fit_labels import Latents
from exactident.formats.grid import Grid, collect, split_text
from exactident.formats.r_print import Printed, read_printed
from exactident.formats.sources import is_path, path_of, place_of, read_source
from exactident.formats.workbook import cell_text, from_workbook, is_workbook
from exactident.model.families.effects import LINKS
from exactident.model.graph import Graph
from exactident.model.model import Model

T = TypeVar("T")


def import_fit(
    design: Any,
    items: Any,
    classes: Any = None,
    *,
    family: str | None = None,
    link: str | None = None,
    normalize: bool = False,
    in_order: bool = False,
    items_sheet: str | int | None = None,
    classes_sheet: str | int | None = None,
    drop: Iterable[str] | str | None = None,
    sheet: str | int | None = None,
    header: bool | None = None,
    item_column: str | int | None = None,
    transpose: bool = False,
) -> Model:
    """Build a model from a design, item estimates and class proportions.

    Effects and profiles are matched by their labels, never by their positions. docs/importing.md
    lists the tables that are read.

    Parameters
    ----------
    design
        A design, in any form that `load` reads.
    items
        A path or a pandas frame: effects, probabilities by profile, or guess and slip.
    classes
        A path, a frame, or a dictionary from profiles to proportions. Without it, the prior is the
        generic joint one.
    family
        ``"dina"`` or ``"dino"`` for guess and slip; ``"lcdm"`` and ``"gdina"`` give effects a link.
    link
        The scale of the effects: ``"logit"``, ``"identity"`` or ``"probit"``.
    normalize
        Divide the proportions by their sum, and keep a record of it.
    in_order
        The estimates name the items otherwise than the design, but list them in its order.
    items_sheet, classes_sheet
        The sheets to read, where a workbook has several that could be meant.
    drop, sheet, header, item_column, transpose
        As in `load`. `drop` also leaves out items and columns of the estimates.

    Examples
    --------
    >>> items = [["item", "guess", "slip"], ["Y1", 0.2, 0.1], ["Y2", 0.3, 0.1]]
    >>> model = import_fit([[1], [1]], items, {"1": 0.25, "0": 0.75}, family="dina")
    >>> model.tensor(["Y1"])[1]
    Fraction(3, 8)
    """
    link = _link(family, link)
    dropping = Dropping(drop)
    graph, notes = _graph(design, Layout(sheet, header, item_column, transpose, dropping))
    latents = Latents(graph.latents)

    with located(place_of(items)):
        estimates = _read(
            items,
            lambda grid: fit_estimates.from_grid(grid, latents, dropping),
            lambda printed: fit_estimates.from_printed(printed, latents),
            items_sheet,
            "items",
        )
        grouped, matched = by_item(estimates, graph, dropping, in_order)
        entries = [build_item(name, graph, grouped[name], family, link) for name in graph]
        model = Model(latents=graph.latents, prior={"generic": "joint"}, items=entries)

    if classes is None:
        if classes_sheet is not None:
            raise InputError("--classes-sheet needs the file of class proportions")
        about: tuple[str, ...] = ("No class proportions are given, so the prior is generic.",)
    else:
        with located(place_of(classes)):
            prior, about = _read(
                classes,
                lambda grid: fit_classes.from_grid(grid, latents, dropping),
                lambda printed: fit_classes.from_printed(printed, latents),
                classes_sheet,
                "classes",
            )
            model = Model(latents=graph.latents, prior=prior, items=entries, normalize=normalize)
    model.notes = (*notes, *matched, *latents.note(), *about, *dropping.finish())
    return model


def _link(family: str | None, link: str | None) -> str | None:
    if family is not None and family not in list(IMPLIED_LINKS):
        raise unknown("family", family, IMPLIED_LINKS)
    if link is not None and link not in LINKS:
        raise unknown("link", link, LINKS)
    implied = IMPLIED_LINKS.get(family or "")
    if link and implied and link != implied:
        raise InputError(f"{family!r} means the {implied} link; leave --family or --link out")
    return link or implied


def _graph(source: Any, layout: Layout) -> tuple[Graph, tuple[str, ...]]:
    with located(place_of(source)):
        found = read_source(source, layout, normalize=False, tensors=False)
        if isinstance(found, Design):
            return found.graph, (found.note(),)
        assert isinstance(found, Model)
        layout.refuse_table_options()
        return layout.drop.from_graph(found.graph), ("Only the graph of the model is used.",)


def _read(
    source: Any,
    from_grid: Callable[[Grid], T],
    from_printed: Callable[[list[Printed]], T],
    sheet: str | int | None,
    role: str,
) -> T:
    """Read a table of estimates from a file or an object."""
    data = read_bytes(path_of(source)) if is_path(source) else b""
    if is_workbook(data):
        return from_workbook(data, from_grid, sheet, f"a table of {role}", f"--{role}-sheet")
    if sheet is not None:
        raise InputError(f"only an .xlsx workbook has sheets; leave --{role}-sheet out")
    if not is_path(source):
        return from_grid(_object_grid(source))
    text, encoding = decode(data)
    printed = read_printed(text)
    return from_grid(split_text(text, encoding)) if printed is None else from_printed(printed)


def _object_grid(source: Any) -> Grid:
    if frames.is_frame(source):
        return frames.frame_grid(source)
    if isinstance(source, Mapping):
        pairs = ([cell_text(key), cell_text(value)] for key, value in source.items())
        return collect(enumerate([["profile", "probability"], *pairs]))
    if isinstance(source, list | tuple) and all(isinstance(row, list | tuple) for row in source):
        return collect(enumerate(([*map(cell_text, row)] for row in source), 1))
    raise InputError(
        "estimates need labels, for nothing is matched by position; give a path, a pandas frame "
        "or a list of rows under a header"
    )
