"""Written by `cargo xtask python-types` from the types of the Rust library."""

# fmt: off
# ruff: noqa: F401

from __future__ import annotations

from typing import Any, Literal, TypedDict

from tieflow._inputs import File, Time
from tieflow._result import Entries, Fields, Record, Rows

__all__: list[str] = ["ActorChoices", "ActorOption", "BehaviorChange", "BehaviorVariable", "BehaviorWave", "Candidate", "Category", "ChangedActors", "ChangedParameter", "ChiSquared", "Column", "Constraint", "ContinuousChange", "ContinuousWave", "Contrast", "CovariateSummary", "Decomposition", "DescribedContinuousWave", "Drift", "Effect", "EffectOverTime", "EffectSize", "Entropy", "Estimate", "Estimates", "EstimationRecord", "ExpectedAutocorrelation", "ExpectedOutcome", "Failure", "GofTest", "GroupCorrelation", "GroupEstimate", "GroupEstimates", "GroupFit", "Importance", "InfluenceTable", "InternalParameter", "Marginal", "MarginalEffect", "ModelRecord", "NetworkChange", "NetworkWave", "Panel", "Parameter", "Pooled", "PopulationParameter", "Power", "Prediction", "PredictiveCheck", "Prior", "ReducedModel", "ScenarioOutcome", "ScoreTest", "SelectionTable", "ShareIntervals", "Shares", "Slope", "Statistic", "TimeTest", "Use", "Value", "Variable", "VariableRecord", "WaldTerm", "WaldTest"]


class InitKeywords(TypedDict, total=False):
    threads: int | None
    out: File | None


class DescribeKeywords(TypedDict, total=False):
    threads: int | None
    out: File | None


class FitKeywords(TypedDict, total=False):
    imputations: int | None
    seed: int | None
    threads: int | None
    out: File | None


class PoolKeywords(TypedDict, total=False):
    threads: int | None
    out: File | None


class SimulateKeywords(TypedDict, total=False):
    runs: int | None
    scores: bool | None
    changes: bool | None
    as_observed: bool | None
    seed: int | None
    threads: int | None
    out: File | None


class GofKeywords(TypedDict, total=False):
    runs: int | None
    by_period: bool | None
    statistic: str | list[str] | tuple[str, ...] | None
    levels: str | list[int] | list[float] | range | None
    cumulative: bool | None
    mend: Literal["misfit", "always", "never"] | None
    candidate: str | list[str] | tuple[str, ...] | None
    seed: int | None
    threads: int | None
    out: File | None


class TestKeywords(TypedDict, total=False):
    runs: int | None
    wald: str | list[str] | tuple[str, ...] | None
    add: str | list[str] | tuple[str, ...] | None
    seed: int | None
    threads: int | None
    out: File | None


class MetaKeywords(TypedDict, total=False):
    uncorrected: bool | None
    name: str | list[str] | tuple[str, ...] | None
    seed: int | None
    threads: int | None
    out: File | None


class MultilevelKeywords(TypedDict, total=False):
    chains: int | None
    ess: int | None
    max_sweeps: int | None
    seed: int | None
    threads: int | None
    out: File | None


class PowerKeywords(TypedDict, total=False):
    panels: int | None
    seed: int | None
    threads: int | None
    out: File | None


class DecomposeKeywords(TypedDict, total=False):
    runs: int | None
    network: str | None
    behavior: str | None
    selection: str | list[str] | tuple[str, ...] | None
    influence: str | list[str] | tuple[str, ...] | None
    seed: int | None
    threads: int | None
    out: File | None


class ChoicesKeywords(TypedDict, total=False):
    period: int | None
    variable: str | None
    actor: str | list[str] | tuple[str, ...] | None
    seed: int | None
    threads: int | None
    out: File | None


class WhatIfKeywords(TypedDict, total=False):
    set: str | list[str] | tuple[str, ...] | None
    parameter: str | list[str] | tuple[str, ...] | None
    actor: str | list[str] | tuple[str, ...] | None
    among: str | list[str] | tuple[str, ...] | None
    top: int | None
    by: str | None
    hold: bool | None
    period: int | None
    runs: int | None
    seed: int | None
    threads: int | None
    out: File | None


