//! Each rule of a specification gives the process, and the statistics, that it stands for.

use ndarray::{Array2, Array3};
use tieflow_graph::{Digraph, Imputed, NodeSpells, Panel, Spell, TieCodes, TieValue};
use tieflow_stats::stream;

use super::exact::{networks, tiny_panel};
use super::generator::{Generator, check_unconditional};
use super::{Texts, random_panel};
use crate::engine::Stop;
use crate::{
    AbsentActors, Boundary, Function, Method, Model, Process, Relation, Run, Specification, State,
    Study, TieRule, WhileAbsent,
};

fn reciprocity() -> Specification {
    Specification::new().effects("x", ["density", "recip"])
}

/// Whether the exact process can reach a state of some kind.
fn reaches(model: &Model, is_sought: impl Fn(&State) -> bool) -> bool {
    Generator::new(model, &vec![1.0; model.parameters().len()]).states.iter().any(is_sought)
}

fn refusal(panel: &Panel, specification: Specification) -> String {
    Model::new(panel, &specification).err().unwrap().to_string()
}

#[test]
fn a_one_way_period_can_be_simulated_both_ways() {
    let mut panel = tiny_panel(3, 1);
    let waves = [&[(0, 1)][..], &[(0, 1), (1, 2)]];
    panel.networks[0].waves = waves.map(|ties| Digraph::from_ties(3, ties.to_vec()).into()).into();
    panel.behaviors[0].waves = [[1, 2, 2], [1, 2, 3]].map(|wave| wave.map(Some).into()).into();
    let one_way = reciprocity().effects("z", ["linear"]);
    let has_fallen = |state: &State| !state.networks[0].has_tie(0, 1) && state.score(0, 1) == 1;
    assert!(!reaches(&Model::new(&panel, &one_way).unwrap(), has_fallen));

    let model = Model::new(&panel, &one_way.allow_only("x", false).allow_only("z", false)).unwrap();
    assert!(model.constraints().is_empty() && reaches(&model, has_fallen));
    check_unconditional(model, &[1.5, -0.3, 0.8, 1.2, 0.4]);
}

#[test]
fn a_period_without_change_has_a_rate_of_zero_or_the_one_given() {
    let mut panel = Panel { behaviors: Vec::new(), ..random_panel(20, 0.2, 1) };
    panel.networks[0].waves[1] = panel.networks[0].waves[0].clone();
    let two_way = reciprocity().allow_only("x", false);
    assert_eq!(Model::new(&panel, &two_way).unwrap().fixed[..2], [Some(0.0), None]);

    panel.networks[0].waves.truncate(2);
    let fit =
        |specification| Study::new([panel.clone()], specification)?.fit(Method::Auto, &Run::new());
    assert!(Model::new(&panel, &two_way).unwrap().fixed[0].is_none());
    assert!(fit(two_way.clone()).unwrap_err().to_string().contains("no change in period 1"));
    assert!(fit(two_way.fixed_rate("x", 0, 10.0)).unwrap().has_converged());
}

#[test]
fn a_relation_is_kept_or_dropped_as_asked() {
    let mut panel = networks(&["x", "f"], 3, 2);
    let ties = [[[(0, 1), (1, 2)], [(1, 0), (1, 2)]], [[(1, 0), (2, 0)], [(0, 1), (2, 0)]]];
    for (network, waves) in panel.networks.iter_mut().zip(ties) {
        network.waves = waves.map(|ties| Digraph::from_ties(3, ties).into()).into();
    }
    let base = Specification::new().effects("x", ["density"]).effects("f", ["density"]);
    let has = |values: [bool; 2]| {
        move |state: &State| [0, 1].map(|x| state.networks[x].has_tie(2, 1)) == values
    };
    assert!(!reaches(&Model::new(&panel, &base).unwrap(), has([true, true])));

    let free = base.relation("f", Relation::Disjoint, "x", false);
    let model =
        Model::new(&panel, &free.clone().relation("x", Relation::Higher, "f", true)).unwrap();
    assert!(reaches(&model, has([true, true])) && !reaches(&model, has([false, true])));
    assert!(model.notes()[0].contains("Yet some wave does"));
    check_unconditional(model, &[1.5, -0.2, 1.2, 0.3]);

    let opposed = free.clone().relation("x", Relation::Disjoint, "f", true);
    assert!(refusal(&panel, opposed).contains("the other to `false`"));
    assert!(
        refusal(&panel, free.relation("x", Relation::Higher, "v", true)).contains("`v` is not")
    );
}

