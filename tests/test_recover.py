"""The sound method, against planted models and against the definitions."""

import json
import random
from collections import Counter
from fractions import Fraction
from itertools import combinations, permutations, product

import numpy as np
import pytest
import sampling
import sympy
from checking import checked
from flint import fmpq, fmpq_mat, fmpz_mat

import exactident as ei
from exactident import limits
from exactident.algebra.nonnegative import factorize
from exactident.algebra.rational import pivots
from exactident.identify.recovery import pairs

F = Fraction


def tensor_of(weights, *shape):
    shape = shape or [2] * (len(weights).bit_length() - 1)
    return ei.Tensor(np.array(weights, dtype=object).reshape(shape), normalize=True)


def mixture(prior, *tables):
    """The tensor of items with a row per class. Entries may be negative or irrational."""
    terms = []
    for place, weight in enumerate(prior):
        term = np.array(weight, dtype=object)
        for table in tables:
            term = np.multiply.outer(term, np.array(table[place], dtype=object))
        terms.append(term)
    return ei.Tensor(np.frompyfunc(sympy.expand, 1, 1)(sum(terms)), normalize=True)


def binary(*chances):
    return [[1 - p, p] for p in (F(p) if isinstance(p, str) else p for p in chances)]


def recovered(tensor, **options):
    """The checked result. Each of its models is canonical, and gives the tensor."""
    result = checked(ei.recover(tensor, **options), tensor)
    for graph, given, exact in zip(result.graphs, result.models, result.algebraic, strict=True):
        assert (given is None) != (exact is None)
        if given is not None and min(tensor.shape) > 1:
            model = ei.Model(given)
            assert model.to_json() == given and model.graph == graph
            assert model.tensor() == tensor and meets_hypotheses(model)
    assert str(result).startswith(result.verdict)
    return result


def columns(model, item):
    """An item's distribution at each configuration of all the latents."""
    return {
        a: tuple(item.distribution(tuple(a[k] for k in item.parents)))
        for a in product(*map(range, model.states))
    }


def rank(rows):
    return len(pivots(np.array(list(rows), dtype=object)))


def meets_hypotheses(model):
    if len(set(model.states)) > 1 or not model.has_positive_prior:
        return False
    for item in model.items:
        table = columns(model, item)
        if len(item.parents) == 1 and rank(set(table.values())) < model.states[0]:
            return False
        for k in item.parents:
            if all(row == table[(*a[:k], 0, *a[k + 1 :])] for a, row in table.items()):
                return False
    return all(len(children) > 1 for children in model.graph.pure_children().values())


def planted(seed, degenerate=False):
    """A model that meets the hypotheses, with its items shuffled."""
    chance = random.Random(seed)
    states = chance.choice([2, 2, 3])
    size = chance.choice([1, 2, 2, 3, 3, 4] if states == 2 else [1, 2, 2, 2])
    states, size = {0: (3, 3), 1: (3, 4)}.get(seed % 100, (states, size))
    size = min(size, 2) if degenerate else size
    latents = [f"A{k + 1}" for k in range(size)]
    categories = (2, 2, 2, 3) if states == 2 else (3, 3, 4) if size < 3 else (3,)
    while True:
        rows = [[k] for k in latents * 2]
        for _ in range(chance.randint(0, 3 if states**size < 9 else 1)):
            row = chance.sample(
                latents, chance.randint(0, size) if degenerate else chance.randint(1, size)
            )
            rows += [row] * chance.choice([1, 1, 2])
        items = [
            sampling.item(
                chance, "", row, [states] * len(row), degenerate and j >= 2 * size, categories
            )
            for j, row in enumerate(rows)
        ]
        if degenerate and len(items) > 2 * size:
            items.append(items[-1])
        chance.shuffle(items)
        model = ei.Model(
            latents=latents,
            states=states,
            prior=sampling.prior(chance, latents, [states] * size, degenerate),
            items=[item | {"name": f"Y{j + 1}"} for j, item in enumerate(items)],
        )
        if meets_hypotheses(model):
            return model


def parameters(model):
    """The prior and every table, as a set of states that no relabelling changes."""
    tables = [columns(model, item) for item in model.items]
    prior = model.latent_table(model.latents, []).tolist()
    return {(*weight, *(table[a] for table in tables)) for a, weight in zip(tables[0], prior)}


