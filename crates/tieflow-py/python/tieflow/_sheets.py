"""Arrays, frames and graphs as the sheets that tieflow's readers take in place of files."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, TypeGuard

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tieflow._native import Sheet
from tieflow.errors import DataError

if TYPE_CHECKING:
    import networkx as nx


def is_graph(data: object) -> TypeGuard[nx.Graph[Any]]:
    networkx = sys.modules.get("networkx")
    return networkx is not None and isinstance(data, networkx.Graph)


def has_labels(index: pd.Index[Any]) -> bool:
    """Whether an index holds data. Integers without a name may be left over from a selection."""
    return any(name is not None for name in index.names) or index.dtype.kind not in "iu"


def is_made_up(index: pd.Index[Any]) -> bool:
    """Whether an index is what pandas makes where none is given."""
    is_range = isinstance(index, pd.RangeIndex) and index.name is None
    return is_range and index.equals(pd.RangeIndex(len(index)))


def events(name: str, data: object, directed: bool) -> Sheet:
    """They are `directed` if it matters which end of an event is its source."""
    if is_graph(data):
        if directed and not data.is_directed():
            raise DataError(
                f"{name}: an undirected graph does not keep which end of an edge is its source;"
                " give a DiGraph, a MultiDiGraph or a frame"
            )
        edges = data.edges(data=True)
        rows = [{**more, "source": source, "target": target} for source, target, more in edges]
        return table(name, pd.DataFrame(rows, dtype=object))
    if isinstance(data, pd.DataFrame):
        return table(name, data)
    if isinstance(data, np.ndarray):
        return array(name, data)
    raise TypeError(f"{name}: expected a path, a frame, an array or a graph, not {type(data)}")


def table(name: str, frame: pd.DataFrame) -> Sheet:
    """An index that holds data becomes the first columns, unless they are there already."""
    if not has_labels(frame.index) and is_made_up(frame.columns):
        return _matrix(name, frame, None)
    header, columns = _ids(frame.columns), [_cells(column) for _, column in frame.items()]
    if has_labels(frame.index):
        levels = [k for k, level in enumerate(frame.index.names) if level not in frame.columns]
        header[:0] = [str(frame.index.names[k] or "") for k in levels]
        columns[:0] = [_cells(frame.index.get_level_values(k).to_series()) for k in levels]
    return Sheet.frame(name, header, columns)


def is_labelled_matrix(frame: pd.DataFrame, two_mode: bool) -> bool:
    is_square = set(_ids(frame.index)) == set(_ids(frame.columns))
    is_matrix = is_square or (two_mode and frame.columns.dtype.kind in "iu")
    return is_matrix and not all(map(is_made_up, frame.axes))


def labelled_matrix(name: str, frame: pd.DataFrame) -> Sheet:
    return _matrix(name, frame, (_ids(frame.index), _ids(frame.columns)))


def array(name: str, cells: NDArray[Any]) -> Sheet:
    if cells.ndim not in (1, 2):
        raise DataError(f"{name}: an array needs 1 or 2 dimensions, not {cells.ndim}")
    return table(name, pd.DataFrame(cells))


def modes(name: str, network: nx.Graph[Any], two_mode: bool) -> tuple[list[Any], list[Any]]:
    """The actors, and the nodes of a second mode, which are `bipartite=1`."""
    if not two_mode:
        return list(network), []
    is_other = {node: more.get("bipartite") == 1 for node, more in network.nodes(data=True)}
    if not any(is_other.values()):
        raise DataError(f"{name}: give the nodes of the second mode the attribute `bipartite=1`")
    return [v for v in network if not is_other[v]], [v for v in network if is_other[v]]


def check_weighted(name: str, network: nx.Graph[Any]) -> None:
    """Refuses a covariate whose values may be under another name than `weight`."""
    for *_, more in network.edges(data=True):
        numbers = [key for key, value in more.items() if pd.api.types.is_number(value)]
        if numbers and "weight" not in more:
            raise DataError(
                f"{name}: the edges have `{numbers[0]}` but no `weight`; call it `weight` if it is"
                " the covariate, or give every edge the weight 1"
            )


def graph(name: str, network: nx.Graph[Any], actors: list[Any], others: list[Any]) -> Sheet:
    """An edge's `weight` is its code or value."""
    row = {node: k for k, node in enumerate(actors)}
    column = {node: k for k, node in enumerate(others)}
    ties = []
    for source, target, more in network.edges(data=True):
        actor, alter = (target, source) if source in column else (source, target)
        if others and (actor in column or alter in row):
            raise DataError(f"{name}: the tie from `{source}` to `{target}` is within one mode")
        weight = more.get("weight", 1)
        ties.append((row[actor], (column or row)[alter], np.nan if pd.isna(weight) else weight))
    return Sheet.graph(name, _ids(row), _ids(others) or None, ties, network.is_directed())


def _matrix(name: str, frame: pd.DataFrame, labels: tuple[list[str], list[str]] | None) -> Sheet:
    advice = "give a frame whose columns have names"
    try:
        cells = frame.to_numpy(np.float64, na_value=np.nan)
    except (TypeError, ValueError) as error:
        raise DataError(f"{name}: {error}; for anything but numbers, {advice}") from None
    # As floats, long ids would run together.
    if any(dtype.kind in "iuOMm" for dtype in frame.dtypes) and (np.abs(cells) >= 2**53).any():
        raise DataError(f"{name}: for dates or for integers of over 15 digits, {advice}")
    return Sheet.matrix(name, frame.shape, cells.tobytes(), labels)


def _ids(labels: Iterable[object]) -> list[str]:
    return [str(label) for label in labels]


def _cells(column: pd.Series[Any]) -> list[str]:
    """Each value as text: blank if it is missing, and in seconds if it is a duration."""
    if column.dtype.kind == "m":
        column = column.dt.total_seconds()
    return column.astype(str).where(column.notna(), "").tolist()
