//! The paper by Cui, Zhang and Li on circle links.

mod claims;
mod example;
mod published;
mod relations;
mod shapes;
mod synthetic;

use std::path::Path;

use anyhow::Result;
use serde::Serialize;
use tieflow::circle::report::{self, Named};
use tieflow::circle::{self, Daily, Settings};
use tieflow::graph::When;
use tieflow::io::{Purpose, read_events};
use tieflow::report::Document;
use tieflow_stats::Run;

use crate::progress::announce;
use crate::reproduction::{Inputs, Reproduction};
use example::Example;
use published::Comparison;
pub use synthetic::write_fixtures;

const SHUFFLES: usize = 199;

/// Each data set's name and files, and a time at which one of its days starts.
const PUBLIC: [(&str, &[&str], f64); 4] = [
    // Its times count from 06:00 UTC, and the paper's days are those of UTC.
    ("HT", &["ht2009_contact_list.dat.gz"], 64_800.0),
    (
        "SG",
        &[
            "sg/listcontacts_2009_04_28.txt.gz",
            "sg/listcontacts_2009_04_29.txt.gz",
            "sg/listcontacts_2009_04_30.txt.gz",
        ],
        0.0,
    ),
    ("hospital", &["hospital_lyon_contacts.dat.gz"], 0.0),
    ("school", &["primaryschool.csv.gz"], 0.0),
];

#[derive(Serialize)]
struct DataSet {
    name: &'static str,
    #[serde(flatten)]
    daily: Daily,
}

impl DataSet {
    fn new(
        name: &'static str,
        folder: &Path,
        files: &[&str],
        origin: f64,
        seed: u64,
    ) -> Result<Self> {
        announce(&format!("Linking the contacts of {name}"));
        let settings = Settings { step: Some(20.0), ..Settings::default() };
        let options = circle::Options {
            settings,
            baselines: true,
            shuffles: SHUFFLES,
            sensors: true,
            // A data set of several files has a day in each.
            predict: files.len() == 1,
            ..circle::Options::default()
        };
        let mut daily = Daily {
            ties: settings.ties,
            days: Vec::new(),
            prediction: None,
            forecasts: Vec::new(),
            notes: Vec::new(),
        };
        for file in files {
            let log = read_events(&folder.join(file), &Purpose::Contacts.into())?;
            let mut part =
                circle::run_by_day(&log, When::Number(origin), &options, &Run::new().seed(seed))?;
            part.days.iter_mut().for_each(|day| day.day += daily.days.len());
            daily.prediction = part.prediction;
            daily.days.append(&mut part.days);
            daily.forecasts.append(&mut part.forecasts);
        }
        Ok(Self { name, daily })
    }

    fn named(&self) -> Vec<Named<'_>> {
        self.daily
            .days
            .iter()
            .map(|day| (format!("{} day {}", self.name, day.day), &day.outcome))
            .collect()
    }
}

pub fn reproduce(inputs: &Inputs) -> Result<Reproduction> {
    let (sets, warnings, data) = match inputs.data.find("sociopatterns") {
        Ok(found) => {
            let folder = found.folder.join("sociopatterns");
            let sets = PUBLIC.iter().map(|&(name, files, origin)| {
                DataSet::new(name, &folder, files, origin, inputs.seed)
            });
            (sets.collect::<Result<Vec<_>>>()?, found.warnings(), found.files)
        }
        Err(reason) => {
            let set = DataSet::new(
                "synthetic",
                &crate::paths::workspace("fixtures"),
                &[synthetic::FILE],
                0.0,
                inputs.seed,
            )?;
            (
                vec![set],
                vec![crate::data::synthetic_warning("the contacts are", &reason)],
                Vec::new(),
            )
        }
    };
    let (tables, example) = (Comparison::new(&sets)?, Example::new()?);
    let findings = claims::findings(&sets, &tables, &example);
    let comparison = (!data.is_empty()).then_some(tables);
    let summary = match &comparison {
        Some(comparison) => format!("{} {}", comparison.summary(), gains(&sets)),
        None => "Nothing is compared with the paper.".into(),
    };

    let mut report = Document::new("Circle links in contact data");
    warnings.iter().for_each(|warning| report.warning(warning));
    report.paragraph(
        "After Cui, Zhang and Li, “Measuring Contextual Relationships in Temporal Social Networks by Circle Link” \
         (arXiv:1706.01746). Two people have a circle link when someone talks with one and next with the other. \
         W_CL counts a pair's circle links, W_L its own conversations, and CC_L is its share of common neighbours. \
         The tie rule is paper, which the verdict on Table 5 states.",
    );
    report.paragraph(&summary);
    findings.describe(&mut report);
    if let Some(comparison) = &comparison {
        report.paragraph(
            "The data are from the SocioPatterns collaboration (sociopatterns.org, CC BY-NC-SA 3.0): the Hypertext \
             conference, HT, and the Science Gallery, SG (Isella et al. 2011); and beyond the paper a hospital \
             (Vanhems et al. 2013) and a primary school (Stehlé et al. 2011; Gemmetto, Barrat and Cattuto 2014).",
        );
        comparison.describe(&mut report);
    }
    let named: Vec<_> = sets.iter().flat_map(DataSet::named).collect();
    example.describe(&mut report);
    // The first two sets are the paper's.
    shapes::describe(
        &mut report,
        &sets.iter().take(2).flat_map(DataSet::named).collect::<Vec<_>>(),
    );
    relations::describe(&mut report, &named);
    let first_days: Vec<_> = sets.iter().filter_map(|set| set.named().into_iter().next()).collect();
    beyond_the_paper(&mut report, &sets, &named, &first_days);

    let results = serde_json::json!({ "data_sets": sets, "comparison": comparison });
    Ok(Reproduction { report, warnings, summary, findings, data, converged: true, results })
}

/// Where circle links add to a forecast of all pairs.
fn gains(sets: &[DataSet]) -> String {
    let verdict = |set: &DataSet| Some(set.daily.prediction.as_ref()?.circle_link_gains[1].verdict);
    let better = sets.iter().filter(|set| verdict(set) == Some(circle::Verdict::Better));
    format!(
        "Beyond the paper, circle links improve a forecast of the next day from contacts and common neighbours \
         on {} of {} data sets.",
        better.count(),
        sets.iter().filter_map(verdict).count()
    )
}

fn beyond_the_paper(
    report: &mut Document,
    sets: &[DataSet],
    named: &[Named],
    first_days: &[Named],
) {
    report.heading("Beyond the paper: shuffled order");
    report.paragraph(format!(
        "A null of 1 / k takes unequal partners for memory. Here each first day is set against {SHUFFLES} shuffles that \
         keep every pair's number of records: of each ego's partners, and of all start times."
    ));
    report::add_null_tests(report, first_days);
    report.heading("Beyond the paper: baselines and real prediction");
    report::add_baselines(report, named);
    for DataSet { name, daily } in sets {
        daily.prediction.iter().for_each(|found| report::add_prediction(report, name, found));
        report::add_forecasts(report, name, &daily.forecasts);
    }
    report.heading("Beyond the paper: few sensors");
    report.paragraph("An edge is observed if one of its ends has a sensor, and linked if a third person's sensor gives it a circle link.");
    first_days.iter().for_each(|day| report::add_sensor_chart(report, day));
}
