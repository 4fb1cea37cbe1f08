//! The talk's numbers and claims, set beside the fit to the real data.

use anyhow::{Context, Result};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use tieflow::report::{Cell, Document, Table};
use tieflow::saom::Contrast;
use tieflow_stats::{Z_95, two_sided_p};

use super::study::Study;
use crate::findings::{Findings, range};

const LEVEL: f64 = 0.05;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Published {
    table: Vec<PublishedTable>,
    implied: IndexMap<String, f64>,
    claim: Vec<Claim>,
}

#[derive(Deserialize)]
struct PublishedTable {
    title: String,
    /// Each kind of pupil, as its value of each variable.
    profiles: IndexMap<String, IndexMap<String, f64>>,
    cells: Vec<Vec<f64>>,
}

#[derive(Deserialize, Serialize)]
struct Claim {
    slides: Vec<usize>,
    text: String,
    sum: Vec<String>,
    is: Sign,
}

#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
enum Sign {
    Positive,
    Negative,
    NotPositive,
}

impl Sign {
    /// Whether a claim of this sign holds, and why.
    fn judge(self, Contrast { estimate, se }: Contrast) -> (bool, &'static str) {
        let significant = two_sided_p(estimate / se) < LEVEL;
        let claimed_sign = (estimate < 0.0) == matches!(self, Self::Negative);
        match (self, claimed_sign, significant) {
            (Self::NotPositive, true, true) => (false, "not held: significantly positive"),
            (Self::NotPositive, ..) | (_, true, true) => (true, "held"),
            (_, true, false) => (false, "not held: that sign, but not significant"),
            (_, false, false) => (false, "not held: the other sign, not significant"),
            (_, false, true) => (false, "not held: significant with the other sign"),
        }
    }
}

/// A published number beside ours.
#[derive(Serialize)]
struct Pair {
    label: String,
    published: f64,
    reproduced: Contrast,
    agrees: bool,
}

impl Pair {
    fn new(label: String, published: f64, reproduced: Contrast) -> Self {
        let agrees = two_sided_p((reproduced.estimate - published) / reproduced.se) >= LEVEL;
        Self { label, published, reproduced, agrees }
    }
}

#[derive(Serialize)]
struct Verdict {
    #[serde(flatten)]
    claim: Claim,
    result: Contrast,
    held: bool,
}

#[derive(Serialize)]
pub struct Comparison {
    tables: IndexMap<String, Vec<Pair>>,
    implied: Vec<Pair>,
    claims: Vec<Verdict>,
}

impl Comparison {
    pub fn new(study: &Study) -> Result<Self> {
        let published = published()?;
        let tables =
            published.table.iter().map(|table| Ok((table.title.clone(), cells(study, table)?)));
        let implied =
            |(name, value): (String, f64)| Ok(Pair::new(name.clone(), value, sum(study, &[name])?));
        let verdict = |claim: Claim| {
            let result = sum(study, &claim.sum)?;
            Ok(Verdict { held: claim.is.judge(result).0, claim, result })
        };
        Ok(Self {
            tables: tables.collect::<Result<_>>()?,
            implied: published.implied.into_iter().map(implied).collect::<Result<_>>()?,
            claims: published.claim.into_iter().map(verdict).collect::<Result<_>>()?,
        })
    }

    pub fn summary(&self) -> String {
        let cells = || self.tables.values().flatten();
        format!(
            "{} of the {} cells of slide 38 are inside our 95% intervals, and {} of the {} claims of slides 38 to 40 hold.",
            cells().filter(|pair| pair.agrees).count(),
            cells().count(),
            self.claims.iter().filter(|verdict| verdict.held).count(),
            self.claims.len()
        )
    }

    pub fn describe(&self, report: &mut Document) {
        report.heading("Slide 38's tables, published beside reproduced");
        report.paragraph(
            "A cell is what a tie from ego to alter adds to the objective function. It agrees if the published \
             value is inside our 95% interval. The digits cannot match: the talk does not say which styles make \
             up its music scales, and the program of 2005 treated missing values differently. A pupil of one \
             taste has the highest score on that scale, and zero on the other two.",
        );
        for (title, pairs) in &self.tables {
            report.table(pair_table(title, "ego → alter", pairs));
        }
        report.table(pair_table("Parameters that slide 38 implies", "parameter", &self.implied));

        report.heading("The claims of slides 38 to 40");
        report.paragraph(
            "Each claim is tested by a two-sided Wald test at the 5% level. A claim of an effect holds if the \
             estimate is significant with the claimed sign. A claim of no effect holds unless the estimate is \
             significantly positive, which does not show that the effect is absent. The talk states no test of \
             its own, and a p-value close to 0.05 can fall on the other side with another seed.",
        );
        let mut table =
            Table::new("Claims", ["slide", "claim", "test", "estimate", "s.e.", "p", "verdict"]);
        for Verdict { claim, result, .. } in &self.claims {
            let slides: Vec<_> = claim.slides.iter().map(usize::to_string).collect();
            let relation = match claim.is {
                Sign::Positive => "> 0",
                Sign::Negative => "< 0",
                Sign::NotPositive => "is not significantly > 0",
            };
            table.row([
                slides.join(", ").into(),
                claim.text.as_str().into(),
                format!("{} {relation}", claim.sum.join(" + ")).into(),
                Cell::number(result.estimate, 2),
                Cell::number(result.se, 2),
                Cell::Probability(two_sided_p(result.estimate / result.se)),
                claim.is.judge(*result).1.into(),
            ]);
        }
        report.table(table);
    }
}

