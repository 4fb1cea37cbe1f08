"""Models, fits and events as the library takes them: a path, or a name and the data."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from datetime import date
from typing import TYPE_CHECKING, Any, TypeAlias

from tieflow import _native
from tieflow._result import Record

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd
    from numpy.typing import NDArray

File: TypeAlias = str | os.PathLike[str]
#: A number, or a date.
Time: TypeAlias = float | str | date
#: A file, a table, or a graph whose edges have the attribute `time`.
Events: TypeAlias = "File | pd.DataFrame | NDArray[Any] | nx.Graph[Any]"
#: A model file, or its tables as dictionaries, with data in place of the names of files.
Model: TypeAlias = File | Mapping[str, Any]
#: A fit or its JSON, or a table of `variable`, `function`, `effect` and `estimate`.
Values: TypeAlias = "File | Record | Mapping[str, Any] | pd.DataFrame"


def as_model(model: Model) -> _native._Model:
    if not isinstance(model, Mapping):
        return model
    from tieflow._model import ModelTables

    sheets: dict[str, _native.Sheet] = {}
    return ModelTables(sheets, str(model.get("id_column", "id"))).tables(model), sheets


def as_events(name: str, events: Events, directed: bool = False) -> _native._Events:
    if isinstance(events, str | os.PathLike):
        return events
    from tieflow import _sheets

    return f"<{name}>", _sheets.events(f"<{name}>", events, directed)


def as_values(name: str, values: Values) -> _native._Values:
    if isinstance(values, str | os.PathLike):
        return values
    if isinstance(values, Record):
        fields = values.to_dict()
    elif isinstance(values, Mapping):
        fields = dict(values)
    elif not hasattr(values, "notna"):
        raise TypeError(
            f"{name}: expected a path, a fit, a dictionary or a frame, not {type(values)}"
        )
    else:
        rows = values.astype(object).where(values.notna(), None)
        fields = {"parameters": rows.to_dict("records")}
    return f"<{name}>", json.dumps(fields, default=float)
