"""Simulated networks and scores as arrays, graphs and a tidy frame."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from tieflow.errors import ArgumentError

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd
    from numpy.typing import NDArray

#: The most cells of an array of ties, which take four bytes each.
_MOST_CELLS = 500_000_000


@dataclass(frozen=True)
class Ends:
    """One variable at the end of one period, in every run."""

    variable: str
    group: str
    period: int
    #: The first run, and one past the last.
    runs: tuple[int, int]
    actors: list[str]
    #: The places of those who have left, or have not yet joined.
    absent: list[int]
    #: Those of a second mode.
    nodes: list[str] | None
    directed: bool
    #: For a network, three `uint32` for each tie: its run, and the places of its ends.
    ties: bytes | None
    #: For a behaviour, a double for each run and actor.
    scores: bytes

    def tie_rows(self) -> NDArray[Any]:
        return np.frombuffer(self.ties or b"", np.uint32).reshape(-1, 3)

    def score_rows(self) -> NDArray[Any]:
        return np.frombuffer(self.scores).reshape(-1, len(self.actors))

    def array(self) -> NDArray[Any]:
        if self.ties is None:
            return self.score_rows().copy()
        shape = len(range(*self.runs)), len(self.actors), len(self.nodes or self.actors)
        if shape[0] * shape[1] * shape[2] > _MOST_CELLS:
            raise ArgumentError(f"an array of {shape} is too large; use networks() or graph()")
        array, (run, actor, alter) = np.zeros(shape, np.int32), self.tie_rows().T
        array[run - self.runs[0], actor, alter] = 1
        if not self.directed and self.nodes is None:
            array[run - self.runs[0], alter, actor] = 1
        return array

    def graph(self, run: int, beside: Iterable[Ends]) -> nx.Graph[Any]:
        import networkx as nx

        if self.ties is None:
            raise ArgumentError(f"{self.variable!r} is a behaviour, and has no graph")
        if run not in range(*self.runs):
            raise ArgumentError(f"the runs are numbered {self.runs[0]} to {self.runs[1] - 1}")
        graph: nx.Graph[Any] = nx.DiGraph() if self.directed else nx.Graph()
        graph.add_nodes_from(self.actors, **({} if self.nodes is None else {"bipartite": 0}))
        alters = self.nodes or self.actors
        if self.nodes is not None:
            if not {*self.actors}.isdisjoint(alters):
                alters = [f"{self.variable}: {node}" for node in alters]
            graph.add_nodes_from(alters, bipartite=1)
        for other in beside:
            if other.ties is None and other.period == self.period:
                scores = other.score_rows()[run - self.runs[0]].tolist()
                nx.set_node_attributes(
                    graph, dict(zip(self.actors, scores, strict=True)), other.variable
                )
        rows = self.tie_rows()
        first, last = (_first_of(rows, own) for own in (run, run + 1))
        graph.add_edges_from((self.actors[i], alters[j]) for _, i, j in rows[first:last].tolist())
        absent = [self.actors[place] for place in self.absent]
        graph.remove_nodes_from([actor for actor in absent if not graph.degree[actor]])
        return graph


def _first_of(rows: NDArray[Any], run: int) -> int:
    """NumPy's own search would copy the whole column."""
    return bisect_left(range(len(rows)), run, key=lambda row: rows[row, 0])


def find(ends: list[Ends], variable: str, period: int | None) -> Ends:
    """The period may be left out if there is only one."""
    _check(ends)
    own = [end for end in ends if end.variable == variable]
    if not own:
        names = ", ".join(dict.fromkeys(end.variable for end in ends))
        raise ArgumentError(f"{variable!r} is not one of the simulated variables: {names}")
    if period is None and len(own) == 1:
        return own[0]
    if period is None or period not in range(1, len(own) + 1):
        raise ArgumentError(f"give a period from 1 to {len(own)}")
    return own[period - 1]


def frame(ends: list[Ends]) -> pd.DataFrame:
    """The rows of the command's table, in its order."""
    import pandas as pd

    _check(ends)
    names: dict[str, dict[str, int]] = {"group": {}, "variable": {}, "actor": {}, "alter": {}}

    def codes(column: str, own: list[str]) -> NDArray[Any]:
        known = names[column]
        return np.array([known.setdefault(name, len(known)) for name in own], np.int32)

    parts = []
    for end in ends:
        if end.ties is None:
            scores = end.score_rows()
            run, actor = np.nonzero(~np.isnan(scores))
            run, alter, value = run + end.runs[0], -1, scores[run, actor]
        else:
            run, actor, places = end.tie_rows().T
            alter, value = codes("alter", end.nodes or end.actors)[places], np.ones(1)
        group, variable = codes("group", [end.group]), codes("variable", [end.variable])
        row = run, group, end.period, variable, codes("actor", end.actors)[actor], alter, value
        parts.append(np.broadcast_arrays(*row))
    columns = [np.concatenate(own) for own in zip(*parts, strict=True)]
    order = np.argsort(columns[0], kind="stable")
    headers = "run", "group", "period", "variable", "actor", "alter", "value"
    table: dict[str, Any] = {name: own[order] for name, own in zip(headers, columns, strict=True)}
    for name, known in names.items():
        table[name] = pd.Categorical.from_codes(table[name], pd.Index([*known], dtype=object))
    return pd.DataFrame(table).astype({"run": "int64"})


def _check(ends: list[Ends]) -> None:
    if not ends:
        raise ArgumentError("no networks were kept; simulate with networks=True")
