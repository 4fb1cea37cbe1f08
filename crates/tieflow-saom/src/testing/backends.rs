//! The back ends agree at sizes that the plain definitions could not reach, and each
//! is chosen where it is quickest.

use tieflow_graph::{Actors, Covariate, Digraph, DyadicCovariate, Network, PairValues, Panel};
use tieflow_stats::stream;

use super::{Texts, add_networks, random_panel, set_backend};
use crate::engine::Action;
use crate::estimate::identify;
use crate::model::backend::Backend;
use crate::{DataError, Model, ModelError, Process, Specification, VariableError};

/// The probabilities before each of some ministeps of the dense back end, and then the scores.
pub(super) fn follow(models: &[Model; 2], theta: &[f64]) -> [Vec<f64>; 2] {
    let processes = models.each_ref().map(|model| Process::new(model, theta).unwrap());
    let (mut leader, mut stream) = (processes[0].simulator(false), stream(1, 0, 0));
    let path: Vec<_> = (0..60).map_while(|_| leader.step(&mut stream)).collect();
    processes.each_ref().map(|process| {
        let (mut simulator, mut seen) = (process.simulator(true), Vec::new());
        for &ministep in &path {
            seen.extend(&simulator.probabilities(ministep.variable, ministep.actor));
            let action = Action::new(process.model, ministep);
            simulator.weigh(action);
            simulator.score_opportunity(action);
            simulator.score_choice(action);
            simulator.apply(ministep);
        }
        seen.extend(simulator.finish_scores());
        seen
    })
}

#[test]
fn rows_of_every_width_agree_with_classes_even_if_counts_overflow() {
    let effects = [
        "density",
        "recip",
        "transTrip",
        "transRecTrip",
        "transTies",
        "nbrDist2",
        "gwespFF",
        "gwespFF * recip",
        "inPopSqrt",
        "simX(z)",
        "sameX(v)",
        "from(m)",
        "sameXInPop(v)",
        "simEgoDist2(z)",
        "inPop * simX(z)",
        "transTrip * egoX(v)",
        "gwespFF * recip * egoX(u)",
    ];
    let specification =
        Specification::default().effects("x", effects).effects("m", ["cycle4", "to(x)"]);
    for (actors, density) in
        [(64, 0.1), (65, 0.4), (129, 0.03), (192, 0.7), (256, 0.02), (300, 0.02)]
    {
        let mut panel = random_panel(actors, density, 1);
        add_networks(&mut panel, 70, density, 1);
        let models = [Backend::Dense, Backend::Sparse].map(|backend| {
            let mut model = Model::new(&panel, &specification).unwrap();
            set_backend(&mut model, backend);
            model
        });
        let value = |k| {
            if models[0].is_basic_rate(k) {
                1.0
            } else {
                (k as f64).sin() / (density * actors as f64)
            }
        };
        let theta: Vec<_> = (0..models[0].parameters().len()).map(value).collect();
        let [dense, sparse] = follow(&models, &theta);
        let (probabilities, degree) =
            (dense.len() - models[0].slot_count(), density * actors as f64);
        assert!(probabilities > 10 * actors);
        for (k, (a, b)) in dense.iter().zip(sparse).enumerate() {
            // A score is a small sum of large terms.
            let floor = if k < probabilities { 1e-12 } else { 1e-4 * degree.powi(2) };
            assert!((a - b).abs() <= 1e-4 * a.abs() + floor, "{actors} actors, {k}: {a} {b}");
        }
    }
}

/// A ring that half the actors leave for a chord, with a covariate of two values and one of many.
pub(super) fn ring(actors: usize) -> Panel {
    let wave = |m: usize| {
        Digraph::from_ties(actors, (0..actors).map(|i| (i, (i + 1 + m * (i % 2)) % actors)))
    };
    let mut panel = Panel::new(Actors::numbered(actors));
    panel.networks.push(Network::new("x", vec![wave(0).into(), wave(1).into()]));
    for (name, values) in [("sex", 2), ("age", actors)] {
        let column = (0..actors).map(|actor| Some((actor % values) as f64)).collect();
        panel.covariates.push(Covariate::new(name, vec![column]));
    }
    panel
}

fn model(panel: &Panel, effects: &[&str]) -> Result<Model, ModelError> {
    Model::new(panel, &Specification::default().effects("x", effects.iter().copied()))
}