class TableKeywords(TypedDict, total=False):
    name: str | list[str] | tuple[str, ...] | None
    title: str | None
    decimals: int | None
    no_stars: bool | None
    no_rates: bool | None
    threads: int | None
    out: File | None


class EffectsKeywords(TypedDict, total=False):
    search: str | None
    threads: int | None
    out: File | None


class ActorChoices(Record):
    actor: str
    group: str | None
    options: Rows[ActorOption]
    period: int
    variable: str


class ActorOption(Record):
    changes: Entries[float]
    option: str | int | None
    probability: float
    tied: bool | None


class BehaviorChange(Record):
    down: int
    same: int
    trend: Literal["both", "up_only", "down_only"]
    up: int


class BehaviorWave(Record):
    counts: Entries[int]
    mean: float | None
    missing: int


class Candidate(Record):
    chi_squared: float
    df: int
    effect: str
    function: Literal["rate", "evaluation", "endowment", "creation", "gmm"]
    one_step: float | None
    p: float | None
    predicted: Rows[Prediction]
    variable: str
    z: float | None


class Catalogue(Record):
    effects: Rows[Effect]


class Category(Record):
    interval: list[float]
    label: str
    mean: float
    observed: float


class ChangedActors(Record):
    actors: list[str] | None
    group: str | None
    period: int


class ChangedParameter(Record):
    effect: str
    estimate: float
    function: Literal["rate", "evaluation", "endowment", "creation", "gmm"]
    value: float
    variable: str


class ChiSquared(Record):
    chi_squared: float
    df: int
    p: float | None


class ChoicesAtWaves(Record):
    actors: list[str]
    choices: Rows[ActorChoices]
    constraints: Rows[Constraint]
    drifts: Rows[Drift]
    effect_sizes: Rows[EffectSize]
    entropy: Rows[Entropy]
    marginal_effects: Rows[MarginalEffect]
    notes: list[str]
    period: int | None
    seed: int


class Column(Record):
    conditioned_on: str | None
    converged: bool | None
    estimator: Literal["moments", "likelihood", "continuous"] | str | None
    imputations: int | None
    max_convergence_ratio: float | None
    name: str
    parameters: Rows[Estimate]


class Constraint(Record):
    period: int
    trend: Literal["both", "up_only", "down_only"]
    variable: str


class ContinuousChange(Record):
    actors: int
    mean: float | None
    sd: float | None


class ContinuousWave(Record):
    highest: float | None
    lowest: float | None
    mean: float | None
    missing: int
    sd: float | None


class Contrast(Record):
    estimate: float
    se: float


class CovariateSummary(Record):
    categories: list[str]
    highest: float | None
    lowest: float | None
    mean: float | None
    missing: int
    name: str


class Decomposition(Record):
    behavior: str
    chance: float
    index: Literal["moran", "geary"]
    influence_effects: Rows[Parameter]
    intervals: ShareIntervals
    models: Rows[ExpectedAutocorrelation]
    near_chance: bool
    network: str
    observed: float
    selection_effects: Rows[Parameter]
    shares: Shares


class Decompositions(Record):
    conditional: bool
    constraints: Rows[Constraint]
    converged: bool
    decompositions: Rows[Decomposition]
    notes: list[str]
    refits: Rows[ReducedModel]
    runs: int
    seed: int


class Effect(Record):
    applies_to: list[Literal["directed", "undirected", "two_mode", "behavior", "continuous"]]
    arguments: list[Literal["attribute", "category", "alter_attribute", "alter_category", "dyadic", "dyadic_of_first", "alter_pairs", "network", "one_mode", "directed", "parallel", "any_network", "parallel_to_first", "period"]]
    cost: Literal["linear", "classes", "quadratic"]
    depends_on: Literal["ego", "dyadic", "other"]
    family: str
    formula: str
    is_rate: bool
    meaning: str
    name: str
    p: InternalParameter | None
    quadratic_at: list[float]
    source: str
    title: str
    uses: Rows[Use]


