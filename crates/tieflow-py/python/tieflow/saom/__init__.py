"""Stochastic actor-oriented models of networks and behaviour.

A `model` is the path of a model file, or the same tables as dictionaries, in which an array, a
frame or a graph may stand for any file. A keyword that is `None` has the command's default.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Unpack

from tieflow._call import Call, Common, File, Model, Seeded, Values, command
from tieflow._result import Record
from tieflow.saom.results import (
    Catalogue,
    Comparison,
    Description,
    Fit,
    GoodnessOfFit,
    MetaAnalysis,
    PowerStudy,
    Simulation,
    StartingModel,
    Tests,
)

if TYPE_CHECKING:
    from distributed import Client

__all__ = [
    "Catalogue",
    "Comparison",
    "Description",
    "Fit",
    "GoodnessOfFit",
    "MetaAnalysis",
    "PowerStudy",
    "Simulation",
    "StartingModel",
    "Tests",
    "describe",
    "effects",
    "fit",
    "gof",
    "init",
    "meta",
    "power",
    "simulate",
    "table",
    "test",
]


@command("saom init")
def init(*files: File, output: File | None = None, **common: Unpack[Common]) -> StartingModel:
    """Writes a commented starting model for some data files, or for those in a folder."""
    return Call("saom init").run(StartingModel, *files, output=output, **common)


@command("saom describe")
def describe(model: Model, **common: Unpack[Common]) -> Description:
    """Ties, turnover, Jaccard indices, scores and missing values."""
    call = Call("saom describe")
    return call.run(Description, call.model(model), **common)


@command("saom fit")
def fit(
    model: Model,
    *,
    from_: Values | None = None,
    client: Client | None = None,
    **common: Unpack[Seeded],
) -> Fit:
    """Estimates a model, with its simulations on the workers of `client` if one is given.

    After Ctrl-C, the `KeyboardInterrupt` has the estimates so far as `partial`, for `from_`.
    """
    call = Call("saom fit", client)
    return call.run(Fit, call.model(model), from_=call.values("from_", from_), **common)


@command("saom simulate")
def simulate(
    model: Model,
    at: Values,
    *,
    runs: int | None = None,
    scores: bool = False,
    waves: File | None = None,
    changes: bool = False,
    **common: Unpack[Seeded],
) -> Simulation:
    """Simulates a model's statistics at given parameter values."""
    call = Call("saom simulate")
    options = {"runs": runs, "scores": scores, "waves": waves, "changes": changes, **common}
    return call.run(Simulation, call.model(model), at=call.values("at", at), **options)


@command("saom gof")
def gof(
    model: Model,
    at: Values,
    *,
    runs: int | None = None,
    by_period: bool = False,
    **common: Unpack[Seeded],
) -> GoodnessOfFit:
    """Compares degrees, triads, distances and scores with those of simulations from a fit."""
    call = Call("saom gof")
    options = {"runs": runs, "by_period": by_period, **common}
    return call.run(GoodnessOfFit, call.model(model), at=call.values("at", at), **options)


@command("saom test")
def test(
    model: Model,
    at: Values,
    *,
    runs: int | None = None,
    wald: str | Sequence[str] = (),
    add: str | Sequence[str] = (),
    **common: Unpack[Seeded],
) -> Tests:
    """Wald and score tests, heterogeneity over time, and the relative importance of effects."""
    call = Call("saom test")
    options = {"runs": runs, "wald": wald, "add": add, **common}
    return call.run(Tests, call.model(model), at=call.values("at", at), **options)


@command("saom meta")
def meta(
    model: Model,
    *,
    keep: File | None = None,
    client: Client | None = None,
    **common: Unpack[Seeded],
) -> MetaAnalysis:
    """Fits each group apart, on the workers of `client` if one is given, and pools the estimates."""
    call = Call("saom meta", client)
    return call.run(MetaAnalysis, call.model(model), keep=keep, **common)


@command("saom power")
def power(
    model: Model,
    at: Values,
    *,
    panels: int | None = None,
    keep: File | None = None,
    client: Client | None = None,
    **common: Unpack[Seeded],
) -> PowerStudy:
    """Simulates and refits many panels, on the workers of `client` if one is given."""
    call = Call("saom power", client)
    options = {"panels": panels, "keep": keep, **common}
    return call.run(PowerStudy, call.model(model), at=call.values("at", at), **options)


@command("saom table")
def table(
    fits: Mapping[str, Fit | File] | Sequence[Fit | File],
    *,
    title: str | None = None,
    decimals: int | None = None,
    no_stars: bool = False,
    no_rates: bool = False,
    **common: Unpack[Common],
) -> Comparison:
    """Sets fits side by side as one table. The keys of a dictionary are their headings."""
    call = Call("saom table")
    names, given = (list(fits), list(fits.values())) if isinstance(fits, Mapping) else ([], fits)
    files = [call.values(f"Model {k}", fit) for k, fit in enumerate(given, 1)]
    if not names and any(isinstance(fit, Record) for fit in given):
        names = [f"Model {k}" for k, _ in enumerate(files, 1)]
    options = {"title": title, "decimals": decimals, "no_stars": no_stars, "no_rates": no_rates}
    return call.run(Comparison, *files, name=names, **options, **common)


@command("saom effects")
def effects(name: str | None = None, **common: Unpack[Common]) -> Catalogue:
    """All the effects with their formulas, or one of them."""
    call = Call("saom effects")
    return call.run(Catalogue, name, **common)
