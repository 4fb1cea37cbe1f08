//! The slides' claims, each with our test of it.

use serde::Serialize;
use tieflow::report::{Cell, Document, Table};

use super::Study;
use crate::findings::Findings;

struct Claim {
    slide: usize,
    text: &'static str,
    /// The figures shown, and when the claim counts as holding.
    test: &'static str,
    judge: fn(&Study) -> Option<(bool, String)>,
}

const CLAIMS: [Claim; 12] = [
    Claim {
        slide: 15,
        text: "Attachment is linear in degree",
        test: "Model D's tau is within 0.1 of 1",
        judge: |study| tau(study, "D").map(|tau| ((tau - 1.0).abs() <= 0.1, format!("{tau:.2}"))),
    },
    Claim {
        slide: 17,
        text: "Attachment in proportion to age does not match the data",
        test: "Model A's tau is below 0.5, where slide 16 proposes 1",
        judge: |study| tau(study, "A").map(|tau| (tau < 0.5, format!("{tau:.2}"))),
    },
    Claim {
        slide: 19,
        text: "Model D is about as good as richer ones",
        test: "It has at least 90% of the best model's gain in loglik over a uniform choice",
        judge: |study| {
            let attachment = study.fit.attachment.as_ref().ok()?;
            let gain = |name: &str| attachment.models[name].fit.loglik - attachment.uniform_loglik;
            let share = gain("D") / gain(attachment.ranking.by_aic.first()?);
            Some((share >= 0.9, percent(share)))
        },
    },
    Claim {
        slide: 21,
        text: "Edges are more local than degree explains",
        test: "The share at two hops is 4 standard errors above that with targets drawn by degree (both shown)",
        judge: |study| {
            let [(seen, se), (null, null_se)] = two_hops(study)?;
            Some((
                seen - null > 4.0 * se.hypot(null_se),
                format!("{} / {}", percent(seen), percent(null)),
            ))
        },
    },
    Claim {
        slide: 22,
        text: "Most edges close a triangle",
        test: "Over half of those between existing nodes do",
        judge: |study| two_hops(study).map(|[(seen, _), _]| (seen > 0.5, percent(seen))),
    },
    Claim {
        slide: 24,
        text: "Random-random closing does well",
        test: "It has at least half of the best model's gain per edge over the baseline (both shown)",
        judge: |study| {
            let closing = study.fit.local.as_ref()?.closing.as_ref().ok()?;
            let [ours, best] = ["random-random", closing.ranking.by_aic.first()?]
                .map(|name| closing.models[name].gain_per_edge);
            Some((ours > 0.0 && ours >= best / 2.0, format!("{ours:.2} / {best:.2}")))
        },
    },
    Claim {
        slide: 25,
        text: "Lifetimes are exponential",
        test: "The Weibull shape of the spans is within 15% of that in a network grown from the fit (both shown). \
               Spans are not lifetimes, so even the model's own shape is not 1",
        judge: |study| {
            let (seen, grown) =
                (study.fit.activity.lifetime.weibull.ok()?.shape, study.grown?.weibull_shape?);
            Some(((seen / grown - 1.0).abs() <= 0.15, format!("{seen:.2} / {grown:.2}")))
        },
    },
    Claim {
        slide: 26,
        text: "Nodes with more friends make new ones sooner",
        test: "In the joint fit with the cut-off beta d^eta, eta is above 0.1",
        judge: |study| eta(study).map(|eta| (eta > 0.1, format!("{eta:.2}"))),
    },
    Claim {
        slide: 27,
        text: "Alpha is constant in degree",
        test: "Its range over the bins of degree with 500 gaps or more is at most 0.1 wide",
        judge: |study| {
            let bins = study.fit.activity.gaps.by_degree.iter().filter(|bin| bin.count >= 500);
            let alphas = bins.map(|bin| bin.law.alpha);
            let (low, high) = (alphas.clone().reduce(f64::min)?, alphas.reduce(f64::max)?);
            Some((high - low <= 0.1, format!("{low:.2} to {high:.2}")))
        },
    },
    Claim {
        slide: 27,
        text: "The gaps' cut-off is linear in degree",
        test: "In the joint fit with the cut-off beta d^eta, eta is within 0.1 of 1",
        judge: |study| eta(study).map(|eta| ((eta - 1.0).abs() <= 0.1, format!("{eta:.2}"))),
    },
    Claim {
        slide: 32,
        text: "The predicted exponent matches the observed",
        test: "The joint prediction is within 10% of the exponent of the edges made (both shown). The formula is for finished lives, so even the model's own network can fail",
        judge: |study| {
            let (predicted, seen) = (
                study.fit.activity.predicted_gamma.joint?,
                study.fit.observed_gamma.initiated.ok()?.gamma,
            );
            Some(((predicted / seen - 1.0).abs() <= 0.1, format!("{predicted:.2} / {seen:.2}")))
        },
    },
    Claim {
        slide: 32,
        text: "Our own variant of that, which allows for unfinished lives",
        test: "The exponent of the edges made in a network grown from the fit is within 10% of the observed (both shown)",
        judge: |study| {
            let (grown, seen) =
                (study.grown?.gamma?, study.fit.observed_gamma.initiated.ok()?.gamma);
            Some(((grown / seen - 1.0).abs() <= 0.1, format!("{grown:.2} / {seen:.2}")))
        },
    },
];