#[test]
fn the_back_end_follows_size_and_effects() {
    let backend =
        |actors, effect| model(&ring(actors), &["density", effect]).unwrap().groups[0].backends[0];
    assert_eq!(backend(200, "sameX(sex)"), Backend::Dense);
    let by_features = ["outInAss", "altDist2(sex)", "sameXInPop(sex)", "inPop * egoX(age)"];
    for effect in
        ["sameX(sex)", "egoX(age)", "inPopSqrt", "transTrip"].into_iter().chain(by_features)
    {
        assert_eq!(backend(3_000, effect), Backend::Sparse, "{effect}");
    }
    assert_eq!(backend(300, "simX(age)"), Backend::Dense);
    assert_eq!(backend(2_000, "altDist2(age)"), Backend::Dense);
    for effect in ["simX(age)", "altX(age)", "simX(age) * egoX(sex)"] {
        assert_eq!(backend(21_000, effect), Backend::Bounded, "{effect}");
    }
}

#[test]
fn a_large_model_that_could_never_be_fitted_is_refused() {
    let panel = ring(21_000);
    let Err(ModelError::Data(DataError::Variable {
        cause: VariableError::TooManyOptions { effect, .. },
        ..
    })) = model(&panel, &["density", "altDist2(age)", "simX(age)"])
    else {
        panic!("accepted");
    };
    assert!(effect.contains("altDist2(age)"));
    let collinear = model(&panel, &["density", "sameX(sex)", "unequalX(sex)"]).unwrap();
    assert!(matches!(identify::check(&collinear), Err(ModelError::Effect(_))));
}

#[test]
fn effects_that_only_a_few_actors_tell_apart_are_not_refused() {
    // The check for collinear effects visits every second one of these actors.
    let mut panel = ring(6_000);
    for (name, rare) in [("head", 1), ("deputy", 3)] {
        let column = (0..6_000).map(|actor| Some(f64::from(actor == rare))).collect();
        panel.covariates.push(Covariate::new(name, vec![column]));
    }
    let check = |more: &[&str]| {
        let effects = [&["density", "egoX(head)", "egoX(deputy)"], more].concat();
        identify::check(&model(&panel, &effects).unwrap())
    };
    assert!(check(&[]).is_ok());
    let Err(ModelError::Effect(error)) = check(&["sameX(sex)", "unequalX(sex)"]) else {
        panic!("accepted");
    };
    assert_eq!(error.effect, "unequalX(sex)");
}

#[test]
fn a_short_list_of_pairs_gives_the_process_of_its_matrix() {
    let actors = 1_100;
    let value = |i: u32| if i == 9 { f64::NAN } else { f64::from(i % 5) };
    let pairs = (0..actors as u32).map(|i| ([i, (i + 1 + i % 3) % actors as u32], value(i)));
    let list = PairValues::from_pairs([actors; 2], pairs.collect());
    // Centring takes the shift off again.
    let matrix = PairValues::from(list.to_array() + 1.0);
    assert!(list.is_sparse() && !matrix.is_sparse());
    let models = [list, matrix].map(|values| {
        let mut panel = ring(actors);
        panel.dyadic.push(DyadicCovariate::new("w", vec![values]));
        let specification = Specification::default()
            .effects("x", ["density", "X(w)", "XRecip(w)", "X(w) * egoX(sex)"])
            .listed("x", crate::Function::Endowment, ["X(w)"]);
        Model::new(&panel, &specification).unwrap()
    });
    let [listed, full] = follow(&models, &[1.0, -3.0, 0.8, 0.5, -0.4, 0.3]);
    let targets = models[0].targets().into_iter().zip(models[1].targets());
    for (a, b) in listed.into_iter().zip(full).chain(targets) {
        assert!((a - b).abs() <= 1e-4 * a.abs().max(1e-2), "{a} {b}");
    }
}

#[test]
fn a_note_names_its_group_unless_all_have_it() {
    let group = |name: &str, notes: &[&str]| Panel {
        group: name.into(),
        notes: notes.iter().map(|&note| note.into()).collect(),
        ..ring(10)
    };
    let groups = [group("a", &["Shared."]), group("b", &["Shared.", "Own."])];
    let model = Model::new(&groups[..], &Specification::default()).unwrap();
    assert_eq!(model.notes()[..2], ["Shared.", "In b: Own."]);
}