def test_planted_models_come_back_and_certify_agrees():
    seen = Counter()
    for seed in range(200):
        model = planted(seed, degenerate=seed % 4 == 3)
        tensor, states = model.tensor(), model.states[0]
        result = checked(ei.recover(tensor, states=states if seed % 2 else None), tensor)
        if result.verdict == "undecided":
            assert states > 2 and max(tensor.shape) > states, seed
            continue
        proof = ei.certify(model)
        assert result.verdict == proof.verdict, seed
        assert len(result.graphs) == len(proof.graphs)
        assert all(any(map(graph.is_equivalent, proof.graphs)) for graph in result.graphs)
        (place,) = [i for i, graph in enumerate(result.graphs) if model.graph.is_equivalent(graph)]
        found = ei.Model(result.models[place])
        assert found.tensor() == tensor
        assert not result.unique[place] or parameters(found) == parameters(model), seed
        seen[len(model.latents), states, result.unique[place]] += 1
    assert {key[:2] for key in seen} == set(product((1, 2, 3, 4), (2, 3)))
    assert sum(number for key, number in seen.items() if key[2]) > 100
    assert seen[1, 2, False] and seen[2, 2, False] and seen[2, 3, False] and seen.total() > 195


def test_a_boltzmann_machine_with_rational_weights_comes_back():
    model = ei.load([[1, 0], [0, 1], [1, 1], [1, 0], [0, 1]], family="rbm")
    model = model.set({name: f"log({n + 2})" for n, name in enumerate(model.symbols)})
    assert model.graph.is_equivalent(*recovered(model.tensor()).graphs)


def test_any_model_gets_a_checked_verdict():
    verdicts = Counter()
    for seed in range(200):
        model = sampling.random_model(seed)
        result = recovered(model.tensor())
        verdicts[result.verdict] += 1
        if meets_hypotheses(model):
            assert any(map(model.graph.is_equivalent, result.graphs))
    assert min(verdicts["identifiable"], verdicts["no-representation"]) > 30
    assert not verdicts["undecided"]


def test_three_binary_items_against_the_covariance_criterion():
    """In a mixture of two classes, two items' covariance given the third has the sign of the
    product of their slopes. Where no covariance is zero, that is also enough."""
    chance, verdicts = random.Random(1), Counter()
    for _ in range(120):
        cells = np.array([chance.randint(1, 12) + 9 * (n % 7 == 0) for n in range(8)]).reshape(
            2, 2, 2
        )
        minors = [
            s[0, 0] * s[1, 1] - s[0, 1] * s[1, 0]
            for axis in range(3)
            for s in np.moveaxis(cells, axis, 0)
        ]
        if all(minors):
            signs = np.sign(minors).reshape(3, 2)
            fits = all(signs[:, 0] == signs[:, 1]) and signs[:, 0].prod() > 0
            verdict = recovered(tensor_of(cells.ravel().tolist())).verdict
            assert verdict == ("identifiable" if fits else "no-representation")
            verdicts[verdict] += 1
    assert min(verdicts.values()) > 20


def test_repeated_dina_has_two_latents():
    (graph,) = recovered(ei.load_tensor("example:repeated-dina")).graphs
    assert graph.rows() == [(1, 0), (1, 0), (0, 1), (0, 1), (1, 1), (1, 1)]


def test_xor_has_three_graphs():
    result = recovered(ei.load_tensor("example:xor"))
    assert result.verdict == "ambiguous" and result.states == [2, 2, 2]
    for rows in ("10 10 01 01 11 11", "10 10 11 11 01 01", "11 11 10 10 01 01"):
        assert any(map(ei.Graph.from_rows(rows.split()).is_equivalent, result.graphs))


def test_seven_parities_of_three_latents_give_every_basis():
    functions = [c for n in (1, 2, 3) for c in combinations(range(3), n)]
    every = list(product((0, 1), repeat=3))
    tables = [binary(*(F(1 + sum(a[k] for k in f) % 2, 3) for a in every)) for f in functions]
    items = [
        {"name": f"Y{j}", "parents": ["a", "b", "c"], "table": table}
        for j, table in enumerate(tables * 2)
    ]
    model = ei.Model(latents=["a", "b", "c"], prior={"joint": ["1/8"] * 8}, items=items)
    result = checked(ei.recover(model), model)
    assert len(result.graphs) == 7 * 6 * 4 // 6 and "all 28 graphs" in str(result)


