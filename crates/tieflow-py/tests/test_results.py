"""Each function gives what its command gives, as the types that it declares."""

import copy
import inspect
import json
import pickle
import re
import subprocess
import typing
from pathlib import Path
from types import UnionType

import pandas as pd
import pytest
from conftest import TIEFLOW, command

import tieflow
from tieflow import _result, dcfm, growth, saom

pytestmark = pytest.mark.filterwarnings("ignore::tieflow.ConvergenceWarning")

AT = "quick.toml --at fit.json"
GROWN = {"nodes": 400, "days": 100, "lambda_": 0.01, "alpha": 0.8, "beta": 0.002}
PAIRS = {
    "saom describe model.toml": lambda: saom.describe("model.toml"),
    "saom effects": saom.effects,
    "saom fit small.toml --seed 3": lambda: saom.fit(Path("small.toml"), seed=3, threads=3),
    "saom fit quick.toml --from fit.json": lambda: saom.fit("quick.toml", from_="fit.json"),
    f"saom simulate {AT} --runs 20 --scores": lambda: saom.simulate(
        "quick.toml", "fit.json", runs=20, scores=True
    ),
    f"saom gof {AT} --by-period": lambda: saom.gof("quick.toml", "fit.json", by_period=True),
    f"saom test {AT} --runs 300 --wald recip --add cycle3 --add inPop": lambda: saom.test(
        "quick.toml", "fit.json", runs=300, wald="recip", add=["cycle3", "inPop"]
    ),
    "saom decompose model.toml --at truth.json --runs 100": lambda: saom.decompose(
        "model.toml", "truth.json", runs=100
    ),
    "saom choices model.toml --at truth.json --actor 3": lambda: saom.choices(
        "model.toml", "truth.json", actor="3"
    ),
    f"saom what-if {AT} --parameter recip*=0.5 --runs 100": lambda: saom.what_if(
        "quick.toml", "fit.json", parameter="recip*=0.5", runs=100
    ),
    f"saom power {AT} --panels 2": lambda: saom.power("quick.toml", "fit.json", panels=2),
    "saom pool fit.json other.json": lambda: saom.pool(["fit.json", "other.json"]),
    "saom table fit.json": lambda: saom.table(["fit.json"]),
    "circle contacts.csv --baselines --shuffles 2 --sensors --from -5": lambda: tieflow.circle(
        "contacts.csv", baselines=True, shuffles=2, sensors=True, from_=-5
    ),
    "circle contacts.csv --predict": lambda: tieflow.circle_by_day("contacts.csv", predict=True),
    "growth simulate --nodes 400 --days 100 --lambda 0.01 --alpha 0.8 --beta 0.002": lambda: (
        growth.simulate(**GROWN)
    ),
    "growth simulate --like edges.csv": lambda: growth.simulate(like="edges.csv"),
    "growth fit edges.csv": lambda: growth.fit("edges.csv"),
    "growth forecast edges.csv --runs 3": lambda: growth.forecast("edges.csv", runs=3),
    "dcfm simulate --actors 20 --steps 20 --triadic 0": lambda: dcfm.simulate(
        actors=20, steps=20, triadic=False
    ),
    "convert contacts.csv contacts.h5": lambda: tieflow.convert("contacts.csv", "contacts.h5"),
    "dcfm fit weights.csv --ess 50": lambda: dcfm.fit("weights.csv", ess=50),
}


def assert_is(value, hint):
    """Every field is declared, and has the type that it is declared with."""
    origin, parts = typing.get_origin(hint), typing.get_args(hint)
    if origin is UnionType or origin is typing.Union:
        assert any(is_of(value, part) for part in parts), (value, hint)
    elif origin is typing.Literal:
        assert value in parts
    elif origin:
        assert isinstance(value, origin)
        for item in value.values() if origin is _result.Entries else value:
            assert_is(item, parts[-1])
    elif hint is not typing.Any:
        assert isinstance(value, hint)
        if isinstance(value, tieflow.Record):
            types = _result._field_types(hint)
            assert isinstance(value, _result.Fields) or {*map(_result.attribute, value)} <= {*types}
            for name, declared in types.items():
                assert_is(getattr(value, name), declared)


def is_of(value, hint):
    try:
        assert_is(value, hint)
    except AssertionError:
        return False
    return True


