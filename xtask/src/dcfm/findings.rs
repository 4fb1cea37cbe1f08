//! A verdict on each figure and claim of the source.

use super::claims::CLAIMS;
use super::{Likeness, Trial};
use crate::findings::{Findings, Verdict};

const NO_FIGURES: &str =
    "Our source has neither the figure nor most of its settings. The report draws ours.";

/// Adds a claim with its outcome under each of the two settings. It has a verdict only if they agree.
fn add(found: &mut Findings, claim: &str, test: &str, [first, second]: [(bool, String); 2]) {
    let why = format!("Test: {test}. Defaults: {}. Our chosen setting: {}.", first.1, second.1);
    match first.0 == second.0 {
        true => found.add(claim, Verdict::of(first.0), why),
        false => {
            found.untestable(claim, format!("It depends on settings that our source lacks. {why}"))
        }
    }
}

pub fn findings(trials: &[Trial; 2], likeness: Option<&[Likeness; 2]>) -> Findings {
    let mut found = Findings::default();
    found.at("Figure 1", "");
    found.untestable(
        "One step of the model",
        "It is a diagram, which our source lacks. We rebuilt the model from the text.",
    );
    for figure in 2..=5 {
        found.at(format!("Figure {figure}"), format!("Figure {figure}"));
        found.untestable("Its numbers", NO_FIGURES);
        for (k, claim) in CLAIMS.iter().enumerate().filter(|(_, claim)| claim.figure == figure) {
            let outcomes =
                trials.each_ref().map(|own| (own.claims[k].holds, own.claims[k].describe()));
            add(&mut found, claim.text, claim.test, outcomes);
        }
        if figure <= 3 {
            let cause = if figure == 2 { "Low friendliness" } else { "Fast switching" };
            found.untestable(
                &format!("{cause} makes small clusters"),
                "The text does not say what a cluster is.",
            );
        }
    }
    found.at("Figures 6, 7", "Figures 6 and 7");
    found.untestable(
        "The weights of four pairs, simulated and in e-mail",
        "The pairs were drawn at random, and our source lacks the figures. The report draws ours.",
    );
    for (k, (claim, test)) in Likeness::CLAIMS.into_iter().enumerate() {
        let outcome =
            |own: &Likeness| (own.held()[k], if own.held()[k] { "holds" } else { "FAILS" }.into());
        match likeness {
            Some(both) => add(&mut found, claim, test, both.each_ref().map(outcome)),
            None => found.judge(claim, None),
        }
    }
    found.at("Summary", "Beyond the paper");
    found.untestable(
        "Gibbs sampling learns the parameters",
        "Our source has no estimates. The report has ours, for the e-mails.",
    );
    found
}
