"""Simulated networks as arrays, graphs and frames, and the tables of the other answers."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import tieflow
from tieflow import saom

AT = "model.toml", "truth.json"


def test_arrays_graphs_and_the_frame_have_the_rows_of_the_file():
    kept = saom.simulate(*AT, runs=20, networks=True)
    assert kept == saom.simulate(*AT, runs=20, networks="ends.csv")
    file = pd.read_csv("ends.csv", dtype={"group": str, "actor": str, "alter": str})
    assert kept.networks().astype(object).fillna("").values.tolist() == (
        file.astype(object).fillna("").values.tolist()
    )
    rows = file[(file.run == 7) & (file.period == 2)]
    ties = set(rows.dropna()[["actor", "alter"]].itertuples(index=False, name=None))
    actors, alters = kept.ids("friendship", 2)
    assert {(actors[i], alters[j]) for i, j in np.argwhere(kept.array("friendship", 2)[6])} == ties
    graph, scores = kept.graph("friendship", 7, 2), list(rows[rows.alter.isna()].value)
    assert set(graph.edges) == ties
    assert [score for _, score in graph.nodes(data="delinquency")] == scores
    assert list(kept.array("delinquency", 2)[6]) == scores


def test_undirected_and_two_mode_networks_keep_their_shapes():
    ring = [np.roll(np.eye(6, dtype=int), step, 1) for step in (1, 2)]
    clubs = [own[:, :3] for own in ring]
    networks = {
        "x": {"waves": [own + own.T for own in ring], "tie_rule": "forcing", "effects": []},
        "clubs": {"waves": clubs, "two_mode": True, "effects": []},
    }
    rate = {"function": "rate", "effect": "period 1", "estimate": 1}
    at = {"parameters": [{"variable": name, **rate} for name in networks]}
    kept = saom.simulate({"network": networks}, at, runs=3, networks=True, as_observed=True)
    assert (kept.array("x")[0] == networks["x"]["waves"][1]).all()
    assert (kept.array("clubs")[0] == clubs[1]).all()
    assert kept.graph("x", 0).number_of_edges() == 6
    assert kept.graph("clubs", 0).number_of_nodes() == 9


def test_a_graph_lacks_those_who_have_left():
    folder = Path(__file__).parents[3] / "fixtures/coevolution/kinds"
    at = folder / "composition.toml", folder / "composition.expected.json"
    kept = saom.simulate(*at, runs=2, networks=True)
    assert [len(kept.graph("advice", 1, period)) for period in (1, 2)] == [19, 18]
    assert kept.array("advice", 2).shape == (2, 20, 20)


def test_what_was_not_kept_is_refused():
    with pytest.raises(tieflow.ArgumentError, match="networks=True"):
        saom.simulate(*AT, runs=2).array("friendship", 1)
    with pytest.raises(tieflow.ArgumentError, match="1 to 3"):
        saom.simulate(*AT, runs=2, networks=True).graph("friendship")
    with pytest.raises(tieflow.ArgumentError, match="kept in memory"):
        saom.simulate(*AT, runs=10**9, networks=True)


def test_the_frame_of_choices_has_a_row_for_each_option():
    frame = saom.choices(*AT, period=1).to_frame()
    assert np.allclose(frame.groupby(["variable", "actor"]).probability.sum(), 1)
    toggles = frame[frame.tied.notna()]
    assert (toggles["changes.density"] == np.where(toggles.tied, -1, 1)).all()