def test_one_tensor_fits_two_numbers_of_states():
    """Pairs of binary latents are latents with four states."""
    every = list(product((0, 1), repeat=2))
    wide = [[F(1 + 4 * (a == b), 8) for b in every] for a in every]
    pure = [binary(*(F(1 + a[k], 3) for a in every)) for k in (0, 0, 1, 1)]
    tensor = mixture([1, 2, 3, 4], wide, wide, *pure)
    result = recovered(tensor)
    assert (result.verdict, result.states) == ("identifiable", [2])  # pure[0] breaks Assumption 1
    assert "Assumption 1" in result.obstructions[0]["reason"]
    tables = [[[F(1 + 4 * (a[k] == v), 6) for v in (0, 1)] for a in every] for k in (0, 0, 1, 1)]
    assert recovered(mixture([1, 2, 3, 4], *tables), states=4).verdict == "no-representation"
    every = list(product((0, 1), repeat=4))
    halves = [[wide[2 * a[k] + a[k + 1]] for a in every] for k in (0, 0, 2, 2)]
    across = [
        binary(*(F(1 + (a[k] ^ a[m]), 3) for a in every)) for k, m in ((0, 2), (1, 3), (0, 3))
    ]
    across.append(binary(*(F(1 + (a[0] ^ a[1] ^ a[2]), 3) for a in every)))
    names = [f"A{k}" for k in range(4)]
    items = [
        {"name": f"Y{j}", "parents": names, "table": t} for j, t in enumerate(halves + across * 2)
    ]
    model = ei.Model(latents=names, prior={"joint": ["1/16"] * 16}, items=items)
    result = checked(ei.recover(model), model)
    assert (result.verdict, result.states) == ("ambiguous", [2, 4])
    assert [len(graph.latents) for graph in result.graphs] == [4, 2]


def algebraic_tensor(model):
    """The tensor of a model object whose numbers are algebraic, to 40 digits."""

    def numbers(texts):
        return np.array([sympy.sympify(text).evalf(40) for text in texts])

    total = 0
    every = product(range(model["states"]), repeat=len(model["latents"]))
    for a, weight in zip(every, numbers(model["prior"]["joint"])):
        term, state = np.array(weight), dict(zip(model["latents"], a))
        for item in model["items"]:
            row = sum(state[k] * model["states"] ** i for i, k in enumerate(item["parents"][::-1]))
            term = np.multiply.outer(term, own := numbers(item["table"][row]))
            assert min(own) > -1e-30
        total += term
    return total


ROOT = sympy.sqrt(2)
HALF = sympy.Rational(1, 2)


def signed(root, signs, size=4):
    return binary(*(HALF + sign * root / size for sign in signs))


def cubic():
    """Three classes at the roots of x^3 - 3x + 1, whose sums of powers are rational."""
    companion = sympy.Matrix([[0, 0, -1], [1, 0, 3], [0, 1, 0]])
    one = sympy.eye(3)
    row = [3 * one + companion, one + companion**2, 12 * one - companion - companion**2]
    cells = [(a * b * c).trace() for a, b, c in product(row, repeat=3)]
    return tensor_of(list(map(int, cells)), 3, 3, 3)


def irrational_tensors():
    first, second = [1, 1, -1, -1], [1, -1, 1, -1]
    both = [a * b for a, b in zip(first, second)]
    root3 = sympy.sqrt(3)
    left, right = signed(ROOT, first), signed(root3, second)
    prior = [8 + a * ROOT + b * root3 + a * b * ROOT * root3 for a, b in zip(first, second)]
    wide = binary(*(HALF + a * ROOT / 8 + b * root3 / 8 for a, b in zip(first, second)))
    yield "identifiable", mixture(prior, left, left, right, right, wide)
    parity = signed(ROOT * root3, both, 8)
    yield "ambiguous", mixture(prior, left, parity, left, right, right, parity)
    # Conjugate points differ here: this probability is zero at one of them, and not at another.
    same, touching = signed(ROOT, second), binary(*(F(1 + sign, 4) for sign in both))
    yield "identifiable", mixture([1] * 4, left, left, same, same, touching)
    yield "identifiable", cubic()
    table = [[F(1, 2), F(1, 8), F(3, 8)]]
    table += [[F(1, 8), F(1, 4) + s * ROOT / 8, F(5, 8) - s * ROOT / 8] for s in (1, -1)]
    yield "identifiable", mixture([2, 1, 1], table, table, table)


@pytest.mark.parametrize(("verdict", "tensor"), list(irrational_tensors()))
def test_irrational_parameters_reproduce_the_cells(verdict, tensor):
    result = recovered(tensor)
    assert result.verdict == verdict and not any(result.models) and all(result.unique)
    for model in result.algebraic:
        assert abs(algebraic_tensor(model) - tensor.to_numpy()).max() < 1e-35


