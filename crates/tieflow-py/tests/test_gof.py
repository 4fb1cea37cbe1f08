"""Goodness of fit with statistics of your own."""

from collections import Counter

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import tieflow
from tieflow import saom


def gof(**keywords):
    return saom.gof("model.toml", "truth.json", runs=100, mend="never", **keywords)


def assert_alike(first, second):
    assert (first.distance, first.p) == pytest.approx((second.distance, second.p))
    assert [own.mean for own in first.categories] == [own.mean for own in second.categories]


def test_a_function_gives_the_test_of_the_same_statistic():
    def outdegrees(end):
        return Counter(end.networks["friendship"].sum(axis=1))

    found = gof(statistic="outdegree", levels=np.arange(30), cumulative=False, own=outdegrees)
    assert [test.name for test in found.tests] == ["outdegree", "outdegrees"]
    assert_alike(*found.tests)

    def scores(end):
        return pd.Series(end.behaviors["delinquency"]).value_counts()

    assert_alike(*gof(statistic="behavior(cumulative=false)", own={"scores": scores}).tests)


def test_the_triad_census_is_that_of_networkx():
    def census(end):
        graph = nx.DiGraph(end.edges["friendship"].tolist())
        graph.add_nodes_from(range(len(end.actors)))
        return nx.triadic_census(graph)

    assert_alike(*gof(statistic="triad_census", own=census).tests)


def test_values_that_were_kept_give_the_same_test():
    rows = []

    def ties(end):
        rows.append({"run": end.run, "period": end.period, "ties": len(end.edges["friendship"])})
        return rows[-1]["ties"]

    first = gof(own=ties)
    assert_alike(first.tests[0], gof(values=pd.DataFrame(rows).set_index("run")).tests[0])


@pytest.mark.parametrize(
    ("statistic", "error", "message"),
    [
        (lambda end: end.networks["advice"], KeyError, "advice"),
        (lambda end: "many", TypeError, "must give numbers"),
        (lambda end: None, TypeError, "must give numbers"),
        (lambda end: [], tieflow.ArgumentError, "no values"),
        (lambda end: np.nan if end.run == 7 else 1, tieflow.ArgumentError, "period 1 of run 7"),
        (lambda end: end.networks["friendship"], tieflow.ArgumentError, "more than 500"),
        ("outdegree", TypeError, "expected a function"),
    ],
)
def test_a_fault_of_a_function_is_raised(statistic, error, message):
    with pytest.raises(error, match=message):
        gof(own=statistic)
