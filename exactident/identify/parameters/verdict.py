"""Whether the distribution determines the parameters: the rules in turn, and their result."""

from contextlib import suppress
from dataclasses import dataclass
from math import prod
from typing import Any, ClassVar

from exactident import limits
from exactident.errors import LimitError
from exactident.identify.parameters import advice, dina
from exactident.identify.parameters.anchors import anchor_steps
from exactident.identify.parameters.dimension import Bounds, Dimension
from exactident.identify.parameters.free import Free
from exactident.identify.parameters.injective import solve_steps
from exactident.identify.parameters.kruskal import kruskal
from exactident.identify.parameters.profiles import count_classes, merged_classes
from exactident.identify.parameters.rival import Rival
from exactident.identify.parameters.twins import Twin, find_twin, nested_pair
from exactident.model.configurations import label
from exactident.model.model import Model
from exactident.result import Json, Result, aside, optional

MONOTONE = "1 - slip > guess"


@dataclass(frozen=True, kw_only=True)
class Identification(Result):
    """Whether a model's distribution determines its parameters, given its graph.

    Attributes
    ----------
    verdict : str
        ``identifiable``, ``locally-identifiable``, ``not-identifiable`` or ``undecided``.
    parameters, dimension
        How many parameters are free, and proved bounds on the rank of the Jacobian.
    twin, family : dict or None
        A model object with other parameters and the same tensor, and a family of such.
    ambiguity : str or None
        ``finite`` if no twin is near the parameters, ``continuum`` if twins fill a curve.
    classes : int or None
        How many classes of latent configurations the items tell apart.
    assumes, gu_xu
        For DINA and DINO: what the verdict asks of rivals, and where each condition fails.
    merged, undetermined, items_to_add, twin_is_monotone, example
        Help for the reader, which the certificate does not claim.
    """

    unclaimed: ClassVar[tuple[str, ...]] = (
        *("merged", "undetermined", "items_to_add", "twin_is_monotone", "example"),
    )

    verdict: str
    scope: str
    parameters: int
    dimension: Dimension
    twin: Json | None = None
    family: Json | None = optional()
    ambiguity: str | None = None
    classes: int | None = None
    assumes: str | None = optional()
    gu_xu: Json | None = optional()
    merged: list[list[str]] | None = None
    undetermined: list[str] | None = None
    items_to_add: dict[str, int]
    twin_is_monotone: bool | None = None
    example: Json | None = optional()
    model: Model = aside()
    #: How the twin was built, and the latents that this is about.
    construction: tuple[str, list[str]] | None = aside()
    #: The coefficients in which the twin, or its example, differs: name, old and new value.
    differences: list[tuple[str, Any, Any]] | None = aside()

    def __repr__(self) -> str:
        return (
            f"Identification(verdict={self.verdict!r}, scope={self.scope!r}, "
            f"parameters={self.parameters}, dimension={self.dimension})"
        )


def _uniqueness(free: Free) -> Json | None:
    """Evidence that the tensor determines the tables, and that they determine the parameters."""

    def anchors(free: Free) -> Json | None:
        steps = anchor_steps(free)
        return None if steps is None else {"rule": "anchors", "steps": steps}

    for rule in (anchors, kruskal, dina.gu_xu):
        with suppress(LimitError):
            if evidence := rule(free):
                steps = solve_steps(free)
                return None if steps is None else evidence | {"solve": steps}
    return None


def _items_to_add(free: Free) -> dict[str, int]:
    return advice.items_to_add(free, lambda mended: _uniqueness(mended) is not None)


def _has_smooth_inverse(free: Free, evidence: Json) -> bool:
    """Whether this proof of identifiability also shows that the Jacobian has full rank."""
    if evidence["rule"] == "kruskal" and free.is_point:
        return sum(
            g.get("rank") == prod(free.model.states) for g in evidence["groups"]
        ) >= 2 or all(g["rule"] == "matching" for g in evidence["groups"][:2])
    return evidence["rule"] == "anchors" or not free.is_point


