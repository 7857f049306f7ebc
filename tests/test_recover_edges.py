"""Recovery at the edges of the hypotheses, and on data that is no population tensor."""

from fractions import Fraction as F
from itertools import permutations, product

import pytest
from test_recover import binary, mixture, recovered

import exactident as ei

TERNARY = list(product(range(3), repeat=2))


def children(function):
    """Two pure children of a function of two ternary latents."""
    return [[[F(1 + 3 * (function(*a) == v), 6) for v in range(3)] for a in TERNARY]] * 2


FIRST, SECOND = children(lambda a, b: a), children(lambda a, b: b)
#: It is 0 exactly where the first latent is, so COARSE depends on either of the two alone.
TWISTED = children(lambda a, b: a and 1 + (a + b) % 2)
COARSE = binary(*(F(1 + (a == 0), 3) for a, _ in TERNARY))


@pytest.mark.parametrize("order", list(permutations([FIRST, SECOND, TWISTED])))
def test_a_low_rank_item_spoils_every_latent_that_it_depends_on_alone(order):
    result = recovered(mixture(range(1, 10), *order[0], *order[1], *order[2], COARSE))
    assert result.verdict == "no-representation"
    assert "Assumption 1" in result.obstructions[-1]["reason"]


def test_a_spoiled_basis_is_no_rival():
    total = children(lambda a, b: (a + b) % 3)
    result = recovered(mixture(range(1, 10), *TWISTED, *FIRST, *SECOND, *total, COARSE))
    assert result.verdict == "identifiable" and len(result.graphs[0]["Y9"]) == 2


@pytest.mark.parametrize(("names", "latent"), [(["A1", "A2"], "AA1"), (["A1", "AA1"], "AAA1")])
def test_latents_are_not_named_like_items(names, latent):
    tensor = ei.Tensor([[3, 1], [1, 3]], names, normalize=True)
    for result in (recovered(tensor), ei.recover(tensor, method="paper")):
        assert result.graphs[0].latents == (latent,)


def test_a_wrong_number_of_states_is_not_blamed_on_noise():
    toy = ei.Tensor(ei.load_tensor("example:toy").to_numpy())
    ternary = mixture(range(1, 10), *FIRST, *SECOND)
    for tensor, states in ((toy, 3), (ternary, 2)):
        result = recovered(tensor, states=states)
        assert (result.verdict, result.looks_like) == ("no-representation", None)


def test_noise_is_named_when_the_number_of_states_is_given():
    cells = mixture(range(1, 10), *FIRST, *SECOND).to_numpy()
    counts = ei.Tensor(cells * 9973 // 1, normalize=True)
    assert recovered(counts, states=2).looks_like


def test_a_third_child_with_a_negative_entry_is_refuted():
    pure = binary("1/3", "2/3")
    result = recovered(mixture([1, 1], pure, pure, binary("-1/100", "1/2")))
    assert result.verdict == "no-representation"
    assert "Y3 would need a negative" in result.obstructions[0]["reason"]