#[test]
fn nodes_that_join_and_leave() {
    let mut panel = networks(&["m"], 2, 4);
    let spells = [(1, 1.4, 2.0), (0, 1.0, 1.7), (3, 2.0, 2.0)];
    let spells = spells.map(|(actor, from, to)| Spell { actor, from, to }).into();
    panel.node_spells.push(NodeSpells { network: "m".into(), spells });
    let effects = Specification::new().effects("m", ["density", "inPop"]).fixed_rate("m", 0, 2.5);
    let model = Model::new(&panel, &effects).unwrap();
    assert!(!reaches(&model, |state| !state.networks[0].incoming(3).is_empty()));
    check_unconditional(model, &[2.5, -0.3, 0.5]);
}

#[test]
fn a_passive_actor_is_chosen_and_then_set_back() {
    let mut panel = tiny_panel(4, 0);
    let passive = reciprocity().absent_actors(AbsentActors::Passive).allow_only("x", false);
    panel.spells = vec![Spell { actor: 3, from: 2.0, to: 2.0 }];
    let start = panel.networks[0].waves[0].ties().clone();
    let ties_of =
        |ties: &Digraph| [ties.outgoing(3), ties.incoming(3)].map(|own| Vec::from_iter(own.iter()));
    let model = Model::new(&panel, &passive).unwrap();
    assert!(!reaches(&model, |state| ties_of(&state.networks[0])[0] != ties_of(&start)[0]));
    assert!(reaches(&model, |state| ties_of(&state.networks[0])[1] != ties_of(&start)[1]));

    panel.spells.push(Spell { actor: 2, from: 1.5, to: 2.0 });
    let model = Model::new(&panel, &passive).unwrap();
    let process = Process::new(&model, &[5.0, 0.0, 0.0]).unwrap();
    let mut simulator = process.simulator(false);
    for run in 0..20 {
        simulator.restart(0).unwrap();
        simulator.run(Stop::Unconditional, &mut stream(1, 0, run));
        assert_eq!(ties_of(&simulator.state.networks[0]), ties_of(&start));
    }
    check_unconditional(model, &[2.0, -0.5, 0.8]);
}

/// Whatever the data have for those who are absent, the statistics can meet their targets.
#[test]
fn a_simulation_that_matches_the_actors_who_are_present_matches_the_targets() {
    let mut panel = random_panel(8, 0.4, 1);
    panel.spells = [(2, 2.0, 3.0), (3, 1.0, 1.5), (4, 1.0, 2.0)]
        .map(|(actor, from, to)| Spell { actor, from, to })
        .into();
    panel.networks[0].waves[1].set(3, 5, TieValue::Missing);
    panel.networks[0].waves[2].set(4, 5, TieValue::Structural(true));
    let effects = reciprocity()
        .listed("x", Function::Endowment, ["transTrip"])
        .listed("x", Function::Creation, ["recip"])
        .effects("z", ["linear", "avAlt(x)"])
        .while_absent("z", WhileAbsent::AsGiven);
    use WhileAbsent::*;
    for treatment in [Ignored, Filled, MissingAfter, Missing, AsGiven] {
        let model = Model::new(&panel, &effects.clone().while_absent("x", treatment)).unwrap();
        for (m, absent) in [[2, 3], [3, 4]].into_iter().enumerate() {
            let period = model.groups[0].period(m);
            let mut end = period.end.clone();
            end.take_absences(&State { absent: absent.into(), ..period.start.clone() });
            absent.iter().for_each(|&actor| end.attributes[0].values[actor] = 0.5);
            let mut statistics = vec![0.0; model.slot_count()];
            model.measure(m, &mut period.predictors.clone(), &mut end, &mut statistics);
            assert_eq!(statistics, model.period_targets(m), "{treatment:?}");
        }
    }
}