def _about_twin(twin: Twin, original: Json) -> Json:
    """The fields of a result that describe a twin."""
    free, rival = twin.rival.free, twin.rival
    keys: Json = {
        "twin": rival.to_json(original),
        "family": twin.family and twin.family.to_json(original),
        "construction": (twin.move.kind, [free.model.latents[k] for k in twin.move.about]),
    }
    changed = [rival.parts.get(i, part) for i, part in enumerate(free.parts)]
    pair = advice.example(rival)
    keys["twin_is_monotone"] = advice.twin_is_monotone(rival, pair)
    if pair and not free.is_point:
        objects = (Rival(free, dict(enumerate(parts)), {}, {}).to_json(original) for parts in pair)
        keys["example"] = dict(zip(("model", "twin"), objects))
    old, new = pair or (free.parts, changed)
    keys["differences"] = [
        (f"{old[i].stem}_{key}", before, value)
        for i in rival.parts
        for key, value in new[i].coefficients().items()
        if (before := old[i].coefficient(key)) != value
    ]
    return keys


def _without_uniqueness(
    free: Free, bounds: Bounds, original: Json, brief: bool
) -> tuple[Json, Json]:
    """The result's fields and the verdict's evidence, where no rule proved identifiability."""
    is_full = bounds.lower.value == free.count
    has_deficit = bounds.has_deficit
    if has_deficit and brief:
        return {"verdict": "not-identifiable", "ambiguity": "continuum"}, {"rule": "deficit"}
    undetermined = bounds.undetermined()
    keys: Json = {
        "verdict": "not-identifiable",
        "undetermined": undetermined and list(map(free.shown, undetermined)),
        "ambiguity": "finite" if is_full else "continuum" if has_deficit else None,
    }
    if twin := find_twin(bounds):
        if twin.family or twin.is_segment:
            keys["ambiguity"] = "continuum"
        return keys | _about_twin(twin, original), twin.evidence()
    if has_deficit:
        return keys, {"rule": "deficit"}
    if pair := nested_pair(free):
        names = [free.model.latents[k] for k in pair]
        return keys | {"construction": ("swap", names)}, {"rule": "nested", "latents": names}
    if free.is_point and not is_full and bounds.from_design() and free.is_inside:
        return keys | {"ambiguity": "continuum"}, {"rule": "constant-rank"}
    verdict = "locally-identifiable" if is_full else "undecided"
    return keys | {"verdict": verdict, "ambiguity": None}, {"rule": "rank" if is_full else "none"}


def identify_parameters(model: Model, brief: bool = False) -> Identification:
    """Decide whether the model's distribution determines its parameters, with a certificate.

    With `brief`, there is no advice, and no twin where a deficit in dimension gives the verdict.
    """
    free, original = Free(model), model.to_json()
    limits.require(
        len(hex(free.count)), limits.DIGITS * 3 // 4, "digits in the number of parameters"
    )
    proof = _uniqueness(free)
    keys: Json = {"verdict": "identifiable", "undetermined": []}
    if proof and _has_smooth_inverse(free, proof):
        dimension = Dimension(lower=free.count, upper=free.count, scope=model.scope)
        evidence = {"lower": {"rule": "identifiable"}, "upper": {"rule": "parameters"}}
    else:
        bounds = Bounds(free)
        if not proof:
            keys, proof = _without_uniqueness(free, bounds, original, brief)
        dimension = bounds.result()
        evidence = {"lower": bounds.lower.evidence, "upper": bounds.upper.evidence}
    assert proof is not None
    classes = count_classes(model, range(len(model.items)))
    merged = [] if classes == prod(model.states) else merged_classes(model)
    result = Identification(
        scope=model.scope,
        parameters=free.count,
        dimension=dimension,
        classes=classes,
        assumes=MONOTONE if proof["rule"] == "gu-xu" else None,
        gu_xu=dina.conditions(free),
        merged=None if merged is None else [[label(c, model.states) for c in m] for m in merged],
        items_to_add={} if brief or keys["verdict"] == "identifiable" else _items_to_add(free),
        model=model,
        **keys,
    )._certified("parameters", {"model": original}, {"verdict": proof, **evidence})
    for key in dimension.unclaimed:
        result.certificate["claim"]["dimension"].pop(key, None)
    return result
