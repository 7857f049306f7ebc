"""Exact checks for the exercises. Each tests your answer by computing, and holds no solution."""

from fractions import Fraction
from itertools import combinations

import exactident as ei

PURE = ["1/4", "3/4"]


def binary(rows, chances, prior=None):
    """A binary model on a graph such as "10 10 11", from each item's P(Y=1 | its parents)."""
    graph = ei.Graph.from_rows(rows.split())
    size = 2 ** len(graph.latents)
    items = [
        {"name": name, "parents": parents, "table": [[f"1 - ({p})", f"{p}"] for p in row]}
        for (name, parents), row in zip(graph.items(), chances, strict=True)
    ]
    joint = prior or [Fraction(1, size)] * size
    return ei.Model(latents=graph.latents, prior={"joint": joint}, items=items)


def mystery():
    """A tensor of eight items. Reading this function spoils exercises 4 and 5."""
    rows = [f"{n:03b}" for n in (2, 5, 4, 1, 4, 2, 3, 1)]
    chances = [
        [Fraction(3 * i + j + 1, 20) for i in range(2 ** row.count("1"))]
        for j, row in enumerate(rows)
    ]
    return binary(" ".join(rows), chances, [Fraction(n, 36) for n in range(1, 9)]).tensor()


def rare_diseases():
    """Seven diseases of prevalence 1/1000, with two symptoms each, and one symptom of two."""
    diseases = [f"D{k}" for k in range(1, 8)]
    causes = [[name] for name in diseases * 2] + [diseases[:2]]
    symptom = {"family": "noisy-or", "leak": 0.1}
    return ei.Model(
        latents=diseases,
        prior={"marginals": {name: [0.999, 0.001] for name in diseases}},
        items=[
            {"name": f"S{j}", "parents": parents, "inhibit": [0.5] * len(parents), **symptom}
            for j, parents in enumerate(causes, 1)
        ],
    )


def damaged_certificate():
    """A certificate with one wrong value. Reading this function spoils exercise 6."""
    certificate = ei.rank("example:toy", rows=["Y1", "Y2"]).certificate
    certificate["evidence"]["upper"]["latents"] = ["A2"]
    return certificate


def _cell(answer):
    model = binary("1 1", [["1/10", "1/2"], ["1/5", "4/5"]], ["2/3", "1/3"])
    return Fraction(str(answer)) == model.tensor()[1, 1]


def _product(answer):
    return answer == ei.load("example:toy").conditional(["Y1", "Y2", "Y5"])


def _hidden_edge(answer):
    model = binary("10 11", [PURE, answer])
    table = model.conditional(["Y2"])
    return model.unfold(["Y1"]).rank() == 1 and table[:, :2] != table[:, 2:]


def _pure_pairs(answer):
    tensor = mystery()
    low = [pair for pair in combinations(tensor.items, 2) if tensor.unfold(pair).rank() <= 2]
    return set(map(frozenset, answer)) == set(map(frozenset, low))


def _siblings(answer):
    (graph,) = ei.recover(mystery()).graphs
    return set(answer) == {child for k in graph["Y2"] for child in graph.pure_children()[k]}


def _mended(answer):
    damaged = damaged_certificate()
    same = all(answer[key] == damaged[key] for key in damaged.keys() - {"evidence"})
    return same and ei.check(answer).valid


def _on_the_locus(answer):
    model = ei.load("example:toy").set(answer)
    return not ei.certify(model).failures and ei.rank(model, rows=["Y3", "Y5"]).upper == 3


def _misleading(answer):
    model = binary("10 10 01 01 11 11", [PURE] * 4 + list(answer))
    result, table = ei.certify(model), model.conditional(["Y5"])
    is_new = table[:, 1] != table[:, 2]  # AND, OR and XOR treat the two latents alike
    return is_new and result.verdict == "identifiable" and result.paper_algorithm_recovers is False


def _no_edge(answer):
    rows = [f"S{j}" for j in (1, 2, 4, 5, 6, 7, 15)]
    return answer == ei.rank(rare_diseases(), rows, [f"S{j}" for j in range(8, 15)]).lower


def _twin(answer):
    twin = binary("1 1", answer, ["3/4", "1/4"])
    return twin.tensor() == binary("1 1", [PURE, PURE]).tensor()


def _counterexample(answer):
    graph = answer if isinstance(answer, ei.Graph) else ei.Graph.from_rows(answer.split())
    has_children = all(sum(column) >= 3 for column in zip(*graph.rows()))
    result = ei.parameters(graph)
    is_full = result.dimension.lower == result.parameters
    return has_children and is_full and result.verdict == "not-identifiable"


def _fewest_items(answer):
    def verdict(items):
        return ei.parameters(ei.load(ei.Graph.from_rows(["1"] * items), states=4)).verdict

    return 1 < answer < 20 and (verdict(answer - 1), verdict(answer)) == (
        "not-identifiable",
        "identifiable",
    )


EXERCISES = dict(
    enumerate(
        [
            *(_cell, _product, _hidden_edge),
            *(_pure_pairs, _siblings, _mended),
            *(_on_the_locus, _misleading, _no_edge),
            *(_twin, _counterexample, _fewest_items),
        ],
        start=1,
    )
)


def verdict(number, answer):
    """Whether the answer is right, wrong or missing, or why it cannot be read."""
    if answer is ...:
        return "not answered yet"
    try:
        return "right" if EXERCISES[number](answer) else "wrong"
    except (ValueError, TypeError, KeyError, AttributeError, ZeroDivisionError) as error:
        return f"the answer is not of the form asked for ({error})"


def check(number, answer):
    """Say whether this is a right answer to the exercise."""
    print(f"Exercise {number}: {verdict(number, answer)}.")
