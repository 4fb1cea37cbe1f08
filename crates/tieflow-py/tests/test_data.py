"""Arrays, frames and graphs give what their files give, or the reason why not."""

import tomllib
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from conftest import read_wave

import tieflow
from tieflow import dcfm, growth, saom

DRINKS = [f"delinquency{k}" for k in (1, 2, 3, 4)]


def targets(model):
    return [p.target for p in saom.simulate(model, "truth.json", runs=2).parameters]


def from_file():
    return tomllib.loads(Path("model.toml").read_text())


def graph(matrix):
    """A missing tie is an edge whose weight is NaN."""
    return nx.from_pandas_adjacency(matrix, create_using=nx.DiGraph)


def tie_list(matrix):
    ties = matrix.rename_axis(index="source", columns="target").stack().rename("value")
    ties = ties.reset_index()
    return ties[ties.value != 0]


def shuffled(matrix):
    return matrix.sample(frac=1, random_state=1).sample(frac=1, axis=1, random_state=2)


WAVES = {
    "labelled": lambda waves: [shuffled(wave) for wave in waves],
    "unnamed": lambda waves: [shuffled(wave).rename_axis(index=None) for wave in waves],
    "nullable": lambda waves: [wave.astype("Int64") for wave in waves],
    "bare frames": lambda waves: [pd.DataFrame(wave.to_numpy()) for wave in waves],
    "arrays": lambda waves: tuple(wave.to_numpy(np.float32) for wave in waves),
    "one array": lambda waves: np.stack(waves),
    "masked": lambda waves: [np.ma.array(w.fillna(7).astype(int), mask=w.isna()) for w in waves],
    "lists": lambda waves: [tie_list(wave) for wave in waves],
    "graphs": lambda waves: [
        graph(shuffled(wave).sort_index(axis=1).sort_index()) for wave in waves
    ],
}


@pytest.mark.parametrize("form", WAVES)
def test_waves_in_any_form(form):
    waves = [read_wave(k).astype(float) for k in (1, 2, 3, 4)]
    waves[1].iloc[2, 5], waves[0].iloc[4, 7] = np.nan, 10
    for k, wave in enumerate(waves, 1):
        wave.rename_axis(index=None).to_csv(f"friendship{k}.csv", na_rep="NA")
    model = from_file()
    model["network"]["friendship"]["waves"] = WAVES[form](waves)
    assert saom.describe(model) == saom.describe("model.toml")
    assert targets(model) == targets("model.toml")


def test_an_ordered_categorical_keeps_its_order():
    actors, model = pd.read_csv("actors.csv"), from_file()
    levels = ["none", "few", "some", "many", "all"]
    for drink in DRINKS:
        actors[drink] = pd.Categorical.from_codes(actors[drink] - 1, levels, ordered=True)
    assert saom.describe({**model, "actors": actors}) == saom.describe(model)


def test_an_attribute_of_edges_is_accounted_for():
    model = from_file()
    waves = [graph(read_wave(k)) for k in (1, 2, 3, 4)]
    for wave in waves:
        nx.set_edge_attributes(wave, "likes", "relation")
        wave.add_edge(*min(nx.non_edges(wave)), relation="avoids")
    network = model["network"]["friendship"]
    network["waves"] = waves
    with pytest.raises(tieflow.DataError, match="the ties have `relation`"):
        saom.describe(model)
    network["select"] = {"relation": ["likes"]}
    assert saom.describe(model) == saom.describe("model.toml")


def test_actor_variables_in_any_form():
    actors = pd.read_csv("actors.csv")
    indexed = actors.set_index("id").sample(frac=1, random_state=1)
    for table, behavior, sex in [
        (actors, {"columns": DRINKS}, {"columns": pd.Index(["sex"])}),
        (actors.set_index("id", drop=False), {"file": indexed[DRINKS]}, {"file": indexed.sex}),
        (actors.id, {"file": actors[DRINKS].to_numpy()}, {"file": actors.sex.to_numpy() == 2}),
        (
            actors.id.to_numpy(),
            {"file": actors[DRINKS]},
            {"file": actors.sex.map({1: "f;", 2: "m,"})},
        ),
    ]:
        model = from_file() | {"actors": table, "covariate": {"sex": sex}}
        effects = model["behavior"]["delinquency"]["effects"]
        model["behavior"]["delinquency"] = behavior | {"effects": effects}
        assert targets(model) == targets("model.toml")


def test_a_fit_from_memory_is_that_of_the_files(quick_fit):
    waves = [graph(read_wave(k)) for k in (1, 2)]
    network = {"waves": waves, "effects": ["density", "recip"], "non_respondents": []}
    fit = saom.fit({"network": {"friendship": network}})
    assert fit == quick_fit


def test_two_mode_and_undirected_graphs():
    def described(waves, **more):
        network = {"waves": waves, "effects": ["density"], **more}
        return saom.describe({"network": {"x": network}}).networks[0].waves.to_frame().ties.tolist()

    clubs = [nx.bipartite.random_graph(12, 5, 0.4, seed=seed) for seed in (1, 2)]
    assert described(clubs, two_mode=True) == [wave.number_of_edges() for wave in clubs]
    frames = [nx.to_pandas_adjacency(wave).iloc[:12, 12:] for wave in clubs]
    assert described(frames, two_mode=True) == described(clubs, two_mode=True)
    pairs = [nx.relabel_nodes(wave, lambda k: f'<"{k}" & é>') for wave in clubs]
    matrices = [nx.to_numpy_array(wave) for wave in clubs]
    assert described(pairs, tie_rule="forcing") == described(matrices, tie_rule="forcing")


