"""Gu and Xu's three conditions, under which every DINA model on a design is identifiable."""

from fractions import Fraction

from exactident.algebra.expression import substitute, text
from exactident.identify.parameters.free import Free
from exactident.identify.parameters.profiles import gate_kind
from exactident.identify.parameters.sample import is_valid_at
from exactident.result import Json


def conditions(free: Free) -> Json | None:
    """For each condition, the latents that break it. None unless the model is DINA or DINO."""
    model = free.model
    if not gate_kind(model.items):
        return None
    incomplete, columns = [], dict[tuple[int, ...], list[str]]()
    for name, children in zip(model.latents, free.children):
        pure = next((j for j in children if len(model.items[j].parents) == 1), None)
        if pure is None:
            incomplete.append(name)
        columns.setdefault(tuple(j for j in children if j != pure), []).append(name)
    return {
        "without_pure_item": incomplete,
        "under_three_items": [n for n, own in zip(model.latents, free.children) if len(own) < 3],
        "equal_columns": [names for names in columns.values() if len(names) > 1],
    }


def gu_xu(free: Free) -> Json | None:
    """The evidence that the theorem applies: values of the symbols at which 1 - slip > guess."""
    model, failures = free.model, conditions(free)
    if failures is None or any(failures.values()) or not model.has_positive_prior:
        return None
    items = [item for item in model.items if item.values is not None]
    margins = [1 - item.coefficient("slip") - item.coefficient("guess") for item in items]
    holders = free.holders.items()
    movable = {name for name, places in holders if all(i for i, _ in places)}
    slips = {name for name, places in holders if all(key == "slip" for _, key in places)}
    for shrink, grow in ((set(), set()), (movable, set()), (movable - slips, slips)):
        for scale in (Fraction(1, 2), Fraction(1, 64)):
            point = {
                name: x * scale if name in shrink else 1 - (1 - x) * scale if name in grow else x
                for name, x in model.interior.items()
            }
            if is_valid_at(model.parts, point):
                values = [substitute(margin, point) for margin in margins]
                if all(isinstance(value, Fraction) and value > 0 for value in values):
                    return {"rule": "gu-xu", "point": {n: text(x) for n, x in point.items()}}
    return None
