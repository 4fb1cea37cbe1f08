//! A school with two variables of each kind, so that every effect has a model to be added to.

use anyhow::Result;
use rand::RngExt;
use tieflow::graph::ndarray::Array2;
use tieflow::graph::{
    Actors, Behavior, ContinuousBehavior, Covariate, Digraph, DyadicCovariate, Network, Panel,
};
use tieflow::saom::{
    Definition, Function, Observed, Parameter, Run, Specification, Study, Theta, TieRule, Use,
};
use tieflow_stats::stream;

/// The number of actors.
pub const ACTORS: usize = 130;
const NODES: usize = 20;
const WAVES: usize = 3;
/// The value of the added effect's parameter, which is too small to alter the process.
const ADDED: f64 = 1e-4;

const DIRECTED: &[(&str, f64)] =
    &[("density", -0.7), ("recip", 2.2), ("transTrip", 0.3), ("outAct", -0.2)];
const UNDIRECTED: &[(&str, f64)] = &[("density", -0.6), ("transTriads", 0.5), ("outAct", -0.2)];
const TWO_MODE: &[(&str, f64)] = &[("density", 0.0), ("outAct", -0.15)];
const SHAPE: &[(&str, f64)] = &[("linear", 0.1), ("quad", -0.2)];
const DRIFT: &[(&str, f64)] = &[("feedback(grade)", -0.5), ("intercept", 1.0)];