class BehaviorVariable(Record):
    name: str
    periods: Rows[BehaviorChange]
    waves: Rows[BehaviorWave]


class DescribedContinuousWave(Record):
    name: str
    periods: Rows[ContinuousChange]
    waves: Rows[ContinuousWave]


class Variable(Record):
    name: str
    periods: Rows[NetworkChange]
    waves: Rows[NetworkWave]


class Panel(Record):
    actors: int
    behaviors: Rows[BehaviorVariable]
    continuous: Rows[DescribedContinuousWave]
    covariates: Rows[CovariateSummary]
    group: str | None
    networks: Rows[Variable]
    notes: list[str]


class Descriptions(Record):
    actors: int | None
    behaviors: Rows[BehaviorVariable]
    continuous: Rows[DescribedContinuousWave]
    covariates: Rows[CovariateSummary]
    group: str | None
    groups: Rows[Panel]
    networks: Rows[Variable]
    notes: list[str]


class Drift(Record):
    actor: str
    diffusion: float
    drift: float
    group: str | None
    period: int
    terms: Entries[float]
    value: float
    variable: str


class EffectOverTime(Record):
    chi_squared: float
    df: int
    effect: str
    function: Literal["rate", "evaluation", "endowment", "creation", "gmm"]
    one_step: list[float]
    p: float | None
    variable: str


class EffectSize(Record):
    effect: str
    function: Literal["rate", "evaluation", "endowment", "creation", "gmm"]
    importance: float | None
    period: int
    sigma: float
    variable: str


class Entropy(Record):
    actors: int
    period: int
    r_squared: float
    variable: str


class Estimate(Record):
    df: float | None
    effect: str
    estimate: float
    fixed: bool
    function: Literal["rate", "evaluation", "endowment", "creation", "gmm"]
    missing_information: float | None
    p: float | None
    se: float | None
    se_error: float | None
    t_ratio: float | None
    target: float | None
    variable: str


class EstimationRecord(Record):
    method: Literal["auto", "conditional", "unconditional", "likelihood", "continuous"]


class ExpectedAutocorrelation(Record):
    expected: float | None
    model: Literal["trend", "control", "selection", "influence", "full"]
    se: float | None


class ExpectedOutcome(Record):
    estimate: float
    interval: list[float]
    monte_carlo_error: float
    se: float


class Failure(Record):
    parameters: Rows[Parameter]
    reason: Literal["interrupted", "boundary", "collinear", "rate_unbounded", "unidentified", "target_not_reached"]


class Estimates(Record):
    conditioned_on: str | None
    constraints: Rows[Constraint]
    converged: bool | None
    covariance: list[list[float]] | None
    data_digest: Entries[str]
    derivative: list[list[float]] | None
    estimator: Literal["moments", "likelihood", "continuous"] | str | None
    failure: Failure | None
    imputations: int | None
    influence: Rows[InfluenceTable]
    max_convergence_ratio: float | None
    model: ModelRecord
    notes: list[str]
    parameters: Rows[Estimate]
    seed: int
    selection: Rows[SelectionTable]
    simulations: int
    statistics_covariance: list[list[float]] | None


class FitTable(Record):
    fits: Rows[Column]
    notes: list[str]


class GofTest(Record):
    categories: Rows[Category]
    distance: float
    name: str
    p: float
    period: int | None
    statistic: Literal["indegree", "outdegree", "triad_census", "geodesic", "behavior", "edgewise_partners", "dyadwise_partners", "mixed_triad_census", "ego_alter", "transitions", "autocorrelation", "effects", "own"]
    variable: str


class GoodnessOfFit(Record):
    by_period: Rows[GofTest]
    candidates: Rows[Candidate]
    conditional: bool
    constraints: Rows[Constraint]
    notes: list[str]
    runs: int
    seed: int
    tests: Rows[GofTest]


class GroupCorrelation(Record):
    ess: float | None
    first: str
    interval: list[float]
    mean: float
    rhat: float | None
    sd: float
    second: str


