"""The Dynamic Contextual Friendship Model of weighted links."""

from __future__ import annotations

from typing import Unpack

from tieflow._call import Call, Events, File, Reading, Seeded, Time, command
from tieflow._result import Fields, Record, Result, Rows


class Posterior(Record):
    mean: float
    sd: float
    interval: list[float]
    rhat: float | None
    ess: float | None
    tail_ess: float | None


class Actor(Record):
    id: str
    arrival: int
    friendliness: Posterior
    companions: Rows[Fields]


class Band(Record):
    observed: float
    predicted: float
    interval: list[float]
    p: float
    verdict: str


class Check(Record):
    statistic: str
    level: Band
    variation: Band
    steps_outside: int


class Fit(Result):
    _rows = "actors"
    converged: bool
    interrupted: bool
    gamma_high: Posterior
    gamma_low: Posterior
    mean_friendliness: Posterior
    start: int
    steps: int
    chains: int
    sweeps: int
    warmup: int
    seed: int
    model: Fields
    capped_weights: int
    notes: list[str]
    unidentified: Rows[Fields]
    checks: Rows[Check]
    actors: Rows[Actor]


class Simulation(Result, Fields):
    """It also has the mean of each statistic, as `mean_degree`, and its error, `mean_degree_se`."""

    replicates: int
    capped_replicates: int
    sampled_replicates: int


class Parameters(Seeded, total=False):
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


class FitOptions(Parameters, Reading, total=False):
    step: str | float | None
    from_: Time | None
    to: Time | None
    keep_silence: bool
    fix_rates: bool
    chains: int | None
    ess: int | None
    max_sweeps: int | None
    draws: File | None


@command("dcfm simulate")
def simulate(
    *, replicates: int | None = None, output: File | None = None, **parameters: Unpack[Parameters]
) -> Simulation:
    """Simulates the model, and averages the statistics of its networks."""
    call = Call("dcfm simulate")
    return call.run(Simulation, replicates=replicates, output=output, **parameters)


@command("dcfm fit")
def fit(weights: Events, **options: Unpack[FitOptions]) -> Fit:
    """Estimates the rates, friendliness and contexts from weights or, with `step`, from events."""
    call = Call("dcfm fit")
    return call.run(Fit, call.events("weights", weights), **options)