/// Absent actors with missing values, with structural zeros, and with observed ones.
fn panel_of_absences() -> Panel {
    let coded =
        [(2, 0, f64::NAN), (4, 1, f64::NAN), (6, 2, f64::NAN), (6, 3, f64::NAN), (5, 3, 10.0)];
    let mut ties = Array3::from_shape_fn((4, 8, 8), |(m, i, j)| {
        let code = coded.iter().find(|own| own.1 == m && [i, j].contains(&own.0));
        code.map_or(f64::from((7 * i + 3 * j + m * (i * j + 1)) % 5 < 2), |own| own.2)
    });
    let mut scores = Array2::from_shape_fn((4, 8), |(m, i)| (1 + (i * i + m * i + m) % 4) as f64);
    (ties[(1, 0, 1)], scores[(0, 2)]) = (f64::NAN, f64::NAN);
    let builder = Panel::builder((0..8).map(|id| id.to_string()))
        .network("x", ties.view(), &TieCodes::default())
        .behavior("z", scores.view());
    let spells = [
        ("2", 2.0, 4.0),
        ("3", 1.0, 2.5),
        ("4", 1.0, 1.5),
        ("4", 2.5, 4.0),
        ("5", 1.0, 3.0),
        ("6", 1.0, 2.0),
    ];
    spells.iter().fold(builder, |own, &(id, from, to)| own.spell(id, from, to)).build().unwrap()
}

#[test]
fn the_targets_under_each_option_are_those_of_rsiena() {
    // From RSiena 1.6.5, with `option` 1 to 4 and time dummies on `RateX` and `density`.
    let of_network = [
        [24., 15., 13., 132., -8., 64., 28., 74., -1.3333, -8., 43.],
        [24., 10., 8., 106., -12., 46., 20., 52., -5.3333, -8., 38.],
        [15., 7., 8., 71., -6., 31., 14., 23., -3.3333, -8., 12.],
        [15., 12., 13., 97., -2., 37., 14., 26., -1.3333, -8., 14.],
    ];
    let of_behavior = [2.2257, 2.6456, 3.4464, 2.9747].map(|alters| [9., 8., 8., 6.0893, alters]);
    let effects = reciprocity()
        .listed("x", Function::Rate, ["RateX(z)", "RateXDummy(z, 2)"])
        .effects("x", ["transTrip", "timeDummy(2)"])
        .listed("x", Function::Endowment, ["recip"])
        .listed("x", Function::Creation, ["transTrip"])
        .effects("z", ["linear", "avAlt(x)"])
        .while_absent("z", WhileAbsent::AsGiven);
    use WhileAbsent::*;
    for (k, treatment) in [Filled, MissingAfter, Missing, AsGiven].into_iter().enumerate() {
        for part in [AbsentActors::Removed, AbsentActors::Passive] {
            let effects = effects.clone().while_absent("x", treatment).absent_actors(part);
            let ours = Model::new(&panel_of_absences(), &effects).unwrap().targets();
            let theirs = of_network[k].iter().chain(&of_behavior[k]);
            let agree = ours.iter().zip(theirs).all(|(a, b)| (a - b).abs() < 1e-4);
            assert!(agree && ours.len() == 16, "{treatment:?}, {part:?}: {ours:?}");
        }
    }
}

#[test]
fn imputed_values_start_simulations_and_leave_the_targets() {
    let mut panel = tiny_panel(4, 1);
    panel.covariates[0].periods[0][3] = None;
    panel.behaviors[0].waves[0][3] = None;
    let effects =
        Specification::new().effects("x", ["altX(v)", "simX(z)"]).effects("z", ["linear"]);
    let usual = Model::new(&panel, &effects).unwrap();
    let imputed = |variable: &str, value, count| Imputed {
        variable: variable.into(),
        values: vec![vec![Some(value); 4]; count],
    };
    let score = if usual.groups[0].period(0).start.score(0, 3) == 2 { 3 } else { 2 };
    panel.imputed = vec![imputed("v", 7.0, 1), imputed("z", score.into(), 2)];
    let model = Model::new(&panel, &effects).unwrap();
    let start = &model.groups[0].period(0).start;
    assert_eq!(
        (&start.attributes[1].values[..], start.score(0, 3)),
        (&[-1.0, 0.0, 1.0, 6.0][..], score)
    );
    assert_eq!(model.targets(), usual.targets());

    panel.imputed[1] = imputed("z", 2.5, 2);
    assert!(refusal(&panel, effects.clone()).contains("imputed value 2.5"));
    panel.imputed[1] = imputed("z", 2.0, 1);
    assert!(refusal(&panel, effects).contains("as many `imputed` columns"));
}

