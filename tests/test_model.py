import math
import random
from fractions import Fraction
from itertools import product

import definitions
import pytest
import sympy
from checking import checked
from hypothesis import given
from hypothesis import strategies as st
from sampling import random_groups, random_model

import exactident as ei

seeds = st.integers(0, 2**32)


def model_with(item, **keys):
    top = {"latents": ["a", "b"], "prior": {"joint": ["1/8", "3/8", "1/4", "1/4"]}} | keys
    return ei.Model(top, items=[{"name": "y", "parents": ["a", "b"], **item}])


@given(seeds)
def test_the_tensor_is_the_sum_that_defines_it(seed):
    model = random_model(seed)
    rows, cols = random_groups(random.Random(seed), model.item_names)
    expected = definitions.unfolding(model.to_json(), rows, cols)
    assert model.tensor().unfold(rows, cols).tolist() == expected
    assert model.unfold(rows, cols).tolist() == expected
    prior = model.latent_table(model.latents, model.latents)
    assert (model.conditional(rows) @ prior @ model.conditional(cols).T).tolist() == expected


@given(seeds)
def test_the_canonical_object_reads_back(seed):
    model = random_model(seed, links=("identity", "logit", "probit"))
    assert ei.Model(model.to_json()).to_json() == model.to_json()


def test_the_last_variable_changes_fastest():
    model = model_with(
        {"parents": ["b", "a"], "table": [[1, 0], [0.9, 0.1], [0.8, 0.2], [0.7, 0.3]]}
    )
    assert model.conditional(["y"]).tolist()[1] == [Fraction(n, 10) for n in (0, 2, 1, 3)]
    assert model.latent_table(["a"], ["b"])[0, 1] == Fraction(3, 8)
    shuffled = {"profiles": {"10": "1/4", "00": "1/8", "11": "1/4", "01": "3/8"}}
    assert ei.Model(model.to_json(), prior=shuffled) == model


@pytest.mark.parametrize(
    ("item", "on"),
    [
        ({"family": "noisy-or", "leak": 0.1, "weights": [1, "log(2)"]}, 1 - 0.9 / math.e / 2),
        (
            {"family": "main-effect", "link": "logit", "effects": {"a": 1, "b": -3}},
            1 / (1 + math.e**2),
        ),
        ({"family": "all-effect", "link": "probit", "effects": {"b:a": -1}}, 0.158655253931457),
    ],
)
def test_links_give_the_probability_of_category_one(item, on):
    assert float(model_with(item).conditional(["y"])[1, 3]) == pytest.approx(on)


@given(seeds)
def test_an_rbm_is_its_energy_in_any_gauge(seed):
    chance = random.Random(seed)
    states, categories = (
        [chance.choice([2, 3]) for _ in "ab"],
        [chance.choice([2, 3]) for _ in "xyz"],
    )
    parents = [chance.sample([0, 1], chance.randint(0, 2)) for _ in categories]

    def numbers(size):
        return [chance.randint(1, 5) for _ in range(size)]

    def logs(values):
        return [logs(v) if isinstance(v, list) else f"log({v})" for v in values]

    c, b = list(map(numbers, states)), list(map(numbers, categories))
    w = [
        [[numbers(v) for _ in range(states[k])] for k in own] for own, v in zip(parents, categories)
    ]
    items = [
        {
            "name": f"Y{j + 1}",
            "parents": ["ab"[k] for k in own],
            "family": "rbm",
            "bias": logs(b[j]),
            "weights": logs(w[j]),
        }
        for j, own in enumerate(parents)
    ]
    model = ei.Model(
        latents=["a", "b"], states=states, latent_biases=dict(zip("ab", logs(c))), items=items
    )

    def weight(y, a):
        edges = (w[j][i][a[k]][y[j]] for j, own in enumerate(parents) for i, k in enumerate(own))
        return (
            math.prod(edges) * c[0][a[0]] * c[1][a[1]] * math.prod(b[j][v] for j, v in enumerate(y))
        )

    x, y, z = map(range, categories)
    cells = [
        [[sum(weight((i, j, k), a) for a in product(*map(range, states))) for k in z] for j in y]
        for i in x
    ]
    expected = ei.Tensor(cells, normalize=True)
    assert ei.Model(model.to_json()).tensor() == expected
    assert model.tensor(["Y3", "Y1"]) == expected.marginal(["Y3", "Y1"])
    assert checked(ei.rank(model, "Y1", "Y3")).upper == expected.unfold("Y1", "Y3").rank()


def test_symbols_are_ordinary_names_and_tie():
    model = model_with({"family": "dina", "guess": "E*I", "slip": sympy.Symbol("lambda") / 2})
    assert set(model.symbols) == {"E", "I", "lambda"}
    cell = model.set({"I": "E", "lambda": "E"}).tensor().to_sympy()[1]
    e = sympy.Symbol("E")
    assert sympy.expand(cell - (3 * e**2 + 1 - e / 2) / 4) == 0