/// A dependent variable's name, its basic rate, and its effects with their values.
type Base = (&'static str, f64, &'static [(&'static str, f64)]);

/// The base model. The first variable of each kind gets the effects, and the others explain it.
const BASE: [Base; 9] = [
    ("friends", 8.0, DIRECTED),
    ("advice", 2.0, DIRECTED),
    ("help", 2.0, DIRECTED),
    ("contact", 4.0, UNDIRECTED),
    ("clubs", 4.0, TWO_MODE),
    ("sports", 2.0, TWO_MODE),
    ("drink", 2.0, SHAPE),
    ("smoke", 2.0, SHAPE),
    ("grade", 0.3, DRIFT),
];

/// The data of all variables, simulated from the base model.
pub struct School(Study);

impl School {
    /// Simulates it.
    pub fn new() -> Result<Self> {
        let (template, run) = (base_study(random_panel(), None)?, Run::new());
        let mut theta = values(&template)?;
        // The first period turns random waves into ones of the model, and is then dropped.
        for (value, parameter) in theta.values_mut().iter_mut().zip(template.parameters()) {
            if matches!(parameter, Parameter::BasicRate { period: 1, .. }) {
                *value *= 10.0;
            }
        }
        let mut panel = template.simulate_panels(&theta, Observed::Waves, &run)?.remove(0);
        panel.networks.iter_mut().for_each(|x| drop(x.waves.remove(0)));
        panel.behaviors.iter_mut().for_each(|z| drop(z.waves.remove(0)));
        panel.continuous.iter_mut().for_each(|z| drop(z.waves.remove(0)));
        Ok(Self(base_study(panel, None)?))
    }

    /// The data. No covariate is to be centred.
    pub fn panel(&self) -> &Panel {
        &self.0.groups()[0]
    }

    /// The way to have an effect that is timed: the first that names no variable twice, if any.
    pub fn usual(&self, definition: &'static Definition) -> Option<Use> {
        let repeats = |own: &Use| {
            let names: Vec<_> = words(&own.effect).skip(1).chain([&*own.variable]).collect();
            !definition.is_rate() && (1..names.len()).any(|k| names[..k].contains(&names[k]))
        };
        self.0.uses(definition).into_iter().min_by_key(repeats)
    }

    /// The base model of the variables that an effect needs, and that model with the effect.
    pub fn models(&self, added: &Use) -> Result<[(Study, Theta); 2]> {
        let mut panel = self.panel().clone();
        let is_named =
            |name: &str| name == added.variable || words(&added.effect).any(|w| w == name);
        panel.covariates.retain(|v| is_named(&v.name));
        panel.dyadic.retain(|w| is_named(&w.name));
        let is_network = panel.networks.iter().any(|x| x.name == added.variable);
        panel.networks.retain(|x| is_named(&x.name) || x.name == BASE[0].0 && !is_network);
        panel.behaviors.retain(|z| is_named(&z.name));
        panel.continuous.retain(|z| is_named(&z.name));
        let model = |added| {
            let study = base_study(panel.clone(), added)?;
            anyhow::Ok((study.clone(), values(&study)?))
        };
        Ok([model(None)?, model(Some(added))?])
    }
}

/// An effect's name, and then what is in its brackets.
pub fn words(effect: &str) -> impl Iterator<Item = &str> {
    effect.split(['(', ',', ' ', ')']).filter(|word| !word.is_empty())
}

/// The base model of a panel's variables, with one more effect unless it has that already.
fn base_study(panel: Panel, added: Option<&Use>) -> Result<Study> {
    let mut specification = Specification::new();
    let networks = panel.networks.iter().map(|x| &x.name);
    for name in networks.chain(panel.behavior_names()) {
        let effects = base_of(name).2.iter().map(|effect| effect.0);
        specification = specification.parse(name, Function::Evaluation, effects)?;
        if name == "contact" {
            specification = specification.tie_rule(name, TieRule::Forcing);
        }
    }
    let covariates = panel.covariates.iter().map(|v| &v.name);
    for name in covariates.chain(panel.dyadic.iter().map(|w| &w.name)) {
        specification = specification.uncentered(name);
    }
    let is_new = |own: &&Use| base_of(&own.variable).2.iter().all(|base| base.0 != own.effect);
    if let Some(Use { variable, effect }) = added.filter(is_new) {
        let own = tieflow::saom::Effect::new(effect)?.definitions().next();
        let function = own.map_or(Function::Evaluation, Definition::function);
        specification = specification.parse(variable, function, [effect])?;
    }
    Ok(Study::new([panel], specification)?)
}

fn base_of(variable: &str) -> Base {
    BASE.into_iter().find(|base| base.0 == variable).unwrap_or(BASE[0])
}

fn values(study: &Study) -> Result<Theta> {
    let value = |parameter: &Parameter| {
        let (_, rate, effects) = base_of(parameter.variable());
        let own = effects.iter().find(|effect| effect.0 == parameter.name());
        if parameter.is_basic_rate() { rate } else { own.map_or(ADDED, |effect| effect.1) }
    };
    Ok(study.theta(&study.parameters().iter().map(value).collect::<Vec<_>>())?)
}

/// Unrelated waves, one more than the school has, and the covariates.
fn random_panel() -> Panel {
    let (mut panel, mut stream) = (Panel::new(Actors::numbered(ACTORS)), stream(1, 0, 0));
    for (name, _, effects) in BASE {
        let mut draw = |bound: usize| stream.random_range(0..bound);
        if effects == SHAPE || effects == DRIFT {
            let wave = |_| (0..ACTORS).map(|_| Some(draw(5) as i32)).collect();
            let behavior = Behavior { name: name.into(), waves: (0..=WAVES).map(wave).collect() };
            match effects == SHAPE {
                true => panel.behaviors.push(behavior),
                false => panel.continuous.push(ContinuousBehavior::from(&behavior)),
            }
            continue;
        }
        let nodes = (effects == TWO_MODE).then(|| Actors::numbered(NODES));
        let empty =
            if nodes.is_some() { Digraph::two_mode(ACTORS, NODES) } else { Digraph::new(ACTORS) };
        let wave = |_| {
            let ties: Vec<_> =
                (0..2 * ACTORS).map(|k| (k / 2, draw(empty.alter_count()))).collect();
            let returned = ties.iter().filter(|_| nodes.is_none()).map(|&(i, j)| (j, i));
            empty.with_ties(ties.iter().copied().chain(returned)).into()
        };
        let waves = (0..=WAVES).map(wave).collect();
        panel.networks.push(Network { name: name.into(), waves, nodes });
    }
    for (name, of_nodes) in [("year", false), ("track", false), ("level", true)] {
        let count = if of_nodes { NODES } else { ACTORS };
        let values = (0..count).map(|_| Some(f64::from(stream.random_range(1..=4)))).collect();
        let second_mode = of_nodes.then(|| "clubs".into());
        panel.covariates.push(Covariate { second_mode, ..Covariate::new(name, vec![values]) });
    }
    for (name, of_nodes) in [("nearness", false), ("access", true)] {
        let shape = (ACTORS, if of_nodes { NODES } else { ACTORS });
        let value = |_| f64::from(stream.random_range(-25..=3).max(0));
        let matrices = vec![Array2::from_shape_fn(shape, value)];
        let second_mode = of_nodes.then(|| "clubs".into());
        panel.dyadic.push(DyadicCovariate { second_mode, ..DyadicCovariate::new(name, matrices) });
    }
    panel
}
