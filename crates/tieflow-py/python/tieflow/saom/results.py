"""The results of actor-oriented models. The fields are those of each command's JSON."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal

from tieflow._result import Fields, Record, Result, Rows

if TYPE_CHECKING:
    import pandas as pd

Trend = Literal["both", "up_only", "down_only"]


class Parameter(Record):
    variable: str
    function: Literal["rate", "evaluation", "endowment", "creation"]
    effect: str


class Value(Parameter):
    estimate: float


class Estimate(Value):
    fixed: bool
    se: float | None
    se_error: float | None
    p: float | None
    target: float | None
    t_ratio: float | None


class Constraint(Record):
    variable: str
    period: int
    trend: Trend


class Failure(Record):
    reason: str
    parameters: Rows[Parameter]


class Estimates(Record):
    estimator: Literal["moments", "likelihood", "continuous"]
    parameters: Rows[Estimate]
    max_convergence_ratio: float | None
    converged: bool
    simulations: int
    failure: Failure | None
    conditioned_on: str | None
    seed: int
    constraints: Rows[Constraint]
    notes: list[str]
    covariance: list[list[float]] | None
    selection: Rows[Fields]
    influence: Rows[Fields]
    model: dict[str, Any]
    data_digest: dict[str, str]
    derivative: list[list[float]] | None
    statistics_covariance: list[list[float]] | None


class Fit(Result, Estimates):
    """Unless it has `converged`, its estimates are only where the search stopped."""

    _rows = "parameters"


class StartingModel(Result):
    files: list[str]
    text: str
    doubts: list[str]


class Variable(Record):
    name: str
    waves: Rows[Fields]
    periods: Rows[Fields]


class Panel(Record):
    group: str | None
    actors: int | None
    networks: Rows[Variable]
    behaviors: Rows[Variable]
    covariates: Rows[Fields]
    notes: list[str]


class Description(Result, Panel):
    """One panel or, if the model has them, only its `groups`."""

    groups: Rows[Panel]

    def to_frame(self) -> pd.DataFrame:
        """A row for each wave of each network."""
        return Rows(
            Record({"group": panel.group, "network": network.name, "wave": k, **wave.to_dict()})
            for panel in self.groups or [self]
            for network in panel.networks
            for k, wave in enumerate(network.waves, 1)
        ).to_frame()


class Simulated(Record):
    runs: int
    seed: int
    constraints: Rows[Constraint]
    notes: list[str]


class Statistic(Value):
    target: float
    mean: float
    sd: float


class Simulation(Result, Simulated):
    _rows = "parameters"
    parameters: Rows[Statistic]
    derivative: list[list[float]] | None


class Category(Record):
    label: str
    observed: float
    mean: float
    interval: list[float]


class GofTest(Record):
    variable: str
    statistic: str
    period: int | None
    distance: float
    p: float
    categories: Rows[Category]


class GoodnessOfFit(Result, Simulated):
    _rows = "tests"
    conditional: bool
    tests: Rows[GofTest]
    by_period: Rows[GofTest]


class ChiSquared(Record):
    chi_squared: float
    df: int
    p: float | None


class WaldTest(ChiSquared):
    hypothesis: str
    terms: Rows[Fields]


class ScoreTest(Parameter, ChiSquared):
    value: float
    z: float | None
    one_step: float | None


class EffectOverTime(Parameter, ChiSquared):
    one_step: list[float]


class TimeTest(ChiSquared):
    effects: Rows[EffectOverTime]
    periods: Rows[ChiSquared]


class Importance(Parameter):
    shares: list[float | None]


class Tests(Result, Simulated):
    _rows = "score_tests"
    conditional: bool
    wald_tests: Rows[WaldTest]
    score_tests: Rows[ScoreTest]
    joint_score_test: ChiSquared | None
    one_step: Rows[Value]
    time_test: TimeTest | None
    importance: Rows[Importance]


class Pooled(Value):
    groups: int
    se: float
    interval: list[float]
    p: float | None
    tau: float
    q: float
    q_p: float
    i_squared: float


class GroupFit(Record):
    group: str
    failure: str | None
    fit: Estimates | None


class MetaAnalysis(Result):
    _rows = "parameters"
    parameters: Rows[Pooled]
    groups: Rows[GroupFit]
    seed: int
    notes: list[str]


class Power(Parameter):
    truth: float
    bias: float
    bias_se: float
    sd: float
    mean_se: float
    coverage: float
    power: float | None


class PowerStudy(Result):
    _rows = "parameters"
    panels: int
    converged: int
    failures: dict[str, int]
    seed: int
    constraints: Rows[Constraint]
    notes: list[str]
    parameters: Rows[Power]


class Effect(Record):
    name: str
    title: str
    formula: str
    meaning: str
    arguments: list[str]
    p: Any
    applies_to: list[str]
    depends_on: str
    is_rate: bool


class Catalogue(Result):
    _rows = "effects"
    effects: Rows[Effect]


class Comparison(Result, Fields):
    """Fits side by side."""

    def to_frame(self) -> pd.DataFrame:
        """A row for each parameter of each fit."""
        return Rows(
            Record({"fit": fit.name, **parameter.to_dict()})
            for fit in self["fits"]
            for parameter in fit.parameters
        ).to_frame()

    def to_csv(self) -> str:
        return self._report.tables["csv"][0]

    def to_html(self) -> str:
        return self._report.tables["html"][0]
