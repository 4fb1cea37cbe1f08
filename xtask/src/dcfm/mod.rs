//! The paper by Goldenberg and Zheng on the Dynamic Contextual Friendship Model.

mod claims;
mod emails;
mod experiments;
mod figures;
mod findings;
mod search;
mod weights;

use anyhow::Result;
use serde::Serialize;
use tieflow::dcfm::{self, Fit, FitSettings, History, Simulation, report};
use tieflow::report::{Cell, Document, Table};
use tieflow_stats::Run;

use crate::progress::announce;
use crate::reproduction::{Inputs, Reproduction};
use claims::{CLAIMS, Outcome};
use emails::Emails;
pub use emails::write_fixtures;
use experiments::{BLOCK, Experiments, REPLICATES, Setting};
pub use search::search;
use weights::Dynamics;

/// The figures under one setting.
#[derive(Serialize)]
struct Trial {
    name: &'static str,
    setting: Setting,
    claims: Vec<Outcome>,
    weights: Dynamics,
    #[serde(skip)]
    experiments: Experiments,
}

impl Trial {
    fn run(name: &'static str, setting: Setting, seed: u64) -> Result<Self> {
        announce(&format!("Simulating the figures: {name}"));
        let experiments =
            Experiments::run(&setting, &figures::FRIEND_B, &figures::SWITCH_EVERY, seed)?;
        let mut run =
            Simulation::new(&setting.large_population(), &setting.model(3, BLOCK), seed, 0)?;
        let weights = Dynamics::of(format!("model, {name}"), &History::record(&mut run), seed);
        Ok(Self { name, setting, claims: claims::judge(&experiments), weights, experiments })
    }
}

/// How the simulated weights of one setting compare with Enron's.
#[derive(Serialize)]
struct Likeness {
    setting: &'static str,
    both_bursty: bool,
    like_magnitudes: bool,
}

impl Likeness {
    /// Each claim and its test.
    const CLAIMS: [(&str, &str); 2] = [
        (
            "Model and e-mails are both bursty",
            "most pairs are born twice or more, and heavy links last longer",
        ),
        ("Their weights are of like size", "the largest weights are within a factor of 10"),
    ];

    fn held(&self) -> [bool; 2] {
        [self.both_bursty, self.like_magnitudes]
    }
}

pub fn reproduce(inputs: &Inputs) -> Result<Reproduction> {
    let (emails, warnings, data) = match inputs.data.find("enron") {
        Ok(found) => {
            (Emails::enron(&found.folder.join("enron/enron.rda"))?, found.warnings(), found.files)
        }
        Err(reason) => {
            let subject = "the e-mails of Figure 7 and of the fit are";
            (
                Emails::stand_in()?,
                vec![crate::data::synthetic_warning(subject, &reason)],
                Vec::new(),
            )
        }
    };
    let (seed, is_real) = (inputs.seed, !data.is_empty());
    let trials = [
        Trial::run("defaults", Setting::of_defaults(), seed)?,
        Trial::run("chosen", search::CHOSEN, seed)?,
    ];
    let source = if is_real { "Enron e-mails" } else { "synthetic e-mails" };
    let observed = Dynamics::of(source, &emails.history, seed);
    let likeness = |trial: &Trial| Likeness {
        setting: trial.name,
        both_bursty: trial.weights.is_bursty() && observed.is_bursty(),
        like_magnitudes: trial.weights.has_the_size_of(&observed),
    };
    let comparison = is_real.then(|| trials.each_ref().map(likeness));
    announce(&format!("Fitting the {source}"));
    let settings = FitSettings::paper();
    let fit = dcfm::fit(&emails.history, &emails.model, &settings, &Run::new().seed(seed))?;

    let summary = summary(&trials, source, &fit);
    let findings = findings::findings(&trials, comparison.as_ref());
    let mut report = Document::new("The Dynamic Contextual Friendship Model");
    warnings.iter().for_each(|warning| report.warning(warning));
    report.paragraph(
        "After Goldenberg and Zheng, “Exploratory study of a new model for evolving networks” (ICML 2006 \
         Workshop on Statistical Network Analysis). Our source is a summary without the formulas, the \
         figures and most settings. These are reconstructed, so a claim that fails here may hold in the \
         authors' own model.",
    );
    report.paragraph(&summary);
    findings.describe(&mut report);
    add_settings(&mut report, &trials);
    add_figures(&mut report, &trials);
    add_weights(&mut report, &trials, &observed, comparison.as_ref());
    add_fit(&mut report, &fit, source, is_real.then_some(emails.rows));

    let results = serde_json::json!({
        "settings": trials, "rows": emails.rows, "emails": observed, "comparison": comparison, "fit": fit,
    });
    Ok(Reproduction {
        report,
        warnings,
        summary,
        findings,
        data,
        converged: fit.converged,
        results,
    })
}

