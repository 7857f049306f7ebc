"""The paper's tests as a competent user of each other system would run them.

Each peer takes a binary table model from `harness.planted`, and returns the ranks of the tests in
the order of `questions`.
"""

import shutil
from fractions import Fraction
from itertools import combinations, product
from math import lcm

import numpy as np
from flint import fmpz_mat
from harness import process


def questions(model):
    """(rows, columns) of each test of Propositions 1 and 2, as item positions."""
    size, latents = len(model["items"]), len(model["latents"])
    pairs = [
        (list(p), [j for j in range(size) if j not in p]) for p in combinations(range(size), 2)
    ]
    return pairs + [
        ([*(i for i in range(latents) if i != k), j], list(range(latents, 2 * latents)))
        for j in range(2 * latents, size)
        for k in range(latents)
    ]


def integers(model):
    """The prior, and each item's 2 x 2^K table, scaled to integers."""

    def scaled(texts):
        values = [Fraction(text) for text in texts]
        scale = lcm(*(value.denominator for value in values))
        return [int(value * scale) for value in values]

    latents, tables = model["latents"], []
    for item in model["items"]:
        flat = scaled(text for row in item["table"] for text in row)
        rows = [
            int("".join(a[latents.index(k)] for k in item["parents"]), 2)
            for a in product("01", repeat=len(latents))
        ]
        tables.append([[flat[2 * row + v] for row in rows] for v in (0, 1)])
    return scaled(model["prior"]["joint"]), tables


def gram(model):
    """python-flint with no tensor: the rank of W_R diag(prior) W_C."""
    prior, tables = integers(model)
    grams = [(t := np.array(table, dtype=object)).T @ t for table in tables]

    def joint(items):
        return np.prod([grams[j] for j in items], axis=0)

    return [
        (fmpz_mat((joint(rows) * prior).tolist()) * fmpz_mat(joint(cols).tolist())).rank()
        for rows, cols in questions(model)
    ]


def _dense(model, rank):
    prior, tables = integers(model)
    size = len(tables)

    def stack(part, start):
        for table in part:
            start = (start[:, None, :] * np.array(table, dtype=object)).reshape(-1, len(prior))
        return start

    left = stack(tables[: size // 2], np.array([prior], dtype=object))
    right = stack(tables[size // 2 :], np.ones((1, len(prior)), dtype=object))
    cells = (fmpz_mat(left.tolist()) * fmpz_mat(right.T.tolist())).entries()
    tensor = np.array(cells, dtype=object).reshape([2] * size)
    ranks = []
    for rows, cols in questions(model):
        rest = [j for j in range(size) if j not in rows + cols]
        matrix = tensor.transpose(rows + cols + rest).reshape(2 ** len(rows), 2 ** len(cols), -1)
        ranks.append(rank((matrix.sum(axis=2) if rest else matrix[:, :, 0]).tolist()))
    return ranks


def dense_flint(model):
    return _dense(model, lambda rows: fmpz_mat(rows).rank())


def dense_sympy(model):
    from sympy import ZZ
    from sympy.polys.matrices import DomainMatrix

    return _dense(model, lambda rows: DomainMatrix(rows, (len(rows), len(rows[0])), ZZ).rank())


def has(program):
    return shutil.which(program) is not None


_PARI = """
khatri(A, B) = matconcat(vector(#A[,1], i, B * matdiagonal(A[i,]))~);
stacked(list, start) = my(M = start); for(j = 1, #list, M = khatri(M, list[j])); M;
offsets(S) = my(v = [0]); foreach(S, j, v = concat([[x, x + 2^(J - j)] | x <- v])); v;
J = #P; half = J \\ 2;
T = stacked(P[1..half], Mat(nu)) * stacked(P[half+1..J], matrix(1, #nu, i, j, 1))~;
T = concat(vector(2^half, i, T[i,]));
print("tensor ", getabstime());
test(R, C) = {
  my(r = offsets(R), c = offsets(C), s = offsets(setminus([1..J], Set(concat(R, C)))), M);
  M = if(#s == 1, matconcat([vecextract(T, [x + y + 1 | y <- c])~ | x <- r]),
      matrix(#r, #c, i, j, my(b = r[i] + c[j] + 1); sum(n = 1, #s, T[b + s[n]])));
  matrank(M);
}
foreach(tests, t, print("rank ", test(t[1], t[2])));
"""


def pari(model, tests=None):
    """PARI/GP on the dense tensor: CPU seconds in all and for the tensor, the ranks, the run."""
    prior, tables = integers(model)
    tests = questions(model) if tests is None else tests
    matrices = ", ".join(f"[{str(a)[1:-1]}; {str(b)[1:-1]}]" for a, b in tables)
    numbered = [[[j + 1 for j in side] for side in test] for test in tests]
    script = f"nu = {prior}; P = [{matrices}]; tests = {numbered};{_PARI}"
    run = process(["gp", "-q", "-f", "-s", "3G", "-D", "nbthreads=1"], stdin=script)
    lines = [line.split() for line in run.output.splitlines()]
    building = next(int(line[1]) for line in lines if line[0] == "tensor") / 1000
    return run.seconds, building, [int(line[1]) for line in lines if line[0] == "rank"], run


_MACAULAY2 = """
stacked = (S, start) -> sub(matrix fold(
    (rows, j) -> flatten table(rows, P#j, (a, b) -> apply(a, b, times)), {start}, S), F);
ones = apply(nu, x -> 1);
"""
_DENSE = """
J = #P;
T = flatten entries(stacked(toList(0..<J//2), nu) * transpose stacked(toList(J//2..<J), ones));
offsets = S -> fold((v, j) -> flatten apply(v, x -> {x, x + 2^(J-1-j)}), {0}, S);
unfolding = (R, C) -> (
    rest := offsets select(toList(0..<J), j -> not member(j, R | C));
    QQ ** matrix table(offsets R, offsets C,
        if #rest == 1 then (x, y) -> T#(x+y) else (x, y) -> sum(rest, z -> T#(x+y+z))));
"""
_FACTORED = "unfolding = (R, C) -> stacked(R, nu) * transpose stacked(C, ones);"


def macaulay2(prior, tables, tests, timeout, symbols=()):
    """Macaulay2's run and its ranks: on the dense tensor, or with symbols on P_R diag(nu) P_C^T."""

    def braces(value):
        is_list = isinstance(value, list | tuple)
        return "{" + ", ".join(map(braces, value)) + "}" if is_list else str(value)

    ring = f"QQ[{', '.join(symbols)}]" if symbols else "ZZ"
    script = (
        f"F = {ring}; nu = {braces(prior)}; P = {braces(tables)};{_MACAULAY2}"
        f"{_FACTORED if symbols else _DENSE}\n"
        f'for t in {braces(tests)} do print("rank " | toString rank unfolding(t#0, t#1));\n'
    )
    run = process(["M2", "--script", "/dev/stdin"], timeout, script)
    lines = run.output.splitlines()
    return run, [int(line.split()[1]) for line in lines if line.startswith("rank")]
