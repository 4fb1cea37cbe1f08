//! A panel as datasets. Variables are numbered, as a name need not be a valid path in HDF5.

use ndarray::Array3;
use tieflow_graph::{
    Actors, Behavior, ContinuousBehavior, Covariate, Digraph, DyadicCovariate, Imputed, Network,
    NodeSpells, Outline, PairSet, PairValues, Panel, Spell, TieCodes, TieValue, Wave, coded_ties,
};

use super::dataset::{Dataset, Fault, Source, Values, index};
use crate::limits::MISSING_PAIRS;

const MISSING: i32 = -1;
/// In place of a source or a target, all of them.
const EVERYONE: i32 = -1;
/// Far more waves than any panel has, yet few enough to allocate.
const MAX_WAVES: usize = 1000;

pub(super) fn datasets(panel: &Panel, model: &str) -> Vec<Dataset> {
    let n = panel.actors.len();
    let waves = panel.networks.iter().map(|network| network.waves.len() as i32).collect();
    let mut datasets = vec![
        Dataset::texts("kind", ["panel"]),
        Dataset::texts("model", [model]),
        Dataset::texts("ids", panel.actors.ids()),
        Dataset::texts("network_names", panel.networks.iter().map(|x| &x.name)),
        Dataset::texts("behavior_names", panel.behaviors.iter().map(|z| &z.name)),
        Dataset::texts("covariate_names", panel.covariates.iter().map(|v| &v.name)),
        Dataset::texts("dyadic_names", panel.dyadic.iter().map(|w| &w.name)),
        Dataset::new("network_waves", &[panel.networks.len()], Values::Integer(waves)),
    ];
    for (k, network) in panel.networks.iter().enumerate() {
        let rows = (0..).zip(&network.waves).flat_map(|(m, wave)| {
            wave_rows(wave).into_iter().flat_map(move |[i, j, code]| [m, i, j, code])
        });
        let cells: Vec<_> = rows.collect();
        datasets.push(Dataset::new(
            format!("network_{k}"),
            &[cells.len() / 4, 4],
            Values::Integer(cells),
        ));
    }
    for (k, z) in panel.behaviors.iter().enumerate() {
        let values = z.waves.iter().flatten().map(|score| score.map_or(f64::NAN, f64::from));
        datasets.push(Dataset::new(
            format!("behavior_{k}"),
            &[z.waves.len(), n],
            Values::Real(values.collect()),
        ));
    }
    for (k, v) in panel.covariates.iter().enumerate() {
        let values = v.periods.iter().flatten().map(|value| value.unwrap_or(f64::NAN));
        datasets.push(Dataset::new(
            format!("covariate_{k}"),
            &[v.periods.len(), v.periods.first().map_or(n, Vec::len)],
            Values::Real(values.collect()),
        ));
    }
    for (k, w) in panel.dyadic.iter().enumerate() {
        let values = w.periods.iter().flat_map(PairValues::to_array);
        let [sources, targets] = w.periods.first().map_or([n; 2], PairValues::shape);
        datasets.push(Dataset::new(
            format!("dyadic_{k}"),
            &[w.periods.len(), sources, targets],
            Values::Real(values.collect()),
        ));
    }
    datasets.extend(optional_datasets(panel));
    datasets
}

/// A wave as sources, targets and codes. A row for everyone holds unless a pair has its own.
fn wave_rows(wave: &Wave) -> Vec<[i32; 3]> {
    let row = |(i, j, code): (_, _, Option<_>)| [i as i32, j as i32, code.unwrap_or(MISSING)];
    if wave.missing().tie_count() <= MISSING_PAIRS {
        return coded_ties(wave).map(row).collect();
    }
    let Outline { sources, targets, exceptions } = wave.missing().outline();
    let mut rest = wave.clone();
    rest.set_missing(wave.missing().without(&PairSet::of_nodes(wave.ties(), &sources, &targets)));
    let zeros = exceptions.ties().filter(|&(i, j)| wave.get(i, j) == TieValue::Observed(false));
    let pairs = coded_ties(&rest).chain(zeros.map(|(i, j)| (i, j, Some(0))));
    let sources = sources.into_iter().map(|i| [i as i32, EVERYONE, MISSING]);
    let targets = targets.into_iter().map(|j| [EVERYONE, j as i32, MISSING]);
    sources.chain(targets).chain(pairs.map(row)).collect()
}

