"""The microscopic evolution of a growing network.

A part of a fit that the data do not allow has only the field `not_estimable`, with the reason.
"""

from __future__ import annotations

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, Unpack

from tieflow._call import Call, Events, File, Reading, Time, command
from tieflow._result import Fields, Record, Result
from tieflow.errors import ArgumentError

if TYPE_CHECKING:
    import pandas as pd


class Counts(Record):
    rows: int
    self_loops: int
    repeats: int
    nodes: int
    edges: int
    simultaneous_edges: int
    span_days: float
    resolution_seconds: float


class Fit(Result):
    counts: Counts
    notes: list[str]
    seed: int
    joint: Fields
    joint_rounded: Fields | None
    predicted_gamma: Fields
    lifetime: Fields
    gaps: Fields
    observed_gamma: Fields
    arrivals: Fields
    attachment: Fields
    hops: dict[str, int] | None
    hops_null: dict[str, int] | None
    hops_sample: Fields | None
    hops_sample_se: float | None
    closing: Fields | None


class Simulation(Result):
    lambda_: float
    alpha: float
    beta: float
    joint: Fields | None
    gamma: float
    seed: int
    nodes: int
    edges: int
    notes: list[str]
    comparison: Fields | None

    _edge_list: Any = None

    def edge_list(self) -> pd.DataFrame:
        """The edges as `source`, `target` and `time` in seconds, unless they went to `output`."""
        if self._edge_list is None:
            raise LookupError("the edges are in the file that was given as `output`")
        frame: pd.DataFrame = self._edge_list.copy()
        return frame


class Spread(Record):
    mean: float
    low: float
    high: float


class Outcome(Record):
    observed: float | None
    model: Spread | None
    preferential: Spread | None


class Forecast(Result):
    cut: float
    span_days: float
    horizon_days: float
    old_nodes: int
    old_edges: int
    joint: Fields
    arrivals_per_day: float
    runs: int
    seed: int
    notes: list[str]
    measures: dict[str, Outcome]
    edges_by_day: list[Any]


class Options(Reading, total=False):
    from_: Time | None
    to: Time | None
    keep_silence: bool


def _edges(call: Call, name: str, edges: Events | None, options: Options) -> File | None:
    import pandas as pd

    # The readers get durations as seconds.
    dtypes = [*edges.dtypes, edges.index.dtype] if isinstance(edges, pd.DataFrame) else []
    if options.get("time_unit") not in (None, "seconds") and any(t.kind == "m" for t in dtypes):
        raise ArgumentError(f"<{name}>: durations have their own unit, and take no time_unit")
    return call.events(name, edges, directed=True)


@command("growth fit")
def fit(edges: Events, *, no_locality: bool = False, **options: Unpack[Options]) -> Fit:
    """Estimates arrivals, lifetimes, gaps, attachment and triangle closing."""
    call = Call("growth fit")
    return call.run(Fit, _edges(call, "edges", edges, options), no_locality=no_locality, **options)


@command("growth simulate")
def simulate(
    *,
    like: Events | None = None,
    nodes: int | None = None,
    days: float | None = None,
    growth: float | None = None,
    lambda_: float | None = None,
    alpha: float | None = None,
    beta: float | None = None,
    compare: bool = False,
    output: File | None = None,
    **options: Unpack[Options],
) -> Simulation:
    """Grows a network, from parameters or `like` an observed one."""
    import pandas as pd

    call = Call("growth simulate")
    given = {"like": _edges(call, "like", like, options), "compare": compare, **options}
    given |= {"nodes": nodes, "days": days, "growth": growth}
    given |= {"lambda_": lambda_, "alpha": alpha, "beta": beta}
    if output:
        return call.run(Simulation, output=output, **given)
    with TemporaryDirectory() as folder:
        path = Path(folder, "edges.csv")
        simulation = call.run(Simulation, output=path, **given)
        simulation._edge_list = pd.read_csv(path, converters={"time": float})
    return simulation


@command("growth forecast")
def forecast(
    edges: Events, *, cut: Time | None = None, runs: int | None = None, **options: Unpack[Options]
) -> Forecast:
    """Continues an observed network from a cut, and compares with what followed."""
    call = Call("growth forecast")
    return call.run(Forecast, _edges(call, "edges", edges, options), cut=cut, runs=runs, **options)
