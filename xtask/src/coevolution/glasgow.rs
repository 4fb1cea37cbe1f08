//! The talk's panel, from the publishers' R data files.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use tieflow::graph::{Actors, Behavior, Covariate, Network, Panel, TieCodes, Ties, Wave};
use tieflow::io::{RArray, RData};

/// The styles whose ticks each music scale counts. The talk does not list its own.
pub const SCALES: [(&str, &[&str]); 3] = [
    ("techno", &["techno", "chart", "dance", "rave"]),
    ("rock", &["rock", "indie", "heavy", "grunge"]),
    ("classical", &["classical", "jazz", "folk"]),
];
const WAVES: [usize; 3] = [1, 2, 3];
const GIRL: f64 = 2.0;

/// The 129 pupils who were at the school in all three waves.
pub fn panel(folder: &Path) -> Result<Panel> {
    let open = |part: &str| RData::read(&folder.join(format!("glasgow/Glasgow-{part}.RData")));
    let selection = open("selections")?.array("selection129")?;
    let chosen =
        selection.row_names.iter().zip(&selection.values).filter(|&(_, &flag)| flag == 1.0);
    let actors = Actors::new(chosen.map(|(id, _)| id))?;
    let mut panel = Panel::new(actors.clone());

    let friendship = open("friendship")?;
    let waves = WAVES.iter().map(|m| wave(&friendship.array(&format!("friendship.{m}"))?, &actors));
    panel.networks.push(Network::new("friendship", waves.collect::<Result<_>>()?));

    let lifestyle = open("lifestyle")?;
    for (name, styles) in SCALES {
        let waves =
            WAVES.iter().map(|m| scores(&lifestyle.array(&format!("music{m}"))?, &actors, styles));
        panel.behaviors.push(Behavior { name: name.into(), waves: waves.collect::<Result<_>>()? });
    }
    let alcohol = open("substances")?.array("alcohol")?;
    let waves = WAVES.iter().map(|m| scores(&alcohol, &actors, &[&format!("t{m}")]));
    panel.behaviors.push(Behavior { name: "alcohol".into(), waves: waves.collect::<Result<_>>()? });

    let sex = open("demographic")?.array("sex.F")?;
    let girl = |row| known(sex.values[[row, 0]]).map(|sex| f64::from(sex == GIRL));
    let girls = positions(&sex.row_names, actors.ids())?.into_iter().map(girl).collect();
    panel.covariates.push(Covariate::new("girl", vec![girls]));
    Ok(panel)
}

fn known(value: f64) -> Option<f64> {
    (!value.is_nan()).then_some(value)
}

fn positions(names: &[String], wanted: &[impl AsRef<str>]) -> Result<Vec<usize>> {
    let position = |name: &str| {
        let found = names.iter().position(|known| known == name);
        found.with_context(|| format!("a Glasgow file has no row or column `{name}`"))
    };
    wanted.iter().map(|name| position(name.as_ref())).collect()
}

fn wave(matrix: &RArray, actors: &Actors) -> Result<Wave> {
    // 1 is a best friend and 2 a friend.
    let codes = TieCodes { ties: Ties::Listed(vec![1.0, 2.0]), ..TieCodes::default() };
    let columns = positions(&matrix.column_names, actors.ids())?;
    let mut wave = Wave::new(actors.len());
    for (i, row) in positions(&matrix.row_names, actors.ids())?.into_iter().enumerate() {
        for (j, &column) in columns.iter().enumerate() {
            wave.set(
                i,
                j,
                codes
                    .meaning(known(matrix.values[[row, column]]))
                    .context("an unexpected tie code")?,
            );
        }
    }
    Ok(wave)
}

/// Each pupil's sum of some columns, which is missing if any of them is.
fn scores(matrix: &RArray, actors: &Actors, columns: &[&str]) -> Result<Vec<Option<i32>>> {
    let columns = positions(&matrix.column_names, columns)?;
    let score = |row: usize| {
        let sum = known(columns.iter().map(|&column| matrix.values[[row, column]]).sum());
        ensure!(sum.is_none_or(|sum| sum.fract() == 0.0), "a Glasgow file has a fractional score");
        Ok(sum.map(|sum| sum as i32))
    };
    positions(&matrix.row_names, actors.ids())?.into_iter().map(score).collect()
}
