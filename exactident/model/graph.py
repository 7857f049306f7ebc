"""The bipartite graph between latents and items."""

from collections.abc import Iterable, Mapping
from typing import Any

from exactident.display import Plotted
from exactident.errors import InputError, located, quote
from exactident.model import fields


class Graph(Plotted, dict[str, list[str]]):
    """A dictionary from each item's name to the names of its parents.

    `latents` gives the order of the latents, and any that have no child.

    >>> graph = Graph({"fever": ["flu"], "cough": ["flu", "cold"]})
    >>> graph.latents, graph.pure_children()
    (('flu', 'cold'), {'flu': ['fever'], 'cold': []})
    """

    def __init__(
        self, parents: Mapping[str, Iterable[str]], latents: Iterable[str] | None = None
    ) -> None:
        super().__init__()
        for item in fields.names(list(fields.mapping(parents, "a graph")), "items"):
            with located(f"item {quote(item)}"):
                self[item] = list(fields.names(parents[item], "parents"))
        used = dict.fromkeys(name for names in self.values() for name in names)
        self.latents = fields.names(list(used if latents is None else latents), "latents")
        fields.positions(used, dict.fromkeys(self.latents, 0), "latent")

    @classmethod
    def from_rows(cls, rows: Iterable[Iterable[int | str]]) -> "Graph":
        """The graph of a 0/1 matrix, with items Y1, Y2, ... and latents A1, A2, ...

        >>> Graph.from_rows(["10", "11"])
        {'Y1': ['A1'], 'Y2': ['A1', 'A2']}
        """
        table = [list(row) for row in rows]
        if len(set(map(len, table))) != 1 or any(
            e not in (0, 1, "0", "1") for r in table for e in r
        ):
            raise InputError("a design needs rows of one length, with entries 0 and 1")
        latents = [f"A{k + 1}" for k in range(len(table[0]))]
        parents = ([name for name, entry in zip(latents, row) if int(entry)] for row in table)
        return cls({f"Y{j + 1}": names for j, names in enumerate(parents)}, latents)

    def rows(self) -> list[tuple[int, ...]]:
        """The 0/1 matrix, with a row per item and a column per latent."""
        return [tuple(int(name in row) for name in self.latents) for row in map(set, self.values())]

    def pure_children(self) -> dict[str, list[str]]:
        """For each latent, the items that have no other parent."""
        children: dict[str, list[str]] = {name: [] for name in self.latents}
        for item, parents in self.items():
            if len(parents) == 1:
                children[parents[0]].append(item)
        return children

    def is_equivalent(self, other: Mapping[str, Iterable[str]]) -> bool:
        """Whether the graphs are equal up to the names and the order of the latents."""

        def columns(graph: Graph) -> list[list[str]]:
            return sorted(sorted(j for j in graph if k in graph[j]) for k in graph.latents)

        other = other if isinstance(other, Graph) else Graph(other)
        return self.keys() == other.keys() and columns(self) == columns(other)

    def to_networkx(self) -> Any:
        """A `networkx.DiGraph`, with ``bipartite`` 0 on the latents and 1 on the items."""
        import networkx

        for name in self.keys() & set(self.latents):
            raise InputError(f"{quote(name)} names both a latent and an item; rename one")
        graph: Any = networkx.DiGraph()
        graph.add_nodes_from(self.latents, bipartite=0)
        graph.add_nodes_from(self, bipartite=1)
        graph.add_edges_from((name, item) for item, parents in self.items() for name in parents)
        return graph
