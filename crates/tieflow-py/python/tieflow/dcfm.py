"""The Dynamic Contextual Friendship Model of weighted links."""

from __future__ import annotations

from typing import Unpack

from tieflow._call import call, documented
from tieflow._inputs import Events, File, as_events
from tieflow._native import Call
from tieflow._result import Result
from tieflow._types import dcfm as types
from tieflow._types.dcfm import *


class Fit(Result, types.Fit):
    """Each actor's context and friendliness, the `moves`, the rates, and the `choice` of model."""

    _rows = "actors"


class Simulation(Result, types.Summary):
    """The mean of each statistic, such as `mean_degree`, and its error, `mean_degree_se`."""


@documented("dcfm simulate")
def simulate(
    *, output: File | None = None, **keywords: Unpack[types.SimulateKeywords]
) -> Simulation:
    """Simulates the model, and averages the statistics of its networks.

    The first run's weights and arrivals are written to `output`: CSV, or a store if named `.h5`.
    """
    return call("dcfm simulate", Simulation, keywords, Call.dcfm_simulate, output)


@documented("dcfm fit")
def fit(
    weights: Events, *, draws: File | None = None, **keywords: Unpack[types.FitKeywords]
) -> Fit:
    """Finds the contexts, moves, rates and friendliness in weights or, with `step`, in events.

    The draws are saved in the HDF5 file `draws`, or else in the folder `out`.
    """
    given = as_events("weights", weights)
    return call("dcfm fit", Fit, keywords, Call.dcfm_fit, given, draws)
