"""Circle Link measures of contact data."""

from __future__ import annotations

from typing import Literal, Unpack

from tieflow._call import Call, Events, Reading, Time, command
from tieflow._result import Fields, Record, Result, Rows

TieRule = Literal["paper", "all", "chain"]


class NullTest(Record):
    shuffle: str
    measure: str
    observed: float | None
    mean: float | None
    interval: list[float] | None
    p: float | None


class SensorPoint(Record):
    sensors: int
    share: float
    linked: float
    observed: float
    either: float
    precision: float | None


class Measures(Record):
    ties: TieRule
    step: float
    contacts: int
    self_contacts_dropped: int
    repeats_dropped: int
    nodes: int
    records: int
    edges: int
    circle_links: int
    self_circle_links: int
    circle_pairs: int
    h1_mean: float | None
    h2_mean: float | None
    scr_mean: float | None
    m0: float | None
    rho_wl_wcl: float | None
    global_precision: float | None
    global_recall: float | None
    rho_ccl_wl: float | None
    rho_ccl_wcl: float | None
    rho_betweenness_wcl: float | None
    betweenness_sources: int
    ego_precision: float | None
    ego_recall: float | None
    cr_mean: float | None
    cc_mean: float | None
    wcc_mean: float | None
    t_cr_cc: float | None
    p_cr_cc: float | None
    t_cr_wcc: float | None
    p_cr_wcc: float | None
    auc_wcl: float | None
    auc_common_neighbours: float | None
    auc_adamic_adar: float | None
    auc_resource_allocation: float | None
    null_tests: Rows[NullTest]
    sensor_curve: Rows[SensorPoint]


class Circle(Result, Measures):
    """The measures of one window."""

    notes: list[str]


class Day(Measures):
    day: int
    from_: float
    to: float


class Forecast(Record):
    day: int
    candidates: str
    pairs: int
    ties: int
    predictor: str
    auc: float | None
    precision_at_10: float | None
    precision_at_100: float | None
    curve: Rows[Fields]


class Daily(Result):
    """The measures of each day."""

    _rows = "days"
    ties: TieRule
    days: Rows[Day]
    forecasts: Rows[Forecast]
    notes: list[str]


class Options(Reading, total=False):
    from_: Time | None
    to: Time | None
    step: float | None
    ties: TieRule | None
    baselines: bool
    shuffles: int | None
    sensors: bool


@command("circle")
def circle(contacts: Events, **options: Unpack[Options]) -> Circle:
    """Analyses the contacts as a whole. `circle_by_day` has the keywords for days."""
    if daily := {"by_day", "predict", "day_start"}.intersection(options):
        raise TypeError(f"call circle_by_day() in place of circle({min(daily)}=...)")
    call = Call("circle")
    return call.run(Circle, call.events("contacts", contacts), **options)


@command("circle")
def circle_by_day(
    contacts: Events,
    *,
    predict: bool = False,
    day_start: Time | None = None,
    **options: Unpack[Options],
) -> Daily:
    """Analyses each day apart."""
    call = Call("circle")
    file = call.events("contacts", contacts)
    return call.run(Daily, file, by_day=True, predict=predict, day_start=day_start, **options)
