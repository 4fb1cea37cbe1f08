"""Written by `cargo xtask python-types` from the types of the Rust library."""

# fmt: off
# ruff: noqa: F401

from __future__ import annotations

from typing import Any, Literal, TypedDict

from tieflow._inputs import File, Time
from tieflow._result import Entries, Fields, Record, Rows

__all__: list[str] = ["Adaptive", "Adjustment", "ArrivalFit", "Arrivals", "Attachment", "AttachmentFit", "Closing", "ClosingFit", "CountForecast", "Counts", "DeathRate", "EndChoice", "Exponents", "Fitness", "GapBin", "GapDensity", "GapLaw", "Gaps", "Joint", "KernelBin", "Lifetime", "Lognormal", "Method", "Mixture", "Mixtures", "ModelFit", "NodeFitness", "NodeRanking", "NotEstimable", "Outcome", "PowerLaw", "PowerLawTest", "PredictedGamma", "RankedNode", "Ranking", "RankingScore", "RankingScores", "RateExponent", "Resemblance", "Rounded", "Sample", "Spread", "Structure", "WeibullShape", "WeighedRule", "Who"]


class FitKeywords(TypedDict, total=False):
    columns: str | None
    date_format: str | None
    time_unit: Literal["microseconds", "milliseconds", "seconds", "minutes", "hours", "days", "weeks", "years"] | None
    id_case: Literal["keep", "ignore"] | None
    id_separator: str | None
    unknown_ids: Literal["keep", "drop"] | None
    min_duration: float | None
    from_: Time | None
    to: Time | None
    keep_silence: bool | None
    observed_until: Time | None
    no_locality: bool | None
    top: int | None
    seed: int | None
    threads: int | None
    out: File | None


class SimulateKeywords(TypedDict, total=False):
    columns: str | None
    date_format: str | None
    time_unit: Literal["microseconds", "milliseconds", "seconds", "minutes", "hours", "days", "weeks", "years"] | None
    id_case: Literal["keep", "ignore"] | None
    id_separator: str | None
    unknown_ids: Literal["keep", "drop"] | None
    min_duration: float | None
    from_: Time | None
    to: Time | None
    keep_silence: bool | None
    observed_until: Time | None
    model: Literal["adaptive", "paper"] | None
    nodes: int | None
    days: float | None
    growth: float | None
    lambda_: float | None
    alpha: float | None
    beta: float | None
    compare: bool | None
    seed: int | None
    threads: int | None
    out: File | None


class ForecastKeywords(TypedDict, total=False):
    columns: str | None
    date_format: str | None
    time_unit: Literal["microseconds", "milliseconds", "seconds", "minutes", "hours", "days", "weeks", "years"] | None
    id_case: Literal["keep", "ignore"] | None
    id_separator: str | None
    unknown_ids: Literal["keep", "drop"] | None
    min_duration: float | None
    from_: Time | None
    to: Time | None
    keep_silence: bool | None
    observed_until: Time | None
    cut: Time | None
    horizon: float | None
    model: Literal["adaptive", "paper"] | None
    runs: int | None
    top: int | None
    seed: int | None
    threads: int | None
    out: File | None


class Adaptive(Record):
    mixture: Mixture
    new_edges: CountForecast
    new_nodes: CountForecast


class Adjustment(Record):
    closing_factor: float
    unadjusted_clustering: float


class ArrivalFit(Fields):
    aic: float
    growth: float | None
    ks: float
    loglik: float
    nodes_by_day: list[list[float]]


class Arrivals(Record):
    models: Entries[ArrivalFit]
    nodes_by_day: list[list[float]]
    per_day: float


class Attachment(Record):
    A: AttachmentFit
    D: AttachmentFit
    DA: AttachmentFit
    DR: AttachmentFit
    age_kernel: Rows[KernelBin] | NotEstimable
    degree_kernel: Rows[KernelBin] | NotEstimable
    held_out_edges: int
    linear_loglik: float
    ranking: Ranking
    scored_edges: int
    uniform_loglik: float


class AttachmentFit(Fields):
    aic: float
    held_out_loglik: float | None
    loglik: float
    profile: list[list[float]]
    se: float | None


class Closing(Record):
    baseline_loglik: float
    held_out_edges: int
    mixtures: Mixtures
    models: Entries[ClosingFit]
    ranking: Ranking
    sample: Sample | None
    scored_edges: int


class ClosingFit(Fields):
    aic: float
    gain_per_edge: float
    gain_per_edge_se: float
    held_out_loglik: float | None
    loglik: float


class CountForecast(Record):
    baselines: Entries[Method]
    forecast: float
    held_out_error: float | None
    rules: Rows[WeighedRule]


class Counts(Record):
    edges: int
    nodes: int
    repeats: int
    resolution_seconds: float
    rows: int
    self_loops: int
    simultaneous_edges: int
    span_days: float


class DeathRate(Record):
    deaths: int
    lambda_: float
    se: float


class EndChoice(Record):
    chosen: str
    degree_factors: list[float]
    edges: int
    held_out: Entries[float]
    shares: Entries[float]


class Exponents(Record):
    degree: PowerLaw | NotEstimable
    degree_distribution: list[list[int]]
    degree_test: PowerLawTest | None
    initiated: PowerLaw | NotEstimable
    initiated_distribution: list[list[int]]
    initiated_test: PowerLawTest | None


