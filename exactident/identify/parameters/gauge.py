"""How many directions independent latents with at most two children leave undetermined.

Take those children's tables as free. Each way of mixing two states of such a latent gives a
vector in the Jacobian's kernel, and the rank of these vectors at any point bounds it from below.
"""

from collections.abc import Iterator, Sequence
from itertools import permutations
from math import prod

import numpy as np

from exactident.algebra.modular import ModularWitness
from exactident.identify.parameters.free import Free
from exactident.model.configurations import every, position

#: The most probabilities in the prior and the tables of one such piece.
GAUGE_SIZE = 600

#: A vector: by the number of a part, a row and a category, how fast that probability moves.
Field = dict[tuple[int, int, int], int]


def gauge_witness(free: Free) -> ModularWitness:
    return ModularWitness(free.model.digest[:16])


def _fields(free: Free, witness: ModularWitness, k: int) -> Iterator[Field]:
    model, children = free.model, free.children[k]
    items = [model.items[j] for j in children]
    (masses,) = witness.random(f"latent:{k}", 1, model.states[k]).tolist()
    masses[0] = 1 - sum(masses[1:])
    tables = [
        witness.random(f"item:{j}", prod(item.states), item.categories).tolist()
        for j, item in zip(children, items)
    ]
    shared = sorted(set(model.parents(children)).intersection(*(i.parents for i in items)) - {k})

    def shear(kept: int, moved: int, context: dict[int, int]) -> Field:
        found: Field = {}
        for j, item, table, state, mass in zip(
            children, items, tables, (moved, kept), (kept, moved)
        ):
            for c in every(item.states):
                if all((context | {k: state}).get(p, h) == h for p, h in zip(item.parents, c)):
                    a, b = (
                        table[
                            position(
                                [h if p == k else x for p, x in zip(item.parents, c)], item.states
                            )
                        ]
                        for h in (kept, moved)
                    )
                    for v in range(1, item.categories):
                        found[j + 1, position(c, item.states), v] = masses[mass] * (b[v] - a[v])
        return found

    for kept, moved in permutations(range(model.states[k]), 2):
        flow = masses[kept] * masses[moved]
        yield shear(kept, moved, {}) | {
            (0, k, h): x for h, x in ((kept, flow), (moved, -flow)) if h
        }
        for states in every(model.sizes(shared)) if kept < moved and shared else ():
            context = dict(zip(shared, states))
            yield shear(kept, moved, context) | shear(moved, kept, context)


def gauge_outputs(free: Free, latents: Sequence[int], items: Sequence[int]) -> int | None:
    """A bound on the rank of the columns for these latents' prior and their children's tables."""
    model, witness = free.model, gauge_witness(free)
    size = sum(model.sizes(latents)) - len(latents)
    size += sum(prod(model.items[j].states) * (model.items[j].categories - 1) for j in items)
    if size > GAUGE_SIZE or max(model.sizes(latents)) > 4:
        return None
    fields = [field for k in latents for field in _fields(free, witness, k)]
    places = list(dict.fromkeys(place for field in fields for place in field))
    matrix = [[field.get(place, 0) % witness.prime for place in places] for field in fields]
    return size - witness.rank(np.array(matrix))
