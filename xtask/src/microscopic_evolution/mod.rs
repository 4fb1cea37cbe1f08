//! Slides on the paper by Leskovec, Backstrom, Kumar and Tomkins on the microscopic evolution of networks.

mod claims;
mod findings;

use anyhow::Result;
use serde::Serialize;
use tieflow::growth::{
    self, Fit, FitSettings, Forecast, History, Parameters, Resemblance, Schedule, report,
};
use tieflow::io::{Purpose, read_events};
use tieflow::report::Document;
use tieflow_stats::Run;

use crate::progress::announce;
use crate::reproduction::{Inputs, Reproduction};
use claims::Comparison;

const FORECAST_RUNS: usize = 40;

/// Each network's name and file, and what it is.
const PUBLIC: [(&str, &str, &str); 5] = [
    (
        "CollegeMsg",
        "CollegeMsg.txt.gz",
        "Messages in a student community (Panzarasa, Opsahl and Carley 2009; from SNAP).",
    ),
    (
        "bitcoin-otc",
        "soc-sign-bitcoinotc.csv.gz",
        "Ratings of trust among traders (Kumar et al. 2016 and 2018; from SNAP).",
    ),
    (
        "email-Eu",
        "email-Eu-core-temporal.txt.gz",
        "E-mails in a research institution (Paranjape, Benson and Leskovec 2017; from SNAP). Its members are in place from \
         the start, and the record has a hole of 271 days near its end, which distorts lifetimes and gaps.",
    ),
    (
        "mathoverflow-a2q",
        "sx-mathoverflow-a2q.txt.gz",
        "Answers to questions on MathOverflow (Paranjape, Benson and Leskovec 2017; from SNAP).",
    ),
    (
        "Digg",
        "out.munmun_digg_reply.gz",
        "Replies on Digg, in only 15 days (De Choudhury et al. 2009; from KONECT, Kunegis 2013).",
    ),
];

/// Every analysis of one network.
#[derive(Serialize)]
struct Study {
    name: &'static str,
    about: &'static str,
    fit: Fit,
    /// The network grown from the fit, or why there is none.
    resemblance: Result<Resemblance, String>,
    /// That network's own lifetimes and exponents, which show what the model would give.
    grown: Option<Grown>,
    forecast: Result<Forecast, String>,
}

#[derive(Clone, Copy, Serialize)]
struct Grown {
    weibull_shape: Option<f64>,
    gamma: Option<f64>,
}

impl Study {
    fn new(name: &'static str, about: &'static str, history: &History, seed: u64) -> Result<Self> {
        announce(&format!("Fitting the growth of {name}"));
        let run = Run::new().seed(seed);
        let fit = growth::fit(history, &FitSettings::default(), &run)?;
        let simulate = || {
            let joint = fit.activity.estimate().clone().map_err(growth::Error::NoParameters)?;
            let schedule = Schedule::of(history);
            let edges = growth::grow(joint.parameters(), &schedule, &run)?;
            let own = History::of_edges(&edges)?;
            let grown = Grown {
                weibull_shape: growth::activity(&own, &run)?
                    .lifetime
                    .weibull
                    .ok()
                    .map(|weibull| weibull.shape),
                gamma: growth::exponents(&own, &run)?.initiated.ok().map(|law| law.gamma),
            };
            Ok::<_, growth::Error>((
                Resemblance::new(&edges, &schedule, Some(history), &run)?,
                grown,
            ))
        };
        let simulated = simulate().map_err(|error| error.to_string());
        let paper = growth::ForecastSettings {
            model: growth::Model::Paper,
            runs: FORECAST_RUNS,
            ..Default::default()
        };
        Ok(Self {
            name,
            about,
            fit,
            grown: simulated.as_ref().ok().map(|&(_, grown)| grown),
            resemblance: simulated.map(|(resemblance, _)| resemblance),
            forecast: growth::forecast(history, &paper, &run).map_err(|error| error.to_string()),
        })
    }

    fn describe(&self, document: &mut Document) {
        let name = self.name;
        document.heading(name);
        document.paragraph(self.about);
        report::add_fit(document, &self.fit, &format!("{name}: "));
        document.heading(format!("{name}: The complete model, with the data's own arrivals"));
        match &self.resemblance {
            Ok(resemblance) => report::add_resemblance(document, resemblance),
            Err(reason) => document.paragraph(format!("No network was grown: {reason}.")),
        }
        document.heading(format!("{name}: A forecast of the last fifth of the record"));
        match &self.forecast {
            Ok(forecast) => report::add_forecast(document, forecast),
            Err(reason) => document.paragraph(format!("There is no forecast: {reason}.")),
        }
    }
}

fn synthetic(seed: u64) -> Result<Study> {
    let parameters = Parameters { lambda: 0.01, alpha: 0.8, beta: 0.002 };
    let edges = growth::grow(
        parameters,
        &Schedule::random(5000, 300.0, 10.0, seed)?,
        &Run::new().seed(seed),
    )?;
    let about = "Grown by the model itself, with lambda 0.01, alpha 0.8 and beta 0.002, so that gamma is 2.";
    Study::new("synthetic", about, &History::of_edges(&edges)?, seed)
}

pub fn reproduce(inputs: &Inputs) -> Result<Reproduction> {
    let (studies, warnings, data, comparison) = match inputs.data.find("growth") {
        Ok(found) => {
            let study = |&(name, file, about): &(_, &str, _)| {
                let log =
                    read_events(&found.folder.join("growth").join(file), &Purpose::Edges.into())?;
                Study::new(name, about, &History::new(log.window(), 1.0)?, inputs.seed)
            };
            let studies = PUBLIC.iter().map(study).collect::<Result<Vec<_>>>()?;
            let comparison = Comparison::new(&studies, &synthetic(inputs.seed)?);
            (studies, found.warnings(), found.files, Some(comparison))
        }
        Err(reason) => (
            vec![synthetic(inputs.seed)?],
            vec![crate::data::synthetic_warning("the network is", &reason)],
            Vec::new(),
            None,
        ),
    };
    let summary = format!(
        "The paper's four data sets (Flickr, Delicious, Answers and LinkedIn) are private, so none of its numbers can be regenerated. {}",
        comparison.as_ref().map_or("Its claims are not tested.".into(), Comparison::summary)
    );

    let mut report = Document::new("Microscopic evolution of social networks");
    warnings.iter().for_each(|warning| report.warning(warning));
    report.paragraph(
        "After Leskovec, Backstrom, Kumar and Tomkins (KDD 2008), as presented in slides by Zheng Jiangchuan. The slides' \
         formulas are lost, so the exact definitions are ours and may differ from the paper's.",
    );
    report.paragraph(&summary);
    let findings = findings::findings(comparison.as_ref());
    findings.describe(&mut report);
    if let Some(comparison) = &comparison {
        report.paragraph("These five public networks record messages, ratings and replies, and not declared friendships.");
        comparison.describe(&mut report);
    }
    studies.iter().for_each(|study| study.describe(&mut report));
    let results = serde_json::json!({ "networks": studies, "comparison": comparison });
    Ok(Reproduction { report, warnings, summary, findings, data, converged: true, results })
}
