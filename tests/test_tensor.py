"""The tensor class, and ranks from its cells."""

import hashlib
import random
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
import sampling
import sympy
from checking import checked

import exactident as ei
from exactident.identify.recovery.cells import Cells
from exactident.limits import Budget


def test_a_marginal_is_the_sum_that_defines_it():
    for seed in range(30):
        tensor, chance = sampling.random_model(seed).tensor(), random.Random(seed)
        axes = chance.sample(range(len(tensor.shape)), chance.randint(1, len(tensor.shape)))
        marginal = tensor.marginal([tensor.items[j] for j in axes])
        expected = np.zeros(marginal.shape, dtype=object)
        for cell in product(*map(range, tensor.shape)):
            expected[tuple(cell[j] for j in axes)] += tensor[cell]
        assert marginal.tolist() == expected.tolist()


def test_arrays_of_every_kind_give_one_tensor():
    cells = [[Fraction(1, 10), Fraction(2, 10)], [Fraction(3, 10), Fraction(4, 10)]]
    others = [
        np.array([[0.1, 0.2], [0.3, 0.4]]),
        np.array([[0.1, 0.2], [0.3, 0.4]], dtype=np.float32),
        sympy.Array(cells),
        sympy.Matrix(cells),
        [["1/10", "0.2"], ["3e-1", "2/5"]],
    ]
    assert all(ei.Tensor(other) == ei.Tensor(cells) for other in others)
    assert ei.Tensor(np.array([[1, 2], [3, 4]]), normalize=True).digest == ei.Tensor(cells).digest


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        ([[1, 0], [0]], "one length at each depth|cell"),
        ([["1/2", "1/4"]], "sum to 0.75|sum to 3/4"),
        ([[2, -1]], r"cell \(0, 1\)"),
        (["p", "1-p"], "not a rational"),
        ([float("nan"), 1], "cell"),
        ([], "nested lists"),
    ],
)
def test_bad_cells_are_refused(cells, words):
    with pytest.raises(ei.InputError, match=words):
        ei.Tensor(cells)


def test_the_digest_follows_its_definition():
    tensor = ei.Tensor([[2, 4], [32, 0]], ["a", "b"], normalize=True)
    assert tensor.digest == hashlib.sha256(b'[["a", "b"], [2, 2]]1,2,10,0,').hexdigest()


def test_ranks_from_cells_agree_with_exact_elimination():
    for seed in range(60):
        tensor, chance = sampling.random_model(seed).tensor(), random.Random(seed)
        rows, cols = sampling.random_groups(chance, tensor.items)
        expected = sympy.Matrix(tensor.unfold(rows, cols).tolist()).to_DM().rank()
        result = checked(ei.rank(tensor, rows, cols), tensor)
        assert result.lower == result.upper == expected


def test_a_rank_that_hides_in_one_cell_is_found():
    """A sample of columns misses it, so the pass over all of them must not."""
    for filler, place in product((0, 2**63 + 1), (5, 2**11 + 1234, 2**12 - 1)):
        weights = np.full(2**12, filler, dtype=object)
        weights[place] += 1
        weights[2**10] += 3 * (not filler)
        tensor = ei.Tensor(weights.reshape([2] * 12), normalize=True)
        minor = Cells(tensor, Budget(10**9, "operations")).largest([0, 1], 4)
        assert len(minor) == 2
        for rows in (tensor.items[:2], tensor.items[2:]):
            result = checked(ei.rank(tensor, rows), tensor)
            assert result.lower == result.upper == 2


def test_a_lopsided_unfolding_has_its_exact_rank_from_either_side():
    tensor = planted_tensor()
    for pair, expected in ((["Y1", "Y2"], 2), (["Y1", "Y3"], 4)):
        others = [name for name in tensor.items if name not in pair]
        for rows in (pair, others):
            result = checked(ei.rank(tensor, rows), tensor)
            assert result.lower == result.upper == expected


def planted_tensor():
    chance, rows = random.Random(0), [["a"], ["a"], ["b"], ["b"], *[["a", "b"]] * 5]
    items = [
        {"name": f"Y{j}", "parents": own, "table": sampling.table(chance, 2 ** len(own), 2, False)}
        for j, own in enumerate(rows, 1)
    ]
    return ei.Model(latents=["a", "b"], prior={"joint": ["1/4"] * 4}, items=items).tensor()