fn published() -> Result<Published> {
    Ok(toml::from_str(include_str!("../../../fixtures/coevolution/published.toml"))?)
}

/// Adds a finding for each table and claim.
pub fn add_findings(found: &mut Findings, comparison: Option<&Comparison>) -> Result<()> {
    let Published { table: tables, claim: claims, .. } = published()?;
    found.at("Slide 38", "Slide 38's tables");
    for PublishedTable { title, .. } in &tables {
        let outcome = comparison.map(|comparison| {
            let pairs = &comparison.tables[title];
            let agreeing = pairs.iter().filter(|pair| pair.agrees).count();
            let why = format!(
                "{agreeing} of {} cells are inside our 95% intervals, which reach {} to each side. Ours are \
                 {} away from them.",
                pairs.len(),
                range(pairs.iter().map(|pair| Z_95 * pair.reproduced.se), 2),
                range(pairs.iter().map(|pair| (pair.reproduced.estimate - pair.published).abs()), 2),
            );
            (agreeing == pairs.len(), why)
        });
        found.judge(&title.replace("Slide 38,", "The table of"), outcome);
    }
    for (k, claim) in claims.iter().enumerate() {
        let slides: Vec<_> = claim.slides.iter().map(usize::to_string).collect();
        let plural = if slides.len() > 1 { "s" } else { "" };
        found.at(format!("Slide{plural} {}", slides.join(", ")), "The claims of");
        let outcome = comparison.map(|comparison| {
            let result @ Contrast { estimate, se } = comparison.claims[k].result;
            let (held, reason) = claim.is.judge(result);
            let reason = match claim.is {
                Sign::NotPositive if held => {
                    "not significantly positive, which does not show that it is absent"
                }
                _ if held => "significant at 5%",
                _ => reason.trim_start_matches("not held: "),
            };
            (held, format!("The estimate is {estimate:.2} (s.e. {se:.2}): {reason}."))
        });
        found.judge(&claim.text, outcome);
    }
    Ok(())
}

fn contrast(study: &Study, weights: &[(usize, f64)]) -> Result<Contrast> {
    study.fit.contrast(weights).context("the fit has no standard errors")
}

fn sum(study: &Study, names: &[String]) -> Result<Contrast> {
    let weight = |name: &String| {
        let index = study
            .study
            .model()
            .parameters()
            .iter()
            .position(|parameter| parameter.to_string() == *name);
        Ok((index.with_context(|| format!("the model has no `{name}`"))?, 1.0))
    };
    contrast(study, &names.iter().map(weight).collect::<Result<Vec<_>>>()?)
}

fn cells(study: &Study, table: &PublishedTable) -> Result<Vec<Pair>> {
    let mut pairs = Vec::new();
    for ((ego_name, ego), row) in table.profiles.iter().zip(&table.cells) {
        for ((alter_name, alter), &published) in table.profiles.iter().zip(row) {
            let weights = ego.iter().flat_map(|(variable, &own)| {
                study.study.model().selection_weights("friendship", variable, own, alter[variable])
            });
            let reproduced = contrast(study, &weights.collect::<Vec<_>>())?;
            pairs.push(Pair::new(format!("{ego_name} → {alter_name}"), published, reproduced));
        }
    }
    Ok(pairs)
}

fn pair_table(title: &str, label: &str, pairs: &[Pair]) -> Table {
    let mut table = Table::new(title, [label, "published", "reproduced", "s.e.", "verdict"]);
    for Pair { label, published, reproduced, agrees } in pairs {
        let [published, estimate, se] =
            [*published, reproduced.estimate, reproduced.se].map(|value| Cell::number(value, 2));
        table.row([
            label.as_str().into(),
            published,
            estimate,
            se,
            if *agrees { "agrees" } else { "differs" }.into(),
        ]);
    }
    table
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_claim_needs_its_sign_and_significance() {
        let held = |sign: Sign| {
            [-3.0, -1.0, 1.0, 3.0].map(|estimate| sign.judge(Contrast { estimate, se: 1.0 }).0)
        };
        assert_eq!(held(Sign::Positive), [false, false, false, true]);
        assert_eq!(held(Sign::Negative), [true, false, false, false]);
        assert_eq!(held(Sign::NotPositive), [true, true, true, false]);
    }

    #[test]
    fn a_number_outside_the_interval_differs() {
        let agrees = |published| {
            Pair::new(String::new(), published, Contrast { estimate: 1.0, se: 0.1 }).agrees
        };
        assert_eq!([0.79, 0.81, 1.19, 1.21].map(agrees), [false, true, true, false]);
    }
}