class GroupEstimate(Record):
    effect: str
    function: Literal["rate", "evaluation", "endowment", "creation", "gmm"]
    interval: list[float]
    mean: float
    sd: float
    variable: str


class GroupEstimates(Record):
    group: str
    parameters: Rows[GroupEstimate]


class GroupFit(Record):
    failure: str | None
    fit: Estimates | None
    group: str
    pooled: bool


class Importance(Record):
    effect: str
    function: Literal["rate", "evaluation", "endowment", "creation", "gmm"]
    shares: list[float | None]
    variable: str


class InfluenceTable(Record):
    behavior: str
    cells: list[Rows[Contrast]]
    friends: int
    network: str
    values: list[float]


class InternalParameter(Record):
    choices: list[float]
    default: float
    least: float | None


class Marginal(Record):
    ess: float | None
    interval: list[float]
    mean: float
    rhat: float | None
    sd: float


class MarginalEffect(Record):
    effect: str
    estimate: float
    function: Literal["rate", "evaluation", "endowment", "creation", "gmm"]
    interval: list[float] | None
    se: float | None
    variable: str


class MetaAnalysis(Record):
    converged: bool
    corrected: bool
    groups: Rows[GroupFit]
    notes: list[str]
    of_saved_fits: bool
    parameters: Rows[Pooled]
    seed: int


class ModelRecord(Record):
    absent_actors: Literal["removed", "passive"] | None
    behavior: Entries[VariableRecord] | None
    covariate: Entries[VariableRecord] | None
    dyadic: Entries[VariableRecord] | None
    estimation: EstimationRecord | None
    network: Entries[VariableRecord] | None


class MultilevelFit(Record):
    chains: int
    checks: Rows[PredictiveCheck]
    constraints: Rows[Constraint]
    converged: bool
    correlations: Rows[GroupCorrelation]
    draws: Entries[list[list[float]]]
    failure: str | None
    groups: Rows[GroupEstimates]
    notes: list[str]
    parameters: Rows[PopulationParameter]
    seed: int
    slopes: Rows[Slope]
    sweeps: int
    thinning: int
    warmup: int


class NetworkChange(Record):
    created: int
    dissolved: int
    jaccard: float | None
    kept: int
    trend: Literal["both", "up_only", "down_only"]


class NetworkWave(Record):
    asymmetric: int | None
    mean_degree: float
    missing: int
    mutual: int | None
    structural: int
    ties: int


class Parameter(Record):
    effect: str
    function: Literal["rate", "evaluation", "endowment", "creation", "gmm"]
    variable: str


class Pooled(Record):
    common_p: float | None
    effect: str
    estimate: float
    function: Literal["rate", "evaluation", "endowment", "creation", "gmm"]
    groups: int
    i_squared: float
    interval: list[float]
    p: float | None
    q: float
    q_p: float
    se: float
    tau: float
    uncorrected: float | None
    variable: str


class PopulationParameter(Record):
    between_sd: Marginal | None
    effect: str
    ess: float | None
    function: Literal["rate", "evaluation", "endowment", "creation", "gmm"]
    interval: list[float]
    mean: float
    prior: Prior
    rhat: float | None
    sd: float
    variable: str


class Power(Record):
    bias: float
    bias_se: float
    coverage: float
    effect: str
    function: Literal["rate", "evaluation", "endowment", "creation", "gmm"]
    mean_se: float
    power: float | None
    sd: float
    truth: float
    variable: str


class PowerStudy(Record):
    constraints: Rows[Constraint]
    converged: int
    failures: Entries[int]
    notes: list[str]
    panels: int
    parameters: Rows[Power]
    seed: int


class Prediction(Record):
    distance: float
    p: float
    test: int


class PredictiveCheck(Record):
    between_p: float | None
    effect: str
    estimated: bool
    function: Literal["rate", "evaluation", "endowment", "creation", "gmm"]
    interval: list[float]
    mean: float
    observed: float
    p: float
    variable: str


