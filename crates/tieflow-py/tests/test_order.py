"""Data in memory are matched to the right actors, or refused."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from conftest import read_wave

import tieflow
from tieflow import growth, saom


def targets(waves, actors, sex=None, **more):
    """They include the sum of ties by the sender's sex, which changes with any mismatch."""
    effects = ["density", "egoX(sex)"] + ([] if more else ["sameX(sex)"])
    model = {
        "actors": actors,
        "network": {"x": {"waves": waves, "effects": effects, **more}},
        "covariate": {"sex": {"columns": ["sex"]} if sex is None else {"file": sex}},
    }
    rows = [("x", "rate", "period 1", 1.0)] + [("x", "evaluation", e, 0.0) for e in effects]
    at = pd.DataFrame(rows, columns=["variable", "function", "effect", "estimate"])
    return [round(p.target, 9) for p in saom.simulate(model, at, runs=2).parameters]


def mixed(frame):
    return frame.sample(frac=1, random_state=1)


def refused(words):
    return pytest.raises(tieflow.DataError, match=words)


@pytest.fixture
def pupils():
    return pd.read_csv("actors.csv")[["id", "sex"]]


@pytest.fixture
def waves():
    return [read_wave(k).rename_axis(index=None, columns=None) for k in (1, 2)]


@pytest.fixture
def right(waves, pupils):
    return targets(waves, pupils)


@pytest.mark.parametrize("form", ["graphs", "matrices"])
def test_named_nodes_do_not_settle_the_order_of_rows(form, waves, pupils, right):
    name = "pupil {}".format
    pupils["id"] = pupils.id.map(name)
    waves = [wave.rename(index=name, columns=name).sort_index() for wave in waves]
    if form == "graphs":
        waves = [nx.from_pandas_adjacency(wave, create_using=nx.DiGraph) for wave in waves]
    pupils[["sex"]].to_csv("sex.csv", index=False)
    for sex in (pupils.sex, pupils.sex.to_numpy(), "sex.csv"):
        with refused("no ids may not be in the order .* give `actors`"):
            targets(waves, None, sex)
        assert right == targets(waves, pupils.id, sex)
    assert right == targets(waves, None, mixed(pupils).rename(columns={"id": "pupil"}))


def test_the_index_of_a_variable_must_agree_with_that_of_the_actors(waves, pupils, right):
    with refused("another order"):
        targets(waves, mixed(pupils), pupils.sex)
    assert right == targets(waves, mixed(pupils), mixed(pupils).sex)
    assert right == targets(waves, mixed(pupils), mixed(pupils).sex.to_numpy())
    assert right == targets(waves, mixed(pupils), pupils.rename(columns={"id": "pupil"}))


def test_ids_from_zero_are_not_taken_for_row_numbers(waves, pupils, right):
    bare = [pd.DataFrame(wave.to_numpy()) for wave in waves]
    actors = mixed(pupils.assign(id=pupils.id - 1)).reset_index(drop=True)
    with refused(r"waves\[0\]: the index may be ids"):
        targets(bare, actors)
    named = [wave.rename_axis("id") for wave in bare]
    assert right == targets(named, actors) == targets(named, actors, actors.sex)
    with refused("sex.file: the index may be ids"):
        targets(named, list(actors.id), pupils.sex)


def test_an_unnamed_index_of_ids_is_not_dropped(waves, pupils):
    order = mixed(pupils).id.to_numpy()
    with refused("the index may be ids"):
        targets([pd.DataFrame(w.loc[order, order].to_numpy(), index=order) for w in waves], pupils)
    ranked = pd.DataFrame({"rank": np.sort(order), "sex": mixed(pupils).sex.to_numpy()}, order)
    with refused("the index or the first column"):
        targets(waves, ranked)
    clubs = [wave.iloc[:, :9].add_prefix("club ") for wave in waves]
    with refused("the index may be ids"):
        targets([mixed(wave) for wave in clubs], pupils, two_mode=True)
    named = [mixed(wave).rename_axis("id") for wave in clubs]
    arrays = [wave.to_numpy() for wave in clubs]
    assert targets(named, pupils, two_mode=True) == targets(arrays, pupils, two_mode=True)


def test_each_group_has_its_own_order(classes, pupils):
    classes |= {"actors": "pupils", "covariate": {"sex": {"file": "sex"}}}
    for files, actors in zip(classes["groups"].values(), [mixed(pupils), pupils, pupils[::-1]]):
        files |= {"pupils": actors, "sex": actors.sex}
    assert len(saom.describe(classes).groups) == 3
    classes["groups"]["class 0"]["sex"] = pupils.sex
    with refused("^class 0/sex: .* another order"):
        saom.describe(classes)


def test_a_second_mode_has_its_own_order():
    waves = [nx.bipartite.random_graph(12, 3, 0.5, seed=seed) for seed in (1, 2)]
    waves = [nx.relabel_nodes(wave, {12: "golf", 13: "art", 14: "chess"}) for wave in waves]
    clubs = {"waves": waves, "two_mode": True, "effects": ["density"]}
    model = {"network": {"clubs": clubs}, "covariate": {"age": {"file": np.arange(12) % 3}}}
    assert saom.describe(model).actors == 12
    model["covariate"]["fee"] = {"second_mode": "clubs", "file": [1, 2, 4]}
    with refused("give `nodes`"):
        saom.describe(model)
    clubs["nodes"] = ["art", "chess", "golf"]
    assert len(saom.describe(model).covariates) == 2


def test_events_keep_their_sources_and_their_unit():
    edges = growth.simulate(nodes=200, days=50, lambda_=0.01, alpha=0.8, beta=0.002).edge_list()
    graph = nx.from_pandas_edgelist(edges, edge_attr="time")
    with refused("undirected graph"):
        growth.fit(graph)
    network = {"events": graph, "cuts": [0, 2e6, 5e6], "effects": ["density"]}
    with refused("undirected graph"):
        saom.describe({"network": {"x": network}})
    assert saom.describe({"network": {"x": network | {"tie_rule": "forcing"}}}).actors
    with pytest.raises(tieflow.ArgumentError, match="no time_unit"):
        growth.fit(edges.assign(time=pd.to_timedelta(edges.time, unit="s")), time_unit="minutes")
