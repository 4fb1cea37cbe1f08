"""Stochastic actor-oriented models of networks and behaviour.

A `model` is the path of a model file, or the same tables as dictionaries, in which an array, a
frame or a graph may stand for any file. A keyword that is `None` has its default.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Unpack

from tieflow import _native
from tieflow._call import call, documented
from tieflow._inputs import Events, File, Model, Values, as_events, as_model, as_values
from tieflow._native import Call
from tieflow._result import Record
from tieflow._types import saom as types
from tieflow.saom._networks import Ends
from tieflow.saom.own import PeriodEnd, Statistic, as_statistics
from tieflow.saom.results import (
    Catalogue,
    Choices,
    Comparison,
    Decompositions,
    Description,
    Fit,
    GoodnessOfFit,
    MetaAnalysis,
    MultilevelFit,
    PowerStudy,
    Simulation,
    StartingModel,
    Tests,
    WhatIf,
)

if TYPE_CHECKING:
    from distributed import Client

__all__ = [
    "Catalogue",
    "Choices",
    "Comparison",
    "Decompositions",
    "Description",
    "Fit",
    "GoodnessOfFit",
    "MetaAnalysis",
    "MultilevelFit",
    "PeriodEnd",
    "PowerStudy",
    "Simulation",
    "StartingModel",
    "Tests",
    "WhatIf",
    "choices",
    "decompose",
    "describe",
    "effects",
    "fit",
    "gof",
    "init",
    "meta",
    "multilevel",
    "pool",
    "power",
    "simulate",
    "table",
    "test",
    "what_if",
]


@documented("saom init")
def init(
    *files: File, output: File | None = None, **keywords: Unpack[types.InitKeywords]
) -> StartingModel:
    """Writes a commented starting model for some data files, or for those in a folder.

    It is written to `output`, or else as `model.toml` in `out` or the working directory.
    """
    paths = list(files)
    return call("saom init", StartingModel, keywords, Call.saom_init, paths, output)


@documented("saom describe")
def describe(model: Model, **keywords: Unpack[types.DescribeKeywords]) -> Description:
    """Ties, turnover, Jaccard indices, scores and missing values."""
    given = as_model(model)
    return call("saom describe", Description, keywords, Call.saom_describe, given)


@documented("saom fit")
def fit(
    model: Model,
    *,
    from_: Values | None = None,
    client: Client | None = None,
    **keywords: Unpack[types.FitKeywords],
) -> Fit:
    """Estimates a model, with its simulations on the workers of `client` if one is given.

    It starts from the estimates in `from_`. After Ctrl-C, the `KeyboardInterrupt` has the
    estimates so far as `partial`. With `imputations`, the same call resumes instead.
    """
    given = as_model(model), None if from_ is None else as_values("from_", from_)
    return call("saom fit", Fit, keywords, Call.saom_fit, *given, client=client)


def _as_fits(fits: Iterable[Values], word: str) -> list[_native._Values]:
    if isinstance(fits, str | Mapping | Record):
        raise TypeError(f"fits: expected a list of fits or paths, not {type(fits)}")
    return [as_values(f"{word} {k}", fit) for k, fit in enumerate(fits, 1)]


@documented("saom pool")
def pool(fits: Sequence[Values], **keywords: Unpack[types.PoolKeywords]) -> Fit:
    """Pools the fits of your own imputations of one panel, by Rubin's rules."""
    return call("saom pool", Fit, keywords, Call.saom_pool, _as_fits(fits, "Imputation"))


@documented("saom simulate")
def simulate(
    model: Model,
    at: Values,
    *,
    waves: File | None = None,
    networks: File | bool | None = None,
    **keywords: Unpack[types.SimulateKeywords],
) -> Simulation:
    """Simulates a model's statistics at given parameter values.

    One simulated panel is written to `waves`, as a new model file with CSV files beside it. The
    ties and scores that end each period of each run are written to `networks` as a tidy table. If
    that is `True`, the result gives them as arrays, graphs or a frame.
    """
    file = None if isinstance(networks, bool) else networks
    ends: list[Ends] = []

    def run(native: Call, model: _native._Model, at: _native._Values) -> _native._Ending:
        ending, kept = native.saom_simulate(model, at, waves, file, networks is True)
        ends.extend(Ends(**fields) for fields in kept)
        return ending

    given = as_model(model), as_values("at", at)
    simulation = call("saom simulate", Simulation, keywords, run, *given)
    simulation._ends = ends
    return simulation


@documented("saom decompose")
def decompose(
    model: Model, at: Values, **keywords: Unpack[types.DecomposeKeywords]
) -> Decompositions:
    """Finds how far selection and influence account for tied actors being alike."""
    given = as_model(model), as_values("at", at)
    return call("saom decompose", Decompositions, keywords, Call.saom_decompose, *given)


