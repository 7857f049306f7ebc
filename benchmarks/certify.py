"""`certify` beside the paper's tests in other systems, at the size of QMR-DT, and at start-up."""

import json
import random
import sys
import tempfile
from pathlib import Path

import peers
from harness import EXACTIDENT, cpu, planted, process, skipped, table

import exactident as ei


def certify_file(source, target):
    result = ei.certify(source)
    ei.save(result, target)
    return result


def against_peers(folder, latents, items, slow=()):
    """Each peer's time for the paper's tests, over ours from the file to the certificate."""
    model = planted(latents, items)
    (source := folder / "model.json").write_text(json.dumps(model))
    ours, result = cpu(lambda: certify_file(source, folder / "proof.json"), 30)
    checking, verdict = cpu(lambda: ei.check(folder / "proof.json"), 30)
    assert result.verdict == "identifiable" and verdict.valid
    with_tests, listed = cpu(lambda: ei.certify(source, tests=True))
    ranks = [test["lower"] for test in listed.tests]
    assert ranks == [test["upper"] for test in listed.tests]
    runs = {
        "exactident certify": (ours, ranks),
        "exactident check": (checking, ranks),
        "exactident certify --tests": (with_tests, ranks),
        "python-flint, Gram rule": cpu(lambda: peers.gram(model)),
    }
    if "flint" in slow:
        runs["python-flint, dense"] = cpu(lambda: peers.dense_flint(model), 1)
    if "sympy" in slow:
        runs["SymPy DomainMatrix, dense"] = cpu(lambda: peers.dense_sympy(model), 1)
    if "M2" in slow and peers.has("M2"):
        run, found = peers.macaulay2(*peers.integers(model), peers.questions(model), 600)
        runs["Macaulay2, dense"] = run.seconds, found
    if peers.has("gp"):
        seconds, _, found, _ = peers.pari(model)
        runs["PARI/GP, dense"] = seconds, found
    for name, (_, found) in runs.items():
        assert found == ranks, f"{name} disagrees"
    rows = [(name, seconds, seconds / ours) for name, (seconds, _) in runs.items()]
    table(f"J = {items}, K = {latents}", ("", "CPU s", "ratio to certify"), rows)


def diagnostic_network(latents, items, edges):
    """A noisy-OR network with two pure items per latent, and some items of 150 parents."""
    chance = random.Random(0)
    names = [f"D{k}" for k in range(latents)]
    sizes = [min(150, latents)] * (items // 200)
    while len(sizes) < items - 2 * latents:
        mean = (edges - 2 * latents - sum(sizes)) / (items - 2 * latents - len(sizes))
        sizes.append(min(latents, 2 + int(chance.expovariate(1 / max(mean - 1.5, 0.1)))))
    parents = [[name] for name in names * 2] + [chance.sample(names, size) for size in sizes]
    lines = [f"latents = {json.dumps(names)}", "[prior.marginals]"]
    lines += [
        f"{name} = [0.{10**4 - n}, 0.{n:04}]" for name in names for n in [chance.randint(1, 99)]
    ]
    for j, own in enumerate(parents):
        inhibit = [chance.randint(1, 999) / 1000 for _ in own]
        lines += [f'[[items]]\nname = "F{j}"\nparents = {json.dumps(own)}\nfamily = "noisy-or"']
        lines += [f"leak = 0.{chance.randint(1, 99):03}\ninhibit = {inhibit}"]
    return "\n".join(lines), sum(map(len, parents))


def at_scale(folder):
    rows, totals = [], []
    for size in ((57, 408, 4500), (570, 4075, 45000)):
        text, edges = diagnostic_network(*size)
        (source := folder / "network.toml").write_text(text)
        proof = folder / "proof.json"
        proving = process([*EXACTIDENT, "certify", source, "--certificate", proof])
        checking = process([*EXACTIDENT, "check", proof])
        assert proving.status == checking.status == 0
        totals.append(cpu(lambda: ei.check(certify_file(source, proof)))[0])  # noqa: B023
        memory = max(proving.megabytes, checking.megabytes)
        rows.append(
            (*size[:2], edges, proving.seconds, checking.seconds, memory, totals[-1] / totals[0])
        )
    header = "K", "J", "edges", "certify, s", "check, s", "peak MB", "both without start-up, ratio"
    table("Noisy-OR networks, whole processes", header, rows)


def start_up():
    commands = {
        "python -c 'import flint, numpy'": [sys.executable, "-c", "import flint, numpy"],
        "exactident certify example:ecpe": [*EXACTIDENT, "certify", "example:ecpe"],
    }
    runs = {
        name: min((process(c) for _ in range(15)), key=lambda run: run.seconds)
        for name, c in commands.items()
    }
    base = next(iter(runs.values())).seconds
    rows = [(name, run.seconds, run.seconds / base, run.megabytes) for name, run in runs.items()]
    table("Whole processes", ("", "CPU s", "ratio", "peak MB"), rows)


def main():
    for program in ("gp", "M2"):
        if not peers.has(program):
            skipped(f"the peer {program} is not installed")
    with tempfile.TemporaryDirectory() as name:
        against_peers(Path(name), 4, 12, ("flint", "sympy", "M2"))
        against_peers(Path(name), 4, 16, ("flint", "M2"))
        against_peers(Path(name), 5, 20)
        at_scale(Path(name))
    start_up()


if __name__ == "__main__":
    main()
