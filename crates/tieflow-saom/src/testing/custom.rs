//! An effect that is defined through the public API is as good as its twin in the catalogue.

use tieflow_graph::Panel;

use super::registry::check_paths;
use super::{add_networks, random_panel};
use crate::{
    Argument, Definition, Effect, Fit, Function, Kind, Method, Model, ParseError, Run,
    Specification, Study, TestSettings, TieRule,
};

const NETWORKS: &[Kind] = &[Kind::Directed, Kind::Undirected, Kind::TwoMode];

const OWN: &[Definition] = &[
    Definition::of_tie("back", "reciprocity", |x, i, j, _| f64::from(x.has_tie(j, i))),
    Definition::of_tie("pair", "dyadic covariate", |_, i, j, named| named.dyadic(0)[[i, j]])
        .takes(&[Argument::Dyadic])
        .on(NETWORKS),
    Definition::of_actor("first", "truncated outdegree", |x, i, named| {
        named.p().min(x.outgoing(i).len() as f64)
    })
    .p_from(1.0, 2.0)
    .on(NETWORKS),
    Definition::of_actor("popular", "indegree popularity", |x, i, named| {
        x.outgoing(i).iter().map(|j| named.network(0).incoming(j).len() as f64).sum()
    })
    .takes(&[Argument::AnyNetwork])
    .on(NETWORKS),
    Definition::of_scores("context", "alters' total covariate", |z, i, named| {
        z[i] * named.network(0).outgoing(i).iter().map(|j| named.attribute(0)[j]).sum::<f64>()
    })
    .takes(&[Argument::AlterAttribute, Argument::Network]),
    Definition::of_scores("square", "quadratic shape", |z, i, _| z[i] * z[i]),
    Definition::of_tie("undefined", "not a number", |x, i, _, _| {
        (x.outgoing(i).len() as f64 - 1e3).sqrt()
    }),
];

fn panel() -> Panel {
    let mut panel = random_panel(9, 0.3, 1);
    add_networks(&mut panel, 5, 0.3, 1);
    panel
}

fn specification(variable: &str, function: Function, text: &str) -> Specification {
    let effect = Effect::with(text, OWN).unwrap();
    Specification::new().tie_rule("e", TieRule::Forcing).function(variable, function, [effect])
}

#[test]
fn it_has_the_statistics_and_the_process_of_its_twin() {
    use Function::{Creation, Endowment, Evaluation};
    for (variable, function, own, twin) in [
        ("x", Evaluation, "back", "recip"),
        ("x", Endowment, "back * egoX(v)", "recip * egoX(v)"),
        ("m", Creation, "pair(d)", "X(d)"),
        ("x", Evaluation, "first * egoX(v)", "outTrunc(p=2) * egoX(v)"),
        ("m", Evaluation, "first(p=1)", "outTrunc(p=1)"),
        ("e", Evaluation, "popular(e)", "inPop"),
        ("z", Evaluation, "context(u, f)", "totXAlt(u, f)"),
        ("z", Evaluation, "square * effFrom(v)", "quad * effFrom(v)"),
    ] {
        let found = [own, twin].map(|text| {
            let study = Study::new([panel()], specification(variable, function, text)).unwrap();
            let theta = study.theta(&vec![0.3; study.parameters().len()]).unwrap();
            let (id, mut numbers) = (study.variable(variable).unwrap(), study.model().targets());
            for actor in 0..9 {
                let choices = study.choices(&theta, study.start(1).unwrap(), id, actor).unwrap();
                numbers.extend(choices.statistics);
            }
            numbers
        });
        assert!(found[0].iter().zip(&found[1]).all(|(a, b)| (a - b).abs() < 1e-9), "{own}");
        let mut model = Model::new(&panel(), &specification(variable, function, own)).unwrap();
        check_paths(&mut model, 0.5, 1).unwrap();
    }
}

fn one_network(text: &str) -> Study {
    let mut panel = random_panel(12, 0.3, 1);
    panel.behaviors.clear();
    let effects = ["density", text].map(|text| Effect::with(text, OWN).unwrap());
    let rates = Specification::new().fixed_rate("x", 0, 6.0).fixed_rate("x", 1, 6.0);
    Study::new([panel], rates.evaluation("x", effects)).unwrap()
}

#[test]
fn its_saved_fit_opens_and_can_be_tested() {
    let (study, run) = (one_network("back"), Run::new());
    let fit = study.fit(Method::Unconditional, &run).unwrap();
    let saved: Fit = serde_json::from_str(&serde_json::to_string(&fit).unwrap()).unwrap();
    assert_eq!(saved.parameters[3].parameter.to_string(), "x: back");
    assert_eq!(study.arrange(&saved.theta()).unwrap().values(), fit.theta().values());

    let wald = vec!["back".parse().unwrap()];
    let settings = TestSettings { wald, runs: 100, ..TestSettings::default() };
    assert_eq!(study.test(&saved, &settings, &run).unwrap().wald_tests.len(), 1);
}

#[test]
fn what_cannot_work_is_refused() {
    const TAKEN: &[Definition] = &[Definition::of_tie("recip", "mine", |_, _, _, _| 1.0)];
    assert!(matches!(Effect::with("recip", TAKEN), Err(ParseError::NameTaken("recip"))));

    let refusal = |specification| Model::new(&panel(), &specification).err().unwrap().to_string();
    let undefined = specification("x", Function::Evaluation, "undefined");
    assert!(refusal(undefined).contains("not a finite number"));
    let sent = serde_json::to_string(&specification("x", Function::Evaluation, "back")).unwrap();
    assert!(refusal(serde_json::from_str(&sent).unwrap()).contains("unknown effect `back`"));
}
