"""Corollary 1: the paper's tests on marginals of order max(2K, K+2), never on the whole tensor.

As printed, a pair of items is tested against every set of K others. There are too many such sets,
and K is not known. But the proof needs only one of them: a pure child of each latent. So marginals
of order 2 and 3 first rule out most pairs, each by a lower bound on the pair's rank. The pairs that
are left fall into classes, and are tested against one member of each.
"""

from collections import Counter
from collections.abc import Callable
from itertools import combinations

import numpy as np
from flint import nmod_mat

from exactident.algebra.modular import draw_prime
from exactident.errors import InputError
from exactident.identify.recovery.paper import Classes, Marginals, Proposal, Tests
from exactident.identify.recovery.sound import Progress, silent

Pair = tuple[str, str]
#: How many members of a class serve as probes. One is left when a pair of them is tested.
_PROBES = 3


def propose_from_marginals(
    source: Marginals, states: int | None = None, progress: Progress = silent
) -> Proposal:
    tests = Tests(source)
    tests.budget.spend(100 * len(tests.names) ** 2)
    if states is None and any(len(tests.unfolding([name], [])) > 2 for name in tests.names):
        raise InputError(
            "some items have more than two categories, and low-order marginals do not settle the "
            "number of states; give it with --states"
        )
    states = states or 2
    pairs = _Screen(tests, states).survivors(progress)
    classes = Classes(tests.names, pairs).listed()
    pairs, classes = _confirmed(tests, pairs, classes, _by_triples(tests, states))
    while True:
        tests.trace.clear()
        before = classes
        pairs, classes = _confirmed(tests, pairs, classes, _by_corollary(tests, states))
        if classes == before:
            return tests.proposal("marginals", classes, states, progress)


class _Screen:
    """The rank of a pair is at least that of its two items' joint tables with others, stacked."""

    def __init__(self, tests: Tests, states: int) -> None:
        self.tests, self.states, self.prime = tests, states, draw_prime("marginals")
        self.probes: list[str] = []
        #: For each item and probe, the columns of their joint table, modulo the prime.
        self.columns: dict[Pair, list[list[int]]] = {}

    def _table(self, item: str, probe: str) -> list[list[int]]:
        if (item, probe) not in self.columns:
            table = self.tests.unfolding([probe], [item])
            table = table // np.gcd.reduce(table, axis=None, dtype=object)
            total = table.sum() % self.prime
            scale = pow(total, -1, self.prime) if total else 0
            self.columns[item, probe] = (table * scale % self.prime).tolist() * bool(scale)
        return self.columns[item, probe]

    def _is_possible(self, first: str, second: str) -> bool:
        self.tests.budget.spend(100 * len(self.probes))
        stacked = [
            left + right
            for probe in self.probes
            if probe != first and probe != second
            for left, right in zip(self._table(first, probe), self._table(second, probe))
        ]
        return not stacked or nmod_mat(stacked, self.prime).rank() <= self.states

    def survivors(self, progress: Progress) -> list[Pair]:
        """Add probes from each class, the least explained first, until they rule out nothing."""
        names = self.tests.names
        pairs, is_settled = list(combinations(names, 2)), False
        while True:
            progress(min(len(self.probes), len(names) - 1), 2 * len(names))
            degree, known = Counter(name for pair in pairs for name in pair), len(self.probes)
            for members in Classes(names, pairs).listed():
                fresh = [name for name in members if name not in self.probes]
                is_clique = all(degree[name] == len(members) - 1 for name in members)
                if len(members) - len(fresh) < _PROBES or not (is_clique or is_settled):
                    self.probes += sorted(fresh, key=degree.__getitem__, reverse=True)[:_PROBES]
            if len(self.probes) == known:
                return pairs
            kept = [pair for pair in pairs if self._is_possible(*pair)]
            pairs, is_settled = kept, len(kept) == len(pairs)


#: Whether a pair's rank exceeds H, given the members of each class that are not in the pair.
Refuter = Callable[[list[str], list[list[str]]], bool]


def _confirmed(
    tests: Tests, pairs: list[Pair], classes: list[list[str]], refutes: Refuter
) -> tuple[list[Pair], list[list[str]]]:
    """Test each pair that would join two classes. Gives the pairs that are left, in classes too."""
    found, kept = Classes(tests.names), []
    for pair in pairs:
        if not found.are_joined(*pair):
            others = [
                [name for name in members[:_PROBES] if name not in pair] for members in classes
            ]
            if refutes(list(pair), [members for members in others if members]):
                continue
            found.join(*pair)
        kept.append(pair)
    return kept, found.listed()


def _by_triples(tests: Tests, states: int) -> Refuter:
    def refutes(pair: list[str], others: list[list[str]]) -> bool:
        tables = []
        for members in others:
            tables.append(tests.unfolding(pair, members[:1]))
            if tests.rank(np.hstack(tables)) > states:
                return True
        return False

    return refutes


def _by_corollary(tests: Tests, states: int) -> Refuter:
    def refutes(pair: list[str], others: list[list[str]]) -> bool:
        cols = [members[0] for members in others]
        return tests.exceeds(1, pair, cols, tests.rank(tests.unfolding(pair, cols)), states)

    return refutes
