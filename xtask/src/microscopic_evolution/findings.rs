//! A verdict on each table, figure and claim of the slides.

use super::claims::{self, Comparison};
use crate::findings::Findings;

const PRIVATE: &str =
    "Its four data sets are private. The report has the same for public networks.";
const LOST: &str = "Our source has lost the formulas. The report uses our own.";

/// What cannot be tested, by slide.
const UNTESTABLE: [(usize, &str, &str); 15] = [
    (
        9,
        "The model can predict a network's future",
        "The slides propose this, and give no standard. The report has the model's forecasts beside what followed.",
    ),
    (11, "The table of four data sets", "Flickr, Delicious, Answers and LinkedIn are private."),
    (15, "The plot of attachment by degree", PRIVATE),
    (16, "Older nodes attract more", "It is a candidate model and no claim: slide 17 doubts it."),
    (17, "The plot of attachment by age", PRIVATE),
    (19, "The plots of the likelihoods of D, DR, A and DA", PRIVATE),
    (21, "The plot of edges by hops", PRIVATE),
    (
        22,
        "Edges fall off with hops as a double exponential",
        "Our source has lost which quantity does.",
    ),
    (24, "The table of triangle-closing models", PRIVATE),
    (25, "The plot of lifetimes", PRIVATE),
    (26, "The law of the gaps, and its plot", PRIVATE),
    (27, "The plots of that law's parameters by degree", PRIVATE),
    (28, "The complete model", LOST),
    (31, "The derivation of the exponent", LOST),
    (32, "The table of predicted and observed exponents", PRIVATE),
];

pub fn findings(comparison: Option<&Comparison>) -> Findings {
    let mut found = Findings::default();
    found.at("Slides 1 to 8, 10, 12 to 14, 18, 20, 23, 29, 30", "");
    found.untestable("Motives, candidate models and methods", "These have no results.");
    for (slide, subject, why) in UNTESTABLE {
        found.at(format!("Slide {slide}"), "The slides' claims");
        found.untestable(subject, why);
        claims::add_findings(&mut found, slide, comparison);
    }
    found
}