class Fit(Record):
    arrivals: Arrivals | NotEstimable
    attachment: Attachment | NotEstimable
    closing: Closing | NotEstimable | None
    counts: Counts
    fitness: Fitness | NotEstimable
    gaps: Gaps
    hops: Entries[int] | None
    hops_null: Entries[int] | None
    hops_sample: Sample | None
    hops_sample_se: float | None
    joint: Joint | NotEstimable
    joint_rounded: Rounded | None
    lifetime: Lifetime
    notes: list[str]
    observed_gamma: Exponents
    predicted_gamma: PredictedGamma
    seed: int


class Fitness(Fields):
    aic: float
    held_out_loglik: float | None
    loglik: float
    nodes: Rows[NodeFitness]


class Forecast(Record):
    adaptive: Adaptive | None
    arrivals_per_day: float
    cut: float
    edges_by_day: list[list[float | Outcome]]
    horizon_days: float
    joint: Joint | None
    measures: Entries[Outcome]
    model: Literal["adaptive", "paper"]
    notes: list[str]
    old_edges: int
    old_nodes: int
    runs: int
    seed: int
    span_days: float
    who: Who | None


class GapBin(Record):
    alpha: float
    alpha_se: float
    beta: float
    beta_se: float
    count: int
    from_: int
    loglik: float
    mean_degree: float
    to: int


class GapDensity(Record):
    days: float
    fitted: float
    observed: float


class GapLaw(Record):
    alpha: float
    alpha_se: float
    beta: float
    beta_se: float
    loglik: float


class Gaps(Fields):
    alpha: float | None
    alpha_se: float | None
    below_resolution: int
    beta: float | None
    beta_se: float | None
    by_degree: Rows[GapBin]
    count: int
    first_gaps: Rows[GapDensity]
    loglik: float | None


class Grown(Record):
    adjustment: Adjustment | None
    alpha: float | None
    beta: float | None
    comparison: Resemblance | None
    edges: int
    gamma: float | None
    joint: Joint | None
    lambda_: float | None
    mixture: Mixture | None
    model: Literal["adaptive", "paper"]
    nodes: int
    notes: list[str]
    seed: int


class Joint(Record):
    alpha: float
    alpha_se: float
    beta: float
    beta_se: float
    free_exponent: RateExponent | NotEstimable
    gamma: float
    gamma_se: float
    lambda_: float
    lambda_se: float
    loglik: float


class KernelBin(Record):
    edges: int
    from_: int
    to: int
    weight: float


class Lifetime(Record):
    censored: DeathRate | NotEstimable
    naive: DeathRate | NotEstimable
    sources: int
    survival: list[list[float]]
    weibull: WeibullShape | NotEstimable


class Lognormal(Record):
    loglik_ratio: float
    mu: float | None
    p_value: float
    sigma: float | None
    z: float


class Method(Record):
    forecast: float
    held_out_error: float | None


class Mixture(Record):
    source: EndChoice
    source_to_newcomer: EndChoice
    target: EndChoice
    target_of_newcomer: EndChoice


class Mixtures(Record):
    held_out_edges: int
    models: Entries[ModelFit]
    ranking: Ranking
    scored_edges: int


class ModelFit(Fields):
    aic: float
    held_out_loglik: float | None
    loglik: float


class NodeFitness(Record):
    chosen: int
    fitness: float
    id: str
    sd: float


class NodeRanking(Record):
    held_out: RankingScores | None
    nodes: Rows[RankedNode]
    observed: RankingScores | None


class NotEstimable(Fields):
    not_estimable: str


class Outcome(Record):
    model: Spread | None
    observed: float | None
    preferential: Spread | None


class PowerLaw(Record):
    gamma: float
    ks: float
    se: float
    tail_nodes: int
    xmin: int


class PowerLawTest(Record):
    lognormal: Lognormal
    p_value: float
    replicates: int


class PredictedGamma(Record):
    joint: float | None
    joint_se: float | None
    naive: float | None


class RankedNode(Record):
    chance: float
    degree: int
    expected: float
    id: str
    observed: int | None
    recent: int


class Ranking(Record):
    by_aic: list[str]
    by_held_out: list[str]


class RankingScore(Record):
    auc: float | None
    top_tenth: float


class RankingScores(Record):
    degree: RankingScore
    model: RankingScore
    recent: RankingScore


class RateExponent(Record):
    eta: float
    loglik: float
    se: float


class Resemblance(Record):
    model: Structure
    observed: Structure | None
    preferential: Structure


class Rounded(Fields):
    alpha: float | None
    alpha_se: float | None
    beta: float | None
    beta_se: float | None
    free_exponent: RateExponent | NotEstimable | None
    gamma: float | None
    gamma_se: float | None
    lambda_: float | None
    lambda_se: float | None
    loglik: float | None
    step_seconds: float


class Sample(Record):
    edges: int
    of: int


class Spread(Record):
    high: float
    low: float
    mean: float


class Structure(Record):
    clustering: float | None
    clustering_by_degree: list[list[float]]
    degree_distribution: list[list[int]]
    distance_sources: int
    distances: list[float]
    edges: int
    largest_degree: int
    mean_distance: float | None
    nodes: int
    only_receive: int
    power_law: PowerLaw | NotEstimable


class WeibullShape(Record):
    se: float
    shape: float


class WeighedRule(Record):
    forecast: float
    held_out_error: float | None
    name: str
    weight: float


class Who(Record):
    acts: NodeRanking
    gains: NodeRanking