/// The datasets that only some panels have.
fn optional_datasets(panel: &Panel) -> Vec<Dataset> {
    let networks = panel.networks.iter().map(|x| x.nodes.as_ref().map_or(&[][..], Actors::ids));
    let modes = |among_nodes: bool| {
        let own = panel.dyadic.iter().map(|w| (w.among_nodes, w.second_mode.as_slice()));
        own.map(|(kind, network)| if kind == among_nodes { network } else { &[] }).collect()
    };
    let lists: [(&str, &str, Vec<&[String]>); 5] = [
        ("network", "nodes", networks.collect()),
        ("covariate", "categories", panel.covariates.iter().map(|v| &v.categories[..]).collect()),
        (
            "covariate",
            "second_mode",
            panel.covariates.iter().map(|v| v.second_mode.as_slice()).collect(),
        ),
        ("dyadic", "second_mode", modes(false)),
        ("dyadic", "among_nodes", modes(true)),
    ];
    let mut datasets = Vec::new();
    for (kind, part, variables) in lists {
        for (k, texts) in variables.into_iter().enumerate().filter(|(_, texts)| !texts.is_empty()) {
            datasets.push(Dataset::texts(&format!("{kind}_{k}_{part}"), texts));
        }
    }
    if !panel.continuous.is_empty() {
        datasets.push(Dataset::texts("continuous_names", panel.continuous.iter().map(|z| &z.name)));
    }
    for (k, z) in panel.continuous.iter().enumerate() {
        let values = z.waves.iter().flatten().map(|value| value.unwrap_or(f64::NAN));
        let shape = [z.waves.len(), panel.actors.len()];
        datasets.push(Dataset::new(
            format!("continuous_{k}"),
            &shape,
            Values::Real(values.collect()),
        ));
    }
    if !panel.notes.is_empty() {
        datasets.push(Dataset::texts("notes", &panel.notes));
    }
    datasets.extend(spell_dataset("spells".into(), &panel.spells));
    for (k, x) in panel.networks.iter().enumerate() {
        let spells = panel.spells_of_nodes(&x.name);
        datasets.extend(spell_dataset(format!("network_{k}_spells"), spells));
    }
    for (name, dataset) in imputable(panel) {
        if let Some(values) = panel.imputed_for(&name) {
            let cells = values.iter().flatten().map(|value| value.unwrap_or(f64::NAN));
            let shape = [values.len(), values.first().map_or(0, Vec::len)];
            datasets.push(Dataset::new(dataset, &shape, Values::Real(cells.collect())));
        }
    }
    datasets
}

fn spell_dataset(name: String, spells: &[Spell]) -> Option<Dataset> {
    let cells = spells.iter().flat_map(|spell| [spell.actor as f64, spell.from, spell.to]);
    (!spells.is_empty())
        .then(|| Dataset::new(name, &[spells.len(), 3], Values::Real(cells.collect())))
}

/// The variables that can have imputed values, each with the dataset of those.
fn imputable(panel: &Panel) -> Vec<(String, String)> {
    let behaviors = panel.behaviors.iter().map(|z| ("behavior", &z.name)).enumerate();
    let covariates = panel.covariates.iter().map(|v| ("covariate", &v.name)).enumerate();
    let all = behaviors.chain(covariates);
    all.map(|(k, (kind, name))| (name.clone(), format!("{kind}_{k}_imputed"))).collect()
}

fn read_spells(store: &Source, dataset: &str, count: usize) -> Result<Vec<Spell>, Fault> {
    if !has(store, dataset) {
        return Ok(Vec::new());
    }
    let (_, cells) = store.numbers(dataset, [None, Some(3)])?;
    let spell = |&[actor, from, to]: &[f64; 3]| Ok(Spell { actor: index(actor, count)?, from, to });
    cells.as_chunks().0.iter().map(spell).collect()
}

fn has(store: &Source, dataset: &str) -> bool {
    store.0.shape(dataset).is_ok()
}

/// The texts of a part that a variable need not have.
fn optional(store: &Source, variable: &str, part: &str) -> Result<Option<Vec<String>>, Fault> {
    let dataset = format!("{variable}_{part}");
    has(store, &dataset).then(|| store.texts(&dataset)).transpose()
}

