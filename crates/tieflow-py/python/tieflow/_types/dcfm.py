"""Written by `cargo xtask python-types` from the types of the Rust library."""

# fmt: off
# ruff: noqa: F401

from __future__ import annotations

from typing import Any, Literal, TypedDict

from tieflow._inputs import File, Time
from tieflow._result import Entries, Fields, Record, Rows

__all__: list[str] = ["Actor", "Band", "Candidate", "Check", "Choice", "Companion", "Louvain", "Model", "Move", "Posterior", "Unidentified"]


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
    crossing: float | None
    stay: float | None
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
    variant: Literal["paper", "crossing", "varying"] | None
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
    crossing: float | None
    stay: float | None
    epsilon: float | None
    weight_cap: int | None
    triadic: bool | None
    seed: int | None
    threads: int | None
    out: File | None


class Actor(Record):
    arrival: int
    companions: Rows[Companion]
    context: int | None
    context_share: float | None
    friendliness: Posterior
    id: str
    louvain: int | None


class Band(Record):
    interval: list[float]
    observed: float
    p: float
    predicted: float
    verdict: Literal["fits", "model_too_low", "model_too_high"]


class Candidate(Record):
    chosen: bool
    contexts: int
    score: float
    se: float
    variant: Literal["paper", "crossing", "varying"]


class Check(Record):
    level: Band
    statistic: str
    steps_outside: int
    variation: Band


class Choice(Record):
    births: int
    candidates: Rows[Candidate]
    given_contexts: int | None
    louvain_score: float
    louvain_se: float
    of_contexts: bool
    of_variant: bool
    score: float


class Companion(Record):
    id: str
    share: float


class Fit(Record):
    absence: float
    activity: list[float]
    actors: Rows[Actor]
    capped_weights: int
    chains: int
    checks: Rows[Check]
    choice: Choice | None
    converged: bool
    crossing: Posterior
    gamma_high: Posterior
    gamma_low: Posterior
    interrupted: bool
    louvain: Louvain
    mean_friendliness: Posterior
    model: Model
    moves: Rows[Move]
    notes: list[str]
    seed: int
    start: int
    stay: Posterior
    steps: int
    sweeps: int
    unidentified: Rows[Unidentified]
    variant: Literal["paper", "crossing", "varying"]
    warmup: int


class Louvain(Record):
    agreement: float | None
    groups: int


class Model(Record):
    alpha: float
    alpha_peak: float
    contexts: int
    crossing: float
    epsilon: float
    friend_a: float
    friend_b: float
    gamma_high: float
    gamma_low: float
    stay: float
    switch_every: int
    triadic: bool
    weight_cap: int


class Move(Record):
    date: str | None
    destination: int
    earliest: int
    id: str
    latest: int
    origin: int
    step: int
    time: float | None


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