def test_setting_symbols():
    generic = ei.load("example:toy", family="dina")
    tied = generic.set(Y1_guess="Y2_guess", Y2_guess="1/5")
    assert [item.get("guess") for item in tied.to_json()["items"][:3]] == ["1/5", "1/5", None]
    assert ei.load("example:toy", set={"x00": "t"}).symbols == ("t",)
    assert "x00" not in ei.load("example:toy", set={"x00": "x01"}, symbolic=True).symbols
    for values, words in (
        ({"Y1_gues": 0}, "did you mean 'Y1_guess'"),
        ({"Y1_guess": "Y2_guess", "Y2_guess": "Y1_guess"}, "circle"),
        ({"Y1_guess": 2}, "negative"),
    ):
        with pytest.raises(ei.InputError, match=words):
            generic.set(values)


def test_a_generic_item_never_shares_a_symbol_by_accident():
    items = [
        {"name": "Y", "parents": ["a"]},
        {"name": "Z", "parents": ["a"], "table": [["1-Y_0", "Y_0"], ["1-Y_1", "Y_1"]]},
    ]
    model = ei.Model(latents=["a"], prior={"generic": "joint"}, items=items)
    assert len(model.symbols) == 5
    checked(ei.certify(model))


@pytest.mark.parametrize(
    "guess", ["p - 7", "1000*p - 999*q", "(p - 3)^2 - q/5", "1/(p - 2)", "-p", "p - 1e-9*q - 5"]
)
def test_an_interior_point_is_found(guess):
    checked(ei.certify(model_with({"family": "dina", "guess": guess, "slip": "q"})))


def test_rounded_probabilities_need_normalize():
    keys = {
        "latents": ["a"],
        "states": 3,
        "prior": {"joint": [0.3333] * 3},
        "items": [{"name": "y", "parents": ["a"]}],
    }
    with pytest.raises(ei.InputError, match=r"sum to 0\.9999.*--normalize"):
        ei.Model(keys)
    result = ei.certify(ei.Model(keys, normalize=True))
    assert result.certificate["model"]["prior"] == {"joint": ["1/3"] * 3}
    assert "0.9999" in ei.check(result).statement


@pytest.mark.parametrize(
    ("item", "keys", "words"),
    [
        ({"parents": ["a", "c"]}, {}, "item 'y': unknown parent 'c'"),
        ({"tabel": []}, {}, "did you mean 'table'"),
        ({"guess": 0.1}, {}, "set family = 'dina' or 'dino'"),
        ({"table": [[0.5, 0.5]]}, {}, "has 1 entries but needs 4"),
        ({"table": [[0.5, 0.5]] * 3 + [[1]]}, {}, "table row 4 has 1"),
        ({"table": [[1.5, -0.5]] * 4}, {}, "-0.5 is negative"),
        ({"table": [["p", "q"]] * 4}, {}, "not 1 for all values"),
        ({"table": [["-p^2", "1+p^2"]] * 4}, {}, "found no values"),
        ({"family": "dina", "guess": 0.1}, {}, "'slip' is missing"),
        ({"family": "dina", "guess": "log(2)", "slip": 0}, {}, "log is legal only"),
        ({"family": "dina", "guess": True, "slip": 0}, {}, "expected a number"),
        ({"family": "dina"}, {"states": 3, "prior": {"generic": "joint"}}, "two states"),
        ({"family": "noisy-or", "weights": [1, -1]}, {}, "negative"),
        ({"family": "noisy-or", "weights": ["p*q", 1]}, {}, "not linear"),
        ({"family": "main-effect", "effects": {"a:b": 0.1}}, {}, "no such term"),
        ({"family": "all-effect", "effects": {"a": 0.6, "b": 0.6}}, {}, "states 11 is -0.2"),
        ({"family": "all-effect", "effects": {"a:b": 0, "b:a": 0}}, {}, "twice"),
        ({"family": "all-effect", "link": "logit", "intercept": "1e9"}, {}, "limit"),
        ({"family": "rbm"}, {}, "no separate prior"),
        ({}, {"format": "exactident-model/2"}, "upgrade"),
        ({}, {"prior": {"joint": [1], "generic": "joint"}}, "exactly one"),
        ({}, {"prior": {"profiles": {"2": 1}}}, "not a configuration"),
        ({}, {"states": 1}, "2 or more"),
    ],
)
def test_bad_models_are_refused(item, keys, words):
    with pytest.raises(ei.InputError, match=words):
        model_with(item, **keys)


def test_a_tensor_too_large_is_refused_but_its_marginals_are_not():
    model = ei.load("example:ecpe", family="dina")
    with pytest.raises(ei.LimitError, match="--keep"):
        model.tensor()
    assert sympy.expand(sum(model.tensor(["E1", "E2"]).to_numpy().flat)) == 1
