//! A panel as datasets. Variables are numbered, as a name need not be a valid path in HDF5.

use ndarray::Array3;
use tieflow_graph::{Actors, Behavior, Covariate, DyadicCovariate, Network, Panel, Wave};

use super::dataset::{Dataset, Fault, Source, Values, index};
use crate::pairs::{TieCodes, coded_ties};

const MISSING: i32 = -1;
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
            coded_ties(wave)
                .flat_map(move |(i, j, code)| [m, i as i32, j as i32, code.unwrap_or(MISSING)])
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
            &[v.periods.len(), n],
            Values::Real(values.collect()),
        ));
    }
    for (k, w) in panel.dyadic.iter().enumerate() {
        let values = w.periods.iter().flatten().copied();
        datasets.push(Dataset::new(
            format!("dyadic_{k}"),
            &[w.periods.len(), n, n],
            Values::Real(values.collect()),
        ));
    }
    datasets
}

pub(super) fn read(store: &Source) -> Result<Panel, Fault> {
    let mut panel = Panel::new(Actors::new(store.texts("ids")?)?);
    let n = panel.actors.len();
    let variables = |kind: &'static str| -> Result<Vec<_>, Fault> {
        let names = store.texts(&format!("{kind}_names"))?.into_iter().enumerate();
        Ok(names.map(|(k, name)| (name, format!("{kind}_{k}"))).collect())
    };
    let columns = |dataset: &str| -> Result<Vec<Vec<Option<f64>>>, Fault> {
        let (_, values) = store.numbers(dataset, [None, Some(n)])?;
        Ok(values
            .chunks(n.max(1))
            .map(|row| row.iter().map(|&v| (!v.is_nan()).then_some(v)).collect())
            .collect())
    };

    let networks = variables("network")?;
    let (_, wave_counts) = store.numbers("network_waves", [Some(networks.len())])?;
    for ((name, dataset), count) in networks.into_iter().zip(wave_counts) {
        let mut waves = vec![Wave::new(n); index(count, MAX_WAVES)?];
        for &[m, i, j, code] in store.numbers(&dataset, [None, Some(4)])?.1.as_chunks().0 {
            let value = TieCodes::default().meaning((code != f64::from(MISSING)).then_some(code));
            let m = index(m, waves.len())?;
            waves[m].set(
                index(i, n)?,
                index(j, n)?,
                value.ok_or_else(|| format!("{code} is not a tie code"))?,
            );
        }
        panel.networks.push(Network { name, waves });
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
    for (name, dataset) in variables("covariate")? {
        panel.covariates.push(Covariate { name, periods: columns(&dataset)? });
    }
    for (name, dataset) in variables("dyadic")? {
        let (shape, values) = store.numbers(&dataset, [None, Some(n), Some(n)])?;
        let periods = Array3::from_shape_vec(shape, values)?
            .outer_iter()
            .map(|matrix| matrix.to_owned())
            .collect();
        panel.dyadic.push(DyadicCovariate { name, periods });
    }
    Ok(panel)
}