def test_the_smallest_irrational_tensor():
    result = recovered(tensor_of([5, 1, 1, 1, 1, 1, 1, 5]))
    assert result.models == [None] and result.graphs[0].rows() == [(1,)] * 3
    low, high = "1/2 - sqrt(2)/4", "1/2 + sqrt(2)/4"
    assert all(i["table"] == [[high, low], [low, high]] for i in result.algebraic[0]["items"])
    assert "1/2 - √2/4,  1/2 + √2/4" in str(result)


def test_an_operator_on_which_flints_minimal_polynomial_is_wrong():
    entry = fmpq(11334171512369675498, 608209347300744354165)
    assert pairs._annihilator(fmpq_mat([[entry, 0], [entry, 0]])).coeffs() == [0, -entry, 1]


def test_many_irrational_latents():
    parts = [np.array([n, 1, 1, 1, 1, 1, 1, n], dtype=object) for n in (3, 5, 7, 9)]
    cells = parts[0]
    for part in parts[1:]:
        cells = np.kron(cells, part)
    (graph,) = recovered(tensor_of(cells.tolist())).graphs
    assert len(graph.latents) == 4


PURE = binary("1/3", "2/3")
FIRST, SECOND = binary("1/3", "1/3", "2/3", "2/3"), binary("1/3", "2/3", "1/3", "2/3")
FOUR = FIRST, FIRST, SECOND, SECOND


