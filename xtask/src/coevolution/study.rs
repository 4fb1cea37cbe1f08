//! One example of the talk, fitted to its real data or else to a synthetic stand-in.

use std::path::Path;

use anyhow::Result;
use serde::Serialize;
use tieflow::graph::Panel;
use tieflow::report::{Cell, Document, Table};
use tieflow::saom::{
    self, DecomposeSettings, Decompositions, Description, Fit, Method, ModelFile, Run,
};

use crate::data::{DataFile, synthetic_warning};
use crate::paths::workspace;
use crate::progress::announce;
use crate::reproduction::Inputs;

pub struct Example {
    /// The folder of its synthetic stand-in.
    pub name: &'static str,
    /// Its folder in the data.
    pub data_set: &'static str,
    pub credit: &'static str,
    /// The model for the real data, and how to read them from the data folder.
    pub model_file: &'static str,
    pub read: fn(&ModelFile, &Path) -> Result<Panel>,
    /// The number of ties in each published wave.
    pub ties: &'static [usize],
    /// A model file with only this behaviour, if that is decomposed in place of the whole model.
    pub decomposed: Option<(&'static str, &'static str)>,
}

#[derive(Serialize)]
pub struct Study {
    /// The values that synthetic data were simulated at; none for real data.
    truth: Option<Vec<f64>>,
    pub description: Description,
    pub fit: Fit,
    /// None if the fit did not converge.
    pub shares: Option<Decompositions>,
    #[serde(skip)]
    pub name: &'static str,
    #[serde(skip)]
    pub panel: Panel,
    #[serde(skip)]
    pub study: saom::Study,
    #[serde(skip)]
    pub file: ModelFile,
    #[serde(skip)]
    pub data: Vec<DataFile>,
    #[serde(skip)]
    pub warnings: Vec<String>,
    #[serde(skip)]
    credit: &'static str,
}

pub fn fixture(path: &str) -> std::path::PathBuf {
    workspace("fixtures/coevolution").join(path)
}

impl Study {
    pub fn new(example: &Example, inputs: &Inputs) -> Result<Self> {
        let Example { name, data_set, credit, .. } = *example;
        let (mut warnings, mut data) = (Vec::new(), Vec::new());
        let (file, panel, truth) = match inputs.data.find(data_set) {
            Ok(found) => {
                let file = ModelFile::read(&fixture(example.model_file))?;
                let panel = (example.read)(&file, &found.folder)?;
                let ties = panel.networks[0].waves.iter().map(|wave| wave.ties().tie_count());
                if !ties.eq(example.ties.iter().copied()) {
                    warnings.push(format!(
                        "The waves of {data_set} do not have the published numbers of ties."
                    ));
                }
                warnings.extend(found.warnings());
                data = found.files;
                (file, panel, None)
            }
            Err(reason) => {
                warnings.push(synthetic_warning(&format!("the {name} is"), &reason));
                let file = ModelFile::read(&fixture(name).join("model.toml"))?;
                let panel = file.panel()?;
                (file, panel, Some(saom::read_fit(&fixture(name).join("truth.json"))?))
            }
        };
        let study = file.study_of([panel.clone()])?;
        announce(&format!("Fitting {} parameters to the {name}", study.parameters().len()));

        let run = Run::new().seed(inputs.seed);
        let fit = study.fit(Method::Auto, &run)?;
        announce(&format!("Decomposing the autocorrelation in the {name}"));
        let settings = DecomposeSettings { runs: 500, ..Default::default() };
        let decompose = |study: &saom::Study, fit: &Fit| {
            fit.has_converged().then(|| study.decompose(fit, &settings, &run)).transpose()
        };
        let shares = match example.decomposed {
            None => decompose(&study, &fit)?,
            Some((model_file, behavior)) => {
                let mut panel = panel.clone();
                panel.behaviors.retain(|own| own.name == behavior);
                let smaller = ModelFile::read(&fixture(model_file))?.study_of([panel])?;
                decompose(&smaller, &smaller.fit(Method::Auto, &run)?)?
            }
        };
        let truth =
            truth.map(|fit| study.arrange(&fit.theta())).transpose()?.map(|t| t.values().to_vec());
        Ok(Self {
            truth,
            description: saom::describe(&panel)?,
            fit,
            shares,
            name,
            panel,
            study,
            file,
            data,
            warnings,
            credit,
        })
    }

    pub fn is_real(&self) -> bool {
        self.truth.is_none()
    }

    /// Where the data come from.
    pub fn provenance(&self) -> String {
        let source = if self.is_real() { self.credit } else { "The data are synthetic." };
        format!(
            "{} pupils in {} waves. {source}",
            self.description.actors,
            self.study.model().period_count() + 1
        )
    }

    /// Adds the parameter table and, for synthetic data, how near it is to the truth.
    pub fn add_fit(&self, report: &mut Document, title: &str) {
        saom::report::add_fit(report, &self.fit, title);
        let Some(truth) = &self.truth else { return };
        let header = ["parameter", "true value", "estimate", "difference in s.e."];
        let mut table = Table::new(format!("{title}, beside the true values"), header);
        for (e, &truth) in self.fit.parameters.iter().zip(truth) {
            let z = Cell::number(e.se.map(|se| (e.estimate - truth) / se), 1);
            table.row([
                e.parameter.to_string().into(),
                Cell::number(truth, 2),
                Cell::number(e.estimate, 2),
                z,
            ]);
        }
        report.table(table);
    }
}
