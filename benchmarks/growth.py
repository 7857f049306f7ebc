"""How cost grows with J and with K, as a table and as a figure in benchmarks/out/."""

from pathlib import Path

import peers
from harness import cpu, planted, table

import exactident as ei

FIGURE = Path(__file__).parent / "out" / "growth.png"
#: A method is left out of larger sizes once it has taken this long.
PATIENCE = 2.0


def our_tests(model):
    return [test["lower"] for test in ei.certify(ei.Model(model), tests=True).tests]


def pari(model):
    seconds, _, ranks, _ = peers.pari(model)
    return seconds, ranks


METHODS = {
    "certify": lambda model: (cpu(lambda: ei.certify(ei.Model(model)))[0], None),
    "certify --tests": lambda model: cpu(lambda: our_tests(model), 1),
    "Gram script": lambda model: cpu(lambda: peers.gram(model), 1),
    "dense python-flint": lambda model: cpu(lambda: peers.dense_flint(model), 1),
    **({"PARI/GP": pari} if peers.has("gp") else {}),
}


def sweep(letter, sizes):
    times = {name: {} for name in METHODS}
    for value, (latents, items) in sizes.items():
        model, answers = planted(latents, items), []
        for name, method in METHODS.items():
            is_dense = name in ("dense python-flint", "PARI/GP")
            if max(times[name].values(), default=0) < PATIENCE and not (is_dense and items > 18):
                times[name][value], ranks = method(model)
                answers += [ranks] * (ranks is not None)
        assert all(ranks == answers[0] for ranks in answers)
    rows = [
        (*size[::-1], *(times[name].get(value, "") for name in METHODS))
        for value, size in sizes.items()
    ]
    table(f"CPU seconds as {letter} grows", ("J", "K", *METHODS), rows)
    return times


def main():
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 3.6), layout="constrained")
    sweeps = {
        "J, with K = 4": {j: (4, j) for j in (10, 12, 14, 16, 18, 24, 32, 48)},
        "K, with J = 2K + 4": {k: (k, 2 * k + 4) for k in range(2, 11)},
    }
    for axes, (label, sizes) in zip(figure.subplots(1, 2, sharey=True), sweeps.items()):
        for name, times in sweep(label[0], sizes).items():
            axes.semilogy(list(times), list(times.values()), marker="o", markersize=3, label=name)
        axes.set_xlabel(label)
    figure.axes[0].set_ylabel("CPU seconds")
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside right upper")
    FIGURE.parent.mkdir(exist_ok=True)
    figure.savefig(FIGURE, dpi=110)
    print("\nThe figure is benchmarks/out/growth.png.")


if __name__ == "__main__":
    main()