@documented("saom choices")
def choices(model: Model, at: Values, **keywords: Unpack[types.ChoicesKeywords]) -> Choices:
    """Actors' options and their probabilities, marginal effects, and explained variation."""
    given = as_model(model), as_values("at", at)
    return call("saom choices", Choices, keywords, Call.saom_choices, *given)


@documented("saom what if")
def what_if(model: Model, at: Values, **keywords: Unpack[types.WhatIfKeywords]) -> WhatIf:
    """Simulates a fit with other parameters, covariates or starting scores, and compares."""
    given = as_model(model), as_values("at", at)
    return call("saom what if", WhatIf, keywords, Call.saom_what_if, *given)


@documented("saom gof")
def gof(
    model: Model,
    at: Values,
    *,
    own: Statistic | Mapping[str, Statistic] | None = None,
    values: Events | None = None,
    **keywords: Unpack[types.GofKeywords],
) -> GoodnessOfFit:
    """Compares the data with simulations from a fit, and ranks effects that might mend a misfit.

    `own` is a statistic of your own, or several by name. It takes a `PeriodEnd`, and gives a
    number, an array, or a dictionary in which a label that is left out counts as 0. `values` is
    one that has been computed already: a table of `run`, `period` and its values, in which run 0
    is the data. With either, only the `statistic`s that are named are tested beside them.
    """
    table = None if values is None else as_events("values", values)
    given = as_model(model), as_values("at", at), as_statistics(own), table
    return call("saom gof", GoodnessOfFit, keywords, Call.saom_gof, *given)


@documented("saom test")
def test(model: Model, at: Values, **keywords: Unpack[types.TestKeywords]) -> Tests:
    """Wald and score tests, heterogeneity over time, and the relative importance of effects."""
    given = as_model(model), as_values("at", at)
    return call("saom test", Tests, keywords, Call.saom_test, *given)


@documented("saom meta")
def meta(
    model: Model | None = None,
    *,
    fits: Mapping[str, Values] | Sequence[Values] = (),
    keep: File | None = None,
    client: Client | None = None,
    **keywords: Unpack[types.MetaKeywords],
) -> MetaAnalysis:
    """Fits each group apart, on the workers of `client` if one is given, and pools the estimates.

    Finished fits are kept in the folder `keep`, and those that it has are not made again. In place
    of a model, it takes the `fits` of separate studies. The keys of a dictionary are their names.
    """
    if isinstance(fits, Mapping):
        keywords["name"], fits = list(fits), list(fits.values())
    given = None if model is None else as_model(model), _as_fits(fits, "Study"), keep
    return call("saom meta", MetaAnalysis, keywords, Call.saom_meta, *given, client=client)


@documented("saom multilevel")
def multilevel(
    model: Model,
    *,
    keep: File | None = None,
    client: Client | None = None,
    **keywords: Unpack[types.MultilevelKeywords],
) -> MultilevelFit:
    """Fits all groups in one Bayesian model, on the workers of `client` if one is given.

    The chains are kept in the folder `keep`, and continue from what it has.
    """
    given = as_model(model), keep
    native = Call.saom_multilevel
    return call("saom multilevel", MultilevelFit, keywords, native, *given, client=client)


@documented("saom power")
def power(
    model: Model,
    at: Values,
    *,
    keep: File | None = None,
    client: Client | None = None,
    **keywords: Unpack[types.PowerKeywords],
) -> PowerStudy:
    """Simulates and refits many panels, from one wave or more. `keep` and `client` are as for `meta`."""
    given = as_model(model), as_values("at", at), keep
    return call("saom power", PowerStudy, keywords, Call.saom_power, *given, client=client)


@documented("saom table")
def table(
    fits: Mapping[str, Fit | File] | Sequence[Fit | File], **keywords: Unpack[types.TableKeywords]
) -> Comparison:
    """Sets fits side by side as one table. The keys of a dictionary are their headings."""
    if isinstance(fits, Mapping):
        keywords["name"], fits = list(fits), list(fits.values())
    return call("saom table", Comparison, keywords, Call.saom_table, _as_fits(fits, "Model"))


@documented("saom effects")
def effects(
    name: str | None = None,
    *,
    model: Model | None = None,
    **keywords: Unpack[types.EffectsKeywords],
) -> Catalogue:
    """The effects with their formulas: all, one by its name, or those that have some words.

    With a `model`, only those that its variables can have are listed, each with its `uses`.
    """
    given = None if model is None else as_model(model)
    return call("saom effects", Catalogue, keywords, Call.saom_effects, name, given)
