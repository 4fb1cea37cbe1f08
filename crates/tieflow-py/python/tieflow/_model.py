"""A model given as dictionaries, as the text of a model file and its sheets."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import tomli_w

from tieflow import _sheets
from tieflow._native import Sheet
from tieflow.errors import DataError

#: The keys under which a table has a row for each actor.
TABLES = ("actors", "nodes", "file")


class ModelWriter:
    """Replaces each array, frame or graph by a name that says where in the model it was."""

    def __init__(self, sheets: dict[str, Sheet]) -> None:
        self.sheets = sheets
        self.without_ids: list[str] = []
        self.unsorted_graphs: list[str] = []

    def write(self, model: Mapping[str, Any]) -> str:
        groups = model.get("groups")
        if isinstance(groups, Mapping):
            model = {**model, "groups": [str(group) for group in groups]}
            for group, files in groups.items():
                for name, data in files.items():
                    if found := _find(name, model):
                        self._add(f"{group}/{name}", data, *found)
        text = tomli_w.dumps(self._table("", model))
        if self.without_ids and self.unsorted_graphs and model.get("actors") is None:
            raise DataError(
                f"{self.without_ids[0]}: these rows have no ids, and may follow either the numbers"
                f" or the order of the nodes of {self.unsorted_graphs[0]}; give `actors` in the"
                " order of the rows"
            )
        return text

    def _table(self, prefix: str, table: Mapping[str, Any]) -> dict[str, Any]:
        given = ((str(key), value) for key, value in table.items() if value is not None)
        return {key: self._value(prefix + key, value, key, table) for key, value in given}

    def _value(self, name: str, value: Any, key: str, table: Mapping[str, Any]) -> Any:
        if isinstance(value, Mapping):
            return self._table(name + ".", value)
        if isinstance(value, os.PathLike):
            return os.fspath(value)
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
        two_mode = bool(table.get("two_mode") or table.get("second_mode"))
        if getattr(data, "ndim", None) == 1:
            data = pd.DataFrame({"value" if key == "file" else "id": data})
        if key == "events":
            sheet = _sheets.events(name, data)
        elif _sheets.is_graph(data):
            sheet, nodes = _sheets.graph(name, data, two_mode), list(data)
            if all(isinstance(node, int | np.integer) for node in nodes) and nodes != sorted(nodes):
                self.unsorted_graphs.append(name)
        elif isinstance(data, np.ndarray):
            sheet = _sheets.array(name, data)
            self.without_ids.append(name)
        elif not isinstance(data, pd.DataFrame):
            raise TypeError(f"{name}: expected a frame, an array or a graph, not {type(data)}")
        elif key == "waves":
            sheet = _sheets.pairs(name, data, two_mode)
            self.without_ids += [name] * all(map(_sheets.is_made_up, data.axes))
        else:
            # The file of `[changes]` is a list of events.
            if key == "file" and "times" not in table:
                self._check_rows(name, data)
            sheet = _sheets.table(name, data)
        self.sheets[name] = sheet

    def _check_rows(self, name: str, frame: pd.DataFrame) -> None:
        """A table without ids is matched to the actors by position, so that must be meant."""
        if _sheets.has_labels(frame.index) or "id" in (str(c).lower() for c in frame.columns):
            return
        if not frame.index.equals(pd.RangeIndex(len(frame))):
            raise DataError(
                f"{name}: the index may be ids or old row numbers; name it, as with"
                ' `.rename_axis("id")`, or drop it with `.reset_index(drop=True)`'
            )
        self.without_ids.append(name)


def _find(file: str, table: Mapping[str, Any]) -> tuple[str, Mapping[str, Any]] | None:
    """The key under which a model names a file, and the table that has that key."""
    for key, value in table.items():
        if isinstance(value, Mapping) and (found := _find(file, value)):
            return found
        names = value if isinstance(value, list | tuple) else [value]
        is_named = any(isinstance(name, str) and name == file for name in names)
        if is_named and key in (*TABLES, "waves", "events"):
            return key, table
    return None
