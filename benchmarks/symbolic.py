"""All of the paper's tests with every parameter symbolic, beside SymPy and Macaulay2."""

import json
import sys
from itertools import product

import peers
from harness import cpu, process, skipped, table

import exactident as ei

SECONDS = 60
ROWS = ["100", "010", "001", "100", "010", "001", "110"]
BINARY_FAMILIES = [
    *(
        (family, None)
        for family in ("table", "noisy-or", "leakless-noisy-or", "dina", "dino", "rbm")
    ),
    *product(("main-effect", "main-interaction", "all-effect"), ("identity", "logit", "probit")),
]

_SYMPY = """
import json, sys
from sympy import QQ
from sympy.polys.matrices import DomainMatrix
symbols, prior, tables, tests = json.load(sys.stdin)
ring = QQ[tuple(symbols)]
read = lambda text: eval(text, dict(zip(symbols, ring.gens)))
def stacked(items, start):
    rows = [start]
    for j in items:
        rows = [[a * read(b) for a, b in zip(row, own)] for row in rows for own in tables[j]]
    return DomainMatrix(rows, (len(rows), len(start)), ring)
for rows, cols in tests:
    matrix = stacked(rows, list(map(read, prior))) * stacked(cols, [ring.one] * 8).transpose()
    print(len(matrix.rref_den()[2]), flush=True)
"""


def proved(model):
    result = ei.certify(model, tests=True)
    assert ei.check(result).valid and all(t["lower"] == t["upper"] for t in result.tests)
    return [test["lower"] for test in result.tests]


def against_peers():
    graph = ei.Graph.from_rows(ROWS)
    ours, ranks = cpu(lambda: proved(ei.load(graph)))
    tests = peers.questions({"items": ROWS, "latents": graph.latents})
    prior = ["1-" + "-".join(f"n{i}" for i in range(1, 8)), *(f"n{i}" for i in range(1, 8))]
    on = [
        [
            f"x{j}a" + "".join(s for s, used in zip(a, row) if used == "1")
            for a in product("01", repeat=3)
        ]
        for j, row in enumerate(ROWS)
    ]
    tables = [[[f"1-{x}" for x in row], row] for row in on]
    symbols = prior[1:] + sorted({x for row in on for x in row})
    run = process(
        [sys.executable, "-c", _SYMPY], SECONDS, json.dumps([symbols, prior, tables, tests])
    )
    runs = {"SymPy DomainMatrix": (run, list(map(int, run.output.split())))}
    if peers.has("M2"):
        runs["Macaulay2"] = peers.macaulay2(prior, tables, tests, SECONDS, symbols)
    else:
        skipped("the peer M2 is not installed")
    lines = [("exactident, proved and checked", len(ranks), ours, 1.0)]
    for name, (run, found) in runs.items():
        assert run.status in (0, 124) and found == ranks[: len(found)], f"{name} disagrees"
        over = "more than " * (run.status != 0)
        lines.append(
            (name, len(found), f"{over}{run.seconds:.0f}", f"{over}{run.seconds / ours:,.0f}")
        )
    title = f"J = 7, K = 3, {len(symbols)} symbols, with a limit of {SECONDS} s"
    table(title, ("", "tests finished", "CPU s", "ratio"), lines)


def ecpe():
    lines = []
    for family, link in BINARY_FAMILIES:
        model = ei.load("example:ecpe", family=family, link=link)
        seconds, ranks = cpu(lambda: proved(model), 1)  # noqa: B023
        lines.append((family, link or "", len(ranks), seconds))
    table("The generic ECPE design", ("family", "link", "tests proved and checked", "CPU s"), lines)


def main():
    against_peers()
    ecpe()


if __name__ == "__main__":
    main()
