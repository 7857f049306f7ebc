"""One large rank beside FLINT's own, and building the tensor beside PARI/GP."""

import random

import peers
from flint import nmod_mat
from harness import cpu, planted, skipped, table

import exactident as ei


def large_rank():
    model = planted(10, 60, pure=0)
    rows = [item["name"] for item in model["items"][:30]]
    ours, result = cpu(lambda: ei.rank(ei.Model(model), rows))
    checking, verdict = cpu(lambda: ei.check(result), 1)
    assert result.lower == result.upper == 1024 and verdict.valid
    chance, prime = random.Random(0), 2**31 - 1
    entries = [chance.randrange(prime) for _ in range(2**20)]
    flint, rank = cpu(lambda: nmod_mat(1024, 1024, entries, prime).rank())
    assert rank == 1024
    runs = {
        "FLINT, one 1,024 x 1,024 matrix": flint,
        "exactident rank": ours,
        "exactident check": checking,
    }
    lines = [(name, seconds, seconds / flint) for name, seconds in runs.items()]
    table("A 30 / 30 split at J = 60, K = 10, with no pure child", ("", "CPU s", "ratio"), lines)


def tensor():
    if not peers.has("gp"):
        skipped("the peer gp is not installed")
        return
    model = planted(5, 20)
    ours, built = cpu(lambda: ei.Model(model).tensor())
    runs = [peers.pari(model, peers.questions(model)[:1]) for _ in range(3)]
    assert runs[0][2] == [ei.rank(built, ["Y1", "Y2"]).upper]
    pari = min(run[1] for run in runs)
    lines = [("exactident", ours, 1.0), ("PARI/GP", pari, pari / ours)]
    table("Building the tensor at J = 20, K = 5", ("", "CPU s", "ratio"), lines)


def main():
    large_rank()
    tensor()


if __name__ == "__main__":
    main()
