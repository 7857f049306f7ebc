"""Bounds on dim U_S, the rank of P(Y_S | A), and what they give for an unfolding."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from math import prod

from exactident import limits
from exactident.algebra.witness import Unlucky, Witness, words
from exactident.errors import LimitError
from exactident.model.model import Model
from exactident.ranks.blocks import Blocks, full_rank_children
from exactident.ranks.bound import OTHER, Bound, Sides, guided, witnessed
from exactident.ranks.columns import Columns
from exactident.ranks.kernel import block_kernel
from exactident.result import Json

_SAMPLE = 256


def _set_aside(model: Model, items: Sequence[int]) -> tuple[dict[int, int], list[int]]:
    """The latents that only multiply dim U_S, each with a pure child; and the other items."""
    shared = set(model.parents(j for j in items if len(model.items[j].parents) > 1))
    aside = {k: j for k, j in full_rank_children(model, items).items() if k not in shared}
    return aside, [j for j in items if aside.keys().isdisjoint(model.items[j].parents)]


def span_at_least(model: Model, items: Sequence[int], enough: int | None = None) -> Bound:
    """As many independent columns of P(Y_S | A) as can be found, or `enough` of them."""
    aside, rest = _set_aside(model, items)
    factor, latents = prod(model.sizes(aside)), model.parents(rest)
    most = min(model.cells(rest), enough or limits.CONFIGURATIONS)

    def among(columns: Columns, is_all: bool) -> Bound:
        split = Blocks(columns, rest)

        def independent(witness: Witness) -> Bound:
            chosen, exhaustive = [], is_all
            for block in split.blocks:
                size = min(ceiling := split.ceiling(block), witness.largest_minor)
                while witness.affordable(size, len(rest)) < size:
                    size -= 1
                if witness.affordable(len(block), len(rest)) < size:
                    order = words(witness.seed, "block", len(block)).argsort(kind="stable")
                    block = [block[i] for i in order[: 4 * size + _SAMPLE]]
                    exhaustive = False
                chosen += split.pivots(witness, block, size)
                exhaustive &= size == ceiling
                if len(chosen) >= most:
                    break
            picked = columns[sorted(chosen)[:most]]
            evidence = {"aside": model.names(aside.values())} | _independence(witness, picked, rest)
            return Bound(factor * len(picked), evidence, exhaustive)

        return witnessed(model, rest, independent)

    found = None
    if prod(model.sizes(latents)) > 4 * _SAMPLE:  # a few columns often settle it
        size = min(max(_SAMPLE, 4 * most), 16 * _SAMPLE)
        found = among(Columns.sample(model, rest, latents, size), False)
        if found.value == factor * most:
            return found
    try:
        return among(Columns.representatives(model, rest), True)
    except LimitError:
        if found is None:
            raise
        return found


def _independence(witness: Witness, columns: Columns, items: Sequence[int]) -> Json:
    split, determinants = Blocks(columns, items), []
    for block in split.blocks:
        if len(block) > 1:
            matrix = columns[block].functionals(witness, list(split.varying(block)), len(block))
            if (determinant := witness.determinant(matrix)) is None:
                raise Unlucky
            determinants.append(determinant)
    evidence = {"columns": columns.labels(), "determinants": determinants}
    return evidence | {"witness": witness.record()} if determinants else evidence


def span_at_most(columns: Columns, items: Sequence[int], with_kernels: bool = True) -> Bound:
    """A bound on the rank of these columns of P(Y_S | A). The evidence is the kernels by block."""
    split, bound, kernels = Blocks(columns, items), 0, {}
    with suppress(LimitError):
        for number, block in enumerate(split.blocks if with_kernels else ()):
            size = split.ceiling(block)
            if 1 < len(block) <= limits.KERNEL_SIZE:
                found = guided(columns.model, partial(split.pivots, block=block, size=size))
                if len(found) < size:
                    kernels[str(number)] = block_kernel(columns[block], list(split.varying(block)))
    for number, block in enumerate(split.blocks):
        if str(number) in kernels:
            bound += len(block) - len(kernels[str(number)]["vectors"])
        else:
            bound += split.ceiling(block)
    return Bound(bound, kernels)


def possible_columns(model: Model, items: Sequence[int]) -> Columns:
    """Configurations that stand for all those that have a probability."""
    if model.has_positive_prior:
        return Columns.representatives(model, items)
    latents = model.parents(items)
    return Columns(model, latents, model.prior.support(latents))


def span_bound(model: Model, sides: Sides, side: str, with_kernels: bool) -> Bound:
    """The rank is at most dim U_S, for either side S."""
    aside, rest = _set_aside(model, sides[side])
    size = prod(model.sizes(model.parents(sides[side])))
    if not model.has_positive_prior and (
        model.prior.kind == "joint" or size <= limits.CONFIGURATIONS
    ):
        aside, rest = {}, sides[side]  # the zeros of these latents count too
    rest = [j for j in rest if model.items[j].parents]
    found = span_at_most(possible_columns(model, rest), rest, with_kernels)
    latents = [model.latents[k] for k in aside]
    evidence = {"rule": "span", "side": side, "aside": latents, "kernels": found.evidence}
    return Bound(found.value * prod(model.sizes(aside)), evidence)


def covered(model: Model, sides: Sides, side: str) -> tuple[list[int], dict[int, int]]:
    """The items of a side whose parents all have a full-rank pure child on the other side."""
    if not model.has_positive_prior:
        return [], {}
    wanted = set(model.parents(sides[side]))
    near = [j for j in sides[OTHER[side]] if not wanted.isdisjoint(model.items[j].parents)]
    children = full_rank_children(model, near)
    return [j for j in sides[side] if children.keys() >= set(model.items[j].parents)], children


def cover_bound(model: Model, sides: Sides, side: str) -> Bound:
    """The rank is at least dim U_S for the covered items S, and equal if they are the side."""
    items, children = covered(model, sides, side)
    found = span_at_least(model, items)
    evidence = {
        "rule": "cover",
        "side": side,
        "items": model.names(items),
        "children": model.names(children[k] for k in model.parents(items)),
        "span": found.evidence,
    }
    return Bound(found.value, evidence, found.exhaustive and len(items) == len(sides[side]))