class Prior(Record):
    between_sd: float | None
    mean: float | None
    sd: float | None
    slope_sd: float | None


class ReducedModel(Record):
    behavior: str
    failure: str | None
    model: Literal["trend", "control", "selection", "influence", "full"]
    network: str
    parameters: Rows[Value]


class ScenarioOutcome(Record):
    actors: Literal["others", "changed", "all"]
    baseline: ExpectedOutcome
    difference: ExpectedOutcome
    measure: Literal["mean", "outdegree", "indegree", "mutual_degree", "moran"]
    network: str | None
    scenario: ExpectedOutcome
    variable: str


class ScoreTest(Record):
    chi_squared: float
    df: int
    effect: str
    function: Literal["rate", "evaluation", "endowment", "creation", "gmm"]
    one_step: float | None
    p: float | None
    value: float
    variable: str
    z: float | None


class SelectionTable(Record):
    attribute: str
    cells: list[Rows[Contrast]]
    network: str
    values: list[float]


class ShareIntervals(Record):
    control: list[float] | None
    indeterminate: list[float] | None
    influence: list[float] | None
    selection: list[float] | None
    trend: list[float] | None


class Shares(Record):
    control: float | None
    indeterminate: float | None
    influence: float | None
    selection: float | None
    trend: float | None


class Statistic(Record):
    effect: str
    estimate: float
    function: Literal["rate", "evaluation", "endowment", "creation", "gmm"]
    mean: float
    sd: float
    target: float
    variable: str


class Simulation(Record):
    constraints: Rows[Constraint]
    derivative: list[list[float]] | None
    notes: list[str]
    parameters: Rows[Statistic]
    runs: int
    seed: int


class Slope(Record):
    covariate: str
    effect: str
    ess: float | None
    function: Literal["rate", "evaluation", "endowment", "creation", "gmm"]
    interval: list[float]
    mean: float
    rhat: float | None
    sd: float
    variable: str


class StartingModel(Record):
    doubts: list[str]
    files: list[str]
    text: str


class Tests(Record):
    conditional: bool
    constraints: Rows[Constraint]
    importance: Rows[Importance]
    joint_score_test: ChiSquared | None
    notes: list[str]
    one_step: Rows[Value]
    runs: int
    score_tests: Rows[ScoreTest]
    seed: int
    time_test: TimeTest | None
    wald_tests: Rows[WaldTest]


class TimeTest(Record):
    chi_squared: float
    df: int
    effects: Rows[EffectOverTime]
    p: float | None
    periods: Rows[ChiSquared]


class Use(Record):
    effect: str
    variable: str


class Value(Record):
    effect: str
    estimate: float
    function: Literal["rate", "evaluation", "endowment", "creation", "gmm"]
    variable: str


class VariableRecord(Record):
    allow_only: bool | None
    at_least_one: Entries[bool] | None
    boundary: Literal["restricted", "absorbing"] | None
    centered: bool | None
    contemporaneous: bool | None
    continuous: bool | None
    creation: list[str]
    disjoint: Entries[bool] | None
    double_step: float | None
    effects: list[str] | None
    endowment: list[str]
    gmm: list[str]
    higher: Entries[bool] | None
    max_degree: int | None
    offset: float | None
    rate: list[str]
    settings: bool | None
    tie_rule: Literal["forcing", "confirmation", "pairwise_forcing", "pairwise_agreement", "pairwise_joint"] | None
    while_absent: Literal["ignored", "filled", "missing_after", "missing", "as_given"] | None


class WaldTerm(Record):
    combination: str
    estimate: float
    p: float
    se: float


class WaldTest(Record):
    chi_squared: float
    df: int
    hypothesis: str
    p: float | None
    terms: Rows[WaldTerm]


class WhatIf(Record):
    changes: list[str]
    conditional: bool
    constraints: Rows[Constraint]
    draws: int
    held: bool
    notes: list[str]
    outcomes: Rows[ScenarioOutcome]
    parameters: Rows[ChangedParameter]
    periods: Rows[ChangedActors]
    runs: int
    seed: int
