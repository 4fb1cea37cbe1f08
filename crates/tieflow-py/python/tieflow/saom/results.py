"""The results of actor-oriented models. The fields are those of each command's JSON."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from tieflow._result import Record, Report, Result, Rows
from tieflow._types import saom as types
from tieflow._types.saom import *
from tieflow.saom import _networks

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd
    from numpy.typing import NDArray


class Fit(Result, types.Estimates):
    """Unless it has `converged`, its estimates are only where the search stopped."""

    _rows = "parameters"


class StartingModel(Result, types.StartingModel):
    """A model file, and the guesses in it."""


class Description(Result, types.Descriptions):
    """One panel or, if the model has them, only its `groups`."""

    def to_frame(self) -> pd.DataFrame:
        """A row for each wave of each network."""
        panels: list[types.Panel | Description] = [*self.groups] or [self]
        return Rows(
            Record({"group": panel.group, "network": network.name, "wave": k, **wave.to_dict()})
            for panel in panels
            for network in panel.networks
            for k, wave in enumerate(network.waves, 1)
        ).to_frame()


class Simulation(Result, types.Simulation):
    """The simulated statistics, beside their observed values.

    Under `networks=True` it also has the end of each period of each run. Both count from 1.
    """

    _rows = "parameters"

    def __init__(self, report: Report) -> None:
        super().__init__(report)
        self._ends: list[_networks.Ends] = []

    def array(self, variable: str, period: int | None = None) -> NDArray[Any]:
        """A network by run, actor and alter, or a behaviour by run and actor."""
        return _networks.find(self._ends, variable, period).array()

    def ids(self, variable: str, period: int | None = None) -> tuple[list[str], list[str]]:
        """The actors and the alters of that array."""
        end = _networks.find(self._ends, variable, period)
        return [*end.actors], [*(end.nodes or end.actors)]

    def graph(self, variable: str, run: int = 1, period: int | None = None) -> nx.Graph[Any]:
        """A network in one run, among those who are present, with their scores as attributes."""
        return _networks.find(self._ends, variable, period).graph(run, self._ends)

    def networks(self) -> pd.DataFrame:
        """A row for each tie and each score, as in the file."""
        return _networks.frame(self._ends)


class Decompositions(Result, types.Decompositions):
    """The shares of selection and influence in each autocorrelation."""

    _rows = "decompositions"


class Choices(Result, types.ChoicesAtWaves):
    """Actors' options, marginal effects, and explained variation."""

    def to_frame(self) -> pd.DataFrame:
        """A row for each option, or else for each drift."""
        import pandas as pd

        rows = [
            {key: value for key, value in (own | option).items() if key not in _NESTED}
            | {f"changes.{effect}": value for effect, value in option["changes"].items()}
            for own in self._fields["choices"]
            for option in own["options"]
        ]
        return pd.DataFrame(rows) if rows else self.drifts.to_frame()


_NESTED = "options", "changes"


class WhatIf(Result, types.WhatIf):
    """The outcomes of a scenario, beside those of the fit as it is."""

    _rows = "outcomes"


class GoodnessOfFit(Result, types.GoodnessOfFit):
    """A test for each auxiliary statistic."""

    _rows = "tests"


class Tests(Result, types.Tests):
    """Wald, score and time tests, and the relative importance of effects."""

    _rows = "score_tests"


class MetaAnalysis(Result, types.MetaAnalysis):
    """The pooled estimates, and each group's fit."""

    _rows = "parameters"


class MultilevelFit(Result, types.MultilevelFit):
    """The posterior of a population of groups."""

    _rows = "parameters"

    def arrays(self) -> dict[str, NDArray[np.float64]]:
        """The `draws` of each quantity with a row for each chain, as ArviZ takes them."""
        return {name: np.array(chains) for name, chains in self.draws.items()}


class PowerStudy(Result, types.PowerStudy):
    """The power, bias and coverage of each parameter."""

    _rows = "parameters"


class Catalogue(Result, types.Catalogue):
    """Effects with their formulas."""

    _rows = "effects"


class Comparison(Result, types.FitTable):
    """Fits side by side."""

    def to_frame(self) -> pd.DataFrame:
        """A row for each parameter of each fit."""
        return Rows(
            Record({"fit": fit.name, **parameter.to_dict()})
            for fit in self.fits
            for parameter in fit.parameters
        ).to_frame()

    def to_csv(self) -> str:
        return self._report.tables["csv"][0]

    def to_html(self) -> str:
        return self._report.tables["html"][0]