fn read_network(
    store: &Source,
    (name, dataset): (String, String),
    actors: usize,
    waves: usize,
) -> Result<Network, Fault> {
    let nodes = optional(store, &dataset, "nodes")?.map(Actors::new).transpose()?;
    let empty =
        nodes.as_ref().map_or(Digraph::new(actors), |nodes| Digraph::two_mode(actors, nodes.len()));
    let (alters, mut waves) = (empty.alter_count(), vec![Wave::from(empty); waves]);
    let cells = store.numbers(&dataset, [None, Some(4)])?.1;
    let (rows, everyone) = (cells.as_chunks::<4>().0.iter(), f64::from(EVERYONE));
    let is_whole = |row: &&[f64; 4]| row[1..3].contains(&everyone) && row[3] == f64::from(MISSING);
    let mut whole = vec![[Vec::new(), Vec::new()]; waves.len()];
    for &[m, i, j, _] in rows.clone().filter(is_whole) {
        let [sources, targets] = &mut whole[index(m, waves.len())?];
        match j == everyone {
            true => sources.push(index(i, actors)?),
            false => targets.push(index(j, alters)?),
        }
    }
    for (wave, [sources, targets]) in waves.iter_mut().zip(&whole) {
        wave.set_missing(PairSet::of_nodes(wave.ties(), sources, targets));
    }
    for &[m, i, j, code] in rows.filter(|row| !is_whole(row)) {
        let value = TieCodes::default().meaning((code != f64::from(MISSING)).then_some(code));
        let m = index(m, waves.len())?;
        waves[m].set(
            index(i, actors)?,
            index(j, alters)?,
            value.ok_or_else(|| format!("{code} is not a tie code"))?,
        );
    }
    Ok(Network { name, waves, nodes })
}

pub(super) fn read(store: &Source) -> Result<Panel, Fault> {
    let mut panel = Panel::new(Actors::new(store.texts("ids")?)?);
    let n = panel.actors.len();
    let variables = |kind: &'static str| -> Result<Vec<_>, Fault> {
        let names = store.texts(&format!("{kind}_names"))?.into_iter().enumerate();
        Ok(names.map(|(k, name)| (name, format!("{kind}_{k}"))).collect())
    };
    let columns = |dataset: &str| -> Result<Vec<Vec<Option<f64>>>, Fault> {
        let ([_, nodes], values) = store.numbers(dataset, [None, None])?;
        Ok(values
            .chunks(nodes.max(1))
            .map(|row| row.iter().map(|&v| (!v.is_nan()).then_some(v)).collect())
            .collect())
    };
    let second_mode = |dataset: &str| {
        Ok::<_, Fault>(optional(store, dataset, "second_mode")?.and_then(|mut name| name.pop()))
    };

    let networks = variables("network")?;
    let (_, wave_counts) = store.numbers("network_waves", [Some(networks.len())])?;
    for (network, count) in networks.into_iter().zip(wave_counts) {
        panel.networks.push(read_network(store, network, n, index(count, MAX_WAVES)?)?);
    }
    for (name, dataset) in variables("behavior")? {
        let waves = columns(&dataset)?;
        if let Some(score) =
            waves.iter().flatten().flatten().find(|&&score| f64::from(score as i32) != score)
        {
            return Err(format!("`{name}` has the fractional score {score}").into());
        }
        let waves = waves
            .iter()
            .map(|wave| wave.iter().map(|score| score.map(|s| s as i32)).collect())
            .collect();
        panel.behaviors.push(Behavior { name, waves });
    }
    if has(store, "continuous_names") {
        for (name, dataset) in variables("continuous")? {
            panel.continuous.push(ContinuousBehavior { name, waves: columns(&dataset)? });
        }
    }
    for (name, dataset) in variables("covariate")? {
        let categories = optional(store, &dataset, "categories")?.unwrap_or_default();
        let periods = columns(&dataset)?;
        for &value in periods.iter().flatten().flatten().filter(|_| !categories.is_empty()) {
            index(value, categories.len())?;
        }
        panel.covariates.push(Covariate {
            name,
            periods,
            categories,
            second_mode: second_mode(&dataset)?,
        });
    }
    for (name, dataset) in variables("dyadic")? {
        let of_nodes = optional(store, &dataset, "among_nodes")?.and_then(|mut name| name.pop());
        let among_nodes = of_nodes.is_some();
        let (shape, values) = store.numbers(&dataset, [None, (!among_nodes).then_some(n), None])?;
        let periods =
            Array3::from_shape_vec(shape, values)?.outer_iter().map(PairValues::from).collect();
        let second_mode = of_nodes.or(second_mode(&dataset)?);
        panel.dyadic.push(DyadicCovariate { name, periods, second_mode, among_nodes });
    }
    if has(store, "notes") {
        panel.notes = store.texts("notes")?;
    }
    panel.spells = read_spells(store, "spells", n)?;
    for (k, x) in panel.networks.iter().enumerate() {
        let nodes = x.nodes.as_ref().map_or(0, Actors::len);
        let spells = read_spells(store, &format!("network_{k}_spells"), nodes)?;
        if !spells.is_empty() {
            panel.node_spells.push(NodeSpells { network: x.name.clone(), spells });
        }
    }
    for (variable, dataset) in imputable(&panel).into_iter().filter(|own| has(store, &own.1)) {
        panel.imputed.push(Imputed { variable, values: columns(&dataset)? });
    }
    Ok(panel)
}