/// The last of them is not the slides', and is shown but not counted.
const COUNTED: usize = CLAIMS.len() - 1;

fn tau(study: &Study, model: &str) -> Option<f64> {
    study.fit.attachment.as_ref().ok()?.models[model].fit.parameters[0].estimate
}

fn eta(study: &Study) -> Option<f64> {
    Some(study.fit.activity.estimate().as_ref().ok()?.free_exponent.ok()?.eta)
}

/// The share of edges at two hops with its standard error, as seen and under the null.
fn two_hops(study: &Study) -> Option<[(f64, f64); 2]> {
    let locality = &study.fit.local.as_ref()?.locality;
    let [seen, null] = [&locality.hops, &locality.hops_null].map(|hops| hops.share(hops.at(2)));
    Some([seen?, null?])
}

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

/// One claim on one network.
#[derive(Serialize)]
pub struct Verdict {
    claim: &'static str,
    network: &'static str,
    /// None if it is not estimable.
    holds: Option<bool>,
    figures: String,
}

#[derive(Serialize)]
pub struct Comparison {
    verdicts: Vec<Verdict>,
    /// The forecasts whose 90% range has the real number of new edges.
    good_forecasts: usize,
    #[serde(skip)]
    networks: Vec<&'static str>,
}

impl Comparison {
    /// `control` is a network that the model grew.
    pub fn new(studies: &[Study], control: &Study) -> Self {
        let forecasts = studies.iter().filter_map(|study| study.forecast.as_ref().ok());
        let hits = forecasts.map(|forecast| forecast.measures["new_edges"]).filter(|edges| {
            edges.model.is_some_and(|model| {
                edges.observed.is_some_and(|seen| (model.low..=model.high).contains(&seen))
            })
        });
        let (good_forecasts, studies) =
            (hits.count(), studies.iter().chain([control]).collect::<Vec<_>>());
        let verdict = |claim: &Claim, study: &Study| {
            let (holds, figures) = (claim.judge)(study).unzip();
            Verdict {
                claim: claim.text,
                network: study.name,
                holds,
                figures: figures.unwrap_or_default(),
            }
        };
        Self {
            verdicts: CLAIMS
                .iter()
                .flat_map(|claim| studies.iter().map(move |study| verdict(claim, study)))
                .collect(),
            good_forecasts,
            networks: studies.iter().map(|study| study.name).collect(),
        }
    }

    pub fn summary(&self) -> String {
        let count = |&network: &&str| {
            let held = self.verdicts[..COUNTED * self.networks.len()]
                .iter()
                .filter(|verdict| verdict.network == network && verdict.holds == Some(true));
            format!("{} on {network}", held.count())
        };
        let counts: Vec<_> = self.networks.iter().map(count).collect();
        format!(
            "Of {} tests of the slides' claims, these hold: {} (the model's own network). \
             The range of a forecast by the paper's model, which is not tieflow's default, has the real \
             number of new edges on {} of the public networks.",
            COUNTED,
            counts.join(", "),
            self.good_forecasts
        )
    }

    /// Whether a claim holds on most of the public networks, and on which.
    fn outcome(&self, claim: usize) -> Option<(bool, String)> {
        let (control, public) =
            self.verdicts.chunks(self.networks.len()).nth(claim)?.split_last()?;
        let held = public.iter().filter(|verdict| verdict.holds == Some(true));
        let held: Vec<_> = held.map(|verdict| verdict.network).collect();
        let why = format!(
            "On other data, it holds for {} of {} networks{}, and we ask for most. Test: {}.{}",
            held.len(),
            public.len(),
            if held.is_empty() { String::new() } else { format!(" ({})", held.join(", ")) },
            CLAIMS[claim].test,
            if control.holds == Some(true) { "" } else { " It fails on the model's own network." },
        );
        Some((2 * held.len() > public.len(), why))
    }

    pub fn describe(&self, report: &mut Document) {
        report.heading("The slides' claims");
        let mut verdicts =
            Table::new("Which claims hold", ["claim"].iter().chain(&self.networks).copied());
        let mut tests = Table::new("Our tests of them", ["slide", "claim", "it holds if"]);
        for (claim, row) in CLAIMS.iter().zip(self.verdicts.chunks(self.networks.len())) {
            let cell = |Verdict { holds, figures, .. }: &Verdict| match holds {
                Some(true) => Cell::from(format!("holds: {figures}")),
                Some(false) => format!("no: {figures}").into(),
                None => "not estimable".into(),
            };
            verdicts.row([claim.text.into()].into_iter().chain(row.iter().map(cell)));
            tests.row([claim.slide.into(), claim.text.into(), claim.test.into()]);
        }
        report.table(
            verdicts
                .with_note("A “no” is a finding about these data, and does not refute the paper. The last column is a control: where the model's own network fails, the test says little about the model."),
        );
        report.table(tests.with_note("The slides give no thresholds, so these are ours."));
    }
}

/// Adds a finding for each claim of a slide.
pub fn add_findings(found: &mut Findings, slide: usize, comparison: Option<&Comparison>) {
    for (k, claim) in CLAIMS[..COUNTED].iter().enumerate().filter(|(_, own)| own.slide == slide) {
        found.judge(claim.text, comparison.and_then(|comparison| comparison.outcome(k)));
    }
}