@pytest.mark.parametrize("words", PAIRS)
def test_a_function_gives_the_json_of_its_command(words, quick_fit):
    Path("fit.json").write_text(quick_fit.to_json())
    Path("other.json").write_text(json.dumps(quick_fit.to_dict() | {"data_digest": {"x": "0"}}))
    growth.simulate(**GROWN, output="edges.csv")
    result = PAIRS[words]()
    assert result.to_dict() == json.loads(result.to_json()) == command(words)
    assert_is(result, type(result))
    assert pickle.loads(pickle.dumps(result)) == result
    assert len(result.to_frame()) > 0
    assert ("<table" in result._repr_html_()) == (r"\toprule" in result.to_latex())
    assert str(result).splitlines()[0] in result._repr_html_()


def test_a_multilevel_model_has_its_types_and_draws(classes):
    population = {"varying": ["density"], "priors": {"recip": {"mean": 1, "sd": 0.01}}}
    fit = saom.multilevel({**classes, "multilevel": population}, chains=2, ess=20)
    assert_is(fit, saom.MultilevelFit)
    _, density, recip = fit.parameters
    assert recip.between_sd is None
    assert recip.mean == pytest.approx(1, abs=0.03)
    draws = fit.arrays()["sd(friendship: density)"]
    assert len(draws) == 2
    assert draws.mean() == pytest.approx(density.between_sd.mean)


def test_a_meta_analysis_has_its_types(classes):
    meta = saom.meta(classes)
    assert_is(meta, saom.MetaAnalysis)
    assert [group.group for group in meta.groups] == list(classes["groups"])
    assert list(meta.to_frame().groups) == [3, 3, 3]
    assert_is(saom.describe(classes), saom.Description)
    of_fits = saom.meta(fits={group.group: group.fit for group in meta.groups})
    assert [own.estimate for own in of_fits.parameters] == list(meta.to_frame().uncorrected)


FUNCTIONS = {
    f"saom {name}".replace("_", "-"): getattr(saom, name) for name in saom.__all__ if name.islower()
}
FUNCTIONS |= {f"growth {name}": getattr(growth, name) for name in ("fit", "simulate", "forecast")}
FUNCTIONS |= {"dcfm fit": dcfm.fit, "dcfm simulate": dcfm.simulate}
FUNCTIONS |= {"circle": tieflow.circle_by_day, "convert": tieflow.convert}


@pytest.mark.parametrize(("words", "function"), FUNCTIONS.items())
def test_the_keywords_are_the_flags(words, function):
    usage = subprocess.check_output([TIEFLOW, *words.split(), "--help"], text=True)
    flags = re.findall(r"^ +--([a-z-]+)", usage, re.MULTILINE)
    flags = {_result.attribute(flag.replace("-", "_")) for flag in flags}
    flags -= {"by_day", "json", "format"}
    keywords = set()
    for name, parameter in inspect.signature(function).parameters.items():
        if parameter.kind is parameter.VAR_KEYWORD:
            scope = vars(inspect.getmodule(function))
            keywords |= set(typing.get_args(eval(parameter.annotation, scope))[0].__annotations__)
        elif parameter.kind is parameter.KEYWORD_ONLY or name == "at":
            keywords.add(name)
    # The command takes `fits` without a flag, and can take neither a client nor a function.
    assert keywords - {"client", "fits", "own"} == flags


@pytest.mark.filterwarnings("ignore::tieflow.Note")
def test_a_starting_model_can_be_described():
    start = saom.init("actors.csv", "friendship1.csv", "friendship2.csv", output="new.toml")
    assert_is(start, saom.StartingModel)
    assert start.text == Path("new.toml").read_text() and "new.toml" in repr(start)
    assert list(saom.describe("new.toml").to_frame().wave) == [1, 2]


def test_fields_are_attributes_and_columns(quick_fit):
    recip = quick_fit.parameters[2]
    assert (recip.effect, quick_fit.converged) == ("recip", True) and recip.estimate > 2 * recip.se
    assert quick_fit.to_frame().set_index("effect").se["recip"] == recip.se
    assert f"{recip.estimate:.3f}" in str(quick_fit)
    assert "[default: 1]" in saom.fit.__doc__


def test_a_field_is_listed_before_it_is_read_and_then_stays_the_same(quick_fit):
    fit = copy.deepcopy(type(quick_fit)(quick_fit._report))
    assert {"parameters", "failure", "to_frame"} <= set(dir(fit))
    assert fit.parameters is fit["parameters"] and fit.failure is None
    assert not hasattr(fit, "parameter")
    with pytest.raises(KeyError):
        fit["parameter"]


