//! The panel on which RSiena computed every effect.

use std::path::Path;

use ndarray::{Array2, Array3, Axis, stack};
use tieflow_graph::{Covariate, DyadicCovariate, Panel, TieCodes};

use crate::{Specification, TieRule};

/// A CSV file of numbers, whose rows and columns have names.
struct Table {
    rows: Vec<String>,
    columns: Vec<String>,
    cells: Array2<f64>,
}

impl Table {
    fn read(folder: &Path, name: &str) -> Self {
        let text = std::fs::read_to_string(folder.join(format!("data/{name}.csv"))).unwrap();
        let lines: Vec<Vec<_>> = text.lines().map(|line| line.split(',').collect()).collect();
        let rows: Vec<_> = lines[1..].iter().map(|line| line[0].to_owned()).collect();
        let columns: Vec<_> = lines[0][1..].iter().map(|&name| name.to_owned()).collect();
        let cell = |(i, j): (usize, usize)| lines[i + 1][j + 1].parse().unwrap_or(f64::NAN);
        Self { cells: Array2::from_shape_fn((rows.len(), columns.len()), cell), rows, columns }
    }

    /// A variable's columns, as rows.
    fn variable(&self, name: &str) -> Array2<f64> {
        let is_own = |&k: &usize| self.columns[k].split('_').next() == Some(name);
        let own: Vec<_> = (0..self.columns.len()).filter(is_own).collect();
        self.cells.select(Axis(1), &own).reversed_axes()
    }
}

/// The one matrix of a variable, or its several.
fn matrices(folder: &Path, name: &str, count: usize) -> Vec<Array2<f64>> {
    let file = |k| if count == 1 { name.to_owned() } else { format!("{name}_{k}") };
    (1..=count).map(|k| Table::read(folder, &file(k)).cells).collect()
}

fn waves(folder: &Path, name: &str) -> Array3<f64> {
    let waves = matrices(folder, name, 3);
    stack(Axis(0), &waves.iter().map(|wave| wave.view()).collect::<Vec<_>>()).unwrap()
}

/// The data, and a specification with no effects.
pub fn read(folder: &Path) -> (Panel, Specification) {
    let [actors, nodes] = ["actors", "nodes"].map(|name| Table::read(folder, name));
    let (mut builder, codes) = (Panel::builder(&actors.rows), TieCodes::default());
    let mut specification = Specification::new();
    for name in ["dirA", "dirB", "dirC", "undA", "undB", "undC"] {
        builder = builder.network(name, waves(folder, name).view(), &codes);
        if name.starts_with("und") {
            specification = specification.tie_rule(name, TieRule::Forcing);
        }
    }
    for name in ["twoA", "twoB"] {
        builder = builder.two_mode_network(name, &nodes.rows, waves(folder, name).view(), &codes);
    }
    for name in ["behA", "behB", "adopt"] {
        builder = builder.behavior(name, actors.variable(name).view());
    }
    builder = builder.continuous("con", actors.variable("con").view());
    let mut panel = builder.build().unwrap();

    let second_mode = |is_so: bool| is_so.then(|| "twoA".to_owned());
    let of_actors = ["cov", "covRaw", "covRaw2", "chCov", "chRaw"].map(|name| (name, false));
    let of_nodes = ["nodeCov", "nodeRaw", "chNodeCov", "chNodeRaw"].map(|name| (name, true));
    for (name, is_of_nodes) in of_actors.into_iter().chain(of_nodes) {
        let values = if is_of_nodes { &nodes } else { &actors }.variable(name);
        let known = |&value: &f64| Some(value).filter(|value| !value.is_nan());
        let periods = values.outer_iter().map(|row| row.iter().map(known).collect()).collect();
        let second_mode = second_mode(is_of_nodes);
        panel.covariates.push(Covariate { second_mode, ..Covariate::new(name, periods) });
    }
    let constant = ["dyad", "dyadSym", "dyadRaw", "dyadTwo", "dyadTwoRaw"];
    for name in constant.into_iter().chain(["chDyad", "chDyadSym", "chDyadTwo"]) {
        let periods = matrices(folder, name, 1 + usize::from(name.starts_with("ch")));
        let second_mode = second_mode(name.contains("Two"));
        panel.dyadic.push(DyadicCovariate { second_mode, ..DyadicCovariate::new(name, periods) });
    }
    for (name, count) in [("nodePair", 1), ("chNodePair", 2)] {
        let covariate = DyadicCovariate::new(name, matrices(folder, name, count));
        let second_mode = second_mode(true);
        panel.dyadic.push(DyadicCovariate { second_mode, among_nodes: true, ..covariate });
    }
    let names =
        panel.covariates.iter().map(|v| &v.name).chain(panel.dyadic.iter().map(|w| &w.name));
    let raw = names.filter(|name| name.contains("Raw"));
    let specification = raw.fold(specification, |all, name| all.uncentered(name));
    (panel, specification)
}