#[test]
fn a_centred_dummy_is_the_plain_one_less_its_share() {
    let groups = [(12, 1), (9, 2)].map(|(actors, seed)| random_panel(actors, 0.5, seed));
    let effects = Specification::new()
        .effects("x", ["transTrip", "transTrip * period(3)", "transTrip * timeDummy(3)"])
        .effects("z", ["linear", "period(3)", "timeDummy(3)"]);
    let model = Model::new(&groups[..], &effects).unwrap();
    for variable in &model.variables[..2] {
        let [main, plain, centred] = model.targets()[variable.effect_parameters()] else {
            panic!()
        };
        assert!(plain != 0.0 && main != 0.0, "{} tests nothing", variable.name);
        assert!((centred - (plain - main * 9.0 / 42.0)).abs() < 1e-9, "{main}, {plain}, {centred}");
    }
}

#[test]
fn an_absorbing_boundary() {
    let effects =
        reciprocity().effects("z", ["linear", "avAlt(x)"]).boundary("z", Boundary::Absorbing);
    let model = Model::new(&tiny_panel(3, 1), &effects).unwrap();
    check_unconditional(model, &[0.8, -0.3, 0.8, 2.0, 0.3, 0.5]);
    let misplaced = effects.boundary("x", Boundary::Absorbing);
    assert!(refusal(&tiny_panel(3, 1), misplaced).contains("`x` is not a behaviour"));
}

#[test]
fn an_offset_eases_confirmation() {
    let panel = networks(&["e"], 4, 2);
    let effects = Specification::new().effects("e", ["density", "transTriads"]).offset("e", 1.2);
    let model = Model::new(&panel, &effects.clone().tie_rule("e", TieRule::Confirmation)).unwrap();
    check_unconditional(model, &[1.5, -0.5, 0.6]);
    assert!(refusal(&panel, effects.tie_rule("e", TieRule::Forcing)).contains("`offset`"));
}

#[test]
fn double_steps() {
    let (panel, effects) = (tiny_panel(3, 0), reciprocity().double_step("x", 0.5));
    let rated = effects.clone().listed("x", Function::Rate, ["outRate"]);
    check_unconditional(Model::new(&panel, &rated).unwrap(), &[1.0, 0.2, -0.4, 0.9]);
    let fit = Study::new([panel.clone()], effects).unwrap().fit(Method::Likelihood, &Run::new());
    assert!(fit.unwrap_err().to_string().contains("`double_step`"));
    assert!(refusal(&panel, reciprocity().double_step("x", 1.5)).contains("a probability"));
}

#[test]
fn a_conditional_period_ends_after_a_second_step() {
    let panel = Panel { behaviors: Vec::new(), ..random_panel(20, 0.1, 1) };
    let model = Model::new(&panel, &reciprocity().double_step("x", 1.0)).unwrap();
    let process = Process::new(&model, &[1.0, 1.0, 0.0, 0.0]).unwrap();
    let (mut simulator, period) =
        (process.simulator(false), &model.groups[0].period(0).networks[0]);
    let beyond = (0..100).map(|run| {
        simulator.restart(0).unwrap();
        simulator.run(Stop::Conditional { deadline: 1e3 }, &mut stream(1, 0, run));
        period.turnover_to(&simulator.state.networks[0]).distance() - period.turnover.distance()
    });
    assert_eq!(std::collections::BTreeSet::from_iter(beyond), [0, 1].into());
}

#[test]
fn contemporaneous_statistics_take_the_other_variables_from_the_end() {
    let mut panel = random_panel(10, 0.3, 1);
    super::add_networks(&mut panel, 3, 0.3, 1);
    let effects = Specification::new().effects("x", ["crprod(f)", "sameX(z)"]).listed(
        "x",
        Function::Creation,
        ["crprod(f)"],
    );
    let targets = |effects: &Specification| Model::new(&panel, effects).unwrap().targets();
    let (lagged, at_end) = (targets(&effects), targets(&effects.contemporaneous("x", true)));
    let count = |holds: &dyn Fn(usize, usize, usize) -> bool| {
        let of_wave = |m: usize| {
            panel.networks[0].waves[m].ties().ties().filter(move |&(i, j)| holds(m, i, j))
        };
        (1..3).flat_map(of_wave).count() as f64
    };
    let scores = &panel.behaviors[0].waves;
    assert_eq!(at_end[2], count(&|m, i, j| panel.networks[1].waves[m].ties().has_tie(i, j)));
    assert_eq!(at_end[3], count(&|m, i, j| scores[m][i] == scores[m][j]));
    assert!(at_end[2] != lagged[2] && at_end[4..] == lagged[4..]);
}