fn summary([defaults, chosen]: &[Trial; 2], source: &str, fit: &Fit) -> String {
    let both = defaults.claims.iter().zip(&chosen.claims).filter(|(a, b)| a.holds && b.holds);
    format!(
        "Of {} claims about Figures 2 to 5, {} hold under the defaults and {} under a setting that we chose \
         to favour them. Only the {} that hold under both count as reproduced. The {source} give gamma_high \
         {:.2} and gamma_low {:.2}{}, and {}.",
        CLAIMS.len(),
        claims::held(&defaults.claims),
        claims::held(&chosen.claims),
        both.count(),
        fit.gamma_high.mean,
        fit.gamma_low.mean,
        if fit.converged { "" } else { " (NOT CONVERGED)" },
        match report::misfit(fit) {
            Some(_) => "the paper's model fails its predictive checks on them",
            None => "the paper's model passes its predictive checks on them",
        }
    )
}

fn add_settings(report: &mut Document, trials: &[Trial]) {
    let header = ["setting", "gamma_low", "epsilon", "steps", "arrivals", "claims held"];
    let mut table = Table::new("Settings", header).with_note(format!(
        "The second is ours, not the paper's: the best of {} that “cargo xtask search-dcfm” tries, on \
         other random numbers. Steps are those of Figures 2 to 4. A claim holds if the first number of \
         its test exceeds the second by {} standard errors, over {REPLICATES} runs. It fails if the \
         second is that much larger, and is otherwise not shown.",
        search::settings().count(),
        claims::ERRORS
    ));
    for Trial { name, setting, claims, .. } in trials {
        let rates = [setting.gamma_low, setting.epsilon].map(|value| Cell::number(value, 2));
        let counts = [setting.steps, setting.arrivals, claims::held(claims)].map(Cell::from);
        table.row([(*name).into()].into_iter().chain(rates).chain(counts));
    }
    report.table(table);
}

fn add_figures(report: &mut Document, trials: &[Trial; 2]) {
    type Draw = fn(&mut Document, &figures::Named);
    let sections: [(&str, Draw); 4] = [
        ("friendliness", figures::add_friendliness),
        ("switching contexts", figures::add_switching),
        ("degree distributions", figures::add_degrees),
        ("births and deaths of links", figures::add_turnover),
    ];
    for (figure, (subject, draw)) in (2..).zip(sections) {
        report.heading(format!("Figure {figure}: {subject}"));
        let header = ["claim", "test", trials[0].name, trials[1].name];
        let mut table = Table::new(format!("Claims about Figure {figure}"), header);
        for (k, claim) in CLAIMS.iter().enumerate().filter(|(_, claim)| claim.figure == figure) {
            let cell = |trial: &Trial| trial.claims[k].describe().into();
            table.row(
                [claim.text.into(), claim.test.into()].into_iter().chain(trials.iter().map(cell)),
            );
        }
        report.table(table);
        draw(report, &trials.each_ref().map(|trial| (trial.name, &trial.experiments)));
    }
}

fn add_weights(
    report: &mut Document,
    trials: &[Trial; 2],
    emails: &Dynamics,
    likeness: Option<&[Likeness; 2]>,
) {
    report.heading("Figures 6 and 7: weights over time");
    report.paragraph(
        "One run of 600 people at b = 3, who switch every 50 steps, beside weekly counts of e-mails in both \
         directions. The text only sets the two side by side; what counts as alike is our reading.",
    );
    if let Some(likeness) = likeness {
        let header = ["claim", "test", trials[0].name, trials[1].name];
        let mut table = Table::new("Claims about Figures 6 and 7", header);
        let verdict = |holds| if holds { "holds" } else { "FAILS" };
        for (k, (claim, test)) in Likeness::CLAIMS.into_iter().enumerate() {
            let [first, second] = likeness.each_ref().map(|own| verdict(own.held()[k]));
            table.row([claim, test, first, second].map(Cell::from));
        }
        report.table(table);
    }
    report.table(weights::table(trials.iter().map(|trial| &trial.weights).chain([emails])));
    trials.iter().for_each(|trial| trial.weights.add_figure(report, 6, ["step", "weight"]));
    emails.add_figure(report, 7, ["week", "e-mails"]);
}

fn add_fit(report: &mut Document, fit: &Fit, source: &str, real_rows: Option<usize>) {
    report.heading(format!("Beyond the paper: the model fitted to the {source}"));
    if let Some(rows) = real_rows {
        report.paragraph(format!(
            "{rows} e-mails among {} addresses, by week, from igraphdata (CC BY-SA 4.0; Priebe, Conroy, \
             Marchette and Park 2005, “Scan Statistics on Enron Graphs”). The paper used 136 employees, so \
             Figure 7 can be matched in character only.",
            fit.actors.len()
        ));
    }
    report::add_estimates(report, fit);
    report.heading("Does the model fit?");
    report::misfit(fit).into_iter().for_each(|misfit| report.warning(misfit));
    report::add_checks(report, fit);
    report.heading("Actors");
    report::add_actors(report, fit, 10);
}