def test_what_could_be_matched_to_the_wrong_actors_is_refused():
    waves = [graph(read_wave(k)) for k in (1, 2)]
    sex = pd.read_csv("actors.csv", index_col=0).sex

    def describe(waves, file):
        network = {"x": {"waves": waves, "effects": ["density"]}}
        return saom.describe({"network": network, "covariate": {"sex": {"file": file}}})

    with pytest.raises(tieflow.DataError, match="covariate.sex.file: the index may be ids"):
        describe(waves, sex.rename_axis(None).sort_values())
    backwards = nx.DiGraph()
    backwards.add_nodes_from(reversed(list(waves[0])))
    backwards.add_edges_from(waves[0].edges)
    with pytest.raises(tieflow.DataError, match="no ids"):
        describe([backwards, waves[1]], sex.to_numpy())
    waves[1].remove_node(7)
    with pytest.raises(tieflow.DataError, match=r"^network.x.waves\[1\].*7"):
        describe(waves, sex)


def test_messages_name_the_part_of_the_model():
    waves = [read_wave(1), read_wave(2).replace(1, 7)]
    with pytest.raises(tieflow.DataError, match=r"^network.x.waves\[1\]"):
        saom.describe({"network": {"x": {"waves": waves, "effects": ["density"]}}})
    with pytest.raises(tieflow.ModelError, match="^unknown key `wave`") as caught:
        saom.describe({"network": {"x": {"wave": waves}}})
    assert (caught.value.path, caught.value.line) == (None, None)
    with pytest.raises(tieflow.DataError, match="<contacts>: .* over 15 digits"):
        tieflow.circle(np.array([[0, 2**60, 2**60 + 1]]))


def test_a_group_that_cannot_be_read_is_left_out(classes):
    classes["groups"]["class 1"]["late"] = read_wave(2).replace(1, 7)
    with pytest.warns(tieflow.Note, match="`class 1` is left out"):
        meta = saom.meta(classes)
    assert meta.groups[1].failure.startswith("class 1/late") and meta.parameters[0].groups == 2


def test_events_in_any_form():
    contacts, expected = pd.read_csv("contacts.csv"), tieflow.circle("contacts.csv")
    dates = pd.to_datetime(contacts.time, unit="s", utc=True).dt.tz_convert("Asia/Kolkata")
    for form in [
        contacts[contacts.time > 0][["target", "time", "source"]],
        contacts.to_numpy(),
        contacts.assign(time=dates).set_index("time"),
        contacts.assign(time=pd.to_timedelta(contacts.time, unit="s")),
    ]:
        assert tieflow.circle(form) == expected
    cut = dates[len(dates) // 2]
    assert tieflow.circle(contacts, to=cut) == tieflow.circle(contacts, to=cut.timestamp())
    multigraph = nx.from_pandas_edgelist(contacts, edge_attr="time", create_using=nx.MultiDiGraph)
    assert tieflow.circle(multigraph).records == expected.records


def test_simulated_networks_can_be_fitted():
    settings = {"nodes": 400, "days": 100, "lambda_": 0.01, "alpha": 0.8, "beta": 0.002}
    growth.simulate(**settings, output="edges.csv")
    assert growth.fit(growth.simulate(**settings).edge_list()) == growth.fit("edges.csv")
    with pytest.warns(tieflow.ConvergenceWarning):
        fits = [dcfm.fit(w, max_sweeps=20) for w in ("weights.csv", pd.read_csv("weights.csv"))]
    assert fits[0] == fits[1]


def test_a_covariate_under_another_name_than_weight_is_refused():
    ring = nx.cycle_graph(6, create_using=nx.DiGraph)
    distances = nx.complete_graph(6, create_using=nx.DiGraph)
    nx.set_edge_attributes(distances, 2.5, "km")
    model = {
        "network": {"x": {"waves": [ring, ring.reverse()], "effects": ["density"]}},
        "dyadic": {"distance": {"waves": distances}},
    }
    with pytest.raises(tieflow.DataError, match='value_column = "km"'):
        saom.describe(model)


def test_the_keys_of_a_multigraph_are_accounted_for():
    waves = [nx.MultiDiGraph(graph(read_wave(k))) for k in (1, 2)]
    network = {"waves": waves, "effects": ["density"], "non_respondents": []}
    before = saom.describe({"network": {"x": network}})
    for k, wave in enumerate(waves):
        waves[k] = nx.create_empty_copy(wave)
        waves[k].add_edges_from((u, v, "friend", {}) for u, v in wave.edges())
        waves[k].add_edges_from((v, u, "dislike", {}) for u, v in wave.edges())
    with pytest.raises(tieflow.DataError, match="friend"):
        saom.describe({"network": {"x": network}})
    assert saom.describe({"network": {"x": network | {"select": {"key": ["friend"]}}}}) == before
