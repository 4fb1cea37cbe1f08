//! `cargo xtask fixtures`: the synthetic class and school, simulated at their `truth.json`.

use anyhow::Result;
use ndarray::Array2;
use rand::RngExt;
use tieflow::graph::{Actors, Behavior, Covariate, Digraph, DyadicCovariate, Network, Panel};
use tieflow::io::write_file;
use tieflow::saom::{ModelFile, Observed, Run, read_fit};
use tieflow_stats::{DEFAULT_SEED, Stream, stream};

use super::study::fixture;

/// Panels are simulated this many times, each from the end of the last, to forget the random start.
const WARM_UP: u64 = 4;

pub fn write_fixtures() -> Result<()> {
    let mut stream = stream(DEFAULT_SEED, 0, 0);

    let mut class = random_panel(30, 4, &[("delinquency", 1, 5)], ("sex", 1), &mut stream);
    let same_school =
        |(i, j): (usize, usize)| f64::from(i != j && i % 7 == j % 7 && stream.random_bool(0.7));
    let periods = vec![Array2::from_shape_fn((30, 30), same_school)];
    class.dyadic.push(DyadicCovariate::new("primary", periods));
    simulate("class", class)?;

    let behaviors = [("techno", 0, 4), ("rock", 0, 4), ("classical", 0, 3), ("alcohol", 1, 5)];
    simulate("school", random_panel(120, 3, &behaviors, ("girl", 0), &mut stream))
}

/// Unrelated waves; each behaviour has its lowest and highest score, and sex its lower code.
fn random_panel(
    actors: usize,
    waves: usize,
    behaviors: &[(&str, i32, i32)],
    (sex, code): (&str, usize),
    stream: &mut Stream,
) -> Panel {
    let mut panel = Panel::new(Actors::numbered(actors));
    let wave = |_| {
        Digraph::from_ties(actors, (0..3 * actors).map(|k| (k / 3, stream.random_range(0..actors))))
            .into()
    };
    panel.networks.push(Network::new("friendship", (0..waves).map(wave).collect()));
    for &(name, lowest, highest) in behaviors {
        let wave = |_| (0..actors).map(|_| Some(stream.random_range(lowest..=highest))).collect();
        panel.behaviors.push(Behavior { name: name.into(), waves: (0..waves).map(wave).collect() });
    }
    let codes = (0..actors).map(|actor| Some((code + actor % 2) as f64)).collect();
    panel.covariates.push(Covariate::new(sex, vec![codes]));
    panel
}

fn simulate(name: &str, mut panel: Panel) -> Result<()> {
    let file = ModelFile::read(&fixture(name).join("model.toml"))?;
    let theta = read_fit(&fixture(name).join("truth.json"))?.theta();
    for round in 0..WARM_UP {
        panel.networks.iter_mut().for_each(|network| network.waves.reverse());
        panel.behaviors.iter_mut().for_each(|behavior| behavior.waves.reverse());
        let run = Run::new().seed(DEFAULT_SEED + round);
        panel = file.study_of([panel])?.simulate_panels(&theta, Observed::Waves, &run)?.remove(0);
    }

    let save = |file: String, text: String| write_file(&fixture(name).join(file + ".csv"), text);
    for (m, wave) in (1..).zip(&panel.networks[0].waves) {
        save(format!("friendship{m}"), list(wave.ties().ties()))?;
    }
    for covariate in &panel.dyadic {
        let ones = covariate.periods[0].listed().filter(|&(_, value)| value == 1.0);
        save(covariate.name.clone(), list(ones.map(|(pair, _)| pair)))?;
    }
    Ok(save("actors".into(), actor_table(&panel))?)
}

fn list(pairs: impl Iterator<Item = (usize, usize)>) -> String {
    pairs.fold("source,target\n".into(), |text, (i, j)| format!("{text}{},{}\n", i + 1, j + 1))
}

fn actor_table(panel: &Panel) -> String {
    fn column(name: String, values: &[Option<impl ToString>]) -> Vec<String> {
        let cells =
            values.iter().map(|value| value.as_ref().map_or("NA".into(), ToString::to_string));
        std::iter::once(name).chain(cells).collect()
    }
    let mut columns = vec![[&["id".into()], panel.actors.ids()].concat()];
    columns.extend(panel.covariates.iter().map(|v| column(v.name.clone(), &v.periods[0])));
    for z in &panel.behaviors {
        columns.extend(
            (1..).zip(&z.waves).map(|(m, scores)| column(format!("{}{m}", z.name), scores)),
        );
    }
    let row = |k: usize| {
        columns.iter().map(|column| column[k].as_str()).collect::<Vec<_>>().join(",") + "\n"
    };
    (0..=panel.actors.len()).map(row).collect()
}
