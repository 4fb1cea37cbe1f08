"""Written by `cargo xtask python-types` from the types of the Rust library."""

# fmt: off
# ruff: noqa: F401

from __future__ import annotations

from typing import Any, Literal, TypedDict

from tieflow._inputs import File, Time
from tieflow._result import Entries, Fields, Record, Rows

__all__: list[str] = ["CurvePoint", "Day", "Forecast", "Gain", "MeanAuc", "NullTest", "Prediction", "SensorPoint", "Weight"]


class CircleKeywords(TypedDict, total=False):
    columns: str | None
    date_format: str | None
    time_unit: Literal["microseconds", "milliseconds", "seconds", "minutes", "hours", "days", "weeks", "years"] | None
    id_case: Literal["keep", "ignore"] | None
    id_separator: str | None
    unknown_ids: Literal["keep", "drop"] | None
    min_duration: float | None
    from_: Time | None
    to: Time | None
    step: float | None
    ties: Literal["paper", "all", "chain"] | None
    baselines: bool | None
    shuffles: int | None
    sensors: bool | None
    seed: int | None
    threads: int | None
    out: File | None


class ByDayKeywords(TypedDict, total=False):
    columns: str | None
    date_format: str | None
    time_unit: Literal["microseconds", "milliseconds", "seconds", "minutes", "hours", "days", "weeks", "years"] | None
    id_case: Literal["keep", "ignore"] | None
    id_separator: str | None
    unknown_ids: Literal["keep", "drop"] | None
    min_duration: float | None
    from_: Time | None
    to: Time | None
    step: float | None
    ties: Literal["paper", "all", "chain"] | None
    baselines: bool | None
    shuffles: int | None
    sensors: bool | None
    predict: bool | None
    day_start: Time | None
    seed: int | None
    threads: int | None
    out: File | None


class CurvePoint(Record):
    precision: float
    recall: float


class Daily(Record):
    days: Rows[Day]
    forecasts: Rows[Forecast]
    notes: list[str]
    prediction: Prediction | None
    ties: Literal["paper", "all", "chain"]


class Day(Record):
    auc_adamic_adar: float | None
    auc_common_neighbours: float | None
    auc_resource_allocation: float | None
    auc_wcl: float | None
    betweenness_sources: int
    cc_mean: float | None
    circle_links: int
    circle_pairs: int
    contacts: int
    cr_mean: float | None
    day: int
    edges: int
    ego_precision: float | None
    ego_recall: float | None
    from_: float
    global_precision: float | None
    global_recall: float | None
    h1_mean: float | None
    h2_mean: float | None
    m0: float | None
    m0_distinct: float | None
    nodes: int
    null_tests: Rows[NullTest]
    p_cr_cc: float | None
    p_cr_wcc: float | None
    records: int
    repeats_dropped: int
    rho_betweenness_wcl: float | None
    rho_ccl_wcl: float | None
    rho_ccl_wl: float | None
    rho_wl_wcl: float | None
    scr_mean: float | None
    self_circle_links: int
    self_contacts_dropped: int
    sensor_curve: Rows[SensorPoint]
    step: float
    t_cr_cc: float | None
    t_cr_wcc: float | None
    ties: Literal["paper", "all", "chain"]
    to: float
    wcc_mean: float | None


class Forecast(Record):
    auc: float | None
    candidates: Literal["new", "all"]
    curve: Rows[CurvePoint]
    day: int
    pairs: int
    precision_at_10: float | None
    precision_at_100: float | None
    predictor: Literal["wcl", "common_neighbours", "adamic_adar", "resource_allocation", "own_contacts", "earlier_contacts", "combined", "combined_without_wcl"]
    ties: int


class Gain(Record):
    candidates: Literal["new", "all"]
    days: int
    gain: float | None
    interval: list[float] | None
    se: float | None
    ties: int
    verdict: Literal["better", "worse", "not_shown"]


class MeanAuc(Record):
    auc: float | None
    candidates: Literal["new", "all"]
    predictor: Literal["wcl", "common_neighbours", "adamic_adar", "resource_allocation", "own_contacts", "earlier_contacts", "combined", "combined_without_wcl"]


class NullTest(Record):
    interval: list[float] | None
    mean: float | None
    measure: str
    observed: float | None
    p: float | None
    shuffle: Literal["partners", "times"]


class Prediction(Record):
    circle_link_gains: Rows[Gain]
    mean_aucs: Rows[MeanAuc]
    weights: Rows[Weight]


class SensorPoint(Record):
    either: float
    linked: float
    observed: float
    precision: float | None
    sensors: int
    share: float


class Weight(Record):
    term: str
    weight: float


class Whole(Record):
    auc_adamic_adar: float | None
    auc_common_neighbours: float | None
    auc_resource_allocation: float | None
    auc_wcl: float | None
    betweenness_sources: int
    cc_mean: float | None
    circle_links: int
    circle_pairs: int
    contacts: int
    cr_mean: float | None
    edges: int
    ego_precision: float | None
    ego_recall: float | None
    global_precision: float | None
    global_recall: float | None
    h1_mean: float | None
    h2_mean: float | None
    m0: float | None
    m0_distinct: float | None
    nodes: int
    notes: list[str]
    null_tests: Rows[NullTest]
    p_cr_cc: float | None
    p_cr_wcc: float | None
    records: int
    repeats_dropped: int
    rho_betweenness_wcl: float | None
    rho_ccl_wcl: float | None
    rho_ccl_wl: float | None
    rho_wl_wcl: float | None
    scr_mean: float | None
    self_circle_links: int
    self_contacts_dropped: int
    sensor_curve: Rows[SensorPoint]
    step: float
    t_cr_cc: float | None
    t_cr_wcc: float | None
    ties: Literal["paper", "all", "chain"]
    wcc_mean: float | None
