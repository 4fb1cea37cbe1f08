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
        edges = _edges(data)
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
    header, columns = _ids(frame.columns), [_values(column) for _, column in frame.items()]
    if has_labels(frame.index):
        levels = [k for k, level in enumerate(frame.index.names) if level not in frame.columns]
        header[:0] = [str(frame.index.names[k] or "") for k in levels]
        columns[:0] = [_values(frame.index.get_level_values(k).to_series()) for k in levels]
    return Sheet.frame(name, list(zip(header, columns, strict=True)))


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


def graph(
    name: str, network: nx.Graph[Any], actors: list[Any], others: list[Any], is_wave: bool
) -> Sheet:
    """In a wave, an edge without a `weight` has 1, as elsewhere in NetworkX."""
    place = {node: k for k, node in enumerate([*actors, *others])}
    edges = _edges(network)
    for source, target, _ in edges:
        if others and (place[source] < len(actors)) == (place[target] < len(actors)):
            raise DataError(f"{name}: the tie from `{source}` to `{target}` is within one mode")

    def text(more: dict[Any, Any], key: object) -> str:
        if key not in more:
            return "1" if is_wave and key == "weight" else ""
        return "NA" if pd.isna(more[key]) is True else str(more[key])

    keys = dict.fromkeys(key for *_, more in edges for key in more)
    attributes = [(str(key), [text(more, key) for *_, more in edges]) for key in keys]
    ends = [(place[source], place[target]) for source, target, _ in edges]
    return Sheet.graph(name, _ids(place), len(actors), ends, attributes, network.is_directed())


def _edges(network: nx.Graph[Any]) -> list[tuple[Any, Any, dict[Any, Any]]]:
    """The key of a multigraph's edge is an attribute too, unless it only counts the edges."""
    if not network.is_multigraph():
        return list(network.edges(data=True))
    keyed: Any = network.edges
    edges = keyed(keys=True, data=True)
    return [(u, v, more if isinstance(k, int) else {"key": k, **more}) for u, v, k, more in edges]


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


def _values(column: pd.Series[Any]) -> list[str] | tuple[bytes, list[str] | None]:
    """Doubles, with the levels of an ordered categorical; or else texts, blank where missing."""
    if isinstance(column.dtype, pd.CategoricalDtype) and column.dtype.ordered:
        places = column.cat.codes.to_numpy()
        return np.where(places < 0, np.nan, places + 1.0).tobytes(), _ids(column.dtype.categories)
    if column.dtype.kind == "m":
        column = column.dt.total_seconds()
    if column.dtype == np.float64:
        return column.to_numpy().tobytes(), None
    texts: list[str] = column.astype(str).where(column.notna(), "").tolist()
    return texts
