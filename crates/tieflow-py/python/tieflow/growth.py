"""The microscopic evolution of a growing network.

A part of a fit that the data do not allow has only the field `not_estimable`, with the reason.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Unpack

from tieflow import _native
from tieflow._call import call, documented
from tieflow._inputs import Events, File, as_events
from tieflow._native import Call
from tieflow._result import Result
from tieflow._types import growth as types
from tieflow._types.growth import *
from tieflow.errors import ArgumentError

if TYPE_CHECKING:
    import pandas as pd


class Fit(Result, types.Fit):
    """Arrivals, lifetimes, gaps, attachment, fitness and triangle closing."""


class Simulation(Result, types.Grown):
    """A grown network."""

    _edges = b""

    def edge_list(self) -> pd.DataFrame:
        """The edges as `source`, `target` and `time` in seconds."""
        import numpy as np
        import pandas as pd

        rows = np.frombuffer(self._edges).reshape(-1, 3)
        frame = pd.DataFrame(rows, columns=["source", "target", "time"], copy=True)
        return frame.astype({"source": "int64", "target": "int64"})


class Forecast(Result, types.Forecast):
    """What the model expects after a cut, beside any edges that followed."""


def _as_edges(name: str, edges: Events, keywords: Mapping[str, object]) -> _native._Events:
    import pandas as pd

    # The readers get durations as seconds.
    dtypes = [*edges.dtypes, edges.index.dtype] if isinstance(edges, pd.DataFrame) else []
    if keywords.get("time_unit") not in (None, "seconds") and any(t.kind == "m" for t in dtypes):
        raise ArgumentError(f"<{name}>: durations have their own unit, and take no time_unit")
    return as_events(name, edges, directed=True)


@documented("growth fit")
def fit(edges: Events, **keywords: Unpack[types.FitKeywords]) -> Fit:
    """Estimates arrivals, lifetimes, gaps, attachment, fitness and triangle closing."""
    given = _as_edges("edges", edges, keywords)
    return call("growth fit", Fit, keywords, Call.growth_fit, given)


@documented("growth simulate")
def simulate(
    *,
    like: Events | None = None,
    output: File | None = None,
    **keywords: Unpack[types.SimulateKeywords],
) -> Simulation:
    """Grows a network, from parameters or `like` an observed one, and writes it to any `output`."""
    given, edges = None if like is None else _as_edges("like", like, keywords), b""

    def grow(run: Call, like: _native._Events | None) -> _native._Ending:
        nonlocal edges
        ending, edges = run.growth_simulate(like, output)
        return ending

    simulation = call("growth simulate", Simulation, keywords, grow, given)
    simulation._edges = edges
    return simulation


@documented("growth forecast")
def forecast(edges: Events, **keywords: Unpack[types.ForecastKeywords]) -> Forecast:
    """Continues an observed network from a cut, or for a `horizon` past its end."""
    given = _as_edges("edges", edges, keywords)
    return call("growth forecast", Forecast, keywords, Call.growth_forecast, given)