def obstructed():
    """Tensors without a representation, with words of the reason."""
    yield "complex numbers", tensor_of([1, 3, 3, 3, 3, 3, 3, 1])
    yield "too few eigenvectors", tensor_of([0, 1, 1, 0, 1, 0, 0, 0])
    yield "joint table has rank 1", tensor_of([2, 1, 1, 2, 1, 2, 2, 1])
    yield "states would have a negative", mixture([9, -1], *[binary("1/2", "3/5")] * 3)
    yield "tables would need a negative", mixture([1, 1], binary("1/2", "21/20"), PURE, PURE)
    yield "Y3 would need a negative", mixture([1, 1], PURE, PURE, binary("1/2", "21/20"))
    yield "Y5 would need a negative", mixture([1] * 4, *FOUR, binary("1/2", "1/3", "1/4", "21/20"))
    yield "negative joint probability", mixture([9, 9, 9, -1], *FOUR)
    yield "has probability zero", mixture([1, 1, 1, 0], *FOUR)
    wide = [
        binary(*(F(n, 9) for n in ns))
        for ns in ((1, 2, 3, 5, 7, 1, 2, 2), (1, 4, 2, 8, 5, 7, 3, 1))
    ]
    yield "still depends", mixture([1] * 8, *(table * 2 for table in FOUR), *wide)
    yield (
        "no common eigenvectors",
        tensor_of([(n * n * n + n // 4) % 11 + 1 for n in range(27)], 3, 3, 3),
    )
    three = [[F(1 + 3 * (a == v), 6) for v in range(3)] for a in range(3)]
    yield "Assumption 1", mixture([1, 2, 3], three, three, binary("1/2", "1/3", "1/4"))
    yield "higher rank", tensor_of([3, 14, 15, 92, 65, 35, 89, 79, 32, 38, 46, 26, 43, 38, 32, 79])
    tilted = binary(*(HALF + s * ROOT / 5 + t * ROOT / 5 for s, t in product((1, -1), repeat=2)))
    left, right = signed(ROOT, [1, 1, -1, -1], 8), signed(ROOT, [1, -1, 1, -1], 8)
    yield "Y5 would need a negative", mixture([1] * 4, left, left, right, right, tilted)


@pytest.mark.parametrize(("words", "tensor"), list(obstructed()))
def test_each_obstruction_is_named(words, tensor):
    result = recovered(tensor)
    assert result.verdict == "no-representation" and result.graphs == []
    assert any(words in entry["reason"] for entry in result.obstructions), result.obstructions


def test_a_change_in_the_thirtieth_digit_is_noticed():
    model = next(m for m in map(planted, range(200)) if m.tensor().shape == (2,) * 8)
    assert recovered(model.tensor()).verdict == "identifiable"
    chance = random.Random(0)
    for _ in range(20):
        cells = model.tensor().to_numpy()
        up, down = chance.sample(range(256), 2)
        cells.flat[up] += F(1, 10**30)
        cells.flat[down] -= F(1, 10**30)
        result = recovered(ei.Tensor(cells))
        assert result.verdict == "no-representation" and result.looks_like is None


def test_independent_items_have_no_latent():
    tensor = mixture([1], binary("1/3"), [[F(1, 2), 0, F(1, 2)]], [[1]])
    for states in (None, 3):
        result = recovered(tensor, states=states)
        assert (result.verdict, result.states) == ("identifiable", [states])
        assert result.graphs[0].latents == () and ei.Model(result.models[0]).latents == ()
    assert recovered(tensor_of([1, 2])).graphs == [{"Y1": []}]


def test_empty_categories_and_deterministic_items():
    gapped = [[F(1, 4), 0, F(3, 4)], [F(1, 2), 0, F(1, 2)]]
    result = recovered(mixture([1, 2], gapped, [[1], [1]], PURE, binary("0", "1")))
    assert result.graphs[0].rows() == [(1,), (0,), (1,), (1,)]
    copies = np.zeros([2] * 12, dtype=object)
    for a, b, c in product((0, 1), repeat=3):
        copies[a, a, b, b, c, c, a, b, c, a & b, b | c, a & c] = 1 + a + 2 * b * c
    assert len(recovered(ei.Tensor(copies, normalize=True)).graphs[0].latents) == 3


def test_uniqueness_of_two_items():
    assert recovered(tensor_of([3, 1, 1, 3])).unique == [False]
    assert recovered(tensor_of([3, 0, 1, 3])).unique == [False]
    assert recovered(tensor_of([1, 0, 0, 2])).unique == [True]
    assert recovered(tensor_of([0, 1, 1, 1, 0, 1, 1, 1, 0], 3, 3)).unique == [None]


def test_a_square_has_no_triangle_and_stays_undecided():
    result = recovered(tensor_of([1, 1, 0, 0, 0, 1, 1, 0, 0, 0, 1, 1, 1, 0, 0, 1], 4, 4))
    assert (result.verdict, result.complete) == ("undecided", False)
    assert "stays open" in str(result)


def test_planted_factorisations_of_rank_three_are_found():
    chance = random.Random(0)
    for _ in range(40):
        left, right = (
            np.array([chance.randint(0, 4) for _ in range(3 * n)], dtype=object).reshape(n, 3)
            for n in (chance.randint(4, 5), chance.randint(4, 5))
        )
        matrix = left @ right.T
        found = factorize(matrix)
        assert (found[0] @ found[1] == matrix).all() and min(min(m.flat) for m in found) >= 0
        assert found[0].shape[1] == fmpz_mat(matrix.tolist()).rank()


def test_a_wrong_number_of_states_is_refuted():
    result = recovered(ei.load_tensor("example:toy"), states=3)
    assert (
        result.verdict == "no-representation" and "no two items" in result.obstructions[0]["reason"]
    )
    for states in (1, 2.0, True, 65):
        with pytest.raises(ei.InputError):
            ei.recover("example:toy", states=states)


def test_counts_and_rounding_are_named_as_the_cause():
    cells = ei.load_tensor("example:toy").to_numpy()
    counts = np.random.default_rng(0).multinomial(997, cells.astype(float).ravel())
    result = recovered(tensor_of(counts.tolist()))
    assert result.looks_like == "counts" and "population tensor" in " ".join(str(result).split())
    assert (
        recovered(ei.Tensor(cells.astype(float).round(3), normalize=True)).looks_like == "rounded"
    )
    lonely = ei.load_tensor("example:toy").marginal(["Y1", "Y3", "Y4", "Y5"])
    assert recovered(lonely).looks_like is None


def test_running_out_of_work_is_undecided(monkeypatch):
    monkeypatch.setattr(limits, "RECOVERY_WORK", 200)
    result = recovered(ei.load_tensor("example:toy"))
    assert result.verdict == "undecided" and "limit" in result.obstructions[0]["reason"]


def test_the_scale_of_the_weights_and_the_order_of_the_items_are_no_matter():
    tensor = ei.load_tensor("example:toy")
    scaled = ei.Tensor(tensor.weights * 21, normalize=True)
    assert json.dumps(ei.recover(scaled).certificate) == json.dumps(ei.recover(tensor).certificate)
    for order in list(permutations(tensor.items))[::17]:
        assert ei.load("example:toy").graph.is_equivalent(*recovered(tensor.marginal(order)).graphs)


def test_arrays_are_read_and_symbols_refused():
    cells = ei.load_tensor("example:toy")
    assert ei.recover(cells.to_sympy()) == ei.recover(cells.to_numpy()) == ei.recover(cells)
    with pytest.raises(ei.InputError, match="rational"):
        ei.recover(ei.load("example:toy", symbolic=True))
