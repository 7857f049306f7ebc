"""`parameters` on twelve real designs, and its Jacobian beside one with a row for each cell."""

import json
import tempfile
from itertools import product
from pathlib import Path

from flint import fmpq, fmpq_mat
from harness import DATA, EXACTIDENT, cpu, planted, process, skipped, table

import exactident as ei


def real_designs():
    paths = sorted((DATA / "designs").glob("*.csv"))
    if not paths:
        return skipped("the real designs are absent")
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        proof = Path(folder) / "proof.json"
        for family, path in product(("dina", "all-effect"), paths):
            options = ["--family", family, "--json", "--certificate", proof]
            proving = process([*EXACTIDENT, "parameters", path, *options], timeout=600)
            checking = process([*EXACTIDENT, "check", proof], timeout=600)
            result = json.loads(proving.output)
            assert checking.status == 0 and result["verdict"] != "undecided"
            bounds = dict.fromkeys(result["dimension"][key] for key in ("lower", "upper"))
            rows.append(
                [
                    path.stem,
                    family,
                    result["verdict"],
                    f"{' to '.join(map(str, bounds))} of {result['parameters']}",
                    proving.seconds,
                    checking.seconds,
                    max(proving.megabytes, checking.megabytes),
                ]
            )
    header = ["design", "family", "verdict", "dimension", "prove (s)", "check (s)", "peak MB"]
    return table("Real designs: CPU time and memory of whole commands", header, rows)


def dense_rank(model):
    """By FLINT, from every cell. The tensor is linear in each part, so differences are exact."""
    base, columns = model.tensor(), []
    cells = list(product(*(range(item.categories) for item in model.items)))
    for i, part in enumerate(model.parts):
        for key, value in part.coefficients().items():
            parts = model.parts
            parts[i] = part.replace(part.coefficients() | {key: value / 2})
            moved = model.replace(parts).tensor()
            columns.append([fmpq(*(moved[c] - base[c]).as_integer_ratio()) for c in cells])
    return fmpq_mat(columns).rank()


def beside_the_dense_jacobian():
    rows = []
    for latents, items in ((2, 6), (3, 8), (4, 10), (4, 12)):
        source = planted(latents, items, pure=1)
        ours, result = cpu(lambda source=source: ei.parameters(ei.Model(source)))
        dense, rank = cpu(lambda source=source: dense_rank(ei.Model(source)), repeat=1)
        assert result.dimension.lower == result.dimension.upper == rank
        rows.append(
            [latents, items, result.verdict, f"{rank} of {result.parameters}", dense / ours]
        )
    header = ["K", "J", "verdict", "rank", "dense Jacobian / parameters"]
    table("The Jacobian's rank at a point, as a ratio of CPU times", header, rows)


def main():
    beside_the_dense_jacobian()
    real_designs()


if __name__ == "__main__":
    main()