def test_values_may_be_a_fit_a_frame_or_a_dictionary(quick_fit):
    forms = [quick_fit, quick_fit.to_frame(), quick_fit.to_dict()]
    first, *others = (saom.simulate("quick.toml", at, runs=10) for at in forms)
    assert others == [first, first] and first.parameters[2].estimate == forms[1].estimate[2]


def test_names_stay_text_in_a_notebook_and_a_table(quick_fit):
    table = saom.table({"<script>": quick_fit, "50%": quick_fit})
    assert "<script>" not in table._repr_html_() and "&lt;script&gt;" in table.to_html()
    assert r"50\%" in table.to_latex() and "50%" in table.to_csv()
    assert "Model 2" in saom.table([quick_fit, quick_fit]).to_markdown()


def test_fits_side_by_side_as_a_frame(quick_fit):
    frame = saom.table({"a": quick_fit, "b": quick_fit}).to_frame()
    assert frame.fit.tolist() == ["a"] * 3 + ["b"] * 3
    assert frame.estimate.tolist() == [p.estimate for p in quick_fit.parameters] * 2


def test_each_fault_has_its_exception(quick_fit):
    Path("bad.toml").write_text(Path("quick.toml").read_text().replace("recip", "recpi"))
    with pytest.raises(tieflow.ModelError, match="nearest is `recip`") as caught:
        saom.fit("bad.toml")
    assert (caught.value.path, caught.value.line) == ("bad.toml", 4)
    with pytest.raises(tieflow.ModelError, match="another model"):
        saom.gof("small.toml", {**quick_fit.to_dict(), "data_digest": {}})
    with pytest.raises(tieflow.DataError, match="absent.csv") as caught:
        tieflow.circle("absent.csv")
    assert caught.value.path == "absent.csv"
    with pytest.raises(tieflow.DataError, match='as in `step="week"`'):
        dcfm.fit("contacts.csv")
    with pytest.raises(tieflow.ArgumentError, match="'-1' for 'max_sweeps'"):
        dcfm.fit("weights.csv", max_sweeps=-1)
    with pytest.raises(tieflow.ArgumentError, match="1 panels"):
        saom.power("quick.toml", quick_fit, panels=1)
    with pytest.raises(TypeError, match="'sed'"):
        saom.fit("quick.toml", sed=2)


def test_notes_and_failures_to_converge_are_warnings_at_the_caller(quick_fit):
    values = quick_fit.to_frame()
    values.loc[3] = values.loc[2].replace("recip", "cycle3")
    with pytest.warns(tieflow.Note, match="cycle3` of <at> is not in the model") as caught:
        saom.simulate("quick.toml", values, runs=2)
    assert caught[0].filename == __file__
    with pytest.warns(tieflow.ConvergenceWarning):
        assert not dcfm.fit("weights.csv", max_sweeps=20).converged


def test_an_output_never_replaces_an_input():
    growth.simulate(**GROWN, output="edges.csv")
    before = Path("edges.csv").read_bytes()
    with pytest.raises(tieflow.InputError, match="input"):
        growth.simulate(like="edges.csv", output="edges.csv")
    assert Path("edges.csv").read_bytes() == before
    growth.simulate(**GROWN, output="edges.csv", seed=2)
    assert Path("edges.csv").read_bytes() != before


def test_a_message_spells_settings_as_keywords():
    with pytest.raises(tieflow.ArgumentError, match="give `lambda_` or `like`"):
        growth.simulate(nodes=10, days=5)
    with pytest.raises(tieflow.ArgumentError, match="`fix_rates=True` needs `gamma_high`"):
        dcfm.fit("weights.csv", fix_rates=True)


def test_the_edges_in_memory_are_those_of_the_file():
    grown = growth.simulate(**GROWN, output="edges.csv")
    assert grown.edge_list().equals(pd.read_csv("edges.csv", converters={"time": float}))


def test_the_parts_of_a_result_have_public_classes(quick_fit):
    assert type(quick_fit.parameters[0]) is saom.results.Estimate
    fit = growth.fit(growth.simulate(**GROWN).edge_list(), no_locality=True)
    assert isinstance(fit.joint, growth.Joint) and not hasattr(fit.gaps, "not_estimable")
    assert fit.hops is None


def test_a_fault_in_a_dictionary_names_its_key(classes):
    classes["network"]["friendship"]["max_degree"] = "x"
    with pytest.raises(tieflow.ModelError, match="max_degree"):
        saom.describe(classes)
