"""The rank of a model's unfolding by rules, without its tensor."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from math import prod

from exactident import limits
from exactident.errors import LimitError
from exactident.model.model import Model
from exactident.ranks.bound import ONE, OTHER, Bound, Sides
from exactident.ranks.columns import Columns
from exactident.ranks.kernel import unfolding_kernel
from exactident.ranks.minor import minor_bound
from exactident.ranks.separator import cut_bound, evident_bound
from exactident.ranks.span import cover_bound, covered, span_at_least, span_bound
from exactident.ranks.two_spans import two_spans_bound

#: Up to this many latent configurations, a minor is the cheapest thing to try.
_FEW = 2**10
#: A search that a limit stopped at this rank or above is unlikely to have found the rank.
_CUT_SHORT = limits.MINOR_ENTRIES // limits.CONFIGURATIONS


def factored_bounds(model: Model, sides: Sides) -> tuple[Bound, Bound]:
    """The best lower and upper bound. Rules are tried from the cheapest, until the bounds meet."""
    lower, upper = ONE, evident_bound(model, sides)
    order = sorted(OTHER, key=lambda side: _width(model, sides[side]))
    is_covered = {side: covered(model, sides, side)[0] == sides[side] for side in order}
    order.sort(key=lambda side: not is_covered[side])

    def raise_lower(rule: Callable[[], Bound]) -> None:
        nonlocal lower
        if lower.value < upper.value and not lower.exhaustive:
            with suppress(LimitError):
                lower = max(lower, rule(), key=lambda bound: (bound.value, bound.exhaustive))

    def drop_upper(rules: Iterator[Callable[[], Bound]]) -> None:
        nonlocal upper
        for rule in rules:
            if lower.value < upper.value:
                with suppress(LimitError):
                    upper = min(upper, rule(), key=lambda bound: bound.value)

    counting = _counting_rules(model, sides, order)
    if is_covered[order[0]]:
        raise_lower(partial(cover_bound, model, sides, order[0]))
    if prod(model.sizes(model.reach(sides["rows"] + sides["cols"]))) > _FEW:
        drop_upper(counting)  # a low target lets a small part of a large model reach it
    raise_lower(lambda: minor_bound(model, sides, upper.value))
    for side in order[is_covered[order[0]] :]:
        if covered(model, sides, side)[0]:
            raise_lower(partial(cover_bound, model, sides, side))
    drop_upper(counting)
    if lower.exhaustive or lower.value < _CUT_SHORT:
        drop_upper(_algebraic_rules(model, sides, order))
    if lower.value > upper.value:
        raise AssertionError("a lower bound on a rank exceeds an upper bound")
    return lower, upper


def _width(model: Model, items: list[int]) -> int:
    """About how many columns it takes to find dim U_S."""
    shared = model.parents(j for j in items if len(model.items[j].parents) > 1)
    return min(model.cells(items), prod(model.sizes(shared))) * len(items)


def _counting_rules(model: Model, sides: Sides, order: list[str]) -> Iterator[Callable[[], Bound]]:
    yield partial(span_bound, model, sides, order[0], with_kernels=False)
    yield partial(cut_bound, model, sides)
    yield partial(span_bound, model, sides, order[1], with_kernels=False)


def _algebraic_rules(model: Model, sides: Sides, order: list[str]) -> Iterator[Callable[[], Bound]]:
    for side in order:
        yield partial(span_bound, model, sides, side, with_kernels=True)
    yield partial(two_spans_bound, model, sides)
    yield partial(_kernel_bound, model, sides, [])
    for relaxed in (order[1:], order[:1]):  # a larger span may still give the rank
        yield partial(_kernel_bound, model, sides, relaxed)


def _kernel_bound(model: Model, sides: Sides, relaxed: list[str]) -> Bound:
    """A side whose distinct columns are independent is spanned by their indicators."""
    columns = Columns.every(model, model.reach(sides["rows"] + sides["cols"]))
    forms = {}
    for side, items in sides.items():
        distinct = len(columns.distinct(items)[0])
        if side in relaxed or span_at_least(model, items).value == distinct:
            forms[side] = "classes"
    return unfolding_kernel(columns, sides, forms)
