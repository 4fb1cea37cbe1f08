"""Written by `cargo xtask python-types` from the types of the Rust library."""

# fmt: off
# ruff: noqa: F401

from __future__ import annotations

from typing import Any, Literal, TypedDict

from tieflow._inputs import File, Time
from tieflow._result import Entries, Fields, Record, Rows

__all__: list[str] = ["Actor", "Band", "Check", "Companion", "Model", "Posterior", "Unidentified"]


class SimulateKeywords(TypedDict, total=False):
    replicates: int | None
    actors: int | None
    steps: int | None
    initial_actors: int | None
    arrivals: int | None
    contexts: int | None
    alpha: float | None
    alpha_peak: float | None
    switch_every: int | None
    friend_a: float | None
    friend_b: float | None
    gamma_high: float | None
    gamma_low: float | None
    epsilon: float | None
    weight_cap: int | None
    triadic: bool | None
    seed: int | None
    threads: int | None
    out: File | None


class FitKeywords(TypedDict, total=False):
    columns: str | None
    date_format: str | None
    time_unit: Literal["microseconds", "milliseconds", "seconds", "minutes", "hours", "days", "weeks", "years"] | None
    id_case: Literal["keep", "ignore"] | None
    id_separator: str | None
    unknown_ids: Literal["keep", "drop"] | None
    min_duration: float | None
    step: str | float | None
    from_: Time | None
    to: Time | None
    keep_silence: bool | None
    fix_rates: bool | None
    chains: int | None
    ess: int | None
    max_sweeps: int | None
    actors: int | None
    steps: int | None
    initial_actors: int | None
    arrivals: int | None
    contexts: int | None
    alpha: float | None
    alpha_peak: float | None
    switch_every: int | None
    friend_a: float | None
    friend_b: float | None
    gamma_high: float | None
    gamma_low: float | None
    epsilon: float | None
    weight_cap: int | None
    triadic: bool | None
    seed: int | None
    threads: int | None
    out: File | None


class Actor(Record):
    arrival: int
    companions: Rows[Companion]
    friendliness: Posterior
    id: str


class Band(Record):
    interval: list[float]
    observed: float
    p: float
    predicted: float
    verdict: Literal["fits", "model_too_low", "model_too_high"]


class Check(Record):
    level: Band
    statistic: str
    steps_outside: int
    variation: Band


class Companion(Record):
    id: str
    share: float


class Fit(Record):
    actors: Rows[Actor]
    capped_weights: int
    chains: int
    checks: Rows[Check]
    converged: bool
    gamma_high: Posterior
    gamma_low: Posterior
    interrupted: bool
    mean_friendliness: Posterior
    model: Model
    notes: list[str]
    seed: int
    start: int
    steps: int
    sweeps: int
    unidentified: Rows[Unidentified]
    warmup: int


class Model(Record):
    alpha: float
    alpha_peak: float
    contexts: int
    epsilon: float
    friend_a: float
    friend_b: float
    gamma_high: float
    gamma_low: float
    switch_every: int
    triadic: bool
    weight_cap: int


class Posterior(Record):
    ess: float | None
    interval: list[float]
    mean: float
    rhat: float | None
    sd: float
    tail_ess: float | None


class Summary(Record):
    births_per_step: float
    births_per_step_se: float | None
    capped_replicates: int
    clustering: float
    clustering_deg2: float
    clustering_deg2_se: float | None
    clustering_se: float | None
    deaths_per_step: float
    deaths_per_step_se: float | None
    diameter: float
    diameter_se: float | None
    introductions_per_step: float
    introductions_per_step_se: float | None
    mean_degree: float
    mean_degree_se: float | None
    mean_log_weight: float
    mean_log_weight_se: float | None
    mean_path_length: float
    mean_path_length_se: float | None
    mean_weight: float
    mean_weight_se: float | None
    meetings_per_step: float
    meetings_per_step_se: float | None
    replicates: int
    sampled_replicates: int


class Unidentified(Record):
    what: str
    why: str
