"""A model given as dictionaries, as plain tables and the sheets that they name."""

from __future__ import annotations

import os
from collections.abc import Container, Iterator, Mapping
from datetime import date
from typing import Any

import numpy as np
import pandas as pd

from tieflow import _sheets
from tieflow._native import Sheet
from tieflow._order import Order

#: The keys under which a table has a row for each actor.
TABLES = ("actors", "nodes", "file")
#: A wave with one of these headers has its actors' ids in that column.
ACTOR_COLUMNS = frozenset(("id", "source", "from", "ego", "sender"))


class ModelTables:
    """Replaces each array, frame or graph by a name that says where in the model it was."""

    def __init__(self, sheets: dict[str, Sheet], id_column: str) -> None:
        self.sheets, self.id_column = sheets, id_column
        self.dyadic: list[object] = []
        self.actors, self.nodes = Order("actors", id_column), Order("nodes", id_column)

    def tables(self, model: Mapping[str, Any]) -> dict[str, Any]:
        groups, dyadic = model.get("groups"), model.get("dyadic")
        self.dyadic = list(dyadic.values()) if isinstance(dyadic, Mapping) else []
        if isinstance(groups, Mapping):
            model = {**model, "groups": [str(group) for group in groups]}
            places = {file: (key, table) for file, key, table in reversed([*_files(model)])}
            for group, files in groups.items():
                own = ModelTables(self.sheets, self.id_column)
                own.dyadic = self.dyadic
                for name, data in files.items():
                    if name in places:
                        own._add(f"{group}/{name}", data, *places[name])
                own._check_orders(model, in_memory=files)
        tables = self._table("", model)
        self._check_orders(model, in_memory=())
        return tables

    def _check_orders(self, model: Mapping[str, Any], in_memory: Container[str]) -> None:
        self.actors.is_given = model.get("actors") is not None
        networks = model.get("network")
        self.nodes.is_given = isinstance(networks, Mapping) and any(
            isinstance(network, Mapping) and network.get("nodes") is not None
            for network in networks.values()
        )
        for file, key, table in _files(model):
            if file not in in_memory and key in ("file", "waves") and "times" not in table:
                for order in self._orders(key, table):
                    order.unlabelled.append(file)
        self.actors.check()
        self.nodes.check()

    def _orders(self, key: str, table: Mapping[str, Any]) -> list[Order]:
        """That of the rows under this key and, if it is another, that of the columns."""
        if key == "actors" or not (table.get("two_mode") or table.get("second_mode")):
            return [self.actors]
        return [self.actors, self.nodes] if key == "waves" else [self.nodes]

    def _table(self, prefix: str, table: Mapping[str, Any]) -> dict[str, Any]:
        given = ((str(key), value) for key, value in table.items() if value is not None)
        return {key: self._value(prefix + key, value, key, table) for key, value in given}

    def _value(self, name: str, value: Any, key: str, table: Mapping[str, Any]) -> Any:
        if isinstance(value, Mapping):
            return self._table(name + ".", value)
        if isinstance(value, os.PathLike):
            return os.fspath(value)
        if isinstance(value, date):
            return value.isoformat()
        if isinstance(value, np.generic):
            return str(value) if isinstance(value, np.datetime64) else value.item()
        if isinstance(value, list | tuple | range) and key in TABLES:
            value = np.array(value)
        dimensions = getattr(value, "ndim", None)
        if isinstance(value, list | tuple | range) or (dimensions in (1, 3) and key not in TABLES):
            return [self._value(f"{name}[{k}]", item, key, table) for k, item in enumerate(value)]
        if dimensions is None and not _sheets.is_graph(value):
            return value
        self._add(name, value, key, table)
        # One matrix is a constant dyadic covariate, and one long table has all the waves.
        return [name] if key == "waves" and table[key] is value else name

    def _add(self, name: str, data: Any, key: str, table: Mapping[str, Any]) -> None:
        orders = self._orders(key, table)
        is_array = isinstance(data, np.ndarray)
        if is_array and key in ("file", "waves"):
            for order in orders:
                order.unlabelled.append(name)
        if getattr(data, "ndim", None) == 1:
            data = pd.DataFrame({"value" if key == "file" else "id": data})
        if key == "events":
            sheet = _sheets.events(name, data, directed=not table.get("tie_rule"))
        elif _sheets.is_graph(data):
            is_wave = not any(table is covariate for covariate in self.dyadic)
            modes = _sheets.modes(name, data, two_mode=len(orders) == 2)
            sheet = _sheets.graph(name, data, *modes, is_wave)
            for order, nodes in zip(orders, modes, strict=False):
                order.labelled[name] = pd.Index(nodes, tupleize_cols=False)
        elif isinstance(data, np.ndarray):
            sheet = _sheets.array(name, data)
        elif not isinstance(data, pd.DataFrame):
            raise TypeError(f"{name}: expected a frame, an array or a graph, not {type(data)}")
        elif key == "waves":
            sheet = _wave(name, data, orders, is_survey="nominations" in table)
        else:
            sheet = _sheets.table(name, data)
            if key != "file":
                orders[0].settle(name, data, is_array)
            # The file of `[changes]` is a list of events.
            elif not is_array and "times" not in table:
                orders[0].add_table(name, data, np.ravel(table.get("columns", ())).tolist())
        self.sheets[name] = sheet


def _wave(name: str, frame: pd.DataFrame, orders: list[Order], is_survey: bool) -> Sheet:
    """A matrix with its labels; or a list of ties, or any other table of them."""
    two_mode = len(orders) == 2
    if _sheets.is_labelled_matrix(frame, two_mode):
        for order, labels in zip(orders, frame.axes, strict=False):
            order.labelled[name] = labels
        return _sheets.labelled_matrix(name, frame)
    is_bare = _sheets.is_made_up(frame.columns)
    is_list = is_survey or not ACTOR_COLUMNS.isdisjoint(str(c).lower() for c in frame)
    if not is_list and not frame.empty:
        if _sheets.has_labels(frame.index):
            orders[0].labelled[name] = frame.index
        elif is_bare or (two_mode and not frame.iloc[:, 0].is_unique):
            orders[0].matrices[name] = frame.index
    return _sheets.table(name, frame)


def _files(table: Mapping[str, Any]) -> Iterator[tuple[str, str, Mapping[str, Any]]]:
    """Each file that a model names, with its key and the table that has that key."""
    for key, value in table.items():
        if isinstance(value, Mapping):
            yield from _files(value)
        elif key in (*TABLES, "waves", "events"):
            # Under any other key, a list is the data.
            names = value if key == "waves" and isinstance(value, list | tuple) else [value]
            for name in names:
                if isinstance(name, str | os.PathLike):
                    yield os.fspath(name), key, table
