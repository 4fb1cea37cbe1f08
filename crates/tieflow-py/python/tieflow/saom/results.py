"""The results of actor-oriented models. The fields are those of each command's JSON."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from tieflow._result import Record, Result, Rows
from tieflow._types import saom as types
from tieflow._types.saom import *

if TYPE_CHECKING:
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
    """The simulated statistics, beside their observed values."""

    _rows = "parameters"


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
