"""Written by `cargo xtask python-types` from the types of the Rust library."""

# fmt: off
# ruff: noqa: F401

from __future__ import annotations

from typing import Any, Literal, TypedDict

from tieflow._inputs import File, Time
from tieflow._result import Entries, Fields, Record, Rows

__all__: list[str] = ["ArrivalFit", "Arrivals", "Attachment", "AttachmentFit", "Closing", "ClosingFit", "Counts", "DeathRate", "Exponents", "GapBin", "GapDensity", "GapLaw", "Gaps", "Joint", "KernelBin", "Lifetime", "Mixtures", "ModelFit", "NotEstimable", "Outcome", "PowerLaw", "PredictedGamma", "Ranking", "RateExponent", "Resemblance", "Rounded", "Sample", "Spread", "Structure", "WeibullShape"]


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
    no_locality: bool | None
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
    cut: Time | None
    runs: int | None
    seed: int | None
    threads: int | None
    out: File | None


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


class Exponents(Record):
    degree: PowerLaw | NotEstimable
    degree_distribution: list[list[int]]
    initiated: PowerLaw | NotEstimable
    initiated_distribution: list[list[int]]


class Fit(Record):
    arrivals: Arrivals | NotEstimable
    attachment: Attachment | NotEstimable
    closing: Closing | NotEstimable | None
    counts: Counts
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


class Forecast(Record):
    arrivals_per_day: float
    cut: float
    edges_by_day: list[list[float | Outcome]]
    horizon_days: float
    joint: Joint
    measures: Entries[Outcome]
    notes: list[str]
    old_edges: int
    old_nodes: int
    runs: int
    seed: int
    span_days: float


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
    alpha: float
    beta: float
    comparison: Resemblance | None
    edges: int
    gamma: float
    joint: Joint | None
    lambda_: float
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


class Mixtures(Record):
    held_out_edges: int
    models: Entries[ModelFit]
    ranking: Ranking
    scored_edges: int


class ModelFit(Fields):
    aic: float
    held_out_loglik: float | None
    loglik: float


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


class PredictedGamma(Record):
    joint: float | None
    joint_se: float | None
    naive: float | None


class Ranking(Record):
    by_aic: list[str]
    by_held_out: list[str]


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
    power_law: PowerLaw | NotEstimable


class WeibullShape(Record):
    se: float
    shape: float
